# shellcheck shell=bash disable=SC2154,SC2016,SC2317

# A build directory whose only libFuzzer target aborts on any input that starts with a NUL byte.
make_build() {
  command -v clang >/dev/null || skip "clang is not installed"
  mkdir -p build/fuzz
  ln -s "$lockstep" build/lockstep
  cat >canary.c <<'SOURCE'
#include <stdlib.h>
int LLVMFuzzerTestOneInput(const unsigned char* data, size_t size) {
  if (size > 2 && data[0] == 0) abort();
  return 0;
}
SOURCE
  clang -fsanitize=fuzzer canary.c -o build/fuzz/canary_fuzzer
  export LOCKSTEP_BUILD=$scratch/build
  # Spares the built-in engine its two slow builds.
  printf 'strategy = random\nno-sanitize = true\n' >lockstep.conf
}

test_a_night_leaves_one_report_with_the_crashes_of_libfuzzer_targets() {
  make_build
  exits 1 "$root/scripts/overnight" --time 3s --only rotation --only canary_fuzzer --jobs 1 --output 'a night'
  same "$(grep -c '<section' 'a night/report.html')" 2
  has 'a night/report.html' "deadly signal"
  has_no_control_bytes 'a night/report.html'

  exits 0 "$lockstep" report 'a night/corpora/canary_fuzzer' --json
  json '(.findings | length) == 1 and .cases > 0 and .problems[0].edges > 0'
  json '.findings[0].site == "libFuzzer: deadly signal in LLVMFuzzerTestOneInput"'
  local records=('a night'/corpora/canary_fuzzer/findings/*.json)
  exits 77 bash -c "$(jq -r .replay "${records[0]}")"
}

test_an_interrupted_night_still_leaves_its_report() {
  make_build
  "$root/scripts/overnight" --time 8h --only rotation --only canary_fuzzer --jobs 1 --output night >out 2>err &
  pid=$!
  has_run() { any night/corpora/*/runs/*.jsonl; }
  await has_run
  kill -TERM "$pid"
  ends_with 130
  has night/report.html ">interrupted<"
}

test_a_file_that_is_no_libfuzzer_log_is_refused() {
  exits 2 "$lockstep" merge -o c --libfuzzer some_fuzzer naive.c
  has err "naive.c is not a libFuzzer log"
}
