#include "runner/native.hpp"

#include <algorithm>
#include <filesystem>

#include "runner/embedded.hpp"
#include "runner/prologue.hpp"

namespace lockstep::runner {
namespace {

// See the end of runtime/snapshot.cpp.
constexpr const char* kWrapped[] = {"read",
                                    "__read",
                                    "write",
                                    "__write",
                                    "writev",
                                    "__lseek64",
                                    "__fstat64",
                                    "__brk",
                                    "time",
                                    "_ZNSt13random_device9_M_getvalEv",
                                    "_exit",
                                    "__register_frame_info",
                                    "__deregister_frame_info"};

bool is_c(const Source& source) { return extension(source.path) == ".c"; }

bool is_clang(const Source& source) {
  const Words names = source.tool + Words{std::filesystem::weakly_canonical(source.tool[0])};
  return std::any_of(names.begin(), names.end(), [](const std::string& name) {
    return file_name(name).find("clang") != std::string::npos;
  });
}

// Libraries and further sources, such as a grader, go to the link alone.
bool is_for_linker(const std::string& flag) {
  if (flag.starts_with('-')) return flag.starts_with("-l") || flag.starts_with("-Wl,");
  const Language* const language = language_of(flag);
  const std::string ending = extension(flag);
  return (language && language->abilities.takes_flags) || ending == ".o" || ending == ".a" || ending == ".so";
}

// To try in order: some programs that judges accept are not valid C++20.
Words standards_for(const Source& source) {
  if (is_c(source)) return {"-std=gnu17"};
  for (const std::string& flag : source.flags) {
    if (flag.starts_with("-std=")) return {flag};
  }
  Words standards{"-std=gnu++20", "-std=gnu++2b", "-std=gnu++17"};
  // From g++ 13 on, the standard allocator does not compile under such a pragma, which older judges take.
  if (source.text.find("GCC target") != std::string::npos)
    standards.emplace_back("-std=gnu++20 -include bits/allocator.h");
  return standards;
}

Words sanitizer_flags(const Source& source) {
  // Left out: checks that fire on what every judge runs correctly, such as memcpy(nullptr, p, 0).
  return {is_clang(source) ? "-fsanitize=address,undefined" : "-fsanitize=address,undefined,bounds-strict",
          "-fno-sanitize=vptr,nonnull-attribute,vla-bound,alignment,shift-base", "-fno-sanitize-recover=all"};
}

// binutils misreads the file names of DWARF 5 line tables, hence version 4.
Words variant_flags(const Source& source, Variant variant) {
  switch (variant) {
    case Variant::plain:
    case Variant::ordinary: return {};
    // An optimiser takes what was never set to be whatever suits it, in spite of the pattern.
    case Variant::poisoned: return {"-O0", "-U_FORTIFY_SOURCE", "-ftrivial-auto-var-init=pattern"};
    case Variant::coverage:
      // One stretch of code for the user's functions keeps their blocks in different slots, and the
      // last three flags keep each instruction in the branch that it was written in.
      if (is_clang(source)) return {"-g1", "-gdwarf-4", "-fsanitize-coverage=bb,no-prune,trace-pc,trace-cmp"};
      return {"-g1",
              "-gdwarf-4",
              "-fsanitize-coverage=trace-pc,trace-cmp",
              "-fno-reorder-functions",
              "-fno-reorder-blocks-and-partition",
              "-fno-move-loop-invariants",
              "-fno-ssa-phiopt",
              "-fno-thread-jumps"};
    case Variant::sanitized:
      return sanitizer_flags(source) +
             Words{"-O1", "-g1", "-gdwarf-4", "-fno-omit-frame-pointer", "-D_GLIBCXX_ASSERTIONS"};
  }
  return {};
}

// A folder of solutions is often called atcoder too, so the library is known by the header that is wanted.
std::string atcoder_header(const Source& source) {
  for (const std::string_view line : split_lines(source.text)) {
    const std::size_t begin = line.find("atcoder/");
    if (begin == std::string_view::npos || line.find("include") > begin) continue;
    if (line[begin - 1] == '<' || line[begin - 1] == '"')
      return std::string(line.substr(begin, line.find_first_of(">\"", begin) - begin));
  }
  return "atcoder/all";  // for a header of the user's own that includes it
}

// AtCoder's judge has its library on the include path. People keep a copy beside their sources, or above.
Words atcoder_flags(const Source& source) {
  if (source.folder.empty()) return {};
  const std::string header = atcoder_header(source);
  for (auto folder = std::filesystem::weakly_canonical(source.folder);; folder = folder.parent_path()) {
    for (const std::filesystem::path& place : {folder, folder / "ac-library", folder / "ac-library-master"}) {
      if (is_regular_file(place / header)) return {"-idirafter", place};
    }
    if (folder == folder.parent_path()) return {};
  }
}

Words compile_command(const Source& source, Variant variant, const std::string& standard) {
  Words command =
      source.tool + Words{"-O2", "-DONLINE_JUDGE", "-pipe"} + split_words(standard) + atcoder_flags(source);
  for (const std::string& flag : source.flags) {
    const bool cpp_only = flag.starts_with("-std=") && flag.find("++") != std::string::npos;
    if (!is_for_linker(flag) && !(cpp_only && is_c(source))) command.push_back(flag);
  }
  return command + variant_flags(source, variant);
}

// The header of a source's prologue, precompiled with exactly the flags of the build that uses it.
class Precompiled {
 public:
  Precompiled(const Source& source, const Cache& cache, Words command)
      : source_(source),
        cache_(cache),
        command_(std::move(command)),
        prologue_(is_c(source) ? "" : split_prologue(source.text).header) {
    if (prologue_.empty()) return;
    const std::string place = source.flags.empty() ? "" : source.working_directory;
    key_ =
        hash_of(command_ + Words{prologue_, place, environment("CPATH"), environment("CPLUS_INCLUDE_PATH")},
                tool_identity(source));
  }

