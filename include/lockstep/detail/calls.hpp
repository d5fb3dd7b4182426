// The templates that erase an operation's types.
#pragma once

#include "lockstep/detail/signatures.hpp"

namespace lockstep::detail {

/// The result of a call that has none.
struct Nothing {};

template <class T>
concept Function = !Option<T> && !Text<T>;

/// To be called in a handler.
template <class Exception>
bool is_at_hand() {
  try {
    throw;
  } catch (const Exception&) {
    return true;
  } catch (...) {
    return false;
  }
}

/// What an option says at compile time.
template <class Option>
struct Says {
  /// If it is a parameter's: the type of its object, or void.
  template <int kSide, class Side>
  using Place = std::conditional_t<std::is_base_of_v<Domain, Option>, List<void>, List<>>;
  template <int kSide>
  using Given = List<>;
};
template <class Size>
struct Says<Index<Size>> : Says<Domain> {};
template <>
struct Says<OtherInstance> : Says<void> {
  template <int kSide, class Side>
  using Place = List<Side>;
};
template <class A, class B, HandleUse kUse>
struct Says<HandleOption<A, B, kUse>> {
  template <int kSide>
  using Own = List<std::conditional_t<kSide == kEngine, A, B>>;
  template <int kSide, class Side>
  using Place =
      std::conditional_t<kUse == HandleUse::taken || kUse == HandleUse::consumed, Own<kSide>, List<>>;
  template <int kSide>
  using Given = std::conditional_t<kUse == HandleUse::given, Own<kSide>, List<>>;
};

template <int kSide, class Side, class... Options>
using Places = decltype((List<>() + ... + typename Says<Options>::template Place<kSide, Side>()));
template <int kSide, class... Options>
using GivenHandle = At<0, decltype((List<>() + ... + typename Says<Options>::template Given<kSide>()))>;

template <class... Types>
auto objects_among(List<Types...> /*places*/) {
  return (List<>() + ... + std::conditional_t<std::is_void_v<Types>, List<>, List<Types>>());
}

template <class Side>
using Receivers = std::conditional_t<std::is_same_v<Side, NoSide>, List<>, List<Side>>;

/// How many instances a result is: one, a tuple of them, or none.
template <class Result, class Side>
constexpr std::size_t instances_in() {
  if constexpr (!std::is_class_v<Side> || std::is_same_v<Result, Side>) {
    return std::is_class_v<Side> ? 1 : 0;
  } else if constexpr (Tuple<Result>) {
    return []<class... Members>(List<Members...>) {
      return (std::is_same_v<Members, Side> && ...) ? sizeof...(Members) : 0;
    }(MemberTypes<Result>());
  } else {
    return 0;
  }
}

template <class Option>
void apply(Operation& operation, std::size_t& place, const Option& option) {
  if constexpr (std::is_base_of_v<Domain, Option> || std::is_same_v<Option, OtherInstance>) {
    Parameter& parameter = operation.parameters[place++];
    parameter.is_narrowed = true;
    if constexpr (std::is_same_v<Option, OtherInstance>) {
      parameter.is_consumed |= option.moved;
    } else {
      parameter.domain = option;
    }
  }
}

template <class A, class B, HandleUse kUse>
void apply(Operation& operation, std::size_t& place, const HandleOption<A, B, kUse>& /*option*/) {
  HandleKind& kind = operation.handles.emplace_back(HandleKind{signature_of<Handles<A, B>>(), kUse});
  if constexpr (requires(const B& one, const B& other) { one == other; })
    kind.same = [](const void* a, const void* b) -> bool {
      return *static_cast<const B*>(a) == *static_cast<const B*>(b);
    };
  if constexpr (kUse == HandleUse::taken || kUse == HandleUse::consumed) {
    Parameter& parameter = operation.parameters[place++];
    parameter.role = Parameter::Role::handle;
    parameter.handles = kind.signature;
    parameter.is_narrowed = true;
    parameter.is_consumed |= kUse == HandleUse::consumed;
  }
}

template <class Oracle, class ForOracle, class... Options>
void describe_options(Operation& operation, const Options&... options) {
  std::size_t place = 0;
  int number = 0;
  [[maybe_unused]] const auto describe = [&]<class Option>(const Option& option) {
    if constexpr (requires { option.beyond; }) {
      Parameter& parameter = operation.parameters[place++];
      parameter.role = Parameter::Role::index;
      parameter.is_narrowed = true;
      parameter.size = [option](void* oracle) {
        return static_cast<Int>(std::invoke(option.size, *static_cast<Oracle*>(oracle))) + option.beyond;
      };
    } else if constexpr (requires { option.allows; }) {
      operation.allows = [option, earlier = operation.allows](void* oracle, const Value* values) -> bool {
        if (earlier && !earlier(oracle, values)) return false;
        Oracle& model = *static_cast<Oracle*>(oracle);
        if constexpr (std::conjunction_v<std::negation<std::is_same<Oracle, NoSide>>,
                                         std::is_invocable<const decltype(option.allows)&, Oracle&>>) {
          return std::invoke(option.allows, model);
        } else {
          auto held = ForOracle::hold(values);
          return ForOracle::ask(
              [&](auto&... arguments) -> bool {
                return detail::invoke_on(option.allows, model, arguments...);
              },
              held);
        }
      };
    } else if constexpr (requires { option.same; }) {
      operation.comparator = number;
    } else {
      detail::apply(operation, place, option);
    }
    ++number;
  };
  (describe(options), ...);
}

inline Comparator<Equality> comparator_among() { return {}; }
template <class First, class... Rest>
auto comparator_among(const First& first, const Rest&... rest) {
  if constexpr (requires { first.same; } || std::is_same_v<First, Ignored>) {
    return first;
  } else {
    return detail::comparator_among(rest...);
  }
}

template <class A, class B>
constexpr bool kHoldsIterators = has_part<IsIterator, A>() || has_part<IsIterator, B>();
constexpr const char* kIteratorMistake =
    "the result holds an iterator, and each side's points into its own container; return what it points to, "
    "or add lockstep::same_if(comparator), lockstep::ignored() or a handle";

template <class Engine, class Oracle, class Same>
bool agree(const Engine& engine, const Oracle& oracle, const Comparator<Same>& comparator, Step& step) {
  bool same = false;
  *step.running = Running::comparator;
  if constexpr (!std::is_same_v<Same, Equality>) {
    same = comparator.same(engine, oracle);
  } else if constexpr (kHoldsIterators<Engine, Oracle>) {
    throw Error(kIteratorMistake);
  } else {
    same = detail::equal(engine, oracle, step.tolerance);
  }
  if (step.recording) {
    step.results[kEngine] = detail::expression(engine);
    step.results[kOracle] = detail::expression(oracle);
    step.needs_equal = has_part<IsOdd, Oracle>() || !(std::is_same_v<Engine, Oracle> ||
                                                      (!std::is_class_v<Engine> && !std::is_class_v<Oracle>));
  }
  return same;
}

/// Whether two instances can be compared as they are.
template <class A, class B>
constexpr bool compares_whole() {
  constexpr Way kWay = way_to_compare<A, B>();
  if constexpr (kWay == Way::sequences && !Unordered<B>) {
    return way_to_compare<Element<A>, Element<B>>() != Way::none;
  } else if constexpr (kWay == Way::tuples) {
    return compares_whole<std::tuple_element_t<0, A>, std::tuple_element_t<0, B>>();
  } else {
    return kWay < Way::members && kWay != Way::sequences;
  }
}

/// An operation that goes to each side on its own.
template <class Engine, class Oracle, class OnEngine, class OnOracle, class... Options>
class Caller {
  template <int kSide>
  using Side = std::conditional_t<kSide == kEngine, Engine, Oracle>;
  template <int kSide>
  using Handler = std::conditional_t<kSide == kEngine, OnEngine, OnOracle>;
  template <int kSide>
  using Declared = decltype(detail::handler_parameters<Handler<kSide>>(
      Receivers<Side<kSide>>(), detail::objects_among(Places<kSide, Side<kSide>, Options...>())));

