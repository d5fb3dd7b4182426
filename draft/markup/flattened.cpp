// Formulas in text that has no markup: copying a page drops the dollars, flattens 10^5 and a_i, and may show
// each formula twice.
#include <algorithm>
#include <optional>

#include "draft/markup/blocks.hpp"
#include "draft/statement/formula.hpp"

namespace lockstep::draft {
namespace {

constexpr size_t kLongestFormula = 200;
constexpr size_t kMostMarkedBytes = 12'000;

/// Mathematical italics as plain letters, and raised or lowered digits as TeX.
std::string with_plain_letters(std::string_view line) {
  constexpr std::string_view kRaised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  constexpr unsigned kItalicA = 0x1d434;
  std::string text;
  for (size_t at = 0; at < line.size(); ++at) {
    const bool is_wide = line.substr(at).starts_with("\xf0\x9d") && at + 3 < line.size();
    const unsigned place =
        is_wide ? (0x1d000U | (line[at + 2] & 0x3fU) << 6 | (line[at + 3] & 0x3fU)) - kItalicA : ~0U;
    text += place < 26   ? static_cast<char>('A' + place)
            : place < 52 ? static_cast<char>('a' + place - 26)
                         : line[at];
    if (place < 52) at += 3;
  }
  if (!has(R"([\xc2\xe2])", text)) return text;
  for (int digit = 0; digit < 10; ++digit) {
    text = replace_text(text, kRaised[digit], concat("^{", std::to_string(digit), "}"));
    text = replace_text(text, concat("\xe2\x82", static_cast<char>(0x80 + digit)),
                        concat("_{", std::to_string(digit), "}"));
  }
  text = replace(R"((\d)\}[\^_]\{(\d)\})", replace_text(text, "⁻^{", "^{-"), R"(\1\2})");
  return replace(R"(\xe2\x80[\x85\x89]|\xc2\xa0)", replace_text(replace_text(text, "ℎ", "h"), "ᵢ", "_i"),
                 " ");
}

std::string squeezed(const std::string& formula) {
  return replace(R"([_^{} ]|\((-\d+)\))", normal_formula(formula), R"(\1)");
}

/// If the text is a formula twice over, the copy with more markup.
std::optional<std::string> single_copy(const std::string& text) {
  const std::string both = squeezed(text);
  const std::string half = both.substr(0, both.size() / 2);
  if (half.empty() || both != half + half) return std::nullopt;
  for (size_t cut = 1; cut < text.size(); ++cut) {
    const std::string first = text.substr(0, cut);
    const std::string second = text.substr(cut);
    if (second[0] != '}' && squeezed(first) == half && squeezed(second) == half)
      return has(R"([_^\\])", first) ? first : second;
  }
  return std::nullopt;
}

/// A flat number that is more likely a power.
struct FlatPower {
  const char* pattern;  ///< its groups: what stands before it, the base, the exponent
  bool is_certain;
};

constexpr FlatPower kFlatPowers[] = {
    {R"(((?:⋅|×|·|\*) ?)(10)([3-9]|1[0-8])\b)", true},
    {R"(^()(10)((?:−|-)\d\d?)$)", true},
    {R"((^|[^\d.^{_ ] ?)(10)([2-9]|1[0-8])\b)", false},
    {R"((^|[^\d.^{,_ ] ?)(2)([1-46]\d|5[1-4789])\b)", false},
    {R"((^|[^\d.^{,_ ] ?)(10)(100|1000+|[2-9]00+)\b)", false},
};

class FormulaMarker {
 public:
  FormulaMarker(bool is_doubled, Strings& doubts) : is_doubled_(is_doubled), doubts_(doubts) {}

  std::string mark(std::string_view line) {
    words_ = words_of(with_plain_letters(line));
    std::string out;
    for (size_t at = 0; at < words_.size(); ++at) {
      std::string text = words_[at];
      if (is_formula(at)) {
        while (at + 1 < words_.size() && is_formula(at + 1) && !has(R"((?:[^.]\.|:|-th)$)", text) &&
               text.size() < kLongestFormula)
          text += ' ' + words_[++at];
        const Match parts = match(R"((.*?(?:\.\.\.)?)((?:-(?:th|st|nd|rd|bit))?[.,;:]?))", text);
        text = concat("$", restored(is_doubled_ ? without_copies(parts[1]) : parts[1]), "$", parts[2]);
      }
      out += text + ' ';
    }
    return trim(out);
  }

