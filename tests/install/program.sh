#!/bin/bash
# An installed and moved copy needs neither the checkout nor the build, and every command works from it.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/../common.sh"

exits 0 cmake --install "$build_dir" --prefix first
mv first 'moved prefix'
prefix="$scratch/moved prefix"
exits 1 grep -rlF -e "$source_dir/" -e "$build_dir/" "$prefix/bin" "$prefix"/lib*/cmake
PATH=$prefix/bin:$PATH

example=$prefix/share/doc/lockstep/examples/rotation
exits 0 lockstep generate rotation --count 2 -o cases
exits 0 lockstep validate rotation cases/*.in
for input in cases/*.in; do exits 0 lockstep solve rotation "$input"; done
exits 0 lockstep fuzz rotation --runs 300 --no-sanitize --strategy random --jobs 1
exits 1 lockstep fuzz rotation --engine "$example/wrong.cpp" --no-sanitize --jobs 1
exits 1 lockstep replay rotation --engine "$example/wrong.cpp" --no-sanitize
findings=(.lockstep/rotation/findings/*.in)
exits 1 lockstep minimise rotation "${findings[0]}" --engine "$example/wrong.cpp" --no-sanitize
exits 0 lockstep verify rotation --where 'Q <= 1, K <= 3, r <= 3' --no-sanitize
exits 0 lockstep hunt rotation --time 1s --where 'Q <= 100' --jobs 1
exits 0 lockstep testset rotation -o tests --time 2s --mutants 0 --where 'Q <= 100' --no-sanitize --jobs 1
exits 0 lockstep merge -o merged .lockstep/rotation
exits 0 lockstep report merged -o report.html
exits 0 lockstep init mine

# The manual page and the completion know every command and option that --help does.
manual=$(sed 's/\\-/-/g' "$prefix/share/man/man1/lockstep.1")
# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/lockstep"
completions() {
  COMP_WORDS=(lockstep "$@") COMP_CWORD=$#
  _lockstep
  echo " ${COMPREPLY[*]} "
}
mapfile -t commands < <(lockstep --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
((${#commands[@]} > 5)) || fail "no commands in --help"
for command in "${commands[@]}"; do
  [[ $manual == *".SS \"$command "* && $(completions '') == *" $command "* ]] || fail "$command is missing"
  offered=$(completions "$command" --)
  while read -r option; do
    [[ $manual == *"$option"* && $offered == *" $option "* ]] || fail "$command $option is missing"
  done < <(lockstep "$command" --help | sed -nE 's/^  (-. \[ )?(--[a-z-]+).*/\2/p')
done
[[ $(completions fuzz can) == ' candy ' && $(completions fuzz mine) == ' mine.spec ' ]] || fail "PROBLEM"
[[ $(completions fuzz --engine can) == '  ' ]] || fail "an option's value is no PROBLEM"
