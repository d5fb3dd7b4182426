#include "fuzz/setup.hpp"

namespace lockstep::fuzz {

void Setup::build() const {
  std::vector<runner::BuildJob> jobs;
  jobs.reserve(engines.size());
  for (const runner::Program& engine : engines) jobs.push_back({engine});
  for (const auto* program : {&oracle, &reference, &checker, &validator, &generator}) {
    if (*program) jobs.push_back({**program});
  }
  runner::build_all(jobs);
}

std::vector<runner::BuildJob> Setup::later_builds(bool coverage) const {
  std::vector<runner::BuildJob> jobs;
  const auto want = [&](const runner::Program& program, runner::Variant variant) {
    if (program.supports(variant)) jobs.push_back({program, variant});
  };
  // A wrong answer waits for the sanitized oracle, so that comes first.
  if (sanitize && oracle) want(*oracle, runner::Variant::sanitized);
  for (const runner::Program& engine : engines) {
    if (sanitize) want(engine, runner::Variant::sanitized);
    if (coverage) want(engine, runner::Variant::coverage);
  }
  return jobs;
}

Setup setup_for(std::string name, spec::Spec spec) {
  Setup setup;
  setup.name = std::move(name);
  setup.limits.cpu_seconds = spec.limits().seconds;
  setup.limits.memory_bytes = spec.limits().memory_bytes;
  setup.tolerance = spec.limits().tolerance.value_or(0);
  setup.spec = std::make_shared<const spec::Spec>(std::move(spec));
  return setup;
}

}  // namespace lockstep::fuzz
