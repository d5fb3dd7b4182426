// The mutants of one program, built as they are wanted.
#pragma once

#include <set>

#include "runner/program.hpp"
#include "testset/mutants.hpp"

namespace lockstep::testset {

struct Mutant {
  runner::Program program;
  std::string_view kind;
  size_t line = 0;
  size_t column = 0;
  std::string diff;
};

class Brood {
 public:
  /// The name's extension tells the language.
  Brood(std::string file_name, std::string source, runner::BuildOptions build, uint64_t seed);

  bool exhausted() const { return next_ == mutations_.size(); }
  /// Builds this many further mutations on all cores. Leaves out those that do not compile, and those whose
  /// code is the parent's or an earlier mutant's.
  std::vector<Mutant> hatch(size_t count);

 private:
  std::string file_name_;
  std::string source_;
  runner::BuildOptions build_;
  std::vector<Mutation> mutations_;
  size_t next_ = 0;
  std::set<std::string> codes_;
};

}  // namespace lockstep::testset
