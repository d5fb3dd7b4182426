#include "scaffold/counts.hpp"

#include <utility>

#include "spec/compile/constructs.hpp"

namespace lockstep::scaffold {

Counts::Counts(const spec::Spec& spec) : spec_(spec) {
  // A compiled spec has dropped its names, and a counter keeps its steps to itself. Laying the document out
  // again gives the same numbers, and a binder that can compile those steps.
  spec::Spec again{spec.document};
  spec::Binder binder(again);
  const spec::Layout layout = spec::lay_out(binder);
  again.fields = spec.fields;
  again.expressions = spec.expressions;
  statements = layout.statements;

  std::multimap<int, Step> all_steps;
  for (const spec::Node& line : spec.nodes) {
    for (const spec::Hook& hook : line.closing.hooks) {
      const int counter = spec.rules[hook.rule]->slot_written();
      if (counter == spec::kNone) continue;
      for (const spec::Written& written : layout.conditions) {
        const spec::Condition& change = *written.condition;
        if ((change.word == "+=" || change.word == "-=") &&
            change.at.begin == spec.origins[hook.origin].begin)
          all_steps.emplace(line.id,
                            Step{counter, change.word == "-=", binder.integer(change.terms[0], line.id)});
      }
    }
  }
  expressions = std::move(again.expressions);

  // One counter may depend on another, so this goes on until a pass finds nothing new.
  for (size_t known = SIZE_MAX; std::exchange(known, slots_read.size()) != slots_read.size();) {
    steps.clear();
    for (const auto& [line, step] : all_steps) {
      if (!slots_read.contains(step.counter)) continue;
      steps.emplace(line, step);
      need(step.amount);
    }
    for (const spec::Node& node : spec.nodes) {
      if (node.is_repeat() && !node.until && matters(node)) need(node.count.expression);
      if (node.kind != spec::Node::Kind::state) continue;
      const int slot = spec.rules[node.scoped_rules[0]]->slot_written();
      if (!slots_read.contains(slot)) continue;
      counters[node.id] = slot;
      need(spec.slot_sources[slot]);
    }
    for (const spec::Field& field : spec.fields) {
      if (field.is_array() && !field.hidden && !field.ends_line) need(field.length.expression);
    }
  }
}

void Counts::need(int expression) {
  expressions.each_slot(expression, [&](int slot) { slots_read.insert(slot); });
  expressions.any(expression, [&](const spec::Expression& part) {
    if (part.op == spec::Op::round) columns_read.insert(static_cast<int>(part.value));
    return false;
  });
}

bool Counts::matters(const spec::Node& node) const {
  // A sentinel has no statement. It is read by the loop that it ends.
  if (node.is_printed()) return statements[node.id] != nullptr;
  return counters.contains(node.id) || steps.contains(node.id) ||
         std::ranges::any_of(node.children, [&](int child) { return matters(spec_.nodes[child]); });
}

}  // namespace lockstep::scaffold
