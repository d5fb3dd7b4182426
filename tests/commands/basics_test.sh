# Each command as a new user meets it, and what bad input does to it.
# shellcheck shell=bash disable=SC2016,SC2154

# refuses WORDS ARGUMENT...: exit 2, with those words on stderr and in the JSON.
refuses() {
  exits 2 "$lockstep" "${@:2}" --json
  has err "$1"
  json --arg words "$1" '.error.message | contains($words)'
}

test_every_command_has_help_with_an_example() {
  exits 0 "$lockstep" --version
  has out "lockstep 0."
  for command in fuzz minimise minimize replay verify validate generate solve hunt testset report merge init; do
    exits 0 "$lockstep" "$command" --help
    has out "Example:"
  done
}

test_bad_arguments_get_one_clear_message() {
  refuses "did you mean fuzz?" fuz candy
  refuses "did you mean --engine?" fuzz candy --eng naive.c
  refuses "--engine needs a value" fuzz candy --engine
  refuses 'unknown problem "candyy"' fuzz candyy
  refuses "cannot read gone.spec" fuzz gone.spec
  refuses "gone.cpp" fuzz candy --engine gone.cpp
  refuses "cannot read gone.in" minimise candy gone.in
  refuses "give --engine" fuzz sums.spec
  refuses '--time is "soon"' fuzz candy --time soon
  refuses "from 0 to 9007199254740991" fuzz candy --seed 9007199254740992
  refuses "there are 1, 2, 3, 4, 5, 6" generate beauty --subtask 7
  refuses '--where:1:1: unknown name "z"' generate beauty --where 'z <= 5'
  refuses "cannot make the directory naive.c/corpus" fuzz candy --corpus naive.c/corpus
  refuses "is not a corpus" replay candy --corpus gone
  echo 'int main() { return x; }' >broken.cpp
  refuses "broken.cpp:1:21: error" fuzz candy --engine broken.cpp
}

test_a_forgotten_or_mistyped_problem_is_named_as_such() {
  printf '2\n1 2\n' >case.in
  refuses "case.in was taken for the PROBLEM" validate case.in
  refuses "fuzz needs a PROBLEM" fuzz naive.c
  refuses "did you mean sums.spec?" generate sums
  refuses "options follow the command" --seed 1 fuzz candy
  printf 'problem = sums.spec\nengine = slips.c\n' >lockstep.conf
  refuses 'unknown problem "candyy"' fuzz candyy
  refuses 'unknown problem "candyy"' replay candyy
  refuses 'unknown problem "candyy"' minimise candyy case.in
  refuses "cannot read gone.in" replay gone.in
}

test_inputs_as_people_save_them_give_the_same_answer() {
  local sample=$root/corpus/rotation/samples/rotation-1 edit
  for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/ /\t/g' 's/$/ \n/'; do
    sed "$edit" "$sample.in" >edited.in
    for naive in "" --naive; do
      exits 0 "$lockstep" solve rotation edited.in $naive
      same "$(<out)" "$(<"$sample.ans")"
    done
    exits 0 "$lockstep" validate rotation edited.in
    exits 1 "$lockstep" validate rotation edited.in --strict
  done
  head -n 3 "$sample.in" >short.in
  exits 1 "$lockstep" validate rotation short.in
  has out "short.in: line 3: the input ends before an operation"
  refuses "short.in: line 3" solve rotation short.in
  refuses "short.in: line 3" replay rotation short.in
}

test_generate_repeats_and_says_what_it_never_reached() {
  exits 0 "$lockstep" generate candy --seed 5 --size tiny --count 3 -o first
  has out "the upper bound of n"
  exits 0 "$lockstep" generate candy --seed 5 --size tiny
  cmp out first/001.in
  exits 0 "$lockstep" generate beauty --size max --subtask 1
  same "$(head -n 1 out)" "1000 1000"
}

