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

/// The operations that words such as "of the first kind" or "type 1 and 2" name.
std::vector<int> operations_named(const Context& context, const std::string& words) {
  constexpr std::string_view kOrdinals[] = {"first", "second", "third", "fourth", "fifth"};
  std::vector<int> all;
  for (int node = 0; node < static_cast<int>(context.layout.nodes.size()); ++node) {
    if (!context.layout.nodes[node].label.empty()) all.push_back(node);
  }
  std::vector<int> named;
  for (const Match& word : search_all(R"(\b(?:\d|first|second|third|fourth|fifth)\b)", words)) {
    const size_t place =
        std::find(std::begin(kOrdinals), std::end(kOrdinals), word[0]) - std::begin(kOrdinals);
    const auto tagged = std::find_if(all.begin(), all.end(), [&](int node) {
      return context.name(context.layout.nodes[node].items[0]) == word[0];
    });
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

bool read_count(Context& context, const std::string& subject, const std::string& value,
                const std::string& how, const std::string& number) {
  const std::vector<Target> targets = context.targets_in(subject);
  if (targets.size() != 1 || !context.premise.empty() || (!is_integer(value) && value.size() != 1) ||
      has(R"(["\\])", value))
    return false;
  const Item& item = context.layout.items[targets[0].item];
  const auto limit =
      context.layout.count_of(formula_of_number(number), context.layout.nodes[item.line].parent);
  const int rows = context.layout.rows_of(targets[0].item);
  if (!limit || (!item.is_text && !is_integer(value)) || (rows == kNone && !item.is_text && !item.is_array()))
    return false;
  const char* relation = has("least", how) ? " >= " : has("most", how) ? " <= " : " == ";
  return context.add(rows == kNone ? item.line : rows,
                     concat("count(", item.name, ", ", item.is_text ? concat("\"", value, "\"") : value, ")",
                            relation, *limit));
}

/// The two coordinates of the one repeat of points.
bool read_points(Context& context, const std::string& keyword) {
  std::vector<int> lines;
  for (int node = 0; node < static_cast<int>(context.layout.nodes.size()); ++node) {
    const auto& items = context.layout.nodes[node].items;
    const bool is_meant = context.line == kNone || context.line == node;
    if (is_meant && items.size() >= 2 && context.layout.rows_of(items[0]) != kNone &&
        (items.size() == 2 || has("(?i)^x", context.name(items[0]))))
      lines.push_back(node);
  }
  if (lines.size() != 1 || !context.premise.empty()) return false;
  const auto& items = context.layout.nodes[lines[0]].items;
  return context.add(context.layout.repeat_of(lines[0]),
                     concat(keyword, " (", context.name(items[0]), ", ", context.name(items[1]), ")"));
}

constexpr Phrase kPhrases[] = {
    {"<f>(?: holds| is satisfied)?", [](Context& c, const Match& m) { return read_formula(c, m[1]); }},
    {"(?:all|every|each)(?: of)?(?: the)?(?: given| input| other)* "
     "?(?:values?|numbers?|inputs?|elements)?(?: (?:given )?in(?: the)? input)?(?: except(?: for)? <F>| "
     "other than <F>)? (?:are|is)(?: all| an)? integers?",
     restricts_nothing},
    {"all(?: the)? coordinates(?: in the input)? are integers", restricts_nothing},
    {R"(.*\b(?:32|64)\$?[ -]bit\b.*(?:type|integer).*)",
     [](Context&, const Match& m) { return has("not fit|overflow|should use|must use", m[0]); }},
    {R"(there (?:is|are) no (?:additional )?(?:limit|bound|constraint|restriction)s? (?:on|for) .*|the sum of <F>[a-z ]* is not (?:bounded|limited))",
     restricts_nothing},
    {R"((?:it is (?:possible|acceptable|allowed) (?:that|for)|[a-z -]*\b(?:may|might|can) (?:be (?:equal|the same|repeated|disconnected|negative|zero)|coincide|(?:have|contain) (?:self-loops|multiple|duplicate|leading))|there (?:may|might|can) be|[a-z ]* (?:not necessarily|does not have to be)|leading zeroe?s are allowed)\b[a-z ,-]*)",
     [](Context&, const Match& m) {
       return !has(R"(\b(?:but|only|at most|at least|no|any|every|each)\b)", m[0]);
     }},
    {R"((?:there is )?an? (?:empty|blank) line (?:is written )?(?:before|in front of|between) (?:each |every |the )?<TEST>s?|before each <TEST>,? there is an? (?:empty|blank) line)",
     restricts_nothing},
    {R"(see (?:the )?(?:samples?|examples?|notes?)\b.*)", restricts_nothing},
    {"(?:the )?input (?:consists (?:only )?of|values are(?: all)?) integers", restricts_nothing},
    {".*\\b(?:sums?|total)\\b.*", [](Context& c, const Match& m) { return read_sums(c, m[0]); }},
    {R"((?:if|when|whenever|for|for all|for each|for every|for any)(?: integers?| pairs?)?(?: <F> (?:such that|with|where|satisfying))? <f>(?:,? then|,|:)? (.+))",
     [](Context& c, const Match& m) { return read_under(c, m[1], m[2]); }},
    {R"((.+?),? (?:if|when|whenever|for|for all|for each|for every|for any)(?: integers?| pairs?)?(?: <F> (?:such that|with|where|satisfying))? <f>)",
     [](Context& c, const Match& m) { return read_under(c, m[2], m[1]); }},
    {R"((.+?),? for (?:all|each|every|any)(?: valid)? (?:\$[ij](?:,j)?\$|<QUERY>|<TEST>s?))",
     [](Context& c, const Match& m) { return read_claim(c, m[1]); }},
    {R"((?:for|in) (?:all|each|every|any) (?:\$[ij](?:,j)?\$|<QUERY>|<TEST>s?),? (<F>.*))",
     [](Context& c, const Match& m) { return read_claim(c, m[1]); }},
    {R"((.+?),? in (?:all|each|every) (?:<QUERY>|<TEST>s?))",
     [](Context& c, const Match& m) { return read_claim(c, m[1]); }},
    {R"((?:for|in|if) ((?:[a-z -]|\d|\$\d(?:,\d)*\$|\$[iq]\$)*(?:<QUERY>)(?:[a-z -]|\d|\$\d(?:,\d)*\$)*)[,:] (.+))",
     [](Context& c, const Match& m) {
       return has("type|kind|form", m[1]) && !has(R"(\b(?:not|last|after|before)\b)", m[1]) &&
              read_for_operations(c, m[1], m[2]);
     }},
    {R"((<F>),? (?:for|in) ((?:[a-z -]|\d|\$\d(?:,\d)*\$)*(?:<QUERY>)(?:[a-z -]|\d|\$\d(?:,\d)*\$)*))",
     [](Context& c, const Match& m) { return read_for_operations(c, m[2], m[1]); }},
    {R"((?:there (?:is|exists|will be) (?:at least one|an?)|(?:the input (?:contains|has) )?at least one(?: of the)?) ((?:type[ -]\S+ |\w+[ -]type )?<QUERY>(?: is| will be| has)?(?: of| in| with)?(?: the)?(?: \w+ (?:type|kind|format|form)| (?:type|format|form) (?:<N>|`\d[^`]*`))?)(?: is given| exists)?)",
     [](Context& c, const Match& m) {
       const auto named = operations_named(c, m[1]);
       return named.size() == 1 && c.add(c.layout.nodes[named[0]].parent,
                                         concat("count(", c.layout.nodes[named[0]].label, ") >= 1"));
     }},
    {R"(<f>,? and \$\((\w+)_\{i\},(\w+)_\{i\}\)!=\((\w+)_\{j\},(\w+)_\{j\}\)\$)",
     [](Context& c, const Match& m) {
       return m[2] == m[5] && m[3] == m[4] &&
              m[1] == concat("(", m[2], "_{i},", m[3], "_{i})!=(", m[2], "_{j},", m[3], "_{j})") &&
              read_graph(c, "undirected multiple edges");
     }},
    {R"(\$([^$=!]+)(!?)=\$ ?<c>|<f> is (not )?<c>)",
     [](Context& c, const Match& m) {
       return read_cell(c, m[1] + m[4], m[3] + m[6], m[2].empty() && m[5].empty());
     }},
    {R"(the first (?:character|letter) (?:of|in) (?:the (?:string|line) ?)?(?:<f>)? (?:is|equals(?: to)?) (not )?<c>)",
     [](Context& c, const Match& m) {
       return read_cell(c, (m[1].empty() ? c.the_string() : m[1]) + "_{1}", m[3], m[2].empty());
     }},
    {R"((.+),? and so is <f>)",
     [](Context& c, const Match& m) {
       return read_claim(c, m[1]) &&
              read_claim(c, replace("^<F>", m[1], "").insert(0, concat("$", m[2], "$")));
     }},
    {R"((?:either )?<f>,? or <f>(?:,? or <f>)?)",
     [](Context& c, const Match& m) {
       const Match left = match(R"((\w+)_\{i\}!=(\w+)_\{j\})", m[1]);
       const Match right = match(R"((\w+)_\{i\}!=(\w+)_\{j\})", m[2]);
       if (left && right && left[1] == left[2] && right[1] == right[2] && m[3].empty())
         return read_distinct(c, concat("(", left[1], "_{i},", right[1], "_{i})"));
       return read_alternatives(c, m[3].empty() ? Strings{m[1], m[2]} : Strings{m[1], m[2], m[3]});
     }},
    {R"(\$([^$=]+)=\$ ?(<C>.*)|\$([^$=]+)=(-?\d+)\$((?:,| or) .*))",
     [](Context& c, const Match& m) {
       const std::string subject = m[1] + m[3];
       std::string rest = replace_text(replace_text(m[2] + m[4] + m[5], concat("$", subject, "=$ "), ""),
                                       concat("$", subject, "="), "$");
       const Strings values = take_values(rest);
       return rest.empty() && read_values(c, subject, values);
     }},
    {R"((?:the )?lengths? of (?:each |the |both )?(?:of )?(?:strings? )?<f> (?:is|are|(does not exceed)) ?(.*))",
     [](Context& c, const Match& m) {
       return describe(c, m[1],
                       has("^(equal|the same)$", m[3])
                           ? "of equal length"
                           : concat("of length ", m[2], m[2].empty() ? "" : " ", m[3]));
     }},
    {R"((?:the )?length of (?:each|the|this)(?: given)? (?:string|word) (?:is|(does not exceed)) (.*))",
     [](Context& c, const Match& m) {
       return describe(c, c.the_string(), concat("of length ", m[1], m[1].empty() ? "" : " ", m[2]));
     }},
    {R"((?:each|every|all)(?: of)?(?: the| these)? (?:characters?|letters?|symbols?)(?: (?:of|in) (?:the |each |this )?(?:string ?|grid|line|matrix|table)?(?:<f>)?)? (?:is|are|(?:can|could|will)(?: only| either)* be) (?:one of:? )?(.+))",
     [](Context& c, const Match& m) {
       std::string rest = m[2];
       const std::string letters = take_letters(rest);
       return (rest.empty() ||
               (has("^(?: --|, (?:denoting|representing|where|meaning)) ", rest) && read_remark(c, rest))) &&
              read_letters(c, m[1].empty() ? c.the_string() : m[1], letters);
     }},
    {R"((?:(?:each|every|all|both|the|of|given|input|its|elements?|values?|in|sequences?|arrays?|strings?|pairs?|points?|integers?|numbers?|tuples?|triples?|<N>) )*<f>(?:'s|s)?,? ((?:is|are|consists?|contains? only|only|has|have|satisf|forms?|does|do|all|each|can be|will be).*))",
     [](Context& c, const Match& m) {
       // "All a_i and b_i are distinct" is about every row at once.
       const auto targets = c.targets_in(m[1]);
       if (has(R"(\ball\b.*(?:distinct|different|unique))", m[0]) && targets.size() > 1 &&
           !m[1].starts_with('(') && c.rank(targets[0].item) > 0)
         return false;
       return describe(c, m[1], replace("^(?:forms?|can be|will be) ", m[2], ""));
     }},
    {R"((?:the )?(?:array |string )?<f> is a (?:permutation|rearrangement) of (?:the )?(?:array |string )?\$([A-Za-z])\$)",
     [](Context& c, const Match& m) {
       const auto copy = c.targets_in(m[1]);
       const auto source = c.targets_in(m[2]);
       return copy.size() == 1 && source.size() == 1 &&
              c.add(c.line_of(copy[0].item),
                    concat(c.name(copy[0].item), " == shuffled(", c.name(source[0].item), ")"));
     }},
    {R"((?:it|they|which|(?:all|each|every)(?: of)?(?: the| these)?(?: given)? (?:them|elements?|values?|numbers?|integers?)(?: (?:of|in) the (?:array|sequence))?|all (?:positions|coordinates)|(?:the|these|this|its)(?: given)? (?:array|sequence|elements|values|numbers|integers)) ((?:is|are|consists?|forms?|contains? only|only).*))",
     [](Context& c, const Match& m) {
       return describe(c, has("^(?:it|they|which) ", m[0]) ? c.subject : c.the_array(),
                       replace("^forms? ", m[1], ""));
     }},
    {R"((?:(?:the|each|this|every|all|both|these|given|input|of) )+(?:strings?|words?) ((?:is|are|consists?|contains?|only|has|have).*))",
     [](Context& c, const Match& m) { return describe(c, c.the_string(), m[1]); }},
    {R"((?:the )?(?:string )?<f> (?:has|contains?) (at least |at most |exactly )?<n> (?:occurrences? of )?(?:the )?(?:character |letter )?<c>(?:'?s)?)",
     [](Context& c, const Match& m) { return read_count(c, m[1], m[4], m[2], m[3]); }},
    {R"(there (?:is|are|exists?) (at least|at most|exactly) <n> (?:pair |integer |index |cell |square )?(?:<F> )?(?:such that|with|where|satisfying) \$([^$=<>!]+)=(\d*)\$(?: ?<c>)?)",
     [](Context& c, const Match& m) { return read_count(c, m[3], m[4] + m[5], m[1], m[2]); }},
    {R"(there (?:is|exists) (?:an? )?(?:integer |index )?\$i\$ such that \$([^$=<>!]+)=(\d+)\$)",
     [](Context& c, const Match& m) { return read_count(c, m[1], m[2], "least", "1"); }},
    {R"((?:there (?:is|are)|(?:the|this) (?:string|grid) contains) (at least|at most|exactly) <n> (?:character |letter )?<c>(?: character)?(?: in the (?:string|grid|table)(?: <F>)?)?)",
     [](Context& c, const Match& m) { return read_count(c, c.the_string(), m[3], m[1], m[2]); }},
    {R"((?:each|every) (?:integer|number|value)(?: <F>)? (?:from|between) <n> (?:to|and) <n> (?:occurs|appears|is contained) (exactly|at most|at least) (once|twice)(?: in (?:the (?:array|sequence) ?)?(?:<f>)?)?)",
     [](Context& c, const Match& m) {
       const auto array = c.targets_in(m[5].empty() ? c.the_array() : m[5]);
       if (array.size() != 1 || !c.layout.items[array[0].item].is_array() || c.rank(array[0].item) > 1 ||
           m[3] != "exactly")
         return false;
       const std::string& name = c.name(array[0].item);
       const int line = c.line_of(array[0].item);
       return read_formula(c, concat(formula_of_number(m[1]), "<=", c.layout.items[array[0].item].base,
                                     "<=", formula_of_number(m[2]))) &&
              c.add(line, "onto " + name) &&
              c.add(line, m[4] == "once" ? "distinct " + name : concat("multiplicity(", name, ") == 2"));
     }},
    {R"(for (?:each|every)(?: integer)? \$1<=i<=(\w)\$,? there (?:is|exists)(?: an integer)? \$1<=j<=\w\$ such that \$(\w)_\{j\}=i\$)",
     [](Context& c, const Match& m) {
       const auto values = c.targets_in(m[2]);
       if (values.size() != 1 || c.rank(values[0].item) != 1 ||
           !read_formula(c, concat("1<=", m[2], "_{i}<=", m[1])))
         return false;
       const int item = values[0].item;
       return c.add(c.layout.items[item].is_array() ? c.line_of(item) : c.layout.rows_of(item),
                    "onto " + c.name(item));
     }},
    {R"(each of <c> and <c> (?:exists|occurs|appears) exactly once in <f>)",
     [](Context& c, const Match& m) {
       return read_count(c, m[3], m[1], "", "1") && read_count(c, m[3], m[2], "", "1");
     }},
    {R"((?:(?:the|given|input|these|this|all|resulting|described|each|<F>) )*(?:graph|edges|roads|input|structure|<TEST>|\$[GT]\$)(?: given)?(?: in the input| in each test case)? (?:is|forms?|will form|represents?|describes?|makes?|constitutes?|defines?|contains) ((?:(?:an?|and|valid|correct|simple|connected|undirected|directed|acyclic|bipartite|tree|forest|graph|weighted|dag)(?:,? |$))+))",
     [](Context& c, const Match& m) { return read_graph(c, replace_text(m[1], "dag", "acyclic")); }},
    {R"((?:there (?:are|is|will be) no|(?:(?:(?:the|given|input) )*(?:graph|it|input) )?(?:ha(?:s|ve) no|contains no|does not (?:contain|have)(?: any)?)) ((?:(?:self-loops?|loops?|(?:multiple|multi|parallel|duplicate|repeated)[ -]?(?:edges?|roads|wires)|cycles|and|or|nor|no)(?:,? |$))+)(?:in the (?:given )?graph|between the same vertices)?)",
     [](Context& c, const Match& m) { return read_graph(c, m[1]); }},
    {R"(there (?:is|exists) (?:at most|no more than) one (?:direct )?\w+ (?:between|connecting) (?:any|each|every) (?:two|pair of) \w+|(?:there are )?no two \w+ (?:connect(?:ing)?|share|have) the same (?:pair of \w+|endpoints)|(?:each|every|any) pair of \w+ is connected by (?:at most|no more than) one \w+|no edge(?: <F>)? appears(?: in the input)? (?:more than once|twice))",
     [](Context& c, const Match& m) {
       return read_graph(c, has("between|pair", m[0]) && c.is_directed ? "unclear" : "multiple edges");
     }},
    {R"((?:there is )?no \w+ connect(?:s|ing) an? \w+ (?:to|with) itself)",
     [](Context& c, const Match&) { return read_graph(c, "loops"); }},
    {R"((?:it is possible to|one can|you can) (?:reach|travel|get|go|move) (?:(?:from )?(?:any|every|each) \w+ (?:starting )?(?:from|to) (?:any|every) other(?: \w+)?|between (?:any|every) (?:two|pair of) \w+)(?: (?:by|using|via|along)(?: traversing| using| moving(?: only)? along)?(?: some| the| these)? (?:roads|edges|streets))?)",
     [](Context& c, const Match&) {
       return c.attempt([&] { return read_graph(c, "tree"); }) || read_graph(c, "connected");
     }},
    {R"(the degree of (?:each|every) vertex(?: in the(?: given)? graph)? is at most \$?(\d+)\$?)",
     [](Context& c, const Match& m) { return read_graph(c, "degree<=" + m[1]); }},
    {R"((?:all|the|given|<F>|\s)*points (?:have|are) (?:pairwise |all )?(?:distinct|different)(?: coordinates)?|no two points (?:coincide|are the same|are equal))",
     [](Context& c, const Match&) { return read_points(c, "distinct"); }},
    {R"(no three (?:of the |given )*points (?:are coll?inear|lie on (?:the same|a single|one|a)(?: straight)? line))",
     [](Context& c, const Match&) { return read_points(c, "noncollinear"); }},
};

/// What stands in brackets is a claim, or words about the subject, or a remark.
bool read_aside(Context& context, const std::string& inside, bool is_formula) {
  if (has("^(?:and only|inclusive|inclusively)$", inside) || read_claim(context, inside)) return true;
  if (context.attempt([&] { return describe(context, context.subject, inside); })) return true;
  return !is_formula && read_remark(context, inside);
}

/// Reads what stands in brackets, and gives the text without it.
std::optional<std::string> without_brackets(Context& context, const std::string& text) {
  std::string rest;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_mark = text[at] == '$' || text[at] == '`';
    const size_t close = is_mark           ? text.find(text[at], at + 1)
                         : text[at] == '(' ? bracket_end(text, at)
                                           : std::string::npos;
    if (close == std::string::npos) {
      rest += text[at];
      continue;
    }
    const std::string inside = text.substr(at + 1, close - at - 1);
    const Match formula = match("(?:for (?:all |each |every )?)?<f>", inside);
    if (is_mark) {
      rest += text.substr(at, close + 1 - at);
    } else if (!(formula && context.is_quantifier(formula[1], text)) &&
               !read_aside(context, inside, formula.operator bool())) {
      return std::nullopt;
    }
    if (!is_mark) rest = trim(rest);
    at = close;
  }
  return trim(rest);
}

bool read_parts(Context& context, const std::string& text) {
  const std::string masked = mask_marked(text);
  // What follows "that is" says the same again, so either side will do.
  if (const Match again = search(R"([,:]? (?:that is|i\. ?e\.|in other words)[,:]? |: )", masked)) {
    const std::string first = text.substr(0, again.begin);
    const std::string second = text.substr(again.end);
    if (again[0] == ": ") return read_claim(context, first) && read_claim(context, second);
    return read_claim(context, second) || read_claim(context, first);
  }
  for (const Match& joint : search_all(R"(; (?:and )?|,? and |, (?:where |while )?)", masked)) {
    // What follows "if" or "for" may govern both sides.
    if (has(R"(\b(?:if|when|unless|either|for (?:each|all|every|some|type)|in (?:a|the|each))\b)",
            masked.substr(0, joint.begin)) &&
        joint[0][0] != ';')
      break;
    std::string second = text.substr(joint.end);
    // "$s$ is not empty and consists of digits" has one subject.
    const Match first = search("^(?:(?:each|the|string) )*<F>", text);
    if (first && has("^(?:is|are|consists?|has) ", second)) second = concat(first[0], " ", second);
    const auto both = [&] {
      return read_claim(context, text.substr(0, joint.begin)) && read_claim(context, second);
    };
    if (context.attempt(both)) return true;
  }
  return false;
}

}  // namespace

