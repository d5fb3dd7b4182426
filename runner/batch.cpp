#include "runner/batch.hpp"

#include <sched.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>

#include "runner/processes.hpp"

namespace lockstep::runner {
namespace {

Fd make_bell() { return checked_fd(eventfd(0, EFD_CLOEXEC), "create an eventfd"); }

SharedMemory::Reach reach_of(const Target& target) {
  return target.function ? SharedMemory::forks : SharedMemory::programs;
}

Status status_of(protocol::Ending ending) {
  switch (ending) {
    case protocol::Ending::time_limit: return Status::time_limit;
    case protocol::Ending::memory_limit: return Status::memory_limit;
    case protocol::Ending::output_limit: return Status::output_limit;
    default: return Status::ok;
  }
}

class Snapshot : public BatchExecutor {
 public:
  explicit Snapshot(Target& target, Words variables = {})
      : BatchExecutor(target), variables_(std::move(variables)) {}

 protected:
  Server start(const Link& link, bool is_new, const Budget& budget) override {
    if (is_new) {
      keeper_.emplace(
          Keeper::Setup{.fds = {-1, -1, -1, target().counters.fd(), link.memory.fd(), link.request_bell.get(),
                                link.reply_bell.get()},
                        .environment = target().environment(protocol::kSnapshotMode) + variables_});
    }
    protocol::Channel& channel = link.channel();
    target().options.input_file.copy(channel.input_file, sizeof channel.input_file - 1);
    target().options.output_file.copy(channel.output_file, sizeof channel.output_file - 1);
    channel.either_way = target().options.either_way ? 1 : 0;
    const Words command = target().command(target().artifact.command, budget);
    return {keeper_->start(command, {.stack_bytes = budget.stack_bytes, .is_server = !variables_.empty()}),
            keeper_->fd()};
  }

  protocol::Ended kill() override { return keeper_->kill(); }

  std::string errors(const Link& link) override {
    const protocol::Channel& channel = link.channel();
    return {channel.errors, std::min<std::size_t>(channel.errors_size, sizeof channel.errors)};
  }

 private:
  Words variables_;
  std::optional<Keeper> keeper_;
};

class SnapshotLauncher : public Launcher, private Snapshot {
 public:
  SnapshotLauncher(Target& target, const Words& variables) : Snapshot(target, variables) {}

  bool begin(std::string_view input, const Budget& budget, const Words& /*args*/) override {
    begin_batch({&input, 1}, budget);
    replied_ = false;
    if (has_replied(false)) eventfd_write(link().reply_bell.get(), 1);
    return true;
  }

  std::array<int, 2> news() const override { return {link().reply_bell.get(), server().death_fd}; }

  bool is_over(int which) override {
    if (eventfd_t rings = 0; which == 0) eventfd_read(link().reply_bell.get(), &rings);
    replied_ = which == 0 && has_replied(false);
    return replied_ || which != 0;
  }

  Status look() override { return look_at_batch(); }
  const Watchdog& watchdog() const override { return batch_watchdog(); }
  int pid() const override { return server().pid; }

  Executor::Result end(Status broken, Outcome& outcome) override {
    Executor::Result result = end_batch(replied_, broken, &outcome);
    if (outcome.ok()) outcome.detail = errors(link());
    return result;
  }

