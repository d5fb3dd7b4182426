#include "testset/recipes.hpp"

#include "generators/draft.hpp"
#include "testset/hunt/breeder.hpp"

namespace lockstep::testset {
namespace {

using generators::Profile;
using generators::Size;
using FieldKind = generators::Role::Kind;
using Order = generators::NodePattern::Order;

int habit(std::string_view name) { return generators::named(generators::habits(), name); }
int span(std::string_view name) { return generators::named(generators::span_habits(), name); }
int shape(std::string_view name) { return generators::named(generators::shapes(), name); }

/// Follows a profile whose habits and operation mix are drawn afresh every so often. Sizes, reaches and
/// shapes stay, so that the stretches act on the same state.
class Medley : public generators::Follower {
 public:
  Medley(const spec::Spec& spec, const generators::Roles& roles, Profile profile, uint64_t stretch)
      : Follower(spec, roles), roles_(roles), present_(std::move(profile)), stretch_(stretch) {
    follow(present_);
  }

  spec::Int value(spec::Walk& walk, const spec::Field& field, const spec::Offer& offer,
                  int attempt) override {
    if (walk.random.one_in(stretch_)) redraw(walk);
    return Follower::value(walk, field, offer, attempt);
  }

 private:
  void redraw(spec::Walk& walk) {
    generators::draw_profile(walk.spec, roles_, Size::small, 0, walk.random, next_);
    present_.noise = next_.noise;
    for (size_t id = 0; id < next_.fields.size(); ++id) {
      generators::FieldPattern& own = present_.fields[id];
      own.text = next_.fields[id].text;
      if (roles_.fields[id].is_axis()) continue;
      own.habit = next_.fields[id].habit;
      own.seed = next_.fields[id].seed;
    }
    for (size_t id = 0; id < next_.nodes.size(); ++id) {
      generators::NodePattern& own = present_.nodes[id];
      own.phases = next_.nodes[id].phases;
      own.span = next_.nodes[id].span;
      if (own.shape == 0) own.echo = next_.nodes[id].echo;
    }
  }

