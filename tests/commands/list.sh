# One problem, to print the sum of a list, and programs for it that each have one habit.
# shellcheck shell=bash disable=SC2154,SC2016

# program FILE [STATEMENTS] [TYPE]: the statements run before the sum is printed.
program() {
  echo $'n  where 1 <= n <= 2000\na[n]  where 0 <= a <= 10^9' >list.spec
  cat >"$1" <<EOF
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
int n, a[2000];
int main(void) {
  ${3:-long long} sum = 0;
  if (scanf("%d", &n) != 1) return 1;
  for (int i = 0; i < n && scanf("%d", &a[i]) == 1; ++i) sum += a[i];
  ${2:-}
  printf("%lld\n", (long long)sum);
}
EOF
}

# finds VERDICT TEXT OPTION...
finds() {
  rm -rf .lockstep
  exits 1 "$lockstep" fuzz list.spec --seed 1 --time 4m --json "${@:3}"
  json --arg verdict "$1" '.findings[0].verdict == $verdict'
  same "$(cat "$(jq -r '.findings[0].input' out)")" "$(printf %b "$2")"
}
