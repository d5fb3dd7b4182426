#include "generators/generator.hpp"

#include <map>

namespace lockstep::generators {

Generator::Generator(const spec::Spec& spec) : roles_(spec), builder_(spec), follower_(spec, roles_) {
  constexpr size_t kLargestLeast = 64;
  spec::Chooser simplest;
  builder_.max_items = kLargestLeast;
  if (!builder_.build(least_, simplest, 0)) least_.clear();
  builder_.max_items = spec::kMaxCaseItems;
}

bool Generator::follow(const Profile& profile, uint64_t seed, spec::Case& out) {
  follower_.follow(profile);
  ++attempts;
  if (builder_.build(out, follower_, seed)) return true;
  ++give_ups;
  return false;
}

void Generator::generate(const Series& series, Size size, uint64_t seed, uint64_t number, spec::Case& out) {
  constexpr Size kFallbacks[] = {Size::small,  Size::wide,  Size::tiny, Size::values,
                                 Size::medium, Size::large, Size::max};
  Random random(Random(Random(seed).next() + number * kSizeCount + static_cast<uint64_t>(size)).next());
  std::map<int, int> culprits;
  const auto tries = [&](Size rung) {
    const int limit = rung == Size::max ? 6 : rung >= Size::medium ? 12 : 48;
    for (int attempt = 0; attempt < limit; ++attempt) {
      const auto [style, turn] = series.at(number);
      draw_profile(attempt == 0 ? style : Style::swarm, {spec(), roles_, rung, random, turn}, profile_);
      // A size such as the k of `repeat 2^k` must be far smaller than its scale suggests.
      for (const spec::Field& field : spec().fields) {
        Int& reach = profile_.fields[field.id].reach;
        if (2 * attempt >= limit && roles_[field.id].kind == Role::Kind::size)
          reach = std::max<Int>(2, std::min(reach, field.range.high) >> (1 + attempt - limit / 2));
      }
      // The last attempts allow whatever size the bounds force.
      builder_.max_items =
          attempt + 2 >= limit
              ? spec::kMaxCaseItems
              : static_cast<size_t>(std::min<Int>(64 * profile_.items + 4096, spec::kMaxCaseItems));
      const bool made = follow(profile_, random.next(), out);
      builder_.max_items = spec::kMaxCaseItems;
      // Many habits lead to the least case, which is worth having only now and then.
      if (made && out == least_ && style == Style::swarm && attempt < 3 && !random.one_in(8)) continue;
      if (made) return true;
      ++culprits[builder_.culprit()];
    }
    return false;
  };
  if (tries(size)) return;
  for (const Size rung : kFallbacks) {
    if (rung != size && tries(rung)) return;
  }
  culprits.erase(kNone);
  if (culprits.empty()) {
    throw spec::SpecError(spec().nodes[1].at,
                          "no valid case was found: every attempt had a negative count, or more than " +
                              std::to_string(spec::kMaxCaseItems) + " lines and values",
                          "Check the bounds of the counts.");
  }
  const int culprit =
      std::ranges::max_element(culprits, {}, [](const auto& entry) { return entry.second; })->first;
  throw spec::SpecError(
      spec().origins[culprit], "no valid case was found: this condition keeps failing",
      "Check that it can hold together with the others. If it is only rare, tighten the bounds around it.");
}

size_t count_lines(const spec::Spec& spec, const spec::Case& input) {
  return std::ranges::count_if(input.rows,
                               [&](const spec::Row& row) { return spec.nodes[row.node].is_printed(); });
}

}  // namespace lockstep::generators
