# An engine held against itself, its other builds and the other engines.
# shellcheck shell=bash disable=SC2154

boats=$root/examples/no_oracle/boats

test_state_left_between_tests_is_shown_minimised_and_replayed() {
  slip no_oracle/boats count_kept
  exits 1 "$lockstep" fuzz "$boats" --engine count_kept.py --seed 1 --corpus corpus --json
  json '.findings[0] | .verdict == "wrong-answer" and .answered_by == "itself" and .lines == 5'
  json '.findings[0].runs | map(.title) == ["all together", "test 1 alone", "test 2 alone"] and .[2].input == "1\n1 1\n1\n"'
  # The engine's own output is no answer to keep.
  not any corpus/findings/*.ans
  exits 1 "$lockstep" replay "$boats" --engine count_kept.py --corpus corpus
  has out 'Case #2: 2'
  exits 1 "$lockstep" minimise "$boats" corpus/findings/*.in --engine count_kept.py
  exits 0 "$lockstep" replay "$boats" --engine "$boats/good.py" --corpus corpus
  has out fixed
  sed 's/where independent//' "$boats/problem.spec" >boats.spec
  exits 2 "$lockstep" replay boats.spec --engine count_kept.py --corpus corpus
}

test_dependence_on_order_is_found_in_arrays_strings_and_rounds() {
  echo 'import sys; print(sys.stdin.read().split()[-1][-1])' >last.py
  for spec in 'a[3] where 1 <= a <= 9, unordered a' 's where s in [a-c], |s| == 3, unordered s' 'repeat 3 where unordered\n  x where 1 <= x <= 9'; do
    printf '%b\n' "$spec" >one.spec
    exits 1 "$lockstep" fuzz one.spec --engine last.py --seed 1 --corpus "corpus${#spec}" --json
    json '.findings[0] | .site == "depends on order" and (.runs | length == 2 and .[0].output != .[1].output)'
  done
}

test_arrays_that_go_together_are_shuffled_together() {
  printf 'n where 1 <= n <= 9\na[n] where 1 <= a <= 9\nb[n] where 1 <= b <= 9, unordered (a, b)\n' >one.spec
  echo 'input(); print(sum(int(x) * int(y) for x, y in zip(input().split(), input().split())))' >dot.py
  exits 0 "$lockstep" fuzz one.spec --engine dot.py --runs 100 --json
  json '.self_checks["other-order"] > 20'
  sed -i 's/(a, b)/a/' one.spec
  exits 1 "$lockstep" fuzz one.spec --engine dot.py --runs 100
}

test_no_program_sees_an_invalid_order() {
  echo 'a[3] where 1 <= a <= 9, increasing a, unordered a' >one.spec
  echo 'print(input())' >echo.py
  exits 0 "$lockstep" fuzz one.spec --engine echo.py --runs 100
  has err 'no case could be put in another valid order'
}

test_numbered_tests_rounding_and_chance_raise_no_alarm() {
  printf 't where 1 <= t <= 40\nrepeat t where independent\n  a[4] where 1 <= a <= 10^9, unordered a\n' >one.spec
  local line
  for line in 'f"Case #{i + 1}: {max(a)}"' 'f"{i:03} {max(a)}\n"' 'sum(x / 7 for x in a)' 'f"{sum(1 / 8 + x / 1000 for x in a):.2f}"' 'random.choice(a)'; do
    printf 'import random\nfor i in range(int(input())):\n  a = list(map(int, input().split()))\n  print(%s)\n' "$line" >engine.py
    exits 0 "$lockstep" fuzz one.spec --engine engine.py --runs 150 --seed 1 --json
  done
  json '.undecided["engine-unsteady"] > 0'
}

test_with_a_checker_outputs_are_not_held_against_each_other() {
  echo 'a[3] where 1 <= a <= 9, unordered a' >one.spec
  echo 'print(input()[0])' >first.py
  exits 0 "$lockstep" fuzz one.spec --engine first.py --checker true --runs 50
}

test_a_read_of_unset_memory_shows_between_builds() {
  echo 'n where 1 <= n <= 9' >one.spec
  local source
  for source in 'int s; if (n < 5) s = 0; for (int i = 0; i < n; i++) s += i;' 'int* p = malloc(4 * n); int s = n < 5 ? 0 : p[n - 1];'; do
    printf '#include <stdio.h>\n#include <stdlib.h>\nint main() { int n; scanf("%%d", &n); %s printf("%%d", s); }\n' "$source" >unset.c
    exits 1 "$lockstep" fuzz one.spec --engine unset.c --no-sanitize --runs 200 --corpus "corpus${#source}" --json
    json '.findings[0] | .answered_by == "itself" and .undefined_behaviour'
    same "$(cat "corpus${#source}"/findings/*.in)" 5
  done
  exits 1 "$lockstep" replay one.spec --engine unset.c --no-sanitize --corpus "corpus${#source}"
  exits 1 "$lockstep" replay one.spec --engine unset.c --oracle 'echo 0' --no-sanitize --corpus "corpus${#source}"
  sed -i 's/malloc(4 \* n)/calloc(n, 4)/' unset.c
  exits 0 "$lockstep" replay one.spec --engine unset.c --no-sanitize --corpus "corpus${#source}"
  has out fixed
}

test_engines_that_disagree_are_a_warning_or_a_finding_that_blames_the_minority() {
  echo 'n where 1 <= n <= 99' >one.spec
  echo 'print(int(input()) * 2)' >a.py
  echo 'n = int(input()); print(n + n)' >b.py
  echo 'print(min(int(input()), 12) * 2)' >odd.py
  exits 0 "$lockstep" fuzz one.spec --engine a.py --engine odd.py --runs 200 --json
  json '.undecided["engines-differ"] > 0 and (.warnings | any(contains("--cross-check")))'
  exits 0 "$lockstep" fuzz one.spec --engine a.py --engine b.py --runs 200 --cross-check --json
  json '.self_checks["other-engines"] == 200'
  exits 1 "$lockstep" fuzz one.spec --engine a.py --engine odd.py --cross-check --corpus two --json
  json '.findings | length == 1 and .[0].engine == "a.py or odd.py" and (.[0].runs | map(.output) == ["26\n", "24\n"])'
  exits 1 "$lockstep" fuzz one.spec --engine a.py --engine odd.py --engine b.py --cross-check --corpus three --json
  json '.findings | length == 1 and .[0].engine == "odd.py" and .[0].answered_by == "majority"'
  local replay
  replay=$(jq -r '.findings[0].replay' out)
  exits 1 bash -c "$replay"
  cp b.py odd.py
  exits 0 bash -c "$replay"
  has out fixed
  exits 2 "$lockstep" fuzz one.spec --engine a.py --cross-check
  exits 1 "$lockstep" fuzz one.spec --engine 'echo 1.0' --engine 'echo 1.1' --cross-check --minimise-time 1ms --corpus near
  exits 0 "$lockstep" fuzz one.spec --engine 'echo 1.0' --engine 'echo 1.1' --cross-check --tolerance 0.1 --runs 3
}
