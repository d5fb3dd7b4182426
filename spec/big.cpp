#include "spec/big.hpp"

#include <algorithm>
#include <vector>

#include "spec/limits.hpp"

namespace lockstep::spec::big {
namespace {

constexpr size_t kLimbDigits = 9;
constexpr int64_t kLimbBase = 1'000'000'000;

/// The least significant first.
using Limbs = std::vector<int64_t>;

bool is_negative(std::string_view a) { return !a.empty() && a[0] == '-'; }
std::string_view unsigned_part(std::string_view a) { return a.substr(is_negative(a) ? 1 : 0); }

Limbs limbs_of(std::string_view a) {
  Limbs limbs;
  for (a = unsigned_part(a); !a.empty();) {
    const size_t count = std::min(a.size(), kLimbDigits);
    limbs.push_back(std::stoll(std::string(a.substr(a.size() - count))));
    a.remove_suffix(count);
  }
  return limbs;
}

std::string text_of(const Limbs& limbs, bool negative) {
  std::string text = negative ? "-0" : "0";
  for (auto limb = limbs.rbegin(); limb != limbs.rend(); ++limb)
    text += std::to_string(kLimbBase + *limb).substr(1);
  return canonical(text).value();
}

}  // namespace

int compare(std::string_view a, std::string_view b) {
  if (is_negative(a) != is_negative(b)) return is_negative(a) ? -1 : 1;
  const int order = a.size() != b.size() ? (a.size() < b.size() ? -1 : 1) : std::clamp(a.compare(b), -1, 1);
  return is_negative(a) ? -order : order;
}

std::optional<std::string> canonical(std::string_view token) {
  const bool negative = is_negative(token);
  if (negative || (!token.empty() && token[0] == '+')) token.remove_prefix(1);
  if (token.empty() || !std::all_of(token.begin(), token.end(), [](char c) { return c >= '0' && c <= '9'; }))
    return {};
  const size_t first = token.find_first_not_of('0');
  if (first == std::string_view::npos) return "0";
  return std::string(negative ? "-" : "").append(token.substr(first));
}

std::string negated(std::string_view a) {
  return is_negative(a) || a == "0" ? std::string(unsigned_part(a)) : std::string("-").append(a);
}

std::string sum(std::string_view a, std::string_view b) {
  if (compare(unsigned_part(a), unsigned_part(b)) < 0) std::swap(a, b);
  Limbs result = limbs_of(a);
  Limbs other = limbs_of(b);
  result.push_back(0);
  other.resize(result.size());
  int64_t carry = 0;
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] += carry + (is_negative(a) == is_negative(b) ? other[i] : -other[i]);
    carry = result[i] < 0 ? -1 : result[i] / kLimbBase;
    result[i] -= carry * kLimbBase;
  }
  return text_of(result, is_negative(a));
}

std::optional<std::string> product(std::string_view a, std::string_view b) {
  constexpr size_t kMostSteps = 100'000'000;
  if (a.size() + b.size() > kMaxBigDigits + 2) return {};
  Limbs sparse = limbs_of(a);
  Limbs dense = limbs_of(b);
  // Zero limbs cost nothing, which makes powers of ten quick.
  const auto used = [](const Limbs& limbs) {
    return limbs.size() - std::count(limbs.begin(), limbs.end(), 0);
  };
  if (used(sparse) > used(dense)) std::swap(sparse, dense);
  if (used(sparse) * dense.size() > kMostSteps) return {};
  Limbs result(sparse.size() + dense.size());
  for (size_t i = 0; i < sparse.size(); ++i) {
    for (size_t j = 0; sparse[i] != 0 && j < dense.size(); ++j) {
      const int64_t place = result[i + j] + sparse[i] * dense[j];
      result[i + j] = place % kLimbBase;
      result[i + j + 1] += place / kLimbBase;
    }
  }
  return text_of(result, is_negative(a) != is_negative(b));
}

std::optional<std::string> power(std::string_view base, uint64_t exponent) {
  if (exponent == 0) return "1";
  if (base == "10")
    return exponent <= kMaxBigDigits ? std::optional("1" + std::string(exponent, '0')) : std::nullopt;
  const auto half = power(base, exponent / 2);
  auto square = half ? product(*half, *half) : std::nullopt;
  return square && exponent % 2 == 1 ? product(*square, base) : square;
}

}  // namespace lockstep::spec::big
