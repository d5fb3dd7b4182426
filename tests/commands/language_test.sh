# The spec language as a user meets it: warnings, hidden lines, and slips that need what a spec builds.
# shellcheck shell=bash disable=SC2154,SC2016

# c_program FILE STATEMENTS: next() gives the next number of the input, and say() prints one.
c_program() {
  cat >"$1" <<END
#include <stdio.h>
#include <stdlib.h>
typedef long long ll;
static ll next(void) { ll x; if (scanf("%lld", &x) != 1) exit(3); return x; }
static void say(ll x) { printf("%lld\n", x); }
int main(void) { $2 }
END
}

# tells_apart [MINIMISE_TIME]: fuzz finds a valid case of p.spec on which bad.c and good.c differ, and sets $found.
tells_apart() {
  exits 1 "$lockstep" fuzz p.spec --engine bad.c --reference good.c --seed 1 --time 4m \
    --minimise-time "${1:-1s}" --no-sanitize --jobs 1 --json
  json '.findings[0].verdict == "wrong-answer"'
  found=$(jq -r '.findings[0].input' out)
  exits 0 "$lockstep" validate p.spec --strict "$found"
}

# The smaller of two different primes whose product is given. bad.c gives up at 100.
two_primes() {
  printf '%s\n' 'hidden p q  where 2 <= p < q <= 10^12, prime p, prime q' 'n  where n == p * q, n <= 10^12' >p.spec
  c_program good.c 'll n = next(), p = 2; while (n % p) ++p; say(p);'
  c_program bad.c 'll n = next(), p = 2; while (n % p && p < 100) ++p; say(p);'
  c_program check.c 'll n = next(), factors = 0, last = 0;
    for (ll p = 2; p * p <= n; ++p) for (; n % p == 0; n /= p) factors += p == last ? 9 : 1, last = p;
    return !(factors == 1 && n > last);'
}

test_every_command_shows_the_warnings_of_a_spec() {
  echo 'n  where 1 ≤ n ≤ 1010' >p.spec
  c_program good.c 'say(next());'
  c_program bad.c 'say(next() + 1);'
  echo 5 >case.in
  local command programs='--reference good.c --no-sanitize --jobs 1'
  for command in validate 'validate case.in' generate "fuzz --engine good.c --runs 5 $programs" \
    "verify --engine good.c $programs" "replay case.in --engine good.c $programs" \
    "minimise case.in --engine bad.c $programs" "hunt --engine good.c --time 0.2s --jobs 1" \
    "testset -o tests --time 1s --mutants 0 --max-tests 2 $programs"; do
    read -ra words <<<"$command"
    exits '0|1' "$lockstep" "${words[0]}" p.spec "${words[@]:1}" --json
    same "$(grep -c 'warning: p.spec:1:.*lost its exponent' err)" 1
    json '.warnings[0] | contains("Write 10^10, or (1010)")'
  done
  echo 'n  where 1 ≤ n ≤ (1010)' >p.spec
  exits 0 "$lockstep" validate p.spec
  not grep -q warning err
}

