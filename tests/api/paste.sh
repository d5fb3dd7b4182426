#!/bin/bash
# paste.sh COMPILER PRINTER LIBRARY...: each printed failure is a test that fails with its slip, and passes without.
set -euo pipefail
root=$(dirname "$0")/../..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$2" sound
{
  echo '#include <gtest/gtest.h>'
  for header in examples/library/{functions,heap,history,ring,trie}_pair tests/api/odd_subjects; do
    echo "#include \"$header.hpp\""
  done
  "$2"
} | tee "$scratch/pasted.cpp"
"$1" -std=c++20 -I "$root" -I "$root/include" "$scratch/pasted.cpp" -o "$scratch/pasted" "${@:3}" -lgtest -lgtest_main

mapfile -t tests < <(sed -n 's/^TEST(Pasted, \(.*\)) {$/\1/p' "$scratch/pasted.cpp")
((${#tests[@]} == $(grep -c '^  paste("' "$root/tests/api/paste.cpp")))
for name in "${tests[@]}"; do
  SLIP=0 "$scratch/pasted" --gtest_brief=1 --gtest_filter="Pasted.$name" | grep -q 'PASSED  \] 1 test' || {
    echo "$name fails with no slip"
    exit 1
  }
  if SLIP=1 "$scratch/pasted" --gtest_filter="Pasted.$name" &>/dev/null; then
    echo "$name passes with its slip"
    exit 1
  fi
done
(($(grep -c '^  for (int i = 0; i < ' "$scratch/pasted.cpp") >= 2))
grep -q 'the results first differ at element 70' "$scratch/pasted.cpp"
