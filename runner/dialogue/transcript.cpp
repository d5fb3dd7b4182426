#include "runner/dialogue/transcript.hpp"

#include <algorithm>

namespace lockstep::runner {
namespace {

constexpr std::size_t kLinesAtEachEnd = 40;
constexpr std::size_t kWidestLine = 150;
constexpr const char* kSpeakers[] = {"engine      ", "interactor  "};

}  // namespace

void Transcript::begin_line(Side side) {
  lines_.emplace_back(kSpeakers[side]);
  if (lines_.size() <= 2 * kLinesAtEachEnd) return;
  lines_.erase(lines_.begin() + kLinesAtEachEnd);
  ++dropped_;
}

void Transcript::add(Side side, std::string_view text) {
  if (side == kInteractorSide && !text.empty()) replied_to_ = engine_lines_;
  while (!text.empty()) {
    if (side == kEngineSide && !in_line_[side] && text[0] != '\n') {
      ++engine_lines_;
      questions_ += text[0] == '?' ? 1 : 0;
    }
    if (!in_line_[side] || last_ != side) begin_line(side);
    last_ = side;
    const std::size_t end = std::min(text.find('\n'), text.size());
    std::string& line = lines_.back();
    if (line.size() <= kWidestLine) line += text.substr(0, std::min(end, kWidestLine + 1));
    if (line.size() > kWidestLine) line.replace(kWidestLine, std::string::npos, "...");
    in_line_[side] = end == text.size();
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

std::string Transcript::text() const {
  std::string all;
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (i == kLinesAtEachEnd && dropped_ > 0) all += "... (" + std::to_string(dropped_) + " more)\n";
    all += lines_[i] + '\n';
  }
  return all;
}

}  // namespace lockstep::runner
