// Subtasks, and their points.
#include <cmath>

#include "generators/generator.hpp"
#include "testset/testset.hpp"

namespace lockstep::testset {

std::vector<Group> groups_of(const std::shared_ptr<const spec::Spec>& spec, bool subtasks,
                             std::vector<LostGroup>& lost) {
  if (!spec || !subtasks || spec->subtasks().empty()) return {{"", 100, spec}};
  double left = 100;
  double unpriced = 0;
  for (const spec::Subtask& subtask : spec->subtasks()) subtask.points ? left -= *subtask.points : ++unpriced;
  std::vector<Group> groups;
  for (const spec::Subtask& subtask : spec->subtasks()) {
    const double points = subtask.points ? *subtask.points : std::floor(std::max(left, 0.0) / unpriced--);
    if (!subtask.points) left -= points;
    try {
      const auto own = std::make_shared<const spec::Spec>(spec->subtask(subtask.name));
      spec::Case any;
      generators::Generator(*own).generate(generators::Size::tiny, 0, 0, any);
      groups.push_back({subtask.name, points, own});
    } catch (const spec::SpecError& error) {
      lost.push_back({subtask.name, error.what()});
    }
  }
  if (groups.empty()) throw std::runtime_error("no subtask has a valid case: " + lost[0].why);
  return groups;
}

void TestSet::drop_empty_groups() {
  if (std::ranges::none_of(tests, [](const Test& test) { return test.group.has_value(); }))
    throw std::runtime_error("no valid test was found");
  for (size_t group = groups.size(); group-- > 0;) {
    if (std::ranges::count(tests, std::optional(group), &Test::group) > 0) continue;
    lost.push_back({groups[group].name, "no valid test was found"});
    groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(group));
    for (Test& test : tests) {
      if (test.group && *test.group > group) --*test.group;
    }
  }
}

double TestSet::total_points() const {
  double total = 0;
  for (const Group& group : groups) total += group.points;
  return total;
}

double TestSet::score(const Record& record) const {
  std::vector<bool> failed(groups.size());
  for (size_t i = 0; i < tests.size(); ++i) {
    if (record.marks[i].failure && (tests[i].group || !has_subtasks()))
      failed[tests[i].group.value_or(0)] = true;
  }
  double points = 0;
  for (size_t group = 0; group < groups.size(); ++group) points += failed[group] ? 0 : groups[group].points;
  return points;
}

}  // namespace lockstep::testset
