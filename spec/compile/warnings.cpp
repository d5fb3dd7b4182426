// Spellings that are valid, but that their author may have meant otherwise. Each warning gives the likely
// cure, and a spelling that keeps the present meaning in silence.
#include <cctype>

#include "spec/compile/constructs.hpp"
#include "spec/syntax/parser.hpp"

namespace lockstep::spec {
namespace {

class Warner {
 public:
  explicit Warner(Binder& binder) : binder_(binder), spec_(binder.spec) {}

  void check_tokens(const std::shared_ptr<const SourceText>& source) {
    for (const TokenLine& line : tokenise(source)) {
      check_limit(line.tokens);
      for (size_t i = 1; i < line.tokens.size(); ++i) {
        const Token& token = line.tokens[i];
        if (token.kind == Token::Kind::characters) check_class(token);
        if (token.kind == Token::Kind::number && line.tokens[i - 1].is_pasted()) check_pasted(token);
      }
    }
  }

  void check_conditions(const std::vector<Written>& conditions) {
    std::map<int, const Term*> row_indices;  // by line
    std::set<int> element_indices;
    for (const Written& written : conditions) {
      const Condition& condition = *written.condition;
      if (condition.is_comparison()) check_comparison(condition, written.node);
      if (written.lone || !spec_.nodes[written.node].is_line() || condition.implied ||
          !condition.is_comparison())
        continue;
      const bool per_element = binder_.context(condition.terms, written.node).per_element;
      each_name(condition, [&](const Term& name, bool) {
        if (name.word == "index")
          per_element ? void(element_indices.insert(written.node))
                      : void(row_indices.emplace(written.node, &name));
      });
    }
    for (const auto& [line, index] : row_indices) {
      if (element_indices.count(line) == 0) continue;
      warn(index->at,
           "index is the round's number here, but the element's position in this line's conditions on an "
           "array",
           "Write repeat ... as i, and i wherever the round is meant. Any index that is left is the "
           "element's.");
    }
  }

 private:
  void warn(const Location& at, const std::string& problem, const std::string& cure) {
    constexpr size_t kMostWarnings = 20;
    if (spec_.warnings.size() == kMostWarnings) return;
    const std::string text = SpecError(at, problem, cure).what();
    if (std::count(spec_.warnings.begin(), spec_.warnings.end(), text) == 0) spec_.warnings.push_back(text);
  }

  static int kind_of(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isdigit(byte) != 0 ? 1 : std::islower(byte) != 0 ? 2 : std::isupper(byte) != 0 ? 3 : 0;
  }

  /// What makes a class look like a list, or like a pattern of another language.
  static std::pair<std::string, std::string> slip_in(const std::string& text) {
    if (text.size() > 1 && text[0] == '^' && text.find('v') == std::string::npos)
      return {"^ does not negate a class", "List the characters that are allowed."};
    for (size_t i = 0; i < text.size(); ++i) {
      const char before = i == 0 ? '\0' : text[i - 1];
      const char after = i + 1 < text.size() ? text[i + 1] : '\0';
      const char c = text[i];
      if (c == '\\') {
        const bool hex =
            after == 'x' && i + 3 < text.size() &&
            text.substr(i + 2, 2).find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
        if (kind_of(after) != 0 && !hex)
          return {std::string{c, after} + " is just the letter " + after,
                  "Write digits as [0-9], and letters as [a-zA-Z]."};
        i += hex ? 3 : 1;
        if (hex && i + 2 < text.size() && text[i + 1] == '-') ++i;
      } else if (c == '.' && after == '.') {
        return {"two dots make no range", "Write a range as [a-z]."};
      } else if (std::string_view(",|;").find(c) != std::string_view::npos && before != '\0' &&
                 after != '\0' &&
                 (text.find(c, i + 1) != std::string::npos || (kind_of(before) != 0 && kind_of(after) != 0) ||
                  text.size() == 3)) {
        return {std::string{c} + " does not separate characters, but is one of them",
                "Write them side by side, as in [abc]."};
      } else if ((c == '\'' || c == '"') && text.find(c, i + 1) != std::string::npos) {
        return {"the quotes are among the characters", "Write them side by side, as in [01]."};
      } else if (c == '-' && before != '\0' && after != '\0' && after != ' ' && after != '\\' &&
                 after != '~' && (kind_of(before) == 0 || kind_of(before) != kind_of(after))) {
        return {std::string{before, c, after} + " is a range",
                "For the character - write \\-, and for both cases a-zA-Z."};
      }
    }
    return {};
  }

