#include "api/hosting.hpp"

#include <unistd.h>

#include "api/monitors.hpp"
#include "fuzz/judge/comparison.hpp"
#include "generators/generator.hpp"
#include "spec/text.hpp"

namespace lockstep::api {
namespace {

runner::Outcome run_forked(const std::function<void(std::string&)>& work, const runner::Limits& limits) {
  const auto function = [&](std::string_view /*input*/, std::string& output) { work(output); };
  return runner::Runner(runner::Program::from_function("pair", function)).run_fresh("", limits);
}

/// An offline pair asks for its fields as it runs, so only running it shows a wrong name or type.
void rehearse(Driver& driver, const runner::Limits& limits) {
  const auto first_error = [&driver](std::string& message) {
    generators::Generator generator(*driver.spec());
    spec::Case input;
    try {
      for (uint64_t number = 0; number < 64; ++number) {
        generator.generate(generators::Size::tiny, 0, number, input);
        driver.passes(input);
      }
    } catch (const Error& error) {
      message = error.what();
    }
  };
  const runner::Outcome outcome = run_forked(first_error, limits);
  if (outcome.ok() && !outcome.output.empty()) throw Error(outcome.output);
}

/// The calls of a case, as far as they get in a process of their own.
std::string calls_of(Driver& driver, const spec::Case& input, const runner::Limits& limits,
                     detail::Running* last = nullptr) {
  Transcript transcript;
  run_forked([&](std::string& /*output*/) { driver.record(input, transcript); }, limits);
  if (last != nullptr) *last = transcript.running();
  return driver.text_of(transcript);
}

/// The oracle is called first, so a fault in code that both sides share shows there.
bool engine_crashes_alike(Driver& driver, const spec::Case& input, const runner::Outcome& oracle,
                          const runner::Limits& limits) {
  if (!driver.runs_engine_alone() || oracle.status != runner::Status::crash) return false;
  const runner::Outcome engine =
      run_forked([&](std::string& /*output*/) { driver.engine_passes(input); }, limits);
  return engine.status == runner::Status::crash && engine.site == oracle.site;
}

/// The oracle runs alone, since an engine that has spoilt the heap can make it crash. The two sides share the
/// limits, so it gets only a part of each.
std::optional<fuzz::Undecided> doubt_oracle(Driver& driver, std::string_view text,
                                            const fuzz::Failure& failure, runner::Limits limits) {
  constexpr size_t kLargestOwed = 300;
  const spec::Case input = spec::read(*driver.spec(), text);
  const auto alone = [&](std::string& output) {
    LeakWatch leaks;
    leaks.start();
    if (!driver.oracle_passes(input) && !driver.thrown().is_assertion())
      std::rethrow_exception(driver.thrown().exception);
    if (failure.site.starts_with("memory-leak") && leaks.has_leaked([&] { driver.oracle_passes(input); }))
      _exit(1);
    if (driver.needed_engine()) output = "unknown";
  };
  runner::Limits part = limits;
  part.cpu_seconds *= 0.7;
  part.memory_bytes /= 2;
  const runner::Outcome outcome = run_forked(alone, failure.is_limit() ? part : limits);
  if (outcome.ok() && outcome.output.empty()) return {};
  if (outcome.status != runner::Status::crash && !outcome.ok()) {
    if (!failure.is_limit()) return {};
    return fuzz::Undecided{fuzz::Doubt::trusted_failed,
                           "the oracle alone takes much of the time or the memory on some cases, so the "
                           "engine is not judged there"};
  }
  if (!failure.is_limit() && engine_crashes_alike(driver, input, outcome, limits)) return {};
  detail::Running last{};
  const std::string calls = calls_of(driver, input, limits, &last);
  if (outcome.ok() && last != detail::Running::oracle) return {};
  const std::string site = outcome.ok() ? failure.site : outcome.site;
  return fuzz::Undecided{
      input.rows.size() <= kLargestOwed && !failure.is_limit() ? fuzz::Doubt::trusted_broken
                                                               : fuzz::Doubt::trusted_failed,
      "the oracle fails" + (site.empty() ? "" : " (" + site + ")") +
          ", so nothing is known of the engine. Mend it, or rule the call out" +
          (site.starts_with("uncaught") ? "; if it may throw, say so with may_throw<E>()" : "") + ":\n\n" +
          calls};
}

}  // namespace

bool passes_watched(Driver& driver, const spec::Case& input) {
  static LeakWatch leaks;
  const bool failed_before = test_has_failed();
  leaks.start();
  const bool passed = driver.passes(input);
  // Each has printed its own report. A test that has failed stays so, which this process cannot outlive.
  if (test_has_failed() != failed_before ||
      (passed && driver.compared() && leaks.has_leaked([&] { driver.passes(input); })))
    _exit(1);
  return passed;
}

fuzz::Setup host(const std::shared_ptr<Driver>& driver, bool instrumented) {
  fuzz::Setup setup = fuzz::setup_for(driver->name(), *driver->spec());
  driver->limit_time(setup.limits.cpu_seconds);
  if (driver->is_offline()) rehearse(*driver, setup.limits);

  const auto run = [driver, reader = std::make_shared<spec::Reader>(*driver->spec()), input = spec::Case()](
                       std::string_view text, std::string& report) mutable {
    using Kind = fuzz::Comparison::Result::Kind;
    reader->read(text, "input", input);
    const bool passed = passes_watched(*driver, input);
    // Left uncaught, it is a crash of its own kind, and is not minimised into a wrong answer.
    if (driver->thrown()) std::rethrow_exception(driver->thrown().exception);
    report = fuzz::pair_report(!passed ? Kind::wrong : driver->compared() ? Kind::right : Kind::unknown);
  };
  setup.engines.push_back(runner::Program::from_function(setup.name, run, instrumented));
  setup.pair_calls = [driver](std::string_view text, const runner::Limits& limits) {
    return calls_of(*driver, spec::read(*driver->spec(), text), limits);
  };
  if (driver->stands_alone()) return setup;
  setup.pair_doubt = [driver](std::string_view text, const fuzz::Failure& failure,
                              const runner::Limits& limits) {
    return doubt_oracle(*driver, text, failure, limits);
  };
  return setup;
}

}  // namespace lockstep::api
