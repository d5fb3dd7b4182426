#include <array>
#include <bit>
#include <cmath>
#include <tuple>

#include "generators/patterns.hpp"

namespace lockstep::generators {
namespace {

using spec::floor_divide;
using spec::floor_modulo;

Int width(const Draw& d) { return d.range.high - d.range.low; }
Int jitter(const Draw& d) { return d.random.one_in(2) ? 0 : d.random.one_in(2) ? 1 : -1; }
Int reach(const Range& range) { return std::max(range.high, -range.low); }
Int signed_like_range(const Draw& d, Int size) {
  return d.range.low < 0 && (d.range.high <= 0 || d.random.one_in(2)) ? -size : size;
}

/// Step `step` of `steps` from the low end to the high end; one by one if the seed says so.
Int ramp(const Draw& d, uint64_t step, uint64_t steps) {
  if (d.seed % 2 == 0 && width(d) >= steps) return d.range.low + step;
  return d.range.low + floor_divide((width(d) + 1) * step, std::max<uint64_t>(steps, 1));
}

Int logarithmic(const Range& range, Random& random) {
  const Int simplest = range.simplest();
  const Int limit = (Int{1} << random.below(bit_length(range.high - range.low) + 1)) - 1;
  return random.within({range.clamp(simplest - limit), range.clamp(simplest + limit)});
}

Int extreme(const Draw& d) {
  const Int ends[] = {
      d.range.low, d.range.high, d.range.low, d.range.high, d.range.low + 1, d.range.high - 1, 0};
  return d.random.pick(ends);
}

Int round_number(const Draw& d) {
  const int bits = bit_length(reach(d.range));
  if (d.random.one_in(4))
    return signed_like_range(
        d, spec::power_of_ten(static_cast<int>(d.random.below(bits * 3 / 10 + 1))) + jitter(d));
  constexpr int kWordSizes[] = {8, 15, 16, 31, 32, 63};
  const int word = d.random.pick(kWordSizes);
  return signed_like_range(
      d, (Int{1} << (word < bits && d.random.one_in(2) ? word : d.random.below(bits + 1))) + jitter(d));
}

Int seen(const Draw& d) {
  for (int tries = 0; tries < 4 && !d.recent.empty(); ++tries) {
    const Int value = d.random.pick(d.recent);
    if (d.range.contains(value)) return value + (d.random.one_in(2) ? jitter(d) : 0);
  }
  return d.random.one_in(2) ? d.random.within(d.range) : round_number(d);
}

Int combined(const Draw& d) {
  if (d.recent.empty()) return extreme(d);
  const Int a = d.random.pick(d.recent);
  const Int b = d.random.pick(d.recent);
  const Int results[] = {a + b, a - b, -a, spec::saturating_multiply(a, b)};
  const Int value = d.random.pick(results) + (d.random.one_in(2) ? jitter(d) : 0);
  return d.range.contains(value) ? value : seen(d);
}

Int multiple(const Draw& d) {
  const Int stride = d.stride > 0 ? d.stride : Int{1} << d.fixed(0).below(bit_length(width(d)) / 2 + 2);
  const Int first = spec::ceil_divide(d.range.simplest(), stride);
  const Int available = floor_divide(d.range.high, stride) - first + 1;
  return available <= 0 ? d.random.within(d.range) : (first + floor_modulo(d.index, available)) * stride;
}

/// The bucket counts that libstdc++'s hash tables grow through.
constexpr uint32_t kBucketCounts[] = {13,    29,    59,    127,   257,    541,    1109,   2357,   5087,
                                      10273, 20753, 42043, 85229, 172933, 351061, 712697, 1447153};

/// The largest bucket count that a table reaches when it is given multiples of that count. Some seeds
/// leave room for the rows that add no key.
Int bucket_count(const Draw& d) {
  const Int keys = d.count * 3 / (d.seed % 3 == 2 ? 12 : 4);
  size_t stage = 0;
  while (stage + 1 < std::size(kBucketCounts) && keys > kBucketCounts[stage] &&
         d.range.high - d.range.simplest() > Int{kBucketCounts[stage + 1]} * (kBucketCounts[stage] + 1))
    ++stage;
  return kBucketCounts[stage];
}

/// No more keys than buckets, so that the table never grows out of the collisions.
Int colliding_key(const Draw& d) {
  const Int buckets = bucket_count(d);
  Draw cycling = d;
  cycling.stride = buckets;
  cycling.index = d.index % static_cast<uint64_t>(buckets);
  return multiple(cycling);
}

/// Musser's sequence, on which the median of the first, middle and last values is a bad pivot.
Int median_killer(const Draw& d) {
  const uint64_t half = d.count / 4 * 2;
  const uint64_t i = d.index + 1;
  const uint64_t rank = i > 2 * half ? i : i > half ? 2 * (i - half) : i % 2 == 1 ? i : half + i - 1;
  return ramp(d, rank - 1, d.count);
}

Int largest_prime(const Draw& d) {
  if (d.range.high < 2) return d.range.high;
  // A field's top seldom moves from row to row.
  thread_local Range known{2, 2};
  if (!known.contains(d.range.high)) {
    known = {d.range.high, d.range.high};
    while (!spec::is_prime(known.low)) --known.low;
  }
  return known.low;
}

/// The factors that lead from one superior highly composite number to the next.
Int many_divisors(const Draw& d) {
  Int value = 1;
  for (const int factor : {2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41}) {
    if (value * factor > d.range.high) break;
    value *= factor;
  }
  return d.range.high / value * value;
}

/// One of the two largest, which are Euclid's worst case.
Int fibonacci_number(const Draw& d) {
  Int smaller = 1;
  Int larger = 1;
  while (smaller + larger <= d.range.high) smaller = std::exchange(larger, smaller + larger);
  return d.random.one_in(2) ? smaller : larger;
}

Int power_of(Int base, int exponent) {
  Int power = 1;
  while (exponent-- > 0) power = spec::saturating_multiply(power, base);
  return power;
}

/// The largest whole number whose power does not pass the value.
Int root_of(Int value, int exponent) {
  auto root = static_cast<Int>(std::pow(static_cast<double>(std::max<Int>(value, 0)), 1.0 / exponent)) + 1;
  while (root > 0 && power_of(root, exponent) > value) --root;
  return root;
}

/// Up to a limit: the largest, one near that, or any.
Int some_base(const Draw& d, Int limit) {
  const uint64_t way = d.random.below(3);
  return way == 0   ? limit
         : way == 1 ? limit - logarithmic({0, limit / 2}, d.random)
                    : d.random.within({0, limit});
}

Int prime_below(Int value) {
  while (value > 2 && !spec::is_prime(value)) --value;
  return std::max<Int>(value, 2);
}

template <int kExponent>
Int near_power(const Draw& d) {
  return signed_like_range(d,
                           power_of(some_base(d, root_of(reach(d.range), kExponent)), kExponent) + jitter(d));
}

/// Finding a prime takes long, so a case keeps to a few.
template <Int (*kDraw)(const Draw&)>
Int one_of_few(const Draw& d) {
  constexpr size_t kFew = 64;
  thread_local std::array<std::tuple<uint64_t, Int, Int>, kFew> known{};
  const uint64_t which = d.random.below(kFew);
  auto& [seed, high, value] = known[which];
  if (seed != d.seed || high != d.range.high || value == 0) {
    Random fixed = d.fixed(which);
    std::tie(seed, high, value) = std::tuple(d.seed, d.range.high, kDraw({fixed, d.range}));
  }
  return value;
}

Int prime_power(const Draw& d) {
  const int exponent =
      1 + static_cast<int>(d.random.one_in(2) ? d.random.below(3)
                                              : d.random.below(bit_length(std::max<Int>(d.range.high, 1))));
  return power_of(prime_below(some_base(d, root_of(d.range.high, exponent))), exponent);
}

Int two_large_primes(const Draw& d) {
  const Int root = root_of(d.range.high, 2);
  const Int smaller = prime_below(root - logarithmic({0, root / 2}, d.random));
  return smaller * prime_below(d.range.high / smaller);
}

/// A shuffle of 0 .. count - 1 that needs no table.
uint64_t shuffled_index(const Draw& d) {
  const int bits = std::max<int>(static_cast<int>(std::bit_width(d.count - 1)), 1);
  const uint64_t mask = ~uint64_t{0} >> (64 - bits);
  uint64_t at = d.index % d.count;
  do {
    Random keys = d.fixed(3);
    for (int round = 0; round < 3; ++round) {
      at = (at * (keys.next() | 1) + keys.next()) & mask;
      at ^= at >> (bits + 1) / 2;
    }
  } while (at >= d.count);
  return at;
}

/// Where the range is no wider than the values are many, every value of it occurs.
Int few_times_each(const Draw& d) {
  const uint64_t labels =
      width(d) < d.count ? width(d) + 1 : std::max<uint64_t>(d.count / (2 + d.seed / 2 % 3), 1);
  return ramp(d, shuffled_index(d) % labels, labels);
}

Int in_runs(const Draw& d) {
  Random fixed = d.fixed(4);
  const auto length = static_cast<uint64_t>(2 + logarithmic({0, d.count / 4}, fixed));
  return d.fixed(5 + d.index / length).within(d.range);
}

/// Where a structure is likely to change its form. Half of the values are small, to go with a large one.
Int near_threshold(const Draw& d) {
  if (d.random.one_in(2)) return d.range.low + d.random.below(4);
  const int most = bit_length(d.range.high) - 1;
  const int bits = d.random.one_in(2) ? most - static_cast<int>(d.random.below(5))
                                      : static_cast<int>(d.random.below(most + 1));
  const Int threshold =
      d.random.one_in(6) ? spec::power_of_ten(std::max(bits, 0) * 3 / 10) : Int{1} << std::max(bits, 0);
  return threshold + (d.random.one_in(4) ? d.random.within({0, threshold / 4}) : d.random.within({-1, 2}));
}

constexpr Habit kHabits[] = {
    {"uniform", 12, [](const Draw& d) { return d.random.within(d.range); }},
    {"lowest", 2, [](const Draw& d) { return d.range.low; }},
    {"highest", 2, [](const Draw& d) { return d.range.high; }},
    {"simplest", 1, [](const Draw& d) { return d.range.simplest(); }},
    {"constant", 2, [](const Draw& d) { return d.fixed(0).within(d.range); }},
    {"extremes", 5, extreme},
    {"few values", 6, [](const Draw& d) { return d.fixed(d.random.below(2 + d.seed % 3)).within(d.range); }},
    {"small", 7,
     [](const Draw& d) {
       const Int spread = 1 + d.seed % 3;
       return d.random.within(
           {d.range.clamp(d.range.simplest() - spread), d.range.clamp(d.range.simplest() + spread)});
     }},
    {"near the top", 2,
     [](const Draw& d) {
       return d.range.high - logarithmic({0, width(d) / 4 + 1}, d.random);
     }},
    {"round numbers", 4, round_number},
    {"logarithmic", 4, [](const Draw& d) { return logarithmic(d.range, d.random); }},
    {"seen before", 6, seen},
    {"sums of earlier values", 2, combined},
    {"small steps", 2,
     [](const Draw& d) { return d.index == 0 ? d.random.within(d.range) : d.previous + jitter(d); }},
    {"rising", 2, [](const Draw& d) { return ramp(d, d.index, d.count); }},
    {"falling", 2, [](const Draw& d) { return d.range.high - (ramp(d, d.index, d.count) - d.range.low); }},
    {"sawtooth", 1,
     [](const Draw& d) {
       Random fixed = d.fixed(1);
       const auto teeth = static_cast<uint64_t>(2 + logarithmic({0, d.count / 2}, fixed));
       return ramp(d, d.index % teeth, teeth);
     }},
    {"zigzag", 1,
     [](const Draw& d) {
       const Int inward = ramp(d, d.index / 2, d.count) - d.range.low;
       return d.index % 2 == 0 ? d.range.low + inward : d.range.high - inward;
     }},
    {"rising then falling", 1,
     [](const Draw& d) {
       return ramp(d,
                   2 * d.index < d.count ? 2 * d.index : 2 * (d.count - std::min(d.index, d.count - 1)) - 1,
                   d.count);
     }},
    {"multiples", 1, multiple},
    {"mixed magnitudes", 3,
     [](const Draw& d) {
       Random fixed = d.fixed(2);
       const Int middle = logarithmic(d.range, fixed);
       const Int small = d.range.simplest() + d.random.below(4);
       const Int values[] = {small,
                             small,
                             d.range.high,
                             d.random.within(d.range),
                             middle + jitter(d),
                             logarithmic(d.range, d.random)};
       return d.random.pick(values);
     }},
    {"mirrored", 1,
     [](const Draw& d) { return d.fixed(std::min(d.index, d.count - 1 - d.index)).within(d.range); }},
    {"squares and their neighbours", 1, near_power<2>},
    {"cubes and their neighbours", 1, near_power<3>},
    {"prime powers", 1, one_of_few<prime_power>},
    {"products of two large primes", 1, one_of_few<two_large_primes>},
    {"square root of the top", 0, [](const Draw& d) { return square_root(2 * d.range.high) + 1; }},
    {"a small part of the top", 0,
     [](const Draw& d) {
       return d.range.low + width(d) / d.random.within({4, 32});
     }},
    {"half of the top", 0, [](const Draw& d) { return d.range.low + width(d) / 2; }},
    {"alternating ends", 0, [](const Draw& d) { return d.index % 2 == 0 ? d.range.low : d.range.high; }},
    {"multiples of a hash table's bucket count", 0, colliding_key},
    {"a hash table's bucket count", 0, bucket_count},
    {"Thue-Morse sequence", 0, [](const Draw& d) { return d.range.low + std::popcount(d.index) % 2; }},
    {"median-of-three killer", 0, median_killer},
    {"the largest prime", 0, largest_prime},
    {"with many divisors", 0, many_divisors},
    {"Fibonacci numbers", 0, fibonacci_number},
    // With these weights, routes of more edges keep turning out shorter.
    {"growing with the edge's length", 0,
     [](const Draw& d) {
       return d.range.low + (d.gap <= 1 ? 0 : Int{d.gap} * (d.seed % 2 == 0 ? 2 : d.gap));
     }},
    {"light between neighbours only", 0,
     [](const Draw& d) { return d.gap == 1 ? d.range.low : d.random.within(d.range); }},
    {"each value a few times", 0, few_times_each},
    {"in runs", 0, in_runs},
    {"one above the simplest", 0, [](const Draw& d) { return d.range.simplest() + 1; }},
    {"near thresholds", 0, near_threshold},
    {"copied", 0, [](const Draw& d) { return d.previous; }},
};

Int low_end(const Draw& d) { return d.range.low; }
Int high_end(const Draw& d) { return d.range.high; }
Int short_way(const Draw& d) { return d.range.low + d.random.below(4); }
Int inward(const Draw& d) { return floor_divide(width(d) * d.index, Int{2} * d.count); }

/// The nodes of a segment tree, with the root last.
Range halved(const Draw& d) {
  const uint64_t node = d.count - std::min(d.index, d.count - 1);
  Range range = d.range;
  for (int bit = static_cast<int>(std::bit_width(node)) - 2; bit >= 0 && range.low < range.high; --bit) {
    const Int middle = floor_divide(range.low + range.high, 2);
    range = (node >> bit) % 2 == 0 ? Range{range.low, middle} : Range{middle + 1, range.high};
  }
  return range;
}

constexpr SpanHabit kSpanHabits[] = {
    {"any ranges", 10, nullptr, nullptr},
    {"points", 2, nullptr, low_end},
    {"short ranges", 2, nullptr, short_way},
    {"whole ranges", 1, low_end, high_end},
    {"prefixes", 1, low_end, nullptr},
    {"suffixes", 1, nullptr, high_end},
    {"nested ranges", 1, [](const Draw& d) { return d.range.low + inward(d); },
     [](const Draw& d) { return d.range.high - inward(d); }},
    {"touching ranges", 2,
     [](const Draw& d) { return d.previous >= d.range.high ? d.range.low : d.previous + d.random.below(2); },
     short_way},
    {"points or long ranges", 3, nullptr,
     [](const Draw& d) {
       return d.random.one_in(2) ? d.range.low : d.random.one_in(2) ? d.range.high : d.random.within(d.range);
     }},
    {"nearly whole ranges", 1, short_way, [](const Draw& d) { return d.range.high - d.random.below(4); }},
    {"nested halves", 0, nullptr, nullptr, halved},
};

}  // namespace

std::span<const Habit> habits() { return kHabits; }
std::span<const SpanHabit> span_habits() { return kSpanHabits; }

Int square_root(Int value) {
  return value <= 0 ? 0 : static_cast<Int>(std::sqrt(static_cast<double>(value)));
}

}  // namespace lockstep::generators
