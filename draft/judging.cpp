#include "draft/judging.hpp"

#include "draft/statement/formula.hpp"

namespace lockstep::draft {
namespace {

struct Sign {
  const char* pattern;
  bool Judging::*flag;
};

constexpr Sign kJudgingSigns[] = {
    {R"(\b(?:is an|an) interactive (?:problem|task)|(?:problem|task) is interactive)",
     &Judging::needs_interactor},
    {R"(\b(?:in any|in either|in arbitrary|any letter) (?:case|register)|case[- ]insensitive|(?:each|every|any) letter in (?:any|upper|lower)|case of (?:the |each )?letters? does not matter)",
     &Judging::ignores_case},
    {R"((?:print|output|find|return) any\b(?: of| one|$|,| valid| such| possible| correct| solution| answer| suitable| optimal)|\bany (?:one )?of them\b.*(?:accepted|correct|print|output)|any (?:\w+ ){1,4}(?:will be|is|are) (?:accepted|considered correct))",
     &Judging::needs_checker},
    {R"(\b(?:multiple|several|many|more than one) (?:\w+ ){0,2}(?:answers?|solutions?)\b.*\bany\b|(?:print|output)\b.* in any order|do not (?:have|need) to minimi[sz]e)",
     &Judging::needs_checker},
    {R"(previous <TEST>|(?:last|previous) answer|answers? (?:to|of|for|over) all <TEST>s)",
     &Judging::links_tests},
};

}  // namespace

Judging read_judging(const Statement& statement) {
  Judging judging;
  std::string all;
  for (const Sentence& sentence : statement.sentences) {
    all += sentence.text + ' ';
    judging.needs_interactor |= sentence.section == Section::interaction;
    for (const Sign& sign : kJudgingSigns) {
      const bool is_about_output = sentence.section == Section::output || sentence.section == Section::notes;
      if (sign.flag == &Judging::ignores_case && !is_about_output) continue;
      if (sign.flag == &Judging::links_tests && sentence.section > Section::output) continue;
      judging.*sign.flag |= has(sign.pattern, sentence.text);
    }
    if (!judging.tolerance.empty() || !has(R"(\b(?:error|precision|accura|differ))", sentence.text)) continue;
    if (const Match error = search(R"((?:10\^\(?|1e)-(\d\d?)\b)", sentence.text))
      judging.tolerance = "1e-" + error[1];
  }
  if (const Match time =
          search(R"(time limit(?: per test)?:? ?\$?(\d{1,5}(?:\.\d{1,3})?)\$? ?(ms|milli|s))", all)) {
    judging.seconds = std::stod(time[1]) / (time[2] == "s" ? 1 : 1000);
  }
  if (const Match memory = search(R"(memory limit(?: per test)?:? ?\$?(\d{1,7})\$? ?([kmg]))", all)) {
    judging.memory_bytes = std::stoul(memory[1]) << (memory[2] == "k" ? 10 : memory[2] == "m" ? 20 : 30);
  }
  return judging;
}

}  // namespace lockstep::draft
