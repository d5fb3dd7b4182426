// Passes that keep a case's shape and lower its values, alone or together.
#include <cmath>
#include <map>

#include "generators/patterns.hpp"
#include "generators/shrink/axis.hpp"
#include "generators/shrink/passes.hpp"

namespace lockstep::generators {
namespace {

using spec::magnitude;
using spec::Sizes;
using Group = std::vector<Spot>;

Int simplest_at(const Shrinker& s, const Spot& spot) { return s.spec.fields[spot.field].range.simplest(); }

bool has_shape_of(const Case& input, const Case& model) {
  return input.rows == model.rows && input.elements.size() == model.elements.size();
}

template <class Change>
bool change_group(Shrinker& s, const Group& group, const Change& change) {
  return s.attempt(Sizes::from_header, [&](Case& draft) {
    for (const Spot& spot : group) spot.in(draft) = change(spot.in(draft));
  });
}

/// Calls `work` on groups of the numbers that are no sizes. `key_of` says which belong together. Work
/// on one group is cut short if repair changes the case's shape, as its spots then mean nothing.
template <class KeyOf, class Work>
void each_group(Shrinker& s, const KeyOf& key_of, const Work& work) {
  std::vector<Group> groups;
  const auto regroup = [&] {
    std::map<decltype(key_of(Spot{})), size_t> numbers;
    groups.clear();
    for (const Spot& spot : numbers_of(s.spec, s.current())) {
      if (s.roles[spot.field].kind == Role::Kind::size) continue;
      const size_t number = numbers.try_emplace(key_of(spot), groups.size()).first->second;
      if (number > s.effort()) return groups.clear();
      groups.resize(std::max(groups.size(), number + 1));
      groups[number].push_back(spot);
    }
  };
  regroup();
  for (size_t index = 0; index < groups.size(); ++index) {
    const Case before = s.current();
    const auto change = [&](const Group& group, const auto& function) {
      return has_shape_of(s.current(), before) && change_group(s, group, function);
    };
    work(groups[index], before, change);
    if (s.current() != before) regroup();
  }
}

std::vector<Int> distinct_values(const Group& group, const Case& input) {
  std::vector<Int> values;
  for (const Spot& spot : group) values.push_back(spot.in(input));
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// Each value's rank, with gaps of at most `widest` kept, so that neighbours stay neighbours.
std::map<Int, Int> compressed(const std::vector<Int>& values, Int origin, Int widest) {
  std::map<Int, Int> ranks;
  Int rank = origin;
  for (size_t i = 0; i < values.size(); ++i) {
    rank += i == 0 ? std::clamp<Int>(values[0] - origin, 0, widest - 1)
                   : std::min(values[i] - values[i - 1], widest);
    ranks.emplace_hint(ranks.end(), values[i], rank);
  }
  return ranks;
}

/// A value may matter only by its remainder. These are the likely moduli: small multiples of the first
/// dimensions.
std::vector<Int> moduli_of(const Shrinker& s) {
  constexpr Int kMultiples = 4;
  std::vector<Int> moduli;
  for (const Spot& spot : numbers_of(s.spec, s.current())) {
    const Int value = spot.in(s.current());
    if (s.roles[spot.field].kind != Role::Kind::dimension || value <= 0 || moduli.size() > kMultiples)
      continue;
    for (Int times = 1; times <= kMultiples; ++times)
      moduli.push_back(spec::saturating_multiply(times, value));
  }
  return moduli;
}

/// Moves equal values together towards the simplest.
template <class Change>
void lower_group(Shrinker& s, const Group& group, const Case& before, const Change& change) {
  const Int value = group[0].in(before);
  const Int target = simplest_at(s, group[0]);
  const auto set = [&](Int lowered) { return change(group, [&](Int) { return lowered; }); };
  if (value == target || set(target) || (value < 0 && set(-value))) return;
  if (magnitude(value) > 8 && s.roles[group[0].field].kind == Role::Kind::value) {
    for (const Int modulus : moduli_of(s)) {
      if (set(value % modulus) || set(value % modulus + modulus)) return;
    }
  }
  const Int sign = value < target ? -1 : 1;
  lower_distance(magnitude(value - target), [&](Int distance) { return set(target + sign * distance); });
}

/// Ways for positions to follow their dimension down to a new size.
bool resize_axis(Shrinker& s, size_t index, Int size) {
  const Axis axis(s, index);
  if (!axis.exists() || axis.size() <= size) return false;
  const Int origin = axis.origin();
  const std::function<Int(Int)> ways[] = {
      [&](Int offset) { return offset; },
      [&](Int offset) {
        return axis.size() <= 0 ? offset : spec::saturating_multiply(offset, size) / axis.size();
      },
      [&](Int offset) {
        return 2 * offset >= axis.size() ? std::max<Int>(offset - (axis.size() - size), 0) : offset;
      },
      [&](Int offset) { return size > 0 ? offset % size : offset; },
  };
  return std::ranges::any_of(ways, [&](const auto& way) {
    return s.attempt(Sizes::from_header, [&](Case& draft) {
      axis.spot().in(draft) = size;
      for (const Spot& spot : axis.positions()) spot.in(draft) = origin + way(spot.in(draft)-origin);
    });
  });
}

}  // namespace

/// All values at once, in a way that keeps their order.
void take_roots(Shrinker& s) {
  constexpr Int kModest = 100;
  const auto rooted = [&](Case& draft) {
    for (const Spot& spot : numbers_of(s.spec, draft)) {
      Int& value = spot.in(draft);
      if (s.roles[spot.field].kind != Role::Kind::size && s.roles[spot.field].axis == kNone &&
          magnitude(value) > kModest)
        value = (value < 0 ? -1 : 1) * square_root(kModest * magnitude(value));
    }
  };
  for (int times = 0; times < 3 && s.attempt(Sizes::from_header, rooted); ++times) {
  }
}

void simplify_families(Shrinker& s) {
  const auto family = [&](const Spot& spot) { return s.roles[spot.field].family; };
  each_group(s, family, [&](const Group& group, const Case& before, const auto& change) {
    if (s.roles[group[0].field].is_axis()) return;
    const Int target = simplest_at(s, group[0]);
    if (change(group, [&](Int) { return target; }) ||
        change(group, [&](Int value) { return value == target ? value : target + 1; }))
      return;
    const std::vector<Int> values = distinct_values(group, before);
    for (const Int widest : {1, 2}) {
      const std::map<Int, Int> ranks = compressed(values, target, widest);
      if (change(group, [&](Int value) { return ranks.at(value); })) return;
    }
    for (const Int modulus : moduli_of(s)) {
      if (s.roles[group[0].field].kind == Role::Kind::value &&
          change(group, [&](Int value) { return value % modulus; }))
        return;
    }
  });
}

void lower_dimensions(Shrinker& s) {
  for (size_t index = 0; index < s.effort(); ++index) {
    const Axis axis(s, index);
    if (!axis.exists()) return;
    if (!axis.is_dimension()) continue;
    const std::vector<Int> used = distinct_values(axis.positions(), s.current());
    bool squeezed = false;
    for (const Int widest : {1, 2}) {
      if (used.empty() || squeezed) break;
      const std::map<Int, Int> ranks = compressed(used, axis.origin(), widest);
      squeezed = s.attempt(Sizes::from_header, [&](Case& draft) {
        for (const Spot& spot : axis.positions()) spot.in(draft) = ranks.at(spot.in(draft));
        axis.spot().in(draft) = ranks.rbegin()->second + std::min(axis.size() - used.back(), widest);
      });
    }
    const Int target = simplest_at(s, axis.spot());
    if (!squeezed)
      lower_distance(axis.size() - target,
                     [&](Int distance) { return resize_axis(s, index, target + distance); });
  }
}

/// Equal ones together, and then each alone.
void round_reals(Shrinker& s) {
  const auto round = [&](const Group& group, const Case& before, const auto& change) {
    const auto& format = s.spec.fields[group[0].field].type->real;
    if (!format) return;
    const auto set = [&](double value) { return change(group, [&](Int) { return format->rank(value); }); };
    const double value = format->value(group[0].in(before));
    if (std::ranges::any_of(std::array{0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0}, set)) return;
    const double size = set(std::fabs(value)) ? std::fabs(value) : value;
    if (!std::isfinite(size) || size == 0) return;
    const double whole = std::trunc(std::clamp(size, -1e6, 1e6));
    if (whole == size || set(whole))
      return lower_distance(static_cast<Int>(std::fabs(whole)),
                            [&](Int less) { return set(std::copysign(static_cast<double>(less), whole)); });
    if (set(std::copysign(0.5, size))) return;
    for (int digits = 0; digits < 16; ++digits) {
      char text[32];
      std::snprintf(text, sizeof text, "%.*e", digits, size);
      if (set(std::strtod(text, nullptr))) return;
    }
  };
  if (std::ranges::none_of(s.spec.fields,
                           [](const spec::Field& field) { return field.type->real.has_value(); }))
    return;
  each_group(
      s,
      [&](const Spot& spot) { return std::pair(s.spec.fields[spot.field].type->name, spot.in(s.current())); },
      round);
  each_group(
      s, [](const Spot& spot) { return std::pair(spot.element, spot.index); }, round);
}

void lower_keys(Shrinker& s) {
  // First the equal values of one family; then, of large values, all that are equal.
  for (const bool across : {false, true}) {
    const auto key = [&](const Spot& spot) {
      const Int value = spot.in(s.current());
      return std::pair(across && magnitude(value) > 2 ? kNone : s.roles[spot.field].family, value);
    };
    each_group(s, key, [&](const Group& group, const Case& before, const auto& change) {
      if (group.size() > 1) lower_group(s, group, before, change);
    });
  }
}

void lower_values(Shrinker& s) {
  each_group(
      s, [](const Spot& spot) { return std::pair(spot.element, spot.index); },
      [&](const Group& group, const Case& before, const auto& change) {
        lower_group(s, group, before, change);
      });
}

void shift_values(Shrinker& s) {
  const auto shift = [&](const Group& group, const Case& before, const auto& change) {
    const std::vector<Int> values = distinct_values(group, before);
    const Int room = values[0] - simplest_at(s, group[0]);
    if (values.size() < 2) return;
    if (values[0] < 0 && change(group, [](Int value) { return -value; })) return;
    Int shifted = 0;
    lower_distance(room, [&](Int distance) {
      if (!change(group, [&](Int value) { return value - (room - distance - shifted); })) return false;
      shifted = room - distance;
      return true;
    });
    while (shifted == 0 && change(group, [](Int value) { return value / 2; })) {
    }
  };
  each_group(
      s, [&](const Spot& spot) { return s.roles[spot.field].family; }, shift);
  each_group(
      s, [&](const Spot& spot) { return std::pair(s.roles[spot.field].family, spot.row); }, shift);
  each_group(
      s, [&](const Spot& spot) { return s.roles[spot.field].kind; }, shift);
  // A large total and its large part, whatever their fields.
  const auto is_large = [&](const Spot& spot) { return magnitude(spot.in(s.current())) > 16; };
  each_group(s, is_large, [&](const Group& group, const Case& before, const auto& change) {
    if (is_large(group[0])) shift(group, before, change);
  });
}

/// Moves weight from one value to a later one of its family, which keeps their sum; or swaps them.
void trade_values(Shrinker& s) {
  constexpr size_t kFarthest = 3;
  for (size_t index = 0;; ++index) {
    const std::vector<Spot> spots = numbers_of(s.spec, s.current());
    if (index >= spots.size() || spots.size() > s.effort()) return;
    const Spot from = spots[index];
    const Case before = s.current();
    for (size_t later = index + 1, partners = 0;
         later < spots.size() && partners < kFarthest && s.current() == before; ++later) {
      const Spot to = spots[later];
      if (s.roles[from.field].is_axis() || s.roles[from.field].family != s.roles[to.field].family) continue;
      ++partners;
      const Int a = from.in(before);
      const Int b = to.in(before);
      const auto set = [&](Int first, Int second) {
        return has_shape_of(s.current(), before) && s.attempt(Sizes::from_header, [&](Case& draft) {
          from.in(draft) = first;
          to.in(draft) = second;
        });
      };
      const spec::Range& range = s.spec.fields[to.field].range;
      const Int moved = range.clamp(b + a - simplest_at(s, from)) - b;
      const Int step = a < 0 ? -1 : 1;
      if (!set(a - moved, b + moved) && !set(b, a) && !set(a - step, b - step)) set(a - step, b + step);
    }
  }
}

bool extrapolate(Shrinker& s, const Case& earlier) {
  const Case from = s.current();
  if (!has_shape_of(from, earlier)) return false;
  const std::vector<Spot> spots = numbers_of(s.spec, from);
  const auto step = [&](const Spot& spot) { return spot.in(from)-spot.in(earlier); };
  Int most = spec::kInfinity;
  for (const Spot& spot : spots) {
    const Int room = simplest_at(s, spot) - spot.in(from);
    if (step(spot) != 0 && s.roles[spot.field].kind == Role::Kind::size) return false;
    if (step(spot) != 0 && room / step(spot) >= 0) most = std::min(most, room / step(spot));
  }
  if (most == spec::kInfinity) return false;
  lower_distance(most, [&](Int left) {
    return has_shape_of(s.current(), from) && s.attempt(Sizes::from_header, [&](Case& draft) {
      for (const Spot& spot : spots)
        spot.in(draft) = spec::saturate(spot.in(from) + spec::saturating_multiply(most - left, step(spot)));
    });
  });
  return s.current() != from;
}

void rename_keys(Shrinker& s) {
  constexpr Int kMostLabels = 8;
  each_group(
      s, [&](const Spot& spot) { return s.roles[spot.field].family; },
      [&](const Group& group, const Case& before, const auto& change) {
        // The same values, handed out in order of first appearance.
        const std::vector<Int> values = distinct_values(group, before);
        std::map<Int, Int> names;
        for (const Spot& spot : group) {
          if (!names.contains(spot.in(before))) names.emplace(spot.in(before), values[names.size()]);
        }
        if (change(group, [&](Int value) { return names.at(value); })) return;
        change(group, [&](Int value) { return values[0] + values.back() - value; });
      });
  for (size_t index = 0; index < s.effort(); ++index) {
    Axis axis(s, index);
    if (!axis.exists()) return;
    for (Int a = 0; axis.exists() && axis.size() <= kMostLabels && a < axis.size(); ++a) {
      for (Int b = a + 1; axis.exists() && b < axis.size(); ++b) {
        if (s.attempt(Sizes::from_header, [&](Case& draft) { axis.exchange(draft, a, b); }))
          axis = Axis(s, index);
      }
    }
  }
}

void edit_objects(Shrinker& s) {
  for (const auto& rule : s.spec.rules) {
    for (size_t which = 0; which < std::min(rule->edits(s.spec, s.current()), s.effort());) {
      if (!s.attempt(Sizes::recount, [&](Case& draft) { rule->edit(s.spec, draft, which); })) ++which;
    }
  }
}

void lower_letters(Shrinker& s) {
  const auto rewrite = [&](const auto& edit) {
    return s.attempt(Sizes::from_header, [&](Case& draft) { edit(draft.characters); });
  };
  for (size_t index = 0;; ++index) {
    const std::vector<Spot> strings = strings_of(s.spec, s.current());
    if (index >= std::min(strings.size(), s.effort())) return;
    const Spot spot = strings[index];
    const spec::Field& field = s.spec.fields[spot.field];
    if (!field.words.empty()) {
      std::ignore = std::ranges::any_of(field.words, [&](const std::string& word) {
        return s.attempt(Sizes::from_header, [&](Case& draft) { spot.in(draft) = draft.add_text(word); });
      });
      continue;
    }
    const spec::Span span = spec::Span::of(spot.in(s.current()));
    const size_t size = s.current().characters.size();
    const std::string_view simple = std::string_view(field.alphabet).substr(0, 3);
    rewrite([&](std::string& all) { all.replace(span.offset, span.length, span.length, simple[0]); });
    for (size_t i = span.offset;
         i < span.offset + std::min(span.length, s.effort()) && s.current().characters.size() == size; ++i) {
      const char old = s.current().characters[i];
      std::ignore = std::ranges::any_of(simple, [&](char letter) {
        // Everywhere at once, by merging or by exchanging the two letters; then just here.
        return field.alphabet.find(letter) >= field.alphabet.find(old) ||
               rewrite([&](std::string& all) { std::ranges::replace(all, old, letter); }) ||
               rewrite([&](std::string& all) {
                 for (char& c : all) c = c == old ? letter : c == letter ? old : c;
               }) ||
               rewrite([&](std::string& all) { all[i] = letter; });
      });
    }
  }
}

}  // namespace lockstep::generators
