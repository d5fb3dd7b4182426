// x == slice(a, from, k) and b == shuffled(a), for arrays and for strings.
#include <array>

#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class ShuffleRule : public CopyableRule<ShuffleRule> {
 public:
  ShuffleRule(int field, int source) : field_(field), source_(source) {}

  void imply(Spec& spec) const override { spec.slot_ranges[field_].intersect(spec.slot_ranges[source_]); }

  void reset(Walk& walk) override {
    const auto [first, count] = walk.elements(source_);
    sorted_.assign(first, first + count);
    std::sort(sorted_.begin(), sorted_.end(), [&](Int a, Int b) { return walk.compare(field_, a, b) < 0; });
    left_.assign(count, 0);
    for (size_t i = 0, start = 0; i < count; ++i) {
      if (walk.compare(field_, sorted_[i], sorted_[start]) != 0) start = i;
      ++left_[start];
    }
    lowest_ = 0;
    plan_.clear();
    if (walk.mode != Walk::Mode::build) return;
    // Mostly any order; else rising, falling, or the source's own with one exchange.
    const uint64_t habit = walk.random.below(8);
    habit == 2 ? plan_.assign(first, first + count) : plan_.assign(sorted_.begin(), sorted_.end());
    if (habit == 1) std::reverse(plan_.begin(), plan_.end());
    if (habit == 2 && count > 0) std::swap(walk.random.pick(plan_), plan_[walk.random.below(count)]);
    for (size_t i = count; habit > 2 && i > 1; --i) std::swap(plan_[i - 1], plan_[walk.random.below(i)]);
  }

  bool apply(Walk& walk, int /*site*/) override {
    const size_t place = place_of(walk, walk.cell(field_));
    if (place == sorted_.size() || left_[place] == 0 ||
        walk.compare(field_, sorted_[place], walk.cell(field_)) != 0)
      return false;
    --left_[place];
    walk.remember({place});
    return true;
  }

  void undo(Walk& /*walk*/, const Change& change) override {
    ++left_[static_cast<size_t>(change.first)];
    lowest_ = std::min(lowest_, static_cast<size_t>(change.first));
  }

  std::string explain(Walk& walk, int /*site*/) override {
    return walk.spec.fields[source_].name + " has no further such value";
  }

  Guidance guide(Walk& walk, int /*site*/, const Range& /*range*/, bool blamed) override {
    while (lowest_ < left_.size() && left_[lowest_] == 0) ++lowest_;
    if (lowest_ == left_.size()) return Guidance::impossible;
    if (!walk.fresh && !blamed) return Guidance::none;
    walk.wish[field_] =
        blamed ? sorted_[lowest_] : plan_[static_cast<size_t>(walk.slots[walk.spec.element_index_slot])];
    if (walk.spec.fields[field_].is_string()) walk.wished_text[field_] = walk.text(walk.wish[field_]);
    return Guidance::none;
  }

  Mend mend(Walk& /*walk*/, int /*site*/, const Range& /*range*/, Int& /*value*/) override {
    return Mend::hopeless;
  }

 private:
  size_t place_of(const Walk& walk, Int cell) const {
    if (!walk.spec.fields[field_].is_string())
      return std::lower_bound(sorted_.begin(), sorted_.end(), cell) - sorted_.begin();
    return std::lower_bound(sorted_.begin(), sorted_.end(), cell,
                            [&](Int a, Int b) { return walk.compare(field_, a, b) < 0; }) -
           sorted_.begin();
  }

  int field_;
  int source_;
  std::vector<Int> sorted_;
  std::vector<uint32_t> left_;  ///< at the first of each value: how many are still to come
  size_t lowest_ = 0;
  std::vector<Int> plan_;
};

class AnagramRule : public CopyableRule<AnagramRule> {
 public:
  AnagramRule(int field, int source) : field_(field), source_(source) {}

  bool apply(Walk& walk, int /*site*/) override {
    return letters_of(walk, field_) == letters_of(walk, source_);
  }
  std::string explain(Walk& /*walk*/, int /*site*/) override { return "the letters differ"; }

  void shape(Walk& walk, int /*site*/, char* text, size_t length) override {
    Letters left = letters_of(walk, source_);
    std::vector<size_t> holes;
    for (size_t i = 0; i < length; ++i) {
      size_t& count = left[static_cast<unsigned char>(text[i])];
      count > 0 && !walk.invented ? void(--count) : holes.push_back(i);
    }
    for (size_t i = holes.size(); walk.invented && i > 1; --i)
      std::swap(holes[i - 1], holes[walk.random.below(i)]);
    size_t letter = 0;
    for (const size_t hole : holes) {
      while (letter < left.size() && left[letter] == 0) ++letter;
      if (letter == left.size() || !walk.spec.fields[field_].characters[letter]) return;
      text[hole] = static_cast<char>(letter);
      --left[letter];
    }
  }

