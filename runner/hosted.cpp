// Functions of this process, run in a forked child.
#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runner/batch.hpp"
#include "runner/forked.hpp"
#include "runner/trace_pc.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" __attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)());

namespace lockstep::runner {
namespace {

bool saw_undefined_behaviour = false;

struct LibcSystem {
  template <class... Args>
  static long call(long number, Args... args) {
    return syscall(number, args...);
  }
  static std::uint64_t now() { return monotonic_nanoseconds(); }
  static int cpu() { return sched_getcpu(); }
};

std::uint64_t peak_resident() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * std::uint64_t{1024};
}

class FunctionHost : public BatchExecutor {
 public:
  FunctionHost(Target& target, bool measures_memory)
      : BatchExecutor(target), measures_memory_(measures_memory) {
    fcntl(errors_.get(), F_SETFL, O_APPEND);
  }

  std::uint64_t peak_memory() const { return link().channel().peak_bytes; }

 private:
  Server start(const Link& link, bool /*is_new*/, const Budget& budget) override {
    overwrite(errors_, "");
    child_.emplace(budget.stack_bytes, [&] { serve(link); });
    return {child_->pid(), child_->fd()};
  }

  protocol::Ended kill() override { return child_->kill(); }
  std::string errors(const Link& /*link*/) override { return read_tail(errors_, kErrorTailBytes); }

  void tidy() override {
    if (size_of(errors_) > (8 << 20)) overwrite(errors_, "");
  }

  Result run(std::span<const std::string_view> inputs, const Budget& budget, Outcome* outcomes) override {
    if (++batches_ % 64 == 0) tidy();
    return BatchExecutor::run(inputs, budget, outcomes);
  }

  // An exception that leaves the function ends the child, with the C++ library's message.
  [[noreturn]] void serve(const Link& link) const {
    dup2(errors_.get(), STDOUT_FILENO);
    dup2(errors_.get(), STDERR_FILENO);
    if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(nullptr);  // libFuzzer's
    saw_undefined_behaviour = false;
    protocol::Channel& channel = link.channel();
    channel.inherited_bytes = private_bytes(getpid());
    const std::uint64_t inherited_peak = peak_resident();
    protocol::Counters* const counters = target().counters.get();
    const Function& function = target().function;
    std::string answer;
    const auto run_case = [&](protocol::Slot& slot, const char* input, char* output) {
      answer.clear();
      hosted_counters = counters;
      function({input, slot.input_size}, answer);
      hosted_counters = nullptr;
      if (saw_undefined_behaviour) _exit(1);
      if (measures_memory_) channel.peak_bytes = peak_resident() - inherited_peak;
      if (answer.size() > channel.output_bytes) {
        slot.ending = protocol::Ending::output_limit;
      } else {
        slot.output_size = answer.copy(output, answer.size());
      }
      if (answer.size() > kMaxServedInput) std::string().swap(answer);
    };
    protocol::serve<LibcSystem>(channel, counters, link.request_bell.get(), link.reply_bell.get(), run_case);
  }

  bool measures_memory_;
  unsigned batches_ = 0;
  Fd errors_ = memory_file();
  std::optional<Forked> child_;
};

class FreshFunctionHost : public FreshExecutor {
 public:
  explicit FreshFunctionHost(Target& target) : target_(target) {}

  void run(std::string_view input, const Budget& budget, const Words& /*args*/, Outcome& outcome) override {
    FunctionHost host(target_, true);
    if (static_cast<Executor&>(host).run({&input, 1}, budget, &outcome).ran == 0) {
      throw std::runtime_error("cannot start a process for a function");
    }
    if (!outcome.ok()) return;
    outcome.peak_memory = host.peak_memory();
    if (outcome.peak_memory > budget.memory_bytes + input.size()) outcome.status = Status::memory_limit;
  }

 private:
  Target& target_;
};

}  // namespace

std::unique_ptr<Executor> make_function_host(Target& target) {
  return std::make_unique<FunctionHost>(target, false);
}

std::unique_ptr<FreshExecutor> make_fresh_function_host(Target& target) {
  return std::make_unique<FreshFunctionHost>(target);
}

// UBSan calls this for each report, also when it is set to carry on afterwards.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __ubsan_on_report() { saw_undefined_behaviour = true; }

}  // namespace lockstep::runner
