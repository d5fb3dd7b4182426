#include "fuzz/findings/lookalike.hpp"

#include "generators/generator.hpp"

namespace lockstep::fuzz {

std::optional<Lookalike> find_lookalike(Judge& judge, const Failure& model, size_t bytes, uint64_t seed,
                                        double seconds) {
  constexpr double kOracleSeconds = 0.1;
  const Setup& setup = judge.setup();
  generators::Generator generator(*setup.spec);
  runner::Runner& engine = judge.engine(model.engine, model.variant);
  std::array<double, static_cast<size_t>(generators::Size::medium) + 1> spent{};
  spec::Case made;
  const Timer timer(setup.clock, seconds);
  try {
    const runner::Deadline deadline = timer.deadline(setup.grace());
    for (uint64_t number = 0; !timer.expired(); ++number) {
      runner::throw_if_stopped();
      const Timer turn(setup.clock);
      const auto size = std::ranges::min_element(spent);
      generator.generate(static_cast<generators::Size>(size - spent.begin()), seed, number, made);
      const std::string text = spec::print(*setup.spec, made);
      if (text.size() < bytes && judge.admits(text)) {
        const Answer answer =
            model.verdict == Verdict::wrong_answer ? judge.answer(text, kOracleSeconds) : Answer{};
        auto failure = failure_in(
            judge.assess(model.engine, model.variant, text, engine.run(text, judge.limits(model)), answer));
        if (failure && failure->same_kind(model)) failure = failure_in(judge.confirm(text, *failure));
        if (failure && failure->same_kind(model)) return Lookalike{text, *failure};
      }
      *size += turn.spent();
    }
  } catch (const std::runtime_error&) {
    return {};  // the given case's finding stands without this
  }
  return {};
}

}  // namespace lockstep::fuzz
