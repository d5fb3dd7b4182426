// What checkers and interactors have in common: the files that they are given, and what their ending means.
#pragma once

#include <optional>

#include "runner/keeper.hpp"
#include "runner/runner.hpp"

namespace lockstep::runner {

inline constexpr Limits kToolLimits{
    .cpu_seconds = 30, .memory_bytes = std::uint64_t{2} << 30, .output_bytes = 1 << 30};
inline constexpr int kKattisAccepted = 42;

// "the ROLE NAME failed (HOW)", and its own words.
std::string tool_failure(std::string_view role, const Program& program, const Outcome& outcome,
                         const std::string& note = "");

class Jury {
 public:
  struct Word {
    Status status;  // ok, rejected or jury_failed
    std::string message;
  };

  Jury(std::string_view role, Program program, const Convention& convention);

  // In a folder of its own.
  std::string path(const std::string& file) const { return folder_.scratch() + "/" + file; }
  Words arguments() const;
  // Where a testlib checker reads the output, and a testlib interactor writes what a checker is to read.
  std::string output_path() const { return path("output"); }
  void prepare(std::string_view input, std::string_view answer);
  // Of a run that has ended.
  Word word_of(const Outcome& outcome) const;

 private:
  Word testlib_word(const Outcome& outcome) const;
  Word kattis_word(const Outcome& outcome) const;
  Word failed(const Outcome& outcome, const std::string& note) const;

  std::string_view role_;
  Program program_;
  Convention convention_;
  Keeper folder_{Keeper::Setup{}};
  std::optional<std::string> answer_;  // that the file holds
};

}  // namespace lockstep::runner
