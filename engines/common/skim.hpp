// Reads rows with no branch on their kinds, which are as good as random.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "engines/common/reader.hpp"

namespace lockstep::engines {

// The tokens of a reader's chunk that are yet to be taken.
class Ahead {
 public:
  explicit Ahead(Reader& reader) : reader_(reader), next_(reader.next_), count_(reader.tokens_.count) {}
  Ahead(const Ahead&) = delete;
  Ahead& operator=(const Ahead&) = delete;
  ~Ahead() { reader_.next_ = next_; }

  bool has(int tokens) const { return next_ <= count_ - tokens; }
  void take(std::size_t tokens) { next_ += tokens; }

  // Tokens::kUnconverted, unless the token is written plainly.
  std::uint64_t operator[](std::size_t i) const { return reader_.tokens_.values[next_ + i]; }

  // -1 or 1 if the token is plainly so, or else 0.
  int sign(std::size_t i) const {
    const char* end = reader_.text() + reader_.tokens_.ends[next_ + i + 1];
    return ((*this)[i] == 1) - ((std::memcmp(end - 2, "-1", 2) == 0) & (end[-3] == ' '));
  }

 private:
  Reader& reader_;
  std::int64_t next_, count_;
};

// Fills the rows, each of at most kMaxTokens tokens. skim(ahead, row) returns how many tokens it took, or 0
// at anything unusual. Then read(row) reads that row token by token, and names any error.
template <int kMaxTokens, class Row, class Skim, class Read>
LOCKSTEP_INLINE inline void read_rows(Reader& reader, std::vector<Row>& rows, const Skim& skim,
                                      const Read& read) {
  for (Row *row = rows.data(), *const end = row + rows.size(); row != end;) {
    for (Ahead ahead(reader); row != end && ahead.has(kMaxTokens); ++row) {
      const std::size_t taken = skim(ahead, *row);
      if (__builtin_expect(taken == 0, 0)) break;
      ahead.take(taken);
    }
    if (row != end) read(*row++ = Row{});
  }
}

}  // namespace lockstep::engines
