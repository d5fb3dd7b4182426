// Any bytes as a spec: it is refused with a SpecError, or its cases are valid.
#include "fuzz/targets/libfuzzer/harness.hpp"
#include "generators/mutator.hpp"
#include "generators/profiles/styles.hpp"

namespace lockstep::fuzz {
namespace {

constexpr size_t kMostItems = 300;

/// Generator::generate would go on to full size for a spec that has no tiny case.
void check_tiny_case(const spec::Spec& spec, uint64_t seed) {
  spec::Random random(seed);
  const generators::Roles roles(spec);
  generators::Profile profile;
  generators::draw_profile(generators::Style::swarm, {spec, roles, generators::Size::tiny, random}, profile);
  generators::Follower follower(spec, roles);
  follower.follow(profile);
  spec::Builder builder(spec);
  builder.max_items = kMostItems;
  spec::Case input;
  if (!builder.build(input, follower, random.next())) return;
  require_round_trip(spec, input);

  generators::Mutator mutator(spec);
  mutator.max_items() = kMostItems;
  if (!mutator.mutate(input, random.next()).empty()) require_round_trip(spec, input);
}

void check_spec(const std::string& text) {
  std::optional<spec::Spec> spec;
  try {
    spec = spec::Spec::parse(text);
  } catch (const spec::SpecError&) {
    return;
  }
  spec::describe(*spec);
  check_tiny_case(*spec, std::hash<std::string>()(text));
}

}  // namespace
}  // namespace lockstep::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  lockstep::fuzz::check_spec(std::string(data, data + size));
  return 0;
}
