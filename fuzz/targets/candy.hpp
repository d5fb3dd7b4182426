#pragma once

#include "engines/candy/engine.hpp"
#include "lockstep/case.hpp"
#include "oracles/candy.hpp"

namespace lockstep::fuzz {

struct Candy {
  static engines::Answers ask_oracle(const Case& input) {
    oracles::Candy oracle(input.get<int>("len"));
    engines::Answers answers;
    for (const Line& op : input.operations()) {
      const auto field = [&](std::string_view name) { return op.get<int>(name); };
      if (op.label() == "insert") oracle.insert(field("T"), field("C"), field("L"), field("R"), field("D"));
      if (op.label() == "query") answers.push_back(oracle.query(field("T"), field("L"), field("R")));
      if (op.label() == "delete") oracle.remove(field("T"), field("C"));
    }
    return answers;
  }

  static engines::candy::Input engine_input(const Case& input) {
    using engines::candy::Kind;
    engines::candy::Input result{input.get<uint32_t>("len"), {}};
    for (const Line& op : input.operations()) {
      engines::candy::Operation& out = result.operations.emplace_back();
      out.kind = op.label() == "insert"  ? Kind::kInsert
                 : op.label() == "query" ? Kind::kQuery
                                         : Kind::kDelete;
      out.time = op.get<uint32_t>("T");
      if (op.has("C")) out.colour = op.get<uint32_t>("C");
      if (op.has("L")) out.l = op.get<uint16_t>("L");
      if (op.has("R")) out.r = op.get<uint16_t>("R");
      if (op.has("D")) out.direction = op.get<int8_t>("D");
    }
    return result;
  }

  template <engines::Blocks kBlocks>
  static engines::Answers solve(const engines::candy::Input& input, engines::Isa isa) {
    return engines::candy::solve<kBlocks>(input, isa);
  }
};

}  // namespace lockstep::fuzz
