// forest, with link, cut and joined.
#include "spec/compile/constructs.hpp"
#include "spec/rules/keys.hpp"
#include "spec/rules/link_cut.hpp"

namespace lockstep::spec {
namespace {

/// Disjoint sets serve until the first cut, and a link-cut forest from then on.
class ForestRule : public CopyableRule<ForestRule> {
 public:
  enum Action { kLink, kCut, kJoined };

  explicit ForestRule(std::string name) : name_(std::move(name)) {}

  int add_site(Key key, Action action) {
    key.unordered = true;
    sites_.push_back({std::move(key), action});
    return static_cast<int>(sites_.size()) - 1;
  }

  void imply(Spec& spec) const override {
    std::vector<const Key*> links;
    for (const Site& site : sites_) {
      if (site.action == kLink) links.push_back(&site.key);
    }
    for (const Site& site : sites_) {
      if (links.empty())
        throw SpecError(site.key.at, "nothing is ever linked in " + name_,
                        "Write link (u, v) in " + name_ + " on some line.");
      if (site.action == kCut) site.key.take_from(spec, links);
    }
  }

  void reset(Walk& walk) override {
    Range labels = kNoValues;
    for (const Site& site : sites_) labels.cover(site.key.hull(walk.spec));
    numbers_.reset(labels);
    edges_.reset();
    sets_.reset(0);
    cuts_.clear();
    was_cut_ = false;
    sweep_ = kBlank;
  }

  bool apply(Walk& walk, int index) override {
    const Site& site = sites_[index];
    const int a = number(walk.slots[site.key.fields[0]]);
    const int b = number(walk.slots[site.key.fields[1]]);
    if (site.action == kJoined) return joined(a, b);
    if (site.action == kLink ? joined(a, b) : edges_.count(edge(a, b)) == 0) return false;
    site.action == kLink ? link(a, b) : cut(a, b);
    walk.remember({a, b, site.action});
    return true;
  }

  void undo(Walk& /*walk*/, const Change& change) override {
    const auto a = static_cast<int>(change.first);
    const auto b = static_cast<int>(change.second);
    change.site == kLink ? cut(a, b) : link(a, b);
  }

  std::string explain(Walk& walk, int site) override {
    const char* const reasons[] = {" are already joined in ", " is no edge of ",
                                   " are in different trees of "};
    return sites_[site].key.show(walk) + reasons[sites_[site].action] + name_;
  }

  Guidance guide(Walk& walk, int index, const Range& range, bool blamed) override {
    const Site& site = sites_[index];
    const std::vector<uint64_t>& edges = edges_.members();
    if (site.action == kLink) {
      if (blamed)
        site.key.wish_pair(
            walk, range.low,
            apart_from(walk, number(range.low), {range.low, range.high + 1}).value_or(range.high));
    } else if (edges.empty()) {
      return site.action == kCut ? Guidance::impossible : Guidance::none;
    } else if (blamed || (walk.fresh && site.action == kCut)) {
      const uint64_t picked = walk.random.pick(edges);
      auto other = static_cast<int>(static_cast<uint32_t>(picked));
      for (int tries = 0; tries < 4 && site.action == kJoined; ++tries) {
        const auto far = static_cast<int>(walk.random.below(numbers_.size()));
        if (joined(other, far)) other = far;
      }
      site.key.wish_pair(walk, numbers_.label(picked >> 32), numbers_.label(other));
    }
    return Guidance::none;
  }

  Mend mend(Walk& walk, int index, const Range& range, Int& value) override {
    const Key& key = sites_[index].key;
    if (sites_[index].action != kLink) return Mend::hopeless;
    const auto found =
        apart_from(walk, number(walk.slots[key.fields[0] + key.fields[1] - key.last()]), range);
    value = found.value_or(value);
    return found ? Mend::moved : Mend::hopeless;
  }

 private:
  struct Site {
    Key key;
    Action action;
  };

  static uint64_t edge(int a, int b) {
    return static_cast<uint64_t>(std::min(a, b)) << 32 | static_cast<uint64_t>(std::max(a, b));
  }

