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

# The system's RE2 is built against libstdc++. The targets run in another image, so its libraries go with them.
cmake -S "$root/fuzz/targets/libfuzzer" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER="$CXX" \
  -DCMAKE_CXX_FLAGS="$CXXFLAGS -stdlib=libstdc++" -DFUZZING_ENGINE="$LIB_FUZZING_ENGINE" \
  -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$out" -DCMAKE_BUILD_RPATH="\$ORIGIN/lib" \
  -DCMAKE_EXE_LINKER_FLAGS=-Wl,--disable-new-dtags
cmake --build "$build"
mkdir -p "$out/lib"
ldd "$out/statement_fuzzer" | awk '/lib(xml2|md4c|re2|absl|icu|lzma|z\.)/ { print $3 }' |
  while read -r library; do [[ $library == "$out"/* ]] || cp "$library" "$out/lib"; done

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
seed statement_fuzzer tests/draft/statements/*