test_files_of_a_spec_with_hidden_lines_get_one_warning_and_the_bounds_that_follow() {
  two_primes
  exits 0 "$lockstep" generate p.spec --size values --count 20 --seed 1 -o cases
  not grep -q warning err
  for file in cases/*.in; do
    read -ra factors < <(factor <"$file")
    same "${#factors[@]}" 3
    ((factors[1] < factors[2]))
  done
  exits 0 "$lockstep" validate p.spec --strict cases
  same "$(grep -c warning err)" 1
  has err 'n == p * q'
  echo 5 >small.in
  exits 1 "$lockstep" validate p.spec small.in
}

test_a_finding_is_minimised_through_its_hidden_values() {
  two_primes
  tells_apart 1m
  same "$(<"$found")" $((101 * 103))
}

test_a_file_without_its_hidden_values_is_edited_only_if_a_validator_vouches() {
  two_primes
  echo $((1009 * 1013)) >big.in
  local minimise=("$lockstep" minimise p.spec big.in --engine bad.c --reference good.c --no-sanitize -o small.in)
  exits 1 "${minimise[@]}"
  has err 'give a --validator'
  cmp big.in small.in
  exits 1 "${minimise[@]}" --validator check.c
  not grep -q 'give a --validator' err
  read -ra factors < <(factor <small.in)
  same "${#factors[@]}" 3
  ((100 < factors[1] && factors[1] < factors[2] && $(<small.in) < $(<big.in)))
}

test_a_slip_that_needs_a_wide_grid_is_found() {
  printf '%s\n' 'n m  where 1 <= n, m <= 10^4, n * m <= 10^4' 'repeat n' '  a[m]  where 0 <= a <= 9' >p.spec
  c_program good.c 'next(); say(next());'
  c_program bad.c 'next(); say(next() % 8192);'
  tells_apart
}

test_a_slip_that_needs_a_large_polygon_is_found() {
  printf '%s\n' 'n  where 3 <= n <= 1000' 'repeat n  where polygon (x, y)' '  x y  where |x|, |y| <= 10^9' >p.spec
  c_program good.c 'say(next());'
  c_program bad.c 'say(next() % 512);'
  tells_apart
}

test_a_slip_that_needs_both_sums_to_be_spread_is_found() {
  printf '%s\n' 'n  where 1 <= n <= 2000' 'x[n]  where 0 <= x <= 10^9, sum(x) <= 10^9' \
    'y[n]  where 0 <= y <= 10^9, sum(y) <= sum(x)' >p.spec
  local counting='ll n = next(), busy = 0; for (ll i = 0; i < 2 * n; ++i) busy += next() > 1000;'
  c_program good.c "$counting say(busy);"
  c_program bad.c "$counting say(busy % 3500);"
  tells_apart
}

# The distance from a corner does not just rise and fall along a convex polygon, though it nearly always does.
test_a_slip_that_needs_nearly_straight_corners_is_found() {
  printf '%s\n' 'n  where 3 <= n <= 50' 'repeat n  where convex (x, y)' '  x y  where |x|, |y| <= 10^9' >p.spec
  local reading='ll n = next(), x[50], y[50], best = 0;
    for (int i = 0; i < n; ++i) x[i] = next(), y[i] = next();
    #define FAR(i, j) ((x[i] - x[(j) % n]) * (x[i] - x[(j) % n]) + (y[i] - y[(j) % n]) * (y[i] - y[(j) % n]))
  '
  c_program good.c "$reading for (int i = 0; i < n; ++i) for (int j = 0; j < n; ++j)
    if (FAR(i, j) > best) best = FAR(i, j);
    say(best);"
  c_program bad.c "$reading for (int i = 0; i < n; ++i) {
      int j = i;
      while (FAR(i, j) <= FAR(i, j + 1)) ++j;
      if (FAR(i, j) > best) best = FAR(i, j);
    }
    say(best);"
  tells_apart
}

test_hunt_testset_and_the_stand_alone_validator_take_the_newer_constructs() {
  cat >p.spec <<'END'
hidden a b  where 2 <= a < b <= 1000, prime a, prime b
key big     where key == a * b, 1 <= big < 10^30
s           where s in [()], |s| <= 20, balanced s
h ~ ":" ~ m name  where 0 <= h, m <= 59, m with 2 digits, name matches "[a-z]+( [a-z]+)*", |name| <= 9
repeat until "0"  where rounds <= 3
  n     where 3 <= n <= 20
  p[n]  where permutation p
  repeat n  where convex (x, y)
    x y  where 0 <= x, y <= 1000
END
  c_program good.c 'say(next());'
  exits 0 "$lockstep" hunt p.spec --engine good.c --time 0.5s --seed 1 --jobs 1 -o slow.in
  exits 0 "$lockstep" testset p.spec --reference good.c --time 2s --mutants 0 --max-tests 6 --seed 1 --jobs 1 \
    --no-sanitize --format polygon -o package
  # Away from the sources, so that it can include none of them.
  g++ -std=c++17 -o validator package/files/validator.cpp
  (($(count package/tests/??) >= 3))
  for file in slow.in package/tests/??; do exits 0 ./validator <"$file"; done
  local good=$'15 100000000000000000000\n(())\n9:05 a b\n3\n2 3 1\n0 0\n1 0\n0 1\n0' slip
  exits 0 ./validator <<<"$good"
  for slip in '15/5' '100/1000000000000' '(())/())(' ':05/:5' 'a b/a  b' '2 3 1/2 3 2' $'0 1\n/2 0\n'; do
    exits '[1-9][0-9]*' ./validator <<<"${good/"${slip%/*}"/${slip#*/}}"
  done
}
