#include "generators/profile.hpp"

namespace lockstep::generators {
namespace {

using spec::kInfinity;
using Order = NodePattern::Order;

constexpr Int kMostRows = 20'000'000;
constexpr Scale kScales[kSizeCount] = {
    {"tiny", 5, 5, 6, 16},
    {"small", 19, 19, 200, 120},
    {"values", 11, 11, kInfinity, 48},
    {"wide", 7, kInfinity, kInfinity, 24},
    {"medium", 300, 600, kInfinity, 2000},
    {"large", 5000, 10'000, kInfinity, 30'000},
    {"max", kMostRows, kInfinity, kInfinity, kMostRows},
};

const int kUniformHabit = named(habits(), "uniform");
const int kLowestHabit = named(habits(), "lowest");
const int kHighestHabit = named(habits(), "highest");
const int kLogarithmicHabit = named(habits(), "logarithmic");
const int kRoundHabit = named(habits(), "round numbers");
const int kRootHabit = named(habits(), "square root of the top");
const int kNearTopHabit = named(habits(), "near the top");
/// The whole-case habits that large cases step through.
const int kThemes[] = {kUniformHabit,
                       kHighestHabit,
                       kLowestHabit,
                       named(habits(), "simplest"),
                       named(habits(), "small"),
                       named(habits(), "rising"),
                       named(habits(), "extremes")};

Int reach_of(const Role& role, const Scale& scale) {
  switch (role.kind) {
    case Role::Kind::size: return scale.rows;
    case Role::Kind::dimension: return scale.dimensions;
    case Role::Kind::position: return kInfinity;
    default: return scale.values;
  }
}

class ProfileDrawer {
 public:
  ProfileDrawer(const spec::Spec& spec, const Roles& roles, Size size, uint64_t number, Random& random)
      : spec_(spec),
        roles_(roles),
        size_(size),
        scale_(scale_of(size)),
        random_(random),
        turn_(number / 2),
        in_turn_(size >= Size::large && number % 2 == 1) {}

  void draw(Profile& profile) {
    profile.fields.resize(spec_.fields.size());
    profile.nodes.resize(spec_.nodes.size());
    profile.items = scale_.items;
    profile.letters = random_.next();
    profile.noise = in_turn_ || random_.one_in(2) ? 0 : 3U << random_.below(size_ >= Size::medium ? 10 : 3);
    if (in_turn_) {
      theme_ = kThemes[turn_ % std::size(kThemes)];
    } else if (random_.one_in(3)) {
      theme_ = weighted(habits(), random_);
    }
    shared_seed_ = random_.next();
    // Small values often share one tight window, so that they collide.
    window_ = size_ <= Size::small || (size_ >= Size::medium && !in_turn_ && random_.one_in(4))
                  ? std::min(scale_.values, Int{1} << random_.below(size_ <= Size::small ? 9 : 16))
                  : kInfinity;
    // A crowded case keeps to two or three of everything, so that its rows keep meeting.
    crowded_ = size_ != Size::wide && size_ < Size::large && random_.one_in(3);
    full_ = size_ == Size::max && (in_turn_ || !random_.one_in(3));
    for (const spec::Field& field : spec_.fields) profile.fields[field.id] = field_pattern(field, profile);
    for (const spec::Node& node : spec_.nodes) {
      if (node.is_line()) line_pattern(node, profile.nodes[node.id]);
      if (node.operations.size() > 1) phases(node.operations.size(), profile.nodes[node.id].phases);
    }
  }

