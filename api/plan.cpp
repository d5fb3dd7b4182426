#include "api/plan.hpp"

#include "api/fields.hpp"

namespace lockstep::api {
namespace {

using spec::kNone;

const std::string& label_of(const detail::Operation& operation) { return operation.label.text; }

class Planner {
 public:
  Planner(const detail::Definition& pair, const spec::Spec& spec, Plan& plan)
      : pair_(pair), spec_(spec), plan_(plan) {
    for (const spec::Node& node : spec.nodes) {
      if (!node.is_operation()) continue;
      if (!operations_.empty() && operations_.back()->contains(node.id)) {
        throw Error("the operation " + node.label + " is inside another, which needs an OfflinePair");
      }
      operations_.push_back(&node);
    }
    if (operations_.empty()) {
      throw Error("the spec has no operation such as `sum: 1 l r`; label one, or use an OfflinePair");
    }
  }

  void match_handlers() {
    std::vector<std::string> labels;
    labels.reserve(operations_.size());
    for (const spec::Node* node : operations_) labels.push_back(node->label);
    for (const detail::Operation& handler : pair_.operations) {
      if (std::ranges::count(labels, handler.label.text) == 0) {
        throw Error("on(\"" + handler.label.text + "\"): the spec has no such operation, only " +
                    joined(labels));
      }
      if (std::ranges::count(pair_.operations, handler.label.text, label_of) > 1) {
        throw Error("on(\"" + handler.label.text + "\") is given twice");
      }
    }
    for (const spec::Node* node : operations_) match_handler(*node);
  }

  void match_constructor() {
    if (!pair_.constructors[detail::kEngine].make) {
      throw Error("a side has no default constructor; name its fields, as in construct(\"n\")");
    }
    if (!pair_.constructor_domains.empty() || pair_.has_factories)
      throw Error("construct(): with a spec, name the fields, as in construct(\"n\")");
    const spec::Node& first = *operations_.front();
    const auto encloses = [&](int repeat) {
      return repeat == kNone || spec_.nodes[repeat].contains(first.id);
    };
    for (const std::string& name : pair_.constructor_fields) {
      const spec::Field& field = constructor_field(name);
      int repeat = spec_.nodes[field.node].repeat;
      const bool gathered = !encloses(repeat);
      if (gathered) repeat = spec_.nodes[repeat].repeat;
      if (!encloses(repeat)) throw Error("construct(): " + too_deep(field));
      plan_.uses[field.id] = gathered ? Plan::Use::gathered : Plan::Use::direct;
      plan_.constructor_fields.push_back(field.id);
      plan_.places[field.id] = plan_.value_count++;
      plan_.test_repeat = std::max(plan_.test_repeat, repeat);
    }
    if (pair_.constructor_fields.empty()) {
      for (int repeat = first.repeat; (repeat = spec_.nodes[repeat].repeat) != kNone;) {
        plan_.test_repeat = repeat;
      }
    }
    if (plan_.test_repeat != kNone && !spec_.nodes[plan_.test_repeat].contains(operations_.back()->id)) {
      throw Error("the operation " + operations_.back()->label +
                  " is outside the repeat that makes the sides");
    }
    for (const int side : {detail::kEngine, detail::kOracle}) {
      match_parameters(side == detail::kEngine ? "the engine's constructor" : "the oracle's constructor",
                       plan_.constructor_fields, pair_.constructors[side].types);
    }
  }

 private:
  static std::string too_deep(const spec::Field& field) {
    return field.name + " is inside two repeats, which needs an OfflinePair";
  }

  void match_handler(const spec::Node& node) {
    const auto handler = std::ranges::find(pair_.operations, node.label, label_of);
    const std::string place = "on(\"" + node.label + "\")";
    if (handler == pair_.operations.end()) {
      throw Error("the operation " + node.label + " has no handler; add " + place);
    }
    std::vector<int> fields;
    for (const spec::Field& field : spec_.fields) {
      if (!node.contains(field.node) || field.hidden || field.is_count) continue;
      const int repeat = spec_.nodes[field.node].repeat;
      const bool gathered = repeat != node.repeat;
      if (gathered && spec_.nodes[repeat].repeat != node.repeat) throw Error(place + ": " + too_deep(field));
      plan_.uses[field.id] = gathered ? Plan::Use::gathered : Plan::Use::direct;
      fields.push_back(field.id);
    }
    if (!handler->handles.empty() ||
        std::ranges::count(handler->parameters, true, &detail::Parameter::is_narrowed) > 0)
      throw Error(place + ": domains, handles and instances are for a pair without a spec");
    if (handler->yield == detail::Operation::Yield::instances && !handler->compares && !handler->ignores)
      throw Error(place + ": the results cannot be compared; add lockstep::same_if(comparator)");
    for (const auto& types : handler->types) match_parameters(place, fields, types);
    plan_.calls[node.id] = {&*handler, static_cast<int>(plan_.value_count), static_cast<int>(fields.size())};
    for (const int field : fields) plan_.places[field] = plan_.value_count++;
  }

  void match_parameters(const std::string& place, const std::vector<int>& fields,
                        const std::vector<detail::Type>& types) const {
    if (types.size() != fields.size()) {
      std::vector<std::string> names;
      names.reserve(fields.size());
      for (const int field : fields) names.push_back(spec_.fields[field].name);
      throw Error(place + " takes " + std::to_string(types.size()) +
                  (types.size() == 1 ? " field" : " fields") + ", but is given " +
                  (names.empty() ? "none" : std::to_string(names.size()) + ": " + joined(names)));
    }
    for (size_t i = 0; i < fields.size(); ++i) {
      std::string problem =
          misfit(spec_.fields[fields[i]], plan_.uses[fields[i]] == Plan::Use::gathered, types[i]);
      if (!problem.empty()) throw Error(problem.insert(0, place + ": "));
    }
  }

  const spec::Field& constructor_field(const std::string& name) const {
    std::vector<std::string> names;
    for (const spec::Field& field : spec_.fields) {
      if (field.node >= operations_.front()->id) break;
      if (field.hidden || field.is_count) continue;
      if (field.name == name) return field;
      names.push_back(field.name);
    }
    throw Error("construct(): no field " + name + " comes before the operations, only " + joined(names));
  }

  const detail::Definition& pair_;
  const spec::Spec& spec_;
  Plan& plan_;
  std::vector<const spec::Node*> operations_;
};

}  // namespace

Plan::Plan(const detail::Definition& pair, const spec::Spec& spec)
    : calls(spec.nodes.size()), uses(spec.fields.size(), Use::none), places(spec.fields.size()) {
  if (pair.whole_case || pair.form != detail::Definition::Form::spec) return;
  Planner planner(pair, spec, *this);
  planner.match_handlers();
  planner.match_constructor();
}

}  // namespace lockstep::api
