// From a field's value to a parameter of a standard type.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace lockstep::detail {

__extension__ using Int = __int128;

/// A number (a decimal times its power of ten), a string, or an array of values.
struct Value {
  Int number = 0;
  int decimals = 0;
  std::string_view text;
  std::vector<Value> items;
};

/// What a parameter can hold.
struct Type {
  enum class Kind { integer, character, real, text };

  Kind kind = Kind::integer;
  int depth = 0;  ///< of vectors around it
  Int low = 0;    ///< the integers that it holds exactly
  Int high = 0;
  std::string_view signature;  ///< see signature_of()
};

/// Compiler text that holds T's name; type_name() cuts it out. Unlike typeid, it leaves out default
/// template arguments.
template <class T>
constexpr const char* signature_of() {
  return __PRETTY_FUNCTION__;
}
std::string type_name(std::string_view signature);

template <class T>
constexpr bool kIsInteger = std::is_integral_v<T> || std::is_same_v<T, Int>;
template <class T>
constexpr bool kIsText = std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>;
template <class T>
constexpr bool kIsVector = false;
template <class T>
constexpr bool kIsVector<std::vector<T>> = true;
template <class T>
constexpr bool kIsParameter = kIsInteger<T> || std::is_floating_point_v<T> || kIsText<T>;
template <class T>
constexpr bool kIsParameter<std::vector<T>> = kIsParameter<T>;

template <class T>
constexpr Type type_of() {
  Type type;
  if constexpr (kIsVector<T>) {
    type = type_of<typename T::value_type>();
    ++type.depth;
  } else if constexpr (kIsText<T>) {
    type.kind = Type::Kind::text;
  } else if constexpr (std::is_floating_point_v<T>) {
    constexpr int kDigits = std::numeric_limits<T>::digits;
    type = {Type::Kind::real, 0, 0, Int{1} << (kDigits < 64 ? kDigits : 64), {}};
    type.low = -type.high;
  } else if constexpr (kIsInteger<T> && sizeof(T) > sizeof(std::int64_t)) {
    type.high = Int{1} << 64;
    type.low = T(-1) < T(0) ? -type.high : 0;
  } else if constexpr (kIsInteger<T>) {
    type.kind = std::is_same_v<T, char> ? Type::Kind::character : Type::Kind::integer;
    type.low = +std::numeric_limits<T>::min();
    type.high = +std::numeric_limits<T>::max();
  }
  type.signature = signature_of<T>();
  return type;
}

/// The value's field must fit type_of<T>().
template <class T>
T convert(const Value& value) {
  if constexpr (kIsVector<T>) {
    T items;
    items.reserve(value.items.size());
    for (const Value& item : value.items) items.push_back(convert<typename T::value_type>(item));
    return items;
  } else if constexpr (kIsText<T>) {
    return T(value.text);
  } else if constexpr (std::is_floating_point_v<T>) {
    T unit = 1;
    for (int i = 0; i < value.decimals; ++i) unit *= 10;
    return static_cast<T>(value.number) / unit;
  } else if constexpr (std::is_same_v<T, char>) {
    return value.text.empty() ? static_cast<char>(value.number) : value.text.front();
  } else if constexpr (kIsInteger<T>) {
    return static_cast<T>(value.number);
  } else {
    static_assert(kIsParameter<T>,
                  "lockstep: a field's parameter must be an integer, a floating-point number, a std::string, "
                  "a std::string_view, or a std::vector of these");
  }
}

}  // namespace lockstep::detail
