#include "generators/profiles/parts.hpp"

namespace lockstep::generators {
namespace {

Profile uniform_for(const ProfileRequest& request) {
  return uniform_profile(request.spec, request.roles, scale_of(request.size));
}

/// Uniform, with an extreme now and then.
void draw_sprinkled(const ProfileRequest& request, Profile& out) {
  out = uniform_for(request);
  out.noise = 1000;
  draw_claims(request, out);
}

/// One habit for all values, one shape, one pattern for strings and one operation in front, each in its turn.
void draw_themed(const ProfileRequest& request, Profile& out) {
  constexpr std::string_view kThemes[] = {"uniform",      "highest",
                                          "lowest",       "simplest",
                                          "small",        "rising",
                                          "extremes",     "multiples of a hash table's bucket count",
                                          "falling",      "constant",
                                          "logarithmic",  "rising then falling",
                                          "few values",   "median-of-three killer",
                                          "round numbers"};
  const auto& [spec, roles, size, random, turn] = request;
  // Seeds, and the order of edges, are left to chance.
  draw_habits(request, out);
  out.noise = 0;
  for (const spec::Field& field : spec.fields) {
    const Role& role = roles[field.id];
    FieldPattern& pattern = out.fields[field.id];
    pattern.reach = reach_of(role, scale_of(size));
    pattern.text = static_cast<int>((turn + 1) % text_habits().size());
    if (!role.is_axis()) {
      pattern.habit =
          habit_named(role.kind == Role::Kind::value ? kThemes[turn % std::size(kThemes)] : "uniform");
    } else if (counts_tests(spec, roles, field)) {
      const bool middling = turn % 12 == 4 || turn % 12 == 9;
      pattern.habit = habit_named(middling        ? "a small part of the top"
                                  : turn % 3 == 2 ? "highest"
                                                  : "lowest");
    } else if (size == Size::max) {
      pattern.habit = habit_named("highest");
    }
    if (role.is_axis() && spec.nodes[field.node].repeat != kNone) pattern.shares = turn % 4 < 2;
  }
  const auto trees = static_cast<uint64_t>(std::ranges::count_if(shapes(), &Shape::is_tree));
  for (const spec::Node& node : spec.nodes) {
    NodePattern& pattern = out.nodes[node.id];
    if (const size_t kinds = node.operations.size(); kinds > 1)
      pattern.phases =
          turn % (kinds + 1) < kinds ? piled_up(turn % (kinds + 1), 15) : std::vector{even_phase()};
    pattern.span = 0;
    pattern.echo = 0;
    if (node.point || pattern.figure != 0)
      pattern.figure = 1 + static_cast<int>(turn % (point_habits().size() - 1));
    if (graph_of(roles, node) < Graph::likely && pattern.shape == 0) continue;
    const uint64_t count = holds_tree(spec, roles, node) ? trees : shapes().size() - 1;
    pattern.shape = 1 + static_cast<int>(turn % count);
    pattern.labels = turn < count ? Order::natural : Order::shuffled;
    if (shapes()[pattern.shape].name == "dense graph" || turn % 6 == 5) make_dense(spec, roles, node, out);
  }
}

/// Uniform but for one idea, since a small dimension or a short range hides what else a case would show.
void draw_varied(const ProfileRequest& request, Profile& out) {
  std::vector<Profile> all = variations_of(request.spec, request.roles, uniform_for(request), false);
  if (request.turn >= all.size()) return draw_swarm(request, out);
  out = std::move(all[request.turn]);
}

/// A few rows, with values at their bounds. The first is the least case of all.
void draw_bounds(const ProfileRequest& request, Profile& out) {
  struct Corner {
    Int rows;  ///< beyond the fewest
    std::string_view values;
  };
  constexpr Corner kFirst[] = {
      {0, "simplest"}, {1, "simplest"}, {2, "highest"}, {2, "lowest"}, {0, "highest"}};
  constexpr std::string_view kLater[] = {"simplest", "lowest",   "highest",
                                         "extremes", "extremes", "alternating ends"};
  Random& random = request.random;
  const bool first = request.turn < std::size(kFirst);
  out = uniform_for(request);
  out.letters = random.next();
  for (const spec::Field& field : request.spec.fields) {
    const Corner corner = first ? kFirst[request.turn] : Corner{random.below(5), random.pick(kLater)};
    FieldPattern& pattern = out.fields[field.id];
    pattern.seed = random.next();
    pattern.reach = request.roles[field.id].is_axis() ? corner.rows : spec::kInfinity;
    if (!request.roles[field.id].is_axis()) pattern.habit = habit_named(corner.values);
    if (field.is_string()) pattern.text = weighted(text_habits(), random);
  }
}

/// Every size and dimension at its lower bound.
void draw_smallest(const ProfileRequest& request, Profile& out) {
  out = uniform_for(request);
  for (const spec::Field& field : request.spec.fields) {
    if (request.roles[field.id].is_axis()) out.fields[field.id].habit = habit_named("lowest");
  }
}

/// Few rows on the largest dimensions, with the other values at their bounds.
void draw_sparse(const ProfileRequest& request, Profile& out) {
  constexpr std::string_view kEnds[] = {"extremes", "alternating ends", "lowest", "highest"};
  out = uniform_for(request);
  out.items = 200;
  for (const spec::Field& field : request.spec.fields) {
    if (!request.roles[field.id].is_axis())
      out.fields[field.id].habit = habit_named(kEnds[request.turn % std::size(kEnds)]);
  }
}

/// Thousands of rows on small dimensions. Each coincidence that one small case in a thousand has is likely to
/// be somewhere in it.
void draw_crowded(const ProfileRequest& request, Profile& out) {
  constexpr Int kRows = 8000;
  constexpr Int kDimensions[] = {4, 8, 8, 20, 20, 70, 600};
  const auto& [spec, roles, size, random, turn] = request;
  draw_swarm({spec, roles, turn % 3 == 2 ? Size::values : Size::small, random}, out);
  out.items = 4 * kRows;
  const Int dimension = random.pick(kDimensions);
  const Int positions = random.one_in(2) ? spec::kInfinity : 2 * dimension;
  std::vector<int> sizes;
  for (const spec::Field& field : spec.fields) {
    FieldPattern& pattern = out.fields[field.id];
    pattern.shares = true;
    if (roles[field.id].kind == Role::Kind::position && field.at_least == kNone) pattern.reach = positions;
    if (!roles[field.id].is_axis()) continue;
    pattern.reach = dimension;
    pattern.habit = habit_named("uniform");
    if (roles[field.id].kind == Role::Kind::size && field.text_length.driver == kNone)
      sizes.push_back(field.id);
  }
  // The last size that nothing multiplies is usually the number of operations, edges or tests.
  int longest = kNone;
  for (const int id : sizes) longest = roles[id].factors.empty() ? id : longest;
  for (const int id : sizes) {
    if (id != longest && (!roles[id].factors.empty() || !random.one_in(3))) continue;
    out.fields[id].reach = kRows;
    out.fields[id].habit = habit_named("near the top");
  }
}

constexpr std::pair<Style, void (*)(const ProfileRequest&, Profile&)> kStyles[] = {
    {Style::swarm, draw_swarm},   {Style::sprinkled, draw_sprinkled}, {Style::themed, draw_themed},
    {Style::varied, draw_varied}, {Style::bounds, draw_bounds},       {Style::smallest, draw_smallest},
    {Style::sparse, draw_sparse}, {Style::crowded, draw_crowded}};

}  // namespace

void draw_profile(Style style, const ProfileRequest& request, Profile& out) {
  std::ranges::find(kStyles, style, [](const auto& entry) { return entry.first; })->second(request, out);
}

std::pair<Style, uint64_t> Series::at(uint64_t number) const {
  if (opening && number-- == 0) return {*opening, 0};
  const auto place = cycle.begin() + number % cycle.size();
  return {*place, number / cycle.size() * std::ranges::count(cycle, *place) +
                      std::count(cycle.begin(), place, *place)};
}

const Series& search_series(Size size) {
  static const Series kSmall{{}, {Style::swarm}};
  static const Series kLarge{{}, {Style::swarm, Style::themed}};
  static const Series kFull{Style::sprinkled, {Style::themed, Style::swarm}};
  return size == Size::max ? kFull : size == Size::large ? kLarge : kSmall;
}

const Series& test_series() {
  static const Series kTests{Style::sprinkled, {Style::themed, Style::themed, Style::varied}};
  return kTests;
}

}  // namespace lockstep::generators
