#include "testset/pool.hpp"

#include "testset/cores.hpp"

namespace lockstep::testset {
namespace {

fuzz::Setup reference_on_trial(fuzz::Setup setup, const Options& options) {
  setup.replay_command = options.reference_replay;
  setup.replay_names_engine = false;
  setup.run.either_way = true;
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
        const spec::Int value = field.measure(cell);
        reached[field.id].cover({value, value});
      }
    }
  }
  return reached;
}

/// Of about one length, and with the same text at nearly every place that is looked at.
bool are_nearly_same(std::string_view a, std::string_view b) {
  constexpr size_t kPlaces = 100;
  constexpr size_t kMostDifferent = 3;
  const size_t size = std::min(a.size(), b.size());
  if (size < kPlaces || std::max(a.size(), b.size()) > size + size / 50) return false;
  // Counted from the end too, since a longer number early on moves all the rest.
  return std::ranges::any_of(std::array{false, true}, [&](bool from_end) {
    size_t different = 0;
    for (size_t place = 0; place < kPlaces && different <= kMostDifferent; ++place) {
      const size_t at = place * size / kPlaces;
      const size_t width = std::clamp<size_t>(size / kPlaces, 1, 256);
      const auto part = [&](std::string_view text) {
        return text.substr(at + (from_end ? text.size() - size : 0), width);
      };
      different += part(a) == part(b) ? 0 : 1;
    }
    return different <= kMostDifferent;
  });
}

struct Figures {
  Family family;
  double merit;
  double seconds;
  uint64_t memory;
  size_t recipe;
};

std::string to_bytes(const Candidate& candidate) {
  std::string bytes;
  for (const std::string* text : {&candidate.input, &candidate.origin, &candidate.answer})
    fuzz::append_part(bytes, *text);
  append_values<Figures>(
      bytes, {{candidate.family, candidate.merit, candidate.seconds, candidate.memory, candidate.recipe}});
  append_values(bytes, candidate.groups);
  append_values(bytes, candidate.reached);
  append_values(bytes, candidate.edges);
  return bytes;
}

Candidate from_bytes(std::string_view bytes) {
  Candidate made;
  for (std::string* text : {&made.input, &made.origin, &made.answer}) *text = fuzz::take_part(bytes).value();
  const Figures figures = take_values<Figures>(bytes).at(0);
  std::tie(made.family, made.merit, made.seconds, made.memory, made.recipe) =
      std::tie(figures.family, figures.merit, figures.seconds, figures.memory, figures.recipe);
  made.groups = take_values<size_t>(bytes);
  made.reached = take_values<spec::Range>(bytes);
  made.edges = take_values<runner::Edge>(bytes);
  return made;
}

}  // namespace

Pool::Pool(const fuzz::Setup& setup, std::vector<Group> groups, const Options& options)
    : given_(setup),
      options_(options),
      setup_(reference_on_trial(setup, options)),
      judge_(setup_),
      groups_(std::move(groups)) {
  judge_.journal.warn = options.warn;
  judge_.journal.note = options.note;
  for (size_t group = 1; group < groups_.size(); ++group) {
    if (groups_[group].spec->narrowing.size() <= groups_[widest_].spec->narrowing.size()) widest_ = group;
  }
}

bool Pool::counts_edges() const {
  return setup_.engines[0].supports(runner::Variant::coverage) &&
         setup_.engines[0].ready(runner::Variant::coverage);
}

bool Pool::place(Candidate& candidate, std::optional<size_t> home) const {
  const bool sample = candidate.family == Family::sample;
  if (!setup_.spec) {
    if (!sample) candidate.groups = {0};
    return !fuzz::is_blank(candidate.input);
  }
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
    return false;
  candidate.input = spec::print(*setup_.spec, input);
  candidate.reached = values_reached(*setup_.spec, input);
  return true;
}

bool Pool::examine(Candidate& candidate) {
  if (!judge_.admits(candidate.input, candidate.family == Family::sample) ||
      !run_reference(candidate.input, {.fresh_runs = 1}))
    return false;
  const runner::Outcome& outcome = judge_.last_outcome();
  candidate.answer = reference_answer(candidate.input);
  candidate.seconds = outcome.cpu_seconds;
  candidate.memory = outcome.peak_memory;
  // With an oracle, the judge leaves an output that it cannot answer alone.
  if (setup_.oracle && judge_.question(candidate.input, {fuzz::Answer::Source::reference, candidate.answer}))
    throw std::runtime_error(setup_.tally->text_of(fuzz::Doubt::answer_rejected));
  if (counts_edges() && !candidate.is_large())
    candidate.edges = judge_.engine(0, runner::Variant::coverage)
                          .run(candidate.input, judge_.limits(runner::Variant::coverage))
                          .edges;
  return true;
}

