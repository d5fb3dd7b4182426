// The two sides during one case: their instances and handles, and the calls that go to them.
#pragma once

#include <deque>

#include "api/narrator.hpp"
#include "api/pace.hpp"

namespace lockstep::api {

/// Each function that returns a bool says whether all is well so far. An exception that is no result passes
/// through.
class Session {
 public:
  explicit Session(const detail::Definition& pair) : pair_(pair) {}

  /// The narrator is null unless the run is recorded.
  void start(bool oracle_alone, Narrator* narrator, detail::Running* running);
  /// Destroys the instances, the latest first.
  void clear();

  bool construct(const detail::Value* arguments);
  /// For a function, whose calls go to no object.
  void construct_nothing();
  /// `self`, and a parameter that is an index, an instance or a handle, is a place among those at hand. The
  /// call is left out if there is none, or its precondition fails.
  bool call(const detail::Operation& operation, detail::Value* values, detail::Int self = 0,
            bool in_loop = false);
  /// For the end of a loop, whose calls leave this out.
  bool invariants_hold(detail::Int self);

  /// The case cannot go on, though nothing has failed.
  bool has_ended = false;
  bool left_out = false;  ///< the last call
  /// The oracle ran alone, and met an operation that needs the engine.
  bool needed_engine = false;
  detail::Step step;
  Pace pace;

 private:
  Instance& instance_at(detail::Int place) {
    return *live_[live_.size() == 1 ? 0 : from_newest(place, live_.size())];
  }
  static size_t from_newest(detail::Int place, size_t count);
  bool resolve(Call& call);
  bool run(Call& call);
  bool run_paced(Call& call);
  void mark_consumed(const Call& call);
  bool settle(Call& call);
  void settle_handles(const Call& call, Instance* other);
  Instance& add_instance();
  bool invariants_hold(const Instance& instance);
  /// To be called in a handler. `engine` makes the engine's part of the step, if the oracle threw first.
  bool compare_exceptions(const std::function<void()>& engine);
  Thrown result_at_hand() const;

  const detail::Definition& pair_;
  Narrator* narrator_ = nullptr;
  bool oracle_alone_ = false;
  bool threw_ = false;
  std::deque<Instance> instances_;
  std::vector<Instance*> live_;
  std::vector<Object*> objects_;
  std::vector<Handle> lapsed_;  ///< they last as long as a pasted test's variables would
  int numbered_instances_ = 0;
  int numbered_handles_ = 0;
};

}  // namespace lockstep::api
