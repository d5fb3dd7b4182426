#include "fuzz/findings/causes.hpp"

#include <fmt/format.h>

#include "generators/draft.hpp"

namespace lockstep::fuzz {

Ingredients::Ingredients(const spec::Spec& spec, const spec::Case& input)
    : size_class(input.items() + input.characters.size() > 400 ? 1 : 0) {
  for (const spec::Row& row : input.rows) operations |= uint64_t{1} << row.node % 64;
  spec::Int largest = 0;
  for (const generators::Spot& spot : generators::numbers_of(spec, input))
    largest = std::max(largest, spec::magnitude(spot.in(input)));
  value_class = largest < 128 ? 0 : largest < spec::Int{1} << 31 ? 1 : 2;
}

Cause::Cause(const Failure& failure)
    : kind(std::stoull(
          content_id(fmt::format("{} {} {}", failure.engine, to_string(failure.verdict), failure.site)),
          nullptr, 16)),
      settled(failure.is_limit() || failure.site.find(" at ") != std::string::npos) {}

Cause::Cause(Judge& judge, const Finding& finding) : Cause(finding.failure) {
  const spec::Spec* spec = judge.setup().whole_spec();
  settled |= spec == nullptr;
  if (settled) return;
  ingredients = Ingredients(*spec, spec::read(*spec, finding.input));
  constexpr auto kCoverage = runner::Variant::coverage;
  if (!judge.has(finding.failure.engine, kCoverage) || runner::stop_requested()) return;
  try {
    for (const runner::Edge& edge :
         judge.engine(finding.failure.engine, kCoverage).run(finding.input, judge.limits(kCoverage)).edges) {
      edges.set(edge.edge % edges.size());
    }
  } catch (const runner::Interrupted&) {
    edges.reset();
  }
}

bool Cause::same_as(const Cause& other) const {
  if (kind != other.kind || settled) return kind == other.kind;
  // Two cases with the same ingredients differ if each needs code that the other does without.
  const size_t apart = std::min((edges & ~other.edges).count(), (other.edges & ~edges).count());
  return ingredients == other.ingredients && apart * 10 <= (edges & other.edges).count();
}

GroupTable::Group* GroupTable::add(const Cause& cause, std::string_view input) {
  size_t twins = 0;
  find([&](const Group& other) {
    twins += other.cause.kind == cause.kind && other.cause.ingredients == cause.ingredients ? 1 : 0;
    return false;
  });
  const size_t place = count_++;
  if (place >= groups_.size()) return nullptr;
  Group& group = groups_[place];
  group.cause = cause;
  // The name is the same in every campaign, so that merged corpora group alike.
  const Ingredients& parts = cause.ingredients;
  content_id(
      fmt::format("{} {} {} {} {}", cause.kind, parts.operations, parts.value_class, parts.size_class, twins))
      .copy(group.name.data(), 8);
  group.least_size = size_of(input);
  group.ready = true;
  return &group;
}

}  // namespace lockstep::fuzz
