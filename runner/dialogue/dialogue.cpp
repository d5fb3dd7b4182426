#include "runner/dialogue/dialogue.hpp"

#include <csignal>

#include "runner/dialogue/transcript.hpp"
#include "runner/dialogue/wire.hpp"
#include "runner/jury.hpp"
#include "runner/processes.hpp"
#include "runner/recipe.hpp"

namespace lockstep::runner {
namespace {

constexpr double kFirstLook = 0.002;
constexpr double kFlushSeconds = 0.5;
constexpr double kFullPipeSeconds = 0.2;

// One side of the dialogue.
struct Party {
  std::unique_ptr<Launcher> launcher;
  Tier tier = Tier::spawn;
  bool running = false;
  Outcome outcome;
};

class Dialogue : public Executor, public FreshExecutor {
 public:
  Dialogue(Target& target, Tier tier)
      : target_(target),
        interactor_(target.options.interactor.value()),
        fresh_(tier == Tier::spawn),
        overheard_(fresh_ || interactor_.overheard),
        jury_("interactor", interactor_.program, interactor_.convention),
        partner_{interactor_.program.recipe().artifact(Variant::plain, pin_),
                 {},
                 Variant::plain,
                 {.args = jury_.arguments()},
                 {"", ""}},
        wires_{Wire(jury_.path("to-interactor"), overheard_), Wire(jury_.path("to-engine"), overheard_)} {
    partner_.reporter = {partner_.artifact.directory, ""};
    for (const Side side : {kEngineSide, kInteractorSide}) seat(side, tier);
  }

  void run(std::string_view input, const Budget& budget, const Words& /*args*/, Outcome& outcome) override {
    run({&input, 1}, budget, &outcome);
  }

  Result run(std::span<const std::string_view> inputs, const Budget& budget, Outcome* outcomes) override {
    const std::optional<std::string> answer = interactor_.answer(inputs[0]);
    if (!answer) {
      outcomes[0] = {.status = Status::unanswered};
      return {1};
    }
    jury_.prepare(inputs[0], *answer);
    if (begin(budget)) converse(budget);
    for (const Side side : {kEngineSide, kInteractorSide}) end(side, Status::rejected);
    for (const Side side : {kEngineSide, kInteractorSide}) {
      wires_[side].abandon();
      while (!hear(side).empty()) {
      }
      wires_[side].close();
    }
    if (std::exchange(interactor_refused_, false)) {
      seat(kInteractorSide,
           parties_[kInteractorSide].tier == Tier::snapshot ? Tier::fork_server : Tier::spawn);
      return run(inputs, budget, outcomes);
    }
    if (!refusal_.empty()) return {0, refusal_};
    conclude(outcomes[0]);
    return {1};
  }

 private:
  static Side other(Side side) { return side == kEngineSide ? kInteractorSide : kEngineSide; }
  Target& target_of(Side side) { return side == kEngineSide ? target_ : partner_; }

  void seat(Side side, Tier tier) {
    Target& own = target_of(side);
    if (tier == Tier::snapshot && !own.artifact.snapshot) tier = Tier::fork_server;
    if (own.artifact.fork_command.empty()) tier = Tier::spawn;
    const Words variables{protocol::kWireVariables[0] + wires_[other(side)].listener_path(),
                          protocol::kWireVariables[1] + wires_[side].speaker_path()};
    parties_[side].tier = tier;
    parties_[side].launcher = tier == Tier::snapshot ? make_snapshot_launcher(own, variables)
                              : tier == Tier::fork_server
                                  ? make_forker(own, own.artifact.fork_command, variables)
                                  : make_spawner(own, '-', variables);
  }

  void refuse(Side side, std::string why) {
    refusal_ = std::move(why);
    interactor_refused_ |= side == kInteractorSide;
  }

  bool begin(const Budget& budget) {
    transcript_ = {};
    said_ = {};
    refusal_.clear();
    ruling_.reset();
    // Neither is charged for the time that it waits for the other.
    std::array<Budget, 2> budgets{budget, budget_of(kToolLimits, partner_)};
    budgets[kInteractorSide].output_bytes = Limits().output_bytes;
    for (Wire& wire : wires_) wire.open();
    for (const Side side : {kInteractorSide, kEngineSide}) {
      budgets[side].sleep_seconds = std::numeric_limits<double>::infinity();
      parties_[side].running = parties_[side].launcher->begin("", budgets[side], {});
      if (parties_[side].running) continue;
      refuse(side, "its fork server did not start");
      return false;
    }
    return true;
  }

