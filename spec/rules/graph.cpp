// tree, connected and dag: a repeat's rows, or an array's elements, read as edges.
#include <utility>

#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"
#include "spec/rules/ends.hpp"
#include "spec/rules/keys.hpp"

namespace lockstep::spec {
namespace {

/// Only for edges that are two fields of a repeat's rows.
Outline outline_of_edges(const Spec& spec, std::string kind, const std::vector<Ends>& sites) {
  Outline made{std::move(kind)};
  for (const Ends& ends : sites) {
    if (!ends.are_fields() || ends.guard != kNone || ends.scope.repeat == kNone) return {};
    made.sites.push_back({{ends.fields[0], ends.fields[1]}});
    made.first_inside = spec.nodes[ends.scope.repeat].first_field;
  }
  return made;
}

/// A connected graph, with or without cycles.
class SpanningRule : public CopyableRule<SpanningRule> {
 public:
  SpanningRule(const Scope& scope, bool tree) : scope_(scope), tree_(tree) {}

  int add_site(const Ends& ends) {
    one_per_round_ &= ends.once_a_round;
    sites_.push_back(ends);
    return static_cast<int>(sites_.size()) - 1;
  }

  void reset(Walk& walk) override {
    vertices_ = kNoValues;
    for (const Ends& ends : sites_) vertices_.cover(ends.vertices(walk));
    parts_ = std::max<Int>(vertices_.high - vertices_.low + 1, 0);
    // With too few edges the answer is known, and a huge claimed size must allocate nothing.
    too_few_ = parts_ > (one_per_round_ ? walk.length(scope_) + 1 : Int{kMaxCaseItems});
    sets_.reset(too_few_ ? 0 : static_cast<size_t>(parts_));
    apart_ = 0;
    next_ = -1;
    put_off_.clear();
  }

  bool apply(Walk& walk, int site) override {
    if (too_few_) return false;
    if (!sites_[site].is_there(walk))
      return walk.mode == Walk::Mode::read || !one_per_round_ || walk.remaining(scope_) >= parts_ - 1;
    if (parts_ == 1 && !tree_) return true;
    const Int from = sites_[site].at(walk, 0);
    const Int to = sites_[site].at(walk, 1);
    if (walk.fault != nullptr || !vertices_.contains(from) || !vertices_.contains(to)) return false;
    if (walk.hurried) {
      put_off_.emplace_back(from - vertices_.low, to - vertices_.low);
      return true;
    }
    const int a = root(from);
    const int b = root(to);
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
    if (site != kNone) return "the edge " + sites_[site].show(walk) + " closes a cycle";
    if (parts_ <= 1) return "an edge closes a cycle";
    return "no path joins " + to_string(vertices_.low) + " and " + to_string(first_apart());
  }

  Guidance guide(Walk& walk, int site, const Range& /*range*/, bool blamed) override {
    if (too_few_ || (tree_ && parts_ <= 1 && sites_[site].guard == kNone)) return Guidance::impossible;
    if (blamed && parts_ > 1) {
      const Int apart = first_apart();
      sites_[site].wish(walk, walk.random.within({vertices_.low, std::max(vertices_.low, apart - 1)}), apart);
    }
    return Guidance::none;
  }

  Mend mend(Walk& walk, int site, const Range& range, Int& value) override {
    if (too_few_ || parts_ <= 1) return sites_[site].guard == kNone ? Mend::hopeless : Mend::unknown;
    const Ends& ends = sites_[site];
    const Int other = ends.at(walk, 1 - ends.moving(walk.spec));
    if (!walk.spec.expressions.reads(ends.expressions[ends.moving(walk.spec)], ends.last))
      return Mend::unknown;
    if (!vertices_.contains(other)) return Mend::hopeless;
    const Int shift = ends.value_for(walk, 0);
    for (int way = 0; way < 4; ++way) {
      // The same vertex again may be one that another condition has no room at, hence next_apart.
      const Int vertex = way == 0 ? (walk.fresh ? walk.random.within(range) : range.low) - shift
                         : way == (walk.fresh ? 2 : 1) ? vertices_.low
                         : way == 3                    ? first_apart()
                                                       : next_apart(root(other));
      if (!range.contains(vertex + shift) || !vertices_.contains(vertex) || root(vertex) == root(other))
        continue;
      value = vertex + shift;
      return Mend::moved;
    }
    return Mend::hopeless;
  }

  Outline outline(const Spec& spec) const override {
    return outline_of_edges(spec, tree_ ? "tree" : "connected", sites_);
  }

 private:
  int root(Int label) const { return sets_.find(static_cast<int>(label - vertices_.low)); }

