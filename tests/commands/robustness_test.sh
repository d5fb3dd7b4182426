# Nothing is lost or replaced, and no program is blamed for its surroundings.
# shellcheck shell=bash disable=SC2154,SC2016

replay_line() { sed -n 's/^replay  *//p' out | head -n 1; }

test_the_loop_of_fuzz_fix_replay_and_fuzz_goes_on() {
  # After the replay, the cache has the sanitizer build but not the coverage one.
  { cat slips.c && echo "// $scratch"; } >sol.c
  exits 1 "$lockstep" fuzz sums.spec --engine sol.c --reference naive.c --jobs 1
  { cat fenwick.c && echo "// $scratch"; } >sol.c
  exits 0 "$lockstep" replay sums.spec --engine sol.c --reference naive.c
  exits 0 "$lockstep" fuzz sums.spec --engine sol.c --reference naive.c --jobs 1 --time 5.1s --json
  json '.warnings == [] and .sanitized > 0'
}

test_no_command_replaces_a_spec_or_a_program() {
  printf '3 2\n1 2 5\n2 1 2\n' >case.in
  ln -s slips.c link
  exits 0 "$lockstep" testset "${sums[@]}" --reference fenwick.c --time 1s --max-tests 3 --format kattis -o package
  mkdir made
  cp case.in made/002.in
  echo 5 >made/002.ans
  contents . | grep -vE ' \./(out|err|before)$' >before
  local target command
  for target in slips.c ./naive.c link sums.spec; do
    for command in "minimise sums.spec case.in" "hunt sums.spec"; do
      # shellcheck disable=SC2086
      exits 2 "$lockstep" $command --engine slips.c --oracle "cat naive.c" -o "$target"
      has err "which this command was given"
    done
    exits 2 "$lockstep" fuzz --junit "$target" --engine slips.c
    has err "is not a JUnit report"
    exits 2 "$lockstep" report -o "$target"
    has err "is not a lockstep report"
  done
  exits 2 "$lockstep" testset sums.spec --reference package/submissions/accepted/fenwick.c -o package
  has err "which this command was given"
  exits 2 "$lockstep" generate sums.spec --count 3 -o made
  has err "made/002.in has its answer in made/002.ans"
  same "$(contents . | grep -vE ' \./(out|err|before)$')" "$(<before)"
}

test_a_command_may_replace_what_it_wrote() {
  printf '3 2\n1 2 5\n2 1 2\n' >case.in
  touch junit.xml
  for _ in 1 2; do
    exits 1 "$lockstep" minimise "${sums[@]}" case.in --engine slips.c -o case.in --junit junit.xml
    exits 0 "$lockstep" generate sums.spec --count 2 -o cases
    exits 0 "$lockstep" report -o page.html
  done
  same "$(<case.in)" $'1 2\n1 1 1\n2 1 1'
  same "$(xmllint --xpath 'concat(//testcase/@classname, " ", //testcase/@file)' junit.xml)" "slips_c slips.c"
}

test_a_finding_is_shown_though_nothing_can_be_saved() {
  printf '3 2\n1 2 5\n2 1 2\n' >case.in
  new_corpus c
  touch c/pending
  local command
  for command in "fuzz" "verify" "minimise case.in" "testset --reference fenwick.c --time 2s -o t"; do
    # shellcheck disable=SC2086
    exits 1 "$lockstep" $command --problem sums.spec "${sums[@]:1}" --engine slips.c --corpus c
    has out "wrong answer"
  done
  exits 2 "$lockstep" minimise "${sums[@]}" case.in --engine slips.c -o gone/small.in
  has out "wrong answer"
  echo 'int main(void) { return 3; }' >crash.c
  exits 2 "$lockstep" hunt sums.spec --engine crash.c --time 0.3s -o gone/slow.in
  has out "crash (exit 3)"
}

