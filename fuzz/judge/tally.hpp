// The counts of one command's judgements. They lie in memory that its processes share.
#pragma once

#include <array>

#include "fuzz/judge/judgement.hpp"
#include "fuzz/shared.hpp"

namespace lockstep::fuzz {

/// A text that the first writer sets, and that is cut to fit.
class FirstText {
 public:
  /// True for one caller only, which then calls set().
  bool claim() { return !claimed_.exchange(true); }
  void set(std::string_view text);
  void offer(std::string_view text) { claim() ? set(text) : void(); }
  bool claimed() const { return claimed_; }
  std::string text() const { return {text_.data(), size_}; }

 private:
  std::atomic<bool> claimed_{false};
  std::atomic<size_t> size_{0};
  std::array<char, 4000> text_{};
};

struct Tally {
  /// Distinct cases are counted up to here.
  static constexpr uint64_t kManyDistinct = 200;

  Count cases{0};
  Count compared{0};  ///< with a trusted answer
  Count checked{0};   ///< by a checker or an interactor alone
  Count rulings{0};   ///< of the checker, on engines' outputs and trusted answers
  std::array<Count, kCheckCount> introspected{};
  Count sanitized{0};
  Count rejected{0};  ///< by the user's validator; these are no cases
  Count distinct{0};
  Count largest_lines{0};
  Count largest_compared_lines{0};
  std::array<Count, kDoubtCount> undecided{};
  std::array<FirstText, kDoubtCount> doubts;  ///< the first of each, with its case

  std::atomic<bool> printed{false};           ///< some answer, or some output that had none, was not empty
  std::atomic<bool> left_for_checker{false};  ///< by an interactor, though there is none
  std::atomic<bool> sanitizers_down{false};
  FirstText wrote;  ///< "the oracle a.cpp wrote the file a.out"
  FirstText validator_crash;

  void count(std::string_view input, const Answer& answer, const Judgement& judgement);
  bool has(Doubt doubt) const { return doubts[static_cast<size_t>(doubt)].claimed(); }
  /// The weightiest doubt that keeps the command from passing.
  std::optional<Doubt> unresolved() const;
  std::string text_of(Doubt doubt) const { return doubts[static_cast<size_t>(doubt)].text(); }
  /// Of the compared cases, about how many have the commonest answer, by its hash.
  uint64_t commonest_answer() const;
  /// Whether this is the first time that any process asks about this topic.
  bool is_news(std::string_view topic);

 private:
  std::array<std::atomic<bool>, 4096> inputs_{};
  std::array<Count, 64> answers_{};
  std::array<std::atomic<size_t>, 64> topics_{};
};

}  // namespace lockstep::fuzz
