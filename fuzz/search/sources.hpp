// The table of the search's sources of cases.
#pragma once

#include "fuzz/search/coverage.hpp"
#include "fuzz/search/scheduler.hpp"
#include "generators/generator.hpp"

namespace lockstep::fuzz {

struct TestCase {
  spec::Case input;  ///< empty if there is no spec
  std::string text;
  std::vector<std::string_view> mutations;  ///< that made it from an earlier case
  bool probed = false;  ///< its source has shown it to the user's validator and to the coverage builds
};

/// A list that keeps its buffers when it is emptied.
class CaseList {
 public:
  TestCase& add() {
    if (size_ == cases_.size()) cases_.emplace_back();
    cases_[size_].mutations.clear();
    cases_[size_].probed = false;
    return cases_[size_++];
  }
  void remove(size_t index) { std::swap(cases_[index], cases_[--size_]); }
  void clear() { size_ = 0; }
  size_t size() const { return size_; }
  TestCase& operator[](size_t index) { return cases_[index]; }

 private:
  std::vector<TestCase> cases_;
  size_t size_ = 0;
};

class Source {
 public:
  virtual ~Source() = default;
  virtual bool has_cases() { return true; }
  /// Adds at most that many cases, which the spec accepts.
  virtual void draw(size_t count, CaseList& out) = 0;
  /// Told of each case, from any source, that the user's validator accepted.
  virtual void accepted(const TestCase& /*test*/) {}
  /// Told of each case, from any source, on which no engine failed, with what one printed.
  virtual void passed(const TestCase& /*test*/, std::string_view /*output*/) {}
  /// Goes back to its first case.
  virtual void restart() {}
};

/// What a source is made with.
struct SourceContext {
  const WorkerContext& worker;
  Board::Source& counts;
  generators::Generator* generator;  ///< null if there is no spec
  Coverage& coverage;
};

struct SourceKind {
  enum class Bulk { small, large, full };

  std::string_view name;
  Claim claim;
  Bulk bulk = Bulk::small;
  /// How long its cases wait for the oracle, without a reference and with one.
  double oracle_seconds = 0.2;
  double beside_reference = 0.1;
  /// The sanitizers see its first cases, and its long ones, at once instead of as a sample.
  bool sanitized = false;
  /// Null if the setup or the options leave it out.
  std::unique_ptr<Source> (*make)(const SourceContext&);
};

std::span<const SourceKind> source_kinds();

/// A stored or generated text as a case in canonical form. False if only the narrowing rejects it; throws
/// spec::InputError if the problem itself does.
bool read_case(const Setup& setup, std::string text, const std::string& name, TestCase& out);

/// The same for a corpus's file, but what is wrong with it is a warning.
bool load_case(const Setup& setup, const std::filesystem::path& path, const Warn& warn, TestCase& out);

uint64_t next_generator_seed(const WorkerContext& worker);

}  // namespace lockstep::fuzz
