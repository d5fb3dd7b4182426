#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "fuzz/setup.hpp"
#include "runner/files.hpp"

namespace lockstep::testset {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

/// A fixture with a directory of its own.
class InScratch : public testing::Test {
 protected:
  InScratch() {
    std::string name = testing::TempDir() + "lockstep-testset-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("no scratch directory");
    scratch = name;
  }
  ~InScratch() override {
    std::error_code ignored;
    std::filesystem::remove_all(scratch, ignored);
  }

  std::filesystem::path scratch;
};

inline fuzz::Setup setup_of(const std::string& spec) {
  fuzz::Setup setup = fuzz::setup_for("sums", spec::Spec::parse(spec));
  setup.sanitize = false;
  return setup;
}

inline std::string example(const std::string& path) {
  return runner::read_file(LOCKSTEP_SOURCE_DIR "/examples/" + path);
}

}  // namespace lockstep::testset
