// The number of queries turns on particular values more than on a pattern that scales, so this search climbs
// from case to case.
#include "generators/generator.hpp"
#include "generators/mutator.hpp"
#include "generators/profiles/parts.hpp"
#include "spec/text.hpp"
#include "testset/hunt/hunt.hpp"

namespace lockstep::testset {
namespace {

using generators::Size;

constexpr Size kDrawnSizes[] = {Size::max, Size::values, Size::wide, Size::medium, Size::large};
constexpr size_t kClimbers = 8;

/// A limit on queries holds for each test, so their sum over many would lead the search astray.
spec::Spec with_fewest_tests(const spec::Spec& spec) {
  const generators::Roles roles(spec);
  for (const spec::Field& field : spec.fields) {
    const bool is_header = field.node == spec.nodes[0].children[0] && spec.nodes[field.node].field_count == 1;
    const bool is_named_so = field.name == "t" || field.name == "T";
    if (is_header && !field.is_count && roles[field.id].kind == generators::Role::Kind::size &&
        (is_named_so || generators::counts_tests(spec, roles, field)))
      return spec.narrowed(field.name + " == " + spec::to_string(std::max<spec::Int>(field.range.low, 1)));
  }
  return spec;
}

class QueryHunter {
 public:
  QueryHunter(fuzz::Judge& judge, size_t engine, const HuntOptions& options)
      : judge_(judge),
        spec_(with_fewest_tests(*judge.setup().spec)),
        engine_(engine),
        options_(options),
        timer_(judge.setup().clock, options.seconds),
        generator_(spec_),
        mutator_(spec_),
        random_(options.seed) {}

  Hunt run() {
    try {
      const runner::Deadline deadline = timer_.deadline(judge_.setup().grace());
      // Each size has an equal part of half the time, and the climb has the other half.
      std::array<double, std::size(kDrawnSizes) + 1> spent{};
      while (!result_.mishap && (!timer_.expired() || result_.patterns == 0)) {
        options_.tick(result_.patterns);
        const fuzz::Timer turn(judge_.setup().clock);
        const auto next = static_cast<size_t>(std::ranges::min_element(spent) - spent.begin());
        const bool climbs = next == std::size(kDrawnSizes);
        climbs && !climbers_.empty() ? climb() : draw(next % std::size(kDrawnSizes));
        spent[next] += turn.spent() / (climbs ? std::size(kDrawnSizes) : 1);
      }
    } catch (const runner::OutOfTime&) {
      if (climbers_.empty()) throw;
    } catch (const runner::Interrupted&) {
      if (climbers_.empty()) throw;
      result_.interrupted = true;
    }
    if (result_.worst.input.empty())
      throw std::runtime_error("no case could be run; check the validator and the oracle");
    return std::move(result_);
  }

 private:
  struct Climber {
    spec::Case input;
    uint64_t queries = 0;
  };

  void draw(size_t size) {
    spec::Case input;
    generator_.generate(kDrawnSizes[size], options_.seed, drawn_[size]++, input);
    const std::optional<uint64_t> queries = measure(input, "a drawn case");
    if (!queries) return;
    if (climbers_.size() < kClimbers) return climbers_.push_back({std::move(input), *queries});
    Climber& last = *std::ranges::min_element(climbers_, {}, &Climber::queries);
    if (*queries > last.queries) last = {std::move(input), *queries};
  }

  /// A step to an equal count is taken too, which crosses level ground.
  void climb() {
    Climber& climber = random_.one_in(2) ? *std::ranges::max_element(climbers_, {}, &Climber::queries)
                                         : climbers_[random_.below(climbers_.size())];
    spec::Case input = climber.input;
    if (mutator_.mutate(input, random_.next()).empty()) return;
    const std::optional<uint64_t> queries = measure(input, "a case that was mutated step by step");
    if (queries && *queries >= climber.queries) climber = {std::move(input), *queries};
  }

  std::optional<uint64_t> measure(const spec::Case& input, const std::string& origin) {
    ++result_.patterns;
    const std::string text = spec::print(spec_, input);
    if (!judge_.admits(text)) return {};
    const runner::Outcome& outcome = judge_.engine(engine_).run(text, judge_.setup().limits);
    const bool fails = !outcome.ok() && outcome.status != runner::Status::unanswered;
    const Trial trial{text, origin, outcome};
    if (fails) {
      const auto suspicion =
          fuzz::failure_in(judge_.assess(engine_, runner::Variant::plain, text, outcome, {}));
      if (suspicion && fuzz::failure_in(judge_.confirm(text, *suspicion))) result_.mishap = trial;
    }
    if (!trial.outcome.ok() && !result_.mishap) return {};
    const uint64_t most = result_.worst.outcome.queries;
    if (result_.worst.input.empty()) result_.random = trial;
    if (result_.worst.input.empty() || trial.outcome.queries > most ||
        (trial.outcome.queries == most && (result_.mishap || text.size() < result_.worst.input.size())))
      options_.improved(result_.worst = trial);
    return trial.outcome.queries;
  }

  fuzz::Judge& judge_;
  const spec::Spec spec_;
  size_t engine_;
  const HuntOptions& options_;
  fuzz::Timer timer_;
  generators::Generator generator_;
  generators::Mutator mutator_;
  spec::Random random_;
  std::array<uint64_t, std::size(kDrawnSizes)> drawn_{};
  std::vector<Climber> climbers_;
  Hunt result_;
};

}  // namespace

Hunt hunt_queries(fuzz::Judge& judge, size_t engine, const HuntOptions& options) {
  return QueryHunter(judge, engine, options).run();
}

}  // namespace lockstep::testset
