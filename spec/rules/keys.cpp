#include "spec/rules/keys.hpp"

#include <utility>

#include "spec/memory.hpp"

namespace lockstep::spec {
namespace {

/// Keys may go round between sets, but each first came from a field that is taken from none.
Range first_values(const Spec& spec, int field) {
  Range hull = kNoValues;
  std::set<int> seen{field};
  for (std::vector<int> pending{field}; !pending.empty();) {
    const Field& next = spec.fields[pending.back()];
    pending.pop_back();
    if (next.sources.empty()) hull.cover(spec.slot_ranges[next.id]);
    std::copy_if(next.sources.begin(), next.sources.end(), std::back_inserter(pending),
                 [&](int source) { return seen.insert(source).second; });
  }
  return hull;
}

}  // namespace

Key Key::bind(Binder& binder, const Placement& placement) {
  const Term& term = placement.condition.terms[0];
  Key key{{}, term.kind == Term::Kind::unordered, term.at};
  const bool tuple = key.unordered || term.kind == Term::Kind::tuple;
  std::vector<int> arrays;
  for (const Term& part : tuple ? term.operands : std::vector<Term>{term}) {
    const int field = binder.field(part, placement.line);
    if (std::count(key.fields.begin(), key.fields.end(), field) > 0)
      throw SpecError(part.at, "a key names each field once");
    key.fields.push_back(field);
    if (binder.spec.fields[field].is_array()) arrays.push_back(field);
  }
  if (key.unordered && key.fields.size() != 2)
    throw SpecError(term.at, "an unordered key is a pair", "Write {u, v}, or (a, b, c) in order.");
  const Field& last = binder.spec.fields[key.last()];
  if (!arrays.empty() && (!last.is_array() || last.node != placement.line)) {
    throw SpecError(term.at, "an array in a key must be its last field, on this line",
                    "Write the condition where the array is read.");
  }
  binder.go_together(arrays, term.at);
  return key;
}

Key Key::bind_edge(Binder& binder, const Placement& placement) {
  Key key = bind(binder, placement);
  const auto is_vertex = [&](int id) {
    return binder.spec.fields[id].type == &kInteger && !binder.spec.fields[id].is_array();
  };
  if (key.fields.size() != 2 || !is_vertex(key.fields[0]) || !is_vertex(key.fields[1])) {
    throw SpecError(key.at, "an edge is two integer fields",
                    "Write " + placement.condition.word + " (u, v).");
  }
  const bool on_line = binder.spec.fields[std::min(key.fields[0], key.fields[1])].node == placement.line;
  if (on_line && placement.condition.word != "cut" && placement.condition.word != "joined") {
    binder.spec.nodes[placement.line].edge = {key.fields[0], key.fields[1]};
  }
  return key;
}

std::string Key::show(const Walk& walk) const {
  std::string text;
  for (const int field : fields) text += (text.empty() ? "" : ", ") + walk.show(field);
  return fields.size() == 1 ? text : unordered ? "{" + text + "}" : "(" + text + ")";
}

Range Key::hull(const Spec& spec) const {
  Range values = kNoValues;
  for (const int field : fields) values.cover(spec.fields[field].range);
  return values;
}

void Key::wish_pair(Walk& walk, Int a, Int b) const {
  const int first = std::min(fields[0], fields[1]);
  const bool rising = walk.spec.fields[last()].at_least == first;
  if (rising ? a > b : walk.random.one_in(2)) std::swap(a, b);
  walk.wish[first] = a;
  walk.wish[last()] = b;
}

void Key::take_from(Spec& spec, const std::vector<const Key*>& sources) const {
  for (size_t i = 0; i < fields.size(); ++i) {
    Range hull = kNoValues;
    std::vector<int>& own = spec.fields[fields[i]].sources;
    for (const Key* source : sources) {
      for (size_t j = 0; j < source->fields.size(); ++j) {
        if (i != j && !unordered) continue;
        if (std::count(own.begin(), own.end(), source->fields[j]) == 0) own.push_back(source->fields[j]);
        hull.cover(spec.slot_ranges[source->fields[j]]);
        if (i == j && spec.fields[fields[i]].taken_from == kNone)
          spec.fields[fields[i]].taken_from = source->fields[j];
      }
    }
    spec.slot_ranges[fields[i]].intersect(hull);
    if (hull.low > -kInfinity && hull.high < kInfinity) continue;
    if (const Range first = first_values(spec, fields[i]); !first.empty())
      spec.slot_ranges[fields[i]].intersect(first);
  }
}

void KeyCodes::prepare(const Spec& spec, const std::vector<const Key*>& keys) {
  if (keys.empty()) return;
  const Key& first = *keys[0];
  ranges_.assign(first.fields.size(), kNoValues);
  for (const Key* key : keys) {
    bool alike = key->fields.size() == first.fields.size() && key->unordered == first.unordered;
    for (size_t i = 0; alike && i < key->fields.size(); ++i) {
      const Field& field = spec.fields[key->fields[i]];
      const Field& model = spec.fields[first.fields[first.unordered ? 0 : i]];
      alike = field.type == model.type && field.decimals == model.decimals;
      packed_ &= !field.is_string();
      ranges_[i].cover(field.range);
    }
    if (!alike)
      throw SpecError(key->at, "this key is not of the form and type of " + first.at.text(),
                      "Write every key of one set alike.");
  }
  if (first.unordered) ranges_[0].cover(ranges_[1]);
  if (first.unordered) ranges_[1] = ranges_[0];
  Int count = 1;
  for (const Range& range : ranges_)
    count = saturating_multiply(count, range.empty() ? 1 : range.high - range.low + 1);
  packed_ &= count < kGreatestValue;
}

void KeyCodes::reset() {
  codes_.clear();
  parts_.clear();
}

uint64_t KeyCodes::encode(const Walk& walk, const Key& key) {
  if (packed_) {
    const bool swapped = key.unordered && walk.slots[key.fields[0]] > walk.slots[key.fields[1]];
    uint64_t code = 0;
    for (size_t i = 0; i < ranges_.size(); ++i) {
      const Range& range = ranges_[i];
      code = code * static_cast<uint64_t>(range.high - range.low + 1) +
             static_cast<uint64_t>(walk.slots[key.fields[swapped ? 1 - i : i]] - range.low);
    }
    return code;
  }
  Parts parts;
  for (const int field : key.fields) {
    parts.emplace_back(walk.slots[field],
                       walk.spec.fields[field].is_string() ? walk.text(walk.texts[field]) : "");
  }
  if (key.unordered) std::sort(parts.begin(), parts.end());
  const auto [place, added] = codes_.try_emplace(parts, parts_.size());
  if (added) parts_.push_back(std::move(parts));
  return place->second;
}

void KeyCodes::wish(Walk& walk, const Key& key, uint64_t code) const {
  for (size_t i = ranges_.size(); i-- > 0;) {
    const int field = key.fields[i];
    if (packed_) {
      const auto radix = static_cast<uint64_t>(ranges_[i].high - ranges_[i].low + 1);
      walk.wish[field] = ranges_[i].low + code % radix;
      code /= radix;
    } else {
      std::tie(walk.wish[field], walk.wished_text[field]) = parts_[code][i];
    }
  }
  if (key.unordered && !walk.spec.fields[key.last()].is_string())
    key.wish_pair(walk, walk.wish[key.fields[0]], walk.wish[key.fields[1]]);
}

void KeyTable::reset(Int expected) {
  constexpr int kLargestStart = 22;
  int bits = 4;
  while (bits < kLargestStart && (Int{3} << bits) < 4 * expected + 4) ++bits;
  entries_.clear();
  make_room(entries_, size_t{1} << bits);
  entries_.resize(size_t{1} << bits);
  shift_ = 64 - bits;
  used_ = 0;
}

KeyTable::Entry& KeyTable::operator[](uint64_t code) {
  Entry& entry = find(code);
  if (entry.stored != 0) return entry;
  if (4 * used_ < 3 * entries_.size()) {
    ++used_;
    entry.stored = code + 1;
    return entry;
  }
  const std::vector<Entry> old = std::exchange(entries_, {});
  make_room(entries_, 4 * old.size());
  entries_.resize(4 * old.size());
  shift_ -= 2;
  for (const Entry& moved : old) {
    if (moved.stored != 0) find(moved.stored - 1) = moved;
  }
  return (*this)[code];
}

void KeyBag::reset() {
  table_.reset(0);
  members_.clear();
}

void KeyBag::add(uint64_t code) {
  KeyTable::Entry& entry = table_[code];
  if (entry.count++ > 0) return;
  entry.link = static_cast<uint32_t>(members_.size());
  members_.push_back(code);
}

void KeyBag::remove(uint64_t code) {
  KeyTable::Entry& entry = table_.find(code);
  if (--entry.count > 0) return;
  members_[entry.link] = members_.back();
  table_.find(members_.back()).link = entry.link;
  members_.pop_back();
}

void VertexNumbers::reset(const Range& labels) {
  constexpr Int kLargestDirect = 1 << 21;
  for (const Int label : labels_) {
    if (is_direct(label)) direct_[static_cast<size_t>(label - first_label_)] = 0;
  }
  first_label_ = labels.low;
  direct_.resize(labels.empty() || labels.high - labels.low >= kLargestDirect
                     ? 0
                     : static_cast<size_t>(labels.high - labels.low + 1));
  table_.reset(0);
  labels_.clear();
}

uint32_t VertexNumbers::operator()(Int label) {
  if (is_direct(label)) {
    uint32_t& known = direct_[static_cast<size_t>(label - first_label_)];
    if (known == 0) {
      labels_.push_back(label);
      known = static_cast<uint32_t>(labels_.size());
    }
    return known - 1;
  }
  // Labels span 65 bits, so two can share a code; the later one then takes the next.
  for (uint64_t code = static_cast<uint64_t>(label) % UINT64_MAX;; code = (code + 1) % UINT64_MAX) {
    KeyTable::Entry& entry = table_[code];
    if (entry.count == 0) {
      entry.count = 1;
      entry.link = static_cast<uint32_t>(labels_.size());
      labels_.push_back(label);
      return entry.link;
    }
    if (labels_[entry.link] == label) return entry.link;
  }
}

Change DisjointSets::unite(int a, int b) {
  if (parents_[a] > parents_[b]) std::swap(a, b);
  const Change change{b, parents_[b]};
  parents_[a] += parents_[b];
  parents_[b] = a;
  return change;
}

void DisjointSets::undo(const Change& change) {
  const auto child = static_cast<size_t>(change.first);
  parents_[parents_[child]] -= static_cast<int>(change.second);
  parents_[child] = static_cast<int>(change.second);
}

}  // namespace lockstep::spec
