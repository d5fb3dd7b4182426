// Polygon's packages, which problem.xml describes.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <pugixml.hpp>

#include "runner/files.hpp"
#include "testset/audit/problem.hpp"

namespace lockstep::testset::audit {
namespace {

/// A tag that is not here, such as time-limit-exceeded-or-accepted, demands nothing.
constexpr std::pair<std::string_view, unsigned> kTagFaults[] = {
    {"main", kNoFault},
    {"accepted", kNoFault},
    {"wrong-answer", kWrong},
    {"presentation-error", kWrong},
    {"time-limit-exceeded", kSlow},
    {"memory-limit-exceeded", kCrash},
    {"time-limit-exceeded-or-memory-limit-exceeded", kSlow | kCrash},
    {"rejected", kAnyFault}};

/// These serve if the package lacks the checker's source, or testlib.h.
const std::map<std::string, runner::Matching>& standard_checkers() {
  static const std::map<std::string, runner::Matching> table = {
      {"std::wcmp.cpp", {}},
      {"std::ncmp.cpp", {}},
      {"std::icmp.cpp", {}},
      {"std::hcmp.cpp", {}},
      {"std::lcmp.cpp", {}},
      {"std::fcmp.cpp", {.layout = runner::Layout::lines}},
      {"std::yesno.cpp", {.ignore_case = true}},
      {"std::nyesno.cpp", {.ignore_case = true}},
      {"std::rcmp4.cpp", {.tolerance = 1e-4}},
      {"std::rcmp6.cpp", {.tolerance = 1e-6}},
      {"std::rcmp9.cpp", {.tolerance = 1e-9}}};
  return table;
}

std::optional<unsigned> faults_of_tag(std::string_view tag) {
  for (const auto& [name, faults] : kTagFaults) {
    if (name == tag) return faults;
  }
  return std::nullopt;
}

/// problem.xml, with its layout kept so that it can be written back.
class Descriptor {
 public:
  explicit Descriptor(const Path& root)
      : root_(root), file_(root / "problem.xml"), text_(runner::read_file(file_)) {
    constexpr unsigned kAsWritten =
        (pugi::parse_full | pugi::parse_ws_pcdata | pugi::parse_fragment) & ~pugi::parse_eol;
    const pugi::xml_parse_result result = document_.load_buffer(text_.data(), text_.size(), kAsWritten);
    if (!result) reject(result.offset, result.description());
    const pugi::xml_node judging = problem().child("judging");
    testset_ = judging.find_child_by_attribute("testset", "name", "tests");
    if (!testset_) testset_ = judging.child("testset");
    if (!testset_) reject(0, "there is no /problem/judging/testset");
  }

  pugi::xml_node problem() const { return document_.child("problem"); }
  pugi::xml_node testset() const { return testset_; }

  std::string value(const char* name) const {
    std::string_view text = testset_.child_value(name);
    return std::string(runner::take_token(text));
  }

  double number(const char* name, double most) const {
    const double number = runner::finite_number(value(name)).value_or(0);
    if (number <= 0 || number > most)
      reject_element(name, fmt::format("must be a number above 0, and at most {}", most));
    return number;
  }

