// Faulty variants of a C, C++ or Python program, each with one slip of a kind that contestants make.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::testset {

struct Mutation {
  std::string_view kind;  ///< such as "dropped statement"
  size_t offset = 0;
  size_t length = 0;
  std::string replacement;

  std::string apply(std::string_view source) const;
  /// From 1.
  size_t line(std::string_view source) const;
  /// One hunk of a unified diff, without context.
  std::string diff(std::string_view source) const;
};

/// Every mutation of the source, shuffled so that each prefix has a fair part of every kind. Some will
/// not compile, and some change nothing that a test could show.
std::vector<Mutation> mutations_of(std::string_view source, uint64_t seed, bool is_python = false);

}  // namespace lockstep::testset
