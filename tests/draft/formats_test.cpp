// One problem in every format gives one spec.
#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/draft/support.hpp"

namespace lockstep::draft {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::filesystem::path kStatements = LOCKSTEP_SOURCE_DIR "/tests/draft/statements";
constexpr const char* kRopes =
    "time_limit 3s\nmemory_limit 512MB\n\nN     where 1 <= N <= 2*10^5\nA[N]  where 1 <= A <= 10^9\n";

std::string contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

TEST(Formats, EachGivesTheSameSpecAndSampleByNameOrByLook) {
  for (const auto& file : std::filesystem::directory_iterator(kStatements)) {
    for (const std::string& name : {file.path().filename().string(), std::string("-")}) {
      SCOPED_TRACE(file.path().string() + " as " + name);
      const Draft draft = make({name, contents(file)});
      EXPECT_EQ(draft.spec, kRopes);
      ASSERT_EQ(draft.samples.size(), 1);
      EXPECT_EQ(draft.samples[0].input, "3\n4 9 2\n");
      EXPECT_EQ(draft.samples[0].answer, "9\n");
      EXPECT_EQ(samples_in(name, contents(file)).size(), 1);
    }
  }
}

TEST(Formats, WindowsLineEndsAndEncodingsChangeNothing) {
  const std::string text = replace_text(contents(kStatements / "ropes.md"), "\n", "\r\n");
  std::string wide = "\xff\xfe";
  for (const char letter : text) wide += {letter, '\0'};
  for (const std::string& bytes : {text, "\xef\xbb\xbf" + text, wide})
    EXPECT_EQ(make({"a.md", bytes}).spec, kRopes);
}

TEST(Formats, AFlattenedPowerIsRestoredAndMarked) {
  const Draft draft = make({"-",
                            "Input\nThe only line contains two integers 𝑛\n and 𝑘\n (1≤𝑛≤2⋅105\n, "
                            "0≤𝑘<230\n).\n\nExample\ninput\nCopy\n3 4\noutput\nCopy\n7\n"});
  EXPECT_THAT(flat(draft.spec), HasSubstr("n k where 1 <= n <= 2*10^5, 0 <= k < 2^30"));
  EXPECT_THAT(draft.guesses, testing::ElementsAre("230 is 2^30, flattened by copying"));
}

TEST(Formats, TextCopiedFromKatexKeepsItsIndicesAndPowers) {
  const Draft draft = make({"-",
                            "Constraints\n1≤N≤10 \n5\n \n1≤A \ni\n\u200b\n ≤N\nInput\nThe input is given in "
                            "the following format:\n\nN\n"
                            "A \n1\n\u200b\n  \n… \nA \nN\n\u200b\n \nOutput\nPrint it.\n\nSample Input "
                            "1\nCopy\n2\n2 1\nSample Output 1\nCopy\n2\nThe first is the longest.\n"});
  EXPECT_EQ(flat(draft.spec), "N where 1 <= N <= 10^5 / A[N] where 1 <= A <= N");
  EXPECT_EQ(draft.samples.at(0).answer, "2\n");
}

TEST(Formats, TheRequestsLimitsWinAndItsSamplesAreAddedOnce) {
  const Draft draft = make({"a.md",
                            contents(kStatements / "ropes.md"),
                            {{"1.in", "3\r\n4 9 2", {}}, {"2.in", "1\n5\n", {}}},
                            0.5,
                            size_t{64} << 20});
  EXPECT_THAT(draft.spec, testing::StartsWith("time_limit 0.5s\nmemory_limit 64MB\n"));
  EXPECT_EQ(draft.accepted, 2);
}

TEST(Formats, WhatCannotBeReadIsRefusedWithItsCause) {
  const std::pair<std::string, const char*> refusals[] = {
      {std::string(kMostStatementBytes + 1, 'a'), "at most 2 MiB"},
      {std::string(kMostTextBytes + 1, 'a'), "KiB of text"},
      {"%PDF-1.7", "PDF"},
      {std::string("a\0b", 3), "binary"},
      {"caf\xe9 au lait", "byte 4 is not UTF-8"},
      {"Nothing to see.", "found no samples"},
  };
  for (const auto& refusal : refusals) {
    EXPECT_THAT(
        [&] {
          make({"a.txt", refusal.first});
        },
        ThrowsMessage<std::runtime_error>(HasSubstr(refusal.second)));
  }
  EXPECT_THAT(
      [] {
        make({.samples = {{"big.in", std::string(kMostSampleBytes + 1, '1'), {}}}});
      },
      ThrowsMessage<std::runtime_error>(HasSubstr("samples may have at most")));
}

}  // namespace
}  // namespace lockstep::draft
