// Divide and conquer over time. Each half of a period applies the runs that last all through it, and
// merges the bands that it cannot tell apart, so a period's size is in proportion to its own events.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engines/beauty/leaf.hpp"
#include "engines/beauty/merger.hpp"
#include "engines/beauty/period.hpp"

namespace lockstep::engines::beauty {

template <Blocks kBlocks>
class Halving {
 public:
  Halving(Timeline& timeline, Isa isa) : timeline_(timeline), isa_(isa) {}

  // Leaves the answer in each sum of the timeline.
  void solve() {
    const std::uint32_t queries = timeline_.queries.size();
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
    all.max_level = timeline_.white_column;
    all.make_room(all.band_count);
    std::copy(timeline_.first_row.begin(), timeline_.first_row.end(), all.first_row.data());
    std::fill_n(all.level.data(), all.band_count, all.max_level);
    std::fill_n(all.weight_before.data(), all.band_count + 1, 0);
    for (std::uint32_t i = 0; i < all.band_count; ++i) {
      all.lowest[i] = all.first_row[i + 1] - all.first_row[i];
    }
    all.run_count = timeline_.runs.size();
    all.runs = timeline_.runs.data();
    solve(frames_);
  }

 private:
  static constexpr bool kTiny = kBlocks == Blocks::kTiny;

  struct Frame {
    Period period;
    // For the half that is being solved.
    Merger merger;
    Scratch<Run> half_runs;
  };

  void solve(Frame* frame) {
    Period& period = frame->period;
    const auto [from, to] = period.times;
    if (is_leaf(period)) {
      return run_with(isa_, [&](auto bytes) LOCKSTEP_INLINE {
        Leaf<decltype(bytes)::value>(period).solve(timeline_.queries.data(), timeline_.query_bands.data());
      });
    }
    const std::uint32_t middle = split_time(from, to);
    Period& half = frame[1].period;
    narrow(*frame, {from, middle}, half);
    solve(frame + 1);
    run_with(isa_, [&](auto bytes) LOCKSTEP_INLINE {
      frame->merger.template collect<decltype(bytes)::value, true>(half, period);
    });
    if (middle == to) return;
    narrow(*frame, {middle, to}, half);
    solve(frame + 1);
    if (frame == frames_) return;  // Nobody asks for the last gains.
    run_with(isa_, [&](auto bytes) LOCKSTEP_INLINE {
      frame->merger.template collect<decltype(bytes)::value, false>(half, period);
    });
  }

  // A period is a leaf once the loops over its queries' bands cost less than halving it again would.
  bool is_leaf(const Period& period) const {
    constexpr std::uint32_t kSumCost = 1, kAddCost = 3, kBudgetPerQuery = 300;  // In bands.
    const auto [from, to] = period.times;
    if (period.band_count > kLeafBands) return false;  // The whole timeline has the cuts of unseen runs too.
    if (kTiny) return to - from <= 2 && period.run_count <= 1;
    if (to - from > kLeafQueries || period.run_count > kLeafRuns) return false;
    std::uint32_t cost = 0;
    for (std::uint32_t time = from; time < to; ++time) {
      const Range bands = timeline_.query_bands[time];
      cost += (bands.to - bands.from) * (kAddCost - timeline_.queries[time].is_sum * (kAddCost - kSumCost));
    }
    return cost <= kBudgetPerQuery * (to - from);
  }

  // At most half of the events strictly inside the period are strictly inside either part.
  std::uint32_t split_time(std::uint32_t from, std::uint32_t to) const {
    if (to - from == 1) return to;
    const std::uint32_t* until = events_until_.data();
    return std::lower_bound(until + from + 1, until + to - 1, (until[from] + until[to - 1] + 1) / 2) - until;
  }

  void narrow(Frame& frame, Range times, Period& half) {
    const Period& whole = frame.period;
    half.times = times;
    Merger& merger = frame.merger;
    merger.reset(whole.band_count);
    Run* const runs = frame.half_runs.make_room(whole.run_count + 1);
    sort_out_runs(whole, half, merger.cover(), runs);

    std::uint32_t* const merged = merger.merged();
    Range* const query_bands = timeline_.query_bands.data();
    const std::uint32_t run_count = half.run_count;
    const auto for_each_range = [&](const auto& visit) {
      for (std::uint32_t time = times.from; time < times.to; ++time) visit(query_bands[time]);
      for (std::uint32_t i = 0; i < run_count; ++i) visit(runs[i].bands);
    };
    for_each_range([&](Range range) { merged[range.from] = merged[range.to] = Merger::kCut; });
    half.make_room(std::min(whole.band_count, 2 * (times.to - times.from + run_count) + 1));
    run_with(isa_,
             [&](auto bytes) LOCKSTEP_INLINE { merger.merge<kBlocks, decltype(bytes)::value>(whole, half); });
    for_each_range([&](Range& range) { range = {merged[range.from], merged[range.to]}; });
  }

  // Runs that last all through the half go into `cover`, and those that last for a part go on to it.
  void sort_out_runs(const Period& whole, Period& half, std::uint32_t* cover, Run* kept) {
    const Range times = half.times;
    gap_ends_.reset(whole.band_count + 2);
    gap_ends_.insert(whole.band_count);
    gap_start_.make_room(whole.band_count + 1)[whole.band_count] = 0;
    uncovered_ = whole.band_count;

    half.runs = kept;
    std::uint32_t max_level = whole.max_level;
    const Run* const end = whole.runs + whole.run_count;
    for (const Run* run = whole.runs; run != end && run->column <= max_level; ++run) {
      if ((run->times.from <= times.from) & (times.to <= run->times.to)) {
        cover_gaps(*run, cover);
        if (uncovered_ == 0) max_level = run->column;
      } else {
        *kept = *run;
        kept += (run->times.from < times.to) & (times.from < run->times.to);
      }
    }
    half.run_count = kept - half.runs;
  }

  // Runs come by column, so the first to reach a band decides, and each band is written once.
  void cover_gaps(const Run& run, std::uint32_t* cover) {
    const auto [from, to] = run.bands;
    for (std::uint32_t end = from;
         (end = gap_ends_.next(end + 1)) != BandSet<kBlocks>::kNone && gap_start_[end] < to;) {
      const std::uint32_t start = gap_start_[end];
      const Range covered = {std::max(start, from), std::min(end, to)};
      std::fill(cover + covered.from, cover + covered.to, run.column);
      uncovered_ -= covered.to - covered.from;
      if (start < from) {
        gap_ends_.insert(from);
        gap_start_[from] = start;
      }
      if (end > to) {
        gap_start_[end] = to;
      } else {
        gap_ends_.erase(end);
      }
    }
  }

  // There are fewer than 2^21 events, and each step down halves them.
  static constexpr int kMaxDepth = 24;

  Timeline& timeline_;
  Isa isa_;
  std::vector<std::uint32_t> events_until_;  // Queries, and starts and ends of runs, up to each time.
  Frame frames_[kMaxDepth];
  BandSet<kBlocks> gap_ends_;  // A gap is a range of bands that no run has covered yet.
  Scratch<std::uint32_t> gap_start_;
  std::uint32_t uncovered_ = 0;
};

}  // namespace lockstep::engines::beauty
