#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace lockstep::runner {

enum Side { kEngineSide, kInteractorSide };

// Who said what. Of a long dialogue it keeps the beginning and the end.
class Transcript {
 public:
  void add(Side side, std::string_view text);

  std::string text() const;
  // The engine's lines that start with "?". If there are none, its lines that were followed by a reply.
  std::uint64_t queries() const { return questions_ > 0 ? questions_ : replied_to_; }
  // Whether the last thing that this side said lacks its line break.
  bool stops_in_line(Side side) const { return in_line_[side]; }

 private:
  void begin_line(Side side);

  std::deque<std::string> lines_;
  std::uint64_t dropped_ = 0;
  Side last_ = kEngineSide;
  std::array<bool, 2> in_line_{};
  std::uint64_t engine_lines_ = 0;
  std::uint64_t questions_ = 0;
  std::uint64_t replied_to_ = 0;
};

}  // namespace lockstep::runner