 private:
  FieldPattern field_pattern(const spec::Field& field, const Profile& profile) {
    const Role& role = roles_[field.id];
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
      if (in_turn_ && spec_.nodes[field.node].repeat != kNone) pattern.shares = turn_ % 4 < 2;
    } else {
      const bool themed = theme_ != kNone && (in_turn_ ? role.kind == Role::Kind::value : !random_.one_in(8));
      pattern.habit = themed ? theme_ : in_turn_ ? kUniformHabit : weighted(habits(), random_);
    }
    if (crowded_ && role.kind != Role::Kind::size &&
        (role.kind != Role::Kind::value || size_ != Size::values) && !random_.one_in(5)) {
      pattern.reach = 1 + random_.below(role.kind == Role::Kind::dimension ? 4 : 2);
      if (!random_.one_in(4)) pattern.habit = kUniformHabit;
    }
    if (field.is_string())
      pattern.text =
          in_turn_ ? static_cast<int>((turn_ + 1) % text_habits().size()) : weighted(text_habits(), random_);
    return pattern;
  }

  int axis_habit(const spec::Field& field) {
    const bool nested = spec_.nodes[field.node].repeat != kNone;
    // A count of tests competes with the sizes inside them: one huge test, or the most tests possible.
    const bool competes = std::ranges::any_of(spec_.fields, [&](const spec::Field& inner) {
      return !inner.is_string() && spec_.nodes[inner.node].repeat != kNone &&
             std::ranges::count(roles_[inner.id].factors, field.id) > 0;
    });
    if (size_ >= Size::large && competes)
      return (in_turn_ ? turn_ % 3 != 2 : random_.one_in(2)) ? kLowestHabit
             : random_.one_in(3)                             ? kLogarithmicHabit
                                                             : kHighestHabit;
    if (full_ && (!nested || in_turn_)) return kHighestHabit;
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
    pattern.span = in_turn_ ? 0 : weighted(span_habits(), random_);
    pattern.echo = in_turn_ || random_.one_in(2) ? 0 : 2U << random_.below(3);
    pattern.shape = 0;
    const bool has_parents = line.field_count > 0 && roles_[line.first_field].is_parent;
    if (!roles_.edges[line.id] && !has_parents) return;
    const bool guessed_range =
        !line.edge && !has_parents && roles_[roles_.edges[line.id]->from].right_end != kNone;
    const bool shaped = line.edge || has_parents               ? !random_.one_in(12)
                        : line.is_operation() || guessed_range ? random_.one_in(8)
                                                               : in_turn_ || !random_.one_in(3);
    if (!shaped) return;
    pattern.shape =
        in_turn_ ? 1 + static_cast<int>(turn_ % (shapes().size() - 1)) : weighted(shapes(), random_);
    pattern.labels = in_turn_ ? Order::natural : order();
    pattern.edges = order();
    pattern.ends = order();
    pattern.echo = 0;
  }

