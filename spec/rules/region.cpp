// The values of one field that can pass a filter, as a union of ranges. The filter is taken apart into `and`,
// `or` and comparisons that are affine in the field. Whatever is left over allows every value.
#include <deque>

#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

/// Copies only what is in use, since this runs for every value.
void copy_pieces(const Pieces& from, Pieces& to) {
  std::copy_n(from.ranges.begin(), to.count = from.count, to.ranges.begin());
}

void unite(const Pieces& a, const Pieces& b, Pieces& out) {
  out.count = 0;
  for (size_t i = 0, j = 0; i < a.count || j < b.count;)
    out.add(j == b.count || (i < a.count && a.ranges[i].low < b.ranges[j].low) ? a.ranges[i++]
                                                                               : b.ranges[j++]);
}

/// The x with slope * x + rest >= 0.
Range solutions(Int slope, Int rest) {
  if (slope == 0) return rest >= 0 ? Range{} : kNoValues;
  const Int limit = saturate(magnitude(slope) == 1 ? rest : floor_divide(rest, magnitude(slope)));
  return slope > 0 ? Range{-limit, kInfinity} : Range{-kInfinity, limit};
}

struct Clause {
  enum class Kind {
    all_of,
    any_of,
    not_negative,  ///< `expression` >= 0
    among,         ///< the field is an element of the array `expression`
  };

  Kind kind = Kind::all_of;
  std::vector<Clause> parts;
  int expression = kNone;
  bool known = false;  ///< it can be worked out when the field is chosen
  bool reads_field = false;
  /// If the field stands only once, times this, `rest` is the expression without it.
  Int slope = 0;
  Linear rest;
};

class ClauseMaker {
 public:
  ClauseMaker(Spec& spec, const Placement& placement, int field, const std::vector<int>& arrays)
      : spec_(spec),
        pool_(spec.expressions),
        field_(spec.fields[field]),
        on_line_(field_.node == placement.line),
        arrays_(arrays) {}

  /// For the test being `wanted`.
  Clause of(int test, bool wanted) {
    const Expression node = pool_[test];
    const bool every = node.op == Op::both || node.op == Op::and_then;
    if (every || node.op == Op::either || node.op == Op::or_else)
      return join(every == wanted, of(node.left, wanted), of(node.right, wanted));
    if (node.op == Op::less)
      return wanted ? not_negative(difference(node.right, node.left, -1))
                    : not_negative(difference(node.left, node.right, 0));
    if (node.op == Op::equal || node.op == Op::unequal)
      return equality(node.left, node.right, (node.op == Op::equal) == wanted);
    if (node.op == Op::member && wanted && node.left == pool_.slot(field_.id) && node.value < field_.id)
      return {Clause::Kind::among, {}, static_cast<int>(node.value), true, true};
    return wanted ? not_negative(difference(test, pool_.constant(1), 0))
                  : not_negative(difference(pool_.constant(0), test, 0));
  }

 private:
  static Clause join(bool every, Clause a, Clause b) {
    Clause both{every ? Clause::Kind::all_of : Clause::Kind::any_of};
    both.parts.push_back(std::move(a));
    both.parts.push_back(std::move(b));
    return both;
  }

  Linear difference(int a, int b, Int more) {
    Linear form = pool_.linear(pool_.make(Op::subtract, a, b));
    form.constant += more;
    return form;
  }

  Clause equality(int left, int right, bool equal) {
    const Op op = pool_[left].op;
    const bool is_test =
        (op >= Op::less && op <= Op::either) || op == Op::and_then || op == Op::or_else || op == Op::member;
    if (is_test && right == pool_.constant(0)) return of(left, !equal);
    if (pool_.reads(right, field_.id) && !pool_.reads(left, field_.id)) std::swap(left, right);
    if (const Expression node = pool_[left];
        node.op == Op::bit_xor && equal && !pool_.reads(right, field_.id)) {
      const bool first = pool_.reads(node.left, field_.id);
      return equality(first ? node.left : node.right,
                      pool_.make(Op::bit_xor, first ? node.right : node.left, right), true);
    }
    return join(equal, not_negative(difference(left, right, equal ? 0 : -1)),
                not_negative(difference(right, left, equal ? 0 : -1)));
  }

