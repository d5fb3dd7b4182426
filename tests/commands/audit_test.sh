# lockstep audit, on small packages of one problem: print the sum of n numbers.
# shellcheck shell=bash disable=SC2154

quick=(--seed 1 --jobs 1 --json --mutants 0)

# write FILE: from stdin.
write() {
  mkdir -p "$(dirname "$1")"
  cat >"$1"
}

# solution FILE [STATEMENT]: the statement may spoil the sum s.
solution() {
  write "$1" <<EOF
#include <stdio.h>
int main(void) {
  int n, a, s = 0;
  scanf("%d", &n);
  for (int i = 0; i < n; i++) {
    scanf("%d", &a);
    s += a;
  }
  ${2:-}
  printf("sum %d\\n", s);
}
EOF
}

# validator FILE VALID INVALID [GREATEST]: with those exit codes. The last argument, if a number, bounds n.
validator() {
  write "$1" <<EOF
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  int n, a, most = atoi(argv[argc - 1]);
  if (scanf("%d", &n) != 1 || n < 1 || n > (most > 1 ? most : 8)) return $3;
  while (n--) if (scanf("%d", &a) != 1 || a < 0 || a > ${4:-50}) return $3;
  return scanf("%d", &a) == EOF ? $2 : $3;
}
EOF
}

