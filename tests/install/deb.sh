#!/bin/bash
# The .deb holds a working product, and depends on the packages of all that it loads and links.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

exits 0 cpack --config "$build_dir/CPackConfig.cmake" -B "$scratch"
dpkg-deb --extract lockstep_*.deb root
exits 0 root/usr/bin/lockstep generate candy
exits 0 ls root/usr/include/lockstep/pair.hpp root/usr/share/man/man1/lockstep.1*

depends=$(dpkg-deb --field lockstep_*.deb Depends | sed 's/ ([^)]*)//g; s/,//g')
# A dependency may be a virtual package, as RE2's is from Debian 13 on.
# shellcheck disable=SC2016
names_of() { dpkg-query --show --showformat '${Package} ${Provides} ' "$@" | sed 's/ ([^)]*)//g; s/,//g'; }
known=$(names_of)
for name in $depends; do
  [[ " $known " == *" $name "* ]] || fail "there is no package $name"
done
require_owner() {
  local owner name
  owner=$(dpkg-query --search "$1" | head -n 1 | cut -d : -f 1)
  for name in $(names_of "$owner"); do
    [[ " $depends " != *" $name "* ]] || return 0
  done
  fail "$1 is in $owner, which is not among: $depends"
}
for library in $(objdump -p root/usr/bin/lockstep | awk '$1 == "NEEDED" { print $2 }'); do
  require_owner "*/$(uname -m)-linux-gnu/$library"
done
# A library's development package brings those that it is linked with.
# shellcheck disable=SC2086
depends=$(apt-cache depends --recurse --important --installed $depends | grep '^[a-z]' | xargs)
while read -r file; do
  require_owner "$(realpath --no-symlinks "$file")"
done < <(grep -rhoE '/usr/lib/[^;"]+\.(a|so)' root/usr/lib --include='lockstep-targets*.cmake')
