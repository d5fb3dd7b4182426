#include "draft/layout/objects.hpp"

#include <algorithm>

#include "draft/layout/format.hpp"

namespace lockstep::draft {
namespace {

/// Groups: how many, the adjectives, the noun.
#define LOCKSTEP_OBJECT                                                                                                                                                                                                                                   \
  R"((?:(?:an?|the|only|exactly|just|single|another|next|given) )*(?:<n> )?(?:single |more )?)"                                                                                                                                                           \
  R"(((?:(?:positive|non-negative|non-zero|distinct|different|unique|pairwise|space[- ]sep[ae]rated|integer|natural|whole|real|even|odd|prime|binary|non-empty|lowercase|uppercase|latin|english|capital|sorted|initial|regular|balanced|bracket),? )*))" \
  R"((integers?|numbers?|values?|elements|strings?|words?|characters?|symbols|letters?|digits|array|sequence|permutation|(?:pairs?|couple) of (?:integers|numbers)|list)\b)"

enum class Noun { number, text, letters, array };

Noun noun_of(const std::string& adjectives, const std::string& noun) {
  if (has("string|word", noun) || has("bracket", adjectives)) return Noun::text;
  if (has("character|symbol|letter|digit", noun)) return Noun::letters;
  return has("array|sequence|permutation|list", noun) ? Noun::array : Noun::number;
}

class ObjectReader {
 public:
  ObjectReader(Layout& layout, const Wording& sentence)
      : layout_(layout), sentence_(sentence), parent_(layout.nodes.back().parent) {
    is_row_ = parent_ != kNone && layout.nodes[parent_].is_repeat();
  }

  std::optional<std::vector<Clause>> read(std::string text) {
    while (true) {
      if (!add_object(text)) return std::nullopt;
      const std::string masked = mask_marked(text);
      size_t next = std::string::npos;
      for (const Match& joint :
           search_all(R"((?:^|,| |;) ?(?:and then|and|followed by|then|,|;) (?:follows? )?)", masked)) {
        std::string rest = text.substr(joint.end);
        const Match object = consume(LOCKSTEP_OBJECT, rest);
        const Match name = consume(":? <f>", rest);
        const bool is_new = name
                                ? are_new(name[1])
                                : joint.begin == 0 && has(R"(^(?:an? |\$|one|two))", object ? object[0] : "");
        if (!object || !is_new) continue;
        clauses_.push_back({Clause::Kind::attributes, text.substr(0, joint.begin), kNone, kNone, subject_});
        next = joint.end;
        break;
      }
      if (next == std::string::npos) break;
      text.erase(0, next);
    }
    clauses_.push_back({Clause::Kind::attributes, text, kNone, kNone, subject_});
    return std::move(clauses_);
  }

 private:
  bool is_known(const Symbol& symbol) const {
    for (int id = 0; id < static_cast<int>(layout_.items.size()); ++id) {
      const Item& item = layout_.items[id];
      const bool is_seen = layout_.is_visible(id, static_cast<int>(layout_.nodes.size()) - 1);
      if (item.base == symbol.base && is_seen &&
          (item.suffix.empty() || item.suffix == join(symbol.indices, ",")))
        return true;
    }
    return false;
  }

  bool are_new(const std::string& names) const {
    const auto cells = cells_of(names);
    return cells && !cells->empty() && !(*cells)[0].symbol.base.empty() && !is_known((*cells)[0].symbol);
  }

  /// Names that the sentence uses elsewhere, and that no field has yet.
  Cells names_elsewhere(const std::string& rest, size_t wanted, const Cells& cells) const {
    // Only one source tells the names' order.
    const Cells named = names_in(rest, wanted, cells);
    return named.size() >= wanted ? named : names_in(join(sentence_.asides, " "), wanted, cells);
  }

