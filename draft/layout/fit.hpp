// Lays a layout over the samples, line by line, and collects each field's values.
#pragma once

#include "draft/draft.hpp"
#include "draft/layout/expression.hpp"
#include "draft/layout/layout.hpp"

namespace lockstep::draft {

/// A sample's lines that are not blank, as their tokens.
using Lines = std::vector<Strings>;

std::vector<Lines> lines_of(const std::vector<Sample>& samples);

/// What the samples hold in one item. It points into their lines.
struct Seen {
  std::vector<std::string_view> tokens;
  bool glued = false;   ///< an array stood as one word
  bool spaced = false;  ///< an array stood as several
};

struct Fit {
  std::vector<Seen> seen;      ///< per item
  std::vector<size_t> ends;    ///< per sample, the first line that was not read
  std::vector<Values> values;  ///< per sample, its fields' latest values
  size_t steps = 0;            ///< lines and tokens that were looked at
  bool fits = false;
};

enum class Reach {
  whole,
  start,  ///< lines may be left over, and of the tests only the first is read
};

Fit fit(const Layout& layout, const std::vector<Lines>& samples, Reach reach = Reach::whole);

/// Marks the fields that the samples show to be strings.
void learn_types(Layout& layout, const Fit& fit);

/// The simplest layout that accounts for every line of the samples, if there is one.
std::optional<Layout> infer_layout(const std::vector<Lines>& samples);

}  // namespace lockstep::draft
