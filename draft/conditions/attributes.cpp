// Words that describe a subject: "a string", "of length n", "consisting of digits", "pairwise distinct".
#include <algorithm>

#include "draft/conditions/context.hpp"

namespace lockstep::draft {
namespace {

struct Described {
  Context& context;
  const std::string& subject;
  std::string& rest;  ///< what follows the attribute
  const Match& words;

  std::string number(size_t group) const { return formula_of_number(words[group]); }
  std::vector<Target> targets() const { return context.targets_in(subject); }

  /// Reads `before subject after` for each name in the subject.
  bool compare(const std::string& before, const std::string& after) const {
    const std::string names = replace(R"(^\((.*)\)$)", context.collapse(subject), R"(\1)");
    if (!has(R"(\|$)", before)) return read_formula(context, concat(before, names, after));
    const Strings each = split_outside(names, ',');
    return std::all_of(each.begin(), each.end(), [&](const std::string& name) {
      return read_formula(context, concat(before, name, after));
    });
  }

  /// Adds `before name after` on each target's line.
  bool state(const std::string& before, const std::string& after, bool gives_type = false) const {
    const auto all = targets();
    for (const Target& target : all) {
      context.add(context.line_of(target.item), concat(before, context.name(target.item), after),
                  gives_type ? target.item : kNone);
    }
    return !all.empty() && context.premise.empty();
  }

  bool mark_text() const {
    const auto all = targets();
    for (const Target& target : all) context.layout.items[target.item].is_text = true;
    return !all.empty();
  }

  /// Of strings. An array's length is the layout's business.
  bool length(const std::string& before, const std::string& after) const {
    const auto all = targets();
    const auto is_counted = [&](const Target& target) {
      const Item& item = context.layout.items[target.item];
      return !item.is_text && before.empty() && concat("=", item.span.last) == after;
    };
    if (!all.empty() && std::all_of(all.begin(), all.end(), is_counted)) return true;
    for (const Target& target : all) {
      if (context.layout.items[target.item].is_array() && !context.layout.items[target.item].is_text)
        return false;
    }
    return mark_text() && compare(before + "|", "|" + after);
  }

  bool one_letter(const std::string& letters) const {
    const auto all = targets();
    if (all.empty() || letters.empty()) return false;
    if (all[0].is_letter || context.layout.items[all[0].item].is_glued)
      return read_letters(context, subject, letters);
    if (!context.layout.items[all[0].item].is_text && is_integer(letters)) {
      return compare(letters.substr(0, 1) + "<=", "<=" + letters.substr(letters.size() - 1));
    }
    return read_letters(context, subject, letters) && state("|", "| == 1");
  }

