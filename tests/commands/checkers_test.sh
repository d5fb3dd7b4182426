# Problems with several right answers: hints, ways to compare, scores, and trying a checker.
# shellcheck shell=bash disable=SC2154,SC2016

# differ ANSWER OUTPUT CODES OPTION...: replays an engine that prints OUTPUT against an answer file.
differ() {
  echo 'n where 1 <= n <= 9' >one.spec
  echo 1 >case.in
  printf %b "$1" >case.ans
  printf %b "$2" >said.txt
  exits "$3" "$lockstep" replay one.spec case.in --engine 'cat said.txt' --json "${@:4}"
}

test_a_difference_that_judges_often_allow_names_the_setting_that_accepts_it() {
  local answer output words setting
  while IFS='|' read -r -u 3 answer output words setting; do
    differ "$answer" "$output" 1
    json --arg words "$words" --arg setting "$setting" '.findings[0].hint | contains($words) and contains($setting)'
    # shellcheck disable=SC2086
    differ "$answer" "$output" 0 $setting
  done 3<<'ROWS'
YES 3\n|Yes 3\n|letter case|--ignore-case
2 0\n|2.000 -0\n|spelling|--tolerance 1e-9
7\n|+007\n|spelling|--tolerance 1e-9
0.333333\n|0.333\n|relative error of 3.3e-04|--tolerance 1e-3
no 1.5\n|NO 1.50001\n|letter case and by|--ignore-case --tolerance 1e-5
ROWS
  differ '1 2 3\n' '3 1 2\n' 1
  json '.findings[0].hint | contains("order") and contains("--checker")'
}

test_a_real_difference_gets_no_hint() {
  for output in '1000000000000000001 0.5' '1000000000000000000 0.6' '1000000000000000000' '1000000000000000000 0.5 0'; do
    differ '1000000000000000000 0.5' "$output" 1
    json '.findings[0] | has("hint") | not'
  done
}

test_a_spec_can_ignore_letter_case() {
  differ 'YES\n' 'yes\n' 1
  echo ignore_case >>one.spec
  exits 0 "$lockstep" replay one.spec case.in --engine 'cat said.txt'
  echo 'YES no' >case.ans
  exits 1 "$lockstep" replay one.spec case.in --engine 'cat said.txt'
}

test_layout_counts_as_far_as_it_is_asked_to() {
  local output tokens lines exact
  while IFS='|' read -r -u 3 output tokens lines exact; do
    differ '1 2\n3\n' "$output" "$tokens" --compare tokens
    differ '1 2\n3\n' "$output" "$lines" --compare lines
    differ '1 2\n3\n' "$output" "$exact" --compare exact
  done 3<<'ROWS'
1 2\n3\n|0|0|0
1 2 \r\n3|0|0|1
1 2\n3\n\n|0|0|1
1\n2 3\n|0|1|1
1  2\n3\n|0|1|1
1 2\n\n3\n|0|1|1
ROWS
  json '.findings[0] | (.hint | contains("--compare tokens")) and (.replay | contains("--compare exact"))'
}

# scores MESSAGE CODE CODES OPTION...
scores() {
  printf 'echo "%s" >&2; exit %s\n' "$1" "$2" >score.sh
  echo 'n where 1 <= n <= 9' >one.spec
  exits "$3" "$lockstep" fuzz one.spec --engine 'echo 1' --checker 'sh score.sh' --runs 3 "${@:4}"
}

test_scores_pass_if_they_reach_the_full_score() {
  scores 'points 12.5 nearly' 7 0 --full-score 12.5
  scores 'points 12.5 nearly' 7 1 --full-score 13
  has out 'The score is 12.5, below the full 13'
  scores 'partially correct (50) half' 50 0 --full-score 50
  scores 'partially correct (50) half' 50 1
  has out 'with --full-score N'
  scores 'partially correct (0) nothing' 0 1 --full-score 100
  scores 'partially correct (42) some' 42 0 --full-score 40
  scores 'FAIL the jury is wrong' 3 2 --full-score 1
  scores 'python9: not found' 127 2 --full-score 100
}

test_a_checker_that_crashes_shows_its_case_and_the_output() {
  echo 'n where 7 <= n <= 7' >one.spec
  echo 'assert open(__import__("sys").argv[2]).read() == "right"' >check.py
  exits 2 "$lockstep" fuzz one.spec --engine 'echo mine' --checker check.py --runs 3 --corpus corpus
  has err 'AssertionError'
  has err 'the output that it was given: mine'
  same "$(cat corpus/undecided/*.in)" 7
}

test_a_checker_that_only_compares_cannot_judge_alone() {
  echo 'n where 1 <= n <= 9' >one.spec
  exits 0 "$lockstep" init one --checker check.py
  exits 2 "$lockstep" fuzz one.spec --engine 'echo junk' --checker check.py --runs 3
  has err 'only compares an output'
  exits 0 "$lockstep" fuzz one.spec --engine 'echo junk' --checker true --runs 3
  has err 'also accepts junk'
}

test_the_summary_counts_what_the_checker_judged() {
  echo 'n where 1 <= n <= 900' >one.spec
  exits 0 "$lockstep" fuzz one.spec --engine 'echo 1' --oracle 'echo 2' --checker true --runs 10 --jobs 1
  has out 'checked    20 outputs, by the checker'
}

# tries_checker CODES BODY: the body sees the output's tokens as `given` and the answer's as `wanted`.
tries_checker() {
  echo 'n where 1 <= n <= 90' >one.spec
  echo 'n = int(input()); print(n, 2 * n)' >good.py
  printf 'import sys\ngiven, wanted = (open(p, "rb").read().split() for p in sys.argv[2:])\n%s\n' "$2" >check.py
  rm -rf tests
  exits "$1" "$lockstep" testset one.spec --reference good.py --checker check.py --time 1s --max-tests 4 --seed 1 -o tests
}

test_testset_tries_the_checker_on_damaged_answers() {
  tries_checker 0 'sys.exit(given != wanted)'
  not grep -q 'warning.*checker' err
  tries_checker 0 'sys.exit(given[:1] != wanted[:1])'
  has err 'accepts a truncated answer'
  has err 'accepts an answer whose last token is altered'
  not grep -q 'accepts an empty\|first token' err
  tries_checker 0 'sys.exit(any(a != b for a, b in zip(given, wanted)))'
  has err 'accepts an empty output'
  tries_checker 0 'sys.exit(list(map(int, given)) != list(map(int, wanted)))'
  has err 'the checker crashes on test'
  tries_checker '1|2' 'sys.exit(1)'
  not test -e tests
}
