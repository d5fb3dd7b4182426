#include "testset/selection.hpp"

#include <cmath>
#include <set>

#include "generators/roles.hpp"

namespace lockstep::testset {
namespace {

// What is known outranks what is guessed. The guesses are on the scale of merit_at(), so that spare
// places go to full-size and crowded tests at about two to one.
constexpr Cover::Worth kGroupHasTest{1e10};
constexpr Cover::Worth kOrdered{1e9};
constexpr Cover::Worth kDefeatsWrong{1e8, 1e6, 2};
constexpr Cover::Worth kDefeatsWrongInGroup{2000};
constexpr Cover::Worth kLargestSize{2e4};
constexpr Cover::Worth kSmallestSize{300};
constexpr Cover::Worth kSmallestCase{100};
constexpr Cover::Worth kOtherBound{200};
constexpr Cover::Worth kDefeatsMutant{1000, 8, 3};
constexpr Cover::Worth kDefeatsElusiveMutant{1000, 40, 3};
constexpr Cover::Worth kRecord{60};
constexpr Cover::Worth kEdge{40};
constexpr double kEmptyAnswer = -90;  // it checks little, and judges' tools warn of it
constexpr double kCrowded = 200;
constexpr size_t kFewestCrowded = 150;  // bytes
constexpr double kAllEdgeCounts = 300;
constexpr double kAllEdgesInSmallTests = 300;

std::vector<std::string_view> answer_tokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;
       at += tokens.back().size())
    tokens.push_back(text.substr(at, text.find_first_of(" \t\r\n", at) - at));
  return tokens;
}

/// An answer that is always the same hides what went wrong on the way to it.
double variety(std::string_view answer) {
  const std::vector<std::string_view> tokens = answer_tokens(answer);
  size_t changes = 0;
  for (size_t i = 1; i < tokens.size(); ++i) changes += tokens[i] != tokens[i - 1] ? 1 : 0;
  return std::log2(1.0 + static_cast<double>(changes));
}

class Selector {
 public:
  Selector(const Pool& pool, const std::deque<Opponent>& opponents)
      : pool_(pool), opponents_(opponents), common_(pool.size()) {
    for (const Group& group : pool.groups()) {
      if (group.spec) roles_.emplace_back(*group.spec);
    }
    add_edges();
    add_record("input", [](const Candidate& c) { return static_cast<double>(c.input.size()); });
    add_record("answer", [](const Candidate& c) { return static_cast<double>(c.answer.size()); });
    add_record("time", [](const Candidate& c) { return c.seconds; });
    add_record("memory", [](const Candidate& c) { return static_cast<double>(c.memory); });
    for (size_t index = 0; index < pool.size(); ++index) {
      for (const size_t group : pool[index].groups) offer(index, group);
    }
  }

  Cover cover;

 private:
  /// A test that runs a rare edge many times has that many chances at a slip there.
  void add_edges() {
    std::set<uint32_t> all;
    for (size_t index = 0; index < pool_.size(); ++index) {
      for (const runner::Edge& edge : pool_[index].edges) all.insert(edge.edge);
    }
    const auto edges = static_cast<double>(all.size());
    for (size_t index = 0; index < pool_.size(); ++index) {
      for (const auto [edge, count] : pool_[index].edges) {
        const std::string name = "edge " + std::to_string(edge);
        std::vector<size_t>& goals = common_[index];
        goals.push_back(cover.goal(name, kEdge));
        if (pool_[index].family == Family::small)
          goals.push_back(cover.goal(name + " small", {kAllEdgesInSmallTests / edges}));
        for (int level = 1; level < 6 && count >> (2 * level) > 0; ++level)
          goals.push_back(cover.goal(name + " x" + std::to_string(level), {kAllEdgeCounts / edges}));
      }
    }
  }

  void add_record(const std::string& name, double (*measure)(const Candidate&)) {
    double most = 0;
    for (size_t index = 0; index < pool_.size(); ++index) most = std::max(most, measure(pool_[index]));
    for (size_t index = 0; index < pool_.size(); ++index) {
      if (measure(pool_[index]) >= 0.98 * most) common_[index].push_back(cover.goal("most " + name, kRecord));
    }
  }

  void offer(size_t index, size_t group) {
    const Candidate& candidate = pool_[index];
    Cover::Choice choice{
        index,          group,         candidate.input.size() + candidate.answer.size(), candidate.merit,
        common_[index], candidate.kin, std::hash<std::string>()(candidate.answer)};
    const auto meets = [&](const std::string& name, Cover::Worth worth) {
      choice.goals.push_back(cover.goal(name, worth));
    };
    const std::string here = " in group " + std::to_string(group);
    meets("a test" + here, kGroupHasTest);
    if (candidate.family == Family::ordered) meets("ordered " + std::to_string(index), kOrdered);
    if (candidate.family == Family::crowded && candidate.input.size() >= kFewestCrowded) {
      // A single number shows far fewer of its coincidences than many answers do.
      const double worth =
          (variety(candidate.answer) > 1 ? kCrowded : kCrowded / 2) /
          static_cast<double>(group == pool_.widest() && roles_.size() > 1 ? 2 : roles_.size());
      meets("crowded" + here, {2 * worth, worth, SIZE_MAX});
      choice.merit += variety(candidate.answer) / 2;
    }
    if (candidate.answer.empty()) choice.merit = std::min(choice.merit, 0.0) + kEmptyAnswer;
    const spec::Spec* const spec = pool_.groups()[group].spec.get();
    bool smallest = spec != nullptr;
    for (const spec::Field& field :
         spec != nullptr ? std::span(spec->fields) : std::span<const spec::Field>()) {
      const bool axis = roles_[group][field.id].is_axis();
      const std::string name = std::to_string(field.id) + here;
      smallest &= !axis || candidate.reached[field.id].high <= field.range.low;
      if (candidate.reached[field.id].high == field.range.high)
        meets("high " + name, axis ? kLargestSize : kOtherBound);
      if (candidate.reached[field.id].low == field.range.low)
        meets("low " + name, axis ? kSmallestSize : kOtherBound);
    }
    if (smallest) meets("smallest", kSmallestCase);
    for (size_t i = 0; i < opponents_.size(); ++i) {
      if (!opponents_[i].mark(index).failure) continue;
      const std::string name = "defeats " + std::to_string(i);
      if (opponents_[i].role == Record::Role::mutant)
        meets(name, opponents_[i].is_elusive() ? kDefeatsElusiveMutant : kDefeatsMutant);
      if (opponents_[i].role != Record::Role::wrong) continue;
      meets(name, kDefeatsWrong);
      meets(name + here,
            std::ranges::count(opponents_[i].must_fail, group) > 0 ? kDefeatsWrong : kDefeatsWrongInGroup);
    }
    cover.offer(std::move(choice));
  }

  const Pool& pool_;
  const std::deque<Opponent>& opponents_;
  std::vector<generators::Roles> roles_;
  std::vector<std::vector<size_t>> common_;  ///< per candidate: the goals that it meets in any group
};

}  // namespace

std::vector<Cover::Choice> select_tests(const Pool& pool, const std::deque<Opponent>& opponents, size_t most,
                                        size_t most_bytes) {
  return Selector(pool, opponents).cover.pick(most, most_bytes);
}

}  // namespace lockstep::testset
