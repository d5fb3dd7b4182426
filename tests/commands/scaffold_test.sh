# The programs that `init` writes: they are filled in as a user would, and run.
# shellcheck shell=bash disable=SC2154

# fill FILE: stdin replaces the comment that marks the user's place.
fill() {
  CODE=$(cat) awk '/^ *(#|\/\/) (Solve it here|Your conditions go here|The dialogue goes here)/ {
    indent = $0; sub(/[^ ].*/, "", indent); lines = split(ENVIRON["CODE"], code, "\n")
    for (i = 1; i <= lines; ++i) print indent code[i]
    found = 1; next
  } { print } END { exit !found }' "$1" >filled
  mv filled "$1"
}

# make_runnable NAME: NAME.py and NAME.cpp become ./NAME.py and ./NAME.out.
make_runnable() {
  chmod +x "$1.py"
  g++ -std=c++14 -Wall -Wextra -Werror -D_GLIBCXX_ASSERTIONS -o "$1.out" "$1.cpp"
}

# shows PYTHON C++: makes ./p.py and ./p.out from p.spec. Each prints those values, which are separated by
# commas, on one line.
shows() {
  exits 0 "$lockstep" init p --engine p.py --oracle p.cpp
  fill p.py <<EOF
def shown(v):
    return "[" + ",".join(map(shown, v)) + "]" if isinstance(v, list) else str(v)
print(shown([$1]))
EOF
  cat >shown.h <<'EOF'
template <class T> string shown(const T& v) { ostringstream s; s << v; return s.str(); }
inline string shown(__int128 v) { return v < 0 ? to_string((long long)v) : to_string((unsigned long long)v); }
template <class T> string shown(const vector<T>& v) {
  string s;
  for (const T& x : v) s += (&x == v.data() ? "" : ",") + shown(x);
  return "[" + s + "]";
}
template <class... T> void show(const T&... v) { cout << shown(vector<string>{shown(v)...}) << '\n'; }
EOF
  sed -i '/^using namespace std;/a #include "shown.h"' p.cpp
  fill p.cpp <<<"show(${2:-$1});"
  make_runnable p
}

# reads INPUT SHOWN: the spec accepts the input, and both programs show that.
reads() {
  printf %b "$1" >case.in
  exits 0 "$lockstep" validate p.spec case.in
  same "$(./p.py <case.in)" "$2"
  same "$(./p.out <case.in)" "$2"
}

