#!/bin/bash
# fuzzer.sh TARGET SEED_FILE...: a libFuzzer target passes as it is, and fails with its canary on.
set -euo pipefail
target=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir corpus
printf 'not \377 valid' >corpus/invalid
(($# == 0)) || cp "$@" corpus

"$target" corpus -seed=1 -runs=500 2>log || {
  cat log
  exit 1
}
if LOCKSTEP_CANARY=1 "$target" corpus -seed=1 -runs=50000 2>log; then
  echo "the canary survived"
  exit 1
fi
grep '^lockstep: ' log
# The crash file reproduces the failure, and only the canary is at fault.
if LOCKSTEP_CANARY=1 "$target" crash-* 2>log; then exit 1; fi
"$target" crash-*
