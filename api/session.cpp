#include "api/session.hpp"

#include "spec/integer.hpp"

namespace lockstep::api {

using detail::HandleUse;
using detail::kEngine;
using detail::kOracle;
using detail::Running;
using ParameterRole = detail::Parameter::Role;

void Session::start(bool oracle_alone, Narrator* narrator, Running* running) {
  oracle_alone_ = oracle_alone;
  narrator_ = narrator;
  step.running = running;
  step.recording = narrator != nullptr;
  step.is_typed = pair_.form != detail::Definition::Form::spec;
  has_ended = needed_engine = false;
  numbered_instances_ = numbered_handles_ = 0;
  pace.start();
}

void Session::clear() {
  const auto drop = [&](Object& object) {
    for (const int side : {kOracle, kEngine}) {
      *step.running = side == kEngine ? Running::engine : Running::oracle;
      object.sides[side].reset();
    }
  };
  for (auto& made : step.made) made.clear();
  lapsed_.clear();
  live_.clear();
  for (Instance& instance : instances_) instance.handles.clear();
  for (; !instances_.empty(); instances_.pop_back()) drop(instances_.back());
}

size_t Session::from_newest(detail::Int place, size_t count) {
  return count - 1 - static_cast<size_t>(spec::floor_modulo(place, count));
}

Instance& Session::add_instance() {
  Instance& instance = instances_.emplace_back();
  instance.number = ++numbered_instances_;
  return *live_.emplace_back(&instance);
}

Thrown Session::result_at_hand() const {
  Thrown thrown = Thrown::at_hand();
  const bool is_allowed =
      step.is_typed || std::ranges::any_of(pair_.throwable, [](auto is_at_hand) { return is_at_hand(); });
  thrown.is_result = is_allowed && *step.running <= Running::oracle && !thrown.is_assertion() &&
                     !detail::is_at_hand<Error>();
  return thrown;
}

bool Session::compare_exceptions(const std::function<void()>& engine) {
  Thrown thrown[2];
  const int first = *step.running == Running::oracle ? kOracle : kEngine;
  thrown[first] = result_at_hand();
  if (!thrown[first].is_result) throw;
  threw_ = true;
  if (oracle_alone_ || pace.stage != Pace::Stage::comparing) return true;
  try {
    if (first == kOracle) engine();
  } catch (...) {
    thrown[kEngine] = result_at_hand();
    if (!thrown[kEngine].is_result) throw;
  }
  if (narrator_ != nullptr) narrator_->threw(thrown[kEngine], thrown[kOracle]);
  return thrown[kEngine] && thrown[kOracle] && *thrown[kEngine].type == *thrown[kOracle].type;
}

bool Session::construct(const detail::Value* arguments) {
  Instance& instance = add_instance();
  if (narrator_ != nullptr) narrator_->construct(instance, arguments);
  const auto make = [&](int side) {
    *step.running = side == kEngine ? Running::engine : Running::oracle;
    instance.sides[side] = pair_.constructors[side].make(arguments);
  };
  try {
    if (pace.stage < Pace::Stage::engine_alone) make(kOracle);
    if (!oracle_alone_) make(kEngine);
  } catch (...) {
    has_ended = true;
    return compare_exceptions([&] { make(kEngine); });
  }
  return invariants_hold(instance);
}

void Session::construct_nothing() {
  static const auto nothing = std::make_shared<detail::NoSide>();
  Instance& instance = add_instance();
  instance.sides[kOracle] = nothing;
  if (!oracle_alone_) instance.sides[kEngine] = nothing;
}

bool Session::resolve(Call& call) {
  const detail::Operation& operation = call.operation;
  objects_.assign(operation.parameters.size(), nullptr);
  call.objects = &objects_;
  for (size_t i = 0; i < operation.parameters.size(); ++i) {
    const detail::Parameter& parameter = operation.parameters[i];
    detail::Value& value = call.values[i];
    std::vector<Object*> choices;
    const auto offer = [&](Object& object) {
      if (std::ranges::count(objects_, &object) == 0) choices.push_back(&object);
    };
    if (parameter.role == ParameterRole::value) continue;
    if (parameter.role == ParameterRole::index) {
      *step.running = Running::oracle;
      const detail::Int size =
          std::min(parameter.size(call.self->sides[kOracle].get()), operation.types[kEngine][i].high + 1);
      if (size <= 0) return false;
      // In a loop it keeps its distance from its end, so that the calls can be printed as a loop.
      value.number = call.in_loop
                         ? std::clamp<detail::Int>(value.number + (value.number < 0 ? size : 0), 0, size - 1)
                         : spec::floor_modulo(value.number, size);
      continue;
    }
    if (parameter.role == ParameterRole::instance) {
      for (Instance* instance : live_) {
        if (instance != call.self || parameter.may_be_self) offer(*instance);
      }
    } else {
      for (Handle& handle : call.self->handles) {
        if (handle.kind == parameter.handles) offer(handle);
      }
    }
    if (choices.empty()) return false;
    objects_[i] = choices[from_newest(value.number, choices.size())];
    for (const int side : {kEngine, kOracle}) value.objects[side] = objects_[i]->sides[side].get();
  }
  return true;
}

/// Once results are no longer compared.
bool Session::run_paced(Call& call) {
  if (call.operation.sees_both || call.operation.allows) return has_ended = true;
  for (const int side : {kOracle, kEngine}) {
    if (side == kEngine ? oracle_alone_ : pace.stage != Pace::Stage::timing) continue;
    const auto start = Pace::Clock::now();
    void* const own = call.self->sides[side].get();
    try {
      call.operation.run(side == kEngine ? own : nullptr, side == kOracle ? own : nullptr, call.values, step);
    } catch (...) {
      compare_exceptions({});
    }
    if (pace.stage == Pace::Stage::timing) pace.spent[side] += Pace::Clock::now() - start;
  }
  return true;
}

bool Session::run(Call& call) {
  void* const engine = call.self->sides[kEngine].get();
  threw_ = false;
  step.compared = detail::Step::kReturned;
  try {
    const bool same = call.operation.run(engine, call.self->sides[kOracle].get(), call.values, step);
    if (narrator_ != nullptr) narrator_->returned(call, step, same);
    return same;
  } catch (...) {
    return compare_exceptions([&] { call.operation.run(engine, nullptr, call.values, step); });
  }
}

bool Session::call(const detail::Operation& operation, detail::Value* values, detail::Int self,
                   bool in_loop) {
  pace.update();
  if (operation.sees_both && oracle_alone_) needed_engine = true;
  has_ended = needed_engine || pace.stage == Pace::Stage::ended;
  if (has_ended) return true;
  Call call{operation,
            &instance_at(self),
            values,
            nullptr,
            in_loop,
            numbered_instances_ + 1,
            numbered_handles_ + 1};
  const auto is_placed = [](const detail::Parameter& parameter) {
    return parameter.role != ParameterRole::value;
  };
  left_out = step.is_typed && std::ranges::any_of(operation.parameters, is_placed) && !resolve(call);
  if (!left_out && operation.allows && pace.stage == Pace::Stage::comparing) {
    *step.running = Running::oracle;
    left_out = !operation.allows(call.self->sides[kOracle].get(), values);
  }
  if (left_out) return true;
  if (narrator_ != nullptr) narrator_->begin(call);
  if (pace.stage != Pace::Stage::comparing) return run_paced(call);
  // Afterwards the consumed handle may be past comparing.
  if (!operation.handles.empty()) mark_consumed(call);
  if (!run(call)) return false;
  if (!step.is_typed || (call.objects == nullptr && operation.handles.empty() &&
                         operation.yield <= detail::Operation::Yield::value))
    return in_loop || pair_.invariants.empty() || invariants_hold(*call.self);
  return settle(call);
}

void Session::mark_consumed(const Call& call) {
  for (size_t i = 0; call.objects != nullptr && i < objects_.size(); ++i) {
    const detail::Parameter& parameter = call.operation.parameters[i];
    if (parameter.role != ParameterRole::handle || !parameter.is_consumed) continue;
    const auto same =
        std::ranges::find(call.operation.handles, parameter.handles, &detail::HandleKind::signature)->same;
    for (Handle& handle : call.self->handles) {
      handle.has_lapsed |=
          &handle == objects_[i] || (handle.kind == parameter.handles && same != nullptr &&
                                     same(handle.sides[kOracle].get(), objects_[i]->sides[kOracle].get()));
    }
  }
}

/// Whose handles are whose after a call that changes two instances is not known, unless it says so.
void Session::settle_handles(const Call& call, Instance* other) {
  const auto says = [&](HandleUse use, const Handle& handle) {
    return std::ranges::any_of(call.operation.handles, [&](const detail::HandleKind& kind) {
      return kind.use == use && kind.signature == handle.kind;
    });
  };
  std::vector<Handle>& own = call.self->handles;
  const bool splits = call.operation.yield == detail::Operation::Yield::instances && !call.operation.is_const;
  for (Handle& handle : own) {
    handle.has_lapsed |= call.operation.replaces_self || splits || says(HandleUse::invalidated, handle) ||
                         (other != nullptr && !says(HandleUse::merged, handle));
  }
  for (Handle& handle : other != nullptr ? std::exchange(other->handles, {}) : std::vector<Handle>()) {
    handle.has_lapsed = threw_ || !says(HandleUse::merged, handle);
    own.push_back(std::move(handle));
  }
  std::ranges::copy_if(own, std::back_inserter(lapsed_), &Handle::has_lapsed);
  std::erase_if(own, [](const Handle& handle) { return handle.has_lapsed; });
}

bool Session::settle(Call& call) {
  const detail::Operation& operation = call.operation;
  std::vector<Instance*> touched{call.self};
  Instance* changed = nullptr;
  for (size_t i = 0; call.objects != nullptr && i < objects_.size(); ++i) {
    const detail::Parameter& parameter = operation.parameters[i];
    if (parameter.role != ParameterRole::instance || !(parameter.is_mutable || parameter.is_consumed))
      continue;
    if (changed != nullptr) settle_handles(call, changed);
    touched.push_back(changed = static_cast<Instance*>(objects_[i]));
    if (parameter.is_consumed) std::erase(live_, changed);
  }
  settle_handles(call, changed);
  for (size_t i = 0; i < step.made[kOracle].size() && !threw_; ++i) {
    const bool is_instance = operation.yield == detail::Operation::Yield::instances;
    Object& made = is_instance ? static_cast<Object&>(*touched.emplace_back(&add_instance()))
                               : call.self->handles.emplace_back();
    for (const int side : {kEngine, kOracle}) {
      if (i < step.made[side].size()) made.sides[side] = std::move(step.made[side][i]);
    }
    if (is_instance) continue;
    made.number = ++numbered_handles_;
    call.self->handles.back().kind =
        std::ranges::find(operation.handles, HandleUse::given, &detail::HandleKind::use)->signature;
  }
  for (auto& made : step.made) made.clear();
  if (operation.consumes_self) std::erase(live_, call.self);
  has_ended = live_.empty();
  return call.in_loop || std::ranges::all_of(touched, [&](Instance* instance) {
           return std::ranges::count(live_, instance) == 0 || invariants_hold(*instance);
         });
}

bool Session::invariants_hold(detail::Int self) { return has_ended || invariants_hold(instance_at(self)); }

bool Session::invariants_hold(const Instance& instance) {
  // An invariant may cost as much as the oracle, so the two are dropped together.
  if (oracle_alone_ || pace.stage != Pace::Stage::comparing) return true;
  for (const detail::Invariant& invariant : pair_.invariants) {
    *step.running = Running::invariant;
    if (narrator_ != nullptr) narrator_->checks(invariant, instance);
    const bool holds = invariant.holds(instance.sides[kEngine].get(), instance.sides[kOracle].get());
    if (narrator_ != nullptr) narrator_->checked(invariant, holds);
    if (!holds) return false;
  }
  return true;
}

}  // namespace lockstep::api
