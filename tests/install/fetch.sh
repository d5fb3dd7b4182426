#!/bin/bash
# The example project, with lockstep fetched from a git URL.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

# A repository of the files as they are now, committed or not.
mkdir origin
git -C "$source_dir" ls-files -z --cached --others --exclude-standard |
  tar -C "$source_dir" --null --ignore-failed-read -T - -c | tar -C origin -x
git -C origin init --quiet --initial-branch=main
git -C origin add --all
git -C origin -c user.name=test -c user.email=test@localhost commit --quiet --message 'Snapshot'

# With clang, which the other tests leave out.
exits 0 cmake -S origin/examples/library -B build -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_C_COMPILER=clang \
  -DLOCKSTEP_GIT="file://$scratch/origin"
exits 0 cmake --build build --parallel 1 --target segment_tree segment_tree_fuzzer
exits 0 ctest --test-dir build --show-only
said 'Total Tests: 2'
exits 0 build/segment_tree fuzz --runs 1000 --jobs 1
SLIP=1 exits 1 build/segment_tree fuzz --jobs 1 --seed 1
said '// the engine gave'
SLIP=1 exits 77 build/segment_tree_fuzzer -runs=100000 -seed=1
