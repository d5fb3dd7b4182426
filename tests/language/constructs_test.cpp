// One row per construct, and one helper that checks all its uses: validate, generate, mutate, repair,
// shrink and enumerate.
#include <set>

#include "generators/enumerator.hpp"
#include "generators/mutator.hpp"
#include "generators/shrink/shrinker.hpp"
#include "tests/language/support.hpp"

namespace lockstep::testing_support {
namespace {

struct Construct {
  const char* name;
  const char* spec;
  const char* valid;
  const char* invalid;
  const char* blamed;    ///< in the complaint about `invalid`
  const char* smallest;  ///< what every case shrinks to, if everything fails
  const char* where;
  uint64_t count;  ///< of the cases within `where`, from a closed form
};

// clang-format off
const Construct kConstructTable[] = {
  {"ranges", "n where 1 <= n <= 50\nl r where 0 <= l < r <= n", "3\n1 3\n", "3\n3 3\n", "l = 3", "1\n0 1\n", "n <= 4", 1 + 3 + 6 + 10},
  {"arrays", "n where 0 <= n <= 40\na[n] where |a| <= 9", "2\n-9 9\n", "2\n-10 9\n", "a[0] = -10", "0\n\n", "n <= 3, |a| <= 1", 1 + 3 + 9 + 27},
  {"parallel_arrays", "n where 1 <= n <= 30\na[n]\nb[n]\nwhere 1 <= a < b <= 9", "2\n1 5\n2 6\n", "2\n1 5\n2 5\n", "b[1] = 5", "1\n1\n2\n", "n <= 2, b <= 4", 6 + 36},
  {"field_after_array", "n where 1 <= n <= 30\na[n]\nk where 1 <= a <= k <= 9", "2\n1 5\n5\n", "2\n1 5\n4\n", "k = 4", "1\n1\n1\n", "n == 2, k <= 3", 1 + 4 + 9},
  {"parents", "n where 2 <= n <= 40\np[n - 1] where 0 <= p <= index", "3\n0 1\n", "3\n0 2\n", "p[1] = 2", "2\n0\n", "n == 6", 120},
  {"elements", "n where 1 <= n <= 20\na[n] where 1 <= a <= 9\ni x where 0 <= i < n, 1 <= x <= a[i]", "2\n1 5\n1 5\n", "2\n1 5\n0 5\n", "x = 5", "1\n1\n0 1\n", "n == 2, a <= 2", 2 * 2 * 3},
  {"choices", "n where 1 <= n <= 20\nd[n] where d in {-5, 1, 1000000}", "2\n-5 1000000\n", "1\n2\n", "d in {-5, 1, 1000000}", "1\n1\n", "n <= 3", 3 + 9 + 27},
  {"words", "n where 1 <= n <= 20\nrepeat n\n  r where r in {\"YES\", \"NO\"}", "1\nNO\n", "1\nno\n", "r = \"no\"", "1\nYES\n", "n <= 3", 2 + 4 + 8},
  {"strings", "s t where s, t in [a-c#], 1 <= |s| <= |t| <= 30, s != t", "a# bc\n", "ab ab\n", "s != t", "# a\n", "|t| <= 2", 12 + 4 * 16 + 16 * 15},
  {"string_arrays", "n where 1 <= n <= 12\nw[n] where w in [ab], 1 <= |w| <= 6, distinct w", "2\na ab\n", "2\nab ab\n", "came before", "1\na\n", "n == 2, |w| <= 2", 30},
  {"sorted_strings", "n where 1 <= n <= 12\nrepeat n where increasing w\n  w where w in [ab], |w| <= 6", "2\na\nab\n", "2\nb\nab\n", "increasing w", "1\na\n", "n == 2, |w| <= 2", 15},
  {"grids", "h w where 1 <= h, w <= 12\nrepeat h where count(row, \"S\") == 1\n  row where row in [.#S], |row| == w", "2 2\n.S\n#.\n", "2 2\n.S\nS.\n", "count(row", "1 1\nS\n", "h == 2, w == 2", 4 * 8},
  {"decimals", "x y where x, y with 2 decimals, -0.5 <= x < y <= 10", "-0.5 0.25\n", "0.251 1\n", "up to 2 decimals", "0.00 0.01\n", "0 <= x, y <= 0.04", 10},
  {"doubles", "n where 1 <= n <= 20\nx[n] where x is double", "5\nnan -inf -0 5e-324 0.1\n", "1\n1,5\n", "not a number", "1\n0\n", "n <= 2, x == 1 or x == \"-inf\"", 2 + 4},
  {"bounded_floats", "x y where x, y is float, 0.5 <= x < y <= \"1e30\"", "0.5 1e+30\n", "1 nan\n", "y = nan", "1 2\n", "1 <= x, y <= \"1.0000003\"", 6},
  {"bytes", "n where 1 <= n <= 12\nw[n] where w is bytes, |w| <= 20", "3\n\"\" \"a\\x00\\x20\" \"\\xff\"\n", "1\na\n", "in quotes", "1\n\"\"\n", "n == 2, w in [a ], |w| <= 1", 9},
  {"repetitions", "k where k is repetitions, 1 <= k <= 10^5", "4097\n", "0\n", "k = 0", "1\n", "k <= 7", 7},
  {"filters", "n m where 1 <= n, m <= 10^6, n * m <= 10^6, gcd(n, m) == 1, n % 2 == 1", "3 4\n", "3 6\n", "gcd(n, m) == 1", "1 1\n", "n, m <= 4", 4 + 3},
  {"tuples", "a b c d where 1 <= a, b, c, d <= 50, (a, b) != (c, d)", "1 2 1 3\n", "1 2 1 2\n", "(a, b) != (c, d)", "1 1 1 2\n", "a, b, c, d <= 2", 12},
  {"nested_repeats", "h w where 1 <= h, w <= 8\nrepeat h\n  repeat w\n    x where 0 <= x <= 9", "2 1\n4\n5\n", "2 1\n4\n", "ends before x", "1 1\n0\n", "h, w <= 2, x <= 1", 2 + 4 + 4 + 16},
  {"optional_lines", "f where 0 <= f <= 1\nrepeat f\n  x where 1 <= x <= 99", "1\n7\n", "0\n7\n", "extra input", "0\n", "x <= 5", 6},
  {"further_lines", "q where 1 <= q <= 20\nrepeat q\n  put: \"PUT\" k where 1 <= k <= 5\n    a[k] where 0 <= a <= 9\n  get: \"GET\"", "2\nPUT 2\n3 4\nGET\n", "1\nSET\n", "names no operation", "1\nGET\n", "q <= 2, k <= 2, a <= 1", 7 + 49},
  {"late_tags", "q where 1 <= q <= 20\nrepeat q where 0 <= t <= 99, nondecreasing t\n  on: t 1\n  off: t 0 x where 1 <= x <= 9", "2\n5 1\n5 0 3\n", "2\n5 1\n4 1\n", "nondecreasing t", "1\n0 1\n", "q == 2, t <= 1, x <= 2", 3 * 9},
  {"increasing", "n where 1 <= n <= 30\na[n] where 1 <= a <= 30, increasing a", "2\n3 4\n", "2\n3 3\n", "the one before is 3", "1\n1\n", "a <= 6", 63},
  {"nonincreasing", "n where 1 <= n <= 30\na[n] where 1 <= a <= 30, nonincreasing a", "2\n3 3\n", "2\n3 4\n", "nonincreasing a", "1\n1\n", "n == 3, a <= 4", 20},
  {"permutations", "n where 1 <= n <= 60\np[n] where 1 <= p <= n, distinct p", "3\n2 3 1\n", "3\n2 3 2\n", "2 came before", "1\n1\n", "n <= 5", 1 + 2 + 6 + 24 + 120},
  {"simple_graphs", "n m where 2 <= n <= 12, 1 <= m <= 500000\nrepeat m where distinct {u, v}\n  u v where 1 <= u, v <= n, u != v", "3 2\n1 2\n3 1\n", "3 2\n1 2\n2 1\n", "distinct {u, v}", "2 1\n1 2\n", "n == 3, m <= 4", 6 + 24 + 48},
  {"wide_keys", "n where 1 <= n <= 20\nrepeat n where distinct (x, y)\n  x y where |x|, |y| <= 10^18", "2\n1 2\n2 1\n", "2\n1 2\n1 2\n", "(1, 2) came before", "1\n0 0\n", "n == 2, 0 <= x, y <= 1", 12},
  {"exact_sums", "n s where 1 <= n <= 30, 1 <= s <= 1000\na[n] where 1 <= a <= 100, sum(a) == s", "2 5\n2 3\n", "2 6\n2 3\n", "the total is 5", "1 1\n1\n", "s == 6", 32},
  {"late_totals", "n where 1 <= n <= 20\na[n] where 1 <= a <= 9\nk where 1 <= k <= 200, k <= sum(a)", "2\n2 3\n5\n", "2\n2 3\n6\n", "k = 6", "1\n1\n1\n", "n == 2, a <= 2", 2 + 3 + 3 + 4},
  {"totals_beside_elements", "n where 1 <= n <= 20\na[n] where 1 <= a <= 9\nb[n] where 1 <= b <= sum(a), b != a", "2\n1 2\n2 1\n", "2\n1 2\n1 3\n", "b != a", "1\n2\n1\n", "n == 2, a <= 2", 1 + 4 + 4 + 9},
  {"shared_budgets", "t where 1 <= t <= 20\nrepeat t where sum(n) <= 40\n  n where n >= 1\n  a[n] where 0 <= a <= 9", "2\n1\n5\n2\n1 2\n", "1\n41\n", "sum(n) <= 40", "1\n1\n0\n", "sum(n) <= 4, a == 0", 15},
  {"value_counts", "n where 1 <= n <= 30\na[n] where 0 <= a <= 99, count(a, 7) == 2", "3\n7 0 7\n", "2\n7 0\n", "count(a, 7) == 2", "2\n7 7\n", "n == 4, 5 <= a <= 7", 6 * 4},
  {"operation_counts", "q where 1 <= q <= 30\nrepeat q where 1 <= count(ask) <= 2\n  add: 1 x where 1 <= x <= 9\n  ask: 2", "2\n1 5\n2\n", "1\n1 5\n", "count(ask)", "1\n2\n", "q == 3, x <= 2", 3 * 4 + 3 * 2},
  {"trees", "n where 1 <= n <= 60\nrepeat n - 1 where tree (u, v)\n  u v where 1 <= u, v <= n", "3\n1 2\n3 2\n", "3\n1 2\n2 1\n", "closes a cycle", "1\n", "n == 4", 16 * 6 * 8},
  {"ordered_trees", "n where 2 <= n <= 60\nrepeat n - 1 where tree (u, v)\n  u v where 1 <= u < v <= n", "3\n1 3\n2 3\n", "3\n1 2\n1 2\n", "closes a cycle", "2\n1 2\n", "n == 4", 16 * 6},
  {"connected", "n m where 1 <= n <= 30, n - 1 <= m <= 60\nrepeat m where connected (u, v)\n  u v where 0 <= u, v < n", "3 2\n0 1\n2 1\n", "3 2\n0 1\n1 0\n", "no path joins 0 and 2", "1 0\n", "n == 2, m <= 3", 2 + 12 + 56},
  {"dags", "n m where 2 <= n <= 30, 0 <= m <= 60\nrepeat m where dag (u, v)\n  u v where 1 <= u, v <= n", "3 2\n3 1\n1 2\n", "3 3\n3 1\n1 2\n2 3\n", "closes a cycle", "2 0\n", "n == 3, m == 2", 30},
  {"sets", "q where 1 <= q <= 40\nset S\nrepeat q\n  put: 1 x where 1 <= x <= 10^9, add x to S\n  take: 2 x where remove x from S\n  has: 3 x where x in S", "3\n1 5\n3 5\n2 5\n", "2\n1 5\n2 6\n", "6 is not in S", "1\n1 1\n", "q == 2, x <= 3", 3 * 4},
  {"multisets", "q where 1 <= q <= 40\nmultiset S\nrepeat q where 1 <= x <= 50\n  put: 1 x where add x to S\n  take: 2 x where remove x from S\n  new: 3 x where x not in S", "3\n1 5\n1 5\n2 5\n", "2\n1 5\n3 5\n", "already in S", "1\n1 1\n", "q == 2, x <= 2", 2 * 4 + 2 * 4},
  {"named_sets", "q where 1 <= q <= 30\nset S\nrepeat q where s in [a-z], |s| <= 8\n  join: \"+\" s where add s to S\n  leave: \"-\" s where remove s from S", "2\n+ bo\n- bo\n", "2\n+ bo\n- b\n", "is not in S", "1\n+ a\n", "q == 2, |s| == 1, s in [ab]", 4},
  {"counters", "q where 1 <= q <= 40\ncounter size = 0\nrepeat q\n  push: 1 where size += 1\n  pop: 2 where size > 0, size -= 1", "2\n1\n2\n", "3\n1\n2\n2\n", "size > 0", "1\n1\n", "q == 8", 70},
  {"forests", "n q where 2 <= n <= 12, 1 <= q <= 60\nforest F\nrepeat q where 1 <= u, v <= n\n  link: 1 u v where link (u, v) in F\n  cut: 2 u v where cut (u, v) in F\n  ask: 3 u v where joined (u, v) in F", "3 3\n1 1 2\n3 2 1\n2 2 1\n", "3 2\n1 1 2\n3 1 3\n", "different trees", "2 1\n3 1 1\n", "n == 2, q == 2", 2 * (2 + 4) + 2 * (2 + 2)},
  {"before", "q where 1 <= q <= 40\nrepeat q where a, b before c\n  a: 1\n  b: 2\n  c: 3", "3\n2\n1\n3\n", "2\n3\n1\n", "before", "1\n1\n", "q == 3", 8 + 4 + 2 + 1},
  {"until_eof", "repeat until eof where rounds <= 30\n  a b where 0 <= a, b <= 9", "1 2\n3 4\n", "1 2\n3\n", "ends before b", "0 0\n", "rounds <= 2, a, b <= 1", 4 + 16},
  {"until_a_line", "repeat until \"0 0\" where 0 <= rounds <= 20\n  n m where 0 <= n, m <= 9\n  a[n] where 1 <= a <= 9", "1 0\n5\n0 1\n\n0 0\n", "1 0\n5\n", "ends before \"0\"", "0 0\n", "rounds <= 2, n, m <= 1, a <= 2", 1 + 5 + 25},
  {"nested_open_repeats", "repeat until eof where rounds <= 6\n  repeat until \"END\" where rounds <= 8, 1 <= x <= rounds\n    x", "2\n1\nEND\n1\nEND\n", "3\n1\nEND\n", "x = 3", "1\nEND\n", "rounds <= 2", 5 + 25},
  {"open_arrays", "k a[] where 1 <= k <= 9, len(a) <= 30, 0 <= a <= k", "2 0 1 2\n", "2\n", "len(a) = 0", "1 0\n", "k <= 2, len(a) <= 2", 2 + 4 + 3 + 9},
  {"empty_open_arrays", "n where 1 <= n <= 9\nrepeat n\n  a[] where 0 <= len(a) <= 6, 1 <= a <= 9", "3\n\n1 2\n\n", "1\n1\n2\n", "extra input", "1\n\n", "n <= 2, len(a) <= 1, a <= 2", 3 + 9},
  {"rest_of_line", "k s where 1 <= k <= 9, s in [a-c ], |s| <= 20", "1  a b \n", "1 a.b\n", "has \".\"", "1 a\n", "k == 1, |s| <= 2", 4 + 16},
  {"blank_lines", "repeat until eof where rounds <= 9\n  s where s in [ ab], 0 <= |s| <= 9", "a b\n\n \n", "a\nc\n", "has \"c\"", "\n", "rounds <= 2, |s| <= 1", 4 + 16},
  {"glued", "n where 1 <= n <= 9\nrepeat n\n  h ~ \":\" ~ m ~ p where 0 <= h <= 23, 0 <= m <= 59, m with 2 digits, p in {\"am\", \"pm\"}", "1\n7:05pm\n", "1\n7.05pm\n", "expected \":\"", "1\n0:00am\n", "n == 1, h <= 1, m <= 2", 2 * 3 * 2},
  {"glued_by_width", "y ~ m ~ \"0\" c ~ k where 1990 <= y <= 2030, 1 <= m <= 12, c in [a-h], |c| == 1, |k| <= 99", "2001100 a-7\n", "2001130 a7\n", "m = 13", "199010 a0\n", "y <= 1991, 9 <= m <= 10, c in [ab], |k| <= 1", 2 * 2 * 2 * 3},
  {"glued_tags", "q where 1 <= q <= 20\nrepeat q where 0 <= x <= 99\n  up: \"+\" ~ x\n  down: \"-\" ~ x", "2\n+5\n-10\n", "1\n*5\n", "names no operation", "1\n+0\n", "q <= 2, x <= 1", 4 + 16},
  {"big_integers", "a b where 1 <= a < b < 10^100", "9 123456789012345678901234567890\n", "100 99\n", "b = ", "1 2\n", "b <= 12", 66},
  {"signed_big_integers", "n where 1 <= n <= 9\nx[n] where |x| <= 2^200, nondecreasing x", "2\n-100000000000000000000000 9\n", "2\n10 9\n", "nondecreasing x", "1\n0\n", "n == 2, |x| <= 10", 21 * 22 / 2},
  {"hexadecimal", "s x where s in [\\x21-\\x24], |s| <= 9, 0 <= x <= 0xFF", "!# 255\n", "x 255\n", "has \"x\"", "! 0\n", "|s| == 1, x <= 0x2", 12},
  {"round_numbers", "n where 1 <= n <= 12\nrepeat n as i\n  k a[k] where 0 <= k <= i, 0 <= a < i, increasing a", "2\n0\n1 0\n", "2\n0\n1 1\n", "a[0] = 1", "1\n0\n", "n == 4", 2 * 4 * 8},
  {"previous_element", "n where 1 <= n <= 40\na[n] where 0 <= a <= 10^9, |a - previous(a)| == 1", "3\n5 6 5\n", "3\n5 6 6\n", "a[2] = 6", "1\n0\n", "n == 3, a <= 2", 6},
  {"previous_round", "n where 1 <= n <= 30\nrepeat n\n  l r where 0 <= l <= r <= 1000, l > previous(r)", "2\n1 2\n3 3\n", "2\n1 2\n2 3\n", "previous(r)", "1\n0 0\n", "n == 2, r <= 3", 15},
  {"previous_operation", "q where 1 <= q <= 30\nrepeat q\n  put: 1 x where 1 <= x <= 9, x != previous(x)\n  get: 2", "3\n1 5\n2\n1 6\n", "3\n1 5\n2\n1 5\n", "previous(x)", "1\n2\n", "q == 3, x <= 2", 1 + 3 * 2 + 3 * 2 + 2},
  {"own_elements", "n where 1 <= n <= 30\nx[n] where 0 <= x <= 10^9, x >= x[0]", "3\n5 7 5\n", "3\n5 7 4\n", "x[2] = 4", "1\n0\n", "n == 3, x <= 2", 9 + 4 + 1},
  {"chosen_elements", "n where 2 <= n <= 30\nx[n] where 0 <= x <= 10^9, x[0] == 7, x[n - 1] < x[0]", "3\n7 9 5\n", "3\n7 9 7\n", "x[n - 1] < x[0]", "2\n7 0\n", "n == 3, 5 <= x <= 8", 4 * 2},
  {"columns", "n where 1 <= n <= 20\nrepeat n\n  x where 1 <= x <= 9\nr y where 1 <= r <= n, 1 <= y <= x[r - 1]", "2\n1\n5\n2 5\n", "2\n1\n5\n1 5\n", "y = 5", "1\n1\n1 1\n", "n == 2, x <= 2", 2 * 2 * 3},
  {"cells", "h w where 1 <= h, w <= 9\nrepeat h\n  row where row in [#.], |row| == w\nr c where 1 <= r <= h, 1 <= c <= w, row[r - 1][c - 1] != \"#\"", "1 2\n#.\n1 2\n", "1 2\n#.\n1 1\n", "row[r - 1][c - 1]", "1 1\n.\n1 1\n", "h == 2, w == 2", 4 * 8},
  {"tables", "n where 1 <= n <= 6\nrepeat n\n  a[n] where 0 <= a <= 9\ni j k where 0 <= i, j < n, k == a[i][j]", "2\n1 2\n3 4\n1 0 3\n", "2\n1 2\n3 4\n1 0 2\n", "k = 2", "1\n0\n0 0 0\n", "n == 2, a <= 1", 16 * 4},
  {"extremes", "n where 2 <= n <= 30\na[n] where min(a) == 3, max(a) <= 10^9, max(a) - min(a) <= 50", "2\n9 3\n", "2\n9 4\n", "min(a) == 3", "2\n3 3\n", "n == 3, a <= 5", 27 - 8},
  {"xors", "n where 2 <= n <= 30\na[n] where 0 <= a < 2^30, xor(a) == 0\nx y where 0 <= x, y <= 999, xor(x, y) == 5, popcount(x) <= 7", "2\n9 9\n1 4\n", "2\n9 8\n1 4\n", "xor(a) == 0", "2\n0 0\n0 5\n", "n == 3, a <= 3, x, y <= 5", 16 * 4},
  {"sums_in_expressions", "n where 1 <= n <= 30\na[n] where 1 <= a <= 10^9, sum(a) % 1000 == 2", "2\n1 1001\n", "2\n1 1002\n", "sum(a) % 1000", "1\n2\n", "n <= 2, a <= 501", 1 + 1 + 1},
  {"sum_under_sum", "n where 1 <= n <= 30\nx[n] where 0 <= x <= 99\ny[n] where 0 <= y <= 99, sum(y) <= sum(x)", "2\n1 2\n3 0\n", "2\n1 2\n3 1\n", "sum(y) <= sum(x)", "1\n0\n0\n", "n == 2, x, y <= 1", 1 + 2 * 3 + 4},
  {"remainders", "x where 0 <= x <= 10^18, x % 998244353 == 1", "998244354\n", "998244353\n", "x % 998244353", "1\n", "x <= 3 * 998244353", 3},
  {"either", "n where 1 <= n <= 30\na[n] where a == -1 or 1 <= a <= n, distinct a except -1", "3\n-1 3 -1\n", "3\n-1 0 2\n", "a == -1 or", "1\n1\n", "n == 2", 7},
  {"implications", "q where 1 <= q <= 20\nrepeat q\n  t x where 1 <= t <= 2, if t == 1 then 1 <= x <= 3, if t == 2 then 10^8 <= x <= 10^9", "2\n1 3\n2 100000000\n", "1\n1 4\n", "if t == 1", "1\n1 1\n", "q <= 2, x <= 10^8 + 1", 5 + 25},
  {"groups", "a b where (1 <= a <= 50 and b == 0) or (a == 0 and b in {5, 7}) or -9 <= a < b < 0", "0 7\n", "1 7\n", "b = 7", "1 0\n", "-3 <= a <= 2", 2 + 2 + 3},
  {"state_in_logic", "q where 1 <= q <= 30\nset S\nrepeat q where 0 <= x <= 9\n  put: 1 x where add x to S\n  ask: 2 x where x == 0 or x in S", "2\n1 5\n2 5\n", "2\n1 5\n2 6\n", "x in S", "1\n1 0\n", "q == 2, x <= 1", 2 + 3 + 3},
  {"members", "n where 1 <= n <= 20\na[n] where 1 <= a <= 10^9\nx y where x in a, 1 <= y <= 10^9, y not in a", "2\n4 9\n9 5\n", "2\n4 9\n9 4\n", "it is in a", "1\n1\n1 2\n", "n == 2, a, y <= 3", 3 * 2 + 6 * 2},
  {"members_read_first", "n k where 1 <= n <= 20, 1 <= k <= 10^9\na[n] where 1 <= a <= 10^9, k in a", "2 9\n4 9\n", "2 8\n4 9\n", "k in a", "1 1\n1\n", "n == 2, a, k <= 2", 2 * 3},
  {"member_words", "n where 1 <= n <= 9\nrepeat n\n  s where s in [a-z], |s| <= 8\nw where w in s", "2\nab\nc\nc\n", "2\nab\nc\na\n", "not in s", "1\na\na\n", "n == 2, s in [ab], |s| == 1", 2 + 2 * 2},
  {"primes", "n where 1 <= n <= 20\np[n] where p <= 10^18, prime p, distinct p", "2\n2 999999999999999989\n", "1\n3215031751\n", "not a prime", "1\n2\n", "n == 2, p <= 20", 8 * 7},
  {"permutation", "n where 1 <= n <= 60\np[n] where permutation p\nrepeat n where permutation q\n  q where q >= 0", "2\n2 1\n0\n1\n", "2\n2 1\n2\n1\n", "q = 2", "1\n1\n0\n", "n <= 3", 1 + 4 + 36},
  {"onto", "n m where 1 <= n <= 40, 1 <= m <= 40\na[n] where 1 <= a <= m, onto a", "3 2\n2 1 2\n", "3 3\n3 1 3\n", "2 never comes", "1 1\n1\n", "n == 4", 1 + 14 + 36 + 24},
  {"multiplicity", "n where 1 <= n <= 40\na[n] where 1 <= a <= 30, multiplicity(a) <= 2", "3\n1 1 2\n", "3\n1 1 1\n", "more than 2 times", "1\n1\n", "n == 3, a <= 3", 27 - 3},
  {"pairs", "n where 1 <= n <= 40\na[n] where 1 <= a <= 10^9, multiplicity(a) == 2", "4\n1 2 2 1\n", "4\n1 2 2 3\n", "1 comes only once", "2\n1 1\n", "n <= 4, a <= 3", 3 + 3 * 6},
  {"frequent_words", "n where 2 <= n <= 20\nrepeat n where multiplicity(s) >= 2\n  s where s in [a-z], |s| <= 4", "2\nab\nab\n", "2\nab\na\n", "only once", "2\na\na\n", "n == 4, s in [ab], |s| == 1", 2 + 6},
  {"balanced", "n where 1 <= n <= 60\ns where s in [()], |s| == n, balanced s", "4\n(())\n", "4\n())(\n", "position 2", "2\n()\n", "n <= 8", 1 + 2 + 5 + 14},
  {"balanced_with_letters", "s where s in [()[\\]x], |s| <= 40, balanced s", "x([]x)\n", "([)]\n", "position 2", "x\n", "|s| <= 3", 1 + 3 + 7},
  {"parents_with_any_labels", "n where 2 <= n <= 40\np[n - 1] where 1 <= p <= n, tree (index + 2, p)", "3\n3 1\n", "3\n3 2\n", "closes a cycle", "2\n1\n", "n == 5", 125},
  {"edges_in_arrays", "n m where 2 <= n <= 9, 1 <= m <= 30\nu[m]\nv[m] where dag (u, v)\nwhere 1 <= u, v <= n", "3 2\n1 2\n2 3\n", "3 2\n1 2\n2 1\n", "closes a cycle", "2 1\n1\n2\n", "n == 3, m == 2", 30},
  {"adjacency_lists", "n where 1 <= n <= 9\nrepeat n as i where dag (i + 1, a)\n  k a[k] where 0 <= k < n, 1 <= a <= n, increasing a", "2\n1 2\n0\n", "2\n1 2\n1 1\n", "closes a cycle", "1\n0\n", "n == 3", 25},
  {"acyclic", "n m where 1 <= n <= 30, 0 <= m <= 60\nrepeat m where acyclic (u, v)\n  u v where 1 <= u, v <= n", "4 2\n1 2\n4 3\n", "4 2\n1 2\n2 1\n", "closes a cycle", "1 0\n", "n == 3", 1 + 6 + 24},
  {"bipartite", "n m where 2 <= n <= 30, 1 <= m <= 60\nrepeat m where bipartite (u, v)\n  u v where 1 <= u < v <= n", "3 2\n1 2\n2 3\n", "3 3\n1 2\n2 3\n1 3\n", "odd cycle", "2 1\n1 2\n", "n == 3, m == 3", 27 - 6},
  {"degrees", "n where 2 <= n <= 60\nrepeat n - 1 where tree (u, v), degree(u, v) <= 2\n  u v where 1 <= u < v <= n", "3\n1 2\n1 3\n", "4\n1 2\n1 3\n1 4\n", "more than 2", "2\n1 2\n", "n == 4", 12 * 6},
  {"regular_graphs", "n m where 1 <= n, m <= 30\nrepeat m where degree(u, v) == 2\n  u v where 1 <= u, v <= n", "2 2\n1 1\n2 2\n", "2 2\n1 1\n1 2\n", "degree(u, v) == 2", "1 1\n1 1\n", "n == 3", 90},
  {"polygons", "n where 3 <= n <= 40\nrepeat n where polygon (x, y)\n  x y where 0 <= x, y <= 1000", "4\n0 0\n0 1\n0 2\n1 0\n", "4\n0 0\n1 1\n1 0\n0 1\n", "round 1 and in round 3 meet", "3\n0 0\n0 1\n1 0\n", "x, y <= 1", 4 * 6 + 8},
  {"convex", "n where 3 <= n <= 40\nrepeat n where convex (x, y)\n  x y where 0 <= x, y <= 10^9", "3\n0 0\n1 0\n0 1\n", "3\n0 0\n0 1\n1 0\n", "run clockwise", "3\n0 0\n1 0\n0 1\n", "x, y <= 1", 4 * 3 + 4},
  {"clockwise", "n where 3 <= n <= 40\nrepeat n where clockwise (x, y), convex (x, y)\n  x y where 0 <= x, y <= 30", "3\n0 0\n0 1\n1 0\n", "4\n0 0\n0 1\n0 2\n1 0\n", "once round", "3\n0 0\n0 1\n1 0\n", "n == 3, x, y <= 2", (84 - 8) * 3},
  {"noncollinear", "n where 1 <= n <= 30\nrepeat n where noncollinear (x, y)\n  x y where |x|, |y| <= 100", "3\n0 0\n1 1\n1 0\n", "3\n0 0\n1 1\n-2 -2\n", "lie on a line", "1\n0 0\n", "n == 3, |x|, |y| <= 1", (84 - 8) * 6},
  {"slices", "n k where 1 <= n, k <= 30\na[n] where 0 <= a <= 9\nf\nx[k] where x == slice(a, f, k)", "3 2\n4 5 6\n1\n5 6\n", "3 2\n4 5 6\n1\n4 5\n", "x[0] = 4", "1 1\n0\n0\n0\n", "n == 3, a <= 1", 8 * 6},
  {"shuffles", "n where 1 <= n <= 30\na[n] where 0 <= a <= 99\nb[n] where b == shuffled(a)", "3\n1 1 2\n2 1 1\n", "3\n1 1 2\n2 2 1\n", "no further", "1\n0\n0\n", "n == 3, a <= 1", 2 + 6 * 3},
  {"anagrams", "s where s in [a-z], |s| <= 30\nt where t == shuffled(s)", "abb\nbab\n", "abb\naab\n", "letters differ", "a\na\n", "s in [ab], |s| == 3", 2 + 6 * 3},
  {"hidden_factors", "hidden p q where 2 <= p < q <= 10^18, prime p, prime q\nn where n == p * q, n <= 10^18", "77\n", "3\n", "n = 3", "6\n", "n <= 35", 10},
  {"hidden_arrays", "n where 2 <= n <= 30\nhidden a[n] where 0 <= a <= 99, increasing a\nb[n - 1] where b == a[index] + 100 * a[index + 1]", "2\n100\n", "2\n10000\n", "b[0] = 10000", "2\n100\n", "n == 3, a <= 4", 10},
  {"hidden_places", "s where s in [a-z], |s| <= 30\nhidden f k where k >= 1\nw where w == slice(s, f, k)", "abc\nbc\n", "abc\nB\n", "has \"B\"", "a\na\n", "s in [ab], |s| == 2, s[0] != s[1]", 6},
  {"patterns", "s where s matches \"[12]+([+*][12]+)*\", |s| <= 40", "12+1*2\n", "1+*2\n", "position 2", "1\n", "|s| <= 3", 2 + 4 + 8 + 8},
  {"counted_patterns", "n where 1 <= n <= 9\nrepeat n\n  d where d matches \"(\\d\\d){1,2}-(a|bc)?\"", "2\n12-\n1234-bc\n", "1\n123-\n", "position 3", "1\n00-\n", "n == 1, d in [01a\\-], |d| <= 4", 4 + 4},
  {"first_letters", "k s where 1 <= k <= 26, s in [a-z], |s| <= 30, max(s) - \"a\" < k", "2 abba\n", "2 abc\n", "max(s)", "1 a\n", "k <= 3, |s| == 2", 1 + 4 + 9},
  {"symmetric_tables", "n where 1 <= n <= 8\nrepeat n as i where symmetric w, connected (i, index) if w != 0\n  w[n] where 0 <= w <= 99, if index == i then w == 0", "2\n0 5\n5 0\n", "2\n0 5\n4 0\n", "mirror image is 5", "1\n0\n", "n == 3, w <= 1", 4},
  {"symmetric_grids", "n where 1 <= n <= 12\nrepeat n where symmetric s\n  s where s in [NY]", "2\nNY\nYY\n", "2\nNY\nNN\n", "mirror image", "1\nN\n", "n == 3", 64},
  {"roots", "n where 1 <= n <= 30\np[n] where 0 <= p <= n, tree (index + 1, p) if p != 0", "3\n2 0 2\n", "3\n0 0 2\n", "no path joins", "1\n0\n", "n == 4", 64},
  {"keys_between_sets", "q where 1 <= q <= 30\nset on\nset off\nu where 1 <= u <= 9, add u to on\nrepeat q\n  stop: 1 v where remove v from on, add v to off\n  go: 2 v where remove v from off, add v to on", "2\n4\n1 4\n2 4\n", "2\n4\n1 4\n1 4\n", "not in on", "1\n1\n1 1\n", "q <= 3", 27},
};
// clang-format on

class EveryConstruct : public ::testing::TestWithParam<Construct> {
 protected:
  const Spec spec = Spec::parse(GetParam().spec);
  spec::Builder builder{spec};
  generators::Generator generator{spec};

