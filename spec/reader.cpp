#include <utility>

#include "spec/limits.hpp"
#include "spec/memory.hpp"
#include "spec/scanner.hpp"
#include "spec/text.hpp"

namespace lockstep::spec {

class Reader::Pass {
 public:
  Pass(Reader& reader, std::string_view text, const std::string& name, Case& out)
      : reader_(reader),
        walk_(reader.walk_),
        spec_(walk_.spec),
        text_(text),
        scanner_(text),
        name_(name),
        out_(out) {}

  void run() {
    if (text_.size() > kMaxInputBytes)
      throw InputError(name_ + ": the input is larger than " + std::to_string(kMaxInputBytes >> 20) + " MiB");
    if (is_utf16(text_)) fail("the file is UTF-16; save it as UTF-8");
    if (text_.substr(0, 3) == "\ufeff") {
      if (reader_.strict_) fail("the file starts with a byte-order mark");
      scanner_.skip(3);
    }
    out_.clear();
    // Untouched room costs nothing, and spares the copying of growth.
    const size_t most_tokens = std::min(text_.size() / 2, kMaxCaseItems);
    make_room(out_.cells, most_tokens);
    make_room(out_.elements, most_tokens);
    make_room(out_.rows, most_tokens / 2);
    walk_.data = &out_;
    block(spec_.nodes[0]);
    const std::string_view blanks = scanner_.skip_blanks();
    if (!scanner_.at_end()) {
      if (blanks.find('\n') == std::string_view::npos) note_long_line();
      fail("extra input after the last line: " + quoted_token(scanner_.take()));
    }
    if (reader_.strict_) demand_canonical(blanks);
    if (!misplaced_.empty()) reader_.warning_ = name_ + ": " + misplaced_;
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    const std::string here = "line " + std::to_string(scanner_.line()) + ": " + problem;
    throw InputError(name_ + ": " +
                     (misplaced_.empty() ? here : misplaced_ + "\n  reading on by tokens, " + here));
  }

  std::string label(const Field& field) const {
    return field.is_array() ? field.name + "[" + to_string(walk_.slots[spec_.element_index_slot]) + "]"
                            : field.name;
  }

  [[noreturn]] void fail_condition(const std::string& subject, const Failure& failure) const {
    std::string why = walk_.fault != nullptr ? walk_.fault : "";
    if (why.empty() && failure.rule != kNone) why = walk_.rule(failure.rule).explain(walk_, failure.site);
    fail(subject + " " + spec_.origins[failure.origin].text() + (why.empty() ? "" : ": " + why));
  }

  [[noreturn]] void fail_value(const Field& field, const Failure& failure) const {
    fail_condition(label(field) + " = " + shown(field) + " breaks", failure);
  }

  std::string shown(const Field& field) const {
    if (field.is_string())
      return walk_.show(field.id) + " (" + to_string(walk_.slots[field.id]) + " characters)";
    return magnitude(walk_.slots[field.id]) >= kInfinity ? quoted_token(scanner_.token())
                                                         : walk_.show(field.id);
  }

  /// Whether a bound comes from a count of rows or elements, rather than from a condition.
  bool is_count(int origin) const {
    const std::string text = spec_.origins[origin].text();
    return std::any_of(spec_.nodes.begin(), spec_.nodes.end(),
                       [&](const Node& node) { return node.count.text == text; }) ||
           std::any_of(spec_.fields.begin(), spec_.fields.end(),
                       [&](const Field& field) { return field.length.text == text; });
  }

  [[noreturn]] void fail_range(const Field& field) const {
    for (const bool implied : {false, true}) {
      for (const Bound& bound : field.bounds) {
        Range range;
        walk_.fault = nullptr;
        walk_.tighten(range, bound);
        if (bound.implied != implied || range.contains(walk_.slots[field.id])) continue;
        if (walk_.fault == nullptr && is_count(bound.origin))
          fail(label(field) + " = " + shown(field) + " makes the count " +
               spec_.origins[bound.origin].text() + " negative");
        if (walk_.fault != nullptr || bound.rest.parts.empty()) fail_value(field, {bound.origin});
        fail(label(field) + " = " + shown(field) + " breaks " + spec_.origins[bound.origin].text() +
             ": here it must be at " +
             (bound.is_lower() ? "least " + to_string(range.low, field.decimals)
                               : "most " + to_string(range.high, field.decimals)));
      }
    }
    if (field.list_origin != kNone) fail_value(field, {field.list_origin});
    for (const Filter& filter : field.checks.filters) {
      if (walk_.evaluate(filter.expression) == 0) fail_value(field, {filter.origin});
    }
    // What is left is a range that a rule implies: a sum's cap, or the values that a set can hold.
    const std::vector<Hook>& hooks = field.checks.hooks.empty() ? field.guides : field.checks.hooks;
    fail(label(field) + " = " + shown(field) +
         (hooks.empty() ? "" : " breaks " + spec_.origins[hooks[0].origin].text()) + ": it must lie in " +
         to_string(field.range.low, field.decimals) + " .. " + to_string(field.range.high, field.decimals));
  }

