# Dialogues: who is blamed, deadlocks, and every command with an interactor.
# shellcheck shell=bash disable=SC2154,SC2016

guess=$root/examples/interactive/guess
guessing=("$guess" --interactor "$guess/interactor.cpp" --seed 1)

# talk PROTOCOL ENGINE INTERACTOR CODES OPTION...: both are Python, and the interactor has ACCEPT and REJECT.
talk() {
  printf 'n where 5 <= n <= 5\ntime_limit 0.3s\n' >one.spec
  echo 5 >case.in
  printf 'import os, sys, time\n%b\n' "$2" >engine.py
  printf 'import os, sys, time\nACCEPT, REJECT = (42, 43) if "%s" == "kattis" else (0, 1)\n%b\n' "$1" "$3" >judge.py
  exits "$4" "$lockstep" replay one.spec case.in --engine engine.py --interactor judge.py --protocol "$1" --json "${@:5}"
}
doubler='print(open(sys.argv[1]).read(), end="", flush=True)\nsys.exit(ACCEPT if sys.stdin.readline() == "10\\n" else REJECT)'

test_the_first_to_go_wrong_is_blamed() {
  local protocol engine verdict
  for protocol in testlib kattis; do
    talk "$protocol" 'print(2 * int(input()))' "$doubler" 0
    json '.checked == 1'
    while IFS='|' read -r -u 3 engine verdict; do
      talk "$protocol" "$engine" "$doubler" 1
      json --arg verdict "$verdict" '.findings[0] | .verdict == $verdict and (.flaky | not)'
    done 3<<'ROWS'
input(); print(11)|wrong-answer
input()|wrong-answer
input(); os.abort()|crash
input(); print(11); input()|wrong-answer
input(); print(11, flush=True)\nwhile True: pass|wrong-answer
input()\nwhile True: pass|time-limit
input(); print(10, flush=True); sys.exit(3)|crash
input(); print(10, flush=True)\nwhile True: pass|time-limit
ROWS
  done
}

test_an_engine_that_crashes_long_before_the_rejection_is_a_crash() {
  talk testlib 'print(11, flush=True); sys.exit(3)' 'input(); time.sleep(0.3); sys.exit(REJECT)' 1
  json '.findings[0].verdict == "crash"'
}

test_an_interactor_that_fails_blames_nobody() {
  talk testlib 'print(1)' 'input(); sys.exit(3)' 2
  json '.findings == [] and .undecided["interactor-failed"] == 1 and (.error.message | contains("engine      1"))'
  talk testlib 'print("x")' 'int(input())' 2
  talk kattis 'print(1)' 'input()' 2
  json '.error.message | contains("42 or 43")'
  # Kattis puts that before the engine's crash, and testlib does not.
  talk kattis 'os.abort()' 'input()' 2
  talk testlib 'os.abort()' 'input()' 1
}

test_a_deadlock_says_whose_flush_is_missing() {
  talk testlib 'print(2 * int(input())); sys.stdin.readline()' "$doubler" 1 --time-limit 100s
  json '.findings[0] | .verdict == "idle" and (.detail | contains("\"10\"") and contains("missing flush"))'
  talk testlib 'input(); input()' "$doubler" 1 --time-limit 100s
  json '.findings[0] | .verdict == "idle" and (.detail | contains("flush") | not)'
  talk testlib 'input(); print(10, end=""); input()' "$doubler" 1 --time-limit 100s
  json '.findings[0].detail | contains("line break")'
  talk testlib 'print(2 * int(input()))' 'print(5); sys.stdin.readline()' 2 --time-limit 100s
  json '.error.message | contains("the interactor judge.py") and contains("missing flush")'
}

test_waiting_is_no_deadlock_and_is_not_charged() {
  talk testlib 'input(); time.sleep(0.2); print(10)' "time.sleep(0.2)\nwhile time.process_time() < 0.6: pass\n$doubler" 0
}

test_a_side_may_close_its_output_and_wait_for_the_other_to_end() {
  local judge='print(5, flush=True); os.close(1); sys.exit(sys.stdin.read() != "10\\n")'
  talk testlib 'print(2 * int(sys.stdin.read()))' "$judge" 0
  exits 0 "$lockstep" fuzz one.spec --engine engine.py --interactor judge.py --runs 20
}

test_both_sides_may_say_more_than_a_pipe_holds() {
  talk testlib 'print("a" * 300000, flush=True); input()' 'print("b" * 300000, flush=True); sys.exit(len(input()) != 300000)' 0
}

test_an_endless_talker_breaks_the_output_limit() {
  talk testlib 'while True: print("a" * 1000)' 'sys.stdin.read()' 1 --output-limit 1MB --time-limit 10s
  json '.findings[0] | .verdict == "output-limit" and (.dialogue | length < 16000)'
}

