#include <gmock/gmock.h>

#include <memory>
#include <random>

#include "engines/common/reader.hpp"
#include "engines/common/writer.hpp"

namespace lockstep::engines::testing {
namespace {

// The numbers of a text, and then the message that stopped the reading.
std::string read_all(std::string_view text, Isa isa) {
  Reader reader(text, isa);
  std::string seen;
  try {
    for (;;) seen += std::to_string(reader.number("v", 0, UINT64_MAX)) + ' ';
  } catch (const InputError& error) {
    return seen + error.what();
  }
}

class Reading : public ::testing::TestWithParam<Isa> {
 protected:
  static std::string read(std::string_view text) { return read_all(text, GetParam()); }
};

TEST_P(Reading, IgnoresAByteOrderMarkAndAnyBlanks) {
  EXPECT_EQ(read("\xEF\xBB\xBF"
                 "1\t 22\r\n\r\n \v\f333"),
            "1 22 333 line 3: the input ends where v should be");
}

TEST_P(Reading, TakesSignsLeadingZerosAndAllOfSixtyFourBits) {
  EXPECT_THAT(read("+5 -0 0000000000000000000000000007 18446744073709551615 10000000000000001"),
              ::testing::StartsWith("5 0 7 18446744073709551615 10000000000000001 line 1: the input ends"));
}

TEST_P(Reading, RefusesWhatIsNoNumberInRange) {
  for (const std::string token : {"-1", "-", "+", "--1", "1-", "1.0", "0x1", "/", ":", "18446744073709551616",
                                  "100000000000000000000", "1234567890123456789x", "x1234567890123456789"}) {
    EXPECT_THAT(read("7\n" + token + "\n"), ::testing::StartsWith("7 line 2: v is \"" + token + "\", but"));
  }
}

TEST_P(Reading, ShowsABadTokenShortAndHarmless) {
  EXPECT_THAT(read(std::string("1\0\x1B[2J\xFF", 7)), ::testing::HasSubstr(R"("1\x00\x1b[2J\xff")"));
  EXPECT_THAT(read(std::string(999, 'x')), ::testing::HasSubstr('"' + std::string(32, 'x') + "...\""));
  EXPECT_EQ(read("1\n" + std::string(100000, '0')), "1 line 2: a token is longer than 32767 bytes");
}

TEST_P(Reading, TakesOnlyOneAndMinusOneAsASign) {
  Reader reader("1 -1 +1 -01\n1", GetParam());
  for (const int expected : {1, -1, 1, -1, 1}) EXPECT_EQ(reader.sign("D"), expected);
  for (const char* bad : {"0", "11", "-11", "--1", "1-1", "-", "2"}) {
    EXPECT_THROW(Reader(bad, GetParam()).sign("D"), InputError) << bad;
  }
}

TEST_P(Reading, KeepsTokensAndLineNumbersWhereverAChunkEnds) {
  for (int padding = Tokens::kMaxText - 30; padding < Tokens::kMaxText + 3; ++padding) {
    const std::string blank_lines(padding, '\n');
    const std::string end = "line " + std::to_string(padding + 2) + ": the input ends where v should be";
    EXPECT_EQ(read(blank_lines + "12345678901234567890\n42"), "12345678901234567890 42 " + end);
    EXPECT_EQ(read(blank_lines + "\n5" += blank_lines + blank_lines), "5 " + end);
  }
}

TEST_P(Reading, ReadsTheDensestText) {
  std::string text;
  for (int i = 0; i < 2 * Tokens::kMaxText; ++i) text += {static_cast<char>('0' + i % 10), ' '};
  EXPECT_TRUE(read(text) == text + "line 1: the input ends where v should be");
}

INSTANTIATE_TEST_SUITE_P(Twins, Reading, ::testing::Values(Isa::kPortable, Isa::kVector),
                         [](const auto& info) { return info.param == Isa::kVector ? "vector" : "portable"; });

TEST(Scanning, GivesTheSameTokensWithBothTwinsOnAnyBytes) {
  std::mt19937 random(1);
  const auto portable = std::make_unique<Tokens>(), vector = std::make_unique<Tokens>();
  for (int round = 0; round < 20000; ++round) {
    const int size = 1 + random() % 300, blank_rate = 2 + random() % 20, noise_rate = 1 + random() % 60;
    std::string buffer(size + 2 * Tokens::kMargin, ' ');
    for (char& c : buffer) {
      c = random() % blank_rate == 0 ? " \n\r\t"[random() % 4] : '0' + random() % 10;
      if (random() % noise_rate == 0) c = random();
    }
    char* text = buffer.data() + Tokens::kMargin;
    text[size - 1] = ' ';
    scan(Isa::kPortable, text, size, *portable);
    scan(Isa::kVector, text, size, *vector);
    ASSERT_EQ(portable->count, vector->count) << round;
    ASSERT_EQ(portable->newlines, vector->newlines) << round;
    ASSERT_TRUE(std::equal(portable->ends, portable->ends + portable->count + 1, vector->ends)) << round;
    ASSERT_TRUE(std::equal(portable->values, portable->values + portable->count, vector->values)) << round;
  }
}

TEST(Writing, MatchesTheStandardLibraryAtEveryLength) {
  std::mt19937_64 random(1);
  Answers answers = {UINT64_MAX};
  for (std::uint64_t power = 1, digits = 1; digits <= 20; ++digits, power *= 10) {
    answers.insert(answers.end(), {power - 1, power, power + 1});
  }
  for (int i = 0; i < 100000; ++i) answers.push_back(random() >> i % 64);
  std::string expected, written;
  for (const std::uint64_t answer : answers) expected += std::to_string(answer) + '\n';
  write_answers(answers, [&](std::string_view piece) { written += piece; });
  EXPECT_TRUE(written == expected);
}

}  // namespace
}  // namespace lockstep::engines::testing
