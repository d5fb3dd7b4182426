#include "fuzz/judge/hint.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace lockstep::fuzz {
namespace {

constexpr double kLargestError = 1e-2;
constexpr double kNegligible = 1e-4;
constexpr double kLeastTolerance = 1e-9;

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::string_view token; !(token = runner::take_token(text)).empty();) tokens.push_back(token);
  return tokens;
}

bool is_whole(std::string_view number) { return number.find_first_of(".eE") == std::string_view::npos; }

/// Two long whole numbers may be one double, and still differ.
bool is_respelt(std::string_view left, std::string_view right) {
  const auto digits = [](std::string_view number) {
    return number.substr(std::min(number.find_first_not_of("+-0"), number.size()));
  };
  return !is_whole(left) || !is_whole(right) || digits(left) == digits(right);
}

/// How the tokens at the same places differ.
struct Slack {
  bool letter_case = false;
  bool spelling = false;
  double error = 0;

  /// False if it is in no way that a judge might allow.
  bool add(std::string_view expected, std::string_view actual) {
    const std::optional<double> wanted = runner::finite_number(expected);
    const std::optional<double> given = runner::finite_number(actual);
    if (runner::tokens_match(expected, actual, {.ignore_case = true})) return letter_case = true;
    if (!wanted || !given || !is_respelt(expected, actual)) return false;
    spelling |= *wanted == *given;
    error = std::max(error, std::abs(*wanted - *given) / std::max(1.0, std::abs(*wanted)));
    // Near zero, a small difference may still be the whole of the number.
    const double gap = std::abs(*wanted - *given);
    return error <= kLargestError && (gap <= kNegligible || gap <= std::abs(*wanted) / 2);
  }

  std::string text() const {
    std::vector<std::string> ways;
    std::vector<std::string> flags;
    std::vector<std::string> lines;
    if (letter_case) {
      ways.emplace_back("in letter case");
      flags.emplace_back("--ignore-case");
      lines.emplace_back("ignore_case");
    }
    if (spelling) ways.emplace_back("in the spelling of a number");
    if (error > 0) ways.push_back(fmt::format("by an absolute or relative error of {:.1e}", error));
    if (spelling || error > 0) {
      const double exponent = std::ceil(std::log10(std::max(error, kLeastTolerance)) - 1e-10);
      flags.push_back(fmt::format("--tolerance 1e{}", static_cast<int>(exponent)));
      lines.push_back(flags.back().substr(2));
    }
    return fmt::format(
        "The outputs differ only {}. If the judge allows that, give {}, or write `{}` in the spec.",
        fmt::join(ways, " and "), fmt::join(flags, " "), fmt::join(lines, "` and `"));
  }
};

}  // namespace

std::string hint_for(const Setup& setup, std::string_view expected, std::string_view actual) {
  std::vector<std::string_view> wanted = tokens_of(expected);
  std::vector<std::string_view> given = tokens_of(actual);
  if (wanted.size() != given.size()) return "";
  Slack slack;
  bool differs = false;
  bool allowed = true;
  for (size_t i = 0; i < wanted.size() && allowed; ++i) {
    if (runner::tokens_match(wanted[i], given[i], setup.matching)) continue;
    differs = true;
    allowed = slack.add(wanted[i], given[i]);
  }
  if (!differs)
    return "The outputs differ only in white space. If the judge allows that, give --compare tokens.";
  if (allowed) return slack.text();
  std::ranges::sort(wanted);
  std::ranges::sort(given);
  if (wanted != given) return "";
  return "The outputs differ only in order. If any order is right, give a --checker; `lockstep init NAME "
         "--checker "
         "check.py` writes one to start from.";
}

}  // namespace lockstep::fuzz
