// increasing, nondecreasing, decreasing, nonincreasing.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class OrderRule : public CopyableRule<OrderRule> {
 public:
  OrderRule(const Scope& scope, const std::string& word)
      : scope_(scope),
        falling_(word == "decreasing" || word == "nonincreasing"),
        gap_(word.rfind("non", 0) == 0 ? 0 : 1) {}

  int add_site(const Spec& spec, int field) {
    fields_.push_back(field);
    const Node& line = spec.nodes[spec.fields[field].node];
    every_round_ = fields_.size() == 1 &&
                   (scope_.repeat == kNone ||
                    (line.parent == scope_.repeat && !line.is_operation() && !spec.fields[field].is_array()));
    return static_cast<int>(fields_.size()) - 1;
  }

  void reset(Walk& walk) override {
    previous_ = kBlank;
    if (every_round_ && walk.mode != Walk::Mode::read)
      steady_ = walk.steady_range(walk.spec.fields[fields_[0]], scope_);
  }

  bool apply(Walk& walk, int site) override {
    const Int value = walk.cell(fields_[site]);
    if (previous_ != kBlank && walk.compare(fields_[site], value, previous_) * (falling_ ? -1 : 1) < gap_)
      return false;
    walk.remember({previous_});
    previous_ = value;
    return true;
  }

  void undo(Walk& /*walk*/, const Change& change) override { previous_ = change.first; }

  std::string explain(Walk& walk, int site) override {
    const Field& field = walk.spec.fields[fields_[site]];
    return "the one before is " +
           (field.is_string() ? quoted_token(walk.text(previous_)) : field.show(previous_));
  }

  void narrow(Walk& walk, int site, Offer& offer) override {
    if (walk.spec.fields[fields_[site]].is_string()) return;
    const Int later = walk.remaining(scope_);
    Range& range = offer.range;
    if (previous_ != kBlank) falling_ ? range.at_most(previous_ - gap_) : range.at_least(previous_ + gap_);
    if (every_round_)
      falling_ ? range.at_least(steady_.low + gap_ * later) : range.at_most(steady_.high - gap_ * later);
    if (range.empty()) return;
    offer.share = ceil_divide(range.high - range.low, later + 2);
    offer.falling = falling_;
  }

  /// Random strings would soon reach the last one, so a new string starts as the one before it.
  void shape(Walk& walk, int site, char* text, size_t length) override {
    if (previous_ == kBlank || walk.spec.fields[fields_[site]].type != &kString) return;
    const std::string_view before = walk.text(previous_);
    const int rise = std::string_view(text, length).compare(before);
    if ((falling_ ? -rise : rise) >= gap_ &&
        (!walk.fresh || walk.random.below(static_cast<uint64_t>(walk.remaining(scope_)) + 1) < 8))
      return;
    const std::string& alphabet = walk.spec.fields[fields_[site]].alphabet;
    for (size_t i = 0; i < std::min(length, before.size()); ++i) {
      if (alphabet.find(before[i]) != std::string::npos) text[i] = before[i];
    }
  }

  Outline outline(const Spec& /*spec*/) const override {
    Outline made{"order"};
    for (const int field : fields_)
      made.sites.push_back({{field}, kNone, 0, std::string(falling_ ? "<" : ">") + (gap_ == 0 ? "=" : "")});
    return made;
  }

 private:
  Scope scope_;
  bool falling_;
  Int gap_;
  std::vector<int> fields_;
  bool every_round_ = false;
  Range steady_;
  Int previous_ = kBlank;
};

}  // namespace

void bind_order(Binder& binder, const Placement& placement) {
  const int field = binder.field(placement.condition.terms[0], placement.line);
  const Scope scope = binder.scope(placement, {field}, false);
  const int rule = binder.scoped_rule(placement, scope, OrderRule(scope, placement.condition.word));
  const int site = binder.rule<OrderRule>(rule).add_site(binder.spec, field);
  binder.spec.fields[field].checks.hooks.push_back({rule, site, placement.origin});
  binder.note(placement, binder.name_of(scope));
}

}  // namespace lockstep::spec
