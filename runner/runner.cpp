// Chooses a tier, and keeps it honest by comparing it with fresh processes.
#include "runner/runner.hpp"

#include <algorithm>
#include <map>
#include <system_error>

#include "runner/dialogue/dialogue.hpp"
#include "runner/recipe.hpp"

namespace lockstep::runner {
namespace {

constexpr std::pair<Tier, std::string_view> kTierNames[] = {{Tier::automatic, "auto"},
                                                            {Tier::snapshot, "snapshot"},
                                                            {Tier::fork_server, "fork-server"},
                                                            {Tier::spawn, "spawn"}};

constexpr std::size_t kProofCases = 3;
constexpr double kProofSeconds = 0.5;  // after which one case is proof enough
constexpr double kCheckShare = 0.02;

bool same_result(const Outcome& a, const Outcome& b) {
  return a.status == b.status && (!a.ok() || a.output == b.output);
}

bool may_be_overflow(const Outcome& outcome) {
  return outcome.site == "SIGSEGV" || outcome.site == "stack-overflow";
}

// Whether the sanitizers' own appetite could be the cause.
bool is_out_of_room(const Outcome& outcome) {
  return outcome.status == Status::memory_limit || outcome.site == "stack-overflow" ||
         outcome.site.starts_with("out-of-memory") || outcome.site.starts_with("allocation-size-too-big");
}

void require_plain_name(const std::string& name) {
  if (name.find('/') != std::string::npos || name == "." || name == ".." || name.size() > 255) {
    throw std::invalid_argument("'" + name + "' is not a file name without a directory");
  }
}

}  // namespace

class Runner::Impl {
 public:
  Impl(const Program& program, Variant variant, const RunOptions& options)
      : program_(program),
        target_{
            program.recipe().artifact(variant, pin_), program.recipe().function, variant, options, {"", ""}},
        checked_(options.tier == Tier::automatic),
        tier_(checked_ ? Tier::snapshot : options.tier),
        short_stack_(checked_) {
    const Artifact& artifact = target_.artifact;
    target_.reporter = {artifact.directory, variant == Variant::sanitized && !artifact.command.empty()
                                                ? artifact.command[0]
                                                : ""};
    skip_missing_tiers();
    if (checked_ && variant == Variant::plain) demotion_reason_ = artifact.handicap;
  }

  std::size_t run(std::span<const std::string_view> inputs, const Limits& limits, Outcome* outcomes) {
    return guarded([&] {
      std::size_t done = 0;
      while (done < inputs.size() && (done == 0 || outcomes[done - 1].ok())) {
        throw_if_stopped();
        const std::size_t ran = step(inputs.subspan(done), limits, outcomes + done);
        done += ran;
        if (ran > 0) excuse_sanitizers(inputs[done - 1], limits, {}, outcomes[done - 1]);
      }
      return done;
    });
  }

  Outcome run_fresh(std::string_view input, const Limits& limits, const Words& args) {
    return guarded([&] {
      throw_if_stopped();
      Outcome outcome;
      spawn(input, limits, args, outcome);
      excuse_sanitizers(input, limits, args, outcome);
      return outcome;
    });
  }

  // Nothing if the program is not linked with the support that knows the modes.
  std::optional<Outcome> run_in_mode(char mode, std::string_view input, const Limits& limits) {
    if (!program_.supports(Variant::sanitized) || target_.artifact.fork_command.empty()) return std::nullopt;
    if (target_.options.interactor && mode != protocol::kProbeMode) return std::nullopt;
    Outcome outcome;
    make_spawn(target_, mode)->run(input, budget_of(limits, target_), {}, outcome);
    return outcome;
  }

  bool demote(const std::string& reason) {
    if (tier_ == Tier::spawn) return false;
    tier_ = tier_ == Tier::snapshot ? Tier::fork_server : Tier::spawn;
    skip_missing_tiers();
    fast_.reset();
    trust_ = {};
    demotion_reason_ = reason;
    return true;
  }

 private:
  friend class Runner;