  Cells names_in(const std::string& text, size_t wanted, Cells cells) const {
    for (const Match& formula : search_all("<f>(-th)?", text)) {
      if (const auto listed = cells_of(formula[1]);
          cells.empty() && listed && listed->size() == 1 && !(*listed)[0].last.empty() && are_new(formula[1]))
        return *listed;
      for (const Match& name : search_all(R"(\\?[A-Za-z]+'?(?:_\{(?:[^{}]|\{[^{}]*\})*\})?)",
                                          formula[2].empty() ? formula[1] : "")) {
        const Symbol symbol = symbol_of(name[0]);
        const auto is_same = [&](const Cell& cell) {
          return cell.symbol.base == symbol.base &&
                 (cell.symbol.indices == symbol.indices || symbol.indices.empty());
        };
        if (cells.size() >= wanted || symbol.base.empty() || has("^(?:[ij]|min|max)$", name[0]) ||
            is_known(symbol))
          continue;
        if (std::none_of(cells.begin(), cells.end(), is_same)) cells.push_back({symbol});
      }
    }
    return cells;
  }

  /// Takes "$a$, $b$ and $c$" off the text.
  static Cells take_names(std::string& text, size_t wanted, std::string& bounds) {
    Cells cells;
    for (std::string rest = text; cells.size() < wanted;) {
      const Match names = cells.empty() ? consume("(?:[:,]| --| of| are| is)? ?<f>", rest)
                                        : consume("(?:,? and|,)? ?<f>", rest);
      if (!names || has("^(?:-th| (?:integers|numbers|characters))", rest) ||
          (names[0].starts_with(" of") && names[1].find("...") == std::string::npos))
        break;
      std::string formula = names[1];
      if (const Match bounded = match("[^<>]+<=?([^<>]+)<=?[^<>]+", formula))
        bounds += concat("($", std::exchange(formula, bounded[1]), "$)");
      const auto more =
          cells_of(replace(R"(^(?:[a-zA-Z]=)?[(\[](.*)[)\]]$|^[a-zA-Z]=(.*\.\.\..*))", formula, R"(\1\2)"));
      if (!more || more->empty() ||
          std::any_of(more->begin(), more->end(), [](const Cell& cell) { return cell.symbol.base.empty(); }))
        break;
      cells.insert(cells.end(), more->begin(), more->end());
      text = rest;
      if (!cells.back().last.empty()) break;
    }
    return cells;
  }