  /// |x|, min and max each split a comparison in two.
  Clause not_negative(Linear form, int splits = 0) {
    constexpr int kMostSplits = 4;
    for (const Linear::Part part : form.parts) {
      const Expression node = pool_[part.expression];
      const bool absolute = node.op == Op::absolute;
      if ((!absolute && node.op != Op::minimum && node.op != Op::maximum) || splits == kMostSplits ||
          !pool_.reads(part.expression, field_.id))
        continue;
      form.take(part.expression);
      Linear first = form;
      if (!first.add(pool_.linear(node.left), part.coefficient) ||
          !form.add(pool_.linear(absolute ? node.left : node.right),
                    absolute ? -part.coefficient : part.coefficient))
        return {};
      return join((node.op == Op::minimum) == (part.coefficient > 0), not_negative(first, splits + 1),
                  not_negative(form, splits + 1));
    }
    const int expression = pool_.from_linear(form);
    Clause clause{Clause::Kind::not_negative,
                  {},
                  expression,
                  is_known(expression) && pool_.is_affine(expression, field_.id)};
    clause.reads_field = pool_.reads(expression, field_.id);
    clause.slope = form.take(pool_.slot(field_.id));
    if (pool_.reads(pool_.from_linear(form), field_.id)) clause.slope = 0;
    clause.rest = std::move(form);
    return clause;
  }

  bool is_known(int expression) const {
    const auto among = [](const std::vector<int>& fields, int id) {
      return std::count(fields.begin(), fields.end(), id) > 0;
    };
    bool known = !pool_.any(expression, [](const Expression& node) { return node.op == Op::ask; });
    pool_.each_slot(expression, [&](int slot) {
      if (slot == spec_.element_index_slot) {
        known &= among(arrays_, field_.id);
      } else if (!spec_.is_field(slot)) {
        known &= on_line_;
      } else if (slot != field_.id) {
        known &= slot < field_.id && (!among(arrays_, slot) || among(field_.companions, slot));
      }
    });
    return known;
  }

  const Spec& spec_;
  Expressions& pool_;
  const Field& field_;
  bool on_line_;
  const std::vector<int>& arrays_;
};

bool says_anything(const Clause& clause, bool limits) {
  return limits ? clause.expression != kNone || !clause.parts.empty()
                : (clause.known && clause.reads_field) ||
                      std::any_of(clause.parts.begin(), clause.parts.end(),
                                  [](const Clause& part) { return says_anything(part, false); });
}

class RegionRule : public CopyableRule<RegionRule> {
 public:
  explicit RegionRule(int field) : field_(field) {}

  int add_site(Clause clause, bool limits) {
    if (limits) limiting_.parts.push_back(clause);
    clauses_.push_back(std::move(clause));
    return static_cast<int>(clauses_.size()) - 1;
  }

  void imply(Spec& spec) const override {
    Range& range = spec.slot_ranges[field_];
    range.intersect(hull(spec, limiting_));
    // In `if t == 1 then x <= 9, if t == 2 then x <= 99`, each value of t bounds x.
    constexpr Int kMostCases = 16;
    std::set<int> others;
    each_slot(spec, limiting_, [&](int slot) { others.insert(slot); });
    for (const int other : others) {
      const Range own = spec.slot_ranges[other];
      if (other >= field_ || own.empty() || (range.low > -kInfinity && range.high < kInfinity)) continue;
      std::vector<Range> cases;
      for (const int choice : spec.fields[other].choices)
        cases.push_back(spec.expressions.interval(choice, spec.slot_ranges));
      for (Int value = own.low;
           spec.fields[other].choices.empty() && own.high - own.low < kMostCases && value <= own.high;
           ++value)
        cases.push_back({value, value});
      if (cases.empty() || cases.size() > kMostCases || spec.fields[other].is_array()) continue;
      Range all = kNoValues;
      for (const Range& each : cases) {
        spec.slot_ranges[other] = each;
        if (const Range part = hull(spec, limiting_); !part.empty()) all.cover(part);
      }
      spec.slot_ranges[other] = own;
      range.intersect(all);
    }
  }

