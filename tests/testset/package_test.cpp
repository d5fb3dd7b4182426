#include "testset/package/package.hpp"

#include <yaml-cpp/yaml.h>
#include <zip.h>

#include <pugixml.hpp>

#include "generators/patterns.hpp"
#include "tests/testset/support.hpp"

namespace lockstep::testset {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScoredSpec = R"spec(# "quotes", a \, ≤ and )" must survive
time_limit 1.5s
memory_limit 64MB
n  where 1 <= n <= 100
subtask 1 worth 40  where n <= 10
subtask 2 worth 60
)spec";

class Packaging : public InScratch {
 protected:
  Packaging() {
    set.tests = {{"1\n", "a\n", "sample"}, {"10\n", "b\n", "first", 0}, {"100\n", "c\n", "second", 1}};
    runner::save_file(scratch / "slow one.cpp", "slow");
    set.records = {{Record::Role::wrong,
                    "slow one.cpp",
                    scratch / "slow one.cpp",
                    "",
                    {{true}, {true}, {true, fuzz::Verdict::time_limit}}}};
  }

  /// Returns all files in the directory.
  std::vector<std::string> write(std::string_view format) {
    check_destination(out);
    write_package({setup, set, {{"good.cpp", "good"}}}, formats()[generators::named(formats(), format)], out,
                  [&](const std::string& warning) { warnings.push_back(warning); });
    std::vector<std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(out)) {
      if (!entry.is_directory()) files.push_back(entry.path().lexically_relative(out));
    }
    return files;
  }
  YAML::Node yaml(const std::string& name) const { return YAML::LoadFile(out / name); }

  fuzz::Setup setup = setup_of(kScoredSpec);
  std::vector<LostGroup> lost;
  TestSet set{groups_of(setup.spec, true, lost)};
  fs::path out = scratch / "out";
  std::vector<std::string> warnings;
};

TEST_F(Packaging, PlainHasPairsAndAManifestOfOriginsAndDefeats) {
  EXPECT_THAT(write("plain"),
              UnorderedElementsAre("manifest.json", "01-sample.in", "01-sample.ans", "02-subtask1.in",
                                   "02-subtask1.ans", "03-subtask2.in", "03-subtask2.ans"));
  EXPECT_EQ(runner::read_file(out / "03-subtask2.ans"), "c\n");
  const YAML::Node test = yaml("manifest.json")["tests"][2];
  EXPECT_EQ(test["origin"].Scalar(), "second");
  EXPECT_EQ(test["defeats"][0]["program"].Scalar(), "slow one.cpp");
}

TEST_F(Packaging, KattisScoresEachGroupAndValidatesItAsItsSubtask) {
  setup.matching.tolerance = 1e-6;
  EXPECT_THAT(write("kattis"),
              IsSupersetOf({"problem_statement/problem.en.tex", "data/sample/01.in",
                            "data/secret/02-subtask2/03.ans", "input_validators/spec/validator.cpp",
                            "submissions/accepted/good.cpp", "submissions/partially_accepted/slow_one.cpp"}));
  EXPECT_EQ(yaml("problem.yaml")["type"].Scalar(), "scoring");
  EXPECT_EQ(yaml("problem.yaml")["validator_flags"].Scalar(), "case_sensitive float_tolerance 1e-06");
  EXPECT_EQ(yaml("data/secret/testdata.yaml")["range"].Scalar(), "0 100");
  const YAML::Node group = yaml("data/secret/01-subtask1/testdata.yaml");
  EXPECT_EQ(group["accept_score"].as<int>(), 40);
  EXPECT_EQ(group["input_validator_flags"].Scalar(), "--subtask 1");
}

TEST_F(Packaging, Icpc2025HasItsRequiredKeysAndKeepsANameAsText) {
  setup.name = "no: #1";
  EXPECT_THAT(write("icpc-2025"),
              IsSupersetOf({"statement/problem.en.tex", "data/secret/01-subtask1/test_group.yaml",
                            "submissions/time_limit_exceeded/slow_one.cpp"}));
  const YAML::Node problem = yaml("problem.yaml");
  EXPECT_EQ(problem["problem_format_version"].Scalar(), "2025-09");
  EXPECT_EQ(problem["name"].Scalar(), "no: #1");
  EXPECT_EQ(problem["uuid"].Scalar().size(), 36U);
  EXPECT_EQ(problem["limits"]["time_limit"].as<double>(), 1.5);
  EXPECT_EQ(problem["limits"]["time_resolution"].as<double>(), 1.5);
}

