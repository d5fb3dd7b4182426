// The builder's walk over blocks, rounds and rows. builder_values.cpp places single values.
#include "spec/builder.hpp"

#include <utility>

#include "spec/memory.hpp"
#include "spec/scanner.hpp"
#include "spec/text.hpp"

namespace lockstep::spec {
namespace {

constexpr int kPasses = 4;
constexpr int kDraftAttempts = 3;
constexpr int kRowAttempts = 9;
constexpr int kElementAttempts = 4;

bool is_in_open_repeat(const Spec& spec, const Node& node) {
  return node.repeat != kNone &&
         (spec.nodes[node.repeat].until || is_in_open_repeat(spec, spec.nodes[node.repeat]));
}

}  // namespace

Builder::Builder(const Spec& spec, Walk::Mode mode)
    : spec_(spec), walk_(spec, mode), failures_(spec.origins.size()) {
  for (const Node& node : spec.nodes) {
    plain_.push_back(
        static_cast<char>(!exact() && spec.is_plain(node) && !is_in_open_repeat(spec, node) &&
                          (node.is_operation() || spec.nodes[node.parent].children.size() == 1)));
  }
}

bool Builder::repair(Case& draft, Sizes sizes, Chooser& chooser, uint64_t seed) {
  if (draft.blind && spec_.visible) {
    if (!spec_.vouched) return false;
    if (!visible_) visible_ = std::make_unique<Builder>(*spec_.visible);
    visible_->max_items = max_items;
    return draft.blind = visible_->repair(draft, sizes, chooser, seed);
  }
  chooser_ = &chooser;
  walk_.random = Random(seed);
  walk_.vertex_ranks.clear();
  wasted_ = 0;
  too_large_ = false;
  std::fill(failures_.begin(), failures_.end(), 0);
  for (int number = 0; number < kPasses; ++number) {
    if (number > 0 || sizes == Sizes::recount) recount(walk_, draft);
    if (!pass(draft, number > 0)) break;
    std::swap(draft, out_);
    if (!short_) return true;
  }
  if (walk_.failure.origin != kNone) ++failures_[walk_.failure.origin];
  return false;
}

bool Builder::repair(Case& draft, Sizes sizes) {
  Chooser simplest;
  return repair(draft, sizes, simplest, 0);
}

bool Builder::build(Case& out, Chooser& chooser, uint64_t seed) {
  out.clear();
  return repair(out, Sizes::from_header, chooser, seed);
}

int Builder::culprit() const {
  const auto most = std::max_element(failures_.begin(), failures_.end());
  return most == failures_.end() || *most == 0 ? kNone : static_cast<int>(most - failures_.begin());
}

bool Builder::pass(const Case& draft, bool pads) {
  draft_ = &draft;
  at_ = 0;
  pads_ = pads;
  short_ = false;
  out_.clear();
  walk_.data = &out_;
  walk_.failure = {};
  walk_.forget(0);
  walk_.filling = kNone;
  return block(spec_.nodes[0]);
}

Builder::Mark Builder::mark() const {
  return {out_.rows.size(), out_.cells.size(), out_.elements.size(), out_.characters.size(), walk_.mark()};
}

bool Builder::roll_back(const Mark& mark) {
  if (walk_.failure.origin != kNone) ++failures_[walk_.failure.origin];
  const size_t before = size();
  out_.rows.resize(mark.rows);
  out_.cells.resize(mark.cells);
  out_.elements.resize(mark.elements);
  out_.characters.resize(mark.characters);
  walk_.roll_back(mark.journal);
  // A long row is tried only a few times, and a short one often.
  const size_t lost = before - size();
  wasted_ += 1 + (lost > 1000 ? 16 * lost : lost);
  return !exact() && !too_large_ && wasted_ < 4000 + 64 * (size() + draft_->items());
}

bool Builder::block(const Node& parent) {
  for (const int id : parent.children) {
    const Node& node = spec_.nodes[id];
    if (node.kind == Node::Kind::state) {
      walk_.enter(node.scoped_rules);
    } else if (!(node.is_line() ? line(node, id == parent.head) : repeat(node))) {
      return false;
    }
    if (parent.kind == Node::Kind::root) walk_.forget(0);
  }
  return true;
}

bool Builder::has_room(Int items) {
  if (items <= Int{max_items} - Int{size()}) return true;
  too_large_ = true;
  walk_.failure = {};
  return false;
}

bool Builder::extent(const Extent& extent, Int& count) {
  walk_.fault = nullptr;
  count = walk_.evaluate(extent.expression);
  if (walk_.fault == nullptr && count >= 0 && has_room(count)) return true;
  walk_.failure = {};
  return false;
}

bool Builder::repeat(const Node& node) {
  Int& count = walk_.rounds[node.id];
  if (!extent(node.count, count)) return false;
  make_room(out_.rows, out_.rows.size() + static_cast<size_t>(count));
  make_room(out_.cells,
            out_.cells.size() + static_cast<size_t>(count) *
                                    std::min(spec_.nodes[node.last].first_field +
                                                 spec_.nodes[node.last].field_count - node.first_field,
                                             6));
  walk_.enter(node.scoped_rules);
  chooser_->enter(walk_, node);
  if (node.constructor == kNone || exact()) return rounds(node, {}, count);
  const Sketch sketch = construct(node);
  const std::vector<int>& fields = walk_.rule(node.constructor).constructed;
  const bool made = rounds(node, sketch, sketch.size() / fields.size());
  for (const int field : fields) walk_.wish[field] = kBlank;
  return made;
}

/// Hands the draft's rows of a repeat to the rule that makes them as a whole.
Sketch Builder::construct(const Node& repeat) {
  Rule& rule = walk_.rule(repeat.constructor);
  const auto count = static_cast<size_t>(walk_.rounds[repeat.id]);
  Sketch sketch;
  for (size_t at = at_; at < draft_->rows.size() && repeat.contains(static_cast<int>(draft_->rows[at].node));
       ++at) {
    const Row& row = draft_->rows[at];
    for (const int id : rule.constructed) {
      const Field& field = spec_.fields[id];
      if (field.node == static_cast<int>(row.node))
        sketch.push_back(row.first_cell == kBlankRow ? kBlank : draft_->cells[row.first_cell + field.cell]);
    }
  }
  const bool may_shorten = !sketch.empty() && !pads_ && repeat.count.driver != kNone;
  sketch.resize(count * rule.constructed.size(), kBlank);
  rule.construct(walk_, *chooser_, sketch, may_shorten ? 0 : count);
  return sketch;
}

/// `count` may be less than the repeat's, if no larger object could be made.
bool Builder::rounds(const Node& node, const Sketch& sketch, Int count) {
  const bool recountable = node.count.driver != kNone && !exact();
  bool dropped = false;
  Int& index = walk_.slots[node.index_slot] = 0;
  while (index < count) {
    if (!sketch.empty()) {
      const std::vector<int>& fields = walk_.rule(node.constructor).constructed;
      for (size_t i = 0; i < fields.size(); ++i)
        walk_.wish[fields[i]] = sketch[static_cast<size_t>(index) * fields.size() + i];
    }
    while (node.contains(draft_node()) && !spec_.starts_round(node, draft_node())) ++at_;
    if (node.contains(draft_node())) {
      const Mark start = mark();
      if (!round(node, draft_node())) {
        if (!roll_back(start)) return false;
        dropped = true;
        continue;
      }
    } else if ((dropped && !pads_ && recountable) || !fresh_round(node)) {
      if (!recountable || too_large_) return false;
      break;
    }
    if (!has_room(0)) return false;
    if (node.repeat == kNone) walk_.forget(0);
    ++index;
  }
  while (node.contains(draft_node())) ++at_;
  if (index == walk_.rounds[node.id]) return walk_.leave(node.scoped_rules);
  if (index == count) walk_.failure = {walk_.rule(node.constructor).origin};
  short_ = true;
  return recountable;
}

/// Whether a reader would take the rows from this one on for a round of an open repeat, and not for its end.
bool Builder::is_told_apart(const Node& repeat, size_t first_row) {
  for (size_t row = first_row; row < out_.rows.size(); ++row) {
    if (!spec_.nodes[out_.rows[row].node].is_printed()) continue;
    if (repeat.until->empty() && repeat.may_be_blank) return true;
    print_row(spec_, out_, out_.rows[row], printed_);
    if (printed_.size() > 1 || repeat.may_be_blank)
      return repeat.until->empty() || !holds_tokens(printed_, *repeat.until);
  }
  return false;
}

/// Tries the chooser's operation twice, then each in turn.
bool Builder::fresh_round(const Node& repeat) {
  size_t choice = repeat.operations.empty() ? 0 : chooser_->operation(walk_, repeat);
  const int first = repeat.operations.empty() ? repeat.head : repeat.operations[choice];
  if (plain_[first] != 0 && !observer && plain_row(spec_.nodes[first])) return true;
  const size_t kinds = std::max<size_t>(repeat.operations.size(), 1);
  const Mark start = mark();
  const size_t draft_position = std::exchange(at_, draft_->rows.size());
  bool made = false;
  for (size_t attempt = 0; !made && attempt < 2 + 3 * kinds; ++attempt) {
    walk_.patient = attempt < 2 + kinds;
    first_attempt_ = repeat.until ? static_cast<int>(attempt) : 0;
    if (!repeat.operations.empty() && attempt > 0)
      choice = attempt == 1 ? chooser_->operation(walk_, repeat) : (choice + 1) % kinds;
    made = round(repeat, repeat.operations.empty() ? kNone : repeat.operations[choice]);
    if (!made && !roll_back(start)) break;
  }
  first_attempt_ = 0;
  at_ = draft_position;
  return made;
}

/// The usual row needs none of the means for mending and undoing. If a range is empty, it changes nothing.
bool Builder::plain_row(const Node& line) {
  const size_t first_cell = out_.cells.size();
  out_.rows.push_back({static_cast<uint32_t>(line.id), static_cast<uint32_t>(first_cell)});
  chooser_->open(walk_, line, 0);
  for (int id = line.first_field; id < line.first_field + line.field_count; ++id) {
    const Field& field = spec_.fields[id];
    const Offer offer{walk_.range(field)};
    if (offer.range.empty()) {
      out_.rows.pop_back();
      out_.cells.resize(first_cell);
      return false;
    }
    out_.cells.push_back(walk_.slots[id] = offer.range.clamp(chooser_->value(walk_, field, offer, 0)));
  }
  return true;
}

bool Builder::round(const Node& repeat, int operation) {
  const size_t first_row = out_.rows.size();
  if (repeat.head == repeat.id) {
    if (draft_node() == repeat.id) ++at_;
    out_.rows.push_back({static_cast<uint32_t>(repeat.id), static_cast<uint32_t>(out_.cells.size())});
  }
  if (!(repeat.operations.empty() ? block(repeat) : line(spec_.nodes[operation], true))) return false;
  if (!repeat.until || is_told_apart(repeat, first_row)) return true;
  walk_.failure = {};
  return false;
}

/// A draft's row that cannot be saved fails if it is droppable, and is made afresh otherwise.
bool Builder::line(const Node& node, bool droppable) {
  const Int* draft = nullptr;
  if (draft_node() == node.id) {
    const uint32_t first = draft_->rows[at_++].first_cell;
    // A row without fields may stand past the last cell, but any address will do for it.
    if (first != kBlankRow) draft = node.field_count == 0 ? &kBlank : &draft_->cells[first];
  }
  const Mark start = mark();
  blamed_ = kNone;
  for (int attempt = std::min(std::exchange(first_attempt_, 0), kDraftAttempts);;) {
    futile_ = sweeping_ = false;
    if (row(node, draft, attempt)) break;
    blamed_ = walk_.failure.rule;
    if (!roll_back(start) || futile_) return false;
    if (!sweeping_) ++attempt;
    if (attempt == kRowAttempts || (attempt == kDraftAttempts && draft != nullptr && droppable)) return false;
    if (attempt == kDraftAttempts) draft = nullptr;
  }
  return node.children.empty() || block(node);
}

bool Builder::row(const Node& node, const Int* draft, int attempt) {
  walk_.fresh = draft == nullptr && !exact();
  out_.rows.push_back({static_cast<uint32_t>(node.id), static_cast<uint32_t>(out_.cells.size())});
  if (!walk_.pass(node.opening)) {
    futile_ = true;
    return false;
  }
  if (draft == nullptr) chooser_->open(walk_, node, attempt);
  for (int cell = 0; cell < node.field_count; ++cell) {
    const Field& field = spec_.fields[node.first_field + cell];
    const Int drafted = draft == nullptr ? kBlank : draft[cell];
    bool placed = false;
    if (field.is_array()) {
      placed = array(field, drafted, attempt);
    } else {
      if (!field.scoped_rules.empty()) walk_.enter(field.scoped_rules);
      placed =
          place(field, drafted, attempt) && (field.scoped_rules.empty() || walk_.leave(field.scoped_rules));
    }
    if (!placed) {
      std::fill_n(walk_.wish.begin() + node.first_field, node.field_count, kBlank);
      return false;
    }
    out_.cells.push_back(field.is_array() ? walk_.array(field.id) : walk_.cell(field.id));
  }
  return walk_.pass(node.closing);
}

bool Builder::array(const Field& field, Int draft, int attempt) {
  if (!extent(field.length, walk_.array_length)) return false;
  make_room(out_.elements, out_.elements.size() + static_cast<size_t>(walk_.array_length));
  walk_.enter(field.scoped_rules);
  const Span drafted = draft == kBlank ? Span{} : Span::of(draft);
  const bool recountable = field.length.driver != kNone && !exact() &&
                           (field.ends_line || spec_.fields[field.length.driver].node != field.node);
  const auto is_own = [&](const Hook& hook) {
    return std::count(field.scoped_rules.begin(), field.scoped_rules.end(), hook.rule) > 0;
  };
  const bool self_contained = std::all_of(field.checks.hooks.begin(), field.checks.hooks.end(), is_own);
  const size_t journal = walk_.mark();
  Span span{out_.elements.size()};
  walk_.filling = field.id;
  for (; span.length < walk_.array_length; ++span.length) {
    walk_.set_array(field.id, span.cell());
    walk_.at_element(field, span.length);
    const Int element =
        span.length < drafted.length ? draft_->elements[drafted.offset + span.length] : kBlank;
    bool placed = place(field, element, attempt);
    for (int retry = 1; !placed && !exact() && retry < kElementAttempts; ++retry) {
      const int outer_blame = std::exchange(blamed_, walk_.failure.rule);
      placed = place(field, kBlank, attempt + retry);
      blamed_ = outer_blame;
    }
    if (!has_room(0) || !placed) break;
    out_.elements.push_back(walk_.cell(field.id));
    if (self_contained) walk_.forget(journal);
  }
  walk_.filling = kNone;
  if (too_large_) return false;
  walk_.set_array(field.id, span.cell());
  futile_ = false;
  if (span.length == walk_.array_length) return walk_.leave(field.scoped_rules);
  if (walk_.failure.origin != kNone) ++failures_[walk_.failure.origin];
  short_ |= recountable;
  return recountable;
}

}  // namespace lockstep::spec