  Case generated(uint64_t number, Size largest = Size::wide) {
    Case input;
    generator.generate(static_cast<Size>(number % (static_cast<int>(largest) + 1)), 7, number, input);
    return input;
  }
};

TEST_P(EveryConstruct, Validates) {
  EXPECT_EQ(complaint(spec, GetParam().valid), "");
  EXPECT_THAT(complaint(spec, GetParam().invalid), ::testing::HasSubstr(GetParam().blamed));
}

TEST_P(EveryConstruct, GeneratesVariedValidCasesAndMutatesThemIntoOthers) {
  generators::Mutator mutator(spec);
  std::set<std::string> texts;
  size_t changed = 0;
  for (uint64_t number = 0; number < 300; ++number) {
    Case input = generated(number, Size::medium);
    ASSERT_TRUE(is_sound(builder, input));
    texts.insert(spec::print(spec, input));
    for (uint64_t step = 0; step < 4; ++step) {
      const Case before = input;
      const std::string_view name =
          step == 3 ? (mutator.cross(input, generated(number + 1), number) ? "crossover" : "")
                    : mutator.mutate(input, number * 4 + step);
      ASSERT_TRUE(is_sound(builder, input)) << name;
      ASSERT_EQ(name.empty(), input == before);
      changed += name.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(texts.size(), 30);
  EXPECT_GT(changed, 600);
}

TEST_P(EveryConstruct, RepairsScrambledDrafts) {
  spec::Random random(3);
  size_t repaired = 0;
  for (uint64_t number = 0; number < 300; ++number) {
    Case draft = generated(number);
    for (const generators::Spot& spot : generators::numbers_of(spec, draft)) {
      if (random.one_in(4)) spot.in(draft) = random.within({-3, 12});
    }
    std::erase_if(draft.rows, [&](const spec::Row&) { return random.one_in(6); });
    if (!builder.repair(draft, number % 2 == 0 ? spec::Sizes::recount : spec::Sizes::from_header)) continue;
    ++repaired;
    ASSERT_TRUE(is_sound(builder, draft));
  }
  EXPECT_GT(repaired, 150);
}

TEST_P(EveryConstruct, ShrinksThroughValidCasesToTheSmallest) {
  spec::Builder checker(spec);
  for (uint64_t number = 0; number < 12; ++number) {
    const Case start = generated(number);
    for (const Case& candidate : generators::shrinks_of(spec, start))
      ASSERT_TRUE(is_sound(checker, candidate));
    generators::Shrinker shrinker(spec, start, [&](const Case& candidate, const std::string&) {
      return static_cast<bool>(is_sound(checker, candidate));
    });
    shrinker.shrink();
    shrinker.search(300);
    ASSERT_EQ(spec::print(spec, shrinker.best()), GetParam().smallest) << "from\n"
                                                                       << spec::print(spec, start);
  }
}

TEST_P(EveryConstruct, EnumeratesEachCaseOnce) {
  const Spec narrow = spec.narrowed(GetParam().where);
  for (const uint64_t shards : {1, 3}) {
    std::multiset<std::string> texts;
    for (uint64_t shard = 0; shard < shards; ++shard) {
      generators::Enumerator enumerator(narrow, shard, shards);
      for (Case input; enumerator.next(input);) {
        ASSERT_TRUE(is_sound(builder, input));
        texts.insert(spec::print(spec, input));
      }
    }
    EXPECT_EQ(texts.size(), GetParam().count);
    EXPECT_EQ(std::set(texts.begin(), texts.end()).size(), texts.size());
  }
}

INSTANTIATE_TEST_SUITE_P(Language, EveryConstruct, ::testing::ValuesIn(kConstructTable),
                         [](const auto& row) { return row.param.name; });

/// The link-cut forest behind `forest`, against a search over the edges.
TEST(Forest, AgreesWithANaiveModelOnRandomOperations) {
  const Spec spec = Spec::parse(
      "q where 1 <= q <= 999\nforest F\nrepeat q where 0 <= u, v < 9\n"
      "  link: 0 u v where link (u, v) in F\n  cut: 1 u v where cut (u, v) in F\n  ask: 2 u v where joined "
      "(u, v) in F");
  spec::Random random(1);
  std::set<std::pair<uint64_t, uint64_t>> edges;
  const auto joined = [&](uint64_t a, uint64_t b) {
    std::set<uint64_t> reached{a};
    for (int round = 0; round < 9; ++round) {
      for (const auto& edge : edges) {
        if (reached.contains(edge.first) || reached.contains(edge.second))
          reached.insert({edge.first, edge.second});
      }
    }
    return reached.contains(b);
  };
  std::string rows;
  for (int count = 0; count < 400;) {
    const uint64_t kind = random.below(3);
    const uint64_t u = random.below(9);
    const uint64_t v = random.below(9);
    const std::pair edge(std::min(u, v), std::max(u, v));
    const bool legal = kind == 1 ? edges.contains(edge) : joined(u, v) == (kind == 2);
    const std::string row = std::to_string(kind) + " " + std::to_string(u) + " " + std::to_string(v) + "\n";
    ASSERT_EQ(complaint(spec, (std::to_string(count + 1) + "\n").append(rows).append(row)).empty(), legal)
        << rows << row;
    if (!legal) continue;
    if (kind == 0) edges.insert(edge);
    if (kind == 1) edges.erase(edge);
    rows += row;
    ++count;
  }
}

}  // namespace
}  // namespace lockstep::testing_support
