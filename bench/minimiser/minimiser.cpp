// One slip, minimised from 20 starts of about 30 rows, beside the stock shrinking of RapidCheck and
// libFuzzer's way of minimising a crash.
// Usage: shrinking SPEC ENGINE ORACLE [peers]
// Prints: starts, most lines, distinct results, median evaluations of the passes, starts that the search
// bettered, median evaluations in all; and then the median evaluations and lines of RapidCheck and of
// libFuzzer. The results go to stderr, and each pass's evaluations and gains are appended to passes.tsv.
#include <fmt/format.h>
#include <rapidcheck.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <map>

#include "fuzz/clock.hpp"
#include "fuzz/findings/minimiser.hpp"
#include "generators/generator.hpp"
#include "generators/shrink/shrinker.hpp"
#include "runner/files.hpp"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*callback)(const uint8_t*, size_t));

namespace {

using namespace lockstep;
using generators::Size;
using spec::Case;

constexpr size_t kStarts = 20;
constexpr size_t kPeerStarts = 3;
constexpr double kPeerSeconds = 5;

struct Result {
  size_t evaluations = 0;
  size_t lines = 0;
};

/// Fails in the way that its first failing case did.
class Subject {
 public:
  explicit Subject(const fuzz::Setup& setup) : judge_(setup), limits_(setup.limits) {
    limits_.cpu_seconds = 0.1;
  }

  bool fails(const std::string& text) {
    const auto failure = fuzz::failure_in(judge_.assess(
        0, runner::Variant::plain, text, judge_.engine(0).run(text, limits_), judge_.answer(text, 0.1)));
    if (failure && !model_ && failure->verdict <= fuzz::Verdict::crash) model_ = failure;
    return failure && model_ && failure->same_kind(*model_);
  }

