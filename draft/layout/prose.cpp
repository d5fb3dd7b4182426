// The layout from sentences: each says where a line stands, and what it holds.
#include <algorithm>

#include "draft/layout/format.hpp"
#include "draft/layout/objects.hpp"

namespace lockstep::draft {
namespace {

class ProseReader {
 public:
  explicit ProseReader(const Statement& statement) : statement_(statement) {}

  std::optional<Reading> read() {
    for (sentence_ = 0; sentence_ < static_cast<int>(statement_.sentences.size()); ++sentence_) {
      const Sentence& sentence = statement_.sentences[sentence_];
      if (sentence.section != Section::input) continue;
      if (sentence.is_block()) {
        reading_.unread.insert(sentence_);
      } else if (!read_operation(sentence) && !read_sentence(sentence.text)) {
        return std::nullopt;
      }
    }
    if (!announced_.empty()) add_operations_of_legend();
    if (layout_.items.empty() || layout_.nodes.back().is_repeat()) return std::nullopt;
    return std::move(reading_);
  }

 private:
  bool read_sentence(const std::string& text) {
    // One sentence may describe several lines.
    const Match joint = search(
        R"((?:,|;|,? and|:| --) (?:and |while |then )?((?:the |each of the )(?:first|second|third|next|following|last) (?:<N> )?(?:lines?|one|of them|of which)?\b.*(?:contain|consist)))",
        mask_marked(text));
    if (joint && has(R"(\blines?\b|^the first one)", text.substr(0, joint.begin)) &&
        ++joints_ < kMostJoints) {
      return read_sentence(text.substr(0, joint.begin)) &&
             read_sentence(text.substr(joint.end - joint[1].size()));
    }
    const Wording wording = wording_of(text);
    const size_t start = find_objects(wording.text);
    const std::string head = wording.text.substr(0, start);
    has_tests_ |= has(
        R"((?:multiple|several|many|one or more|<F>) (?:independent )?<TEST>s|multi-?test|^each test case)",
        head);
    if (start != std::string::npos && !is_described_next(wording, head)) {
      const std::string objects = wording.text.substr(start);
      if (const Match tag = search(R"(^if (?:\$[^$=]+=(\d)\$|(?:<F>|it) is \$?(\d)))", head);
          tag && has("followed by|follow|next", wording.text)) {
        return read_tagged_line(wording, tag[1] + tag[2], objects);
      }
      if (is_open_ &&
          has("^(?:then|(?:this|it)[a-z ]* is followed by|followed by|after (?:that|it))", head) &&
          !has("line", head))
        return read_objects(wording, head, objects);
      if (is_place(head)) return read_line(wording, head, objects);
    }
    if (const Match more =
            is_open_ ? match(R"(then (<F> .*integers.*?) follows?(.*))", wording.text) : Match())
      return read_objects(wording, "", more[1] + more[2]);
    if (announce(wording.text)) {
      add_clause({Clause::Kind::remark, replace_text(wording.text, "followed by", "")});
      for (const std::string& aside : wording.asides) add_clause({Clause::Kind::claim, aside});
    } else {
      add_clause({Clause::Kind::claim, text});
    }
    return true;
  }

  /// "The next $n$ lines contain two integers each. The $i$-th of them contains $a_i$ and $b_i$."
  bool is_described_next(const Wording& wording, const std::string& head) const {
    if (!wording.asides.empty() || lines_counted(head).empty() ||
        has(R"(integers?,? \$|string \$|--)", wording.text) ||
        sentence_ + 1 == static_cast<int>(statement_.sentences.size()))
      return false;
    const std::string next = wording_of(statement_.sentences[sentence_ + 1].text).text;
    return has(R"(^(?:the )?<F>-th (?:of (?:\w+ )?(?:lines|them)|line) contains)", next) &&
           find_objects(next) != std::string::npos;
  }

  /// "If $t=1$, it is followed by two integers", after a line that held only that t.
  bool read_tagged_line(const Wording& wording, const std::string& tag, const std::string& objects) {
    const int rows = line_ == kNone ? kNone : layout_.nodes[line_].parent;
    if (rows == kNone || !layout_.nodes[rows].is_repeat()) return false;
    if (rows != operations_) {
      if (layout_.nodes.back().items.size() != 1 || line_ != rows + 1 ||
          line_ + 1 != static_cast<int>(layout_.nodes.size()))
        return false;
      std::erase_if(reading_.clauses, [&](const Clause& clause) { return clause.line == line_; });
      layout_.items.pop_back();
      layout_.nodes.pop_back();
      operations_ = rows;
    }
    if (!add_form({{{}, tag}})) return false;
    is_scoped_ = true;
    return read_objects(wording, "", objects);
  }

