// Where a typed value lies in a case, and how it is read from there.
#pragma once

#include <deque>

#include "lockstep/detail/values.hpp"
#include "spec/case.hpp"
#include "spec/spec.hpp"

namespace lockstep::api {

/// A number or a string is one field, and a list of them is a count and an array. Any other list is a count,
/// and a repeat under the line with a line for each element. A record is its members, one after another.
struct Layout {
  enum class Form { scalar, word, wide, array, block, record };

  Form form = Form::scalar;
  int cell = 0;  ///< on its line; an array's is that of its elements
  std::vector<Layout> parts;
  std::vector<detail::Value> words;  ///< what each of the field's words stands for
  /// How a loop changes it from call to call: within `range`, or by a counter that is added or appended.
  enum class Stepping { none, integer, real, text } stepping = Stepping::none;
  spec::Range range;
};

/// Reads lines of values. Their texts point into the case.
class LineReader {
 public:
  LineReader(const spec::Spec& spec, const spec::Case& input) : spec_(spec), input_(input) {}

  bool at_end() const { return row_ == input_.rows.size(); }
  const spec::Row& row() const { return input_.rows[row_]; }
  spec::Int cell(int index) const { return input_.cells[row().first_cell + index]; }
  /// Takes this row, and the rows of its lists.
  void read(const std::vector<Layout>& layouts, detail::Value* values);

 private:
  void read_own(const Layout& layout, const spec::Row& row, detail::Value& out) const;
  void read_one(const Layout& layout, const spec::Field& field, spec::Int cell, detail::Value& out) const;
  void read_blocks(const Layout& layout, detail::Value& out);

  const spec::Spec& spec_;
  const spec::Case& input_;
  size_t row_ = 0;
};

/// The arguments of a loop's calls.
struct Loop {
  spec::Int times = 1;
  spec::Int step = 0;

  /// Sets `out`, a copy of `first`, for call number `turn`. A progression that would leave its range is moved
  /// or flattened to fit. `texts` keeps new strings.
  void advance(const Layout& layout, const detail::Value& first, spec::Int turn, detail::Value& out,
               std::deque<std::string>& texts) const;
};

}  // namespace lockstep::api
