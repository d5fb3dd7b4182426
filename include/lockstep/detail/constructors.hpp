// Making a side from fields.
#pragma once

#include "lockstep/detail/calls.hpp"

namespace lockstep::detail {

template <class Side, class Factory, class... Parameters>
Constructor constructor_from(Factory factory, List<Parameters...> /*parameters*/) {
  using For = ValueSignature<List<Parameters...>>;
  // The result initialises the new object directly, so a side need not be movable.
  return {For::types(), [factory](const Value* values) -> std::shared_ptr<void> {
            auto held = For::hold(values);
            return std::unique_ptr<Side>(new Side(For::pass(factory, held)));
          }};
}

template <class Side, class Factory>
Constructor constructor_from(Factory factory) {
  return detail::constructor_from<Side>(factory, detail::handler_parameters<Factory>(List<>(), List<>()));
}

template <class Side, class... Parameters>
Constructor typed_constructor() {
  static_assert(std::is_constructible_v<Side, Parameters...>,
                "lockstep: a side has no constructor for these types; give construct() a factory for each");
  return constructor_from<Side>([](Parameters... arguments) { return Side(std::move(arguments)...); },
                                List<Parameters...>());
}

/// Learns a constructor's parameters from the conversions that a call asks for. The last conversion
/// throws, so the constructor itself never runs.
struct Probe {
  struct Done {};

  std::vector<Type> types;
  std::size_t left = 0;
};

/// Becomes whatever parameter it is passed to, except the side itself.
template <class Side, bool kIntegersOnly, std::size_t kIndex>
struct Deducing {
  const Value* values;
  Probe* probe;

  template <class T, class Plain = std::remove_cv_t<T>,
            std::enable_if_t<(kIntegersOnly ? kIsInteger<Plain> : kIsPlain<Plain>)&&!(
                                 std::is_class_v<Side> && std::is_same_v<Plain, Side>),
                             int> = 0>
  operator T() const {  // NOLINT(google-explicit-constructor)
    if (probe == nullptr) return convert<Plain>(values[kIndex]);
    probe->types[kIndex] = type_of<Plain>();
    if (--probe->left == 0) throw Probe::Done();
    return Plain();
  }
};

template <std::size_t>
struct Opaque {};

template <class Side, std::size_t... kIndex>
Constructor deduced_constructor(std::index_sequence<kIndex...> /*indices*/) {
  // Of Tree(int) and Tree(std::vector<int>), the first is taken.
  constexpr bool kIntegersOnly = !std::is_constructible_v<Side, Deducing<Side, false, kIndex>...>;
  constexpr bool kDeduced = std::is_constructible_v<Side, Deducing<Side, kIntegersOnly, kIndex>...> &&
                            !std::is_constructible_v<Side, Opaque<kIndex>...>;
  static_assert(kDeduced,
                "lockstep: a side has no single constructor for this many fields; name the types, as in "
                "construct<int>(\"n\"), or give construct() a factory for each side");
  Probe probe{std::vector<Type>(sizeof...(kIndex)), sizeof...(kIndex)};
  if constexpr (kDeduced) {
    try {
      const Side unreached(Deducing<Side, kIntegersOnly, kIndex>{nullptr, &probe}...);
      probe.types.clear();
    } catch (const Probe::Done&) {
    }
    return {
        probe.types, [](const Value* values) -> std::shared_ptr<void> {
          return std::unique_ptr<Side>(new Side(Deducing<Side, kIntegersOnly, kIndex>{values, nullptr}...));
        }};
  }
  return {};
}

}  // namespace lockstep::detail