  void check_class(const Token& token) {
    const auto [problem, cure] = slip_in(token.text);
    if (problem.empty()) return;
    const CharacterSet set = parse_class(token, "");
    std::string members;
    std::string quiet;
    for (unsigned c = ' '; c <= '~'; ++c) {
      if (!set[c]) continue;
      members += static_cast<char>(c);
      const bool inside_run = kind_of(static_cast<char>(c)) != 0 && set[c - 1] && set[c + 1] &&
                              kind_of(static_cast<char>(c - 1)) != 0 &&
                              kind_of(static_cast<char>(c + 1)) != 0;
      if (inside_run && quiet.back() == '-') continue;
      quiet += inside_run ? "-"
                          : (kind_of(static_cast<char>(c)) == 0 && c != ' ' ? "\\" : "") +
                                std::string(1, static_cast<char>(c));
    }
    warn(token.at, problem + ", so this class holds " + quoted_token(members),
         cure + " If it is right as it is, write [" + quiet + "].");
  }

  /// The likeliest ones are errors.
  void check_pasted(const Token& number) {
    const std::string& text = number.text;
    const auto raised = [&](const std::string& base, std::initializer_list<const char*> exponents) {
      if (std::none_of(exponents.begin(), exponents.end(),
                       [&](const char* exponent) { return text == base + exponent; }))
        return;
      warn(number.at, text + " may be a power that lost its exponent in pasting",
           "Write " + base + "^" + text.substr(base.size()) + ", or (" + text + ") if you mean that number.");
    };
    raised("10", {"2", "10", "11", "13", "14", "16", "17", "19", "100", "1000", "10000", "100000"});
    raised("2", {"15", "16", "17", "18", "30", "31", "32", "60", "61", "62", "63", "64"});
  }

  void check_limit(const std::vector<Token>& tokens) {
    if (tokens.size() != 3 || tokens[1].text.find_first_not_of("0123456789.") != std::string::npos) return;
    const std::string& number = tokens[1].text;
    if (tokens[0].is("time_limit") && spec_.limits().seconds >= 100)
      warn(tokens[1].at, "this is " + number + " seconds",
           "Write " + number + "ms, or " + number + "s if you mean that.");
    if (tokens[0].is("memory_limit") && spec_.limits().memory_bytes >= size_t{16} << 30)
      warn(tokens[1].at, "this is " + number + " megabytes",
           "Write " + number + "KB, or " + number + "MB if you mean that.");
  }

  /// Of the fields with that name, the first that a condition written on a node can be about.
  const Field* field_named(const Term& name, int node) const {
    const Spec& whole = spec_.whole ? *spec_.whole : spec_;
    for (int id = node; name.kind == Term::Kind::name && id <= spec_.nodes[node].last; ++id) {
      const Symbol* symbol = binder_.find(name.word, id);
      if (symbol != nullptr && symbol->kind == Symbol::Kind::field) return &whole.fields[symbol->id];
    }
    return nullptr;
  }

  void check_comparison(const Condition& condition, int node) {
    const Term& left = condition.terms[0];
    const Symbol* counter = left.kind == Term::Kind::name ? binder_.find(left.word, node) : nullptr;
    if (counter != nullptr && counter->kind == Symbol::Kind::counter && condition.word == "==" &&
        !condition.chained && condition.at.text().find("==") == std::string::npos) {
      warn(condition.at, "this tests the counter, and does not set it",
           "To set it, write " + left.word + " += (" + condition.terms[1].at.text() + ") - " + left.word +
               ". To test it, write ==.");
    }
    for (const bool first : {true, false}) {
      const Term& bars = condition.terms[first ? 0 : 1];
      if (const Field* field = bars.is_call("abs") ? field_named(bars.operands[0], node) : nullptr)
        check_bars(bars.at, *field, condition.word == "==", condition.terms[first ? 1 : 0].at.text());
    }
  }

  /// `other` is what the field, between bars, is compared with.
  void check_bars(const Location& at, const Field& field, bool equal, const std::string& other) {
    const std::string& name = field.name;
    if (field.type == &kInteger && field.range.low >= 0 && !field.range.empty() &&
        (!field.choices.empty() || equal)) {
      warn(at, name + " is a number, so this is its absolute value and not a length",
           "For a string of digits, write " + name + " in [01] or " + name +
               " in [0-9]. For a number, leave out the bars.");
    }
    if (field.is_string() && field.is_array() && equal && other == field.length.text) {
      warn(at, name + "[" + other + "] is " + other + " words on one line, each of " + other + " letters",
           "For one word, leave out [" + other + "]. For that many, write " + other + " <= |" + name +
               "| <= " + other + ".");
    }
  }

  Binder& binder_;
  Spec& spec_;
};

}  // namespace

void add_warnings(Binder& binder, const Layout& layout) {
  Warner warner(binder);
  std::set<const SourceText*> seen;
  const auto check = [&](const std::shared_ptr<const SourceText>& source) {
    if (seen.insert(source.get()).second) warner.check_tokens(source);
  };
  check(binder.spec.document->source);
  for (const Condition& condition : binder.spec.narrowing) check(condition.at.source);
  warner.check_conditions(layout.conditions);
}

}  // namespace lockstep::spec
