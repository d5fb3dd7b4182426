// Sides with different interfaces, state in the spec, and an invariant.
#pragma once

#include <lockstep/pair.hpp>
#include <set>

#include "ordered_set.hpp"

inline auto ordered_set_pair() {
  using Model = std::set<int>;
  return lockstep::Pair<OrderedSet, Model>(R"(
    q  where 1 <= q <= 10^5
    repeat q  where |key| <= 10^9
      insert:      "insert" key
      erase:       "erase" key
      lower_bound: "next" key
  )")
      .on(
          "insert", [](OrderedSet& set, int key) { return set.insert(key); },
          [](Model& set, int key) { return set.insert(key).second; })
      .on("erase", [](auto& set, int key) -> bool { return set.erase(key); })
      .on(
          "lower_bound", [](OrderedSet& set, int key) { return set.lower_bound(key); },
          [](Model& set, int key) {
            const auto found = set.lower_bound(key);
            return found == set.end() ? std::nullopt : std::optional(*found);
          })
      .invariant("ranks match", [](const OrderedSet& set, const Model& model) {
        int rank = 0;
        for (const int key : model) {
          if (set.at(rank++) != key) return false;
        }
        return rank == set.size();
      });
}
