#!/bin/bash
# misuse.sh COMPILER: the first error for each mistake in misuse.cpp is lockstep's own sentence.
set -euo pipefail
here=$(dirname "$0")
compile() { "$1" -std=c++20 -Wall -Wextra -Wpedantic -fsyntax-only -I "$here/../../include" "${@:2}" "$here/misuse.cpp"; }

compile "$1" -DMISUSE=0 -Werror
number=0
for expected in 'names the type of each' 'parameter must be an integer' 'same_if' 'no single constructor' \
  'one side returns a result'; do
  number=$((number + 1))
  first=$(compile "$1" -DMISUSE=$number 2>&1 | grep -m 1 'error:' || true)
  [[ $first == *"lockstep: "*"$expected"* ]] || {
    echo "mistake $number: expected '$expected', got: $first"
    exit 1
  }
done

errors=$(compile "$1" -DMISUSE=0 -std=c++17 2>&1 | grep 'error:' || true)
[[ $errors == *'lockstep needs C++20'* && $(wc -l <<<"$errors") == 1 ]] || {
  echo "C++17: $errors"
  exit 1
}
