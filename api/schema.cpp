#include "api/schema.hpp"

#include <set>

#include "api/arguments.hpp"
#include "api/fields.hpp"

namespace lockstep::api {
namespace {

using detail::kEngine;
using detail::kOracle;
using detail::Operation;
using Role = detail::Parameter::Role;
using TypeKind = detail::Type::Kind;

constexpr size_t kLongestOfFunction = 20'000;
constexpr size_t kLongestOfCall = 300;
constexpr size_t kLongestInside = 40;
constexpr int kMostCalls = 3000;
/// A negative place counts from the other end.
constexpr const char* kInstances = "-4 <= @ <= 12";
constexpr const char* kPlaces = "-10^6 <= @ <= 10^6";
constexpr const char* kSteps = "step in {0, 1, -1, 2, 1024, 2654435761}";

std::string replaced(std::string text, const std::string& name) {
  for (size_t at = 0; (at = text.find('@', at)) != std::string::npos; at += name.size())
    text.replace(at, 1, name);
  return text;
}

/// One line of the spec, and the repeats under it.
struct SpecLine {
  std::vector<std::string> items;
  std::vector<std::string> conditions;
  std::vector<SpecLine> blocks;
  std::string rounds;  ///< of the repeat that this line stands in

  std::string text(const std::string& lead, const std::string& indent, const std::string& inner) const {
    std::string all = indent + lead;
    for (const std::string& item : items) all += (all.size() > indent.size() ? " " : "") + item;
    for (const std::string& condition : conditions)
      all += (&condition == conditions.data() ? "  where " : "; ") + condition;
    all += '\n';
    const std::string deeper = inner + "  ";
    for (const SpecLine& line : blocks)
      all.append(inner).append("repeat " + line.rounds + '\n').append(line.text("", deeper, deeper));
    return all;
  }
};

/// Lays out the values of one call. A field is named after its type, so that the generators take those of
/// different operations for the same kind of thing.
class CallWriter {
 public:
  CallWriter(std::string place, std::string prefix, size_t longest)
      : place_(std::move(place)), prefix_(std::move(prefix)), longest_(longest) {}

  SpecLine line;

  Layout add(const detail::Type& engine, const detail::Type& oracle, const Domain& domain) {
    Used used;
    Layout layout = value(line, engine, oracle, domain, used, 0);
    const bool wanted[] = {!domain.bounds.empty() || !domain.numbers.empty(),
                           !domain.words.empty() || !domain.letters.empty(), domain.finite || domain.no_nan,
                           domain.lengths.has_value(), !domain.members.empty()};
    const bool met[] = {used.numbers, used.texts, used.reals, used.length, used.members};
    for (size_t i = 0; i < std::size(wanted); ++i) {
      if (wanted[i] && !met[i]) fail("a domain does not suit " + detail::type_name(oracle.signature));
    }
    return layout;
  }

  Layout add_number(const std::string& name, const char* bounds) {
    Layout layout{.cell = static_cast<int>(line.items.size())};
    line.conditions.push_back(replaced(bounds, line.items.emplace_back(fresh(name))));
    return layout;
  }

  [[noreturn]] void fail(const std::string& problem) const { throw Error(place_ + ": " + problem); }

 private:
  struct Used {
    bool numbers = false, texts = false, reals = false, length = false, members = false;
  };

  std::string fresh(const std::string& stem) {
    std::string name = prefix_ + stem;
    for (int number = 2; !names_.insert(name).second; ++number)
      name = prefix_ + stem + '_' + std::to_string(number);
    return name;
  }

  static bool is_whole(const detail::Type& type) { return type.kind < TypeKind::real; }
  static bool is_wide(const detail::Type& type, const Domain& domain) {
    return is_whole(type) && type.size > sizeof(int64_t) && domain.bounds.empty() && domain.numbers.empty();
  }

  Layout value(SpecLine& on, const detail::Type& engine, const detail::Type& oracle, const Domain& domain,
               Used& used, int depth) {
    if ((engine.kind != oracle.kind && !(is_whole(engine) && is_whole(oracle))) ||
        engine.parts.size() != oracle.parts.size())
      fail("the engine takes " + detail::type_name(engine.signature) + " where the oracle takes " +
           detail::type_name(oracle.signature));
    Layout layout{.cell = static_cast<int>(on.items.size())};
    if (oracle.kind == TypeKind::record) {
      layout.form = Layout::Form::record;
      const bool apart = !domain.members.empty() && !std::exchange(used.members, true);
      if (apart && domain.members.size() > oracle.parts.size()) fail("there are more domains than members");
      for (size_t i = 0; i < oracle.parts.size(); ++i) {
        Used own;
        layout.parts.push_back(
            apart && i < domain.members.size()
                ? value(on, engine.parts[i], oracle.parts[i], domain.members[i], own, depth)
                : value(on, engine.parts[i], oracle.parts[i], domain, used, depth));
      }
    } else if (oracle.kind == TypeKind::list || oracle.kind == TypeKind::optional) {
      list(on, engine, oracle, domain, used, depth, layout);
    } else if (is_wide(engine, domain) && is_wide(oracle, domain)) {
      layout.form = Layout::Form::wide;
      for (const char* half : {"high", "low"})
        on.conditions.push_back(replaced("-2^63 <= @ < 2^63", on.items.emplace_back(fresh(half))));
    } else {
      on.items.push_back(scalar(on, engine, oracle, domain, used, depth, layout));
    }
    return layout;
  }

