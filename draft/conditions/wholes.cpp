// Conditions on a whole array, repeat or graph.
#include <algorithm>

#include "draft/conditions/terms.hpp"

namespace lockstep::draft {
namespace {

/// Where a condition on all of an item's values stands: on an array's line, or on a row's repeat.
int home_of(const Context& context, int item) {
  const int line = context.line_of(item);
  const bool is_own = context.layout.items[item].is_array() || !context.layout.nodes[line].label.empty();
  return is_own ? line : context.layout.rows_of(item);
}

struct Edges {
  int node = kNone;
  std::string ends;  ///< such as "u, v"
  std::string from;
  std::string to;
  bool is_one_short = false;  ///< there are n - 1 of them
};

std::vector<Edges> edge_lists(const Context& context) {
  const Layout& layout = context.layout;
  std::vector<Edges> lists;
  for (int node = 0; node < static_cast<int>(layout.nodes.size()); ++node) {
    const Node& line = layout.nodes[node];
    if (line.items.empty() || !line.label.empty() || layout.items[line.items[0]].is_text) continue;
    const Item& first = layout.items[line.items[0]];
    const int rows = layout.rows_of(line.items[0]);
    if (first.is_array() && rows == kNone && first.span.count.ends_with(" - 1") &&
        has("^[pPf]", first.name) && (first.span.first == "2" || first.span.first == "1")) {
      lists.push_back({node, "index + 2, " + first.name, "", "", true});
    }
    if (rows == kNone || line.items.size() < 2 || first.is_array() || layout.items[line.items[1]].is_array())
      continue;
    size_t at = 0;
    for (size_t i = 0; i + 1 < line.items.size(); ++i) {
      if (has("(?i)^(uv|vu)$", context.name(line.items[i]) + context.name(line.items[i + 1]))) at = i;
    }
    const std::string& from = context.name(line.items[at]);
    const std::string& to = context.name(line.items[at + 1]);
    const std::string& count = layout.nodes[rows].span.count;
    if (!has("^[qQ]$", count))
      lists.push_back({rows, concat(from, ", ", to), from, to, count.ends_with(" - 1")});
  }
  return lists;
}

std::optional<Edges> edges_meant(const Context& context, bool is_tree) {
  std::vector<Edges> lists = edge_lists(context);
  std::erase_if(lists,
                [&](const Edges& edges) { return is_tree ? !edges.is_one_short : edges.from.empty(); });
  if (lists.size() > 1 && context.line != kNone) {
    std::erase_if(lists,
                  [&](const Edges& edges) { return !context.layout.is_inside(context.line, edges.node); });
  }
  if (lists.size() > 1)
    std::erase_if(lists, [&](const Edges& edges) {
      return !has("^[mM]$", context.layout.nodes[edges.node].span.count);
    });
  return lists.size() == 1 ? std::optional(lists[0]) : std::nullopt;
}

}  // namespace

bool read_distinct(Context& context, const std::string& list) {
  const std::vector<Target> targets = context.targets_in(list);
  if (targets.empty() || !context.premise.empty()) return false;
  Strings names;
  for (const Target& target : targets) names.push_back(context.name(target.item));
  const int item = targets.back().item;
  const int home = home_of(context, item);
  const bool is_tuple = has(R"(^\(.*\)$)", context.collapse(list));
  if (targets[0].is_letter) return false;
  // A table that is named whole is distinct across its rows.
  if (context.rank(item) > 1 && targets.size() == 1 && list.find('_') == std::string::npos)
    return context.add(context.layout.rows_of(item), "distinct " + names[0]);
  if (context.rank(item) > 1 && !has(R"(\.\.\.|,j\})", list)) return false;
  if (targets.size() == 1) return home != kNone && context.add(home, "distinct " + names[0]);
  const auto is_alike = [&](const Target& target) { return home_of(context, target.item) == home; };
  if (is_tuple)
    return home != kNone && std::all_of(targets.begin(), targets.end(), is_alike) &&
           context.add(home, concat("distinct (", join(names, ", "), ")"));
  if (std::any_of(targets.begin(), targets.end(),
                  [&](const Target& target) { return context.layout.items[target.item].is_array(); }) ||
      list.find("...") != std::string::npos)
    return false;
  // In rows, "a_i and b_i are distinct" could be about each row or about all of them.
  if (home != kNone && context.layout.nodes[home].is_repeat() && context.line == kNone) return false;
  for (size_t i = 0; i < targets.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      context.add(std::max(context.line_of(targets[i].item), context.line_of(targets[j].item)),
                  concat(names[j], " != ", names[i]));
    }
  }
  return true;
}

