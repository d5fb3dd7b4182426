#include "fuzz/search/verify.hpp"

#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <utility>

#include "fuzz/findings/filing.hpp"
#include "fuzz/search/workers.hpp"
#include "generators/enumerator.hpp"

namespace lockstep::fuzz {
namespace {

/// Cases per second and core that no pair of programs reaches.
constexpr double kBestRate = 1e6;

/// What the workers of one level share.
struct Level {
  Count agreed{0};
  std::atomic<unsigned> finished{0};
  std::atomic<bool> stop{false};
  std::atomic<int> minimiser{-1};  ///< the worker that has a failure
};

class ShardVerifier {
 public:
  ShardVerifier(const Setup& setup, const VerifyOptions& options, const Timer& timer, Level& level,
                unsigned index, const Pipe& pipe)
      : setup_(setup),
        options_(options),
        timer_(timer),
        level_(level),
        index_(index),
        pipe_(pipe),
        judge_(setup) {
    pipe.carry(judge_.journal);
  }

  void run(const spec::Spec& space) {
    using Step = generators::Enumerator::Step;
    const runner::Deadline deadline = timer_.deadline(setup_.grace());
    generators::Enumerator enumerator(space, index_, options_.jobs);
    std::vector<std::string> texts(512);
    std::vector<std::string_view> batch;
    spec::Case input;
    size_t size = 1;
    for (Step step = Step::found; step != Step::done;) {
      if (level_.stop || runner::stop_requested() || timer_.expired()) return;
      batch.clear();
      for (int steps = 0; steps < 10'000 && batch.size() < size && step != Step::done; ++steps) {
        step = enumerator.step(input);
        if (step != Step::found) continue;
        std::string& text = texts[batch.size()];
        spec::print(space, input, text);
        if (judge_.admits(text)) batch.emplace_back(text);
      }
      const Timer slice(setup_.clock, 0.02);
      if (!all_agree(batch)) return;
      size = std::clamp<size_t>(slice.expired() ? size / 2 : 2 * size, 1, texts.size());
    }
    if (!enumerator.skipped_large()) ++level_.finished;
  }

 private:
  bool all_agree(std::span<const std::string_view> batch) {
    const Request request{.oracle_seconds = setup_.patience(),
                          .confirm_until = timer_.end() + options_.minimise_seconds + setup_.grace()};
    size_t agreed = 0;
    Judgement last;
    try {
      last = judge_.judge(batch, request, [&](size_t /*index*/, const Judgement& judgement) {
        agreed += judgement.agreed() ? 1 : 0;
        return judgement.agreed();
      });
    } catch (const runner::OutOfTime&) {
      judge_.give_up(batch[agreed]);
      return false;
    }
    level_.agreed += agreed;
    if (agreed == batch.size()) return true;
    const std::string input(batch[agreed]);
    if (!last.failed()) {
      const std::string why = last.undecided.value_or(Undecided{}).why;
      throw std::runtime_error(fmt::format("{}\nso nothing is proved; {}:\n\n{}",
                                           why.empty() ? "there is no trusted answer to a case," : why,
                                           judge_.journal.keep(input), input.substr(0, 1000)));
    }
    if (int nobody = -1; !level_.minimiser.compare_exchange_strong(nobody, static_cast<int>(index_)))
      return false;
    level_.stop = true;
    for (const Finding& finding :
         file_failure(judge_, input, last.failures[0],
                      {{"enumeration"}, options_.seed, timer_.spent(), {options_.minimise_seconds}}))
      pipe_.send(Message::finding, pack(finding));
    return false;
  }

  const Setup& setup_;
  const VerifyOptions& options_;
  const Timer& timer_;
  Level& level_;
  unsigned index_;
  const Pipe& pipe_;
  Judge judge_;
};

class Verifier {
 public:
  Verifier(const Setup& setup, const VerifyOptions& options, const VerifyObserver& observer)
      : setup_(setup), options_(options), observer_(observer), timer_(setup.clock, options.seconds) {}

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
    for (spec::Int level = 0; !timer_.expired() && !result_.complete; level += 1 + level / 8) {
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
    const auto shared = make_shared_between_processes<Level>();
    Workers workers(options_.jobs, [&](unsigned index, const Pipe& pipe) {
      ShardVerifier(setup_, options_, timer_, *shared, index, pipe).run(space);
    });
    std::string error;
    const auto receive = [&](Message kind, std::string_view payload) {
      if (kind == Message::finding) result_.findings.push_back(unpack(payload));
      if (kind == Message::warning) observer_.warn(std::string(payload));
      if (kind == Message::note) observer_.note(std::string(payload));
      if (kind == Message::error && error.empty()) error = payload;
    };
    for (bool told = false; workers.any_running();) {
      for (const Workers::Exit& exit : workers.wait(0.02, receive)) {
        if (!exit.clean && error.empty()) error = "a worker died, so its share of the cases is unproved";
      }
      result_.interrupted |= runner::stop_requested();
      if (result_.interrupted || !error.empty()) shared->stop = true;
      for (unsigned index = 0; shared->stop && index < options_.jobs; ++index) {
        const bool minimises = shared->minimiser == static_cast<int>(index);
        if (!minimises || (result_.interrupted && !std::exchange(told, true))) workers.signal(index, SIGTERM);
      }
      observer_.tick(where, shared->agreed, estimate);
    }
    if (!error.empty() && result_.findings.empty()) throw std::runtime_error(error);
    if (shared->finished < options_.jobs) return false;
    result_.complete = where.empty();
    if (shared->agreed > 0) observer_.proved(*(result_.proof = Proof{where, shared->agreed}));
    return true;
  }

  const Setup& setup_;
  const VerifyOptions& options_;
  const VerifyObserver& observer_;
  Timer timer_;
  Verification result_;
};

}  // namespace

Verification verify(const Setup& setup, const VerifyOptions& options, const VerifyObserver& observer) {
  return Verifier(setup, options, observer).run();
}

}  // namespace lockstep::fuzz