test_every_printed_replay_command_replays() {
  local odd=$'-it\'s\e\n.c'
  cp sums.spec ./-s.spec
  cp slips.c "./$odd"
  exits 1 "$lockstep" fuzz "--engine=$odd" --oracle naive.c --cxxflags=--std=gnu11 --no-sanitize -- -s.spec
  exits 1 bash -c "$(replay_line)"
  exits 1 "$lockstep" testset "${sums[@]}" --reference slips.c --time 5s -o package
  exits 1 bash -c "$(replay_line)"
  # Only the sample's answer shows this reference to be wrong, and lockstep.conf names it for the replay too.
  printf '3 2\n1 2 5\n2 1 2\n' >case.in
  echo 5 >case.ans
  echo 'reference = slips.c' >lockstep.conf
  exits 1 "$lockstep" testset sums.spec --sample case.in --corpus c -o package --no-sanitize
  exits 1 bash -c "$(replay_line)"
}

test_closed_descriptors_do_no_harm_and_a_lost_result_is_an_error() {
  "$lockstep" fuzz "${sums[@]}" --engine fenwick.c --runs 500 >out <&- 2>&-
  has out "no finding"
  local command
  for command in "validate sums.spec" "validate sums.spec --json" --version "fuzz --help"; do
    exits 2 bash -c "\"\$0\" $command >/dev/full" "$lockstep"
    has err "cannot write to standard output"
    exits 2 bash -c "\"\$0\" $command >&-" "$lockstep"
  done
  exits 2 bash -o pipefail -c '"$0" generate rotation --size max | true' "$lockstep"
}

test_a_ulimit_that_stops_the_sanitizers_blames_no_one() {
  limited() { (ulimit -v 4000000 && exec "$lockstep" "$@"); }
  limited --version >/dev/null 2>&1 || skip "lockstep itself has the sanitizers"
  exits 0 limited fuzz sums.spec --engine fenwick.c --oracle naive.c --runs 500 --json
  json '.sanitized == 0 and (.warnings | any(contains("sanitizers cannot start")))'
  exits 1 limited fuzz sums.spec --engine slips.c --oracle naive.c --runs 500 --where 'x <= 5'
  has out "wrong answer"
}

test_an_answer_in_utf16_is_refused_and_an_invisible_difference_is_shown() {
  printf '3 2\n1 2 5\n2 1 2\n' >case.in
  echo 5 | iconv -t utf-16 >case.ans
  exits 2 "$lockstep" replay sums.spec case.in --engine fenwick.c --no-sanitize
  has err "case.ans: line 1: the file is UTF-16; save it as UTF-8"
  exits 2 "$lockstep" testset sums.spec --sample case.in --reference fenwick.c -o package
  has err "the file is UTF-16"
  printf '5\xe2\x80\x8b\n' >case.ans
  exits 1 "$lockstep" replay sums.spec case.in --engine fenwick.c --no-sanitize
  has out 'answer 5\xe2\x80\x8b, engine 5'
}

test_engines_must_use_the_named_files_and_trusted_programs_may() {
  sed 's/^int main(void) {/& freopen("a.in", "r", stdin); freopen("a.out", "w", stdout);/' fenwick.c >files.c
  sed 's/freopen("a.in", "r", stdin);//' files.c >half.c
  local options=(sums.spec --input-file a.in --output-file a.out --runs 300 --no-sanitize --json) trusted engine
  for trusted in naive.c files.c half.c; do
    exits 0 "$lockstep" fuzz "${options[@]}" --engine files.c --oracle "$trusted"
    json '.compared == 300 and .warnings == []'
  done
  for engine in fenwick.c half.c; do exits 1 "$lockstep" fuzz "${options[@]}" --engine "$engine" --oracle naive.c; done
  exits 0 "$lockstep" testset "${options[@]:0:5}" --reference naive.c --time 1s --max-tests 3 -o package
  [[ -n $(cat package/*.ans) ]]
}

test_one_line_says_why_a_program_runs_on_a_slower_tier() {
  sed 's/^int main(void) {/& fclose(tmpfile());/' fenwick.c >opens.c
  exits 0 "$lockstep" fuzz "${sums[@]}" --engine opens.c --runs 300 --strategy random
  same "$(grep -c 'opens.c runs by fork-server, which is slower: it' err)" 1
}
