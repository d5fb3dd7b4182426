// Chains of comparisons, each placed on every line that reads one of its fields.
#include <algorithm>

#include "draft/conditions/terms.hpp"

namespace lockstep::draft {
namespace {

constexpr size_t kLongestChain = 12;

/// members[0] relations[0] members[1] ..., where each member is a list of formulas.
struct Chain {
  std::vector<Strings> members;
  Strings relations;

  std::string text() const {
    std::string all = join(members[0], ",");
    for (size_t i = 0; i < relations.size(); ++i) all += relations[i] + join(members[i + 1], ",");
    return all;
  }
};

Chain chain_of(const std::string& formula) {
  Chain chain;
  size_t begin = 0;
  for (size_t at = 0; at < formula.size(); ++at) {
    if (formula[at] == '(' || formula[at] == '{' || formula[at] == '[')
      at = std::min(closing(formula, at), formula.size() - 1);
    if (std::string_view("<>=!@").find(formula[at]) == std::string_view::npos) continue;
    const size_t length = formula[at] != '=' && at + 1 < formula.size() && formula[at + 1] == '=' ? 2 : 1;
    chain.members.push_back(split_outside(formula.substr(begin, at - begin), ','));
    chain.relations.push_back(formula.substr(at, length));
    begin = at + length;
    at = begin - 1;
  }
  chain.members.push_back(split_outside(formula.substr(begin), ','));
  return chain;
}

bool is_order(const std::string& relation) { return relation[0] == '<' || relation[0] == '>'; }
bool is_constant(const std::string& formula) { return !has("[A-Za-z]", formula); }

bool is_on_several_lines(const Context& context, const Strings& list) {
  std::set<int> lines;
  for (const Target& target : context.targets_in(join(list, ","))) lines.insert(context.line_of(target.item));
  return lines.size() != 1;
}

/// Tells the comma of "1<=u,v<=n" from that of "u<=n,1<=v".
std::vector<Chain> chains_of(const Context& context, const std::string& formula) {
  const Chain all = chain_of(formula);
  std::vector<Chain> chains(1, {{all.members[0]}, {}});
  for (size_t i = 0; i < all.relations.size(); ++i) {
    Chain& chain = chains.back();
    const Strings& list = all.members[i + 1];
    bool ends = false;
    if (list.size() > 1 && i + 1 < all.relations.size()) {
      const auto first = context.targets(symbol_of(list[0]));
      const auto before = context.targets(symbol_of(chain.members.back()[0]));
      const bool is_bound = first.empty() || before.empty() || first[0].item < before[0].item;
      const bool is_reversed =
          i + 2 < all.relations.size() && all.members[i + 2].size() == 1 && is_order(all.relations[i + 2]);
      ends = all.relations[i][0] != all.relations[i + 1][0] || !is_order(all.relations[i]) ||
             std::any_of(list.begin(), list.end(), is_constant) ||
             (!chain.relations.empty() && is_bound &&
              (first.empty() || is_reversed || is_on_several_lines(context, list)));
    }
    chain.relations.push_back(all.relations[i]);
    chain.members.push_back(ends ? Strings{list[0]} : list);
    if (ends) chains.push_back({{Strings(list.begin() + 1, list.end())}, {}});
  }
  return chains;
}

std::string spelled(const std::string& relation) {
  return relation == "=" ? " == " : concat(" ", relation, " ");
}

/// A chain as one line sees it.
struct Placed {
  std::vector<std::vector<Term>> members;
  Strings relations;
  std::vector<size_t> origins;  ///< each member's place in the whole chain
};

bool is_new(const std::vector<Term>& member) {
  return std::any_of(member.begin(), member.end(), [](const Term& term) { return term.is_new; });
}

Placed place(const Context& context, const Chain& chain, int line) {
  const std::string whole = chain.text();
  Placed placed;
  std::string relation;
  for (size_t i = 0; i < chain.members.size(); ++i) {
    // Across a member that the line cannot see, the stricter relation holds.
    if (i > 0 && (relation.empty() || relation == "=" || chain.relations[i - 1] == "<" ||
                  chain.relations[i - 1] == ">"))
      relation = chain.relations[i - 1];
    std::vector<Term> terms;
    for (const std::string& formula : chain.members[i]) {
      if (auto term = term_at(context, line, formula, whole)) terms.push_back(std::move(*term));
    }
    if (terms.empty()) continue;
    if (!placed.members.empty()) placed.relations.push_back(relation);
    placed.members.push_back(std::move(terms));
    placed.origins.push_back(i);
    relation.clear();
  }
  // What the earlier lines have said is not repeated.
  auto& members = placed.members;
  while (members.size() > 2 && !is_new(members[0]) && !is_new(members[1])) {
    members.erase(members.begin());
    placed.relations.erase(placed.relations.begin());
    placed.origins.erase(placed.origins.begin());
  }
  while (members.size() > 2 && !is_new(members.back()) && !is_new(members[members.size() - 2])) {
    members.pop_back();
    placed.relations.pop_back();
    placed.origins.pop_back();
  }
  if (std::count_if(members.begin(), members.end(), is_new) == 1) {
    std::erase_if(*std::find_if(members.begin(), members.end(), is_new),
                  [](const Term& term) { return !term.is_new; });
  }
  return placed;
}

/// The spec's comparisons for a placed chain: one if its lists can stay lists, and else one per choice.
Strings texts_of(const Placed& placed, bool keeps_lists) {
  const auto& members = placed.members;
  keeps_lists = keeps_lists && members.size() == 3 && members[0].size() == 1 && members[2].size() == 1 &&
                members[0][0].items.empty() &&
                std::all_of(members[1].begin(), members[1].end(),
                            [](const Term& term) { return has(R"(^\w+$)", term.text); });
  Strings texts{""};
  for (size_t i = 0; i < members.size(); ++i) {
    Strings choices;
    for (const Term& term : members[i]) choices.push_back(term.text);
    if (keeps_lists) choices = {join(choices, ", ")};
    Strings longer;
    for (const std::string& text : texts) {
      for (const std::string& choice : choices)
        longer.push_back(concat(text, i == 0 ? "" : spelled(placed.relations[i - 1]), choice));
    }
    texts = std::move(longer);
    if (texts.size() > kLongestChain * kLongestChain) return {};
  }
  return texts;
}

/// Whether the compared names run along the same index, as in "a_i<b_i" and unlike "a_i<b_j".
bool goes_in_step(const Placed& placed) {
  Strings seen;
  for (const auto& member : placed.members) {
    Strings own;
    for (const Term& term : member) {
      own.insert(own.end(), term.variables.begin(), term.variables.end());
      for (const std::string& variable : term.variables) {
        const auto differs = [&](const std::string& other) {
          return !other.starts_with(variable) && !variable.starts_with(other);
        };
        if (std::any_of(seen.begin(), seen.end(), differs) || differs(term.variables[0])) return false;
      }
    }
    seen.insert(seen.end(), own.begin(), own.end());
  }
  return true;
}

/// The "index == 0" of a chain about a first element, or nothing if its names disagree.
std::optional<std::string> position_of(const Placed& placed) {
  std::set<std::string> positions;
  for (const auto& member : placed.members) {
    for (const Term& term : member) {
      if (!term.position.empty() || !term.variables.empty()) positions.insert(term.position);
    }
  }
  if (positions.size() > 1) return std::nullopt;
  return positions.empty() || positions.begin()->empty() ? "" : "index == " + *positions.begin();
}

/// A chain that one line sees whole, as one condition.
std::optional<std::string> whole_chain(const Context& context, const std::string& formula, int line,
                                       bool* is_fresh = nullptr) {
  const Chain chain = chain_of(formula);
  if (chain.relations.empty() || holds(chain.relations, "@")) return std::nullopt;
  std::string text;
  for (size_t i = 0; i < chain.members.size(); ++i) {
    const auto term =
        chain.members[i].size() == 1 ? term_at(context, line, chain.members[i][0], formula) : std::nullopt;
    if (!term || !term->position.empty()) return std::nullopt;
    if (is_fresh) *is_fresh |= term->is_new;
    text += (i == 0 ? "" : spelled(chain.relations[i - 1])) + term->text;
  }
  return text;
}

/// "1<=a_i<=n" is about a, and is no bound on the line of n.
bool bounds_inner_member(const Placed& placed, const Chain& chain) {
  for (size_t i = 0; i < placed.members.size(); ++i) {
    const bool is_inner = placed.origins[i] > 0 && placed.origins[i] + 1 < chain.members.size();
    const bool has_neighbour =
        (i > 0 && placed.origins[i - 1] + 1 == placed.origins[i]) ||
        (i + 1 < placed.members.size() && placed.origins[i] + 1 == placed.origins[i + 1]);
    if (is_new(placed.members[i]) && (is_inner || has_neighbour)) return true;
  }
  return false;
}

bool place_chain(Context& context, const Chain& chain) {
  // Every name must be placed, and every neighbouring pair must meet on some line.
  std::vector<bool> met(chain.relations.size());
  size_t names = 0;
  for (const Strings& member : chain.members) {
    for (const std::string& formula : member) {
      const std::vector<int> lines = lines_in(context);
      const std::string whole = chain.text();
      if (std::none_of(lines.begin(), lines.end(),
                       [&](int line) { return term_at(context, line, formula, whole).has_value(); }))
        return false;
      if (++names > 2 * kLongestChain) return false;
    }
  }
  for (const int line : lines_in(context)) {
    const Placed placed = place(context, chain, line);
    if (placed.members.size() < 2 || std::none_of(placed.members.begin(), placed.members.end(), is_new))
      continue;
    if (placed.members.size() < chain.members.size() && !bounds_inner_member(placed, chain)) continue;
    const auto position = position_of(placed);
    if (!position || !goes_in_step(placed)) return false;
    std::string premise = *position;
    if (!context.premise.empty()) {
      const auto given = whole_chain(context, context.premise, line);
      if (!given) return false;
      premise += (premise.empty() ? "" : " and ") + *given;
    }
    const Strings texts = texts_of(placed, premise.empty());
    if (texts.empty()) return false;
    for (const std::string& text : texts)
      context.add(line, premise.empty() ? text : concat("if ", premise, " then ", text));
    for (size_t i = 0; i + 1 < placed.origins.size(); ++i) {
      if (placed.origins[i + 1] == placed.origins[i] + 1) met[placed.origins[i]] = true;
    }
  }
  for (size_t i = 0; i < met.size(); ++i) {
    if (!met[i] && !(is_constant(join(chain.members[i], "")) && is_constant(join(chain.members[i + 1], ""))))
      return false;
  }
  return true;
}

std::string order_named(const std::string& relation) {
  return relation == "<"    ? "increasing"
         : relation == "<=" ? "nondecreasing"
         : relation == ">"  ? "decreasing"
                            : "nonincreasing";
}

/// "1<=a_1<a_2<...<a_n<=m" is an order, and the bounds of every element.
bool read_sorted_chain(Context& context, const Chain& chain, size_t dots) {
  if (dots == 0 || dots + 1 == chain.members.size()) return false;
  const auto base_at = [&](size_t at) {
    return symbol_of(chain.members[at][0]).indices.empty() ? "" : symbol_of(chain.members[at][0]).base;
  };
  size_t first = dots - 1;
  size_t last = dots + 1;
  while (first > 0 && base_at(first - 1) == base_at(first)) --first;
  while (last + 1 < chain.members.size() && base_at(last + 1) == base_at(last)) ++last;
  const std::string& relation = chain.relations[dots];
  if (!is_order(relation) || std::any_of(&chain.relations[first], &chain.relations[last - 1],
                                         [&](const std::string& other) { return other != relation; }))
    return false;
  const std::string each = context.collapse(concat(chain.members[first][0], ",...,", chain.members[last][0]));
  if (!read_order(context, each, order_named(relation))) return false;
  Chain bounds{{{each}}, {}};
  for (size_t at = first; at-- > 0;) {
    const bool is_pinned = at + 1 == first && chain.relations[at] == "=";
    if (is_pinned && !read_formula(context, concat(chain.members[first][0], "=", chain.members[at][0])))
      return false;
    bounds.members.insert(bounds.members.begin(), chain.members[at]);
    bounds.relations.insert(bounds.relations.begin(),
                            is_pinned ? relation.substr(0, 1) + "=" : chain.relations[at]);
  }
  for (size_t at = last; at < chain.relations.size(); ++at) {
    const bool is_pinned = at == last && chain.relations[at] == "=";
    if (is_pinned && !read_formula(context, concat(chain.members[last][0], "=", chain.members[at + 1][0])))
      return false;
    bounds.members.push_back(chain.members[at + 1]);
    bounds.relations.push_back(is_pinned ? relation.substr(0, 1) + "=" : chain.relations[at]);
  }
  return bounds.relations.empty() || place_chain(context, bounds);
}

bool read_membership(Context& context, const std::string& subject, const std::string& set) {
  if (const Match range = match(R"(\[([^,]+)[,;]([^,]+)\])", set))
    return read_formula(context, concat(range[1], "<=", subject, "<=", range[2]));
  if (const Match range = match(R"(\{?(\d+),(?:\d+,)*\.\.\.,([^,{}]+)\}?)", set))
    return read_formula(context, concat(range[1], "<=", subject, "<=", range[2]));
  const Match list = match(R"(\{?((?:-?\w+|[^\w,{}])(?:,(?:[-+]?\w+|[^\w,{}]))+)\}?)", set);
  return list && read_values(context, subject, split(replace_text(list[1], "+1", "1"), ','));
}

bool read_inequality(Context& context, const std::string& left, const std::string& right) {
  if (const Match cell = match(R"((\w+)_\{i,j\})", left);
      cell && match(R"(\w+_\{(?:i',j'|k,l)\})", right) && right.starts_with(cell[1])) {
    return read_distinct(context, cell[1]);
  }
  if (left != right && (replace(R"(([{,])i\})", left, R"(\1j})") == right ||
                        replace(R"(([{,])j\})", left, R"(\1k})") == right))
    return read_distinct(context, left);
  const auto parts_of = [](const std::string& tuple) {
    return split_outside(replace(R"(^\((.*)\)$)", tuple, R"(\1)"), ',');
  };
  Strings sides = parts_of(left);
  const Strings others = parts_of(right);
  if (!left.starts_with('(') || sides.size() < 2 || sides.size() != others.size()) return false;
  for (size_t i = 0; i < sides.size(); ++i) sides[i] += "!=" + others[i];
  return read_alternatives(context, sides);
}

bool read_chain(Context& context, Chain chain) {
  if (chain.relations.empty() || chain.relations.size() > kLongestChain) return false;
  const std::string left = join(chain.members[0], ",");
  const std::string right = join(chain.members.back(), ",");
  const std::string& relation = chain.relations[0];
  for (size_t at = 0; at < chain.members.size(); ++at) {
    if (chain.members[at] == Strings{"..."})
      return context.premise.empty() && read_sorted_chain(context, chain, at);
  }
  if (chain.relations.size() == 1) {
    if (relation == "=" && right == "\\pm 1") return read_values(context, left, {"-1", "1"});
    if (relation == "@" || (relation == "=" && chain.members[1].size() > 1))
      return read_membership(context, left, right);
    if (relation == "!=" && context.attempt([&] { return read_inequality(context, left, right); }))
      return true;
    if (is_order(relation) && left.find("-1}") != std::string::npos &&
        replace_text(left, "-1}", "}") == right)
      return read_order(context, right, order_named(relation));
    if (is_order(relation) && right.find("-1}") != std::string::npos &&
        replace_text(right, "-1}", "}") == left) {
      return read_order(context, left, order_named((relation[0] == '<' ? ">" : "<") + relation.substr(1)));
    }
  }
  if (const Match digits = match(R"((\d)<=(\w_\{[^{}]*\})<=(\d))", chain.text())) {
    const auto targets = context.targets_in(digits[2]);
    std::string letters;
    for (char digit = digits[1][0]; digit <= digits[3][0]; ++digit) letters += digit;
    if (targets.size() == 1 && targets[0].is_letter) return read_letters(context, digits[2], letters);
  }
  for (size_t at = 0; at < chain.members.size(); ++at) {
    const Match total = match(R"(sum\((.*)\))", join(chain.members[at], ","));
    if (!total) continue;
    if (at + 2 < chain.members.size() || at > 1) return false;
    const auto turned = [](const std::string& sign) {
      return sign == "=" ? sign : (sign[0] == '<' ? ">" : "<") + sign.substr(1);
    };
    return (at == 0 || read_total(context, total[1], turned(relation) + left, false)) &&
           (at == chain.relations.size() ||
            read_total(context, total[1], chain.relations[at] + right, false));
  }
  // Sizes whose product is positive are so themselves.
  if (const Match sizes = match(R"([1-9]\d*<=([nmNMhwHW])[ *]?([nmNMhwHW])<=.*)", chain.text())) {
    if (!place_chain(context, {{{"1"}, {sizes[1]}}, {"<="}}) ||
        !place_chain(context, {{{"1"}, {sizes[2]}}, {"<="}}))
      return false;
  }
  // "1<=u!=v<=n" bounds both.
  if (chain.relations.size() == 3 && chain.relations[1] == "!=") {
    const std::string first = join(chain.members[1], ",");
    const std::string second = join(chain.members[2], ",");
    return read_formula(context, concat(left, relation, first, ",", second, chain.relations[2], right)) &&
           read_formula(context, concat(first, "!=", second));
  }
  const bool is_mixed = chain.relations.size() > 1 && holds(chain.relations, "!=");
  return !is_mixed && !holds(chain.relations, "@") && place_chain(context, chain);
}

}  // namespace

bool read_formula(Context& context, const std::string& formula) {
  for (const std::string& part : split(formula, ';')) {
    std::string text = context.collapse(part);
    if (has(R"(_\{[^{}]*i\+1\})", text)) {
      if (has(R"((^|[^{,a-z])i\b)", replace(R"(_\{[^{}]*\})", text, ""))) return false;
      text = replace_text(replace(R"(([{,])i\})", text, R"(\1i-1})"), "i+1}", "i}");
    }
    for (const Chain& chain : chains_of(context, text)) {
      if (!chain.relations.empty() && context.is_quantifier(chain.text(), formula) && chain.text() != text)
        continue;
      for (const std::string& instance : instances_of(context, chain.text())) {
        if (!read_chain(context, chain_of(instance))) return false;
      }
    }
  }
  return true;
}

bool read_alternatives(Context& context, const Strings& formulas) {
  bool is_placed = false;
  if (has(R"(_\{j\})", join(formulas, "")) && has(R"(_\{i\})", join(formulas, ""))) return false;
  for (const int line : lines_in(context)) {
    Strings sides;
    bool is_fresh = false;
    for (const std::string& formula : formulas) {
      if (const auto side = whole_chain(context, formula, line, &is_fresh)) sides.push_back(*side);
    }
    if (!is_fresh || sides.size() < formulas.size()) continue;
    const auto premise = context.premise.empty() ? "" : whole_chain(context, context.premise, line);
    if (!premise) return false;
    is_placed =
        context.add(line, (premise->empty() ? "" : concat("if ", *premise, " then ")) + join(sides, " or "));
  }
  return is_placed;
}

}  // namespace lockstep::draft
