#include "fuzz/search/verify.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "fuzz/judge/conclusion.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kVerifyOptions[] = {{"time", "TIME", "the most to spend (default: 30s)"}};

int run_verify(Invocation& call) {
  fuzz::Setup setup = call.problem();
  call.expect_positional(0, 0, "");
  const std::string given = call.args.text("where").value_or("");
  const fuzz::VerifyOptions options{.seconds = call.args.seconds("time").value_or(30),
                                    .jobs = call.jobs(),
                                    .rising = given.empty(),
                                    .seed = call.seed()};
  setup.introspects = true;
  call.add_programs(setup);
  call.json()["complete"] = false;
  call.json()["where"] = nullptr;
  if (!setup.compares()) throw UsageError("verify needs answers to compare with: give --oracle PROGRAM");
  fuzz::Corpus::create(setup.corpus, setup.name);
  call.build(setup);

  const auto claim = [&](const fuzz::Proof& proof) {
    const std::string& where = given.empty() ? proof.where : given;
    const std::string subtask = call.args.has("subtask") ? " of subtask " + *call.args.text("subtask") : "";
    return fmt::format("all {}{}{} agree{}", counted(proof.cases, "case"), subtask,
                       where.empty() ? "" : " with " + where, proof.cases == 1 ? "s" : "");
  };
  StatusLine status;
  fuzz::VerifyObserver observer;
  observer.note = call.noter();
  observer.warn = call.warner();
  observer.proved = [&](const fuzz::Proof& proof) {
    if (options.rising && fuzz::why_unchecked(setup).empty()) call.note(claim(proof));
  };
  observer.tick = [&](const std::string& where, uint64_t done, double estimate) {
    status.show(fmt::format("{} of up to about {:.1e} cases{}", grouped(done), estimate,
                            where.empty() ? "" : " with " + where));
  };
  const fuzz::Verification result = fuzz::verify(setup, options, observer);

  const uint64_t cases = setup.tally->cases;
  // No proof is published that the tally does not bear out.
  if (result.findings.empty() && (result.proof || setup.tally->unresolved())) call.require_checked(setup);
  call.json()["complete"] = result.complete;
  if (result.proof) {
    call.json()["where"] = spec::printable(given.empty() ? result.proof->where : given);
    call.json()["proved_cases"] = result.proof->cases;
  }
  for (const fuzz::Finding& finding : result.findings) {
    call.report(finding, (setup.engines.size() > 1 ? " in " + spec::printable(finding.engine) : "") +
                             " after " + counted(cases, "case"));
  }
  if (!result.findings.empty()) return kFound;
  if (result.proof) call.print(spec::printable(claim(*result.proof)) + "\n");
  if (result.interrupted) return kInterrupted;
  if (result.proof) return kFine;
  if (result.complete) throw std::runtime_error("there is no valid case within these bounds");
  throw std::runtime_error(fmt::format(
      "time ran out after {}, so nothing is proved; raise --time or narrow --where", counted(cases, "case")));
}

}  // namespace

const Command kVerify{"verify",
                      "PROBLEM",
                      "Tries every valid case within --where, or raises the bounds until time runs out.",
                      "verify rotation --engine sol.cpp --where \"Q <= 2, K <= 3, r <= 2\"",
                      kVerifyOptions,
                      true,
                      run_verify,
                      true};

}  // namespace lockstep::cli