  void phases(size_t kinds, std::vector<Phase>& phases) {
    kinds = std::min(kinds, Phase::kWeights);
    Phase even;
    even.weights.fill(1);
    if (in_turn_ ? turn_ % (kinds + 1) < kinds : random_.one_in(size_ >= Size::medium ? 4 : 12)) {
      // One operation piles up state, and then all of them look at it.
      Phase pile{static_cast<uint32_t>(size_ >= Size::medium ? 15 : 3)};
      pile.weights[in_turn_ ? turn_ % (kinds + 1) : random_.below(kinds)] = 1;
      phases = {pile, even};
      return;
    }
    phases.assign(in_turn_ || !random_.one_in(3) ? 1 : 2 + random_.below(3), even);
    for (Phase& phase : phases) {
      if (in_turn_ || random_.one_in(3)) continue;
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
  uint64_t turn_;
  bool in_turn_;
  int theme_ = kNone;
  uint64_t shared_seed_ = 0;
  Int window_ = 0;
  bool full_ = false;
  bool crowded_ = false;
};

std::string describe_phases(const spec::Spec& spec, const spec::Node& repeat,
                            const std::vector<Phase>& phases) {
  std::string text;
  for (const Phase& phase : phases) {
    std::string mix;
    for (size_t i = 0; i < repeat.operations.size(); ++i) {
      const int weight = phase.weights[i % Phase::kWeights];
      if (weight == 0) continue;
      mix += (mix.empty() ? "" : " + ") + (weight > 1 ? std::to_string(weight) + " " : "") +
             spec.nodes[repeat.operations[i]].label;
    }
    text += (text.empty() ? "" : ", then ") + mix + (phase.in_turn ? " in turn" : "");
  }
  return text;
}

}  // namespace

const Scale& scale_of(Size size) { return kScales[static_cast<size_t>(size)]; }

std::optional<Size> parse_size(std::string_view name) {
  const int index = named(std::span<const Scale>(kScales), name);
  return index < static_cast<int>(kSizeCount) ? std::optional(static_cast<Size>(index)) : std::nullopt;
}

Profile uniform_profile(const spec::Spec& spec, const Roles& roles, const Scale& scale) {
  Profile profile{{}, std::vector<NodePattern>(spec.nodes.size()), scale.items};
  for (const Role& role : roles.fields)
    profile.fields.push_back(
        {.habit = role.is_axis() ? kHighestHabit : kUniformHabit, .reach = reach_of(role, scale)});
  for (const spec::Node& node : spec.nodes) {
    NodePattern& pattern = profile.nodes[node.id];
    if (node.operations.size() > 1) pattern.phases.emplace_back().weights.fill(1);
    if (!node.edge || node.is_operation()) continue;
    pattern.shape = named(shapes(), "random tree");
    pattern.labels = pattern.edges = pattern.ends = Order::shuffled;
  }
  return profile;
}

void draw_profile(const spec::Spec& spec, const Roles& roles, Size size, uint64_t number, Random& random,
                  Profile& out) {
  if (size == Size::max && number == 0) {
    out = uniform_profile(spec, roles, scale_of(size));
    out.noise = 1000;
  } else {
    ProfileDrawer(spec, roles, size, number, random).draw(out);
  }
}

std::string describe(const spec::Spec& spec, const Roles& roles, const Profile& profile) {
  std::string text;
  const auto say = [&](const std::string& part) { text += (text.empty() ? "" : "; ") + part; };
  for (const spec::Node& node : spec.nodes) {
    const NodePattern& pattern = profile.nodes[node.id];
    if (node.operations.size() > 1) say(describe_phases(spec, node, pattern.phases));
    const std::string prefix = node.is_operation() ? node.label + "'s " : "";
    const auto& edge = roles.edges[node.id];
    for (int id = node.first_field; id < node.first_field + node.field_count; ++id) {
      const spec::Field& field = spec.fields[id];
      const FieldPattern& own = profile.fields[id];
      const SpanHabit& span = span_habits()[pattern.span];
      if (pattern.shape != 0 && ((edge && (edge->from == id || edge->to == id)) || roles[id].is_parent)) {
        if (!edge || edge->from == id)
          say(prefix + std::string(shapes()[pattern.shape].name) +
              (pattern.labels == Order::shuffled && edge ? ", labels shuffled" : ""));
        continue;
      }
      if (roles[id].right_end != kNone && pattern.span != 0) say(prefix + std::string(span.name));
      if ((roles[id].right_end != kNone && span.left != nullptr) ||
          (field.at_least != kNone && span.right != nullptr && !roles[id].is_axis()))
        continue;
      if (field.is_string() && field.words.empty())
        say(prefix + field.name + " " + std::string(text_habits()[own.text].name));
      if (own.habit == (roles[id].is_axis() ? kHighestHabit : kUniformHabit)) continue;
      say(prefix + (field.is_string() ? "|" + field.name + "|" : field.name) + " " +
          std::string(habits()[own.habit].name) +
          (own.stride > 0 && habits()[own.habit].name == "multiples" ? " of " + spec::to_string(own.stride)
                                                                     : ""));
    }
  }
  return text.empty() ? "uniform values at the largest sizes" : text;
}

}  // namespace lockstep::generators
