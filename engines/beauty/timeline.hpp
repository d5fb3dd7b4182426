// Turns the paint operations into rectangles: white runs of a column, each with the time that it lasts.
// A paint makes at most two runs, so this takes O(m log n / log 64). Tested against a painted grid.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "engines/beauty/input.hpp"
#include "engines/beauty/int_set.hpp"
#include "engines/common/ranks.hpp"

namespace lockstep::engines::beauty {

template <Blocks kBlocks>
using BandSet = IntSet<kBlocks == Blocks::kTiny ? 1 : 6>;

// All ranges are part-open. A band is a range of rows that no operation tells apart, and a time is an
// index into the queries.
struct Range {
  std::uint32_t from, to;
};

// `column` is white on `bands`, for the adds in `times`.
struct Run {
  Range bands, times;
  std::uint32_t column;
};

// The adds and the sums, by time.
struct Queries {
  std::vector<std::uint8_t> is_sum;
  std::vector<Range> bands;
  std::vector<std::uint64_t> values;  // What an add adds, or what is known of the answer to a sum.

  std::size_t size() const { return values.size(); }

  void resize(std::size_t count) {
    is_sum.resize(count);
    bands.resize(count);
    values.resize(count);
  }
};

struct Timeline {
  std::vector<std::uint32_t> first_row;  // Of each band, and then the end of the last.
  Queries queries;
  std::uint32_t white_column = 1;  // The first that is never painted black. Those after it do not matter.
  std::vector<Run> runs;           // By column. Runs of one column never overlap.
};

struct Paint {
  Range bands;
  std::uint32_t time;  // Just after the last add before it, so that a run that no add sees lasts no time.
  bool black;
};

// Replays one column at a time.
template <Blocks kBlocks>
class RunFinder {
 public:
  RunFinder(std::uint32_t bands, std::uint32_t after_last_add, Timeline& timeline)
      : bands_(bands), after_last_add_(after_last_add), timeline_(timeline), open_(bands + 1) {
    ends_.reset(bands + 2);
  }

  void replay(std::uint32_t column, const Paint* first, const Paint* last) {
    column_ = column;
    open({0, bands_}, 0);
    for (; first != last; ++first) first->black ? blacken(*first) : whiten(*first);
    for (std::uint32_t end = 0; (end = ends_.next(end)) != kNone;) close(end, after_last_add_);
  }

 private:
  static constexpr std::uint32_t kNone = BandSet<kBlocks>::kNone;

  struct OpenRun {
    std::uint32_t from, since;
  };

  void blacken(const Paint& paint) {
    const auto [from, to] = paint.bands;
    for (std::uint32_t end = from; (end = ends_.next(end + 1)) != kNone && open_[end].from < to;) {
      const std::uint32_t start = close(end, paint.time);
      if (start < from) open({start, from}, paint.time);
      if (end > to) open({to, end}, paint.time);
    }
  }

  // Runs that the paint overlaps or touches merge with it.
  void whiten(const Paint& paint) {
    Range merged = paint.bands;
    for (std::uint32_t end = merged.from;
         (end = ends_.next(end)) != kNone && open_[end].from <= paint.bands.to;) {
      if (open_[end].from <= paint.bands.from && paint.bands.to <= end) return;
      merged = {std::min(merged.from, close(end, paint.time)), std::max(merged.to, end)};
    }
    open(merged, paint.time);
  }

  void open(Range bands, std::uint32_t time) {
    ends_.insert(bands.to);
    open_[bands.to] = {bands.from, time};
  }

  // Returns the run's first band.
  std::uint32_t close(std::uint32_t end, std::uint32_t time) {
    const auto [from, since] = open_[end];
    ends_.erase(end);
    if (since < time) {
      const std::uint32_t until = time == after_last_add_ ? timeline_.queries.size() : time;
      timeline_.runs.push_back({{from, end}, {since, until}, column_});
    }
    return from;
  }

  std::uint32_t bands_, after_last_add_, column_ = 0;
  Timeline& timeline_;
  BandSet<kBlocks> ends_;
  std::vector<OpenRun> open_;  // By end.
};

inline bool is_paint(const Operation& op) { return op.kind <= Kind::kWhite; }

// Zero for a query.
inline std::uint64_t column_of(const Operation& op) { return op.value & -std::uint64_t{is_paint(op)}; }

inline std::uint32_t first_white_column(const Input& input) {
  std::vector<std::uint8_t> blackened(input.operations.size() + 2);
  for (const Operation& op : input.operations)
    blackened[op.value & -std::uint64_t{op.kind == Kind::kBlack}] = 1;
  return std::find(blackened.begin() + 1, blackened.end(), 0) - blackened.begin();
}

template <Blocks kBlocks>
LOCKSTEP_INLINE inline Timeline make_timeline(const Input& input) {
  Timeline timeline;
  const std::uint32_t columns = timeline.white_column = first_white_column(input);

  Ranks cuts(input.n, 2 * input.operations.size() + 2);
  std::vector<std::uint32_t> next_paint(columns + 1);  // A counting sort by column.
  cuts.insert(0);
  cuts.insert(input.n);
  for (const Operation& op : input.operations) {
    const std::uint64_t column = column_of(op);
    if (column >= columns) continue;
    ++next_paint[column + 1];
    cuts.insert(op.l - 1);
    cuts.insert(op.r);
  }
  const std::size_t count = std::exchange(next_paint[1], 0);
  const std::uint32_t bands = cuts.seal() - 1;
  timeline.first_row.reserve(bands + 1);
  cuts.for_each([&](std::uint32_t row) { timeline.first_row.push_back(row); });
  for (std::uint32_t column = 1; column <= columns; ++column) next_paint[column] += next_paint[column - 1];

  // With no branch on its kind, each operation is written as a query and as a paint, and only one is kept.
  // Paints come after one spare place, which column 0 stands for.
  std::vector<Paint> paints(next_paint.back() + 1);
  Queries& queries = timeline.queries;
  queries.resize(count + 1);
  std::uint32_t time = 0, after_add = 0;
  for (const Operation& op : input.operations) {
    const std::uint64_t column = column_of(op);
    if (column >= columns) continue;
    const Range range = {cuts.rank(op.l - 1), cuts.rank(op.r)};
    queries.is_sum[time] = op.kind == Kind::kSum;
    queries.bands[time] = range;
    queries.values[time] = op.value & -std::uint64_t{op.kind == Kind::kAdd};
    time += !is_paint(op);
    after_add = std::max(after_add, time & -(op.kind == Kind::kAdd));
    paints[next_paint[column] += is_paint(op)] = {range, after_add, op.kind == Kind::kBlack};
  }
  queries.resize(count);

  timeline.runs.reserve(2 * paints.size() + columns);
  RunFinder<kBlocks> finder(bands, after_add, timeline);
  for (std::uint32_t column = 1; column < columns; ++column) {
    finder.replay(column, paints.data() + 1 + next_paint[column - 1], paints.data() + 1 + next_paint[column]);
  }
  return timeline;
}

}  // namespace lockstep::engines::beauty