  void block(const Node& parent) {
    for (const int id : parent.children) {
      const Node& node = spec_.nodes[id];
      if (node.is_line()) {
        line(node);
      } else if (node.is_repeat()) {
        repeat(node);
      } else {
        walk_.enter(node.scoped_rules);
      }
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
    const Int count = walk_.rounds[node.id] = extent(node.count);
    const Node* outer = std::exchange(repeat_, &node);
    walk_.enter(node.scoped_rules);
    for (Int& index = walk_.slots[node.index_slot] = 0; index < count; ++index) {
      if (node.head == node.id) add_row(node);
      node.operations.empty() ? block(node) : line(operation(node));
    }
    repeat_ = outer;
    if (!walk_.leave(node.scoped_rules)) fail_condition("the rows that end here break", walk_.failure);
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
      if (matches(tag(id), token)) return spec_.nodes[id];
      known += (known.empty() ? "" : ", ") + tag(id).literal + " (" + spec_.nodes[id].label + ")";
    }
    start_token(nullptr);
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
    if (!walk_.pass(node.opening)) {
      scanner_.skip_blanks();
      fail_condition((node.is_operation() ? node.label : "this line") + " breaks", walk_.failure);
    }
    for (const Item& item : node.items) {
      if (item.field == kNone) {
        literal(item);
      } else if (const Field& field = spec_.fields[item.field];
                 field.is_array() || !field.scoped_rules.empty()) {
        scoped_field(field);
      } else {
        out_.cells.push_back(value(field));
      }
    }
    if (!walk_.pass(node.closing)) fail_condition("this line breaks", walk_.failure);
    ++breaks_due_;
    if (!node.children.empty()) block(node);
  }

  void literal(const Item& item) {
    start_token(nullptr);
    if (scanner_.at_end()) fail_at_end(quoted_token(item.literal));
    if (scanner_.take() == item.literal) return;
    if (reader_.strict_ || !matches(item, scanner_.token()))
      fail("expected " + quoted_token(item.literal) + ", found " + quoted_token(scanner_.token()));
  }

  void scoped_field(const Field& field) {
    walk_.array_length = field.is_array() ? extent(field.length) : 0;
    if (out_.items() + walk_.array_length > kMaxCaseItems) fail(size_limit());
    walk_.enter(field.scoped_rules);
    Span span{out_.elements.size()};
    for (; span.length < walk_.array_length; ++span.length) {
      walk_.set_array(field.id, span.cell());
      walk_.at_element(field, span.length);
      out_.elements.push_back(value(field));
    }
    out_.cells.push_back(field.is_array() ? walk_.set_array(field.id, span.cell()) : value(field));
    if (!walk_.leave(field.scoped_rules)) fail_condition(field.name + " breaks", walk_.failure);
  }

  Int value(const Field& field) {
    start_token(&field);
    Int& slot = walk_.slots[field.id];
    if (field.is_string()) {
      text(field);
    } else if (field.decimals > 0 || !scanner_.take_plain(slot)) {
      slot = unusual_number(field);
    }
    if (!walk_.range(field).contains(slot)) fail_range(field);
    if (!field.choices.empty() && !walk_.is_listed(field, slot)) fail_value(field, {field.list_origin});
    if (!walk_.pass(field.checks)) fail_value(field, walk_.failure);
    return field.is_string() ? walk_.texts[field.id] : slot;
  }

  Int unusual_number(const Field& field) {
    if (scanner_.at_end()) fail_at_end(label(field));
    const std::string_view token = scanner_.take();
    const auto number = scan_number(token, field.decimals);
    if (!number) {
      fail(label(field) + " is " + quoted_token(token) + ", which is not " +
           (field.decimals == 0 ? "an integer"
                                : "a number with up to " + std::to_string(field.decimals) + " decimals"));
    }
    if (reader_.strict_ && !number->canonical)
      fail(label(field) + " is " + quoted_token(token) + "; write it with no +, no leading zeros and no -0");
    return number->value;
  }

  void text(const Field& field) {
    if (scanner_.at_end()) fail_at_end(label(field));
    const std::string_view token = scanner_.take();
    walk_.texts[field.id] = out_.add_text(token);
    walk_.slots[field.id] = token.size();
    walk_.fault = nullptr;
    if (!field.words.empty() && std::find(field.words.begin(), field.words.end(), token) == field.words.end())
      fail_value(field, {field.list_origin});
    for (size_t i = 0; i < token.size(); ++i) {
      if (field.characters[static_cast<unsigned char>(token[i])]) continue;
      fail(label(field) + " = " + quoted_token(token) + " has " + quoted_token(token.substr(i, 1)) +
           " at position " + std::to_string(i) + ", which breaks " + field.name + " in " + class_text(field));
    }
  }