  // What is known of the present tier.
  struct Trust {
    std::size_t checks = 0;
    std::size_t glitches = 0;
    std::size_t refusals = 0;  // in a row
    double fast_seconds = 0;
    double check_seconds = 0;
    std::map<std::string, std::size_t> crashes;  // by site, the longest input that a fresh process confirmed
  };

  // An exception leaves programs running; destroying the executors ends them.
  template <class Work>
  auto guarded(Work work) -> decltype(work()) {
    try {
      return work();
    } catch (...) {
      fast_.reset();
      fresh_.reset();
      target_.counters.drain(single_.edges);
      throw;
    }
  }

  void skip_missing_tiers() {
    const Artifact& artifact = target_.artifact;
    // A reused interpreter keeps its streams, so it cannot take a dialogue's.
    const bool has_snapshot = target_.function || artifact.snapshot ||
                              (!artifact.reusing_command.empty() && !target_.options.interactor);
    if (tier_ == Tier::snapshot && !has_snapshot) tier_ = Tier::fork_server;
    if (tier_ == Tier::fork_server && artifact.fork_command.empty()) tier_ = Tier::spawn;
  }

  // The user may delete the cache during a campaign; the build is then made again.
  bool build_is_gone() const { return pin_ && !exists(target_.artifact.directory); }
  void ensure_built() {
    if (!target_.function) target_.artifact = program_.recipe().artifact(target_.variant, pin_);
  }

  void spawn(std::string_view input, const Limits& limits, const Words& args, Outcome& outcome) {
    if (const Model& model = program_.recipe().model) {
      outcome = model({input, limits, target_.variant, target_.options.args + args});
      return throw_if_stopped();
    }
    if (!fresh_ || build_is_gone()) {
      ensure_built();
      fresh_ = target_.function             ? make_fresh_function_host(target_)
               : target_.options.interactor ? make_fresh_dialogue(target_)
                                            : make_spawn(target_);
    }
    fresh_->run(input, budget_of(limits, target_), args, outcome);
  }

  std::unique_ptr<Executor> make_executor() {
    if (target_.function) return make_function_host(target_);
    if (target_.options.interactor) return make_served_dialogue(target_, tier_);
    if (tier_ == Tier::fork_server) return make_fork_server(target_, target_.artifact.fork_command);
    if (target_.artifact.snapshot) return make_snapshot(target_);
    return make_fork_server(target_, target_.artifact.reusing_command);
  }

  Executor::Result serve(std::span<const std::string_view> inputs, const Limits& limits, Outcome* outcomes) {
    if (!fast_) {
      ensure_built();
      fast_ = make_executor();
    }
    Budget budget = budget_of(limits, target_);
    if (short_stack_) budget.stack_bytes = kShortStack;
    const double start = monotonic_seconds();
    Executor::Result result;
    try {
      result = fast_->run(inputs, budget, outcomes);
    } catch (const std::system_error&) {
      if (!build_is_gone()) throw;
      fast_.reset();
      return serve(inputs, limits, outcomes);
    }
    trust_.fast_seconds += monotonic_seconds() - start;
    for (std::size_t i = 0; i < result.ran; ++i) {
      Outcome& outcome = outcomes[i];
      outcome.cpu_seconds += result.start_up_seconds;
      if (limits.spares_start_up || !outcome.ok() || outcome.cpu_seconds <= limits.cpu_seconds) continue;
      outcome.status = Status::time_limit;
      return {i + 1};
    }
    return result;
  }

