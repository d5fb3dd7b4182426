#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "generators/generator.hpp"
#include "spec/text.hpp"

namespace lockstep::testing_support {

using generators::Size;
using spec::Case;
using spec::Int;
using spec::Spec;

inline std::string slurp(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// The reader's complaint, or "" if the input is valid.
inline std::string complaint(const Spec& spec, std::string_view text, bool strict = false) {
  try {
    Case input;
    spec::Reader(spec, strict).read(text, "in", input);
    return "";
  } catch (const spec::InputError& error) {
    return error.what();
  }
}

/// The case prints as canonical text that reads back as the same case, and repair leaves it alone.
inline ::testing::AssertionResult is_sound(spec::Builder& builder, const Case& input) {
  const Spec& spec = builder.spec();
  const std::string text = spec::print(spec, input);
  const auto failure = [&](const std::string& why) {
    return ::testing::AssertionFailure() << why << "\n" << text.substr(0, 600);
  };
  if (const std::string why = complaint(spec, text, true); !why.empty()) return failure(why);
  if (!(spec::read(spec, text) == input)) return failure("it reads back differently");
  for (const spec::Sizes sizes : {spec::Sizes::recount, spec::Sizes::from_header}) {
    Case repaired = input;
    if (!builder.repair(repaired, sizes) || !(repaired == input)) return failure("repair changes it");
  }
  return ::testing::AssertionSuccess();
}

/// Every spec of the project.
inline std::vector<std::filesystem::path> all_spec_files() {
  std::vector<std::filesystem::path> paths;
  for (const char* folder : {"/problems", "/examples"}) {
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(LOCKSTEP_SOURCE_DIR + std::string(folder))) {
      if (entry.path().extension() == ".spec") paths.push_back(entry.path());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

/// A case's numbers for one field name, in order.
inline std::vector<int64_t> values_of(const Spec& spec, const Case& input, const std::string& name) {
  std::vector<int64_t> values;
  for (const spec::Row& row : input.rows) {
    const spec::Node& node = spec.nodes[row.node];
    for (int i = 0; i < node.field_count; ++i) {
      const spec::Field& field = spec.fields[node.first_field + i];
      const Int cell = input.cells[row.first_cell + i];
      if (field.name != name) continue;
      if (!field.is_array()) values.push_back(static_cast<int64_t>(cell));
      for (size_t k = 0; field.is_array() && k < spec::Span::of(cell).length; ++k) {
        values.push_back(static_cast<int64_t>(input.elements[spec::Span::of(cell).offset + k]));
      }
    }
  }
  return values;
}

}  // namespace lockstep::testing_support
