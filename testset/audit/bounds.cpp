// The bounds and operations that no test of a group reaches. One counts only with a valid input that does.
#include <fmt/format.h>

#include "generators/draft.hpp"
#include "generators/reach.hpp"
#include "testset/audit/edits.hpp"
#include "testset/audit/inquiry.hpp"
#include "testset/recipes.hpp"

namespace lockstep::testset::audit {
namespace {

using generators::Reach;

/// What some cases hold.
struct Extremes {
  explicit Extremes(const spec::Spec& spec) : reach(spec), values(spec.fields.size(), spec::kNoValues) {}
  Extremes(const spec::Spec& spec, const spec::Case& input) : Extremes(spec) { add(spec, input); }

  void add(const spec::Spec& spec, const spec::Case& input) {
    spec::Builder builder(spec);
    reach.add(builder, input);
    for (const auto& spots : {generators::numbers_of(spec, input), generators::strings_of(spec, input)}) {
      for (const generators::Spot& spot : spots) {
        const spec::Int value = spec.fields[spot.field].measure(spot.in(input));
        values[spot.field].cover({value, value});
      }
    }
  }

  Reach reach;
  std::vector<spec::Range> values;  ///< per field; a string's are its lengths
};

struct Goal {
  int operation = spec::kNone;
  int field = spec::kNone;
  bool upper = false;
  std::optional<spec::Int> value;  ///< where the validator stops before the spec's bound
  bool moves = false;              ///< the validator stops at a place that depends on other values
  std::optional<spec::Case> witness;

  bool is_met(const Extremes& held) const {
    if (field == spec::kNone) return held.reach.rows[operation] > 0;
    if (value) return upper ? held.values[field].high >= *value : held.values[field].low <= *value;
    return (held.reach.bounds[field] & (upper ? Reach::kHigh : Reach::kLow)) != 0;
  }
};

/// Whether a setter would write this number as a bound: it is within 1 of a power of two, or of a number with
/// two significant digits.
bool is_round(spec::Int value) {
  for (const spec::Int step : {0, -1, 1}) {
    spec::Int near = spec::magnitude(value + step);
    if ((near & (near - 1)) == 0) return true;
    while (near % 10 == 0) near /= 10;
    if (near < 100) return true;
  }
  return false;
}

class BoundsCheck {
 public:
  BoundsCheck(Inquiry& inquiry, Arena& arena)
      : inquiry_(inquiry), arena_(arena), spec_(*arena.spec), held_(spec_) {}

  void run() {
    read_tests();
    list_goals();
    for (Goal& goal : goals_) {
      if (goal.field != spec::kNone) push(goal);
    }
    draw_for_the_rest();
    if (inquiry_.problem.lacks_tests) throw std::runtime_error("some tests could not be read");
    join_witnesses();
    for (const Goal& goal : goals_) report(goal);
  }

 private:
  void read_tests() {
    constexpr size_t kMostBases = 3;
    if (spec_.visible)
      throw std::runtime_error("the spec has hidden lines, which a test's file does not show");
    for (const size_t test : inquiry_.by_size(arena_.tests)) {
      runner::throw_if_stopped();
      spec::Case input;
      if (!spec::Reader(spec_).try_read(inquiry_.inputs[test], input))
        throw std::runtime_error("the spec cannot read " + inquiry_.problem.tests[test].name);
      const Reach before = held_.reach;
      held_.add(spec_, input);
      const bool has_new_line =
          std::ranges::any_of(input.rows, [&](const spec::Row& row) { return before.rows[row.node] == 0; });
      if (bases_.size() < kMostBases || has_new_line) bases_.push_back(std::move(input));
    }
  }

  void list_goals() {
    for (const spec::Node& node : spec_.nodes) {
      if (node.is_operation()) goals_.push_back({.operation = node.id});
    }
    for (const spec::Field& field : spec_.fields) {
      const bool listed = !field.words.empty() || !field.choices.empty();
      if (held_.reach.rows[field.node] == 0 || field.is_count || listed || held_.values[field.id].empty())
        continue;
      goals_.push_back({.field = field.id});
      if (field.range.high < spec::kInfinity) goals_.push_back({.field = field.id, .upper = true});
    }
    std::erase_if(goals_, [&](const Goal& goal) { return goal.is_met(held_); });
  }

  bool is_valid(const spec::Case& input) {
    return inquiry_.validate(spec::print(spec_, input), arena_).accepted;
  }

  spec::Int target_of(const Goal& goal) const {
    const spec::Range& range = spec_.fields[goal.field].range;
    return goal.value.value_or(goal.upper ? range.high : range.low);
  }

  /// A valid case that meets the goal. Sets `refused_` if the validator rejects one.
  std::optional<spec::Case> edit_towards(const Goal& goal, std::span<const spec::Case> bases) {
    for (const spec::Case& base : bases) {
      runner::throw_if_stopped();
      auto made = with_value(spec_, base, spec_.fields[goal.field], target_of(goal));
      if (!made || !goal.is_met(Extremes(spec_, *made))) continue;
      if (is_valid(*made)) return made;
      refused_ = true;
    }
    return std::nullopt;
  }

