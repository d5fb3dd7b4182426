// Drives each oracle from an input's text, with a parser that shares nothing with the engines.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>

#include "oracles/beauty.hpp"
#include "oracles/candy.hpp"
#include "oracles/rotation.hpp"

namespace lockstep::engines::testing {

inline std::string rotation_oracle(const std::string& text) {
  std::istringstream in(text);
  std::int64_t q = 0, k = 0, code = 0, a = 0, b = 0;
  in >> q >> k;
  oracles::Rotation oracle(k);
  std::string out;
  while (in >> code >> a) {
    if (code != 1) in >> b;
    if (code == 1) oracle.rotate(a);
    if (code == 2) oracle.swap(a, b);
    if (code == 3) out += std::to_string(oracle.sum(a, b)) + '\n';
  }
  return out;
}

inline std::string candy_oracle(const std::string& text) {
  std::istringstream in(text);
  std::int64_t n = 0, len = 0, code = 0, time = 0, colour = 0, l = 0, r = 0, direction = 0;
  in >> n >> len;
  oracles::Candy oracle(len);
  std::string out;
  while (in >> code >> time) {
    if (code == 1 && in >> colour >> l >> r >> direction) oracle.insert(time, colour, l, r, direction);
    if (code == 2 && in >> l >> r) out += std::to_string(oracle.query(time, l, r)) + '\n';
    if (code == 3 && in >> colour) oracle.remove(time, colour);
  }
  return out;
}

inline std::string beauty_oracle(const std::string& text) {
  std::istringstream in(text);
  std::uint64_t n = 0, m = 0, code = 0, l = 0, r = 0, value = 0;
  in >> n >> m;
  oracles::Beauty oracle(n, m);
  std::string out;
  while (in >> code >> l >> r) {
    if (code != 4) in >> value;
    if (code == 1) oracle.black(l, r, value);
    if (code == 2) oracle.white(l, r, value);
    if (code == 3) oracle.add(l, r, value);
    if (code == 4) out += std::to_string(oracle.sum(l, r)) + '\n';
  }
  return out;
}

}  // namespace lockstep::engines::testing