  bool is_place(const std::string& head) const {
    if (has(R"(guarante|^if\b|^(?:note|it|all|for example|otherwise)\b|\bsum\b)", head)) return false;
    if (has(R"(\blines?\b|^the \w+ row\b|^this is followed by|^(?:the|each) description|^a <TEST> |^(?:the |your )?(?:\w+ )?input|^(?:then|next|after that|finally),? (?:follows?|comes?|there)|^you are given|^(?:each|every|the|for each)(?: of the)?(?: <F>)? <TEST>)",
            head))
      return true;
    return has(R"(^(?:each|every|the <F>-th|<F>-th|the (?:first|second|third|fourth))(?: one| row)?(?: of (?:them|which|these|those))? (?:contain|consist|has))",
               head) ||
           (!announced_.empty() &&
            has(R"(^(?:each|every|the <F>-th|<F>-th)\b.*(?:contains?|consists of|(?:described|given|represented|denoted|defined|specified) (?:by|as|with)) $)",
                head));
  }

  /// The number of lines that words such as "each of the next $n$ lines" give, or nothing.
  static std::string lines_counted(const std::string& text) {
    const Match found = search(
        R"((?:^|[^-\w])<n> (?:following |next |subsequent |more |further )?(?:lines|rows)\b|(?:next|following|by) <n> (?:line|strings?)\b)",
        text);
    return found ? formula_of_number(found[1] + found[2]) : "";
  }

  /// "Then $m$ lines follow."
  bool announce(const std::string& text) {
    if (has("guarante|^if\\b", text) || layout_.items.empty()) return false;
    std::string count = lines_counted(text);
    if (const Match rounds = search(
            R"(<f> (?:\w+ )?(?:<QUERY>|edges|descriptions|blocks) follow|(?:follows?|descriptions? of(?: the)?) <f> (?:<QUERY>|edges|descriptions|blocks))",
            text))
      count = rounds[1] + rounds[2];
    if (count.empty()) return false;
    // "Each test case consists of two lines" only says how many descriptions follow.
    const bool is_summary = has(R"(<TEST>s? (?:consists|contains|is|are|has|takes|comprises))", text) &&
                            (!is_integer(count) || !has("each of|, each", text));
    if (!is_summary && !counts_block(count) && !has(R"(^(?:the )?input\b)", text)) announced_ = count;
    if (is_summary && is_integer(count)) summary_ = count;
    return true;
  }

  /// Whether the count is that of the block that was just opened.
  bool counts_block(const std::string& count) const {
    if (block_ == kNone || block_ + 1 != static_cast<int>(layout_.nodes.size())) return false;
    const std::string& last = layout_.nodes[block_].span.last;
    return count == last || (count.ends_with(last) && has(R"(^\d[ *]?\w$)", count));
  }

  bool open_block(const std::string& count, bool is_tests) {
    const auto span = span_of(layout_, block_, "1", count);
    if (!span) return false;
    block_ = layout_.add_repeat(block_, *span);
    layout_.nodes[block_].is_tests = is_tests;
    return true;
  }

  std::string last_number() const {
    const Item& item = layout_.items.back();
    return item.suffix.empty() ? item.base : concat(item.base, "_{", item.suffix, "}");
  }

  /// Opens the repeat that a line with this head stands in, if it starts one, and gives the line's parent.
  std::optional<int> place_line(const std::string& head) {
    const bool is_start = layout_.nodes.size() == 1;
    const bool names_test =
        has(R"((?:each|every|for the|of a|of the) <TEST>\b)", head) && has("case|set", head);
    if (is_start && (names_test || (has_tests_ && layout_.items.size() == 1)) &&
        !open_block(last_number(), true))
      return std::nullopt;
    const bool is_first_of = has(R"(first (?:line|of (?:them|these))|(?:starts|begins) with a line)", head);
    if (is_first_of && !layout_.items.empty() && !has("<TEST>|input", head) &&
        (!announced_.empty() || has("(?:of|in|for) (?:each|every|a|the) ", head)) &&
        !layout_.nodes.back().is_repeat() && lines_counted(head).empty()) {
      const std::string count =
          announced_.empty() ? last_number() : replace(R"(^\d[ *]?([a-z])$)", announced_, R"(\1)");
      announced_.clear();
      return open_block(count, false) ? std::optional(block_) : std::nullopt;
    }
    std::string count = lines_counted(head);
    const bool is_each = has(
        R"(\b(?:each|every)(?: of| line| one| row| (?:contain|consist))|-th|^line |^(?:each|every)\b)", head);
    if (count.empty() && is_each)
      count = !announced_.empty() ? announced_ : has("<TEST>", head) ? "" : summary_;
    if (count.empty() && is_each && is_start) count = last_number();
    if (count == "1" || counts_block(count) || (is_integer(count) && is_first_of)) count.clear();
    if (!count.empty() || !has("first|only", head)) announced_.clear();
    summary_.clear();
    if (count.empty()) return block_;
    const auto span = span_of(layout_, block_, "1", count);
    return span ? std::optional(layout_.add_repeat(block_, *span)) : std::nullopt;
  }

