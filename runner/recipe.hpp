// The state behind a Program.
#pragma once

#include <atomic>

#include "runner/language.hpp"

namespace lockstep::runner {

struct Recipe {
  // Shared with forked processes, so that all of them mean the same build.
  struct Progress {
    std::atomic<Id> key;    // of the source, the tool and the flags; 0 until it is known
    std::atomic<Id> entry;  // of the plain build
    struct Failure {
      std::atomic<bool> happened;
      char message[2000];
    } failures[kVariantCount];
  };

  std::string name;
  std::string source_path;
  // Exactly one of the next four is set.
  const Language* language = nullptr;
  Words command;
  Function function;
  Model model;

  Source source;
  bool instrumented = false;
  SharedMemory memory{sizeof(Progress), SharedMemory::forks};
  std::optional<Cache> cache;

  Progress& progress() const { return *memory.as<Progress>(); }
  Id key() const;
  // The variant's entry in the cache, or 0 before the plain variant is built.
  Id entry(Variant variant) const;
  void build(Variant variant) const;
  // Builds it if need be. `pin` keeps it in the cache.
  Artifact artifact(Variant variant, Fd& pin) const;
  void record_failure(Variant variant, std::string_view message) const;
};

}  // namespace lockstep::runner
