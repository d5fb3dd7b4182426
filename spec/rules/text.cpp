// Helps a string to pass a filter that names another string, one of its characters, or a class.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class TextRule : public CopyableRule<TextRule> {
 public:
  TextRule(Expressions& pool, int test, int field) : test_(test), field_(field) {
    const int own = pool.make({Op::text, kNone, kNone, field});
    pool.any(test, [&](const Expression& node) {
      if (node.op == Op::character && node.left == own && pool.is_affine(node.right, field))
        add(positions_, node.right);
      if (node.op == Op::within && node.left == own) add(classes_, static_cast<int>(node.value));
      by_extremes_ |= node.op == Op::extreme_letter && node.left == own;
      if (node.op != Op::equal || pool[node.left].op != Op::compare_text) return false;
      const Expression& pair = pool[node.left];
      if (pair.left == own || pair.right == own) add(models_, pair.left == own ? pair.right : pair.left);
      return false;
    });
    certain_ = pool[test].op == Op::equal && models_.size() == 1;
  }

  bool helps() const { return by_extremes_ || !positions_.empty() || !classes_.empty() || !models_.empty(); }

  Guidance guide(Walk& walk, int /*site*/, const Range& /*range*/, bool /*blamed*/) override {
    if (models_.empty() || !(certain_ || (walk.fresh && walk.random.one_in(2)))) return Guidance::none;
    walk.fault = nullptr;
    const Int model = walk.evaluate(walk.random.pick(models_));
    if (walk.fault != nullptr) return Guidance::none;
    walk.wish[field_] = 0;
    walk.wished_text[field_] = walk.text(model);
    return Guidance::none;
  }

  void shape(Walk& walk, int /*site*/, char* text, size_t length) override {
    const auto passes = [&] {
      walk.fault = nullptr;
      return walk.evaluate(test_) != 0 && walk.fault == nullptr;
    };
    if (passes()) return;
    const std::string& alphabet = walk.spec.fields[field_].alphabet;
    const size_t first = walk.invented ? walk.random.below(alphabet.size()) : 0;
    for (const int expression : positions_) {
      walk.fault = nullptr;
      const Int position = walk.evaluate(expression);
      if (walk.fault != nullptr || position < 0 || position >= length) continue;
      char& letter = text[static_cast<size_t>(position)];
      const char old = letter;
      for (size_t i = 0; i < alphabet.size(); ++i) {
        letter = alphabet[(first + i) % alphabet.size()];
        if (passes()) return;
      }
      letter = old;
    }
    const auto keep_to = [&](const auto& is_allowed) {
      std::string allowed;
      std::copy_if(alphabet.begin(), alphabet.end(), std::back_inserter(allowed), is_allowed);
      for (size_t i = 0; i < length && !allowed.empty(); ++i) {
        if (allowed.find(text[i]) == std::string::npos)
          text[i] = allowed[alphabet.find(text[i]) % allowed.size()];
      }
      return passes();
    };
    for (const int index : classes_) {
      if (keep_to([&](unsigned char c) { return walk.spec.expressions.classes[index][c]; })) return;
    }
    if (!by_extremes_ || length == 0) return;
    // Each letter is tried as the whole string.
    keep_to([&, cell = walk.texts[field_]](char c) {
      const char first = std::exchange(text[0], c);
      walk.texts[field_] = Span{Span::of(cell).offset, 1}.cell();
      const bool allowed = passes();
      walk.texts[field_] = cell;
      text[0] = first;
      return allowed;
    });
  }

  Outline outline(const Spec& /*spec*/) const override { return {"nothing"}; }

 private:
  static void add(std::vector<int>& items, int item) {
    if (std::count(items.begin(), items.end(), item) == 0) items.push_back(item);
  }

  int test_;
  int field_;
  std::vector<int> positions_;
  std::vector<int> classes_;
  std::vector<int> models_;  ///< strings that it may have to equal
  bool certain_ = false;
  bool by_extremes_ = false;
};

}  // namespace

void steer_text(Binder& binder, const Placement& placement, int test, int field) {
  Field& steered = binder.spec.fields[field];
  if (steered.type != &kString) return;
  TextRule made(binder.spec.expressions, test, field);
  if (!made.helps()) return;
  const Hook hook{binder.add_rule(std::move(made)), 0, placement.origin};
  steered.checks.hooks.push_back(hook);
  steered.guides.push_back(hook);
}

}  // namespace lockstep::spec
