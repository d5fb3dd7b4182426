# Sourced by scripts/overnight and scripts/cluster.
# shellcheck shell=bash

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"
build=$(realpath -m -- "$build")

# Prints the comment that the calling script opens with.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

# seconds_of TIME
seconds_of() {
  [[ $1 =~ ^([1-9][0-9]{0,6})([smh]?)$ ]] || die "--time takes a whole number, as in 90s, 10m or 8h, not '$1'"
  case ${BASH_REMATCH[2]} in
    h) echo $((BASH_REMATCH[1] * 3600)) ;;
    m) echo $((BASH_REMATCH[1] * 60)) ;;
    *) echo "${BASH_REMATCH[1]}" ;;
  esac
}

# expect_count OPTION VALUE
expect_count() { [[ $2 =~ ^[1-9][0-9]{0,5}$ ]] || die "$1 takes a number from 1 to 999999, not '$2'"; }

# Sets $lockstep to the program, which is built first unless LOCKSTEP_NO_BUILD is set.
find_lockstep() {
  lockstep=$build/lockstep
  [[ -n ${LOCKSTEP_NO_BUILD:-} ]] || "$root/scripts/lockstep" --version >/dev/null || exit 2
  [[ -x $lockstep ]] || die "$lockstep is not built"
}
