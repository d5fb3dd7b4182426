#include "spec/builder.hpp"

namespace lockstep::spec {
namespace {

/// Of the repeats, arrays and strings that one field sizes, the first that disagrees with it wins.
class Recounter {
 public:
  Recounter(Walk& walk, Case& draft)
      : walk_(walk), spec_(walk.spec), draft_(draft), cells_(spec_.fields.size()) {}

  void block(const Node& parent) {
    for (const int id : parent.children) {
      const Node& node = spec_.nodes[id];
      if (node.is_line()) line(node);
      if (node.is_repeat()) repeat(node);
    }
  }

 private:
  int next_node() const { return at_ < draft_.rows.size() ? static_cast<int>(draft_.rows[at_].node) : kNone; }

  void repeat(const Node& node) {
    size_t rounds = 0;
    while (node.contains(next_node())) {
      if (!spec_.starts_round(node, next_node())) {
        ++at_;
        continue;
      }
      ++rounds;
      if (node.head == node.id) ++at_;
      node.operations.empty() ? block(node) : line(spec_.nodes[next_node()]);
    }
    observe(node.count, rounds);
  }

  void line(const Node& node) {
    const uint32_t first = next_node() == node.id ? draft_.rows[at_++].first_cell : kBlankRow;
    for (int i = 0; i < node.field_count; ++i) {
      const Field& field = spec_.fields[node.first_field + i];
      Int* cell =
          first == kBlankRow || draft_.cells[first + i] == kBlank ? nullptr : &draft_.cells[first + i];
      cells_[field.id] = cell;
      const Int value = cell == nullptr ? 0 : *cell;
      walk_.slots[field.id] = field.measure(value);
      walk_.set_array(field.id, field.is_array() ? value : 0);
      walk_.texts[field.id] = field.is_string() && !field.is_array() ? value : 0;
      if (cell != nullptr && (field.is_array() || field.is_string()))
        observe(field.is_array() ? field.length : field.text_length, Span::of(value).length);
    }
    if (!node.children.empty()) block(node);
  }

  void observe(const Extent& extent, Int actual) {
    if (extent.driver == kNone || cells_[extent.driver] == nullptr) return;
    walk_.fault = nullptr;
    const Int claimed = saturate(walk_.evaluate(extent.expression));
    if (claimed == actual || walk_.fault != nullptr) return;
    Int& driver = walk_.slots[extent.driver];
    *cells_[extent.driver] = driver = saturate(driver + floor_divide(actual - claimed, extent.step));
    cells_[extent.driver] = nullptr;
  }

  Walk& walk_;
  const Spec& spec_;
  Case& draft_;
  std::vector<Int*> cells_;  ///< per field: its latest cell, while recounting may still change it
  size_t at_ = 0;
};

}  // namespace

void recount(Walk& walk, Case& draft) {
  walk.data = &draft;
  Recounter(walk, draft).block(walk.spec.nodes[0]);
}

}  // namespace lockstep::spec
