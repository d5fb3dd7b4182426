// A checker in testlib's protocol that compares tokens, written by lockstep (MIT licence). It is C++11, and
// its settings are at the end.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

extern const double kTolerance;
extern const bool kIgnoreCase;

namespace {

bool read_number(const std::string& token, double& value) {
  char* end = nullptr;
  value = std::strtod(token.c_str(), &end);
  return end == token.c_str() + token.size() && std::isfinite(value) &&
         token.find_first_of("xX") == std::string::npos;
}

bool match(std::string expected, std::string actual) {
  for (std::string* token : {&expected, &actual}) {
    for (char& c : *token)
      c = kIgnoreCase ? static_cast<char>(std::tolower(static_cast<unsigned char>(c))) : c;
  }
  double wanted = 0;
  double given = 0;
  return expected == actual ||
         (kTolerance > 0 && read_number(expected, wanted) && read_number(actual, given) &&
          std::abs(wanted - given) <= kTolerance * std::max(1.0, std::abs(wanted)) * (1 + 1e-9));
}

}  // namespace

int main(int argc, char** argv) {
  std::ifstream output(argc > 3 ? argv[2] : "");
  std::ifstream answer(argc > 3 ? argv[3] : "");
  if (!answer) {
    std::cerr << "FAIL usage: checker INPUT OUTPUT ANSWER\n";
    return 3;
  }
  for (long count = 0;; ++count) {
    std::string expected;
    std::string actual;
    answer >> expected;
    output >> actual;
    if (expected.empty() && actual.empty()) {
      std::cerr << "ok " << count << " tokens\n";
      return 0;
    }
    if (expected.empty() || actual.empty() || !match(expected, actual)) {
      std::cerr << "wrong answer token " << count + 1 << " differs\n";
      return 1;
    }
  }
}
