#pragma once

#include <vector>

#include "fuzz/report/html.hpp"

namespace lockstep::fuzz {

struct PlotPoint {
  double seconds = 0;
  double value = 0;
};

struct PlotLine {
  size_t number = 0;  ///< of its run, which also picks its colour
  std::vector<PlotPoint> points;
};

/// The style sheet's class that gives a run its colour.
std::string run_colour(size_t number);

/// An inline SVG figure of values over time, with both axes from 0.
Html plot(std::string_view title, const std::vector<PlotLine>& lines);

}  // namespace lockstep::fuzz
