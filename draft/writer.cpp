#include "draft/writer.hpp"

#include <algorithm>
#include <sstream>

#include "spec/error.hpp"

namespace lockstep::draft {
namespace {

constexpr size_t kLineWidth = 100;

/// Replaces the `@` that stands for a round's number, which a class or a word may also hold.
std::string with_round(const std::string& text, const std::string& name) {
  return has(R"( in [\[{]|")", text) ? text : replace_text(text, "@", name);
}

class LineWriter {
 public:
  LineWriter(const Layout& layout, const std::vector<Condition>& conditions)
      : layout_(layout), conditions_(conditions) {}

  std::string write() {
    write_block(kNone, "");
    return std::move(out_);
  }

 private:
  void write_block(int parent, const std::string& indent) {
    const std::vector<int> nodes = layout_.children(parent);
    size_t width = 0;
    for (const int node : nodes) {
      if (!layout_.nodes[node].is_repeat() && !texts_on(node).empty())
        width = std::max(width, head_of(node).size());
    }
    for (const int node : nodes) {
      Strings guesses;
      for (const Condition& condition : conditions_) {
        if (condition.node == node && condition.is_guess) guesses.push_back(condition.text);
      }
      const Strings texts = texts_on(node);
      const bool is_all_guessed = !guesses.empty() && guesses.size() == texts.size();
      if (!guesses.empty() && !is_all_guessed) out_ += indent + write_comment("GUESS", join(guesses, ", "));
      std::string head = head_of(node);
      if (!texts.empty() && !layout_.nodes[node].is_repeat()) head.resize(width, ' ');
      write_line(indent + head, texts);
      if (is_all_guessed) out_.insert(out_.size() - 1, "  # GUESS from the samples");
      write_block(node, indent + "  ");
    }
  }

  void write_line(std::string line, const Strings& texts) {
    const size_t margin = line.size() + std::string_view("  where").size();
    if (!texts.empty()) line += "  where";
    for (size_t i = 0; i < texts.size(); ++i) {
      if (i > 0 && line.size() + texts[i].size() + 2 > kLineWidth)
        out_ += std::exchange(line, std::string(margin, ' ')) + '\n';
      line += ' ' + texts[i];
      // After "1 <= n", a comma could start a list.
      if (i + 1 < texts.size())
        line += has(R"(^[^<>]*[<>][^<>]*[\w|)]$)", texts[i]) && !has(R"( \d[\d*^]*$)", texts[i]) ? ';' : ',';
    }
    out_ += line + '\n';
  }

  Strings texts_on(int node) const {
    Strings texts;
    for (const Condition& condition : conditions_) {
      if (condition.node != node) continue;
      const std::string text = with_round(condition.text, round_name(layout_.repeat_of(node)));
      if (!holds(texts, text)) texts.push_back(text);
    }
    return texts;
  }

  std::string head_of(int id) const {
    const Node& node = layout_.nodes[id];
    const std::string round = round_name(layout_.repeat_of(id));
    if (node.is_repeat())
      return concat("repeat ", with_round(node.span.count, round),
                    is_counted(id) ? " as " + round_name(id) : "");
    Strings words;
    if (!node.label.empty()) words.push_back(node.label + ":");
    for (const int index : node.items) {
      const Item& item = layout_.items[index];
      if (item.is_literal && !is_integer(item.name)) {
        words.push_back(concat("\"", item.name, "\""));
      } else {
        words.push_back(item.is_array() ? concat(item.name, "[", with_round(item.span.count, round), "]")
                                        : item.name);
      }
    }
    return join(words, " ");
  }

  bool is_counted(int repeat) const {
    const auto counts = [&](int node, const std::string& text) {
      return layout_.repeat_of(node) == repeat && with_round(text, "") != text;
    };
    return std::any_of(layout_.items.begin(), layout_.items.end(),
                       [&](const Item& item) { return counts(item.line, item.span.count); }) ||
           std::any_of(conditions_.begin(), conditions_.end(),
                       [&](const Condition& condition) { return counts(condition.node, condition.text); });
  }

  std::string round_name(int repeat) const {
    for (const char* name : {"i", "j", "r"}) {
      if (std::none_of(layout_.items.begin(), layout_.items.end(),
                       [&](const Item& item) { return item.name == name; }))
        return name;
    }
    return "round" + std::to_string(repeat);
  }

  const Layout& layout_;
  const std::vector<Condition>& conditions_;
  std::string out_;
};

}  // namespace

std::string write_lines(const Layout& layout, const std::vector<Condition>& conditions) {
  return LineWriter(layout, conditions).write();
}

std::string write_judging(const Judging& judging) {
  constexpr size_t kMegabyte = size_t{1} << 20;
  std::ostringstream out;
  if (judging.seconds && *judging.seconds >= 0.001) out << "time_limit " << *judging.seconds << "s\n";
  if (judging.memory_bytes && *judging.memory_bytes >= kMegabyte)
    out << "memory_limit " << *judging.memory_bytes / kMegabyte << "MB\n";
  if (!judging.tolerance.empty()) out << "tolerance " << judging.tolerance << '\n';
  if (judging.ignores_case) out << "ignore_case\n";
  return out.str();
}

std::string write_comment(std::string_view mark, std::string_view text) {
  return concat("# ", mark, " ", spec::printable(join(words_of(text), " ")), "\n");
}

}  // namespace lockstep::draft