  std::string_view hear(Side side) {
    const std::string_view text = wires_[side].carry();
    said_[side] += text.size();
    if (overheard_) transcript_.add(side, text);
    return text;
  }

  void end(Side side, Status broken) {
    Party& party = parties_[side];
    if (!std::exchange(party.running, false)) return;
    if (const Result result = party.launcher->end(broken, party.outcome); result.ran == 0)
      refuse(side, result.refusal);
    wires_[other(side)].abandon();
  }

  // Whether a side waits for text that nobody has sent.
  bool starves(Side side) const {
    const Wire& wire = wires_[other(side)];
    return wire.is_empty() && waits_on_pipe(parties_[side].launcher->pid(), wire.listener_inode());
  }

  // 0 and 1 are news of the interactor, 2 and 3 of the engine, and 4 and 5 text on a wire; -1 is none in
  // time.
  int next_news(double seconds) const {
    const auto news_of = [&](Side side) {
      return parties_[side].running ? parties_[side].launcher->news() : std::array{-1, -1};
    };
    const std::array first = news_of(kInteractorSide);
    const std::array second = news_of(kEngineSide);
    return wait_readable({first[0], first[1], second[0], second[1], wires_[0].news(), wires_[1].news()},
                         seconds);
  }

  // Waits for the next thing to happen, and deals with it.
  void attend(double seconds) {
    for (const Side side : {kEngineSide, kInteractorSide}) {
      if (!wires_[side].is_backed_up()) continue;
      hear(side);
      seconds = 0.001;
    }
    const int ready = next_news(seconds);
    if (ready >= 4) hear(static_cast<Side>(ready - 4));
    if (ready < 0 || ready >= 4) return;
    const Side side = ready < 2 ? kInteractorSide : kEngineSide;
    if (parties_[side].launcher->is_over(ready % 2)) finish(side, Status::ok);
  }

  // The first to go wrong is blamed. An engine that has failed is kept from seeming to stop in mid-dialogue
  // until the interactor has read all that it said, so that no race decides between a rejection and the crash
  // that follows from it.
  void finish(Side side, Status broken) {
    end(side, broken);
    if (!refusal_.empty()) return;
    const Outcome& engine = parties_[kEngineSide].outcome;
    if (side == kEngineSide) {
      if (engine.ok()) wires_[kEngineSide].close();
      if (!engine.ok() && engine.status != Status::crash && !ruling_) blame_engine();
      return;
    }
    Jury::Word word = jury_.word_of(parties_[kInteractorSide].outcome);
    if (word.status == Status::jury_failed || (word.status == Status::rejected && !ruling_))
      ruling_ = std::move(word);
    if (!ruling_) wires_[kInteractorSide].close();
    if (ruling_) end(kEngineSide, Status::rejected);
  }

  // Kattis still wants a proper ending of the interactor's.
  void blame_engine() {
    const Outcome& engine = parties_[kEngineSide].outcome;
    ruling_ = {engine.status, engine.detail};
    if (interactor_.convention.protocol == Protocol::testlib) end(kInteractorSide, Status::rejected);
    wires_[kEngineSide].close();
  }

  void converse(const Budget& budget) {
    const Party& engine = parties_[kEngineSide];
    const Party& interactor = parties_[kInteractorSide];
    double looked_at = monotonic_seconds();
    double pause = kFirstLook;
    double asleep = 0;
    while ((engine.running || interactor.running) && refusal_.empty()) {
      attend(pause);
      const double now = monotonic_seconds();
      if (said_[kEngineSide] > budget.output_bytes && engine.running)
        finish(kEngineSide, Status::output_limit);
      if (said_[kInteractorSide] > kToolLimits.output_bytes && interactor.running)
        finish(kInteractorSide, Status::output_limit);
      if (now < looked_at + pause) continue;
      const bool both_sleep = look();
      asleep = both_sleep ? asleep + std::min(now - looked_at, 0.1) : asleep;
      looked_at = monotonic_seconds();
      pause = std::min(1.5 * pause, engine.launcher->watchdog().period());
      if (both_sleep) examine_silence(asleep, budget);
    }
  }

  // Enforces the limits, and returns whether nobody is at work.
  bool look() {
    bool asleep = true;
    for (const Side side : {kEngineSide, kInteractorSide}) {
      if (!parties_[side].running) continue;
      if (const Status broken = parties_[side].launcher->look(); broken != Status::ok) {
        finish(side, broken);
        return false;
      }
      asleep = asleep && parties_[side].launcher->watchdog().was_asleep();
    }
    // Text that is still to be carried, or an ending that is still to be heard of, is work too.
    return asleep && next_news(0) < 0;
  }

