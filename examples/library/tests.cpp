#include <rapidcheck.h>

#include <lockstep/gtest.hpp>
#include <lockstep/rapidcheck.hpp>

#include "lru_cache_pair.hpp"
#include "ordered_set_pair.hpp"
#include "segment_tree_pair.hpp"

LOCKSTEP_TEST(SegmentTree, AgreesWithAnArray, segment_tree_pair())
LOCKSTEP_TEST(OrderedSet, AgreesWithStdSet, ordered_set_pair(), {.cases = 5000})
LOCKSTEP_TEST(LruCache, AgreesWithAList, lru_cache_pair(), {.cases = 5000})

TEST(SegmentTree, HoldsAsARapidCheckProperty) {
  EXPECT_TRUE(rc::check(lockstep::property(segment_tree_pair())));
}

TEST(OrderedSet, SortsAnyDistinctKeys) {
  const auto inputs = lockstep::cases(lockstep::Spec(R"(
    n        where 1 <= n <= 1000
    keys[n]  where |keys| <= 10^9, distinct keys
  )"));
  EXPECT_TRUE(rc::check([&] {
    auto keys = (*inputs).get<std::vector<int>>("keys");
    OrderedSet set;
    for (const int key : keys) set.insert(key);
    std::sort(keys.begin(), keys.end());
    for (int rank = 0; const int key : keys) RC_ASSERT(*set.at(rank++) == key);
  }));
}
