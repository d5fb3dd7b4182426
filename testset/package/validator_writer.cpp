// Follows spec/reader.cpp step by step, in strict mode.
#include "testset/package/validator_writer.hpp"

#include <fmt/ranges.h>

#include "spec/rule.hpp"

namespace lockstep::testset {
namespace {

using spec::kNone;
using spec::Op;

struct BeyondSmallValidator {};

std::string integer_literal(spec::Int value) {
  if (spec::magnitude(value) <= INT64_MAX) return fmt::format("Int{{{}}}", spec::to_string(value));
  constexpr spec::Int kBase = 1'000'000'000'000'000'000;
  return fmt::format("({} * {} + {})", integer_literal(value / kBase), spec::to_string(kBase),
                     spec::to_string(value % kBase));
}

/// Expressions as C++. Slot k is the variable vk, with the text sk and the elements ak.
class Translator {
 public:
  explicit Translator(const spec::Spec& spec) : pool_(spec.expressions) {}

  std::string operator()(int id) const {
    constexpr std::pair<Op, std::string_view> kForms[] = {
        {Op::add, "add({0}, {1})"},
        {Op::subtract, "subtract({0}, {1})"},
        {Op::multiply, "multiply({0}, {1})"},
        {Op::divide, "divide({0}, {1})"},
        {Op::modulo, "modulo({0}, {1})"},
        {Op::power, "power({0}, {1})"},
        {Op::absolute, "absolute({0})"},
        {Op::minimum, "std::min<Int>({0}, {1})"},
        {Op::maximum, "std::max<Int>({0}, {1})"},
        {Op::gcd, "gcd({0}, {1})"},
        {Op::less, "Int({0} < {1})"},
        {Op::equal, "Int({0} == {1})"},
        {Op::unequal, "Int({0} != {1})"},
        {Op::both, "Int(({0} != 0) & ({1} != 0))"},
        {Op::either, "Int(({0} != 0) | ({1} != 0))"},
        {Op::and_then, "Int({0} != 0 && {1} != 0)"},
        {Op::or_else, "Int({0} != 0 || {1} != 0)"},
        {Op::only_if, "({0} != 0 ? {1} : Int{{0}})"},
        {Op::slot, "v{2}"},
        {Op::text, "s{2}"},
        {Op::element, "element(a{2}, {0})"},
        {Op::character, "Int(static_cast<unsigned char>(element({0}, {1})))"},
        {Op::length, "Int({0}.size())"},
        {Op::compare_text, "Int(std::clamp({0}.compare({1}), -1, 1))"},
        {Op::occurrences, "Int(std::count({0}.begin(), {0}.end(), char({2})))"},
    };
    if (id == kNone) return "";
    const spec::Expression& node = pool_[id];
    if (node.op == Op::constant) return integer_literal(node.value);
    if (node.op == Op::literal)
      return "Text(" + string_literal(pool_.literals[static_cast<size_t>(node.value)]) + ")";
    const auto* const form =
        std::ranges::find(kForms, node.op, [](const auto& entry) { return entry.first; });
    if (form == std::end(kForms)) throw BeyondSmallValidator();
    std::string text = fmt::format(fmt::runtime(form->second), (*this)(node.left), (*this)(node.right),
                                   spec::to_string(node.value));
    if (text.size() > kLongest) throw BeyondSmallValidator();
    return text;
  }

  std::string operator()(const spec::Bound& bound) const {
    std::string rest = integer_literal(bound.rest.constant);
    for (const spec::Linear::Part& part : bound.rest.parts) {
      const std::string value = (*this)(part.expression);
      rest = part.coefficient == 1 ? fmt::format("add({}, {})", rest, value)
             : part.coefficient == -1
                 ? fmt::format("subtract({}, {})", rest, value)
                 : fmt::format("add({}, multiply({}, {}))", rest, value, integer_literal(part.coefficient));
    }
    return bound.coefficient == -1  ? rest
           : bound.coefficient == 1 ? "-" + rest
                                    : fmt::format("bound({}, {})", integer_literal(bound.coefficient), rest);
  }