 private:
  bool replied_ = false;
};

}  // namespace

std::unique_ptr<Launcher> make_snapshot_launcher(Target& target, const Words& variables) {
  return std::make_unique<SnapshotLauncher>(target, variables);
}

std::unique_ptr<Executor> make_snapshot(Target& target) { return std::make_unique<Snapshot>(target); }

BatchExecutor::Link::Link(const Target& target, std::uint64_t input_capacity, std::uint64_t output_capacity)
    : input_capacity(input_capacity),
      output_capacity(output_capacity),
      memory(outputs_offset() + protocol::kBatchOutputBytes + output_capacity, reach_of(target)),
      request_bell(make_bell()),
      reply_bell(make_bell()) {}

protocol::Ended BatchExecutor::stop() {
  server_ = {};
  return kill();
}

void BatchExecutor::connect(std::size_t input_size, const Budget& budget) {
  const bool is_new =
      !link_ || input_size > link_->input_capacity || budget.output_bytes > link_->output_capacity;
  if (server_.pid != 0 && (is_new || !budget.same_memory(started_with_))) stop();
  if (server_.pid != 0) return;
  if (is_new) link_.emplace(target_, std::max(input_size, kMaxServedInput), budget.output_bytes);
  protocol::Channel& channel = link_->channel();
  std::memset(&channel, 0, offsetof(protocol::Channel, errors));
  channel.input_capacity = link_->input_capacity;
  channel.memory_bytes = budget.memory_bytes;
  batches_ = 0;
  started_with_ = budget;
  server_ = start(*link_, is_new, budget);
}

std::uint32_t BatchExecutor::submit(std::span<const std::string_view> inputs, const Budget& budget) {
  protocol::Channel& channel = link_->channel();
  std::uint32_t count = 0;
  std::uint64_t used = 0;
  for (const std::string_view input : inputs) {
    if (count == protocol::kMaxBatch || input.size() > link_->input_capacity - used) break;
    input.copy(channel.inputs() + used, input.size());
    channel.slots[count++] = {.input_offset = used, .input_size = input.size()};
    used += input.size();
  }
  channel.count = count;
  channel.done = 0;
  channel.cpu_nanoseconds = static_cast<std::uint64_t>(std::min(budget.cpu_seconds, 1e9) * 1e9);
  channel.output_bytes = budget.output_bytes;
  if (channel.request.ring(++batches_, sched_getcpu())) eventfd_write(link_->request_bell.get(), 1);
  return count;
}

bool BatchExecutor::has_replied(bool may_spin) {
  protocol::Bell& reply = link_->channel().reply;
  return !reply.must_sleep(batches_, may_spin ? sched_getcpu() : reply.ringer_cpu, monotonic_nanoseconds);
}

Status BatchExecutor::look_at_batch() {
  const protocol::Channel& channel = link_->channel();
  // Starting up is not the first case's time, so it counts as a step of its own.
  const auto progress = [&] { return __atomic_load_n(&channel.done, __ATOMIC_ACQUIRE) + channel.serving; };
  const std::uint32_t before = progress();
  const Status broken = watchdog_.look(before, channel.inherited_bytes);
  return progress() == before ? broken : Status::ok;
}

bool BatchExecutor::await(Status& broken) {
  while (!has_replied(true)) {
    const int ready = wait_readable({link_->reply_bell.get(), server_.death_fd}, watchdog_.period());
    if (eventfd_t rings = 0; ready == 0) eventfd_read(link_->reply_bell.get(), &rings);
    if (ready == 1) return false;
    if (ready >= 0) continue;
    broken = look_at_batch();
    if (broken != Status::ok) return false;
    tidy();
  }
  return true;
}

// A wild write of the program's may have hit the channel, so nothing in it is trusted.
std::uint32_t BatchExecutor::collect(std::uint32_t count, const Budget& budget, Outcome* outcomes) {
  protocol::Channel& channel = link_->channel();
  const char* const outputs = link_->memory.as<char>() + link_->outputs_offset();
  const std::uint32_t done = std::min(__atomic_load_n(&channel.done, __ATOMIC_ACQUIRE), count);
  std::uint64_t output_used = 0;
  std::uint64_t edges_used = 0;
  std::uint32_t i = 0;
  while (i < done) {
    const protocol::Slot slot = channel.slots[i];
    if (slot.output_size > protocol::kBatchOutputBytes + link_->output_capacity - output_used ||
        slot.edge_count > std::size(channel.edges) - edges_used) {
      break;
    }
    Outcome& outcome = outcomes[i++];
    const Status stopped = status_of(slot.ending);
    outcome.output.assign(outputs + output_used, stopped == Status::ok ? slot.output_size : 0);
    outcome.edges.resize(slot.edge_count);
    for (Edge& edge : outcome.edges) {
      const protocol::EdgeCount& counted = channel.edges[edges_used++];
      edge = {counted.edge % kEdgeSlots, counted.count};
    }
    output_used += slot.output_size;
    outcome.cpu_seconds = static_cast<double>(slot.nanoseconds) * 1e-9;
    if (stopped != Status::ok || slot.exit_code != 0) {
      const Ending ending{W_EXITCODE(slot.exit_code & 0xff, 0), stopped, false, outcome.cpu_seconds};
      target_.reporter.conclude(ending, budget, errors(*link_), outcome);
      break;
    }
    outcome.status = Status::ok;
    outcome.site.clear();
    outcome.detail.clear();
    outcome.errors.clear();
    outcome.wrote.clear();
    outcome.exit_code = 0;
    outcome.peak_memory = 0;
  }
  if (output_used > 2 * protocol::kBatchOutputBytes) {
    link_->memory.discard_from(link_->outputs_offset() + protocol::kBatchOutputBytes);
  }
  return i;
}

void BatchExecutor::begin_batch(std::span<const std::string_view> inputs, const Budget& budget) {
  connect(inputs[0].size(), budget);
  server_.core = OneCore::bring(server_.pid, server_.core);
  budget_ = budget;
  count_ = submit(inputs, budget);
  watchdog_ = Watchdog(server_.pid, Watchdog::Subject::server, budget);
  watchdog_.allow(budget.start_up_seconds);
}

Executor::Result BatchExecutor::run(std::span<const std::string_view> inputs, const Budget& budget,
                                    Outcome* outcomes) {
  begin_batch(inputs, budget);
  Status broken = Status::ok;
  const bool replied = await(broken);
  return end_batch(replied, broken, outcomes);
}

Executor::Result BatchExecutor::end_batch(bool replied, Status broken, Outcome* outcomes) {
  if (replied) {
    const std::uint32_t ran = collect(count_, budget_, outcomes);
    // The kernel's record of a process's peak cannot be taken back.
    if (ran == 0 || outcomes[ran - 1].status == Status::memory_limit) stop();
    return {ran, ran == 0 ? "it wrote over lockstep's memory" : "",
            static_cast<double>(link_->channel().start_up_nanoseconds) * 1e-9};
  }

  Ending ending{.wait_status = static_cast<int>(stop().wait_status)};
  throw_if_stopped();
  const protocol::Channel& channel = link_->channel();
  const std::uint32_t ran = collect(count_, budget_, outcomes);
  std::vector<Edge> edges;
  target_.counters.drain(edges);
  if (ran == count_ || (ran > 0 && !outcomes[ran - 1].ok())) return {ran, ""};
  if (channel.serving == 0 && broken == Status::ok)
    return {ran, "its snapshot did not start, as where seccomp is denied"};
  if (channel.refused != 0) {
    const long call = static_cast<long>(channel.refused) - 1;
    return {ran, (call == SYS_openat ? "it opens a file" : "it makes system call " + std::to_string(call)) +
                     ", which a snapshot cannot undo"};
  }
  if (broken != Status::ok) ending.stop(broken, watchdog_);
  Outcome& outcome = outcomes[ran];
  outcome.output.clear();
  outcome.edges = std::move(edges);
  target_.reporter.conclude(ending, budget_, errors(*link_), outcome);
  if (outcome.ok()) {  // a function that called exit(0)
    outcome.status = Status::crash;
    outcome.site = "exit 0";
  }
  return {ran + 1, ""};
}

}  // namespace lockstep::runner
