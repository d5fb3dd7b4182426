// A data structure and its naive model, run in step. docs/library.md is the guide.
#pragma once

#include "lockstep/detail/constructors.hpp"

namespace lockstep {

/// Compares an operation's results by `same(engine's, oracle's)`.
template <class Predicate>
detail::Comparator<Predicate> same_if(Predicate same) {
  return {std::move(same)};
}

/// Allows an absolute or relative error, also inside containers.
inline auto within(double tolerance) {
  return same_if([tolerance](const auto& a, const auto& b) { return detail::equal(a, b, tolerance); });
}

/// A Pair or an OfflinePair. Defining one throws nothing, so it may be a global; its first use throws
/// Error for a mistake in the spec or the handlers.
class AnyPair {
 public:
  /// Runs one input, in the judge's format, in this process. Returns the calls that led to a failure, or
  /// nothing if the sides agree.
  std::string run(std::string_view input) const;

 protected:
  friend struct Internals;
  explicit AnyPair(std::string spec) { definition_.spec = std::move(spec); }

  detail::Definition definition_;
};

/// Each operation of the spec goes to both sides, and their results are compared at once.
template <class Engine, class Oracle>
class Pair : public AnyPair {
 public:
  explicit Pair(std::string spec) : AnyPair(std::move(spec)) {
    definition_.engine_signature = detail::signature_of<Engine>();
    if constexpr (std::is_default_constructible_v<Engine> && std::is_default_constructible_v<Oracle>) {
      construct();
    }
  }

  /// Names the corpus. The default is the engine's type.
  Pair& named(std::string_view name) {
    definition_.name = name;
    return *this;
  }

  /// Passes these fields to both constructors. `Types` are needed only to choose among overloads.
  template <class... Types, detail::Text... Names>
  Pair& construct(const Names&... fields) {
    definition_.constructor_fields = {std::string(fields)...};
    if constexpr (sizeof...(Types) > 0 || sizeof...(Names) == 0) {
      definition_.engine = detail::typed_constructor<Engine, Types...>();
      definition_.oracle = detail::typed_constructor<Oracle, Types...>();
    } else {
      definition_.engine = detail::deduced_constructor<Engine>(std::index_sequence_for<Names...>());
      definition_.oracle = detail::deduced_constructor<Oracle>(std::index_sequence_for<Names...>());
    }
    return *this;
  }

  /// Passes the fields to two lambdas, each of which returns its side.
  template <class MakeEngine, class MakeOracle>
  Pair& construct(std::initializer_list<std::string_view> fields, MakeEngine engine, MakeOracle oracle) {
    definition_.constructor_fields = std::vector<std::string>(fields.begin(), fields.end());
    definition_.engine =
        detail::constructor_from<Engine>(engine, decltype(detail::all_parameters(&MakeEngine::operator()))());
    definition_.oracle =
        detail::constructor_from<Oracle>(oracle, decltype(detail::all_parameters(&MakeOracle::operator()))());
    return *this;
  }

  /// `handler(side, fields...)` performs the operation with this label on either side.
  template <class Handler, class Same = detail::Equality>
  Pair& on(std::string label, Handler handler, detail::Comparator<Same> comparator = {}) {
    return on(std::move(label), handler, handler, std::move(comparator));
  }

  /// The same, for sides with different interfaces.
  template <class OnEngine, class OnOracle, class Same = detail::Equality>
  Pair& on(std::string label, OnEngine engine, OnOracle oracle, detail::Comparator<Same> comparator = {}) {
    definition_.operations.push_back(
        detail::operation<Engine, Oracle>(std::move(label), engine, oracle, std::move(comparator)));
    return *this;
  }

  /// `holds(engine)` or `holds(engine, oracle)` must be true after construction and after each operation.
  template <class Predicate>
  Pair& invariant(std::string name, Predicate holds) {
    const auto erased = [holds](void* engine, [[maybe_unused]] void* oracle) -> bool {
      if constexpr (std::is_invocable_v<const Predicate&, Engine&, Oracle&>) {
        return holds(*static_cast<Engine*>(engine), *static_cast<Oracle*>(oracle));
      } else {
        return holds(*static_cast<Engine*>(engine));
      }
    };
    definition_.invariants.push_back({std::move(name), erased});
    return *this;
  }
};

/// Two functions of the whole case, for an engine that must see every operation before it answers.
class OfflinePair : public AnyPair {
 public:
  template <class Engine, class Oracle, class Same = detail::Equality>
  OfflinePair(std::string spec, Engine engine, Oracle oracle, detail::Comparator<Same> comparator = {})
      : AnyPair(std::move(spec)) {
    definition_.name = "offline";
    definition_.whole_case = [=](const Case& input, detail::Step& step) {
      step.side = "the oracle";
      const auto expected = oracle(input);
      step.side = "the engine";
      return detail::agree(engine(input), expected, comparator, step);
    };
  }

  /// Names the corpus.
  OfflinePair& named(std::string_view name) {
    definition_.name = name;
    return *this;
  }
};

struct CheckOptions {
  std::uint64_t cases = 20'000;
  std::uint64_t seed = 1;
  Size largest = Size::medium;
  /// Its cases are replayed first, and a failure is saved in it. The default is .lockstep/<name>.
  std::string corpus = {};
};

struct CheckResult {
  std::uint64_t replayed = 0;
  std::uint64_t generated = 0;
  /// The minimised case, its calls and where it is saved; empty if all is well.
  std::string failure;
  std::vector<std::string> warnings;

  explicit operator bool() const { return failure.empty(); }
};

/// Replays the corpus, then tries random cases. The pair runs in a forked process, so an abort, a
/// sanitizer report or a hang is also minimised and saved. Throws std::runtime_error if it cannot work.
CheckResult check(const AnyPair& pair, const CheckOptions& options = {});

/// The commands fuzz, minimise, replay, verify and report, for this pair. Returns the exit code.
/// `instrumented` says that the pair is compiled with -fsanitize-coverage=trace-pc.
int run_commands(int argc, const char* const* argv, const AnyPair& pair, bool instrumented = false);

/// Makes this process's libFuzzer mutate the pair's cases. A mistake in the pair ends the process.
void start_fuzzer(const AnyPair& pair);
/// Ignores an invalid input. On a failure, prints the calls and aborts.
void fuzz_one(const std::uint8_t* data, std::size_t size);

}  // namespace lockstep

/// Defines a program's entry point: the commands, or with LOCKSTEP_LIBFUZZER a libFuzzer target. The CMake
/// functions lockstep_add_program and lockstep_add_fuzzer set the two macros.
#if defined(LOCKSTEP_LIBFUZZER)
#define LOCKSTEP_MAIN(...)                                                            \
  extern "C" int LLVMFuzzerInitialize(int*, char***) {                                \
    ::lockstep::start_fuzzer(__VA_ARGS__);                                            \
    return 0;                                                                         \
  }                                                                                   \
  extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) { \
    ::lockstep::fuzz_one(data, size);                                                 \
    return 0;                                                                         \
  }
#elif defined(LOCKSTEP_TRACE_PC)
#define LOCKSTEP_MAIN(...) \
  int main(int argc, char** argv) { return ::lockstep::run_commands(argc, argv, (__VA_ARGS__), true); }
#else
#define LOCKSTEP_MAIN(...) \
  int main(int argc, char** argv) { return ::lockstep::run_commands(argc, argv, (__VA_ARGS__)); }
#endif
