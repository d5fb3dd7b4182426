# The contestant's loop: test, files that are picked by name, statements, watching and debugging.
# shellcheck shell=bash disable=SC2154,SC2016

# doubler FILE [EXPRESSION]
doubler() {
  mkdir -p "$(dirname "$1")"
  printf 'import sys\nn = int(input())\nprint("n is", n, file=sys.stderr)\nprint(%s)\n' "${2:-2 * n}" >"$1"
}

# sample INPUT_FILE ANSWER_FILE N
sample() {
  mkdir -p "$(dirname "$1")"
  echo "$3" >"$1"
  echo $((2 * $3)) >"$2"
}

# statement FILE [CONSTRAINT] [OUTPUT]
statement() {
  cat >"$1" <<TEXT
# Twice

Time Limit: 1 sec / Memory Limit: 128 MB

## Problem Statement

You are given an integer \$N\$. Double it.

## Constraints

- \$1 \\leq N \\leq 1000\$
- ${2:-All input values are integers.}

## Input

The input is given from Standard Input in the following format:

\`\`\`
N
\`\`\`

## Output

${3:-Print the answer.}

## Sample Input 1

\`\`\`
21
\`\`\`

## Sample Output 1

\`\`\`
42
\`\`\`
TEXT
}

test_samples_are_found_as_each_tool_lays_them_out() {
  local input answer number=0
  while read -r -u 3 input answer; do
    mkdir "$((++number))"
    doubler "$number/a.py"
    sample "$number/$input" "$number/$answer" 4
    exits 0 "$lockstep" test "$number/a.py" --json
    json --arg name "$number/$input" '.tests | length == 1 and .[0].name == $name and .[0].verdict == "passed"'
  done 3<<'ROWS'
test/sample-1.in test/sample-1.out
tests/sample-1.in tests/sample-1.out
in1.txt ans1.txt
data/sample/1.in data/sample/1.ans
1.in 1.ans
A.2.in A.2.out
a/test/sample-1.in a/test/sample-1.out
ROWS
  doubler cph/a.py
  mkdir cph/.cph
  printf %s '{"tests": [{"input": "4\r\n", "output": "8"}, {"input": "5", "output": "11"}], "timeLimit": 1000}' >cph/.cph/.a.py_0f3c.prob
  exits 1 "$lockstep" test cph/a.py --json
  json '.tests | map(.verdict) == ["passed", "wrong-answer"]'
}

test_another_problems_samples_are_left_alone() {
  doubler a.py
  doubler a1.py 0
  doubler b.py 0
  sample b.1.in b.1.ans 3
  sample a1.in a1.ans 3
  exits 2 "$lockstep" test a.py
  has err 'nothing to run'
  sample a.10.in a.10.ans 10
  sample a.9.in a.9.ans 9
  exits 0 "$lockstep" test a.py --json
  json '.tests | map(.name) == ["a.9.in", "a.10.in"]'
}

test_a_failing_sample_shows_its_difference_and_stderr() {
  doubler a.py 'n * n'
  sample test/1.in test/1.out 2
  sample test/2.in test/2.out 3
  printf '\xef\xbb\xbf0\r\n' | tee test/3.in >test/3.out
  exits 1 "$lockstep" test a.py
  grep -qE '^wrong-answer +[0-9.]+ s +test/2.in$' out
  has out 'answer  6'
  has out 'engine  9'
  has out 'stderr  n is 3'
  has out '3 cases: 2 passed, 1 failed'
  has_no_control_bytes out
  env -u NO_COLOR TERM=xterm script -qec "$lockstep test a.py" /dev/null >coloured || true
  has coloured $'\e[1;31mwrong answer'
  NO_COLOR=1 TERM=xterm script -qec "$lockstep test a.py" /dev/null >plain || true
  not grep -q $'\e' plain
}

test_a_sample_without_an_answer_does_not_pass() {
  doubler a.py
  echo 4 >a.in
  cp /bin/true a.out
  exits 0 "$lockstep" test a.py
  has out '0 passed, 0 failed, 1 not judged'
  has err 'no trusted answer'
}

test_the_sanitizers_see_the_samples() {
  echo 'volatile int a[4];
int n, scanf(const char*, ...), printf(const char*, ...); int main() { scanf("%d", &n); printf("%d", 2 * n + 0 * a[n]); }' >a.c
  sample a.in a.ans 4
  exits 1 "$lockstep" test a.c --json
  json '.tests[0].verdict == "crash" and .findings[0].sanitizer'
}

test_a_contest_folder_needs_no_flags() {
  echo 'n where 1 <= n <= 99' >a.spec
  doubler a.py '2 * n + (n > 50)'
  doubler a.brute.py
  sample a.in a.ans 4
  exits 0 "$lockstep" init b
  exits 1 "$lockstep" fuzz a.py
  has err 'picked spec a.spec, engine a.py, oracle a.brute.py, 1 sample from a.in'
  has out 'stderr  n is 51'
  exits 1 bash -c "$(sed -n 's/^replay  //p' out)"
  exits 1 "$lockstep" test a.py --json
  json '.tests | map(.verdict) == ["passed", "wrong-answer"]'
  doubler a.py
  exits 0 "$lockstep" test a.py
  has out '2 cases: 2 passed'
}

test_flags_and_the_conf_come_before_names() {
  echo 'n where 1 <= n <= 99' >a.spec
  doubler a.py
  doubler a.brute.py 0
  doubler other.py
  exits 0 "$lockstep" fuzz a.spec a.py other.py --runs 30
  exits 0 "$lockstep" fuzz a.py --oracle other.py --runs 30
  exits 0 "$lockstep" fuzz a.spec --engine a.py --runs 30 --json
  json '.compared == 0'
  echo 'oracle = other.py' >lockstep.conf
  exits 0 "$lockstep" fuzz a.py --runs 30
  printf 'problem = sums.spec\noracle = other.py\n' >lockstep.conf
  exits 1 "$lockstep" fuzz a.py --runs 30
  touch a.brute.cpp
  exits 2 "$lockstep" fuzz a.py
  has err 'could each be the oracle'
}

test_fuzz_holds_the_engine_to_the_samples_when_nothing_else_answers() {
  echo 'n where 1 <= n <= 99 # GUESS' >a.spec
  doubler a.py 0
  sample a.in a.ans 4
  exits 1 "$lockstep" fuzz a.py --runs 20
  has out 'wrong answer on the sample a.in'
  doubler a.py
  exits 0 "$lockstep" fuzz a.py --runs 20
  has err 'lines marked GUESS'
}

test_scratch_files_neither_judge_nor_hide_the_samples() {
  doubler a.py
  doubler sample.py
  sample test/sample-1.in test/sample-1.out 4
  echo 5 | tee a.in input.txt >output.txt
  exits 0 "$lockstep" test a.py --json
  json '.tests | map([.name, .verdict]) == [["a.in", "no-answer"], ["test/sample-1.in", "passed"]]'
}

test_noted_limits_count_where_the_spec_has_none() {
  echo 'n where 1 <= n <= 99' >a.spec
  doubler a.py
  mkdir .cph
  printf %s '{"tests": [{"input": "4", "output": ""}], "timeLimit": 5000, "memoryLimit": 512}' >.cph/.a.py_0f3c.prob
  exits 0 "$lockstep" test a.py
  has err 'time-limit 5s, memory-limit 512MB'
  has out '1 not judged'
  echo 'time_limit 3s' >>a.spec
  exits 0 "$lockstep" test a.py
  not grep -q time-limit err
}

test_each_folder_keeps_its_own_findings() {
  for folder in a b; do
    doubler "$folder/main.py" '2 * n // (n != 1)'
    sample "$folder/tests/1.in" "$folder/tests/1.out" 4
  done
  echo 'n where 1 <= n <= 99' >a/main.spec
  exits 1 "$lockstep" fuzz a/main.py
  exits 1 "$lockstep" test a/main.py
  exits 0 "$lockstep" test b/main.py
}

test_an_oracle_that_fails_a_sample_is_named_in_the_finding() {
  echo 'n where 1 <= n <= 99' >a.spec
  doubler a.py
  doubler a.brute.py n
  sample a.in a.ans 4
  exits 1 "$lockstep" fuzz a.py
  has out 'The oracle differs from the answer of a.in'
}

test_a_statement_serves_as_the_problem() {
  statement a.md
  doubler a.py '2 * n + (n > 500)'
  doubler good.py
  exits 0 "$lockstep" test a.py
  exits 1 "$lockstep" fuzz a.md --engine a.py --reference good.py
  same "$(cat .lockstep/a/findings/*.in)" 501
  not grep -q 'may be invalid' out
  exits 1 bash -c "$(sed -n 's/^replay  //p' out)"
  echo 777 >big.in
  cp a.md copied.txt
  exits 1 "$lockstep" minimise copied.txt big.in --engine a.py --reference good.py -o small.in
  same "$(<small.in)" 501
  statement b.md 'The digits of $N$ make a lucky pattern.'
  exits 1 "$lockstep" fuzz b.md a.py good.py
  has out 'This input may be invalid'
}

test_draft_says_how_far_it_got() {
  statement a.md
  exits 0 "$lockstep" draft a.md --json
  json '.complete and .unread == [] and .samples == 1 and .needs == [] and (.spec | contains("time_limit 1s"))'
  exits 0 "$lockstep" draft - -o a.spec <a.md
  exits 0 "$lockstep" validate a.spec
  exits 2 "$lockstep" draft a.md -o a.spec
  statement b.md 'The digits of $N$ make a lucky pattern.' 'If there are multiple solutions, print any of them.'
  sample more/1.in more/1.ans 5
  exits 1 "$lockstep" draft b.md more --json
  json '(.complete | not) and (.unread[0] | contains("lucky")) and .samples == 2 and .needs == ["checker"]'
  exits 1 "$lockstep" draft more/*
  has out GUESS
  echo 'one two' >odd.in
  exits 2 "$lockstep" draft a.md odd.in
}

test_no_guess_from_samples_is_acted_on_unasked() {
  doubler a.py
  sample test/1.in test/1.out 4
  exits 2 "$lockstep" fuzz a.py
  has err 'draft test -o a.spec'
  exits 2 "$lockstep" fuzz --engine a.py
  has err 'draft test -o'
  not test -e a.spec
}

test_watch_runs_again_at_each_save() {
  doubler a.py n
  sample a.in a.ans 4
  start test a.py --watch
  await grep -q watching err
  has out '1 failed'
  doubler new.py
  mv new.py a.py
  await grep -q '1 passed' out
  kill -INT "$pid"
  ends_with 130
  echo 'n where 1 <= n <= 99' >a.spec
  doubler a.brute.py
  start fuzz a.py --watch --time forever
  await grep -q fuzzing err
  doubler a.py n
  await grep -q 'wrong answer' out
  kill -TERM "$pid"
  ends_with 130
}

test_a_case_opens_in_pdb() {
  doubler a.py '10 // (n - 4)'
  sample a.in a.ans 4
  exits 1 "$lockstep" replay a.py a.in --debug <<<'p "seen", n'
  has out "('seen', 4)"
  exits 2 "$lockstep" replay --engine 'cat' a.in --debug
}

test_a_case_opens_in_gdb() {
  command -v gdb >/dev/null || skip 'gdb is not installed'
  printf '#include <stdio.h>\nint main() {\n  int n;\n  scanf("%%d", &n);\n  printf("%%d", 1000 / (n - 4));\n}\n' >a.c
  sample 'a $x.in' 'a $x.ans' 4
  exits 1 "$lockstep" replay a.c 'a $x.in' --debug <<<'print n + 100'
  has out 'a.c:5'
  has out '= 104'
}
