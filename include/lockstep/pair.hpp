// A data structure and its naive model, run in step. docs/library.md is the guide.
#pragma once

#include "lockstep/detail/constructors.hpp"

namespace lockstep {

/// A Pair, an OfflinePair, `same` or `holds`. Defining one throws nothing, so it may be a global; its first
/// use throws Error for a mistake in the spec or the handlers.
class AnyPair {
 public:
  /// Runs one input, in the judge's format, in this process. Returns the calls that led to a failure, or
  /// nothing if the sides agree.
  std::string run(std::string_view input) const;
  /// The spec that its cases follow; one is made from the handlers if none was given.
  std::string spec() const;

 protected:
  friend struct Internals;
  explicit AnyPair(std::string spec) { definition_.spec = std::move(spec); }

  detail::Definition definition_;
};

/// Each operation goes to both sides, and their results are compared at once.
template <class Engine, class Oracle>
class Pair : public AnyPair {
 public:
  /// The arguments come from the handlers' parameters.
  Pair() : Pair("") { definition_.form = detail::Definition::Form::typed; }

  /// The arguments are the fields of the spec's operations.
  explicit Pair(std::string spec) : AnyPair(std::move(spec)) {
    definition_.signatures[detail::kEngine] = detail::signature_of<Engine>();
    definition_.signatures[detail::kOracle] = detail::signature_of<Oracle>();
    if constexpr (std::is_default_constructible_v<Engine> && std::is_default_constructible_v<Oracle>) {
      construct();
    }
  }

  /// Names the corpus. The default is the engine's type.
  Pair& named(std::string_view name) {
    definition_.name = name;
    return *this;
  }

  /// Passes these fields of the spec to both constructors. `Types` are needed only to choose among overloads.
  template <class... Types, detail::Text... Names>
  Pair& construct(const Names&... fields) {
    definition_.constructor_fields = {std::string(fields)...};
    if constexpr (sizeof...(Types) > 0 || sizeof...(Names) == 0) {
      return made_by(detail::typed_constructor<Engine, Types...>(),
                     detail::typed_constructor<Oracle, Types...>());
    } else {
      return made_by(detail::deduced_constructor<Engine>(std::index_sequence_for<Names...>()),
                     detail::deduced_constructor<Oracle>(std::index_sequence_for<Names...>()));
    }
  }

  /// Passes the fields to two lambdas, each of which returns its side.
  template <class MakeEngine, class MakeOracle>
  Pair& construct(std::initializer_list<std::string_view> fields, MakeEngine engine, MakeOracle oracle) {
    definition_.constructor_fields = std::vector<std::string>(fields.begin(), fields.end());
    return made_by(detail::constructor_from<Engine>(engine), detail::constructor_from<Oracle>(oracle));
  }

  /// With no spec: passes values of these types and domains. `between` implies its type.
  template <class... Types, std::derived_from<Domain> First, std::derived_from<Domain>... Rest>
  Pair& construct(const First& first, const Rest&... rest) {
    definition_.constructor_domains = {first, rest...};
    if constexpr (sizeof...(Types) > 0) {
      return construct<Types...>();
    } else {
      static_assert(
          requires { typename detail::List<typename First::Number, typename Rest::Number...>; },
          "lockstep: name the constructor's types, as in construct<std::string>(length(0, 9))");
      return construct<typename First::Number, typename Rest::Number...>();
    }
  }

  /// With no spec: each of two lambdas returns its side.
  template <detail::Function MakeEngine, detail::Function MakeOracle, std::derived_from<Domain>... Domains>
  Pair& construct(MakeEngine engine, MakeOracle oracle, const Domains&... domains) {
    definition_.constructor_domains = {domains...};
    return made_by(detail::constructor_from<Engine>(engine), detail::constructor_from<Oracle>(oracle), true);
  }

  /// `handler(side, arguments...)` performs the operation on either side.
  template <class Handler, detail::Option... Options>
  Pair& on(detail::Label label, Handler handler, const Options&... options) {
    add(std::move(label), handler, handler, options...);
    return *this;
  }

  /// The same with a handler, or a pointer to a member, for each side.
  template <class OnEngine, detail::Function OnOracle, detail::Option... Options>
  Pair& on(detail::Label label, OnEngine engine, OnOracle oracle, const Options&... options) {
    add(std::move(label), engine, oracle, options...).handlers = 2;
    return *this;
  }

  /// For results that may rightly differ: `check(engine, oracle, arguments...)` makes the calls, and returns
  /// whether all is well.
  template <class Check, detail::Option... Options>
  Pair& both(detail::Label label, Check check, const Options&... options) {
    definition_.operations.push_back(
        detail::check_operation<Engine, Oracle>(std::move(label), check, options...));
    return *this;
  }

  /// Adds copying, and assigning if the sides have it.
  Pair& copies() {
    built_in("copy", "$0", [](const auto& side) { return side; }).is_const = true;
    if constexpr (std::is_copy_assignable_v<Engine> && std::is_copy_assignable_v<Oracle>) {
      detail::Operation& assign = built_in(
          "copy_assign", "$0 = $1", [](auto& side, const auto& from) { side = from; }, other());
      assign.replaces_self = assign.parameters[0].may_be_self = true;
    }
    return *this;
  }

