# Who is blamed, and for what.
# shellcheck shell=bash disable=SC2154,SC2016
# shellcheck source=tests/commands/list.sh
source "$here/list.sh"

test_each_search_alone_finds_a_canary() {
  program right.c
  program canary.c 'if (n > 2 && a[0] == a[2] && a[1] > a[0]) ++sum;'
  for strategy in random coverage; do
    finds wrong-answer '3\n0 1 0' --engine canary.c --oracle right.c --strategy "$strategy" --no-sanitize
    json --arg strategy "$strategy" '(.sources | has("coverage")) == ($strategy == "coverage")'
  done
}

test_a_counted_run_judges_exactly_that_many_cases() {
  program right.c
  exits 0 "$lockstep" fuzz list.spec --engine right.c --oracle right.c --runs 777 --jobs 3 --json
  json '.cases == 777 and .sanitized > 0 and (.sources | has("max"))'
}

test_a_crash_a_hang_a_flood_and_a_hog_are_verdicts() {
  program engine.c 'if (n > 1) abort();'
  finds crash '2\n0 0' --engine engine.c --no-sanitize
  program engine.c 'for (volatile int i = 0; n > 1; i = 1) {}'
  finds time-limit '2\n0 0' --engine engine.c --no-sanitize --time-limit 100ms
  program engine.c 'while (n > 1) puts("more");'
  finds output-limit '2\n0 0' --engine engine.c --no-sanitize --output-limit 1MB
  program engine.c 'if (n > 1) { char* volatile p = malloc(80 << 20); memset(p, 1, 80 << 20); sum += p[n]; }'
  finds memory-limit '2\n0 0' --engine engine.c --no-sanitize --memory-limit 32MB
}

test_the_sanitizers_find_a_short_array_that_gives_right_answers() {
  program right.c
  program short.c 'if (a[n] == 12345) return 0;'
  exits 1 "$lockstep" fuzz list.spec --engine short.c --oracle right.c --seed 1 --time 4m --minimise-time 1s --json
  json '.findings[0] | .verdict == "crash" and .sanitizer and (.site | endswith("short.c:10"))'
  exits 1 "$lockstep" replay list.spec --engine short.c
}

test_a_hang_after_a_stray_write_names_the_write() {
  program stray.c 'if (n > 1) { volatile int at = 2000; a[at] = 0; for (volatile int i = 0;; i = 1) {} }'
  finds crash '2\n0 0' --engine stray.c --time-limit 100ms --runs 1000 --jobs 1
  json '.findings[0].site | endswith("stray.c:10")'
  exits 1 "$lockstep" minimise list.spec "$(jq -r '.findings[0].input' out)" --engine stray.c --time-limit 100ms
  has out "time limit exceeded"
  has out "stray.c:10"
}

test_a_failure_that_shows_only_in_some_runs_is_flaky() {
  program right.c
  # It counts its runs, since by chance alone it could fail all three that confirm a finding.
  program moody.c "FILE* f = fopen(\"$PWD/runs\", \"a\"); fputc(0, f); if (n > 1 && ftell(f) % 3 == 0) ++sum;"
  exits 1 "$lockstep" fuzz list.spec --engine moody.c --oracle right.c --no-sanitize --time 4m --jobs 1 --json
  json '.findings[0] | .flaky and .lines == 2'
}

test_a_slow_or_aborting_oracle_gets_no_engine_blamed() {
  program right.c
  program slow.c 'for (volatile int i = 0; n > 100; i = 1) {}'
  program aborting.c 'if (n > 100) { fputs("too long for me", stderr); abort(); }'
  for oracle in slow.c aborting.c; do
    exits 0 "$lockstep" fuzz list.spec --engine right.c --oracle "$oracle" --runs 400 --seed 1 --strategy random --json
    json '.compared > 0 and .compared + ([.undecided[]] | add) == .cases'
  done
  has err "too long for me"
  has_cases .lockstep/list/undecided
  exits 0 "$lockstep" fuzz list.spec --engine right.c --oracle aborting.c --oracle-where 'n <= 100' --reference right.c --runs 400 --json
  json '.compared == .cases and .sources.max.by_reference > 0'
}

test_an_oracle_that_fails_on_a_tiny_case_is_an_error() {
  program right.c
  program broken.c 'if (n == 2) abort();'
  exits 2 "$lockstep" fuzz list.spec --engine right.c --oracle broken.c --time 4m
  has err "the oracle broken.c fails (SIGABRT) on this tiny case"
}

