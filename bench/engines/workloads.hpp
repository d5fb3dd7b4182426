// Large seeded inputs for the built-in problems, shared by the benchmark and the full-size tests.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace lockstep::workloads {

class Draw {
 public:
  explicit Draw(std::uint64_t seed) : random_(seed) {}

  std::uint64_t bits() { return random_(); }
  std::int64_t in(std::int64_t low, std::int64_t high) { return low + bits() % (high - low + 1); }

  std::pair<std::int64_t, std::int64_t> range(std::int64_t low, std::int64_t high) {
    const std::int64_t a = in(low, high), b = in(low, high);
    return {std::min(a, b), std::max(a, b)};
  }

  // An operation code from 1, in proportion to the weights.
  int code(const std::vector<int>& weights) {
    int total = 0, code = 1;
    for (const int weight : weights) total += weight;
    for (std::int64_t left = in(0, total - 1); (left -= weights[code - 1]) >= 0;) ++code;
    return code;
  }

 private:
  std::mt19937_64 random_;
};

template <class... Numbers>
void add_line(std::string& text, Numbers... numbers) {
  ((text += std::to_string(numbers), text += ' '), ...);
  text.back() = '\n';
}

// The weights of the operation codes, for equal stretches of the input in turn.
struct Mix {
  std::vector<std::vector<int>> phases;
  const std::vector<int>& at(int row, int rows) const { return phases[row * phases.size() / rows]; }
};

inline std::string rotation(Draw& draw, int q, int k, const Mix& mix, int max_index = 1000000000) {
  std::string text;
  add_line(text, q, k);
  for (int i = 0; i < q; ++i) {
    const int code = draw.code(mix.at(i, q));
    if (code == 1) {
      add_line(text, 1, draw.in(1, k));
    } else if (code == 2) {
      const std::int64_t s = draw.in(0, k - 1);
      add_line(text, 2, s, (s + draw.in(1, k - 1)) % k);
    } else {
      const auto [l, r] = draw.range(0, max_index);
      add_line(text, 3, l, r);
    }
  }
  return text;
}

inline std::string candy(Draw& draw, int n, int len, const Mix& mix, int max_time = 2000000000,
                         int colours = 1000000) {
  std::vector<std::int64_t> times(n), live;
  for (std::int64_t& time : times) time = draw.in(0, max_time);
  std::sort(times.begin(), times.end());
  std::vector<bool> is_live(colours + 1);
  std::string text;
  add_line(text, n, len);
  for (int i = 0; i < n; ++i) {
    const int code = draw.code(mix.at(i, n));
    const auto [l, r] = draw.range(0, len);
    if (code == 2) {
      add_line(text, 2, times[i], l, r);
    } else if (live.empty() || (code == 1 && std::cmp_less(live.size(), colours))) {
      std::int64_t colour = draw.in(1, colours);
      while (is_live[colour]) colour = colour % colours + 1;
      is_live[live.emplace_back(colour)] = true;
      add_line(text, 1, times[i], colour, l, r, 2 * draw.in(0, 1) - 1);
    } else {
      std::swap(live[draw.in(0, live.size() - 1)], live.back());
      add_line(text, 3, times[i], live.back());
      is_live[live.back()] = false;
      live.pop_back();
    }
  }
  return text;
}

struct Painting {
  int columns;
  int black_prefix = 0;  // So many columns are first painted black from top to bottom.
  int max_paint = 0;     // The most rows of a later paint, if not zero.
  int max_query = 0;     // The same for an add or a sum.
};

inline std::string beauty(Draw& draw, int n, int m, const Mix& mix, const Painting& painting) {
  std::string text;
  add_line(text, n, m);
  for (int x = 1; x <= painting.black_prefix; ++x) add_line(text, 1, 1, n, x);
  const int rest = m - painting.black_prefix;
  for (int i = 0; i < rest; ++i) {
    const int code = draw.code(mix.at(i, rest));
    auto [l, r] = draw.range(1, n);
    if (const int most = code <= 2 ? painting.max_paint : painting.max_query; most != 0) {
      l = draw.in(1, n);
      r = std::min<std::int64_t>(n, l + draw.in(0, most - 1));
    }
    if (code == 4) {
      add_line(text, 4, l, r);
    } else {
      add_line(text, code, l, r, code == 3 ? draw.bits() : draw.in(1, std::min(m, painting.columns)));
    }
  }
  return text;
}

struct Workload {
  std::string problem, name;
  std::function<std::string(Draw&, int divisor)> make;  // Sizes are the full ones over `divisor`.
};

inline std::vector<Workload> all() {
  std::vector<Workload> list;
  const auto for_rotation = [&](const char* name, const Mix& mix) {
    list.push_back(
        {"rotation", name, [=](Draw& draw, int d) { return rotation(draw, 100000 / d, 1000000 / d, mix); }});
  };
  const auto for_candy = [&](const char* name, const Mix& mix) {
    list.push_back({"candy", name, [=](Draw& draw, int d) { return candy(draw, 200000 / d, 1000, mix); }});
  };
  const auto for_beauty = [&](const char* name, const Mix& mix, Painting painting) {
    list.push_back({"beauty", name, [=](Draw& draw, int d) {
                      Painting scaled = painting;
                      if (painting.black_prefix > 1000) scaled.columns = scaled.black_prefix /= d;
                      return beauty(draw, 300000 / d, 300000 / d, mix, scaled);
                    }});
  };
  for_rotation("mixed", {{{1, 1, 1}}});
  for_rotation("query-heavy", {{{1, 1, 18}}});
  for_rotation("update-heavy", {{{1, 18, 1}}});
  for_candy("mixed", {{{1, 1, 1}}});
  for_candy("query-heavy", {{{2, 17, 1}}});
  for_candy("update-heavy", {{{12, 1, 7}}});
  for_candy("fill, then query", {{{1, 0, 0}, {0, 1, 0}}});
  const Mix even = {{{1, 1, 1, 1}}};
  for_beauty("x <= 10", even, {10});
  for_beauty("x <= 1000", even, {1000});
  for_beauty("query-heavy", {{{1, 1, 9, 9}}}, {10});
  for_beauty("update-heavy", {{{12, 6, 1, 1}}}, {10});
  for_beauty("long prefixes", even, {100000, 100000});
  for_beauty("long prefixes, short ranges", even, {1000, 1000, 300, 300});
  for_beauty("short queries", {{{1, 1, 4, 14}}}, {10, 0, 0, 10});
  for_beauty("single cells", {{{8, 0, 1, 1}}}, {1, 0, 1});
  for_beauty("short paints", {{{1, 1, 2, 1}}}, {3, 3, 10});
  return list;
}

}  // namespace lockstep::workloads
