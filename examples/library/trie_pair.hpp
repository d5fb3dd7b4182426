// Pointers to members. The keys are any bytes, and may be empty.
#pragma once

#include <lockstep/pair.hpp>
#include <set>

#include "trie.hpp"

struct NaiveKeys {
  bool insert(const std::string& key) { return all.insert(key).second; }
  std::size_t size() const { return all.size(); }
  std::vector<std::string> keys() const { return {all.begin(), all.end()}; }

  std::set<std::string> all;
};

inline auto trie_pair() {
  return lockstep::Pair<Trie, NaiveKeys>()
      .on("insert", &Trie::insert, &NaiveKeys::insert)
      .on("size", &Trie::size, &NaiveKeys::size)
      .on("keys", &Trie::keys, &NaiveKeys::keys);
}