  [[noreturn]] void fail_at_end(const std::string& expected) const {
    std::string problem = "the input ends before " + expected;
    if (repeat_ != nullptr) {
      problem += ", in round " + to_string(walk_.slots[repeat_->index_slot] + 1) + " of " +
                 to_string(walk_.rounds[repeat_->id]) + " (" + repeat_->at.text() + ")";
    }
    fail(problem);
  }

  /// Skips to the next token, and compares the blanks before it with the spec's layout.
  void start_token(const Field* field) {
    const std::string_view blanks = scanner_.skip_blanks();
    const bool usual =
        blanks.size() == 1 && breaks_due_ <= 1 && started_ && blanks[0] == (breaks_due_ == 0 ? ' ' : '\n');
    if (!usual) check_layout(blanks, field);
    breaks_due_ = 0;
    previous_ = field;
  }

  void check_layout(std::string_view blanks, const Field* field) {
    const bool broken = blanks.find('\n') != std::string_view::npos || scanner_.at_end();
    if (started_ && misplaced_.empty() && broken && breaks_due_ == 0) {
      const std::string where = "line " + std::to_string(scanner_.line_at(blanks.data()));
      if (field != nullptr && field->is_array()) {
        misplaced_ =
            where + array_mismatch(*field, walk_.slots[spec_.element_index_slot], walk_.array_length);
      } else if (!scanner_.at_end()) {
        misplaced_ = where + ": the line ends before " + (field != nullptr ? field->name : "its literal");
      }
    }
    if (started_ && !broken && breaks_due_ > 0) note_long_line();
    if (reader_.strict_ && !misplaced_.empty()) throw InputError(name_ + ": " + misplaced_);
    if (reader_.strict_ && !scanner_.at_end()) demand_canonical(blanks);
    started_ = true;
  }

  static std::string array_mismatch(const Field& field, Int found, Int due) {
    const std::string length = to_string(due);
    return ": " + field.name + " has " + to_string(found) + (found == 1 ? " value, " : " values, ") +
           (field.length.text == length ? "not " : field.length.text + " is ") + length;
  }

  void note_long_line() {
    if (!misplaced_.empty()) return;
    size_t extra = 0;
    for (Scanner ahead = scanner_; !ahead.at_end();) {
      ahead.take();
      ++extra;
      if (ahead.skip_blanks().find('\n') != std::string_view::npos) break;
    }
    misplaced_ = "line " + std::to_string(scanner_.line());
    if (previous_ != nullptr && previous_->is_array()) {
      const Int length = Span::of(walk_.array(previous_->id)).length;
      misplaced_ += array_mismatch(*previous_, length + extra, length);
    } else {
      misplaced_ += ": " + std::to_string(extra) + (extra == 1 ? " token" : " tokens") + " too many" +
                    (previous_ != nullptr ? " after " + previous_->name : "");
    }
  }

  void demand_canonical(std::string_view blanks) const {
    const std::string due = breaks_due_ > 0 || !started_ ? std::string(breaks_due_, '\n') : " ";
    if (blanks == due) return;
    const size_t at =
        std::mismatch(blanks.begin(), blanks.end(), due.begin(), due.end()).first - blanks.begin();
    const char found = at < blanks.size() ? blanks[at] : '\0';
    throw InputError(name_ + ": line " + std::to_string(scanner_.line_at(blanks.data() + at)) +
                     ": not canonical: " +
                     (found == '\0'   ? "a line break is missing"
                      : found == '\r' ? "a carriage return (save the file with LF line ends)"
                      : found == '\n' ? "a blank line"
                      : found == ' '  ? "a stray space"
                                      : "a tab or another stray blank"));
  }

  Reader& reader_;
  Walk& walk_;
  const Spec& spec_;
  std::string_view text_;
  Scanner scanner_;
  const std::string& name_;
  Case& out_;
  const Node* repeat_ = nullptr;
  const Field* previous_ = nullptr;
  size_t breaks_due_ = 0;
  bool started_ = false;
  std::string misplaced_;  ///< the first line whose break is not where the spec says
};

void Reader::read(std::string_view text, const std::string& name, Case& out) {
  constexpr size_t kWorthHurrying = 100'000;
  warning_.clear();
  walk_.hurried = text.size() > kWorthHurrying;
  try {
    Pass(*this, text, name, out).run();
  } catch (const InputError&) {
    // Only a careful pass stops at the first mistake.
    if (!std::exchange(walk_.hurried, false)) throw;
    Pass(*this, text, name, out).run();
  }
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
