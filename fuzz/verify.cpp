#include "fuzz/verify.hpp"

#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <utility>

#include "fuzz/clock.hpp"
#include "fuzz/minimiser.hpp"
#include "fuzz/workers.hpp"
#include "generators/enumerator.hpp"

namespace lockstep::fuzz {
namespace {

/// Cases per second and core that no pair of programs reaches.
constexpr double kBestRate = 1e6;

struct Score {
  std::atomic<uint64_t> cases{0};
  std::atomic<uint64_t> compared{0};
  std::atomic<unsigned> finished{0};
  std::atomic<bool> stop{false};
  std::atomic<int> minimiser{-1};  ///< the worker that has a failure
};

std::runtime_error unanswered(std::string_view input) {
  return std::runtime_error(fmt::format(
      "there is no trusted answer to this case, so nothing is proved:\n\n{}", input.substr(0, 1000)));
}

class ShardVerifier {
 public:
  ShardVerifier(const Setup& setup, const Corpus& corpus, const VerifyOptions& options, Score& score,
                unsigned index, const Channel& channel)
      : setup_(setup),
        corpus_(corpus),
        options_(options),
        score_(score),
        index_(index),
        channel_(channel),
        judge_(setup) {
    judge_.warn = [&channel](const std::string& text) { channel.send(Message::warning, text); };
  }

  void run(const spec::Spec& space) {
    generators::Enumerator enumerator(space, index_, options_.jobs);
    std::vector<std::string> texts(512);
    std::vector<std::string_view> batch;
    spec::Case input;
    size_t size = 1;
    for (auto step = generators::Enumerator::Step::found; step != generators::Enumerator::Step::done;) {
      if (score_.stop || runner::stop_requested()) return;
      batch.clear();
      for (int steps = 0; steps < 10'000 && batch.size() < size && step != generators::Enumerator::Step::done;
           ++steps) {
        step = enumerator.step(input);
        if (step != generators::Enumerator::Step::found) continue;
        std::string& text = texts[batch.size()];
        spec::print(space, input, text);
        if (judge_.admits(text)) batch.emplace_back(text);
      }
      const double start = now();
      if (!agrees(batch)) return;
      size = std::clamp<size_t>(now() - start < 0.02 ? 2 * size : size / 2, 1, texts.size());
    }
    if (!enumerator.skipped_large()) ++score_.finished;
  }

 private:
  bool agrees(std::span<const std::string_view> batch) {
    judge_.answer(batch, judge_.oracle_patience(), answers_);
    for (size_t i = 0; i < batch.size() && (setup_.oracle || setup_.reference); ++i) {
      if (answers_[i].source != Answer::Source::none) continue;
      judge_.require_oracle(batch[i]);
      throw unanswered(batch[i]);
    }
    for (size_t engine = 0; engine < setup_.engines.size(); ++engine) {
      for (size_t done = 0; done < batch.size();) {
        const size_t ran = judge_.engine(engine).run(batch.subspan(done), setup_.limits, outcomes_);
        for (size_t i = 0; i < ran; ++i, ++done) {
          // A pair drops its oracle by the wall clock, so one such run may be a busy machine's fault.
          if (setup_.self_judging && outcomes_[i].output == Setup::kUncompared) {
            outcomes_[i] = judge_.engine(engine).run_fresh(batch[done], setup_.limits);
            if (outcomes_[i].output == Setup::kUncompared) throw unanswered(batch[done]);
          }
          const auto suspicion =
              judge_.assess(engine, runner::Variant::plain, batch[done], outcomes_[i], answers_[done]);
          const auto failure = suspicion ? judge_.confirm(batch[done], *suspicion) : std::nullopt;
          if (!failure) continue;
          count(done + 1);
          report(std::string(batch[done]), *failure);
          return false;
        }
      }
    }
    count(batch.size());
    return true;
  }

  void count(size_t cases) {
    score_.cases += cases;
    if (setup_.oracle || setup_.reference || setup_.self_judging) score_.compared += cases;
  }

  void report(const std::string& input, const Failure& failure) {
    if (int nobody = -1; !score_.minimiser.compare_exchange_strong(nobody, static_cast<int>(index_))) return;
    score_.stop = true;
    corpus_.add(Corpus::Shelf::pending, input);
    for (Finding& finding : minimise(judge_, input, failure, {options_.minimise_seconds})) {
      corpus_.save(finding);
      channel_.send(Message::finding, pack(finding));
    }
    corpus_.remove(Corpus::Shelf::pending, input);
  }