  bool add_object(std::string& text) {
    // "the number of rows $n$", or only "$n$ and $m$".
    std::string rest = text;
    Match object = consume(LOCKSTEP_OBJECT, rest);
    if (!object || has("^(?:the )?(?:number|value) of", text)) {
      consume("[a-z -]*", text);
      std::string bounds;
      const Cells cells = take_names(text, kMostNames, bounds);
      return add(cells.empty() ? names_elsewhere(text, 1, {}) : cells, "", false, bounds);
    }
    text = rest;
    std::string quantity = has("pair|couple", object[3]) ? "2" : formula_of_number(object[1]);
    const Noun noun =
        noun_of(object[2], object[3] == "digits" && has(R"(^ \$\w,\w)", text) ? "integers" : object[3]);
    // "a string containing one integer" is a line.
    if (noun == Noun::text &&
        consume(",? (?:containing|with|consisting of) ((?:a single|one|two|three) integer)", rest)) {
      text = search("(?:a single|one|two|three) integer.*", text)[0];
      return add_object(text);
    }
    std::string attributes = replace_text(object[2], "seperated", "separated") +
                             (noun == Noun::number || noun == Noun::letters ? "" : object[3]);
    const bool is_plural = object[3].ends_with('s');
    if (quantity.empty() && !is_plural) quantity = "1";
    const bool is_few =
        match("[1-9]", quantity).operator bool() && (noun != Noun::letters || quantity == "1");
    const size_t wanted = is_few ? std::stoul(quantity) : quantity.empty() ? kMostNames : 1;

    std::string bounds;
    consume(",? separated by (?:a |single )*spaces?", text);
    Cells cells = take_names(text, wanted, bounds);
    std::string length = is_few || noun == Noun::letters ? "" : quantity;
    if (noun == Noun::array && !take_length(text, cells, length, attributes, bounds)) return false;
    if (cells.empty() && noun == Noun::text) {
      // "a string of length $n$, $s$"
      if (const Match late = search(R"(^( of length <N>)[,:]? (<F>.*))", text)) {
        text = late[2];
        cells = take_names(text, 1, bounds);
        text = late[1] + text;
      }
    }
    const bool has_array =
        std::any_of(cells.begin(), cells.end(), [](const Cell& cell) { return !cell.last.empty(); });
    if (!has_array && is_few && quantity != "1" && cells.size() == 1 &&
        cells[0].symbol.indices.size() > is_row_)
      length = quantity;
    if (!has_array && length.empty() && cells.size() < wanted && !quantity.empty())
      cells = names_elsewhere(text, wanted, cells);
    if (cells.empty() && !length.empty()) cells = names_elsewhere(text, 1, {});
    if (is_few && quantity != "1" && cells.size() < 2 && noun == Noun::number) length = quantity;
    if (cells.empty())
      cells.push_back({{unused_name(noun == Noun::number || noun == Noun::array ? "abcxyz" : "stuw"), {}}});

    if (noun == Noun::letters) {
      const std::string what =
          object[2].empty() && object[3] != "digits" ? "characters" : object[2] + object[3];
      attributes = concat("string of $", quantity, "$ ",
                          has("^(?:binary )", what) ? "characters, binary string" : what);
      if (has_array) attributes = object[2].empty() ? "" : concat("consisting of ", what);
      if (const Match listed =
              consume(R"((?::| --|,)? (?:either )?((?:<C>|\$\d\$|[01]\b)(?:,| or| and).*))", text))
        text = " consisting of " + listed[1];
    }
    if (!add(cells, length,
             noun == Noun::text || (noun == Noun::letters && (!has_array || object[3] != "digits")), bounds))
      return false;
    if (has_array && (noun == Noun::letters || (noun == Noun::text && quantity == "1")))
      layout_.items.back().is_glued = true;
    if (!attributes.empty())
      clauses_.push_back(
          {Clause::Kind::claim, concat("$", subject_, "$ is ", trim(attributes)), kNone, kNone, subject_});
    return true;
  }

  /// Of "an array $a$ of $n$ distinct integers $a_1,...,a_n$".
  bool take_length(std::string& text, Cells& cells, std::string& length, std::string& attributes,
                   std::string& bounds) const {
    std::string rest = text;
    if (const Match sized = consume(",? (?:of|with) (?:length|size) <n>", text)) {
      length = formula_of_number(sized[1]);
    } else if (const Match parts =
                   consume(",? (?:consisting of|of|with|containing) " LOCKSTEP_OBJECT, rest)) {
      text = rest;
      length = formula_of_number(parts[1]);
      attributes += ", " + parts[2];
    }
    rest = text;
    if (Cells listed = take_names(rest, 1, bounds);
        !listed.empty() && (cells.empty() || !listed[0].last.empty())) {
      cells = std::move(listed);
      text = rest;
    }
    if (length.empty() && (cells.empty() || cells[0].last.empty())) length = "n";
    return true;
  }

  std::string unused_name(std::string_view letters) const {
    const auto is_free = [&](char letter) {
      return std::none_of(layout_.items.begin(), layout_.items.end(),
                          [&](const Item& item) { return item.base == std::string(1, letter); });
    };
    const auto found = std::find_if(letters.begin(), letters.end(), is_free);
    return {found == letters.end() ? letters[0] : *found};
  }

