// Words that mostly explain, but may hide a restriction: the legend, and what follows a dash.
#include <algorithm>

#include "draft/conditions/context.hpp"

namespace lockstep::draft {
namespace {

/// A word that restricts the input where it describes it.
struct Cue {
  const char* pattern;
  const char* covered_by;  ///< a condition that says the same, if there can be one
  bool (*read)(Context&, const std::string& text);
};

bool read_permutation(Context& context, const std::string& text) {
  const Match named = search("permutations?(?: of (?:length|size) <F>)? <f>", text);
  std::string subject = named ? replace("=.*", named[1], "") : context.subject;
  if (subject.empty()) {
    Strings arrays;
    for (const Item& item : context.layout.items) {
      if (item.is_array()) arrays.push_back(item.base);
    }
    if (arrays.size() == 1) subject = arrays[0];
  }
  std::string words = "permutation";
  return read_attributes(context, subject, words);
}

constexpr Cue kCues[] = {
    {R"(\bpermutations?\b)", "^(permutation|distinct) ", read_permutation},
    {R"(\btrees?\b)", R"(^(tree|connected) |index|@)", [](Context& c, const std::string&) { return read_graph(c, "tree"); }},
    {R"(\bsimple (?:\w+,? )*graph)", "^(tree|distinct) ", [](Context& c, const std::string&) { return read_graph(c, "simple"); }},
    {R"(\bconnected,? (?:\w+,? )*graph|graph is connected|(?:reach|travel|get) (?:from )?(?:any|every|each) \w+ (?:to|from) (?:any|every)|reachable from (?:any|every|each))", "^(tree|connected) ",
     [](Context& c, const std::string&) { return read_graph(c, "connected"); }},
    {R"(\b(?:distinct|different|unique|pairwise)\b|\bno two\b)", "^(permutation|distinct|increasing|decreasing|tree) |!=", nullptr},
    {R"(\b(?:sorted|increasing|decreasing|ascending|descending|chronological))", "creasing ", nullptr},
    {R"(\b(?:acyclic|dag|forest|cactus|bipartite|tournament)\b)", "^(dag|acyclic|bipartite) ", nullptr},
    {R"(\b(?:convex|polygon|clockwise|counterclockwise|non-degenerate|coll?inear)\b)", "^(convex|polygon|noncollinear) ", nullptr},
    {R"(\b(?:regular|balanced|correct|valid) (?:bracket|parenthes))", "^balanced ", nullptr},
    {R"(\b(?:even|odd) (?:integer|number|length|size|positive)|\bis (?:even|odd)\b)", "% 2 ==", nullptr},
    {R"(\bprime\b|\bcoprime\b)", "^prime |gcd", nullptr},
    {R"(\b(?:self-loops?|multiple edges|multi-edges)\b)", "^(distinct|tree) ", nullptr},
    {R"(\b(?:exactly (?:once|twice|one|two)|at (?:least|most) (?:once|one)|(?:without|no) (?:leading|repe|dupl|cycles)|palindrom|symmetric|power of|divisible|multiple of|non-(?:intersecting|overlapping)|disjoint))", "^count|^permutation|popcount|%", nullptr},
};

bool cues_are_covered(Context& context, const std::string& text) {
  const std::string words = mask_marked(text);
  return std::all_of(std::begin(kCues), std::end(kCues), [&](const Cue& cue) {
    return !has(cue.pattern, words) || context.says(cue.covered_by) || (cue.read && context.attempt([&] { return cue.read(context, text); }));
  });
}

bool is_promise(const std::string& text) {
  return has(R"(guarante|you (?:can|may) assume|it is (?:known|given|assumed|ensured) that|additional constraint|(?:input|tests?) (?:is|are) (?:such|generated)|randomly generated|generated (?:uniformly|randomly|at random))", text);
}

}  // namespace

bool read_remark(Context& context, const std::string& text) {
  const std::string words = replace(R"(not necessarily \w+|(?:may|can|might)(?: not)? (?:be|contain|have|include) .*|possibly .*)", text, "");
  if (is_promise(words) || has(R"(\b(?:must|always|never|at (?:most|least)|(?:not|no) (?:exceed|more|less|greater)|between <N> and|only|either|there (?:is|are) no|satisf\w+|such that)\b)", mask_marked(words))) return false;
  for (const Match& formula : search_all("<f>", words)) {
    if (has("[<>@]|!=", formula[1]) && !context.is_quantifier(formula[1], words)) return false;
  }
  return cues_are_covered(context, words);
}

bool read_legend(Context& context, const std::string& text) {
  if (is_promise(text)) {
    // A promise that holds "under the constraints" follows from them.
    return has("under (?:the|these)(?: given)? constraints|constraints (?:of this problem )?guarantee|can be (?:proved|proven|shown)", text) || read_claim(context, text);
  }
  const bool gives = has(R"(^(?:(?:\w+,? ){0,3}(?:given|has|have|had|received|got|gave you|gives you|found|bought|there (?:is|are))|consider|we have)\b)", text);
  if (!gives || has("^(?:if|when|how|find|you have to|in one|for example)", text)) return true;
  const std::string given = replace(R"((?:[,;] (?:and )?|\band )(?:find|determine|print|count|calculate|compute|check|you (?:need|have to|must|should|can|want|are (?:asked|to))|your task|what|how)\b.*|not necessarily \w+)", text, "");
  return cues_are_covered(context, given);
}

}  // namespace lockstep::draft
