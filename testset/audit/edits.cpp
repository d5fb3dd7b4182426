#include "testset/audit/edits.hpp"

#include "generators/draft.hpp"

namespace lockstep::testset::audit {
namespace {

using generators::Spot;

std::vector<Spot> spots_of(const spec::Spec& spec, const spec::Case& input, const spec::Field& field) {
  std::vector<Spot> spots =
      field.is_string() ? generators::strings_of(spec, input) : generators::numbers_of(spec, input);
  std::erase_if(spots, [&](const Spot& spot) { return spot.field != field.id; });
  return spots;
}

/// Lets the field pass this bound by one.
void loosen(spec::Field& field, const spec::Bound& bound) {
  for (spec::Bound& own : field.moving_bounds) {
    if (own.origin != bound.origin || own.is_lower() != bound.is_lower()) continue;
    own.rest.constant += spec::magnitude(own.coefficient);
    own.plain_offset += own.is_lower() ? -1 : 1;
  }
}

}  // namespace

std::optional<spec::Case> with_value(const spec::Spec& spec, spec::Case input, const spec::Field& field,
                                     spec::Int value) {
  const std::vector<Spot> spots = spots_of(spec, input, field);
  if (spots.empty()) return std::nullopt;
  // Where values are in order, only the last can be the greatest.
  const Spot& spot = value > field.measure(spots[0].in(input)) ? spots.back() : spots[0];
  if (field.is_string()) {
    if (value < 0 || value > spec::Int{spec::kMaxCaseItems}) return std::nullopt;
    std::string text(input.text(spot.in(input)));
    text.resize(static_cast<size_t>(value), !text.empty()            ? text.back()
                                            : field.alphabet.empty() ? '1'
                                                                     : field.alphabet.back());
    value = input.add_text(text);
  }
  spot.in(input) = value;
  return spec::Builder(spec).repair(input, spec::Sizes::from_header) ? std::optional(std::move(input))
                                                                     : std::nullopt;
}

std::vector<NearMiss> past_bounds(const spec::Spec& spec, const spec::Case& input, const spec::Field& field) {
  std::vector<NearMiss> misses;
  const auto push = [&](const spec::Spec& loose, bool lower) {
    const spec::Range& range = loose.fields[field.id].range;
    const spec::Int value = lower ? range.low : range.high;
    if (spec::magnitude(value) >= spec::kInfinity) return;
    if (const auto made = with_value(loose, input, loose.fields[field.id], value))
      misses.push_back({spec::print(loose, *made), &field});
  };
  const auto sizes_something = [&] {
    return std::ranges::any_of(spec.nodes,
                               [&](const spec::Node& node) { return node.count.driver == field.id; }) ||
           std::ranges::any_of(spec.fields,
                               [&](const spec::Field& other) { return other.length.driver == field.id; });
  };
  for (const bool lower : {true, false}) {
    if (lower && field.range.low <= 0 && (field.is_string() || sizes_something())) continue;
    spec::Spec loose = spec;
    spec::Field& own = loose.fields[field.id];
    lower ? --own.range.low : ++own.range.high;
    push(loose, lower);
    for (const spec::Bound& bound : field.moving_bounds) {
      if (bound.is_lower() != lower || bound.implied) continue;
      own.moving_bounds = field.moving_bounds;
      loosen(own, bound);
      push(loose, lower);
    }
  }
  return misses;
}

std::vector<NearMiss> near_misses(const spec::Spec& spec, const spec::Case& input) {
  constexpr size_t kMostSpots = 6;
  const std::string text = spec::print(spec, input);
  std::vector<NearMiss> misses{{text + "1\n"}};
  if (const size_t last = text.find_last_of(" \n", text.size() - 2); last != std::string::npos)
    misses.push_back({text.substr(0, last) + "\n"});
  for (const spec::Field& field : spec.fields) {
    const std::vector<Spot> spots = field.is_count ? std::vector<Spot>() : spots_of(spec, input, field);
    const auto edit = [&](const auto& change) {
      spec::Case changed = input;
      change(changed);
      misses.push_back({spec::print(spec, changed), &field});
    };
    for (size_t i = spots.size() - std::min(spots.size(), kMostSpots); i < spots.size(); ++i) {
      const Spot& spot = spots[i];
      const spec::Int value = spot.in(input);
      const auto set = [&](spec::Int other) { edit([&](spec::Case& changed) { spot.in(changed) = other; }); };
      if (field.is_string()) {
        for (const char c : std::string_view("aA0#()")) {
          std::string word(input.text(value));
          if (!word.empty()) word.back() = c;
          edit([&](spec::Case& changed) {
            const spec::Int cell = changed.add_text(word);
            spot.in(changed) = cell;
          });
        }
      } else {
        for (const spec::Int other : {value - 1, value + 1, field.range.low - 1, field.range.high + 1}) {
          if (spec::magnitude(other) < spec::kInfinity) set(other);
        }
        // Its neighbour's value makes a loop of an edge.
        if (!spot.element && field.cell > 0 && !spec.fields[field.id - 1].is_string() &&
            !spec.fields[field.id - 1].is_array())
          set(input.cells[spot.index - 1]);
      }
      if (i == 0) continue;
      const Spot& before = spots[i - 1];
      set(before.in(input));
      edit([&](spec::Case& changed) { std::swap(spot.in(changed), before.in(changed)); });
      if (before.row != spot.row)
        edit([&](spec::Case& changed) { changed.rows[spot.row] = changed.rows[before.row]; });
    }
  }
  return misses;
}

}  // namespace lockstep::testset::audit