TEST_F(Packaging, Icpc2025KeepsToItsMargins) {
  set.tests[2].seconds = 0.8;
  set.records[0].is_barely_slow = true;
  EXPECT_THAT(write("icpc-2025"), Contains("submissions/rejected/slow_one.cpp"));
  EXPECT_THAT(warnings, Contains(testing::HasSubstr("the reference takes 0.80 s")));
}

TEST_F(Packaging, AJavaFileIsNamedAfterItsPublicClass) {
  runner::save_file(scratch / "slow.java", "// public class No\nclass Helper {}\npublic final class Main {}");
  set.records[0].source_path = scratch / "slow.java";
  EXPECT_THAT(write("icpc-2025"), Contains("submissions/time_limit_exceeded/slow/Main.java"));
}

TEST_F(Packaging, PolygonHasItsDescriptionSolutionsAndAChecker) {
  setup.name = "a<b&\"c";
  setup.matching = {1e-3, true};
  EXPECT_THAT(write("polygon"),
              IsSupersetOf({"solutions/good.cpp", "solutions/slow_one.cpp", "files/checker.cpp"}));
  pugi::xml_document document;
  ASSERT_TRUE(document.load_file((out / "problem.xml").c_str()));
  const auto at = [&](const char* path) { return pugi::xpath_query(path).evaluate_string(document); };
  EXPECT_EQ(at("//name/@value"), setup.name);
  EXPECT_EQ(at("//testset/time-limit"), "1500");
  EXPECT_EQ(at("//test[@sample]/@group"), "samples");
  EXPECT_EQ(at("sum(//test[@group='2']/@points)"), "60");
  EXPECT_EQ(at("//solution[@tag='time-limit-exceeded']/source/@path"), "solutions/slow_one.cpp");
  runner::Checker checker(
      runner::Program::from_argument(out / at("//checker/source/@path"), {"", "-std=c++11"}), {});
  EXPECT_TRUE(checker.check("", "YES 1.5\n", "yes\n1.5004").accepted);
  for (const char* output : {"yes 1.51", "yes", "yes 1.5 0", "no 1.5", "yes nan"})
    EXPECT_FALSE(checker.check("", "YES 1.5\n", output).accepted) << output;
}

TEST_F(Packaging, ForHydroACheckerSaysItsVerdictInWords) {
  runner::save_file(scratch / "own.h", "#include <stdio.h>\n");
  runner::save_file(scratch / "check.cpp",
                    "#include \"own.h\"\nint read;\nint main(int, char** a) { fputs(\"why\", stderr); return "
                    "fgetc(fopen(a[2], \"r\")) != 'y'; }");
  runner::save_file(scratch / "check.py",
                    "import sys\nsys.stderr.write('why')\nsys.exit(open(sys.argv[2]).read() != 'y')");
  for (const auto& [own, extra] : {std::pair{"check.cpp", "own.h"}, {"check.py", "own_checker.py"}}) {
    setup.checker = runner::Program::from_argument(scratch / own);
    write("hydro");
    EXPECT_EQ(yaml("config.yaml")["judge_extra_files"][0].Scalar(), extra);
    const std::string file = yaml("config.yaml")["checker"].Scalar();
    runner::Checker checker(
        runner::Program::from_argument(
            file.ends_with(".py") ? "sh -c 'cd \"$0\" && exec python3 checker.py \"$@\"' " + out.string()
                                  : (out / file).string()),
        {});
    EXPECT_EQ(checker.check("", "", "y").message, "ok why");
    EXPECT_EQ(checker.check("", "", "n").message, "wrong answer why");
  }
  setup.limits.cpu_seconds = 31;
  write("hydro");
  EXPECT_THAT(warnings, Contains(testing::HasSubstr("over 60 s")));
}

TEST_F(Packaging, PolygonAndOjNameTheirFilesAsTheirToolsDo) {
  EXPECT_THAT(write("polygon"),
              IsSupersetOf({"tests/01", "tests/01.a", "tests/03.a", "files/validator.cpp"}));
  EXPECT_THAT(write("oj"),
              IsSupersetOf({"test/sample-1.in", "test/sample-1.out", "test/test-03-subtask2.out"}));
  EXPECT_FALSE(fs::exists(out / "tests"));
}

