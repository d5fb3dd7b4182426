// The table of languages: how each is built, and how the result is run.
#pragma once

#include "runner/cache.hpp"
#include "runner/program.hpp"

namespace lockstep::runner {

// A source file as it was when its Program was made, and the tool that builds it.
struct Source {
  std::string path;  // absolute; only a name if `on_disk` is false
  bool on_disk = false;
  std::string folder;  // where what it includes is looked for; may be empty
  std::string text;
  Words tool;   // begins with an absolute path
  Words flags;  // the user's, and any further sources
  std::string working_directory;
};

inline constexpr double kLongestStartUp = 10;

// A finished build. In a word, "{stack}" and "{memory}" stand for those limits in megabytes.
struct Artifact {
  Words command;
  Words environment;
  Words fork_command;  // empty if there is no fork server
  Words fork_environment;
  Words reusing_command;  // a fork server whose children run many cases, in place of a snapshot
  bool snapshot = false;
  bool flushes_on_interrupt = false;  // in a dialogue, SIGINT makes it write out what it has printed
  double start_up_seconds = 0;  // how long a new server's first case may spend on what later ones are spared
  std::string handicap;         // why it lacks a tier that its language has
  std::uint64_t memory_allowance = 0;  // for a virtual machine that enforces the limit itself
  std::string directory;               // in the cache; empty for a command line
};

struct Build {
  const Source& source;
  Variant variant;
  const Cache& cache;
  ToolRunner& tools;
  std::string directory;        // to fill
  std::string plain_directory;  // for the other variants: the finished plain build

  // Runs a tool where the user ran lockstep, so that relative paths in flags hold. Throws CompileError.
  std::string run(const Words& command) const;
};

struct Language {
  // What a language can do, beyond a plain build.
  struct Abilities {
    std::vector<Variant> variants;
    bool takes_flags = false;  // --cxx and --cxxflags
    bool mutants = false;      // testset can edit its sources
  };

  std::string_view name;
  Words extensions;
  std::string_view tool;  // the default
  Abilities abilities;
  // Returns the files that the build read.
  Words (*build)(const Build& build);
  Artifact (*describe)(const Source& source, const std::string& directory, const Cache& cache);
};

const std::vector<Language>& languages();
const Language* language_of(const std::string& path);

// Judges differ in the version of a language. If none compiles, throws the first one's CompileError.
void first_that_compiles(const Words& dialects, const std::function<void(const std::string&)>& compile);

// An executable that lockstep did not link. One that is dynamically linked gets a fork server.
Artifact describe_executable(const std::string& path, const Cache& cache);

// The prerequisites in a Make rule that a compiler wrote, as absolute paths.
Words read_dependencies(const std::string& rule_path, const std::string& working_directory);

}  // namespace lockstep::runner
