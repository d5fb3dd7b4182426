// The statements of a printed failure. They lie in memory that forked processes share, and so outlive a
// crash.
#pragma once

#include <memory>
#include <string>

#include "lockstep/detail/definition.hpp"

namespace lockstep::api {

class Transcript {
 public:
  Transcript();

  /// One step. The oracle's statement is shown only if some step needs the oracle.
  void write(std::string_view engine, std::string_view oracle = {});
  /// Replaces the last step.
  void rewrite(std::string_view engine, std::string_view oracle = {});
  /// A comment on the last step.
  void remark(std::string_view text);
  /// A statement that comes before all the steps.
  void define(std::string_view engine, std::string_view oracle = {});
  void need_oracle();
  /// Whatever comes between these two is undone.
  void try_out();
  void take_back();

  detail::Running& running();
  /// Steps that differ only by numbers in progression become a loop. With `exact`, numbers have their types.
  std::string text(bool exact) const;

 private:
  struct Log;
  void append(char kind, std::string_view first, std::string_view second);

  std::shared_ptr<Log> log_;
  std::pair<size_t, bool> before_trial_;
};

}  // namespace lockstep::api
