// previous(x) and x[r]: a field's cells, kept from round to round.
#include <utility>

#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class ColumnRule : public CopyableRule<ColumnRule> {
 public:
  ColumnRule(int field, int index_slot) : field_(field), index_slot_(index_slot) {}

  bool is_read() const override { return true; }

  void reset(Walk& walk) override {
    Column& column = walk.column(field_);
    column.cells.clear();
    column.last_round = -1;
    column.open = true;
  }

  bool apply(Walk& walk, int /*site*/) override {
    Column& column = walk.column(field_);
    column.cells.push_back(walk.spec.fields[field_].is_array() ? walk.array(field_) : walk.cell(field_));
    walk.remember({std::exchange(column.last_round, walk.slots[index_slot_])});
    return true;
  }

  void undo(Walk& walk, const Change& change) override {
    walk.column(field_).cells.pop_back();
    walk.column(field_).last_round = change.first;
  }

  bool finish(Walk& walk) override {
    walk.column(field_).open = false;
    return true;
  }

 private:
  int field_;
  int index_slot_;
};

}  // namespace

void keep_column(Binder& binder, int field) {
  if (!binder.columns.insert(field).second) return;
  Node& line = binder.spec.nodes[binder.spec.fields[field].node];
  Node& repeat = binder.spec.nodes[line.repeat];
  const int rule = binder.add_rule(ColumnRule(field, repeat.index_slot));
  repeat.scoped_rules.push_back(rule);
  line.closing.hooks.push_back({rule});
}

}  // namespace lockstep::spec
