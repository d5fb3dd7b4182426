#include "api/driver.hpp"

#include <cxxabi.h>

#include <cctype>
#include <cstdlib>

#include "api/fields.hpp"
#include "api/internals.hpp"
#include "spec/text.hpp"

namespace lockstep::api {
namespace {

constexpr size_t kMostLines = 400;
constexpr size_t kLongestLine = 4000;

/// To be called in a handler.
std::string current_exception_text() {
  const char* mangled = abi::__cxa_current_exception_type()->name();
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                    std::free);
  std::string text = name ? name.get() : mangled;
  try {
    throw;
  } catch (const std::exception& error) {
    return text + "(" + detail::text_literal(error.what(), '"') + ")";
  } catch (...) {
    return text;
  }
}

std::string argument_list(const detail::Value* values, const std::vector<detail::Type>& types) {
  std::vector<std::string> arguments;
  arguments.reserve(types.size());
  for (const detail::Type& type : types) arguments.push_back(argument_text(*values++, type));
  return '(' + joined(arguments) + ')';
}

}  // namespace

Driver::Driver(const AnyPair& pair)
    : pair_(Internals::of(pair)),
      spec_(Internals::of(Spec(pair_.spec))),
      plan_(pair_, *spec_),
      values_(plan_.value_count),
      arguments_(plan_.constructor_fields.size()) {
  step_.tolerance = spec_->limits().tolerance.value_or(0);
}

std::string Driver::name() const {
  std::string name = pair_.name.empty() ? detail::type_name(pair_.engine_signature) : pair_.name;
  for (char& c : name) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '-') c = '_';
  }
  return name;
}

bool Driver::passes(const spec::Case& input) { return run(input, Mode::run); }

std::string Driver::explain(const spec::Case& input) {
  if (!run(input, Mode::record)) return transcript();
  return calls(input) + "// These calls failed once, and passed when they were repeated.\n";
}

std::string Driver::calls(const spec::Case& input) {
  run(input, Mode::list);
  return transcript();
}

bool Driver::run(const spec::Case& input, Mode mode) {
  mode_ = mode;
  step_.recording = mode == Mode::record;
  exception_ = nullptr;
  compared_ = true;
  lines_.clear();
  dropped_lines_ = 0;
  if (oracle_patience.count() > 0) started_ = std::chrono::steady_clock::now();
  bool passed = false;
  try {
    passed = pair_.whole_case ? run_offline(input) : walk(input);
  } catch (const Error&) {
    throw;
  } catch (...) {
    exception_ = std::current_exception();
    remark(step_.side + (" threw " + current_exception_text()));
  }
  // A side may hold views of the case.
  engine_.reset();
  oracle_.reset();
  return passed;
}

bool Driver::run_offline(const spec::Case& input) {
  if (mode_ == Mode::list) return true;
  if (pair_.whole_case({spec_, {spec_, &input}}, step_)) return true;
  write("oracle: " + step_.oracle_result);
  write("engine: " + step_.engine_result);
  return false;
}

bool Driver::walk(const spec::Case& input) {
  const spec::Spec& spec = *spec_;
  const spec::Node* const tests = plan_.test_repeat == spec::kNone ? nullptr : &spec.nodes[plan_.test_repeat];
  const spec::Node* open = nullptr;  // an operation, whose further lines may follow
  bool in_test = tests == nullptr;
  constructed_ = false;
  tests_ = 0;
  clear_gathered(spec.nodes.front());
  for (const spec::Row& row : input.rows) {
    const spec::Node& node = spec.nodes[row.node];
    if (open != nullptr && (node.id <= open->id || node.id > open->last)) {
      if (!call(*std::exchange(open, nullptr))) return false;
    }
    if (tests != nullptr && spec.starts_round(*tests, node.id)) {
      if (std::exchange(in_test, true) && !end_test()) return false;
      clear_gathered(*tests);
    }
    if (plan_.calls[node.id].handler != nullptr) {
      if (!constructed_ && !construct()) return false;
      if (node.last > node.id) clear_gathered(node);
      open = &node;
    }
    store(input, row);
  }
  return (open == nullptr || call(*open)) && (!in_test || end_test());
}

