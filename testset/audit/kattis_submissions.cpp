// What a Kattis package expects of each submission: by its folder, by submissions.yaml, and by marks in its
// source.
#include <fnmatch.h>

#include <algorithm>

#include "runner/files.hpp"
#include "testset/audit/settings.hpp"

namespace lockstep::testset::audit {
namespace {

/// Beside the faults, in a set of verdicts.
constexpr unsigned kPasses = 8;

constexpr std::pair<std::string_view, unsigned> kFolderVerdicts[] = {{"accepted", kPasses},
                                                                     {"wrong_answer", kWrong},
                                                                     {"time_limit_exceeded", kSlow},
                                                                     {"run_time_error", kCrash},
                                                                     {"rejected", kAnyFault},
                                                                     {"brute_force", kSlow | kCrash},
                                                                     {"partially_accepted", kAnyFault}};

constexpr std::pair<std::string_view, unsigned> kVerdictWords[] = {
    {"AC", kPasses},          {"WA", kWrong},
    {"TLE", kSlow},           {"RTE", kCrash},
    {"MLE", kCrash},          {"ACCEPTED", kPasses},
    {"CORRECT", kPasses},     {"WRONG_ANSWER", kWrong},
    {"WRONG-ANSWER", kWrong}, {"NO-OUTPUT", kWrong},
    {"TIMELIMIT", kSlow},     {"TIME_LIMIT_EXCEEDED", kSlow},
    {"RUN-ERROR", kCrash},    {"RUN_TIME_ERROR", kCrash}};

unsigned look_up(std::span<const std::pair<std::string_view, unsigned>> table, std::string_view word) {
  const auto found = std::ranges::find(table, word, &std::pair<std::string_view, unsigned>::first);
  return found == table.end() ? 0 : found->second;
}

unsigned verdicts_in(const Setting& list) {
  unsigned verdicts = 0;
  for (const std::string& word : list.words()) {
    if (look_up(kVerdictWords, word) == 0)
      list.reject("has " + word + ", which is none of AC, WA, TLE and RTE");
    verdicts |= look_up(kVerdictWords, word);
  }
  return verdicts;
}

/// Whether the pattern, with its * and {a,b}, names the path or a folder around it.
bool glob_covers(const std::string& pattern, const std::string& path) {
  const size_t close = pattern.find('}');
  const size_t open = pattern.rfind('{', close);
  if (close == std::string::npos || open == std::string::npos)
    return fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME | FNM_LEADING_DIR) == 0;
  for (size_t from = open + 1, to = 0; from <= close; from = to + 1) {
    to = pattern.find_first_of(",}", from);
    if (glob_covers(pattern.substr(0, open) + pattern.substr(from, to - from) + pattern.substr(close + 1),
                    path))
      return true;
  }
  return false;
}

/// The verdicts that follow a mark in a submission's source, up to a word that is none.
std::vector<unsigned> marked_verdicts(const Path& program, std::string_view mark) {
  std::vector<unsigned> verdicts;
  for (const Path& file :
       runner::is_regular_file(program) ? std::vector{program} : visible_entries(program)) {
    const std::string text = runner::is_regular_file(file) ? runner::try_read_file(file).value_or("") : "";
    const size_t at = text.find(mark);
    if (at == std::string::npos) continue;
    std::string line = text.substr(at + mark.size(), text.find('\n', at) - at - mark.size());
    for (char& c : line)
      c = c == ',' || c == ':' ? ' ' : static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    for (std::string_view rest = line; !rest.empty();) {
      const unsigned verdict = look_up(kVerdictWords, runner::take_token(rest));
      if (verdict == 0) break;
      verdicts.push_back(verdict);
    }
    break;
  }
  return verdicts;
}

class Expectations {
 public:
  Expectations(Problem& problem, bool any_group_accepts)
      : problem_(problem),
        rules_(Setting::load(problem.root / "submissions/submissions.yaml")),
        any_group_accepts_(any_group_accepts) {
    for (const TestGroup& group : problem.groups) {
      if (!group.sample) secret_.push_back(&group);
    }
  }