  /// If the validator refuses the spec's bound, as it does in a subtask, bisection finds its own.
  void push(Goal& goal) {
    refused_ = false;
    goal.witness = edit_towards(goal, bases_);
    if (goal.witness || !refused_) return;
    const spec::Range& values = held_.values[goal.field];
    spec::Int good = goal.upper ? values.high : values.low;
    spec::Int bad = target_of(goal);
    for (bool first = true; spec::magnitude(bad - good) > 1; first = false) {
      goal.value = first ? good + (goal.upper ? 1 : -1) : good + (bad - good) / 2;
      auto made = edit_towards(goal, bases_);
      (made ? good : bad) = *goal.value;
      if (made) goal.witness = std::move(made);
    }
    goal.value = good;
    const Words& args = inquiry_.problem.groups[arena_.group].terms.validator_args;
    const auto states_it = [&](const std::string& arg) {
      return ("=" + arg).ends_with("=" + spec::to_string(good));
    };
    // Any other number comes from a condition on several values, and holds for this case alone.
    goal.moves = !is_round(good) && std::ranges::none_of(args, states_it);
    if (!goal.moves) return narrow(spec_.fields[goal.field], goal.upper, good);
    goal.value.reset();
    goal.witness.reset();
  }

  void narrow(const spec::Field& field, bool upper, spec::Int value) {
    if (std::ranges::count(spec_.fields, field.name, &spec::Field::name) > 1) return;
    try {
      arena_.drawn = std::make_shared<const spec::Spec>(arena_.drawn->narrowed(
          fmt::format("{} {} {}", name_of(field), upper ? "<=" : ">=", field.show(value))));
    } catch (const spec::SpecError&) {
      return;  // the validator still sorts the cases, only more slowly
    }
  }

  void draw_for_the_rest() {
    constexpr size_t kRounds = 24;
    const auto is_open = [&](const Goal& goal) { return !goal.witness && !goal.is_met(held_); };
    Recipes recipes(*arena_.drawn, inquiry_.options.seed);
    for (size_t number = 0; number < kRounds && std::ranges::any_of(goals_, is_open); ++number) {
      runner::throw_if_stopped();
      for (const auto& made :
           {recipes.smallest(number), recipes.extreme(number), std::optional(MadeCase{recipes.small(number)}),
            number + 2 >= kRounds ? recipes.full_size(kRounds - 1 - number) : std::nullopt}) {
        if (!made) continue;
        const Extremes held(spec_, made->input);
        for (Goal& goal : goals_) {
          if (is_open(goal) && goal.is_met(held) && is_valid(made->input)) goal.witness = made->input;
        }
      }
    }
  }

  /// So that few new tests reach them all.
  void join_witnesses() {
    for (size_t last = 1; inquiry_.options.adds && last < goals_.size(); ++last) {
      Goal& goal = goals_[last];
      for (size_t earlier = last; goal.witness && goal.field != spec::kNone && earlier-- > 0;) {
        const std::optional<spec::Case>& base = goals_[earlier].witness;
        auto joined = base ? edit_towards(goal, {&*base, 1}) : std::nullopt;
        if (!joined) continue;
        const Extremes before(spec_, *base);
        const Extremes after(spec_, *joined);
        if (std::ranges::any_of(goals_, [&](const Goal& other) {
              return other.witness && other.is_met(before) && !other.is_met(after);
            }))
          continue;
        goal.witness = std::move(joined);
        break;
      }
    }
  }

  static std::string name_of(const spec::Field& field) {
    return field.is_string() ? "|" + field.name + "|" : field.name;
  }

  std::string words_for(const Goal& goal) const {
    if (goal.field == spec::kNone) return "the operation " + spec_.nodes[goal.operation].label;
    const spec::Field& field = spec_.fields[goal.field];
    const spec::Node& line = spec_.nodes[field.node];
    const auto end_of = [&](const Extremes& held) {
      return spec::to_string(goal.upper ? held.values[field.id].high : held.values[field.id].low,
                             field.decimals);
    };
    std::string name = fmt::format("the {} bound of {}{}", goal.upper ? "upper" : "lower",
                                   line.is_operation() ? line.label + "'s " : "", name_of(field));
    if (!goal.witness || !field.moving_bounds.empty()) return name;
    const std::string further = end_of(Extremes(spec_, *goal.witness));
    return fmt::format(
        "{}: the tests go {} to {}, and {}", name, goal.upper ? "up" : "down", end_of(held_),
        inquiry_.description.complete ? further + " is valid" : "the validator accepts " + further);
  }

  void report(const Goal& goal) {
    if (goal.is_met(held_)) return;
    const std::string place = arena_.name.empty() ? "" : " of " + arena_.name;
    if (!goal.witness)
      return inquiry_.skip(words_for(goal) + place,
                           goal.moves
                               ? "the validator ties it to other values, in a way that the spec does not say"
                               : "no test reaches it, and no valid input was found that does");
    const std::string input = spec::print(spec_, *goal.witness);
    if (!witnesses_.contains(input)) witnesses_[input] = vouch(inquiry_, arena_, input);
    const size_t hole = inquiry_.add({.kind = HoleKind::bound_unreached,
                                      .message = fmt::format("no test{} reaches {}", place, words_for(goal)),
                                      .group = arena_.name,
                                      .input = input,
                                      .witness = witnesses_[input]});
    inquiry_.closers[hole] = [goal, &arena = arena_](const NewTest& test) {
      spec::Case read;
      return (test.group == arena.group || arena.name.empty()) &&
             spec::Reader(*arena.spec).try_read(test.input, read) && goal.is_met(Extremes(*arena.spec, read));
    };
  }

  Inquiry& inquiry_;
  Arena& arena_;
  const spec::Spec& spec_;
  Extremes held_;  ///< by the group's tests
  std::vector<spec::Case> bases_;
  std::vector<Goal> goals_;
  std::map<std::string, std::optional<Witness>> witnesses_;
  bool refused_ = false;
};

}  // namespace

void find_unreached_bounds(Inquiry& inquiry, size_t arena) {
  BoundsCheck(inquiry, inquiry.arenas[arena]).run();
}

}  // namespace lockstep::testset::audit
