// Lists of values and of characters.
#include "draft/conditions/letters.hpp"

#include <algorithm>

#include "draft/conditions/context.hpp"

namespace lockstep::draft {
namespace {

struct Alphabet {
  const char* pattern;
  std::string_view ranges;  ///< the first and the last character of each
};

constexpr Alphabet kAlphabets[] = {
    {"(?:(?:lowercase|small) (?:and|or|and/or) (?:uppercase|capital)|(?:uppercase|capital) (?:and|or|and/or) "
     "(?:lowercase|small))(?: english| latin)? (?:letter|character|alphabet)s?",
     "azAZ"},
    {"(?:english |latin )?(?:lowercase|small)(?: english| latin)?(?: alphabet)? "
     "(?:letter|character|alphabet)s?",
     "az"},
    {"(?:english |latin )?(?:uppercase|capital)(?: english| latin)?(?: alphabet)? "
     "(?:letter|character|alphabet)s?",
     "AZ"},
    {R"((?:decimal )?digits?(?: (?:from|between) [$`]?0[$`]? (?:to|and|through) [$`]?9[$`]?))", "09"},
    {R"((?:decimal )?digits?(?: (?:from|between) [$`]?1[$`]? (?:to|and|through) [$`]?9[$`]?))", "19"},
    {"zeroe?s (?:and|or|and/or) ones|ones (?:and|or) zeroe?s|binary digits", "01"},
    {"question marks?", "??"},
    {"(?:decimal )?digits?", "09"},
};

Match take_separator(std::string& text) { return consume(",? (?:and/or|and|or) |, |/", text); }

std::string take_piece(std::string& text) {
  consume("(?:(?:only|the|an?|either|just) )*", text);
  consume(R"((?:(?:two|three|four) (?:kinds of |types of )?)?(?:characters?|symbols?|signs?):? )", text);
  if (std::string rest = text;
      consume(R"((?:(?:lowercase |uppercase |capital )?(?:english |latin )?letters?|digits?) )", rest) &&
      has(R"(^[`$\d])", rest))
    text = rest;
  if (const Match range = consume(R"((?:from )?`(\w)` ?(?:to|through|-|--) ?`(\w)`)", text))
    return letters_between(range[1][0], range[2][0]);
  if (const Match named =
          consume(R"((?:dots?|asterisks?|(?:opening |closing )?brackets?|parenthes[ie]s) (<C>.*))", text))
    text = named[1];
  if (const Match one = consume(
          R"((?:`([!-~])`|\$(\d(?:,\d)*|[A-Za-z](?:,[A-Za-z])+|[^\w$\\])\$|([01]\b|[.#*?]\B))(?:'?s\b)?)",
          text)) {
    return one[1] + replace_text(one[2], ",", "") + one[3];
  }
  for (const Alphabet& alphabet : kAlphabets) {
    if (!consume(alphabet.pattern, text)) continue;
    consume(" (?:of|from) the (?:english|latin) alphabet", text);
    std::string letters;
    for (size_t i = 0; i < alphabet.ranges.size(); i += 2)
      letters += letters_between(alphabet.ranges[i], alphabet.ranges[i + 1]);
    return letters;
  }
  return "";
}

std::string quoted_word(const std::string& word) { return concat("\"", word, "\""); }

}  // namespace

std::string letters_between(char first, char last) {
  std::string letters;
  for (int letter = static_cast<unsigned char>(first); letter <= last; ++letter)
    letters += static_cast<char>(letter);
  return letters;
}

std::string class_of(const std::string& letters) {
  const std::set<char> all(letters.begin(), letters.end());
  std::string text;
  for (auto letter = all.begin(); letter != all.end(); ++letter) {
    const auto is_plain = [](char c) { return is_letter(c) || is_digit(c); };
    char last = *letter;
    while (is_plain(last) && is_plain(last + 1) && all.contains(last + 1)) ++last;
    if (last - *letter > 2) {
      text += {*letter, '-', last};
      letter = all.find(last);
    } else {
      text += std::string_view("\\]-^[,'\"").find(*letter) == std::string_view::npos
                  ? std::string(1, *letter)
                  : std::string{'\\', *letter};
    }
  }
  return concat("[", text, "]");
}

std::string take_letters(std::string& text) {
  std::string letters;
  std::string rest = text;
  do {
    const std::string piece = take_piece(rest);
    if (piece.empty()) break;
    letters += piece;
    consume("(?: characters?| letters?| symbols?)?(?: only)?", rest);
    text = rest;
  } while (take_separator(rest));
  return letters;
}

Strings take_values(std::string& text) {
  Strings values;
  std::string rest = text;
  do {
    const Match value = consume(
        R"((?:either |equal to |the (?:string|character|letter) )*(?:`([!#-\[\]-_a-~]+)`|\$(-?\d+(?:,-?\d+)*)\$|(-?\d+\b|[.#*]\B)|\$([A-Z](?:,[A-Z])+)\$))",
        rest);
    if (!value) break;
    for (const std::string& one :
         value[1].empty() ? split(value[2] + value[3] + value[4], ',') : Strings{value[1]})
      values.push_back(one);
    text = rest;
  } while (take_separator(rest));
  return values;
}

bool read_letters(Context& context, const std::string& subject, const std::string& letters) {
  const std::vector<Target> targets = context.targets_in(subject);
  if (letters.empty() || targets.empty() || !context.premise.empty()) return false;
  for (const Target& target : targets) {
    context.layout.items[target.item].is_text = true;
    context.add(context.line_of(target.item), concat(context.name(target.item), " in ", class_of(letters)),
                target.item);
  }
  return true;
}

bool read_values(Context& context, const std::string& subject, const Strings& values) {
  const std::vector<Target> targets = context.targets_in(subject);
  if (values.empty() || targets.empty()) return false;
  const bool are_numbers = std::all_of(values.begin(), values.end(), is_integer);
  const bool are_letters =
      std::all_of(values.begin(), values.end(), [](const std::string& value) { return value.size() == 1; });
  if (!context.premise.empty()) {
    Strings sides;
    for (const std::string& value : values) sides.push_back(concat(subject, "=", value));
    return are_numbers && read_alternatives(context, sides);
  }
  for (const Target& target : targets) {
    Item& item = context.layout.items[target.item];
    if (target.is_letter || (item.is_glued && are_letters)) {
      if (!are_letters) return false;
      context.add(item.line, concat(item.name, " in ", class_of(join(values, ""))), target.item);
      continue;
    }
    item.is_text |= !are_numbers;
    Strings spelled = values;
    if (item.is_text) std::transform(values.begin(), values.end(), spelled.begin(), quoted_word);
    context.add(item.line, concat(item.name, " in {", join(spelled, ", "), "}"), target.item);
  }
  return true;
}

}  // namespace lockstep::draft
