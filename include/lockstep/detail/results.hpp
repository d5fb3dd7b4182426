// Comparing two results, and writing one as C++.
#pragma once

#include <iosfwd>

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
concept Tuple = !Sequence<T> && HasTupleSize<T>;
template <class T>
concept Unordered = requires {
  typename T::hasher;
};

template <class T>
using Element = std::remove_cvref_t<decltype(*std::begin(std::declval<const T&>()))>;
template <class T>
using Content = std::remove_cvref_t<decltype(*std::declval<const T&>())>;

/// Whether the absolute or the relative error is within the tolerance. NaN matches NaN.
bool close(long double engine, long double oracle, double tolerance);

/// The first way that suits two types.
enum class Way { integers, numbers, texts, optionals, sequences, tuples, equality, members, none };

template <class A, class B>
constexpr Way way_to_compare() {
  if constexpr (kIsInteger<A> && kIsInteger<B>) {
    return Way::integers;
  } else if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B>) {
    return Way::numbers;
  } else if constexpr (Text<A> && Text<B>) {
    return Way::texts;
  } else if constexpr (Optional<A> && Optional<B>) {
    return Way::optionals;
  } else if constexpr (Sequence<A> && Sequence<B> && !Unordered<A>) {
    return Way::sequences;
  } else if constexpr (Tuple<A> && Tuple<B>) {
    return Way::tuples;
  } else if constexpr (requires(const A& a, const B& b) { a == b; }) {
    return Way::equality;
  } else if constexpr (std::is_same_v<A, B>) {
    return member_count<A>() > 0 ? Way::members : Way::none;
  } else {
    return Way::none;
  }
}

/// An aggregate of numbers and strings.
template <class T>
constexpr bool is_flat() {
  if constexpr (!HasTupleSize<T> && member_count<T>() > 0) {
    return []<class... Members>(List<Members...>) {
      return ((kIsPlain<Members> || std::is_enum_v<Members>)&&...);
    }(MemberTypes<T>());
  } else {
    return false;
  }
}

/// Equality, with integers of any two types compared by value, and containers element by element.
template <class A, class B>
bool equal(const A& a, const B& b, double tolerance) {
  constexpr Way kWay = way_to_compare<A, B>();
  if constexpr (kWay == Way::integers) {
    return static_cast<Int>(a) == static_cast<Int>(b);
  } else if constexpr (kWay == Way::numbers) {
    return close(a, b, tolerance);
  } else if constexpr (kWay == Way::texts) {
    return std::string_view(a) == std::string_view(b);
  } else if constexpr (kWay == Way::optionals) {
    return a.has_value() == b.has_value() && (!a.has_value() || detail::equal(*a, *b, tolerance));
  } else if constexpr (kWay == Way::sequences) {
    auto other = std::begin(b);
    for (const auto& item : a) {
      if (other == std::end(b) || !detail::equal(item, *other, tolerance)) return false;
      ++other;
    }
    return other == std::end(b);
  } else if constexpr (kWay == Way::tuples) {
    static_assert(std::tuple_size_v<A> == std::tuple_size_v<B>, "lockstep: the results differ in size");
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return (detail::equal(get<kIndex>(a), get<kIndex>(b), tolerance) && ...);
    }
    (std::make_index_sequence<std::tuple_size_v<A>>());
  } else if constexpr (kWay == Way::equality) {
    if constexpr (std::is_same_v<A, B> && is_flat<A>()) {
      // With a NaN inside, it is not even equal to itself.
      if (const A& itself = b; !(itself == b)) return detail::equal(members_of(a), members_of(b), tolerance);
    }
    return a == b;
  } else if constexpr (kWay == Way::members) {
    return detail::equal(detail::members_of(a), detail::members_of(b), tolerance);
  } else {
    static_assert(sizeof(A) == 0, "lockstep: the results have no ==; add lockstep::same_if(comparator)");
    return false;
  }
}

