// a, b before c, d.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class BeforeRule : public CopyableRule<BeforeRule> {
 public:
  static constexpr int kEarly = 0;
  static constexpr int kLate = 1;

  explicit BeforeRule(int repeat) : repeat_(repeat) {}

  void reset(Walk& walk) override {
    late_ = false;
    late_rounds_ = walk.random.within({0, walk.rounds[repeat_]});
  }

  bool apply(Walk& walk, int site) override {
    if (site == kEarly) return !late_;
    // Left to chance, the second stage would begin within a few rows.
    if (!late_ && walk.fresh && walk.patient && walk.remaining({repeat_}) >= late_rounds_) return false;
    walk.remember({late_ ? 1 : 0});
    late_ = true;
    return true;
  }

  void undo(Walk& /*walk*/, const Change& change) override { late_ = change.first != 0; }
  std::string explain(Walk& /*walk*/, int /*site*/) override {
    return "an operation of the second list came earlier";
  }

 private:
  int repeat_;
  bool late_ = false;
  Int late_rounds_ = 0;
};

}  // namespace

void bind_before(Binder& binder, const Placement& placement) {
  Spec& spec = binder.spec;
  std::map<int, int> stages;  // per operation
  std::map<int, int> seen;    // per repeat: a bit per stage
  const Node& home = spec.nodes[placement.written_on];
  const auto repeat_of = [&](int operation) {
    return home.is_repeat() && !placement.lone && home.contains(operation) ? home.id
                                                                           : spec.nodes[operation].parent;
  };
  for (const int stage : {BeforeRule::kEarly, BeforeRule::kLate}) {
    for (const Term& label : placement.condition.terms[stage].operands) {
      for (const int operation : binder.operations(label, placement.written_on)) {
        if (!stages.emplace(operation, stage).second)
          throw SpecError(label.at, "this label is listed twice", "List it on one side only.");
        seen[repeat_of(operation)] |= 1 << stage;
      }
    }
  }
  for (const auto& [operation, stage] : stages) {
    const int repeat = repeat_of(operation);
    if (seen[repeat] != 3)
      throw SpecError(placement.condition.at, "these operations are not in one repeat",
                      "Order the operations of one repeat only.");
    spec.nodes[operation].opening.hooks.push_back(
        {binder.scoped_rule(placement, {repeat}, BeforeRule(repeat)), stage, placement.origin});
    binder.note({placement.condition, placement.written_on, placement.lone, operation},
                binder.name_of({repeat}));
  }
}

}  // namespace lockstep::spec
