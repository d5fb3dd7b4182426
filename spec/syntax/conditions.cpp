#include <algorithm>
#include <utility>

#include "spec/limits.hpp"
#include "spec/syntax/parser.hpp"

namespace lockstep::spec {
namespace {

/// A condition of the form KEYWORD KEY [PREPOSITION STATE].
struct Phrase {
  std::string_view keyword;
  std::string_view preposition;
};
constexpr Phrase kPhrases[] = {{"increasing"},   {"nondecreasing"},  {"decreasing"},       {"nonincreasing"},
                               {"distinct"},     {"tree"},           {"connected"},        {"dag"},
                               {"add", "to"},    {"remove", "from"}, {"link", "in"},       {"cut", "in"},
                               {"joined", "in"}, {"prime"},          {"permutation"},      {"onto"},
                               {"balanced"},     {"acyclic"},        {"bipartite"},        {"polygon"},
                               {"convex"},       {"clockwise"},      {"counterclockwise"}, {"noncollinear"},
                               {"symmetric"}};

int direction_of(const Token& token) { return token.text[0] == '<' ? 1 : token.text[0] == '>' ? -1 : 0; }

std::string joined_terms(const std::vector<Term>& terms) {
  std::string text;
  for (const Term& term : terms) text += (text.empty() ? "" : ", ") + term.at.text();
  return text;
}

class ConditionParser {
 public:
  ConditionParser(TokenCursor& cursor, const Vocabulary& vocabulary)
      : cursor_(cursor), vocabulary_(vocabulary) {}

  std::vector<Condition> run() {
    do {
      in_logic_ = starts_implication() || clause_has(0, "or");
      Condition whole = implication();
      // Plain conditions that `and` joins are as good as those that commas separate.
      whole.word == "and" ? flatten(whole) : conditions_.push_back(std::move(whole));
    } while (cursor_.accept(",") || cursor_.accept(";"));
    if (!cursor_.at_end()) {
      if (cursor_.peek().is("else"))
        cursor_.fail("a comma or the end of the line", "Write a second condition: if t != 1 then ...");
      const bool number = cursor_.peek().kind == Token::Kind::number;
      cursor_.fail("a comma or the end of the line",
                   number ? "Write a number without spaces, as in 200_000."
                          : "Separate conditions with commas, and write products with *.");
    }
    return std::move(conditions_);
  }

 private:
  using Member = std::vector<Term>;

  bool word_at(size_t ahead) const { return cursor_.peek(ahead).kind == Token::Kind::word; }

  /// Whether a word comes before the comma that ends a condition.
  bool clause_has(size_t ahead, std::string_view word, bool past_commas = false) const {
    for (int depth = 0; cursor_.peek(ahead).kind != Token::Kind::end; ++ahead) {
      const Token& token = cursor_.peek(ahead);
      depth += token.is("(") || token.is("{") ? 1 : token.is(")") || token.is("}") ? -1 : 0;
      if (depth <= 0 && !past_commas && (token.is(",") || token.is(";"))) return false;
      if (token.is(word) && (vocabulary_.items.count(token.text) == 0 || follows_operand(ahead))) return true;
    }
    return false;
  }

  bool follows_operand(size_t ahead) const {
    const Token& before = cursor_.peek(ahead - 1);
    return ahead > 0 && !before.is("in") && !is_phrase(before) &&
           (before.kind != Token::Kind::symbol || before.is(")") || before.is("]") || before.is("}"));
  }

  static bool is_phrase(const Token& token) {
    return std::any_of(std::begin(kPhrases), std::end(kPhrases), [&](const Phrase& phrase) {
      return token.is(phrase.keyword) || token.is(phrase.preposition);
    });
  }

  bool starts_implication() const {
    return cursor_.peek().is("if") && (vocabulary_.items.count("if") == 0 || clause_has(1, "then"));
  }

