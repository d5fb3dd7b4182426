# The promise of docs/corpus.md. format1/ stands for users' old corpora: never regenerate it.
# shellcheck shell=bash disable=SC2154,SC2016,SC2317

test_a_format_1_corpus_opens_whole() {
  cp -r "$here/format1" c
  is_whole c
  exits 0 "$lockstep" report c --json -o page.html
  json '.problem == "sums" and (.warnings | length) == 0'
  json '.findings | map([.engine, .verdict]) | sort == [["slips.c", "crash"], ["slips.c", "wrong-answer"]]'
  json --argjson kept "$(count c/coverage/*.in)" '.problems[0] | .runs == 1 and .coverage == $kept and .cases > 0 and .edges > 0'
  has page.html "The query on line"
  has page.html SIGABRT

  # With no oracle, the stored answers judge.
  exits 1 "$lockstep" replay sums.spec --corpus c --engine slips.c --json
  json '.findings | length == 2'
  exits 0 "$lockstep" merge -o copy c
  same "$(contents copy | grep -v gitignore)" "$(contents "$here/format1")"
}

test_keys_that_a_later_version_adds_are_ignored_and_kept() {
  cp -r "$here/format1" c
  local file
  for file in c/findings/*.json c/runs/*.jsonl; do
    jq -c '.novelty = [1]' "$file" >edited
    mv edited "$file"
  done
  exits 0 "$lockstep" merge -o copy c
  exits 0 "$lockstep" report copy --json
  json '(.warnings | length) == 0 and (.findings | length) == 2 and .problems[0].runs == 1'
  for file in copy/findings/*.json copy/runs/*.jsonl; do has "$file" novelty; done
}

test_a_newer_format_is_refused_by_name_and_not_touched() {
  cp -r "$here/format1" c
  sed -i 's/corpus 1/corpus 2/' c/FORMAT
  contents c >before
  refused() {
    exits 2 "$lockstep" "$@"
    grep -qE '(format|corpus) 2' err
  }
  refused report c
  refused merge -o copy c
  refused merge -o c "$here/format1"
  refused fuzz "${sums[@]}" --engine slips.c --corpus c
  refused replay "${sums[@]}" --engine slips.c --corpus c
  same "$(contents c)" "$(<before)"
  [[ ! -e copy ]]
}
