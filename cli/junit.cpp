#include "cli/junit.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

namespace lockstep::cli {

std::string to_junit(const std::string& suite, std::vector<TestResult> results, const std::string& error,
                     double seconds) {
  pugi::xml_document document;
  pugi::xml_node node = document.append_child("testsuites").append_child("testsuite");
  const auto set = [](pugi::xml_node on, const char* name, const std::string& value) {
    on.append_attribute(name) = spec::printable(value).c_str();
  };
  const bool whole_job = results.empty() || !error.empty();
  if (whole_job) results.push_back({suite, "lockstep"});
  set(node, "name", suite);
  node.append_attribute("tests") = results.size();
  node.append_attribute("failures") =
      std::ranges::count_if(results, [](const TestResult& result) { return !result.failure.empty(); });
  node.append_attribute("errors") = error.empty() ? 0 : 1;
  node.append_attribute("skipped") = std::ranges::count_if(results, &TestResult::skipped);
  set(node, "time", fmt::format("{:.3f}", seconds));
  for (const TestResult& result : results) {
    pugi::xml_node test = node.append_child("testcase");
    // Jenkins takes what precedes a dot for a package.
    std::string class_name = result.engine;
    std::ranges::replace(class_name, '.', '_');
    set(test, "classname", class_name);
    set(test, "file", result.engine);
    set(test, "name", result.name);
    if (result.skipped) set(test.append_child("skipped"), "message", result.detail);
    if (result.failure.empty()) continue;
    pugi::xml_node failure = test.append_child("failure");
    set(failure, "message", result.failure);
    failure.text() = spec::printable(result.detail).c_str();
  }
  if (!error.empty()) set(node.last_child().append_child("error"), "message", error);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace lockstep::cli
