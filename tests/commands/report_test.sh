# shellcheck shell=bash disable=SC2154,SC2016,SC2317

# render PAGE: writes the document as Chromium holds it after loading to the file dom.
render() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync "--user-data-dir=$scratch/profile")
  ((EUID != 0)) || flags+=(--no-sandbox)
  chromium "${flags[@]}" --dump-dom "file://$scratch/$1" >dom 2>err
}

test_chromium_shows_markup_and_control_bytes_as_text() {
  command -v chromium >/dev/null || skip "chromium is not installed"
  local engine="<injected a='\">.c" corpus=$'<injected>\e[2J'
  cp hostile.c "$engine"
  exits 1 "$lockstep" fuzz "${sums[@]}" --engine "$engine" --corpus "$corpus" --keep-going --runs 300 --jobs 1
  touch "$corpus/findings/<injected>"
  exits 0 "$lockstep" report "$corpus" -o page.html
  has_no_control_bytes out
  has_no_control_bytes err
  has_no_control_bytes page.html

  # The page must be harmless even without its content security policy.
  grep -v Content-Security-Policy page.html >bare.html
  render bare.html
  has dom "<title>lockstep report: sums</title>"
  not grep -qiE '<(script|img|injected|link|iframe|!--)' dom
  has dom "&lt;script&gt;document.title='injected'&lt;/script&gt;"
  has dom "]]&gt; &amp;amp; '\" &lt;!--"
  grep -qiF '\x1b[2J\x1b]0;title\x07\x00\x0d\x7f\xff' dom
  has dom "<footer>"
}

test_the_page_shows_a_campaign_and_needs_no_other_file() {
  cp -r "$here/format1" c
  rm -r c/coverage
  cp fenwick.c fenwick.cpp
  cover c --engine fenwick.cpp
  exits 0 "$lockstep" report c -o page.html
  local text
  for text in "wrong answer" "Expected, by the oracle" "Engine&#39;s output" "<mark data-line='3'>2 1 1" \
    "The query on line 3" "replay sums.spec" "Coverage: edges run" "Speed: cases per second" "<th>add</th>" \
    "<th>tiny</th>" "Answers were compared on cases of up to" "Bounds never reached" \
    "&lt;b&gt;no valid case gets here"; do
    has page.html "$text"
  done
  same "$(grep -o '<polyline' page.html | wc -l)" 4
  not grep -qE "<script|src=|url\(|@import|href='[^#]|\b(nan|inf)\b" page.html
}

test_a_bound_is_listed_until_some_run_reaches_it() {
  exits 0 "$lockstep" fuzz "${sums[@]}" --engine fenwick.c --corpus c --runs 1 --jobs 1
  exits 0 "$lockstep" report c -o page.html
  grep -q 'Bounds never reached</h4><ul><li>' page.html
  exits 0 "$lockstep" fuzz "${sums[@]}" --engine fenwick.c --corpus c --runs 5000 --jobs 1
  exits 0 "$lockstep" report c -o page.html
  has page.html "Bounds never reached</h4><p class='none'>none"
}

test_findings_of_one_cause_show_once_by_their_smallest_case() {
  cp -r "$here/format1" a
  cp -r "$here/format1" b
  local record larger
  record=$(grep -l wrong-answer a/findings/*.json)
  larger=$(put b/findings "5 60\n$(printf '1 5 7\\n%.0s' {1..59})2 1 5\n")
  cp "$record" "${larger%.in}.${record#*.}"
  exits 0 "$lockstep" report b a --json -o page.html
  json --arg smallest "$(basename "${record%%.*}").in" \
    '(.findings | length) == 2 and any(.findings[]; .input | endswith($smallest)) and .problems[0].runs == 1'
  has page.html "the smallest of 2 with this cause"

  # Another engine's is another finding. A long case is abridged, but not at the differing query.
  jq '.engine = "other.c" | .query_line = 61' "$record" >"${larger%.in}.${record#*.}"
  exits 0 "$lockstep" report b a --json -o page.html
  json '.findings | length == 3'
  has page.html "26 more lines"
  has page.html "<mark data-line='61'>2 1 5"
}

test_without_arguments_every_default_corpus_is_summarised() {
  exits 2 "$lockstep" report
  has err .lockstep
  new_corpus .lockstep/candy candy
  cp -r "$here/format1" .lockstep/sums
  exits 0 "$lockstep" report
  has out "candy: 0 findings"
  has out "sums: 2 findings"
  exits 0 "$lockstep" report -o page.html
  same "$(grep -c '<section' page.html)" 2
  has page.html "no cases judged"
  exits 0 "$lockstep" report --corpus .lockstep/candy
  not grep -q sums out
}
