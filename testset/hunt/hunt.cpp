#include "testset/hunt/hunt.hpp"

namespace lockstep::testset {
namespace {

using fuzz::Timer;

/// A time this many times the limit needs no second run.
constexpr double kClearMargin = 2;
constexpr double kGeneratingSeconds = 0.4;

class Hunter {
 public:
  Hunter(fuzz::Judge& judge, size_t engine, const HuntOptions& options)
      : judge_(judge),
        engine_(engine),
        options_(options),
        timer_(judge.setup().clock, options.seconds),
        breeder_(*judge.setup().spec, options.seed) {
    const runner::Program& program = judge.setup().engines[engine];
    const bool counts =
        program.supports(runner::Variant::coverage) && program.ready(runner::Variant::coverage);
    result_.meter = hunts_memory() ? Meter::memory : counts ? Meter::edges : Meter::time;
  }

  Hunt run() {
    try {
      const runner::Deadline deadline = timer_.deadline(judge_.setup().grace() + kGeneratingSeconds);
      begin();
      search();
    } catch (const runner::OutOfTime&) {
      if (result_.worst.input.empty()) throw;
    } catch (const runner::Interrupted&) {
      if (result_.worst.input.empty()) throw;
      result_.interrupted = true;
    }
    result_.broken = broken();
    result_.patterns = result_.trials + (evolution_ ? evolution_->probes : 0);
    return std::move(result_);
  }

 private:
  bool hunts_memory() const { return options_.quarry == Quarry::memory; }
  runner::Status hunted_status() const {
    return hunts_memory() ? runner::Status::memory_limit : runner::Status::time_limit;
  }
  double cost(const runner::Outcome& outcome) const { return cost_of(outcome, options_.quarry); }
  double limit() const {
    const runner::Limits& limits = judge_.setup().limits;
    return hunts_memory() ? static_cast<double>(limits.memory_bytes) : limits.cpu_seconds;
  }
  bool clearly_broken() const { return result_.worst.outcome.status == hunted_status(); }
  bool broken() const { return clearly_broken() || cost(result_.worst.outcome) > limit(); }

  /// Where a run is stopped, and the hunt with it: well over the limit and, as far as the budget allows,
  /// an order of magnitude over the random input.
  double cut_off() const {
    const double clear = kClearMargin * judge_.setup().limits.cpu_seconds;
    const double affordable = timer_.left() + judge_.setup().grace() - kGeneratingSeconds / 2;
    return std::min(std::clamp(15 * result_.random.outcome.cpu_seconds, clear, 2 * clear), affordable);
  }

  void begin() {
    offer(breeder_.uniform(), breeder_.uniform_input(), 0);
    while (result_.worst.input.empty()) {
      if (timer_.expired())
        throw std::runtime_error(judge_.setup().validator ? "the validator rejected every full-size input"
                                                          : "the oracle could answer no full-size input");
      attempt(breeder_.draw());
    }
    result_.random = result_.worst;
  }

  void search() {
    evolution_.emplace(breeder_, judge_, engine_, result_.meter);
    result_.probe_volume = evolution_->probe_volume();
    promised_ = evolution_->uniform().total;
    openings_ = breeder_.openings();
    const Timer searching = timer_.share(0.92);
    double in_trials = 0;
    while (!clearly_broken() && !searching.expired()) {
      runner::throw_if_stopped();
      options_.tick(result_.trials + evolution_->probes);
      const Timer watch(judge_.setup().clock);
      const double in_probes = searching.spent() - in_trials;
      const bool tried =
          (in_trials < 1.5 * in_probes && try_promising()) || (in_trials < 0.6 * in_probes && try_other());
      if (tried) {
        in_trials += watch.spent();
      } else {
        evolution_->step();
      }
    }
    if (!clearly_broken()) {
      breeder_.simplify(Profile(worst_), [&](const Profile& simpler) {
        return !clearly_broken() && !timer_.expired() && attempt(simpler, broken() ? 1 : 0.97);
      });
    }
    if (breeder_.volume() <= evolution_->probe_volume()) return;
    result_.forecast = evolution_->forecast(worst_);
    // Where the cost comes from values, a short input costs as much, to within the noise, and shows why.
    if (!broken() && attempt(breeder_.scaled(worst_, evolution_->probe_volume()), 0.8))
      result_.worst.pattern += "; few rows suffice";
  }

