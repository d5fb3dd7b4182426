#include "fuzz/judge/conclusion.hpp"

#include <fmt/format.h>

#include "fuzz/judge/introspection.hpp"
#include "generators/enumerator.hpp"

namespace lockstep::fuzz {
namespace {

constexpr uint64_t kFewCases = 100;
constexpr uint64_t kFewEvenIfAsked = 20;
constexpr uint64_t kFewDistinct = 50;
constexpr uint64_t kEnoughAnswers = 200;

std::string cause_of_silence(const Setup& setup) {
  const Tally& tally = *setup.tally;
  for (const Doubt doubt :
       {Doubt::trusted_failed, Doubt::trusted_silent, Doubt::out_of_time, Doubt::shared_limit}) {
    if (tally.has(doubt)) return tally.text_of(doubt);
  }
  if (tally.cases == 0 && tally.rejected > 0)
    return fmt::format("the validator rejected all {}; check it, and --protocol\n{}", tally.rejected.load(),
                       tally.validator_crash.text());
  if (tally.cases == 0) return "time ran out first; raise --time";
  if (setup.pair_calls) return "the oracle is too slow for every case";
  if (setup.checker && !setup.oracle && !setup.reference)
    return "the checker needs the jury's answer; give --oracle";
  if (setup.interactor) return "the oracle could not make the interactor's answer file for any case";
  return setup.oracle_domain ? "the oracle is too slow, or --oracle-where leaves it nothing; give --reference"
                             : "the oracle is too slow for every case; give --reference";
}

/// Whether the cases repeat, though there are others to be had.
bool lacks_variety(const Setup& setup) {
  const Tally& tally = *setup.tally;
  if (tally.distinct >= kFewDistinct || tally.cases < 4 * tally.distinct) return false;
  return !setup.spec ||
         generators::Enumerator(*setup.spec).estimate(1, 2000) > 4.0 * static_cast<double>(tally.distinct);
}

}  // namespace

std::string why_unsound(const Setup& setup) {
  const Tally& tally = *setup.tally;
  if (const auto doubt = tally.unresolved()) return tally.text_of(*doubt);
  if (!tally.printed && tally.wrote.claimed())
    return "every output is empty, and " + tally.wrote.text() +
           " instead; name the files with --input-file and --output-file";
  return "";
}

std::string why_unchecked(const Setup& setup) {
  const Tally& tally = *setup.tally;
  if (std::string why = why_unsound(setup); !why.empty()) return why;
  if (tally.cases == 0) return "no case could be judged: " + cause_of_silence(setup);
  if (setup.compares() && tally.compared + tally.checked == 0)
    return "no output was judged: " + cause_of_silence(setup);
  if (setup.cross_checks && !setup.compares() &&
      tally.introspected[static_cast<size_t>(Check::other_engines)] == 0)
    return "the engines' outputs could not be compared on any case";
  return "";
}

std::vector<std::string> weaknesses(const Setup& setup) {
  const Tally& tally = *setup.tally;
  std::vector<std::string> all;
  if (tally.cases > 0 && !tally.printed && !setup.pair_calls && setup.compares())
    all.emplace_back("every output was empty, so there was nothing to compare");
  if (tally.left_for_checker)
    all.emplace_back(
        "the interactor writes to its OUTPUT file, which nothing read; if it leaves the verdict to a "
        "checker, give --checker");
  if (tally.validator_crash.claimed()) all.push_back(tally.validator_crash.text());
  return all;
}

std::vector<std::string> weaknesses_of_search(const Setup& setup, uint64_t runs) {
  const Tally& tally = *setup.tally;
  std::vector<std::string> all;
  const uint64_t judged = setup.compares() ? tally.compared + tally.checked : tally.cases.load();
  if (judged < std::clamp(runs / 4, kFewEvenIfAsked, kFewCases))
    all.push_back(
        fmt::format("so few cases were judged ({}) that this shows little; search for longer", judged));
  const Checks possible = setup.compares() ? Checks() : possible_checks(setup);
  for (const auto& [check, words] : {std::pair{Check::tests_alone, "split into tests, so `independent`"},
                                     {Check::other_order, "put in another valid order, so `unordered`"}}) {
    if (const auto index = static_cast<size_t>(check); possible[index] && tally.introspected[index] == 0)
      all.push_back(fmt::format("no case could be {} checked nothing", words));
  }
  if (lacks_variety(setup)) {
    all.push_back(fmt::format(
        "only {} of the {} cases were distinct{}", tally.distinct.load(), tally.cases.load(),
        setup.generator ? "; a generator must print its case, and take its seed from its argument" : ""));
  }
  if (tally.rejected > tally.cases) {
    all.push_back(fmt::format(
        "the validator rejected {} cases and accepted {}; move what the spec can say into the spec",
        tally.rejected.load(), tally.cases.load()));
  }
  if (tally.printed && !setup.interactor && tally.compared >= kEnoughAnswers &&
      100 * tally.commonest_answer() >= 99 * tally.compared)
    all.emplace_back(
        "the answer is nearly always the same, so few cases tell right from wrong; narrow them with --where, "
        "or add a --generator");
  if (setup.reference && !setup.oracle && !setup.checker && !setup.interactor &&
      setup.engines[0].build_id() == setup.reference->build_id())
    all.emplace_back("the reference is the engine itself, so no wrong answer could show");
  return all;
}

}  // namespace lockstep::fuzz
