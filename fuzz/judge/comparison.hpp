// The ways to tell whether an output is right: by tokens, by a user's checker, or by a pair's own word.
#pragma once

#include "fuzz/judge/journal.hpp"

namespace lockstep::fuzz {

class Comparison {
 public:
  struct Result {
    enum class Kind { right, wrong, unknown };

    Kind kind = Kind::unknown;
    std::string detail;
    std::optional<runner::Difference> difference;
  };

  virtual ~Comparison() = default;
  /// There may be no answer.
  virtual Result compare(std::string_view input, const Answer& answer, std::string_view output) = 0;
  /// The same for an engine's output, where two trusted answers are only compared.
  virtual Result examine(std::string_view input, const Answer& answer, std::string_view output) {
    return compare(input, answer, output);
  }
  /// Why a trusted answer is itself no right output, if it is not.
  virtual std::optional<std::string> objection(std::string_view /*input*/, const Answer& /*answer*/) {
    return {};
  }
  /// Whether an output that was found wrong is found so again and again.
  virtual bool insists(std::string_view /*input*/, const Answer& /*answer*/, std::string_view /*output*/) {
    return true;
  }

  bool accepts(std::string_view input, const Answer& answer, std::string_view output) {
    return compare(input, answer, output).kind == Result::Kind::right;
  }
};

/// `alone` says that there is no trusted program, so that a checker must judge outputs on their own.
std::unique_ptr<Comparison> make_comparison(const Setup& setup, bool alone, Journal& journal);

/// What a pair prints. `calls` are those that led to a wrong result.
std::string pair_report(Comparison::Result::Kind kind);

}  // namespace lockstep::fuzz
