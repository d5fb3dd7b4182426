// What to run: a source file, an executable, a command line or a function of this process.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runner/outcome.hpp"

namespace lockstep::runner {

enum class Variant {
  plain,      // as a judge builds it; limits are judged on this one alone
  coverage,   // counts the edges of C and C++ code
  sanitized,  // ASan, UBSan and the standard library's assertions
  ordinary,   // the plain one without lockstep's support, whose traces in memory undefined behaviour can meet
  poisoned,   // unoptimised, with a pattern in every variable and heap block that has not been set
};
inline constexpr std::size_t kVariantCount = 5;

struct BuildOptions {
  std::string cxx;       // the C++ compiler's command line; empty means g++
  std::string cxxflags;  // split into words, and given after lockstep's own flags
  std::string folder;    // for source text: where its includes are looked for, as if it were a file there
  std::vector<std::string> companions;  // further C, C++ or Java sources of the program, by absolute path
};

// what() names the program and ends with output(), the compiler's own words.
class CompileError : public std::runtime_error {
 public:
  CompileError(const std::string& program, const std::string& output);
  std::string_view output() const { return what() + output_offset_; }

 private:
  std::size_t output_offset_;
};

// Appends the answer for `in` to `out`, which starts empty.
using Function = std::function<void(std::string_view in, std::string& out)>;

// Says how a run would end, and starts no process.
struct ModelRun {
  std::string_view input;
  Limits limits;
  Variant variant;
  std::vector<std::string> args;
};
using Model = std::function<Outcome(const ModelRun&)>;

struct Recipe;

// Copies share one state, and all of them may be used from any thread and after a fork. A source file
// is read once, when the Program is made, so editing it later changes none of its variants.
class Program {
 public:
  // A source file, an executable, or a command line (split into words, never given to a shell).
  // Throws std::runtime_error if there is no such thing. Builds nothing.
  static Program from_argument(const std::string& text, const BuildOptions& options = {});
  // Source text in the language of `name`'s extension, or in C++ if it has none.
  static Program from_source(const std::string& name, std::string_view text,
                             const BuildOptions& options = {});
  // The function runs in a forked child of whoever runs it. `instrumented` says that its code is
  // compiled with -fsanitize-coverage=trace-pc; the lockstep_runner target adds the link flag.
  static Program from_function(const std::string& name, Function function, bool instrumented = false);
  // A stand-in for simulations. It has a plain and a sanitized variant.
  static Program from_model(const std::string& name, Model model);

  const std::string& name() const;
  // The absolute path of the user's source file; empty when there is none.
  const std::string& source_path() const;
  std::string_view source_text() const;
  bool is_function() const;

  bool supports(Variant variant) const;
  // Waits until the variant is in the cache. Throws CompileError or Interrupted.
  void build(Variant variant = Variant::plain) const;
  // Whether build() would return at once. Sees builds of other processes; costs a few microseconds.
  bool ready(Variant variant) const;
  // Why a BackgroundBuild gave up on the variant, in any process forked since the Program was made.
  std::optional<std::string> failure(Variant variant) const;
  // 16 hex digits that change with the source, its includes, the compiler and the flags. Builds the
  // plain variant if need be.
  std::string build_id() const;
  // The same for two programs that build to the same code: of a C or C++ executable, or else of the source.
  std::string code_id() const;

  // For the rest of runner/.
  Recipe& recipe() const { return *recipe_; }

 private:
  explicit Program(std::shared_ptr<Recipe> recipe) : recipe_(std::move(recipe)) {}
  std::shared_ptr<Recipe> recipe_;
};

struct BuildJob {
  Program program;
  Variant variant = Variant::plain;
};

// Builds on all cores, skipping unsupported variants, and throws the first job's error. No thread is
// left when it returns.
void build_all(const std::vector<BuildJob>& jobs);

// Builds the jobs in order, and then any precompiled header that the next edit will want, in a child
// process of low priority. Poll Program::ready() and Program::failure(). The destructor ends the
// work. It starts no thread in this process, so forking stays safe, and a forked copy's destructor does
// nothing.
class BackgroundBuild {
 public:
  explicit BackgroundBuild(const std::vector<BuildJob>& jobs);
  ~BackgroundBuild();
  BackgroundBuild(const BackgroundBuild&) = delete;
  BackgroundBuild& operator=(const BackgroundBuild&) = delete;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::runner
