// Drafts a spec from a problem's statement and samples. See docs/drafts.md.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::draft {

/// A longer statement is refused. Saved pages are mostly scripts and styles, so their text has its own limit.
constexpr size_t kMostStatementBytes = size_t{2} << 20;
constexpr size_t kMostTextBytes = size_t{128} << 10;
/// Of all the samples' inputs together.
constexpr size_t kMostSampleBytes = size_t{1} << 20;

struct Sample {
  std::string name;
  std::string input;
  std::optional<std::string> answer;
};

struct Request {
  std::string name;             ///< the file's, for messages and as a hint of the format; may be "-"
  std::string statement;        ///< raw bytes; empty for samples alone
  std::vector<Sample> samples;  ///< besides the statement's
  /// Limits that are known from elsewhere. They take the place of the statement's.
  std::optional<double> seconds;
  std::optional<size_t> memory_bytes;
};

struct Draft {
  std::string spec;
  std::vector<std::string> unread;   ///< the sentences that the spec keeps as `# TODO`
  std::vector<std::string> guesses;  ///< what it marks with `# GUESS`
  std::vector<Sample> samples;       ///< the statement's and the request's, without repeats
  size_t accepted = 0;               ///< how many of them the spec accepts
  bool needs_checker = false;
  bool needs_interactor = false;

  bool complete() const { return unread.empty() && guesses.empty(); }
};

/// Throws std::runtime_error, naming the cause, if the input is unreadable or past a limit, or if no layout
/// fits the samples.
Draft make(const Request& request);

/// The samples that a statement shows. Throws as `make` does for an unreadable or oversized one.
std::vector<Sample> samples_in(const std::string& name, std::string_view statement);

}  // namespace lockstep::draft
