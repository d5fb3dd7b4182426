// Divide and conquer over time. Each half of a period applies the runs that last all through it, and
// merges the bands that it cannot tell apart, so a period's size is in proportion to its own events.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engines/beauty/leaf.hpp"
#include "engines/beauty/period.hpp"

namespace lockstep::engines::beauty {

template <Blocks kBlocks>
class Halving {
 public:
  Halving(Timeline& timeline, Isa isa) : timeline_(timeline), isa_(isa) {}

  // Leaves the answer in each sum of the timeline.
  void solve() {
    const std::uint32_t queries = timeline_.queries.size();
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
    Band* bands = all.bands.make_room(all.band_count + 1);
    const std::uint32_t* first_row = timeline_.first_row.data();
    for (std::uint32_t i = 0; i < all.band_count; ++i) {
      bands[i] = {all.max_level, first_row[i + 1] - first_row[i], first_row[i], 0};
    }
    bands[all.band_count] = {0, 0, first_row[all.band_count], 0};
    all.run_count = timeline_.runs.size();
    std::copy(timeline_.runs.begin(), timeline_.runs.end(), all.runs.make_room(all.run_count));
    solve(frames_);
  }

 private:
  static constexpr bool kTiny = kBlocks == Blocks::kTiny;
  static constexpr std::uint32_t kUncovered = UINT32_MAX;

  // A period, and how its bands map to those of the half that is being solved.
  struct Frame {
    Period period;
    Scratch<std::uint32_t> cover;   // The first column that a run keeps white for the whole half.
    Scratch<std::uint32_t> merged;  // The half's band.
  };

  void solve(Frame* frame) {
    Period& period = frame->period;
    period.gains.make_room(period.band_count);
    const auto [from, to] = period.times;
    if (to - from <= (kTiny ? 2 : kLeafQueries) && period.run_count <= (kTiny ? 1 : kLeafRuns)) {
      return run_with(isa_, [&](auto bytes) LOCKSTEP_INLINE {
        Leaf(period).solve<decltype(bytes)::value>(timeline_.queries.data(), timeline_.query_bands.data());
      });
    }
    const std::uint32_t middle = split_time(from, to);
    if (from < middle) {
      narrow(*frame, {from, middle}, frame[1].period);
      solve(frame + 1);
      collect<true>(*frame, frame[1].period);
    }
    if (middle < to) {
      narrow(*frame, {middle, to}, frame[1].period);
      solve(frame + 1);
      collect<false>(*frame, frame[1].period);
    }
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
    sort_out_runs(frame, half);

    std::uint32_t* const merged = frame.merged.make_room(whole.band_count + 1);
    Range* const query_bands = timeline_.query_bands.data();
    Run* const runs = half.runs.data();
    const std::uint32_t run_count = half.run_count;
    const auto for_each_range = [&](const auto& visit) {
      for (std::uint32_t time = times.from; time < times.to; ++time) visit(query_bands[time]);
      for (std::uint32_t i = 0; i < run_count; ++i) visit(runs[i].bands);
    };
    std::fill_n(merged, whole.band_count, 0);
    for_each_range([&](Range range) { merged[range.from] = merged[range.to] = 1; });
    half.bands.make_room(std::min(whole.band_count, 2 * (times.to - times.from + run_count) + 1) + 1);
    merge_bands(frame, half);
    for_each_range([&](Range& range) { range = {merged[range.from], merged[range.to]}; });
  }

  // Runs that last all through the half go into `cover`, and those that last for a part go on to it.
  void sort_out_runs(Frame& frame, Period& half) {
    const Period& whole = frame.period;
    const Range times = half.times;
    std::uint32_t* const cover = frame.cover.make_room(whole.band_count);
    std::fill_n(cover, whole.band_count, kUncovered);
    gap_ends_.reset(whole.band_count + 2);
    gap_ends_.insert(whole.band_count);
    gap_start_.make_room(whole.band_count + 1)[whole.band_count] = 0;
    uncovered_ = whole.band_count;

    Run* kept = half.runs.make_room(whole.run_count + 1);
    std::uint32_t max_level = whole.max_level;
    const Run* const end = whole.runs.data() + whole.run_count;
    for (const Run* run = whole.runs.data(); run != end && run->column <= max_level; ++run) {
      if ((run->times.from <= times.from) & (times.to <= run->times.to)) {
        cover_gaps(*run, cover);
        if (uncovered_ == 0) max_level = run->column;
      } else {
        *kept = *run;
        kept += (run->times.from < times.to) & (times.from < run->times.to);
      }
    }
    half.run_count = kept - half.runs.data();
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

  // `merged` comes as 1 where a band of the half starts, and 0 elsewhere. The loop has no branches,
  // because those starts are as good as random.
  static void merge_bands(Frame& frame, Period& half) {
    const std::uint32_t count = frame.period.band_count;
    const Band* const bands = frame.period.bands.data();
    const std::uint32_t* const cover = frame.cover.data();
    std::uint32_t* const merged = frame.merged.data();
    Band* const out = half.bands.data();
    merged[0] = 0;
    out[0] = bands[0];
    std::uint32_t index = 0, least = kUncovered, lowest = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Band& band = bands[i];
      const std::uint32_t rows = bands[i + 1].first_row - band.first_row;
      const std::uint32_t level = std::min(band.level, cover[i]);
      const std::uint32_t at_level = std::max(band.lowest, rows & -(cover[i] == level));
      index += merged[i];
      const std::uint32_t before = least | -merged[i];
      least = std::min(before, level);
      lowest = (lowest & -(before == least)) + (at_level & -(level == least));
      merged[i] = index;
      out[index].level = least;
      out[index].lowest = lowest;
      out[index + 1].first_row = bands[i + 1].first_row;
      out[index + 1].weight_before = bands[i + 1].weight_before;
    }
    half.band_count = merged[count] = index + 1;
    std::uint32_t max_level = 0;
    for (std::uint32_t i = 0; i <= index; ++i) max_level = std::max(max_level, out[i].level);
    half.max_level = max_level;
  }

  // Hands the half's gains back to the bands that it merged. Only a first half has a successor that
  // needs the weights.
  template <bool kFirst>
  static void collect(Frame& frame, const Period& half) {
    const std::uint32_t count = frame.period.band_count;
    Band* const bands = frame.period.bands.data();
    Gain* const gains = frame.period.gains.data();
    const std::uint32_t* const cover = frame.cover.data();
    const std::uint32_t* const merged = frame.merged.data();
    const Band* const half_bands = half.bands.data();
    const Gain* const half_gains = half.gains.data();
    std::uint64_t gained = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t least = half_bands[merged[i]].level;
      const Gain gain = half_gains[merged[i]];
      const bool covered = cover[i] == least;
      const std::uint64_t all = gain.all + (gain.lowest & -std::uint64_t{covered});
      const std::uint64_t lowest =
          gain.lowest & -static_cast<std::uint64_t>(!covered & (bands[i].level == least));
      if constexpr (kFirst) {
        gains[i] = {all, lowest};
        gained += all * (bands[i + 1].first_row - bands[i].first_row) + lowest * bands[i].lowest;
        bands[i + 1].weight_before += gained;
      } else {
        gains[i].all += all;
        gains[i].lowest += lowest;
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
