// distinct x, distinct (u, v), distinct {u, v}, distinct x except -1; and permutation p.
#include <utility>

#include "spec/compile/constructs.hpp"
#include "spec/rules/keys.hpp"

namespace lockstep::spec {
namespace {

class DistinctRule : public CopyableRule<DistinctRule> {
 public:
  explicit DistinctRule(const Scope& scope) : scope_(scope) {}

  /// `exempt` tests whether the present key may repeat.
  int add_site(Key key, int exempt) {
    exempt_.push_back(exempt);
    keys_.push_back(std::move(key));
    return static_cast<int>(keys_.size()) - 1;
  }

  void prepare(const Spec& spec) override {
    std::vector<const Key*> keys;
    for (const Key& key : keys_) keys.push_back(&key);
    codes_.prepare(spec, keys);
  }

  void reset(Walk& walk) override {
    seen_.reset(walk.length(scope_));
    codes_.reset();
    links_.resize(keys_[0].fields.size() == 1 ? 0 : 2 * keys_.size());
    for (KeyTable& table : links_) table.reset(0);
    put_off_.clear();
    sweep_ = kBlank;
    blames_ = 0;
  }

  bool apply(Walk& walk, int site) override {
    if (exempt_[site] != kNone && walk.evaluate(exempt_[site]) != 0) return true;
    const uint64_t code = codes_.encode(walk, keys_[site]);
    if (walk.hurried) {
      put_off_.push_back(code);
      return true;
    }
    KeyTable::Entry& entry = seen_[code];
    if (entry.count > 0) return false;
    entry.count = 1;
    walk.remember({code});
    return true;
  }

  void undo(Walk& /*walk*/, const Change& change) override {
    seen_.find(static_cast<uint64_t>(change.first)).count = 0;
  }

  /// With the keys known, the table's cache misses can overlap.
  bool finish(Walk& /*walk*/) override {
    constexpr size_t kAhead = 16;
    for (size_t i = 0; i < put_off_.size(); ++i) {
      if (i + kAhead < put_off_.size()) seen_.prefetch(put_off_[i + kAhead]);
      if (seen_[put_off_[i]].count++ > 0) return false;
    }
    return true;
  }

  std::string explain(Walk& walk, int site) override {
    return site == kNone ? "a value comes twice" : keys_[site].show(walk) + " came before";
  }

  /// When random first parts keep being used up, as in a dense graph, sweeps through them in order.
  Guidance guide(Walk& walk, int site, const Range& range, bool blamed) override {
    const std::vector<int>& fields = keys_[site].fields;
    const Field& first = walk.spec.fields[*std::min_element(fields.begin(), fields.end())];
    blames_ = blamed ? blames_ + 1 : 0;
    if (blames_ < 2 || fields.size() < 2 || first.is_string() ||
        first.node != walk.spec.fields[keys_[site].last()].node)
      return Guidance::none;
    sweep_ = std::max(sweep_ + (blames_ > 2 && fields.size() == 2 ? 1 : 0), range.low);
    if (sweep_ > range.high || fields.size() > 2) return Guidance::none;
    walk.wish[first.id] = sweep_;
    return Guidance::sweeping;
  }

