# What testset takes from a setter: wrong programs, subtasks, generators and Python.
# shellcheck shell=bash disable=SC2154

maxima() {
  printf 'n where 1 <= n <= 200\na[n] where |a| <= 1000\n%b' "${1:-}" >max.spec
  program good.py 'max(a)'
}

# program FILE EXPRESSION
program() {
  mkdir -p "$(dirname "$1")"
  printf 'input()\na = list(map(int, input().split()))\nprint(%s)\n' "$2" >"$1"
}

quickly=(--reference good.py --seed 1 --time 20s --mutants 0 -o tests --json)

test_wrong_programs_come_in_folders_and_fail_the_subtasks_named() {
  maxima 'subtask few where n <= 5\nsubtask positive where a >= 1\nsubtask all\n'
  program wrong/zero.py 'max(a + [0])'
  program wrong/deeper/head.py 'max(a[:100])'
  echo 'not a program' >wrong/README.md
  exits 0 "$lockstep" testset max.spec "${quickly[@]}" --max-tests 8 --wrong wrong --wrong wrong/zero.py:few,all
  json '[.programs[].name] == ["wrong/deeper/head.py", "wrong/zero.py", "wrong/zero.py"]'
  json '.programs[2].score == 33 and .programs[2].spared == []'
  exits 1 "$lockstep" testset max.spec "${quickly[@]/20s/6s}" --max-tests 8 --wrong wrong/zero.py:positive
  json '.programs[0].spared == ["positive"]'
  exits 2 "$lockstep" testset max.spec "${quickly[@]}" --wrong wrong:huge
  has err 'no subtask is named "huge"'
  mkdir empty
  exits 2 "$lockstep" testset max.spec "${quickly[@]}" --wrong empty
  has err 'holds no source file'
}

test_a_subtask_with_no_valid_case_does_not_stop_the_others() {
  maxima 'subtask odd where a % 4 == 1, a % 2 == 0\nsubtask refused where n == 7\nsubtask all\n'
  printf '#include <stdio.h>\nint main() { int n; scanf("%%d", &n); return n == 7; }\n' >valid.c
  exits 1 "$lockstep" testset max.spec "${quickly[@]}" --max-tests 6 --validator valid.c
  json '.lost_subtasks == ["odd", "refused"] and ([.tests[].subtask] | unique) == ["all"]'
  exits 0 "$lockstep" validate max.spec tests
}

test_lines_of_arguments_make_tests_with_no_spec() {
  maxima
  printf 'import sys\nprint(len(sys.argv) - 1)\nprint(*sys.argv[1:])\n' >gen.py
  printf '\xef\xbb\xbf# two tests\r\n3 -1 2\r\n\r\n  -5 "-7"\r\n' >args.txt
  program zero.py 'max(a + [0])'
  exits 0 "$lockstep" testset "${quickly[@]}" --generator gen.py --generator-args args.txt --wrong zero.py
  json '[.tests[].origin] | sort == ["--generator -5 \"-7\"", "--generator 3 -1 2"]'
  same "$(cat tests/*.ans | sort -n | xargs)" '-5 3'
  printf '3\r4\r' >cr.txt
  exits 0 "$lockstep" testset "${quickly[@]/tests/cr}" --generator gen.py --generator-args cr.txt
  json '[.tests[].origin] | sort == ["--generator 3", "--generator 4"]'
  for format in kattis polygon; do
    exits 0 "$lockstep" testset "${quickly[@]/tests/$format}" --generator gen.py --format "$format" --max-tests 3
    has err validator
  done
  echo '1 5000' >>args.txt
  exits 2 "$lockstep" testset max.spec "${quickly[@]}" --generator gen.py --generator-args args.txt
  has err "args.txt:5"
  exits 2 "$lockstep" testset max.spec "${quickly[@]}" --generator-args args.txt
  has err 'needs a --generator'
}

test_a_python_reference_gets_mutants_that_can_import_its_modules() {
  maxima
  echo 'LOWEST = -1000' >limits.py
  cat >good.py <<'END'
from limits import LOWEST
n = int(input())
a = list(map(int, input().split()))
best = LOWEST
for i in range(n):
    if a[i] > best:
        best = a[i]
print(best)
END
  exits 0 "$lockstep" testset max.spec --reference good.py --seed 1 --time 30s --max-tests 6 -o tests --json
  json '.mutants | .built == 4 and (.survivors | length == 1 and (.[0].diff | contains(">= best")))'
}
