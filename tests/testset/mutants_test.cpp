#include "testset/mutants.hpp"

#include <set>

#include "tests/testset/support.hpp"
#include "testset/brood.hpp"
#include "testset/cover.hpp"

namespace lockstep::testset {
namespace {

std::vector<std::string> mutated(std::string_view source, std::string_view kind) {
  std::vector<std::string> all;
  for (const Mutation& mutation : mutations_of(source, 1)) {
    if (mutation.kind == kind) all.push_back(mutation.apply(source));
  }
  return all;
}

TEST(Mutants, BoundsChangeButTemplatesCommentsAndStringsDoNot) {
  const std::string before =
      "#include <map>\nvoid f() { map<int, vector<int>> m; /* a < b */ puts(\"<\"); if (a ";
  EXPECT_THAT(mutated(before + "< b) {} }", "changed bound"), ElementsAre(before + "<= b) {} }"));
}

TEST(Mutants, StatementsAreDroppedButNotDeclarationsOrOutput) {
  EXPECT_THAT(
      mutated("int f() { int a = 1; for (a = 0; a; a--) g(a); puts(s); return a; }", "dropped statement"),
      ElementsAre("int f() { int a = 1; for (a = 0; a; a--) {} puts(s); return a; }"));
}

TEST(Mutants, AnAliasIsNarrowedAtEachUse) {
  EXPECT_THAT(
      mutated("typedef unsigned long long u; u a;", "narrowed type"),
      UnorderedElementsAre("typedef unsigned int u; u a;", "typedef unsigned long long u; unsigned a;"));
}

TEST(Mutants, OnlyDeclaredArraysAreShortened) {
  EXPECT_THAT(mutated("int t[N + 1]; int f() { return t[i]; }", "shortened array"),
              ElementsAre("int t[(N + 1) * 3 / 4]; int f() { return t[i]; }"));
}

TEST(Mutants, AConditionLosesOneOperandOrItsWholeBranch) {
  EXPECT_THAT(mutated("void f() { if (a && g(b, c) || d) {} }", "dropped condition"),
              UnorderedElementsAre("void f() { if (false) {} }", "void f() { if (a  || d) {} }",
                                   "void f() { if (a && g(b, c) ) {} }"));
}

TEST(Mutants, ASearchForTheBestTriesOnlyItsEndsOrStopsEarly) {
  const std::string source =
      "#include <algorithm>\n#include <cstdio>\nint main() {\n"
      "  for (int test = 0; test < 2; ++test) {\n    int best = 99;\n"
      "    for (int x : {7, 5, 6, 1, 8 - 5 * test}) best = std::min(x + test, best);\n    printf(\"%d \", "
      "best);\n  "
      "}\n}\n";
  std::map<std::string_view, std::string> outputs;
  for (const Mutant& mutant : Brood("best.cpp", source, {}, 1).hatch(3))
    outputs[mutant.kind] = runner::Runner(mutant.program).run_fresh("", {}).output;
  EXPECT_EQ(outputs["only the first and last candidates"], "7 4 ");
  EXPECT_EQ(outputs["only a local best and the last candidate"], "5 4 ");
  EXPECT_EQ(outputs["stops at a local best"], "5 6 ");
}

TEST(Mutants, ADiffShowsTheWholeLineAndItsNumber) {
  const std::string source = "void f() {\n  x = a < b;\n}\n";
  EXPECT_EQ(mutations_of(source, 1).at(0).diff(source), "@@ -2,1 +2,1 @@\n-  x = a < b;\n+  x = a <= b;\n");
}

TEST(Mutants, PythonIsEditedInItsOwnSyntax) {
  const std::string head = "from a import b  # x < y\ns = ''' a < b\n'''\nt = 0\n";
  const auto of_kind = [&](const std::string& body, std::string_view kind) {
    std::vector<std::string> all;
    for (const Mutation& mutation : mutations_of(head + body, 1, true)) {
      if (mutation.kind == kind) all.push_back(mutation.apply(head + body).substr(head.size()));
    }
    return all;
  };
  EXPECT_THAT(of_kind("f(a // 2 < b)", "changed bound"), ElementsAre("f(a // 2 <= b)"));
  EXPECT_THAT(of_kind("if a: t = f(1,\n 2)\nprint(t)\n", "dropped statement"),
              ElementsAre("if a: pass\nprint(t)\n"));
  EXPECT_THAT(of_kind("if a[1:] and b:\r\n  pass", "dropped condition"),
              UnorderedElementsAre("if False:\r\n  pass", "if a[1:] :\r\n  pass"));
  EXPECT_THAT(of_kind("for i in range(f(n)): pass", "shortened range"),
              ElementsAre("for i in range(f(n))[:-1]: pass"));
}

TEST(Brood, LeavesOutMutantsThatBuildToKnownCode) {
  Brood brood("a.c",
              "#include <assert.h>\nint main(int n) { int unused; unused = 5; assert(n); return n < 7; }", {},
              1);
  std::vector<std::string> diffs;
  while (!brood.exhausted()) {
    for (const Mutant& mutant : brood.hatch(2))
      diffs.push_back(mutant.diff.substr(mutant.diff.rfind("return")));
  }
  EXPECT_THAT(diffs, UnorderedElementsAre("return n <= 7; }\n", "return n < (7 - 1); }\n"));
}

TEST(Cover, TwinsAndRepeatedAnswersGiveWay) {
  Cover cover;
  cover.offer({.item = 0, .merit = 10, .kin = 0, .sort = 1});
  cover.offer({.item = 1, .merit = 9, .kin = 0, .sort = 2});
  cover.offer({.item = 2, .merit = 8, .kin = 2, .sort = 1});
  cover.offer({.item = 3, .merit = 7, .kin = 3, .sort = 3});
  std::vector<size_t> items;
  for (const Cover::Choice& pick : cover.pick(4)) items.push_back(pick.item);
  EXPECT_THAT(items, ElementsAre(0, 3, 2));
}

TEST(Mutants, TheFirstFewAreOfEveryKind) {
  const std::vector<Mutation> all = mutations_of(example("candy/good.cpp"), 7);
  std::set<std::string_view> kinds;
  for (const Mutation& mutation : all) kinds.insert(mutation.kind);
  ASSERT_EQ(kinds.size(), 11U);
  for (size_t i = 0; i < 11; ++i) kinds.erase(all[i].kind);
  EXPECT_THAT(kinds, IsEmpty());
}

TEST(Mutants, BrokenSourceGivesOnlyEditsWithinIt) {
  const std::string whole = example("beauty/good.cpp") + "R\"x(\" '\\";
  spec::Random random(1);
  for (int round = 0; round < 300; ++round) {
    const std::string source = whole.substr(random.below(whole.size()), random.below(600));
    for (const Mutation& mutation : mutations_of(source, round)) {
      ASSERT_LE(mutation.offset + mutation.length, source.size()) << source;
      ASSERT_THAT(mutation.diff(source), HasSubstr("\n+"));
    }
  }
}

std::vector<size_t> items_of(const std::vector<Cover::Choice>& picks) {
  std::vector<size_t> items;
  items.reserve(picks.size());
  for (const Cover::Choice& pick : picks) items.push_back(pick.item);
  return items;
}

TEST(Cover, MeetsEveryGoalOnceBeforeAnyTwiceAndThenStops) {
  Cover cover;
  const size_t a = cover.goal("a", {100, 1, 2});
  const size_t b = cover.goal("b", {10});
  for (size_t item = 0; item < 3; ++item) cover.offer({item, 0, 9 - item, 0, {a}});
  cover.offer({3, 0, 1, 0, {b}});
  EXPECT_THAT(items_of(cover.pick(10)), ElementsAre(2, 3, 1));
}

TEST(Cover, UsesAnItemInOnePlaceAndKeepsToTheBytes) {
  Cover cover;
  cover.offer({0, 0, 5, 3});
  cover.offer({0, 1, 5, 3});
  cover.offer({1, 0, 8, 2});
  cover.offer({2, 0, 5, 1});
  EXPECT_THAT(items_of(cover.pick(10, 11)), ElementsAre(0, 2));
}

}  // namespace
}  // namespace lockstep::testset
