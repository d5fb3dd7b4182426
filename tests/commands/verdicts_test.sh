# Exit 0 means that what was asked was checked. tests/verdicts has the same rules on fake programs.
# shellcheck shell=bash disable=SC2154,SC2016
# shellcheck source=tests/commands/list.sh
source "$here/list.sh"

test_no_command_passes_over_a_disagreement_with_an_unsound_oracle() {
  program right.c
  program narrow.c '' unsigned
  program stray.c 'volatile int at = 2000; if (a[at] == 12345) return 0;'
  printf '5\n1000000000 1000000000 1000000000 1000000000 1000000000\n' >big.in
  exits 1 "$lockstep" minimise list.spec big.in --engine narrow.c --oracle right.c --time 1s
  local where='n == 5, a >= 10^9 - 1' pair=(--engine narrow.c --oracle stray.c --json)
  exits 2 "$lockstep" replay list.spec "${pair[@]}"
  json '.undecided["oracle-unsound"] > 0 and .fixed == []'
  exits 2 "$lockstep" verify list.spec --where "$where" "${pair[@]}"
  exits 2 "$lockstep" minimise list.spec big.in "${pair[@]}"
  exits 2 "$lockstep" fuzz list.spec --time 4m --seed 1 "${pair[@]}"
  json '.error.message | contains("stray.c fails under the sanitizers")'
  has_cases .lockstep/list/undecided
  exits 2 "$lockstep" testset list.spec --reference narrow.c --oracle stray.c --time 2s --mutants 0 -o t --seed 1
  [[ ! -e t ]]
  cp narrow.c twin.c
  echo >>twin.c
  exits 2 "$lockstep" verify list.spec --where "$where" --engine narrow.c --oracle right.c --reference twin.c
  has err "disagree, so one of them is wrong"
}

test_outputs_that_all_went_to_a_file_are_no_pass() {
  program wrong.c 'freopen("sum.out", "w", stdout); ++sum;'
  program right.c 'freopen("sum.out", "w", stdout);'
  exits 2 "$lockstep" fuzz list.spec --engine wrong.c --oracle right.c --runs 50 --no-sanitize
  has err sum.out
  exits 2 "$lockstep" verify list.spec --engine wrong.c --oracle right.c --where 'n <= 2, a <= 2'
  has err sum.out
  exits 2 "$lockstep" testset list.spec --reference right.c --time 1s --mutants 0 --max-tests 3 -o t
  has err sum.out
}

test_a_checker_judges_an_output_that_equals_the_references() {
  program wrong.c 'if (n > 1) ++sum;'
  cp wrong.c twin.c
  echo >>twin.c
  cat >checker.py <<'EOF'
import sys
values = open(sys.argv[1]).read().split()[1:]
sys.exit(int(open(sys.argv[2]).read()) != sum(map(int, values)))
EOF
  finds wrong-answer '2\n0 0' --engine wrong.c --reference wrong.c --checker checker.py --no-sanitize --minimise-time 20s
  exits '1|2' "$lockstep" fuzz list.spec --engine wrong.c --reference twin.c --checker checker.py --time 4m --no-sanitize
}

test_a_checker_that_hangs_on_a_difference_is_no_pass() {
  program right.c
  program wrong.c '++sum;'
  echo 'import time; time.sleep(100)' >checker.py
  exits 2 "$lockstep" fuzz list.spec --engine wrong.c --oracle right.c --checker checker.py --time 1s --minimise-time 1s \
    --no-sanitize --jobs 1
  has err checker.py
}

test_an_oracle_is_judged_by_the_smallest_cases_and_waited_for() {
  program right.c
  program wrong.c 'if (n > 1) ++sum;'
  program subsets.c 'for (volatile long long i = 0; n > 12; i = 1) {}'
  exits 0 "$lockstep" fuzz list.spec --where 'n <= 30, a <= 9' --engine right.c --oracle subsets.c --runs 200 --no-sanitize
  printf 'import time\ntime.sleep(0.5)\ninput()\nprint(sum(map(int, input().split())))\n' >drowsy.py
  exits 1 "$lockstep" fuzz list.spec --engine wrong.c --oracle drowsy.py --time 4m --minimise-time 1s --no-sanitize
  echo 'print(input().total())' >broken.py
  exits 2 "$lockstep" fuzz list.spec --where 'n >= 50' --engine right.c --oracle broken.py --runs 20 --no-sanitize
  has err AttributeError
}

test_an_oracle_that_gives_up_in_silence_blames_no_one() {
  program right.c
  program guarded.c 'if (n > 10) return 0;'
  exits 0 "$lockstep" fuzz list.spec --engine right.c --oracle guarded.c --runs 400 --seed 1 --no-sanitize --json
  json '.undecided["trusted-silent"] > 0 and .compared > 0 and (.warnings[0] | contains("--oracle-where"))'
}

