#pragma once

#include "fuzz/judge/judgement.hpp"

namespace lockstep::fuzz {

/// Where a case came from.
struct Origin {
  std::string source;                  ///< a search's source, or a command's own word
  std::vector<std::string> mutations;  ///< that made it from a case of that source, in order
};

struct Finding {
  std::string input;
  Failure failure;
  std::string engine;  ///< its name
  std::string build;
  /// Findings of one engine with equal causes are taken to show one bug.
  std::string cause;
  size_t query_line = 0;  ///< the input's line, from 1, whose answer differs; 0 if unknown
  size_t original_lines = 0;
  size_t evaluations = 0;
  bool minimal = false;    ///< the minimiser ran to its end, and no smaller case is known
  bool cut_short = false;  ///< more time might make it smaller; this is not saved
  uint64_t cases = 0;      ///< judged before it was found
  double seconds = 0;
  uint64_t seed = 0;
  Origin origin;  ///< of the case before it was minimised
  std::string spec_hash;
  std::string replay;  ///< a command line

  std::string path;        ///< of its .in file, once saved
  std::string save_error;  ///< why it could not be saved
};

/// The record that a corpus keeps beside a finding's .in and .ans files. Program output in it is
/// printable and cut short.
std::string to_record(const Finding& finding);
/// Without the input and the answer. Throws std::runtime_error if the record is damaged.
Finding from_record(std::string_view text);

/// XXH3-64, in 16 hex digits.
std::string content_id(std::string_view text);
/// Quotes a word for a shell, if it needs it.
std::string shell_word(std::string_view word);
/// " --name value", in a form that the command line reads back.
std::string shell_option(std::string_view name, std::string_view value);
std::string_view version();

}  // namespace lockstep::fuzz
