#include "generators/follower.hpp"

#include <cmath>
#include <numeric>

namespace lockstep::generators {
namespace {

using spec::Field;
using spec::kBlank;
using spec::Node;
using spec::Walk;
using Order = NodePattern::Order;

const int kNoisyHabits[] = {named(habits(), "extremes"), named(habits(), "seen before"),
                            named(habits(), "uniform")};

/// A range's end goes by the span's habit if that has one, and any other field by its own.
auto drawer(const Field& field, const Role& role, int habit, const SpanHabit& span) {
  if (role.right_end != kNone && span.left != nullptr) return span.left;
  return field.at_least != kNone && !role.is_axis() && span.right != nullptr ? span.right
                                                                             : habits()[habit].draw;
}

}  // namespace

void arrange(std::vector<uint32_t>& items, uint64_t size, Order order, Random& random) {
  items.resize(order == Order::natural ? 0 : size);
  std::iota(items.rbegin(), items.rend(), 0);
  for (size_t i = items.size(); order == Order::shuffled && i > 1; --i)
    std::swap(items[i - 1], items[random.below(i)]);
}

Follower::Follower(const spec::Spec& spec, const Roles& roles)
    : spec_(spec),
      roles_(roles),
      lines_(spec.nodes.size()),
      planned_(spec.fields.size()),
      echoed_(spec.fields.size()),
      previous_(spec.fields.size()),
      ways_(spec.fields.size()) {}

void Follower::follow(const Profile& profile) {
  profile_ = &profile;
  seen_ = 0;
  std::ranges::fill(planned_, kBlank);
  std::ranges::fill(previous_, 0);
  for (LineState& line : lines_) {
    line.rows = line.gap = 0;
    line.wants_skeleton = false;
    line.skeleton.reset();
  }
  for (const Field& field : spec_.fields) {
    const Role& role = roles_[field.id];
    const NodePattern& line = profile.nodes[field.node];
    const SpanHabit& span = span_habits()[line.span];
    const FieldPattern& pattern = profile.fields[field.id];
    Way& way = ways_[field.id] = {drawer(field, role, pattern.habit, span), nullptr,
                                  role.right_end != kNone && span.left != nullptr ? role.right_end : field.id,
                                  role.is_axis() ? 0 : profile.noise};
    if (role.is_parent && shapes()[line.shape].is_tree) way.tree = shapes()[line.shape].edge;
    if (pattern.later != kNone || line.later_span != kNone) {
      way.later = drawer(field, role, pattern.later == kNone ? pattern.habit : pattern.later,
                         line.later_span == kNone ? span : span_habits()[line.later_span]);
      if (pattern.later == kNone && way.later == way.draw) way.later = nullptr;
    }
    if (pattern.basis != Basis::position && has_basis(role, pattern.basis) &&
        (!needs_tree(pattern.basis) || shapes()[profile.nodes[role.tree].shape].is_tree))
      way.basis = pattern.basis;
    if (needs_tree(way.basis)) lines_[role.tree].wants_skeleton = true;
    const bool is_structured = way.later != nullptr || way.basis != Basis::position;
    way.deals = role.is_distinct && field.checks.hooks.size() == 1 && !is_structured &&
                habits()[pattern.habit].name == "uniform";
    way.is_plain = pattern.reach >= spec::kInfinity && role.kind != Role::Kind::size && !role.climbs &&
                   !role.chain && role.ties.empty() && !way.deals && way.tree == nullptr && way.noise == 0 &&
                   !is_structured && !field.type->real;
  }
}

void Follower::enter(Walk& walk, const Node& repeat) {
  for (int id = repeat.id + 1; id <= repeat.last; ++id) {
    lines_[id].rows = 0;
    lines_[id].expected = std::max<uint64_t>(static_cast<uint64_t>(walk.rounds[repeat.id]), 1);
    lines_[id].graph_ready = false;
    // Each test of a case gets a figure of its own, and in some cases of another kind.
    const NodePattern& pattern = profile_->nodes[id];
    lines_[id].seed = pattern.seed + 7 * walk.data->rows.size();
    const bool changes = pattern.figure != 0 && repeat.repeat != kNone && pattern.seed % 4 != 0;
    lines_[id].figure =
        changes ? any_point_habit(walk.random, spec_.nodes[id].point.has_value()) : pattern.figure;
  }
}

size_t Follower::operation(Walk& walk, const Node& repeat) {
  const size_t kinds = repeat.operations.size();
  if (kinds == 1) return 0;
  const std::vector<Phase>& phases = profile_->nodes[repeat.id].phases;
  const auto index = static_cast<uint64_t>(walk.slots[repeat.index_slot]);
  const Phase* phase = phases.data();
  if (phases.size() > 1) {
    uint64_t length = 0;
    for (const Phase& each : phases) length += each.length;
    // Rounding up keeps the last row for the last phase.
    for (uint64_t at = ((index + 1) * length - 1) / static_cast<uint64_t>(walk.rounds[repeat.id]);
         at >= phase->length; ++phase)
      at -= phase->length;
  }
  uint64_t total = 0;
  for (size_t i = 0; i < kinds; ++i) total += phase->weights[i % Phase::kWeights];
  if (total == 0) return walk.random.below(kinds);
  size_t choice = 0;
  for (uint64_t at = phase->in_turn ? index % total : walk.random.below(total);
       at >= phase->weights[choice % Phase::kWeights]; ++choice) {
    at -= phase->weights[choice % Phase::kWeights];
  }
  return choice;
}

void Follower::open(Walk& walk, const Node& line, int attempt) {
  std::fill_n(planned_.begin() + line.first_field, line.field_count, kBlank);
  if (attempt > 0) return;
  ++lines_[line.id].rows;
  const NodePattern& pattern = profile_->nodes[line.id];
  if (pattern.span != 0 || pattern.later_span != kNone) plan_span(walk, line);
  if (pattern.shape != 0 && roles_.edges[line.id] && line.repeat != kNone)
    plan_edge(walk, line, *roles_.edges[line.id]);
  if (pattern.figure != 0 && !line.point && roles_.points[line.id])
    plan_point(walk, line, *roles_.points[line.id]);
  if (pattern.echo != 0 && line.repeat != kNone && walk.random.one_in(pattern.echo)) plan_echo(walk, line);
}

void Follower::prepare_graph(Walk& walk, const Node& line, const spec::EdgeFields& edge) {
  LineState& state = lines_[line.id];
  const NodePattern& pattern = profile_->nodes[line.id];
  state.graph_ready = true;
  state.vertices = walk.steady_range(spec_.fields[edge.from], {line.repeat});
  state.vertices.cover(walk.steady_range(spec_.fields[edge.to], {line.repeat}));
  state.used = static_cast<uint64_t>(
      std::clamp<Int>(state.vertices.high - state.vertices.low + 1, 1, Int{state.expected} + 1));
  if (state.wants_skeleton) {
    state.labels = skeleton(walk, line, state.used).labels();
  } else {
    arrange(state.labels, state.used, pattern.labels, walk.random);
  }
  arrange(state.order, line.is_operation() ? 0 : state.expected, pattern.edges, walk.random);
  walk.vertex_ranks.resize(state.labels.size());
  for (uint32_t rank = 0; rank < state.labels.size(); ++rank) walk.vertex_ranks[state.labels[rank]] = rank;
}

void Follower::plan_edge(Walk& walk, const Node& line, const spec::EdgeFields& edge) {
  LineState& state = lines_[line.id];
  if (!state.graph_ready) prepare_graph(walk, line, edge);
  const NodePattern& pattern = profile_->nodes[line.id];
  const uint64_t row = state.rows - 1;
  const uint64_t index = row < state.order.size() ? state.order[row] : row;
  auto [from, to] = state.wants_skeleton && index + 1 < state.used
                        ? Edge{skeleton(walk, line, state.used).parent(index + 1), index + 1}
                        : shapes()[pattern.shape].edge(
                              {walk.random, {0, state.used - 1}, index, state.expected, pattern.seed});
  state.child = std::max(from, to);
  state.gap = std::max(from, to) - std::min(from, to);
  if (!state.labels.empty()) std::tie(from, to) = Edge{state.labels[from], state.labels[to]};
  const bool rising = spec_.fields[edge.to].at_least == edge.from;
  if (rising ? from > to
             : pattern.ends == Order::reversed || (pattern.ends == Order::shuffled && walk.random.one_in(2)))
    std::swap(from, to);
  planned_[edge.from] = state.vertices.low + from;
  planned_[edge.to] = state.vertices.low + to;
}

Range Follower::within_reach(const Field& field, Range range, Int at_least) const {
  const Int reach = std::max(profile_->fields[field.id].reach, at_least);
  if (reach < spec::kInfinity) range.intersect({range.simplest() - reach, range.simplest() + reach});
  return range;
}

void Follower::plan_point(Walk& walk, const Node& line, const spec::EdgeFields& point) {
  const LineState& state = lines_[line.id];
  const Field& x = spec_.fields[point.from];
  const Range range = within_reach(x, x.range);
  const spec::Point made = point_habits()[state.figure].draw(
      {walk.random, {range, range}, std::min(state.rows, state.expected) - 1, state.expected, state.seed});
  planned_[point.from] = made.x;
  planned_[point.to] = made.y;
}

spec::Points Follower::figure(Walk& walk, const Node& line, spec::Figure kind, const spec::Box& box,
                              size_t count) {
  const spec::EdgeFields& fields = line.point.value();
  const Int room = kind == spec::Figure::polygon ? square_root(count) + 1 : count;
  PointDraw d{walk.random,
              {within_reach(spec_.fields[fields.from], box.x, room),
               within_reach(spec_.fields[fields.to], box.y, room)},
              0,
              count,
              lines_[line.id].seed};
  const PointHabit& habit = point_habits()[lines_[line.id].figure];
  spec::Points points;
  for (points.reserve(count); d.index < count; ++d.index) points.push_back(habit.draw(d));
  return points;
}

/// Copies an earlier row's values into the fields of the same name, or else of the same family.
void Follower::plan_echo(Walk& walk, const Node& line) {
  const spec::Case& so_far = *walk.data;
  const size_t earlier = so_far.rows.size() - 1;
  if (earlier == 0) return;
  const spec::Row& row =
      so_far.rows[earlier - 1 -
                  walk.random.below(walk.random.one_in(2) ? std::min<size_t>(earlier, 2) : earlier)];
  const Node& source = spec_.nodes[row.node];
  for (int id = line.first_field; id < line.first_field + line.field_count; ++id) {
    const bool is_bytes = spec_.fields[id].type == &spec::kBytes;
    if (spec_.fields[id].is_array() || (roles_[id].is_axis() && !is_bytes) || walk.random.one_in(6)) continue;
    for (int other = source.first_field; other < source.first_field + source.field_count; ++other) {
      const bool alike = roles_[other].name == roles_[id].name ||
                         (planned_[id] == kBlank && roles_[other].family == roles_[id].family);
      const Field& model = spec_.fields[other];
      if (!alike || model.is_array() || model.is_string() != is_bytes) continue;
      echoed_[id] = so_far.cells[row.first_cell + model.cell];
      planned_[id] = model.measure(echoed_[id]);
    }
  }
}

Draw Follower::draw(Walk& walk, const Field& field, const Range& range) {
  const FieldPattern& pattern = profile_->fields[field.id];
  const LineState& line = lines_[field.node];
  uint64_t index = 0;
  uint64_t count = 1;
  if (field.is_array()) {
    index = static_cast<uint64_t>(walk.slots[spec_.element_index_slot]);
    count = static_cast<uint64_t>(walk.array_length);
  } else if (line.rows > 0) {
    index = std::min(line.rows, line.expected) - 1;
    count = line.expected;
  }
  // Given a constant member, g++ would clear the whole struct first, which is slow.
  const std::span<const Int> recent(recent_.data(), std::min(seen_, recent_.size()));
  return {
      walk.random, range,   index, count, pattern.seed, pattern.stride, previous_[ways_[field.id].follows],
      recent,      line.gap};
}

/// The part of what is on offer that the profile's scale allows.
Range Follower::window(Walk& walk, const Field& field, const spec::Offer& offer) const {
  const FieldPattern& pattern = profile_->fields[field.id];
  const Role& role = roles_[field.id];
  Range range = offer.range;
  Int reach = pattern.reach;
  if (role.kind == Role::Kind::size) {
    Int items = profile_->items;
    for (const int factor : role.factors)
      items = spec::floor_divide(items, std::max<Int>(walk.slots[factor], 1));
    // What a sum bounds is bounded in all, however many share it.
    const bool bounded = offer.share >= 0 && profile_->items > offer.range.high;
    if (!bounded) reach = std::min(reach, std::max<Int>(items, 1));
    // Even a short case should have numbers beyond 64 bits, and now and then beyond 128.
    if (field.type == &spec::kBigInteger && reach >= scale_of(Size::wide).rows)
      reach = std::max<Int>(reach, pattern.seed % 4 == 0 ? 40 : 20);
    range.at_most(range.clamp(field.most_drawn));
  } else if (field.decimals > 0 && reach < spec::kInfinity && pattern.seed % 2 == 0) {
    reach *= spec::power_of_ten(field.decimals);
  }
  if (offer.share >= 0 && pattern.shares) {
    const Int room = role.kind == Role::Kind::size ? offer.share : 2 * offer.share;
    offer.falling ? range.at_least(range.high - room) : range.at_most(range.low + room);
  }
  if (role.climbs && pattern.shares) {
    const Node& repeat = spec_.nodes[spec_.nodes[field.node].repeat];
    range.at_most(range.low + (range.high - range.low) /
                                  std::max<Int>(walk.rounds[repeat.id] - walk.slots[repeat.index_slot], 1));
  }
  if (role.chain) range = leave_room(walk, *role.chain, field, range, pattern.shares);
  if (reach < spec::kInfinity) range.intersect({range.simplest() - reach, range.simplest() + reach});
  return role.ties.empty() ? range : fair_part(walk, field, range);
}

/// A field may always have what its rivals could not use. Of the rest, it gets the part that it claims.
[[gnu::noinline]] Range Follower::fair_part(Walk& walk, const Field& field, Range range) const {
  const FieldPattern& pattern = profile_->fields[field.id];
  for (const Tie& tie : roles_[field.id].ties) {
    range.high = ceiling(walk, tie, field.id, range, [&](int id) { return spec_.fields[id].range.low; });
    if (tie.rivals.empty() || !(pattern.shares || tie.is_product || roles_[field.id].is_axis())) continue;
    const Int free = ceiling(walk, tie, field.id, range, [&](int id) {
      return within_reach(spec_.fields[id], spec_.fields[id].range).high;
    });
    double claims = pattern.claim;
    for (const int rival : tie.rivals) claims += profile_->fields[rival].claim;
    double part = claims == 0 ? 1.0 / static_cast<double>(tie.rivals.size() + 1) : pattern.claim / claims;
    // A value is anywhere in its window, and so takes half of that on average.
    if (!tie.is_product && !roles_[field.id].is_axis() && habits()[pattern.habit].name == "uniform")
      part *= 2;
    if (part >= 1) continue;
    const auto low = static_cast<double>(std::max<Int>(free, 1));
    range.high = range.clamp(
        tie.is_product
            ? std::max(free,
                       static_cast<Int>(
                           low * std::pow(static_cast<double>(std::max<Int>(range.high, 1)) / low, part)))
            : free + static_cast<Int>(static_cast<double>(range.high - free) * part));
  }
  // Only now, so that with p < q, half of p * q still means the square root.
  for (const Tie& tie : roles_[field.id].ties) {
    if (tie.is_ordered)
      range.high =
          ceiling(walk, tie, field.id, range, [&](int id) { return least_after(walk, field.id, id); });
  }
  return range;
}

/// Where most values will be taken, a shuffle is fairer and quicker than mending repeats.
[[gnu::noinline]] std::optional<Int> Follower::deal(const Draw& d) {
  const Int size = d.range.high - d.range.low + 1;
  if (size > 2 * Int{d.count} || d.index >= size) return {};
  if (d.index == 0 || deck_.size() != size)
    arrange(deck_, static_cast<uint64_t>(size), Order::shuffled, d.random);
  return d.range.low + deck_[d.index];
}

/// As a distance from the root, which is the first vertex.
[[gnu::noinline]] Int Follower::parent(Walk& walk, const Field& field, const Draw& d) {
  LineState& state = lines_[field.node];
  const NodePattern& pattern = profile_->nodes[field.node];
  if (state.wants_skeleton) {
    state.child = d.index + 1;
    return skeleton(walk, spec_.nodes[field.node], d.count + 1).parent(state.child);
  }
  if (d.index == 0 || state.labels.size() != d.count) {
    arrange(state.labels, d.count, roles_[field.id].any_parent ? pattern.labels : Order::natural,
            walk.random);
    state.order.resize(state.labels.size());
    for (uint32_t rank = 0; rank < state.labels.size(); ++rank) state.order[state.labels[rank]] = rank;
  }
  const uint64_t rank = ways_[field.id]
                            .tree({walk.random,
                                   {0, d.count},
                                   state.order.empty() ? d.index : state.order[d.index],
                                   d.count,
                                   pattern.seed})
                            .first;
  return rank == 0 || state.labels.empty() ? rank : state.labels[rank - 1] + 1;
}

Int Follower::choose(Walk& walk, const Field& field, const spec::Offer& offer, int attempt) {
  if (!field.is_array() && planned_[field.id] != kBlank) return planned_[field.id];
  const Role& role = roles_[field.id];
  const Way& way = ways_[field.id];
  if (field.type->real) [[unlikely]] {
    const Int reach =
        std::min(profile_->fields[field.id].reach, Int{1} << (field.type->real->is_single ? 24 : 53));
    const Draw whole = draw(walk, field, {-reach, reach});
    return draw_real(draw(walk, field, offer.range), *field.type->real,
                     whole.range.clamp(attempt > 0 ? walk.random.within(whole.range) : way.draw(whole)));
  }
  Draw d = draw(walk, field, window(walk, field, offer));
  if (attempt > 0) {
    // Later attempts go outside the window, and towards simple values, which break fewer conditions.
    if (attempt % 3 == 0 && role.kind != Role::Kind::size) d.range = offer.range;
    return attempt % 3 == 2 ? Chooser::value(walk, field, offer, attempt / 3) : walk.random.within(d.range);
  }
  if (way.noise != 0 && walk.random.one_in(way.noise))
    return d.range.clamp(habits()[walk.random.pick(kNoisyHabits)].draw(d));
  if (const auto dealt = way.deals ? deal(d) : std::nullopt) return *dealt;
  if (way.tree != nullptr) return offer.range.low + parent(walk, field, d);
  if (way.later != nullptr || way.basis != Basis::position) return d.range.clamp(structured(walk, field, d));
  return d.range.clamp(way.draw(d));
}

/// Habits and windows are about the steps, or all the small values would be one.
[[gnu::noinline]] Int Follower::stepped(Walk& walk, const Field& field, const spec::Offer& offer,
                                        int attempt) {
  if (!field.is_array() && planned_[field.id] != kBlank) return planned_[field.id];
  const auto steps = [&](Int value) { return spec::floor_divide(value - offer.phase, offer.step); };
  const Range fair = fair_part(walk, field, offer.range);
  const spec::Offer whole{
      {steps(fair.low), steps(fair.high)}, offer.share < 0 ? -1 : offer.share / offer.step, offer.falling};
  return offer.phase + offer.step * (previous_[field.id] = choose(walk, field, whole, attempt));
}

[[gnu::noinline, gnu::flatten]] Int Follower::any_value(Walk& walk, const Field& field,
                                                        const spec::Offer& offer, int attempt) {
  if (offer.step > 1 && roles_[field.id].kind != Role::Kind::size) [[unlikely]]
    return stepped(walk, field, offer, attempt);
  return recent_[seen_++ % recent_.size()] = previous_[field.id] = choose(walk, field, offer, attempt);
}

// This runs once for every value of every case.
[[gnu::flatten]] Int Follower::value(Walk& walk, const Field& field, const spec::Offer& offer, int attempt) {
  const Way& way = ways_[field.id];
  if (!way.is_plain || attempt > 0 || offer.step > 1 || offer.share >= 0 || planned_[field.id] != kBlank)
    return any_value(walk, field, offer, attempt);
  const Int value = offer.range.clamp(way.draw(draw(walk, field, offer.range)));
  return recent_[seen_++ % recent_.size()] = previous_[field.id] = value;
}

size_t Follower::pick(Walk& walk, const Field& field, size_t count) {
  const Range positions{0, count - 1};
  if (walk.random.one_in(8)) return walk.random.below(count);
  return static_cast<size_t>(
      positions.clamp(habits()[profile_->fields[field.id].habit].draw(draw(walk, field, positions))));
}

void Follower::text(Walk& walk, const Field& field, char* out, size_t length, int attempt) {
  const std::string_view alphabet = field.alphabet;
  Random fixed(profile_->letters);
  const size_t count = std::min<size_t>(alphabet.size(), fixed.one_in(4) ? 3 : 2);
  const size_t first = fixed.one_in(2)   ? 0
                       : fixed.one_in(2) ? alphabet.size() - count
                                         : fixed.below(alphabet.size());
  std::string letters;
  for (size_t i = 0; i < count; ++i) letters += alphabet[(first + i) % alphabet.size()];
  if (alphabet.size() == field.characters.size() && fixed.one_in(2)) {
    constexpr char kAwkward[] = {'\0', '\0', '\x80', '\xff', '\x7f', '\1', ' ', '\n', '"', '\\', 'A', '0'};
    letters = {'a', fixed.pick(kAwkward), fixed.pick(kAwkward)};
  }
  std::swap(letters[0], fixed.pick(letters));
  if (field.type == &spec::kBytes && planned_[field.id] == Int{length} && attempt == 0 &&
      walk.data->text(echoed_[field.id]).find_first_not_of(alphabet) == std::string_view::npos) {
    walk.data->text(echoed_[field.id]).copy(out, length);
    if (walk.random.one_in(3))
      out[walk.random.one_in(2) ? length - 1 : walk.random.below(length)] = walk.random.pick(letters);
    return;
  }

  // A string may quote all the text so far, or one earlier string that stands alone.
  const std::string& characters = walk.data->characters;
  std::string_view earlier(characters.data(), out - characters.data());
  const std::string_view so_far = earlier;
  const bool quotes_one = !walk.random.one_in(4);
  for (int id = 0, met = 0; quotes_one && id < field.id; ++id) {
    const Field& other = spec_.fields[id];
    if (!other.is_string() || other.is_array() || spec_.nodes[other.node].repeat != kNone) continue;
    const spec::Span span = spec::Span::of(walk.texts[id]);
    if (span.offset + span.length <= so_far.size() && walk.random.one_in(++met))
      earlier = so_far.substr(span.offset, span.length);
  }
  const FieldPattern& pattern = profile_->fields[field.id];
  const TextDraw d{walk.random, letters, alphabet, earlier, pattern.seed};
  text_habits()[attempt > 0 ? 0 : pattern.text].fill(d, {out, length});
  if (field.type == &spec::kBigInteger && attempt == 0) fill_digits(d, {out, length});
}

}  // namespace lockstep::generators
