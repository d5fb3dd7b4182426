// counter, with += and -=. A line's changes take effect when it ends.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class CounterRule : public CopyableRule<CounterRule> {
 public:
  struct Step {
    int line = kNone;
    int amount = kNone;
    int written_on = kNone;
  };

  explicit CounterRule(int slot) : slot(slot) {}

  int slot;
  int node = kNone;
  std::vector<Step> steps;

  void imply(Spec& spec) const override {
    Range reach = spec.expressions.interval(spec.slot_sources[slot], spec.slot_ranges);
    // A step that takes the whole counter away sets it anew.
    std::vector<Step> adding;
    for (const Step& step : steps) {
      Linear rest = spec.expressions.linear(step.amount);
      if (rest.take(spec.expressions.slot(slot)) == -1) {
        reach.cover(spec.expressions.interval(rest, spec.slot_ranges));
      } else {
        adding.push_back(step);
      }
    }
    for (const Step& step : adding) {
      Int times = 1;
      for (int repeat = spec.nodes[step.line].repeat; repeat > node; repeat = spec.nodes[repeat].repeat) {
        times = saturating_multiply(times, spec.slot_ranges[spec.nodes[repeat].index_slot].high + 1);
      }
      const Range amount = spec.expressions.interval(step.amount, spec.slot_ranges);
      reach = {saturate(reach.low + saturating_multiply(std::min<Int>(amount.low, 0), times)),
               saturate(reach.high + saturating_multiply(std::max<Int>(amount.high, 0), times))};
    }
    spec.slot_ranges[slot].intersect(reach);
  }

  Outline outline(const Spec& spec) const override {
    Outline made{"counter", {}, spec.slot_sources[slot]};
    for (const Step& step : steps) made.sites.push_back({{}, step.amount});
    return made;
  }

  bool is_read() const override { return true; }
  int slot_written() const override { return slot; }

  void reset(Walk& walk) override {
    walk.slots[slot] = saturate(walk.evaluate(walk.spec.slot_sources[slot]));
  }

  bool apply(Walk& walk, int site) override {
    const Int changed = calculate(Op::add, walk.slots[slot], walk.evaluate(steps[site].amount), walk.fault);
    if (magnitude(changed) > kMaxCounter) return false;
    walk.remember({walk.slots[slot]});
    walk.slots[slot] = changed;
    return true;
  }

  void undo(Walk& walk, const Change& change) override { walk.slots[slot] = change.first; }
  std::string explain(Walk& /*walk*/, int /*site*/) override { return "the counter leaves -2^100 .. 2^100"; }

  static constexpr Int kMaxCounter = Int{1} << 100;
};

}  // namespace

Symbol declare_counter(Binder& binder, const Statement& /*statement*/) {
  const int slot = binder.add_slot();
  binder.spec.slot_ranges[slot] = {-CounterRule::kMaxCounter, CounterRule::kMaxCounter};
  return {
      Symbol::Kind::counter, binder.add_rule(CounterRule(slot)), 0, 0, {binder.spec.expressions.slot(slot)}};
}

void start_counter(Binder& binder, const Statement& statement, int node) {
  auto& counter = binder.rule<CounterRule>(binder.spec.nodes[node].scoped_rules[0]);
  counter.node = node;
  binder.spec.slot_sources[counter.slot] = binder.integer(*statement.value, node);
}

void check_counters_unchanged(Binder& binder, const Placement& placement, int expression) {
  for (const Hook& hook : binder.spec.nodes[placement.line].closing.hooks) {
    if (binder.spec.rules[hook.rule]->slot_written() == kNone) continue;
    const auto& counter = binder.rule<CounterRule>(hook.rule);
    const bool same_clause = !placement.lone && counter.steps[hook.site].written_on == placement.written_on;
    if (same_clause && binder.spec.expressions.reads(expression, counter.slot)) {
      throw SpecError(placement.condition.at,
                      "this reads a counter after its change on the same line, but a comparison sees the "
                      "value from before the line",
                      "Test first and change last, as in: size > 0, size -= 1");
    }
  }
}

void bind_counter_change(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  const Symbol& symbol = binder.require(*condition.state, placement.line);
  if (symbol.kind != Symbol::Kind::counter) {
    throw SpecError(condition.state->at, condition.state->word + " is not a counter",
                    "Declare one before the repeat:  counter size = 0");
  }
  int amount = binder.integer(condition.terms[0], placement.line);
  if (condition.word == "-=")
    amount = binder.make(Op::subtract, binder.spec.expressions.constant(0), amount, condition.at);
  check_counters_unchanged(binder, placement, amount);
  auto& steps = binder.rule<CounterRule>(symbol.id).steps;
  steps.push_back({placement.line, amount, placement.written_on});
  binder.spec.nodes[placement.line].closing.hooks.push_back(
      {symbol.id, static_cast<int>(steps.size()) - 1, placement.origin});
  binder.note(placement, "when the line ends");
}

}  // namespace lockstep::spec
