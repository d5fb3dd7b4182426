# What the black-box tests share. Any command that fails, fails the test.
# shellcheck shell=bash disable=SC2034,SC2154

root=$(realpath "$here/../..")
export LOCKSTEP_BUILD=${LOCKSTEP_BUILD:-$root/build} LOCKSTEP_NO_BUILD=1
export LOCKSTEP_CACHE=$LOCKSTEP_BUILD/test-cache
lockstep=$LOCKSTEP_BUILD/lockstep
sums=(sums.spec --oracle naive.c --seed 1 --no-sanitize)

fail() {
  local depth
  echo "FAILED: $1" >&2
  for ((depth = 1; depth < ${#FUNCNAME[@]}; ++depth)); do
    echo "  at ${BASH_SOURCE[depth]}:${BASH_LINENO[depth - 1]}" >&2
  done
  tail -n 40 "$scratch/out" "$scratch/err" 2>/dev/null | cat -v >&2 || true
  exit 1
}

skip() {
  echo "skipped: $1"
  exit 77
}

not() { if "$@"; then fail "unexpectedly true: $*"; fi; }
same() { [[ $1 == "$2" ]] || fail "'$1' is not '$2'"; }
has() { grep -qaF -- "$2" "$1" || fail "$1 lacks '$2'"; }
count() { echo $#; }
any() { (($# > 0)); }
# json FILTER: what the last command printed satisfies the filter.
json() { jq -e "$@" out >/dev/null || fail "not so: $*"; }

await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || fail "timed out waiting for: $*"
    sleep 0.02
  done
}

# exits CODES COMMAND...: CODES is a regular expression. The output goes to the files out and err.
exits() {
  local status=0
  "${@:2}" >out 2>err || status=$?
  [[ $status =~ ^($1)$ ]] || fail "exit $status, not $1: ${*:2}"
}

# start ARGS...: runs lockstep in the background, in a process group of its own, and sets $pid.
start() {
  setsid env --default-signal=INT "$lockstep" "$@" >out 2>err &
  pid=$!
}

# ends_with CODES [PID]
ends_with() {
  local status=0
  wait "${2:-$pid}" 2>/dev/null || status=$?
  [[ $status =~ ^($1)$ ]] || fail "exit $status, not $1"
}

# Whatever a test starts inherits its TMPDIR, wherever it ends up in the process tree.
our_processes() {
  env -u TMPDIR grep -lszxF "TMPDIR=$scratch/tmp" /proc/[0-9]*/environ | env -u TMPDIR cut -d/ -f3 || true
}
no_process_is_left() { [[ -z $(our_processes) ]]; }

has_cases() { any "$1"/*.in; }
has_findings() { (($(count "$1"/findings/*.in) >= $2)); }
id_of() { xxhsum -H3 <"$1" | grep -oE '[0-9a-f]{16}'; }

# new_corpus DIR [PROBLEM]
new_corpus() {
  mkdir -p "$1"
  printf 'lockstep-corpus 1\nproblem %s\n' "${2:-sums}" >"$1/FORMAT"
}

# put DIR TEXT: stores a case under its id, as any other tool could, and prints the path.
put() {
  mkdir -p "$1"
  printf %b "$2" >case.txt
  local path
  path=$1/$(id_of case.txt).in
  mv case.txt "$path"
  echo "$path"
}

# Every file, with a checksum.
contents() { (cd "$1" && find . -type f -exec md5sum {} + | sort -k 2); }

# No file is torn, and every finding has its record. This does not ask lockstep.
is_whole() {
  local file cases=("$1"/{findings,pending,coverage}/*.in) documents=("$1"/findings/*.json "$1"/runs/*.jsonl)
  [[ ! -e $1/FORMAT ]] || same "$(<"$1/FORMAT")" $'lockstep-corpus 1\nproblem sums'
  if any "${cases[@]}"; then
    same "$(xxhsum -q -H3 "${cases[@]}" | grep -cE '([0-9a-f]{16}).*\1')" "${#cases[@]}"
  fi
  for file in "$1"/findings/*.in; do any "${file%.in}".*.json || fail "$file has no record"; done
  for file in "${documents[@]}"; do [[ -s $file ]] || fail "$file is empty"; done
  if any "${documents[@]}"; then jq empty "${documents[@]}"; fi
}

# find_slips CORPUS: a campaign that is stopped once it has both of slips.c's findings.
find_slips() {
  start fuzz "${sums[@]}" --engine slips.c --corpus "$1" --keep-going --time forever --jobs 1
  await has_both_slips "$1"
  kill -TERM "$pid"
  ends_with 1
}
has_both_slips() {
  local case
  for case in "$1"/findings/*.in; do cat "${case%.in}".*.json; done | jq -se 'map(.verdict) | unique | length == 2' >/dev/null
}

# cover CORPUS OPTION...: a campaign on a correct engine, stopped once it has kept cases for their coverage.
cover() {
  start fuzz "${sums[@]}" --corpus "$1" --time forever --jobs 1 "${@:2}"
  await has_cases "$1/coverage"
  kill -TERM "$pid"
  ends_with 130
}

# slip EXAMPLE NAME writes the source NAME.EXTENSION.
slip() {
  local good=("$root/examples/$1"/good.*)
  patch -s -o "$2.${good[0]##*.}" "${good[0]}" "$root/examples/$1/slips/$2.patch"
}

has_no_control_bytes() {
  iconv -f utf-8 -t utf-8 "$1" >/dev/null
  not env LC_ALL=C grep -qaP '[\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]' "$1"
}