bool read_order(Context& context, const std::string& list, const std::string& order) {
  const std::vector<Target> targets = context.targets_in(list);
  return !targets.empty() && context.premise.empty() &&
         std::all_of(targets.begin(), targets.end(), [&](const Target& target) {
           const int home = home_of(context, target.item);
           return home != kNone && !target.is_letter &&
                  context.add(home, concat(order, " ", context.name(target.item)));
         });
}

bool read_total(Context& context, const std::string& term, const std::string& relation, bool over_tests) {
  const Layout& layout = context.layout;
  const Match bound = match("([<>]?=?)(.+)", relation);
  if (!bound || !context.premise.empty()) return false;
  const std::string formula = replace(R"(^sum\((.*)\)$)", context.collapse(term), R"(\1)");
  bool is_placed = false;
  for (const int line : lines_in(context)) {
    const auto each = term_at(context, line, formula, formula);
    const auto limit = term_at(context, line, bound[2], bound[2]);
    if (!each || !each->is_new || !each->position.empty()) continue;
    if (!limit || is_placed) return false;
    const bool is_array = std::any_of(each->items.begin(), each->items.end(),
                                      [&](int item) { return layout.items[item].is_array(); });
    int home = over_tests ? layout.tests() : is_array ? line : layout.repeat_of(line);
    if (over_tests && home == kNone) home = layout.repeat_of(line);
    if (home == kNone || !layout.is_inside(line, home)) return false;
    is_placed = context.add(
        home, concat("sum(", each->text, ") ", bound[1] == "=" ? "==" : bound[1], " ", limit->text));
  }
  return is_placed;
}

bool read_cell(Context& context, const std::string& cell, const std::string& letter, bool is_equal) {
  const std::vector<Target> targets = context.targets(symbol_of(cell));
  if (targets.size() != 1 || !targets[0].is_letter || !context.premise.empty() || !match(R"([^"\\])", letter))
    return false;
  const int item = targets[0].item;
  const Strings& indices = targets[0].symbol.indices;
  const std::string test = concat(is_equal ? " == \"" : " != \"", letter, "\"");
  for (int line = context.line_of(item); line < static_cast<int>(context.layout.nodes.size()); ++line) {
    Strings places;
    for (const std::string& index : indices) {
      const auto place =
          context.layout.nodes[line].items.empty() ? std::nullopt : term_at(context, line, index, index);
      if (place) places.push_back(spaced(plus(place->text, -1)));
    }
    if (places.size() < indices.size() || places.size() > 2) continue;
    const std::string& name = context.name(item);
    if (places.size() == 2 && line == context.line_of(item))
      return context.add(line, concat("if index == ", places[0], " then ", name, "[", places[1], "]", test));
    return context.add(line, concat(name, "[", join(places, "]["), "]", test));
  }
  return false;
}

bool read_graph(Context& context, const std::string& words) {
  const bool is_tree = has(R"(\btree\b)", words);
  const auto edges = edges_meant(context, is_tree);
  if (!edges || !context.premise.empty()) return false;
  const auto on_edges = [&](const char* keyword) {
    context.add(edges->node, concat(keyword, " (", edges->ends, ")"));
  };
  if (is_tree) {
    on_edges("tree");
    return !has("binary|perfect|directed tree|complete", replace_text(words, "undirected", ""));
  }
  const bool is_directed = context.is_directed && !has("undirected", words);
  if (has("strongly|complete|planar|unclear", words) || (is_directed && has("connected", words)))
    return false;
  if (has("simple|loop", words))
    context.add(context.layout.children(edges->node)[0], concat(edges->from, " != ", edges->to));
  if (has("simple|multi|parallel|duplicate|repeated", words)) {
    context.add(edges->node,
                concat("distinct ", is_directed ? "(" : "{", edges->ends, is_directed ? ")" : "}"));
  }
  if (has("connected", words)) on_edges("connected");
  if (has("bipartite", words)) on_edges("bipartite");
  if (has("acyclic|cycle|forest", words)) on_edges(is_directed ? "dag" : "acyclic");
  if (const Match degree = search(R"(degree<=(\d+))", words))
    context.add(edges->node, concat("degree(", edges->ends, ") <= ", degree[1]));
  return true;
}

}  // namespace lockstep::draft
