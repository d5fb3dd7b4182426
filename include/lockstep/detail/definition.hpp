// A pair with its types erased.
#pragma once

#include <functional>
#include <memory>

#include "lockstep/case.hpp"
#include "lockstep/options.hpp"

namespace lockstep::detail {

constexpr int kEngine = 0;
constexpr int kOracle = 1;

/// Whose code is running.
enum class Running : char { engine, oracle, comparator, invariant, both };

/// One call to both sides.
struct Step {
  static constexpr int kReturned = -1;

  double tolerance = 0;
  bool recording = false;
  bool is_typed = false;  ///< the pair has no spec
  Running* running = nullptr;
  /// Set when recording, unless the call returns nothing.
  Shown results[2];
  bool needs_equal = false;  ///< EXPECT_EQ would not compile on them
  int compared = kReturned;  ///< or the argument that the sides have changed differently
  /// The instances or the handle that the call has returned, by side.
  std::vector<std::shared_ptr<void>> made[2];
};

/// A name, and where it is written.
struct Label {
  template <class T, std::enable_if_t<std::is_constructible_v<std::string, const T&>, int> = 0>
  // NOLINTNEXTLINE(google-explicit-constructor)
  Label(const T& text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : text(text), file(file), line(line) {}

  std::string text;
  const char* file;
  int line;
};

struct Parameter {
  enum class Role { value, index, instance, handle };

  Role role = Role::value;
  Domain domain;
  std::function<Int(void* oracle)> size;  ///< of an index
  std::string_view handles;               ///< the kind's signature
  bool is_narrowed = false;               ///< an option speaks of it
  bool is_consumed = false;
  bool is_mutable = false;  ///< the call may change it
  bool is_moved = false;
  bool is_span = false;
  bool may_be_self = false;
};

struct HandleKind {
  std::string_view signature;
  HandleUse use = HandleUse::given;
  /// Whether two of the oracle's handles are the same; null if they have no ==.
  bool (*same)(const void*, const void*) = nullptr;
};

struct Operation {
  enum class Yield { nothing, value, instances, handle, optional_handle };

  Label label{""};
  std::vector<Type> types[2];
  std::vector<Parameter> parameters;
  /// Whether the sides agree. Either may be null, and the other then runs alone.
  std::function<bool(void* engine, void* oracle, const Value*, Step&)> run;
  std::function<bool(void* oracle, const Value*)> allows;
  Yield yield = Yield::nothing;
  std::size_t instances = 0;  ///< how many it returns
  std::vector<HandleKind> handles;
  std::string mistake;
  bool compares = false;  ///< its results
  bool ignores = false;
  bool compares_pointers = false;
  bool is_const = false;
  bool sees_both = false;
  bool replaces_self = false;  ///< its handles lapse
  bool consumes_self = false;

  // For a printed failure.
  int handlers = 1;
  bool reads_member = false;
  int comparator = -1;   ///< its place among the options
  std::string spelling;  ///< if set, the call, with $0 for the side and $1 for the other
};

struct Constructor {
  std::vector<Type> types;
  std::function<std::shared_ptr<void>(const Value*)> make;
};

struct Invariant {
  Label name;
  std::function<bool(void* engine, void* oracle)> holds;
  bool sees_oracle = false;
};

struct Definition {
  enum class Form { spec, typed, same, holds };

  Form form = Form::spec;
  std::string spec;
  std::string name;
  std::string_view signatures[2];
  std::vector<std::string> constructor_fields;
  std::vector<Domain> constructor_domains;
  Constructor constructors[2];
  bool has_factories = false;
  std::vector<Operation> operations;
  std::vector<Invariant> invariants;
  /// Each says whether the exception at hand is of a type that may be thrown.
  std::vector<bool (*)()> throwable;
  std::size_t longest_loop = 20'000;
  /// Of an offline pair, which has none of the above but a spec and a name.
  std::function<bool(const Case&, Step&, bool oracle_alone)> whole_case;
};

}  // namespace lockstep::detail