  std::optional<std::string> find() const {
    const std::optional<Id> entry = prologue_.empty() ? std::nullopt : cache_.find(key_);
    if (!entry) return std::nullopt;
    original();
    return cache_.directory(*entry) + "/prologue.h";
  }

  // A header that cannot be precompiled is only slower; the real build reports what is wrong.
  void make() const try {
    if (prologue_.empty()) return;
    cache_.obtain(key_, [&](ToolRunner& tools, const std::string& directory) {
      const std::string rule = tools.scratch() + "/rule";
      write_file(directory + "/prologue.h", prologue_);
      const Build build{source_, Variant::plain, cache_, tools, directory};
      build.run(command_ + Words{"-MD", "-MF", rule, "-x", "c++-header", original(), "-o",
                                 directory + "/prologue.h.gch"});
      return read_dependencies(rule, source_.working_directory);
    });
  } catch (const CompileError&) {
    return;
  }

  Words inputs() const { return cache_.inputs_of(key_); }

 private:
  // clang looks for the header where it was compiled from, so that must not be a staging directory.
  std::string original() const { return cache_.file("prologue.h", prologue_); }

  const Source& source_;
  const Cache& cache_;
  Words command_;
  std::string prologue_;
  Id key_ = 0;
};

std::string quoted_for_c(const std::string& path) {
  std::string text = "\"";
  for (const char c : path) {
    if (c == '"' || c == '\\' || c == '\n') text += '\\';
    text += c == '\n' ? 'n' : c;
  }
  return text + '"';
}

// The text is compiled from a copy, which the compiler takes for the original.
Words compile_object(const Build& build, const std::string& standard, bool precompile,
                     const std::string& object) {
  const Source& source = build.source;
  const std::string copy = build.tools.scratch() + (is_c(source) ? "/lockstep-copy.c" : "/lockstep-copy.cpp");
  const std::string rule = build.tools.scratch() + "/rule";
  const auto write_copy = [&](const std::string& text) {
    write_file(copy, "#line 1 " + quoted_for_c(source.path) + "\n" + text);
  };
  Words command = compile_command(source, build.variant, standard);
  const Precompiled precompiled(source, build.cache, command);
  if (!source.folder.empty()) command = command + Words{"-iquote", source.folder};
  const Words files{"-MD", "-MF", rule, "-c", "-x", is_c(source) ? "c" : "c++", copy, "-o", object};

  if (precompile) precompiled.make();
  if (const std::optional<std::string> header = precompiled.find()) {
    write_copy(split_prologue(source.text).rest);
    const ToolRunner::Result result =
        build.tools.run(command + Words{"-include", *header} + files, source.working_directory);
    if (result.ok) return read_dependencies(rule, source.working_directory) + precompiled.inputs();
    // Errors that mention the header are given again as they are without it.
    if (result.output.find("prologue.h") == std::string::npos &&
        result.output.find("PCH") == std::string::npos) {
      throw CompileError(source.path, result.output);
    }
  }
  write_copy(source.text);
  build.run(command + files);
  return read_dependencies(rule, source.working_directory);
}

// Tries the links from the one that allows the fastest tier to the plainest, and notes which it was.
void link_program(const Build& build, const std::string& object) {
  const Source& source = build.source;
  // The support comes first, where the overflow of a user's array cannot reach its variables.
  const Words support{"-Wl,-u,lockstep_start", build.cache.file("libruntime.a", embedded::runner_runtime())};
  Words snapshot{"-static", "-Wl,--eh-frame-hdr,-u,lockstep_snapshot"};
  for (const char* name : kWrapped) snapshot.back() += std::string(",--wrap=") + name;
  Words rest = Words{"-O2", "-DONLINE_JUDGE", object} + source.flags +
               Words{"-pthread", "-o", build.directory + "/program"};
  if (build.variant == Variant::plain) rest.emplace_back("-s");
  if (build.variant == Variant::sanitized) {
    // Under vm.mmap_rnd_bits=32, a position-independent program may land on older sanitizers' memory.
    rest = rest + sanitizer_flags(source) + Words{"-no-pie"};
    // These operators come after the program's own, which therefore win; see runtime/allocation.cpp.
    rest = rest + Words{"-Wl,-u,lockstep_allocation,--allow-multiple-definition",
                        build.cache.file("liballocation.a", embedded::runner_allocation())};
  }
  const bool has_gold = find_executable("ld.gold").has_value();  // twice as fast
  const Words gold{"-fuse-ld=gold"};

  std::vector<std::pair<std::string, Words>> attempts;
  if (build.variant != Variant::sanitized) {
    if (has_gold) attempts.emplace_back("snapshot", gold + snapshot + support);
    attempts.emplace_back("snapshot", snapshot + support);
  } else if (has_gold) {
    attempts.emplace_back("fork-server", gold + Words{"-no-pie"} + support);
  }
  attempts.emplace_back("fork-server", Words{"-no-pie"} + support);
  if (build.variant == Variant::ordinary) attempts.clear();
  for (const auto& [tier, flags] : attempts) {
    if (!build.tools.run(source.tool + flags + rest, source.working_directory).ok) continue;
    write_file(build.directory + "/tier", tier);
    return;
  }
  build.run(source.tool + rest);
  write_file(build.directory + "/tier", "spawn");
}

}  // namespace

Words build_native(const Build& build) {
  const bool plain = build.variant == Variant::plain;
  const std::string object = build.tools.scratch() + "/" + file_name(build.source.path) + ".o";
  const Words standards =
      plain ? standards_for(build.source) : Words{read_file(build.plain_directory + "/standard")};
  Words inputs;
  try {
    first_that_compiles(standards, [&](const std::string& standard) {
      // The plain build is what a user waits for after each edit, so its header is made at first sight.
      inputs = compile_object(build, standard, plain && standard == standards[0], object);
      write_file(build.directory + "/standard", standard);
    });
  } catch (const CompileError& error) {
    const std::string output(error.output());
    const auto misses_atcoder = [](std::string_view line) {
      return line.find("fatal error") != std::string_view::npos &&
             line.find("atcoder/", line.find("fatal error")) != std::string_view::npos;
    };
    if (std::ranges::none_of(split_lines(output), misses_atcoder)) throw;
    throw CompileError(build.source.path,
                       output +
                           "Put the AtCoder Library's atcoder folder beside the source or above it, or set "
                           "CPLUS_INCLUDE_PATH to the folder that holds it.");
  }
  link_program(build, object);
  for (const std::string& flag : build.source.flags) {
    const std::string path = std::filesystem::path(build.source.working_directory) / flag;
    if (is_regular_file(path)) inputs.push_back(path);
  }
  return inputs;
}

Artifact describe_native(const Source& /*source*/, const std::string& directory, const Cache& /*cache*/) {
  const std::string tier = read_file(directory + "/tier");
  Artifact artifact;
  artifact.command = {directory + "/program"};
  if (tier != "spawn") artifact.fork_command = artifact.command;
  artifact.flushes_on_interrupt = tier != "spawn";
  artifact.snapshot = tier == "snapshot";
  artifact.start_up_seconds = artifact.snapshot ? kLongestStartUp : 0;
  if (!artifact.snapshot) artifact.handicap = "it does not link statically with lockstep's support";
  return artifact;
}

Words native_flags(const Source& source) {
  Words flags = standards_for(source) + Words(std::begin(kWrapped), std::end(kWrapped));
  for (const Variant variant : {Variant::plain, Variant::coverage, Variant::sanitized, Variant::poisoned}) {
    flags = flags + compile_command(source, variant, "");
  }
  return flags;
}

void precompile_header(const Source& source, Variant variant, const Cache& cache,
                       const std::string& plain_directory) {
  Precompiled(source, cache, compile_command(source, variant, read_file(plain_directory + "/standard")))
      .make();
}

Id tool_identity(const Source& source) {
  const std::string real = std::filesystem::weakly_canonical(source.tool[0]);
  const std::string name = file_name(real);
  const auto size = std::filesystem::file_size(real);
  const auto written = std::filesystem::last_write_time(real).time_since_epoch().count();
  Words facts = source.tool + Words{real, std::to_string(size), std::to_string(written)};
  const bool is_script = size < (64 << 10) && read_file(real).starts_with("#!");
  if (is_script || name.ends_with("ccache") || name == "rustup" || source.tool.size() > 1) {
    facts.push_back(ToolRunner().run(source.tool + Words{"--version"}, source.working_directory).output);
  }
  return hash_of(facts);
}

}  // namespace lockstep::runner
