# The examples that a checker, an interactor or nothing at all judges.
# shellcheck shell=bash disable=SC2154

# Every slip is found, and the correct program passes.
holds() {
  local folder=$root/examples/$1 patch name
  cp "$folder"/*.* .
  exits 0 "$lockstep" fuzz --engine good.* --runs 300 --seed 1 --no-sanitize --json
  json '.cases == 300 and (.undecided | del(.["no-answer"])) == {}'
  for patch in "$folder"/slips/*.patch; do
    name=$(basename "$patch" .patch)
    slip "$1" "$name"
    exits 1 "$lockstep" fuzz --engine "$name".* --seed 1 --time 100s --minimise-time 1s --no-sanitize --corpus "corpus/$name" --json
    json '.findings[0].flaky | not'
  done
}

test_errands() {
  holds constructive/errands
}

test_beads() {
  holds constructive/beads
}

test_guess() {
  holds interactive/guess
}

test_coins() {
  holds interactive/coins
}

test_summit() {
  holds interactive/summit
}

test_islands() {
  holds no_oracle/islands
}

test_boats() {
  holds no_oracle/boats
}
