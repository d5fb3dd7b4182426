// Strings as arguments, and optional results.
#pragma once

#include <lockstep/pair.hpp>
#include <vector>

#include "lru_cache.hpp"

class NaiveCache {
 public:
  explicit NaiveCache(std::size_t capacity) : capacity_(capacity) {}

  void put(const std::string& key, int value) {
    std::erase_if(entries_, [&](const auto& entry) { return entry.first == key; });
    entries_.emplace_back(key, value);
    if (entries_.size() > capacity_) entries_.erase(entries_.begin());
  }

  std::optional<int> get(const std::string& key) {
    std::optional<int> found;
    for (const auto& [other, value] : entries_) {
      if (other == key) found = value;
    }
    if (found) put(key, *found);
    return found;
  }

 private:
  std::size_t capacity_;
  std::vector<std::pair<std::string, int>> entries_;  // the most recently used last
};

inline auto lru_cache_pair() {
  return lockstep::Pair<LruCache, NaiveCache>(R"(
    capacity q  where 1 <= capacity <= 1000, 1 <= q <= 10^5
    repeat q  where key in [a-z], |key| <= 8, 0 <= value <= 10^9
      put: "put" key value
      get: "get" key
  )")
      .construct("capacity")
      .on("put", [](auto& cache, const std::string& key, int value) { cache.put(key, value); })
      .on("get", [](auto& cache, const std::string& key) { return cache.get(key); });
}
