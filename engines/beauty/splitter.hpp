// Divide and conquer over time. Each part of a period applies the runs that last all through it, and
// merges the bands that it cannot tell apart, so a period's size is in proportion to its own events.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engines/beauty/cover.hpp"
#include "engines/beauty/leaf.hpp"
#include "engines/beauty/merger.hpp"

namespace lockstep::engines::beauty {

template <Blocks kBlocks>
class Splitter {
 public:
  Splitter(Timeline& timeline, Isa isa) : timeline_(timeline), queries_(timeline.queries), isa_(isa) {}

  // Leaves the answer in each sum of the timeline.
  void solve() {
    const std::uint32_t queries = queries_.size();
    if (queries == 0) return;
    events_until_.assign(queries + 1, 1);
    for (const Run& run : timeline_.runs) {
      ++events_until_[run.times.from];
      ++events_until_[run.times.to];
    }
    for (std::uint32_t time = 1; time <= queries; ++time) events_until_[time] += events_until_[time - 1];

    Period& all = frames_[0].period;
    all.times = {0, queries};
    all.band_count = timeline_.first_row.size() - 1;
    all.make_room(all.band_count);
    std::fill_n(all.level.data(), all.band_count, timeline_.white_column);
    std::copy(timeline_.first_row.begin(), timeline_.first_row.end(), all.first_row.data());
    std::copy(timeline_.first_row.begin(), timeline_.first_row.end(), all.lowest_before.data());
    all.run_count = timeline_.runs.size();
    all.runs = timeline_.runs.data();
    solve(frames_);
  }

 private:
  static constexpr bool kTiny = kBlocks == Blocks::kTiny;

  struct Frame {
    Period period;
    // For the part that is being solved.
    Cover cover;
    Merger merger;
    Scratch<Run> part_runs;
  };

  void solve(Frame* frame) {
    Period& period = frame->period;
    const auto [from, to] = period.times;
    if (is_leaf(period)) {
      return run_with(isa_, [&](auto bytes) LOCKSTEP_INLINE { Leaf<bytes>(period).solve(queries_); });
    }
    for (std::uint32_t start = from, parts = count_parts(period); start < to; --parts) {
      const std::uint32_t end = split_time(start, to, parts);
      solve_part(frame, {start, end});
      start = end;
    }
  }

  void solve_part(Frame* frame, Range times) {
    Period &whole = frame->period, &part = frame[1].period;
    part.times = times;
    run_with(isa_, [&](auto bytes) LOCKSTEP_INLINE {
      if (times.from != whole.times.from) add_gains_to_sums<bytes>(whole, times);
      narrow<bytes>(*frame, part);
    });
    solve(frame + 1);
    if (times.to == queries_.size()) return;  // Nobody asks for the last gains.
    run_with(isa_, [&](auto bytes) LOCKSTEP_INLINE { frame->merger.template collect<bytes>(part, whole); });
  }

  // Each sum in `times` gets what the period has added to its rows so far.
  template <int kBytes>
  LOCKSTEP_INLINE void add_gains_to_sums(const Period& period, Range times) {
    std::uint64_t* before = gained_before_.make_room(period.band_count + 1);
    const std::uint32_t *first_row = period.first_row.data(), *lowest = period.lowest_before.data();
    const std::uint64_t *gain_all = period.gain_all.data(), *gain_lowest = period.gain_lowest.data();
    using Longs = Vector<std::uint64_t, kBytes>;
    Longs total = {};
    before[0] = 0;
    for (std::size_t i = 0, count = period.band_count; i < count; i += kBytes / 8) {
      Longs sums = {};
      const auto add = [&](const std::uint64_t* gains, const std::uint32_t* rows_before) LOCKSTEP_INLINE {
        auto rows = lanes<kBytes>(rows_before + i + 1).all - lanes<kBytes>(rows_before + i).all;
        permute(rows, lanes<kBytes>(kLaneNumbers).all / 2);
        add_products(sums, +lanes<kBytes>(gains + i).all, Longs(rows));
      };
      add(gain_all, first_row);
      add(gain_lowest, lowest);
      accumulate_lanes(sums, total);
      lanes<kBytes>(before + i + 1).all = sums;
    }
    const Range* bands = queries_.bands.data();
    const std::uint8_t* is_sum = queries_.is_sum.data();
    std::uint64_t* values = queries_.values.data();
    for (std::size_t time = times.from; time < times.to; ++time) {
      values[time] += (before[bands[time].to] - before[bands[time].from]) * is_sum[time];
    }
  }