  Submission of(const Path& path) {
    Submission submission{{problem_.relative(path), path}, path.parent_path().filename()};
    unsigned required = look_up(kFolderVerdicts, submission.label);
    bool stated = required != 0;
    if (const auto results = marked_verdicts(path, "@EXPECTED_RESULTS@"); !results.empty()) {
      required = 0;
      for (const unsigned verdict : results) required |= verdict;
      stated = true;
    }
    for (const std::string& pattern : rules_.keys()) {
      if (!glob_covers(pattern, submission.label + "/" + path.filename().string())) continue;
      apply(rules_[pattern], submission, required);
      stated = true;
    }
    submission.accepted = required == kPasses;
    if (submission.accepted) submission.demands.clear();
    if (submission.accepted || demand_grades(submission)) return submission;
    if (!stated)
      problem_.gaps.push_back(
          {submission.program.name, "its folder does not say what verdict it should get"});
    if (required == 0 || (required & kPasses) != 0) return submission;
    // Where one group is enough to be accepted, any other verdict means that it fails them all.
    if (any_group_accepts_ && submission.label != "partially_accepted") {
      for (const TestGroup* group : secret_)
        submission.demands.push_back({group->name, group->tests, required});
    } else {
      submission.demands.push_back({"", problem_.counted_tests(), required});
    }
    return submission;
  }

 private:
  void apply(const Setting& rule, Submission& submission, unsigned& required) {
    constexpr std::string_view kOtherKeys[] = {"authors", "model_solution", "message", "use_for_time_limit"};
    for (const std::string& key : rule.keys()) {
      if (key == "language" || key == "entrypoint") {
        (key == "language" ? submission.program.dialect : submission.program.entry) = rule[key].text();
      } else if (key == "required") {
        required = verdicts_in(rule[key]);
      } else if (key == "permitted") {
        const unsigned permitted = verdicts_in(rule[key]);
        if (!rule["required"] && (required == kPasses || permitted == kPasses || (permitted & kPasses) == 0))
          required = permitted;
      } else if (key == "score") {
        problem_.gaps.push_back({submission.program.name, "its expected score was not compared"});
      } else if (std::ranges::count(kOtherKeys, key) == 0) {
        demand_of_tests(key, rule[key], submission);
      }
    }
  }

  void demand_of_tests(const std::string& pattern, const Setting& rule, Submission& submission) {
    Demand demand{pattern};
    for (size_t test = 0; test < problem_.tests.size(); ++test) {
      if (glob_covers(pattern, problem_.tests[test].name)) demand.tests.push_back(test);
    }
    const unsigned verdicts = verdicts_in(rule[rule["required"] ? "required" : "permitted"]);
    const bool must_pass = verdicts_in(rule["permitted"]) == kPasses;
    demand.faults = must_pass ? kNoFault : verdicts;
    if (demand.tests.empty()) {
      problem_.gaps.push_back(
          {submission.program.name, "submissions.yaml speaks of " + pattern + ", which names no test"});
    } else if (must_pass || (verdicts != 0 && (verdicts & kPasses) == 0)) {
      submission.demands.push_back(std::move(demand));
    }
  }

  /// The olympiads' convention: a verdict for each secret group.
  bool demand_grades(Submission& submission) {
    const std::vector<unsigned> grades = marked_verdicts(submission.program.path, "@EXPECTED_GRADES@");
    if (grades.empty()) return false;
    if (grades.size() != secret_.size()) {
      problem_.gaps.push_back(
          {submission.program.name, "its @EXPECTED_GRADES@ are not one for each secret group"});
      return false;
    }
    for (size_t i = 0; i < grades.size(); ++i)
      submission.demands.push_back({secret_[i]->name, secret_[i]->tests, grades[i] & kAnyFault});
    return true;
  }

  Problem& problem_;
  const Setting rules_;
  bool any_group_accepts_;
  std::vector<const TestGroup*> secret_;
};

}  // namespace

void read_kattis_submissions(Problem& problem, bool any_group_accepts) {
  Expectations expectations(problem, any_group_accepts);
  for (const Path& folder : visible_entries(problem.root / "submissions")) {
    for (const Path& path : visible_entries(folder)) {
      if (path.extension() != ".h" && path.extension() != ".hpp")
        problem.submissions.push_back(expectations.of(path));
    }
  }
  std::ranges::stable_sort(problem.submissions, std::greater(), &Submission::accepted);
}

}  // namespace lockstep::testset::audit
