#include <bit>
#include <cmath>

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

/// Miller and Rabin's test, with the bases that make it exact below 2^64.
bool is_prime(uint64_t n) {
  constexpr uint64_t kBases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  const auto times = [n](uint64_t a, uint64_t b) { return static_cast<uint64_t>(spec::Unsigned{a} * b % n); };
  const int twos = std::countr_zero(n - 1);
  return std::ranges::all_of(kBases, [&](uint64_t base) {
    if (n % base == 0) return n == base;
    uint64_t power = 1;
    for (uint64_t odd = (n - 1) >> twos; odd > 0; odd /= 2, base = times(base, base))
      power = odd % 2 == 1 ? times(power, base) : power;
    if (power == 1) return true;
    for (int i = 1; i < twos && power != n - 1; ++i) power = times(power, power);
    return power == n - 1;
  });
}

Int largest_prime(const Draw& d) {
  if (d.range.high < 2) return d.range.high;
  // A field's top seldom moves from row to row.
  thread_local Range known{2, 2};
  if (!known.contains(d.range.high)) {
    known = {d.range.high, d.range.high};
    while (!is_prime(static_cast<uint64_t>(known.low))) --known.low;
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
    {"square root of the top", 0, [](const Draw& d) { return square_root(2 * d.range.high) + 1; }},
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
};

Int low_end(const Draw& d) { return d.range.low; }
Int high_end(const Draw& d) { return d.range.high; }
Int short_way(const Draw& d) { return d.range.low + d.random.below(4); }
Int inward(const Draw& d) { return floor_divide(width(d) * d.index, Int{2} * d.count); }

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
};

}  // namespace

std::span<const Habit> habits() { return kHabits; }
std::span<const SpanHabit> span_habits() { return kSpanHabits; }

int bit_length(Int value) {
  const auto high = static_cast<uint64_t>(value >> 64);
  return static_cast<int>(high != 0 ? 64 + std::bit_width(high)
                                    : std::bit_width(static_cast<uint64_t>(value)));
}

Int square_root(Int value) {
  return value <= 0 ? 0 : static_cast<Int>(std::sqrt(static_cast<double>(value)));
}

}  // namespace lockstep::generators