  std::string length_of(const std::string& subject, const Domain& domain, Used& used, int depth) const {
    const auto [least, most] = domain.lengths && !(used.length && depth > 0)
                                   ? *domain.lengths
                                   : std::pair(size_t{0}, depth == 0 ? longest_ : kLongestInside);
    used.length = true;
    if (least > most) fail("a length's least is above its most");
    return std::to_string(least) + " <= " + subject + " <= " + std::to_string(most);
  }

  void list(SpecLine& on, const detail::Type& engine, const detail::Type& oracle, const Domain& domain,
            Used& used, int depth, Layout& layout) {
    const bool is_optional = oracle.kind == TypeKind::optional;
    const std::string count = on.items.emplace_back(fresh(is_optional ? "has" : "length"));
    on.conditions.push_back(is_optional ? "0 <= " + count + " <= 1"
                                        : length_of(count, domain, used, depth++));
    const detail::Type& element = oracle.parts[0];
    if (element.kind <= TypeKind::text && element.kind == engine.parts[0].kind && !is_wide(element, domain)) {
      layout.form = Layout::Form::array;
      ++layout.cell;
      on.items.push_back(
          scalar(on, engine.parts[0], element, domain, used, depth, layout.parts.emplace_back()) + '[' +
          count + ']');
      return;
    }
    SpecLine inner;
    layout.form = Layout::Form::block;
    layout.parts.push_back(value(inner, engine.parts[0], element, domain, used, depth));
    if (inner.items.empty()) inner.items.emplace_back("0");
    on.blocks.emplace_back(std::move(inner)).rounds = count;
  }

  /// Returns the field's name.
  std::string scalar(SpecLine& on, const detail::Type& engine, const detail::Type& oracle,
                     const Domain& domain, Used& used, int depth, Layout& layout) {
    if (oracle.kind == TypeKind::text) return text(on, domain, used, depth, layout);
    if (oracle.kind == TypeKind::real) {
      used.reals = true;
      used.numbers |= domain.numbers.empty();
      return real(on, std::min(engine.size, oracle.size) == sizeof(float), domain, layout);
    }
    used.numbers = true;
    layout.range = {std::max({engine.low, oracle.low, spec::kLeastValue}),
                    std::min({engine.high, oracle.high, spec::kGreatestValue})};
    const spec::Range whole = layout.range;
    for (const detail::Value& bound : domain.bounds) {
      if (bound.decimals != 0 || !whole.contains(bound.number))
        fail("a bound does not fit " + detail::type_name(engine.signature));
    }
    if (!domain.bounds.empty()) layout.range = {domain.bounds[0].number, domain.bounds[1].number};
    if (layout.range.empty()) fail("a domain's least is above its greatest");
    if (std::string name =
            enumeration(on, engine.kind == TypeKind::enumeration ? engine : oracle, domain, layout);
        !name.empty())
      return name;
    std::string name = fresh(whole.high == 1 ? "flag"
                                             : (whole.low < 0 ? "int" : "uint") +
                                                   std::to_string(8 * std::min(engine.size, oracle.size)));
    std::vector<std::string> listed;
    for (const spec::Int number : domain.numbers) {
      if (!whole.contains(number))
        fail(spec::to_string(number) + " does not fit " + detail::type_name(engine.signature));
      listed.push_back(spec::to_string(number));
    }
    on.conditions.push_back(listed.empty() ? spec::to_string(layout.range.low) + " <= " + name +
                                                 " <= " + spec::to_string(layout.range.high)
                                           : name + " in {" + joined(listed) + '}');
    if (listed.empty() && oracle.kind == TypeKind::integer) layout.stepping = Layout::Stepping::integer;
    return name;
  }