  /// Each time another vertex outside a part. There must be one.
  Int next_apart(int part) {
    do {
      next_ = (next_ + 1) % static_cast<int>(vertices_.high - vertices_.low + 1);
    } while (sets_.find(next_) == part);
    return vertices_.low + next_;
  }

  /// A vertex that is not joined to the first one. There must be one.
  Int first_apart() {
    const auto size = static_cast<int>(vertices_.high - vertices_.low + 1);
    while (sets_.find(apart_) == sets_.find(0)) apart_ = (apart_ + 1) % size;
    return vertices_.low + apart_;
  }

  Scope scope_;
  bool tree_;
  std::vector<Ends> sites_;
  bool one_per_round_ = true;
  Range vertices_;
  DisjointSets sets_;
  std::vector<std::pair<int, int>> put_off_;
  Int parts_ = 0;
  bool too_few_ = false;
  int apart_ = 0;
  int next_ = -1;
};

/// Small graphs are searched for a cycle at each edge, so that repair can turn that edge round. Large
/// ones are generated along a known order, and checked at the end.
class DagRule : public CopyableRule<DagRule> {
 public:
  explicit DagRule(const Scope& scope) : scope_(scope) {}

  int add_site(const Ends& ends) {
    sites_.push_back(ends);
    return static_cast<int>(sites_.size()) - 1;
  }

  void reset(Walk& walk) override {
    constexpr Int kSearchedEdges = 1000;
    searched_ = walk.length(scope_) <= (sites_[0].once_a_round ? kSearchedEdges : kSearchedEdges / 10);
    Range labels = kNoValues;
    for (const Ends& ends : sites_) {
      for (const int end : ends.expressions)
        labels.cover(walk.spec.expressions.interval(end, walk.spec.slot_ranges));
    }
    numbers_.reset(labels);
    newest_.clear();
    edges_.clear();
    if (sites_[0].are_fields())
      first_label_ = walk.steady_range(walk.spec.fields[sites_[0].fields[0]], scope_).low;
  }

  bool apply(Walk& walk, int site) override {
    if (!sites_[site].is_there(walk)) return true;
    const Int from = sites_[site].at(walk, 0);
    const Int to = sites_[site].at(walk, 1);
    const uint32_t a = numbers_(from);
    const uint32_t b = numbers_(to);
    newest_.resize(numbers_.size(), kNone);
    // An edge whose end is its position cannot be turned round, so the first one sets the direction.
    if (edges_.empty()) falling_ = !sites_[site].are_fields() && from > to;
    if (a == b ||
        (searched_ ? reaches(b, a) : walk.fresh && (rank(walk, from) > rank(walk, to)) != falling_)) {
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
                         : "the edge " + sites_[site].show(walk) + " closes a cycle";
  }

  Guidance guide(Walk& walk, int site, const Range& /*range*/, bool blamed) override {
    if (blamed && refused_.first != refused_.second && can_turn(walk, site)) {
      walk.wish[sites_[site].fields[0]] = refused_.second;
      walk.wish[sites_[site].fields[1]] = refused_.first;
    }
    return Guidance::none;
  }

  Mend mend(Walk& walk, int site, const Range& /*range*/, Int& /*value*/) override {
    return refused_.first == refused_.second || !can_turn(walk, site) ? Mend::unknown : Mend::hopeless;
  }

  Outline outline(const Spec& spec) const override { return outline_of_edges(spec, "dag", sites_); }

 private:
  struct Edge {
    uint32_t to = 0;
    int older = kNone;
  };

  bool can_turn(const Walk& walk, int site) const {
    return sites_[site].are_fields() && !walk.spec.fields[sites_[site].last].is_array();
  }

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
  std::vector<Ends> sites_;
  bool searched_ = true;
  bool falling_ = false;
  Int first_label_ = 0;
  VertexNumbers numbers_;
  std::vector<int> newest_;  ///< per vertex: its latest edge
  std::vector<Edge> edges_;
  std::vector<uint32_t> pending_;
  std::vector<uint64_t> visits_;
  uint64_t search_ = 0;
  std::pair<Int, Int> refused_;
};

template <class R, class... Options>
void bind_graph(Binder& binder, const Placement& placement, Options... options) {
  const Ends ends = Ends::bind(binder, placement, placement.condition.terms[0]);
  const int rule = binder.scoped_rule(placement, ends.scope, R(ends.scope, options...));
  binder.attach(placement, rule, binder.rule<R>(rule).add_site(ends), ends.read);
  binder.note(placement, binder.name_of(ends.scope));
}

}  // namespace

void bind_spanning(Binder& binder, const Placement& placement) {
  bind_graph<SpanningRule>(binder, placement, placement.condition.word == "tree");
}

void bind_dag(Binder& binder, const Placement& placement) { bind_graph<DagRule>(binder, placement); }

}  // namespace lockstep::spec
