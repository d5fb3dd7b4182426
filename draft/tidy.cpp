// Conditions as a person would write them. None of this changes their meaning.
#include <algorithm>

#include "draft/settle.hpp"

namespace lockstep::draft {
namespace {

/// The least value that a condition gives a field by a chain that starts with a small number, or -1.
long least_of(const std::string& name, const std::string& condition) {
  const Match chain = match(R"((\d{1,9}) (<=? [\w, <=]+?)(?: <=? [^<]+)?)", condition);
  return chain && holds(words_of(replace_text(chain[2], ",", "")), name) ? std::stol(chain[1]) : -1;
}

void drop_implied(std::vector<Condition>& conditions) {
  for (Condition& condition : conditions) {
    const Match bound = match(R"((\d) <= (\w+(?:, \w+)*))", condition.text);
    const Match apart = match(R"((\w+) != (\w+))", condition.text);
    if (!bound && !apart) continue;
    const auto on_line = [&](const auto& test) {
      return std::any_of(conditions.begin(), conditions.end(), [&](const Condition& other) {
        return &other != &condition && other.node == condition.node && test(other.text);
      });
    };
    const auto is_bounded = [&](const std::string& name) {
      return on_line([&](const std::string& text) { return least_of(name, text) >= std::stol(bound[1]); });
    };
    const auto orders_them = [&](const std::string& text) {
      return has(R"(^\d+ <= \w+ < \w+ <=? )", text) &&
             text.find(concat("= ", apart[1], " < ", apart[2], " <")) != std::string::npos;
    };
    const Strings names = bound ? words_of(replace_text(bound[2], ",", "")) : Strings();
    if (bound ? std::all_of(names.begin(), names.end(), is_bounded) : on_line(orders_them))
      condition.text.clear();
  }
}

void join_bounds(std::vector<Condition>& conditions) {
  for (Condition& upper : conditions) {
    const Match bound = match(R"((\w+|\|\w+\|) <=? [^<>=,|]+)", upper.text);
    if (!bound || is_integer(bound[1])) continue;
    const auto lower = std::find_if(conditions.begin(), conditions.end(), [&](const Condition& other) {
      const Match least = other.is_guess == upper.is_guess && other.node == upper.node
                              ? match(R"([-\d^]+ <= (\S+))", other.text)
                              : Match();
      return least && least[1] == bound[1];
    });
    if (lower == conditions.end()) continue;
    lower->text += upper.text.substr(bound[1].size());
    upper.text.clear();
  }
}

}  // namespace

void tidy(std::vector<Condition>& conditions) {
  for (Condition& condition : conditions) {
    if (condition.typed != kNone) continue;
    condition.text = replace(R"(< (index|@) \+ 1$)", condition.text, R"(<= \1)");
    condition.text = replace(R"((^| )\((\w+)\))", condition.text, R"(\1\2)");
  }
  drop_implied(conditions);
  join_bounds(conditions);
  std::erase_if(conditions, [](const Condition& condition) { return condition.text.empty(); });
}

}  // namespace lockstep::draft
