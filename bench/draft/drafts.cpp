// Drafts every statement in a folder, and prints how many get a layout and how many are complete.
// Usage: drafts FOLDER [--show] [--samples-alone]
#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <utility>

#include "draft/draft.hpp"
#include "draft/judging.hpp"

namespace {

using namespace lockstep::draft;

struct Tally {
  int statements = 0;
  int interactive = 0;
  int from_statement = 0;
  int from_samples = 0;
  int complete = 0;
  double slowest = 0;
};

std::string contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// Gives the outcome and the draft, or the refusal.
std::string draft_one(Request request, bool samples_alone, Tally& tally) {
  try {
    if (read_judging(read_statement(read_blocks(request.name, request.statement))).needs_interactor) {
      ++tally.interactive;
      return "interactive\n";
    }
    if (samples_alone) request.samples = samples_in(request.name, std::exchange(request.statement, ""));
    const std::clock_t start = std::clock();
    const Draft draft = make(request);
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    tally.slowest = std::max(tally.slowest, seconds);
    if (draft.accepted == 0) throw std::runtime_error("there are no samples");
    const bool is_inferred = !draft.guesses.empty() && draft.guesses[0].ends_with("samples alone");
    ++tally.statements;
    ++(is_inferred ? tally.from_samples : tally.from_statement);
    tally.complete += draft.complete();
    return concat(draft.complete() ? "complete"
                  : is_inferred    ? "inferred"
                                   : "incomplete",
                  draft.needs_checker ? " checker " : " ", std::to_string(static_cast<int>(seconds * 1000)),
                  "ms\n", draft.spec);
  } catch (const std::runtime_error& error) {
    ++tally.statements;
    return concat("refused\n", error.what(), "\n");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const Strings arguments(argv + 1, argv + argc);
  if (arguments.empty()) throw std::runtime_error("usage: drafts FOLDER [--show] [--samples-alone]");
  std::vector<std::filesystem::path> paths{arguments[0]};
  if (std::filesystem::is_directory(paths[0]))
    paths.assign(std::filesystem::directory_iterator(arguments[0]), {});
  std::sort(paths.begin(), paths.end());
  Tally tally;
  for (const auto& path : paths) {
    const std::string outcome =
        draft_one({path.filename().string(), contents(path)}, holds(arguments, "--samples-alone"), tally);
    if (holds(arguments, "--show"))
      std::cout << "== " << path.filename().string() << ' ' << outcome << std::flush;
  }
  const auto share = [&](int count) {
    return concat(std::to_string(count), " (", std::to_string(100 * count / std::max(tally.statements, 1)),
                  "%)");
  };
  std::cout << tally.statements << " statements, besides " << tally.interactive << " interactive: layout "
            << share(tally.from_statement + tally.from_samples) << ", of which from the statement "
            << share(tally.from_statement) << "; complete " << share(tally.complete) << "; slowest "
            << tally.slowest << " s\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
