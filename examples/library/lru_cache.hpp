// A cache that forgets the least recently used entry, in O(1) per call.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <unordered_map>

#include "slip.hpp"

class LruCache {
 public:
  explicit LruCache(std::size_t capacity) : capacity_(capacity) {}

  void put(const std::string& key, int value) {
    if (const auto found = places_.find(key); found != places_.end()) {
      found->second->second = value;
      if (slip != 1) touch(found->second);
      return;
    }
    if (entries_.size() == capacity_) {
      places_.erase(entries_.back().first);
      entries_.pop_back();
    }
    places_[key] = entries_.insert(entries_.begin(), {key, value});
  }

  std::optional<int> get(const std::string& key) {
    const auto found = places_.find(key);
    if (found == places_.end()) return std::nullopt;
    touch(found->second);
    return found->second->second;
  }

 private:
  using Entries = std::list<std::pair<std::string, int>>;

  void touch(Entries::iterator entry) { entries_.splice(entries_.begin(), entries_, entry); }

  std::size_t capacity_;
  Entries entries_;  // the most recently used first
  std::unordered_map<std::string, Entries::iterator> places_;
};