  const Setup& setup_;
  const Corpus& corpus_;
  const VerifyOptions& options_;
  Score& score_;
  unsigned index_;
  const Channel& channel_;
  Judge judge_;
  std::vector<Answer> answers_;
  std::vector<runner::Outcome> outcomes_;
};

class Verifier {
 public:
  Verifier(const Setup& setup, const Corpus& corpus, const VerifyOptions& options,
           const VerifyObserver& observer)
      : setup_(setup),
        corpus_(corpus),
        options_(options),
        observer_(observer),
        deadline_(now() + options.seconds) {}

  Verification run() {
    const spec::Spec& whole = *setup_.spec;
    if (!options_.rising) {
      const double estimate = size_of(whole);
      if (hopeless(estimate)) {
        throw std::runtime_error(
            fmt::format("there are {} {:.0e} cases within these bounds, hopelessly many for the time given; "
                        "narrow --where, or leave it out",
                        estimate >= 1e30 ? "more than" : "about", estimate));
      }
      cover(whole, "", estimate);
      return result_;
    }
    std::string last;
    for (spec::Int level = 0; now() < deadline_ && !result_.complete; level += 1 + level / 8) {
      const std::string where = generators::bounds_at_level(whole, level);
      if (level > 0 && where == last) continue;
      last = where;
      std::optional<spec::Spec> space;
      try {
        space = whole.narrowed(where);
      } catch (const spec::SpecError&) {
        continue;  // Bounds this low leave no case.
      }
      const double estimate = size_of(*space);
      if ((result_.proof && hopeless(estimate)) || !cover(*space, where, estimate)) break;
    }
    return result_;
  }

 private:
  static double size_of(const spec::Spec& space) { return generators::Enumerator(space).estimate(1, 2000); }

  /// Beyond any doubt about the estimate or the programs' speed.
  bool hopeless(double estimate) const {
    return estimate > 100 * kBestRate * options_.jobs * std::min(options_.seconds, 1e9);
  }

  bool cover(const spec::Spec& space, const std::string& where, double estimate) {
    const auto score = make_shared_between_processes<Score>();
    Workers workers(options_.jobs, [&](unsigned index, const Channel& channel) {
      ShardVerifier(setup_, corpus_, options_, *score, index, channel).run(space);
    });
    std::string error;
    const auto receive = [&](Message kind, std::string_view payload) {
      if (kind == Message::finding) result_.findings.push_back(unpack(payload));
      if (kind == Message::warning) observer_.warn(std::string(payload));
      if (kind == Message::error && error.empty()) error = payload;
    };
    for (bool told = false; workers.any_running();) {
      for (const Workers::Exit& exit : workers.wait(0.02, receive)) {
        if (!exit.clean && error.empty()) error = "a worker died, so its share of the cases is unproved";
      }
      result_.interrupted |= runner::stop_requested();
      if (result_.interrupted || !error.empty() || now() > deadline_) score->stop = true;
      for (unsigned index = 0; score->stop && index < options_.jobs; ++index) {
        const bool minimises = score->minimiser == static_cast<int>(index);
        if (!minimises || (result_.interrupted && !std::exchange(told, true))) workers.signal(index, SIGTERM);
      }
      observer_.tick(where, score->cases, estimate);
    }
    result_.cases += score->cases;
    result_.compared += score->compared;
    if (!error.empty() && result_.findings.empty()) throw std::runtime_error(error);
    if (score->finished < options_.jobs) return false;
    result_.complete = where.empty();
    if (score->cases > 0) observer_.proved(*(result_.proof = Proof{where, score->cases}));
    return true;
  }

  const Setup& setup_;
  const Corpus& corpus_;
  const VerifyOptions& options_;
  const VerifyObserver& observer_;
  double deadline_;
  Verification result_;
};

}  // namespace

Verification verify(const Setup& setup, const Corpus& corpus, const VerifyOptions& options,
                    const VerifyObserver& observer) {
  return Verifier(setup, corpus, options, observer).run();
}

}  // namespace lockstep::fuzz