  template <std::size_t kIndex>
  static constexpr bool is_instance() {
    using A = std::remove_cvref_t<At<kIndex, Declared<kEngine>>>;
    using B = std::remove_cvref_t<At<kIndex, Declared<kOracle>>>;
    return std::is_same_v<A, Engine> && std::is_same_v<B, Oracle> && std::is_class_v<Engine> &&
           !(kIsPlain<A> && kIsPlain<B>);
  }
  template <int kSide, std::size_t kIndex>
  using ArgumentAt = Argument<kSide, At<kIndex, Declared<kSide>>,
                              std::conditional_t<is_instance<kIndex>(), Side<kSide>,
                                                 At<kIndex, Places<kSide, Side<kSide>, Options...>>>>;
  template <int kSide, std::size_t... kIndex>
  static Signature<ArgumentAt<kSide, kIndex>...> signature(std::index_sequence<kIndex...>);
  template <int kSide>
  using For = decltype(signature<kSide>(std::make_index_sequence<Declared<kSide>::kSize>()));
  template <int kSide>
  using Held = decltype(For<kSide>::hold(nullptr));
  using Shared = std::make_index_sequence<std::min(Declared<kEngine>::kSize, Declared<kOracle>::kSize)>;

  /// A reference to the side itself, as for chaining, is no result.
  template <int kSide>
  static auto call(const Handler<kSide>& handler, void* side, Held<kSide>& held, Step& step) {
    *step.running = kSide == kEngine ? Running::engine : Running::oracle;
    const auto on_side = [&]<class... Arguments>(Arguments&&... arguments) -> decltype(auto) {
      return detail::invoke_on(handler, *static_cast<Side<kSide>*>(side),
                               std::forward<Arguments>(arguments)...);
    };
    using Returned = decltype(For<kSide>::pass(on_side, held));
    if constexpr (std::is_void_v<Returned> || (std::is_member_function_pointer_v<Handler<kSide>> &&
                                               std::is_same_v<Returned, Side<kSide>&>)) {
      For<kSide>::pass(on_side, held);
      return Nothing();
    } else {
      return For<kSide>::pass(on_side, held);
    }
  }

