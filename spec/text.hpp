// Between a Case and the judge's format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spec/walk.hpp"

namespace lockstep::spec {

/// Replaces `out` with the canonical text.
void print(const Spec& spec, const Case& input, std::string& out);
std::string print(const Spec& spec, const Case& input);
void print_row(const Spec& spec, const Case& input, const Row& row, std::string& out);

/// Reads and validates inputs. It keeps a reference to the spec.
class Reader {
 public:
  /// `strict` also demands the canonical layout.
  explicit Reader(const Spec& spec, bool strict = false);

  /// Throws InputError. `name` is the file's, for messages. If the spec has hidden lines and this
  /// process has not printed the text, the case is blind.
  void read(std::string_view text, const std::string& name, Case& out);
  bool try_read(std::string_view text, Case& out);
  /// About the last input, if its line breaks fell elsewhere than the spec says.
  const std::string& warning() const { return warning_; }

 private:
  class Pass;

  Walk walk_;
  std::optional<Walk> whole_walk_;  ///< if `walk_` is over the visible part of the spec only
  bool strict_;
  std::string warning_;
};

Case read(const Spec& spec, std::string_view text, const std::string& name = "input");

}  // namespace lockstep::spec
