// Swarm testing: every case gets its own sizes, habits and mix of operations.
#include "generators/profiles/parts.hpp"

namespace lockstep::generators {
namespace {

using spec::kInfinity;

const int kUniformHabit = habit_named("uniform");
const int kLowestHabit = habit_named("lowest");
const int kHighestHabit = habit_named("highest");
const int kLogarithmicHabit = habit_named("logarithmic");
const int kRoundHabit = habit_named("round numbers");
const int kRootHabit = habit_named("square root of the top");
const int kMiddleHabit = habit_named("a small part of the top");
const int kMixedHabit = habit_named("mixed magnitudes");
const int kThresholdHabit = habit_named("near thresholds");
const int kNearTopHabit = habit_named("near the top");

class SwarmDrawer {
 public:
  explicit SwarmDrawer(const ProfileRequest& request)
      : spec_(request.spec),
        roles_(request.roles),
        size_(request.size),
        scale_(scale_of(size_)),
        random_(request.random) {}

  void draw(Profile& profile) {
    profile.fields.resize(spec_.fields.size());
    profile.nodes.resize(spec_.nodes.size());
    profile.items = scale_.items;
    profile.letters = random_.next();
    profile.noise = random_.one_in(2) ? 0 : 3U << random_.below(size_ >= Size::medium ? 10 : 3);
    if (random_.one_in(3)) theme_ = weighted(habits(), random_);
    shared_seed_ = random_.next();
    // Small values often share one tight window, so that they collide.
    window_ = size_ <= Size::small || (size_ >= Size::medium && random_.one_in(4))
                  ? std::min(scale_.values, Int{1} << random_.below(size_ <= Size::small ? 9 : 16))
                  : kInfinity;
    // A crowded case keeps to two or three of everything, so that its rows keep meeting.
    crowded_ = size_ != Size::wide && size_ < Size::large && random_.one_in(3);
    full_ = size_ == Size::max && !random_.one_in(3);
    for (const spec::Field& field : spec_.fields) profile.fields[field.id] = field_pattern(field, profile);
    if (window_ == kInfinity && random_.one_in(8)) mix_magnitudes(profile);
    for (const spec::Field& field : spec_.fields) {
      if (takes_the_rest(roles_[field.id]))
        profile.fields[field.id] = {.habit = kNearTopHabit, .shares = false};
    }
    for (const spec::Node& node : spec_.nodes) {
      if (node.is_line()) line_pattern(node, profile.nodes[node.id]);
      if (size_ >= Size::medium && graph_of(roles_, node) >= Graph::likely && random_.one_in(5))
        make_dense(spec_, roles_, node, profile);
      if (node.operations.size() > 1) phases(node.operations.size(), profile.nodes[node.id].phases);
    }
  }

 private:
  FieldPattern field_pattern(const spec::Field& field, const Profile& profile) {
    const Role& role = roles_[field.id];
    if (field.counts_repetitions) {
      // Few rows, or the largest case, leave time for long loops.
      const bool is_long = size_ == Size::wide || size_ == Size::max;
      return {.habit = kThresholdHabit,
              .reach = is_long                 ? kInfinity
                       : size_ >= Size::medium ? 70
                                               : 5,
              .shares = false};
    }
    if (!role.is_axis() && role.family != field.id && !roles_[role.family].is_axis() && !random_.one_in(3))
      return profile.fields[role.family];
    FieldPattern pattern;
    pattern.seed = random_.one_in(2) ? shared_seed_ : random_.next();
    pattern.reach = role.kind == Role::Kind::value ? window_ : reach_of(role, scale_);
    pattern.shares = !random_.one_in(4);
    if (role.is_axis()) {
      pattern.habit = axis_habit(field);
      // In a crowded graph or array, the sizes that positions point into stay small while the rows grow.
      const bool pointed_into = std::ranges::count(roles_.fields, field.id, &Role::axis) > 0;
      if (crowded_ && pointed_into && role.kind == Role::Kind::size && random_.one_in(2))
        pattern.reach = 2 + random_.below(5);
    } else {
      pattern.habit = theme_ != kNone && !random_.one_in(8) ? theme_ : weighted(habits(), random_);
    }
    if (crowded_ && role.kind != Role::Kind::size &&
        (role.kind != Role::Kind::value || size_ != Size::values) && !random_.one_in(5)) {
      pattern.reach = 1 + random_.below(role.kind == Role::Kind::dimension ? 4 : 2);
      if (!random_.one_in(4)) pattern.habit = kUniformHabit;
    }
    if (field.is_string()) pattern.text = weighted(text_habits(), random_);
    return pattern;
  }

  /// Most habits give small values, which would leave most of an exact sum to its last field every time.
  bool takes_the_rest(const Role& role) {
    return role.kind != Role::Kind::size && std::ranges::any_of(role.ties, [&](const Tie& tie) {
             return tie.is_exact && !tie.is_product && !tie.rivals.empty() &&
                    random_.one_in(tie.rivals.size() + 1);
           });
  }

  /// Small and large values side by side, under a modulus, a budget or a threshold that is at its bound.
  void mix_magnitudes(Profile& profile) {
    for (const spec::Field& field : spec_.fields) {
      const Role& role = roles_[field.id];
      if (role.kind == Role::Kind::size || role.kind == Role::Kind::position || field.counts_repetitions)
        continue;
      const bool many = field.is_array() || spec_.nodes[field.node].repeat != kNone;
      FieldPattern& pattern = profile.fields[field.id];
      if (!many && random_.one_in(3)) continue;
      pattern.habit = many ? kMixedHabit : random_.one_in(4) ? kLowestHabit : kHighestHabit;
      pattern.reach = reach_of(role, scale_);
    }
  }

