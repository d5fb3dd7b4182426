// Types and bounds from the samples' values.
#include <algorithm>

#include "draft/conditions/letters.hpp"
#include "draft/settle.hpp"

namespace lockstep::draft {
namespace {

/// The power of ten with this many zeros.
std::string power_of_ten(size_t zeros) {
  return zeros < 4 ? "1" + std::string(zeros, '0') : "10^" + std::to_string(zeros);
}

/// The zeros of the least power of ten, from 10 up, that a number's size does not pass.
size_t zeros_above(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const size_t digits = std::min(number.find('.'), number.size());
  const bool is_power = number[0] == '1' && number.find_first_not_of("0.", 1) == std::string_view::npos;
  return std::max<size_t>(digits - is_power, 1);
}

void guess_number(const Item& item, int id, const Seen& seen, std::vector<Condition>& out) {
  size_t zeros = 1;
  size_t decimals = 0;
  bool has_zero = false;
  bool has_negative = false;
  for (const std::string_view token : seen.tokens) {
    zeros = std::max(zeros, zeros_above(token));
    decimals = std::max(decimals, token.size() - std::min(token.find('.'), token.size() - 1) - 1);
    has_zero |= token[0] == '0';
    has_negative |= token[0] == '-';
  }
  if (decimals > 0)
    out.push_back(
        {item.line, concat(item.name, " with ", std::to_string(decimals), " decimals"), kNone, id, true});
  const std::string most = power_of_ten(zeros);
  out.push_back({item.line,
                 concat(has_negative ? "-" + most
                        : has_zero   ? "0"
                                     : "1",
                        " <= ", item.name),
                 kNone, kNone, true});
  out.push_back({item.line, concat(item.name, " <= ", most), kNone, kNone, true});
}

void guess_text(const Item& item, int id, const Seen& seen, std::vector<Condition>& out) {
  constexpr size_t kFewLetters = 4;
  std::set<char> shown;
  size_t longest = 1;
  for (const std::string_view token : seen.tokens) {
    shown.insert(token.begin(), token.end());
    longest = std::max(longest, token.size());
  }
  std::string letters(shown.begin(), shown.end());
  for (const char* range : {"az", "AZ", "09"}) {
    const auto count =
        std::count_if(shown.begin(), shown.end(), [&](char c) { return range[0] <= c && c <= range[1]; });
    if (static_cast<size_t>(count) > kFewLetters || (shown.empty() && range[0] == 'a'))
      letters += letters_between(range[0], range[1]);
  }
  out.push_back({item.line, concat(item.name, " in ", class_of(letters)), kNone, id, true});
  const std::string most =
      longest == 1 && !shown.empty() ? "1" : power_of_ten(zeros_above(std::to_string(longest)));
  out.push_back({item.line, concat("|", item.name, "| <= ", most), kNone, kNone, true});
}

}  // namespace

std::vector<Condition> hunches_for(const Layout& layout, const Fit& fit) {
  constexpr size_t kFewestValues = 5;
  std::vector<Condition> hunches;
  const auto add = [&](int node, const std::string& text) {
    hunches.push_back({node, text, kNone, kNone, true});
  };
  const auto is_number = [&](int id) {
    return !layout.items[id].is_text && !layout.items[id].is_literal &&
           fit.seen[id].tokens.size() >= kFewestValues;
  };
  const Item* size = nullptr;
  for (int id = 0; id < static_cast<int>(layout.items.size()); ++id) {
    const Item& item = layout.items[id];
    const int rows = layout.rows_of(id);
    if (rows == kNone && !item.is_array()) {
      // The first number of a test, or else of the input, is its size.
      if (!item.is_text && (!size || layout.nodes[size->line].parent != layout.nodes[item.line].parent))
        size = &item;
      continue;
    }
    if (!size || !is_number(id) || (rows == kNone && size->line + 1 == layout.tests())) continue;
    if (rows == kNone || layout.nodes[rows].span.count != size->name)
      add(item.line, concat(item.name, " <= ", size->name));
    if (item.is_array() && item.span.count == size->name && fit.seen[id].tokens.size() > 2 * kFewestValues)
      add(item.line, "permutation " + item.name);
    const auto& line = layout.nodes[item.line].items;
    if (rows == kNone || line.size() < 2 || line[1] != id || !is_number(id - 1) || item.is_array()) continue;
    const std::string& first = layout.items[id - 1].name;
    const bool may_be_tree = layout.nodes[rows].span.count == size->name + " - 1";
    add(may_be_tree ? rows : item.line,
        may_be_tree ? concat("tree (", first, ", ", item.name, ")") : concat(first, " <= ", item.name));
    if (!may_be_tree) add(item.line, concat(first, " != ", item.name));
  }
  return hunches;
}

std::vector<Condition> guesses_for(const Layout& layout, const Fit& fit) {
  std::vector<Condition> guesses;
  for (int id = 0; id < static_cast<int>(layout.items.size()); ++id) {
    const Item& item = layout.items[id];
    if (!item.is_literal) (item.is_text ? guess_text : guess_number)(item, id, fit.seen[id], guesses);
  }
  return guesses;
}

}  // namespace lockstep::draft