 private:
  /// The pool shares parts that text cannot.
  static constexpr size_t kLongest = 20'000;

  const spec::Expressions& pool_;
};

class ValidatorWriter {
 public:
  explicit ValidatorWriter(const spec::Spec& spec) : spec_(spec), code_of_(spec) {
    for (const auto& rule : spec.rules) outlines_.push_back(rule->outline(spec));
  }

  std::string run() {
    if (spec_.visible || std::ranges::count(outlines_, "", &spec::Outline::kind) > 0)
      throw BeyondSmallValidator();
    for (size_t slot = 0; slot < spec_.slot_ranges.size(); ++slot) declare(static_cast<int>(slot));
    for (size_t rule = 0; rule < outlines_.size(); ++rule) declare_state(rule);
    block(spec_.nodes[0]);
    write("end_input();");
    return std::move(code_);
  }

 private:
  template <class... Args>
  void write(fmt::format_string<Args...> form, Args&&... args) {
    const std::string line = fmt::format(form, std::forward<Args>(args)...);
    depth_ -= line.starts_with('}') ? 1 : 0;
    code_ += std::string(2 * depth_, ' ') + line + "\n";
    depth_ += line.ends_with('{') ? 1 : 0;
  }

  void require(const std::string& test, int origin, std::string_view otherwise = "the spec") {
    write("require({}, {});", test,
          string_literal(origin == kNone ? std::string(otherwise) : spec_.origins[origin].text()));
  }

  void declare(int slot) {
    if (!spec_.is_field(slot)) return write("[[maybe_unused]] Int v{} = 0;", slot);
    const spec::Field& field = spec_.fields[slot];
    if (field.is_count || field.ends_line || field.digits > 0 || field.type == &spec::kBigInteger ||
        field.type->spell != nullptr)
      throw BeyondSmallValidator();
    write("[[maybe_unused]] Int v{} = 0;  // {}", slot, string_literal(field.name));
    if (field.is_string()) write("Text s{};", slot);
    if (field.is_array()) write("std::vector<{}> a{};", field.is_string() ? "Text" : "Int", slot);
  }

  std::string value_of(int field) const {
    return fmt::format("{}{}", spec_.fields[field].is_string() ? 's' : 'v', field);
  }

  void declare_state(size_t rule) {
    const spec::Outline& outline = outlines_[rule];
    const std::string& kind = outline.kind;
    if (kind == "order") write("std::vector<decltype({})> r{};", value_of(outline.sites[0].fields[0]), rule);
    if (kind == "distinct" || kind == "collection") write("Bag r{};", rule);
    if (kind == "total") write("Int r{0} = 0, limit{0} = 0;", rule);
    if (kind == "tree" || kind == "connected" || kind == "dag") write("Graph r{};", rule);
  }

  /// As Walk::whole_range: a subtask does not take vertices away.
  void cover_vertices(int rule, int id) {
    const spec::Spec& whole = spec_.whole ? *spec_.whole : spec_;
    const spec::Field& field = whole.fields[id];
    if (!field.choices.empty()) throw BeyondSmallValidator();
    std::vector<std::string> ends[] = {{integer_literal(field.range.high)},
                                       {integer_literal(field.range.low)}};
    for (const spec::Bound& bound : field.moving_bounds) {
      if (bound.last_slot < outlines_[rule].first_inside)
        ends[bound.is_lower() ? 1 : 0].push_back(Translator(whole)(bound));
    }
    write("if (Int low = std::max({{{}}}), high = std::min({{{}}}); low <= high) {{",
          fmt::join(ends[1], ", "), fmt::join(ends[0], ", "));
    write("r{0}.low = std::min(r{0}.low, low), r{0}.high = std::max(r{0}.high, high);", rule);
    write("}}");
  }

