# A campaign that is left alone loses nothing.
# shellcheck shell=bash disable=SC2154,SC2016,SC2317

test_fifty_kills_lose_nothing_and_leave_no_process() {
  exits 1 "$lockstep" fuzz sums.spec --oracle naive.c --engine slips.c --corpus warm --runs 100
  local round corpus file before had_pending
  has_failure() { any "$corpus"/{pending,findings}/*.in; }

  RANDOM=7
  for ((round = 0; round < 50; ++round)); do
    corpus=corpus$((round / 3))
    before=("$corpus"/findings/*.in)
    had_pending=("$corpus"/pending/*.in)
    start fuzz sums.spec --oracle naive.c --engine slips.c --corpus "$corpus" --seed "$round" --jobs 2 \
      --keep-going --time forever --minimise-time 0.2s
    # The moment counts from the start, the first failure or the first finding, so that every stage is
    # hit however fast the machine is.
    case $((round % 3)) in
      1) await has_failure ;;
      2) await has_findings "$corpus" 1 ;;
    esac
    sleep "$((RANDOM % 200))e-3"
    # The supervisor alone, or its whole group if that exists yet.
    if ((round % 2)) || ! kill -KILL -- "-$pid" 2>/dev/null; then kill -KILL "$pid"; fi
    ends_with 137
    await no_process_is_left

    is_whole "$corpus"
    for file in "${before[@]}" $(grep -ohE 'corpus[0-9]+/findings/[0-9a-f]{16}\.in' out err || true); do
      [[ -e $file ]] || fail "round $round lost $file"
    done
    if any "${had_pending[@]}"; then has_failure; fi
  done
  exits 0 "$lockstep" report corpus[0-9]*/ --json
  json '(.warnings | length) == 0 and (.findings | length) > 0'
}

test_a_failing_case_is_saved_before_it_is_minimised() {
  printf '#!/bin/sh\nsleep 0.2\necho 12345 12345\n' >slow
  chmod +x slow
  start fuzz "${sums[@]}" --engine ./slow --corpus c --jobs 1 --time forever
  await has_cases c/pending
  kill -KILL "$pid"
  ends_with 137
  not has_findings c 1
  exits 0 "$lockstep" report c -o page.html
  has page.html "not yet minimised"

  sed -i /sleep/d slow
  exits 1 "$lockstep" fuzz "${sums[@]}" --engine ./slow --corpus c --jobs 1 --runs 1
  has_findings c 1
  not has_cases c/pending
}

test_a_full_disk_loses_no_finding_and_tears_no_file() {
  if [[ -z ${OWN_MOUNTS:-} ]]; then
    unshare --map-root-user --mount mount -t tmpfs none tmp 2>/dev/null || skip "mounting is not allowed"
    OWN_MOUNTS=1 unshare --map-root-user --mount "$here/run" survival "${FUNCNAME[0]#test_}"
    return
  fi
  find_slips saved
  mkdir disk
  mount -t tmpfs -o size=1m none disk
  trap 'umount -l disk; clean_up' EXIT
  local free refused=0
  # Each further page lets one more write succeed.
  for free in 0 1 2 3 4 5 6; do
    rm -rf disk/*
    cp -r saved disk/c
    not cp /dev/zero disk/ballast 2>/dev/null
    truncate -s "-$((free * $(getconf PAGESIZE)))" disk/ballast
    exits 1 "$lockstep" fuzz "${sums[@]}" --engine hostile.c --corpus disk/c --jobs 1
    has out injected # the finding is shown even if it cannot be saved
    if grep -q 'No space left' out err; then ((++refused)); fi
    is_whole disk/c
    same "$(comm -23 <(contents saved/findings | sort) <(contents disk/c/findings | sort))" ""
  done
  ((refused > 0))

  not cp /dev/zero disk/more 2>/dev/null
  exits 2 "$lockstep" report saved -o disk/page.html
  has err disk/page.html
  [[ ! -e disk/page.html ]]
}

test_a_file_size_limit_tears_no_file() {
  find_slips c
  contents c/findings >before
  put c/coverage "1 100\n$(printf '2 1 1          \\n%.0s' {1..100})" >/dev/null
  limited() { (ulimit -f 1 && exec "$lockstep" "$@"); }
  exits '1|2' limited fuzz "${sums[@]}" --engine slips.c --corpus c --runs 1000
  is_whole c
  same "$(comm -23 <(sort before) <(contents c/findings | sort))" ""
  exits 2 limited merge -o merged c
  has err "too large"
  is_whole merged
}

test_damaged_and_foreign_files_are_reported_and_left_alone() {
  cp -r "$here/format1" c
  local findings=(c/findings/*.in) records coverage=(c/coverage/*.in) logs=(c/runs/*.jsonl) file invalid
  records=("${findings[1]%.in}".*.json)
  truncate -s 3 "${findings[0]}" "${records[0]}" "${logs[0]}"
  printf '\0\377' >>"${coverage[0]}"
  echo notes >c/coverage/notes.txt
  mkfifo c/coverage/0000000000000000.in c/runs/pipe.jsonl
  mkdir c/findings/1111111111111111.in
  invalid=$(put c/coverage '0 0\n')
  contents c >before

  exits 0 "$lockstep" report c
  for file in "${findings[0]}" "${records[0]}" "${logs[0]}" notes.txt pipe.jsonl 1111111111111111.in; do
    has err "$file"
  done
  exits 0 "$lockstep" fuzz "${sums[@]}" --engine fenwick.c --corpus c --runs 3000
  for file in "${findings[0]}" "${coverage[0]}" notes.txt "$invalid"; do has err "$file"; done
  same "$(comm -23 <(sort before) <(contents c | sort) | grep -E "findings|runs|notes|${invalid#c/}" || true)" ""
}

workers() { cat "/proc/$pid/task/$pid/children"; }
# Whether a child that is none of the arguments has started programs of its own.
has_worker_besides() {
  local child
  for child in $(workers); do
    [[ " $* " != *" $child "* && -n $(cat "/proc/$child/task/$child/children" 2>/dev/null) ]] && return
  done
  return 1
}

# worker_is_replaced_after SIGNAL
worker_is_replaced_after() {
  cover warm --engine fenwick.c
  start fuzz "${sums[@]}" --engine fenwick.c --corpus c --time forever --time-limit 0.1s --jobs 1 --json
  await has_cases c/coverage
  local victims
  read -ra victims <<<"$(workers)"
  kill "-$1" "${victims[@]}"
  await has_worker_besides "${victims[@]}"
  kill -TERM "$pid"
  ends_with 130
  json '.findings == [] and .cases > 0'
  has err worker
}

test_a_killed_worker_is_replaced() {
  worker_is_replaced_after KILL
}

test_a_hung_worker_is_replaced() {
  worker_is_replaced_after STOP
}

test_two_campaigns_share_one_corpus() {
  local seed pids=()
  for seed in 1 2; do
    start fuzz sums.spec --oracle naive.c --engine slips.c --corpus c --seed $seed --keep-going --jobs 1 \
      --runs 4000 --no-sanitize
    pids+=("$pid")
  done
  ends_with 1 "${pids[0]}"
  ends_with 1 "${pids[1]}"
  is_whole c
  exits 0 "$lockstep" report c --json
  json '(.warnings | length) == 0 and .problems[0].runs == 2 and .cases >= 8000'
  json '.findings | map(.verdict) | unique == ["crash", "wrong-answer"]'
}

test_the_same_command_resumes_from_its_corpus() {
  # No search finds this slip in so few cases, so only the corpus can show it.
  sed 's/values\[a\] += b;/values[a] += b + (n == 77 \&\& a == 41 \&\& b == 613);/' naive.c >rare.c
  local command=("$lockstep" fuzz "${sums[@]}" --engine rare.c --strategy coverage --runs 200 --jobs 1)
  exits 0 "${command[@]}"
  put .lockstep/sums/coverage '77 2\n1 41 613\n2 1 77\n' >/dev/null
  exits 1 "${command[@]}"
  has out "1 41 613"
  same "$(count .lockstep/sums/runs/*.jsonl)" 2
}

test_ctrl_c_saves_the_work_and_exits_130_or_with_a_finding_1() {
  start fuzz "${sums[@]}" --engine fenwick.c --corpus clean --time forever --json
  await has_cases clean/coverage
  kill -INT -- "-$pid"
  ends_with 130
  json '.cases > 0 and .findings == []'
  exits 0 "$lockstep" report clean -o page.html
  has page.html ">interrupted<"

  start fuzz "${sums[@]}" --engine slips.c --corpus faulty --time forever --keep-going --json
  await has_findings faulty 1
  kill -INT -- "-$pid"
  ends_with 1
  json '.findings | length > 0'
  is_whole faulty
}