  /// A pattern that promises far more than any tried so far, stripped of what does not matter.
  bool try_promising() {
    const Timer stripping(judge_.setup().clock, std::min(1.5, timer_.left() / 10));
    const auto attempt_stripped = [&](const Profile& profile, double least) {
      attempt(breeder_.simplify(profile, [&](const Profile& simpler) {
        const std::optional<Forecast> forecast =
            stripping.expired() ? std::nullopt : evolution_->forecast(simpler);
        return forecast && (forecast->overran || forecast->total >= least);
      }));
    };
    if (const std::optional<Profile> overrun = evolution_->take_overrun()) {
      if (std::exchange(overran_, true)) {
        attempt(*overrun);
      } else {
        attempt_stripped(*overrun, std::numeric_limits<double>::infinity());
      }
      return true;
    }
    const std::optional<Specimen> leader = evolution_->take_leader(2 * promised_);
    if (!leader) return false;
    promised_ = leader->forecast.total;
    attempt_stripped(leader->profile, 0.95 * promised_);
    return true;
  }

  /// Forecasts miss cache misses and the time inside library calls, so some trials ignore them.
  bool try_other() {
    std::optional<Profile> next;
    switch (turn_++ % 4) {
      case 0:
        if (std::optional<Specimen> leader = evolution_->take_leader(0)) next = std::move(leader->profile);
        break;
      case 1: next = evolution_->take_champion(); break;
      case 2: next = opened_ < openings_.size() ? openings_[opened_++] : breeder_.draw(); break;
      default: break;
    }
    attempt(next ? *next : breeder_.mutate(worst_));
    return true;
  }

  bool attempt(const Profile& profile, double margin = 1) {
    const std::optional<std::string> input = breeder_.input(profile);
    return input && offer(profile, *input, margin * cost(result_.worst.outcome));
  }

  /// Makes the input the worst one if it costs more than `least`.
  bool offer(const Profile& profile, const std::string& input, double least) {
    if (!judge_.admits(input)) return false;
    ++result_.trials;
    runner::Limits limits = judge_.setup().limits;
    limits.cpu_seconds = cut_off();
    runner::Outcome outcome = judge_.engine(engine_).run_fresh(input, limits);
    // Of many noisy times the largest is mostly luck, so a record must repeat; a verdict, twice.
    const auto runs_needed = [&] {
      return cost(outcome) > kClearMargin * limit() ? 1 : cost(outcome) > limit() ? 3 : 2;
    };
    for (int runs = 1; !hunts_memory() && outcome.ok() && cost(outcome) > least && runs < runs_needed();
         ++runs)
      outcome.cpu_seconds =
          std::min(outcome.cpu_seconds, judge_.engine(engine_).run_fresh(input, limits).cpu_seconds);
    outcome.output.clear();
    if (outcome.status == runner::Status::unanswered) return false;
    // This ends the hunt, with the case saved.
    if (outcome.status == runner::Status::jury_failed)
      judge_.assess(engine_, runner::Variant::plain, input, outcome, {});
    const bool over = outcome.status == hunted_status();
    if (!outcome.ok() && !over && !result_.mishap)
      result_.mishap = {input, breeder_.describe(profile), outcome};
    if (!over && cost(outcome) < least) return false;
    worst_ = profile;
    result_.worst = {input, breeder_.describe(profile), std::move(outcome)};
    options_.improved(result_.worst);
    return true;
  }

  fuzz::Judge& judge_;
  size_t engine_;
  const HuntOptions& options_;
  Timer timer_;
  Breeder breeder_;
  std::optional<Evolution> evolution_;
  Hunt result_;
  Profile worst_;
  double promised_ = 0;
  bool overran_ = false;
  std::vector<Profile> openings_;
  size_t opened_ = 0;
  size_t turn_ = 0;
};

}  // namespace

double cost_of(const runner::Outcome& outcome, Quarry quarry) {
  if (quarry == Quarry::time) return outcome.cpu_seconds;
  return static_cast<double>(quarry == Quarry::memory ? outcome.peak_memory : outcome.queries);
}

Hunt hunt(fuzz::Judge& judge, size_t engine, const HuntOptions& options) {
  return options.quarry == Quarry::queries ? hunt_queries(judge, engine, options)
                                           : Hunter(judge, engine, options).run();
}

}  // namespace lockstep::testset
