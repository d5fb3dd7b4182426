#!/usr/bin/env bash
# hunt and testset as a user meets them: exit codes, files and JSON.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"
examples=$source_dir/examples

# Runs lockstep, which must exit with this code and print this text.
expect() {
  exits "$1" "$build_dir/lockstep" "${@:3}"
  said "$2"
}

matching=("$examples/matching" --seed 1 --time-limit 0.2s)
good=$examples/matching/good.cpp slow=$examples/matching/slow.cpp
cp "$good" same.cpp

expect 1 '"time-limit"' hunt "${matching[@]}" --engine "$slow" --time 4m -o slow.in --json
expect 0 '' validate "$examples/matching" --strict slow.in
expect 0 'within the limit' hunt "${matching[@]}" --engine "$good" --time 0.5s -o fast.in
expect 0 '' validate "$examples/matching" --strict fast.in

tests=(testset "${matching[@]}" --reference "$good" --mutants 0 --max-tests 3 --corpus fresh)
expect 2 '--reference' testset "${matching[@]}" -o tests
expect 2 'not written by lockstep' "${tests[@]}" -o .
expect 2 '--protocol kattis' "${tests[@]}" -o tests --format kattis --checker "$good"
expect 0 "fails   $slow" "${tests[@]}" -o tests --wrong "$slow" --engine same.cpp
expect 0 '' validate "$examples/matching" --strict tests/0{1,2,3}.in
expect 1 'not defeated: same.cpp' "${tests[@]}" -o tests --wrong same.cpp --where '|s| <= 50, |p| <= 50' --time 2s