  /// Whether a parenthesis holds conditions, and no expression.
  bool starts_group() const {
    int depth = 0;
    for (size_t ahead = 0; cursor_.peek(ahead).kind != Token::Kind::end; ++ahead) {
      const Token& token = cursor_.peek(ahead);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth == 0) return false;
      if (token.is_relation() || token.is("in") || (token.is("prime") && word_at(ahead + 1))) return true;
    }
    return false;
  }

  void flatten(Condition& all) {
    for (Condition& part : all.parts)
      part.word == "and" ? flatten(part) : conditions_.push_back(std::move(part));
  }

  Condition implication() {
    if (++depth_ > kMaxNesting)
      throw SpecError(cursor_.peek().at, "conditions nest at most " + std::to_string(kMaxNesting) + " deep");
    Condition whole{"if", {}, cursor_.peek().at};
    if (starts_implication()) {
      cursor_.take();
      in_logic_ = true;
      whole.parts.push_back(joined("or"));
      cursor_.expect("then", "Write if t == 1 then x <= 10. A comma would end the condition; join with and.");
      whole.parts.push_back(implication());
      whole.at = whole.at.through(cursor_.previous().at);
    } else {
      whole = joined("or");
    }
    --depth_;
    return whole;
  }

  Condition joined(const std::string& word) {
    Condition whole{word, {}, cursor_.peek().at};
    do {
      whole.parts.push_back(word == "or" ? joined("and") : simple());
    } while (cursor_.accept(word));
    whole.at = whole.at.through(cursor_.previous().at);
    return whole.parts.size() == 1 ? std::move(whole.parts[0]) : whole;
  }

  /// A group, a phrase or a predicate. What a chain or a list expands to is joined by `and`.
  Condition simple() {
    if (starts_group()) {
      cursor_.take();
      Condition group = implication();
      cursor_.expect(")", "Inside parentheses, join conditions with and.");
      return group;
    }
    Condition all{"and", {}, cursor_.peek().at};
    const size_t first = conditions_.size();
    if (in_logic_ ? !phrase() : !claim() && !before() && !phrase()) predicate();
    all.at = all.at.through(cursor_.previous().at);
    for (size_t i = first; i < conditions_.size(); ++i)
      all.parts.emplace_back(std::move(conditions_[i])).at = all.at;
    conditions_.resize(first);
    return all;
  }

  bool before() {
    size_t last = 0;
    while (word_at(last) && cursor_.peek(last + 1).is(",")) last += 2;
    if (!word_at(last) || !cursor_.peek(last + 1).is("before") || !word_at(last + 2)) return false;
    const auto label = [&] {
      const Token& token = cursor_.take();
      return Term{Term::Kind::name, token.at, token.text};
    };
    Term early{Term::Kind::tuple};
    Term late{Term::Kind::tuple};
    do {
      early.operands.push_back(label());
    } while (cursor_.accept(","));
    cursor_.expect("before");
    late.operands.push_back(label());
    while (another_label()) {
      cursor_.take();
      late.operands.push_back(label());
    }
    conditions_.push_back({"before", {early, late}});
    return true;
  }

  bool another_label() const {
    if (!cursor_.peek().is(",") || !word_at(1)) return false;
    const Token& after = cursor_.peek(2);
    if (after.is(",")) return vocabulary_.labels.count(cursor_.peek(1).text) > 0;
    return after.is(";") || after.kind == Token::Kind::end;
  }

  /// independent, unordered, unordered KEY, or unordered letters of NAME.
  bool claim() {
    const Token& word = cursor_.peek();
    const bool has_key = word.is("unordered") && (word_at(1) || cursor_.peek(1).is("("));
    if ((!word.is("independent") && !word.is("unordered")) || vocabulary_.items.count(word.text) > 0)
      return false;
    Condition condition{cursor_.take().text};
    if (has_key && cursor_.peek(1).is("of") && cursor_.accept("letters") && cursor_.accept("of"))
      condition.word = "unordered letters";
    if (has_key) condition.terms.push_back(parse_expression(cursor_));
    conditions_.push_back(std::move(condition));
    return true;
  }

