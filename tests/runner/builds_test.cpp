#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "runner/cache.hpp"
#include "runner/native.hpp"
#include "runner/prologue.hpp"
#include "runner/recipe.hpp"
#include "tests/runner/support.hpp"

namespace lockstep::runner {
namespace {

constexpr std::string_view kPrintsValue = "int puts(const char*);\nint main(void) { puts(VALUE); }\n";

std::string output_of(const Program& program, Variant variant = Variant::plain) {
  return Runner(program, variant).run("", kRoomy).output;
}

// A cache of its own, and a compiler that counts how often it compiles.
class Builds : public testing::Test {
 protected:
  int compilations() const {
    return static_cast<int>(try_read_file(folder_.path() + "/log").value_or("").size());
  }
  Program with_header(const std::string& value) const {
    folder_.write("a value.h", "#define VALUE \"" + value + "\"\n");
    return Program::from_argument(
        folder_.write("my sol.c", "#include \"a value.h\"\n" + std::string(kPrintsValue)), options_);
  }

  Folder folder_;
  Variable cache_{"LOCKSTEP_CACHE", folder_.path() + "/cache"};
  BuildOptions options_{
      "'" +
      folder_.write(
          "cc", "#!/bin/sh\ncase \"$*\" in *' -c '*) printf x >> \"${0%/*}/log\";; esac\nexec g++ \"$@\"\n",
          0755) +
      "'"};
};

TEST_F(Builds, OnlyAChangeToTheSourceAHeaderOrTheFlagsCompilesAgain) {
  const Program first = with_header("one");
  EXPECT_FALSE(first.ready(Variant::plain));
  EXPECT_EQ(output_of(first), "one\n");
  const Program same = with_header("one");
  EXPECT_TRUE(same.ready(Variant::plain));
  EXPECT_EQ(same.build_id(), first.build_id());
  EXPECT_EQ(compilations(), 1);
  EXPECT_EQ(output_of(with_header("two")), "two\n");
  EXPECT_EQ(output_of(with_header("one")), "one\n");
  EXPECT_EQ(compilations(), 2);
  options_.cxxflags = "-DOTHER";
  EXPECT_NE(with_header("one").build_id(), first.build_id());
}

TEST_F(Builds, VariantsNeverMixVersionsOfTheSource) {
  const Program program = with_header("one");
  program.build();
  folder_.write("my sol.c", "no longer C");
  EXPECT_EQ(output_of(program, Variant::coverage), "one\n");
  folder_.write("a value.h", "#define VALUE \"two\"\n");
  const BackgroundBuild background({{program, Variant::sanitized}});
  ASSERT_TRUE(eventually([&] { return program.failure(Variant::sanitized).has_value(); }));
  EXPECT_THAT(*program.failure(Variant::sanitized), HasSubstr("has changed"));
  EXPECT_FALSE(program.ready(Variant::sanitized));
}

TEST_F(Builds, ProcessesThatWantOneBuildAtOnceCompileItOnce) {
  const std::string path = with_header("one").source_path();
  std::vector<int> children;
  for (int i = 0; i < 4; ++i) {
    children.push_back(fork());
    if (children.back() == 0) _exit(output_of(Program::from_argument(path, options_)) == "one\n" ? 0 : 1);
  }
  for (const int child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  EXPECT_EQ(compilations(), 1);
}

TEST_F(Builds, ABackgroundBuildBecomesReady) {
  const Program program = with_header("one");
  build_all({{program}, {program}, {Program::from_argument("true"), Variant::coverage}});
  const BackgroundBuild background({{program, Variant::coverage}});
  EXPECT_TRUE(eventually([&] { return program.ready(Variant::coverage); }));
  EXPECT_EQ(program.failure(Variant::coverage), std::nullopt);
  EXPECT_EQ(compilations(), 2);
}

TEST_F(Builds, ARunnerSurvivesTheCacheBeingDeleted) {
  Runner runner(with_header("one"));
  EXPECT_EQ(runner.run("", kRoomy).output, "one\n");
  std::filesystem::remove_all(folder_.path() + "/cache");
  EXPECT_EQ(runner.run("", {.memory_bytes = 64 << 20}).output, "one\n");
  EXPECT_EQ(runner.run_fresh("", kRoomy).output, "one\n");
}

TEST_F(Builds, TheOldestEntriesNotInUseAreEvicted) {
  const Cache cache;
  for (const Id entry : {100, 200, 300, 400}) {
    cache.ensure(entry, [](ToolRunner&, const std::string& directory) {
      write_file(directory + "/program", std::string(1 << 20, 'x'));
      return Words{};
    });
    const timespec times[2] = {{static_cast<time_t>(entry), 0}, {static_cast<time_t>(entry), 0}};
    utimensat(AT_FDCWD, cache.directory(entry).c_str(), times, 0);
  }
  const Fd pin = cache.pin(100);
  const Variable bound("LOCKSTEP_CACHE_MB", "3");
  cache.evict();
  EXPECT_THAT((std::vector{cache.has(100), cache.has(200), cache.has(300), cache.has(400)}),
              testing::ElementsAre(true, false, false, true));
}

TEST_F(Builds, AnUnusableCacheDirectoryFallsBack) {
  const Variable broken("LOCKSTEP_CACHE", folder_.write("a file", ""));
  const Variable next("XDG_CACHE_HOME", folder_.path());
  EXPECT_THAT(Cache().directory(1), StartsWith(folder_.path() + "/lockstep/"));
}

TEST(Compiling, AnErrorIsShownAsTheCompilerGaveIt) {
  const Folder folder;
  const std::string path = folder.write("sol.cpp", "\xef\xbb\xbfint main() {\n  return missing;\n}\n");
  try {
    build_all({{fixture("actor.c")}, {Program::from_argument(path)}});
    FAIL();
  } catch (const CompileError& error) {
    EXPECT_THAT(std::string(error.output()), StartsWith(path));
    EXPECT_THAT(error.what(), testing::AllOf(HasSubstr("sol.cpp:2:10: error"), HasSubstr("return missing;")));
  }
  EXPECT_THAT(error_of([] { Program::from_source("empty.c", "").build(); }), HasSubstr("main"));
}

TEST(Compiling, CodeThatIsOnlyValidCpp17StillBuilds) {
  EXPECT_EQ(Runner(Program::from_source("old", "int concept = 3;\nint main() { return concept; }"))
                .run("", kRoomy)
                .exit_code,
            3);
}

TEST(Compiling, FlagsMayNameFurtherSourcesByRelativePath) {
  const Folder folder;
  const WorkingIn here(folder);
  folder.write("grader.cpp", "int solve();\nint main() { return solve() + BONUS; }");
  folder.write("sol.cpp", "int solve() { return BONUS; }");
  EXPECT_EQ(Runner(Program::from_argument("sol.cpp", {"", "-DBONUS=2 grader.cpp"})).run("", kRoomy).exit_code,
            4);
}

TEST(PrecompiledHeader, CoversOnlyLinesThatCannotChangeItsMeaning) {
  const std::string all = "#include<bits/stdc++.h>\n";
  EXPECT_EQ(split_prologue("// me\r\n/* a\nb */ #include <bits/stdc++.h> // all\r\n#define int long").header,
            all);
  const std::string pragma = "#pragma GCC optimize(\"O3\")\n";
  const std::string defines = "#ifndef LOCAL\n#define A \\\n 1\n#endif\n";
  const Prologue prologue = split_prologue(pragma + defines + all + "int x;");
  EXPECT_EQ(prologue.header, pragma + defines + all);
  EXPECT_THAT(prologue.rest, testing::MatchesRegex("#pragma.*\n#ifndef LOCAL\n +\n +\n#endif\n +\nint x;"));
  for (const std::string before :
       {"#include \"mine.h\"\n", "#if 0\n", "int x;\n", "// \\\n", "/* ", "#pragma pack(1)\n",
        "#include <set> /*\n", "#if __has_include(\"a\")\n#endif\n"}) {
    EXPECT_EQ(split_prologue(before + all).header, "") << before;
  }
  EXPECT_EQ(split_prologue("#include <set>\n").header, "");
}

TEST(PrecompiledHeader, IsMadeOnceUsedAndRemadeWhenAHeaderChanges) {
  // A small stand-in for the real header, which takes seconds. It can tell that it is precompiled,
  // because the file being compiled is then a header.
  const Folder folder;
  const WorkingIn here(folder);
  const Variable cache("LOCKSTEP_CACHE", folder.path() + "/cache");
  std::filesystem::create_directory("bits");
  const auto exit_code = [&](const std::string& start, const std::string& value) {
    const std::string text = start + "#include <bits/stdc++.h>\nint main() { return " + value + "; }";
    return Runner(Program::from_source("sol", text, {"", "-I."})).run("", kRoomy).exit_code;
  };
  const auto header = [&](const std::string& base) {
    folder.write("bits/stdc++.h",
                 "#ifndef ALL\n#define ALL\n#undef GONE\nconst int base = " + base +
                     ", precompiled = __BASE_FILE__[sizeof __BASE_FILE__ - 2] == 'h';\n#endif\n");
  };
  header("10");
  EXPECT_EQ(exit_code("", "base + precompiled"), 11);
  EXPECT_EQ(exit_code("#define X 5\n#define GONE\n", "base + precompiled + X\n#ifdef GONE\n+ 100\n#endif\n"),
            16);
  EXPECT_EQ(exit_code("int x;\n", "base + precompiled"), 10);
  header("20");
  EXPECT_EQ(exit_code("", "base + precompiled"), 21);
}

TEST(Arguments, ACommandLineIsSplitAndNeverGivenToAShell) {
  EXPECT_THAT(split_words(R"( a  'b c' "d \" e" f\ g '' $HOME;* )"),
              testing::ElementsAre("a", "b c", "d \" e", "f g", "", "$HOME;*"));
  EXPECT_EQ(output_of(Program::from_argument("echo $HOME '|' {memory}")), "$HOME | {memory}\n");
}

TEST(Arguments, RelativePathsHoldInTheScratchDirectory) {
  const Folder folder;
  const WorkingIn here(folder);
  folder.write("my data", "kept\n");
  folder.write("run me", "#!/bin/sh\ncat \"${1:-/dev/null}\"; echo ran\n", 0755);
  EXPECT_EQ(output_of(Program::from_argument("'./run me' 'my data'")), "kept\nran\n");
  EXPECT_EQ(output_of(Program::from_argument("run me")), "ran\n");
}

TEST(Arguments, ADynamicExecutableGetsAForkServer) {
  Runner runner(Program::from_argument("cat"));
  for (const std::string_view input : {"a", "bb", "", "ccc", "d"})
    EXPECT_EQ(runner.run(input, kRoomy).output, input);
  EXPECT_EQ(runner.tier(), Tier::fork_server) << runner.demotion_reason();
}

TEST(Arguments, WhatIsNoProgramIsRefusedWithItsCause) {
  const Folder folder;
  const auto refusal = [](const std::string& text, const BuildOptions& options = {}) {
    return error_of([&] { Runner(Program::from_argument(text, options)).run("", kRoomy); });
  };
  EXPECT_EQ(refusal("no-such.cpp"), "no-such.cpp: no such file or command");
  EXPECT_THAT(refusal(" "), HasSubstr("empty"));
  EXPECT_THAT(refusal("echo 'a"), HasSubstr("unclosed quote"));
  EXPECT_THAT(refusal(folder.path()), HasSubstr("directory"));
  EXPECT_THAT(refusal(folder.write("sol.pas", "")),
              HasSubstr("neither executable nor a source file (.cpp, .c"));
  EXPECT_THAT(refusal(folder.write("junk", "\1\2", 0755)), HasSubstr("junk: Exec format error"));
  EXPECT_THAT(refusal(folder.write("sol.cpp", ""), {"no-such-cc"}), HasSubstr("needs no-such-cc"));
  EXPECT_THROW(Runner(Program::from_argument("cat"), Variant::coverage), std::invalid_argument);
}

}  // namespace
}  // namespace lockstep::runner
