#include "fuzz/judge/likeness.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace lockstep::fuzz {
namespace {

constexpr const char* kDigits = "0123456789";

/// One unit in the last place that is written.
double last_place(std::string_view number) {
  const size_t end = std::min(number.find_first_of("eE"), number.size());
  const size_t point = std::min(number.find('.'), end - 1);
  const double exponent = end < number.size() ? runner::finite_number(number.substr(end + 1)).value_or(0) : 0;
  return std::pow(10.0, exponent - static_cast<double>(end - 1 - point));
}

bool differ_by_rounding(std::string_view left, std::string_view right) {
  constexpr double kFloatError = 1e-6;
  const std::optional<double> a = runner::finite_number(left);
  const std::optional<double> b = runner::finite_number(right);
  if (!a || !b) return (left == "nan" || left == "-nan") && (right == "nan" || right == "-nan");
  const auto is_whole = [](std::string_view number) {
    return number.find_first_of(".eE") == std::string_view::npos;
  };
  // A whole number may have been a double too, whose last digits are noise.
  constexpr double kDoubleError = 1e-14;
  if (is_whole(left) && is_whole(right)) return std::abs(*a - *b) <= kDoubleError * std::abs(*a);
  // Only what is printed to a fixed number of places can have been rounded the other way.
  const double unit = last_place(left) == last_place(right) ? last_place(left) : 0;
  return std::abs(*a - *b) <= 1.001 * unit + kFloatError * std::max(1.0, std::abs(*a));
}

/// Whether the two are one text round a number, which is that of a test in `part`, and is later in `whole`.
bool numbers_test(std::string_view whole, std::string_view part, size_t rounds_before, size_t tests_so_far) {
  if (rounds_before == 0) return false;
  const auto split = [](std::string_view token, size_t& number) {
    const size_t first = std::min(token.find_first_of(kDigits), token.size());
    const auto [end, error] = std::from_chars(token.data() + first, token.data() + token.size(), number);
    return std::tuple(error == std::errc(), token.substr(0, first), token.substr(end - token.data()));
  };
  size_t later = 0;
  size_t own = 0;
  const auto around = split(whole, later);
  return std::get<bool>(around) && around == split(part, own) && later == own + rounds_before &&
         own <= tests_so_far + 1;
}

}  // namespace

bool take_like(std::string_view& whole, std::string_view part, const runner::Matching& matching,
               size_t rounds_before) {
  const runner::Matching wider{2 * matching.tolerance, matching.ignore_case};
  size_t numbered = 0;
  // A test's number opens a line, or follows a word.
  for (bool may_number = true;;) {
    const std::string_view rest = part;
    const std::string_view own = runner::take_token(part);
    if (own.empty()) break;
    may_number |= rest.substr(0, own.data() - rest.data()).find('\n') != std::string_view::npos;
    const std::string_view token = runner::take_token(whole);
    if (!runner::tokens_match(token, own, wider) &&
        !(matching.tolerance == 0 && differ_by_rounding(token, own)) &&
        !(may_number && numbers_test(token, own, rounds_before, numbered++)))
      return false;
    may_number = own.find_first_of(kDigits) == std::string_view::npos;
  }
  return true;
}

bool are_alike(std::string_view left, std::string_view right, const runner::Matching& matching) {
  return left == right || (take_like(left, right, matching) && runner::take_token(left).empty());
}

}  // namespace lockstep::fuzz