  bool phrase() {
    const Token& next = cursor_.peek(1);
    const bool is_subject = next.is("in") ||
                            (next.is("is") && word_at(2) && vocabulary_.items.count("is") == 0) ||
                            (next.is("matches") && cursor_.peek(2).kind == Token::Kind::text) ||
                            (next.is("not") && cursor_.peek(2).is("in")) ||
                            (next.is("with") && cursor_.peek(2).kind == Token::Kind::number);
    if (is_subject || !(word_at(1) || next.is("(") || next.is("{"))) return false;
    for (const Phrase& phrase : kPhrases) {
      if (!cursor_.accept(phrase.keyword)) continue;
      Condition condition{std::string(phrase.keyword), {parse_expression(cursor_)}};
      if (!phrase.preposition.empty()) {
        cursor_.expect(phrase.preposition,
                       "Write " + condition.word + " KEY " + std::string(phrase.preposition) + " NAME.");
        condition.state = parse_name(cursor_, "the name of a set or a forest");
      }
      if (condition.word == "distinct" && cursor_.accept("except"))
        condition.terms.push_back(parse_expression(cursor_));
      const bool of_edges =
          std::string_view(" tree connected dag acyclic bipartite ").find(" " + condition.word + " ") !=
          std::string_view::npos;
      if (of_edges && cursor_.accept("if")) {
        const bool outer = std::exchange(in_logic_, true);
        condition.parts.push_back(joined("or"));
        in_logic_ = outer;
      }
      conditions_.push_back(std::move(condition));
      return true;
    }
    return false;
  }

  bool is_bare_field(const Term& term) const {
    return term.kind == Term::Kind::name && vocabulary_.not_fields.count(term.word) == 0;
  }
  bool is_listable(const Term& term) const {
    return is_bare_field(term) || term.is_total() || term.is_tally() ||
           ((term.is_call("abs") || term.is_call("len")) && is_bare_field(term.operands[0]));
  }

  /// Extends a member by the fields that follow it after commas.
  void extend(Member& member) {
    while (!in_logic_ && is_listable(member.back()) && cursor_.peek().is(",") &&
           (word_at(1) || cursor_.peek(1).is("|")) && !clause_has(1, "or") && !clause_has(1, "then")) {
      const TokenCursor start = cursor_;
      cursor_.take();
      Term term = parse_expression(cursor_);
      if (!is_listable(term)) {
        cursor_ = start;
        return;
      }
      member.push_back(std::move(term));
    }
  }

  void predicate() {
    Member subjects{parse_expression(cursor_)};
    extend(subjects);
    if (cursor_.peek().is_relation()) return chain(std::move(subjects));
    Condition shared;
    if (cursor_.peek().is("+=") || cursor_.peek().is("-=")) {
      if (subjects.size() > 1 || subjects[0].kind != Term::Kind::name) bare_expression(subjects[0]);
      shared.word = cursor_.take().text;
      shared.terms.push_back(parse_expression(cursor_));
      shared.state = subjects[0];
      return conditions_.push_back(std::move(shared));
    }
    if (cursor_.accept("with")) {
      shared = {"decimals", {parse_expression(cursor_)}};
      if (cursor_.accept("digit") || cursor_.accept("digits")) {
        shared.word = "digits";
      } else if (!cursor_.accept("decimal")) {
        cursor_.expect("decimals", "Write x with 6 decimals, or m with 2 digits.");
      }
    } else if (cursor_.accept("is")) {
      shared = {cursor_.accept("finite") ? "is finite" : "is",
                {parse_name(cursor_, "double, float, bytes or repetitions")}};
      shared.terms[0].kind = Term::Kind::text;
    } else if (cursor_.accept("matches")) {
      if (cursor_.peek().kind != Token::Kind::text)
        cursor_.fail("a pattern in quotes", "Write s matches \"[1-9][0-9]*\".");
      shared = {"matches", {parse_expression(cursor_)}};
    } else if (cursor_.accept("not")) {
      cursor_.expect("in");
      if (!word_at(0)) cursor_.fail("the name of a set or an array", "To rule out a value, write x != 1.");
      shared.word = "not in";
      shared.state = parse_name(cursor_, "the name of a set");
    } else if (cursor_.accept("in")) {
      shared = membership(subjects[0]);
    } else {
      bare_expression(subjects[0]);
    }
    for (const Term& subject : subjects) {
      conditions_.push_back(shared);
      conditions_.back().terms.insert(conditions_.back().terms.begin(), subject);
    }
  }

