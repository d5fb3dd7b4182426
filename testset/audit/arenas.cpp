// Which groups can take new tests. A test in a subtask whose constraints are unknown might break them.
#include "testset/audit/inquiry.hpp"

namespace lockstep::testset::audit {
namespace {

/// "3" for "group03", and for "02-subtask3".
std::string_view closing_number(std::string_view name) {
  name.remove_prefix(name.find_last_not_of("0123456789") + 1);
  return name.substr(name.empty() ? 0 : std::min(name.find_first_not_of('0'), name.size() - 1));
}

const spec::Subtask* subtask_of(const spec::Spec& spec, const TestGroup& group) {
  const std::string name = Path(group.name).filename();
  const Words& args = group.terms.validator_args;
  const auto stated = std::ranges::find(args, "--subtask");
  const std::function<bool(const std::string&)> tests[] = {
      [&](const std::string& own) { return args.end() - stated > 1 && stated[1] == own; },
      [&](const std::string& own) { return name == own; },
      [&](const std::string& own) { return name.ends_with("-" + own) || name.ends_with("_" + own); },
      [&](const std::string& own) { return closing_number(name) == own; }};
  for (const auto& test : tests) {
    const auto found = std::ranges::find_if(spec.subtasks(), test, &spec::Subtask::name);
    if (found != spec.subtasks().end()) return &*found;
  }
  return nullptr;
}

}  // namespace

std::shared_ptr<const spec::Spec> spec_of(const Inquiry& inquiry, const TestGroup& group) {
  const std::shared_ptr<const spec::Spec>& whole = inquiry.description.spec;
  const spec::Subtask* const subtask = group.sample ? nullptr : subtask_of(*whole, group);
  return subtask == nullptr ? whole : std::make_shared<const spec::Spec>(whole->subtask(subtask->name));
}

void find_arenas(Inquiry& inquiry) {
  const Problem& problem = inquiry.problem;
  // Polygon names the group to every validator, whether or not that asks.
  const bool reads_args =
      inquiry.programs.validates() && (problem.convention.protocol == runner::Protocol::kattis ||
                                       inquiry.programs.validator_mentions("group"));
  std::vector<size_t> longest;
  std::vector<Arena> all;
  for (size_t index = 0; index < problem.groups.size(); ++index) {
    const TestGroup& group = problem.groups[index];
    if (group.sample) continue;
    const auto spec = spec_of(inquiry, group);
    all.push_back({index, group.name, group.tests, spec, spec != inquiry.description.spec, spec});
    if (const std::vector<size_t> tests = inquiry.by_size(group.tests); !tests.empty())
      longest.push_back(tests.back());
  }
  // How many groups' longest tests it would take, and how long its own are.
  std::map<size_t, std::tuple<size_t, size_t, size_t>> width;
  for (const Arena& arena : all) {
    spec::Case scratch;
    const auto takes = [&](size_t test) {
      return (!arena.is_subtask || spec::Reader(*arena.spec).try_read(inquiry.inputs[test], scratch)) &&
             inquiry.validate(inquiry.inputs[test], arena).accepted;
    };
    const std::vector<size_t> own = inquiry.by_size(arena.tests);
    const size_t bytes = own.empty() ? 0 : inquiry.inputs[own.back()].size();
    width[arena.group] = {all.size() > 1 ? std::ranges::count_if(longest, takes) : 0,
                          problem.scored ? 0 : bytes, arena.group};
  }
  std::ranges::sort(all, std::greater(), [&](const Arena& arena) { return width[arena.group]; });

  for (Arena& arena : all) {
    const Terms& terms = problem.groups[arena.group].terms;
    const auto is_alike = [&](const Arena& other) {
      return !other.is_subtask && (!reads_args || problem.groups[other.group].terms.validates_like(terms));
    };
    const bool known = arena.is_subtask || (std::ranges::none_of(inquiry.arenas, is_alike) &&
                                            (reads_args || inquiry.arenas.empty()));
    if (!problem.scored && inquiry.arenas.empty())
      std::tie(arena.name, arena.tests) = std::tuple("", inquiry.all_tests());
    if (known) {
      inquiry.arenas.push_back(std::move(arena));
    } else if (problem.scored) {
      inquiry.skip("the bounds of " + arena.name + ", and new inputs for it",
                   "neither a subtask of the spec nor the validator's arguments tell its constraints");
    }
  }
}

}  // namespace lockstep::testset::audit