/// Whether `Test<Part>::value` holds for some part of an optional, a container or a tuple, at any depth.
template <template <class> class Test, class T>
constexpr bool has_part() {
  if constexpr (Test<T>::value) {
    return true;
  } else if constexpr (Optional<T>) {
    return has_part<Test, Content<T>>();
  } else if constexpr (Sequence<T>) {
    if constexpr (std::is_same_v<Element<T>, T>) {
      return false;
    } else {
      return has_part<Test, Element<T>>();
    }
  } else if constexpr (Tuple<T>) {
    return []<class... Members>(List<Members...>) {
      return (has_part<Test, Members>() || ...);
    }(MemberTypes<T>());
  } else {
    return false;
  }
}

template <class T>
        struct IsIterator : std::bool_constant < std::is_class_v<T> &&
    !Sequence<T> && requires(T place) {
  *place;
  ++place;
} > {};
template <class T>
struct IsPointer : std::bool_constant<std::is_pointer_v<T> && !Text<T>> {};

template <class T>
constexpr bool is_listed() {
  if constexpr (Sequence<T>) {
    return HasTupleSize<T> || std::is_constructible_v<T, std::initializer_list<Element<T>>>;
  } else {
    return false;
  }
}
/// A type on which EXPECT_EQ may not compile.
template <class T>
struct IsOdd : std::bool_constant<!(std::is_arithmetic_v<T> || kIsInteger<T> || std::is_enum_v<T> ||
                                    Text<T> || kIsOptional<T> || Tuple<T> || is_listed<T>())> {};

std::string integer_literal(Int value);
/// `size` is the type's.
std::string real_literal(long double value, std::size_t size);
std::string text_literal(std::string_view text, char quote);
/// One that keeps any NUL.
std::string string_literal(std::string_view text, std::string_view type = "std::string");
std::string streamed(void (*write)(std::ostream&, const void*), const void* value);

/// A result in words.
struct Shown {
  std::string text;
  bool compiles = true;
};

template <class T>
Shown expression(const T& value);

/// A literal, or a braced list of them.
template <class T>
Shown initialiser(const T& value) {
  Shown list{"{"};
  [[maybe_unused]] const auto append = [&list](const Shown& item) {
    list.text.append(list.text.size() == 1 ? "" : ", ").append(item.text);
    list.compiles &= item.compiles;
  };
  if constexpr (std::is_same_v<T, bool>) {
    return {value ? "true" : "false"};
  } else if constexpr (std::is_same_v<T, char>) {
    return {text_literal({&value, 1}, '\'')};
  } else if constexpr (kIsInteger<T>) {
    return {integer_literal(static_cast<Int>(value))};
  } else if constexpr (std::is_enum_v<T>) {
    return {type_name(signature_of<T>()) + "(" + integer_literal(static_cast<Int>(value)) + ")"};
  } else if constexpr (std::is_floating_point_v<T>) {
    return {real_literal(value, sizeof(T))};
  } else if constexpr (Text<T>) {
    return {string_literal(value)};
  } else if constexpr (Optional<T>) {
    return value.has_value() ? detail::expression(*value) : Shown{"std::nullopt"};
  } else if constexpr (Sequence<T>) {
    for (const auto& item : value) append(detail::initialiser(item));
    list.compiles &= is_listed<T>();
  } else if constexpr (!Tuple<T> && requires(std::ostream & out) { out << value; }) {
    return {
        streamed([](std::ostream& out, const void* item) { out << *static_cast<const T*>(item); }, &value),
        false};
  } else if constexpr (Record<T>) {
    std::apply([&](const auto&... members) { (append(detail::initialiser(members)), ...); },
               detail::members_of(value));
  } else {
    return {"{/* no operator<< */}", false};
  }
  list.text += '}';
  return list;
}

/// An expression that can be a macro's argument.
template <class T>
Shown expression(const T& value) {
  Shown shown = detail::initialiser(value);
  if (shown.text.starts_with('{')) shown.text = '(' + type_name(signature_of<T>()) + shown.text + ')';
  return shown;
}

}  // namespace lockstep::detail