  void examine_silence(double seconds, const Budget& budget) {
    const bool engine_runs = parties_[kEngineSide].running;
    const bool interactor_runs = parties_[kInteractorSide].running;
    if (!engine_runs && !ruling_ && !parties_[kEngineSide].outcome.ok()) return blame_engine();
    // They are looked at in turn, so the first must still be waiting afterwards.
    if (engine_runs && interactor_runs && starves(kEngineSide) && starves(kInteractorSide) &&
        starves(kEngineSide))
      return explain_deadlock();
    if (!overheard_ && seconds > kFullPipeSeconds && !wires_[0].is_empty() && !wires_[1].is_empty())
      refusal_ = "both sides say more at once than a pipe holds";
    if (seconds <= budget.sleep_seconds) return;
    if (engine_runs && (!interactor_runs || !starves(kEngineSide))) {
      ruling_ = {Status::time_limit, "the program was asleep, or waiting for something"};
    } else if (!ruling_) {
      ruling_ = {Status::jury_failed,
                 "the interactor " + interactor_.program.name() + " neither answers nor ends"};
    }
    for (const Side side : {kEngineSide, kInteractorSide}) end(side, Status::time_limit);
  }

  // Makes a side exit, and returns what it had printed but not flushed.
  std::string held_back(Side side) {
    if (!fresh_ || !target_of(side).artifact.flushes_on_interrupt) return "";
    wires_[side].abandon();
    Launcher& launcher = *parties_[side].launcher;
    kill(launcher.pid(), SIGINT);
    wait_readable({launcher.news()[0]}, kFlushSeconds);
    const std::string_view text = wires_[side].carry();
    return std::string(
        text.substr(0, std::min<std::size_t>(text.find('\n', text.find_first_not_of('\n')), 100)));
  }

  void explain_deadlock() {
    for (Wire& wire : wires_) {
      if (wire.speaker_has_left()) return wire.close();
    }
    const std::string opening = "Each side waits for the other. ";
    ruling_ = {Status::idle, opening};
    if (const std::string own = held_back(kEngineSide); !own.empty()) {
      ruling_->message +=
          "The engine has printed \"" + own + "\", which is still in its buffer: likely a missing flush.";
    } else if (const std::string others = held_back(kInteractorSide); !others.empty()) {
      ruling_ = {Status::jury_failed, "the interactor " + interactor_.program.name() + " has printed \"" +
                                          others +
                                          "\", which is still in its buffer: likely a missing flush"};
    } else if (transcript_.stops_in_line(kEngineSide)) {
      ruling_->message += "The engine's last line lacks its line break.";
    } else if (target_.artifact.flushes_on_interrupt) {
      ruling_->message +=
          "The engine reads more than it was sent, or has said less than the interactor expects.";
    } else {
      ruling_->message += "If the engine has printed more than is shown, that is likely a missing flush.";
    }
    for (const Side side : {kEngineSide, kInteractorSide}) end(side, Status::idle);
  }

  void conclude(Outcome& outcome) {
    std::swap(outcome, parties_[kEngineSide].outcome);
    if (ruling_ && (ruling_->status != Status::crash)) outcome.site.clear();
    if (ruling_) std::tie(outcome.status, outcome.detail) = std::tie(ruling_->status, ruling_->message);
    outcome.output = outcome.ok() ? try_read_file(jury_.output_path()).value_or("") : "";
    outcome.wrote.clear();
    outcome.dialogue = transcript_.text();
    outcome.queries = transcript_.queries();
  }

  Target& target_;
  const Interactor& interactor_;
  bool fresh_;
  bool overheard_;
  Jury jury_;
  Fd pin_;
  Target partner_;
  std::array<Wire, 2> wires_;  // by who speaks
  std::array<Party, 2> parties_;

  // Of the case in hand.
  Transcript transcript_;
  std::array<std::uint64_t, 2> said_{};
  std::optional<Jury::Word> ruling_;  // once it is not the engine's own ending that counts
  std::string refusal_;
  bool interactor_refused_ = false;
};

}  // namespace

std::unique_ptr<FreshExecutor> make_fresh_dialogue(Target& target) {
  return std::make_unique<Dialogue>(target, Tier::spawn);
}

std::unique_ptr<Executor> make_served_dialogue(Target& target, Tier tier) {
  return std::make_unique<Dialogue>(target, tier);
}

}  // namespace lockstep::runner
