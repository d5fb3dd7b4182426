// A handler's parameters, and the arguments that it is given.
#pragma once

#include <algorithm>
#include <concepts>
#include <span>

#include "lockstep/detail/definition.hpp"

namespace lockstep::detail {

/// The side of a function, which has none.
struct NoSide {};

template <class Result, class Class, class... Parameters>
List<Parameters...> parameters_of(Result (Class::*)(Parameters...));
template <class Result, class Class, class... Parameters>
List<Parameters...> parameters_of(Result (Class::*)(Parameters...) const);
template <class Result, class Class, class... Parameters>
List<Parameters...> parameters_of(Result (Class::*)(Parameters...) &);
template <class Result, class Class, class... Parameters>
List<Parameters...> parameters_of(Result (Class::*)(Parameters...) const&);
template <class Result, class... Parameters>
List<Parameters...> parameters_of(Result (*)(Parameters...));

template <std::size_t kCount>
List<> dropped(List<> list) {
  return list;
}
template <std::size_t kCount, class First, class... Rest>
auto dropped(List<First, Rest...> list) {
  if constexpr (kCount == 0) {
    return list;
  } else {
    return detail::dropped<kCount - 1>(List<Rest...>());
  }
}

template <class First, class... Rest>
std::type_identity<First> first_of(List<First, Rest...> list);

/// void past the end.
template <std::size_t kIndex, class Types>
using At = typename decltype(detail::first_of(detail::dropped<kIndex>(Types()) + List<void>()))::type;

/// The parameters that follow the sides. `Objects` are what any further `auto` ones stand for.
template <class Handler, class... Sides, class... Objects>
auto handler_parameters(List<Sides...> /*sides*/, List<Objects...> /*objects*/) {
  constexpr std::size_t kSides = sizeof...(Sides);
  if constexpr (std::is_member_function_pointer_v<Handler>) {
    return decltype(detail::parameters_of(Handler()))();
  } else if constexpr (std::is_member_object_pointer_v<Handler>) {
    return List<>();
  } else if constexpr (std::is_pointer_v<Handler>) {
    return detail::dropped<kSides>(decltype(detail::parameters_of(Handler()))());
  } else if constexpr (requires { detail::parameters_of(&Handler::operator()); }) {
    return detail::dropped<kSides>(decltype(detail::parameters_of(&Handler::operator()))());
  } else if constexpr (requires {
                         detail::parameters_of(&Handler::template operator()<Sides&..., Objects&...>);
                       }) {
    return detail::dropped<kSides>(
        decltype(detail::parameters_of(&Handler::template operator()<Sides&..., Objects&...>))());
  } else if constexpr (requires { detail::parameters_of(&Handler::template operator()<Sides&...>); }) {
    return detail::dropped<kSides>(
        decltype(detail::parameters_of(&Handler::template operator()<Sides&...>))());
  } else {
    static_assert(sizeof(Handler) == 0,
                  "lockstep: a handler is a lambda that takes the side first, and names the type of each "
                  "other parameter: [](auto& side, int l, int r) { ... }");
    return List<>();
  }
}

/// Where an argument is kept during a call.
template <class T>
struct Keeping {
  using Type = T;
  static constexpr bool kIsSpan = false;
  static constexpr bool kWrites = false;
};
template <class T>
struct Keeping<std::span<T>> {
  using Type = std::vector<std::remove_const_t<T>>;
  static constexpr bool kIsSpan = true;
  static constexpr bool kWrites = !std::is_const_v<T>;
};

/// One parameter of one side. `Object` is the type of its instance or handle, or void for a value.
template <int kSide, class Declared, class Object>
struct Argument {
  using Plain = std::remove_cvref_t<Declared>;
  using Kept = typename Keeping<Plain>::Type;
  static constexpr bool kIsObject = !std::is_void_v<Object>;
  static constexpr bool kIsSpan = Keeping<Plain>::kIsSpan;
  static constexpr bool kIsMoved = std::is_rvalue_reference_v<Declared>;
  static constexpr bool kIsLent = std::is_lvalue_reference_v<Declared> ||
                                  (kIsObject && !kIsMoved && std::is_copy_constructible_v<Object>);
  static constexpr bool kIsMutable = Keeping<Plain>::kWrites || std::is_same_v<Declared, Plain&>;

  static Type type() {
    if constexpr (kIsObject) {
      return {Type::Kind::object, 0, 0, 0, signature_of<Object>(), {}, {}};
    } else {
      return type_of<Kept>();
    }
  }

  static auto hold(const Value& value) {
    if constexpr (kIsObject) {
      return static_cast<Object*>(value.objects[kSide]);
    } else {
      return convert<Kept>(value);
    }
  }

  template <class Held>
  static auto& view(Held& held) {
    if constexpr (kIsObject) {
      return *held;
    } else {
      return held;
    }
  }

  template <class Held>
  static decltype(auto) pass(Held& held) {
    if constexpr (kIsSpan) {
      return Plain(held);
    } else if constexpr (kIsLent) {
      return view(held);
    } else {
      return std::move(view(held));
    }
  }
};

template <class Function, class Side, class... Arguments>
decltype(auto) invoke_on(const Function& function, Side& side, Arguments&&... arguments) {
  if constexpr (std::is_same_v<Side, NoSide>) {
    return function(std::forward<Arguments>(arguments)...);
  } else {
    return std::invoke(function, side, std::forward<Arguments>(arguments)...);
  }
}

/// All the parameters of one side.
template <class... Arguments>
struct Signature {
  using Indices = std::index_sequence_for<Arguments...>;

  static std::vector<Type> types() { return {Arguments::type()...}; }

  /// Each call converts the values afresh, so one side cannot change the other's arguments.
  static auto hold([[maybe_unused]] const Value* values) {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return std::tuple<decltype(Arguments::hold(*values))...>(Arguments::hold(values[kIndex])...);
    }
    (Indices());
  }

  template <class Function, class Held>
  static decltype(auto) pass(const Function& function, [[maybe_unused]] Held& held) {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>)->decltype(auto) {
      return function(Arguments::pass(std::get<kIndex>(held))...);
    }
    (Indices());
  }

  template <class Function, class Held>
  static bool ask(const Function& function, [[maybe_unused]] Held& held) {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return function(Arguments::view(std::get<kIndex>(held))...);
    }
    (Indices());
  }
};

template <class... Parameters>
Signature<Argument<kEngine, Parameters, void>...> as_values(List<Parameters...> list);
template <class Parameters>
using ValueSignature = decltype(detail::as_values(Parameters()));

}  // namespace lockstep::detail
