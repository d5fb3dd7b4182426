// Judging an output: by tokens, or by a user's checker. Also users' validators and generators.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runner/program.hpp"

namespace lockstep::runner {

struct Difference {
  std::size_t token = 0;  // from 0
  std::size_t line = 0;   // in the expected output, from 1; its last line if it ended first
  std::string expected;   // empty if that output ended first; long tokens are cut and end in "..."
  std::string actual;
};

// The first difference between two outputs split at whitespace. With a tolerance, two numbers match if
// their absolute or relative error is within it.
std::optional<Difference> compare_tokens(std::string_view expected, std::string_view actual,
                                         double tolerance = 0);

enum class Protocol { testlib, kattis };
std::optional<Protocol> parse_protocol(std::string_view name);

// A checker, validator or generator that crashed, hung or broke its protocol.
struct ToolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Ruling {
  bool accepted = false;
  std::string message;   // the tool's own words, unescaped
  bool crashed = false;  // a validator that neither exited nor failed an assertion
};

class Tool;

// These three build their program when made, and have a Runner's rules on processes and threads.
class Checker {
 public:
  Checker(const Program& program, Protocol protocol);
  ~Checker();
  Checker(Checker&&) noexcept;
  Ruling check(std::string_view input, std::string_view expected, std::string_view actual);

 private:
  std::unique_ptr<Tool> tool_;
  Protocol protocol_;
};

class Validator {
 public:
  Validator(const Program& program, Protocol protocol);
  ~Validator();
  Validator(Validator&&) noexcept;
  // A `careful` rejection is a fresh process's.
  Ruling validate(std::string_view input, bool careful = true);

 private:
  std::unique_ptr<Tool> tool_;
  Protocol protocol_;
};

class UserGenerator {
 public:
  explicit UserGenerator(const Program& program);
  ~UserGenerator();
  UserGenerator(UserGenerator&&) noexcept;
  // What the program prints when given the seed as its only argument.
  std::string generate(std::uint64_t seed);

 private:
  std::unique_ptr<Tool> tool_;
};

}  // namespace lockstep::runner
