// s matches "PATTERN".
#include "spec/automaton.hpp"
#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"

namespace lockstep::spec {
namespace {

class PatternRule : public CopyableRule<PatternRule> {
 public:
  PatternRule(const Field& field, const Term& pattern)
      : field_(field.id), automaton_(std::make_shared<Automaton>(pattern)) {
    // The states that can end in exactly k more characters come round again as k grows.
    std::map<std::vector<bool>, size_t> seen;
    for (std::vector<bool> states = automaton_->accepts; seen.emplace(states, ends_.size()).second;
         period_start_ = seen.count(states) > 0 ? seen[states] : 0) {
      if (ends_.size() == kMaxPatternStates)
        throw SpecError(pattern.at, "the lengths that this pattern allows are too irregular");
      ends_.push_back(states);
      for (size_t state = 0; state < states.size(); ++state)
        states[state] = std::any_of(field.alphabet.begin(), field.alphabet.end(),
                                    [&](char c) { return ends_.back()[automaton_->after(state, c)]; });
    }
  }

  void imply(Spec& spec) const override {
    Range lengths = kNoValues;
    for (size_t length = 0; length < ends_.size(); ++length) {
      if (ends_[length][Automaton::kStart])
        lengths.cover({length, length < period_start_ ? Int{length} : kInfinity});
    }
    spec.slot_ranges[field_].intersect(lengths);
  }

  bool apply(Walk& walk, int /*site*/) override {
    const std::string_view text = walk.text(walk.texts[field_]);
    uint16_t state = Automaton::kStart;
    for (stop_ = 0;
         stop_ < text.size() && (state = automaton_->after(state, text[stop_])) != Automaton::kDead;)
      ++stop_;
    return automaton_->accepts[state];
  }

  std::string explain(Walk& walk, int /*site*/) override {
    return stop_ == walk.slots[field_] ? "it ends too soon"
                                       : "it goes wrong at position " + std::to_string(stop_);
  }

  void fit_length(const Range& range, Int& length) const override {
    for (Int step = 0; step <= ends_.size(); ++step) {
      for (const Int candidate : {length - step, length + step}) {
        if (!range.contains(candidate) || !ending_in(static_cast<size_t>(candidate))[Automaton::kStart])
          continue;
        length = candidate;
        return;
      }
    }
  }

  void shape(Walk& walk, int /*site*/, char* text, size_t length) override {
    const std::string& alphabet = walk.spec.fields[field_].alphabet;
    uint16_t state = Automaton::kStart;
    for (size_t i = 0; i < length; state = automaton_->after(state, text[i++])) {
      const std::vector<bool>& good = ending_in(length - 1 - i);
      if (good[automaton_->after(state, text[i])]) continue;
      const size_t first = walk.invented ? walk.random.below(alphabet.size()) : 0;
      for (size_t k = 0; k < alphabet.size() && !good[automaton_->after(state, text[i])]; ++k)
        text[i] = alphabet[(first + k) % alphabet.size()];
    }
  }

 private:
  const std::vector<bool>& ending_in(size_t length) const {
    return ends_[length < ends_.size()
                     ? length
                     : period_start_ + (length - period_start_) % (ends_.size() - period_start_)];
  }

  int field_;
  std::shared_ptr<const Automaton> automaton_;
  std::vector<std::vector<bool>> ends_;
  size_t period_start_ = 0;
  size_t stop_ = 0;
};

}  // namespace

void type_by_pattern(Binder& binder, const Placement& placement) {
  Condition characters = placement.condition;
  characters.characters = Automaton(characters.terms[1]).characters;
  const Field& field = binder.spec.fields[binder.field(characters.terms[0], placement.line)];
  if (field.characters[' '] && characters.terms[1].word.find('.') != std::string::npos)
    characters.characters.set(' ');
  bind_characters(binder,
                  {characters, placement.written_on, placement.lone, placement.line, placement.origin});
}

void bind_pattern(Binder& binder, const Placement& placement) {
  Field& field = binder.spec.fields[binder.field(placement.condition.terms[0], placement.line)];
  if (field.type != &kString)
    throw SpecError(placement.condition.at, "a subtask or --where cannot change the type of " + field.name);
  field.checks.hooks.push_back(
      {binder.add_rule(PatternRule(field, placement.condition.terms[1])), 0, placement.origin});
  field.is_patterned = true;
  binder.note(placement);
}

}  // namespace lockstep::spec
