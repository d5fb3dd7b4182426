#!/bin/bash
# The example project, against an installed copy: each use of a pair passes, and catches its slip.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

exits 0 cmake --install "$build_dir" --prefix prefix
configure() {
  exits 0 cmake -S prefix/share/doc/lockstep/examples/library -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" \
    -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror' "$@"
}
configure -B gcc -DCMAKE_CXX_COMPILER=g++
exits 0 cmake --build gcc --parallel 1 --target tests segment_tree lru_cache_fuzzer
configure -B clang -DCMAKE_CXX_COMPILER=clang++
exits 0 cmake --build clang --parallel 1 --target lru_cache ordered_set_fuzzer

exits 0 gcc/tests
SLIP=1 exits 1 gcc/tests
said '5 tests from 3 test suites ran'
said '4 FAILED TESTS'
said 'breaks the invariant: ranks match'
rm -r .lockstep

for program in gcc/segment_tree clang/lru_cache; do
  exits 0 "$program" fuzz --runs 3000 --where 'q <= 100' --jobs 1
  SLIP=1 exits 1 "$program" fuzz --jobs 1 --seed 1
  SLIP=1 exits 1 "$program" replay
  said '// the engine gave'
  exits 0 "$program" replay
  exits 0 "$program" report -o report.html
done
exits 0 gcc/segment_tree verify --where 'n <= 2, q <= 2, |x| <= 1'
exits 2 gcc/segment_tree fuzz --engine other.cpp

# The printed calls are a test that fails with the slip, and passes without it.
SLIP=1 exits 1 gcc/segment_tree replay
{
  echo '#include "segment_tree.hpp"'
  echo '#define EXPECT_EQ(a, b) if ((a) != (b)) return 1'
  echo 'int main() {'
  grep -E 'engine[.(]' log
  echo '}'
} >pasted.cpp
exits 0 g++ -I prefix/share/doc/lockstep/examples/library pasted.cpp -o pasted
SLIP=1 exits 1 ./pasted
exits 0 ./pasted

exits 0 clang/ordered_set_fuzzer -runs=500 -seed=1
SLIP=1 exits 77 clang/ordered_set_fuzzer -runs=100000 -seed=1 -artifact_prefix=set-
said 'breaks the invariant'
exits 0 gcc/lru_cache_fuzzer -runs=500 -seed=1
said 'NEW'
SLIP=1 exits 77 gcc/lru_cache_fuzzer -runs=300000 -seed=1
SLIP=1 exits 1 clang/lru_cache minimise crash-*
said 'engine.put('
