#include "testset/cores.hpp"

#include <map>

#include "fuzz/shared.hpp"

namespace lockstep::testset {

size_t spread(unsigned jobs, size_t count, const fuzz::Timer& timer, const std::function<Task()>& make_task,
              const std::function<void(size_t index, std::optional<std::string_view> result)>& receive) {
  constexpr double kPollSeconds = 0.05;
  if (count == 0 || timer.expired()) return 0;
  const auto next = fuzz::make_shared_between_processes<fuzz::Count>();
  std::map<size_t, std::string> results;
  {
    fuzz::Workers workers(static_cast<unsigned>(std::min<size_t>(jobs, count)),
                          [&](unsigned, const fuzz::Pipe& pipe) {
                            const Task task = make_task();
                            for (size_t index = 0; !timer.expired() && (index = (*next)++) < count;) {
                              std::string payload;
                              fuzz::append_part(payload, std::to_string(index));
                              pipe.send(fuzz::Message::finding, payload + task(index));
                            }
                          });
    while (workers.any_running()) {
      workers.wait(kPollSeconds, [&](fuzz::Message kind, std::string_view payload) {
        if (kind != fuzz::Message::finding) return;
        const size_t index = std::stoul(std::string(fuzz::take_part(payload).value()));
        results[index] = payload;
      });
      try {
        runner::throw_if_stopped();
      } catch (const runner::OutOfTime&) {
        for (const auto& [index, result] : results) receive(index, result);
        throw;
      }
    }
  }
  // If every worker broke down, the rest were never begun, and are the caller's too.
  const size_t begun = timer.expired() ? std::min<size_t>(*next, count) : count;
  for (size_t index = 0; index < begun; ++index) {
    const auto result = results.extract(index);
    receive(index, result ? std::optional<std::string_view>(result.mapped()) : std::nullopt);
  }
  return begun;
}

}  // namespace lockstep::testset
