#include <algorithm>

#include "spec/limits.hpp"
#include "spec/syntax/parser.hpp"

namespace lockstep::spec {
namespace {

/// A condition of the form KEYWORD KEY [PREPOSITION STATE].
struct Phrase {
  std::string_view keyword;
  std::string_view preposition;
};
constexpr Phrase kPhrases[] = {{"increasing"},  {"nondecreasing"},  {"decreasing"}, {"nonincreasing"},
                               {"distinct"},    {"tree"},           {"connected"},  {"dag"},
                               {"add", "to"},   {"remove", "from"}, {"link", "in"}, {"cut", "in"},
                               {"joined", "in"}};

bool is_relation(const Token& token) {
  return token.is("<") || token.is("<=") || token.is(">") || token.is(">=") || token.is("==") ||
         token.is("=") || token.is("!=");
}

int direction_of(const Token& token) { return token.text[0] == '<' ? 1 : token.text[0] == '>' ? -1 : 0; }

std::string joined_terms(const std::vector<Term>& terms) {
  std::string text;
  for (const Term& term : terms) text += (text.empty() ? "" : ", ") + term.at.text();
  return text;
}

/// Whether a class such as [1, 100] or [1-100] was meant as a range of numbers.
bool looks_like_interval(const std::string& text) {
  const size_t split = std::min({text.find(','), text.find(".."), text.find(';')});
  const size_t digits = text.find_first_not_of("0123456789", !text.empty() && text[0] == '-' ? 1 : 0);
  if (digits == 0 || digits == std::string::npos || text[digits - 1] == '-') return false;
  if (split == digits) return split + 1 < text.size();
  const bool number_follows = text.find_first_not_of("0123456789", digits + 1) == std::string::npos;
  return text[digits] == '-' && number_follows && text.size() > 3;
}

CharacterSet character_class(const Token& token, const std::string& field) {
  const std::string& text = token.text;
  if (text.find(' ') != std::string::npos || looks_like_interval(text)) {
    throw SpecError(token.at,
                    "square brackets hold the characters of a string, such as [a-z], without spaces",
                    "For a range of numbers write 1 <= " + field + " <= 100, and for a few values " + field +
                        " in {1, 100}.");
  }
  CharacterSet set;
  size_t i = 0;
  const auto next = [&] {
    if (text[i] == '\\') ++i;
    const auto character = static_cast<unsigned char>(text[i++]);
    if (character <= ' ' || character > '~')
      throw SpecError(token.at, "a class holds visible ASCII characters only");
    return character;
  };
  while (i < text.size()) {
    const unsigned first = next();
    unsigned last = first;
    if (i + 1 < text.size() && text[i] == '-') {
      ++i;
      last = next();
    }
    if (last < first)
      throw SpecError(token.at, "a range in this class runs backwards", "For the character - write \\-.");
    for (unsigned character = first; character <= last; ++character) set.set(character);
  }
  if (set.none()) throw SpecError(token.at, "the class is empty", "List the characters, as in [a-z].");
  return set;
}

class ConditionParser {
 public:
  ConditionParser(TokenCursor& cursor, const Vocabulary& vocabulary)
      : cursor_(cursor), vocabulary_(vocabulary) {}

  std::vector<Condition> run() {
    do {
      const Location start = cursor_.peek().at;
      const size_t first = conditions_.size();
      if (!before() && !phrase()) predicate();
      for (size_t i = first; i < conditions_.size(); ++i)
        conditions_[i].at = start.through(cursor_.previous().at);
    } while (cursor_.accept(",") || cursor_.accept(";"));
    if (!cursor_.at_end()) {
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

  bool phrase() {
    const Token& next = cursor_.peek(1);
    const bool is_subject = next.is("in") || (next.is("not") && cursor_.peek(2).is("in")) ||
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
      conditions_.push_back(std::move(condition));
      return true;
    }
    return false;
  }

  bool is_bare_field(const Term& term) const {
    return term.kind == Term::Kind::name && vocabulary_.not_fields.count(term.word) == 0;
  }
  bool is_listable(const Term& term) const {
    return is_bare_field(term) || term.is_total() || (term.is_call("abs") && is_bare_field(term.operands[0]));
  }

  /// Extends a member by the fields that follow it after commas.
  void extend(Member& member) {
    while (is_listable(member.back()) && cursor_.peek().is(",") && (word_at(1) || cursor_.peek(1).is("|"))) {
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
    if (is_relation(cursor_.peek())) return chain(std::move(subjects));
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
      if (!cursor_.accept("decimal")) cursor_.expect("decimals", "Write x with 6 decimals.");
    } else if (cursor_.accept("not")) {
      cursor_.expect("in");
      if (!word_at(0)) cursor_.fail("the name of a set", "To rule out a value, write x != 1.");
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
      condition.characters = character_class(cursor_.take(), subject.at.text());
    } else if (cursor_.peek().is("{")) {
      Term values = parse_expression(cursor_);
      if (values.kind != Term::Kind::unordered)
        throw SpecError(values.at, "expected a list of values, such as {-1, 1}");
      condition = {"one of", std::move(values.operands)};
    } else {
      condition.word = "in";
      condition.state = parse_name(cursor_, "{values}, [characters] or the name of a set");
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
    if (word_at(0) && term.kind == Term::Kind::name) {
      const std::string& word = term.word;
      cure =
          "To order values write increasing x or nondecreasing x; for a permutation, 1 <= p <= n, distinct "
          "p.";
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
    while (is_relation(cursor_.peek())) {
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
    const Term& lower = members[members.size() - 2].back();
    const auto same_form = [&](const Term& term) {
      return term.word == list[0].word || (is_bare_field(term) && is_bare_field(list[0]));
    };
    const auto already_in_chain = [&](const Term& term) {
      return std::any_of(members.begin(), members.end(), [&](const Member& member) {
        return std::any_of(member.begin(), member.end(),
                           [&](const Term& other) { return other.at.text() == term.at.text(); });
      });
    };
    const bool bounded =
        is_relation(cursor_.peek()) && direction_of(relation) * direction_of(cursor_.peek()) > 0;
    const bool mixed = !std::all_of(list.begin(), list.end(), same_form);
    const bool totals =
        std::any_of(list.begin(), list.end(), [](const Term& term) { return term.is_total(); });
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

  void compare(const Member& lefts, const std::string& word, const Member& rights, bool implied,
               bool chained) {
    for (const Term& left : lefts) {
      for (const Term& right : rights) {
        Condition condition{word, {left, right}};
        condition.implied = implied;
        condition.chained = chained;
        if (left.is_total() || right.is_total()) {
          condition.word = "total";
          condition.relation = word;
          if (!left.is_total()) std::swap(condition.terms[0], condition.terms[1]);
          if (!left.is_total() && word[0] == '<') condition.relation[0] = '>';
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
};

}  // namespace

std::vector<Condition> parse_conditions(TokenCursor& cursor, const Vocabulary& vocabulary) {
  return ConditionParser(cursor, vocabulary).run();
}

}  // namespace lockstep::spec