test_the_answer_file_is_the_oracles_or_else_empty() {
  talk testlib 'pass' 'sys.exit(open(sys.argv[3]).read() != "")' 0
  echo 'n where 1 <= n <= 1000' >many.spec
  echo 'print(2 * int(input()))' >oracle.py
  echo 'n = int(input()); print(2 * n + (n > 20))' >engine.py
  printf 'import sys\nprint(open(sys.argv[1]).read(), end="", flush=True)\nsys.exit(sys.stdin.readline() != open(sys.argv[3]).read())\n' >judge.py
  exits 0 "$lockstep" fuzz many.spec --interactor judge.py --oracle oracle.py --engine oracle.py --runs 30
  exits 1 "$lockstep" fuzz many.spec --interactor judge.py --oracle oracle.py --engine engine.py --corpus corpus
  same "$(cat corpus/findings/*.in corpus/findings/*.ans)" $'21\n42'
}

test_a_checker_reads_what_a_testlib_interactor_leaves() {
  echo 'import sys; sys.exit(open(sys.argv[2]).read() != "10")' >check.py
  talk testlib 'print(10)' 'open(sys.argv[2], "w").write(input())' 0 --checker check.py
  talk testlib 'print(11)' 'open(sys.argv[2], "w").write(input())' 1 --checker check.py
  talk testlib 'print(11)' 'open(sys.argv[2], "w").write(input())' 1 --checker check.py --oracle 'echo 11'
}

test_an_interactor_that_rejects_the_reference_too_blames_nobody() {
  echo 'print(2 * int(input()))' >good.py
  talk testlib 'print(11)' 'sys.exit(REJECT)' 2 --reference good.py
  json '.undecided["answer-rejected"] == 1'
}

test_a_finding_is_minimised_shows_its_dialogue_and_replays() {
  slip interactive/guess stops_early
  exits 1 "$lockstep" fuzz "${guessing[@]}" --engine stops_early.cpp --corpus corpus
  has out 'interactor  2'
  has out 'engine      ! 1'
  same "$(cat corpus/findings/*.in)" '2 2'
  exits 1 bash -c "$(sed -n 's/^replay  //p' out)"
  exits 0 "$lockstep" replay "${guessing[@]}" --engine "$guess/good.cpp" --corpus corpus
  has out fixed
  echo '1024 1000' >large.in
  exits 1 "$lockstep" minimise "${guessing[@]}" large.in --engine stops_early.cpp -o small.in
  same "$(<small.in)" '2 2'
  exits 1 "$lockstep" verify "${guessing[@]}" --engine stops_early.cpp --where 'n <= 9'
  exits 0 "$lockstep" verify "${guessing[@]}" --engine "$guess/good.cpp" --where 'n <= 9'
  has out 'all 45 cases'
}

test_a_dialogue_has_coverage_and_sanitizers() {
  exits 0 "$lockstep" fuzz "${guessing[@]}" --engine "$guess/good.cpp" --runs 600 --json
  json '.checked == 600 and .edges > 0 and .sanitized > 0 and .warnings == []'
  not grep -q slower err
  sed 's/int low = 1, high;/int low = 1, high; volatile int top = 2147483647; top = top + low;/' "$guess/good.cpp" >overflows.cpp
  exits 1 "$lockstep" fuzz "${guessing[@]}" --engine overflows.cpp --runs 600 --json
  json '.findings[0] | .verdict == "crash" and .sanitizer'
}

test_hunt_finds_the_input_with_the_most_queries() {
  sed 's|low + (high - low) / 2|low|' "$guess/good.cpp" >linear.cpp
  exits 0 "$lockstep" hunt "${guessing[@]}" --engine linear.cpp --where 'n <= 30' --queries --time 2s --json -o most.in
  json '.hunts[0] | .unit == "queries" and .worst == 29'
  exits 1 "$lockstep" hunt "${guessing[@]}" --engine linear.cpp --queries --json
  json '.findings[0].detail | contains("too many queries")'
  exits 2 "$lockstep" hunt "$guess" --engine linear.cpp --queries
}

test_packages_carry_the_interactor() {
  slip interactive/coins third_rounded_down
  local coins=$root/examples/interactive/coins
  exits 0 "$lockstep" testset "$coins" --interactor "$coins/interactor.cpp" --protocol kattis --reference "$coins/good.cpp" \
    --wrong third_rounded_down.cpp --format kattis --mutants 0 --time 4s --max-tests 6 --seed 1 -o coins
  has coins/problem.yaml 'validation: custom interactive'
  cmp coins/output_validators/interactor/interactor.cpp "$coins/interactor.cpp"
  test -f coins/submissions/wrong_answer/third_rounded_down.cpp
  same "$(cat coins/data/*/*.ans)" ''
  exits 0 "$lockstep" testset "${guessing[@]}" --reference "$guess/good.cpp" --format hydro --mutants 0 --time 2s --max-tests 4 -o hydro
  has hydro/config.yaml 'type: interactive'
  has hydro/config.yaml 'interactor: interactor.cc'
  exits 0 "$lockstep" replay "${guessing[@]}" hydro --engine "$guess/good.cpp"
  exits 2 "$lockstep" testset "${guessing[@]}" --reference "$guess/good.cpp" --format kattis -o other
  has err 'an interactor that speaks --protocol kattis'
}
