#include "api/narrator.hpp"

#include "api/arguments.hpp"
#include "api/fields.hpp"
#include "api/schema.hpp"

namespace lockstep::api {
namespace {

using detail::kEngine;
using detail::kOracle;
using Yield = detail::Operation::Yield;
using PairForm = detail::Definition::Form;

constexpr size_t kLongestResult = 140;

/// The part of a long result round its first difference from the other.
std::string cut(const std::string& text, const std::string& other) {
  constexpr size_t kMargin = 45;
  if (text.size() <= kLongestResult) return text;
  const auto at = static_cast<size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
  size_t first = at - std::min(at, kMargin);
  if (const size_t comma = text.find(", ", first); first > 0 && comma < at) first = comma + 2;
  size_t end = std::min(at + kMargin, text.size());
  if (const size_t comma = text.rfind(", ", end);
      end < text.size() && comma != std::string::npos && comma > at)
    end = comma + 2;
  return (first > 0 ? "... " : "") + text.substr(first, end - first) + (end < text.size() ? "..." : "");
}

/// Such as "element 64", where the results are lists.
std::string place_of_difference(const std::string& text, const std::string& other) {
  const auto end = std::ranges::mismatch(text, other).in1;
  int depth = 0;
  size_t element = 0;
  bool quoted = false;
  for (auto at = text.begin(); at < end; ++at) {
    if (*at == '\\')
      ++at;
    else if (*at == '"')
      quoted = !quoted;
    else if (!quoted)
      depth += *at == '{' ? 1 : *at == '}' ? -1 : 0;
    if (!quoted && depth == 1 && *at == ',') ++element;
  }
  const bool ends = end != text.end() && depth == 1 && !quoted && (*end == '}' || *end == ',') &&
                    end[-1] != '{' &&
                    std::string_view("},").find(other[end - text.begin()]) != std::string_view::npos;
  return depth > 0 ? "the results first differ at element " + std::to_string(element + (ends ? 1 : 0))
                   : "the results differ";
}

bool is_long(const detail::Step& step) {
  return std::max(step.results[kEngine].text.size(), step.results[kOracle].text.size()) > kLongestResult;
}

}  // namespace

std::string Narrator::name_of(const Object& object, int side, bool is_handle) const {
  if (is_handle) return (side == kEngine ? "handle" : "oracle_handle") + std::to_string(object.number);
  return (side == kEngine ? "engine" : "oracle") + (object.number > 1 ? std::to_string(object.number) : "");
}

const SourceText::Callee& Narrator::source(std::string_view function, const detail::Label& label,
                                           size_t index) {
  const bool is_labelled = function == "on" || function == "both" || function == "invariant";
  const auto [known, is_new] = callees_.try_emplace({&label, function == "construct" ? ~index : index});
  if (is_new && is_typed()) {
    known->second = files_.try_emplace(label.file, label.file)
                        .first->second.argument(function, is_labelled ? label.text : "", label.line, index);
  }
  return known->second;
}

std::string Narrator::function(const SourceText::Callee& callee, const std::string& name, int side) {
  if (callee.lambda.empty()) return callee.name.empty() ? name : callee.name;
  if (const auto shared = defined_.find(char{kEngine} + callee.lambda); shared != defined_.end())
    return shared->second;
  const auto [known, is_new] = defined_.try_emplace(static_cast<char>(side) + callee.lambda, name);
  if (!is_new) return known->second;
  while (std::ranges::count(defined_, known->second, [](const auto& entry) { return entry.second; }) > 1)
    known->second += '_';
  const std::string definition = "auto " + known->second + " = " + callee.lambda + ';';
  side == kEngine ? transcript_.define(definition) : transcript_.define("", definition);
  return known->second;
}

void Narrator::construct(const Instance& instance, const detail::Value* arguments) {
  for (const int side : {kEngine, kOracle}) {
    std::vector<std::string> texts;
    for (const detail::Type& type : pair_.constructors[side].types)
      texts.push_back(argument_text(arguments[texts.size()], type, is_typed()));
    const std::string list = '(' + joined(texts) + ')';
    const std::string type = detail::type_name(pair_.signatures[side]);
    const SourceText::Callee factory =
        pair_.has_factories ? source("construct", pair_.operations[0].label, side) : SourceText::Callee();
    const std::string maker = function(factory, side == kEngine ? "make_engine" : "make_oracle", side);
    const bool is_made = !factory.name.empty() || !factory.lambda.empty();
    const std::string made = (is_made ? maker : type) + list;
    expressions_[side] = is_made ? made : "static_cast<void>(" + made + ')';
    const bool is_scalar =
        is_typed() && type.find_first_of("<ABCDEFGHIJKLMNOPQRSTUVWXYZ:") == std::string::npos;
    const std::string start = is_made ? " = " + made : !texts.empty() ? list : is_scalar ? "{}" : "";
    statements_[side] = (is_made ? "auto" : type) + ' ' + name_of(instance, side) + start + ';';
  }
  transcript_.write(statements_[kEngine], statements_[kOracle]);
}

std::string Narrator::call_text(const Call& call, int side, const std::vector<std::string>& arguments) {
  const detail::Operation& operation = call.operation;
  const std::string word = as_word(operation.label.text);
  if (pair_.form == PairForm::same || pair_.form == PairForm::holds) {
    const char* const name = pair_.form == PairForm::holds ? "property"
                             : side == kEngine             ? "engine"
                                                           : "oracle";
    SourceText::Callee callee =
        source(operation.label.text, operation.label, pair_.form == PairForm::same ? side : 0);
    if (callee.name.empty() && !callee.member.empty())
      return arguments[0] + '.' + callee.member + '(' + joined({arguments.begin() + 1, arguments.end()}) +
             ')';
    return function(callee, name, side) + '(' + joined(arguments) + ')';
  }
  const std::string self = name_of(*call.self, side);
  if (!operation.spelling.empty()) {
    std::string text = operation.spelling;
    text.replace(text.find("$0"), 2, self);
    // The spelling says itself what is moved.
    return arguments.empty() ? text : text.replace(text.find("$1"), 2, name_of(*(*call.objects)[0], side));
  }
  const SourceText::Callee& callee =
      source(operation.sees_both ? "both" : "on", operation.label, operation.handlers == 2 ? 1 + side : 1);
  if (!operation.sees_both && (!callee.member.empty() || (callee.name.empty() && callee.lambda.empty())))
    return self + '.' + (callee.member.empty() ? operation.label.text : callee.member) +
           (operation.reads_member ? "" : '(' + joined(arguments) + ')');
  std::vector<std::string> all{self};
  if (operation.sees_both) all.push_back(name_of(*call.self, kOracle));
  all.insert(all.end(), arguments.begin(), arguments.end());
  return function(callee, (side == kEngine ? "do_" : "oracle_") + word, side) + '(' + joined(all) + ')';
}

void Narrator::begin(const Call& call) {
  using Role = detail::Parameter::Role;
  const detail::Operation& operation = call.operation;
  const int first_variable = variables_;
  for (const int side : {kEngine, kOracle}) {
    expressions_[side] = statements_[side] = "";
    if (side == kOracle && operation.sees_both) break;
    std::vector<std::string>& arguments = arguments_[side] = {};
    variables_ = first_variable;
    for (size_t i = 0; i < operation.parameters.size(); ++i) {
      const detail::Parameter& parameter = operation.parameters[i];
      if (parameter.role == Role::instance || parameter.role == Role::handle) {
        const std::string name = name_of(*(*call.objects)[i], side, parameter.role == Role::handle);
        arguments.push_back(parameter.is_moved ? "std::move(" + name + ')' : name);
        continue;
      }
      arguments.push_back(argument_text(call.values[i], operation.types[side][i], is_typed()));
      if (!is_typed() || !(parameter.is_mutable || parameter.is_span)) continue;
      const std::string name =
          (side == kEngine ? "argument" : "oracle_argument") + std::to_string(++variables_);
      const std::string declaration = detail::type_name(operation.types[side][i].signature) + ' ' + name +
                                      " = " + std::exchange(arguments.back(), name) + ';';
      side == kEngine ? transcript_.write(declaration) : transcript_.write("", declaration);
    }
    expressions_[side] = call_text(call, side, arguments);
    std::vector<std::string> names;
    if (operation.yield == Yield::handle) names.push_back(name_of({.number = call.next_handle}, side, true));
    for (int i = 0;
         is_typed() && operation.yield == Yield::instances && i < static_cast<int>(operation.instances); ++i)
      names.push_back(name_of({.number = call.next_instance + i}, side));
    statements_[side] = (names.empty()       ? ""
                         : names.size() == 1 ? "auto " + names[0] + " = "
                                             : "auto [" + joined(names) + "] = ") +
                        expressions_[side] + ';';
  }
  if (operation.sees_both) transcript_.need_oracle();
  transcript_.write(statements_[kEngine], statements_[kOracle]);
}

void Narrator::returned(const Call& call, const detail::Step& step, bool same) {
  const detail::Operation& operation = call.operation;
  if (operation.sees_both) {
    if (!same) transcript_.rewrite("EXPECT_TRUE(" + expressions_[kEngine] + ");");
  } else if (operation.yield == Yield::optional_handle) {
    const auto kept = [&](int side) {
      return "auto " + name_of({.number = call.next_handle}, side, true) + " = " + expressions_[side] +
             ".value();";
    };
    if (!same)
      transcript_.rewrite("EXPECT_EQ(" + expressions_[kEngine] + ".has_value(), " +
                          step.results[kOracle].text + ");");
    if (same && !step.made[kEngine].empty()) transcript_.rewrite(kept(kEngine), kept(kOracle));
  } else if (!same || (operation.compares && !call.in_loop && step.compared == detail::Step::kReturned &&
                       !(is_typed() && (operation.comparator >= 0 || operation.yield == Yield::instances)))) {
    prove(call, step, same);
  }
}

void Narrator::prove(const Call& call, const detail::Step& step, bool same) {
  const auto& [engine, oracle] = step.results;
  const bool returned = step.compared == detail::Step::kReturned;
  const std::string& actual = returned ? expressions_[kEngine] : arguments_[kEngine][step.compared];
  const std::string& expected = returned ? expressions_[kOracle] : arguments_[kOracle][step.compared];
  const auto put = [&](const std::string& statement, std::string_view beside = {}) {
    returned ? transcript_.rewrite(statement, beside) : transcript_.write(statement);
  };
  // A comparator may have accepted a result that is not equal, and the pasted test must not stop there.
  const detail::Shown& due = same ? engine : oracle;
  const detail::Operation& operation = call.operation;
  const size_t first_option = pair_.form == PairForm::same ? 2 : 1 + operation.handlers;
  const std::string comparator = operation.comparator < 0 || !(returned || operation.yield == Yield::nothing)
                                     ? ""
                                     : source(pair_.form == PairForm::same ? "same" : "on", operation.label,
                                              first_option + operation.comparator)
                                           .lambda;
  const bool has_nan = due.text.find("NAN") != std::string::npos;
  if (comparator.empty() && !is_long(step) && (due.compiles || !is_typed())) {
    const bool needs_equal = has_nan || (is_typed() && step.needs_equal && due.text != "std::nullopt");
    put((needs_equal ? "EXPECT_TRUE(lockstep::equal(" : "EXPECT_EQ(") + actual + ", " + due.text +
            (needs_equal ? "));" : ");"),
        same ? statements_[kOracle] : "");
  } else if (!same) {
    transcript_.need_oracle();
    put("EXPECT_TRUE(" + (comparator.empty() ? "lockstep::equal" : '(' + comparator + ").same") + '(' +
        actual + ", " + expected + "));");
    if (is_long(step)) transcript_.remark(place_of_difference(engine.text, oracle.text));
    transcript_.remark("the oracle gave " + cut(oracle.text, engine.text));
  }
  if (!same) transcript_.remark("the engine gave " + cut(engine.text, oracle.text));
}

void Narrator::threw(const Thrown& engine, const Thrown& oracle) {
  const std::string& call = expressions_[kEngine];
  const bool same = engine && oracle && *engine.type == *oracle.type;
  if (!oracle) {
    transcript_.rewrite("EXPECT_NO_THROW(" + call + ");");
  } else if (engine && !same) {
    transcript_.rewrite("EXPECT_EQ(lockstep::thrown_by([&] { " + call + "; }), " +
                        detail::string_literal(oracle.name()) + ");");
  } else {
    transcript_.rewrite("EXPECT_THROW(" + call + ", " + oracle.name() + ");",
                        same ? "EXPECT_ANY_THROW(" + expressions_[kOracle] + ");" : "");
  }
  if (!same) transcript_.remark("the engine threw " + engine.text());
}

void Narrator::failed(detail::Running running, const Thrown& thrown) {
  constexpr const char* kNames[] = {"the engine", "the oracle", "the comparator", "an invariant",
                                    "the check"};
  transcript_.remark(kNames[static_cast<size_t>(running)] + (" threw " + thrown.text()));
}

void Narrator::checks(const detail::Invariant& invariant, const Instance& instance) {
  if (!is_typed()) return;
  const SourceText::Callee& callee = source("invariant", invariant.name, 1);
  const std::string self = name_of(instance, kEngine);
  const std::string oracle = invariant.sees_oracle ? name_of(instance, kOracle) : "";
  transcript_.try_out();
  if (invariant.sees_oracle) transcript_.need_oracle();
  if (!callee.lambda.empty()) transcript_.write("auto invariant = " + callee.lambda + ';');
  const std::string call = !callee.member.empty() ? self + '.' + callee.member + '(' + oracle + ')'
                                                  : (callee.name.empty() ? "invariant" : callee.name) + '(' +
                                                        self + (oracle.empty() ? "" : ", " + oracle) + ')';
  transcript_.write("EXPECT_TRUE(" + call + ");");
}

void Narrator::checked(const detail::Invariant& invariant, bool holds) {
  if (!holds) transcript_.remark("breaks the invariant: " + invariant.name.text);
  if (holds && is_typed()) transcript_.take_back();
}

void Narrator::whole_case(const detail::Step& step) {
  const auto& [engine, oracle] = step.results;
  if (is_long(step)) transcript_.write(place_of_difference(engine.text, oracle.text));
  transcript_.write("oracle: " + cut(oracle.text, engine.text));
  transcript_.write("engine: " + cut(engine.text, oracle.text));
}

}  // namespace lockstep::api