  size_t test_count() const {
    const auto listed = testset_.child("tests").children("test");
    const auto count = static_cast<size_t>(std::distance(listed.begin(), listed.end()));
    return count > 0 || value("test-count") == "0" ? count
                                                   : static_cast<size_t>(number("test-count", 100'000));
  }

  /// The pattern is never given to printf.
  Path test_path(const char* name, size_t number) const {
    const std::string pattern = value(name);
    const size_t begin = pattern.find('%');
    const size_t end = pattern.find_first_not_of("0123456789", begin + 1);
    if (begin == std::string::npos || end == std::string::npos || pattern[end] != 'd' || end > begin + 3)
      reject_element(name, "must be a path with one number in it, such as tests/%02d");
    const int width = std::stoi("0" + pattern.substr(begin + 1, end - begin - 1));
    return inside(fmt::format("{}{:0{}}{}", pattern.substr(0, begin), number, width, pattern.substr(end + 1)),
                  testset_.child(name));
  }

  Path inside(const std::string& relative, pugi::xml_node from) const {
    const Path path = Path(relative).lexically_normal();
    if (path.empty() || path.is_absolute() || *path.begin() == "..")
      reject(from.offset_debug(), fmt::format("the path \"{}\" is not inside the package", relative));
    return root_ / path;
  }

  void save() const {
    struct Writer : pugi::xml_writer {
      void write(const void* data, size_t size) override {
        text.append(static_cast<const char*>(data), size);
      }
      std::string text;
    } writer;
    document_.save(writer, "", pugi::format_raw | pugi::format_no_declaration);
    runner::save_file(file_, writer.text);
  }

 private:
  [[noreturn]] void reject_element(const char* name, const std::string& cause) const {
    reject((testset_.child(name) ? testset_.child(name) : testset_).offset_debug(), name + (" " + cause));
  }
  [[noreturn]] void reject(ptrdiff_t offset, const std::string& cause) const {
    const auto line =
        1 + std::ranges::count(std::string_view(text_).substr(0, std::max<ptrdiff_t>(offset, 0)), '\n');
    throw std::runtime_error(fmt::format("{}:{}: {}", file_.string(), line, cause));
  }

  Path root_;
  Path file_;
  std::string text_;
  pugi::xml_document document_;
  pugi::xml_node testset_;
};

/// The name of the group of tests that have none.
constexpr const char* kUngrouped = "tests";

std::vector<std::string> add_polygon_tests(const Problem& problem, const std::vector<NewTest>& tests) {
  const Descriptor xml(problem.root);
  size_t count = xml.test_count();
  const auto file_of = [&](bool input, size_t number) {
    return xml.test_path(input ? "input-path-pattern" : "answer-path-pattern", number);
  };
  for (size_t i = 0; i < 2 * tests.size(); ++i) {
    if (const Path file = file_of(i % 2 == 0, count + 1 + i / 2); is_taken(file))
      throw std::runtime_error(file.string() +
                               " exists, though problem.xml does not list it; nothing was added");
  }
  const bool crlf = runner::read_file(problem.tests.at(0).input).ends_with("\r\n");
  pugi::xml_node list = xml.testset().child("tests");
  if (!list) list = xml.testset().append_child("tests");
  for (size_t i = list.child("test") ? count : 0; i < count; ++i)
    list.append_child("test").append_attribute("method") = "manual";
  pugi::xml_node last = list.select_node("test[last()]").node();
  const std::string indent =
      last.previous_sibling().type() == pugi::node_pcdata ? last.previous_sibling().value() : "";
  const bool has_points = !last.attribute("points").empty();
  std::vector<std::string> paths;
  for (const NewTest& test : tests) {
    ++count;
    for (const bool input : {false, true}) {
      std::string text;
      for (const char c : input ? test.input : test.answer) text.append(crlf && c == '\n' ? "\r" : "") += c;
      runner::save_file(file_of(input, count), text);
    }
    paths.push_back(problem.relative(file_of(true, count)));
    last = list.insert_child_after("test", last);
    list.insert_child_before(pugi::node_pcdata, last).set_value(indent.c_str());
    if (const std::string& group = problem.groups[test.group].terms.validator_args.back(); !group.empty())
      last.append_attribute("group") = group.c_str();
    last.append_attribute("method") = "manual";
    if (has_points) last.append_attribute("points") = "0.0";
  }
  xml.testset().child("test-count").text() = count;
  xml.save();
  return paths;
}

class PolygonReader {
 public:
  explicit PolygonReader(const Path& root) : xml_(root), assets_(xml_.problem().child("assets")) {
    problem_.root = root;
    problem_.format = "polygon";
    problem_.reads_crlf = true;
    problem_.add_tests = add_polygon_tests;
  }

  Problem read() {
    read_judging();
    read_programs();
    read_tests();
    read_dependencies();
    read_solutions();
    for (const pugi::xml_node statement : xml_.problem().child("statements").children("statement")) {
      const Path file = xml_.inside(statement.attribute("path").value(), statement);
      const bool english = std::string_view(statement.attribute("language").value()) == "english";
      if (file.extension() != ".pdf" && runner::is_regular_file(file))
        problem_.statements.insert(english ? problem_.statements.begin() : problem_.statements.end(), file);
    }
    return std::move(problem_);
  }

 private:
  void read_judging() {
    const pugi::xml_node judging = xml_.testset().parent();
    if (judging.attribute("run-count").as_int(1) > 1)
      throw std::runtime_error((problem_.root / "problem.xml").string() +
                               ": lockstep cannot judge a problem with a run-count");
    problem_.seconds = xml_.number("time-limit", 86'400'000) / 1000;
    problem_.limits.memory_bytes = static_cast<uint64_t>(xml_.number("memory-limit", 1e12));
    for (const auto& [attribute, name] :
         {std::pair{"input-file", &problem_.run.input_file}, {"output-file", &problem_.run.output_file}}) {
      const std::string file = judging.attribute(attribute).value();
      if (!file.empty() && file != "stdin" && file != "stdout") *name = xml_.inside(file, judging).filename();
    }
    for (const pugi::xml_node other : judging.children("testset")) {
      if (other != xml_.testset())
        problem_.gaps.push_back({fmt::format("the testset {}", other.attribute("name").value()),
                                 "only the main testset is read"});
    }
  }

  StoredProgram program_of(pugi::xml_node asset) const {
    const pugi::xml_node source = asset.child("source");
    const Path path = xml_.inside(source.attribute("path").value(), asset);
    return {problem_.relative(path), path, source.attribute("type").value()};
  }

  void read_programs() {
    problem_.header_folders = {problem_.root / "files"};
    for (const pugi::xml_node validator : assets_.child("validators").children("validator"))
      problem_.validators.push_back(program_of(validator));
    if (assets_.child("validator")) problem_.validators.push_back(program_of(assets_.child("validator")));
    if (assets_.child("interactor")) problem_.interactor = program_of(assets_.child("interactor"));
    const pugi::xml_node checker = assets_.child("checker");
    const std::string name = checker.attribute("name").value();
    if (const auto known = standard_checkers().find(name); known != standard_checkers().end())
      problem_.standard_checker = known->second;
    if (checker)
      problem_.checker =
          checker.child("source") ? program_of(checker) : StoredProgram{name, problem_.root / "check.cpp"};
    // Any points at all are a pass.
    problem_.convention.full_score = 1e-6;
    for (const auto& judge : {problem_.checker, problem_.interactor}) {
      const std::string text = judge ? runner::try_read_file(judge->path).value_or("") : "";
      problem_.gives_scores |=
          text.find("quitp") != std::string::npos || text.find("_pc(") != std::string::npos;
    }
  }

  size_t group_named(const std::string& name) {
    std::vector<TestGroup>& groups = problem_.groups;
    const std::string shown = name.empty() ? kUngrouped : name;
    const size_t index = std::ranges::find(groups, shown, &TestGroup::name) - groups.begin();
    if (index == groups.size()) {
      groups.push_back({.name = shown,
                        .terms = {{"--testset", xml_.testset().attribute("name").value(), "--group", name}},
                        .sample = !name.empty()});
    }
    problem_.scored |= !name.empty();
    return index;
  }

  void read_tests() {
    pugi::xml_node entry = xml_.testset().child("tests").child("test");
    std::vector<std::string> missing;
    for (size_t number = 1, count = xml_.test_count(); number <= count;
         ++number, entry = entry.next_sibling("test")) {
      const Path input = xml_.test_path("input-path-pattern", number);
      const Path answer = xml_.test_path("answer-path-pattern", number);
      const size_t index = group_named(entry.attribute("group").value());
      TestGroup& group = problem_.groups[index];
      const bool sample = entry.attribute("sample").as_bool();
      group.sample = group.sample && sample;
      if (!runner::is_regular_file(input)) {
        missing.push_back(problem_.relative(input));
        continue;
      }
      group.tests.push_back(problem_.tests.size());
      problem_.tests.push_back({problem_.relative(input), input,
                                runner::is_regular_file(answer) ? answer : Path(), index, group.terms,
                                sample});
    }
    problem_.lacks_tests = !missing.empty();
    if (problem_.lacks_tests) {
      problem_.gaps.push_back(
          {missing[0] + (missing.size() > 1 ? fmt::format(" and {} more", missing.size() - 1) : ""),
           "not in the package; only a full package holds the generated tests"});
    }
  }

  void read_dependencies() {
    const pugi::xml_node declared = xml_.testset().child("groups");
    for (TestGroup& group : problem_.groups) {
      Words names{group.name};
      for (size_t i = 0; i < names.size(); ++i) {
        const pugi::xml_node entry = declared.find_child_by_attribute("group", "name", names[i].c_str());
        for (const pugi::xml_node dependency : entry.child("dependencies").children("dependency")) {
          if (const std::string name = dependency.attribute("group").value();
              std::ranges::count(names, name) == 0)
            names.push_back(name);
        }
      }
      group.tests.clear();
      for (size_t test = 0; test < problem_.tests.size(); ++test) {
        if (std::ranges::count(names, problem_.groups[problem_.tests[test].group].name) > 0)
          group.tests.push_back(test);
      }
    }
  }

  void read_solutions() {
    std::vector<size_t> all(problem_.tests.size());
    std::iota(all.begin(), all.end(), 0);
    for (const pugi::xml_node solution : assets_.child("solutions").children("solution")) {
      Submission submission{program_of(solution), solution.attribute("tag").value()};
      if (submission.label == "do-not-run") continue;
      const std::optional<unsigned> faults = faults_of_tag(submission.label);
      submission.accepted = faults == kNoFault;
      if (faults && !submission.accepted) submission.demands.push_back({"", all, *faults});
      for (const pugi::xml_node extra : solution.child("extra-tags").children("extra-tag")) {
        const auto group =
            std::ranges::find(problem_.groups, extra.attribute("group").value(), &TestGroup::name);
        const std::optional<unsigned> there = faults_of_tag(extra.attribute("tag").value());
        if (group != problem_.groups.end() && there && !submission.accepted)
          submission.demands.push_back({group->name, group->tests, *there});
      }
      problem_.submissions.push_back(std::move(submission));
    }
    std::ranges::stable_sort(problem_.submissions, {}, [](const Submission& each) {
      return std::pair(!each.accepted, each.label != "main");
    });
  }

  const Descriptor xml_;
  const pugi::xml_node assets_;
  Problem problem_;
};

}  // namespace

Problem read_polygon(const Path& root) { return PolygonReader(root).read(); }

}  // namespace lockstep::testset::audit