  /// The same for moving. An instance that was moved from is only destroyed.
  Pair& moves() {
    built_in("move", "std::move($0)", [](auto& side) { return std::move(side); }).consumes_self = true;
    if constexpr (std::is_move_assignable_v<Engine> && std::is_move_assignable_v<Oracle>)
      built_in(
          "move_assign", "$0 = std::move($1)", [](auto& side, auto& from) { side = std::move(from); },
          moved());
    return *this;
  }

  Pair& swaps() {
    built_in(
        "swap", "std::ranges::swap($0, $1)", [](auto& a, auto& b) { std::ranges::swap(a, b); }, other());
    return *this;
  }

  /// With a spec: an exception of these types, or of ones derived from them, is a result.
  template <class... Exceptions>
  Pair& may_throw() {
    (definition_.throwable.push_back(detail::is_at_hand<Exceptions>), ...);
    return *this;
  }

  /// With no spec: how often one line of a case may repeat a call; 0 for no loops.
  Pair& loops_up_to(std::size_t calls) {
    definition_.longest_loop = calls;
    return *this;
  }

  /// `holds(engine)` or `holds(engine, oracle)` must be true after construction and after each operation.
  template <class Predicate>
  Pair& invariant(detail::Label name, Predicate holds) {
    constexpr bool kSeesOracle = std::is_invocable_v<const Predicate&, Engine&, Oracle&>;
    const auto erased = [holds](void* engine, [[maybe_unused]] void* oracle) -> bool {
      if constexpr (std::is_invocable_v<const Predicate&, Engine&, Oracle&>) {
        return holds(*static_cast<Engine*>(engine), *static_cast<Oracle*>(oracle));
      } else {
        return std::invoke(holds, *static_cast<Engine*>(engine));
      }
    };
    definition_.invariants.push_back({std::move(name), erased, kSeesOracle});
    return *this;
  }

 private:
  Pair& made_by(detail::Constructor&& engine, detail::Constructor&& oracle, bool factories = false) {
    definition_.constructors[detail::kEngine] = std::move(engine);
    definition_.constructors[detail::kOracle] = std::move(oracle);
    definition_.has_factories = factories;
    return *this;
  }

  template <class OnEngine, class OnOracle, class... Options>
  detail::Operation& add(detail::Label label, OnEngine engine, OnOracle oracle, const Options&... options) {
    return definition_.operations.emplace_back(
        detail::Caller<Engine, Oracle, OnEngine, OnOracle, Options...>::operation(std::move(label), engine,
                                                                                  oracle, options...));
  }

  template <class Handler, class... Options>
  detail::Operation& built_in(const char* label, const char* spelling, Handler handler,
                              const Options&... options) {
    detail::Operation& operation = add({label, nullptr, 0}, handler, handler, options..., ignored());
    operation.spelling = spelling;
    return operation;
  }
};

/// What `same` and `holds` are.
class Functions : public AnyPair {
 public:
  /// Names the corpus. The default is made of the file's name and the parameters' types.
  Functions& named(std::string_view name) {
    definition_.name = name;
    return *this;
  }

 protected:
  Functions(detail::Definition::Form form, detail::Operation operation);
};

/// `same(engine, oracle, options...)`: two functions must return the same, and leave the same in what they
/// take by reference.
template <class Engine, class Oracle, class... Options>
struct same : Functions {  // NOLINT(readability-identifier-naming): it is used as a function
  same(Engine engine, Oracle oracle, const Options&... options, const char* file = __builtin_FILE(),
       int line = __builtin_LINE())
      : Functions(detail::Definition::Form::same,
                  detail::Caller<detail::NoSide, detail::NoSide, Engine, Oracle, Options...>::operation(
                      {"same", file, line}, engine, oracle, options...)) {}
};
template <class Engine, class Oracle, detail::Option... Options>
same(Engine, Oracle, Options...) -> same<Engine, Oracle, Options...>;

/// `holds(property, options...)`: a function must return true, or if it returns nothing, must not fail.
template <class Property, class... Options>
struct holds : Functions {  // NOLINT(readability-identifier-naming)
  explicit holds(Property property, const Options&... options, const char* file = __builtin_FILE(),
                 int line = __builtin_LINE())
      : Functions(detail::Definition::Form::holds, detail::check_operation<detail::NoSide, detail::NoSide>(
                                                       {"holds", file, line}, property, options...)) {}
};
template <class Property, detail::Option... Options>
holds(Property, Options...) -> holds<Property, Options...>;

/// The type of what a call throws, or "nothing". Printed failures use it.
std::string thrown_by(const std::function<void()>& call);

/// Two functions of the whole case, for an engine that must see every operation before it answers.
class OfflinePair : public AnyPair {
 public:
  template <class Engine, class Oracle, class Same = detail::Equality>
  OfflinePair(std::string spec, Engine engine, Oracle oracle, detail::Comparator<Same> comparator = {})
      : AnyPair(std::move(spec)) {
    definition_.name = "offline";
    definition_.whole_case = [=](const Case& input, detail::Step& step, bool oracle_alone) {
      *step.running = detail::Running::oracle;
      const auto expected = oracle(input);
      if (oracle_alone) return true;
      *step.running = detail::Running::engine;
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