# numbers INPUT ANSWER NUMBER...
numbers() {
  local all="${*:3}"
  printf '%s\n' $(($# - 2)) "$all" | write "$1"
  echo "sum $((${all// /+}))" >"$2"
}
kattis_test() { numbers "p/data/$1.in" "p/data/$1.ans" "${@:2}"; }

# A legacy package p without a hole, and its spec beside it.
kattis() {
  printf 'n where 1 <= n <= 8\na[n] where 0 <= a <= 50\n' >p.spec
  echo 'name: Sum' | write p/problem.yaml
  validator p/input_validators/check.c 42 43
  solution p/submissions/accepted/plain.c
  kattis_test sample/1 1 2
  kattis_test secret/least 0
  kattis_test secret/most 50 50 50 50 50 50 50 49
}

# A Polygon package p with CRLF, whose groups 3 and 8 bound n.
polygon() {
  printf 'n where 1 <= n <= 8\na[n] where 0 <= a <= 50\nsubtask 3 where n <= 3\nsubtask 8\n' >p.spec
  validator p/files/val.c 0 3
  solution p/solutions/main.c
  solution p/solutions/two.c 'if (n == 2) s++;'
  numbers p/tests/01 p/tests/01.a 0
  numbers p/tests/02 p/tests/02.a 50 1 2
  numbers p/tests/03 p/tests/03.a 1 2 3 4 5 6 7 8
  write p/problem.xml <<'EOF'
<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
  <!-- kept -->
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1000</time-limit>
      <memory-limit>268435456</memory-limit>
      <test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test group="3" method="manual" points="40.0" sample="true"/>
        <test group="3" method="manual" points="0.0"/>
        <test cmd="gen 8" group="8" method="generated" points="60.0"/>
      </tests>
      <groups>
        <group name="8"><dependencies><dependency group="3"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <assets>
    <checker name="std::wcmp.cpp" type="testlib"><source path="files/check.cpp"/></checker>
    <validators><validator><source path="files/val.c"/></validator></validators>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/two.c"/></solution>
      <solution tag="main"><source path="solutions/main.c"/></solution>
    </solutions>
  </assets>
</problem>
EOF
  sed -i 's/$/\r/' p/problem.xml p/tests/*
}

# audit CODE [OPTION...]. The search gets whatever time is left, so the budget is short.
audit() { exits "$1" "$lockstep" audit p "${quick[@]}" --time "${budget:-2s}" "${@:2}"; }
kinds_are() { same "$(jq -r '[.holes[].kind] | unique | join(" ")' out)" "$1"; }
verdict_is() { same "$(jq -r --arg name "$1" '.submissions[] | select(.name | endswith($name)).verdict' out)" "$2"; }
# shellcheck disable=SC2016
unchecked() { json --arg text "$1" 'any(.unchecked[]; "\(.what): \(.why)" | contains($text))'; }

test_a_clean_package_has_no_hole_and_is_left_alone() {
  kattis
  # The default comparison ignores case. A program may be a folder.
  solution p/submissions/accepted/parts/main.c 'int shout(int); return shout(s);'
  printf '#include <stdio.h>\nint shout(int s) { printf("SUM %%d\\n", s); return 0; }\n' >p/submissions/accepted/parts/shout.c
  solution p/submissions/wrong_answer/short.c 's %= 256;'
  solution p/submissions/run_time_error/quits.c 'if (n == 8) return 3;'
  solution p/submissions/time_limit_exceeded/spins.c 'while (n == 8) {}'
  echo 0.2 >p/.timelimit
  local before
  before=$(contents p)
  budget=4s audit 0 --spec p.spec --add
  json '.holes == [] and .added == [] and .package == {format: "kattis", tests: 3, time_limit: 0.2, spec: "given"}'
  json '.cases > 100 and all(.submissions[]; .as_expected)'
  verdict_is parts accepted
  verdict_is short.c wrong-answer
  verdict_is quits.c crash
  verdict_is spins.c time-limit
  same "$(contents p)" "$before"

  echo 'validator_flags: case_sensitive' >>p/problem.yaml
  rm -r p/submissions/time_limit_exceeded
  before=$(contents p)
  (cd p && "$lockstep" audit . "${quick[@]}" --time 1s >../out 2>../err) || same $? 1
  json '.holes[0] | .kind == "accepted-fails" and .program == "submissions/accepted/parts" and .test == "secret/least"'
  same "$(contents p)" "$before"
}

test_add_closes_the_holes_with_one_test_and_changes_no_other() {
  kattis
  solution p/submissions/wrong_answer/five.c 'if (n == 5) s++;'
  solution p/submissions/run_time_error/five.c 'if (n == 5) return 3;'
  local before
  before=$(contents p)
  audit 1 --spec p.spec --add
  kinds_are wrong-passes
  json '[.holes[].closed_by] == ["data/secret/lockstep-01.in", "data/secret/lockstep-01.in"] and (.added | length) == 1'
  same "$(<p/data/secret/lockstep-01.in)" $'5\n0 0 0 0 0'
  same "$(<p/data/secret/lockstep-01.ans)" 'sum 0'
  same "$(contents p | grep -v lockstep-01)" "$before"
  budget=1s audit 0 --spec p.spec
  kinds_are ''
}

test_the_accepted_submission_in_the_minority_is_blamed_on_a_minimised_input() {
  kattis
  # The first would be the reference.
  solution p/submissions/accepted/a.c 'if (n == 4 && s >= 7) s++;'
  solution p/submissions/accepted/other.c 'if (n == 5) s += 0;'
  audit 1 --spec p.spec
  json '.holes | length == 1'
  json '.holes[0] | .kind == "accepted-fails" and .fatal and .program == "submissions/accepted/a.c"'
  json '.holes[0] | .answer == "sum 7\n" and .output == "sum 8\n" and (.text | startswith("4\n"))'
  same "$(<"$(jq -r '.holes[0].input' out)")" "$(jq -r '.holes[0].text' out)"
}

test_an_answer_that_is_in_dispute_is_never_added() {
  kattis
  solution p/submissions/accepted/a.c 'if (n == 4 && s >= 7) s++;'
  audit 1 --spec p.spec --add
  json '.added == [] and (.holes[0].message | contains("a.c") and contains("plain.c"))'
}

test_a_drafted_spec_finds_inputs_and_the_validator_sorts_them() {
  kattis
  solution p/submissions/wrong_answer/five.c 'if (n == 5) s++;'
  # The tests suggest n <= 10 and a <= 100.
  solution p/submissions/accepted/trusting.c 'if (n > 8 || a > 50) return 3;'
  audit 1
  json '.package.spec == "drafted" and [.holes[].kind] == ["wrong-passes"] and (.holes[0].text | startswith("5\n"))'
  unchecked 'the validator against the rest of the statement'
}

test_mutants_and_bounds_only_warn() {
  kattis
  rm p/data/secret/most.*
  solution p/submissions/accepted/plain.c 'if (n > 4) { s = s + 3; s = s * 2; s = s - 6; s = s / 2; }'
  exits 0 "$lockstep" audit p --spec p.spec --seed 1 --jobs 1 --json --mutants 6 --time 8s --add
  kinds_are 'bound-unreached mutant-passes'
  has out 'the upper bound of n: the tests go up to 2, and 8 is valid'
  has out 'the upper bound of a: the tests go up to 2, and 50 is valid'
  json 'all(.holes[]; .closed_by != null and (.fatal | not)) and (.added | length) < (.holes | length)'
  json '.mutants.built == 6 and all(.holes[] | select(.kind == "mutant-passes"); .diff != null and .text != null)'
}

test_a_validator_that_differs_fails_only_a_spec_that_was_not_drafted() {
  kattis
  validator p/input_validators/check.c 42 43 51
  budget=1s audit 1 --spec p.spec
  json '.holes | length == 1 and (.[0].message | contains("accepts what the spec forbids") and contains("= 51 breaks"))'
  # A saved draft is one until its marks are settled.
  sed '1i # TODO The numbers are lucky.' p.spec >p/problem.spec
  budget=1s audit 0
  kinds_are validator-differs
  json '.package.spec == "drafted"'
  rm p/problem.spec

  # Every validator has its say, and none of the search's cases gets past one.
  validator p/input_validators/check.c 42 43
  printf '#include <stdio.h>\nint main(void) { return getchar() == 53 ? 43 : 42; }\n' >p/input_validators/no_five.c
  solution p/submissions/accepted/not_five.c 'if (n == 5) return 3;'
  budget=1s audit 1 --spec p.spec
  kinds_are validator-differs
  json '.holes[0] | (.message | contains("rejects what the spec allows")) and (.text | startswith("5"))'
}

test_a_checker_gets_its_arguments_and_is_tried_with_spoilt_answers() {
  kattis
  printf 'validation: custom\nvalidator_flags: lenient\n' >>p/problem.yaml
  write p/output_validators/judge/judge.c <<'EOF'
#include <stdio.h>
#include <string.h>
int main(int argc, char** argv) {
  int answer, output;
  if (argc != 5 || strcmp(argv[4], "lenient") != 0) return 1;
  fscanf(fopen(argv[2], "r"), "%*s %d", &answer);
  if (scanf("%*s %d", &output) != 1) return 42;
  return output < 0 ? 9 : output == answer ? 42 : 43;
}
EOF
  solution p/submissions/accepted/total.c 'return printf("total %d\n", s) < 0;'
  budget=1s audit 0 --spec p.spec
  kinds_are checker-lax
  verdict_is total.c accepted
  has out 'accepts an empty output'
  has out 'crashes when given garbage: negative numbers'
}

test_an_empty_answer_file_does_not_make_an_empty_output_right() {
  kattis
  echo 'validation: custom' >>p/problem.yaml
  truncate -s 0 p/data/*/*.ans
  write p/output_validators/adds.c <<'EOF'
#include <stdio.h>
int main(int argc, char** argv) {
  FILE* input = fopen(argv[1], "r");
  int a, sum = 0;
  for (int i = 0; fscanf(input, "%d", &a) == 1; i++) sum += i > 0 ? a : 0;
  return scanf("sum %d", &a) == 1 && a == sum ? 42 : 43;
}
EOF
  echo 'int main(void) {}' | write p/submissions/wrong_answer/silent.c
  budget=1s audit 0 --spec p.spec
  kinds_are ''
  verdict_is silent.c wrong-answer
  json '.cases > 10'
}

test_a_time_near_the_limit_is_a_thin_margin_and_no_verdict() {
  kattis
  echo 0.2 >p/.timelimit
  local burn='long clock(void); while (n == 8 && s == 399 && clock() < TIME) {}'
  solution p/submissions/accepted/near.c "${burn/TIME/250000}"
  solution p/submissions/time_limit_exceeded/near.c "${burn/TIME/150000}"
  # With no validator for its draft, it makes no search.
  rm -r p/input_validators
  budget=20s audit 0
  json '[.holes[] | select(.kind == "thin-margin").program] | length == 2'
  json 'all(.holes[]; .fatal | not)'
}

test_icpc_groups_have_their_own_arguments_and_expectations() {
  kattis
  printf 'problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1.5}\n' >p/problem.yaml
  rm p/data/secret/*
  kattis_test secret/small/1 0
  kattis_test secret/small/2 50 1
  kattis_test secret/wide/1 0
  kattis_test secret/wide/2 50 50 50 50 50 50 50 49
  echo 'input_validator_args: {check: ["4"]}' >p/data/secret/small/test_group.yaml
  echo 'output_validator_args: [float_absolute_tolerance, "0.5"]' >p/data/test_group.yaml
  solution p/submissions/accepted/real.c 'return printf("sum %d.25\n", s) < 0;'
  solution p/submissions/rejected/three.c 'if (n >= 3) s++;'
  printf 'rejected/{three,four}.*:\n  secret/small: {required: [WA]}\n' >p/submissions/submissions.yaml
  audit 1 --spec p.spec --add
  kinds_are 'bound-unreached wrong-passes'
  json '.package.format == "icpc-2025" and .package.time_limit == 1.5 and all(.holes[]; .group == "secret/small")'
  has out 'the tests go up to 2, and 4 is valid'
  json '.added == ["data/secret/small/lockstep-01.in"]'
  same "$(head -n 1 p/data/secret/small/lockstep-01.in)" 4
}

test_polygon_gains_an_entry_for_each_new_test() {
  polygon
  cp p/problem.xml before.xml
  audit 1 --spec p.spec --add
  kinds_are wrong-passes
  json '.package.format == "polygon" and .added == ["tests/04"]'
  same "$(head -n 1 p/tests/04)" $'2\r'
  same "$(diff before.xml p/problem.xml | grep '^>' | tr -d '\r')" '>       <test-count>4</test-count>
>         <test group="8" method="manual" points="0.0"/>'
  budget=1s audit 0 --spec p.spec
  verdict_is two.c wrong-answer

  # To pass the tests that are there shows nothing, if others have yet to be generated.
  rm p/tests/04*
  budget=1s audit 0 --spec p.spec
  json '.holes == [] and (.complete | not)'
  unchecked 'tests/04: not in the package'
  unchecked 'whether solutions/two.c passes'
}

test_an_interactor_decides() {
  kattis
  echo 'validation: custom interactive' >>p/problem.yaml
  truncate -s 0 p/data/*/*.ans
  write p/output_validators/talk.c <<'EOF'
#include <stdio.h>
int main(int argc, char** argv) {
  FILE* input = fopen(argv[1], "r");
  int a, sum = 0, said;
  for (int i = 0; fscanf(input, "%d", &a) == 1; i++) printf("%d\n", a), sum += i > 0 ? a : 0;
  fflush(stdout);
  return scanf("%*s %d", &said) == 1 && said == sum ? 42 : 43;
}
EOF
  solution p/submissions/wrong_answer/five.c 'if (n == 5) s++;'
  audit 1 --spec p.spec
  json '.holes | length == 1 and .[0].kind == "wrong-passes" and .[0].text == "5\n0 0 0 0 0\n"'
}

test_what_was_not_looked_at_is_named() {
  kattis
  mv p/input_validators/check.c p/input_validators/check.ctd
  echo 'main = pure ()' >p/submissions/accepted/lazy.hs
  echo 'int main( {' | write p/submissions/wrong_answer/broken.c
  solution p/submissions/wrong_answer/five.c 'if (n == 5) s++;'
  audit 1
  json '.holes | length == 1 and .[0].kind == "wrong-passes" and .[0].input == null'
  unchecked 'check.ctd: lockstep does not run .ctd files'
  unchecked 'lazy.hs: lockstep does not run .hs files'
  unchecked 'broken.c: it does not compile'
  unchecked 'no validator can vouch'
  rm p/submissions/wrong_answer/five.c
  exits 0 "$lockstep" audit p
  has out 'no hole in what was checked; 4 things not checked'
  rm p/submissions/accepted/plain.c
  audit 2
  json '.error.message | contains("no submission could be judged")'
  unchecked lazy.hs
}

test_a_faulty_package_is_refused_with_its_place() {
  mkdir p
  audit 2
  has err 'neither problem.yaml nor problem.xml'
  kattis
  printf 'name: Sum\nlimits:\n  memory: lots\n' >p/problem.yaml
  audit 2
  has err 'problem.yaml:3: limits.memory must be a number'
  echo 'validator_flags: float_tolerance' >p/problem.yaml
  audit 2
  has err 'problem.yaml:1: validator_flags has no number after float_tolerance'
  echo 'validation: custom' >p/problem.yaml
  audit 2
  has err 'asks for an output validator'
  audit 2 --engine naive.c
  has err 'takes no --engine'
  polygon
  sed -i 's|>tests/%02d<|>tests/%s%n<|' p/problem.xml
  audit 2
  has err 'problem.xml:9: input-path-pattern must be a path with one number'
  sed -i 's|>tests/%s%n<|>../%d<|' p/problem.xml
  audit 2
  has err 'is not inside the package'
}

test_a_packages_text_stays_text() {
  kattis
  solution $'p/submissions/accepted/<img src=x>\e[2J$(touch made).c' 'puts("<script>\033[2J");'
  exits 1 "$lockstep" audit p --time 1s --mutants 0 --jobs 1 -o page.html --junit report.xml
  has page.html '&lt;img src=x&gt;'
  has page.html '&lt;script&gt;'
  not grep -q '<img\|<script' page.html
  for file in out err page.html report.xml; do has_no_control_bytes $file; done
  xmllint --noout report.xml
  not test -e made
  audit 2 -o p/problem.yaml
  has p/problem.yaml 'name: Sum'
}

test_a_package_serves_as_the_problem_of_other_commands() {
  kattis
  solution five.c 'if (n == 5) s++;'
  solution loud.c 'if (n > 8) return 3; return printf("SUM %d\n", s) < 0;'
  exits 1 "$lockstep" fuzz p --engine five.c --seed 1 --jobs 1 --no-sanitize
  has err 'the reference is submissions/accepted/plain.c'
  exits 0 "$lockstep" fuzz p --engine loud.c --seed 1 --jobs 1 --no-sanitize --runs 200
  exits 0 "$lockstep" test p loud.c --no-sanitize
  printf '9\n1 1 1 1 1 1 1 1 1\n' >nine.in
  exits 1 "$lockstep" validate p nine.in
  # With a problem.spec, the folder means that spec and no more.
  sed 's/<= 8/<= 9/' p.spec >p/problem.spec
  exits 0 "$lockstep" validate p nine.in
}
