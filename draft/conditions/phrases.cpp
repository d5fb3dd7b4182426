// Whole sentences, and how a sentence is taken apart until its parts are known.
#include <algorithm>

#include "draft/conditions/context.hpp"

namespace lockstep::draft {
namespace {

struct Phrase {
  const char* pattern;
  bool (*read)(Context&, const Match&);
};

bool restricts_nothing(Context&, const Match&) { return true; }

bool describe(Context& context, const std::string& subject, std::string text) {
  return !subject.empty() && read_attributes(context, subject, text) && text.empty();
}

/// The one string of the input, or else the subject.
std::string the_string(const Context& context) {
  Strings names;
  for (const Item& item : context.layout.items) {
    if (item.is_text && !item.is_literal && item.suffix.empty()) names.push_back(item.base);
  }
  const auto meant = context.targets_in(context.subject);
  if (!meant.empty() && context.layout.items[meant[0].item].is_text) return context.subject;
  return names.size() == 1 ? names[0] : "";
}

/// Each name in the list, as a length if it is a string's.
bool read_totals(Context& context, const std::string& list, bool of_lengths, const std::string& limit, bool over_tests) {
  const Strings terms = split_outside(context.collapse(list), ',');
  return std::all_of(terms.begin(), terms.end(), [&](const std::string& term) {
    const bool is_length = of_lengths && !term.starts_with('|');
    return read_total(context, is_length ? concat("|", term, "|") : term, "<=" + formula_of_number(limit), over_tests);
  });
}

/// "The sum of n over all test cases does not exceed 10^5", in any order of its parts.
bool read_sum_sentence(Context& context, const Match& words) {
  std::string text = words[0];
  const char* const over = R"(,? ?(?:over|across|for|in|among|on|of|from|through|throughout) (?:all|the|a single|one|each) (?:of )?(?:the )?(?:<F> )?(?:given )?(?:<TEST>s|input(?: file)?|test file)(?: (?:in|of|within) (?:a|one|the|each)(?: single)? (?:test|input)(?: file)?)?,?)";
  const bool over_tests = has(over, text);
  text = trim(replace(R"(,? ?(?:over|across|for|in|among) all (?:the )?(?:<QUERY>|\$i\$))", replace(over, text, ""), ""));
  const Match parts = match(R"((?:the )?(?:total sum|sums?|total)(?: of)?(?: all| the)*( values?| lengths?| number of (?:characters|letters))?(?: of| in)?(?: all| the| given| input)*( strings?)?(?: <f>)?(?:,? (?:and|as well as) (?:the )?(?:sum of )?(?:values of )?<f>)?,?(?: each| both)? (?:(?:do|does|will|should|must|can) ?not exceeds?|(?:is|are|will be) (?:at most|(?:not|no) (?:more|greater|larger) than|less than or equal to|less or equal to|bounded by)|(?:will )?never exceeds?) <n>(?: each| respectively)?)", text);
  if (!parts) return false;
  const bool of_lengths = has("length|number", parts[1]);
  const std::string list = parts[3].empty() ? (of_lengths ? the_string(context) : "") : parts[3];
  // "The sum of n and m" may bound each or both together; over tests, statements mean each.
  if (list.empty() || (!over_tests && split_outside(context.collapse(list), ',').size() > 1)) return false;
  return read_totals(context, list, of_lengths, parts[5], over_tests) && (parts[4].empty() || read_totals(context, parts[4], of_lengths, parts[5], over_tests));
}

/// The operations that words such as "of the first kind" or "type 1 and 2" name.
std::vector<int> operations_named(const Context& context, const std::string& words) {
  constexpr std::string_view kOrdinals[] = {"first", "second", "third", "fourth", "fifth"};
  std::vector<int> all;
  for (int node = 0; node < static_cast<int>(context.layout.nodes.size()); ++node) {
    if (!context.layout.nodes[node].label.empty()) all.push_back(node);
  }
  std::vector<int> named;
  for (const Match& word : search_all(R"(\b(?:\d|first|second|third|fourth|fifth)\b)", words)) {
    const size_t place = std::find(std::begin(kOrdinals), std::end(kOrdinals), word[0]) - std::begin(kOrdinals);
    const auto tagged = std::find_if(all.begin(), all.end(), [&](int node) { return context.name(context.layout.nodes[node].items[0]) == word[0]; });
    if (tagged == all.end() && (is_digit(word[0][0]) || place >= all.size())) return {};
    named.push_back(tagged == all.end() ? all[place] : *tagged);
  }
  return named;
}

bool read_for_operations(Context& context, const std::string& words, const std::string& claim) {
  Context inner = context;
  inner.operations = operations_named(context, words);
  const bool is_read = !inner.operations.empty() && read_claim(inner, claim);
  context.budget = inner.budget;
  return is_read;
}

bool read_under(Context& context, const std::string& premise, const std::string& claim) {
  if (context.is_quantifier(premise, claim)) return read_claim(context, claim);
  if (!context.premise.empty()) return false;
  // "If t_i = 1" may name an operation by its tag.
  const Match tag = match(R"(([A-Za-z]+(?:_\{\w\})?)=(\d(?:,\d)*))", premise);
  if (tag && context.targets(symbol_of(tag[1])).empty()) return read_for_operations(context, tag[2], claim);
  context.premise = premise;
  const bool is_read = read_claim(context, claim);
  context.premise.clear();
  return is_read;
}

bool read_count(Context& context, const std::string& subject, const std::string& value, const std::string& how, const std::string& number) {
  const std::vector<Target> targets = context.targets_in(subject);
  if (targets.size() != 1 || !context.premise.empty() || (!is_integer(value) && value.size() != 1) || has(R"(["\\])", value)) return false;
  const Item& item = context.layout.items[targets[0].item];
  const auto limit = context.layout.count_of(formula_of_number(number), context.layout.nodes[item.line].parent);
  const int rows = context.layout.rows_of(targets[0].item);
  if (!limit || (!item.is_text && !is_integer(value)) || (rows == kNone && !item.is_text && !item.is_array())) return false;
  const char* relation = has("least", how) ? " >= " : has("most", how) ? " <= " : " == ";
  return context.add(rows == kNone ? item.line : rows, concat("count(", item.name, ", ", item.is_text ? concat("\"", value, "\"") : value, ")", relation, *limit));
}

/// The two coordinates of the one repeat of points.
bool read_points(Context& context, const std::string& keyword) {
  std::vector<int> lines;
  for (int node = 0; node < static_cast<int>(context.layout.nodes.size()); ++node) {
    const auto& items = context.layout.nodes[node].items;
    const bool is_meant = context.line == kNone || context.line == node;
    if (is_meant && items.size() >= 2 && context.layout.rows_of(items[0]) != kNone && (items.size() == 2 || has("(?i)^x", context.name(items[0])))) lines.push_back(node);
  }
  if (lines.size() != 1 || !context.premise.empty()) return false;
  const auto& items = context.layout.nodes[lines[0]].items;
  return context.add(context.layout.repeat_of(lines[0]), concat(keyword, " (", context.name(items[0]), ", ", context.name(items[1]), ")"));
}

constexpr Phrase kPhrases[] = {
    {"<f>(?: holds| is satisfied)?", [](Context& c, const Match& m) { return read_formula(c, m[1]); }},
    {"(?:all|every|each)(?: of)?(?: the)?(?: given| input| other)* ?(?:values?|numbers?|inputs?|elements)?(?: (?:given )?in(?: the)? input)?(?: except(?: for)? <F>| other than <F>)? (?:are|is)(?: all| an)? integers?", restricts_nothing},
    {"(?:the )?input (?:consists (?:only )?of|values are(?: all)?) integers", restricts_nothing},
    {".*\\b(?:sums?|total)\\b.*", read_sum_sentence},
    {R"((?:if|when|whenever|for|for all|for each|for every|for any)(?: integers?| pairs?)?(?: <F> (?:such that|with|where|satisfying))? <f>(?:,? then|,|:)? (.+))", [](Context& c, const Match& m) { return read_under(c, m[1], m[2]); }},
    {R"((.+?),? (?:if|when|whenever|for|for all|for each|for every|for any)(?: integers?| pairs?)?(?: <F> (?:such that|with|where|satisfying))? <f>)", [](Context& c, const Match& m) { return read_under(c, m[2], m[1]); }},
    {R"((.+?),? for (?:all|each|every|any)(?: valid)? (?:\$[ij](?:,j)?\$|<QUERY>|<TEST>s?))", [](Context& c, const Match& m) { return read_claim(c, m[1]); }},
    {R"((?:for|in) (?:all|each|every|any) (?:\$[ij](?:,j)?\$|<QUERY>|<TEST>s?),? (<F>.*))", [](Context& c, const Match& m) { return read_claim(c, m[1]); }},
    {R"((.+?),? in (?:all|each|every) (?:<QUERY>|<TEST>s?))", [](Context& c, const Match& m) { return read_claim(c, m[1]); }},
    {R"((?:for|in|if) ((?:[a-z -]|\d|\$\d(?:,\d)*\$|\$[iq]\$)*(?:<QUERY>)(?:[a-z -]|\d|\$\d(?:,\d)*\$)*)[,:] (.+))", [](Context& c, const Match& m) { return has("type|kind|form", m[1]) && !has(R"(\b(?:not|last|after|before)\b)", m[1]) && read_for_operations(c, m[1], m[2]); }},
    {R"((<F>),? (?:for|in) ((?:[a-z -]|\d|\$\d(?:,\d)*\$)*(?:<QUERY>)(?:[a-z -]|\d|\$\d(?:,\d)*\$)*))", [](Context& c, const Match& m) { return read_for_operations(c, m[2], m[1]); }},
    {R"((?:there (?:is|exists|will be) (?:at least one|an?)|(?:the input (?:contains|has) )?at least one(?: of the)?) ((?:type[ -]\S+ |\w+[ -]type )?<QUERY>(?: is| will be| has)?(?: of| in| with)?(?: the)?(?: \w+ (?:type|kind|format|form)| (?:type|format|form) (?:<N>|`\d[^`]*`))?)(?: is given| exists)?)",
     [](Context& c, const Match& m) {
       const auto named = operations_named(c, m[1]);
       return named.size() == 1 && c.add(c.layout.nodes[named[0]].parent, concat("count(", c.layout.nodes[named[0]].label, ") >= 1"));
     }},
    {R"((?:either )?<f>,? or <f>(?:,? or <f>)?)",
     [](Context& c, const Match& m) {
       const Match left = match(R"((\w+)_\{i\}!=(\w+)_\{j\})", m[1]);
       const Match right = match(R"((\w+)_\{i\}!=(\w+)_\{j\})", m[2]);
       if (left && right && left[1] == left[2] && right[1] == right[2] && m[3].empty()) return read_distinct(c, concat("(", left[1], "_{i},", right[1], "_{i})"));
       return read_alternatives(c, m[3].empty() ? Strings{m[1], m[2]} : Strings{m[1], m[2], m[3]});
     }},
    {R"(\$([^$=]+)=\$ ?(<C>.*)|\$([^$=]+)=(-?\d+)\$((?:,| or) .*))",
     [](Context& c, const Match& m) {
       const std::string subject = m[1] + m[3];
       std::string rest = replace_text(replace_text(m[2] + m[4] + m[5], concat("$", subject, "=$ "), ""), concat("$", subject, "="), "$");
       const Strings values = take_values(rest);
       return rest.empty() && read_values(c, subject, values);
     }},
    {R"((?:the )?lengths? of (?:each |the |both )?(?:of )?(?:strings? )?<f> (?:is|are|(does not exceed)) ?(.*))",
     [](Context& c, const Match& m) { return describe(c, m[1], has("^(equal|the same)$", m[3]) ? "of equal length" : concat("of length ", m[2], m[2].empty() ? "" : " ", m[3])); }},
    {R"((?:the )?length of (?:each|the|this)(?: given)? (?:string|word) (?:is|(does not exceed)) (.*))", [](Context& c, const Match& m) { return describe(c, the_string(c), concat("of length ", m[1], m[1].empty() ? "" : " ", m[2])); }},
    {R"((?:each|every|all)(?: of)?(?: the)? (?:characters?|letters?|symbols?)(?: (?:of|in) (?:the |each |this )?(?:string ?|grid|line)?(?:<f>)?)? (?:is|are|can be|will be) (?:one of:? )?(.+))",
     [](Context& c, const Match& m) {
       std::string rest = m[2];
       const std::string letters = take_letters(rest);
       return rest.empty() && read_letters(c, m[1].empty() ? the_string(c) : m[1], letters);
     }},
    {R"((?:(?:each|every|all|both|the|of|given|input|elements?|values?|in|sequences?|arrays?|strings?|pairs?|points?|integers?|numbers?|tuples?|triples?|<N>) )*<f>(?:'s|s)?,? ((?:is|are|consists?|contains? only|only|has|have|satisf|forms?|does|do|all|each|can be).*))",
     [](Context& c, const Match& m) { return describe(c, m[1], replace("^(?:forms?|can be) ", m[2], "")); }},
    {R"((?:it|they|which|(?:all|each|every)(?: of)?(?: the| these)?(?: given)? (?:them|elements?|values?|numbers?|integers?)(?: (?:of|in) the (?:array|sequence))?|(?:the|these|this)(?: given)? (?:array|sequence|elements|values|numbers|integers)) ((?:is|are|consists?|forms?|contains? only|only).*))",
     [](Context& c, const Match& m) { return describe(c, c.subject, replace("^forms? ", m[1], "")); }},
    {R"((?:(?:the|each|this|every|all|both|these|given|input|of) )+(?:strings?|words?) ((?:is|are|consists?|contains?|only|has|have).*))", [](Context& c, const Match& m) { return describe(c, the_string(c), m[1]); }},
    {R"((?:the )?(?:string )?<f> (?:has|contains) (at least |at most |exactly )?<n> (?:occurrences? of )?(?:the )?(?:character |letter )?<c>(?:'?s)?)", [](Context& c, const Match& m) { return read_count(c, m[1], m[4], m[2], m[3]); }},
    {R"(there (?:is|are|exists?) (at least|at most|exactly) <n> (?:pair |integer |index |cell |square )?(?:<F> )?(?:such that|with|where|satisfying) \$([^$=<>!]+)=(\d*)\$(?: ?<c>)?)", [](Context& c, const Match& m) { return read_count(c, m[3], m[4] + m[5], m[1], m[2]); }},
    {R"(there (?:is|exists) (?:an? )?(?:integer |index )?\$i\$ such that \$([^$=<>!]+)=(\d+)\$)", [](Context& c, const Match& m) { return read_count(c, m[1], m[2], "least", "1"); }},
    {R"(each of <c> and <c> (?:exists|occurs|appears) exactly once in <f>)", [](Context& c, const Match& m) { return read_count(c, m[3], m[1], "", "1") && read_count(c, m[3], m[2], "", "1"); }},
    {R"((?:(?:the|given|input|these|this|all|resulting|described|<F>) )*(?:graph|edges|roads|input|structure|\$[GT]\$)(?: given)?(?: in the input| in each test case)? (?:is|forms?|will form|represents?|describes?|makes?|constitutes?|defines?) ((?:(?:an?|and|valid|correct|simple|connected|undirected|directed|acyclic|bipartite|tree|forest|graph|weighted)(?:,? |$))+))", [](Context& c, const Match& m) { return read_graph(c, m[1]); }},
    {R"((?:there (?:are|is|will be) no|(?:(?:the|given|input) )*(?:graph|it) (?:has no|contains no|does not (?:contain|have)(?: any)?)) ((?:(?:self-loops?|loops?|(?:multiple|multi|parallel|duplicate|repeated)[ -]?edges?|cycles|and|or|nor|no)(?:,? |$))+)(?:in the (?:given )?graph)?)", [](Context& c, const Match& m) { return read_graph(c, m[1]); }},
    {R"((?:it is possible to|one can|you can) (?:reach|travel|get|go|move) (?:(?:from )?(?:any|every|each) \w+ (?:from|to) (?:any|every) other(?: \w+)?|between (?:any|every) (?:two|pair of) \w+)(?: (?:by|using|via|along)(?: traversing| using)?(?: some| the| these)? (?:roads|edges))?)",
     [](Context& c, const Match&) { return c.attempt([&] { return read_graph(c, "tree"); }) || read_graph(c, "connected"); }},
    {R"(the degree of (?:each|every) vertex(?: in the(?: given)? graph)? is at most \$?(\d+)\$?)", [](Context& c, const Match& m) { return read_graph(c, "degree<=" + m[1]); }},
    {R"((?:all|the|given|\s)*points are (?:pairwise |all )?(?:distinct|different)|no two points (?:coincide|are the same|are equal))", [](Context& c, const Match&) { return read_points(c, "distinct"); }},
    {R"(no three (?:of the |given )*points (?:are coll?inear|lie on (?:the same|a single|one|a)(?: straight)? line))", [](Context& c, const Match&) { return read_points(c, "noncollinear"); }},
};

/// Reads what stands in brackets, and gives the text without it.
std::optional<std::string> without_brackets(Context& context, const std::string& text) {
  std::string rest;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_mark = text[at] == '$' || text[at] == '`';
    const size_t close = is_mark ? text.find(text[at], at + 1) : text[at] == '(' ? bracket_end(text, at) : std::string::npos;
    if (close == std::string::npos) {
      rest += text[at];
      continue;
    }
    const std::string inside = text.substr(at + 1, close - at - 1);
    const Match formula = match("(?:for (?:all |each |every )?)?<f>", inside);
    if (is_mark) {
      rest += text.substr(at, close + 1 - at);
    } else if (!(formula && context.is_quantifier(formula[1], text)) && !read_claim(context, inside) && (formula || !read_remark(context, inside))) {
      return std::nullopt;
    }
    if (!is_mark) rest = trim(rest);
    at = close;
  }
  return trim(rest);
}

bool read_parts(Context& context, const std::string& text) {
  const std::string masked = mask_marked(text);
  for (const Match& joint : search_all(R"(; (?:and )?|,? and |, (?:where |while )?)", masked)) {
    // What follows "if" or "for" may govern both sides.
    if (has(R"(\b(?:if|when|unless|either|for (?:each|all|every|some|type)|in (?:a|the|each))\b)", masked.substr(0, joint.begin)) && joint[0][0] != ';') break;
    const auto both = [&] { return read_claim(context, text.substr(0, joint.begin)) && read_claim(context, text.substr(joint.end)); };
    if (context.attempt(both)) return true;
  }
  return false;
}

}  // namespace

bool read_claim(Context& context, const std::string& text) {
  if (--context.budget < 0) return false;
  std::string claim = text;
  consume(R"((?:(?:and|also|additionally|in addition|moreover|furthermore|besides|here|where|note(?: that)?|please note that|it is (?:also |additionally )?(?:guaranteed|given)(?: that)?|we guarantee that|you (?:can|may) assume that|(?:there is )?(?:an )?additional constraints?(?: on| of| in| for)?(?: the)?(?: input| problem)?(?: data)?(?: is that)?|the following constraint is satisfied|that)[,:]? )*)", claim);
  claim = replace("(?:,? and|[,;:])$|,? inclusive\\b", claim, "");
  return context.attempt([&] {
    const auto bare = without_brackets(context, claim);
    if (!bare) return false;
    const auto is_read = [&](const Phrase& phrase) {
      const Match words = match(phrase.pattern, *bare);
      return words && context.attempt([&] { return phrase.read(context, words); });
    };
    return bare->empty() || std::any_of(std::begin(kPhrases), std::end(kPhrases), is_read) || read_parts(context, *bare);
  });
}

}  // namespace lockstep::draft