 private:
  fuzz::Judge judge_;
  runner::Limits limits_;
  std::optional<fuzz::Failure> model_;
};

std::vector<Case> find_starts(const spec::Spec& spec, Subject& subject) {
  generators::Generator generator(spec);
  generators::Profile profile;
  spec::Random random(1);
  std::vector<Case> starts;
  const double start = fuzz::now();
  constexpr Size kSizes[] = {Size::small, Size::values, Size::wide};
  std::array<double, std::size(kSizes)> spent{};
  for (Case input; starts.size() < kStarts && fuzz::now() < start + 60;) {
    const size_t rung = std::ranges::min_element(spent) - spent.begin();
    const double before = fuzz::now();
    draw_profile(generators::Style::swarm, {spec, generator.roles(), kSizes[rung], random}, profile);
    // The counts of top-level repeats are about 30, as long as that finds starts.
    for (const spec::Node& node : spec.nodes) {
      if (!node.is_repeat() || node.parent != 0 || node.count.driver == spec::kNone ||
          fuzz::now() > start + 5)
        continue;
      profile.fields[node.count.driver] = {
          .habit = named(generators::habits(), "highest"),
          .reach = node.id + 2 == node.last && node.operations.empty() ? 14 : 29};
      profile.items = 200;
    }
    if (generator.follow(profile, random.next(), input) && subject.fails(spec::print(spec, input)))
      starts.push_back(input);
    spent[rung] += fuzz::now() - before;
  }
  return starts;
}

/// The case as nested vectors of integers, under RapidCheck's own shrinkers, with our repair behind them.
Result shrink_as_rapidcheck(const spec::Spec& spec, const Case& start, Subject& subject) {
  const std::vector<generators::Spot> spots = generators::numbers_of(spec, start);
  using Line = std::pair<uint32_t, std::vector<int64_t>>;
  std::vector<Line> lines;
  for (uint32_t row = 0; row < start.rows.size(); ++row) lines.push_back({row, {}});
  for (const generators::Spot& spot : spots)
    lines[spot.row].second.push_back(static_cast<int64_t>(spot.in(start)));
  const auto shrink_line = [](const Line& line) {
    return rc::seq::map(rc::shrink::eachElement(line.second, &rc::shrink::integral<int64_t>),
                        [row = line.first](std::vector<int64_t> values) {
                          return Line{row, std::move(values)};
                        });
  };
  const auto shrinkable = rc::shrinkable::shrinkRecur(lines, [&](const std::vector<Line>& larger) {
    return rc::seq::concat(rc::shrink::removeChunks(larger), rc::shrink::eachElement(larger, shrink_line));
  });
  spec::Builder builder(spec);
  builder.max_items = 2000;
  Result result{0, generators::count_lines(spec, start)};
  const double end = fuzz::now() + kPeerSeconds;
  rc::shrinkable::findLocalMin(shrinkable, [&](const std::vector<Line>& candidate) {
    if (fuzz::now() > end) return false;
    Case draft = start;
    draft.rows.clear();
    for (const auto& [row, values] : candidate) {
      draft.rows.push_back(start.rows[row]);
      auto spot = std::ranges::find(spots, row, &generators::Spot::row);
      for (const int64_t value : values) {
        if (value != static_cast<int64_t>(spot->in(start))) spot->in(draft) = value;
        ++spot;
      }
    }
    ++result.evaluations;
    if (!builder.repair(draft) || !subject.fails(spec::print(spec, draft))) return false;
    result.lines = generators::count_lines(spec, draft);
    return true;
  });
  return result;
}

std::function<void(std::string_view)> on_bytes;

/// -minimize_crash runs this step in a new process until it stops finding a shorter crashing input.
Result shrink_as_libfuzzer(const fuzz::Setup& setup, std::string text) {
  const auto evaluations = fuzz::make_shared_between_processes<size_t>();
  const double end = fuzz::now() + kPeerSeconds;
  for (int status = 1; status != 0;) {
    runner::save_file("crash", text);
    if (fork() == 0) {
      Subject subject(setup);
      subject.fails(text);
      spec::Reader reader(*setup.spec);
      on_bytes = [&](std::string_view bytes) {
        if (fuzz::now() > end) _exit(0);
        ++*evaluations;
        if (Case input; !reader.try_read(bytes, input) || !subject.fails(spec::print(*setup.spec, input)))
          return;
        runner::save_file("crash", bytes);
        _exit(1);
      };
      std::string words[] = {"minimiser", "-minimize_crash_internal_step=1", "-runs=20000", "-seed=1",
                             "crash"};
      char* pointers[] = {words[0].data(), words[1].data(), words[2].data(),
                          words[3].data(), words[4].data(), nullptr};
      char** arguments = pointers;
      int count = 5;
      close(STDERR_FILENO);
      LLVMFuzzerRunDriver(&count, &arguments, [](const uint8_t* data, size_t size) {
        on_bytes({reinterpret_cast<const char*>(data), size});
        return 0;
      });
      _exit(0);
    }
    wait(&status);
    const std::string shorter = runner::read_file("crash");
    if (shorter.size() >= text.size()) break;
    text = shorter;
  }
  return {*evaluations, generators::count_lines(*setup.spec, spec::read(*setup.spec, text))};
}

size_t median_of(std::vector<Result> results, size_t Result::*member) {
  std::ranges::sort(results, {}, member);
  return results.empty() ? 0 : results[results.size() / 2].*member;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 4) return 2;
  fuzz::Setup setup = fuzz::setup_for("bench", spec::Spec::parse(runner::read_file(argv[1]), argv[1]));
  setup.engines.push_back(runner::Program::from_argument(argv[2]));
  setup.oracle = runner::Program::from_argument(argv[3]);
  setup.build();
  const spec::Spec& spec = *setup.spec;
  Subject subject(setup);
  const std::vector<Case> starts = find_starts(spec, subject);
  std::vector<Result> passes;
  std::vector<Result> whole;
  std::map<std::string, int> texts;
  size_t most_lines = 0;
  size_t bettered = 0;
  for (const Case& start : starts) {
    std::map<std::string, size_t> first_met;
    size_t evaluations = 0;
    generators::Shrinker shrinker(spec, start, [&](const Case&, const std::string& text) {
      ++evaluations;
      return subject.fails(text) && (first_met[text] = evaluations) > 0;
    });
    shrinker.shrink();
    const size_t by_passes = evaluations;
    passes.push_back({by_passes});
    const fuzz::MinimiseOptions options;
    shrinker.checkpoint = [end = fuzz::now() + options.search_seconds] {
      if (fuzz::now() > end) throw runner::Interrupted();
    };
    try {
      shrinker.search(options.search_patience);
    } catch (const runner::Interrupted&) {
      // As in the product, the best so far stands.
    }
    whole.push_back({shrinker.evaluations()});
    std::ofstream tallies("passes.tsv", std::ios::app);
    for (const auto& [name, tally] : shrinker.tallies)
      tallies << fmt::format("{}\t{}\t{}\n", name, tally.evaluations, tally.gains);
    most_lines = std::max(most_lines, generators::count_lines(spec, shrinker.best()));
    const std::string result = spec::print(spec, shrinker.best());
    ++texts[result];
    bettered += first_met[result] > by_passes ? 1 : 0;
  }
  for (const auto& [text, count] : texts) fmt::print(stderr, "{} times:\n{}", count, text);
  std::vector<Result> rapidcheck;
  std::vector<Result> libfuzzer;
  for (size_t i = 0; argc > 4 && i < std::min(kPeerStarts, starts.size()); ++i) {
    rapidcheck.push_back(shrink_as_rapidcheck(spec, starts[i], subject));
    if (i == 0) libfuzzer.push_back(shrink_as_libfuzzer(setup, spec::print(spec, starts[i])));
  }
  fmt::print("{} {} {} {} {} {} {} {} {} {}\n", starts.size(), most_lines, texts.size(),
             median_of(passes, &Result::evaluations), bettered, median_of(whole, &Result::evaluations),
             median_of(rapidcheck, &Result::evaluations), median_of(rapidcheck, &Result::lines),
             median_of(libfuzzer, &Result::evaluations), median_of(libfuzzer, &Result::lines));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
