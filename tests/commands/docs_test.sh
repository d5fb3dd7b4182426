# The documentation's examples, and the include rule that it states.
# shellcheck shell=bash disable=SC2154

test_every_spec_in_the_reference_generates_cases_that_it_accepts() {
  awk '/^```spec$/ { file = "doc" ++n ".spec"; next } /^```/ { file = "" } file { print > file }' "$root/docs/language.md"
  (($(count doc*.spec) >= 5))
  for spec in doc*.spec; do
    exits 0 "$lockstep" generate "$spec" --size medium --count 5 -o "$spec.cases"
    exits 0 "$lockstep" validate "$spec" --strict "$spec.cases"
  done
}

# A block that names a file is written to it. In a console block, each command is run, and the lines
# after it must be in its output.
test_the_tutorial_goes_as_written() {
  local line mode="" file="" checked=0
  while IFS= read -r line <&3; do
    if [[ $line == '```'* ]]; then
      read -r mode file <<<"${line#'```'}"
    elif [[ -n $file ]]; then
      echo "$line" >>"$file"
    elif [[ $mode == console && $line == '$ '* ]]; then
      PATH=$LOCKSTEP_BUILD:$PATH exits '0|1' bash -c "${line#'$ '}"
    elif [[ $mode == console ]]; then
      has out "$line"
      checked=$((checked + 1))
    fi
  done 3<"$root/docs/tutorial.md"
  ((checked >= 10))
  has out "no finding"
}

test_every_link_between_the_pages_leads_somewhere() {
  local page target
  for page in "$root"/README.md "$root"/docs/*.md "$root"/examples/README.md; do
    while IFS= read -r target; do
      [[ -e $(dirname "$page")/$target ]] || fail "$page links to $target"
    done < <(grep -oP '\]\(\K[^)#: ]+(?=[)#])' "$page" || true)
  done
}

test_includes_follow_the_flow_of_data() {
  local folder allowed
  while read -r folder allowed; do
    not grep -rnP --exclude-dir=targets "#include \"(?!($folder|$allowed)/)[a-z]+/" "$root/$folder"
  done <<'RULES'
spec spec
runner spec
generators spec
scaffold spec
draft spec|generators
fuzz spec|generators|runner
testset spec|generators|runner|fuzz
engines engines
oracles oracles
RULES
}
