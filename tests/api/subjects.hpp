#pragma once

#include <cstdlib>
#include <filesystem>

#include "lockstep/pair.hpp"

namespace lockstep::testing_api {

enum class Fault { none, wrong, throws, aborts, hangs };

/// With a fault, total() fails once a 7 has been added at position 2.
template <Fault kFault>
class Cells {
 public:
  explicit Cells(int n) : cells_(n) {}

  void add(int i, long x) {
    cells_[i] += x;
    armed_ |= i == 2 && x == 7;
  }

  long total() const {
    if (armed_ && kFault == Fault::throws) throw std::out_of_range("seven");
    if (armed_ && kFault == Fault::aborts) std::abort();
    for (volatile bool spin = armed_ && kFault == Fault::hangs; spin;) {
    }
    long sum = armed_ && kFault == Fault::wrong ? 1 : 0;
    for (const long cell : cells_) sum += cell;
    return sum;
  }

 private:
  std::vector<long> cells_;
  bool armed_ = false;
};

constexpr const char* kCellsSpec = R"(
  time_limit 0.2s
  n q  where 1 <= n, q <= 1000
  repeat q
    add:   0 i x  where 0 <= i < n, |x| <= 10^10
    total: 1
)";
constexpr const char* kLeastFailure = "3 2\n0 2 7\n1\n";

template <Fault kFault>
auto cells_pair() {
  return Pair<Cells<kFault>, Cells<Fault::none>>(kCellsSpec)
      .named("cells")
      .construct("n")
      .on("add", [](auto& cells, int i, long x) { cells.add(i, x); })
      .on("total", [](auto& cells) { return cells.total(); });
}

/// The message of the Error that `action` throws.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

struct ScratchDirectory {
  ScratchDirectory() {
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
  }
  ~ScratchDirectory() { std::filesystem::remove_all(path); }

  std::string path = std::filesystem::temp_directory_path() / "lockstep-api-XXXXXX";
};

}  // namespace lockstep::testing_api
