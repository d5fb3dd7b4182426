// Words that mostly explain, but may hide a restriction: the legend, and what follows a dash.
#include <algorithm>

#include "draft/conditions/context.hpp"

namespace lockstep::draft {
namespace {

/// What the input must have for a word to be about it.
enum class Needs { nothing, numbers, rows, pairs, string };

/// A word that restricts the input where it describes it.
struct Cue {
  const char* pattern;
  Needs needs;
  const char* covered_by;  ///< a condition that says the same
  bool (*read)(Context&, const std::string& text) = nullptr;
};

bool has_what(const Context& context, Needs needs) {
  const auto& items = context.layout.items;
  for (int id = 0; id < static_cast<int>(items.size()); ++id) {
    const bool is_many = !items[id].is_literal && context.rank(id) > 0;
    const bool is_pair =
        is_many && (context.layout.rows_of(id) != kNone || items[id].span.count.ends_with(" - 1"));
    if (needs == Needs::string  ? items[id].is_text
        : needs == Needs::pairs ? is_pair
        : needs == Needs::rows  ? is_many
                                : is_many && !items[id].is_text)
      return true;
  }
  return needs == Needs::nothing;
}

bool read_permutation(Context& context, const std::string& text) {
  if (has(R"(permutations? of (?:the )?(?:array |string )?\$[A-Za-z]\$(?:$|[,.]| [^ine]))", text))
    return false;
  const Match named = search(R"(permutations?(?: of (?:length|size) <F>)? \$\[?([A-Za-z])\b)", text);
  // A permutation that the input does not name is the statement's own business.
  if (named && context.targets_in(named[1]).empty()) return true;
  std::string words = "permutation";
  return read_attributes(context, named ? named[1] : context.the_array(), words);
}

constexpr Cue kCues[] = {
    {R"(\bpermutations?\b)", Needs::numbers, "^(permutation|distinct) |shuffled", read_permutation},
    {R"(\btree\b|\btrees with)", Needs::pairs, R"(^(tree|connected) |<=? (?:index|@))",
     [](Context& c, const std::string& text) {
       return read_graph(c, has("binary tree", text) ? "binary tree" : "tree");
     }},
    {R"(\bsimple,? (?:\w+,? )*graph|\b(?:no|without)\b.*(?:multiple edges|multi-edges))", Needs::pairs,
     R"(^(tree|distinct) [({])",
     [](Context& c, const std::string&) { return read_graph(c, "multiple edges"); }},
    {R"(\bsimple,? (?:\w+,? )*graph|\b(?:no|without)\b.*loops)", Needs::pairs,
     R"(^(tree|dag) |^\w+ != \w+$|[a-zA-Z] < [a-zA-Z])",
     [](Context& c, const std::string&) { return read_graph(c, "loops"); }},
    {R"(\bconnected,? (?:\w+,? )*graph|(?:graph|network) is connected|can reach each other|(?:reach|travel|get) (?:from |to )?(?:any|every|each) \w+ (?:to|from) (?:any|every)|reachable from (?:any|every|each))",
     Needs::pairs, "^(tree|connected) ",
     [](Context& c, const std::string&) { return read_graph(c, "connected"); }},
    {R"(\b(?:acyclic|dag)\b|\b(?:no|without) cycles)", Needs::pairs, "^(dag|acyclic|tree) |<=? (?:index|@)",
     [](Context& c, const std::string&) { return read_graph(c, "acyclic"); }},
    {R"(\b(?:distinct|different|unique) (?:\w+ )?(?:integers|numbers|values|points|strings|words|elements|segments|pairs|coordinates|positions|cells|vertices|nodes|indices)\b|\b(?:is|are|all|pairwise) (?:distinct|different|unique)\b|\bno two\b)",
     Needs::nothing, "^(permutation|distinct|increasing|decreasing|tree) |!=|[a-zA-Z] < [a-zA-Z]"},
    {R"(column.*\b(?:distinct|different))", Needs::rows, "^$"},
    {R"(\b(?:sorted|increasing|decreasing|ascending|descending))", Needs::rows, "creasing |previous"},
    {R"(\b(?:forest|cactus|bipartite|tournament) (?:graph|with|of|consisting))", Needs::pairs,
     "^(acyclic|bipartite) "},
    {R"(\b(?:convex|polygon|(?:counter-?|anti-?)?clockwise (?:order|direction)|non-degenerate|coll?inear)\b)",
     Needs::pairs, "^(convex|polygon|noncollinear) "},
    {R"(\b(?:regular|balanced|correct|valid) (?:bracket|parenthes))", Needs::string, "^balanced "},
    {R"(\b(?:even|odd) (?:integer|number|length|size|positive)|\bis (?:even|odd)\b)", Needs::nothing,
     "% 2 =="},
    {R"(\bprime\b|\bcoprime\b)", Needs::nothing, "^prime |gcd"},
    {R"(\b(?:appears?|occurs?|occurring|contains?|each|every)\b.*\b(?:exactly|at least|at most) (?:once|twice)|\b(?:without|no) (?:repe|dupl)|symmetric|non-(?:intersecting|overlapping)|disjoint)",
     Needs::rows, "^(count|permutation|distinct|onto)"},
    {R"(\b(?:is a|a) palindrom|(?:without|no) leading)", Needs::string, "^$"},
    {R"(\bpower of (?:two|2|\$)|is divisible|is a multiple of)", Needs::nothing, "popcount|%"},
};

bool cues_are_covered(Context& context, const std::string& text) {
  // What is counted or asked for is not given.
  const std::string words = replace(
      R"((?:number|amount|count) of (?:distinct|different|unique)|(?:desired|required) (?:\w+ of )?\w+)",
      mask_marked(text), "");
  return std::all_of(std::begin(kCues), std::end(kCues), [&](const Cue& cue) {
    if (!has(cue.pattern, words) || !has_what(context, cue.needs) || context.says(cue.covered_by))
      return true;
    return cue.read && context.attempt([&] { return cue.read(context, text); });
  });
}

/// "The j-th character is `1` if the cell is free, and `0` otherwise" names all the letters.
bool read_letter_meanings(Context& context, const std::string& text) {
  std::string letters;
  for (const Match& code : search_all("`([!-~])`", text)) letters += code[1];
  const auto strings = context.targets_in(context.the_string());
  if (letters.size() < 2 || strings.empty() || !has(R"(\bif\b|denot|repres|mean|describ|for an?\b)", text))
    return false;
  if (has(R"(guarante|exactly|at (?:least|most)|\b(?:no|not|all|first|last)\b)", mask_marked(text)))
    return false;
  return context.is_typed(strings[0].item) || read_letters(context, context.the_string(), letters);
}

/// "You are given a binary string $s$ of length $n$" may be all that is said of s.
void read_given_string(Context& context, const std::string& text) {
  const Match given = search(R"(((?:binary )?string) \$([A-Za-z])\$(.*))", text);
  const auto strings = given ? context.targets_in(given[2]) : std::vector<Target>();
  if (strings.size() != 1 || !context.layout.items[strings[0].item].is_text) return;
  const bool was_typed = context.is_typed(strings[0].item);
  const size_t before = context.reading.conditions.size();
  std::string words = given[1] + given[3];
  context.attempt(
      [&] { return read_attributes(context, given[2], words) && !has("^,? (?:and|or) [`$]", words); });
  auto& conditions = context.reading.conditions;
  conditions.erase(
      std::remove_if(conditions.begin() + before, conditions.end(),
                     [&](const Condition& condition) { return was_typed && condition.typed != kNone; }),
      conditions.end());
}

/// The comparisons among the input's own names, such as "($1<=k<=n$)", in a sentence that gives them.
bool read_given_formulas(Context& context, const std::string& text) {
  for (const Match& formula : search_all(R"((?:\(|such that |where |with |satisfying )<f>)", text)) {
    const auto names = search_all(R"([A-Za-z]+)", replace(R"(_\{[^{}]*\}|min|max)", formula[1], ""));
    const auto is_field = [&](const Match& name) {
      return std::any_of(context.layout.items.begin(), context.layout.items.end(),
                         [&](const Item& item) { return item.base == name[0]; });
    };
    if (!has("[<>]|!=", formula[1]) || names.empty() || !std::all_of(names.begin(), names.end(), is_field) ||
        context.is_quantifier(formula[1], text))
      continue;
    if (!context.attempt([&] { return read_formula(context, formula[1]); })) return false;
  }
  return true;
}

bool is_promise(const std::string& text) {
  return has(
      R"(guarante|you (?:can|may) assume that|it is (?:known|given|assumed|ensured) that|additional constraints? on (?:the )?input|(?:input|tests?) (?:is|are) (?:such|generated)|(?:input|tests?|data) \w+ (?:randomly generated|generated (?:uniformly|randomly|at random)))",
      text);
}

}  // namespace

bool read_remark(Context& context, const std::string& text) {
  if (context.attempt([&] { return read_letter_meanings(context, text); })) return true;
  std::string words = replace(
      R"(not necessarily \w+|(?:may|might)(?: not)? (?:be|contain|have|include) .*|possibly .*|if and only if)",
      text, "");
  // A condition under which a value means something restricts nothing.
  words = replace(R"(\b(?:if|when) <F>(?: ?<C>)?|<F>(?: ?<C>)? (?:means|denotes|indicates))", words, "");
  if (is_promise(words) ||
      has(R"(\b(?:must|always|never|required that|at (?:most|least)|(?:not|no) (?:exceed|more|less|greater)|between <N> and|only|either|there (?:is|are) no|do(?:es)? not (?:have|contain)|satisf\w+|followed by)\b)",
          mask_marked(words)))
    return false;
  for (const Match& formula : search_all("<f>", words)) {
    if (has("[<>@]|!=", formula[1]) && !context.is_quantifier(formula[1], words)) return false;
  }
  return cues_are_covered(context, words);
}

bool read_legend(Context& context, const std::string& text, bool is_setting) {
  if (is_promise(text)) {
    // A promise that holds "under the constraints" follows from them.
    return has("(?:under|within) (?:the|these)(?: given| problem)? (?:constraints|restrictions)|constraints "
               "(?:of this problem )?guarantee|can be (?:proved|proven|shown)|not guaranteed",
               text) ||
           read_claim(context, text);
  }
  const bool gives = has(
      R"(^(?:(?:\w+,? ){0,3}(?:given|has|have|had|received|got|gave you|gives you|found|bought|there (?:is|are))|we have)\b)",
      text);
  const bool states =
      is_setting &&
      has(R"(\b(?:(?:is|are) (?:all |pairwise )?(?:an? )?(?:distinct|different|unique|even|odd|sorted|prime|permutation|connected)|forms? a (?:tree|permutation)|no two|any (?:other|two))\b)",
          text) &&
      !has(R"(\b(?:if|must|should)\b)", text);
  // What is said of all roads is about the input wherever it stands.
  const bool is_about_roads =
      has(R"(^no two [a-z -]* connect|(?:possible to|can) (?:travel|get|reach) (?:from |to )?(?:any|every) \w+ (?:from|to) (?:any|every) other)",
          text) &&
      !has(R"(\b(?:if|must|should|so that|such that|called|whether)\b)", text);
  if ((!gives && !states && !is_about_roads) ||
      has(R"(^(?:if|when|while|how|find|determine|answer|you have to|in one|for example|note that)|\$[a-zA-Z]!\$|unique (?:integer|way)|^in other words|\\equiv)",
          text))
    return true;
  const std::string given = replace(
      R"((?:[,;] (?:and )?|\band )(?:find|determine|print|count|calculate|compute|check|replace|asked|you (?:need|have to|must|should|can|want|are (?:asked|to))|your task|what|how)\b.*|not necessarily \w+)",
      text, "");
  if (has("given|ha[sd] an? ", given)) read_given_string(context, given);
  return (!has(R"(\bgiven\b)", given) || read_given_formulas(context, given)) &&
         cues_are_covered(context, given);
}

}  // namespace lockstep::draft
