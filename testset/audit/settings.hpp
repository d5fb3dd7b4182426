#pragma once

#include <yaml-cpp/yaml.h>

#include "testset/audit/problem.hpp"

namespace lockstep::testset::audit {

/// A part of a YAML file, which may be absent. Every error names the file, the line and the key.
class Setting {
 public:
  /// Absent if there is no such file.
  static Setting load(const Path& file);

  explicit operator bool() const { return node_.IsDefined() && !node_.IsNull(); }
  bool is_map() const { return *this && node_.IsMap(); }
  Setting operator[](const std::string& key) const;
  std::vector<std::string> keys() const;

  std::string text() const;
  /// A list's items, or a string's words.
  Words words() const;
  /// Above 0.
  std::optional<double> number() const;
  [[noreturn]] void reject(const std::string& cause) const;

 private:
  Setting(const YAML::Node& node, Path file, std::string key)
      : node_(node), file_(std::move(file)), key_(std::move(key)) {}

  const YAML::Node node_;  ///< to assign to a node would change its document
  Path file_;
  std::string key_;
};

}  // namespace lockstep::testset::audit
