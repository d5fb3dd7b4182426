// A row per phrase: the words, and the condition that they become.
#include "tests/draft/support.hpp"

namespace lockstep::draft {
namespace {

/// A problem that is complete but for what the row adds.
struct Setting {
  const char* format;
  const char* bounds;
  const char* sample;
};

constexpr Setting kNumbers{"N K\nA_1 ... A_N", "- $-99 \\le K, A_i \\le 99$\n- $1 \\le N \\le 9$",
                           "3 2\n1 2 3"};
constexpr Setting kTwoArrays{"N\nA_1 ... A_N\nB_1 ... B_N", "- $0 \\le N, A_i, B_i \\le 9$", "2\n0 1\n1 0"};
constexpr Setting kWord{"K\nS", "- $1 \\le K, |S| \\le 9$", "2\nab"};
constexpr Setting kTyped{
    "K\nS T", "- $1 \\le K, |S|, |T| \\le 9$\n- $S$ and $T$ consist of lowercase letters.", "2\nab ba"};
constexpr Setting kBits{"S", "- $|S| \\le 9$", "01"};
constexpr Setting kBrackets{"S", "- $|S| \\le 9$", "()"};
constexpr Setting kGrid{"H W\nC_{1,1}...C_{1,W}\n:\nC_{H,1}...C_{H,W}",
                        "- $2 \\le H, W \\le 9$\n- $C_{i,j}$ is `.`, `S` or `G`.", "2 2\n.S\nG."};
constexpr Setting kGraph{"N M\nu_1 v_1\n:\nu_M v_M", "- $1 \\le u_i, v_i \\le N \\le 9$\n- $1 \\le M \\le 9$",
                         "3 2\n1 2\n2 3"};
constexpr Setting kTree{"N\nu_1 v_1\n:\nu_{N-1} v_{N-1}", "- $1 \\le u_i, v_i \\le N \\le 9$", "3\n1 2\n2 3"};
constexpr Setting kQueries{"Q\nquery_1\n:\nquery_Q\n```\n\n```\n1 x\n2 x", "- $1 \\le Q, x \\le 9$",
                           "2\n1 3\n2 4"};
constexpr Setting kTests{"T\ncase_1\n:\ncase_T\n```\n\n```\nN M", "- $1 \\le T, N, M \\le 9$", "1\n2 3"};
constexpr Setting kReal{"X", "- $0 \\le X \\le 9$", "1.25"};

struct PhraseRow {
  const Setting& setting;
  const char* words;
  const char* condition;  ///< empty if they restrict nothing
};

const PhraseRow kPhraseRows[] = {
    // Formulas.
    {kNumbers, R"($K \le \min\{5, \frac{N(N+1)}{2}\}$)", "K <= min(5, N * (N + 1) / 2)"},
    {kNumbers, R"($1 \le K \le N, A_i \ne 7$)", "A != 7"},
    {kNumbers, R"($0 < A_1 < A_2 < \dots < A_N \le 50$)", "increasing A, 0 < A <= 50"},
    {kNumbers, R"($A_i \le A_{i+1}$ $(1 \le i < N)$)", "nondecreasing A"},
    {kNumbers, R"($A_i \le i$)", "A <= index + 1"},
    {kNumbers, R"($A_N = N$)", "if index == N - 1 then A == N"},
    {kNumbers, R"($\sum_{i=1}^N A_i \le 50$)", "sum(A) <= 50"},
    {kNumbers, R"($K \in \{2, 5\}$)", "K in {2, 5}"},
    {kNumbers, R"($i \ne j \Rightarrow A_i \ne A_j$)", "distinct A"},
    {kNumbers, R"($(N, K) \ne (1, 1)$)", "N != 1 or K != 1"},
    // Sentences.
    {kNumbers, "All input values are integers.", ""},
    {kNumbers, "All the coordinates are integers.", ""},
    {kNumbers, "The input consists of integers.", ""},
    {kNumbers, "They do not fit into a 32-bit integer type.", ""},
    {kNumbers, "There is no limit on the sum of $N$.", ""},
    {kNumbers, "Some elements may be equal.", ""},
    {kTests, "There is an empty line before each test case.", ""},
    {kNumbers, "See the samples.", ""},
    {kTests, "The sum of $N$ over all test cases does not exceed $20$.", "sum(N) <= 20"},
    {kTests, "The sums of $N$ and $M$ over all tests are at most $20$ and $30$ respectively.",
     "sum(N) <= 20, sum(M) <= 30"},
    {kNumbers, "If $N = 1$, then $K = 0$.", "if N == 1 then K == 0"},
    {kNumbers, "$K = 0$ if $N = 1$.", "if N == 1 then K == 0"},
    {kNumbers, R"($A_i \ne 7$ for all $i$.)", "A != 7"},
    {kNumbers, R"(For each $i$, $A_i \ne 7$.)", "A != 7"},
    {kQueries, R"($x \ne 7$ in every query.)", "x != 7"},
    {kQueries, R"(For a query of the second kind, $x \ne 3$.)", "2 x where 1 <= x <= 9, x != 3"},
    {kQueries, R"($x \ne 4$ in type $1$ queries.)", "1 x where 1 <= x <= 9, x != 4"},
    {kQueries, "There is at least one query of type $2$.", "count(type2) >= 1"},
    {kGraph, R"($(u_i,v_i) \ne (u_j,v_j)$ and $(u_i,v_i) \ne (v_j,u_j)$ if $i \ne j$.)", "distinct {u, v}"},
    {kGrid, "$C_{1,1} =$ `.`", "if index == 0 then C[0] == \".\""},
    {kTyped, "The first character of $S$ is not `b`.", "S[0] != \"b\""},
    {kTwoArrays, "$A_i$ is $0$ or $1$, and so is $B_i$.", "B in {0, 1}"},
    {kNumbers, R"($K = -1$ or $1 \le K \le N$.)", "K == -1 or 1 <= K <= N"},
    {kWord, "$S_i =$ `a` or $S_i =$ `b`.", "S in [ab]"},
    {kTyped, "The lengths of $S$ and $T$ are equal.", "|S| == |T|"},
    {kGrid, "The length of each string is at most $5$.", "|C| <= 5"},
    {kWord, "Each character of $S$ is `a`, `b` or a digit.", "S in [0-9ab]"},
    {kTwoArrays, "$B$ is a permutation of $A$.", "B == shuffled(A)"},
    {kNumbers, "All the elements are positive.", "1 <= A"},
    {kWord, "The string consists of small Latin letters.", "S in [a-z]"},
    {kTyped, "$S$ contains at least one `a`.", "count(S, \"a\") >= 1"},
    {kGrid, "There is exactly one $(i, j)$ such that $C_{i,j} =$ `S`.", "count(C, \"S\") == 1"},
    {kNumbers, "There exists $i$ such that $A_i = 2$.", "count(A, 2) >= 1"},
    {kGrid, "There is at most one `G` in the grid.", "count(C, \"G\") <= 1"},
    {kNumbers, "Each integer from $1$ to $N$ appears exactly once in $A$.", "onto A, distinct A"},
    {kNumbers, R"(For each $1 \le i \le N$, there is $1 \le j \le N$ such that $A_j = i$.)", "onto A"},
    {kGrid, "Each of `S` and `G` occurs exactly once in $C$.", "count(C, \"G\") == 1"},
    {kGraph, "The given graph is simple and connected.", "distinct {u, v}, connected (u, v)"},
    {kTree, "The edges form a tree.", "tree (u, v)"},
    {kGraph, "There are no self-loops.", "u != v"},
    {kGraph, "There is at most one road between any two towns.", "distinct {u, v}"},
    {kGraph, "No road connects a town to itself.", "u != v"},
    {kGraph, "One can travel between any two towns.", "connected (u, v)"},
    {kGraph, "The degree of each vertex is at most $3$.", "degree(u, v) <= 3"},
    {kGraph, "All points are distinct.", "distinct (u, v)"},
    {kGraph, "No three points are collinear.", "noncollinear (u, v)"},
    // Attributes.
    {kTyped, "$S$ is a string of length between $2$ and $5$, inclusive.", "2 <= |S| <= 5"},
    {kTyped, "$S$ is a string of length $2$ to $5$.", "2 <= |S| <= 5"},
    {kTyped, "$S$ has length at least $2$.", "2 <= |S|"},
    {kTyped, "$S$ is a string of length $K$.", "|S| == K"},
    {kWord, "$S$ consists of $K$ lowercase English letters.", "|S| == K, S in [a-z]"},
    {kWord, "$S$ consists of uppercase and lowercase letters and question marks.", "S in [?A-Za-z]"},
    {kWord, "$S$ is a string where each character is `a` or `b`.", "S in [ab]"},
    {kWord, "$S$ consists of the first $K$ lowercase letters.", "max(S) - \"a\" < K"},
    {kBits, "$S$ is a binary string.", "S in [01]"},
    {kBits, "$S$ consists of zeros and ones.", "S in [01]"},
    {kBits, "$S$ consists of digits from $0$ to $9$.", "S in [0-9]"},
    {kTwoArrays, "$A$ is a binary array.", "A in {0, 1}"},
    {kBrackets, "$S$ is a regular bracket sequence.", "balanced S"},
    {kBrackets, "$S$ is a bracket sequence.", "S in [()]"},
    {kNumbers, "$K$ is an integer between $2$ and $5$.", "2 <= K <= 5"},
    {kNumbers, "$K$ does not exceed $N$.", "K <= N"},
    {kNumbers, "$N$ is at least $K$.", "K <= N"},
    {kNumbers, "$K$ is less than $N$.", "K < N"},
    {kNumbers, "$N$ is greater than $K$.", "K < N"},
    {kNumbers, R"($K$ is an integer satisfying $K \ne 7$.)", "K != 7"},
    {kNumbers, "$K$ is non-negative.", "0 <= K"},
    {kNumbers, "$K$ is non-zero.", "K != 0"},
    {kNumbers, "$K$ is even.", "K % 2 == 0"},
    {kNumbers, "$N$ is an odd number.", "N % 2 == 1"},
    {kNumbers, "$N$ is guaranteed to be a prime.", "prime N"},
    {kTests, "$N$ and $M$ are coprime.", "gcd(N, M) == 1"},
    {kNumbers, "$N$ is not a multiple of $2$.", "N % 2 != 0"},
    {kTests, "$N$ is a power of two.", "popcount(N) == 1"},
    {kGraph, "The pairs $(u_i, v_i)$ are pairwise distinct.", "distinct (u, v)"},
    {kNumbers, "$A$ is sorted in non-decreasing order.", "nondecreasing A"},
    {kNumbers, R"($(A_1, \dots, A_N)$ is a permutation of $(1, 2, \dots, N)$.)",
     "1 <= A <= N, permutation A"},
    {kReal, "$X$ has at most $2$ decimal places.", "X with 2 decimals"},
    {kWord, "$S$ is `ab` or `ba`.", "S in {\"ab\", \"ba\"}"},
    {kGrid, "$C_{i,j}$ is an uppercase letter or `.`.", "C in [.A-Z]"},
    {kNumbers, "$K$ is an integer without leading zeros.", ""},
};

TEST(Phrases, EachBecomesItsCondition) {
  for (const PhraseRow& row : kPhraseRows) {
    SCOPED_TRACE(row.words);
    const Draft draft = draft_of({.constraints = concat(row.setting.bounds, "\n- ", row.words),
                                  .input = concat("```\n", row.setting.format, "\n```"),
                                  .sample = row.setting.sample});
    EXPECT_TRUE(draft.complete()) << draft.spec;
    EXPECT_THAT(flat(draft.spec), testing::HasSubstr(row.condition));
    expect_usable(draft);
  }
}

Draft with_legend(const Setting& setting, const char* legend) {
  return draft_of({legend, setting.bounds, concat("```\n", setting.format, "\n```"), setting.sample});
}

TEST(Phrases, WhatOnlyTheLegendSaysIsRead) {
  const PhraseRow rows[] = {
      {kTree, "You are given a tree.", "tree (u, v)"},
      {kGraph, "You are given a simple connected graph.",
       "distinct {u, v}, connected (u, v) / u v where 1 <= u, v <= N, u != v"},
      {kGraph, "Find a route. You can get to any town from any other town.", "connected (u, v)"},
      {kGraph, "You are given a directed acyclic graph.", "dag (u, v)"},
      {kTwoArrays, "Mina has a permutation $A$.", "permutation A"},
      {kBits, "You are given a binary string $S$.", "S in [01]"},
      {kNumbers, R"(You are given $N$ and $K$ ($K \le N$).)", "K <= N"},
  };
  for (const PhraseRow& row : rows) {
    const Draft draft = with_legend(row.setting, row.words);
    EXPECT_TRUE(draft.complete()) << draft.spec;
    EXPECT_THAT(flat(draft.spec), testing::HasSubstr(row.condition));
  }
}

TEST(Phrases, ARestrictionInTheLegendThatIsNotReadIsKept) {
  const std::pair<const Setting&, const char*> rows[] = {
      {kNumbers, "It is guaranteed that an answer exists."},
      {kNumbers, "You are given $N$ distinct integers."},
      {kNumbers, "The heights are sorted."},
      {kNumbers, "You are given an even number of cards."},
      {kNumbers, "You are given a prime."},
      {kNumbers, "There are cards, and each value appears at most twice."},
      {kNumbers, "You are given a power of two."},
      {kGraph, "No two roads connect the same towns."},
      {kGraph, "You are given a convex polygon."},
      {kGraph, "You are given a bipartite graph."},
      {kGraph, "You are given a tree."},
      {kTyped, "You are given a palindrome."},
      {kTyped, "You are given a correct bracket sequence."},
  };
  for (const auto& [setting, legend] : rows)
    EXPECT_THAT(with_legend(setting, legend).unread, testing::ElementsAre(legend));
}

TEST(Phrases, WordsThatOnlyLookKnownAreKept) {
  const std::pair<const Setting&, const char*> rows[] = {
      {kNumbers, R"($A_i \ne 7$ $(2 \le i \le N)$)"},
      {kNumbers, R"($A_i \le 2$ for some $i$.)"},
      {kNumbers, "$K$ is not a prime."},
      {kNumbers, "$N$ is odd or the moon is full."},
      {kTwoArrays, R"($A_i \ne B_j$)"},
      {kGraph, "All $u_i$ and $v_i$ are distinct."},
      {kGraph, "The graph is strongly connected."},
      {kQueries, "A query of the second kind is given only if the bag holds $x$."},
      {kNumbers, R"($K \ge 50$)"},
  };
  for (const auto& [setting, words] : rows) {
    const Draft draft = draft_of({"", concat(setting.bounds, "\n- ", words),
                                  concat("```\n", setting.format, "\n```"), setting.sample});
    EXPECT_THAT(draft.unread, testing::ElementsAre(words)) << draft.spec;
    expect_usable(draft);
  }
}

}  // namespace
}  // namespace lockstep::draft
