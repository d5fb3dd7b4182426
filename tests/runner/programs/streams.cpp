#pragma GCC target("sse4.2")
#include <iostream>
#include <stdexcept>
#include <vector>

#include "streams.hpp"
#define int long long

// Reads before main, and writes after it.
struct Io {
  std::string word;
  int number = 0;
  std::string pending;
  Io() {
    std::ios::sync_with_stdio(false);
    std::cin >> word >> number;
  }
  ~Io() { std::cout << pending << "\n"; }
} io;

std::vector<int> lists[200005];
// Programs take libc's names for their own.
int wait, pipe, fork, link;

signed main() {
  lists[io.number].push_back(wait++ + pipe + fork + link);
  if (io.word == "catch") {
    try {
      throw std::runtime_error("thrown");
    } catch (const std::exception& error) {
      std::cout << error.what() << " ";
    }
  }
  if (io.word == "throw") lists[0].at(5) = 1;
  io.pending = std::to_string(twice(io.number) + lists[io.number].size() + lists[io.number][0]);
}
