// What a phrase is read against: the layout, the place in the statement, and the conditions so far.
#pragma once

#include "draft/reading.hpp"

namespace lockstep::draft {

/// An item as a formula names it.
struct Target {
  int item = kNone;
  bool is_letter = false;  ///< one character of a string, not the whole
  Symbol symbol;
};

struct Context {
  Reading& reading;
  Layout& layout = reading.layout;
  bool is_directed = false;
  int sentence = kNone;
  int line = kNone;             ///< as in Clause
  std::string subject;          ///< what "it" and "they" mean
  std::vector<int> operations;  ///< the only lines that are meant, if any
  std::string premise;          ///< a formula: conditions hold only where it does
  int budget = 0;               ///< tries that are left

  /// The items that a symbol may mean: several if operations share the name.
  std::vector<Target> targets(const Symbol& symbol) const;
  /// Of each name in a list such as "a_1,...,a_n,b_i". None unless all are known, and each is named whole.
  std::vector<Target> targets_in(const std::string& list) const;
  /// How many indices pick one of an item's values.
  size_t rank(int item) const;
  const std::string& name(int item) const { return layout.items[item].name; }
  int line_of(int item) const { return layout.items[item].line; }
  /// The subject if it is a string, or else the input's only one, or else nothing.
  std::string the_string() const;
  /// The same of arrays of numbers.
  std::string the_array() const;
  /// Whether a condition gives the item's letters.
  bool is_typed(int item) const;

  /// Rewrites "a_1,...,a_n" as "a_i", "a_1+...+a_n" as "sum(a_i)", and so on, where they cover the whole.
  std::string collapse(std::string formula) const;
  /// Whether a formula such as "1<=i<=n" only says that `text` is about every element.
  bool is_quantifier(const std::string& formula, const std::string& text) const;

  /// Always true, so that a phrase can end with it.
  bool add(int node, const std::string& text, int typed = kNone);
  /// Whether a condition so far matches.
  bool says(const char* pattern) const;

  /// Runs `read`, and takes back what it did if it fails.
  template <class Read>
  bool attempt(const Read& read) {
    const size_t before = reading.conditions.size();
    std::vector<bool> texts;
    for (const Item& item : layout.items) texts.push_back(item.is_text);
    if (read()) return true;
    reading.conditions.resize(before);
    for (size_t item = 0; item < texts.size(); ++item) layout.items[item].is_text = texts[item];
    return false;
  }
};

// Each of these adds conditions and returns true, or returns false and may leave some behind.

/// Comparisons, memberships and sums, with commas between them.
bool read_formula(Context& context, const std::string& formula);
/// "A or B" of formulas, each a chain.
bool read_alternatives(Context& context, const Strings& formulas);
bool read_distinct(Context& context, const std::string& list);
bool read_order(Context& context, const std::string& list, const std::string& order);
/// `total` of an expression over all tests, or else over its rows or elements. `relation` is such as "<=10".
bool read_total(Context& context, const std::string& term, const std::string& relation, bool over_tests);
/// That the subject takes only these values, or a string only these letters.
bool read_values(Context& context, const std::string& subject, const Strings& values);
bool read_letters(Context& context, const std::string& subject, const std::string& letters);
/// That one character of a grid or a string is, or is not, this letter.
bool read_cell(Context& context, const std::string& cell, const std::string& letter, bool is_equal);
/// A sentence that bounds sums, such as "The sum of n over all test cases does not exceed 10^5".
bool read_sums(Context& context, const std::string& sentence);
/// Words such as "simple" and "connected", of the graph that the input's edges make.
bool read_graph(Context& context, const std::string& words);
/// Takes from `text` the words that describe the subject, such as "a string of length n".
bool read_attributes(Context& context, const std::string& subject, std::string& text);
/// A sentence or a part of one. This leaves nothing behind if it fails.
bool read_claim(Context& context, const std::string& text);
/// Words that explain. True unless they sound like a restriction that no condition covers.
bool read_remark(Context& context, const std::string& text);
/// A sentence outside the input's description, likewise. In the setting, plain statements are about the
/// input.
bool read_legend(Context& context, const std::string& text, bool is_setting);

/// Takes a list such as "`a`, `b` or 3" off the start of the text.
Strings take_values(std::string& text);
/// Takes a list such as "lowercase English letters and `?`" off the start of the text, and gives its
/// characters.
std::string take_letters(std::string& text);

}  // namespace lockstep::draft
