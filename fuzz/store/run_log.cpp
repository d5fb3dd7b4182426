#include "fuzz/store/run_log.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

namespace lockstep::fuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, seconds, cases, compared, sanitized, edges, features,
                                   last_growth, findings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceTally, name, cases, by_oracle, by_reference)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UnrunLine, engine, number, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Summary, progress, sources, operations, missing_operations, missing_bounds,
                                   unrun_lines, largest_lines, largest_compared_lines, warnings, interrupted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunLog, started, problem, seed, jobs, engines, finished)

void RunLog::add(const Progress& sample) {
  constexpr size_t kMostSamples = 600;
  samples.push_back(sample);
  if (samples.size() <= kMostSamples) return;
  size_t position = 0;
  std::erase_if(samples, [&](const Progress&) { return position++ % 2 == 1; });
}

std::string to_lines(const RunLog& log) {
  std::string lines;
  const auto add = [&](const char* type, nlohmann::json line) {
    line["type"] = type;
    lines += line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  };
  add("run", log);
  for (const Progress& sample : log.samples) add("progress", sample);
  add("summary", log.summary);
  return lines;
}

RunLog from_lines(std::string_view lines) {
  RunLog log;
  bool opened = false;
  std::istringstream stream{std::string(lines)};
  size_t number = 0;
  try {
    for (std::string text; std::getline(stream, text);) {
      ++number;
      const auto line = nlohmann::json::parse(text);
      const std::string type = line.at("type");
      if (type == "run") line.get_to(log);
      if (type == "progress") log.samples.push_back(line);
      if (type == "summary") line.get_to(log.summary);
      opened |= type == "run";
    }
  } catch (const nlohmann::json::exception&) {
    throw std::runtime_error("line " + std::to_string(number) + " is not a line of a run's log");
  }
  if (!opened) throw std::runtime_error("it is not a run's log");
  return log;
}

}  // namespace lockstep::fuzz
