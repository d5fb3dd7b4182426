// A test of a whole array, such as max(a) == n or sum(a) % 2 == 0, would fail only when it is too late. So it
// is also put to the last element, with each fold split into the elements so far and the one at hand.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

bool folds_over(const Expressions& pool, const Expression& node, int array) {
  if (!is_fold(node.op)) return false;
  const std::vector<int>& fields = pool.array_lists[static_cast<size_t>(node.value)];
  return std::count(fields.begin(), fields.end(), array) > 0;
}

/// Nothing if a fold holds another, or if something else needs the array whole.
std::optional<int> split_folds(Spec& spec, int id, int array) {
  Expressions& pool = spec.expressions;
  if (id == kNone) return kNone;
  Expression node = pool[id];
  const auto needs_whole = [&](const Expression& part) {
    return folds_over(pool, part, array) || (part.op == Op::member && part.value == array);
  };
  if (!pool.any(id, needs_whole)) return id;
  if (is_fold(node.op) || node.op == Op::member) {
    const auto is_element = [&](const Expression& part) {
      return part.op == Op::element && part.value == array;
    };
    if (!folds_over(pool, node, array) || pool.any(node.left, needs_whole) || pool.any(node.left, is_element))
      return {};
    const int before = pool.make({Op::so_far, pool.slot(spec.element_index_slot), kNone, id});
    return pool.make(step_of(node.op), before, node.left);
  }
  const auto left = split_folds(spec, node.left, array);
  const auto right = split_folds(spec, node.right, array);
  if (!left || !right) return {};
  node.left = *left;
  node.right = *right;
  return pool.make(node);
}

}  // namespace

void steer_whole_array(Binder& binder, const Placement& placement, int test, int array) {
  Spec& spec = binder.spec;
  Expressions& pool = spec.expressions;
  const auto split = split_folds(spec, test, array);
  if (!split) return;
  if (*split == test) {
    steer_by_region(binder, placement, test, array, {}, false);
    return;
  }
  const int length = spec.fields[array].length.expression;
  const int is_last =
      pool.make(Op::equal, pool.make(Op::add, pool.slot(spec.element_index_slot), pool.constant(1)), length);
  const int at_last = pool.make(Op::or_else, pool.make(Op::equal, is_last, pool.constant(0)), *split);
  spec.fields[array].checks.filters.push_back({at_last, placement.origin});
  steer_by_region(binder, placement, at_last, array, {array}, false);
  steer_by_remainder(binder, placement, *split, array, is_last);
}

void steer_extremes(Binder& binder, const Placement& placement, const Linear& form, int array) {
  Spec& spec = binder.spec;
  Expressions& pool = spec.expressions;
  Linear of_element{form.constant};
  int folds = 0;
  for (const Linear::Part& part : form.parts) {
    const Expression node = pool[part.expression];
    const bool own = pool.reads(part.expression, array);
    if (own &&
        (node.op != (part.coefficient > 0 ? Op::smallest : Op::largest) || node.left != pool.slot(array)))
      return;
    folds += own ? 1 : 0;
    of_element.add({0, {{own ? node.left : part.expression, 1}}}, part.coefficient);
  }
  if (folds == 1) return void(add_bound(spec, array, of_element, placement.origin, false));
  if (const auto split =
          split_folds(spec, pool.make(Op::less, pool.constant(-1), pool.from_linear(form)), array))
    steer_by_region(binder, placement, *split, array, {array}, false);
}

}  // namespace lockstep::spec
