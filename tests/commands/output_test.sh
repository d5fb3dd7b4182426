# What a campaign and a replay tell people, logs and CI.
# shellcheck shell=bash disable=SC2154,SC2016,SC2317

# on_terminal [VARIABLE=VALUE...] COMMAND...
on_terminal() { SHELL=$BASH script --quiet --return --command "$(printf '%q ' env -u NO_COLOR TERM=xterm "$@")" /dev/null </dev/null; }

test_the_status_line_is_live_on_a_terminal_and_plain_in_a_log() {
  local command=("$lockstep" fuzz "${sums[@]}" --engine fenwick.c --time 2s --jobs 1)
  exits 0 on_terminal "${command[@]}"
  # Several states on one line of the screen.
  grep -qaP '\r[^\r]*left.*\r[^\r]*left' out
  has out "/s"
  has out "finding"

  exits 0 "${command[@]}"
  has_no_control_bytes out
  has_no_control_bytes err
  (($(wc -l <err) < 6))
}

test_no_color_leaves_colours_out() {
  local command=("$lockstep" fuzz "${sums[@]}" --engine slips.c --time 1s --keep-going --jobs 1)
  exits 1 on_terminal "${command[@]}"
  grep -qaP '\x1b\[[0-9;]*m' out
  exits 1 on_terminal NO_COLOR=1 "${command[@]}"
  not grep -qaP '\x1b\[[0-9;]*m' out
}

test_replay_tells_fixed_findings_from_those_that_still_fail() {
  cp -r "$here/format1" c
  sed 's/i < b/i <= b/' slips.c >half.c
  exits 1 "$lockstep" replay "${sums[@]}" --corpus c --engine half.c --junit junit.xml
  same "$(grep -c '^fixed' out)" 1
  has out "crash (SIGABRT): still fails"
  same "$(xmllint --xpath 'concat(count(//testcase), " ", count(//testcase/failure))' junit.xml)" "2 1"
  exits 0 "$lockstep" replay "${sums[@]}" --corpus c --engine fenwick.c
  same "$(grep -c '^fixed' out)" 2
  same "$(contents c/findings)" "$(contents "$here/format1/findings")"
}

test_junit_is_well_formed_whatever_a_program_prints() {
  cp hostile.c '<a&b>".c'
  exits 1 "$lockstep" fuzz "${sums[@]}" --engine '<a&b>".c' --junit fuzz.xml
  has_no_control_bytes out
  exits 1 "$lockstep" replay "${sums[@]}" --engine '<a&b>".c' --junit replay.xml
  local file
  for file in fuzz.xml replay.xml; do
    xmllint --noout "$file"
    same "$(xmllint --xpath 'count(//script | //injected)' "$file")" 0
    [[ $(xmllint --xpath 'string(//failure)' "$file") == *"<script>"* ]]
  done
}

test_a_crash_that_both_builds_show_is_one_finding() {
  cp -r "$here/format1" c
  exits 1 "$lockstep" fuzz sums.spec --oracle naive.c --engine slips.c --corpus c --keep-going --runs 2 --jobs 1 --json
  json '.sanitized > 0 and (.findings | map(.verdict) | sort == ["crash", "wrong-answer"])'
}
