// The example's lazy segment tree, tested with rc::state.
#pragma once

#include <rapidcheck.h>
#include <rapidcheck/state.h>

#include "examples/library/naive_array.hpp"
#include "examples/library/segment_tree.hpp"

inline uint64_t operations = 0;

struct Model {
  int n;
  NaiveArray array;
};

struct RangeCommand : rc::state::Command<Model, SegmentTree> {
  explicit RangeCommand(const Model& model)
      : l(*rc::gen::inRange(0, model.n)), r(*rc::gen::inRange(l + 1, model.n + 1)) {}
  int l, r;
};

template <bool kAssigns>
struct Update : RangeCommand {
  using RangeCommand::RangeCommand;
  int64_t x = *rc::gen::inRange<int64_t>(-1'000'000'000, 1'000'000'001);

  void apply(Model& model) const override {
    kAssigns ? model.array.assign(l, r, x) : model.array.add(l, r, x);
  }
  void run(const Model& /*model*/, SegmentTree& tree) const override {
    ++operations;
    kAssigns ? tree.assign(l, r, x) : tree.add(l, r, x);
  }
};

template <bool kSums>
struct Query : RangeCommand {
  using RangeCommand::RangeCommand;

  void run(const Model& model, SegmentTree& tree) const override {
    ++operations;
    RC_ASSERT(
        (kSums ? tree.sum(l, r) == model.array.sum(l, r) : tree.least(l, r) == model.array.least(l, r)));
  }
};

inline void with_state() {
  const int n = *rc::gen::inRange(1, 33);
  SegmentTree tree(n);
  rc::state::check(
      Model{n, NaiveArray(n)}, tree,
      rc::state::gen::execOneOfWithArgs<Update<false>, Update<true>, Query<false>, Query<true>>());
}
