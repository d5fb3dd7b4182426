# shellcheck shell=bash
# For the tests that are whole scripts. Each is called as: SCRIPT SOURCE_DIR BUILD_DIR, and works in a scratch directory.
set -euo pipefail
# shellcheck disable=SC2034
source_dir=$1 build_dir=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*"
  [[ ! -f $scratch/log ]] || tail -n 60 "$scratch/log"
  exit 1
}

# exits CODE COMMAND...: the output is left for `said`.
exits() {
  local expected=$1 status=0
  shift
  "$@" >"$scratch/log" 2>&1 || status=$?
  ((status == expected)) || fail "$* exited with $status, not $expected"
}

said() { grep -qF -- "$1" "$scratch/log" || fail "expected: $1"; }