void Driver::store(const spec::Case& input, const spec::Row& row) {
  for (const spec::Item& item : spec_->nodes[row.node].items) {
    if (item.field == spec::kNone || plan_.uses[item.field] == Plan::Use::none) continue;
    detail::Value& value = values_[plan_.places[item.field]];
    load(spec_->fields[item.field], input, row,
         plan_.uses[item.field] == Plan::Use::gathered ? value.items.emplace_back() : value);
  }
}

void Driver::clear_gathered(const spec::Node& block) {
  for (const spec::Field& field : spec_->fields) {
    if (plan_.uses[field.id] == Plan::Use::gathered && block.contains(field.node)) {
      values_[plan_.places[field.id]].items.clear();
    }
  }
}

bool Driver::end_test() {
  // A test with no operations still runs the constructors.
  if (!constructed_ && !construct()) return false;
  constructed_ = false;
  engine_.reset();
  oracle_.reset();
  return true;
}

bool Driver::construct() {
  constructed_ = true;
  ++tests_;
  for (size_t i = 0; i < arguments_.size(); ++i)
    arguments_[i] = values_[plan_.places[plan_.constructor_fields[i]]];
  if (mode_ != Mode::run) {
    object_ = tests_ == 1 ? "engine" : "engine" + std::to_string(tests_);
    write(detail::type_name(pair_.engine_signature) + ' ' + object_ +
          (arguments_.empty() ? "" : argument_list(arguments_.data(), pair_.engine.types)) + ';');
  }
  if (mode_ == Mode::list) return true;
  step_.side = "the oracle";
  if (compared_) oracle_ = pair_.oracle.make(arguments_.data());
  step_.side = "the engine";
  engine_ = pair_.engine.make(arguments_.data());
  return invariants_hold();
}

bool Driver::call(const spec::Node& operation) {
  const Plan::Call& plan = plan_.calls[operation.id];
  const detail::Value* const values = values_.data() + plan.first_place;
  if (oracle_patience.count() > 0) watch_clock();
  if (mode_ == Mode::run) {
    return plan.handler->run(engine_.get(), oracle_.get(), values, step_) && invariants_hold();
  }

  const std::string text =
      object_ + '.' + operation.label + argument_list(values, plan.handler->engine_types);
  write(text + ';');
  if (mode_ == Mode::list) return true;
  step_.oracle_result.clear();
  const bool same = plan.handler->run(engine_.get(), oracle_.get(), values, step_);
  if (!step_.oracle_result.empty()) {
    lines_.pop_back();
    // A comparator may have accepted a result that is not equal, and the pasted test must not stop there.
    write("EXPECT_EQ(" + text + ", " + (same ? step_.engine_result : step_.oracle_result) + ");");
  }
  if (!same) remark("the engine gave " + step_.engine_result);
  return same && invariants_hold();
}

bool Driver::invariants_hold() {
  // An invariant may cost as much as the oracle, so the two are dropped together.
  if (!compared_) return true;
  for (const detail::Invariant& invariant : pair_.invariants) {
    step_.side = "an invariant";
    if (invariant.holds(engine_.get(), oracle_.get())) continue;
    remark("breaks the invariant: " + invariant.name);
    return false;
  }
  return true;
}

void Driver::watch_clock() {
  if (!compared_ || std::chrono::steady_clock::now() - started_ < oracle_patience) return;
  compared_ = false;
  oracle_.reset();
}

void Driver::write(std::string line) {
  if (line.size() > kLongestLine) line.replace(kLongestLine, std::string::npos, " ...");
  lines_.push_back(std::move(line));
  if (lines_.size() <= kMostLines) return;
  lines_.pop_front();
  ++dropped_lines_;
}

void Driver::remark(const std::string& text) {
  if (lines_.empty()) return write(text);
  lines_.back() += "  // " + text.substr(0, kLongestLine);
}

std::string Driver::transcript() const {
  std::string text;
  if (dropped_lines_ > 0) text = "// " + std::to_string(dropped_lines_) + " earlier calls are left out.\n";
  for (const std::string& line : lines_) text.append(line).push_back('\n');
  return spec::printable(text);
}

}  // namespace lockstep::api

std::string lockstep::AnyPair::run(std::string_view input) const {
  api::Driver driver(*this);
  const Case parsed = Spec(definition_.spec).read(input);
  return driver.passes(Internals::of(parsed)) ? "" : driver.explain(Internals::of(parsed));
}
