#!/bin/bash
# A sanitizer's report ends in a minimised, saved case, from a test and from the commands.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

exits 0 cmake --install "$build_dir" --prefix prefix
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(sanitized CXX)
find_package(lockstep REQUIRED)
add_executable(sanitized main.cpp)
target_link_libraries(sanitized PRIVATE lockstep::lockstep)
END
cat >main.cpp <<'END'
#include <cstdio>
#include <lockstep/pair.hpp>

struct Buffer {
  explicit Buffer(int n) : bytes(new char[n]()) {}
  std::unique_ptr<char[]> bytes;
};

int main(int argc, char** argv) {
  auto pair = lockstep::Pair<Buffer, Buffer>("n q  where 1 <= n, q <= 99\nrepeat q\n  poke: i  where 0 <= i < n");
  pair.construct("n").on("poke", [overflows = getenv("OVERFLOW")](auto& buffer, int i) {
    buffer.bytes[!overflows && i == 5 ? 6 : i] = (2147483643 + (overflows ? i : 0)) / 3;
  });
  if (argc > 1) return lockstep::run_commands(argc, argv, pair);
  const lockstep::CheckResult result = lockstep::check(pair);
  std::puts(result.failure.c_str());
  return result ? 0 : 1;
}
END
exits 0 cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_CXX_FLAGS='-g -fsanitize=address,undefined'
exits 0 cmake --build build

expect_saved() {
  said "$1"
  said 'engine.poke(5);'
  [[ $(cat .lockstep/Buffer/findings/*.in) == $'6 1\n5' ]] || fail "not minimal"
  rm -r .lockstep
}
exits 1 build/sanitized
expect_saved heap-buffer-overflow
exits 1 build/sanitized fuzz --jobs 1 --seed 1
expect_saved heap-buffer-overflow
OVERFLOW=1 exits 1 build/sanitized
expect_saved 'integer overflow'
