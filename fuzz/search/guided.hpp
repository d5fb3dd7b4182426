// libFuzzer, embedded. Its driver never returns, so it lives on a thread of its own, which runs only
// while the worker waits for it. Another process's edges reach it through its extra counters.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "fuzz/search/examiner.hpp"
#include "generators/libfuzzer.hpp"

namespace lockstep::fuzz {

/// At most one per process, and that process must end with _exit.
class GuidedSearch {
 public:
  GuidedSearch(const Post& post, Examiner& examiner);

  /// Whether some engine's coverage build is there to guide it.
  bool ready();
  /// Lets libFuzzer run for a while, and returns the cases that it tried. They are not judged yet.
  const std::vector<std::string>& explore(size_t cases, double seconds);
  /// Hands libFuzzer a case from elsewhere. A `stored` one is in the corpus already.
  void offer(std::string text, bool stored) { offered_.push_back({std::move(text), stored}); }

 private:
  struct Offered {
    std::string text;
    bool stored = false;
  };

  static int on_input(const uint8_t* data, size_t size);
  void start();
  /// Gives the turn to libFuzzer or to the worker, and waits until it comes back.
  void hand_over(bool to_fuzzer);
  void probe(std::string_view text);

  const Post& post_;
  Examiner& examiner_;
  generators::TextMutator mutator_;
  generators::Roles roles_;
  std::vector<size_t> engines_;
  std::deque<Offered> offered_;
  bool injected_stored_ = false;
  std::vector<std::string> tried_;
  size_t wanted_ = 0;
  double deadline_ = 0;
  double typical_seconds_ = 0;
  spec::Int slow_dimensions_ = 20'000;
  double slow_credit_ = -0.05;
  bool started_ = false;
  std::exception_ptr error_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool fuzzer_runs_ = false;
};

}  // namespace lockstep::fuzz
