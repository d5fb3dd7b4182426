// The package's validator against its tests, and against the spec.
#include <fmt/format.h>

#include <climits>

#include "testset/audit/edits.hpp"
#include "testset/audit/inquiry.hpp"
#include "testset/recipes.hpp"

namespace lockstep::testset::audit {
namespace {

/// Why the spec rejects the input; empty if it does not.
std::string complaint_of(const spec::Spec& spec, std::string_view input) {
  try {
    spec::read(spec, input);
    return "";
  } catch (const spec::InputError& error) {
    const std::string_view whole = error.what();
    const std::string_view line = whole.substr(0, whole.find('\n'));
    return one_line(line.substr(std::min(line.find(": ") + 2, line.size())));
  }
}

/// Complaints about one condition are alike in this.
std::string topic_of(const std::string& complaint, const spec::Field* field) {
  const size_t broken = complaint.find(" breaks ");
  if (broken != std::string::npos) return complaint.substr(broken, complaint.find(": ", broken) - broken);
  const bool of_letters = field != nullptr && field->is_string() && complaint.starts_with(field->name);
  return of_letters ? field->name : "the layout";
}

bool is_guessed(const Description& description, const spec::Field& field) {
  return std::ranges::any_of(description.guesses, [&](std::string guess) {
    std::ranges::replace_if(
        guess, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
    return (" " + guess + " ").find(" " + field.name + " ") != std::string::npos;
  });
}

class StrictnessCheck {
 public:
  explicit StrictnessCheck(Inquiry& inquiry) : inquiry_(inquiry) {}

  void run(const Arena& arena) {
    constexpr size_t kBases = 4;
    constexpr size_t kLongestBase = 2000;
    constexpr uint64_t kSmallCases = 60;
    constexpr int kTriesOfEach = 40;
    const spec::Spec& spec = *arena.spec;
    std::vector<spec::Case> bases;
    for (const size_t test : inquiry_.by_size(arena.tests)) {
      spec::Case input;
      if (bases.size() < kBases && (bases.empty() || inquiry_.inputs[test].size() <= kLongestBase) &&
          spec::Reader(spec).try_read(inquiry_.inputs[test], input) &&
          inquiry_.validate(inquiry_.inputs[test], arena).accepted)
        bases.push_back(std::move(input));
    }
    Recipes recipes(spec, inquiry_.options.seed);
    // What an unfinished draft allows says nothing of the validator.
    const bool draws = inquiry_.description.complete;
    for (size_t number = 0; draws && number < 3; ++number) {
      for (const auto& made : {recipes.smallest(number), recipes.extreme(number)}) {
        if (made) expect_valid(arena, made->input);
      }
    }
    for (uint64_t number = 0; draws && number < kSmallCases; ++number) {
      spec::Case input = recipes.small(number);
      if (expect_valid(arena, input) && bases.size() < 2 * kBases && input.items() < 100)
        bases.push_back(std::move(input));
    }
    if (bases.empty()) throw std::runtime_error("no case was found that both accept");
    std::ranges::stable_sort(bases, {}, &spec::Case::items);
    for (const spec::Case& base : bases) {
      if (base.items() > kLongestBase) continue;
      for (const NearMiss& miss : near_misses(spec, base)) expect_invalid(arena, miss, kTriesOfEach);
    }
    for (const spec::Field& field : spec.fields) {
      // The first base that has the field will do.
      for (const spec::Case& base : bases) {
        if (is_guessed(inquiry_.description, field)) break;
        const std::vector<NearMiss> misses = past_bounds(spec, base, field);
        for (const NearMiss& miss : misses) expect_invalid(arena, miss, INT_MAX);
        if (!misses.empty()) break;
      }
    }
    if (const auto made = draws ? recipes.full_size(0) : std::nullopt) expect_valid(arena, made->input);
  }

 private:
  void report(const Arena& arena, const std::string& message, const std::string& input) {
    inquiry_.add({.kind = HoleKind::validator_differs,
                  .message = (arena.is_subtask ? "in " + arena.name + ", " : "") + message,
                  .group = arena.is_subtask ? arena.name : "",
                  .input = input});
  }

  /// Returns whether the validator accepts it.
  bool expect_valid(const Arena& arena, const spec::Case& made) {
    const std::string input = spec::print(*arena.spec, made);
    const runner::Ruling ruling = inquiry_.validate(input, arena);
    if (ruling.accepted || refused_) return ruling.accepted;
    // The groups' arguments may each rule out a part of what the whole spec allows.
    const auto takes = [&](const Arena& other) { return inquiry_.validate(input, other).accepted; };
    if (!arena.is_subtask && std::ranges::any_of(inquiry_.arenas, takes)) return false;
    refused_ = true;
    report(arena, "the validator rejects what the spec allows: " + one_line(ruling.message), input);
    return false;
  }

  /// Unless its condition has been tried that often on its field.
  void expect_invalid(const Arena& arena, const NearMiss& miss, int most_tries) {
    runner::throw_if_stopped();
    if (miss.field != nullptr && is_guessed(inquiry_.description, *miss.field)) return;
    const std::string complaint = complaint_of(*arena.spec, miss.input);
    const std::string topic = topic_of(complaint, miss.field);
    // A draft's layout may be narrower than the statement's.
    if (complaint.empty() || reported_.contains(topic) ||
        (topic == "the layout" && !inquiry_.description.complete))
      return;

    if (++tries_[{arena.group, topic, miss.field}] > most_tries ||
        !inquiry_.validate(miss.input, arena).accepted)
      return;
    reported_.insert(topic);
    report(arena, "the validator accepts what the spec forbids: " + complaint, miss.input);
  }

  Inquiry& inquiry_;
  std::set<std::string> reported_;
  std::map<std::tuple<size_t, std::string, const spec::Field*>, int> tries_;
  bool refused_ = false;
};

/// The first of several tests with one fault stands for them all.
struct FaultyTests {
  std::vector<size_t> tests;
  std::string why;

  void add(size_t test, const std::string& cause) {
    if (tests.empty()) why = cause;
    tests.push_back(test);
  }
  std::string names(const Problem& problem) const {
    return problem.tests[tests[0]].name +
           (tests.size() > 1 ? fmt::format(" and {} more", tests.size() - 1) : "");
  }
};

}  // namespace

void validate_tests(Inquiry& inquiry) {
  const Problem& problem = inquiry.problem;
  const Description& description = inquiry.description;
  FaultyTests rejected;
  FaultyTests forbidden;
  std::vector<std::shared_ptr<const spec::Spec>> specs;
  for (size_t group = 0; description.spec && group < problem.groups.size(); ++group)
    specs.push_back(spec_of(inquiry, problem.groups[group]));
  for (const size_t test : inquiry.all_tests()) {
    runner::throw_if_stopped();
    const runner::Ruling ruling = inquiry.validate(inquiry.inputs[test], problem.tests[test].terms);
    if (!ruling.accepted) rejected.add(test, one_line(ruling.message));
    const std::string complaint = ruling.accepted && !specs.empty()
                                      ? complaint_of(*specs[problem.tests[test].group], inquiry.inputs[test])
                                      : "";
    if (!complaint.empty()) forbidden.add(test, complaint);
  }
  const auto report = [&](const FaultyTests& faulty, const std::string& message) {
    const StoredTest& test = problem.tests[faulty.tests[0]];
    inquiry.add({.kind = HoleKind::validator_differs,
                 .message = message + ": " + faulty.why,
                 .group = problem.groups[test.group].name,
                 .test = test.name});
  };
  if (!rejected.tests.empty() && rejected.tests.size() == problem.tests.size()) {
    inquiry.programs.drop_validators();
    inquiry.rest();
    throw std::runtime_error("the validator rejects every test, so it is taken to be broken here: " +
                             rejected.why);
  }
  inquiry.invalid.insert(rejected.tests.begin(), rejected.tests.end());
  if (!rejected.tests.empty())
    report(rejected, "the validator rejects the package's own " + rejected.names(problem));
  if (!forbidden.tests.empty() && description.drafted &&
      (!description.complete || !inquiry.programs.validates())) {
    inquiry.skip(forbidden.names(problem) + " against the spec",
                 "the draft does not cover them: " + forbidden.why);
  } else if (!forbidden.tests.empty()) {
    report(forbidden, "the spec forbids " + forbidden.names(problem) + ", which no validator rejects");
  }
  for (const StoredTest& test : problem.invalid_tests) {
    if (inquiry.programs.validates() && inquiry.validate(problem.read(test.input), test.terms).accepted)
      inquiry.add({.kind = HoleKind::validator_differs,
                   .message = "the validator accepts " + test.name + ", which the package calls invalid",
                   .test = test.name});
  }
}

void compare_validator(Inquiry& inquiry) {
  const Description& description = inquiry.description;
  if (description.spec->visible)
    throw std::runtime_error("the spec has hidden lines, which no validator sees");
  if (!description.complete)
    inquiry.skip("the validator against the rest of the statement",
                 "the drafted spec has parts that are unread or guessed; give one with --spec");
  StrictnessCheck check(inquiry);
  for (const Arena& arena : inquiry.arenas) {
    if (arena.is_subtask || &arena == &inquiry.arenas.front()) check.run(arena);
  }
}

}  // namespace lockstep::testset::audit
