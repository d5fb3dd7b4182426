#include "fuzz/judge/relatives.hpp"

#include <algorithm>
#include <numeric>

namespace lockstep::fuzz {
namespace {

using generators::Run;
using spec::Case;

constexpr size_t kMostParts = 16;
constexpr std::string_view kReorderings[] = {"reversed", "rotated", "shuffled"};

std::vector<size_t> order_of(size_t count, size_t way, spec::Random& random) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (way == 0) std::ranges::reverse(order);
  if (way == 1 && count > 0) std::rotate(order.begin(), order.begin() + 1, order.end());
  for (size_t i = count; way == 2 && i > 1; --i) std::swap(order[i - 1], order[random.below(i)]);
  return order;
}

}  // namespace

bool Relatives::has_parts(const spec::Spec& spec) {
  return std::ranges::any_of(spec.nodes, &spec::Node::independent);
}

bool Relatives::has_reorderings(const spec::Spec& spec) {
  return std::ranges::any_of(spec.nodes, &spec::Node::unordered) ||
         std::ranges::any_of(spec.fields,
                             [](const spec::Field& field) { return field.shuffled_with != spec::kNone; });
}

bool Relatives::take(std::string_view input) {
  if (!reader_.try_read(input, case_)) return false;
  spec::print(spec_, case_, text_);
  return true;
}

/// Reading cannot tell whether hidden values still fit, but repair can.
bool Relatives::is_valid(Case& draft, const std::string& text) {
  if (!spec_.visible) return reader_.try_read(text, scratch_);
  return builder_.repair(draft) && spec::print(spec_, draft) == text;
}

std::optional<Relative> Relatives::part(const Run& run, size_t first, size_t end) {
  Case draft;
  draft.blind = case_.blind;
  generators::copy_rows(spec_, case_, 0, run.starts.front(), draft, 0);
  const size_t head = draft.rows.size();
  generators::copy_rows(spec_, case_, run.starts[first], run.starts[end], draft, head);
  generators::copy_rows(spec_, case_, run.starts.back(), case_.rows.size(), draft, draft.rows.size());
  // Repair may change the count of the rounds, and nothing else.
  const Case before = draft;
  if (!builder_.repair(draft) || draft.rows != before.rows || draft.elements != before.elements ||
      draft.characters != before.characters || draft.cells.size() != before.cells.size())
    return {};
  const int driver = spec_.nodes[run.repeat].count.driver;
  for (const spec::Row& row : draft.rows) {
    const spec::Node& line = spec_.nodes[row.node];
    for (int i = 0; line.is_line() && i < line.field_count; ++i) {
      if (line.first_field + i != driver &&
          draft.cells[row.first_cell + i] != before.cells[row.first_cell + i])
        return {};
    }
  }
  const std::string title = end == first + 1
                                ? "test " + std::to_string(end)
                                : "tests " + std::to_string(first + 1) + " to " + std::to_string(end);
  return Relative{spec::print(spec_, draft), title + " alone", first};
}

std::vector<Relative> Relatives::parts() {
  const std::vector<Run> runs = generators::runs_of(spec_, case_);
  const auto run = std::ranges::find_if(runs, [&](const Run& each) {
    return spec_.nodes[each.repeat].independent && each.rounds() > 1 &&
           std::ranges::count(runs, each.repeat, &Run::repeat) == 1;
  });
  std::vector<Relative> all;
  const size_t count = run == runs.end() ? 0 : std::min(run->rounds(), kMostParts);
  for (size_t i = 0; i < count; ++i) {
    std::optional<Relative> made = part(*run, run->rounds() * i / count, run->rounds() * (i + 1) / count);
    if (!made) return {};
    all.push_back(std::move(*made));
  }
  return all;
}

void Relatives::reorder(Case& draft, size_t way, spec::Random& random) const {
  // Arrays that go together meet in one pass through their block, and so take the same seed.
  std::vector<uint64_t> seeds(spec_.fields.size());
  for (const spec::Row& row : draft.rows) {
    const spec::Node& line = spec_.nodes[row.node];
    for (int i = 0; line.is_line() && i < line.field_count; ++i) {
      const spec::Field& field = spec_.fields[line.first_field + i];
      if (field.shuffled_with == spec::kNone) continue;
      if (field.shuffled_with == field.id) seeds[field.id] = random.next();
      const spec::Span span = spec::Span::of(draft.cells[row.first_cell + i]);
      spec::Random own(seeds[field.shuffled_with]);
      size_t to = span.offset;
      for (const size_t from : order_of(span.length, way, own)) {
        if (field.is_array()) draft.elements[to++] = case_.elements[span.offset + from];
        if (!field.is_array()) draft.characters[to++] = case_.characters[span.offset + from];
      }
    }
  }
  // Inner runs first, since moving an outer round moves them.
  const std::vector<Run> runs = generators::runs_of(spec_, case_);
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    if (!spec_.nodes[run->repeat].unordered) continue;
    std::vector<spec::Row> rows;
    for (const size_t round : order_of(run->rounds(), way, random))
      rows.insert(rows.end(), draft.rows.begin() + run->starts[round],
                  draft.rows.begin() + run->starts[round + 1]);
    std::ranges::copy(rows, draft.rows.begin() + run->starts.front());
  }
}

std::vector<Relative> Relatives::reorderings() {
  std::vector<Relative> all;
  spec::Random random(std::hash<std::string>()(text_));
  for (size_t way = 0; way < std::size(kReorderings); ++way) {
    Case draft = case_;
    reorder(draft, way, random);
    std::string text = spec::print(spec_, draft);
    if (text != text_ && std::ranges::count(all, text, &Relative::input) == 0 && is_valid(draft, text))
      all.push_back({std::move(text), std::string(kReorderings[way])});
  }
  return all;
}

}  // namespace lockstep::fuzz