# agree_on_generated_cases PATTERN: both programs show the same, and it matches.
agree_on_generated_cases() {
  local file
  exits 0 "$lockstep" generate p.spec --size small --seed 1 --count 12 -o cases
  same "$(count cases/*)" 12
  for file in cases/*; do
    ./p.py <"$file" >shown
    grep -qE "$1" shown
    same "$(./p.out <"$file")" "$(<shown)"
  done
}

test_the_fields_of_repeats_and_operations_stay_available_with_their_types() {
  cat >p.spec <<'EOF'
n "of" q  where 0 <= n <= 5, 1 <= q <= 5
hidden secret  where 1 <= secret <= 9
u w x big  where 0 <= u < 2^64, -2^63 <= w < 2^64, x with 2 decimals, |x| <= 9, 1 <= big <= 10^5000
repeat n
  k a[k]  where 0 <= k <= 3, |a| <= 9
  repeat k
    s  where s in [a-z], |s| <= 3
repeat n
  k  where 1 <= k <= 9
repeat q
  add:  i "+" v  where 1 <= i, v <= 9
  name: i "=" v  where 1 <= i <= 9, v in [a-z], |v| <= 3
  many: i "*"    where 1 <= i <= 3
    repeat i
      up:   1 d  where 1 <= d <= 9
      down: -1
EOF
  local op=operations inner='operations[2].operations2'
  local both="n, u, w, x, k, a, s, k2, ${op}[0].kind, ${op}[0].i, ${op}[0].v, ${op}[1].i, ${inner}[0].kind, ${inner}[1].d"
  shows "$both, ${op}[1].v, len(str(big))" "$both, ${op}[1].v2, big.size()"
  reads "3 of 3\n18446744073709551615 -9223372036854775808 -1.25 1$(printf %05000d 0)
2 -4 5\nab\nc\n0\n1 7\nxyz\n\n6\n7\n8\n3 + 4\n5 = hi\n2 *\n-1\n1 9\n" \
    "[3,18446744073709551615,-9223372036854775808,-1.25,[2,0,1],[[-4,5],[],[7]],[[ab,c],[],[xyz]],[6,7,8],add,3,4,5,down,9,hi,5001]"
}

test_lines_glued_items_and_open_ends_are_read_as_the_spec_reads_them() {
  cat >p.spec <<'EOF'
h ~ ":" ~ m y ~ d ~ w ~ z ~ "!"  where 0 <= h, m, y, d < 60, m with 2 digits, y with 2 digits,
  w in [a-c^], |w| <= 3, |z| <= 9
n  where 0 <= n <= 2
a[n]  where 1 <= a <= 9
title  where title in [a-z ], 0 <= |title| <= 9
b[]  where 0 <= len(b) <= 3, 1 <= b <= 9
repeat until "0 0"  where 0 <= rounds <= 3
  p c[]  where 0 <= p <= 9, len(c) <= 3, 0 <= c <= 9
repeat until "END"  where rounds <= 3
  key ~ "=" ~ text  where key in [a-z], |key| <= 3, text in [a-z= ], 0 <= |text| <= 9
id note  where 1 <= id <= 9, note in [a-z ], |note| <= 9
repeat until eof  where rounds <= 4
  row  where row in [a-z ], 0 <= |row| <= 9
EOF
  shows "h, m, y, d, w, z, a, title, b, p, c, key, text, id, note, row"
  local lines='9:05 0742a^-3!\n0\n\n  a b \n\n0 0 1\n5 6\n0 0\nk= x=y\nno=\nEND\n4  hi you\n\n x\n\n'
  local shown='[9,5,7,42,a^,-3,[],  a b ,[],[0,5],[[0,1],[6]],[k,no],[ x=y,],4, hi you,[, x,]]'
  reads "$lines" "$shown"
  reads "${lines//\\n/\\r\\n}" "$shown"
  reads '10:00 001c0!\n2\n8 9\n\n1 2 3\n0 0\na=b\nEND\n1 z\nlast' '[10,0,0,1,c,0,[8,9],,[1,2,3],[],[],[a],[b],1,z,[last]]'
  agree_on_generated_cases '^\[[0-9]+,'
}

test_counts_that_are_expressions_leave_the_reading_in_step() {
  cat >p.spec <<'EOF'
const HALF = 0.5 * 4
n m s huge  where 1 <= n <= 4, -5 <= m <= 5, s in [ab], |s| <= 4, 0 <= huge < 2^64
a[(m - 6) / HALF + 7] b[m % 3 + 2^n - |m| % 2]  where 0 <= a <= 3, 0 <= b <= 3
c[|s| + count(s, "a") + (s[0] - "a") + a[0] + max(a) + sum(b) + xor(b) + count(a, 1)]  where 0 <= c <= 9
d[gcd(n, m) + min(n, 2) + popcount(huge) / 16 + huge * huge / 2 % 3 * 0 + (huge + 1) % 3]  where 0 <= d <= 9, huge < 2^63
counter held = n
repeat held as r
  k e[r + index + k]  where 0 <= k <= 2, 0 <= e <= 2, held += k
  hidden secret  where 0 <= secret <= 1, held += 1
repeat n as r
  f[k[r] + len(k)]  where 0 <= f <= 9
repeat n
  grow:   1 g[held]  where 0 <= g <= 9, held += 2
  shrink: 2          where held > 0, held -= 1
rest[held] last  where 0 <= rest <= 9, last == 424242
EOF
  shows "last, a, b, c, d, e, f, rest"
  agree_on_generated_cases '^\[424242,'
}

test_any_name_works_and_a_renamed_field_is_announced() {
  local names=(len lambda int class y1 main require EOF errno linux out read inp cin string vector len_ _ __init__
    op operations Operation tag token kind x value i j k text range min M_PI fold quit)
  cat >p.spec <<EOF
${names[*]}  where 1 <= $(IFS=, && echo "${names[*]}") <= 99
repeat len as test
  alloca[min]  where 1 <= alloca <= 9
repeat len
  def: 1 for ~ ":" ~ kind2  where 1 <= for, kind2 <= 9
  del: 2 for                where 1 <= for <= 9
EOF
  local both='y1, main, require_, EOF, out_, len_, v__init__, op, tag, token, kind, x, i, text, M_PI, alloca'
  shows "len__, lambda_, v_, int_, $both, operations2[0].for_, operations2[0].label" \
    "len, lambda, _, int_, $both, operations2[0].for_, operations2[0].label"
  has p.py "len is len__"
  has p.cpp "class is class_"
  reads "$(seq -s ' ' 32) 2 34 35 36\n8 9\n1 4:5\n" "[1,2,18,3,5,6,7,8,11,17,19,20,23,24,25,26,28,31,34,[[8,9]],4,def]"

  exits 0 "$lockstep" init p --checker c.py
  exits 0 "$lockstep" init p --checker c.cpp
  fill c.py <<<'require(out.integer() == require_ + out_)'
  fill c.cpp <<<'require(out.integer() == require_ + out_);'
  make_runnable c
  echo 18 >output
  exits 0 ./c.py case.in output /dev/null
  exits 0 ./c.out case.in output /dev/null
}

# Each test asks for two numbers with a given sum.
write_pairs() {
  printf 't  where 1 <= t <= 3\nrepeat t\n  n  where 2 <= n <= 100\n' >p.spec
  printf '2\n5\n7\n' >case.in
  mkdir feedback
  : >answer
}

# rules CODE TEXT OUTPUT: both checkers give testlib's CODE, or Kattis's for it, and say TEXT.
rules() {
  local checker kattis=(42 43 "" 3)
  printf %b "$3" >output
  for checker in ./c.py ./c.out; do
    exits "$1" "$checker" case.in output answer
    has err "$2"
    rm -f feedback/*
    exits "${kattis[$1]}" "$checker" case.in answer feedback/ <output
    has feedback/judgemessage.txt "$2"
    has_no_control_bytes feedback/judgemessage.txt
  done
}

test_a_checker_rejects_whatever_is_wrong_with_a_message_in_both_protocols() {
  write_pairs
  exits 0 "$lockstep" init p --checker c.py
  exits 0 "$lockstep" init p --checker c.cpp
  fill c.py <<'EOF'
out.word()
a, b = out.integers(2, 1, n)
require(a + b == n, "the sum is wrong")
assert a <= b
if jury.more():
    require(out.real(0, 1) == jury.real(), "not the jury's")
EOF
  fill c.cpp <<'EOF'
out.word();
auto pair = out.integers(2, 1, n);
long long a = pair[0], b = pair[1];
require(a + b == n, "the sum is wrong");
assert(a <= b);
if (jury.more()) require(out.real(0, 1) == jury.real(), "not the jury's");
EOF
  make_runnable c
  rules 0 "6 tokens" 'é 1 4\r\n\nx 3\n4'
  rules 1 "test 2: the sum is wrong" 'x 1 4\nx 3 3\n'
  rules 1 "a <= b" 'x 4 1\nx 3 4\n'
  rules 1 "token 3 is '6'; expected an integer from 1 to 5" 'x 1 6\n'
  rules 1 "the output has ended" ''
  rules 1 "test 2: expected an integer from 1 to 7, but the output has ended" 'x 1 4\nx 3'
  rules 1 "token 7 is '0'; expected the end of the output" 'x 1 4\nx 3 4\n0\n'
  rules 1 "expected a word in UTF-8" '\xff\xfe 1 4\nx 3 4\n'
  local token
  for token in 1.0 +1 01 1x '1\0' 18446744073709551617 "$(printf 1%05000d 0)" '\xd9\xa1'; do
    rules 1 "expected an integer" "x $token 4\nx 3 4\n"
  done
  head -c 17000000 /dev/zero >output
  exits 1 ./c.py case.in output answer
  exits 1 ./c.out case.in output answer

  echo 0.5 0.25 >answer
  rules 0 "8 tokens" 'x 1 4 5e-1\nx 3 4 0.25\n'
  rules 1 "not the jury's" 'x 1 4 0.5\nx 3 4 0.5\n'
  rules 1 "expected a number from 0 to 1" 'x 1 4 nan\n'
  echo half >answer
  rules 3 "in the jury's answer" 'x 1 4 0.5\n'
}

test_an_unedited_checker_accepts_only_the_jurys_tokens() {
  write_pairs
  exits 0 "$lockstep" init p --checker c.py
  exits 0 "$lockstep" init p --checker c.cpp
  make_runnable c
  rules 3 "no conditions yet" ''
  rules 3 "no conditions yet" '1 4\n3 4\n'
  echo 1 4 3 4 >answer
  rules 0 "4 tokens" '1 4\n3 4\n'
  rules 1 "token 3 is '2'; expected 3" '1 4\n2 5\n'
  rules 1 "the output has ended" '1 4\n'
  rules 1 "expected the end" '1 4\n3 4 4\n'
}

test_fuzz_takes_a_scaffolds_failed_assert_for_a_wrong_answer_and_its_crash_for_an_error() {
  write_pairs
  exits 0 "$lockstep" init p --checker c.py --engine good.py --engine slip.py
  fill c.py <<<'assert sum(out.integers(2, 1, n)) == n'
  fill good.py <<<'print(1, n - 1)'
  fill slip.py <<<'print(n // 2, n // 2)'
  local protocol options=(p.spec --checker c.py --seed 1 --jobs 1 --runs 40)
  for protocol in testlib kattis; do
    exits 0 "$lockstep" fuzz "${options[@]}" --protocol $protocol --engine good.py --corpus good-$protocol
    exits 1 "$lockstep" fuzz "${options[@]}" --protocol $protocol --engine slip.py --corpus slip-$protocol
    has out "assert sum(out.integers(2, 1, n)) == n"
    same "$(cat slip-$protocol/findings/*.in)" $'1\n3'
  done
  sed -i 's/assert sum/assert summ/' c.py
  exits 2 "$lockstep" fuzz "${options[@]}" --engine good.py
  has err NameError
}

# talks CODE TEXT SOLUTION: as `rules`, for both interactors and a solution in bash.
talks() {
  local interactor arguments code kattis=(42 43 "" 3)
  for interactor in ./i.py ./i.out; do
    for arguments in "tout" "tout answer" "answer feedback/"; do
      rm -f up down tout feedback/*
      mkfifo up down
      bash -c "$3" >up <down &
      code=0
      # shellcheck disable=SC2086
      "$interactor" case.in $arguments <up >down 2>err || code=$?
      wait $! || true
      if [[ $arguments == tout* ]]; then
        same "$code" "$1"
        has err "$2"
        [[ -e tout ]]
      else
        same "$code" "${kattis[$1]}"
        has feedback/judgemessage.txt "$2"
      fi
    done
  done
}

# shellcheck disable=SC2016
test_an_interactor_flushes_each_line_and_rejects_a_solution_that_leaves_early() {
  write_pairs
  exits 0 "$lockstep" init p --interactor i.py
  exits 0 "$lockstep" init p --interactor i.cpp
  exits 3 python3 i.py case.in tout </dev/null
  has err "no dialogue yet"
  fill i.py <<<$'say("double", n)\nout.word("!")\nassert out.integer() == 2 * n'
  fill i.cpp <<<$'say("double", n);\nout.word({"!"});\nassert(out.integer() == 2 * n);'
  make_runnable i
  talks 0 "4 tokens" 'while read -r word n; do [[ $word == double ]] && echo "! $((2 * n))"; done'
  talks 1 "test 2: line" 'while read -r _; do echo "! 10"; done'
  talks 1 "token 1 is '?'; expected !" 'read -r _; echo "? 1"'
  talks 1 "the output has ended" 'read -r _'
  talks 1 "stopped reading" 'read -r _; exec <&-; echo "! 10"'
  talks 1 "expected the end" 'read -r _; echo "! 10"; read -r _; echo "! 14 15"'
}

test_init_writes_every_file_or_none() {
  mkdir fresh
  cd fresh || return
  exits 0 "$lockstep" init p --engine src/sol.cc --oracle brute.py --checker check.py --protocol kattis --json
  json '.files == ["p.spec", "lockstep.conf", "src/sol.cc", "brute.py", "check.py"]'
  "$lockstep" generate --size small >../case.in
  exits 0 python3 brute.py <../case.in

  ln -s nowhere link.py
  echo 'n  where 1 <= m' >bad.spec
  local before
  before=$(contents . | grep -vE '/(out|err)$')
  refused() {
    exits 2 "$lockstep" init "${@:2}"
    has err "$1"
    same "$(contents . | grep -vE '/(out|err)$')" "$before"
  }
  refused "brute.py exists already" p --engine new.py --oracle brute.py
  refused "brute.py exists already" q --oracle brute.py
  refused "link.py exists already" p --oracle link.py
  refused "ends in .py or .cpp" q --engine new.py --oracle Brute.java
  refused "named twice" p --engine new.py --oracle ./new.py
  refused "one of testlib, kattis" p --checker new.py --protocol polygon
  refused "bad.spec:1" bad --engine new.py
  refused "p.spec exists already" p
}
