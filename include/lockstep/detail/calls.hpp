// A pair with its types erased, and the templates that erase them.
#pragma once

#include <functional>
#include <memory>

#include "lockstep/case.hpp"
#include "lockstep/detail/results.hpp"

namespace lockstep::detail {

/// One call to both sides.
struct Step {
  double tolerance = 0;
  bool recording = false;
  const char* side = "";  ///< the one that is running, should it throw
  /// As C++; set when recording or when they differ, unless the call returns nothing.
  std::string engine_result;
  std::string oracle_result;
};

struct Constructor {
  std::vector<Type> types;
  std::function<std::shared_ptr<void>(const Value*)> make;
};

struct Operation {
  std::string label;
  std::vector<Type> engine_types;
  std::vector<Type> oracle_types;
  /// Whether the sides agree. With no oracle, the engine runs alone.
  std::function<bool(void* engine, void* oracle, const Value*, Step&)> run;
};

struct Invariant {
  std::string name;
  std::function<bool(void* engine, void* oracle)> holds;
};

struct Definition {
  std::string spec;
  std::string name;
  std::string_view engine_signature;
  std::vector<std::string> constructor_fields;
  Constructor engine;
  Constructor oracle;
  std::vector<Operation> operations;
  std::vector<Invariant> invariants;
  /// Of an offline pair, which has none of the above but a spec and a name.
  std::function<bool(const Case&, Step&)> whole_case;
};

template <class Predicate>
struct Comparator {
  Predicate same;
};

struct Equality {};

template <class... Parameters>
struct Signature {
  static std::vector<Type> types() { return {type_of<std::remove_cvref_t<Parameters>>()...}; }

  /// Each call converts the values afresh, so one side cannot change the other's arguments.
  template <class Function, class... Side>
  static auto call(const Function& function, [[maybe_unused]] const Value* values, Side&... side) {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return [&](std::remove_cvref_t<Parameters>... arguments) {
        return function(side..., static_cast<Parameters&&>(arguments)...);
      }(convert<std::remove_cvref_t<Parameters>>(values[kIndex])...);
    }
    (std::index_sequence_for<Parameters...>());
  }
};

template <class Result, class Closure, class... Parameters>
Signature<Parameters...> all_parameters(Result (Closure::*)(Parameters...) const);
template <class Result, class Closure, class First, class... Parameters>
Signature<Parameters...> later_parameters(Result (Closure::*)(First, Parameters...) const);

/// The parameters that follow the side.
template <class Handler, class Side>
auto handler_signature() {
  if constexpr (requires { later_parameters(&Handler::operator()); }) {
    return decltype(later_parameters(&Handler::operator()))();
  } else if constexpr (requires { later_parameters(&Handler::template operator()<Side&>); }) {
    return decltype(later_parameters(&Handler::template operator()<Side&>))();
  } else {
    static_assert(sizeof(Side) == 0,
                  "lockstep: a handler is a lambda that takes the side first, and names the type of each "
                  "other parameter: [](auto& side, int l, int r) { ... }");
    return Signature<>();
  }
}

template <class Engine, class Oracle, class Same>
bool agree(const Engine& engine, const Oracle& oracle, const Comparator<Same>& comparator, Step& step) {
  bool same = false;
  step.side = "the comparator";
  if constexpr (std::is_same_v<Same, Equality>) {
    same = detail::equal(engine, oracle, step.tolerance);
  } else {
    same = comparator.same(engine, oracle);
  }
  if (!same || step.recording) {
    step.engine_result = detail::expression(engine);
    step.oracle_result = detail::expression(oracle);
  }
  return same;
}

template <class Engine, class Oracle, class OnEngine, class OnOracle, class Same>
Operation operation(std::string label, OnEngine on_engine, OnOracle on_oracle, Comparator<Same> comparator) {
  using ForEngine = decltype(handler_signature<OnEngine, Engine>());
  using ForOracle = decltype(handler_signature<OnOracle, Oracle>());
  const auto run = [=](void* engine, void* oracle, const Value* values, Step& step) {
    const auto call_engine = [&] {
      step.side = "the engine";
      return ForEngine::call(on_engine, values, *static_cast<Engine*>(engine));
    };
    const auto call_oracle = [&] {
      step.side = "the oracle";
      return ForOracle::call(on_oracle, values, *static_cast<Oracle*>(oracle));
    };
    constexpr bool kVoid = std::is_void_v<decltype(call_engine())>;
    static_assert(kVoid == std::is_void_v<decltype(call_oracle())>,
                  "lockstep: one side returns a result here and the other does not");
    if constexpr (kVoid) {
      if (oracle != nullptr) call_oracle();
    } else if (oracle != nullptr) {
      const auto expected = call_oracle();
      return detail::agree(call_engine(), expected, comparator, step);
    }
    static_cast<void>(call_engine());
    return true;
  };
  return {std::move(label), ForEngine::types(), ForOracle::types(), run};
}

}  // namespace lockstep::detail
