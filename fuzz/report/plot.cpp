#include "fuzz/report/plot.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::fuzz {
namespace {

/// A round step that divides `extent` into at most five parts.
double round_step(double extent) {
  const double power = std::pow(10, std::floor(std::log10(extent / 5)));
  for (const double factor : {1, 2, 5})
    if (5 * factor * power >= extent) return factor * power;
  return 10 * power;
}

/// The same, but round in the unit that compact_time() prints.
double round_time_step(double seconds) {
  const double unit = seconds > 4 * 3600 ? 3600 : seconds > 4 * 60 ? 60 : 1;
  return unit * round_step(seconds / unit);
}

}  // namespace

std::string run_colour(size_t number) { return fmt::format("run{}", number % 6); }

Html plot(std::string_view title, const std::vector<PlotLine>& lines) {
  constexpr double kLeft = 46, kRight = 478, kTop = 10, kBottom = 156;
  double longest = 0, highest = 0;
  for (const PlotLine& line : lines) {
    for (const PlotPoint& point : line.points) {
      longest = std::max(longest, point.seconds);
      highest = std::max(highest, point.value);
    }
  }
  if (longest < 1e-3 || highest <= 0 || !std::isfinite(2 * (longest + highest)))
    return html("<figure><h4>{}</h4><p class='none'>not measured</p></figure>", title);

  const double value_step = std::max(1.0, round_step(highest)), time_step = round_time_step(longest);
  const double value_steps = std::ceil(highest / value_step);
  const auto x = [&](double seconds) { return kLeft + (kRight - kLeft) * (seconds / longest); };
  const auto y = [&](double value) {
    return kBottom - (kBottom - kTop) * (value / value_step / value_steps);
  };

  Html shapes;
  for (int i = 0; i <= value_steps; ++i) {
    shapes +=
        html("<path class='grid' d='M{0} {1:.1f}H{2}'/><text x='{3}' y='{1:.1f}' dy='4' class='y'>{4}</text>",
             kLeft, y(i * value_step), kRight, kLeft - 7, compact_number(i * value_step));
  }
  for (int i = 0; i * time_step <= longest; ++i) {
    shapes += html("<path class='grid' d='M{0:.1f} {1}v4'/><text x='{0:.1f}' y='{2}'>{3}</text>",
                   x(i * time_step), kBottom, kBottom + 18, i == 0 ? "0" : compact_time(i * time_step));
  }
  for (const PlotLine& line : lines) {
    Html points;
    for (const PlotPoint& point : line.points)
      points += html("{:.1f},{:.1f} ", x(point.seconds), y(point.value));
    shapes += html("<polyline class='{}' points='{}'><title>run {}</title></polyline>",
                   run_colour(line.number), points, line.number);
  }
  return html(
      "<figure><h4>{0}</h4><svg viewBox='0 0 500 180' role='img' aria-label='{0}'>{1}</svg></figure>\n",
      title, shapes);
}

}  // namespace lockstep::fuzz
