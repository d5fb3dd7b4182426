// libFuzzer's custom mutator and crossover, over cases in the judge's format.
#pragma once

#include <functional>

#include "generators/generator.hpp"
#include "generators/mutator.hpp"
#include "generators/ration.hpp"
#include "spec/text.hpp"

namespace lockstep::generators {

/// While one exists, it serves this process's LLVMFuzzerCustomMutator and LLVMFuzzerCustomCrossOver.
/// It keeps a reference to the spec.
class TextMutator {
 public:
  explicit TextMutator(const spec::Spec& spec);
  ~TextMutator();
  TextMutator(const TextMutator&) = delete;
  TextMutator& operator=(const TextMutator&) = delete;

  /// A valid case of at most `limit` bytes, made from the text, or afresh if that is not valid. Empty
  /// if none fits.
  std::string_view mutate(std::string_view text, size_t limit, uint64_t seed);
  std::string_view cross(std::string_view text, std::string_view other, size_t limit, uint64_t seed);
  /// The text as a case, until the next call; null if it is invalid. The text just made is not read again.
  const Case* case_of(std::string_view text) { return load(text) ? &case_ : nullptr; }

  /// Whether this is the case just made, which spares reading it back.
  bool made(std::string_view text) const { return !text.empty() && text == text_; }

  /// Of the case just made: whether it came from `inject`, and else the mutations since a case that libFuzzer
  /// kept.
  bool injected() const { return injected_; }
  const std::vector<std::string_view>& mutations() const { return mutations_; }

  /// No case is made longer than this, unless it was so already.
  size_t largest_grown = SIZE_MAX;
  /// If set, is asked before each mutation for a case to hand to libFuzzer as it is.
  std::function<bool(std::string& text)> inject;
  /// If set, gives two integers that the target has lately compared, for a mutation to make one the other.
  std::function<std::optional<std::pair<Int, Int>>(Random&)> compared;

 private:
  bool load(std::string_view text);
  std::string_view change(Random& random);
  bool print_within(size_t limit);

  const spec::Spec& spec_;
  spec::Reader reader_;
  Generator generator_;
  Mutator mutator_;
  Ration ration_;
  Case case_;
  Case other_;
  std::string text_;  ///< case_'s, or empty
  bool injected_ = false;
  std::vector<std::string_view> mutations_;
};

}  // namespace lockstep::generators
