// From a field's value to a parameter.
#pragma once

#if __cplusplus < 202002L
// Unlike #error, this ends the compilation, so no other error follows.
#include "lockstep needs C++20: compile with -std=c++20"
#endif

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/detail/records.hpp"

namespace lockstep::detail {

__extension__ using Int = __int128;
__extension__ using Unsigned = unsigned __int128;

/// A number (a decimal times its power of ten), a string, a list of values, or a pair of objects.
struct Value {
  /// As `decimals`: the value is `real + number`.
  static constexpr int kFloating = -1;

  Int number = 0;  ///< of a string: how many of its last characters are a loop's counter
  int decimals = 0;
  double real = 0;
  std::string_view text;
  std::vector<Value> items;
  void* objects[2] = {};  ///< an instance or a handle, by side
};

/// What a parameter can hold.
struct Type {
  enum class Kind { integer, boolean, character, enumeration, real, text, list, optional, record, object };

  Kind kind = Kind::integer;
  Int low = 0;  ///< the integers that it holds exactly, as far as 64 bits
  Int high = 0;
  std::size_t size = 0;
  std::string_view signature;  ///< see signature_of()
  std::vector<Type> parts;
  /// Of an enum: values that may have names, each with a signature that ends in that name or in a number.
  std::vector<std::pair<Int, std::string_view>> candidates;
};

/// Compiler text that holds T's name; type_name() cuts it out. Unlike typeid, it leaves out default
/// template arguments.
template <class T>
constexpr const char* signature_of() {
  return __PRETTY_FUNCTION__;
}
template <auto T>
constexpr const char* signature_of() {
  return __PRETTY_FUNCTION__;
}
std::string type_name(std::string_view signature);

template <class T>
constexpr bool kIsInteger = std::is_integral_v<T> || std::is_same_v<T, Int> || std::is_same_v<T, Unsigned>;
template <class T>
constexpr bool kIsText = std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>;
template <class T>
constexpr bool kIsVector = false;
template <class T>
constexpr bool kIsVector<std::vector<T>> = true;
template <class T>
constexpr bool kIsOptional = false;
template <class T>
constexpr bool kIsOptional<std::optional<T>> = true;
/// A number, a string, or vectors of them.
template <class T>
constexpr bool kIsPlain = kIsInteger<T> || std::is_floating_point_v<T> || kIsText<T>;
template <class T>
constexpr bool kIsPlain<std::vector<T>> = kIsPlain<T>;

/// -128 to 255, and then the powers of two.
constexpr Int enum_candidate(int index) { return index < 384 ? index - 128 : Int{1} << (index - 376); }

template <class Enum, int kIndex>
constexpr const char* enumerator_signature() {
  using Number = std::underlying_type_t<Enum>;
  constexpr auto kNumber = static_cast<Number>(enum_candidate(kIndex));
  if constexpr (Int{kNumber} == enum_candidate(kIndex) &&
                requires { typename std::integral_constant<Enum, static_cast<Enum>(kNumber)>; }) {
    return signature_of<static_cast<Enum>(kNumber)>();
  } else {
    return nullptr;
  }
}

template <class Enum, int... kIndex>
void add_candidates(Type& type, std::integer_sequence<int, kIndex...> /*indices*/) {
  static constexpr const char* kSignatures[] = {enumerator_signature<Enum, kIndex>()...};
  for (int index = 0; const char* signature : kSignatures) {
    if (signature != nullptr) type.candidates.emplace_back(enum_candidate(index), signature);
    ++index;
  }
}

template <class T>
Type make_type() {
  using Kind = Type::Kind;
  Type type;
  if constexpr (kIsVector<T> || kIsOptional<T>) {
    type.kind = kIsVector<T> ? Kind::list : Kind::optional;
    type.parts.push_back(make_type<typename T::value_type>());
  } else if constexpr (kIsText<T>) {
    type.kind = Kind::text;
  } else if constexpr (std::is_floating_point_v<T>) {
    constexpr int kDigits = std::numeric_limits<T>::digits;
    type.kind = Kind::real;
    type.high = Int{1} << (kDigits < 64 ? kDigits : 64);
    type.low = -type.high;
  } else if constexpr (std::is_enum_v<T>) {
    type = make_type<std::underlying_type_t<T>>();
    type.kind = Kind::enumeration;
    add_candidates<T>(type, std::make_integer_sequence<int, 408>());
  } else if constexpr (kIsInteger<T> && sizeof(T) > sizeof(std::int64_t)) {
    type.high = Int{1} << 64;
    type.low = T(-1) < T(0) ? -type.high : 0;
  } else if constexpr (kIsInteger<T>) {
    type.kind = std::is_same_v<T, char>   ? Kind::character
                : std::is_same_v<T, bool> ? Kind::boolean
                                          : Kind::integer;
    type.low = +std::numeric_limits<T>::min();
    type.high = +std::numeric_limits<T>::max();
  } else if constexpr (Record<T>) {
    type.kind = Kind::record;
    [&]<class... Members>(List<Members...>) {
      (type.parts.push_back(make_type<Members>()), ...);
    }(MemberTypes<T>());
  } else {
    static_assert(
        sizeof(T) == 0,
        "lockstep: a parameter must be an integer, an enum, a floating-point number or a string; or a "
        "vector, span, optional, pair, tuple or aggregate of these; or else an instance or a handle");
  }
  type.size = sizeof(T);
  type.signature = signature_of<T>();
  return type;
}

template <class T>
const Type& type_of() {
  static const Type type = make_type<T>();
  return type;
}

/// The value must fit type_of<T>().
template <class T>
T convert(const Value& value) {
  if constexpr (kIsVector<T>) {
    T items;
    items.reserve(value.items.size());
    for (const Value& item : value.items) items.push_back(convert<typename T::value_type>(item));
    return items;
  } else if constexpr (kIsOptional<T>) {
    return value.items.empty() ? T() : T(std::in_place, convert<typename T::value_type>(value.items[0]));
  } else if constexpr (kIsText<T>) {
    return T(value.text);
  } else if constexpr (std::is_floating_point_v<T>) {
    if (value.decimals == Value::kFloating)
      return static_cast<T>(value.number == 0 ? value.real : value.real + static_cast<double>(value.number));
    T unit = 1;
    for (int i = 0; i < value.decimals; ++i) unit *= 10;
    return static_cast<T>(value.number) / unit;
  } else if constexpr (std::is_same_v<T, char>) {
    return value.text.empty() ? static_cast<char>(value.number) : value.text.front();
  } else if constexpr (kIsInteger<T> || std::is_enum_v<T>) {
    return static_cast<T>(value.number);
  } else if constexpr (Record<T>) {
    return [&]<class... Members, std::size_t... kIndex>(List<Members...>, std::index_sequence<kIndex...>) {
      return T{convert<Members>(value.items[kIndex])...};
    }(MemberTypes<T>(), std::make_index_sequence<MemberTypes<T>::kSize>());
  } else {
    return make_type<T>(), T();
  }
}

}  // namespace lockstep::detail