  Condition membership(const Term& subject) {
    Condition condition;
    if (cursor_.peek().kind == Token::Kind::characters) {
      condition.word = "characters";
      condition.characters = parse_class(cursor_.take(), subject.at.text());
    } else if (cursor_.peek().is("{")) {
      Term values = parse_expression(cursor_);
      if (values.kind != Term::Kind::unordered)
        throw SpecError(values.at, "expected a list of values, such as {-1, 1}");
      condition = {"one of", std::move(values.operands)};
    } else {
      condition.word = "in";
      condition.state = parse_name(cursor_, "{values}, [characters] or the name of a set or an array");
    }
    return condition;
  }

  [[noreturn]] void bare_expression(const Term& term) const {
    const std::string text = term.at.text();
    std::string cure = "Compare it with something, as in 1 <= " + text + " <= 100.";
    if (!conditions_.empty()) {
      const Condition& last = conditions_.back();
      if (term.kind == Term::Kind::number) {
        cure = "A comma separates conditions. Write a large number as 200000 or 200_000.";
      } else if (last.is_comparison()) {
        cure = "A list of fields stands first, as in a, b >= 1, or between two bounds, as in 1 <= a, b <= n.";
      } else if (last.word == "distinct") {
        const std::string other = last.terms[0].at.text();
        cure = "Write distinct (" + other + ", " + text + ") for pairs, or distinct " + other +
               ", distinct " + text + " for each alone.";
      } else if (last.terms.size() == 1 && !last.state && last.word != "characters") {
        cure = "Repeat the keyword: " + last.word + " " + text + ".";
      }
    }
    const bool is_word =
        term.kind == Term::Kind::name && (word_at(0) || vocabulary_.items.count(term.word) == 0);
    if (is_word || (term.kind == Term::Kind::call && cursor_.previous().is(")") &&
                    text.rfind(term.word, 0) == 0 && !term.is_total() && !term.is_tally())) {
      const std::string& word = term.word;
      cure =
          "To order values write increasing x or nondecreasing x. What the language has no word for, a "
          "program can check: give it as --validator.";
      for (const Phrase& phrase : kPhrases) {
        if (edit_distance(word, phrase.keyword) <= 2)
          cure = "Did you mean " + std::string(phrase.keyword) + "?";
      }
    }
    throw SpecError(term.at, quoted_token(text) + " is not a condition", cure);
  }

  void chain(Member first) {
    std::vector<Member> members{std::move(first)};
    std::vector<const Token*> relations;
    int direction = 0;
    while (cursor_.peek().is_relation()) {
      const Token& relation = cursor_.take();
      if (!relations.empty() && (relation.is("!=") || relations[0]->is("!="))) {
        throw SpecError(relation.at, "!= cannot be chained",
                        "Compare each pair on its own: a != b, b != c, a != c.");
      }
      if (direction * direction_of(relation) < 0) {
        throw SpecError(relation.at, "a chain cannot mix < and >", "Split it with a comma: a < b, b > c.");
      }
      if (direction == 0) direction = direction_of(relation);
      relations.push_back(&relation);
      members.push_back({parse_expression(cursor_)});
      extend_between_bounds(members, relation);
    }
    for (size_t i = 0; i < members.size(); ++i) {
      std::string word = "==";
      for (size_t j = i + 1; j < members.size(); ++j) {
        const Token& link = *relations[j - 1];
        if (link.is("!=")) word = "!=";
        if (direction_of(link) != 0 && word != "<") word = link.text.size() == 1 ? "<" : "<=";
        compare(members[direction < 0 ? j : i], word, members[direction < 0 ? i : j], j > i + 1,
                members.size() > 2);
      }
    }
  }