test_init_starts_a_problem_and_its_conf_gives_defaults_that_flags_replace() {
  exits 0 "$lockstep" init segments
  exits 0 "$lockstep" generate --size tiny
  cp out case.in
  exits 0 "$lockstep" validate case.in
  cp segments.spec SEGMENTS.SPEC
  exits 0 "$lockstep" generate SEGMENTS.SPEC --size tiny
  refuses "exists already" init segments
  printf '\xef\xbb\xbfproblem = sums.spec\r\nengine = slips.c  # mine\r\noracle = "naive.c"\r\nno-sanitize = true\r\n' >lockstep.conf
  exits 1 "$lockstep" fuzz
  exits 0 "$lockstep" replay --engine fenwick.c
  echo "engin = x" >>lockstep.conf
  refuses 'lockstep.conf:5: unknown option "engin"; did you mean engine?' fuzz
}

test_a_wrong_solution_of_each_built_in_problem_is_caught_minimised_and_replayed() {
  local problem replay
  local -A smallest=([candy]=$'3 1\n2 0 0 0\n1 0 1 0 0 1\n2 0 0 0' [rotation]=4 [beauty]=5)
  for problem in rotation beauty candy; do
    exits 1 "$lockstep" fuzz "$problem" --engine "$root/examples/$problem/wrong.cpp" --seed 1 --time 4m --no-sanitize
    has out "<- oracle"
    [[ $problem == candy ]] || (($(cat .lockstep/"$problem"/findings/*.in | wc -l) <= smallest[$problem] + 1))
    replay=$(sed -n 's/^replay *//p' out)
    exits 1 bash -c "$replay"
    exits 0 "$lockstep" replay "$problem" --engine "$root/examples/$problem/good.cpp" --no-sanitize
  done
  same "$(cat .lockstep/candy/findings/*.in)" "${smallest[candy]}"
  same "$(<.lockstep/.gitignore)" "*"
}

test_the_built_in_engines_pass_their_corpora_and_every_small_case() {
  local problem
  local -A bounds=([rotation]="Q <= 3, K <= 3, r <= 3" [candy]="n <= 3, len <= 2, T <= 1, C <= 1" [beauty]="n <= 2, m <= 3, v <= 1")
  for problem in rotation candy beauty; do
    exits 0 "$lockstep" replay "$problem" "$root/corpus/$problem" --no-sanitize --json
    json '.cases > 20 and .compared == .cases and .warnings == []'
    exits 0 "$lockstep" verify "$problem" --where "${bounds[$problem]}" --time 4m --json
    json '.complete and .cases > 5000'
    # With tiny blocks, these cases reach the paths that only long ones do otherwise.
    exits 0 "$lockstep" verify "$problem" --where "${bounds[$problem]}" --time 4m --json \
      --engine "$LOCKSTEP_BUILD/engines/${problem}_bundle.cpp" --cxxflags "-O1 -DLOCKSTEP_TINY_BLOCKS"
    json '.complete and .cases > 5000'
  done
}

test_verify_proves_finds_or_says_why_it_cannot() {
  exits 0 "$lockstep" verify rotation --where "Q <= 2, K <= 3, r <= 2" --jobs 3
  same "$(<out)" "all 350 cases with Q <= 2, K <= 3, r <= 2 agree"
  exits 1 "$lockstep" verify "${sums[@]}" --engine slips.c --json
  json '.complete == false and .findings[0].lines == 3'
  exits 0 "$lockstep" verify "${sums[@]}" --engine fenwick.c --time 2s --json
  json '.complete == false and .proved_cases > 0'
  local where cases
  where=$(jq -r .where out) cases=$(jq .proved_cases out)
  exits 0 "$lockstep" verify "${sums[@]}" --engine fenwick.c --where "$where" --time 4m --json
  json ".complete and .cases == $cases"
  refuses "hopelessly many" verify rotation --where "Q <= 50"
  refuses "time ran out" verify rotation --where "Q <= 4, K <= 4, r <= 6" --time 200ms
}

test_a_full_size_input_is_minimised() {
  "$lockstep" generate rotation --size max --seed 1 >full.in
  patch -s -o right.cpp "$root"/examples/rotation/{good.cpp,slips/rotate_right.patch}
  exits 1 "$lockstep" minimise rotation full.in --engine right.cpp -o small.in --time 4m
  has out "minimised from 100,001 lines to 3"
  same "$(<small.in)" $'2 3\n1 1\n3 0 0'
}
