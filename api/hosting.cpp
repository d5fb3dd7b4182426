#include "api/hosting.hpp"

#include "fuzz/judge/comparison.hpp"
#include "generators/generator.hpp"
#include "spec/text.hpp"

namespace lockstep::api {
namespace {

/// An offline pair asks for its fields as it runs, so only running it shows a wrong name or type.
void rehearse(Driver& driver, const runner::Limits& limits) {
  const auto first_error = [&driver](std::string_view /*input*/, std::string& message) {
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
  const runner::Outcome outcome =
      runner::Runner(runner::Program::from_function(driver.name(), first_error)).run_fresh("", limits);
  if (outcome.ok() && !outcome.output.empty()) throw Error(outcome.output);
}

}  // namespace

fuzz::Setup host(const std::shared_ptr<Driver>& driver, bool instrumented) {
  fuzz::Setup setup = fuzz::setup_for(driver->name(), *driver->spec());
  driver->oracle_patience = std::chrono::duration<double>(setup.limits.cpu_seconds / 4);
  if (driver->is_offline()) rehearse(*driver, setup.limits);

  const auto run = [driver, reader = std::make_shared<spec::Reader>(*driver->spec()), input = spec::Case()](
                       std::string_view text, std::string& report) mutable {
    using Kind = fuzz::Comparison::Result::Kind;
    reader->read(text, "input", input);
    if (driver->passes(input)) {
      report = fuzz::pair_report(driver->compared() ? Kind::right : Kind::unknown);
      return;
    }
    // Left uncaught, it is a crash of its own kind, and is not minimised into a wrong answer.
    if (driver->exception()) std::rethrow_exception(driver->exception());
    report = fuzz::pair_report(Kind::wrong, driver->explain(input));
  };
  setup.engines.push_back(runner::Program::from_function(setup.name, run, instrumented));
  setup.pair_calls = [driver](std::string_view text) {
    return driver->calls(spec::read(*driver->spec(), text));
  };
  return setup;
}

}  // namespace lockstep::api
