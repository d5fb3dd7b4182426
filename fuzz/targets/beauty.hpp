#pragma once

#include "engines/beauty/engine.hpp"
#include "lockstep/case.hpp"
#include "oracles/beauty.hpp"

namespace lockstep::fuzz {

struct Beauty {
  static engines::Answers ask_oracle(const Case& input) {
    oracles::Beauty oracle(input.get<int>("n"), input.get<int>("m"));
    engines::Answers answers;
    for (const Line& op : input.operations()) {
      const int l = op.get<int>("l"), r = op.get<int>("r");
      if (op.label() == "black") oracle.black(l, r, op.get<int>("x"));
      if (op.label() == "white") oracle.white(l, r, op.get<int>("x"));
      if (op.label() == "add") oracle.add(l, r, op.get<uint64_t>("v"));
      if (op.label() == "sum") answers.push_back(oracle.sum(l, r));
    }
    return answers;
  }

  static engines::beauty::Input engine_input(const Case& input) {
    using engines::beauty::Kind;
    engines::beauty::Input result{input.get<uint32_t>("n"), {}};
    for (const Line& op : input.operations()) {
      const auto l = op.get<uint32_t>("l"), r = op.get<uint32_t>("r");
      if (op.label() == "black") result.operations.push_back({Kind::kBlack, l, r, op.get<uint64_t>("x")});
      if (op.label() == "white") result.operations.push_back({Kind::kWhite, l, r, op.get<uint64_t>("x")});
      if (op.label() == "add") result.operations.push_back({Kind::kAdd, l, r, op.get<uint64_t>("v")});
      if (op.label() == "sum") result.operations.push_back({Kind::kSum, l, r, 0});
    }
    return result;
  }

  template <engines::Blocks kBlocks>
  static engines::Answers solve(const engines::beauty::Input& input, engines::Isa isa) {
    return engines::beauty::solve<kBlocks>(input, isa);
  }
};

}  // namespace lockstep::fuzz