  int number(Int label) {
    const size_t known = numbers_.size();
    const uint32_t vertex = numbers_(label);
    if (vertex == known) was_cut_ ? trees_.grow(known + 1) : sets_.grow(known + 1);
    return static_cast<int>(vertex);
  }

  bool joined(int a, int b) { return was_cut_ ? trees_.joined(a, b) : sets_.find(a) == sets_.find(b); }

  void link(int a, int b) {
    was_cut_ ? trees_.link(a, b) : void(sets_.unite(sets_.find(a), sets_.find(b)));
    edges_.add(edge(a, b));
  }

  void cut(int a, int b) {
    if (!std::exchange(was_cut_, true)) trees_.reset(rooted());
    trees_.cut(a, b);
    edges_.remove(edge(a, b));
    cuts_.emplace_back(a, b);
  }

  /// Parents, by stripping leaves: a leaf's one neighbour is the XOR of all that it has.
  std::vector<int> rooted() const {
    std::vector<int> parents(numbers_.size());
    std::vector<int> degrees(numbers_.size());
    for (const uint64_t code : edges_.members()) {
      const auto a = static_cast<int>(code >> 32);
      const auto b = static_cast<int>(static_cast<uint32_t>(code));
      parents[a] ^= b;
      parents[b] ^= a;
      ++degrees[a];
      ++degrees[b];
    }
    for (int start = 0; start < static_cast<int>(parents.size()); ++start) {
      for (int leaf = start; degrees[leaf] == 1; leaf = parents[leaf]) {
        degrees[leaf] = kNone;
        parents[parents[leaf]] ^= leaf;
        --degrees[parents[leaf]];
      }
    }
    for (size_t vertex = 0; vertex < parents.size(); ++vertex) {
      if (degrees[vertex] == 0) parents[vertex] = kNone;
    }
    return parents;
  }

  /// A vertex of another tree: a random one, an end of a cut that is still open, or the next that was
  /// never joined to the first.
  std::optional<Int> apart_from(Walk& walk, int vertex, const Range& range) {
    const auto suits = [&](Int label) { return range.contains(label) && !joined(vertex, number(label)); };
    if (const Int label = walk.fresh ? walk.random.within(range) : range.low; suits(label)) return label;
    for (; !cuts_.empty(); cuts_.pop_back()) {
      const auto [a, b] = cuts_.back();
      for (const int end : {a, b}) {
        if (suits(numbers_.label(end))) return numbers_.label(end);
      }
      if (!joined(a, b)) break;
    }
    if (suits(range.low)) return range.low;
    for (sweep_ = std::max(sweep_, range.low); sweep_ <= range.high; ++sweep_) {
      if (suits(sweep_)) return sweep_;
    }
    return {};
  }

  std::string name_;
  std::vector<Site> sites_;
  VertexNumbers numbers_;
  KeyBag edges_;
  DisjointSets sets_;
  LinkCutForest trees_;
  bool was_cut_ = false;
  std::vector<std::pair<int, int>> cuts_;
  Int sweep_ = kBlank;
};

}  // namespace

Symbol declare_forest(Binder& binder, const Statement& statement) {
  return {Symbol::Kind::forest, binder.add_rule(ForestRule(statement.name.word))};
}

void bind_forest(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  const Symbol& symbol = binder.require(*condition.state, placement.line);
  if (symbol.kind != Symbol::Kind::forest) {
    throw SpecError(condition.state->at, condition.state->word + " is not a forest",
                    "Declare one before the repeat:  forest " + condition.state->word);
  }
  const Key key = Key::bind_edge(binder, placement);
  const auto action = condition.word == "link"  ? ForestRule::kLink
                      : condition.word == "cut" ? ForestRule::kCut
                                                : ForestRule::kJoined;
  binder.attach(placement, symbol.id, binder.rule<ForestRule>(symbol.id).add_site(key, action), key.fields);
  binder.note(placement);
}

}  // namespace lockstep::spec
