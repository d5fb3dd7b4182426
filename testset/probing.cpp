#include "testset/probing.hpp"

#include <fmt/format.h>

#include "fuzz/judge/judge.hpp"

namespace lockstep::testset {
namespace {

constexpr const char* kBlanks = " \t\r\n";
constexpr size_t kMostProbedTests = 12;

size_t last_token(const std::string& text) {
  return text.find_last_of(kBlanks, text.find_last_not_of(kBlanks)) + 1;
}

/// A new first digit changes a number by more than any tolerance allows.
std::string altered_at(std::string text, size_t token) {
  token += text[token] == '-' ? 1 : 0;
  return text.insert(token, std::isdigit(static_cast<unsigned char>(text[token])) != 0 ? "1" : "x");
}

std::string with_each_token(const std::string& text, std::string_view replacement) {
  std::string_view rest = text;
  std::string all(runner::take_token(rest));
  while (!runner::take_token(rest).empty()) all.append(" ").append(replacement);
  return all + "\n";
}

struct Damage {
  std::string_view name;
  /// The share of the tests on which it may be accepted, since it may happen to be right too.
  double allowed;
  std::string (*apply)(const std::string& answer);
};

constexpr Damage kDamages[] = {
    {"an empty output", 0, [](const std::string&) { return std::string(); }},
    {"a truncated answer, without its last token", 0,
     [](const std::string& answer) { return answer.substr(0, last_token(answer)); }},
    {"an answer whose first token is altered", 0.5,
     [](const std::string& answer) { return altered_at(answer, answer.find_first_not_of(kBlanks)); }},
    {"an answer whose last token is altered", 0.5,
     [](const std::string& answer) { return altered_at(answer, last_token(answer)); }},
    {"garbage: words", 0.5,
     [](const std::string& answer) { return "what" + with_each_token(answer, "ever"); }},
    {"garbage: bytes that are not text", 0.5,
     [](const std::string&) { return std::string("\xff\xfe\0\x80 \x01\n", 7); }},
    {"garbage: negative numbers", 1,
     [](const std::string& answer) { return with_each_token(answer, "-1000000007"); }},
    {"garbage: huge numbers", 1,
     [](const std::string& answer) { return with_each_token(answer, "99999999999999999999"); }},
};

/// The shortest tests that have an answer.
std::vector<size_t> tests_to_probe(const TestSet& set) {
  std::vector<size_t> order;
  for (size_t i = 0; i < set.tests.size(); ++i) {
    if (!fuzz::is_blank(set.tests[i].answer)) order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, [&](size_t i) { return set.tests[i].input.size(); });
  order.resize(std::min(order.size(), kMostProbedTests));
  return order;
}

}  // namespace

std::vector<Laxity> find_laxities(const fuzz::Setup& setup, const TestSet& set) {
  runner::Checker checker(setup.checker.value(), setup.convention);
  const std::vector<size_t> tests = tests_to_probe(set);
  std::vector<Laxity> found;
  bool crashed = false;
  for (const Damage& damage : kDamages) {
    Laxity lax{.damage = damage.name, .tried = tests.size()};
    for (const size_t index : tests) {
      const Test& test = set.tests[index];
      const std::string output = damage.apply(test.answer);
      try {
        if (runner::compare_tokens(test.answer, output) &&
            checker.check(test.input, test.answer, output).accepted && lax.accepted++ == 0)
          std::tie(lax.test, lax.output) = std::tie(index, output);
      } catch (const runner::ToolError& error) {
        if (!std::exchange(crashed, true)) found.push_back({damage.name, index, output, error.what()});
        break;
      }
    }
    if (static_cast<double>(lax.accepted) > damage.allowed * static_cast<double>(tests.size()))
      found.push_back(std::move(lax));
  }
  return found;
}

void probe_checker(const fuzz::Setup& setup, const TestSet& set, const Options& options) {
  // After a dialogue, a checker reads the interactor's words and not a contestant's.
  if (!setup.checker || setup.interactor) return;
  options.status("trying the checker");
  fuzz::Judge judge(setup);
  for (const Test& test : set.tests) {
    if (judge.question(test.input, {fuzz::Answer::Source::reference, test.answer}))
      throw std::runtime_error(setup.tally->text_of(fuzz::Doubt::answer_rejected));
  }
  for (const Laxity& lax : find_laxities(setup, set)) {
    options.warn(
        lax.crash.empty()
            ? fmt::format("the checker accepts {}, on {} of the {} tests tried, such as test {}", lax.damage,
                          lax.accepted, lax.tried, lax.test + 1)
            : fmt::format("the checker crashes on test {} when given {}, where it must reject it: {}",
                          lax.test + 1, lax.damage, lax.crash));
  }
}

}  // namespace lockstep::testset
