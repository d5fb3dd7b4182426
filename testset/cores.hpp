// Independent tasks on every core.
#pragma once

#include <cstring>

#include "fuzz/clock.hpp"
#include "fuzz/search/workers.hpp"

namespace lockstep::testset {

using Task = std::function<std::string(size_t index)>;

/// Runs the tasks 0 .. count - 1 in `jobs` forked workers, none of which begins one after the timer's end.
/// Each worker first makes its Task, since judges do not cross a fork. The results come in order. A task that
/// threw has none, and is the caller's to repeat. Returns how many were begun.
size_t spread(unsigned jobs, size_t count, const fuzz::Timer& timer, const std::function<Task()>& make_task,
              const std::function<void(size_t index, std::optional<std::string_view> result)>& receive);

template <class Plain>
void append_values(std::string& out, const std::vector<Plain>& values) {
  fuzz::append_part(out, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Plain)});
}

template <class Plain>
std::vector<Plain> take_values(std::string_view& in) {
  const std::string_view bytes = fuzz::take_part(in).value();
  std::vector<Plain> values(bytes.size() / sizeof(Plain));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

}  // namespace lockstep::testset
