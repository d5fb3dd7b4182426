# shellcheck shell=bash
# Set-up shared by the scripts: missing Debian packages, and a build that is up to date.
# Everything here prints to stderr, and leaves stdin to the program that follows.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
build=${LOCKSTEP_BUILD:-$root/build}
cmake_arguments=()

build_packages=(g++ binutils clang libclang-rt-dev cmake ninja-build librapidcheck-dev
  libboost-program-options-dev libfmt-dev nlohmann-json3-dev libxxhash-dev libpugixml-dev libyaml-cpp-dev
  libzip-dev libxml2-dev libmd4c-dev libmd4c-html0-dev libre2-dev pkg-config libevent-dev)
# shellcheck disable=SC2034
test_packages=(libgtest-dev libgmock-dev git patch python3 file dpkg-dev procps zip jq xxhash libxml2-utils llvm)
# A few tests need these, and are skipped without them.
# shellcheck disable=SC2034
optional_packages=(default-jdk-headless rustc chromium gdb)

say() { printf 'lockstep: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 2
}

is_installed() { dpkg-query -W -f='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed; }

# A tool that came from elsewhere, such as rustup, serves as well as its package.
is_present() {
  case $1 in
    rustc | cmake | python3 | chromium | shellcheck | mypy) command -v "$1" >/dev/null && return ;;
    default-jdk-headless) command -v javac >/dev/null && return ;;
    libclang-rt-dev)
      compgen -G "$(clang++ -print-resource-dir 2>/dev/null)/lib/*/libclang_rt.fuzzer_no_main*.a" >/dev/null
      return
      ;;
  esac
  is_installed "$1"
}

install_packages() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    [[ -f $build/build.ninja ]] || say "this is not Debian or Ubuntu; install the equivalents of: $*"
    return
  fi
  local package missing=() available=() as_root=()
  for package; do is_present "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 </dev/null || say "apt-get update failed; trying the lists as they are"
  for package in "${missing[@]}"; do
    # Older releases ship libFuzzer inside clang's own package, and Ubuntu has Chromium only as a snap.
    if [[ $package == libclang-rt-dev || $package == chromium ]] &&
      [[ $(apt-cache policy "$package" 2>/dev/null) != *Candidate:\ [0-9]* ]]; then
      continue
    fi
    available+=("$package")
  done
  ((${#available[@]} > 0)) || return 0
  # On a machine that has just started, unattended upgrades often hold the lock.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=600 "${available[@]}" >&2 </dev/null || die "could not install: ${available[*]}"
}

# configure DIRECTORY [CMAKE ARGUMENT...]
configure() {
  local directory=$1 log
  shift
  local first=()
  [[ -f $directory/CMakeCache.txt ]] || first=(-G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
  log=$(cmake -S "$root" -B "$directory" "${first[@]}" "$@" 2>&1 </dev/null) || {
    printf '%s\n' "$log" >&2
    die "could not configure the build; it needs: ${build_packages[*]}"
  }
}

# build_targets TARGET... says nothing unless there is work to do, or it fails.
build_targets() {
  local log
  [[ -x $build/lockstep ]] || say "building in $build; the first time takes a few minutes"
  log=$(cmake --build "$build" --parallel "$(nproc)" --target "$@" 2>&1 </dev/null) || {
    printf '%s\n' "$log" >&2
    die "the build failed"
  }
}

# Two scripts may start at once; one builds while the other waits.
lock_build() {
  mkdir -p "$build" || die "cannot make $build; set LOCKSTEP_BUILD to a directory that you can write"
  exec 9>"$build/.lock"
  flock 9
}

unlock_build() { exec 9>&-; }

# Everything, tests and benchmarks' sources included.
prepare_development() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  lock_build
  configure "$build" -DBUILD_TESTING=ON ${CI:+-DLOCKSTEP_WERROR=ON} "${cmake_arguments[@]}"
  build_targets "$@"
  unlock_build
}
