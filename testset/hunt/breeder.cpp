#include "testset/hunt/breeder.hpp"

#include <cmath>

#include "spec/text.hpp"

namespace lockstep::testset {

using generators::FieldPattern;
using generators::habits;
using generators::named;
using generators::NodePattern;
using generators::Phase;
using generators::Role;
using generators::shapes;
using generators::span_habits;
using generators::text_habits;
using spec::Int;

Breeder::Breeder(const spec::Spec& spec, uint64_t seed) : random(seed), generator_(spec), seed_(seed) {
  uniform_ = generators::uniform_profile(spec, roles(), generators::scale_of(generators::Size::max));
  if (!generator_.follow(uniform_, seed, scratch_)) {
    generator_.generate(generators::Size::max, seed, 0, scratch_);
    uniform_ = generator_.profile();
  }
  uniform_input_ = spec::print(spec, scratch_);
  volume_ = static_cast<double>(scratch_.rows.size() + scratch_.elements.size() + scratch_.characters.size());
  for (const spec::Node& node : spec.nodes) {
    if (roles().takes_shape(node) || roles().has_range(node)) shaped_lines_.push_back(node.id);
    if (node.operations.size() > 1) mixed_repeats_.push_back(node.id);
  }
}

Profile Breeder::draw() {
  Profile profile;
  const auto [style, turn] = generators::search_series(generators::Size::max).at(random.below(1 << 20));
  generators::draw_profile(style, {spec(), roles(), generators::Size::max, random, turn}, profile);
  profile.noise = 0;
  for (const spec::Field& field : spec().fields) {
    // A size drawn at random would differ between the probes, and look like growth.
    FieldPattern& pattern = profile.fields[field.id];
    if (roles()[field.id].is_axis() && pattern.habit != named(habits(), "lowest"))
      pattern.habit = uniform_.fields[field.id].habit;
  }
  return profile;
}

Profile Breeder::mutate(Profile profile) {
  do {
    const uint64_t kind = random.below(8);
    if (kind < 2 && !shaped_lines_.empty()) {
      mutate_line(profile);
    } else if (kind >= 6 && !mixed_repeats_.empty()) {
      mutate_phases(profile);
    } else if (!spec().fields.empty()) {
      mutate_field(profile);
    }
  } while (random.one_in(2));
  return profile;
}

void Breeder::mutate_field(Profile& profile) {
  // Bucket counts of older standard libraries, and the usual sizes of a solution's own hash table.
  constexpr Int kStrides[] = {2,       3,      107'897, 126'271,   1 << 16,
                              1 << 20, 10'007, 100'003, 1'000'003, Int{1} << 32};
  const spec::Field& field = random.pick(spec().fields);
  const Role& role = roles()[field.id];
  FieldPattern& pattern = profile.fields[field.id];
  const uint64_t kind = random.below(12);
  const std::vector<generators::Basis> bases = bases_of(role);
  if (field.is_string() && random.one_in(2)) {
    pattern.text = static_cast<int>(random.below(text_habits().size()));
    pattern.seed = random.next();
  } else if (role.is_tied && random.one_in(2)) {
    pattern.claim = static_cast<uint32_t>(random.one_in(3) ? 0 : random.below(32));
  } else if (roles().has_point(spec().nodes[field.node]) && random.one_in(2)) {
    profile.nodes[field.node].figure = static_cast<int>(random.below(generators::point_habits().size()));
    profile.nodes[field.node].seed = random.next();
  } else if (!bases.empty() && random.one_in(4)) {
    pattern.basis = random.one_in(4) ? generators::Basis::position : random.pick(bases);
  } else if (!role.is_axis() && random.one_in(10)) {
    pattern.later = random.one_in(4) ? spec::kNone : static_cast<int>(random.below(habits().size()));
  } else if (kind == 0) {
    pattern.seed = random.next();
  } else if (kind == 1) {
    pattern.shares = !pattern.shares;
  } else if (kind == 2 && !role.is_axis()) {
    const int bits = generators::bit_length(field.range.high - field.range.low);
    pattern.reach = random.one_in(3) ? spec::kInfinity : Int{1} << random.below(bits + 1);
  } else if (role.is_axis()) {
    constexpr std::string_view kSizes[] = {
        "highest", "highest", "lowest", "half of the top", "square root of the top", "small"};
    pattern.habit = named(habits(), random.pick(kSizes));
  } else if (kind == 3) {
    pattern.habit = named(habits(), "multiples");
    pattern.stride = random.pick(kStrides);
  } else {
    pattern.habit = random.one_in(2) ? generators::weighted(habits(), random)
                                     : static_cast<int>(random.below(habits().size()));
    pattern.seed = random.next();
  }
  // What one operation stores, another must often ask for.
  if (role.is_axis() || random.one_in(2)) return;
  const int Role::*kin = random.one_in(2) ? &Role::name : &Role::family;
  for (const spec::Field& other : spec().fields) {
    if (roles()[other.id].*kin == role.*kin && !roles()[other.id].is_axis())
      profile.fields[other.id] = pattern;
  }
}

void Breeder::mutate_line(Profile& profile) {
  const spec::Node& line = spec().nodes[random.pick(shaped_lines_)];
  NodePattern& pattern = profile.nodes[line.id];
  const auto order = [&] { return static_cast<NodePattern::Order>(random.below(3)); };
  if (roles().has_range(line) && !(roles().takes_shape(line) && random.one_in(5))) {
    (random.one_in(4) ? pattern.later_span : pattern.span) =
        static_cast<int>(random.below(span_habits().size()));
    pattern.shape = 0;
    return;
  }
  if (shapes()[pattern.shape].describe != nullptr && !random.one_in(4)) {
    pattern.seed ^= random.below(256) << 8 * random.below(sizeof pattern.seed);
    return;
  }
  if (pattern.shape == 0 || random.one_in(2))
    pattern.shape =
        random.one_in(3) ? named(shapes(), "composition") : static_cast<int>(random.below(shapes().size()));
  if (random.one_in(2)) pattern.seed = random.next();
  for (NodePattern::Order* each : {&pattern.labels, &pattern.edges, &pattern.ends}) {
    if (random.one_in(2)) *each = order();
  }
}

Phase Breeder::draw_phase(size_t kinds) {
  Phase phase;
  do {
    ++phase.weights[random.below(kinds)];
  } while (random.one_in(2) && std::ranges::max(phase.weights) < 8);
  phase.in_turn = random.one_in(4);
  return phase;
}

void Breeder::mutate_phases(Profile& profile) {
  constexpr size_t kMostPhases = 5;
  constexpr uint8_t kWeights[] = {0, 0, 1, 2, 4, 16};
  const spec::Node& repeat = spec().nodes[random.pick(mixed_repeats_)];
  const size_t kinds = std::min(repeat.operations.size(), Phase::kWeights);
  std::vector<Phase>& phases = profile.nodes[repeat.id].phases;
  const size_t at = random.below(phases.size());
  switch (random.below(6)) {
    case 0: phases = {draw_phase(kinds), draw_phase(kinds)}; break;
    case 1: phases[at] = draw_phase(kinds); break;
    case 2:
      if (phases.size() < kMostPhases)
        phases.insert(phases.begin() + at + random.below(2), draw_phase(kinds));
      break;
    case 3:
      if (phases.size() > 1) phases.erase(phases.begin() + at);
      break;
    case 4: phases[at].length = 1U << random.below(3); break;
    default:
      phases[at].weights[random.below(kinds)] = random.pick(kWeights);
      if (*std::max_element(phases[at].weights.begin(), phases[at].weights.begin() + kinds) == 0)
        phases[at] = draw_phase(kinds);
  }
}

Profile Breeder::cross(Profile profile, const Profile& other) {
  for (size_t id = 0; id < profile.fields.size(); ++id) {
    if (random.one_in(2)) profile.fields[id] = other.fields[id];
  }
  for (size_t id = 0; id < profile.nodes.size(); ++id) {
    if (random.one_in(2)) profile.nodes[id] = other.nodes[id];
  }
  return profile;
}

Profile Breeder::simplify(Profile profile, const std::function<bool(const Profile&)>& holds) const {
  const auto reset = [&](auto parts, size_t id) {
    Profile simpler = profile;
    (simpler.*parts)[id] = (uniform_.*parts)[id];
    if (describe(simpler) != describe(profile) && holds(simpler)) profile = std::move(simpler);
  };
  for (size_t id = 0; id < profile.nodes.size(); ++id) reset(&Profile::nodes, id);
  for (size_t id = 0; id < profile.fields.size(); ++id) reset(&Profile::fields, id);
  return profile;
}

Profile Breeder::scaled(Profile profile, double volume) const {
  if (volume >= volume_) return profile;
  const double power = std::log(volume) / std::log(volume_);
  for (const spec::Field& field : spec().fields) {
    if (!roles()[field.id].is_axis()) continue;
    Int& reach = profile.fields[field.id].reach;
    const Int top = std::min(reach, field.range.high - field.range.low);
    reach = static_cast<Int>(std::pow(static_cast<double>(top), power));
  }
  profile.items = static_cast<Int>(volume);
  return profile;
}

std::optional<std::string> Breeder::input(const Profile& profile) {
  if (!generator_.follow(profile, seed_, scratch_)) return std::nullopt;
  std::string text = spec::print(spec(), scratch_);
  if (text.size() > spec::kMaxInputBytes) return std::nullopt;
  return text;
}

}  // namespace lockstep::testset
