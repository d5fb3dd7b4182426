// balanced s.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

constexpr std::string_view kOpeners = "([{<";
constexpr std::string_view kClosers = ")]}>";

char closer_of(char c) { return c == '(' ? ')' : c == '[' ? ']' : c == '{' ? '}' : c == '<' ? '>' : '\0'; }
bool is_closer(char c) { return c == ')' || c == ']' || c == '}' || c == '>'; }

/// The position of the first closer that does not fit; the length if one is missing; else nothing.
std::optional<size_t> first_unmatched(std::string_view text) {
  std::string due;
  for (size_t i = 0; i < text.size(); ++i) {
    if (const char closer = closer_of(text[i])) due += closer;
    if (!is_closer(text[i])) continue;
    if (due.empty() || due.back() != text[i]) return i;
    due.pop_back();
  }
  return due.empty() ? std::nullopt : std::optional(text.size());
}

class BalancedRule : public CopyableRule<BalancedRule> {
 public:
  explicit BalancedRule(const Field& field) : field_(field.id) {
    for (const char c : field.alphabet) {
      if (closer_of(c) == '\0' && !is_closer(c)) others_ += c;
      if (closer_of(c) != '\0' && field.characters[static_cast<unsigned char>(closer_of(c))]) openers_ += c;
    }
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
    const uint64_t habit = walk.invented && has_brackets() ? walk.random.below(8) : 7;
    std::string due;
    for (size_t i = 0; i < length; ++i) {
      char& c = text[i];
      // Deep, flat, or a random walk, in place of the generator's letters.
      if (habit < 4)
        c = habit == 1 || (habit > 1 && walk.random.one_in(2)) ? ')' : walk.random.pick(openers_);
      const size_t spare = length - i - due.size();
      const bool is_bracket = is_closer(c) || closer_of(c) != '\0';
      if (spare > 0 && !is_bracket) continue;
      const bool may_open = spare > 1 && has_brackets();
      if (!due.empty() && (is_closer(c) || !may_open)) {
        c = due.back();
        due.pop_back();
      } else if (may_open) {
        if (is_closer(c)) c = kOpeners[kClosers.find(c)];
        if (openers_.find(c) == std::string::npos) c = habit < 4 ? walk.random.pick(openers_) : openers_[0];
        due += closer_of(c);
      } else {
        c = others_.empty() ? walk.spec.fields[field_].alphabet[0] : others_[0];
      }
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
      depth += is_closer(text[close]) ? -1 : closer_of(text[close]) != '\0' ? 1 : 0;
    which % 2 == 0 ? text.erase(open, close + 1 - open) : text.erase(close, 1).erase(open, 1);
    draft.cells[cell] = draft.add_text(text);
  }

 private:
  /// The cell and the position of each opening bracket.
  std::vector<std::pair<size_t, size_t>> openers_in(const Spec& spec, const Case& input) const {
    const Field& field = spec.fields[field_];
    std::vector<std::pair<size_t, size_t>> places;
    for (const Row& row : input.rows) {
      if (static_cast<int>(row.node) != field.node || field.is_array()) continue;
      const std::string_view text = input.text(input.cells[row.first_cell + field.cell]);
      for (size_t i = 0; i < text.size(); ++i) {
        if (closer_of(text[i]) != '\0') places.emplace_back(row.first_cell + field.cell, i);
      }
    }
    return places;
  }

  int field_;
  std::string openers_;  ///< those whose closer is allowed too
  std::string others_;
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
    if (is_closer(c) || closer_of(c) != '\0') field.counted += c;
  }
  binder.checks(placement.line, field.id)
      .hooks.push_back({binder.add_rule(std::move(rule)), 0, placement.origin});
  binder.note(placement);
}

}  // namespace lockstep::spec
