// lockstep's side of a Channel: what a snapshot and a hosted function have in common.
#pragma once

#include "runner/executor.hpp"
#include "runner/one_core.hpp"
#include "runner/runtime/channel.hpp"

namespace lockstep::runner {

class BatchExecutor : public Executor {
 public:
  Result run(std::span<const std::string_view> inputs, const Budget& budget, Outcome* outcomes) override;

 protected:
  // What a server is given. It lasts through restarts, until it is too small.
  struct Link {
    Link(const Target& target, std::uint64_t input_capacity, std::uint64_t output_capacity);
    protocol::Channel& channel() const { return *memory.as<protocol::Channel>(); }
    std::size_t outputs_offset() const { return sizeof(protocol::Channel) + input_capacity; }

    std::uint64_t input_capacity;
    std::uint64_t output_capacity;  // for one case
    SharedMemory memory;
    Fd request_bell;
    Fd reply_bell;
  };
  struct Server {
    int pid = 0;
    int death_fd = -1;  // readable once it has ended
    int core = OneCore::kAnywhere;
  };

  explicit BatchExecutor(Target& target) : target_(target) {}
  // `is_new` says that the link is not the one of the last call.
  virtual Server start(const Link& link, bool is_new, const Budget& budget) = 0;
  // Kills the server unless it has ended.
  virtual protocol::Ended kill() = 0;
  // The end of the running or last case's stderr.
  virtual std::string errors(const Link& link) = 0;
  // Called while a batch takes long.
  virtual void tidy() {}

  Target& target() const { return target_; }
  const Link& link() const { return *link_; }
  const Server& server() const { return server_; }
  const Watchdog& batch_watchdog() const { return watchdog_; }

  // The steps of run(), for one who has something else to wait for too.
  void begin_batch(std::span<const std::string_view> inputs, const Budget& budget);
  // Whether the batch is done. If not, the reply bell will ring when it is.
  bool has_replied(bool may_spin);
  Status look_at_batch();
  // If the server has not `replied`, it has died or has broken that limit.
  Result end_batch(bool replied, Status broken, Outcome* outcomes);

 private:
  void connect(std::size_t input_size, const Budget& budget);
  std::uint32_t submit(std::span<const std::string_view> inputs, const Budget& budget);
  // False if the server died or broke a limit.
  bool await(Status& broken);
  // Returns how many finished cases could be read.
  std::uint32_t collect(std::uint32_t count, const Budget& budget, Outcome* outcomes);
  protocol::Ended stop();

  Target& target_;
  std::optional<Link> link_;
  Server server_;
  Budget started_with_;
  std::uint32_t batches_ = 0;
  // Of the batch in hand.
  Budget budget_;
  std::uint32_t count_ = 0;
  Watchdog watchdog_{0, Watchdog::Subject::server, {}};
};

}  // namespace lockstep::runner
