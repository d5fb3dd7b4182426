// Numbers, cases and findings, for people.
#pragma once

#include <string>

#include "fuzz/findings/finding.hpp"

namespace lockstep::cli {

/// 1,204
std::string grouped(uint64_t number);
/// "1 case", "1,204 cases"
std::string counted(uint64_t number, std::string_view noun);
/// "0.1 s", "12 s", "3 min 20 s", "8 h 5 min"
std::string duration(double seconds);
enum class Ink { bad = 31, good = 32, mark = 33 };
/// Whether stdout is a terminal that takes colour.
bool shows_colour();
std::string painted(Ink ink, std::string_view text, bool colour = shows_colour());
/// Indented, safe for a terminal, and abridged if it is long. `remark` is put beside line `marked`, from 1.
std::string excerpt(std::string_view text, size_t marked = 0, const std::string& remark = {},
                    bool colour = false);
/// "wrong answer", "crash (SIGSEGV)"
std::string headline(const fuzz::Failure& failure);
/// The case, both answers and any report.
std::string describe(const fuzz::Finding& finding, bool colour);

/// One line on stderr that is rewritten in place on a terminal; in a log, a plain line now and then.
class StatusLine {
 public:
  StatusLine();
  ~StatusLine() { clear(); }
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  void show(const std::string& text);
  /// Any other output to the terminal calls this first.
  static void clear();

 private:
  double started_;
  double next_;
};

}  // namespace lockstep::cli
