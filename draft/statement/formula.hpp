// One spelling for a formula, however it was typeset.
#pragma once

#include <string>
#include <string_view>

#include "draft/text.hpp"

namespace lockstep::draft {

/// ASCII with no blanks but those between two names or numbers: `1<=A_{i}<=2*10^5`, `a_{1},...,a_{n}`.
/// `\in` becomes `@`. A command that is not known keeps its backslash, so that nothing reads it.
std::string normal_formula(std::string_view tex);

bool has_relation(std::string_view formula);

/// A name with its indices, such as `A_{i,j}`.
struct Symbol {
  std::string base;
  Strings indices;
};

/// Its base is empty if the formula is anything else.
Symbol symbol_of(std::string_view formula);

/// The formula of a `<n>`: "two" and "$2$" both give "2".
std::string formula_of_number(std::string_view number);

/// A formula or an expression plus a constant, which is folded into its last term.
std::string plus(const std::string& formula, long constant);

}  // namespace lockstep::draft