  template <int kSide>
  using Result = decltype(call<kSide>(std::declval<Handler<kSide>>(), nullptr, std::declval<Held<kSide>&>(),
                                      std::declval<Step&>()));
  using Comparison = decltype(detail::comparator_among(std::declval<Options>()...));

  static constexpr bool kIgnores = std::is_same_v<Comparison, Ignored>;
  static constexpr bool kByDefault = std::is_same_v<Comparison, Comparator<Equality>>;
  static constexpr bool kGives = !std::is_void_v<GivenHandle<kEngine, Options...>>;
  static constexpr bool kMayGive =
      kGives && kIsOptional<Result<kOracle>> && !kIsOptional<GivenHandle<kOracle, Options...>>;
  static constexpr std::size_t kInstances =
      std::min(instances_in<Result<kEngine>, Engine>(), instances_in<Result<kOracle>, Oracle>());
  static constexpr bool kVoid = std::is_same_v<Result<kEngine>, Nothing>;
  static_assert(kIgnores || kVoid == std::is_same_v<Result<kOracle>, Nothing>,
                "lockstep: one side returns a result here and the other does not");

  static constexpr bool compares() {
    if constexpr (kVoid || kIgnores || kGives) {
      return false;
    } else if constexpr (kInstances > 0 && kByDefault) {
      return compares_whole<Result<kEngine>, Result<kOracle>>();
    } else {
      return true;
    }
  }

