// Users' checkers, validators and generators.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runner/runner.hpp"
#include "runner/tokens.hpp"

namespace lockstep::runner {

// A checker, validator or generator that crashed, hung or broke its protocol.
struct ToolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Ruling {
  bool accepted = false;
  std::string message;   // the tool's own words, unescaped
  bool crashed = false;  // a validator that neither exited nor failed an assertion
};

class Jury;

// These three build their program when made, and have a Runner's rules on processes and threads.
class Checker {
 public:
  Checker(const Program& program, const Convention& convention);
  ~Checker();
  Ruling check(std::string_view input, std::string_view expected, std::string_view actual);

 private:
  std::unique_ptr<Jury> jury_;
  Runner runner_;
  bool reads_stdin_;
};

struct ValidatorCall {
  Program program;
  std::vector<std::string> args;
};

class Validator {
 public:
  Validator(const Program& program, Protocol protocol) : Validator({{program, {}}}, protocol) {}
  // An input is valid if all of these accept it.
  Validator(const std::vector<ValidatorCall>& calls, Protocol protocol);
  // A `careful` rejection is a fresh process's.
  Ruling validate(std::string_view input, bool careful = true);

 private:
  Ruling ask(Runner& runner, std::string_view input, bool careful) const;

  std::vector<Runner> runners_;
  Protocol protocol_;
};

class UserGenerator {
 public:
  explicit UserGenerator(const Program& program) : runner_(program) {}
  // What the program prints when given the seed as its only argument.
  std::string generate(std::uint64_t seed);
  // `occasion` ends the message of a failure, as in " on seed 3".
  std::string generate(const std::vector<std::string>& arguments, const std::string& occasion);

 private:
  Runner runner_;
};

}  // namespace lockstep::runner
