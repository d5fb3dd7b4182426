// Keys are the fields, tuples and unordered pairs that `distinct`, sets and graphs are about.
#pragma once

#include <map>

#include "spec/compile/binder.hpp"

namespace lockstep::spec {

struct Key {
  std::vector<int> fields;
  bool unordered = false;
  Location at;

  static Key bind(Binder& binder, const Placement& placement);
  /// Two integer fields, as an edge's ends. Also tells the generators that the line is an edge.
  static Key bind_edge(Binder& binder, const Placement& placement);
  int last() const { return *std::max_element(fields.begin(), fields.end()); }
  std::string show(const Walk& walk) const;
  /// Every value that one of its fields may have.
  Range hull(const Spec& spec) const;
  /// Wishes for the ends of an undirected edge, in an order that the line's bounds allow.
  void wish_pair(Walk& walk, Int a, Int b) const;
  /// Lets this key's fields have whatever values some of the sources' fields can have.
  void take_from(Spec& spec, const std::vector<const Key*>& sources) const;
};

/// Numbers keys: by mixed radix where their ranges fit 63 bits, else in order of appearance.
class KeyCodes {
 public:
  /// Throws if the keys differ in form.
  void prepare(const Spec& spec, const std::vector<const Key*>& keys);
  void reset();
  uint64_t encode(const Walk& walk, const Key& key);
  void wish(Walk& walk, const Key& key, uint64_t code) const;

 private:
  using Parts = std::vector<std::pair<Int, std::string>>;

  std::vector<Range> ranges_;
  bool packed_ = true;
  std::map<Parts, uint64_t> codes_;
  std::vector<Parts> parts_;
};

/// An open-addressing table. An entry stays until the next reset, whatever its count.
class KeyTable {
 public:
  struct Entry {
    uint64_t stored = 0;  ///< the code plus one
    uint32_t count = 0;
    uint32_t link = 0;
  };

  void reset(Int expected);
  Entry& operator[](uint64_t code);
  void prefetch(uint64_t code) const { __builtin_prefetch(&entries_[home(code)]); }
  /// An empty entry, if the code is not there.
  Entry& find(uint64_t code) {
    size_t place = home(code);
    while (entries_[place].stored != 0 && entries_[place].stored != code + 1)
      place = (place + 1) & (entries_.size() - 1);
    return entries_[place];
  }

 private:
  /// Neighbouring codes share a cache line.
  size_t home(uint64_t code) const {
    return (((code >> 2) * 0x9e3779b97f4a7c15 >> shift_) + (code & 3)) & (entries_.size() - 1);
  }

  std::vector<Entry> entries_;
  size_t used_ = 0;
  int shift_ = 0;
};

/// A multiset of codes that can hand out its members.
class KeyBag {
 public:
  void reset();
  uint32_t count(uint64_t code) { return table_.find(code).count; }
  void add(uint64_t code);
  void remove(uint64_t code);
  const std::vector<uint64_t>& members() const { return members_; }

 private:
  KeyTable table_;
  std::vector<uint64_t> members_;
};

/// Numbers vertices from 0 as they appear.
class VertexNumbers {
 public:
  /// Labels outside the range are numbered too, but more slowly.
  void reset(const Range& labels);
  uint32_t operator()(Int label);
  Int label(uint32_t number) const { return labels_[number]; }
  size_t size() const { return labels_.size(); }

 private:
  bool is_direct(Int label) const {
    return label >= first_label_ && label - first_label_ < static_cast<Int>(direct_.size());
  }

  KeyTable table_;
  std::vector<uint32_t> direct_;  ///< in place of the table, for a modest range: number + 1 by label
  Int first_label_ = 0;
  std::vector<Int> labels_;
};

/// Union by size, with no path compression, so that the latest union can be undone.
class DisjointSets {
 public:
  void reset(size_t size) { parents_.assign(size, -1); }
  void grow(size_t size) { parents_.resize(size, -1); }
  int find(int vertex) const {
    while (parents_[vertex] >= 0) vertex = parents_[vertex];
    return vertex;
  }
  /// Joins two different roots.
  Change unite(int a, int b);
  void undo(const Change& change);

 private:
  std::vector<int> parents_;  ///< at a root: minus the size
};

}  // namespace lockstep::spec
