// Pairs, tuples and aggregates, taken apart.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

namespace lockstep::detail {

template <class T>
concept HasTupleSize = requires {
  std::tuple_size<T>::value;
};

/// Becomes any member. As a const&&, it gives way to a member's own converting constructor.
template <std::size_t>
struct AnyMember {
  template <class T>
  operator T() const&&;  // NOLINT(google-explicit-constructor)
};

template <class T>
struct AnyBase {
  template <class Base, std::enable_if_t<std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>, int> = 0>
  operator Base() const&&;  // NOLINT(google-explicit-constructor)
};

constexpr std::size_t kMostMembers = 8;

/// Braces round each initialiser keep a built-in array from counting as several members.
template <class T>
constexpr bool takes_braces(std::size_t count) {
  constexpr bool kTakes[] = {false, true, requires {T{{}, {}};
}
, requires { T{{}, {}, {}}; }
, requires { T{{}, {}, {}, {}}; }
, requires { T{{}, {}, {}, {}, {}}; }
, requires { T{{}, {}, {}, {}, {}, {}}; }
, requires { T{{}, {}, {}, {}, {}, {}, {}}; }
, requires { T{{}, {}, {}, {}, {}, {}, {}, {}}; }
};  // namespace lockstep::detail
return count <= kMostMembers && (kTakes[count] || !std::is_default_constructible_v<T>);
}

/// Of an aggregate with up to kMostMembers, no base and no built-in array; else 0.
template <class T, std::size_t kCount = kMostMembers + 1>
constexpr std::size_t member_count() {
  if constexpr (kCount == 0 || !std::is_class_v<T> || !std::is_aggregate_v<T>) {
    return 0;
  } else if constexpr ([]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
                         return requires { T{AnyMember<kIndex>()...}; };
                       }(std::make_index_sequence<kCount>())) {
    constexpr bool kDerives = requires { T{AnyBase<T>()}; };
    return takes_braces<T>(kCount) && !kDerives ? kCount : 0;
  } else {
    return member_count<T, kCount - 1>();
  }
}

template <class T>
concept Record = HasTupleSize<T> || member_count<T>()
> 0;

/// References to a record's members.
template <class T>
auto members_of(const T& record) {
  if constexpr (HasTupleSize<T>) {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      using std::get;
      return std::tuple<decltype(get<kIndex>(record))...>(get<kIndex>(record)...);
    }
    (std::make_index_sequence<std::tuple_size_v<T>>());
  }
#define LOCKSTEP_MEMBERS(count, ...)                 \
  else if constexpr (member_count<T>() == (count)) { \
    const auto& [__VA_ARGS__] = record;              \
    return std::tie(__VA_ARGS__);                    \
  }
  LOCKSTEP_MEMBERS(1, a)
  LOCKSTEP_MEMBERS(2, a, b)
  LOCKSTEP_MEMBERS(3, a, b, c)
  LOCKSTEP_MEMBERS(4, a, b, c, d)
  LOCKSTEP_MEMBERS(5, a, b, c, d, e)
  LOCKSTEP_MEMBERS(6, a, b, c, d, e, f)
  LOCKSTEP_MEMBERS(7, a, b, c, d, e, f, g)
  LOCKSTEP_MEMBERS(8, a, b, c, d, e, f, g, h)
#undef LOCKSTEP_MEMBERS
}

template <class... Types>
struct List {
  static constexpr std::size_t kSize = sizeof...(Types);

  template <class... Others>
  constexpr List<Types..., Others...> operator+(List<Others...> /*others*/) const {
    return {};
  }
};

template <class... References>
List<std::remove_cvref_t<References>...> plain_types(const std::tuple<References...>&);

template <class T>
using MemberTypes = decltype(detail::plain_types(detail::members_of(std::declval<const T&>())));

}  // namespace lockstep::detail
