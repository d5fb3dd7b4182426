#include "api/call.hpp"

#include <cxxabi.h>

#include <cstdlib>

#include "lockstep/pair.hpp"

namespace lockstep::api {

Thrown Thrown::at_hand() { return {std::current_exception(), abi::__cxa_current_exception_type()}; }

std::string Thrown::name() const {
  if (type == nullptr) return "nothing";
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr), std::free);
  return detail::type_name("T = " + std::string(name ? name.get() : type->name()) + ']');
}

std::string Thrown::text() const {
  try {
    if (exception) std::rethrow_exception(exception);
  } catch (const std::exception& error) {
    return name() + "(" + detail::text_literal(error.what(), '"') + ")";
  } catch (...) {
    return name();
  }
  return name();
}

bool Thrown::is_assertion() const {
  // Catch2, doctest and GoogleTest; RapidCheck; Boost.Test.
  constexpr std::string_view kNames[] = {"TestFailureException", "CaseResult", "execution_aborted"};
  return type != nullptr && std::ranges::any_of(kNames, [&](std::string_view name) {
           return std::string_view(type->name()).find(name) != std::string_view::npos;
         });
}

}  // namespace lockstep::api

std::string lockstep::thrown_by(const std::function<void()>& call) {
  try {
    call();
  } catch (...) {
    return api::Thrown::at_hand().name();
  }
  return api::Thrown().name();
}
