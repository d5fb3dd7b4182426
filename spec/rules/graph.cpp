// tree, connected and dag: a repeat's rows, read as edges.
#include <utility>

#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"
#include "spec/rules/keys.hpp"

namespace lockstep::spec {
namespace {

/// A connected graph, with or without cycles.
class SpanningRule : public CopyableRule<SpanningRule> {
 public:
  SpanningRule(const Scope& scope, bool tree) : scope_(scope), tree_(tree) {}

  int add_site(const Spec& spec, Key key) {
    one_per_round_ &= spec.nodes[spec.fields[key.last()].node].repeat == scope_.repeat;
    keys_.push_back(std::move(key));
    return static_cast<int>(keys_.size()) - 1;
  }

  void reset(Walk& walk) override {
    vertices_ = kNoValues;
    for (const Key& key : keys_) {
      for (const int field : key.fields) vertices_.cover(walk.whole_range(field, scope_));
    }
    parts_ = std::max<Int>(vertices_.high - vertices_.low + 1, 0);
    // With too few edges the answer is known, and a huge claimed size must allocate nothing.
    too_few_ = parts_ > (one_per_round_ ? walk.rounds[scope_.repeat] + 1 : Int{kMaxCaseItems});
    sets_.reset(too_few_ ? 0 : static_cast<size_t>(parts_));
    apart_ = 0;
    put_off_.clear();
  }

  bool apply(Walk& walk, int site) override {
    if (too_few_) return false;
    if (parts_ == 1 && !tree_) return true;
    if (walk.hurried) {
      put_off_.emplace_back(walk.slots[keys_[site].fields[0]] - vertices_.low,
                            walk.slots[keys_[site].fields[1]] - vertices_.low);
      return true;
    }
    const int a = root(walk.slots[keys_[site].fields[0]]);
    const int b = root(walk.slots[keys_[site].fields[1]]);
    const bool must_join =
        walk.mode != Walk::Mode::read && one_per_round_ && walk.remaining(scope_) < parts_ - 1;
    if (a == b) return !tree_ && !must_join;
    walk.remember(sets_.unite(a, b));
    --parts_;
    return true;
  }

  void undo(Walk& /*walk*/, const Change& change) override {
    sets_.undo(change);
    ++parts_;
    apart_ = std::min(apart_, static_cast<int>(change.first));
  }

  /// Without the reading in between, the sets stay in the cache.
  bool finish(Walk& /*walk*/) override {
    for (const auto& [from, to] : put_off_) {
      const int a = sets_.find(from);
      const int b = sets_.find(to);
      if (a == b && tree_) return false;
      if (a == b) continue;
      sets_.unite(a, b);
      --parts_;
    }
    return parts_ <= 1;
  }

  std::string explain(Walk& walk, int site) override {
    const std::string all = to_string(vertices_.low) + " .. " + to_string(vertices_.high);
    if (too_few_) return "there are too few edges to join the vertices " + all;
    if (site != kNone) return "the edge " + keys_[site].show(walk) + " closes a cycle";
    if (parts_ <= 1) return "an edge closes a cycle";
    return "no path joins " + to_string(vertices_.low) + " and " + to_string(first_apart());
  }

  Guidance guide(Walk& walk, int site, const Range& /*range*/, bool blamed) override {
    if (too_few_ || (tree_ && parts_ <= 1)) return Guidance::impossible;
    if (blamed && parts_ > 1) {
      const Int apart = first_apart();
      keys_[site].wish_pair(walk, walk.random.within({vertices_.low, std::max(vertices_.low, apart - 1)}),
                            apart);
    }
    return Guidance::none;
  }

  Mend mend(Walk& walk, int site, const Range& range, Int& value) override {
    if (too_few_ || parts_ <= 1) return Mend::hopeless;
    const Key& key = keys_[site];
    const int other = root(walk.slots[key.fields[0] + key.fields[1] - key.last()]);
    for (const Int candidate :
         {walk.fresh ? walk.random.within(range) : range.low, vertices_.low, first_apart()}) {
      if (!range.contains(candidate) || root(candidate) == other) continue;
      value = candidate;
      return Mend::moved;
    }
    return Mend::hopeless;
  }

 private:
  int root(Int label) const { return sets_.find(static_cast<int>(label - vertices_.low)); }

  /// A vertex that is not joined to the first one. There must be one.
  Int first_apart() {
    const auto size = static_cast<int>(vertices_.high - vertices_.low + 1);
    while (sets_.find(apart_) == sets_.find(0)) apart_ = (apart_ + 1) % size;
    return vertices_.low + apart_;
  }

  Scope scope_;
  bool tree_;
  std::vector<Key> keys_;
  bool one_per_round_ = true;
  Range vertices_;
  DisjointSets sets_;
  std::vector<std::pair<int, int>> put_off_;
  Int parts_ = 0;
  bool too_few_ = false;
  int apart_ = 0;
};

/// Small graphs are searched for a cycle at each edge, so that repair can turn that edge round. Large
/// ones are generated along a known order, and checked at the end.
class DagRule : public CopyableRule<DagRule> {
 public:
  explicit DagRule(const Scope& scope) : scope_(scope) {}

