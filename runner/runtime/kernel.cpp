#include "runner/runtime/kernel.hpp"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runner/runtime/pages.hpp"
#include "runner/runtime/wires.hpp"

namespace lockstep::runner::runtime {
namespace {

constexpr std::uint64_t kSecond = 1'000'000'000;

std::uint64_t process_time() {
  timespec time{};
  sys(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

bool names(const char* path, const char* file) {
  if (path[0] == '.' && path[1] == '/') path += 2;
  return file[0] != 0 && std::strcmp(path, file) == 0;
}

bool only_concerns_memory(long number, const long* args) {
  return number == SYS_brk || (number == SYS_mmap && (args[3] & MAP_ANONYMOUS) != 0) ||
         number == SYS_munmap || number == SYS_madvise || number == SYS_futex || number == SYS_prlimit64 ||
         number == SYS_sysinfo;
}

}  // namespace

void Kernel::set_up(const Setup& setup) {
  setup_ = setup;
  starting_ = true;
  break_ = setup.heap_begin;
  mapped_ = setup.heap_end;
  for (int fd = 0; fd < 2; ++fd) wires_[fd] = find_variable(protocol::kWireVariables[fd]);
}

void Kernel::pause() {
  starting_ = false;
  setup_.heap_begin = break_;
  setup_.heap_end = mapped_;
  setup_.channel->start_up_nanoseconds = process_time();
  setup_.pause();
}

void Kernel::begin_case(protocol::Slot& slot, const char* input, char* output) {
  slot_ = &slot;
  input_ = input;
  output_ = output;
  slot.output_size = 0;
  slot.exit_code = 0;
  slot.ending = protocol::Ending::exited;
  setup_.channel->errors_size = 0;
  std::memset(files_, 0, sizeof files_);
  files_[0] = File::input;
  const bool files_only = setup_.channel->either_way == 0;
  files_[1] = files_only && setup_.channel->output_file[0] != 0 ? File::discarded : File::output;
  files_[2] = File::errors;
  positions_[0] = files_only && setup_.channel->input_file[0] != 0 ? slot.input_size : 0;
  positions_[1] = 0;
  opened_input_ = opened_output_ = false;
  break_ = setup_.heap_begin;
  mapped_ = setup_.heap_end;
  if (uses_cpu_clock_) cpu_at_start_ = process_time();
  for (int fd = 0; fd < 2 && wires_[fd]; ++fd) {
    files_[fd] = File::real;
    real_[fd] = open_wire(wires_[fd], fd);
  }
}

void Kernel::end_case() {
  for (int fd = 0; fd < kMaxFiles && wires_[0]; ++fd) close(fd);
}

long Kernel::close(long fd) {
  if (file(fd) == File::closed) return -EBADF;
  if (file(fd) == File::real) sys(SYS_close, real_[fd]);
  files_[fd] = File::closed;
  return 0;
}

bool Kernel::is_beside_wires(const char* path) const {
  return wires_[0] && std::strncmp(path, wires_[0], std::strrchr(wires_[0], '/') + 1 - wires_[0]) == 0;
}

bool Kernel::is_unmapped(std::uintptr_t address) const {
  return address >= page_up(break_) && address < mapped_;
}

void Kernel::refuse(long number) {
  end_start_up();
  setup_.channel->refused = number + 1;
  die(1);
}

void Kernel::exit(long code) {
  end_start_up();
  slot_->exit_code = code & 0xff;
  setup_.finish();
  __builtin_unreachable();
}

std::uint64_t* Kernel::read_position(long fd) {
  if (file(fd) == File::input) return &positions_[0];
  return file(fd) == File::named_input ? &positions_[1] : nullptr;
}

long Kernel::read(long fd, void* buffer, std::size_t size) {
  end_start_up();
  if (file(fd) == File::real) {
    const long got = sys(SYS_read, real_[fd], carried_, size < sizeof carried_ ? size : sizeof carried_);
    if (got > 0) std::memcpy(buffer, carried_, got);
    return got;
  }
  std::uint64_t* const position = read_position(fd);
  if (!position) return -EBADF;
  if (*position >= slot_->input_size) return 0;
  if (size > slot_->input_size - *position) size = slot_->input_size - *position;
  std::memcpy(buffer, input_ + *position, size);
  *position += size;
  return size;
}

void Kernel::append_errors(const char* text, std::size_t size) {
  protocol::Channel& channel = *setup_.channel;
  constexpr std::size_t kHalf = sizeof channel.errors / 2;
  if (size > kHalf) {
    text += size - kHalf;
    size = kHalf;
  }
  if (channel.errors_size + size > sizeof channel.errors) {
    std::memmove(channel.errors, channel.errors + channel.errors_size - kHalf, kHalf);
    channel.errors_size = kHalf;
  }
  std::memcpy(channel.errors + channel.errors_size, text, size);
  channel.errors_size += size;
}

long Kernel::write(long fd, const void* buffer, std::size_t size) {
  end_start_up();
  switch (file(fd)) {
    case File::output:
      if (size > setup_.channel->output_bytes - slot_->output_size) {
        slot_->ending = protocol::Ending::output_limit;
        exit(0);
      }
      std::memcpy(output_ + slot_->output_size, buffer, size);
      slot_->output_size += size;
      return size;
    case File::errors: append_errors(static_cast<const char*>(buffer), size); return size;
    case File::discarded: return size;
    case File::real: return sys(SYS_write, real_[fd], buffer, size);
    default: return -EBADF;
  }
}

long Kernel::write_vector(long fd, const void* parts, long count) {
  long total = 0;
  for (const auto* part = static_cast<const iovec*>(parts); count > 0; ++part, --count) {
    const long written = write(fd, part->iov_base, part->iov_len);
    if (written < 0) return written;
    total += written;
    if (static_cast<std::size_t>(written) < part->iov_len) break;
  }
  return total;
}

long Kernel::seek(long fd, long offset, long whence) {
  end_start_up();
  if (file(fd) == File::closed) return -EBADF;
  if (file(fd) == File::real) return sys(SYS_lseek, real_[fd], offset, whence);
  std::uint64_t* const position = read_position(fd);
  if (!position) {
    if (file(fd) != File::output || offset != 0 || whence == SEEK_SET) refuse(SYS_lseek);
    return slot_->output_size;
  }
  if (whence == SEEK_CUR) offset += *position;
  if (whence == SEEK_END) offset += slot_->input_size;
  if (offset < 0) return -EINVAL;
  *position = offset;
  return offset;
}

long Kernel::status(long fd, struct stat* status) {
  end_start_up();
  if (file(fd) == File::closed) return -EBADF;
  if (file(fd) == File::real) {
    const long args[4] = {real_[fd], reinterpret_cast<long>(status)};
    return forward<struct stat>(SYS_fstat, args, 1);
  }
  *status = {};
  status->st_mode = S_IFREG | 0600;
  status->st_blksize = kPageBytes;
  if (read_position(fd)) status->st_size = slot_->input_size;
  if (file(fd) == File::output) status->st_size = slot_->output_size;
  return 0;
}

// Programs probe for a local input file. That it is missing can be answered; more cannot.
long Kernel::look_up(const char* path) {
  const protocol::Channel& channel = *setup_.channel;
  const bool named = names(path, channel.input_file) || names(path, channel.output_file);
  if (named || sys(SYS_faccessat, AT_FDCWD, path, F_OK) != -ENOENT) refuse(SYS_openat);
  return -ENOENT;
}

long Kernel::open(const char* path, long flags) {
  const protocol::Channel& channel = *setup_.channel;
  const long access = flags & O_ACCMODE;
  int fd = 0;
  while (fd < kMaxFiles && files_[fd] != File::closed) ++fd;
  if (fd == kMaxFiles) refuse(SYS_openat);
  if (is_beside_wires(path)) {
    if ((real_[fd] = sys(SYS_openat, AT_FDCWD, path, flags, 0600)) < 0) return real_[fd];
    files_[fd] = File::real;
  } else if (names(path, channel.input_file) && access == O_RDONLY) {
    // `if (fopen(name)) freopen(name)` opens it twice; the two can share a position while it is 0.
    if (opened_input_ && positions_[1] != 0) refuse(SYS_openat);
    opened_input_ = true;
    files_[fd] = File::named_input;
  } else if (names(path, channel.output_file) && access == O_WRONLY && (flags & O_CREAT) && !opened_output_) {
    opened_output_ = true;
    for (File& other : files_) other = other == File::output ? File::discarded : other;
    slot_->output_size = 0;
    files_[fd] = File::output;
  } else {
    if (flags & O_CREAT) refuse(SYS_openat);
    return look_up(path);
  }
  return fd;
}

long Kernel::set_break(std::uintptr_t address) {
  if (address == 0) return break_;
  if (address < break_ || address > mapped_) refuse(SYS_brk);
  return break_ = address;
}

long Kernel::map(const long* args) {
  const std::uintptr_t size = page_up(args[1]);
  const long flags = args[3];
  const bool anonymous = (flags & MAP_ANONYMOUS) != 0;
  if (args[1] == 0) return -EINVAL;
  if ((flags & MAP_FIXED) || (args[2] & PROT_EXEC) || size == 0 || size >= mapped_ - page_up(break_) ||
      (!anonymous && (!read_position(args[4]) || args[5] != 0))) {
    refuse(SYS_mmap);
  }
  mapped_ -= size;
  if (!anonymous)
    std::memcpy(as_pointer<char>(mapped_), input_, size < slot_->input_size ? size : slot_->input_size);
  return mapped_;
}

// The real kernel cannot write to a cold page, so results pass through a copy.
template <class Result>
long Kernel::forward(long number, const long* args, int result_index) {
  Result result{};
  long words[4] = {args[0], args[1], args[2], args[3]};
  if (args[result_index] != 0) words[result_index] = reinterpret_cast<long>(&result);
  const long code = sys(number, words[0], words[1], words[2], words[3]);
  if (code >= 0 && args[result_index] != 0) *as_pointer<Result>(args[result_index]) = result;
  return code;
}

// CPU time starts again with each case. Programs that never ask pay nothing for that.
long Kernel::clock_time(long clock, timespec* time) {
  timespec result{};
  if (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID) {
    if (!uses_cpu_clock_) cpu_at_start_ = process_time();
    uses_cpu_clock_ = true;
    const std::uint64_t used = process_time() - cpu_at_start_ + setup_.channel->start_up_nanoseconds;
    result = {static_cast<time_t>(used / kSecond), static_cast<long>(used % kSecond)};
  } else if (const long code = sys(SYS_clock_gettime, clock, &result); code < 0) {
    return code;
  }
  *time = result;
  return 0;
}

long Kernel::call(long number, const long* args) {
  if (!only_concerns_memory(number, args)) end_start_up();
  const int fd = static_cast<int>(args[0]);
  switch (number) {
    case SYS_read: return read(fd, as_pointer<void>(args[1]), args[2]);
    case SYS_write: return write(fd, as_pointer<void>(args[1]), args[2]);
    case SYS_writev: return write_vector(fd, as_pointer<void>(args[1]), static_cast<int>(args[2]));
    case SYS_lseek: return seek(fd, args[1], static_cast<int>(args[2]));
    case SYS_fstat: return status(fd, as_pointer<struct stat>(args[1]));
    case SYS_newfstatat:
      if (*as_pointer<char>(args[1]) == 0) return status(fd, as_pointer<struct stat>(args[2]));
      return look_up(as_pointer<char>(args[1]));
    case SYS_access: return look_up(as_pointer<char>(args[0]));
    case SYS_openat: return open(as_pointer<char>(args[1]), args[2]);
    case SYS_close: return close(fd);
    case SYS_dup2:
    case SYS_dup3: {
      const auto to = static_cast<unsigned>(args[1]);
      if (file(fd) == File::closed || to >= kMaxFiles || wires_[0]) break;
      files_[to] = files_[fd];
      return to;
    }
    case SYS_ioctl:
      if (static_cast<unsigned>(args[1]) == FIONREAD && file(fd) == File::real) {
        const long real_args[4] = {real_[fd], FIONREAD, args[2]};
        return forward<int>(number, real_args, 2);
      }
      if (static_cast<unsigned>(args[1]) != FIONREAD || !read_position(fd)) return -ENOTTY;
      *as_pointer<int>(args[2]) = static_cast<int>(slot_->input_size - *read_position(fd));
      return 0;
    case SYS_brk: return set_break(args[0]);
    case SYS_mmap: return map(args);
    case SYS_munmap:
    case SYS_rt_sigprocmask: return 0;
    case SYS_madvise:
      if (args[2] == MADV_DONTNEED) break;
      return 0;
    case SYS_futex:  // one-time initialisers wake threads that cannot exist here
      if ((args[1] & FUTEX_CMD_MASK) != FUTEX_WAKE) break;
      return 0;
    case SYS_clock_gettime: return clock_time(fd, as_pointer<timespec>(args[1]));
    case SYS_gettimeofday: return forward<timeval>(number, args, 0);
    case SYS_time: return forward<time_t>(number, args, 0);
    case SYS_sysinfo: return forward<struct sysinfo>(number, args, 0);
    case SYS_prlimit64:
      if (args[2] == 0) return forward<rlimit>(number, args, 3);
      if (args[1] != RLIMIT_STACK || args[3] != 0) break;
      return 0;  // the stack is as large as the memory limit already
    case SYS_getrandom: {
      char bytes[256];
      const long size =
          sys(number, bytes, static_cast<std::size_t>(args[1]) < sizeof bytes ? args[1] : sizeof bytes, 0);
      if (size > 0) std::memcpy(as_pointer<char>(args[0]), bytes, size);
      return size;
    }
    case SYS_getpid:
    case SYS_gettid:
    case SYS_tgkill: return sys(number, args[0], args[1], args[2]);  // how abort() ends
    case SYS_exit:
    case SYS_exit_group: exit(args[0]);
    default: break;
  }
  refuse(number);
}

}  // namespace lockstep::runner::runtime