 private:
  using Letters = std::array<size_t, 256>;

  static Letters letters_of(const Walk& walk, int field) {
    Letters letters{};
    for (const unsigned char c : walk.text(walk.texts[field])) ++letters[c];
    return letters;
  }

  int field_;
  int source_;
};

class CopyBinder {
 public:
  CopyBinder(Binder& binder, const Placement& placement, const Term& subject, const Term& call)
      : binder_(binder),
        spec_(binder.spec),
        pool_(spec_.expressions),
        placement_(placement),
        call_(call),
        field_(spec_.fields[binder.field(subject, placement.line)]) {}

  void bind() {
    const bool slices = call_.word == "slice";
    if (call_.operands.size() != (slices ? 3 : 1))
      throw SpecError(call_.at, "wrong number of arguments", "Write slice(a, from, k), or shuffled(a).");
    const int sequence = binder_.find_sequence(call_.operands[0], placement_.line);
    const Field& source = spec_.fields[sequence != kNone ? binder_.keep_rounds(sequence)
                                                         : binder_.field(call_.operands[0], placement_.line)];
    if (field_.is_array() != (sequence != kNone) || (sequence == kNone && source.type != &kString) ||
        field_.type != source.type || field_.decimals != source.decimals || field_.id <= source.id ||
        field_.node != placement_.line) {
      throw SpecError(placement_.condition.at, field_.name + " cannot be a copy of " + source.name,
                      "An array copies an earlier array, and a string an earlier string, of the same type.");
    }
    const int whole =
        binder_.integer({Term::Kind::call, call_.at, "len", {call_.operands[0]}}, placement_.line);
    const int own = field_.is_array() ? field_.length.expression : pool_.slot(field_.id);
    const int count = slices ? known_before(call_.operands[2]) : whole;
    require(own, count);
    require(count, own);
    slices ? slice(source, count, whole) : shuffle(source);
  }

 private:
  int known_before(const Term& term) {
    const int expression = binder_.integer(term, placement_.line);
    if (binder_.last_field(expression) >= field_.id)
      throw SpecError(term.at, "this must be known before " + field_.name);
    return expression;
  }

  /// left <= right. It also bounds the earlier fields that it is about.
  void require(int left, int right) {
    const Linear room = pool_.linear(pool_.make(Op::subtract, right, left));
    if (room.parts.empty() && room.constant >= 0) return;
    add_comparison(binder_, placement_, left, "<=", right, {});
    imply_bound(spec_, room, placement_.line, placement_.origin);
  }

  void slice(const Field& source, int count, int whole) {
    const int from = known_before(call_.operands[1]);
    require(pool_.constant(0), from);
    require(pool_.make(Op::add, from, count), whole);
    const auto text_of = [&](const Field& field) { return pool_.make({Op::text, kNone, kNone, field.id}); };
    const int position = pool_.make(Op::add, from, pool_.slot(spec_.element_index_slot));
    const int model =
        field_.is_array()
            ? pool_.make({source.is_array() ? Op::element : Op::round, position, kNone, source.id})
            : pool_.make(Op::take, pool_.make(Op::drop, text_of(source), from), count);
    const std::vector<int> arrays(field_.is_array() ? 1 : 0, field_.id);
    if (!field_.is_string())
      return add_comparison(binder_, placement_, pool_.slot(field_.id), "==", model, arrays);
    if (field_.is_array())
      add_comparison(binder_, placement_, pool_.slot(field_.id), "==", pool_.make(Op::length, model), arrays);
    add_comparison(binder_, placement_, pool_.make(Op::compare_text, text_of(field_), model),
                   "==", pool_.constant(0), arrays);
  }

  void shuffle(const Field& source) {
    const int rule = field_.is_array() ? binder_.scoped_rule(placement_, {kNone, field_.id},
                                                             ShuffleRule(field_.id, source.id))
                                       : binder_.add_rule(AnagramRule(field_.id, source.id));
    binder_.attach(placement_, rule, 0, {field_.id});
    field_.taken_from = source.id;
  }

  Binder& binder_;
  Spec& spec_;
  Expressions& pool_;
  const Placement& placement_;
  const Term& call_;
  Field& field_;
};

}  // namespace

void bind_copy(Binder& binder, const Placement& placement) {
  const std::vector<Term>& terms = placement.condition.terms;
  const bool call_first = terms[0].is_call("slice") || terms[0].is_call("shuffled");
  CopyBinder(binder, placement, terms[call_first ? 1 : 0], terms[call_first ? 0 : 1]).bind();
  binder.note(placement);
}

}  // namespace lockstep::spec
