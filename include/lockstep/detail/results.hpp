// Comparing two results, and writing one as C++.
#pragma once

#include <iosfwd>
#include <utility>

#include "lockstep/detail/values.hpp"

namespace lockstep::detail {

template <class T>
concept Text = std::is_convertible_v<const T&, std::string_view>;
template <class T>
concept Sequence = !Text<T> && requires(const T& items) {
  std::begin(items) != std::end(items);
};
template <class T>
concept Optional = requires(const T& maybe) {
  maybe.has_value() ? void(*maybe) : void();
};
template <class T>
concept Tuple = !Sequence<T> && requires {
  std::tuple_size<T>::value;
};

/// Whether the absolute or the relative error is within the tolerance. NaN matches NaN.
bool close(long double engine, long double oracle, double tolerance);

/// Equality, with integers of any two types compared by value, and containers element by element.
template <class A, class B>
bool equal(const A& a, const B& b, double tolerance) {
  if constexpr (kIsInteger<A> && kIsInteger<B>) {
    return static_cast<Int>(a) == static_cast<Int>(b);
  } else if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B>) {
    return close(a, b, tolerance);
  } else if constexpr (Text<A> && Text<B>) {
    return std::string_view(a) == std::string_view(b);
  } else if constexpr (Optional<A> && Optional<B>) {
    return a.has_value() == b.has_value() && (!a.has_value() || detail::equal(*a, *b, tolerance));
  } else if constexpr (Sequence<A> && Sequence<B> && !requires { typename A::hasher; }) {
    auto other = std::begin(b);
    for (const auto& item : a) {
      if (other == std::end(b) || !detail::equal(item, *other, tolerance)) return false;
      ++other;
    }
    return other == std::end(b);
  } else if constexpr (Tuple<A> && Tuple<B>) {
    static_assert(std::tuple_size_v<A> == std::tuple_size_v<B>, "lockstep: the results differ in size");
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return (detail::equal(get<kIndex>(a), get<kIndex>(b), tolerance) && ...);
    }
    (std::make_index_sequence<std::tuple_size_v<A>>());
  } else if constexpr (requires { a == b; }) {
    return a == b;
  } else {
    static_assert(sizeof(A) == 0, "lockstep: the results have no ==; add lockstep::same_if(comparator)");
    return false;
  }
}

std::string integer_literal(Int value);
std::string real_literal(long double value, int digits);
std::string text_literal(std::string_view text, char quote);
std::string streamed(void (*write)(std::ostream&, const void*), const void* value);

/// A literal, or a braced list of them.
template <class T>
std::string initialiser(const T& value) {
  std::string list;
  [[maybe_unused]] const auto append = [&list](const auto& item) {
    list.append(list.empty() ? "" : ", ").append(detail::initialiser(item));
  };
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_same_v<T, char>) {
    return text_literal({&value, 1}, '\'');
  } else if constexpr (kIsInteger<T>) {
    return integer_literal(value);
  } else if constexpr (std::is_enum_v<T>) {
    return type_name(signature_of<T>()) + "(" + integer_literal(static_cast<Int>(value)) + ")";
  } else if constexpr (std::is_floating_point_v<T>) {
    return real_literal(value, std::numeric_limits<T>::max_digits10);
  } else if constexpr (Text<T>) {
    return text_literal(value, '"');
  } else if constexpr (Optional<T>) {
    return value.has_value() ? detail::initialiser(*value) : "std::nullopt";
  } else if constexpr (Sequence<T>) {
    for (const auto& item : value) append(item);
    return '{' + list + '}';
  } else if constexpr (Tuple<T>) {
    [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) { (append(get<kIndex>(value)), ...); }
    (std::make_index_sequence<std::tuple_size_v<T>>());
    return '{' + list + '}';
  } else if constexpr (requires(std::ostream & out) { out << value; }) {
    return streamed([](std::ostream& out, const void* item) { out << *static_cast<const T*>(item); }, &value);
  } else {
    return "{/* no operator<< */}";
  }
}

/// An expression that can be a macro's argument.
template <class T>
std::string expression(const T& value) {
  std::string text = detail::initialiser(value);
  if (!text.starts_with('{')) return text;
  if constexpr (Optional<T>) {
    return detail::expression(*value);
  } else {
    return '(' + type_name(signature_of<T>()) + text + ')';
  }
}

}  // namespace lockstep::detail
