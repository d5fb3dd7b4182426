#include "api/driver.hpp"

#include <cctype>
#include <filesystem>

#include "api/fields.hpp"
#include "api/internals.hpp"

namespace lockstep::api {
namespace {

using DefinitionForm = detail::Definition::Form;

const detail::Definition& checked(const detail::Definition& pair) {
  for (const detail::Operation& operation : pair.operations) {
    if (!operation.mistake.empty())
      throw Error((pair.form == DefinitionForm::same ? "same()" : "on(\"" + operation.label.text + "\")") +
                  ": " + operation.mistake);
  }
  return pair;
}

}  // namespace

Driver::Driver(const AnyPair& pair)
    : pair_(checked(Internals::of(pair))),
      schema_(pair_.form == DefinitionForm::spec ? std::nullopt : std::optional<Schema>(pair_)),
      spec_(Internals::of(Spec(schema_ ? schema_->text : pair_.spec))),
      plan_(pair_, *spec_),
      session_(pair_),
      values_(plan_.value_count),
      arguments_(schema_ ? schema_->constructor.size() : plan_.constructor_fields.size()) {
  session_.step.tolerance = spec_->limits().tolerance.value_or(0);
  session_.pace.judges_speed = !schema_;
  if (!schema_) return;
  for (const spec::Node& node : spec_->nodes) {
    const auto entry = std::ranges::find(schema_->entries, node.label, &Schema::Entry::label);
    entries_.push_back(entry == schema_->entries.end() ? nullptr : &*entry);
    parameters_.emplace_back(entries_.back() != nullptr ? entry->layouts.size() : 0);
  }
}

std::string Driver::name() const {
  std::string name = pair_.name.empty() ? detail::type_name(pair_.signatures[detail::kEngine]) : pair_.name;
  for (char& c : name) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '-') c = '_';
  }
  return name;
}

std::string Driver::explain(const spec::Case& input) {
  Transcript transcript;
  const bool passed = record(input, transcript);
  return text_of(transcript) +
         (passed ? "// These calls failed once, and passed when they were repeated.\n" : "");
}

bool Driver::run(const spec::Case& input, Sides sides, Transcript* transcript) {
  const bool oracle_alone = sides == Sides::oracle;
  const auto narrator = transcript != nullptr ? std::make_unique<Narrator>(pair_, *transcript) : nullptr;
  session_.start(oracle_alone, narrator.get(), transcript != nullptr ? &transcript->running() : &running_);
  if (sides == Sides::engine) session_.pace.stage = Pace::Stage::engine_alone;
  thrown_ = {};
  bool passed = false;
  try {
    passed = pair_.whole_case ? pair_.whole_case({spec_, {spec_, &input}}, session_.step, oracle_alone)
             : schema_        ? walk_values(input)
                              : walk_fields(input);
    if (!passed && narrator && pair_.whole_case) narrator->whole_case(session_.step);
  } catch (const Error&) {
    session_.clear();
    throw;
  } catch (...) {
    thrown_ = Thrown::at_hand();
    if (narrator) narrator->failed(*session_.step.running, thrown_);
  }
  // A side may hold views of the case.
  session_.clear();
  texts_.clear();
  return passed;
}

bool Driver::walk_fields(const spec::Case& input) {
  const spec::Spec& spec = *spec_;
  const spec::Node* const tests = plan_.test_repeat == spec::kNone ? nullptr : &spec.nodes[plan_.test_repeat];
  const auto call = [this](const spec::Node& operation) {
    const Plan::Call& plan = plan_.calls[operation.id];
    return session_.has_ended || session_.call(*plan.handler, values_.data() + plan.first_place);
  };
  const spec::Node* open = nullptr;  // an operation, whose further lines may follow
  bool in_test = tests == nullptr;
  constructed_ = false;
  clear_gathered(spec.nodes.front());
  for (const spec::Row& row : input.rows) {
    const spec::Node& node = spec.nodes[row.node];
    if (session_.has_ended) return true;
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
  session_.clear();
  return true;
}

bool Driver::construct() {
  constructed_ = true;
  for (size_t i = 0; i < arguments_.size(); ++i)
    arguments_[i] = values_[plan_.places[plan_.constructor_fields[i]]];
  return session_.has_ended || session_.construct(arguments_.data());
}

bool Driver::walk_values(const spec::Case& input) {
  LineReader reader(*spec_, input);
  if (pair_.form == DefinitionForm::typed) {
    if (!arguments_.empty()) reader.read(schema_->constructor, arguments_.data());
    reader.read({}, nullptr);  // the number of calls
    if (!session_.construct(arguments_.data())) return false;
  } else {
    session_.construct_nothing();
  }
  while (!reader.at_end() && !session_.has_ended) {
    const Schema::Entry& entry = *entries_[reader.row().node];
    std::vector<detail::Value>& values = parameters_[reader.row().node];
    const spec::Int self = schema_->has_instances && entry.operation != nullptr ? reader.cell(0) : 0;
    const Loop turns =
        entry.loops ? Loop{reader.cell(entry.cells - 2), reader.cell(entry.cells - 1)} : Loop{};
    reader.read(entry.layouts, values.data());
    const bool passed = entry.operation == nullptr ? session_.construct(arguments_.data())
                        : turns.times > 1          ? loop(entry, turns, values, self)
                                                   : session_.call(*entry.operation, values.data(), self);
    if (!passed) return false;
  }
  return true;
}

/// It ends at the first call that is left out.
bool Driver::loop(const Schema::Entry& entry, const Loop& loop, const std::vector<detail::Value>& first,
                  spec::Int self) {
  std::vector<detail::Value> values = first;
  for (spec::Int turn = 0; turn < loop.times && !session_.has_ended; ++turn) {
    for (size_t i = 0; i < values.size(); ++i) {
      values[i].number = first[i].number;
      loop.advance(entry.layouts[i], first[i], turn, values[i], texts_);
    }
    if (!session_.call(*entry.operation, values.data(), self, true)) return false;
    if (session_.left_out) break;
  }
  return session_.invariants_hold(self);
}

}  // namespace lockstep::api

namespace lockstep {

std::string AnyPair::run(std::string_view input) const {
  api::Driver driver(*this);
  const Case parsed = Spec(spec()).read(input);
  return driver.passes(Internals::of(parsed)) ? "" : driver.explain(Internals::of(parsed));
}

std::string AnyPair::spec() const {
  return definition_.form == detail::Definition::Form::spec ? definition_.spec
                                                            : api::Schema(definition_).text;
}

Functions::Functions(detail::Definition::Form form, detail::Operation operation) : AnyPair("") {
  definition_.form = form;
  definition_.name = std::filesystem::path(operation.label.file).stem().string() + '-' + operation.label.text;
  // The name must be the same under any compiler, so it goes by the types' shapes.
  std::string shapes;
  const auto add = [&](const detail::Type& type, const auto& again) -> void {
    shapes += "ibcertlops"[static_cast<size_t>(type.kind)];
    if (type.parts.empty() && type.kind != detail::Type::Kind::text) shapes += std::to_string(type.size);
    for (const detail::Type& part : type.parts) again(part, again);
  };
  for (const detail::Type& type : operation.types[detail::kOracle]) add(type, add);
  definition_.name += '-' + shapes.substr(0, 40);
  definition_.operations.push_back(std::move(operation));
}

}  // namespace lockstep