size_t Pool::keep(Candidate candidate) {
  if (const auto known = by_input_.find(candidate.input); known != by_input_.end()) return known->second;
  const size_t index = candidate.kin = candidates_.size();
  for (size_t other = 0; other < index && candidate.kin == index; ++other) {
    if (candidates_[other].kin == other && are_nearly_same(candidates_[other].input, candidate.input))
      candidate.kin = other;
  }
  bytes_ += candidate.input.size() + candidate.answer.size();
  by_input_[candidates_.emplace_back(std::move(candidate)).input] = index;
  return index;
}

std::optional<size_t> Pool::add(Candidate candidate, std::optional<size_t> home) {
  if (!place(candidate, home) || (!by_input_.contains(candidate.input) && !examine(candidate))) return {};
  return keep(std::move(candidate));
}

size_t Pool::add_all(size_t count, const Timer& timer, const std::function<Proposal(size_t)>& propose) {
  const auto add_here = [&](size_t index) {
    if (Proposal proposal = propose(index)) add(std::move(proposal->first), proposal->second);
  };
  if (options_.jobs == 1) {
    size_t index = 0;
    for (; index < count && !timer.expired(); ++index) add_here(index);
    return index;
  }
  const auto make_task = [&]() -> Task {
    return [&, own = std::make_shared<Pool>(given_, groups_, options_)](size_t index) {
      Proposal proposal = propose(index);
      const bool is_new = proposal && place(proposal->first, proposal->second) &&
                          !by_input_.contains(proposal->first.input) && own->examine(proposal->first);
      return is_new ? to_bytes(proposal->first) : "";
    };
  };
  return spread(options_.jobs, count, timer, make_task,
                [&](size_t index, std::optional<std::string_view> result) {
                  if (!result) return add_here(index);
                  if (!result->empty()) keep(from_bytes(*result));
                });
}

std::string Pool::reference_answer(std::string_view input) {
  // Without an oracle, a checker holds what the interactor leaves against what it left for the reference.
  return setup_.interactor && (setup_.oracle || !setup_.checker) ? judge_.answer_file(input)
                                                                 : judge_.last_outcome().output;
}

bool Pool::run_reference(std::string_view input, fuzz::Request request) {
  constexpr double kAnswerFileSeconds = 2;
  if (setup_.interactor) request.oracle_seconds = kAnswerFileSeconds;
  last_ = judge_.judge(input, request);
  if (last_.failed()) throw ReferenceFault(std::string(input), last_.failures[0]);
  if (const auto doubt = setup_.tally->unresolved()) throw std::runtime_error(setup_.tally->text_of(*doubt));
  if (last_.undecided && last_.undecided->doubt == fuzz::Doubt::unrepeated)
    throw std::runtime_error("the reference's answers cannot be relied on: " +
                             setup_.tally->text_of(fuzz::Doubt::unrepeated));
  return judge_.last_outcome().ok();
}

void Pool::audit(size_t index) {
  constexpr double kOracleSeconds = 2;
  Candidate& candidate = candidates_[index];
  if (!setup_.oracle || setup_.interactor) return;
  const fuzz::Answer trusted = judge_.answer(candidate.input, kOracleSeconds);
  if (trusted.trouble) judge_.journal.raise(*trusted.trouble, candidate.input);
  if (!trusted) return;
  run_reference(candidate.input, {.answers = {&trusted, 1}, .fresh_runs = 1});
  if (!last_.agreed()) return;
  // What is written is the answer of an earlier run.
  candidate.oracle_agrees = !fuzz::failure_in(
      judge_.assess(0, runner::Variant::plain, candidate.input, {.output = candidate.answer}, trusted));
  if (!candidate.oracle_agrees && !fuzz::failure_in(judge_.assess(0, runner::Variant::plain, candidate.input,
                                                                  judge_.last_outcome(), trusted)))
    throw std::runtime_error("the reference's answer to a test differs from run to run; " +
                             judge_.journal.keep(candidate.input));
}

fuzz::Setup Pool::setup_for(const runner::Program& program) const {
  fuzz::Setup setup = setup_;
  setup.reference = std::exchange(setup.engines[0], program);
  if (!setup.interactor) setup.oracle.reset();
  setup.run.either_way = false;
  // A judge sees only what the plain build does, and knows of no other program.
  setup.sanitize = setup.excuses_shared_limits = false;
  return setup;
}

}  // namespace lockstep::testset
