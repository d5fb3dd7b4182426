#include "generators/shrink/shrinker.hpp"

#include <bit>

#include "generators/enumerator.hpp"
#include "generators/generator.hpp"
#include "generators/mutator.hpp"
#include "generators/shrink/passes.hpp"
#include "spec/text.hpp"

namespace lockstep::generators {
namespace {

struct Pass {
  std::string_view name;
  int tier;  ///< a tier runs only once the earlier ones are stuck
  void (*run)(Shrinker&);
};

constexpr Pass kPasses[] = {
    {"isolate one test", 0, isolate_rounds},
    {"drop rounds", 0, drop_rounds},
    {"drop positions", 0, drop_positions},
    {"drop letters", 0, drop_letters},
    {"simplify families", 0, simplify_families},
    {"lower dimensions", 0, lower_dimensions},
    {"condense arrays", 1, condense_arrays},
    {"condense rounds", 1, condense_rounds},
    {"drop repeats", 1, drop_repeats},
    {"drop mirrored", 1, drop_mirrored},
    {"drop matched", 1, drop_matched},
    {"absorb rounds", 1, absorb_rounds},
    {"merge rounds", 1, merge_rounds},
    {"edit whole objects", 1, edit_objects},
    {"round reals", 1, round_reals},
    {"lower keys", 1, lower_keys},
    {"lower values", 1, lower_values},
    {"lower letters", 1, lower_letters},
    {"shift values", 2, shift_values},
    {"change operations", 2, change_operations},
    {"trade values", 2, trade_values},
    {"rename keys", 2, rename_keys},
    {"swap rounds", 2, swap_rounds},
};
constexpr int kTiers = 3;
constexpr size_t kFirstEffort = 48;
constexpr size_t kLargestSearched = 400;
constexpr Int kNextToNothing = 6;
constexpr size_t kTrail = 8;

}  // namespace

Complexity::Complexity(const spec::Spec& spec, const Roles& roles, const Case& input) {
  const auto add = [&](const spec::Field& field, Int value) {
    if (field.hidden) return void(hidden += 1 + spec::magnitude(field.measure(value)));
    if (field.is_count) return;
    ++tokens;
    if (field.is_string()) {
      const std::string_view text = input.text(value);
      if (!field.words.empty())
        return sequence.push_back(std::ranges::find(field.words, text) - field.words.begin());
      letters += text.size();
      sequence.push_back(text.size());
      for (const char letter : text) {
        sequence.push_back(field.alphabet.find(letter));
        magnitudes += sequence.back();
      }
      return;
    }
    if (field.type->real) value = real_weight(*field.type->real, value);
    (roles[field.id].is_axis() ? dimensions : magnitudes) += spec::magnitude(value);
    sequence.push_back(static_cast<uint64_t>(spec::magnitude(value)));
    if (field.range.low < 0) sequence.push_back(value < 0 ? 1 : 0);
  };
  for (const spec::Row& row : input.rows) {
    const spec::Node& node = spec.nodes[row.node];
    lines += node.is_printed() ? 1 : 0;
    tokens += node.hidden ? 0 : std::ranges::count(node.items, kNone, &spec::Item::field);
    sequence.push_back(row.node);
    for (int i = 0; i < node.field_count; ++i) {
      const spec::Field& field = spec.fields[node.first_field + i];
      const Int cell = input.cells[row.first_cell + i];
      if (!field.is_array()) add(field, cell);
      for (size_t k = 0; field.is_array() && k < spec::Span::of(cell).length; ++k)
        add(field, input.elements[spec::Span::of(cell).offset + k]);
    }
  }
}

Shrinker::Shrinker(const spec::Spec& spec, const Case& start, Predicate fails)
    : spec(spec),
      roles(spec),
      fails_(std::move(fails)),
      builder_(spec),
      best_(start),
      best_complexity_(spec, roles, start),
      current_(start),
      complexity_(best_complexity_),
      effort_(kFirstEffort) {
  builder_.max_items = std::min(2 * (start.items() + start.characters.size()) + 64, spec::kMaxCaseItems);
}

bool Shrinker::fails(const Case& input) {
  spec::print(spec, input, text_);
  const uint64_t key = std::hash<std::string>()(text_);
  if (const auto known = verdicts_.find(key); known != verdicts_.end()) return known->second;
  ++evaluations_;
  if (tally_ != nullptr) ++tally_->evaluations;
  const bool verdict = fails_(input, text_);
  return verdicts_[key] = verdict;
}

void Shrinker::move_to(const Case& input, Complexity complexity) {
  current_ = input;
  complexity_ = std::move(complexity);
  ++gains_;
  if (complexity_ >= best_complexity_) return;
  best_ = current_;
  best_complexity_ = complexity_;
}

bool Shrinker::adopt_draft(spec::Sizes sizes) {
  if (checkpoint) checkpoint();
  if (!builder_.repair(draft_, sizes)) return false;
  Complexity complexity(spec, roles, draft_);
  if (complexity >= complexity_ || !fails(draft_)) return false;
  move_to(draft_, std::move(complexity));
  if (tally_ != nullptr) ++tally_->gains;
  return true;
}

void Shrinker::sweep() {
  for (const Pass& pass : kPasses) pass.run(*this);
}

void Shrinker::run(std::string_view name, void (*pass)(Shrinker&)) {
  PassTally* const outer = std::exchange(tally_, &tallies[name]);
  pass(*this);
  tally_ = outer;
}

void Shrinker::cheapen() {
  run("take roots", take_roots);
  run("lower dimensions", lower_dimensions);
}

void Shrinker::resume() {
  move_to(best_, best_complexity_);
  tally_ = nullptr;
  shrink();
}

void Shrinker::shrink() {
  effort_ = kFirstEffort;
  std::vector<Case> trail;
  for (int tier = 0; tier < kTiers;) {
    const size_t before = gains_;
    for (const Pass& pass : kPasses) {
      if (pass.tier == tier) run(pass.name, pass.run);
    }
    // Values that hold each other up can take turns to drop by one, for ever.
    if (gains_ > before && current_.items() <= kLargestSearched) {
      if (trail.size() == kTrail) {
        std::ignore = std::any_of(trail.rbegin(), trail.rend(),
                                  [&](const Case& earlier) { return extrapolate(*this, earlier); });
        trail.clear();
      }
      trail.push_back(current_);
    }
    tier = gains_ > before ? 0 : tier + 1;
    if (tier == kTiers && effort_ < current_.items() + current_.characters.size()) {
      effort_ *= 8;
      tier = 0;
    }
  }
}

/// Enumerates short cases over the simplest values and those that the best case holds.
void Shrinker::try_smallest_cases(size_t budget) {
  const size_t stop = evaluations_ + budget;
  const std::vector<Spot> spots = numbers_of(spec, best_);
  const Case model = best_;
  for (Int level = 0; level < 4; ++level) {
    Enumerator enumerator(spec);
    enumerator.max_items() = model.items() + model.characters.size() + 4;
    enumerator.pool = [&](const spec::Field& field, const Range& range, std::vector<Int>& values) {
      const auto offer = [&](Int value) {
        if (range.contains(value) && std::ranges::count(values, value) == 0) values.push_back(value);
      };
      for (Int step = 0; step <= level + (roles[field.id].kind == Role::Kind::value ? 0 : 1); ++step) {
        offer(range.simplest() + step);
        offer(range.simplest() - step);
      }
      for (const Spot& spot : spots) {
        const bool large = spec::magnitude(spot.in(model)) > 16;
        if (large && roles[spot.field].kind != Role::Kind::size &&
            roles[spot.field].family == roles[field.id].family)
          offer(spot.in(model));
      }
    };
    Case candidate;
    for (size_t steps = 0; steps < 4 * budget; ++steps) {
      if (checkpoint) checkpoint();
      const Enumerator::Step step = enumerator.step(candidate);
      if (step == Enumerator::Step::done) break;
      if (evaluations_ >= stop) return;
      if (step != Enumerator::Step::found) continue;
      Complexity complexity(spec, roles, candidate);
      if (complexity >= best_complexity_ || !fails(candidate)) continue;
      move_to(candidate, std::move(complexity));
      shrink();
    }
  }
}

void Shrinker::search(size_t patience) {
  const auto size = [](const Case& input) { return input.items() + input.characters.size(); };
  if (size(best_) > kLargestSearched) return;
  const size_t gains = gains_;
  run("replace rounds", replace_rounds);
  if (gains_ > gains) shrink();
  try_smallest_cases(patience / 3);
  // With no line left to lose and next to no value, that enumeration has seen what wandering could.
  Case simplest;
  spec::Chooser chooser;
  if (best_complexity_.dimensions + best_complexity_.magnitudes <= kNextToNothing &&
      builder_.build(simplest, chooser, 0) &&
      best_complexity_.lines <= Complexity(spec, roles, simplest).lines)
    return;

  Mutator mutator(spec);
  Random random(1);
  Case wanderer = best_;
  Case candidate;
  size_t last_gain = evaluations_;
  for (size_t idle = 0; evaluations_ - last_gain < patience && idle < 3 * patience; ++idle) {
    if (checkpoint) checkpoint();
    mutator.max_items() = size(best_) + size(best_) / 2 + 8;
    candidate = wanderer;
    for (uint64_t edits = 1 + random.below(3); edits > 0; --edits)
      mutator.mutate(candidate, random.next(), random.one_in(4) ? Size::values : Size::tiny);
    Complexity complexity(spec, roles, candidate);
    const bool near = complexity.lines <= best_complexity_.lines + 1 &&
                      complexity.dimensions <= 2 * best_complexity_.dimensions + 4;
    if (!near || !fails(candidate)) continue;
    wanderer = candidate;
    if (complexity > best_complexity_ && complexity.lines >= best_complexity_.lines && !random.one_in(6))
      continue;
    const Complexity before = best_complexity_;
    move_to(candidate, std::move(complexity));
    shrink();
    if (best_complexity_ < before) {
      last_gain = evaluations_;
      idle = 0;
    }
    if (best_complexity_ < before || random.one_in(4)) wanderer = random.one_in(2) ? best_ : current_;
  }
  move_to(best_, best_complexity_);
}

std::vector<Case> shrinks_of(const spec::Spec& spec, const Case& input) {
  std::vector<Case> candidates;
  Shrinker(spec, input, [&](const Case& candidate, const std::string&) {
    candidates.push_back(candidate);
    return false;
  }).sweep();
  return candidates;
}

void delete_stretches(const Shrinker& s, const std::function<size_t()>& size,
                      const std::function<bool(size_t, size_t)>& attempt) {
  size_t left = size();
  if (left > 1 && attempt(0, left)) left = size();
  // A failure often needs only a few items from either end, which halving would take long to reach.
  constexpr size_t kLeap = 16;
  for (size_t kept = 1; 4 * kLeap * kept <= left; kept *= kLeap) {
    if (attempt(kept, left - kept) || attempt(0, left - kept)) left = size();
  }
  for (size_t count = std::bit_ceil(left); count > 0; count /= 2) {
    if (count > 1 && count >= left) continue;
    if (left / count > s.effort()) return;
    for (size_t end = left; end > 0;) {
      const size_t first = end - std::min(end, count);
      if (attempt(first, end - first)) left = size();
      end = std::min(first, left);
    }
  }
}

void lower_distance(Int now, const std::function<bool(Int)>& attempt) {
  constexpr Int kScanned = 3;
  for (Int distance = 0; distance < std::min(now, kScanned); ++distance) {
    if (attempt(distance)) return;
  }
  if (now <= kScanned) return;
  // Most values that cannot drop a little, or by half, cannot drop at all.
  const Int start = now;
  for (const Int distance : {now / 2, now - 1, now - 2}) {
    if (now == start && attempt(distance)) now = distance;
  }
  if (now == start) return;
  // Thresholds are often powers of two, so the bit length comes first.
  Int refused = kScanned - 1;
  for (int low = 2, high = bit_length(now - 1) - 1; low <= high;) {
    const int middle = (low + high) / 2;
    const Int power = Int{1} << middle;
    if (attempt(power)) {
      now = power;
      high = middle - 1;
    } else {
      refused = power;
      low = middle + 1;
    }
  }
  if (now - refused > 8) (attempt(now - 1) ? now : refused) = now - 1;
  while (now - refused > 1) {
    const Int middle = refused + (now - refused) / 2;
    (attempt(middle) ? now : refused) = middle;
  }
}

}  // namespace lockstep::generators