  int axis_habit(const spec::Field& field) {
    const bool nested = spec_.nodes[field.node].repeat != kNone;
    if (size_ >= Size::medium && counts_tests(spec_, roles_, field)) {
      if (random_.one_in(4)) return kMiddleHabit;
      if (size_ >= Size::large)
        return random_.one_in(2) ? kLowestHabit : random_.one_in(3) ? kLogarithmicHabit : kHighestHabit;
    }
    if (full_ && !nested) return kHighestHabit;
    const int small_choices[] = {kUniformHabit, kUniformHabit, kUniformHabit,
                                 kHighestHabit, kHighestHabit, kLogarithmicHabit};
    const int large_choices[] = {kUniformHabit, kHighestHabit,     kHighestHabit, kHighestHabit,
                                 kNearTopHabit, kLogarithmicHabit, kRoundHabit,   kRootHabit};
    const bool dimension = roles_[field.id].kind == Role::Kind::dimension;
    if (dimension && random_.one_in(8)) return kLowestHabit;
    return size_ >= Size::medium || (dimension && size_ == Size::wide) ? random_.pick(large_choices)
                                                                       : random_.pick(small_choices);
  }

  void line_pattern(const spec::Node& line, NodePattern& pattern) {
    const auto order = [&] {
      return random_.one_in(2) ? Order::natural : random_.one_in(4) ? Order::reversed : Order::shuffled;
    };
    pattern.seed = random_.next();
    pattern.span = weighted(span_habits(), random_);
    pattern.echo = random_.one_in(2) ? 0 : 2U << random_.below(3);
    pattern.shape = pattern.figure = 0;
    pattern.later_span = kNone;
    if (const auto& point = roles_.points[line.id]) {
      // Two like values are more likely a point if they lie round the origin.
      const bool drawn = line.point || random_.below(6) < (spec_.fields[point->from].range.low < 0 ? 4U : 1U);
      pattern.figure = drawn ? any_point_habit(random_, line.point.has_value()) : 0;
      // A point from elsewhere would spoil most figures.
      if (drawn && !random_.one_in(4)) pattern.echo = 0;
    }
    const Graph graph = graph_of(roles_, line);
    if (graph == Graph::none) return;
    const bool shaped = graph == Graph::certain  ? !random_.one_in(12)
                        : graph == Graph::likely ? !random_.one_in(3)
                                                 : random_.one_in(8);
    if (!shaped) return;
    pattern.shape = weighted(shapes(), random_);
    pattern.labels = order();
    pattern.edges = order();
    pattern.ends = order();
    pattern.echo = 0;
  }

  void phases(size_t kinds, std::vector<Phase>& phases) {
    kinds = std::min(kinds, Phase::kWeights);
    const bool long_case = size_ >= Size::medium;
    if (random_.one_in(long_case ? 4 : 12)) {
      phases = piled_up(random_.below(kinds), long_case ? 15 : 3);
      return;
    }
    phases.assign(!random_.one_in(3) ? 1 : 2 + random_.below(3), even_phase());
    for (Phase& phase : phases) {
      if (random_.one_in(3)) continue;
      constexpr uint8_t kChoices[] = {0, 1, 1, 2, 2, 4, 8};
      for (size_t i = 0; i < kinds; ++i) phase.weights[i] = random_.pick(kChoices);
      ++phase.weights[random_.below(kinds)];
      phase.length = 1 + static_cast<uint32_t>(random_.below(4));
      phase.in_turn = random_.one_in(10);
    }
  }

  const spec::Spec& spec_;
  const Roles& roles_;
  Size size_;
  const Scale& scale_;
  Random& random_;
  int theme_ = kNone;
  uint64_t shared_seed_ = 0;
  Int window_ = 0;
  bool full_ = false;
  bool crowded_ = false;
};

/// A short case has such structure by chance.
void add_structure(const ProfileRequest& request, Profile& profile) {
  constexpr std::string_view kKeyed[] = {"uniform", "rising", "falling", "alternating ends", "copied"};
  constexpr std::string_view kGrouped[] = {"each value a few times", "each value a few times", "in runs"};
  Random random(profile.letters + 1);
  for (const spec::Field& field : request.spec.fields) {
    const Role& role = request.roles[field.id];
    if (role.is_axis() || (!field.is_array() && request.spec.nodes[field.node].repeat == kNone)) continue;
    FieldPattern& pattern = profile.fields[field.id];
    if (const std::vector<Basis> bases = bases_of(role); !bases.empty() && random.one_in(5)) {
      pattern.basis = random.pick(bases);
      if (!random.one_in(4)) pattern.habit = habit_named(random.pick(kKeyed));
    } else if (random.one_in(10)) {
      pattern.habit = habit_named(random.pick(kGrouped));
    }
    if (random.one_in(12)) pattern.later = weighted(habits(), random);
  }
  for (NodePattern& pattern : profile.nodes) {
    if (pattern.shape != 0 && random.one_in(4)) pattern.shape = named(shapes(), "composition");
    if (random.one_in(24)) pattern.span = named(span_habits(), "nested halves");
  }
}

}  // namespace

void draw_habits(const ProfileRequest& request, Profile& out) {
  SwarmDrawer(request).draw(out);
  draw_claims(request, out);
}

void draw_swarm(const ProfileRequest& request, Profile& out) {
  draw_habits(request, out);
  if (request.size >= Size::medium) add_structure(request, out);
}

}  // namespace lockstep::generators
