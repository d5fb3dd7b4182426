#pragma once

#include "engines/rotation/engine.hpp"
#include "lockstep/case.hpp"
#include "oracles/rotation.hpp"

namespace lockstep::fuzz {

struct Rotation {
  static engines::Answers ask_oracle(const Case& input) {
    oracles::Rotation oracle(input.get<int>("K"));
    engines::Answers answers;
    for (const Line& op : input.operations()) {
      if (op.label() == "rotate") oracle.rotate(op.get<int>("p"));
      if (op.label() == "swap") oracle.swap(op.get<int>("s"), op.get<int>("t"));
      if (op.label() == "sum") answers.push_back(oracle.sum(op.get<int>("l"), op.get<int>("r")));
    }
    return answers;
  }

  static engines::rotation::Input engine_input(const Case& input) {
    using engines::rotation::Kind;
    engines::rotation::Input result{input.get<uint32_t>("K"), {}};
    for (const Line& op : input.operations()) {
      const auto field = [&](std::string_view name) { return op.get<uint32_t>(name); };
      if (op.label() == "rotate") result.operations.push_back({Kind::kRotate, field("p"), 0});
      if (op.label() == "swap") result.operations.push_back({Kind::kSwap, field("s"), field("t")});
      if (op.label() == "sum") result.operations.push_back({Kind::kSum, field("l"), field("r")});
    }
    return result;
  }

  template <engines::Blocks kBlocks>
  static engines::Answers solve(const engines::rotation::Input& input, engines::Isa isa) {
    return engines::rotation::solve<kBlocks>(input, isa);
  }
};

}  // namespace lockstep::fuzz