bool read_claim(Context& context, const std::string& text) {
  if (--context.budget < 0) return false;
  std::string claim = text;
  consume(
      R"((?:(?:and|also|additionally|in addition|moreover|furthermore|besides|here|where|note(?: that)?|(?:please|do) note,?(?: that)?|(?:it is|you are) (?:also |additionally )?(?:guaranteed|given|known)(?: that)?|(?:for|in) (?:each|every) <TEST>|as an additional constraint|we guarantee that|you (?:can|may) assume that|(?:there is )?(?:an )?additional constraints?(?: on| of| in| for)?(?: the)?(?: input| problem)?(?: data)?(?: is that)?|the following constraint is satisfied|that)[,:]? )*)",
      claim);
  claim = replace(R"( (?:is|are) (?:also )?guaranteed to be )", claim, " is ");
  claim = replace(R"( (?:is|are) (?:also )?guaranteed to | is guaranteed$)", claim, " ");
  claim = replace(R"(\bif \((<F>)\))", claim, R"(if \1)");
  claim = trim(replace(R"(,? where \$\|\w\|\$ (?:is|denotes) the length of [a-z ]*<F>)", claim, ""));
  claim = replace("(?:,? and|[,;:])$|,? inclusive\\b", claim, "");
  return context.attempt([&] {
    const auto bare = without_brackets(context, claim);
    if (!bare) return false;
    const auto is_read = [&](const Phrase& phrase) {
      const Match words = match(phrase.pattern, *bare);
      return words && context.attempt([&] { return phrase.read(context, words); });
    };
    return bare->empty() || std::any_of(std::begin(kPhrases), std::end(kPhrases), is_read) ||
           read_parts(context, *bare);
  });
}

}  // namespace lockstep::draft