  /// Decides whether the commas after the chain's last member make a list or end the chain.
  void extend_between_bounds(std::vector<Member>& members, const Token& relation) {
    const TokenCursor start = cursor_;
    Member list = members.back();
    extend(list);
    if (list.size() > 1) extend_by_formula(list, relation);
    const Term& lower = members[members.size() - 2].back();
    const auto same_form = [&](const Term& term) {
      return !is_listable(term) || term.word == list[0].word ||
             (is_bare_field(term) && is_bare_field(list[0]));
    };
    const auto already_in_chain = [&](const Term& term) {
      return std::any_of(members.begin(), members.end(), [&](const Member& member) {
        return std::any_of(member.begin(), member.end(),
                           [&](const Term& other) { return other.at.text() == term.at.text(); });
      });
    };
    const bool bounded =
        cursor_.peek().is_relation() && direction_of(relation) * direction_of(cursor_.peek()) > 0;
    const bool mixed = !std::all_of(list.begin(), list.end(), same_form);
    const bool totals = std::any_of(list.begin(), list.end(),
                                    [](const Term& term) { return term.is_total() || term.is_tally(); });
    if (list.size() == 1 || !bounded || std::any_of(list.begin() + 1, list.end(), already_in_chain) ||
        (mixed && (totals || is_listable(lower)))) {
      cursor_ = start;
      return;
    }
    if (is_bare_field(lower)) {
      const std::string left = joined_terms(members[members.size() - 2]) + " " + relation.text + " ";
      std::string right = " " + cursor_.take().text + " ";
      right += parse_expression(cursor_).at.text();
      std::string each;
      for (const Term& term : list)
        each.append(each.empty() ? "" : "; ").append(left).append(term.at.text()).append(right);
      throw SpecError(start.peek().at, "this comma could make a list or separate two conditions",
                      "Write either  " + left + list[0].at.text() + "; " +
                          joined_terms({list.begin() + 1, list.end()}) + right + "  or  " + each);
    }
    members.back() = std::move(list);
  }

  /// In 1 <= h, w, h * w <= 400 the product belongs to the list, since w could not stand alone.
  void extend_by_formula(Member& list, const Token& relation) {
    const TokenCursor start = cursor_;
    if (!cursor_.accept(",") || !word_at(0) || cursor_.peek(1).kind != Token::Kind::symbol) {
      cursor_ = start;
      return;
    }
    Term formula = parse_expression(cursor_);
    if (cursor_.peek().is_relation() && direction_of(relation) * direction_of(cursor_.peek()) > 0) {
      list.push_back(std::move(formula));
    } else {
      cursor_ = start;
    }
  }

  void compare(const Member& lefts, const std::string& word, const Member& rights, bool implied,
               bool chained) {
    for (const Term& left : lefts) {
      for (const Term& right : rights) {
        Condition condition{word, {left, right}};
        condition.implied = implied;
        condition.chained = chained;
        const bool tally = left.is_tally() || right.is_tally();
        if (tally || (!in_logic_ && (left.is_total() || right.is_total()))) {
          condition.word = tally ? "tally" : "total";
          condition.relation = word;
          if (tally ? !left.is_tally() : !left.is_total()) {
            std::swap(condition.terms[0], condition.terms[1]);
            if (word[0] == '<') condition.relation[0] = '>';
          }
        }
        conditions_.push_back(std::move(condition));
        if (conditions_.size() > kMaxStatementTokens) {
          throw SpecError(
              right.at,
              "a statement may expand to at most " + std::to_string(kMaxStatementTokens) + " comparisons",
              "Split the chain.");
        }
      }
    }
  }

  TokenCursor& cursor_;
  const Vocabulary& vocabulary_;
  std::vector<Condition> conditions_;
  bool in_logic_ = false;  ///< here a comma makes no list
  int depth_ = 0;
};

}  // namespace

std::vector<Condition> parse_conditions(TokenCursor& cursor, const Vocabulary& vocabulary) {
  return ConditionParser(cursor, vocabulary).run();
}

}  // namespace lockstep::spec
