#include <utility>

#include "spec/complaints.hpp"
#include "spec/cursor.hpp"
#include "spec/memory.hpp"
#include "spec/recollection.hpp"
#include "spec/text.hpp"

namespace lockstep::spec {

class Reader::Pass {
 public:
  /// A `whole` text also has the hidden lines and the counts of open repeats.
  Pass(Walk& walk, std::string_view text, const std::string& name, bool strict, bool whole, Case& out)
      : walk_(walk),
        spec_(walk.spec),
        text_(text),
        name_(name),
        cursor_(walk, text, name, strict),
        whole_(whole),
        out_(out) {}

  /// Returns a warning, if there is one.
  std::string run() {
    if (text_.size() > kMaxInputBytes && !whole_)
      throw InputError(name_ + ": the input is larger than " + std::to_string(kMaxInputBytes >> 20) + " MiB");
    if (is_utf16(text_)) fail("the file is UTF-16; save it as UTF-8");
    if (text_.substr(0, 3) == "\ufeff") {
      if (cursor_.strict) fail("the file starts with a byte-order mark");
      scanner_.skip(3);
    }
    out_.clear();
    // Untouched room costs nothing, and spares the copying of growth.
    const size_t most_tokens = std::min(text_.size() / 2, kMaxCaseItems);
    make_room(out_.cells, most_tokens);
    make_room(out_.elements, most_tokens);
    make_room(out_.rows, most_tokens / 2);
    walk_.data = &out_;
    walk_.filling = kNone;
    block(spec_.nodes[0]);
    cursor_.finish();
    return cursor_.misplaced.empty() ? "" : name_ + ": " + cursor_.misplaced;
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const { cursor_.fail(problem); }
  [[noreturn]] void fail_condition(const std::string& subject) const {
    fail(broken_condition(walk_, subject, walk_.failure));
  }
  [[noreturn]] void fail_value(const Field& field, const Failure& failure) const {
    fail(broken_by_value(walk_, field, scanner_.token(), failure));
  }

  [[noreturn]] void fail_at_end(const std::string& expected) const {
    std::string problem = "the input ends before " + expected;
    if (repeat_ != nullptr) {
      problem += ", in round " + to_string(walk_.slots[repeat_->index_slot] + 1) +
                 (repeat_->until ? "" : " of " + to_string(walk_.rounds[repeat_->id])) + " (" +
                 repeat_->at.text() + ")";
    }
    fail(problem);
  }

  void block(const Node& parent) {
    for (const int id : parent.children) {
      const Node& node = spec_.nodes[id];
      if (node.is_line()) {
        node.hidden ? unprinted_line(node) : line(node);
      } else if (node.is_repeat()) {
        repeat(node);
      } else {
        enter(node.scoped_rules);
      }
    }
  }

  void enter(const std::vector<int>& rules) {
    if (!counting_) return walk_.enter(rules);
    for (const int rule : rules) {
      if (walk_.rule(rule).is_read()) walk_.rule(rule).reset(walk_);
    }
  }

  /// A claimed count is never trusted further than the limit, whatever the file goes on to hold.
  Int extent(const Extent& extent) {
    walk_.fault = nullptr;
    const Int count = walk_.evaluate(extent.expression);
    if (walk_.fault != nullptr) fail("the count " + extent.text + " cannot be computed: " + walk_.fault);
    if (count < 0) fail("the count " + extent.text + " is " + to_string(count));
    if (count > kMaxCaseItems)
      fail("the count " + extent.text + " is " + to_string(count) + ", but " + size_limit());
    return count;
  }

  static std::string size_limit() {
    return "a case may have at most " + std::to_string(kMaxCaseItems) + " lines and values";
  }

  void add_row(const Node& node) {
    if (out_.items() > kMaxCaseItems) fail(size_limit());
    out_.rows.push_back({static_cast<uint32_t>(node.id), static_cast<uint32_t>(out_.cells.size())});
  }

  void repeat(const Node& node) {
    if (counting_ && node.until) return void(read_to_end(node));
    const Int count = walk_.rounds[node.id] = extent(node.count);
    const Node* outer = std::exchange(repeat_, &node);
    enter(node.scoped_rules);
    for (Int& index = walk_.slots[node.index_slot] = 0; index < count; ++index) round(node);
    repeat_ = outer;
    if (!counting_ && !walk_.leave(node.scoped_rules)) fail_condition("the rows that end here break");
  }

  void round(const Node& repeat) {
    if (repeat.head == repeat.id) add_row(repeat);
    repeat.operations.empty() ? block(repeat) : line(operation(repeat));
  }

  /// Whether an open repeat has no further round.
  bool has_ended(const Node& repeat) const {
    if (repeat.may_be_blank && cursor_.line_ahead(true).at_end()) return true;
    Scanner ahead = cursor_.line_ahead(repeat.may_be_blank);
    if (!repeat.may_be_blank && !starts_with_text_line(repeat)) ahead.skip_blanks();
    return ahead.at_end() || (!repeat.until->empty() && holds_tokens(ahead.rest_of_line(), *repeat.until));
  }

  /// Then a line of blanks is a round too.
  bool starts_with_text_line(const Node& repeat) const {
    const Node& first = spec_.nodes[repeat.id + 1];
    const int field = first.is_printed() ? first.items[0].field : kNone;
    return field != kNone && spec_.fields[field].ends_line && !spec_.fields[field].is_array();
  }

  Int read_to_end(const Node& repeat) {
    enter(repeat.scoped_rules);
    Int& index = walk_.slots[repeat.index_slot] = 0;
    for (; !has_ended(repeat); ++index) {
      const size_t left = scanner_.bytes_left();
      round(repeat);
      if (scanner_.bytes_left() == left && !repeat.may_be_blank)
        fail("a round of " + repeat.at.text() + " is empty");
    }
    return index;
  }

  /// Reads ahead with no condition checked, since the conditions may need the count. Nothing, after a
  /// mistake.
  std::optional<Int> count_rounds(const Node& repeat) {
    const Cursor cursor = cursor_;
    const std::vector<Int> slots = walk_.slots;
    const auto sizes =
        std::tuple(out_.rows.size(), out_.cells.size(), out_.elements.size(), out_.characters.size());
    const Node* const outer = repeat_;
    std::optional<Int> count;
    counting_ = true;
    try {
      count = read_to_end(repeat);
    } catch (const InputError&) {
      rounds_to_mistake_ = walk_.slots[repeat.index_slot] + 1;
    }
    counting_ = false;
    repeat_ = outer;
    cursor_ = cursor;
    std::copy(slots.begin(), slots.end(), walk_.slots.begin());
    out_.rows.resize(std::get<0>(sizes));
    out_.cells.resize(std::get<1>(sizes));
    out_.elements.resize(std::get<2>(sizes));
    out_.characters.resize(std::get<3>(sizes));
    return count;
  }

  void unprinted_line(const Node& node) {
    if (whole_ && !node.is_count) return line(node);
    add_row(node);
    if (!node.is_count) return out_.cells.resize(out_.cells.size() + node.field_count);
    const Field& field = spec_.fields[node.first_field];
    if (whole_) {
      out_.cells.push_back(value(field, {}));
      return cursor_.end_line();
    }
    if (counting_) return;
    const std::optional<Int> count = count_rounds(spec_.nodes[node.id + 1]);
    // The proper reading will stop at that mistake, or at an earlier one.
    out_.cells.push_back(walk_.slots[field.id] =
                             count.value_or(std::max(rounds_to_mistake_, walk_.range(field).high)));
    if (count) check(field);
  }

  const Node& operation(const Node& repeat) {
    if (repeat.operations.size() == 1) return spec_.nodes[repeat.operations[0]];
    Scanner ahead = scanner_;
    for (size_t i = 0; i <= repeat.tag_position; ++i) {
      ahead.skip_blanks();
      if (ahead.at_end()) fail_at_end("an operation");
      ahead.take();
    }
    const auto tag = [&](int id) -> const Item& { return spec_.nodes[id].items[repeat.tag_position]; };
    const std::string_view token = ahead.token();
    for (const int id : repeat.operations) {
      if (token[0] == tag(id).literal[0] && token == tag(id).literal) return spec_.nodes[id];
    }
    std::string known;
    for (const int id : repeat.operations) {
      if (matches(tag(id), tag(id).joins ? token.substr(0, tag(id).width) : token)) return spec_.nodes[id];
      known += (known.empty() ? "" : ", ") + tag(id).literal + " (" + spec_.nodes[id].label + ")";
    }
    cursor_.start_token(nullptr);
    scanner_ = ahead;
    fail(quoted_token(token) + " names no operation; there are " + known);
  }

  static bool matches(const Item& item, std::string_view token) {
    if (!item.number) return token == item.literal;
    const auto number = scan_number(token, 0);
    return number && number->value == *item.number;
  }

  void line(const Node& node) {
    add_row(node);
    if (!counting_ && !walk_.pass(node.opening)) {
      scanner_.skip_blanks();
      fail_condition((node.is_operation() ? node.label : "this line") + " breaks");
    }
    for (const Item& item : node.items) {
      if (item.field == kNone) {
        literal(item);
      } else if (const Field& field = spec_.fields[item.field];
                 field.is_array() || !field.scoped_rules.empty()) {
        scoped_field(field, item);
      } else {
        out_.cells.push_back(value(field, item));
      }
    }
    if (counting_) {
      for (const Hook& hook : node.closing.hooks) walk_.rule(hook.rule).apply(walk_, hook.site);
    } else if (!walk_.pass(node.closing)) {
      fail_condition("this line breaks");
    }
    cursor_.end_line();
    if (!node.children.empty()) block(node);
  }

  void literal(const Item& item) {
    if (!item.glued) cursor_.start_token(nullptr);
    if (scanner_.at_end()) fail_at_end(quoted_token(item.literal));
    const std::string_view token = take(item, false);
    if (token != item.literal && (cursor_.strict || !matches(item, token)))
      fail("expected " + quoted_token(item.literal) + ", found " + quoted_token(token));
  }

  std::string_view take(const Item& item, bool has_sign) {
    if (item.joins) return cursor_.take_part(item, has_sign);
    if (item.glued) scanner_.skip(0);
    return scanner_.take();
  }

  void count_elements(const Field& count) {
    Scanner ahead = cursor_.line_ahead(count.may_be_empty);
    if (!count.may_be_empty && cursor_.starts_line()) ahead.skip_blanks();
    Scanner line(ahead.rest_of_line());
    Int& length = walk_.slots[count.id] = 0;
    for (line.skip_blanks(); !line.at_end(); line.skip_blanks(), ++length) line.take();
    out_.cells.push_back(length);
    if (!walk_.range(count).contains(length) && !counting_) scanner_.skip_blanks();
    check(count);
  }

  void scoped_field(const Field& field, const Item& item) {
    if (field.is_array() && field.ends_line) count_elements(spec_.fields[field.length.driver]);
    walk_.array_length = field.is_array() ? extent(field.length) : 0;
    if (out_.items() + walk_.array_length > kMaxCaseItems) fail(size_limit());
    enter(field.scoped_rules);
    Span span{out_.elements.size()};
    walk_.filling = field.id;
    for (; span.length < walk_.array_length; ++span.length) {
      walk_.set_array(field.id, span.cell());
      walk_.at_element(field, span.length);
      out_.elements.push_back(value(field, item));
    }
    walk_.filling = kNone;
    out_.cells.push_back(field.is_array() ? walk_.set_array(field.id, span.cell()) : value(field, item));
    if (!counting_ && !walk_.leave(field.scoped_rules)) fail_condition(field.name + " breaks");
  }

  Int value(const Field& field, const Item& item) {
    Int& slot = walk_.slots[field.id];
    if (field.ends_line && !field.is_array()) {
      if (!field.may_be_empty && cursor_.line_ahead(false).at_end()) fail_at_end(field.name);
      store(field, cursor_.take_line(field, item.glued));
    } else {
      if (!item.glued) cursor_.start_token(&field);
      const bool usual = field.type == &kInteger && field.digits == 0 && !item.joins && !item.glued;
      if (!usual || !scanner_.take_plain(slot)) {
        if (scanner_.at_end()) fail_at_end(label_of(walk_, field));
        store(field, take(item, field.type->has_sign));
      }
    }
    check(field);
    return field.is_string() ? walk_.texts[field.id] : slot;
  }

  [[gnu::always_inline]] void check(const Field& field) {
    if (counting_) return;
    const Int slot = walk_.slots[field.id];
    if (!walk_.range(field).contains(slot)) fail(out_of_bounds(walk_, field, scanner_.token()));
    if (!field.choices.empty() && !walk_.is_listed(field, slot)) fail_value(field, {field.list_origin});
    if (!walk_.pass(field.checks)) fail_value(field, walk_.failure);
  }

  void store(const Field& field, std::string_view token) {
    const Scanned scanned = field.type->scan(field, token);
    if (!scanned.problem.empty() || (cursor_.strict && !scanned.canonical)) {
      fail(label_of(walk_, field) + " is " + quoted_token(token) +
           (!scanned.problem.empty() ? scanned.problem
            : field.digits > 0
                ? "; pad it with zeros to " + std::to_string(field.digits) + " digits, and no further"
                : "; write it with no +, no leading zeros and no -0"));
    }
    walk_.slots[field.id] = scanned.number;
    if (field.is_string()) store_text(field, scanned.text ? *scanned.text : token);
  }

  void store_text(const Field& field, std::string_view text) {
    walk_.texts[field.id] = out_.add_text(text);
    walk_.slots[field.id] = text.size();
    walk_.fault = nullptr;
    if (counting_ || field.type->has_sign) return;
    if (!field.words.empty() && std::find(field.words.begin(), field.words.end(), text) == field.words.end())
      fail_value(field, {field.list_origin});
    for (size_t i = 0; i < text.size(); ++i) {
      if (field.characters[static_cast<unsigned char>(text[i])]) continue;
      fail(label_of(walk_, field) + " = " + quoted_token(text) + " has " + quoted_token(text.substr(i, 1)) +
           " at position " + std::to_string(i) + ", which breaks " + field.name + " in " + class_text(field));
    }
  }

  Walk& walk_;
  const Spec& spec_;
  std::string_view text_;
  const std::string& name_;
  Cursor cursor_;
  Scanner& scanner_ = cursor_.scanner;
  bool whole_;
  Case& out_;
  const Node* repeat_ = nullptr;
  bool counting_ = false;
  Int rounds_to_mistake_ = 0;
};

Reader::Reader(const Spec& spec, bool strict)
    : walk_(spec.visible ? *spec.visible : spec, Walk::Mode::read), strict_(strict) {
  if (spec.visible) whole_walk_.emplace(spec, Walk::Mode::read);
}

void Reader::read(std::string_view text, const std::string& name, Case& out) {
  constexpr size_t kWorthHurrying = 100'000;
  warning_.clear();
  const auto whole = whole_walk_ ? whole_walk_->spec.recollection->recall(text) : std::nullopt;
  if (whole)
    return void(Pass(*whole_walk_, *whole, name + ", with its hidden lines", false, true, out).run());
  walk_.hurried = text.size() > kWorthHurrying;
  try {
    warning_ = Pass(walk_, text, name, strict_, false, out).run();
  } catch (const InputError&) {
    // Only a careful pass stops at the first mistake.
    if (!std::exchange(walk_.hurried, false)) throw;
    warning_ = Pass(walk_, text, name, strict_, false, out).run();
  }
  out.blind = whole_walk_.has_value();
}

bool Reader::try_read(std::string_view text, Case& out) {
  try {
    read(text, "", out);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

Case read(const Spec& spec, std::string_view text, const std::string& name) {
  Case input;
  Reader(spec).read(text, name, input);
  return input;
}

}  // namespace lockstep::spec
