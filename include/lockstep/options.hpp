// What may follow a handler: its parameters' domains, in order, and then how it is called and compared.
#pragma once

#include "lockstep/detail/results.hpp"

namespace lockstep {

/// Narrows a parameter. Values, letters and bounds apply to the innermost ones, and a length to the outermost
/// string or vector. `a | b` says both.
struct Domain {
  std::vector<detail::Value> bounds;  ///< none, or the least and the greatest
  std::vector<detail::Int> numbers;
  std::vector<std::string> words;
  std::optional<std::pair<std::size_t, std::size_t>> lengths;
  std::string letters;
  bool no_nan = false;
  bool finite = false;
  std::vector<Domain> members;

  Domain operator|(const Domain& other) const;
};

namespace detail {

template <class T>
struct Between : Domain {
  using Number = T;
};

template <class T>
Value bound_of(T number) {
  Value value;
  if constexpr (std::is_floating_point_v<T>) {
    value.decimals = Value::kFloating;
    value.real = static_cast<double>(number);
  } else {
    value.number = static_cast<Int>(number);
  }
  return value;
}

template <class Predicate>
struct Comparator {
  Predicate same;
};
struct Equality {};
struct Ignored {};

template <class Predicate>
struct Precondition {
  Predicate allows;
};

template <class Size>
struct Index {
  Size size;
  int beyond = 0;
};

struct SizeOfModel {
  template <class Oracle>
  auto operator()(Oracle& oracle) const {
    return oracle.size();
  }
};

struct OtherInstance {
  bool moved = false;
};

enum class HandleUse { given, taken, consumed, invalidated, merged };
template <class EngineHandle, class OracleHandle, HandleUse kUse>
struct HandleOption {};

template <class T>
constexpr bool kIsOption =
    std::is_base_of_v<Domain, T> || std::is_same_v<T, Ignored> || std::is_same_v<T, OtherInstance>;
template <class T>
constexpr bool kIsOption<Comparator<T>> = true;
template <class T>
constexpr bool kIsOption<Precondition<T>> = true;
template <class T>
constexpr bool kIsOption<Index<T>> = true;
template <class A, class B, HandleUse kUse>
constexpr bool kIsOption<HandleOption<A, B, kUse>> = true;
template <class T>
concept Option = kIsOption<T>;

}  // namespace detail

/// Every value of the type. It holds a parameter's place before one that has a domain.
inline Domain any() { return {}; }

/// Both ends are included.
template <class Low, class High>
detail::Between<High> between(Low low, High high) {
  detail::Between<High> domain;
  domain.bounds = {detail::bound_of(low), detail::bound_of(high)};
  return domain;
}

/// Of integers, enums or strings.
template <class... Values>
Domain one_of(const Values&... values) {
  Domain domain;
  const auto add = [&]<class T>(const T& value) {
    static_assert(!std::is_floating_point_v<T>, "lockstep: one_of takes integers, enums or strings");
    if constexpr (detail::Text<T>) {
      domain.words.emplace_back(std::string_view(value));
    } else {
      domain.numbers.push_back(static_cast<detail::Int>(value));
    }
  };
  (add(values), ...);
  return domain;
}

Domain length(std::size_t least, std::size_t most);
/// A class as in a spec, without its brackets: "a-z0-9".
Domain letters(std::string_view characters);
/// Neither NaN nor an infinity.
Domain finite();
Domain no_nan();
/// One domain for each member of a pair, a tuple or an aggregate.
Domain members(std::vector<Domain> domains);

/// From 0 to below `size(oracle)`, which by default is `oracle.size()`. If that is 0, the call is left out.
template <class Size = detail::SizeOfModel>
detail::Index<Size> index(Size size = {}) {
  return {std::move(size), 0};
}
/// The same, with the size itself.
template <class Size = detail::SizeOfModel>
detail::Index<Size> position(Size size = {}) {
  return {std::move(size), 1};
}

/// An `auto&` parameter that is another instance. One that names the side's type needs no such word.
inline detail::OtherInstance other() { return {false}; }
/// The same, where the handler moves from it, so that it is not used again.
inline detail::OtherInstance moved() { return {true}; }

/// A kind of handle or iterator, with its type on each side. Each belongs to the instance that gave it.
template <class EngineHandle, class OracleHandle = EngineHandle>
struct Handles {
  template <detail::HandleUse kUse>
  using Use = detail::HandleOption<EngineHandle, OracleHandle, kUse>;

  /// The result is one, or an optional of one.
  static Use<detail::HandleUse::given> given() { return {}; }
  /// A parameter's domain. With none at hand, the call is left out.
  static Use<detail::HandleUse::taken> taken() { return {}; }
  /// The same, and neither it nor any that equals it is used again.
  static Use<detail::HandleUse::consumed> consumed() { return {}; }
  /// None of the instance's earlier ones is used again.
  static Use<detail::HandleUse::invalidated> invalidated() { return {}; }
  /// Those of the other instance now belong to this one.
  static Use<detail::HandleUse::merged> merged() { return {}; }
};

/// The call is made only if `allows(oracle)` or `allows(oracle, arguments...)`.
template <class Predicate>
detail::Precondition<Predicate> when(Predicate allows) {
  return {std::move(allows)};
}

/// Compares an operation's results by `same(engine's, oracle's)`.
template <class Predicate>
detail::Comparator<Predicate> same_if(Predicate same) {
  return {std::move(same)};
}

/// Allows an absolute or relative error, also inside containers.
inline auto within(double tolerance) {
  return same_if([tolerance](const auto& a, const auto& b) { return detail::equal(a, b, tolerance); });
}

/// The results are not compared.
inline detail::Ignored ignored() { return {}; }

/// How results are compared by default. Printed failures use it where == would not do.
template <class A, class B>
bool equal(const A& a, const B& b) {
  return detail::equal(a, b, 0);
}

}  // namespace lockstep
