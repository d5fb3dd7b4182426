// The oracle and the reference: their answers, and whether one may be held against an engine.
#pragma once

#include "fuzz/judge/batch.hpp"
#include "fuzz/judge/comparison.hpp"
#include "spec/text.hpp"

namespace lockstep::fuzz {

class Trusted {
 public:
  Trusted(const Setup& setup, Journal& journal);

  bool any() const { return oracle_ || reference_answers(); }

  /// Begins a list of cases. The oracle gets this long for each, beyond its start-up; 0 leaves it out.
  void begin(std::span<const std::string_view> inputs, double oracle_seconds);
  /// The oracle's, or else the reference's. The indices must rise. It is valid until the next call.
  Answer& answer(size_t index);
  /// One case. It learns from what size on the oracle is too slow, and then goes to the reference.
  Answer answer(std::string_view input, double oracle_seconds);

  /// How a program under test, or the reference, is run.
  runner::RunOptions run_options();
  /// What the interactor gets as its answer file. Nothing if the oracle cannot tell.
  const std::optional<std::string>& answer_file(std::string_view input);
  /// Makes that the answer which is in hand.
  void file_answer(std::string_view input, const Answer& answer);

  /// The answer that stands once fresh processes, the sanitizers and the other program have had their say.
  /// `engine` failed against the first answer.
  std::variant<Answer, Undecided> vouch(std::string_view input, const Failure& failure,
                                        runner::Runner& engine, Comparison& comparison);
  /// The same for an interactor's rejection: what speaks against believing it.
  std::optional<Undecided> doubt_rejection(std::string_view input, const Failure& failure,
                                           Comparison& comparison);
  bool has_other_reference(size_t engine) { return reference_for(engine) != nullptr; }
  /// Whether a reference other than the engine itself breaks the same limit.
  bool reference_breaks(std::string_view input, const Failure& failure);

 private:
  struct Witness {
    Answer::Source source;
    runner::Runner runner;
    Batch batch;
    size_t longest_answered = 0;  ///< input, of those for which it printed something
    bool falls_silent = false;

    std::string name() const {
      return "the " + std::string(to_string(source)) + " " + runner.program().name();
    }
  };

  /// In a dialogue, only a checker has a use for what the reference leaves.
  bool reference_answers() const {
    return reference_ && (!setup_.interactor || (setup_.checker && !oracle_));
  }
  bool in_domain(std::string_view input);
  /// Whether every size, length and value is within a few steps of the simplest that the spec allows.
  bool is_smallest(std::string_view input);
  void ask_oracle(size_t index);
  void take(Witness& witness, std::string_view input, runner::Outcome& outcome);
  Witness* reference_for(size_t engine);

  runner::Outcome run_fresh(Witness& witness, std::string_view input, double seconds);
  Answer ask_fresh(Witness& witness, std::string_view input, double seconds);
  bool is_steady(Witness& witness, std::string_view input, const Answer& answer, Comparison& comparison);
  std::optional<Undecided> gives_up(Witness& witness, std::string_view input, const Answer& answer,
                                    std::string_view other, runner::Runner& rival);
  bool stops_short_when_smallest(Witness& witness, std::string_view input, runner::Runner& rival);
  void require_output(Witness& witness, std::string_view input);
  std::variant<Answer, Undecided> arbitrate(std::string_view input, const Answer& oracles,
                                            const Answer& references);
  std::optional<std::string> sanitizer_report(std::string_view input);

  const Setup& setup_;
  Journal& journal_;
  runner::RunOptions options_;
  std::optional<Witness> oracle_;
  std::optional<Witness> reference_;
  std::optional<runner::Runner> sanitized_oracle_;
  bool oracle_sanitizes_ = true;
  std::optional<spec::Reader> domain_reader_;
  spec::Case scratch_;

  std::span<const std::string_view> inputs_;
  double oracle_seconds_ = 0;
  Answer answer_;
  std::optional<std::string> filed_input_;
  std::optional<std::string> filed_answer_;
  bool needs_answer_file_ = false;  ///< one was given, and no oracle can make others
  int patient_waits_ = 2;           ///< left for an oracle that has not answered yet
  bool oracle_useless_ = false;     ///< it is too slow for the smallest cases
  size_t slow_from_ = SIZE_MAX;     ///< bytes of input
};

/// Whether a text has no token.
inline bool is_blank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

/// Whether a sanitizer build gets as far as the program's own code. If not, none is used again.
bool sanitizers_start(runner::Runner& program, const Setup& setup, const Journal& journal);

}  // namespace lockstep::fuzz
