# What the sources with feedback find, and what minimise does for a case that stays large.
# shellcheck shell=bash disable=SC2154,SC2016
# shellcheck source=tests/commands/list.sh
source "$here/list.sh"

# found_by SOURCE SLIP
found_by() {
  local folder=$root/examples/hard/$2
  exits 1 "$lockstep" fuzz "$folder" --engine "$folder"/wrong.* --reference "$folder"/good.* --seed 1 --time 2m --jobs 1 \
    --no-sanitize --minimise-time 1s --without large,max,coverage"${3:+,$3}" --json
  json --arg source "$1" '.findings[0] | .source == $source and (.mutations | length > 0)'
}

test_comparisons_lead_to_a_sum_and_to_a_word() {
  found_by comparisons small_infinity constants,rare-answers
  found_by comparisons reserved_word constants,rare-answers
}

test_a_constant_in_the_source_is_tried() {
  found_by constants sentinel_key rare-answers
}

test_words_in_the_source_are_tried() {
  echo 's t  where s, t in [a-zA-Z], 1 <= |s|, |t| <= 12' >two.spec
  echo 'print(input().split() == ["Open", "Sesame"])' >right.py
  echo 'print(input().lower().split() == ["open", "sesame"])' >wrong.py
  exits 1 "$lockstep" fuzz two.spec --engine wrong.py --reference right.py --seed 1 --time 2m --jobs 1 --json
  json '.findings[0].source == "constants"'
}

test_a_rare_answer_is_bred() {
  found_by rare-answers deep_brackets
}

test_an_unknown_source_is_refused() {
  exits 2 "$lockstep" fuzz rotation --without tiny,huge
  has err "'huge' is none of corpus, bounds, tiny"
}

test_a_case_that_stays_large_is_shown_beside_a_new_small_one() {
  program right.c
  # The large failure is longer than any case that the search for a lookalike draws, so that can only find the small one.
  program two.c 'if (n == 700 || (n == 2 && a[0] > a[1] + 400)) ++sum;'
  { echo 700 && seq -s ' ' 700; } >big.in
  exits 1 "$lockstep" minimise list.spec big.in --engine two.c --oracle right.c --no-sanitize -o small.in --json
  json '.findings | map([.source, .minimal]) == [["big.in", false], ["lookalike", true]]'
  same "$(<small.in)" $'2\n401 0'
  not has_advice
}
has_advice() { grep -q 'longer --time' err; }

test_replay_shows_a_failure_without_waiting_for_the_sanitizers() {
  program right.c
  program wrong.c '++sum;'
  program short.c 'volatile int at = 2000; if (a[at] == 12345) return 0;'
  printf '1\n5\n' >case.in
  printf '#!/bin/sh\ncase "$*" in *-fsanitize=*) until [ -e %s/go ]; do sleep 0.1; done ;; esac\nexec g++ "$@"\n' "$PWD" >held-g++
  chmod +x held-g++
  start replay list.spec case.in --engine wrong.c --reference right.c --cxx "$PWD/held-g++"
  await grep -q "wrong answer" out
  touch go
  ends_with 1
  exits 1 "$lockstep" replay list.spec case.in --engine short.c --reference right.c --cxxflags "-DNEW=$$"
  has out "short.c:10"
}