  bool add(Cells cells, const std::string& length, bool is_text, const std::string& bounds) {
    if (cells.empty()) return false;
    if (!length.empty() && cells.size() == 1 && cells[0].last.empty()) {
      auto& indices = cells[0].symbol.indices;
      if (!indices.empty()) indices.pop_back();
      cells[0].first = "1";
      cells[0].last = length;
    }
    const size_t first = layout_.items.size();
    for (Cell& cell : cells) {
      // An index that counts rows or tests is no part of a name; any other is.
      auto& indices = cell.symbol.indices;
      if (!indices.empty() && has("^[ijk]$", indices[0]) && (is_row_ || indices[0] == "i"))
        indices.erase(indices.begin());
      if (!indices.empty() && has("^[ij]$", indices.back()) && is_row_) indices.pop_back();
    }
    if (!add_cells(layout_, cells, false)) return false;
    Strings names;
    for (size_t id = first; id < layout_.items.size(); ++id) {
      Item& item = layout_.items[id];
      item.is_text = is_text;
      Strings indices = item.suffix.empty() ? Strings() : Strings{item.suffix};
      if (is_row_ && !layout_.nodes[parent_].is_tests && !item.span.empty()) indices.emplace_back("i");
      if (!item.span.empty() && !is_text) indices.emplace_back(indices.empty() ? "i" : "j");
      names.push_back(indices.empty() ? item.base : concat(item.base, "_{", join(indices, ","), "}"));
    }
    subject_ = join(names, ",");
    if (!bounds.empty()) clauses_.push_back({Clause::Kind::claim, bounds, kNone, kNone, subject_});
    return true;
  }

  static constexpr size_t kMostNames = 9;

  Layout& layout_;
  const Wording& sentence_;
  int parent_;
  bool is_row_ = false;
  std::string subject_;
  std::vector<Clause> clauses_;
};

}  // namespace

Wording wording_of(const std::string& text) {
  Wording wording;
  const std::string masked = mask_marked(text);
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t close = masked[at] == '(' ? closing(masked, at) : std::string::npos;
    if (close == std::string::npos) {
      wording.text += text[at];
      continue;
    }
    wording.asides.push_back(text.substr(at, close + 1 - at));
    if (wording.text.ends_with(' ')) wording.text.pop_back();
    at = close;
  }
  return wording;
}

size_t find_objects(const std::string& text) {
  const std::string masked = mask_marked(text);
  for (
      const Match& verb : search_all(
          R"((?:\b(?:contains?|containing|consists?(?: of)?|consisting of|ha(?:s|ve)|holds?|includes?|gives?|given|is|are|be|comes?|follows?|with|by|of them|each|as|in the form(?:at)?(?: of)?)\b[:,]?|:) )",
          masked)) {
    std::string rest = text.substr(verb.end);
    const bool is_holding = has("contain|consist|given|ha[sv]", verb[0]);
    if (has(R"(^(?:the )?(?:number|value) of [a-z -]*(?:\$|$))", rest)
            ? is_holding
            : static_cast<bool>(consume(LOCKSTEP_OBJECT, rest))) {
      return verb.end;
    }
    if (is_holding &&
        has(R"(^(?:[a-z]+ ){0,5}\$[A-Za-z][^$<>=]*\$(?:$|[,:]| --| and| of| denot| repr| consist))", rest) &&
        !has("^[a-z ]*(?:descri|format|lines)", rest))
      return verb.end;
  }
  // The verb may be misspelt or missing.
  const Match loose = search(
      R"(^the \w+ line(?: of (?:each |the )?(?:test cases?|input))?(?: \w+)? ((?:a single|one|two|three|<F>) integer))",
      masked);
  return loose ? loose.end - loose[1].size() : std::string::npos;
}

std::optional<std::vector<Clause>> add_objects(Layout& layout, std::string text, const Wording& sentence) {
  return ObjectReader(layout, sentence).read(std::move(text));
}

#undef LOCKSTEP_OBJECT

}  // namespace lockstep::draft
