#include "fuzz/setup.hpp"

#include <algorithm>

namespace lockstep::fuzz {
namespace {

void want(std::vector<runner::BuildJob>& jobs, const runner::Program& program, runner::Variant variant) {
  if (program.supports(variant)) jobs.push_back({program, variant});
}

}  // namespace

std::vector<runner::ValidatorCall> Setup::validators() const {
  if (!validator) return {};
  std::vector<runner::ValidatorCall> calls = further_validators;
  calls.insert(calls.begin(), {*validator, validator_args});
  return calls;
}

void Setup::build() const {
  std::vector<runner::BuildJob> jobs;
  jobs.reserve(engines.size());
  for (const runner::Program& engine : engines) jobs.push_back({engine});
  for (const auto* program : {&oracle, &reference, &checker, &interactor, &validator, &generator}) {
    if (*program) jobs.push_back({**program});
  }
  runner::build_all(jobs);
}

std::vector<runner::BuildJob> Setup::checking_builds() const {
  std::vector<runner::BuildJob> jobs;
  for (const runner::Program& engine : engines) {
    if (sanitize) want(jobs, engine, runner::Variant::sanitized);
    if (compares_builds()) want(jobs, engine, runner::Variant::poisoned);
  }
  return jobs;
}

std::vector<runner::BuildJob> Setup::later_builds(bool coverage) const {
  std::vector<runner::BuildJob> jobs;
  // A wrong answer waits for the sanitized oracle, so that comes first.
  if (sanitize && oracle) want(jobs, *oracle, runner::Variant::sanitized);
  std::ranges::copy(checking_builds(), std::back_inserter(jobs));
  for (const runner::Program& engine : engines) {
    if (coverage) want(jobs, engine, runner::Variant::coverage);
  }
  return jobs;
}

Setup setup_for(std::string name, spec::Spec spec) {
  Setup setup;
  setup.name = std::move(name);
  setup.limits.cpu_seconds = spec.limits().seconds;
  setup.limits.memory_bytes = spec.limits().memory_bytes;
  setup.matching = {spec.limits().tolerance.value_or(0), spec.limits().ignore_case};
  setup.spec = std::make_shared<const spec::Spec>(std::move(spec));
  return setup;
}

}  // namespace lockstep::fuzz
