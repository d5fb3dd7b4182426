// Tells a run as C++ to paste into a test. Each call is written before it is made, in case it never returns.
#pragma once

#include <map>

#include "api/call.hpp"
#include "api/source_text.hpp"
#include "api/transcript.hpp"

namespace lockstep::api {

/// With a spec, a call is named after its label. Without, it is what the source shows that its handler does.
class Narrator {
 public:
  Narrator(const detail::Definition& pair, Transcript& transcript) : pair_(pair), transcript_(transcript) {}

  void construct(const Instance& instance, const detail::Value* arguments);
  void begin(const Call& call);
  void returned(const Call& call, const detail::Step& step, bool same);
  /// Of the call or the construction that has begun.
  void threw(const Thrown& engine, const Thrown& oracle);
  /// Something that should not have thrown.
  void failed(detail::Running running, const Thrown& thrown);
  void checks(const detail::Invariant& invariant, const Instance& instance);
  void checked(const detail::Invariant& invariant, bool holds);
  void whole_case(const detail::Step& step);

 private:
  bool is_typed() const { return pair_.form != detail::Definition::Form::spec; }
  std::string name_of(const Object& object, int side, bool is_handle = false) const;
  const SourceText::Callee& source(std::string_view function, const detail::Label& label, size_t index);
  /// The name to call it by. A lambda is defined at its first use.
  std::string function(const SourceText::Callee& callee, const std::string& name, int side);
  std::string call_text(const Call& call, int side, const std::vector<std::string>& arguments);
  void prove(const Call& call, const detail::Step& step, bool same);

  const detail::Definition& pair_;
  Transcript& transcript_;
  std::map<const char*, SourceText> files_;
  std::map<std::pair<const detail::Label*, size_t>, SourceText::Callee> callees_;
  std::map<std::string, std::string> defined_;  ///< a name for each lambda, by side and text
  int variables_ = 0;
  // Of the step at hand, by side.
  std::string expressions_[2];
  std::string statements_[2];
  std::vector<std::string> arguments_[2];
};

}  // namespace lockstep::api
