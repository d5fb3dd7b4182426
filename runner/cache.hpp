// Builds on disk, one directory each, named by a hash of all that went into them. An entry appears by
// rename, so any number of processes may share the cache and be killed at any moment.
#pragma once

#include <functional>

#include "runner/keeper.hpp"

namespace lockstep::runner {

using Id = std::uint64_t;
Id hash_of(std::string_view text, Id seed = 0);
Id hash_of(const Words& words, Id seed = 0);
std::string to_hex(Id id);
// Changes with a file: with its contents, or for the system's files with their size and time.
Id fingerprint(const std::string& path);

class Cache {
 public:
  // Fills `directory`, and returns the files that it read, beyond what the key covers.
  using Maker = std::function<Words(ToolRunner& tools, const std::string& directory)>;

  // $LOCKSTEP_CACHE, else lockstep in the user's cache directory, else a private temporary directory.
  Cache();

  std::string directory(Id entry) const { return root_ + "/" + to_hex(entry); }
  // Also marks the entry as used.
  bool has(Id entry) const;
  // The entry made for `key`, if the files that it read are as they were.
  std::optional<Id> find(Id key) const;
  // The files that were read when `key` was last made.
  Words inputs_of(Id key) const;
  // What the entry for `key` is called, given those files as they are now.
  Id entry_for(Id key) const;

  // These two make the entry unless it is there, or wait for whoever is making it.
  Id obtain(Id key, const Maker& make) const;
  void ensure(Id entry, const Maker& make) const;
  // The path of an executable file with this name and contents.
  std::string file(const std::string& name, std::string_view contents) const;

  // The entry is not evicted while the result is open.
  Fd pin(Id entry) const;
  // Removes the least recently used entries beyond $LOCKSTEP_CACHE_MB (default 2048).
  void evict() const;

 private:
  class Lock;
  Fd open_locks() const;
  std::string list_path(Id key) const { return directory(key) + ".inputs"; }
  void publish(const std::string& staged, Id entry) const;

  std::string root_;
};

}  // namespace lockstep::runner
