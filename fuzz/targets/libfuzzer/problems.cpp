#include "fuzz/targets/libfuzzer/problems.hpp"

#include <algorithm>
#include <array>

#include "fuzz/targets/beauty.hpp"
#include "fuzz/targets/candy.hpp"
#include "fuzz/targets/libfuzzer/harness.hpp"
#include "fuzz/targets/rotation.hpp"

namespace lockstep::embedded {
std::string_view rotation_spec();
std::string_view candy_spec();
std::string_view beauty_spec();
}  // namespace lockstep::embedded

namespace lockstep::fuzz {
namespace {

using engines::Answers;
using engines::Blocks;
using engines::Isa;
using Variants = std::array<std::pair<const char*, Answers>, 4>;

template <class Target>
Variants ask_engines(const Case& input) {
  const auto parsed = Target::engine_input(input);
  Variants variants = {{{"vector", Target::template solve<Blocks::kTuned>(parsed, Isa::kVector)},
                        {"portable", Target::template solve<Blocks::kTuned>(parsed, Isa::kPortable)},
                        {"vector, tiny", Target::template solve<Blocks::kTiny>(parsed, Isa::kVector)},
                        {"portable, tiny", Target::template solve<Blocks::kTiny>(parsed, Isa::kPortable)}}};
  if (Answers& last = variants.back().second; canary() && last.size() > 2 && last[2] > 0) --last[2];
  return variants;
}

bool all_match(const Variants& variants, const Answers& expected) {
  return std::ranges::all_of(variants, [&](const auto& variant) { return variant.second == expected; });
}

template <class Target>
AnyPair pair_for(std::string_view spec) {
  return OfflinePair(std::string(spec), ask_engines<Target>, Target::ask_oracle, same_if(all_match));
}

}  // namespace

const Problem rotation = {embedded::rotation_spec, pair_for<Rotation>, engines::rotation::solve_text<>};
const Problem candy = {embedded::candy_spec, pair_for<Candy>, engines::candy::solve_text<>};
const Problem beauty = {embedded::beauty_spec, pair_for<Beauty>, engines::beauty::solve_text<>};

}  // namespace lockstep::fuzz