test_a_generator_that_repeats_itself_is_a_weak_pass() {
  program right.c
  echo 'print(1, 5)' >same.py
  exits 0 "$lockstep" fuzz --engine right.c --oracle right.c --generator same.py --runs 30 --no-sanitize
  has err "only 1 of the 30 cases were distinct"
}

test_a_wrong_answer_that_never_repeats_is_mentioned() {
  program right.c
  program once.c "FILE* f = fopen(\"$PWD/runs\", \"a\"); fputc(0, f); if (ftell(f) == 40) ++sum;"
  # With no coverage build, every run is one whose output is judged.
  exits 0 "$lockstep" fuzz list.spec --engine once.c --oracle right.c --runs 200 --runner spawn --no-sanitize --jobs 1 \
    --strategy random --json
  json '.undecided.unrepeated == 1 and (.warnings[0] | contains("would not repeat"))'
}

test_a_search_does_not_pass_before_the_sanitizers_are_built() {
  program right.c
  program short.c 'if (a[n] == 12345) return 0;'
  printf '#!/bin/sh\ncase "$*" in *-fsanitize=*) sleep 3 ;; esac\nexec g++ "$@"\n' >slow-g++
  chmod +x slow-g++
  exits 1 "$lockstep" fuzz list.spec --where 'n == 2000' --engine short.c --oracle right.c --cxx "$PWD/slow-g++" --time 2s \
    --minimise-time 1s --json
  json '.findings[0].sanitizer'
}

test_a_limit_that_the_reference_breaks_too_blames_no_one() {
  local wait='while (clock() < CLOCKS_PER_SEC / 10) {}'
  program right.c "$wait"
  program twin.c "$wait;"
  program wrong.c "$wait if (n > 1) ++sum;"
  local slow=(--reference right.c --time-limit 30ms --no-sanitize --jobs 1)
  exits 0 "$lockstep" fuzz list.spec --engine twin.c "${slow[@]}" --runs 5 --json
  json '.undecided["shared-limit"] == 5 and (.warnings[0] | contains("the reference breaks the time limit"))'
  exits 1 "$lockstep" fuzz list.spec --engine wrong.c "${slow[@]}" --time 4m --minimise-time 1s --json
  json '.findings | map(.verdict) == ["wrong-answer"]'
  exits 1 "$lockstep" hunt list.spec --engine twin.c --time-limit 30ms
}

test_a_broken_limit_hides_no_wrong_answer() {
  program right.c
  program both.c 'for (volatile int i = 0; a[0] > 1000; i = 1) {} if (n == 4 && a[0] == 1) ++sum;'
  new_corpus c list
  put c/samples '1\n5000\n' >/dev/null
  exits 1 "$lockstep" fuzz list.spec --engine both.c --oracle right.c --time-limit 100ms --minimise-time 1s --no-sanitize \
    --corpus c --seed 1 --time 4m --json
  json '.findings | map(.verdict) == ["wrong-answer", "time-limit"]'
}

test_a_search_grows_from_what_the_validator_accepted() {
  program right.c
  program wrong.c 'if (n > 11) ++sum;'
  program rising.c 'for (int i = 1; i < n; ++i) if (a[i] % 7 != 3 || a[i] == a[0]) return 1;'
  exits 1 "$lockstep" fuzz list.spec --engine wrong.c --oracle right.c --validator rising.c --seed 1 --time 4m \
    --minimise-time 1s --no-sanitize --json
  json '.sources.accepted.cases > 0'
}

test_an_unset_variable_is_named_as_undefined_behaviour() {
  program right.c
  printf '2\n0 1\n' >case.in
  program heap.c 'int* volatile p = malloc(4000); if (n > 1) sum += 1 + p[500];'
  exits 1 "$lockstep" minimise list.spec case.in --engine heap.c --oracle right.c --json
  json '.findings[0] | .verdict == "wrong-answer" and .undefined_behaviour'
  program plain.c 'if (n > 1) ++sum;'
  exits 1 "$lockstep" minimise list.spec case.in --engine plain.c --oracle right.c --json
  json '.findings[0].undefined_behaviour | not'
}

test_a_finding_names_its_source() {
  program right.c
  program wrong.c 'if (n == 2000) ++sum;'
  exits 1 "$lockstep" fuzz list.spec --engine wrong.c --reference right.c --time 4m --minimise-time 1s --no-sanitize --json
  json '.findings[0].source as $source | .sources | has($source)'
}
