# shellcheck shell=bash
# Shared by the benchmarks that run over examples/.

lockstep=$LOCKSTEP_BUILD/lockstep
examples=$LOCKSTEP_ROOT/examples

spec_of() {
  if [[ -f $examples/$1/problem.spec ]]; then
    echo "$examples/$1/problem.spec"
  else
    echo "$LOCKSTEP_ROOT/problems/$1.spec"
  fi
}

# slips CLASSES [PATTERN] writes each slip's source here, and prints: problem name class lines source
slips() {
  local problem name file class lines
  while IFS=$'\t' read -r problem name file class lines _; do
    [[ $class =~ ^($1)$ && $problem/$name =~ ${2:-.} ]] || continue
    if [[ $file == *.patch ]]; then
      patch -s -o - "$examples/$problem/good.cpp" "$examples/$problem/$file" >"$problem.$name.cpp" 2>/dev/null
    else
      cp "$examples/$problem/$file" "$problem.$name.cpp"
    fi
    echo "$problem $name $class $lines $problem.$name.cpp"
  done <"$examples/slips.tsv"
}

# shell_loop SECONDS GENERATOR ENGINE ORACLE is the usual loop. It prints how many cases it ran, how
# long that took, and whether it found a failure.
shell_loop() {
  local seconds=$1 start=$EPOCHREALTIME cases=0 found=false in=loop.$BASHPID
  local end=$((${start/./} + seconds * 1000000))
  while ((${EPOCHREALTIME/./} < end)); do
    $2 $((++cases)) >"$in"
    $4 <"$in" >"$in.ans"
    if ! $3 <"$in" >"$in.out" || ! cmp -s "$in.out" "$in.ans"; then
      found=true
      break
    fi
  done 2>/dev/null
  echo "$cases $(jq -n "$EPOCHREALTIME - $start") $found"
}

[[ -x $lockstep ]]