  // Runs some of the inputs, and returns how many; none if the tier has just been left.
  std::size_t step(std::span<const std::string_view> inputs, const Limits& limits, Outcome* outcomes) {
    if (tier_ == Tier::spawn || inputs[0].size() > kMaxServedInput) {
      spawn(inputs[0], limits, {}, outcomes[0]);
      return 1;
    }
    const bool proving = checked_ && trust_.checks < kProofCases && trust_.check_seconds < kProofSeconds;
    const auto [ran, refusal, start_up] = serve(proving ? inputs.first(1) : inputs, limits, outcomes);
    if (ran > 0) trust_.refusals = 0;
    if (!refusal.empty()) {
      spawn(inputs[ran], limits, {}, outcomes[ran]);
      // A program may well do something odd on its way to a crash.
      if (outcomes[ran].ok() || ++trust_.refusals > kProofCases) demote(refusal);
      return ran + 1;
    }
    Outcome& last = outcomes[ran - 1];
    if (last.status == Status::memory_limit || last.status == Status::jury_failed) {
      // A server's memory is not the program's alone, and an interactor's failure ends everything.
      spawn(inputs[ran - 1], limits, {}, last);
    } else if (checked_ && last.status == Status::crash && !is_confirmed(last, inputs[ran - 1])) {
      return cross_check(inputs[ran - 1], limits, last) ? ran : 0;
    } else if (checked_ && (proving || trust_.check_seconds < kCheckShare * trust_.fast_seconds)) {
      const std::size_t chosen = hash_of("", trust_.checks) % ran;
      // A hang is the caller's to confirm: it should cost one timeout here.
      if (outcomes[chosen].status == Status::time_limit) return ran;
      Limits whole = limits;
      whole.cpu_seconds += limits.spares_start_up ? 2 * start_up + 0.2 : 0;
      if (!cross_check(inputs[chosen], whole, outcomes[chosen])) return 0;
      if (!outcomes[chosen].ok()) return chosen + 1;
    }
    return ran;
  }

  // A minimiser sends many ever shorter inputs that crash in one way.
  bool is_confirmed(const Outcome& crash, std::string_view input) const {
    const auto known = trust_.crashes.find(crash.site);
    return known != trust_.crashes.end() && input.size() <= known->second;
  }

  // Compares `fast` with a fresh process, and may correct it. False if the tier has been left or set up
  // anew, so that its latest outcomes count for nothing.
  bool cross_check(std::string_view input, const Limits& limits, Outcome& fast) {
    const double start = monotonic_seconds();
    Outcome fresh;
    spawn(input, limits, {}, fresh);
    ++trust_.checks;
    bool kept = true;
    if (same_result(fast, fresh)) {
      if (fast.status == Status::crash) {
        std::size_t& longest = trust_.crashes[fast.site];
        longest = std::max(longest, input.size());
      }
    } else if (short_stack_ && may_be_overflow(fast)) {
      short_stack_ = kept = false;
    } else if (fresh.status == Status::memory_limit) {
      fast = std::move(fresh);
    } else if (fresh.status != Status::time_limit) {  // starting up costs time that a server does not spend
      kept = explain_difference(input, limits, fast, fresh);
    }
    trust_.check_seconds += monotonic_seconds() - start;
    return kept;
  }

  bool explain_difference(std::string_view input, const Limits& limits, Outcome& fast, const Outcome& fresh) {
    // A program that differs from itself, such as one seeded from the clock, is no fault of the tier.
    Outcome again;
    for (int repeats = fresh.cpu_seconds < 0.05 ? 12 : 3; repeats > 0; --repeats) {
      spawn(input, limits, {}, again);
      if (!same_result(again, fresh)) return true;
    }
    // Nor is one seeded from a second that ended in between, provided that this stays rare.
    const bool repeated = serve({&input, 1}, limits, &again).ran == 0 || !same_result(again, fresh);
    if (repeated) {
      spawn(input, limits, {}, again);
      if (!same_result(again, fresh)) return true;
    } else if (++trust_.glitches < 3 || trust_.glitches * 20 < trust_.checks) {
      fast = fresh;
      return true;
    }
    demote("its " + std::string(fast.status == fresh.status ? "output" : "verdict") + " on the " +
           std::string(to_string(tier_)) + " tier differs from a fresh process's");
    return false;
  }

