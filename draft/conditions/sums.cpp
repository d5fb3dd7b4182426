// "The sum of n over all test cases does not exceed 10^5", which statements word in a great many ways.
#include <algorithm>

#include "draft/conditions/context.hpp"

namespace lockstep::draft {

bool read_sums(Context& context, const std::string& sentence) {
  const char* const over_all_tests =
      R"(,? ?\b(?:over ?all|(?:over|across|for|in|among|on|of|from|through|throughout) (?:all|the|a single|one))(?: of)?(?: the)?(?: <F>)?(?: given| input)* (?:<TEST>s|test case|input(?: file)?|test file)(?: (?:in|of|within) (?:a|one|the|each)(?: single)? (?:test|input)(?: file)?)?,?)";
  const bool over_tests = has(over_all_tests, sentence);
  std::string text = replace(over_all_tests, sentence, "");
  text = replace(R"(,? ?(?:over|across|for|in|among) all (?:the )?(?:<QUERY>|\$i\$|vertices))", text, "");
  const Match parts = match(
      R"((.*?),?(?: each| both)? ((?:do|does|will|should|must|can) ?not exceeds?|(?:will )?never exceeds?|exceeds|(?:is|are|will be) (?:at most|(?:not|no) (?:more|greater|larger) tha[nt]|(?:less|smaller)(?: than)? or equal to|bounded by|(?:less|smaller) than)) <n>(?: and <n>,? respectively)?(?: each| in total)?)",
      trim(text));
  if (!parts || (parts[2] == "exceeds") != parts[1].starts_with("neither")) return false;
  const std::string words = replace("<F>", parts[1], " ");
  if (!match(
          R"((?:the|both|neither|nor|total|sums?|of|all|values?|lengths?|strings?|their|and|as well as|in|given|input|array|number of (?:characters|letters|elements)|[ ,])*)",
          words))
    return false;
  const bool of_lengths = has("length|characters|letters", words);

  Strings terms;
  for (const Match& formula : search_all("<f>", parts[1])) {
    for (const std::string& term : split_outside(context.collapse(formula[1]), ',')) terms.push_back(term);
  }
  if (has("elements", words))
    terms.erase(std::remove_if(terms.begin(), terms.end(),
                               [](const std::string& term) { return !term.starts_with("sum("); }),
                terms.end());
  if (terms.empty() && of_lengths) terms.push_back(context.the_string());
  // "The sum of n and m" may bound each or both together; over tests, statements mean each.
  const bool is_each = over_tests || search_all("sum", words).size() > 1;
  if (terms.empty() || (terms.size() > 1 && !is_each) || (!parts[4].empty() && terms.size() != 2))
    return false;
  for (size_t i = 0; i < terms.size(); ++i) {
    const std::string limit = formula_of_number(i > 0 && !parts[4].empty() ? parts[4] : parts[3]);
    const std::string term = of_lengths && !terms[i].starts_with('|') ? concat("|", terms[i], "|") : terms[i];
    const auto targets = context.targets_in(terms[i]);
    if (of_lengths && !targets.empty() && !context.layout.items[targets[0].item].is_text) return false;
    if (!read_total(context, term, (has("(?:less|smaller) than$", parts[2]) ? "<" : "<=") + limit,
                    over_tests))
      return false;
  }
  return true;
}

}  // namespace lockstep::draft