test_several_engines_share_cases_and_only_the_wrong_one_is_named() {
  program right.c
  program wrong.c 'if (n == 2) ++sum;'
  finds wrong-answer '2\n0 0' --engine right.c --engine wrong.c --oracle right.c --no-sanitize
  json '.findings | map(.engine) == ["wrong.c"]'
}

test_another_failure_met_while_minimising_is_a_finding_of_its_own() {
  program right.c
  program both.c 'if (n == 1) abort(); if (n > 2) ++sum;'
  printf '4\n5 6 7 8\n' >long.in
  exits 1 "$lockstep" minimise list.spec long.in --engine both.c --oracle right.c --json
  json '.findings | map(.verdict) == ["wrong-answer", "crash"]'
  same "$(cat "$(jq -r '.findings[0].input' out)")" $'3\n0 0 0'
}

test_a_validator_filters_generated_and_minimised_cases() {
  program right.c
  program wrong.c 'if (n > 1) ++sum;'
  program odd.c 'return sum % 2 == 1 ? 0 : 3;'
  finds wrong-answer '2\n0 1' --engine wrong.c --oracle right.c --validator odd.c --no-sanitize
}

test_a_checker_decides_and_one_that_fails_is_an_error() {
  program right.c
  program other.c 'sum += n < 3 ? 2 : 1;'
  cat >parity.c <<'EOF'
#include <stdio.h>
int main(int argc, char** argv) {
  long long got, wanted;
  if (argc < 4 || fscanf(fopen(argv[2], "r"), "%lld", &got) != 1 || fscanf(fopen(argv[3], "r"), "%lld", &wanted) != 1) return 3;
  return (got - wanted) % 2 != 0;
}
EOF
  finds wrong-answer '3\n0 0 0' --engine other.c --oracle right.c --checker parity.c --no-sanitize
  echo 'int main(void) { return 3; }' >failing.c
  exits 2 "$lockstep" fuzz list.spec --engine other.c --oracle right.c --checker failing.c --no-sanitize
}

test_a_generator_alone_replaces_the_shell_loop() {
  program right.c
  program wrong.c 'if (n > 2) ++sum;'
  cat >gen.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  const int n = 9 - atoi(argv[argc - 1]) % 9;
  printf("%d\n", n);
  for (int i = 0; i < n; ++i) printf("7%c", i + 1 < n ? ' ' : '\n');
}
EOF
  exits 1 "$lockstep" fuzz --generator gen.c --engine wrong.c --oracle right.c --no-sanitize
  same "$(cat .lockstep/custom/findings/*.in)" $'3\n7 7 7'
  exits 1 bash -c "$(sed -n 's/^replay *//p' out)"
  exits 0 "$lockstep" replay --engine right.c --no-sanitize
  echo 'n  where n == 1' >one.spec
  exits 2 "$lockstep" fuzz one.spec --generator gen.c --engine right.c --no-sanitize --time 4m
  has err "the output of gen.c"
}

test_three_slips_in_one_engine_give_all_three_in_few_groups() {
  local examples=$root/examples/rotation slip
  cp "$examples/wrong.cpp" point_wrap.cpp
  cp point_wrap.cpp all.cpp
  for slip in rotate_right int_prefix; do
    patch -s -o "$slip.cpp" "$examples/good.cpp" "$examples/slips/$slip.patch"
    patch -s all.cpp "$examples/slips/$slip.patch"
  done
  start fuzz rotation --engine all.cpp --keep-going --time forever --seed 1 --no-sanitize --json
  await shows_each_slip_alone
  kill -TERM "$pid"
  ends_with 1
  json '.findings | length <= 6'
}

# For each slip, some finding passes once that slip alone is mended.
shows_each_slip_alone() {
  local slip
  for slip in rotate_right int_prefix point_wrap; do
    if [[ ! -f without_$slip.cpp ]]; then
      diff -U1 "$slip.cpp" "$root/examples/rotation/good.cpp" >mend.patch || true
      patch -s -o "without_$slip.cpp" all.cpp mend.patch
    fi
    "$lockstep" replay rotation --engine "without_$slip.cpp" --no-sanitize --json >replayed 2>/dev/null || true
    jq -e '.fixed | length > 0' replayed >/dev/null || return 1
  done
}
