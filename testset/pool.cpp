#include "testset/pool.hpp"

namespace lockstep::testset {
namespace {

fuzz::Setup reference_on_trial(fuzz::Setup setup) {
  setup.engines = {setup.reference.value()};
  setup.reference.reset();
  return setup;
}

std::vector<spec::Range> values_reached(const spec::Spec& spec, const spec::Case& input) {
  std::vector<spec::Range> reached(spec.fields.size(), spec::kNoValues);
  for (const spec::Row& row : input.rows) {
    const spec::Node& line = spec.nodes[row.node];
    for (int i = 0; line.is_line() && i < line.field_count; ++i) {
      const spec::Field& field = spec.fields[line.first_field + i];
      std::span<const spec::Int> cells(&input.cells[row.first_cell + i], 1);
      if (field.is_array())
        cells = std::span(input.elements)
                    .subspan(spec::Span::of(cells[0]).offset, spec::Span::of(cells[0]).length);
      for (const spec::Int cell : cells) {
        const spec::Int value = field.is_string() ? spec::Int{spec::Span::of(cell).length} : cell;
        reached[field.id].cover({value, value});
      }
    }
  }
  return reached;
}

}  // namespace

Pool::Pool(const fuzz::Setup& setup, std::vector<Group> groups, const fuzz::Warn& warn)
    : setup_(reference_on_trial(setup)), judge_(setup_), groups_(std::move(groups)) {
  judge_.warn = warn;
  for (size_t group = 0; group < groups_.size(); ++group) {
    if (groups_[group].spec->narrowing.size() <= groups_[widest_].spec->narrowing.size()) widest_ = group;
  }
}

bool Pool::counts_edges() const {
  return setup_.engines[0].supports(runner::Variant::coverage) &&
         setup_.engines[0].ready(runner::Variant::coverage);
}

std::optional<size_t> Pool::add(Candidate candidate, std::optional<size_t> home) {
  const bool sample = candidate.family == Family::sample;
  spec::Case input;
  for (size_t group = 0; group < groups_.size() && !sample; ++group) {
    const bool barred = home && *home != group && candidate.is_large();
    spec::Case read;
    if (barred || !spec::Reader(*groups_[group].spec).try_read(candidate.input, read)) continue;
    candidate.groups.push_back(group);
    input = std::move(read);
  }
  if (sample ? !spec::Reader(*setup_.whole_spec()).try_read(candidate.input, input)
             : candidate.groups.empty())
    return std::nullopt;
  candidate.input = spec::print(*setup_.spec, input);
  if (const auto known = by_input_.find(candidate.input); known != by_input_.end()) return known->second;
  if (!judge_.admits(candidate.input)) return std::nullopt;
  candidate.reached = values_reached(*setup_.spec, input);

  ++cases;
  runner::Outcome outcome = judge_.engine(0).run_fresh(candidate.input, setup_.limits);
  if (!outcome.ok()) {
    check(candidate.input, outcome);
    return std::nullopt;
  }
  candidate.answer = std::move(outcome.output);
  candidate.seconds = outcome.cpu_seconds;
  candidate.memory = outcome.peak_memory;
  if (counts_edges() && !candidate.is_large())
    candidate.edges = judge_.engine(0, runner::Variant::coverage)
                          .run(candidate.input, judge_.limits(runner::Variant::coverage))
                          .edges;
  bytes_ += candidate.input.size() + candidate.answer.size();
  const size_t index = candidates_.size();
  by_input_[candidates_.emplace_back(std::move(candidate)).input] = index;
  return index;
}

void Pool::check(std::string_view input, const runner::Outcome& outcome, const fuzz::Answer& trusted) {
  const std::optional<fuzz::Failure> suspicion =
      judge_.assess(0, runner::Variant::plain, input, outcome, trusted);
  if (!suspicion) return;
  if (std::optional<fuzz::Failure> failure = judge_.confirm(input, *suspicion))
    throw ReferenceFault(std::string(input), std::move(*failure));
}

void Pool::audit(size_t index) {
  constexpr double kOracleSeconds = 2;
  Candidate& candidate = candidates_[index];
  if (!setup_.oracle) return;
  const fuzz::Answer trusted = judge_.answer(candidate.input, kOracleSeconds);
  const runner::Outcome outcome{.output = candidate.answer};
  check(candidate.input, outcome, trusted);
  candidate.oracle_agrees =
      trusted.source == fuzz::Answer::Source::oracle && !grade(candidate.input, trusted.text, outcome);
}

std::optional<fuzz::Failure> Pool::grade(std::string_view input, const std::string& answer,
                                         const runner::Outcome& outcome) {
  if (outcome.ok() && outcome.output == answer && !setup_.checker) return std::nullopt;
  return judge_.assess(0, runner::Variant::plain, input, outcome, {fuzz::Answer::Source::reference, answer});
}

}  // namespace lockstep::testset