  const generators::Roles& roles_;
  Profile present_;
  Profile next_;
  uint64_t stretch_;
};

/// The only repeat, if its rounds have sizes of their own or span several lines, and share no state.
int repeat_of_tests(const spec::Spec& spec) {
  const std::vector<int>& top = spec.nodes[0].children;
  if (top.size() != 2 || !spec.nodes[top[0]].is_line() || spec.nodes[top[0]].field_count != 1)
    return spec::kNone;
  const spec::Node& repeat = spec.nodes[top[1]];
  return repeat.is_repeat() && repeat.operations.empty() && repeat.count.driver != spec::kNone ? repeat.id
                                                                                               : spec::kNone;
}

/// Whether the line's edges are too few for anything but a tree.
bool holds_tree(const spec::Spec& spec, const generators::Roles& roles, const spec::Node& line) {
  if (!roles.edges[line.id]) return true;
  const int driver = spec.nodes[line.repeat].count.driver;
  return line.is_operation() || (driver != spec::kNone && driver == roles[roles.edges[line.id]->from].axis);
}

/// The first half of the rows is this operation, and the second all of them.
void put_first(const spec::Spec& spec, const spec::Node& operation, Profile& profile) {
  const std::vector<int>& operations = spec.nodes[operation.parent].operations;
  const size_t own =
      (std::ranges::find(operations, operation.id) - operations.begin()) % generators::Phase::kWeights;
  std::vector<generators::Phase>& phases = profile.nodes[operation.parent].phases;
  phases.assign(2, {});
  phases[0].weights[own] = 1;
  phases[1].weights.fill(1);
}

}  // namespace

Recipes::Recipes(const spec::Spec& spec, uint64_t seed)
    : spec_(spec),
      seed_(seed),
      generator_(spec),
      roles_(generator_.roles()),
      uniform_(generators::uniform_profile(spec, roles_, generators::scale_of(Size::max))),
      tests_(repeat_of_tests(spec)) {
  list_variations();
}

/// One operation breaks a single structure into many pieces, and then the others sweep over them all.
Profile Recipes::fragmenting(const spec::Node& operation) const {
  Profile profile = uniform_;
  for (generators::NodePattern& pattern : profile.nodes) pattern.span = span("nearly whole ranges");
  profile.nodes[operation.id].span = span("points");
  for (int id = operation.first_field; id < operation.first_field + operation.field_count; ++id) {
    if (roles_[id].kind == FieldKind::position && roles_[id].right_end == spec::kNone)
      profile.fields[id].habit = habit("lowest");
  }
  put_first(spec_, operation, profile);
  return profile;
}

/// One operation makes a long chain, and then the others start from where it began.
Profile Recipes::chaining(const spec::Node& operation, Order labels) const {
  Profile profile = uniform_;
  profile.nodes[operation.id] = {.shape = shape("path"), .labels = labels};
  for (const spec::Field& field : spec_.fields) {
    const spec::Node& line = spec_.nodes[field.node];
    const bool first_end = !roles_.edges[line.id] || roles_.edges[line.id]->from == field.id;
    if (line.is_operation() && first_end && roles_[field.id].kind == FieldKind::position)
      profile.fields[field.id].habit = habit(labels == Order::reversed ? "highest" : "lowest");
  }
  put_first(spec_, operation, profile);
  return profile;
}

/// Each changes one thing, since a small dimension or a short range hides what else a case would show.
void Recipes::list_variations() {
  const auto vary = [&](auto applies, std::string_view name) {
    if (std::ranges::none_of(spec_.fields, applies)) return;
    Profile& profile = variations_.emplace_back(uniform_);
    for (const spec::Field& field : spec_.fields) {
      if (applies(field)) profile.fields[field.id].habit = habit(name);
    }
  };
  const auto of_kind = [&](FieldKind kind) {
    return [this, kind](const spec::Field& field) { return roles_[field.id].kind == kind; };
  };
  vary(of_kind(FieldKind::dimension), "lowest");
  for (const spec::Node& line : spec_.nodes) {
    if (!line.is_line() || !roles_.edges[line.id] || has_range(roles_, line)) continue;
    if (line.is_operation()) {
      for (const Order labels : {Order::reversed, Order::natural})
        variations_.push_back(chaining(line, labels));
    } else if (!holds_tree(spec_, roles_, line)) {
      vary([&](const spec::Field& field) { return field.node == line.id; }, "growing with the edge's length");
      variations_.back().nodes[line.id] = {.shape = shape("fan"), .edges = Order::reversed};
      vary([&](const spec::Field& field) { return field.node == line.id; }, "constant");
      variations_.back().nodes[line.id] = {.shape = shape("layers"), .seed = 1};
    }
  }
  const auto ranged = [&](const spec::Node& line) { return has_range(roles_, line); };
  for (const spec::Node& line : spec_.nodes) {
    if (line.is_operation() && ranged(line) && variations_.size() < 4)
      variations_.push_back(fragmenting(line));
  }
  for (const std::string_view name : {"nearly whole ranges", "short ranges", "nested ranges"}) {
    if (std::ranges::none_of(spec_.nodes, ranged)) break;
    for (generators::NodePattern& pattern : variations_.emplace_back(uniform_).nodes)
      pattern.span = span(name);
  }
  vary(of_kind(FieldKind::position), "extremes");
  vary(of_kind(FieldKind::dimension), "square root of the top");
  for (const std::string_view name : {"half of the top", "lowest"}) {
    for (const spec::Field& size : spec_.fields) {
      if (std::ranges::count_if(spec_.fields, of_kind(FieldKind::size)) > 1 &&
          roles_[size.id].kind == FieldKind::size && (name == "lowest" || size.is_string()))
        vary([&](const spec::Field& field) { return field.id == size.id; }, name);
    }
  }
}

Profile Recipes::themed(size_t turn, spec::Random& random) const {
  // They follow the seven that the random search steps through.
  constexpr std::string_view kThemes[] = {"multiples of a hash table's bucket count",
                                          "falling",
                                          "constant",
                                          "logarithmic",
                                          "rising then falling",
                                          "few values",
                                          "median-of-three killer",
                                          "round numbers"};
  constexpr size_t kFirstThemes = 7;
  // Once every theme and shape has had its turn, every other profile is a swarm's.
  const bool swarm = turn >= generators::shapes().size() && turn % 2 == 1;
  Profile profile;
  generators::draw_profile(spec_, roles_, Size::max, swarm ? 2 : 2 * turn + 1, random, profile);
  if (swarm) return profile;
  const size_t theme = turn % (kFirstThemes + std::size(kThemes));
  for (const spec::Field& field : spec_.fields) {
    if (theme >= kFirstThemes && roles_[field.id].kind == FieldKind::value)
      profile.fields[field.id].habit = habit(kThemes[theme - kFirstThemes]);
  }
  for (const spec::Node& line : spec_.nodes) {
    generators::NodePattern& pattern = profile.nodes[line.id];
    if (pattern.shape == 0 || generators::shapes()[pattern.shape].is_tree || !holds_tree(spec_, roles_, line))
      continue;
    const auto trees = std::ranges::count_if(generators::shapes(), &generators::Shape::is_tree);
    pattern.shape = 1 + (pattern.shape - 1) % static_cast<int>(trees);
    pattern.labels = Order::shuffled;
  }
  return profile;
}

std::optional<Dish> Recipes::follow(const Profile& profile, uint64_t seed, const std::string& lead) {
  Dish dish{{}, lead + generators::describe(spec_, roles_, profile)};
  return generator_.follow(profile, seed, dish.input) ? std::optional(std::move(dish)) : std::nullopt;
}

std::optional<Dish> Recipes::smallest(size_t number) {
  Profile profile = uniform_;
  for (const spec::Field& field : spec_.fields) {
    if (roles_[field.id].is_axis()) profile.fields[field.id].habit = habit("lowest");
  }
  std::optional<Dish> dish = follow(profile, seed_ + number, "");
  if (dish) dish->origin = "smallest: every size at its lower bound";
  return dish;
}

std::optional<Dish> Recipes::extreme(size_t number) {
  constexpr std::string_view kHabits[] = {"extremes", "alternating ends", "lowest", "highest"};
  Profile profile = uniform_;
  profile.items = 200;
  for (const spec::Field& field : spec_.fields) {
    if (!roles_[field.id].is_axis())
      profile.fields[field.id].habit = habit(kHabits[number % std::size(kHabits)]);
  }
  return follow(profile, seed_ + number, "bounds: ");
}

std::optional<Dish> Recipes::full_size(size_t number) {
  if (number == 0) {
    Dish dish{{}, "full size: random, with some extremes"};
    generator_.generate(Size::max, seed_, 0, dish.input);
    return dish;
  }
  spec::Random random(seed_ + number);
  const size_t varied = std::min(number / 3, variations_.size());
  const bool varies = number % 3 == 0 && number / 3 <= variations_.size();
  const Profile profile = varies ? variations_[varied - 1] : themed(number - 1 - varied, random);
  return follow(profile, random.next(), "full size: ");
}

std::optional<Dish> Recipes::crowded(size_t number) {
  constexpr spec::Int kRows = 8000;
  constexpr spec::Int kDimensions[] = {4, 8, 8, 20, 20, 70, 600};
  spec::Random random(spec::Random(seed_).next() + number);
  Profile profile;
  generators::draw_profile(spec_, roles_, number % 3 == 2 ? Size::values : Size::small, 0, random, profile);
  profile.items = 4 * kRows;
  const spec::Int dimension = random.pick(kDimensions);
  const spec::Int positions = random.one_in(2) ? spec::kInfinity : 2 * dimension;
  std::vector<int> sizes;
  for (const spec::Field& field : spec_.fields) {
    generators::FieldPattern& pattern = profile.fields[field.id];
    pattern.shares = true;
    if (roles_[field.id].kind == FieldKind::position && field.at_least == spec::kNone)
      pattern.reach = positions;
    if (!roles_[field.id].is_axis()) continue;
    pattern.reach = dimension;
    pattern.habit = habit("uniform");
    if (roles_[field.id].kind == FieldKind::size) sizes.push_back(field.id);
  }
  // The last size that nothing multiplies is usually the number of operations, edges or tests.
  int longest = spec::kNone;
  for (const int id : sizes) longest = roles_[id].factors.empty() ? id : longest;
  for (const int id : sizes) {
    if (id != longest && (!roles_[id].factors.empty() || !random.one_in(3))) continue;
    profile.fields[id].reach = kRows;
    profile.fields[id].habit = habit("near the top");
  }
  Medley medley(spec_, roles_, profile, uint64_t{16} << random.below(7));
  spec::Builder builder(spec_);
  builder.max_items = 64 * kRows;
  Dish dish{{}, "crowded: many rows on small dimensions, with changing habits"};
  return builder.build(dish.input, medley, random.next()) ? std::optional(std::move(dish)) : std::nullopt;
}

spec::Case Recipes::small(uint64_t number) {
  constexpr Size kSizes[] = {Size::small,  Size::values, Size::tiny, Size::small,
                             Size::values, Size::wide,   Size::small};
  spec::Case input;
  generator_.generate(number % 32 == 31 ? Size::medium : kSizes[number % std::size(kSizes)], seed_, number,
                      input);
  return input;
}

std::optional<Dish> Recipes::pack(const std::vector<spec::Case>& inputs) {
  if (!can_pack() || inputs.size() < 2) return std::nullopt;
  const spec::Int most = spec_.fields[spec_.nodes[tests_].count.driver].range.high;
  spec::Case packed = inputs[0];
  spec::Int rounds = generators::runs_of(spec_, packed)[0].rounds();
  size_t count = 1;
  for (; count < inputs.size(); ++count) {
    rounds += generators::runs_of(spec_, inputs[count])[0].rounds();
    if (rounds > most) break;
    generators::copy_rows(spec_, inputs[count], 1, inputs[count].rows.size(), packed, packed.rows.size());
  }
  if (!spec::Builder(spec_).repair(packed)) return std::nullopt;
  return Dish{std::move(packed), "packed: " + std::to_string(count) + " small cases in one"};
}

}  // namespace lockstep::testset
