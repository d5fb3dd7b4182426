#include "draft/settle.hpp"

#include <algorithm>

#include "draft/writer.hpp"
#include "generators/follower.hpp"
#include "generators/profiles/styles.hpp"
#include "spec/text.hpp"

namespace lockstep::draft {
namespace {

using Conditions = std::vector<Condition>;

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
  return std::all_of(samples.begin(), samples.end(), [&](const Sample& sample) { return reader.try_read(sample.input, input); });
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

/// "1 <= n" and "n <= 10" become one chain, and a bound that a chain repeats goes.
void tidy(Conditions& conditions) {
  for (size_t i = 0; i + 1 < conditions.size(); ++i) {
    const Match lower = match(R"(\S+ <= (\w+))", conditions[i].text);
    Condition& next = conditions[i + 1];
    if (!lower || !conditions[i].is_guess || !next.is_guess || next.node != conditions[i].node || !next.text.starts_with(lower[1] + " <= ")) continue;
    conditions[i].text += next.text.substr(lower[1].size());
    conditions.erase(conditions.begin() + i + 1);
  }
  const Conditions all = conditions;
  std::erase_if(conditions, [&](const Condition& condition) {
    const Match bound = match(R"(([01]) <= (\w+(?:, \w+)*))", condition.text);
    const Strings names = bound ? split(replace_text(bound[2], " ", ""), ',') : Strings();
    return bound && std::all_of(names.begin(), names.end(), [&](const std::string& name) {
      return std::any_of(all.begin(), all.end(), [&](const Condition& other) {
        const Match chain = match(R"((\d+) <=? (.*) <=? [^<]+)", other.text);
        return other.node == condition.node && chain && chain[1] >= bound[1] && holds(words_of(replace_text(chain[2], ",", "")), name) && !has("[-+*/|]", chain[2]);
      });
    });
  });
}

class Settler {
 public:
  Settler(Reading& reading, const Fit& fit, const std::vector<Sample>& samples)
      : reading_(reading), samples_(samples), guesses_(guesses_for(reading.layout, fit)) {}

  bool run() {
    Conditions& stated = reading_.conditions;
    if (!works(with_types(stated)) && !works(with_guesses(stated)) && !drop_obstacles()) return false;
    Conditions all = fewest_guesses(stated);
    if (!generates(all)) drop_unbuildable(all);
    tidy(all);
    stated = std::move(all);
    return true;
  }

 private:
  std::optional<spec::Spec> compile(const Conditions& conditions) const { return parsed(write_lines(reading_.layout, conditions)); }

  bool works(const Conditions& conditions) {
    if (--tries_ < 0) return false;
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
      if (guess.typed == kNone ? bounds : std::none_of(stated.begin(), stated.end(), gives_it)) all.push_back(guess);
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
      if (condition.sentence != kNone && !holds(sentences, condition.sentence)) sentences.push_back(condition.sentence);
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

  Conditions fewest_guesses(const Conditions& stated) {
    if (Conditions typed = with_types(stated); works(typed)) return typed;
    Conditions all = with_guesses(stated);
    for (size_t at = all.size(); at-- > stated.size();) {
      if (all[at].typed != kNone) continue;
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
      if (all[at].sentence == kNone || all[at].typed != kNone || has(R"(^-?[\d*^]+ <=? .* <=? )", all[at].text)) continue;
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
  int tries_ = 200;
};

}  // namespace

bool settle(Reading& reading, const Fit& fit, const std::vector<Sample>& samples) { return Settler(reading, fit, samples).run(); }

bool accepts(const std::string& spec, const std::vector<Sample>& samples) {
  const auto compiled = parsed(spec);
  return compiled && reads_all(*compiled, samples);
}

}  // namespace lockstep::draft
