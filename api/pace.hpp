// A naive model is slow on a large case, and that is no failure of the engine's.
#pragma once

#include <chrono>

namespace lockstep::api {

/// Once a case has used its patience, results are no longer compared. Each side is then timed for a while. An
/// engine that is far slower than its oracle goes on alone, to meet the time limit; any other stops well
/// short of it.
class Pace {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Stage { comparing, timing, engine_alone, ended };

  /// A quarter of the time limit; 0 for no end.
  std::chrono::duration<double> patience{0};
  /// Otherwise the case ends with its patience.
  bool judges_speed = false;
  Stage stage = Stage::comparing;
  Clock::duration spent[2] = {};  ///< by side, while timing

  void start() {
    stage = Stage::comparing;
    if (patience.count() > 0) started_ = Clock::now();
  }

  void update() {
    constexpr int kFarSlower = 8;
    if (patience.count() == 0) return;
    const double used = (Clock::now() - started_) / patience;
    if (stage == Stage::comparing && used >= 1) {
      stage = judges_speed ? Stage::timing : Stage::ended;
      spent[0] = spent[1] = {};
    } else if (stage == Stage::timing && used >= 1.5) {
      stage = Stage::engine_alone;
    } else if (stage == Stage::engine_alone && used >= 2.5 && spent[0] <= kFarSlower * spent[1]) {
      stage = Stage::ended;
    }
  }

 private:
  Clock::time_point started_;
};

}  // namespace lockstep::api