  void enter(const std::vector<int>& rules) {
    for (const int rule : rules) {
      const spec::Outline& outline = outlines_[rule];
      const std::string& kind = outline.kind;
      if (kind == "order" || kind == "distinct" || kind == "collection" || kind == "dag")
        write("r{0} = decltype(r{0})();", rule);
      if (kind == "total") write("r{0} = 0, limit{0} = {1};", rule, code_of_(outline.expression));
      if (kind == "counter")
        write("v{} = {};", spec_.rules[rule]->slot_written(), code_of_(outline.expression));
      if (kind != "tree" && kind != "connected") continue;
      write("r{} = {{kHuge, -kHuge, {{}}}};", rule);
      for (const spec::Outline::Site& site : outline.sites) {
        for (const int field : site.fields) cover_vertices(rule, field);
      }
    }
  }

  void leave(const std::vector<int>& rules) {
    for (const int rule : rules) {
      const spec::Outline& outline = outlines_[rule];
      const int origin = spec_.rules[rule]->origin;
      if (outline.kind == "total" && outline.sites.empty()) throw BeyondSmallValidator();
      if (outline.kind == "total")
        require(fmt::format("r{0} {1} limit{0}", rule, outline.sites[0].word), origin);
      if (outline.kind == "dag") require(fmt::format("r{}.is_acyclic()", rule), origin);
      if (outline.kind == "tree" || outline.kind == "connected")
        require(fmt::format("r{}.is_connected({})", rule, outline.kind == "tree"), origin);
    }
  }

  std::string key_of(const spec::Outline::Site& site) const {
    std::vector<std::string> parts;
    for (const int field : site.fields) parts.push_back("key(" + value_of(field) + ")");
    return site.word.starts_with("unordered") ? fmt::format("unordered({})", fmt::join(parts, ", "))
                                              : fmt::format("{}", fmt::join(parts, " + "));
  }

  void apply(const spec::Hook& hook) {
    const spec::Outline& outline = outlines_[hook.rule];
    const std::string& kind = outline.kind;
    if (kind == "nothing") return;
    const spec::Outline::Site& site = outline.sites[hook.site];
    const std::string state = fmt::format("r{}", hook.rule);
    const std::string term = code_of_(site.expression);
    if (kind == "order") {
      require(fmt::format("{0}.empty() || {1} {2} {0}[0]", state, value_of(site.fields[0]), site.word),
              hook.origin);
      write("{}.assign(1, {});", state, value_of(site.fields[0]));
    } else if (kind == "distinct") {
      require(fmt::format("{}{}[{}]++ == 0", term.empty() ? "" : term + " != 0 || ", state, key_of(site)),
              hook.origin);
    } else if (kind == "collection") {
      if (site.word.ends_with("sent"))
        require(fmt::format("{}[{}] {} 0", state, key_of(site), site.word.ends_with("present") ? ">" : "=="),
                hook.origin);
      if (site.change != 0) write("{}[{}] += {};", state, key_of(site), site.change);
    } else if (kind == "total" || kind == "counter") {
      write("{0} = add({0}, {1});",
            kind == "total" ? state : fmt::format("v{}", spec_.rules[hook.rule]->slot_written()), term);
    } else {
      write("{}.edges.emplace_back(v{}, v{});", state, site.fields[0], site.fields[1]);
    }
  }

  void check(const spec::Checks& checks) {
    for (const spec::Filter& filter : checks.filters)
      require(code_of_(filter.expression) + " != 0", filter.origin);
    for (const spec::Hook& hook : checks.hooks) apply(hook);
  }

