// Layouts from format blocks, from prose and from samples alone.
#include "tests/draft/support.hpp"

namespace lockstep::draft {
namespace {

struct LayoutRow {
  const char* input;
  const char* sample;
  const char* layout;
};

std::string layout_of(const Draft& draft) {
  return flat(replace(R"((?m)#.*$|  where(?:.*[,;]\n)*.*$)", draft.spec, ""));
}

constexpr LayoutRow kLayoutRows[] = {
    {"```\nN M\nu_1 v_1\n\\vdots\nu_M v_M\n```", "3 1\n1 2", "N M / repeat M / u v"},
    {"> $N$\n>\n> $P_2$ $\\ldots$ $P_N$", "3\n1 1", "N / P[N - 1]"},
    {"```\nx_1 y_1\nx_2 y_2\n```", "1 2\n3 4", "x1 y1 / x2 y2"},
    {"```\nH W\nC_{1,1}...C_{1,W}\n:\nC_{H,1}...C_{H,W}\n```", "2 3\n.#.\n#..", "H W / repeat H / C"},
    {"```\nN\nK_1\nA_{1,1} ... A_{1,K_1}\n:\nK_N\nA_{N,1} ... A_{N,K_N}\n```", "2\n1\n5\n2\n6 7",
     "N / repeat N / K / A[K]"},
    {"```\nN\nD_{1,2} ... D_{1,N}\n:\nD_{N-1,N}\n```", "3\n1 2\n3", "N / repeat N - 1 as i / D[N - 1 - i]"},
    {"```\nT\ncase_1\n:\ncase_T\n```\n\nEach case is in the following format:\n\n```\nA B\n```", "1\n2 3",
     "T / repeat T / A B"},
    {"```\nQ\nquery_1\n:\nquery_Q\n```\n\n```\n1 x\n```\n\n```\n2\n```", "2\n1 5\n2",
     "Q / repeat Q / type1: 1 x / type2: 2"},
    {"The first line contains the number of test cases $t$. The only line of each test case contains "
     "integers $a$ and $b$.",
     "1\n2 3", "t / repeat t / a b"},
    {"The first line contains an integer $m$. Then $m$ lines follow. The $i$-th of them contains two "
     "integers $x_i$, $y_i$.",
     "1\n2 3", "m / repeat m / x y"},
    {"The first line contains an integer $n$, and the second line contains $2n$ integers $c_i$.", "1\n2 3",
     "n / c[2 * n]"},
    {"The first line contains an integer $n$ and a string $s$.", "1 ab", "n s"},
    {"The first line contains an integer $n$. Each of the next $n$ lines begins with an integer $k$. Then "
     "$k$ integers $a_1, \\dots, a_k$ follow.",
     "2\n1 4\n2 5 6", "n / repeat n / k a[k]"},
    {"The first line contains an integer $q$. The next $q$ lines describe the queries:\n\n- `add x` — adds "
     "it;\n- `pop` — takes one.",
     "2\nadd 4\npop", "q / repeat q / add: \"add\" x / pop: \"pop\""},
    {"The first line contains an integer $q$. Each of the next $q$ lines starts with an integer $t$. If $t = "
     "1$, it is followed by two integers $l$ and $r$. If $t = 2$, it is followed by one integer $x$.",
     "2\n1 2 3\n2 4", "q / repeat q / type1: 1 l r / type2: 2 x"},
    {"The first line contains an integer $t$ — the number of test cases. The only line of each test case "
     "contains a string $t$.",
     "1\nab", "t / repeat t / t_2"},
};

TEST(Layouts, AreReadUnderTheStatementsNames) {
  for (const LayoutRow& row : kLayoutRows) {
    SCOPED_TRACE(row.input);
    const Draft draft = draft_of({.legend = "Count to $9$.", .input = row.input, .sample = row.sample});
    EXPECT_EQ(layout_of(draft), row.layout);
    expect_usable(draft);
  }
}

TEST(Layouts, AreInferredFromSamplesAloneAndMarked) {
  const std::pair<Strings, const char*> rows[] = {
      {{"3\n5 6 7\n", "1\n9\n"}, "n / a[n]"},
      {{"2 3\n.#.\n#..\n", "1 2\n##\n"}, "n m / repeat n / a"},
      {{"3\n2\n8 9\n1\n7\n4\n5 6 7 8\n"}, "n / repeat n / x / a[x]"},
      {{"4\n1 2\n2 3\n2 4\n", "2\n1 2\n"}, "n / repeat n - 1 / x y"},
      {{"4\n1 7 8\n2 9\n1 7 7\n2 8\n"}, "n / repeat n / type1: 1 x y / type2: 2 x"},
  };
  for (const auto& [inputs, layout] : rows) {
    Request request;
    for (const std::string& input : inputs) request.samples.push_back({"sample", input, {}});
    const Draft draft = make(request);
    EXPECT_EQ(layout_of(draft), layout);
    EXPECT_FALSE(draft.complete());
    expect_usable(draft);
  }
}

TEST(Layouts, GuessedBoundsStayNearTheSamples) {
  const Draft draft = make({.samples = {{"1", "3\n-50 6 700\n", {}}, {"2", "1\n9\n", {}}}});
  EXPECT_THAT(draft.guesses, testing::IsSupersetOf({"1 <= n <= 10", "-1000 <= a <= 1000"}));
}

TEST(Layouts, ThereIsNoCatchAll) {
  EXPECT_THROW(make({.samples = {{"1", "7 7\nab\n9 9 9\n", {}}, {"2", "x\n", {}}}}), std::runtime_error);
}

}  // namespace
}  // namespace lockstep::draft
