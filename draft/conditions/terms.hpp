// A formula as an expression on one line of the spec.
#pragma once

#include "draft/conditions/context.hpp"

namespace lockstep::draft {

struct Term {
  std::string text;
  std::vector<int> items;
  bool is_new = false;   ///< it names a field of that line
  std::string position;  ///< where it names the first or the last element alone, the `index` of that
  Strings variables;     ///< the last index of each name
};

/// Nothing if the line cannot see one of its names. `whole` is the formula that it is part of, which tells
/// what an `i` counts.
std::optional<Term> term_at(const Context& context, int line, const std::string& formula,
                            const std::string& whole);

/// The lines that the context allows conditions on.
std::vector<int> lines_in(const Context& context);

/// The copies of a formula about x_i for fields x_1, x_2 and so on; or else the formula itself.
Strings instances_of(const Context& context, const std::string& formula);

}  // namespace lockstep::draft
