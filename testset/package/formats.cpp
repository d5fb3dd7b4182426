#include <fmt/format.h>

#include <cmath>

#include "testset/package/package.hpp"

namespace lockstep::testset {
namespace {

void lay_out_plain(const Package& package, Layout& layout) {
  add_flat_tests(package.set, layout);
  add_sources(jury_sources(package.setup.interactor, "interactor", layout), "", layout);
}

void lay_out_oj(const Package& package, Layout& layout) {
  for (size_t i = 0; i < package.set.tests.size(); ++i) {
    const Test& test = package.set.tests[i];
    const std::string stem =
        test.group ? "test/test-" + test_stem(package.set, i) : fmt::format("test/sample-{}", i + 1);
    layout.add_test(test, stem + ".in", stem + ".out");
  }
  add_sources(jury_sources(package.setup.interactor, "interactor", layout), "", layout);
}

constexpr Format kFormats[] = {
    {"plain", lay_out_plain},
    {"kattis", lay_out_kattis, runner::Protocol::kattis, true, true},
    {"icpc-2025", lay_out_icpc_2025, runner::Protocol::kattis, true, true},
    {"polygon", lay_out_polygon, runner::Protocol::testlib},
    {"hydro", lay_out_hydro, runner::Protocol::testlib, false, false, SIZE_MAX, kHydroSeconds},
    // Random letters compress to about 60%, and the zip may hold 50 MB.
    {"luogu", lay_out_luogu, runner::Protocol::testlib, false, false, 80'000'000},
    {"oj", lay_out_oj},
};

}  // namespace

std::span<const Format> formats() { return kFormats; }

std::string test_number(const TestSet& set, size_t index) {
  return fmt::format("{:0{}}", index + 1, std::max<size_t>(2, std::to_string(set.tests.size()).size()));
}

std::string test_stem(const TestSet& set, size_t index) {
  const std::optional<size_t> group = set.tests[index].group;
  return test_number(set, index) + (!group               ? "-sample"
                                    : set.has_subtasks() ? "-" + group_label(set, *group)
                                                         : "");
}

void add_flat_tests(const TestSet& set, Layout& layout) {
  for (size_t i = 0; i < set.tests.size(); ++i)
    layout.add_test(set.tests[i], test_stem(set, i) + ".in", test_stem(set, i) + ".ans");
}

int64_t time_limit_in_ms(const Package& package) {
  return std::llround(package.setup.limits.cpu_seconds * 1000);
}

std::string group_label(const TestSet& set, size_t group) {
  const auto is_plain = [](const Group& each) {
    return each.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos;
  };
  return "subtask" +
         (std::ranges::all_of(set.groups, is_plain) ? set.groups[group].name : std::to_string(group + 1));
}

}  // namespace lockstep::testset