  int add_site(const Spec& /*spec*/, Key key) {
    keys_.push_back(std::move(key));
    return static_cast<int>(keys_.size()) - 1;
  }

  void reset(Walk& walk) override {
    constexpr Int kSearchedEdges = 1000;
    searched_ = walk.rounds[scope_.repeat] <= kSearchedEdges;
    Range labels = kNoValues;
    for (const Key& key : keys_) labels.cover(key.hull(walk.spec));
    numbers_.reset(labels);
    newest_.clear();
    edges_.clear();
    first_label_ = walk.steady_range(walk.spec.fields[keys_[0].fields[0]], scope_).low;
  }

  bool apply(Walk& walk, int site) override {
    const Int from = walk.slots[keys_[site].fields[0]];
    const Int to = walk.slots[keys_[site].fields[1]];
    const uint32_t a = numbers_(from);
    const uint32_t b = numbers_(to);
    newest_.resize(numbers_.size(), kNone);
    if (a == b || (searched_ ? reaches(b, a) : walk.fresh && rank(walk, from) > rank(walk, to))) {
      refused_ = {from, to};
      return false;
    }
    edges_.push_back({b, newest_[a]});
    newest_[a] = static_cast<int>(edges_.size()) - 1;
    walk.remember({a});
    return true;
  }

  void undo(Walk& /*walk*/, const Change& change) override {
    newest_[static_cast<size_t>(change.first)] = edges_.back().older;
    edges_.pop_back();
  }

  bool finish(Walk& /*walk*/) override {
    std::vector<uint32_t> entering(newest_.size());
    for (const Edge& edge : edges_) ++entering[edge.to];
    pending_.clear();
    for (uint32_t vertex = 0; vertex < entering.size(); ++vertex) {
      if (entering[vertex] == 0) pending_.push_back(vertex);
    }
    for (size_t i = 0; i < pending_.size(); ++i) {
      for (int edge = newest_[pending_[i]]; edge != kNone; edge = edges_[edge].older) {
        if (--entering[edges_[edge].to] == 0) pending_.push_back(edges_[edge].to);
      }
    }
    return pending_.size() == entering.size();
  }

  std::string explain(Walk& walk, int site) override {
    return site == kNone ? "the edges form a cycle"
                         : "the edge " + keys_[site].show(walk) + " closes a cycle";
  }

  Guidance guide(Walk& walk, int site, const Range& /*range*/, bool blamed) override {
    if (blamed && refused_.first != refused_.second) {
      walk.wish[keys_[site].fields[0]] = refused_.second;
      walk.wish[keys_[site].fields[1]] = refused_.first;
    }
    return Guidance::none;
  }

  Mend mend(Walk& /*walk*/, int /*site*/, const Range& /*range*/, Int& /*value*/) override {
    return refused_.first == refused_.second ? Mend::unknown : Mend::hopeless;
  }

 private:
  struct Edge {
    uint32_t to = 0;
    int older = kNone;
  };

  Int rank(const Walk& walk, Int label) const {
    const Int offset = label - first_label_;
    return offset >= 0 && offset < walk.vertex_ranks.size()
               ? Int{walk.vertex_ranks[static_cast<size_t>(offset)]}
               : offset;
  }

  bool reaches(uint32_t from, uint32_t to) {
    visits_.resize(newest_.size());
    visits_[from] = ++search_;
    for (pending_ = {from}; !pending_.empty();) {
      const uint32_t vertex = pending_.back();
      pending_.pop_back();
      for (int edge = newest_[vertex]; edge != kNone; edge = edges_[edge].older) {
        const uint32_t next = edges_[edge].to;
        if (next == to) return true;
        if (std::exchange(visits_[next], search_) != search_) pending_.push_back(next);
      }
    }
    return false;
  }

  Scope scope_;
  std::vector<Key> keys_;
  bool searched_ = true;
  Int first_label_ = 0;
  VertexNumbers numbers_;
  std::vector<int> newest_;  ///< per vertex: its latest edge
  std::vector<Edge> edges_;
  std::vector<uint32_t> pending_;
  std::vector<uint64_t> visits_;
  uint64_t search_ = 0;
  std::pair<Int, Int> refused_;
};

template <class R>
void bind_graph(Binder& binder, const Placement& placement, R blank) {
  const Node& repeat = binder.spec.nodes[placement.written_on];
  if (placement.lone || !repeat.is_repeat() || !repeat.contains(placement.line)) {
    throw SpecError(
        placement.condition.at, placement.condition.word + " describes all the rows of a repeat",
        "Write it on the repeat that reads the edges:  repeat m  where " + placement.condition.at.text());
  }
  const Key key = Key::bind_edge(binder, placement);
  const int rule = binder.scoped_rule(placement, {repeat.id}, std::move(blank));
  binder.attach(placement, rule, binder.rule<R>(rule).add_site(binder.spec, key), key.fields);
  binder.note(placement, binder.name_of({repeat.id}));
}

}  // namespace

void bind_spanning(Binder& binder, const Placement& placement) {
  bind_graph(binder, placement, SpanningRule({placement.written_on}, placement.condition.word == "tree"));
}

void bind_dag(Binder& binder, const Placement& placement) {
  bind_graph(binder, placement, DagRule({placement.written_on}));
}

}  // namespace lockstep::spec
