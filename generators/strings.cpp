#include <bit>
#include <string>
#include <vector>

#include "generators/patterns.hpp"

namespace lockstep::generators {
namespace {

using Text = std::span<char>;

char letter(const TextDraw& d, size_t which) { return d.letters[which % d.letters.size()]; }

void few_letters(const TextDraw& d, Text text) {
  for (char& c : text) c = d.random.pick(d.letters);
}

void any_letters(const TextDraw& d, Text text) {
  // Copies, since the compiler must assume that writing a character changes anything else.
  Random random = d.random;
  const std::string_view alphabet = d.alphabet;
  for (char& c : text) c = random.pick(alphabet);
  d.random = random;
}

/// No letter comes again until all have come: a permutation, which random letters next to never are.
void distinct_letters(const TextDraw& d, Text text) {
  std::string unused;
  for (char& c : text) {
    if (unused.empty()) unused = d.alphabet;
    std::swap(unused[d.random.below(unused.size())], unused.back());
    c = unused.back();
    unused.pop_back();
  }
}

void one_letter(const TextDraw& d, Text text) { std::ranges::fill(text, letter(d, 0)); }

void one_odd_letter(const TextDraw& d, Text text) {
  one_letter(d, text);
  const size_t places[] = {text.size() - 1, 0, text.size() / 2, d.random.below(text.size())};
  text[places[d.seed % 4]] = letter(d, 1);
}

void mostly_one_letter(const TextDraw& d, Text text) {
  for (char& c : text) c = d.random.one_in(3 + d.seed % 8) ? d.random.pick(d.letters) : letter(d, 0);
}

void periodic(const TextDraw& d, Text text) {
  Random fixed(d.seed);
  const size_t period =
      2 + fixed.below(d.seed % 4 == 0 ? static_cast<uint64_t>(square_root(text.size())) : 4);
  for (size_t i = 0; i < text.size(); ++i)
    text[i] = i >= period ? text[i - period] : i + 1 == period ? letter(d, 1) : fixed.pick(d.letters);
}

void fibonacci(const TextDraw& d, Text text) {
  // Each word is the one before it, followed by its own prefix of the length before that.
  for (size_t i = 0, length = 2, shorter = 1; i < text.size(); ++i) {
    if (i == length + shorter) shorter = std::exchange(length, i);
    text[i] = i < 2 ? letter(d, i) : text[i - length];
  }
}

void thue_morse(const TextDraw& d, Text text) {
  const size_t flipped = d.random.below(2);
  for (size_t i = 0; i < text.size(); ++i) text[i] = letter(d, (std::popcount(i) + flipped) % 2);
}

/// A Thue-Morse block of this length and its complement have equal polynomial hashes modulo 2^64, for
/// every odd base. So have all these strings of one length.
void colliding_blocks(const TextDraw& d, Text text) {
  constexpr size_t kBlock = 1024;
  for (size_t i = 0; i < text.size(); i += kBlock)
    thue_morse(d, text.subspan(i, std::min(kBlock, text.size() - i)));
}

void palindrome(const TextDraw& d, Text text) {
  few_letters(d, text);
  std::reverse_copy(text.begin(), text.begin() + text.size() / 2, text.end() - text.size() / 2);
}

/// Pieces of earlier text, which give matches, near-matches and overlaps.
void borrowed(const TextDraw& d, Text text) {
  if (d.earlier.empty()) return mostly_one_letter(d, text);
  size_t from = d.random.one_in(2) ? 0 : d.random.below(d.earlier.size());
  for (char& c : text) {
    if (d.seed % 2 == 0 && d.random.one_in(std::min(text.size(), d.earlier.size()) + 1))
      from = d.random.one_in(2) ? 0 : d.random.below(d.earlier.size());
    c = d.earlier[from];
    if (d.alphabet.find(c) == std::string_view::npos) c = letter(d, static_cast<unsigned char>(c));
    from = from + 1 == d.earlier.size() ? 0 : from + 1;
  }
}

constexpr TextHabit kTextHabits[] = {
    {"random letters", 3, any_letters},
    {"one letter", 2, one_letter},
    {"pieces of earlier text", 6, borrowed},
    {"a few letters", 6, few_letters},
    {"one odd letter", 2, one_odd_letter},
    {"mostly one letter", 4, mostly_one_letter},
    {"periodic", 3, periodic},
    {"Fibonacci word", 1, fibonacci},
    {"Thue-Morse word", 1, thue_morse},
    {"palindrome", 2, palindrome},
    {"distinct letters", 2, distinct_letters},
    {"blocks whose hashes collide modulo 2^64", 0, colliding_blocks},
};

}  // namespace

std::span<const TextHabit> text_habits() { return kTextHabits; }

void fill_digits(const TextDraw& d, Text text) {
  const bool negative = d.alphabet.back() == '-' && text.size() > 1 && d.random.one_in(2);
  std::ranges::replace(text, '-', '9');
  if (negative) text[0] = '-';
  text = text.subspan(negative ? 1 : 0);
  if (d.seed % 3 == 0) return;
  std::vector<std::string> edges;
  for (const int bits : {31, 32, 53, 63, 64, 126}) {
    const std::string edge = spec::to_string((Int{1} << bits) + d.random.within({-2, 1}));
    if (edge.size() == text.size()) edges.push_back(edge);
  }
  if (!edges.empty() && d.random.one_in(2))
    return void(std::ranges::copy(d.random.pick(edges), text.begin()));
  // One run, or a few, with a digit that differs here and there.
  const size_t run = d.random.one_in(2) ? text.size() : 1 + d.random.below(text.size());
  bool nines = d.random.one_in(2);
  for (size_t i = 0; i < text.size(); ++i) {
    if (d.random.one_in(2 * run)) nines = !nines;
    if (!d.random.one_in(2 * text.size())) text[i] = nines ? '9' : '0';
  }
}

}  // namespace lockstep::generators
