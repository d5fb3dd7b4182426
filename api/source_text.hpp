// The user's own source, from which a printed failure quotes the lambdas that it calls.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::api {

class SourceText {
 public:
  /// Empty if the file cannot be read.
  explicit SourceText(const char* file);
  SourceText(const SourceText&) = delete;
  SourceText& operator=(const SourceText&) = delete;

  /// A function as a printed failure calls it. Nothing is set if it was not found.
  struct Callee {
    std::string name;    ///< of a function
    std::string member;  ///< of a method, which the handler only passes its arguments to
    std::string lambda;  ///< or any other expression
  };

  /// Argument number `index` of the call of `function` that is nearest to a line. If `label` is given, that
  /// must be its first argument.
  Callee argument(std::string_view function, std::string_view label, int line, size_t index) const;

 private:
  struct Token {
    std::string_view text;
    int line = 0;
  };
  struct Stretch {
    size_t first = 0;
    size_t end = 0;
  };

  std::string_view at(size_t index) const { return index < tokens_.size() ? tokens_[index].text : ""; }
  /// Up to the next comma, semicolon or closing bracket that is not nested.
  Stretch expression(size_t first) const;
  std::string text_of(Stretch stretch) const;
  std::string forwarded_member(Stretch lambda) const;
  Callee callee(Stretch stretch) const;

  std::string text_;
  std::vector<Token> tokens_;
};

}  // namespace lockstep::api
