#include <charconv>
#include <set>

#include "fuzz/search/bred.hpp"

namespace lockstep::fuzz {
namespace {

/// Reads the number that the text begins with, and drops it and its suffix.
std::optional<spec::Int> take_number(std::string_view& text) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '\''; };
  std::string word(text.begin(), std::ranges::find_if_not(text, in_word));
  text.remove_prefix(word.size());
  std::erase_if(word, [](char c) { return c == '_' || c == '\''; });
  const bool hex = word.starts_with("0x") || word.starts_with("0X");
  uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(word.data() + (hex ? 2 : 0), word.data() + word.size(), value, hex ? 16 : 10);
  if (error != std::errc()) return {};
  int exponent = 0;
  if (*end == 'e' || *end == 'E') std::from_chars(end + 1, word.data() + word.size(), exponent);
  return spec::saturating_multiply(value, spec::power_of_ten(std::min(exponent, 19)));
}

class ConstantSource : public BredSource {
 public:
  ConstantSource(const SourceContext& context, std::vector<spec::Int> values, std::vector<std::string> words)
      : BredSource(context), values_(std::move(values)), words_(std::move(words)) {
    mutator.max_items() = kLargestParent / 2;
  }

 private:
  bool breed(TestCase& test) override {
    generate(test);
    test.mutations.emplace_back("plant constants");
    const bool words = !words_.empty() && (values_.empty() || random.one_in(2));
    return words ? mutator.plant(test.input, words_, random.next())
                 : mutator.plant(test.input, values_, random.next());
  }

  std::vector<spec::Int> values_;
  std::vector<std::string> words_;
};

}  // namespace

std::vector<spec::Int> constants_in(std::string_view source) {
  std::set<spec::Int> found;
  std::optional<spec::Int> last;
  std::string between;
  while (!source.empty()) {
    const bool in_name = !between.empty() && (std::isalnum(static_cast<unsigned char>(between.back())) != 0 ||
                                              between.back() == '_');
    if (in_name || std::isdigit(static_cast<unsigned char>(source[0])) == 0) {
      between += source[0];
      source.remove_prefix(1);
      continue;
    }
    std::erase(between, ' ');
    std::optional<spec::Int> value = take_number(source);
    if (value) found.insert({*value, -*value});
    if (last && value && (between == "<<" || between == "**") && *value < 64) {
      spec::Int power = between == "<<" ? *last : 1;
      for (int i = 0; i < *value; ++i) power = spec::saturating_multiply(power, between == "<<" ? 2 : *last);
      value = power;
    } else if (last && value && (between == "+" || between == "*")) {
      value = between == "+" ? spec::saturate(*last + *value) : spec::saturating_multiply(*last, *value);
    }
    if (value) found.insert({*value, -*value});
    last = value;
    between.clear();
  }
  return {found.begin(), found.end()};
}

std::vector<std::string> words_in(std::string_view source) {
  std::set<std::string> found;
  std::string word;
  char quote = 0;
  for (size_t i = 0; i < source.size(); ++i) {
    const char c = source[i];
    if (quote == 0) {
      if (c == '"' || c == '\'') quote = c;
    } else if (c == quote || c == '\\' || c == ' ' || c == '\n') {
      if (word.size() > 1 && c != '\n') found.insert(word);
      word.clear();
      if (c == '\\') ++i;
      if (c == quote || c == '\n') quote = 0;
    } else {
      word += c;
    }
  }
  return {found.begin(), found.end()};
}

std::unique_ptr<Source> make_constants(const SourceContext& context) {
  constexpr spec::Int kMetAnyway = 6;
  const Setup& setup = context.worker.setup;
  if (!setup.spec || context.worker.options.strategy != Strategy::both) return nullptr;
  std::string text;
  for (const runner::Program& engine : setup.engines) {
    if (engine.source_text().find('\0') == std::string_view::npos)
      text.append(engine.source_text()).push_back('\n');
  }
  std::vector<spec::Int> values = constants_in(text);
  std::erase_if(values, [&](spec::Int value) {
    return spec::magnitude(value) <= kMetAnyway ||
           std::ranges::none_of(setup.spec->fields, [&](const spec::Field& field) {
             return !field.is_string() && field.range.contains(value);
           });
  });
  std::vector<std::string> words = words_in(text);
  std::erase_if(words, [&](const std::string& word) {
    return std::ranges::none_of(setup.spec->fields,
                                [&](const spec::Field& field) { return generators::spells(field, word); });
  });
  if (values.empty() && words.empty()) return nullptr;
  return std::make_unique<ConstantSource>(context, std::move(values), std::move(words));
}

}  // namespace lockstep::fuzz