  void value(const spec::Field& field) {
    const std::string name = string_literal(field.name);
    std::vector<std::string> listed;
    if (field.is_string()) {
      write("s{0} = token({1}), v{0} = s{0}.size();", field.id, name);
      require(fmt::format("keeps_to(s{}, Text({}, {}))", field.id, string_literal(field.alphabet),
                          field.alphabet.size()),
              kNone, field.name + " in " + spec::class_text(field));
    } else {
      write("v{} = number({}, {});", field.id, name, field.decimals);
    }
    if (field.is_array()) write("a{}.push_back({});", field.id, value_of(field.id));
    for (const spec::Bound& bound : field.moving_bounds)
      require(fmt::format("v{} {}= {}", field.id, bound.is_lower() ? '>' : '<', code_of_(bound)),
              bound.origin);
    const std::string subject = field.is_string() ? "|" + field.name + "|" : field.name;
    require(fmt::format("{1} <= v{0} && v{0} <= {2}", field.id, integer_literal(field.range.low),
                        integer_literal(field.range.high)),
            kNone,
            fmt::format("{} <= {} <= {}", spec::to_string(field.range.low, field.decimals), subject,
                        spec::to_string(field.range.high, field.decimals)));
    for (const std::string& word : field.words)
      listed.push_back(fmt::format("s{} == {}", field.id, string_literal(word)));
    for (const int choice : field.choices)
      listed.push_back(fmt::format("v{} == {}", field.id, code_of_(choice)));
    if (!listed.empty()) require(fmt::format("{}", fmt::join(listed, " || ")), field.list_origin);
    check(field.checks);
  }

  void item(const spec::Item& item) {
    if (item.glued || item.joins) throw BeyondSmallValidator();
    if (item.field == kNone)
      return write("if (token({0}) != {0}) fail(\"expected \", {0});", string_literal(item.literal));
    const spec::Field& field = spec_.fields[item.field];
    enter(field.scoped_rules);
    if (field.is_array()) {
      write("a{}.clear();", field.id);
      write("for (Int i = 0, count = count_of({}); i < count; ++i) {{", code_of_(field.length.expression));
      write("v{} = i;", spec_.element_index_slot);
      for (const int other : field.companions) {
        write("{} = element(a{}, i);", value_of(other), other);
        if (spec_.fields[other].is_string()) write("v{0} = s{0}.size();", other);
      }
    }
    value(field);
    if (field.is_array()) write("}}");
    leave(field.scoped_rules);
  }

  void line(const spec::Node& node) {
    check(node.opening);
    for (const spec::Item& each : node.items) item(each);
    check(node.closing);
    write("end_line();");
    block(node);
  }

  void repeat(const spec::Node& node) {
    write("const Int rounds{} = count_of({});", node.id, code_of_(node.count.expression));
    enter(node.scoped_rules);
    write("for (v{0} = 0; v{0} < rounds{1}; ++v{0}) {{", node.index_slot, node.id);
    if (node.operations.size() <= 1) block(node);
    for (const int id : node.operations.size() > 1 ? node.operations : std::vector<int>()) {
      write("if (tag({}) == {}) {{", node.tag_position,
            string_literal(spec_.nodes[id].items[node.tag_position].literal));
      line(spec_.nodes[id]);
      write("continue;");
      write("}}");
    }
    if (node.operations.size() > 1) write("fail(\"there is no such operation\");");
    write("}}");
    leave(node.scoped_rules);
  }

  void block(const spec::Node& parent) {
    for (const int id : parent.children) {
      const spec::Node& node = spec_.nodes[id];
      node.is_line() ? line(node) : node.is_repeat() ? repeat(node) : enter(node.scoped_rules);
    }
  }

  const spec::Spec& spec_;
  Translator code_of_;
  std::vector<spec::Outline> outlines_;
  std::string code_;
  int depth_ = 1;
};

}  // namespace

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    const bool plain = c >= ' ' && c < 0x7f && c != '"' && c != '\\' && c != '?';
    literal += plain ? std::string(1, static_cast<char>(c)) : c == '\n' ? "\\n" : fmt::format("\\{:03o}", c);
  }
  return literal + '"';
}

std::optional<std::string> checking_code(const spec::Spec& spec) {
  try {
    return ValidatorWriter(spec).run();
  } catch (const BeyondSmallValidator&) {
    return std::nullopt;
  }
}

}  // namespace lockstep::testset
