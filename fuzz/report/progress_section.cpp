#include <fmt/ranges.h>

#include "fuzz/report/plot.hpp"
#include "fuzz/report/sections.hpp"

namespace lockstep::fuzz {
namespace {

std::vector<Progress> timeline_of(const RunLog& run) {
  std::vector<Progress> samples = run.samples;
  if (samples.empty() || samples.back().seconds < run.summary.progress.seconds)
    samples.push_back(run.summary.progress);
  return samples;
}

PlotLine coverage_line(size_t number, const RunLog& run) {
  PlotLine line{number, {{0, 0}}};
  for (const Progress& sample : timeline_of(run))
    line.points.push_back({sample.seconds, static_cast<double>(sample.edges)});
  return line;
}

PlotLine speed_line(size_t number, const RunLog& run) {
  // Over shorter stretches, the rate only shows which size of case had its turn.
  const double stretch = run.summary.progress.seconds / 50;
  PlotLine line{number};
  Progress last;
  for (const Progress& sample : timeline_of(run)) {
    if (sample.seconds <= last.seconds + stretch || sample.cases < last.cases) continue;
    const double rate = static_cast<double>(sample.cases - last.cases) / (sample.seconds - last.seconds);
    if (line.points.empty()) line.points.push_back({0, rate});
    line.points.push_back({sample.seconds, rate});
    last = sample;
  }
  return line;
}

Html run_row(size_t number, const RunLog& run) {
  const Progress& end = run.summary.progress;
  return html(
      "<tr><th><i class='swatch {}'></i>{}</th><td class='text'>{}</td><td class='text'><code>{}</code></td>"
      "<td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td class='text'>{}</td></tr>\n",
      run_colour(number), number, run.started, fmt::format("{}", fmt::join(run.engines, ", ")), run.seed,
      run.jobs, compact_time(end.seconds), compact_number(end.cases), end.edges,
      end.features > 0 ? compact_time(end.last_growth) : "",
      !run.finished             ? "unfinished"
      : run.summary.interrupted ? "interrupted"
                                : "finished");
}

}  // namespace

Html progress_section(const Digest& digest) {
  constexpr size_t kShownRuns = 32;
  if (digest.runs.empty()) return {};
  const size_t hidden = digest.runs.size() > kShownRuns ? digest.runs.size() - kShownRuns : 0;
  std::vector<PlotLine> coverage, speed;
  Html rows;
  for (size_t i = hidden; i < digest.runs.size(); ++i) {
    coverage.push_back(coverage_line(i + 1, digest.runs[i]));
    speed.push_back(speed_line(i + 1, digest.runs[i]));
    rows += run_row(i + 1, digest.runs[i]);
  }
  return html(
      "<h3>Progress</h3><div class='columns'>{}{}</div><div class='card'><table><thead><tr><th>Run</th>"
      "<th>Started</th><th>Engines</th><td>Seed</td><td>Jobs</td><td>Time</td><td>Cases</td><td>Edges</td>"
      "<td>Last growth</td><th>State</th></tr></thead>{}</table>{}</div>\n",
      plot("Coverage: edges run", coverage), plot("Speed: cases per second", speed), rows,
      hidden > 0 ? html("<p class='none'>Runs up to {} count in the totals only.</p>", hidden) : Html{});
}

}  // namespace lockstep::fuzz
