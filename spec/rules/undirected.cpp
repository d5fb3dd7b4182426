// acyclic and bipartite.
#include "spec/compile/constructs.hpp"
#include "spec/rules/ends.hpp"
#include "spec/rules/keys.hpp"

namespace lockstep::spec {
namespace {

/// For a bipartite graph, each vertex is there twice, once for each side. An edge joins each end on one side
/// to the other end on the other, so an odd cycle would join a vertex to its own twin.
class CycleRule : public CopyableRule<CycleRule> {
 public:
  explicit CycleRule(bool odd_only) : copies_(odd_only ? 2 : 1) {}

  int add_site(const Ends& ends) {
    sites_.push_back(ends);
    return static_cast<int>(sites_.size()) - 1;
  }

  void reset(Walk& walk) override {
    Range labels = kNoValues;
    for (const Ends& ends : sites_) {
      for (const int end : ends.expressions)
        labels.cover(walk.spec.expressions.interval(end, walk.spec.slot_ranges));
    }
    numbers_.reset(labels);
    sets_.reset(0);
    sweep_ = kBlank;
  }

  bool apply(Walk& walk, int site) override {
    if (!sites_[site].is_there(walk)) return true;
    const int a = node_of(sites_[site].at(walk, 0));
    const int b = node_of(sites_[site].at(walk, 1));
    if (sets_.find(a) == sets_.find(b)) return false;
    for (int side = 0; side < copies_; ++side) {
      const int from = sets_.find(a + side);
      const int to = sets_.find(b + copies_ - 1 - side);
      if (from != to) walk.remember(sets_.unite(from, to));
    }
    return true;
  }

  void undo(Walk& /*walk*/, const Change& change) override { sets_.undo(change); }

  std::string explain(Walk& walk, int site) override {
    return "the edge " + sites_[site].show(walk) + " closes " + (copies_ == 2 ? "an odd cycle" : "a cycle");
  }

  /// Tries a few at random, and then goes on through all the values from where it last stopped.
  Mend mend(Walk& walk, int site, const Range& range, Int& value) override {
    constexpr int kRandomTries = 3;
    constexpr Int kLongestSweep = 1 << 20;
    const Ends& ends = sites_[site];
    if (!walk.spec.expressions.reads(ends.expressions[ends.moving(walk.spec)], ends.last))
      return Mend::unknown;
    const int other = node_of(ends.at(walk, 1 - ends.moving(walk.spec)));
    const Int shift = ends.value_for(walk, 0);
    const auto fits = [&](Int candidate) {
      const int node = node_of((value = candidate) - shift);
      return sets_.find(node) != sets_.find(other);
    };
    for (int tries = 0; walk.fresh && tries < kRandomTries; ++tries) {
      if (fits(walk.random.within(range))) return Mend::moved;
    }
    for (Int left = std::min(range.high - range.low + 1, kLongestSweep); left > 0; --left, ++sweep_) {
      if (!range.contains(sweep_)) sweep_ = range.low;
      if (fits(sweep_)) return Mend::moved;
    }
    return Mend::hopeless;
  }

 private:
  int node_of(Int label) {
    const size_t number = numbers_(label);
    sets_.grow(copies_ * numbers_.size());
    return copies_ * static_cast<int>(number);
  }

  int copies_;
  std::vector<Ends> sites_;
  VertexNumbers numbers_;
  DisjointSets sets_;
  Int sweep_ = kBlank;
};

}  // namespace

void bind_undirected(Binder& binder, const Placement& placement) {
  const Ends ends = Ends::bind(binder, placement, placement.condition.terms[0]);
  const int rule =
      binder.scoped_rule(placement, ends.scope, CycleRule(placement.condition.word == "bipartite"));
  binder.attach(placement, rule, binder.rule<CycleRule>(rule).add_site(ends), ends.read);
  binder.note(placement, binder.name_of(ends.scope));
}

}  // namespace lockstep::spec