  /// The next free value, going round. Links skip the runs that are taken, or a star's edges would cost
  /// quadratic time.
  Mend mend(Walk& walk, int site, const Range& range, Int& value) override {
    const Key& key = keys_[site];
    const Int other = walk.slots[*std::min_element(key.fields.begin(), key.fields.end())];
    const auto code_of = [&](Int candidate) {
      walk.slots[key.last()] = candidate;
      return codes_.encode(walk, key);
    };
    // A key lies in one run for each of its parts that can move.
    const auto links = [&](Int candidate) -> KeyTable& {
      return links_[2 * site + (key.unordered && candidate < other ? 1 : 0)];
    };
    const auto link_at = [&](Int candidate) -> uint32_t& {
      return (key.fields.size() == 1 ? seen_ : links(candidate)).find(code_of(candidate)).link;
    };
    for (const Range part : {Range{value, range.high}, Range{range.low, value - 1}}) {
      Int free = part.low;
      while (free <= part.high && seen_.find(code_of(free)).count > 0) free += 1 + link_at(free);
      // An undone key stays skipped, which a small dense graph cannot afford; and its runs are short.
      const bool worth_links = key.fields.size() == 1 || free - part.low > kShortRun;
      for (Int taken = part.low; worth_links && taken < free && taken <= part.high;) {
        uint32_t& link = key.fields.size() == 1 ? link_at(taken) : links(taken)[code_of(taken)].link;
        taken += 1 + std::exchange(link, static_cast<uint32_t>(free - taken - 1));
      }
      if (free > part.high) continue;
      value = free;
      return Mend::moved;
    }
    return Mend::hopeless;
  }

  Outline outline(const Spec& /*spec*/) const override {
    Outline made{"distinct"};
    for (size_t i = 0; i < keys_.size(); ++i)
      made.sites.push_back({keys_[i].fields, exempt_[i], 0, keys_[i].unordered ? "unordered" : ""});
    return made;
  }

 private:
  static constexpr Int kShortRun = 64;

  Scope scope_;
  std::vector<Key> keys_;
  std::vector<int> exempt_;
  KeyCodes codes_;
  KeyTable seen_;
  std::vector<KeyTable> links_;  ///< for keys of several parts; a single value has its link in seen_
  std::vector<uint64_t> put_off_;
  Int sweep_ = kBlank;
  int blames_ = 0;
};

}  // namespace

void bind_distinct(Binder& binder, const Placement& placement) {
  const Key key = Key::bind(binder, placement);
  const Scope scope = binder.scope(placement, key.fields, false);
  const int rule = binder.scoped_rule(placement, scope, DistinctRule(scope));
  int exempt = kNone;
  if (const Condition& condition = placement.condition; condition.terms.size() > 1) {
    Context context = binder.context(condition.terms, placement.line);
    exempt = comparison_test(binder, {"==", condition.terms, condition.at}, context);
    if (binder.last_field(exempt) > key.last() || !context.guards.empty())
      throw SpecError(condition.terms[1].at,
                      "the value that may repeat must be known before " + key.at.text());
  }
  binder.spec.fields[key.last()].is_distinct = exempt == kNone;
  binder.attach(placement, rule, binder.rule<DistinctRule>(rule).add_site(key, exempt), key.fields);
  binder.note(placement, binder.name_of(scope));
}

void bind_permutation(Binder& binder, const Placement& placement) {
  Spec& spec = binder.spec;
  const Location& at = placement.condition.at;
  const Field& field = spec.fields[binder.field(placement.condition.terms[0], placement.line)];
  const Scope scope = binder.scope(placement, {field.id}, false);
  const int count = binder.count_of(scope, field.id);
  if (field.type != &kInteger)
    throw SpecError(at, "a permutation is made of integers", "Write distinct " + field.name + ".");
  if (count == kNone)
    throw SpecError(at, "the number of these values is not known in advance",
                    "Bound them, and write distinct " + field.name + ".");
  Expressions& pool = spec.expressions;
  int first = steady_bound(binder, field.id, scope, true);
  if (first == kNone) first = pool.constant(1);
  const int beyond = pool.make(Op::add, first, count);
  const int last = steady_bound(binder, field.id, scope, false);
  if (last != kNone) {
    const int room = pool.make(Op::subtract, pool.make(Op::add, last, pool.constant(1)), beyond);
    imply_bound(spec, pool.linear(room), scope.repeat == kNone ? field.node : scope.repeat, placement.origin);
  }
  const std::vector<int> arrays(field.is_array() ? 1 : 0, field.id);
  add_comparison(binder, placement, first, "<=", pool.slot(field.id), arrays);
  add_comparison(binder, placement, pool.slot(field.id), "<", beyond, arrays);
  bind_distinct(binder, placement);
}

}  // namespace lockstep::spec
