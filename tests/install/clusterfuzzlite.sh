#!/bin/bash
# The ClusterFuzzLite script, run as its image runs it: from a copy in $SRC, with the contract's variables.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

mkdir src work
ln -s "$source_dir" src/lockstep
cp "$source_dir/.clusterfuzzlite/build.sh" src
export SRC=$scratch/src WORK=$scratch/work OUT=$scratch/out CXX=clang++ LIB_FUZZING_ENGINE=-fsanitize=fuzzer
# The image gives -O1, which takes several times as long to compile.
export CXXFLAGS='-O0 -fno-omit-frame-pointer -gline-tables-only -fsanitize=address -fsanitize=fuzzer-no-link'
exits 0 src/build.sh

for name in rotation candy beauty spec input statement; do
  mkdir "$name"
  (cd "$name" && cmake -E tar xf "$OUT/${name}_fuzzer_seed_corpus.zip")
  exits 0 "$OUT/${name}_fuzzer" "$name" -runs=300
  said 'INFO: seed corpus: files:'
done
