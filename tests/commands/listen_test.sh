# Problems from Competitive Companion, sent by a client of our own on loopback.
# shellcheck shell=bash disable=SC2154

listens() {
  mkdir contest
  cd contest || return
  setsid env --default-signal=INT "$lockstep" listen --port 0 >../heard 2>../log &
  pid=$!
  await grep -q listening ../log
  port=$(grep -oP '127.0.0.1:\K\d+' ../log)
}

# post STATUS BODY [HEADER...]
post() {
  local LC_ALL=C line headers=("${@:3}")
  [[ ${headers[*]} == *Host:* ]] || headers+=("Host: localhost:$port")
  [[ ${headers[*]} == *Content-Length:* ]] || headers+=("Content-Length: ${#2}")
  exec 4<>"/dev/tcp/127.0.0.1/$port"
  printf '%s\r\n' 'POST / HTTP/1.1' 'Content-Type: application/json' "${headers[@]}" '' >&4
  printf %s "$2" >&4
  read -r line <&4
  exec 4>&-
  [[ $line == "HTTP/1.1 $1 "* ]] || fail "$line, and not $1"
}

# problem NAME [URL]
problem() {
  jq -cn --arg name "$1" --arg url "${2:-first}" '{name: $name, group: "Round", url: $url, timeLimit: 1500, memoryLimit: 64,
    tests: [{input: "2\n3 4\n", output: "7\n"}, {input: "3\n1 1 5\n", output: "7\n"}], input: {type: "stdin"}, batch: {id: "x", size: 2}}'
}

test_a_contest_is_written_where_test_and_fuzz_find_it() {
  listens
  post 200 "$(problem 'A. Sum')" 'Origin: chrome-extension://abcdef'
  post 200 "$(problem 'B - Sum again')" 'Origin: moz-extension://abcdef'
  kill -INT "$pid"
  ends_with 130
  has a.spec 'time_limit 1.5s'
  has a.spec 'memory_limit 64MB'
  echo 'input(); print(sum(map(int, input().split())))' | tee a.brute.py >b.py
  echo 'input(); print(7)' >a.py
  exits 0 "$lockstep" test b.py
  has out '2 cases: 2 passed'
  exits 1 "$lockstep" fuzz a.py
  has out 'may be invalid'
}

test_nothing_is_overwritten_and_names_are_safe() {
  listens
  echo mine >a.spec
  post 200 "$(problem 'A. Sum')"
  echo edited >a.samples/1.in
  post 200 "$(problem 'A. Sum')"
  post 200 "$(problem 'A. Sum' second)"
  post 200 "$(problem $'../../-x\e[31m/..')"
  post 200 "$(problem '一')"
  kill -INT "$pid"
  ends_with 130
  same "$(cat a.spec a.samples/1.in)" $'mine\nedited'
  same "$(printf '%s\n' ./*.samples | LC_ALL=C sort | xargs)" './a.samples ./a_sum.samples ./task.samples ./x_31m.samples'
  has_no_control_bytes ../heard
}

test_pages_and_oversized_or_malformed_requests_are_refused() {
  listens
  post 403 "$(problem 'A. Sum')" 'Origin: https://example.com'
  post 403 "$(problem 'A. Sum')" 'Origin: null'
  post 403 "$(problem 'A. Sum')" 'Host: example.com'
  post 413 '' 'Content-Length: 100000000'
  post 400 '{"name": "A", "tests": [1]}'
  post 400 '[[[['
  post 400 '{"tests": []}'
  not any ./*
  grep -qE "^ *[0-9]+: 0100007F:$(printf %04X "$port") " /proc/net/tcp
  post 200 "$(problem 'A. Sum')"
  exits 2 "$lockstep" listen --port "$port"
  has err 'names another'
  kill -TERM "$pid"
  ends_with 130
}
