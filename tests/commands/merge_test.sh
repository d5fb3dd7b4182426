# shellcheck shell=bash disable=SC2154,SC2016,SC2317

test_every_shelf_is_combined_and_duplicates_are_dropped() {
  cp -r "$here/format1" a
  cp -r "$here/format1" b
  put b/pending '1 1\n2 1 1\n' >/dev/null
  put b/coverage '99 1\n2 98 99\n' >/dev/null
  exits 1 "$lockstep" fuzz "${sums[@]}" --engine hostile.c --corpus d --jobs 1
  exits 0 "$lockstep" merge -o all a b d --json
  json --argjson shared "$(count a/*/*.in)" '.duplicates >= $shared and .added.runs == 2'
  same "$(contents all | grep -v gitignore)" "$(sort -u -k 2,2 <(contents a) <(contents b) <(contents d) | grep -v gitignore)"

  exits 0 "$lockstep" merge -o all all a b d --json
  json '[.added[]] | add == 0'
}

test_samples_that_share_a_name_both_keep_their_answers() {
  local corpus
  for corpus in 1 2; do
    new_corpus $corpus
    mkdir $corpus/samples
    printf '1 2\n1 1 %s\n2 1 1\n' $corpus >$corpus/samples/one.in
    echo $corpus >$corpus/samples/one.ans
  done
  cp 1/samples/one.in 2/samples/again.in
  exits 0 "$lockstep" merge -o all 1 2
  same "$(count all/samples/*.in)" 2
  same "$(<all/samples/one.ans) $(<"all/samples/$(id_of 2/samples/one.in).ans")" "1 2"
}

test_damaged_files_are_skipped_in_a_source_and_mended_in_the_target() {
  cp -r "$here/format1" damaged
  local cases=(damaged/findings/*.in) records logs=(damaged/runs/*) file
  records=("${cases[1]%.in}".*.json)
  truncate -s 3 "${cases[0]}" "${records[0]}" "${logs[0]}"
  exits 0 "$lockstep" merge -o all damaged
  for file in "${cases[0]}" "${records[0]}" "${logs[0]}"; do
    has err "$file"
    [[ ! -e all/${file#damaged/} ]]
  done
  [[ -e all/${cases[1]#damaged/} ]]

  exits 0 "$lockstep" merge -o damaged "$here/format1"
  same "$(contents damaged | grep -v gitignore)" "$(contents "$here/format1")"
}

test_different_problems_are_refused_before_anything_is_written() {
  new_corpus other candy
  exits 2 "$lockstep" merge -o all "$here/format1" other
  has err sums
  has err candy
  exits 2 "$lockstep" merge -o all "$here/format1" --problem candy --engine fenwick.c
  exits 2 "$lockstep" merge -o all "$here/format1" missing
  has err missing
  [[ ! -e all ]]
  exits 2 "$lockstep" merge -o other "$here/format1"
  not has_findings other 1
}

test_an_engine_reduces_coverage_with_or_without_the_spec() {
  new_corpus c
  local add sum value
  add=$(put c/coverage '1 1\n1 1 0\n')
  sum=$(put c/coverage '1 1\n2 1 1\n')
  for value in 10 20 30; do put c/coverage "1 1\n1 1 $value\n" >/dev/null; done
  put c/findings '1 1\n1 1 40\n' >/dev/null

  exits 0 "$lockstep" merge -o all c
  same "$(count all/coverage/*.in)" 5
  exits 0 "$lockstep" merge -o bare c --engine fenwick.c --json
  json '.removed == 3'
  [[ -e bare/${add#c/} && -e bare/${sum#c/} ]]
  has_findings bare 1
  exits 0 "$lockstep" merge -o checked c --engine fenwick.c --problem sums.spec
  same "$(contents checked)" "$(contents bare)"
  same "$(count c/coverage/*.in)" 5
}
