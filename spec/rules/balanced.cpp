// balanced s.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

constexpr std::string_view kOpeners = "([{<";
constexpr std::string_view kClosers = ")]}>";

/// Per character: an opener's closer, 1 for a closer, and 0 for any other.
constexpr auto kPartners = [] {
  std::array<char, 256> partners{};
  for (size_t i = 0; i < kOpeners.size(); ++i) {
    partners[static_cast<unsigned char>(kOpeners[i])] = kClosers[i];
    partners[static_cast<unsigned char>(kClosers[i])] = 1;
  }
  return partners;
}();

char partner_of(char c) { return kPartners[static_cast<unsigned char>(c)]; }
bool is_closer(char c) { return partner_of(c) == 1; }
bool is_opener(char c) { return partner_of(c) > 1; }

/// The position of the first closer that does not fit; the length if one is missing; else nothing.
std::optional<size_t> first_unmatched(std::string_view text) {
  // Brackets come at random, so these loops avoid branches. An entry above the top is never read.
  std::string due(text.size() + 2, '\0');
  size_t depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if ((int{is_closer(c)} & int{due[depth] != c}) != 0) return i;
    due[depth + 1] = partner_of(c);
    depth += int{is_opener(c)} - int{is_closer(c)};
  }
  return depth == 0 ? std::nullopt : std::optional(text.size());
}

class BalancedRule : public CopyableRule<BalancedRule> {
 public:
  explicit BalancedRule(const Field& field) : field_(field.id) {
    for (const char c : field.alphabet) {
      if (partner_of(c) == 0) others_ += c;
      if (is_opener(c) && field.characters[static_cast<unsigned char>(partner_of(c))]) openers_ += c;
    }
    as_opener_.fill(openers_[0]);
    for (const char c : openers_)
      as_opener_[static_cast<unsigned char>(c)] = as_opener_[static_cast<unsigned char>(partner_of(c))] = c;
  }

  bool has_brackets() const { return !openers_.empty(); }
  bool is_even() const { return others_.empty(); }

  bool apply(Walk& walk, int /*site*/) override { return !first_unmatched(walk.text(walk.texts[field_])); }

  std::string explain(Walk& walk, int /*site*/) override {
    const std::string_view text = walk.text(walk.texts[field_]);
    const size_t at = first_unmatched(text).value_or(0);
    return at == text.size()
               ? "a bracket is left open"
               : "the bracket at position " + std::to_string(at) + " closes nothing of its kind";
  }

  void narrow(Walk& /*walk*/, int /*site*/, Offer& offer) override {
    if (is_even() && offer.step == 1) offer.step = 2;
  }

  /// Keeps each character that can stay. One letter throughout becomes the deepest sequence.
  void shape(Walk& walk, int /*site*/, char* text, size_t length) override {
    if (walk.invented && has_brackets() && walk.random.one_in(2)) sketch(walk.random, text, length);
    // As far as the compiler knows, a store to the text may change any member, but no local.
    std::string stack(length + 2, '\0');
    char* const due = stack.data();
    const bool can_open = has_brackets();
    size_t depth = 0;
    for (size_t i = 0; i < length; ++i) {
      const char c = text[i];
      const size_t spare = length - i - depth;
      if (spare > 0 && partner_of(c) == 0) continue;
      const bool may_open = spare > 1 && can_open;
      if (depth == 0 && !may_open) {
        text[i] = others_.empty() ? walk.spec.fields[field_].alphabet[0] : others_[0];
        continue;
      }
      const int closes = int{depth > 0} & (int{is_closer(c)} | int{!may_open});
      const char opener = as_opener_[static_cast<unsigned char>(c)];
      text[i] = static_cast<char>(opener ^ ((opener ^ due[depth]) & -closes));
      due[depth + 1] = partner_of(opener);
      depth += 1 - 2 * closes;
    }
  }

  size_t edits(const Spec& spec, const Case& input) const override {
    return 2 * openers_in(spec, input).size();
  }

  /// Takes a pair away, with what it holds or without.
  void edit(const Spec& spec, Case& draft, size_t which) const override {
    const auto [cell, open] = openers_in(spec, draft)[which / 2];
    std::string text(draft.text(draft.cells[cell]));
    size_t close = open;
    for (int depth = 1; depth > 0 && ++close < text.size();)
      depth += int{is_opener(text[close])} - int{is_closer(text[close])};
    which % 2 == 0 ? text.erase(open, close + 1 - open) : text.erase(close, 1).erase(open, 1);
    draft.cells[cell] = draft.add_text(text);
  }

 private:
  /// Deep, flat, or a random walk.
  void sketch(Random& random, char* text, size_t length) const {
    const uint64_t habit = random.below(4);
    uint64_t bits = 0;
    for (size_t i = 0; i < length; ++i, bits >>= 8) {
      if (i % 8 == 0) bits = random.next();
      const char opener = openers_[(bits & 0x7f) * openers_.size() >> 7];
      const char choices[] = {opener, partner_of(opener)};
      text[i] = choices[habit < 2 ? habit : bits >> 7 & 1];
    }
  }

  /// The cell and the position of each opening bracket.
  std::vector<std::pair<size_t, size_t>> openers_in(const Spec& spec, const Case& input) const {
    const Field& field = spec.fields[field_];
    std::vector<std::pair<size_t, size_t>> places;
    for (const Row& row : input.rows) {
      if (static_cast<int>(row.node) != field.node || field.is_array()) continue;
      const std::string_view text = input.text(input.cells[row.first_cell + field.cell]);
      for (size_t i = 0; i < text.size(); ++i) {
        if (is_opener(text[i])) places.emplace_back(row.first_cell + field.cell, i);
      }
    }
    return places;
  }

  int field_;
  std::string openers_;  ///< those whose closer is allowed too
  std::string others_;
  std::array<char, 256> as_opener_{};  ///< of a bracket's own kind, if that is allowed
};

}  // namespace

void bind_balanced(Binder& binder, const Placement& placement) {
  Spec& spec = binder.spec;
  Field& field = spec.fields[binder.field(placement.condition.terms[0], placement.line)];
  BalancedRule rule(field);
  if (field.type != &kString || (!rule.has_brackets() && !spec.whole))
    throw SpecError(placement.condition.at, field.name + " has no pair of brackets among its characters",
                    "Add a class, as in " + field.name + " in [()].");
  if (const auto length = fixed_value(field); length && rule.is_even() && !field.is_array())
    imply_multiple(binder, spec.expressions.from_linear(*length), spec.expressions.constant(2), field.node,
                   placement.origin);
  for (const char c : field.alphabet) {
    if (partner_of(c) != 0) field.counted += c;
  }
  binder.checks(placement.line, field.id)
      .hooks.push_back({binder.add_rule(std::move(rule)), 0, placement.origin});
  binder.note(placement);
}

}  // namespace lockstep::spec