  void narrow(Walk& walk, int site, Offer& offer) override {
    if (offer.pieces == nullptr) {
      offer.pieces = &walk.pieces;
      walk.pieces.count = 0;
      walk.pieces.add(offer.range);
    }
    const Int present = walk.slots[field_];
    keep(walk, clauses_[site], *offer.pieces, 0);
    walk.slots[field_] = present;
    walk.fault = nullptr;
  }

  Outline outline(const Spec& /*spec*/) const override { return {"nothing"}; }

 private:
  static void each_slot(const Spec& spec, const Clause& clause, const std::function<void(int)>& visit) {
    if (clause.kind == Clause::Kind::not_negative) spec.expressions.each_slot(clause.expression, visit);
    for (const Clause& part : clause.parts) each_slot(spec, part, visit);
  }

  Range hull(Spec& spec, const Clause& clause) const {
    if (clause.kind == Clause::Kind::among) return spec.slot_ranges[clause.expression];
    if (clause.kind == Clause::Kind::not_negative) {
      Linear form = spec.expressions.linear(clause.expression);
      const Int slope = form.take(spec.expressions.slot(field_));
      const Int rest = spec.expressions.interval(form, spec.slot_ranges).high;
      return rest >= kInfinity ? Range{} : solutions(slope, rest);
    }
    Range range = clause.kind == Clause::Kind::all_of ? Range{} : kNoValues;
    for (const Clause& part : clause.parts) {
      const Range own = hull(spec, part);
      if (clause.kind == Clause::Kind::all_of) range.intersect(own);
      if (clause.kind == Clause::Kind::any_of && !own.empty()) range.cover(own);
    }
    return range;
  }

  Range allowed(Walk& walk, const Clause& clause) const {
    if (clause.kind == Clause::Kind::among) {
      const std::vector<Int>& members = walk.members(clause.expression);
      return members.empty() ? kNoValues : Range{members.front(), members.back()};
    }
    walk.fault = nullptr;
    if (clause.slope != 0) {
      const Int rest = walk.evaluate(clause.rest);
      return walk.fault == nullptr ? solutions(clause.slope, rest) : Range{};
    }
    walk.slots[field_] = 0;
    const Int rest = walk.evaluate(clause.expression);
    walk.slots[field_] = 1;
    const Int slope =
        clause.reads_field ? calculate(Op::subtract, walk.evaluate(clause.expression), rest, walk.fault) : 0;
    return walk.fault == nullptr ? solutions(slope, rest) : Range{};
  }

  /// Cuts out what a clause rules out.
  void keep(Walk& walk, const Clause& clause, Pieces& pieces, size_t depth) {
    if (clause.kind == Clause::Kind::all_of) {
      for (const Clause& part : clause.parts) {
        if (pieces.count > 0) keep(walk, part, pieces, depth);
      }
    } else if (clause.kind == Clause::Kind::any_of) {
      if (depth == sides_.size()) sides_.emplace_back();
      std::array<Pieces, 2>& sides = sides_[depth];
      for (const int side : {0, 1}) {
        copy_pieces(pieces, sides[side]);
        keep(walk, clause.parts[side], sides[side], depth + 1);
      }
      unite(sides[0], sides[1], pieces);
    } else if (clause.known) {
      const Range range = allowed(walk, clause);
      pieces.cut([&](Range piece) {
        piece.intersect(range);
        return piece;
      });
    }
  }

  int field_;
  std::vector<Clause> clauses_;
  Clause limiting_;
  std::deque<std::array<Pieces, 2>> sides_;  ///< of the `or` at each depth
};

}  // namespace

void steer_by_region(Binder& binder, const Placement& placement, int test, int field,
                     const std::vector<int>& arrays, bool limits) {
  Clause clause = ClauseMaker(binder.spec, placement, field, arrays).of(test, true);
  if (!says_anything(clause, limits)) return;
  const int rule = binder.shared_rule(placement, {}, "region " + std::to_string(field), RegionRule(field));
  const bool steers = says_anything(clause, false);
  const int site = binder.rule<RegionRule>(rule).add_site(std::move(clause), limits);
  if (steers) binder.spec.fields[field].checks.hooks.push_back({rule, site, placement.origin});
}

}  // namespace lockstep::spec