  template <int kSide>
  static void keep([[maybe_unused]] Result<kSide>& result, [[maybe_unused]] Step& step) {
    [[maybe_unused]] const auto add = [&]<class T>(std::type_identity<T>, auto& object) {
      step.made[kSide].push_back(std::make_shared<T>(std::move(object)));
    };
    if constexpr (kMayGive) {
      if (result) add(std::type_identity<GivenHandle<kSide, Options...>>(), *result);
    } else if constexpr (kGives) {
      add(std::type_identity<GivenHandle<kSide, Options...>>(), result);
    } else if constexpr (kInstances > 0 && !std::is_same_v<Result<kSide>, Side<kSide>>) {
      if (step.is_typed)
        std::apply([&](auto&... parts) { (add(std::type_identity<Side<kSide>>(), parts), ...); }, result);
    } else if constexpr (kInstances > 0) {
      if (step.is_typed) add(std::type_identity<Side<kSide>>(), result);
    }
  }

  template <std::size_t kIndex>
  bool agree_on_argument(const Held<kEngine>& engine, const Held<kOracle>& oracle, Step& step) const {
    using A = ArgumentAt<kEngine, kIndex>;
    using B = ArgumentAt<kOracle, kIndex>;
    if constexpr (A::kIsMutable && B::kIsMutable && !A::kIsObject && !kIgnores) {
      if constexpr (way_to_compare<typename A::Kept, typename B::Kept>() != Way::none) {
        step.compared = kIndex;
        if constexpr (kVoid)
          return detail::agree(std::get<kIndex>(engine), std::get<kIndex>(oracle), comparison_, step);
        return detail::agree(std::get<kIndex>(engine), std::get<kIndex>(oracle), Comparator<Equality>(),
                             step);
      }
    }
    return true;
  }

  template <int kSide>
  bool run_alone(const Handler<kSide>& handler, void* side, const Value* values, Step& step) const {
    auto held = For<kSide>::hold(values);
    auto result = call<kSide>(handler, side, held, step);
    keep<kSide>(result, step);
    return true;
  }

  template <std::size_t... kIndex>
  bool run(void* engine, void* oracle, const Value* values, Step& step,
           std::index_sequence<kIndex...> /*shared*/) const {
    auto oracles = For<kOracle>::hold(values);
    auto expected = call<kOracle>(on_oracle_, oracle, oracles, step);
    auto engines = For<kEngine>::hold(values);
    auto actual = call<kEngine>(on_engine_, engine, engines, step);
    if constexpr (kMayGive) {
      if (!detail::agree(actual.has_value(), expected.has_value(), Comparator<Equality>(), step))
        return false;
    } else if constexpr (compares()) {
      if (!detail::agree(actual, expected, comparison_, step)) return false;
    }
    keep<kEngine>(actual, step);
    keep<kOracle>(expected, step);
    return !step.is_typed || (agree_on_argument<kIndex>(engines, oracles, step) && ...);
  }

  template <std::size_t... kIndex>
  static void describe_parameters(Operation& operation, std::index_sequence<kIndex...> /*shared*/) {
    [[maybe_unused]] const auto describe = []<class A>(Parameter& parameter, std::type_identity<A>) {
      parameter.role = A::kIsObject ? Parameter::Role::instance : Parameter::Role::value;
      parameter.is_consumed = A::kIsObject && !A::kIsLent;
      parameter.is_mutable = A::kIsMutable;
      parameter.is_moved = A::kIsObject && !A::kIsLent;
      parameter.is_span = A::kIsSpan;
    };
    (describe(operation.parameters[kIndex], std::type_identity<ArgumentAt<kEngine, kIndex>>()), ...);
  }

  OnEngine on_engine_;
  OnOracle on_oracle_;
  Comparison comparison_;

 public:
  Caller(OnEngine on_engine, OnOracle on_oracle, const Options&... options)
      : on_engine_(std::move(on_engine)),
        on_oracle_(std::move(on_oracle)),
        comparison_(detail::comparator_among(options...)) {}

  bool operator()(void* engine, void* oracle, const Value* values, Step& step) const {
    if (oracle == nullptr) return run_alone<kEngine>(on_engine_, engine, values, step);
    if (engine == nullptr) return run_alone<kOracle>(on_oracle_, oracle, values, step);
    return run(engine, oracle, values, step, Shared());
  }

