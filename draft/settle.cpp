#include "draft/settle.hpp"

#include <algorithm>

#include "draft/writer.hpp"
#include "generators/follower.hpp"
#include "generators/profiles/styles.hpp"
#include "spec/text.hpp"

namespace lockstep::draft {
namespace {

using Conditions = std::vector<Condition>;

/// The work of checking candidates, in bytes of samples read. Past the limit, what is unchecked counts as
/// failed.
constexpr size_t kMostWork = 8 * kMostSampleBytes;
constexpr size_t kWorkPerCondition = 2000;

std::optional<spec::Spec> parsed(const std::string& text) {
  try {
    return spec::Spec::parse(text);
  } catch (const spec::SpecError&) {
    return std::nullopt;
  }
}

bool reads_all(const spec::Spec& spec, const std::vector<Sample>& samples) {
  spec::Reader reader(spec);
  spec::Case input;
  return std::all_of(samples.begin(), samples.end(),
                     [&](const Sample& sample) { return reader.try_read(sample.input, input); });
}

/// Generator::generate would go on to full size for a spec that has no small case.
bool has_small_case(const spec::Spec& spec) {
  constexpr int kTries = 8;
  constexpr size_t kMostItems = 3000;
  spec::Random random(1);
  const generators::Roles roles(spec);
  generators::Follower follower(spec, roles);
  spec::Builder builder(spec);
  builder.max_items = kMostItems;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    generators::Profile profile;
    const auto size = attempt % 2 == 0 ? generators::Size::tiny : generators::Size::small;
    generators::draw_profile(generators::Style::swarm, {spec, roles, size, random}, profile);
    follower.follow(profile);
    spec::Case input;
    if (builder.build(input, follower, random.next())) return true;
  }
  return false;
}

class Settler {
 public:
  Settler(Reading& reading, const Fit& fit, const std::vector<Sample>& samples)
      : reading_(reading), samples_(samples), guesses_(guesses_for(reading.layout, fit)) {
    if (reading.is_inferred) hunches_ = hunches_for(reading.layout, fit);
  }

  bool run() {
    Conditions& stated = reading_.conditions;
    if (!works(with_types(stated)) && !works(with_guesses(stated)) && !drop_obstacles()) return false;
    follow_hunches();
    Conditions all = fewest_guesses(stated);
    if (!generates(all)) drop_unbuildable(all);
    stated = all;
    tidy(stated);
    if (!accepts(write_lines(reading_.layout, stated), samples_)) stated = std::move(all);
    return true;
  }

 private:
  std::optional<spec::Spec> compile(const Conditions& conditions) const {
    return parsed(write_lines(reading_.layout, conditions));
  }

  bool works(const Conditions& conditions) {
    if (work_ > kMostWork) return false;
    work_ += kWorkPerCondition * (conditions.size() + 1);
    for (const Sample& sample : samples_) work_ += sample.input.size();
    const auto spec = compile(conditions);
    return spec && reads_all(*spec, samples_);
  }

  bool generates(const Conditions& conditions) const {
    const auto spec = compile(conditions);
    return spec && has_small_case(*spec);
  }

  Conditions with(const Conditions& stated, bool bounds) const {
    Conditions all = stated;
    for (const Condition& guess : guesses_) {
      const auto gives_it = [&](const Condition& condition) { return condition.typed == guess.typed; };
      if (guess.typed == kNone ? bounds : std::none_of(stated.begin(), stated.end(), gives_it))
        all.push_back(guess);
    }
    return all;
  }

  Conditions with_types(const Conditions& stated) const { return with(stated, false); }
  Conditions with_guesses(const Conditions& stated) const { return with(stated, true); }

  /// Keeps the sentences, in order, that work together with those kept before.
  bool drop_obstacles() {
    Conditions kept;
    std::vector<int> sentences;
    for (const Condition& condition : reading_.conditions) {
      if (condition.sentence == kNone) kept.push_back(condition);
      if (condition.sentence != kNone && !holds(sentences, condition.sentence))
        sentences.push_back(condition.sentence);
    }
    if (!works(with_guesses(kept))) return false;
    for (const int sentence : sentences) {
      for (const Condition& condition : reading_.conditions) {
        if (condition.sentence != sentence) continue;
        kept.push_back(condition);
        if (works(with_guesses(kept))) continue;
        kept.pop_back();
        reading_.unread.insert(sentence);
      }
    }
    reading_.conditions = std::move(kept);
    return true;
  }

  void follow_hunches() {
    Conditions& stated = reading_.conditions;
    for (const Condition& hunch : hunches_) {
      stated.push_back(hunch);
      if (!works(with_guesses(stated)) || !generates(with_guesses(stated))) stated.pop_back();
    }
  }

  Conditions fewest_guesses(const Conditions& stated) {
    if (Conditions typed = with_types(stated); works(typed)) return typed;
    Conditions all = with_guesses(stated);
    for (size_t at = all.size(); at-- > stated.size();) {
      // A count is never negative, but whether it may be zero is a guess.
      if (all[at].typed != kNone || (reading_.is_inferred && has(R"(^[-\d])", all[at].text))) continue;
      Conditions fewer = all;
      fewer.erase(fewer.begin() + at);
      if (works(fewer)) all = std::move(fewer);
    }
    return all;
  }

  /// Looks for one condition, other than a bound, that leaves the generator without a case.
  void drop_unbuildable(Conditions& all) {
    constexpr int kMostSuspects = 6;
    int suspects = 0;
    for (size_t at = all.size(); at-- > 0 && suspects < kMostSuspects;) {
      if (all[at].sentence == kNone || all[at].typed != kNone ||
          has(R"(^-?[\d*^]+ <=? .* <=? )", all[at].text))
        continue;
      ++suspects;
      Conditions fewer = all;
      fewer.erase(fewer.begin() + at);
      if (!generates(fewer)) continue;
      reading_.unread.insert(all[at].sentence);
      all = std::move(fewer);
      return;
    }
  }

  Reading& reading_;
  const std::vector<Sample>& samples_;
  Conditions guesses_;
  Conditions hunches_;
  size_t work_ = 0;
};

}  // namespace

bool settle(Reading& reading, const Fit& fit, const std::vector<Sample>& samples) {
  return Settler(reading, fit, samples).run();
}

bool accepts(const std::string& spec, const std::vector<Sample>& samples) {
  const auto compiled = parsed(spec);
  return compiled && reads_all(*compiled, samples);
}

}  // namespace lockstep::draft
