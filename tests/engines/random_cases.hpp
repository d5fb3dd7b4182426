// Valid inputs of up to `rows` operations, with a fresh operation mix and fresh bounds each time.
#pragma once

#include "bench/engines/workloads.hpp"

namespace lockstep::engines::testing {

// Every order of magnitude is about as likely, and so is the bound itself.
inline int any_size(workloads::Draw& draw, int low, int high) {
  const int bits = 32 - __builtin_clz(high);
  return std::clamp<std::int64_t>(draw.in(0, std::int64_t{2} << draw.in(0, bits)), low, high);
}

inline workloads::Mix any_mix(workloads::Draw& draw, int codes) {
  workloads::Mix mix;
  for (int phases = draw.in(1, 3); phases > 0; --phases) {
    std::vector<int>& weights = mix.phases.emplace_back(codes);
    for (int& weight : weights) weight = draw.in(0, 4);
    weights[draw.in(0, codes - 1)] += any_size(draw, 1, 2) == 1 ? 1 : any_size(draw, 1, 1000);
  }
  return mix;
}

inline std::string random_rotation(workloads::Draw& draw, int rows) {
  const int q = draw.in(1, rows), k = any_size(draw, 2, 1000000), top = any_size(draw, 0, 1000000000);
  return workloads::rotation(draw, q, k, any_mix(draw, 3), top);
}

inline std::string random_candy(workloads::Draw& draw, int rows) {
  const int n = draw.in(1, rows), len = any_size(draw, 1, 1000);
  const int last = any_size(draw, 0, 2000000000), colours = any_size(draw, 1, 1000000);
  return workloads::candy(draw, n, len, any_mix(draw, 3), last, colours);
}

inline std::string random_beauty(workloads::Draw& draw, int rows) {
  const int n = any_size(draw, 1, 300000), m = draw.in(1, rows);
  workloads::Painting painting = {any_size(draw, 1, 1 + m / 4)};
  if (draw.in(0, 1) == 0) painting.black_prefix = draw.in(0, painting.columns);
  if (draw.in(0, 2) == 0) painting.max_paint = any_size(draw, 1, n);
  if (draw.in(0, 2) == 0) painting.max_query = any_size(draw, 1, n);
  return workloads::beauty(draw, n, m, any_mix(draw, 4), painting);
}

}  // namespace lockstep::engines::testing
