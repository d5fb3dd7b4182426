#include "testset/recipes.hpp"

#include "generators/draft.hpp"

namespace lockstep::testset {
namespace {

using generators::Profile;
using generators::Size;
using generators::Style;

/// Follows a profile whose habits and operation mix are drawn afresh every so often. Sizes, reaches and
/// shapes stay, so that the stretches act on the same state.
class ChangingFollower : public generators::Follower {
 public:
  ChangingFollower(const spec::Spec& spec, const generators::Roles& roles, Profile profile, uint64_t stretch)
      : Follower(spec, roles), roles_(roles), present_(std::move(profile)), stretch_(stretch) {
    follow(present_);
  }

  spec::Int value(spec::Walk& walk, const spec::Field& field, const spec::Offer& offer,
                  int attempt) override {
    if (walk.random.one_in(stretch_)) redraw(walk);
    return Follower::value(walk, field, offer, attempt);
  }

 private:
  void redraw(spec::Walk& walk) {
    generators::draw_profile(Style::swarm, {walk.spec, roles_, Size::small, walk.random}, next_);
    present_.noise = next_.noise;
    for (size_t id = 0; id < next_.fields.size(); ++id) {
      generators::FieldPattern& own = present_.fields[id];
      own.text = next_.fields[id].text;
      if (roles_.fields[id].is_axis()) continue;
      own.habit = next_.fields[id].habit;
      own.seed = next_.fields[id].seed;
    }
    for (size_t id = 0; id < next_.nodes.size(); ++id) {
      generators::NodePattern& own = present_.nodes[id];
      own.phases = next_.nodes[id].phases;
      own.span = next_.nodes[id].span;
      if (own.shape == 0) own.echo = next_.nodes[id].echo;
    }
  }

  const generators::Roles& roles_;
  Profile present_;
  Profile next_;
  uint64_t stretch_;
};

/// The only repeat, if its rounds have sizes of their own or span several lines, and share no state.
int repeat_of_tests(const spec::Spec& spec) {
  const std::vector<int>& top = spec.nodes[0].children;
  if (top.size() != 2 || !spec.nodes[top[0]].is_line() || spec.nodes[top[0]].field_count != 1)
    return spec::kNone;
  const spec::Node& repeat = spec.nodes[top[1]];
  return repeat.is_repeat() && repeat.operations.empty() && repeat.count.driver != spec::kNone ? repeat.id
                                                                                               : spec::kNone;
}

}  // namespace

Recipes::Recipes(const spec::Spec& spec, uint64_t seed)
    : spec_(spec), seed_(seed), generator_(spec), tests_(repeat_of_tests(spec)) {}

std::optional<MadeCase> Recipes::follow(Style style, uint64_t turn, const std::string& lead, uint64_t take) {
  spec::Random random(spec::Random(seed_ + static_cast<uint64_t>(style)).next() + turn);
  Profile profile;
  generators::draw_profile(style, {spec_, generator_.roles(), Size::max, random, turn}, profile);
  MadeCase made{
      {}, lead.ends_with(": ") ? lead + generators::describe(spec_, generator_.roles(), profile) : lead};
  for (generators::FieldPattern& pattern : profile.fields) pattern.seed += take << 32;
  return generator_.follow(profile, random.next() + take, made.input) ? std::optional(std::move(made))
                                                                      : std::nullopt;
}

std::optional<MadeCase> Recipes::smallest(size_t number) {
  return follow(Style::smallest, number, "smallest: every size at its lower bound");
}

std::optional<MadeCase> Recipes::extreme(size_t number) { return follow(Style::sparse, number, "bounds: "); }

std::optional<MadeCase> Recipes::full_size(size_t number, uint64_t take) {
  const auto [style, turn] = generators::test_series().at(number);
  if (number > 0) return follow(style, turn, "full size: ", take);
  MadeCase made{{}, "full size: random, with some extremes"};
  generator_.generate(generators::test_series(), Size::max, seed_, number, made.input);
  return made;
}

std::optional<MadeCase> Recipes::crowded(size_t number) {
  spec::Random random(spec::Random(seed_).next() + number);
  Profile profile;
  generators::draw_profile(Style::crowded, {spec_, generator_.roles(), Size::small, random, number}, profile);
  ChangingFollower follower(spec_, generator_.roles(), profile, uint64_t{16} << random.below(7));
  spec::Builder builder(spec_);
  builder.max_items = static_cast<size_t>(16 * profile.items);
  MadeCase made{{}, "crowded: many rows on small dimensions, with changing habits"};
  return builder.build(made.input, follower, random.next()) ? std::optional(std::move(made)) : std::nullopt;
}

spec::Case Recipes::small(uint64_t number) {
  constexpr Size kSizes[] = {Size::small,  Size::values, Size::tiny, Size::small,
                             Size::values, Size::wide,   Size::small};
  spec::Case input;
  generator_.generate(number % 32 == 31 ? Size::medium : kSizes[number % std::size(kSizes)], seed_, number,
                      input);
  return input;
}

std::optional<MadeCase> Recipes::pack(const std::vector<spec::Case>& inputs) {
  if (!can_pack() || inputs.size() < 2) return std::nullopt;
  const spec::Int most = spec_.fields[spec_.nodes[tests_].count.driver].range.high;
  spec::Case packed = inputs[0];
  spec::Int rounds = generators::runs_of(spec_, packed)[0].rounds();
  size_t count = 1;
  for (; count < inputs.size(); ++count) {
    rounds += generators::runs_of(spec_, inputs[count])[0].rounds();
    if (rounds > most) break;
    generators::copy_rows(spec_, inputs[count], 1, inputs[count].rows.size(), packed, packed.rows.size());
  }
  if (!spec::Builder(spec_).repair(packed)) return std::nullopt;
  return MadeCase{std::move(packed), "packed: " + std::to_string(count) + " small cases in one"};
}

}  // namespace lockstep::testset