  static Operation operation(Label label, OnEngine on_engine, OnOracle on_oracle, const Options&... options) {
    static_assert(Places<kOracle, Oracle, Options...>::kSize <= Declared<kOracle>::kSize,
                  "lockstep: there are more domains than the handler has parameters");
    using Yield = Operation::Yield;
    Operation made;
    made.label = std::move(label);
    made.types[kEngine] = For<kEngine>::types();
    made.types[kOracle] = For<kOracle>::types();
    made.parameters.resize(Declared<kOracle>::kSize);
    describe_parameters(made, Shared());
    detail::describe_options<Oracle, For<kOracle>>(made, options...);
    made.run = Caller(std::move(on_engine), std::move(on_oracle), options...);
    made.yield = kMayGive         ? Yield::optional_handle
                 : kGives         ? Yield::handle
                 : kInstances > 0 ? Yield::instances
                 : kVoid          ? Yield::nothing
                                  : Yield::value;
    made.instances = kInstances;
    made.reads_member = std::is_member_object_pointer_v<OnEngine>;
    made.compares = compares();
    made.ignores = kIgnores;
    if constexpr (std::is_member_pointer_v<OnEngine>)
      made.is_const = []<class... Parameters>(List<Parameters...>) {
        return std::is_invocable_v<OnEngine, const Engine&, Parameters...>;
      }(Declared<kEngine>());
    if constexpr (compares() && kByDefault) {
      if (kHoldsIterators<Result<kEngine>, Result<kOracle>>) made.mistake = kIteratorMistake;
      made.compares_pointers = has_part<IsPointer, Result<kEngine>>();
    }
    return made;
  }
};

/// An operation that is given both sides, or none, and says itself whether all is well.
template <class Engine, class Oracle, class Check, class... Options>
Operation check_operation(Label label, Check check, const Options&... options) {
  using Declared =
      decltype(detail::handler_parameters<Check>(Receivers<Engine>() + Receivers<Oracle>(), List<>()));
  using For = ValueSignature<Declared>;
  static_assert(Places<kOracle, Oracle, Options...>::kSize <= Declared::kSize,
                "lockstep: there are more domains than the handler has parameters");
  static_assert(decltype(detail::objects_among(Places<kOracle, Oracle, Options...>()))::kSize == 0,
                "lockstep: a check takes neither handles nor other instances");
  Operation made;
  made.label = std::move(label);
  made.types[kEngine] = made.types[kOracle] = For::types();
  made.parameters.resize(Declared::kSize);
  [&]<class... Arguments>(Signature<Arguments...>) {
    [[maybe_unused]] Parameter* parameter = made.parameters.data();
    ((parameter->is_mutable = Arguments::kIsMutable, parameter++->is_span = Arguments::kIsSpan), ...);
  }(For());
  detail::describe_options<Oracle, For>(made, options...);
  made.sees_both = true;
  const auto call = [check](void* engine, [[maybe_unused]] void* oracle, const Value* values) {
    auto held = For::hold(values);
    return For::pass(
        [&]<class... Arguments>(Arguments&&... arguments) {
          if constexpr (std::is_same_v<Engine, NoSide>) {
            return check(std::forward<Arguments>(arguments)...);
          } else {
            return check(*static_cast<Engine*>(engine), *static_cast<Oracle*>(oracle),
                         std::forward<Arguments>(arguments)...);
          }
        },
        held);
  };
  constexpr bool kVoid = std::is_void_v<decltype(call(nullptr, nullptr, nullptr))>;
  made.yield = kVoid ? Operation::Yield::nothing : Operation::Yield::value;
  made.run = [call](void* engine, void* oracle, const Value* values, Step& step) {
    *step.running = Running::both;
    if constexpr (std::is_void_v<decltype(call(engine, oracle, values))>) {
      call(engine, oracle, values);
      return true;
    } else {
      return static_cast<bool>(call(engine, oracle, values));
    }
  };
  return made;
}

}  // namespace lockstep::detail
