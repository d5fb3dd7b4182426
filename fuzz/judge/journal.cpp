#include "fuzz/judge/journal.hpp"

#include <fmt/format.h>

#include "fuzz/store/corpus.hpp"

namespace lockstep::fuzz {

std::string Journal::keep(std::string_view input) const {
  if (!file.empty()) return "the case is " + file;
  if (setup_.corpus.empty()) return "the case is not saved";
  try {
    return "the case is saved as " +
           Corpus::create(setup_.corpus, setup_.name).add(Corpus::Shelf::undecided, input).string();
  } catch (const std::runtime_error& error) {
    return std::string("the case could not be saved: ") + error.what();
  }
}

void Journal::raise(const Undecided& undecided, std::string_view input) {
  constexpr size_t kShownWhole = 400;
  const Weight weight = weight_of(undecided.doubt);
  FirstText& first = setup_.tally->doubts[static_cast<size_t>(undecided.doubt)];
  if (weight == Weight::quiet || (!first.claim() && weight != Weight::fatal)) return;
  std::string text = undecided.why + "\n" + keep(input);
  if (weight >= Weight::unresolved && input.size() <= kShownWhole) text += fmt::format(":\n\n{}", input);
  first.set(text);
  if (weight == Weight::warning) warn(text);
  if (weight != Weight::fatal) return;
  ++setup_.tally->undecided[static_cast<size_t>(undecided.doubt)];
  throw std::runtime_error(text);
}

void Journal::observe(std::string_view role, const runner::Runner& program,
                      const runner::Outcome& outcome) const {
  const std::string& name = program.program().name();
  if (!outcome.wrote.empty() && outcome.output.empty())
    setup_.tally->wrote.offer(fmt::format("the {} {} wrote the file {}", role, name, outcome.wrote));
  if (!program.demotion_reason().empty() && setup_.tally->is_news(name))
    note(fmt::format("{} runs by {}, which is slower: {}", name, to_string(program.tier()),
                     program.demotion_reason()));
}

void Journal::wait_for(std::string_view role, const runner::Program& program) {
  heartbeat();
  wait_ = {role, &program, setup_.clock()};
}

}  // namespace lockstep::fuzz
