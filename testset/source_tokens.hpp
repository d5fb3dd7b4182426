// Just enough of the syntax of C++ and Python to make plausible edits. The compiler sorts out the wrong
// guesses.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

namespace lockstep::testset {

struct SourceToken {
  enum class Kind { word, number, literal, symbol, angle };

  Kind kind = Kind::symbol;  ///< `angle` is a bracket of a template
  std::string_view text;     ///< within the source
  size_t partner = 0;        ///< of a bracket; else the token's own position
  size_t outer = 0;          ///< the innermost open bracket; 0 for none
  bool in_code = false;      ///< inside a function

  bool is(std::string_view word) const { return text == word; }
  bool is_any(std::initializer_list<std::string_view> words) const;
  bool opens() const { return is_any({"(", "[", "{"}); }
};

/// Leaves out comments, and directives other than #define. The result begins and ends with
/// kTokenPadding empty tokens, so that a token's neighbours can always be looked at.
std::vector<SourceToken> tokenise_cpp(std::string_view source);
/// Likewise without comments and imports. A "\n" token ends each logical line, and all of it is `in_code`.
std::vector<SourceToken> tokenise_python(std::string_view source);
constexpr size_t kTokenPadding = 3;

}  // namespace lockstep::testset