  bool read_line(const Wording& wording, const std::string& head, const std::string& objects) {
    const auto parent = place_line(head);
    if (!parent) return false;
    line_ = layout_.add_line(*parent);
    is_scoped_ = false;
    if (!read_objects(wording, head, objects)) return false;
    is_open_ = has("(?:begins?|starts?) with $", head);
    const bool counts_tests =
        has(R"((?:number|amount|count) of (?:\w+ )?(?:<TEST>s\b|sets of|input sets))", wording.text) ||
        (has_tests_ && line_ == 0 && has("^[tT]$", last_number()));
    return !counts_tests || layout_.tests() != kNone || open_block(last_number(), true);
  }

  bool read_objects(const Wording& wording, const std::string& head, const std::string& objects) {
    is_open_ = false;
    if (line_ + 1 != static_cast<int>(layout_.nodes.size())) return false;
    const auto clauses = add_objects(layout_, objects, wording);
    if (!clauses) return false;
    subject_ = clauses->back().subject;
    for (const std::string& aside : wording.asides) add_clause({Clause::Kind::claim, aside});
    for (const Clause& clause : *clauses) add_clause(clause);
    add_clause({Clause::Kind::remark, replace(R"(\bonly\b|followed by)", head, "")});
    return true;
  }

  /// An item of a list such as "1 l r (1 <= l <= r <= n): add ...".
  bool read_operation(const Sentence& sentence) {
    const bool starts_paragraph =
        sentence_ == 0 || statement_.sentences[sentence_ - 1].paragraph != sentence.paragraph;
    const auto form = starts_paragraph ? operation_in(sentence.text) : std::nullopt;
    if (starts_paragraph) is_scoped_ = false;
    if (!form || (announced_.empty() && operations_ == kNone) || !add_form(form->first)) return false;
    is_scoped_ = true;
    const Wording wording = wording_of(form->second);
    for (const std::string& aside : wording.asides) add_clause({Clause::Kind::claim, aside});
    add_clause({Clause::Kind::remark, wording.text});
    return true;
  }

  bool add_form(const Cells& cells) {
    if (!announced_.empty()) {
      const auto span = span_of(layout_, block_, "1", std::exchange(announced_, ""));
      if (!span) return false;
      operations_ = layout_.add_repeat(block_, *span);
    }
    if (operations_ == kNone || !add_operation(layout_, operations_, cells)) return false;
    line_ = static_cast<int>(layout_.nodes.size()) - 1;
    return true;
  }

  void add_operations_of_legend() {
    for (sentence_ = 0; sentence_ < static_cast<int>(statement_.sentences.size()); ++sentence_) {
      const Sentence& sentence = statement_.sentences[sentence_];
      if (sentence.section == Section::legend && sentence.depth > 0) read_operation(sentence);
    }
  }

  void add_clause(Clause clause) {
    clause.sentence = sentence_;
    clause.line = line_;
    clause.is_scoped = is_scoped_;
    if (clause.subject.empty()) clause.subject = subject_;
    reading_.clauses.push_back(std::move(clause));
  }

  static constexpr int kMostJoints = 50;

  const Statement& statement_;
  Reading reading_;
  Layout& layout_ = reading_.layout;
  int sentence_ = 0;
  int line_ = kNone;
  int block_ = kNone;       ///< the repeat that new lines go into
  int operations_ = kNone;  ///< the repeat that new operations go into
  int joints_ = 0;
  std::string announced_;  ///< a number of lines that have not been described yet
  std::string summary_;    ///< the number of a test's lines
  std::string subject_;
  bool has_tests_ = false;
  bool is_open_ = false;  ///< only the start of the last line has been described
  bool is_scoped_ = false;
};

}  // namespace

std::optional<Reading> read_prose(const Statement& statement) { return ProseReader(statement).read(); }

}  // namespace lockstep::draft
