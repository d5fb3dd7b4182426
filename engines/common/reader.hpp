// Reads checked integers from a string, a file or a pipe, one chunk at a time. Any blanks separate
// tokens, and a leading byte order mark is skipped. Any other bytes give a value in range or an error.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engines/common/tokens.hpp"

namespace lockstep::engines {

// The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Reader {
 public:
  explicit Reader(std::string_view text, Isa isa = Isa::kVector) : unread_(text), isa_(isa) {
    clear_margin();
  }
  explicit Reader(int descriptor) : descriptor_(descriptor) { clear_margin(); }

  // The next token, which the statement calls `name`, and which must be in low..high.
  LOCKSTEP_INLINE std::uint64_t number(const char* name, std::uint64_t low, std::uint64_t high) {
    const std::uint64_t value = tokens_.values[advance(name)];
    if (__builtin_expect(value >= low && value <= high && value != Tokens::kUnconverted, 1)) return value;
    return unusual_number(name, low, high);
  }

  // The next token, which must be -1 or 1.
  int sign(const char* name) {
    advance(name);
    const auto [valid, negative, value] = parse_token();
    if (valid && value == 1) return negative ? -1 : 1;
    reject(name, "-1 or 1");
  }

  // Rejects the last token, which must be `expected`.
  [[noreturn]] void reject(const char* name, std::string_view expected) const {
    fail(std::string(name) + " is " + quoted_token() + ", but must be " + std::string(expected));
  }

  void expect_end() {
    if (next_ == tokens_.count && !refill()) return;
    ++next_;
    fail("extra " + quoted_token() + " after the last operation");
  }

  // Whether the input is longer than one chunk. To be asked before any token is read.
  bool is_long() {
    fill();
    return !ended_;
  }

 private:
  friend class Ahead;

  struct Integer {
    bool valid = false, negative = false;
    std::uint64_t magnitude = 0;
  };

  char* text() { return buffer_ + Tokens::kMargin; }
  const char* text() const { return buffer_ + Tokens::kMargin; }
  void clear_margin() { std::memset(buffer_, ' ', Tokens::kMargin); }

  LOCKSTEP_INLINE std::int64_t advance(const char* name) {
    if (__builtin_expect(next_ == tokens_.count, 0)) refill_for(name);
    return next_++;
  }

  __attribute__((noinline)) void refill_for(const char* name) {
    if (!refill()) fail(std::string("the input ends where ") + name + " should be");
  }

  // Scans the next chunk that holds a token. A token cut by a chunk's end moves to the next chunk.
  bool refill() {
    if (next_ > 0)
      last_token_line_ = first_line_ + tokens_.newlines - newlines(tokens_.ends[next_], scanned_);
    do {
      first_line_ += tokens_.newlines;
      filled_ -= scanned_;
      std::memmove(text(), text() + scanned_, filled_);
      next_ = scanned_ = tokens_.count = tokens_.newlines = 0;
      fill();
      if (filled_ == 0) return false;
      scanned_ = filled_;
      while (scanned_ > 0 && !is_blank(text()[scanned_ - 1])) --scanned_;
      if (scanned_ == 0) {
        last_token_line_ = first_line_;
        fail("a token is longer than " + std::to_string(Tokens::kMaxText - 1) + " bytes");
      }
      scan(isa_, text(), scanned_, tokens_);
    } while (tokens_.count == 0);
    return true;
  }

  // Fills the chunk, or else ends it with a blank.
  void fill() {
    while (filled_ < Tokens::kMaxText && !ended_) {
      const int got = fetch(text() + filled_, Tokens::kMaxText - filled_);
      filled_ += got;
      ended_ = got == 0;
      if (ended_) text()[filled_++] = ' ';
    }
    std::memset(text() + filled_, ' ', Tokens::kMargin);
    if (!started_ && std::memcmp(text(), "\xEF\xBB\xBF", 3) == 0) std::memset(text(), ' ', 3);
    started_ = true;
  }

  int fetch(char* into, std::size_t room) {
    if (descriptor_ < 0) {
      const std::size_t got = unread_.copy(into, room);
      unread_.remove_prefix(got);
      return got;
    }
    for (;;) {
      const auto got = ::read(descriptor_, into, room);
      if (got >= 0) return got;
      if (errno != EINTR) throw InputError(std::string("cannot read the input: ") + std::strerror(errno));
    }
  }

  std::string_view token() const {
    int start = tokens_.ends[next_ - 1];
    while (is_blank(text()[start])) ++start;
    return {text() + start, static_cast<std::size_t>(tokens_.ends[next_] - start)};
  }

  Integer parse_token() const {
    std::string_view digits = token();
    Integer result;
    result.negative = digits[0] == '-';
    if (result.negative || digits[0] == '+') digits.remove_prefix(1);
    // In groups of eight, of which only the first may be short.
    for (std::size_t end = (digits.size() + 7) % 8 + 1, size = end; end <= digits.size(); end += size = 8) {
      std::uint64_t group = 0;
      result.valid = read_digits(digits.data() + end, size, group) &&
                     !__builtin_mul_overflow(result.magnitude, 100000000, &result.magnitude) &&
                     !__builtin_add_overflow(result.magnitude, group, &result.magnitude);
      if (!result.valid) break;
    }
    return result;
  }

  __attribute__((noinline)) std::uint64_t unusual_number(const char* name, std::uint64_t low,
                                                         std::uint64_t high) const {
    const auto [valid, negative, value] = parse_token();
    if (valid && (!negative || value == 0) && value >= low && value <= high) return value;
    reject(name, "an integer from " + std::to_string(low) + " to " + std::to_string(high));
  }

  // Cut short, and with no byte that a terminal would act on.
  std::string quoted_token() const {
    constexpr std::size_t kShown = 32;
    std::string shown = "\"";
    for (const unsigned char c : token().substr(0, kShown)) {
      if (c > ' ' && c <= '~') {
        shown += c;
      } else {
        shown += {'\\', 'x', "0123456789abcdef"[c / 16], "0123456789abcdef"[c % 16]};
      }
    }
    return shown + (token().size() > kShown ? "...\"" : "\"");
  }

  int newlines(int from, int to) const {
    int count = 0;
    for (int at = from; at < to; ++at) count += text()[at] == '\n';
    return count;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    const std::int64_t line = next_ > 0 ? first_line_ + newlines(0, tokens_.ends[next_]) : last_token_line_;
    throw InputError("line " + std::to_string(line) + ": " + cause);
  }

  std::string_view unread_;
  int descriptor_ = -1;
  Isa isa_ = Isa::kVector;
  bool started_ = false, ended_ = false;
  int filled_ = 0, scanned_ = 0;      // Bytes of the chunk.
  std::int64_t next_ = 0;             // Tokens taken from the chunk.
  std::int64_t first_line_ = 1;       // Of the chunk.
  std::int64_t last_token_line_ = 1;  // In the chunks before it.
  char buffer_[Tokens::kMargin + Tokens::kMaxText + Tokens::kMargin];
  Tokens tokens_;
};

}  // namespace lockstep::engines
