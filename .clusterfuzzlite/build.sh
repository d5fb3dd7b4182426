#!/bin/bash
# ClusterFuzzLite's contract: build with $CXX, $CXXFLAGS and $LIB_FUZZING_ENGINE, and leave each target
# and its seeds in $OUT.
set -euo pipefail
shopt -s nullglob

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# The image runs a copy of this script from $SRC.
[[ -d $root/fuzz/targets ]] || root=$SRC/lockstep
build=${WORK:-$(mktemp -d)}/lockstep-fuzzers
mkdir -p "$OUT"
out=$(cd "$OUT" && pwd)

cmake -S "$root/fuzz/targets/libfuzzer" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER="$CXX" \
  -DCMAKE_CXX_FLAGS="$CXXFLAGS" -DFUZZING_ENGINE="$LIB_FUZZING_ENGINE" -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$out"
cmake --build "$build"

seed() {
  local target=$1
  shift
  (cd "$root" && cmake -E tar cf "$out/${target}_seed_corpus.zip" --format=zip -- "$@")
}

cd "$root"
for spec in problems/*.spec; do
  problem=$(basename "$spec" .spec)
  seed "${problem}_fuzzer" corpus/"$problem"/*/*.in
done
seed spec_fuzzer problems/*.spec examples/*/problem.spec
seed input_fuzzer corpus/*/samples/*.in