  bool permutation(const std::string& first, const std::string& last) const {
    const auto all = targets();
    return !all.empty() && std::all_of(all.begin(), all.end(), [&](const Target& target) {
      const Item& item = context.layout.items[target.item];
      const int rows = context.layout.rows_of(target.item);
      if (item.is_text || (!item.is_array() && rows == kNone)) return false;
      const std::string each =
          item.suffix.empty() ? item.base + "_{i}" : concat(item.base, "_{", item.suffix, ",i}");
      if (!last.empty() && !read_formula(context, concat(first, "<=", each, "<=", last))) return false;
      return context.add(item.is_array() ? item.line : rows, "permutation " + item.name);
    });
  }
};

struct Attribute {
  const char* pattern;
  bool (*read)(const Described&);
};

bool says_nothing(const Described&) { return true; }

constexpr Attribute kAttributes[] = {
    {R"((?:of |with |has |have |having |whose )(?:an? |the )?(?:lengths?|size)(?: is| are| of)? (?:between|from|at least) <n> (?:and at most|and|to) <n>)",
     [](const Described& d) { return d.length(d.number(1) + "<=", "<=" + d.number(2)); }},
    {R"(of lengths? <n> to <n>)",
     [](const Described& d) { return d.length(d.number(1) + "<=", "<=" + d.number(2)); }},
    {R"((?:of |with |has |have |having |whose )(?:an? |the )?(?:lengths?|size)(?: is| are| of)? (?:at most|(?:not|no) (?:more|greater) than|not exceeding|does not exceed|up to) <n>)",
     [](const Described& d) { return d.length("", "<=" + d.number(1)); }},
    {R"((?:of |with |has |have |having |whose )(?:an? |the )?(?:lengths?|size)(?: is| are| of)? at least <n>)",
     [](const Described& d) { return d.length(d.number(1) + "<=", ""); }},
    {R"((?:(?:of |with |has |have |having |whose )(?:an? |the )?(?:same )?(?:lengths?|size)(?: is| are| of)? (?:exactly )?|length-)<n>(?: each)?)",
     [](const Described& d) {
       return has_relation(d.number(1)) ? read_formula(d.context, d.number(1))
                                        : d.length("", "=" + d.number(1));
     }},
    {R"((?:of|with|has|have) (?:the same|equal) lengths?)",
     [](const Described& d) {
       const Strings names = split_outside(d.subject, ',');
       return names.size() == 2 && d.mark_text() &&
              read_formula(d.context, concat("|", names[0], "|=|", names[1], "|"));
     }},
    {R"((?:consist(?:s|ing)? of|contain(?:s|ing)?|of|with) (exactly |at most |no more than |not more than )?<n> ((?:lower|upper|capital|small|english|latin|digits|letters|characters|symbols).*))",
     [](const Described& d) {
       d.rest = d.words[3];
       const std::string letters = take_letters(d.rest);
       if (letters.empty() && !consume("characters|symbols|letters", d.rest)) return false;
       const bool is_exact = d.words[1].empty() || d.words[1] == "exactly ";
       return d.length("", (is_exact ? "=" : "<=") + d.number(2)) &&
              (letters.empty() || read_letters(d.context, d.subject, letters));
     }},
    {R"((?:only |all )?(?:(?:consist(?:s|ing)?|comprising)(?: only| solely| entirely)? (?:of|from|only)|contain(?:s|ing)? only|only contain(?:s|ing)?|(?:composed|made up|made|comprised)(?: only)? of|of) )",
     [](const Described& d) { return read_letters(d.context, d.subject, take_letters(d.rest)); }},
    {R"((?:where )?(?:each|every|all)(?: of which| of them| (?:of its )?(?:characters?|symbols?|letters?)(?: of which)?)? (?:is|are|being|can be|equal to) (?:one of )?)",
     [](const Described& d) {
       const auto all = d.targets();
       if (!all.empty() && !d.context.layout.items[all[0].item].is_text)
         return read_values(d.context, d.subject, take_values(d.rest));
       return read_letters(d.context, d.subject, take_letters(d.rest));
     }},
    {R"((?:binary|\$01\$|01)[ -](?:strings?|characters))",
     [](const Described& d) { return read_letters(d.context, d.subject, "01"); }},
    {R"(binary(?: array| sequence| integers?| numbers|$))",
     [](const Described& d) {
       return read_values(d.context, d.subject, {"0", "1"});
     }},
    {R"((?:regular|balanced|correct|valid) (?:bracket|parenthes[ie]s) (?:sequence|string)s?)",
     [](const Described& d) { return read_letters(d.context, d.subject, "()") && d.state("balanced ", ""); }},
    {R"((?:bracket|parenthes[ie]s) (?:sequence|string)s?)",
     [](const Described& d) { return read_letters(d.context, d.subject, "()"); }},
    {R"((?:strings?|words?)\b)", [](const Described& d) { return d.mark_text(); }},
    {R"((?:between|from|in the range(?: from)?|at least) <n> (?:and at most|and|to|through) <n>)",
     [](const Described& d) { return d.compare(d.number(1) + "<=", "<=" + d.number(2)); }},
    {R"((?:at most|(?:not|no) (?:more|greater|larger) than|not exceeding|do(?:es)? not exceed|less than or equal to) <n>)",
     [](const Described& d) { return d.compare("", "<=" + d.number(1)); }},
    {R"((?:at least|(?:not|no) (?:less|smaller) than|greater than or equal to) <n>)",
     [](const Described& d) { return d.compare(d.number(1) + "<=", ""); }},
    {R"((?:strictly )?(?:less|smaller) than <n>)",
     [](const Described& d) { return d.compare("", "<" + d.number(1)); }},
    {R"((?:strictly )?(?:greater|larger) than <n>)",
     [](const Described& d) { return d.compare(d.number(1) + "<", ""); }},
    {R"((?:satisfying|satisf(?:y|ies)|such that|where|with) <f>)",
     [](const Described& d) { return read_formula(d.context, d.words[1]); }},
    {R"((?:consist(?:s|ing)(?: only)? of|comprising only of) the first <f> (?:lowercase )?(?:english |latin )?(?:letters|alphabets)(?: of the (?:english |latin )?alphabet)?(?: only)?)",
     [](const Described& d) {
       const auto all = d.targets();
       const auto count = all.size() == 1
                              ? d.context.layout.count_of(
                                    d.words[1], d.context.layout.nodes[d.context.line_of(all[0].item)].parent)
                              : std::nullopt;
       return count && has("lowercase", d.words[0]) &&
              read_letters(d.context, d.subject, "abcdefghijklmnopqrstuvwxyz") &&
              d.state("max(", ") - \"a\" < " + *count);
     }},
    {R"(positive\b)", [](const Described& d) { return d.compare("1<=", ""); }},
    {R"(non-negative\b)", [](const Described& d) { return d.compare("0<=", ""); }},
    {R"(non-zero\b)", [](const Described& d) { return d.compare("", "!=0"); }},
    {R"(even\b)", [](const Described& d) { return d.state("", " % 2 == 0"); }},
    {R"(odd\b)", [](const Described& d) { return d.state("", " % 2 == 1"); }},
    {R"(primes?\b)", [](const Described& d) { return d.state("prime ", ""); }},
    {R"(coprime|relatively prime)",
     [](const Described& d) { return read_formula(d.context, concat("gcd(", d.subject, ")=1")); }},
    {R"((not )?(?:(?:a )?multiples? of|divisible by) <n>)",
     [](const Described& d) {
       return d.compare("(", concat(")%(", d.number(2), d.words[1].empty() ? ")=0" : ")!=0"));
     }},
    {R"((?:a )?power of (?:two|\$2\$|2))", [](const Described& d) { return d.state("popcount(", ") == 1"); }},
    {R"((?:(?:pairwise|mutually) )?(?:distinct|different|unique)(?: from each other| from one another)?)",
     [](const Described& d) { return read_distinct(d.context, d.subject); }},
    {R"((?:(?:sorted|given|listed|provided) )?(?:in )?(?:a |the )?(non-decreasing|non-increasing|strictly increasing|strictly decreasing)(?: order)?)",
     [](const Described& d) {
       return read_order(d.context, d.subject, replace("-|strictly ", d.words[1], ""));
     }},
    {R"(permutations? of (?:the )?(?:integers |numbers )?(?:\$[({]?(\d),(?:\d,)*\.\.\.,?([^$(){}]+)[)}]?\$|(?:from )?\$?(\d)\$? (?:to|through) <f>))",
     [](const Described& d) { return d.permutation(d.words[1] + d.words[3], d.words[2] + d.words[4]); }},
    {R"(permutations?(?: of (?:length|size) <F>)?(?:$|,| --))",
     [](const Described& d) { return d.permutation("", ""); }},
    {R"((?:with|has|have|given with|given to|representable using) (?:at most |exactly |up to |no more than )?<n> (?:decimal places|decimal digits|digits after the decimal point)(?: in input)?)",
     [](const Described& d) {
       return is_integer(d.number(1)) && d.state("", concat(" with ", d.number(1), " decimals"), true);
     }},
    {R"((?:one of(?: the(?: following)?(?: characters| strings)?)?:? )?((?:either |equal to )?[`$\d-].*))",
     [](const Described& d) {
       d.rest = d.words[1];
       const Strings values = take_values(d.rest);
       return values.size() > 1 && read_values(d.context, d.subject, values);
     }},
    {R"((?:lower|upper|capital|small|digit|english|latin|either|`).*)",
     [](const Described& d) {
       d.rest = d.words[0];
       const std::string letters = take_letters(d.rest);
       return letters.size() > 1 && d.one_letter(letters);
     }},
    {R"((?:without|with no|does not have|has no) leading zeroe?s)",
     [](const Described& d) {
       return !d.targets().empty() && !d.context.layout.items[d.targets()[0].item].is_text;
     }},
    {R"((?:integers?|numbers?|non-empty|real|arrays?|sequences?|space[- ]separated|whole|separated by (?:a |single )*spaces?|without spaces|inclusive|respectively|values)\b)",
     says_nothing},
};

}  // namespace

bool read_attributes(Context& context, const std::string& subject, std::string& text) {
  for (bool is_first = true;; is_first = false) {
    std::string start = text;
    consume(R"((?:[ ,]|(?:and|an?|all|both|also|always|is|are|which|that|single|each is|each)\b )*)", start);
    if (start.empty()) text.clear();
    const auto reads = [&](const Attribute& attribute, const std::string& from) {
      std::string rest = from;
      const Match words = consume(attribute.pattern, rest);
      if (!words || !context.attempt([&] { return attribute.read({context, subject, rest, words}); }))
        return false;
      text = rest;
      return true;
    };
    const std::string whole = replace("^[ ,]*(?:and )?", text, "");
    const auto is_read = [&](const Attribute& attribute) {
      return reads(attribute, start) || (whole != start && reads(attribute, whole));
    };
    if (text.empty() || --context.budget < 0 ||
        std::none_of(std::begin(kAttributes), std::end(kAttributes), is_read))
      return !is_first || text.empty();
  }
}

}  // namespace lockstep::draft
