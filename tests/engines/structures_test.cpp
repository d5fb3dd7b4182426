// Each data structure against a naive twin.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <numeric>
#include <set>

#include "engines/beauty/cover.hpp"
#include "engines/beauty/timeline.hpp"
#include "engines/candy/dominance.hpp"
#include "engines/rotation/excess.hpp"
#include "engines/rotation/ring.hpp"
#include "tests/engines/random_cases.hpp"

namespace lockstep::engines::testing {
namespace {

// RapidCheck picks and shrinks the number of steps and a seed, from which the property draws the rest.
void for_all(int max_steps, const std::function<void(workloads::Draw&, int steps)>& property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = 300;
  const auto trial = [&] {
    const int steps = *rc::gen::inRange(1, max_steps + 1);
    workloads::Draw draw(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>()));
    property(draw, steps);
  };
  const auto result = rc::detail::checkTestable(trial, rc::detail::TestMetadata{}, params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

TEST(Ranks, CountTheSmallerKeysWhetherDenseOrSparse) {
  for_all(200, [](workloads::Draw& draw, int steps) {
    const int max_key = any_size(draw, 0, 1000000);
    Ranks ranks(max_key, steps);
    std::set<std::uint32_t> keys;
    for (int i = 0; i < steps; ++i) ranks.insert(*keys.insert(any_size(draw, 0, max_key)).first);
    RC_ASSERT(ranks.seal() == keys.size());
    std::vector<std::uint32_t> listed;
    ranks.for_each([&](std::uint32_t key) { listed.push_back(key); });
    RC_ASSERT(listed == std::vector(keys.begin(), keys.end()));
    for (int i = 0; i < steps; ++i) {
      const std::uint32_t key = any_size(draw, 0, max_key);
      RC_ASSERT(ranks.rank(key) == std::distance(keys.begin(), keys.lower_bound(key)));
    }
  });
}

template <Blocks kBlocks, int kBytes>
void prefix_sums_match_arrays(workloads::Draw& draw, int steps) {
  const int rows = draw.in(1, 3), max_index = any_size(draw, 0, 4095);
  candy::Counts<std::int32_t, kBlocks> sums;
  sums.reset(2, 7);
  sums.rows().template change<kBytes>(0, 1).apply_to(0);  // Which the next reset must forget.
  sums.reset(rows, max_index);
  std::vector naive(rows, std::vector<int>(max_index + 1));
  for (int i = 0; i < steps; ++i) {
    const int row = draw.in(0, rows - 1), index = draw.in(0, max_index), delta = draw.in(-1000, 1000);
    RC_ASSERT(sums.rows().sum_before(row, index) ==
              std::reduce(naive[row].begin(), naive[row].begin() + index));
    sums.rows().template change<kBytes>(index, delta).apply_to(row);
    naive[row][index] += delta;
  }
}

TEST(PrefixSums, MatchPlainArrays) {
  for_all(100, prefix_sums_match_arrays<Blocks::kTiny, 16>);
  for_all(100, prefix_sums_match_arrays<Blocks::kTuned, 16>);
  for_all(100, prefix_sums_match_arrays<Blocks::kTuned, 32>);
}

template <Blocks kBlocks, int kBytes>
void excess_matches_an_array(workloads::Draw& draw, int steps) {
  const int size = any_size(draw, 1, 200000);
  rotation::Excess<kBlocks> excess(size);
  std::map<int, int> naive;
  for (int i = 0; i < steps; ++i) {
    const int index = draw.in(0, size - 1), value = draw.in(-999999, 999999);
    RC_ASSERT(excess.at(index) == naive[index]);
    excess.template add<kBytes>(index, value - std::exchange(naive[index], value));
    const int from = draw.in(0, size), to = draw.in(0, size);
    std::int64_t expected = 0;
    for (const auto& [at, number] : naive) expected += number * ((at < to) - (at < from));
    const auto ones = Vector<std::int32_t, kBytes>{} + 1;
    RC_ASSERT(excess.template difference<kBytes>(from, to, ones) == expected + kBytes / 4);
  }
}

TEST(Excess, MatchesAPlainArray) {
  for_all(100, excess_matches_an_array<Blocks::kTiny, 16>);
  for_all(100, excess_matches_an_array<Blocks::kTuned, 16>);
  for_all(100, excess_matches_an_array<Blocks::kTuned, 32>);
}

template <Blocks kBlocks, int kBytes>
void dominance_matches_a_double_loop(workloads::Draw& draw, int steps) {
  const int max_x = any_size(draw, 0, 1999), max_y = any_size(draw, 0, 3999);
  std::vector<candy::Event> events, points;
  std::vector<std::uint64_t> expected;
  for (int i = 0; i < steps; ++i) {
    candy::Event event = {static_cast<std::uint16_t>(draw.in(0, max_x)),
                          static_cast<std::uint16_t>(draw.in(0, max_y)), 1, static_cast<std::uint32_t>(i)};
    const int code = draw.code({2, 2, points.empty() ? 0 : 1});
    if (code == 1) {
      points.push_back(event);
    } else if (code == 2) {
      event.weight = 0;
      event.id = expected.size();
      expected.push_back(-std::count_if(points.begin(), points.end(), [&](candy::Event point) {
        return point.x < event.x && point.y < event.y;
      }));
    } else {
      const auto gone = points.begin() + draw.in(0, points.size() - 1);
      event = {gone->x, gone->y, -1, gone->id};
      points.erase(gone);
    }
    events.push_back(event);
  }
  std::vector<std::uint64_t> totals(expected.size());
  candy::Dominance<kBlocks>(steps).template subtract_counts<kBytes>(events, totals.data());
  RC_ASSERT(totals == expected);
}

TEST(Dominance, MatchesADoubleLoop) {
  for_all(1500, dominance_matches_a_double_loop<Blocks::kTiny, 16>);
  for_all(1500, dominance_matches_a_double_loop<Blocks::kTuned, 16>);
  // So many steps that lists give way to tables.
  for_all(16000, dominance_matches_a_double_loop<Blocks::kTuned, 32>);
}

TEST(Ring, DividesExactlyNextToTheLargestMultiplesOfEveryBlockSize) {
  for (std::uint32_t k = 2; k <= 1000000; ++k) {
    const rotation::Ring ring(k);
    const std::uint32_t multiple = ((1 << 30) - 1) / k * k;
    ASSERT_EQ(ring.prefix(0, multiple).end, 0U) << k;
    ASSERT_EQ(ring.prefix(0, multiple - 1).end, k - 1) << k;
  }
}

template <int kBytes>
void cover_matches_an_array(workloads::Draw& draw, int steps) {
  beauty::Period period;
  const std::uint32_t bands = period.band_count = any_size(draw, 1, 5000);
  period.make_room(bands);
  std::vector<std::uint32_t> naive(bands);
  for (std::uint32_t i = 0; i < bands; ++i) naive[i] = 2 * (period.level[i] = draw.in(1, 50)) + 1;
  beauty::Cover cover;
  cover.reset<kBytes>(period);
  for (int step = 0; step < steps; ++step) {
    const std::uint32_t size = any_size(draw, 1, bands), from = draw.in(0, bands - size),
                        column = draw.in(1, 50);
    cover.apply<kBytes>({{from, from + size}, {}, column});
    for (std::uint32_t i = from; i < from + size; ++i) naive[i] = std::min(naive[i], 2 * column);
  }
  RC_ASSERT(cover.finish<kBytes>() == *std::max_element(naive.begin(), naive.end()) / 2);
  RC_ASSERT(std::vector(cover.keys(), cover.keys() + bands) == naive);
}

TEST(Cover, MatchesAPlainArray) {
  for_all(50, cover_matches_an_array<16>);
  for_all(50, cover_matches_an_array<32>);
}

template <int kBits>
void int_set_matches_a_set(workloads::Draw& draw, int steps) {
  const int size = any_size(draw, 1, 300002);
  beauty::IntSet<kBits> set;
  set.reset(size);
  std::set<std::uint32_t> naive;
  for (int i = 0; i < steps; ++i) {
    const std::uint32_t key = any_size(draw, 0, size - 1);
    const auto next = naive.lower_bound(key);
    RC_ASSERT(set.next(key) == (next == naive.end() ? set.kNone : *next));
    if (draw.in(0, 1) == 0) {
      set.insert(*naive.insert(key).first);
    } else {
      const std::uint32_t gone = next == naive.end() ? key : *next;
      set.erase(gone);
      naive.erase(gone);
    }
  }
}

TEST(IntSet, MatchesAStandardSet) {
  for_all(200, int_set_matches_a_set<1>);
  for_all(200, int_set_matches_a_set<6>);
}

TEST(Timeline, HasOneRunOnEachWhiteCellThatAnAddSeesAndNoneElsewhere) {
  for_all(60, [](workloads::Draw& draw, int steps) {
    const int n = draw.in(1, 12), columns = 3;
    const std::string text = workloads::beauty(draw, n, steps, any_mix(draw, 4), {columns});
    Reader reader(text);
    const beauty::Input input = beauty::read_input(reader);
    const beauty::Timeline timeline = beauty::make_timeline<Blocks::kTiny>(input);
    std::vector white(columns + 2, std::vector<int>(n, 1));
    std::uint32_t time = 0;
    for (const beauty::Operation& op : input.operations) {
      if (beauty::is_paint(op)) {
        std::fill(white[op.value].begin() + op.l - 1, white[op.value].begin() + op.r,
                  op.kind == beauty::Kind::kWhite);
        continue;
      }
      if (op.kind == beauty::Kind::kAdd) {
        std::vector runs(columns + 2, std::vector<int>(n));
        for (const beauty::Run& run : timeline.runs) {
          for (auto row = timeline.first_row[run.bands.from]; row < timeline.first_row[run.bands.to]; ++row) {
            runs[run.column][row] += run.times.from <= time && time < run.times.to;
          }
        }
        for (std::uint32_t x = 1; x < timeline.white_column; ++x) RC_ASSERT(runs[x] == white[x]);
        RC_ASSERT(white[timeline.white_column] == std::vector<int>(n, 1));
      }
      ++time;
    }
  });
}

}  // namespace
}  // namespace lockstep::engines::testing
