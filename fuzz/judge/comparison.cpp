#include "fuzz/judge/comparison.hpp"

namespace lockstep::fuzz {
namespace {

using ResultKind = Comparison::Result::Kind;

class ByTokens : public Comparison {
 public:
  explicit ByTokens(const runner::Matching& matching) : matching_(matching) {}

  Result compare(std::string_view /*input*/, const Answer& answer, std::string_view output) override {
    if (!answer) return {};
    auto difference = runner::compare_tokens(answer.text, output, matching_);
    return {difference ? ResultKind::wrong : ResultKind::right, "", std::move(difference)};
  }

 private:
  runner::Matching matching_;
};

class ByChecker : public Comparison {
 public:
  ByChecker(const Setup& setup, const runner::Program& program, bool alone, Journal& journal)
      : clock_(setup.clock),
        tally_(*setup.tally),
        tokens_(setup.matching),
        program_(program),
        checker_(program, setup.convention),
        alone_(alone),
        interactive_(setup.interactor.has_value()),
        is_untried_(setup.introspects),
        journal_(journal) {}

  /// An output that matches the answer stands or falls with it.
  Result compare(std::string_view input, const Answer& answer, std::string_view output) override {
    if (!answer && alone_ && std::exchange(is_untried_, false)) try_alone(input);
    if (!answer) return alone_ ? check(input, output, output) : Result{};
    return tokens_.accepts(input, answer, output) ? Result{ResultKind::right}
                                                  : check(input, answer.text, output);
  }

  /// An interactor's answer file is not put to the checker, so to match it shows nothing.
  Result examine(std::string_view input, const Answer& answer, std::string_view output) override {
    return interactive_ && answer ? check(input, answer.text, output) : compare(input, answer, output);
  }

  std::optional<std::string> objection(std::string_view input, const Answer& answer) override {
    Result result = check(input, answer.text, answer.text);
    return result.kind == ResultKind::right ? std::nullopt : std::optional(std::move(result.detail));
  }

  bool insists(std::string_view input, const Answer& answer, std::string_view output) override {
    constexpr int kMostRuns = 12;
    const Timer timer(clock_, 0.03);
    for (int runs = 0; runs < kMostRuns && !timer.expired(); ++runs) {
      if (accepts(input, answer, output)) return false;
    }
    return true;
  }

 private:
  /// With nothing trusted, an output is its own ANSWER. A checker that only compares the two would pass all.
  void try_alone(std::string_view input) {
    const auto accepts = [&](std::string_view expected, std::string_view output) {
      try {
        return checker_.check(input, expected, output).accepted;
      } catch (const runner::ToolError&) {
        return false;
      }
    };
    journal_.wait_for("checker", program_);
    for (const auto& [junk, other] :
         {std::pair{"some junk\n", "other words\n"}, {"-918273645\n", "546372819\n"}}) {
      if (!accepts(junk, junk)) continue;
      if (accepts(other, junk))
        return journal_.warn("the checker " + program_.name() + " also accepts junk as an output");
      const std::string why =
          "the checker " + program_.name() +
          " only compares an output with the jury's answer, and there is none; give --oracle or "
          "--reference, or make it test the output itself";
      // Other files may have answers beside them.
      journal_.file.empty() ? journal_.raise({Doubt::checker_failed, why}, input) : journal_.warn(why);
      alone_ = false;
      return;
    }
  }

  Result check(std::string_view input, std::string_view expected, std::string_view output) {
    journal_.wait_for("checker", program_);
    try {
      runner::Ruling ruling = checker_.check(input, expected, output);
      ++tally_.rulings;
      return {ruling.accepted ? ResultKind::right : ResultKind::wrong, std::move(ruling.message)};
    } catch (const runner::ToolError& error) {
      constexpr size_t kShown = 200;
      const std::string shown(output.substr(0, std::min(kShown, output.find_last_not_of(" \r\n") + 1)));
      journal_.raise(
          {Doubt::checker_failed,
           error.what() + ("\nthe output that it was given: " + (shown.empty() ? "(nothing)" : shown)) +
               (output.size() > kShown ? " ..." : "")},
          input);
      throw;
    }
  }

  Clock clock_;
  Tally& tally_;
  ByTokens tokens_;
  runner::Program program_;
  runner::Checker checker_;
  bool alone_;
  bool interactive_;
  bool is_untried_;
  Journal& journal_;
};

class ByPair : public Comparison {
 public:
  Result compare(std::string_view /*input*/, const Answer& /*answer*/, std::string_view output) override {
    if (output.empty()) return {ResultKind::right};
    return {static_cast<ResultKind>(output[0])};
  }
};

}  // namespace

std::unique_ptr<Comparison> make_comparison(const Setup& setup, bool alone, Journal& journal) {
  if (setup.pair_calls) return std::make_unique<ByPair>();
  if (setup.checker) return std::make_unique<ByChecker>(setup, *setup.checker, alone, journal);
  return std::make_unique<ByTokens>(setup.matching);
}

std::string pair_report(ResultKind kind) {
  return kind == ResultKind::right ? "" : std::string(1, static_cast<char>(kind));
}

}  // namespace lockstep::fuzz