 private:
  bool is_formula(size_t at) const {
    const std::string word = replace(R"(^\(|(?:-th|-st|-nd|-rd)?\)?[.,;:]?$)", words_[at], "");
    if (words_[at].starts_with("...")) return true;
    if (has(R"(^["'`]|["'`]$|^\d+(?:st|nd|rd|th|s)$|^-+$|—|–|^$)", word)) return false;
    if (has(R"([\\_^=|+{}]|≤|≥|≠|⋅|×|−|…|⋮|⋯|∈|\w[<>]|^[<>]$|\d)", word)) return true;
    if (is_doubled_ && word.size() == 2 && word[0] == word[1]) return true;
    // "a" is a name, not an article, where no noun follows it.
    if (word == "a" || word == "A") {
      return word != words_[at] || at + 1 == words_.size() ||
             has(R"(^(?:(?:and|or|is|of|are|[A-Z])[,.]?$|[^\w"'`]))", words_[at + 1]);
    }
    return has(R"(^(?:[B-HJ-Zb-z]|[a-gi-z][ij]|[a-z]ij|n-[a-z]|[a-zA-Z][ij]?(?:,[a-zA-Z][ij]?)+)$)", word);
  }

  /// Each copy starts and ends at a blank, a comma or a bracket.
  std::string without_copies(const std::string& text) {
    const auto is_edge = [&](size_t at) {
      return std::string_view(" ,;()").find(text[at]) != std::string_view::npos;
    };
    std::string out;
    for (size_t begin = 0; begin < text.size();) {
      std::optional<std::string> copy;
      size_t end = text.size();
      for (; end > begin && (begin == 0 || is_edge(begin - 1)) && text[begin] != ' '; --end) {
        if ((end == text.size() || is_edge(end)) && --tries_ > 0 &&
            (copy = single_copy(text.substr(begin, end - begin))))
          break;
      }
      out += copy ? *copy : text.substr(begin, 1);
      begin = copy ? end : begin + 1;
    }
    return out;
  }

  std::string restored(std::string formula) {
    const bool has_powers = formula.find('^') != std::string::npos;
    for (const FlatPower& power : kFlatPowers) {
      if (has_powers) break;
      for (const Match& found : search_all(power.pattern, formula)) {
        if (!power.is_certain)
          doubts_.push_back(
              concat(found[2], found[3], " is ", found[2], "^", found[3], ", flattened by copying"));
      }
      formula = replace(power.pattern, formula, R"(\1\2^{\3})");
    }
    if (formula.find('_') != std::string::npos) return formula;
    formula = replace(R"(((?:…|⋯|\.\.\.) ?(?:,|<|≤|\+)? ?[a-zA-Z])((?:i,)?\d?[a-zA-Z](?:(?:−|-|\+)\d)?)\b)",
                      formula, R"(\1_{\2})");
    formula = replace(R"(\b([a-zA-Z])(i,j|i,\d)\b)", formula, R"(\1_{\2})");
    return replace(R"((^|[^\\A-Za-z])([a-zA-Z])(ij|i\+1|i−1|[ij]|\d)\b)", formula, R"(\1\2_{\3})");
  }

  bool is_doubled_;
  Strings& doubts_;
  Strings words_;
  int tries_ = 300;
};

}  // namespace

void mark_formulas(Blocks& blocks) {
  const auto shows_copies = [](const Block& block) {
    return has(R"(\b(?:nn|tt|NN)\b|(?:≤|⩽)\S+ ?\\le|\\le[^(]*\S(?:≤|⩽))", block.text);
  };
  const bool is_doubled = std::any_of(blocks.begin(), blocks.end(), shows_copies);
  size_t size = 0;
  for (Block& block : blocks) {
    // The rest of a long text is left unmarked, and so unread.
    if (block.kind != Block::Kind::paragraph || (size += block.text.size()) > kMostMarkedBytes) continue;
    block.text = FormulaMarker(is_doubled, block.doubts).mark(block.text);
  }
}

}  // namespace lockstep::draft