TEST_F(Packaging, HydroListsItsSubtasksAndTheChecker) {
  runner::save_file(scratch / "check.cpp", "#include \"testlib.h\"\n");
  runner::save_file(scratch / "testlib.h", "");
  setup.checker = runner::Program::from_argument(scratch / "check.cpp");
  EXPECT_THAT(write("hydro"), IsSupersetOf({"checker.cc", "testlib.h", "03-subtask2.in"}));
  const YAML::Node config = yaml("config.yaml");
  EXPECT_EQ(config["time"].Scalar(), "1500ms");
  EXPECT_EQ(config["memory"].Scalar(), "64m");
  EXPECT_EQ(config["checker"].Scalar(), "checker.cc");
  EXPECT_EQ(config["subtasks"][1]["score"].as<int>(), 60);
  EXPECT_EQ(config["subtasks"][1]["cases"][0]["input"].Scalar(), "03-subtask2.in");
}

std::map<std::string, std::string> unzipped(const fs::path& path) {
  std::map<std::string, std::string> files;
  const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(path.c_str(), ZIP_CHECKCONS, nullptr),
                                                         zip_discard);
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive.get(), 0); ++i) {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(archive.get(), i, 0),
                                                                 zip_fclose);
    std::string text(4096, '\0');
    text.resize(zip_fread(file.get(), text.data(), text.size()));
    files[zip_get_name(archive.get(), i, 0)] = text;
  }
  return files;
}

TEST_F(Packaging, LuoguIsAFlatZipWhoseScoresAddUp) {
  write("luogu");
  auto files = unzipped(out / "data.zip");
  EXPECT_EQ(files.size(), 7U);
  EXPECT_EQ(files["test03.out"], "c\n");
  const YAML::Node last = YAML::Load(files["config.yml"])["test03.in"];
  EXPECT_EQ(last["memoryLimit"].as<int>(), 65536);
  EXPECT_EQ(last["subtaskId"].as<int>(), 2);
  EXPECT_EQ(last["score"].as<int>(), 60);

  set.groups = groups_of(setup.spec, false, lost);
  set.tests[2].group = 0;
  write("luogu");
  int total = 0;
  for (const auto& entry : YAML::Load(unzipped(out / "data.zip")["config.yml"]))
    total += entry.second["score"].as<int>();
  EXPECT_EQ(total, 100);

  setup.matching.tolerance = 1e-6;
  write("luogu");
  EXPECT_THAT(unzipped(out / "data.zip")["checker.cpp"], testing::HasSubstr("kTolerance = 1e-06"));
}

TEST_F(Packaging, ADirectoryThatLockstepDidNotWriteIsRefused) {
  fs::create_directory(out);
  for (const char* name : {"01-sample.in", "manifest.json"}) {
    runner::save_file(out / name, "{}");
    EXPECT_THROW(write("plain"), std::runtime_error);
    EXPECT_EQ(runner::read_file(out / name), "{}");
  }
}

TEST_F(Packaging, WritingAgainKeepsTheSettersOwnFilesAndEdits) {
  write("kattis");
  runner::save_file(out / "problem_statement/problem.en.tex", "mine");
  runner::save_file(out / "data/sample/extra.in", "5\n");
  write("kattis");
  EXPECT_THAT(write("kattis"), Contains("data/sample/extra.in"));
  EXPECT_EQ(runner::read_file(out / "problem_statement/problem.en.tex"), "mine");
}

TEST_F(Packaging, AnEditedTestOrAFileInTheWayStopsTheWriting) {
  write("plain");
  runner::save_file(out / "config.yaml", "mine");
  EXPECT_THROW(write("hydro"), std::runtime_error);
  runner::save_file(out / "01-sample.in", "2\n");
  EXPECT_THROW(write("plain"), std::runtime_error);
  EXPECT_EQ(runner::read_file(out / "config.yaml"), "mine");
  EXPECT_EQ(runner::read_file(out / "01-sample.in"), "2\n");
}

TEST_F(Packaging, AManifestCannotNameAFileOutsideItsDirectory) {
  fs::create_directory(out);
  runner::save_file(
      out / "manifest.json",
      R"({"format": 1, "written_by": "lockstep testset", "files": [{"path": "../slow one.cpp", "hash": ")" +
          fuzz::content_id("slow") + "\"}]}");
  EXPECT_THROW(write("plain"), std::runtime_error);
  EXPECT_TRUE(fs::exists(scratch / "slow one.cpp"));
}

}  // namespace
}  // namespace lockstep::testset
