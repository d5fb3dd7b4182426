// Decides how each sentence is read, by where it stands.
#include "draft/conditions/context.hpp"

namespace lockstep::draft {
namespace {

/// Tries per sentence, and for the whole statement. What is not read within them stays unread.
constexpr int kSentenceBudget = 80;
constexpr int kStatementBudget = 1200;

class ConditionReader {
 public:
  ConditionReader(const Statement& statement, Reading& reading)
      : statement_(statement), reading_(reading), context_{reading} {
    for (const Sentence& sentence : statement.sentences) {
      if (sentence.section != Section::legend && sentence.section != Section::input) continue;
      // The first mention is of the input's graph.
      const Match kind =
          search(R"((\bdirected|\bone-way|unidirectional|\boriented)|undirected|bi-?directional|two-way)",
                 sentence.text);
      context_.is_directed = kind && !kind[1].empty();
      if (kind) break;
    }
  }

  void read() {
    state_lengths();
    read_constraints();
    for (const bool are_remarks : {false, true}) {
      for (const Clause& clause : reading_.clauses) {
        if ((clause.kind == Clause::Kind::remark) == are_remarks) read_clause(clause);
      }
    }
    for (const Clause& clause : later_) read_clause(clause);
    bool is_setting = true;
    for (int id = 0; id < static_cast<int>(statement_.sentences.size()); ++id) {
      const Sentence& sentence = statement_.sentences[id];
      is_setting = is_setting && !ends_setting(sentence.text);
      const bool is_aside = sentence.section != Section::input && sentence.section != Section::constraints;
      if (sentence.section == Section::legend ||
          (is_aside && has("(?:it is|we|input is|tests are) (?:also )?guarante", sentence.text))) {
        run({.sentence = id},
            [&] { return read_legend(context_, sentence.text, is_setting && sentence.depth == 0); });
      }
    }
  }

 private:
  void state_lengths() {
    for (const Item& item : reading_.layout.items) {
      if (item.is_glued)
        reading_.conditions.push_back({item.line, concat("|", item.name, "| == ", item.span.count)});
    }
  }

  /// An item that ends in a colon or a comma leads the items below it.
  void read_constraints() {
    const auto& sentences = statement_.sentences;
    std::string lead;
    int lead_depth = 0;
    for (int id = 0; id < static_cast<int>(sentences.size()); ++id) {
      const Sentence& sentence = sentences[id];
      if (sentence.section != Section::constraints) continue;
      if (sentence.depth <= lead_depth) lead.clear();
      const bool leads = id + 1 < static_cast<int>(sentences.size()) &&
                         sentences[id + 1].depth > sentence.depth && has("[,:]$", sentence.shown);
      if (leads && has("^(?:for|in|if) ", sentence.text) && lead.empty()) {
        lead = replace("[-,: ]+$", sentence.text, "") + ", ";
        lead_depth = sentence.depth;
      } else if (has("^(?:in other words|that is|namely|more formally|formally)\\b", sentence.text) &&
                 !reading_.unread.contains(id - 1)) {
        continue;
      } else {
        run({.sentence = id},
            [&] { return !sentence.is_block() && read_claim(context_, lead + sentence.text); });
      }
    }
  }

  void read_clause(const Clause& clause) {
    run(clause, [&] {
      if (clause.kind == Clause::Kind::remark) return read_remark(context_, clause.text);
      if (clause.kind == Clause::Kind::claim)
        return read_claim(context_, clause.text) ||
               (is_explanation(clause.text) && defer(clause, clause.text));
      return read_description(clause);
    });
  }

  /// Attributes, then perhaps a remark, which may hold further attributes or end in a claim.
  bool read_description(const Clause& clause) {
    std::string rest = clause.text;
    if (read_attributes(context_, clause.subject, rest) && has("^,? (?:and|or) ", rest) &&
        !has("^,? and (?:denot|repres|descri)", rest)) {
      return read_claim(context_, rest.substr(rest[0] == ',' ? 2 : 1));
    }
    if (const Match more =
            search(",? (?:(?:which|that) )?(?:consist(?:s|ing)|composed|contain(?:s|ing) only) ",
                   mask_marked(rest))) {
      std::string after = rest.substr(more.begin);
      if (context_.attempt(
              [&] { return read_attributes(context_, clause.subject, after) && has("^(?:$|,? --)", after); }))
        rest = rest.substr(0, more.begin) + after;
    }
    rest = replace("^[ ,;:-]*", rest, "");
    if (rest.empty() || read_claim(context_, rest)) return true;
    for (const Match& joint : search_all("(?:[,;]|,? where) ", mask_marked(rest))) {
      if (read_claim(context_, rest.substr(joint.end))) return defer(clause, rest.substr(0, joint.begin));
    }
    return defer(clause, rest);
  }

  /// Remarks are read last, when the conditions that may cover them are known.
  bool defer(Clause clause, const std::string& text) {
    clause.kind = Clause::Kind::remark;
    clause.text = text;
    later_.push_back(std::move(clause));
    return true;
  }

  /// A legend first tells what there is, and then what is to be done with it.
  static bool ends_setting(const std::string& text) {
    return has(
        R"(\b(?:operations?|moves?|find|determine|your task|call(?:ed)?|define[ds]?|we say|is said|wants?|needs?|choose|perform|following|construct)\b|\?)",
        mask_marked(text));
  }

  static bool is_explanation(const std::string& text) {
    return has(
        R"(\b(?:following|follows?|format|standard input|denot\w+|represent(?:s|ed|ing)?|means?|meaning|describ\w+|description|indicat\w+|stands? for|correspond\w*|descriptions|multiple <TEST>s|several <TEST>s|is the|are the|of (?:one of )?(?:two|three|four) types|number of <TEST>s)\b|^(?:if|when) <F>|character\b.* if |\bif\b.*\botherwise\b)",
        mask_marked(text));
  }

  template <class Read>
  void run(const Clause& clause, const Read& read) {
    context_.sentence = clause.sentence;
    context_.line = clause.line;
    context_.subject = clause.subject;
    context_.operations = clause.is_scoped ? std::vector{clause.line} : std::vector<int>();
    const int allowed = std::min(kSentenceBudget, budget_);
    context_.budget = allowed;
    if (!context_.attempt(read)) reading_.unread.insert(clause.sentence);
    budget_ -= allowed - std::max(context_.budget, 0);
  }

  const Statement& statement_;
  Reading& reading_;
  Context context_;
  std::vector<Clause> later_;
  int budget_ = kStatementBudget;
};

}  // namespace

void read_conditions(const Statement& statement, Reading& reading) {
  ConditionReader(statement, reading).read();
}

}  // namespace lockstep::draft