  /// Nothing, unless the values have names.
  std::string enumeration(SpecLine& on, const detail::Type& type, const Domain& domain, Layout& layout) {
    std::vector<std::string> words;
    for (const auto& [number, qualified] : enumerators(type)) {
      if (!layout.range.contains(number) ||
          (!domain.numbers.empty() && std::ranges::count(domain.numbers, number) == 0))
        continue;
      words.push_back('"' + as_word(qualified.substr(qualified.rfind(':') + 1)) + '"');
      layout.words.push_back({number});
    }
    if (words.empty() || words.size() < domain.numbers.size()) return "";
    layout.form = Layout::Form::word;
    std::string name = fresh("kind");
    on.conditions.push_back(name + " in {" + joined(words) + '}');
    return name;
  }

  std::string real(SpecLine& on, bool is_single, const Domain& domain, Layout& layout) {
    std::string name = fresh(is_single ? "float" : "double");
    const spec::RealFormat format{is_single};
    on.conditions.push_back(name + (domain.finite ? " is finite " : " is ") +
                            (is_single ? "float" : "double"));
    if (domain.no_nan) on.conditions.push_back(name + " <= \"inf\"");
    for (const detail::Value& bound : domain.bounds) {
      on.conditions.push_back(name + (&bound == domain.bounds.data() ? " >= \"" : " <= \"") +
                              format.text(format.rank(detail::convert<double>(bound))) + '"');
    }
    if (domain.bounds.empty()) layout.stepping = Layout::Stepping::real;
    return name;
  }

  std::string text(SpecLine& on, const Domain& domain, Used& used, int depth, Layout& layout) {
    used.texts = true;
    if (!domain.words.empty()) {
      layout.form = Layout::Form::word;
      for (const std::string& word : domain.words) layout.words.push_back({.text = word});
      std::string name = fresh("word");
      on.conditions.push_back("0 <= " + name + " < " + std::to_string(domain.words.size()));
      return name;
    }
    std::string name = fresh("text");
    on.conditions.push_back(name + " is bytes");
    if (!domain.letters.empty()) on.conditions.push_back(name + " in [" + domain.letters + ']');
    on.conditions.push_back(length_of('|' + name + '|', domain, used, depth));
    if (domain.letters.empty() && !domain.lengths) layout.stepping = Layout::Stepping::text;
    return name;
  }

  std::string place_;
  std::string prefix_;
  size_t longest_;
  std::set<std::string> names_;
};

std::vector<Layout> add_parameters(CallWriter& writer, const Operation& operation) {
  if (operation.types[kEngine].size() != operation.types[kOracle].size()) {
    writer.fail("the engine takes " + std::to_string(operation.types[kEngine].size()) +
                " arguments, and the oracle " + std::to_string(operation.types[kOracle].size()));
  }
  if (operation.compares_pointers)
    writer.fail(
        "the result holds a pointer, and each side's is its own; return what it points to, or make it a "
        "handle");
  std::vector<Layout> layouts;
  for (size_t i = 0; i < operation.parameters.size(); ++i) {
    const detail::Parameter& parameter = operation.parameters[i];
    const detail::Type& oracle = operation.types[kOracle][i];
    if (parameter.role == Role::index && oracle.kind != TypeKind::integer)
      writer.fail("an index cannot be passed as " + detail::type_name(oracle.signature));
    layouts.push_back(parameter.role == Role::value
                          ? writer.add(operation.types[kEngine][i], oracle, parameter.domain)
                      : parameter.role == Role::instance
                          ? writer.add_number("instance", kInstances)
                          : writer.add_number(parameter.role == Role::index ? "place" : "handle", kPlaces));
  }
  return layouts;
}

bool has_role(const Operation& operation, Role role) {
  return std::ranges::count(operation.parameters, role, &detail::Parameter::role) > 0;
}

/// A question without arguments gains nothing by being asked again, and may be slow.
bool is_worth_looping(const Operation& operation) {
  const auto is_bulky = [](const detail::Type& type) {
    return type.kind == TypeKind::list || type.kind == TypeKind::object;
  };
  return !operation.is_const && operation.yield <= Operation::Yield::value && operation.spelling.empty() &&
         std::ranges::none_of(operation.types[kOracle], is_bulky) &&
         (!operation.parameters.empty() || operation.allows || operation.yield == Operation::Yield::nothing);
}

class SchemaWriter {
 public:
  SchemaWriter(const detail::Definition& pair, Schema& schema) : pair_(pair), schema_(schema) {}

  void write_function() {
    const Operation& operation = pair_.operations[0];
    CallWriter writer(operation.label.text + "()", "", kLongestOfFunction);
    if (has_role(operation, Role::index) || has_role(operation, Role::handle) ||
        has_role(operation, Role::instance))
      writer.fail("a function takes only values");
    schema_.entries.push_back({&operation, "", false, 0, add_parameters(writer, operation)});
    schema_.text += writer.line.text(writer.line.items.empty() ? "0" : "", "", "");
  }

