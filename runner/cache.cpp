#include "runner/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <filesystem>

namespace lockstep::runner {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStagingPrefix = "staging-";
// Between finding an entry and pinning it, this is all that protects it.
constexpr std::time_t kGraceSeconds = 60;
constexpr std::time_t kAbandonedSeconds = 24 * 3600;

bool make_usable(const std::string& directory) {
  std::error_code ignored;
  fs::create_directories(directory, ignored);
  return fs::is_directory(directory, ignored) && access(directory.c_str(), R_OK | W_OK | X_OK) == 0;
}

std::string choose_root() {
  for (const auto& [variable, folder] : {std::pair{"LOCKSTEP_CACHE", "/builds"},
                                         {"XDG_CACHE_HOME", "/lockstep/builds"},
                                         {"HOME", "/.cache/lockstep/builds"}}) {
    const std::string base = environment(variable);
    if (!base.empty() && make_usable(base + folder)) return absolute_path(base + folder);
  }
  // Programs are run from here, so it must not be someone else's.
  std::string fallback = temporary_directory() + "/lockstep-cache-" + std::to_string(geteuid());
  mkdir(fallback.c_str(), 0700);
  struct stat status {};
  if (lstat(fallback.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & 077) != 0) {
    throw std::runtime_error("no directory for the build cache can be written; set LOCKSTEP_CACHE");
  }
  return fallback;
}

// One file holds all locks: an entry has one byte for making it, and the next for using it. A file
// system without locks grants them all, which at worst repeats a build.
enum class Purpose { making, using_it };
bool try_lock(const Fd& locks, Id id, Purpose purpose, short type) {
  struct flock range {};
  range.l_type = type;
  range.l_start = static_cast<off_t>(id >> 3 << 1) + (purpose == Purpose::using_it);
  range.l_len = 1;
  return fcntl(locks.get(), F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

Id combine(Id key, const Words& inputs) {
  Id entry = hash_of("entry", key);
  for (const std::string& path : inputs) entry = hash_of(path, entry ^ fingerprint(path));
  return entry;
}

bool changed_since(const timespec& start, const std::string& path) {
  struct stat status {};
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  const auto order = [](const timespec& time) { return std::pair(time.tv_sec, time.tv_nsec); };
  // A time in the future is a file server's wrong clock, not an edit.
  return stat(path.c_str(), &status) == 0 && order(status.st_ctim) > order(start) &&
         order(status.st_ctim) <= order(now);
}

std::uint64_t bytes_under(const fs::path& path) {
  std::error_code error;
  std::uint64_t total = 4096;
  for (fs::recursive_directory_iterator file(path, error), end; !error && file != end;
       file.increment(error)) {
    struct stat status {};
    if (lstat(file->path().c_str(), &status) == 0) total += status.st_size;
  }
  return total;
}

}  // namespace

Id hash_of(std::string_view text, Id seed) { return XXH3_64bits_withSeed(text.data(), text.size(), seed); }

Id hash_of(const Words& words, Id seed) {
  for (const std::string& word : words) seed = hash_of(word, seed);
  return hash_of("end", seed);
}

std::string to_hex(Id id) {
  char text[17];
  std::snprintf(text, sizeof text, "%016" PRIx64, id);
  return text;
}

Id fingerprint(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return 0;
  if (path.starts_with("/usr/") || status.st_size > (8 << 20) || !S_ISREG(status.st_mode)) {
    return hash_of(Words{std::to_string(status.st_size), std::to_string(status.st_mtim.tv_sec),
                         std::to_string(status.st_mtim.tv_nsec)});
  }
  return hash_of(try_read_file(path).value_or(""));
}

class Cache::Lock {
 public:
  Lock(const Cache& cache, Id id) : locks_(cache.open_locks()), id_(id) {
    while (!try_lock(locks_, id_, Purpose::making, F_WRLCK)) wait_readable({}, 0.01);
  }
  // Closing is not enough if the process has forked meanwhile.
  ~Lock() { try_lock(locks_, id_, Purpose::making, F_UNLCK); }

 private:
  Fd locks_;
  Id id_;
};

Cache::Cache() : root_(choose_root()) {}

Fd Cache::open_locks() const {
  make_usable(root_);  // the user may have deleted it
  const std::string path = root_ + "/locks";
  return checked_fd(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), "open " + path);
}

bool Cache::has(Id entry) const {
  const std::string path = directory(entry);
  return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0 || exists(path);
}

Words Cache::inputs_of(Id key) const {
  const std::string list = try_read_file(list_path(key)).value_or("");
  const std::vector<std::string_view> lines = split_lines(list);
  return {lines.begin(), lines.end()};
}

Id Cache::entry_for(Id key) const { return combine(key, inputs_of(key)); }

std::optional<Id> Cache::find(Id key) const {
  const Id entry = entry_for(key);
  if (!has(entry)) return std::nullopt;
  utimensat(AT_FDCWD, list_path(key).c_str(), nullptr, 0);
  return entry;
}

void Cache::publish(const std::string& staged, Id entry) const {
  if (rename(staged.c_str(), directory(entry).c_str()) != 0 && !has(entry))
    throw_errno("write " + directory(entry));
  has(entry);
}

Id Cache::obtain(Id key, const Maker& make) const {
  if (const std::optional<Id> found = find(key)) return *found;
  const Lock lock(*this, key);
  if (const std::optional<Id> found = find(key)) return *found;
  for (int attempt = 0; attempt < 3; ++attempt) {
    ToolRunner tools(root_ + "/" + std::string(kStagingPrefix));
    const std::string staged = tools.scratch() + "/entry";
    fs::create_directory(staged);
    timespec start{};
    clock_gettime(CLOCK_REALTIME, &start);
    Words inputs = make(tools, staged);
    std::erase_if(inputs, [&](const std::string& path) { return path.starts_with(root_); });
    std::sort(inputs.begin(), inputs.end());
    inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
    const Id entry = combine(key, inputs);
    // A header saved during the build would file the old code under the new text.
    if (std::any_of(inputs.begin(), inputs.end(),
                    [&](const auto& path) { return changed_since(start, path); }))
      continue;
    std::string list;
    for (const std::string& path : inputs) list += path + "\n";
    write_file(tools.scratch() + "/list", list);
    fs::rename(tools.scratch() + "/list", list_path(key));
    publish(staged, entry);
    evict();
    return entry;
  }
  throw std::runtime_error("an included file keeps changing while the program is being built");
}

void Cache::ensure(Id entry, const Maker& make) const {
  if (has(entry)) return;
  const Lock lock(*this, entry);
  if (has(entry)) return;
  ToolRunner tools(root_ + "/" + std::string(kStagingPrefix));
  const std::string staged = tools.scratch() + "/entry";
  fs::create_directory(staged);
  make(tools, staged);
  publish(staged, entry);
  evict();
}

std::string Cache::file(const std::string& name, std::string_view contents) const {
  const Id entry = hash_of(contents, hash_of(name));
  std::string path = directory(entry) + "/" + name;
  if (has(entry) && exists(path)) return path;
  const Lock lock(*this, entry);
  if (exists(path)) return path;
  // No ToolRunner here: this is how the keeper itself gets onto the disk.
  std::string staged = root_ + "/" + std::string(kStagingPrefix) + "XXXXXX";
  if (!mkdtemp(staged.data())) throw_errno("write to " + root_);
  write_file(staged + "/" + name, contents, 0755);
  fs::create_directory(directory(entry));
  fs::rename(staged + "/" + name, path);
  fs::remove(staged);
  return path;
}

Fd Cache::pin(Id entry) const {
  Fd locks = open_locks();
  while (!try_lock(locks, entry, Purpose::using_it, F_RDLCK)) wait_readable({}, 0.01);
  return locks;
}

void Cache::evict() const {
  struct Item {
    std::time_t used;
    std::uint64_t bytes;
    fs::path path;
  };
  const std::time_t now = std::time(nullptr);
  std::vector<Item> items;
  std::uint64_t total = 0;
  std::error_code error;
  std::error_code ignored;
  for (fs::directory_iterator file(root_, error), end; !error && file != end; file.increment(error)) {
    struct stat status {};
    if (lstat(file->path().c_str(), &status) != 0) continue;
    if (file->path().filename().string().starts_with(kStagingPrefix)) {
      if (now - status.st_mtime > kAbandonedSeconds) fs::remove_all(file->path(), ignored);
      continue;
    }
    items.push_back({status.st_mtime, S_ISDIR(status.st_mode) ? bytes_under(file->path()) : status.st_size,
                     file->path()});
    total += items.back().bytes;
  }
  std::uint64_t megabytes = 2048;
  const std::string setting = environment("LOCKSTEP_CACHE_MB");
  std::from_chars(setting.data(), setting.data() + setting.size(), megabytes);
  std::sort(items.begin(), items.end(), [](const Item& a, const Item& b) { return a.used < b.used; });
  for (const Item& item : items) {
    if (total >> 20 < megabytes || now - item.used < kGraceSeconds) break;
    const std::string name = item.path.filename();
    Id id = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), id, 16).ptr - name.data() != 16) continue;
    const Fd locks = open_locks();
    if (!try_lock(locks, id, Purpose::using_it, F_WRLCK)) continue;
    // Renamed first, so that a half-removed entry is never found.
    const fs::path doomed = root_ + "/" + std::string(kStagingPrefix) + name;
    fs::remove_all(doomed, ignored);
    fs::rename(item.path, doomed, ignored);
    fs::remove_all(doomed, ignored);
    try_lock(locks, id, Purpose::using_it, F_UNLCK);
    total -= item.bytes;
  }
}

}  // namespace lockstep::runner
