#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "spec/limits.hpp"
#include "spec/syntax/parser.hpp"

namespace lockstep::spec {
namespace {

constexpr std::string_view kReservedWords[] = {
    "repeat",  "where",      "const",        "set",       "multiset", "forest", "counter",
    "subtask", "time_limit", "memory_limit", "tolerance", "in",       "index"};

bool is_labelled(const TokenLine& line) { return line.tokens[1].is(":"); }

/// A positive number with one of the units, in any case.
std::optional<double> parse_quantity(std::string_view text,
                                     std::initializer_list<std::pair<std::string_view, double>> units) {
  std::string lowered;
  for (const char c : text) {
    if (c != ' ') lowered += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  if (lowered.empty() || lowered.find_first_of("0123456789.") != 0 || lowered.find('x') != std::string::npos)
    return {};
  char* unit = nullptr;
  const double number = std::strtod(lowered.c_str(), &unit);
  for (const auto& [name, factor] : units) {
    if (name == unit && number > 0 && number * factor < 1e15) return number * factor;
  }
  return {};
}

class StatementParser {
 public:
  explicit StatementParser(const std::shared_ptr<const SourceText>& source)
      : lines_(tokenise(source)), vocabulary_(lines_) {
    document_.source = source;
  }

  Document run() {
    if (!lines_.empty()) document_.statements = block(0);
    if (next_ < lines_.size()) misaligned();
    return std::move(document_);
  }

 private:
  [[noreturn]] void misaligned() const {
    throw SpecError(lines_[next_].tokens[0].at, "this line's indentation matches no open block",
                    "Only a repeat or an operation opens a block. Indent its lines equally.");
  }

  std::vector<Statement> block(int depth) {
    if (depth > kMaxNesting) {
      throw SpecError(lines_[next_].tokens[0].at,
                      "blocks nest at most " + std::to_string(kMaxNesting) + " deep");
    }
    const size_t indent = lines_[next_].indent;
    std::vector<Statement> statements;
    while (next_ < lines_.size() && lines_[next_].indent >= indent) {
      if (lines_[next_].indent > indent) misaligned();
      const TokenLine& line = lines_[next_++];
      TokenCursor cursor(line);
      if (!is_labelled(line) && setting(cursor, depth)) continue;
      Statement statement = is_labelled(line) ? operation(cursor) : unlabelled(cursor);
      statement.at = line.tokens[0].at.through(cursor.previous().at);
      statement.conditions = where(
          cursor, statement.kind != Statement::Kind::constant && statement.kind != Statement::Kind::state);
      if (statement.until) name_rounds(statement);
      const bool repeats = statement.kind == Statement::Kind::repeat;
      if ((repeats || is_labelled(line)) && next_ < lines_.size() && lines_[next_].indent > indent) {
        statement.block = block(depth + 1);
      }
      statements.push_back(std::move(statement));
    }
    return statements;
  }

  /// Open repeats may nest, so each gives the `rounds` of its own conditions a name that no other has.
  static void name_rounds(Statement& repeat) {
    repeat.word = "rounds " + std::to_string(repeat.at.begin);
    for (Condition& condition : repeat.conditions) rename(condition, repeat.word);
  }
  static void rename(Condition& condition, const std::string& name) {
    for (Term& term : condition.terms) rename(term, name);
    for (Condition& part : condition.parts) rename(part, name);
  }
  static void rename(Term& term, const std::string& name) {
    if (term.kind == Term::Kind::name && term.word == "rounds") term.word = name;
    for (Term& operand : term.operands) rename(operand, name);
  }

  std::vector<Condition> where(TokenCursor& cursor, bool allowed) {
    if (cursor.at_end()) return {};
    if (!allowed) cursor.fail("the end of the line");
    if (!cursor.accept("where")) {
      cursor.fail("\"where\" or the end of the line", cursor.peek().is(":")
                                                          ? "A block needs no colon: indent its lines."
                                                          : "Conditions follow the word where.");
    }
    std::vector<Condition> conditions = parse_conditions(cursor, vocabulary_);
    condition_count_ += conditions.size();
    if (condition_count_ > kMaxConditions) {
      throw SpecError(conditions[0].at,
                      "a spec may have at most " + std::to_string(kMaxConditions) + " single conditions");
    }
    return conditions;
  }

  static Term new_name(TokenCursor& cursor, const std::string& expected) {
    const Token& token = cursor.peek();
    const auto is_token = [&](std::string_view word) { return token.is(word); };
    if (std::any_of(std::begin(kReservedWords), std::end(kReservedWords), is_token)) {
      throw SpecError(token.at, quoted_token(token.text) + " is a keyword", "Choose another name.");
    }
    return parse_name(cursor, expected);
  }

  Statement unlabelled(TokenCursor& cursor) {
    const std::string keyword = cursor.peek().kind == Token::Kind::word ? cursor.peek().text : "";
    Statement statement;
    if (keyword == "where") {
      statement.kind = Statement::Kind::where;
    } else if (cursor.accept("repeat")) {
      repeat(cursor, statement);
    } else if (keyword == "const" || keyword == "counter" || keyword == "set" || keyword == "multiset" ||
               keyword == "forest") {
      statement.kind = keyword == "const" ? Statement::Kind::constant : Statement::Kind::state;
      statement.word = cursor.take().text;
      statement.name = new_name(cursor, "a name");
      if (keyword == "const" || keyword == "counter") {
        cursor.expect("=", "Write " + keyword + " " + statement.name.word + " = VALUE.");
        statement.value = parse_expression(cursor);
      }
    } else {
      statement.hidden = vocabulary_.mentioned.count("hidden") == 0 && cursor.accept("hidden");
      statement.items = items(cursor);
    }
    return statement;
  }

  static void repeat(TokenCursor& cursor, Statement& statement) {
    statement.kind = Statement::Kind::repeat;
    const Token& end = cursor.peek(1);
    const bool has_end = end.kind == Token::Kind::text || end.kind == Token::Kind::number ||
                         (end.kind == Token::Kind::word && !end.is("where") && !end.is("as"));
    if (has_end && cursor.accept("until")) {
      statement.until.emplace();
      std::istringstream words(end.kind == Token::Kind::text ? end.text : "");
      for (std::string word; words >> word;) statement.until->push_back(word);
      if (statement.until->empty() && !end.is("eof") && !end.is("EOF"))
        cursor.fail("eof, or the last line in quotes", "Write repeat until eof, or repeat until \"0 0\".");
      cursor.take();
    } else {
      statement.value = parse_expression(cursor);
    }
    if (cursor.accept("as")) statement.name = new_name(cursor, "a name for the round's number");
  }

  static Statement operation(TokenCursor& cursor) {
    if (cursor.peek().kind != Token::Kind::word)
      cursor.fail("a word as the label", "Write an operation as  add: 1 i x");
    Statement statement;
    statement.word = cursor.take().text;
    cursor.take();
    statement.items = items(cursor);
    return statement;
  }

  static std::vector<Term> items(TokenCursor& cursor) {
    std::vector<Term> items;
    do {
      const bool glued = !items.empty() && cursor.accept("~");
      items.emplace_back(item(cursor)).glued = glued;
    } while (!cursor.at_end() && !cursor.peek().is("where"));
    return items;
  }

  static Term item(TokenCursor& cursor) {
    const Token& token = cursor.peek();
    if (token.kind == Token::Kind::text) {
      if (token.text.empty() || token.text.find_first_of(" \t\r\v\f") != std::string::npos) {
        throw SpecError(token.at, "a literal is one non-empty token", "Quote each word on its own.");
      }
      return {Term::Kind::text, token.at, cursor.take().text};
    }
    if (token.kind == Token::Kind::number || (token.is("-") && cursor.peek(1).kind == Token::Kind::number)) {
      const bool negative = cursor.accept("-");
      const TokenLine alone{0, {cursor.take(), Token{}}};
      TokenCursor digits(alone);
      Term number = parse_expression(digits);
      if (number.decimals > 0 || number.value > kGreatestValue) {
        throw SpecError(number.at, "a bare literal is a 64-bit integer", "Put it in quotes.");
      }
      if (negative) number.value = -number.value;
      return number;
    }
    if (token.kind != Token::Kind::word) {
      cursor.fail("a field, an array or a literal",
                  is_condition_symbol(token)
                      ? "Conditions follow the word where."
                      : "List a line's items with spaces between them. Quote a literal, as in \"+\".");
    }
    Term name = new_name(cursor, "a field");
    if (!cursor.accept("[")) return name;
    Term array{Term::Kind::element, name.at, name.word};
    if (!cursor.peek().is("]")) array.operands.push_back(parse_expression(cursor));
    cursor.expect("]");
    if (cursor.peek().is("[")) {
      throw SpecError(cursor.peek().at, "an array is one line",
                      "For a table, indent  " + name.word + "[m]  under  repeat n");
    }
    return array;
  }

  static bool is_condition_symbol(const Token& token) { return token.text.find_first_of("<>=") == 0; }

  /// Reads a statement about the whole problem, if this is one.
  bool setting(TokenCursor& cursor, int depth) {
    const Token& keyword = cursor.peek();
    const bool ignores_case = keyword.is("ignore_case") && vocabulary_.mentioned.count(keyword.text) == 0;
    if (!ignores_case && !keyword.is("subtask") && !keyword.is("time_limit") && !keyword.is("memory_limit") &&
        !keyword.is("tolerance"))
      return false;
    if (depth > 0)
      throw SpecError(keyword.at, keyword.text + " belongs to the whole problem", "Remove the indentation.");
    cursor.take();
    if (keyword.is("subtask")) {
      subtask(cursor);
      return true;
    }
    if (!settings_.insert(keyword.text).second)
      throw SpecError(keyword.at, keyword.text + " is set twice", "Keep one.");
    if (ignores_case && !cursor.at_end()) cursor.fail("the end of the line");
    document_.limits.ignore_case |= ignores_case;
    const Location start = cursor.peek().at;
    std::string text;
    while (!cursor.at_end()) text += cursor.take().text;
    const auto require = [&](auto value, const std::string& example) {
      if (!value)
        throw SpecError(start.through(cursor.peek().at), "this is no valid " + keyword.text,
                        "Write " + keyword.text + " " + example + ".");
      return *value;
    };
    if (keyword.is("time_limit")) document_.limits.seconds = require(parse_seconds(text), "1.5s");
    if (keyword.is("memory_limit")) document_.limits.memory_bytes = require(parse_bytes(text), "256MB");
    if (keyword.is("tolerance")) {
      text.erase(std::remove_if(text.begin(), text.end(), [](char c) { return c == '{' || c == '}'; }),
                 text.end());
      if (text.rfind("10^", 0) == 0) text.replace(0, 3, "1e");
      document_.limits.tolerance = require(parse_quantity(text, {{"", 1}}), "1e-6");
    }
    return true;
  }

  void subtask(TokenCursor& cursor) {
    const Token& name = cursor.peek();
    if ((name.kind != Token::Kind::word && name.kind != Token::Kind::number) || name.is("where")) {
      cursor.fail("the subtask's name", "Write subtask 1 worth 30 where n <= 1000.");
    }
    Subtask subtask{cursor.take().text};
    for (const Subtask& other : document_.subtasks) {
      if (other.name == subtask.name) throw SpecError(name.at, "two subtasks have this name", "Rename one.");
    }
    if (document_.subtasks.size() == kMaxSubtasks) {
      throw SpecError(name.at, "a spec may have at most " + std::to_string(kMaxSubtasks) + " subtasks");
    }
    if (cursor.accept("worth")) {
      subtask.points = cursor.peek().text == "0" ? 0 : parse_quantity(cursor.peek().text, {{"", 1}});
      if (!subtask.points) cursor.fail("a number of points");
      cursor.take();
    }
    const Location first = cursor.peek(1).at;
    subtask.conditions = where(cursor, true);
    if (!subtask.conditions.empty()) subtask.text = first.through(cursor.previous().at).text();
    document_.subtasks.push_back(std::move(subtask));
  }

  std::vector<TokenLine> lines_;
  Vocabulary vocabulary_;
  size_t next_ = 0;
  size_t condition_count_ = 0;
  std::set<std::string> settings_;
  Document document_;
};

}  // namespace

Vocabulary::Vocabulary(const std::vector<TokenLine>& lines) {
  for (const TokenLine& line : lines) {
    if (is_labelled(line)) {
      labels.insert(line.tokens[0].text);
    } else if (line.tokens[0].is("const") || line.tokens[0].is("counter")) {
      not_fields.insert(line.tokens[1].text);
    }
    bool among_conditions = false;
    for (const Token& token : line.tokens) {
      if (token.kind != Token::Kind::word) continue;
      if (!among_conditions && line.tokens[0].is("repeat") && &token != line.tokens.data() &&
          (&token - 1)->is("as"))
        not_fields.insert(token.text);
      (among_conditions ? mentioned : items).insert(token.text);
      among_conditions |= token.is("where");
    }
  }
}

Document parse_document(const std::shared_ptr<const SourceText>& source) {
  return StatementParser(source).run();
}

std::vector<Condition> parse_extra_conditions(const Document& document,
                                              const std::shared_ptr<const SourceText>& source) {
  const Vocabulary vocabulary(tokenise(document.source));
  std::vector<Condition> conditions;
  for (const TokenLine& line : tokenise(source)) {
    TokenCursor cursor(line);
    cursor.accept("where");
    for (Condition& condition : parse_conditions(cursor, vocabulary))
      conditions.push_back(std::move(condition));
  }
  return conditions;
}

std::optional<double> parse_seconds(std::string_view text) {
  return parse_quantity(text, {{"", 1},
                               {"s", 1},
                               {"sec", 1},
                               {"second", 1},
                               {"seconds", 1},
                               {"ms", 1e-3},
                               {"m", 60},
                               {"min", 60},
                               {"h", 3600},
                               {"d", 86400}});
}

std::optional<size_t> parse_bytes(std::string_view text) {
  constexpr double kKilo = 1024;
  constexpr double kMega = kKilo * kKilo;
  const auto bytes = parse_quantity(text, {{"", kMega},
                                           {"k", kKilo},
                                           {"kb", kKilo},
                                           {"kib", kKilo},
                                           {"m", kMega},
                                           {"mb", kMega},
                                           {"mib", kMega},
                                           {"megabytes", kMega},
                                           {"g", kKilo * kMega},
                                           {"gb", kKilo * kMega},
                                           {"gib", kKilo * kMega}});
  if (!bytes) return {};
  return static_cast<size_t>(std::ceil(*bytes));
}

}  // namespace lockstep::spec