  void write_pair() {
    if (pair_.operations.empty()) throw Error("the pair has no operation; add one with on()");
    write_constructor();
    bool takes_instances = false;
    for (const Operation& operation : pair_.operations) {
      takes_instances |= has_role(operation, Role::instance);
      schema_.has_instances |= takes_instances || operation.yield == Operation::Yield::instances;
      check_handles(operation);
    }
    for (const Operation& operation : pair_.operations) {
      write_operation(operation, false);
      if (pair_.longest_loop > 1 && is_worth_looping(operation)) write_operation(operation, true);
    }
    if (takes_instances) {
      schema_.entries.push_back({nullptr, unique_label("new")});
      operations_ += "  " + schema_.entries.back().label + ": \"" + schema_.entries.back().label + "\"\n";
    }
    const bool loops = std::ranges::count(schema_.entries, true, &Schema::Entry::loops) > 0;
    schema_.text += "calls  where 0 <= calls <= " + std::to_string(kMostCalls) + "\nrepeat calls" +
                    (loops ? "  where sum(times) <= " + std::to_string(3 * pair_.longest_loop) : "") + '\n' +
                    operations_;
  }

 private:
  void write_constructor() {
    const auto& [engine, oracle] = pair_.constructors;
    CallWriter writer("construct()", "initial_", kLongestOfCall);
    if (!engine.make)
      writer.fail("a side has no default constructor; name its parameters, as in construct(between(1, 100))");
    if (!pair_.constructor_fields.empty())
      writer.fail("a pair without a spec has no field " + pair_.constructor_fields[0] + "; give its domain");
    if (engine.types.size() != oracle.types.size() || pair_.constructor_domains.size() > oracle.types.size())
      writer.fail("the two sides and the domains differ in the number of arguments");
    for (size_t i = 0; i < oracle.types.size(); ++i) {
      static const Domain kAny;
      schema_.constructor.push_back(
          writer.add(engine.types[i], oracle.types[i],
                     i < pair_.constructor_domains.size() ? pair_.constructor_domains[i] : kAny));
    }
    if (!oracle.types.empty()) schema_.text += writer.line.text("", "", "");
  }

  void check_handles(const Operation& operation) const {
    for (const detail::HandleKind& kind : operation.handles) {
      const auto gives = [&](const Operation& other) {
        return std::ranges::any_of(other.handles, [&](const detail::HandleKind& own) {
          return own.signature == kind.signature && own.use == detail::HandleUse::given;
        });
      };
      if (std::ranges::none_of(pair_.operations, gives))
        throw Error("on(\"" + operation.label.text +
                    "\"): no operation gives such a handle; add given() to one");
    }
  }

  std::string unique_label(std::string label) {
    while (!labels_.insert(label).second) label += '_';
    return label;
  }

  void write_operation(const Operation& operation, bool loops) {
    const std::string place = "on(\"" + operation.label.text + "\")";
    if (std::ranges::count(pair_.operations, operation.label.text,
                           [](const Operation& each) { return each.label.text; }) > 1)
      throw Error(place + " is given twice");
    CallWriter writer(place, "", kLongestOfCall);
    if (schema_.has_instances) writer.add_number("instance", kInstances);
    Schema::Entry entry{&operation, unique_label(as_word(operation.label.text) + (loops ? "_loop" : "")),
                        loops, 0, add_parameters(writer, operation)};
    SpecLine& line = writer.line;
    if (loops) {
      line.items.insert(line.items.end(), {"times", "step"});
      line.conditions.insert(
          line.conditions.end(),
          {"times is repetitions", "1 <= times <= " + std::to_string(pair_.longest_loop), kSteps});
    }
    entry.cells = static_cast<int>(line.items.size());
    operations_ += line.text(entry.label + ": \"" + entry.label + '"', "  ", "    ");
    schema_.entries.push_back(std::move(entry));
  }

  const detail::Definition& pair_;
  Schema& schema_;
  std::set<std::string> labels_;
  std::string operations_;
};

}  // namespace

std::string as_word(std::string_view label) {
  std::string word;
  for (const unsigned char c : label) word += c < 0x80 && std::isalnum(c) != 0 ? static_cast<char>(c) : '_';
  return word.empty() || std::isalpha(static_cast<unsigned char>(word[0])) == 0 ? "op" + word : word;
}

// A sanitizer keeps freed memory for a long while.
Schema::Schema(const detail::Definition& pair) : text("memory_limit 2048MB\n") {
  SchemaWriter writer(pair, *this);
  pair.form == detail::Definition::Form::typed ? writer.write_pair() : writer.write_function();
}

}  // namespace lockstep::api