  // Sanitizers need more stack and memory than the program does, so the plain build decides on those.
  void excuse_sanitizers(std::string_view input, const Limits& limits, const Words& args, Outcome& outcome) {
    if (target_.variant != Variant::sanitized || !is_out_of_room(outcome)) return;
    if (!plain_) plain_ = std::make_unique<Impl>(program_, Variant::plain, target_.options);
    Outcome plain;
    if (args.empty()) {
      plain_->run({&input, 1}, limits, &plain);
    } else {
      plain = plain_->run_fresh(input, limits, args);
    }
    if (plain.status != Status::crash || outcome.status != Status::crash) outcome = std::move(plain);
  }

  Program program_;
  Fd pin_;
  Target target_;
  bool checked_;
  Tier tier_;
  bool short_stack_;
  Trust trust_;
  std::string demotion_reason_;
  std::unique_ptr<Executor> fast_;
  std::unique_ptr<FreshExecutor> fresh_;
  std::unique_ptr<Impl> plain_;
  Outcome single_;
};

std::string_view to_string(Status status) {
  constexpr std::string_view kNames[] = {"ok",       "crash", "time-limit",  "memory-limit", "output-limit",
                                         "rejected", "idle",  "jury-failed", "unanswered"};
  return kNames[static_cast<int>(status)];
}

std::string_view to_string(Tier tier) { return kTierNames[static_cast<int>(tier)].second; }

std::optional<Tier> parse_tier(std::string_view name) {
  for (const auto& [tier, known] : kTierNames) {
    if (name == known) return tier;
  }
  return std::nullopt;
}

Runner::Runner(const Program& program, Variant variant, const RunOptions& options) {
  require_plain_name(options.input_file);
  require_plain_name(options.output_file);
  const Deadline::Pause pause;
  if (options.interactor && program.is_function())
    throw std::invalid_argument(program.name() + " cannot talk to an interactor");
  program.build(variant);
  impl_ = std::make_unique<Impl>(program, variant, options);
}

Runner::~Runner() = default;
Runner::Runner(Runner&&) noexcept = default;
Runner& Runner::operator=(Runner&&) noexcept = default;

std::size_t Runner::run(std::span<const std::string_view> inputs, const Limits& limits,
                        std::vector<Outcome>& outcomes) {
  if (outcomes.size() < inputs.size()) outcomes.resize(inputs.size());
  return impl_->run(inputs, limits, outcomes.data());
}

const Outcome& Runner::run(std::string_view input, const Limits& limits) {
  impl_->run({&input, 1}, limits, &impl_->single_);
  return impl_->single_;
}

const Outcome& Runner::trace(std::string_view input, const Limits& limits, std::vector<Operands>& operands) {
  protocol::Counters& counters = *impl_->target_.counters.get();
  counters.start_tracing();
  const Outcome& outcome = run(input, limits);
  operands.clear();
  counters.stop_tracing(operands);
  return outcome;
}

Outcome Runner::run_fresh(std::string_view input, const Limits& limits,
                          const std::vector<std::string>& args) {
  return impl_->run_fresh(input, limits, args);
}

bool Runner::reads_unset_memory(std::string_view input, const Limits& limits) {
  const Outcome usual = run_fresh(input, limits);
  return std::ranges::any_of(protocol::kFillModes, [&](char mode) {
    const std::optional<Outcome> filled = impl_->run_in_mode(mode, input, limits);
    // Filling the heap takes memory and time of its own.
    if (!filled || (!filled->ok() && filled->status != Status::crash)) return false;
    return !same_result(*filled, usual) && same_result(run_fresh(input, limits), usual);
  });
}

std::optional<std::string> Runner::start_failure() {
  const std::optional<Outcome> probe = impl_->run_in_mode(protocol::kProbeMode, "", {.cpu_seconds = 10});
  if (!probe || probe->ok()) return std::nullopt;
  return probe->detail.empty() ? probe->site : probe->detail;
}

const Program& Runner::program() const { return impl_->program_; }
Variant Runner::variant() const { return impl_->target_.variant; }
Tier Runner::tier() const { return impl_->tier_; }
bool Runner::demote(const std::string& reason) { return impl_->demote(reason); }
const std::string& Runner::demotion_reason() const { return impl_->demotion_reason_; }

}  // namespace lockstep::runner