  // A period is a leaf once the loops over its queries' bands cost less than splitting it again would.
  bool is_leaf(const Period& period) const {
    constexpr std::uint32_t kSumCost = 1, kAddCost = 3, kBudgetPerQuery = 200;  // In bands.
    const auto [from, to] = period.times;
    if (period.band_count > kLeafBands) return false;  // The whole timeline has the cuts of unseen runs too.
    if (kTiny) return to - from <= 2 && period.run_count <= 1;
    if (to - from > kLeafQueries || period.run_count > kLeafRuns) return false;
    std::uint32_t cost = 0;
    for (std::uint32_t time = from; time < to; ++time) {
      const Range bands = queries_.bands[time];
      cost += (bands.to - bands.from) * (kAddCost - queries_.is_sum[time] * (kAddCost - kSumCost));
    }
    return cost <= kBudgetPerQuery * (to - from);
  }

  std::uint32_t count_parts(const Period& period) const {
    constexpr std::uint32_t kMaxParts = kTiny ? 3 : 4, kEventsPerPart = kTiny ? 4 : 250;
    const std::uint32_t events = events_until_[period.times.to - 1] - events_until_[period.times.from];
    return std::clamp(events / kEventsPerPart + 1, 2U, kMaxParts);
  }

  // The end of the first of so many parts, none of which has more than its share of the events strictly
  // inside it.
  std::uint32_t split_time(std::uint32_t from, std::uint32_t to, std::uint32_t parts) const {
    if (parts == 1 || to - from == 1) return to;
    const std::uint32_t* until = events_until_.data();
    const std::uint32_t share = (until[to - 1] - until[from] + parts - 1) / parts;
    return std::lower_bound(until + from + 1, until + to - 1, until[from] + share) - until;
  }

  template <int kBytes>
  LOCKSTEP_INLINE void narrow(Frame& frame, Period& part) {
    const Period& whole = frame.period;
    const Range times = part.times;
    Run* runs = frame.part_runs.make_room(whole.run_count + 1);
    sort_out_runs<kBytes>(whole, part, frame.cover, runs);

    Range* query_bands = queries_.bands.data();
    const std::uint32_t run_count = part.run_count;
    const auto for_each_range = [&](const auto& visit) LOCKSTEP_INLINE {
      for (std::size_t time = times.from; time < times.to; ++time) visit(query_bands[time]);
      for (std::size_t i = 0; i < run_count; ++i) visit(runs[i].bands);
    };
    std::uint8_t* cuts = frame.merger.reset(whole.band_count);
    for_each_range([cuts](Range range) { cuts[range.from] = cuts[range.to] = 1; });
    part.make_room(std::min(whole.band_count, 2 * (times.to - times.from + run_count) + 1));
    const std::uint32_t* merged = frame.merger.template merge<kBytes>(whole, frame.cover.keys(), part);
    for_each_range([merged](Range& range) { range = {merged[range.from], merged[range.to]}; });
  }

  // Runs that last all through the part go into `cover`, and those that last for some of it are kept.
  template <int kBytes>
  LOCKSTEP_INLINE static void sort_out_runs(const Period& whole, Period& part, Cover& cover, Run* kept) {
    constexpr std::ptrdiff_t kBatch = kTiny ? 2 : 256;  // Sorted without a branch, and then applied.
    const Range times = part.times;
    cover.reset<kBytes>(whole);
    part.runs = kept;
    for (const Run *run = whole.runs, *end = run + whole.run_count; run != end;) {
      const Run* lasting[kBatch];
      std::size_t count = 0;
      for (const Run* stop = run + std::min(kBatch, end - run); run != stop; ++run) {
        const bool lasts = (run->times.from <= times.from) & (times.to <= run->times.to);
        const bool meets = (run->times.from < times.to) & (times.from < run->times.to);
        lasting[count] = run;
        count += lasts;
        *kept = *run;
        kept += meets - lasts;
      }
      for (std::size_t i = 0; i < count; ++i) cover.apply<kBytes>(*lasting[i]);
    }
    // A run past the level of every band is never what an add looks for.
    const std::uint32_t max_level = cover.finish<kBytes>();
    const auto matters = [&](const Run& run) { return run.column <= max_level; };
    part.run_count = std::partition_point<const Run*>(part.runs, kept, matters) - part.runs;
  }

  // There are fewer than 2^21 events, and each step down at least halves them.
  static constexpr int kMaxDepth = 24;

  const Timeline& timeline_;
  Queries& queries_;
  Isa isa_;
  std::vector<std::uint32_t> events_until_;  // Queries, and starts and ends of runs, up to each time.
  Frame frames_[kMaxDepth];
  Scratch<std::uint64_t> gained_before_;  // By band.
};

}  // namespace lockstep::engines::beauty
