// One call in progress, and the objects that it touches.
#pragma once

#include <array>
#include <typeinfo>

#include "lockstep/detail/definition.hpp"

namespace lockstep::api {

/// Something that each side has its own of.
struct Object {
  std::array<std::shared_ptr<void>, 2> sides;
  int number = 0;  ///< from 1, for its name in a printed failure
};

struct Handle : Object {
  std::string_view kind;
  bool has_lapsed = false;
};

struct Instance : Object {
  std::vector<Handle> handles;
};

struct Call {
  const detail::Operation& operation;
  Instance* self = nullptr;
  detail::Value* values = nullptr;
  const std::vector<Object*>* objects = nullptr;  ///< by parameter, if any is an instance or a handle
  bool in_loop = false;
  int next_instance = 0;
  int next_handle = 0;
};

/// An exception that has left a side.
struct Thrown {
  std::exception_ptr exception;
  const std::type_info* type = nullptr;
  bool is_result = false;

  explicit operator bool() const { return type != nullptr; }
  std::string name() const;
  /// Its type and its message.
  std::string text() const;
  /// Whether a test framework threw it, for a failed assertion.
  bool is_assertion() const;
  /// To be called in a handler.
  static Thrown at_hand();
};

}  // namespace lockstep::api
