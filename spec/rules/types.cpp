// Conditions that give a field its type or its list of values.
#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"

namespace lockstep::spec {
namespace {

Field& typed_field(Binder& binder, const Placement& placement, Field::Type type) {
  Field& field = binder.spec.fields[binder.field(placement.condition.terms[0], placement.line)];
  if (field.node != placement.line || (field.type != Field::Type::integer && field.type != type)) {
    throw SpecError(placement.condition.at, field.name + " already has another type",
                    "Give a field its type once, where it is read.");
  }
  if (field.type != type) field.characters.set();
  field.type = type;
  return field;
}

void restrict_characters(Field& field, const CharacterSet& allowed, const Location& at) {
  field.characters &= allowed;
  field.alphabet.clear();
  for (size_t c = 0; c < field.characters.size(); ++c) {
    if (field.characters[c]) field.alphabet += static_cast<char>(c);
  }
  const auto unspellable = [&](const std::string& word) {
    return word.find_first_not_of(field.alphabet) != std::string::npos;
  };
  field.words.erase(std::remove_if(field.words.begin(), field.words.end(), unspellable), field.words.end());
  if (field.alphabet.empty() || (field.list_origin != kNone && field.words.empty())) {
    throw SpecError(at, "the conditions leave " + field.name + " no value",
                    "Its classes and lists need something in common.");
  }
}

}  // namespace

void bind_characters(Binder& binder, const Placement& placement) {
  restrict_characters(typed_field(binder, placement, Field::Type::string), placement.condition.characters,
                      placement.condition.at);
}

void bind_words(Binder& binder, const Placement& placement) {
  Field& field = typed_field(binder, placement, Field::Type::string);
  const std::vector<Term>& terms = placement.condition.terms;
  std::vector<std::string> words;
  CharacterSet used;
  for (auto term = terms.begin() + 1; term != terms.end(); ++term) {
    if (term->kind != Term::Kind::text || term->word.empty() ||
        term->word.find_first_of(" \t\r\v\f") != std::string::npos) {
      throw SpecError(term->at, "expected one word in quotes", "A list holds words only, or numbers only.");
    }
    const bool allowed =
        field.list_origin == kNone || std::count(field.words.begin(), field.words.end(), term->word) > 0;
    if (allowed && std::count(words.begin(), words.end(), term->word) == 0) words.push_back(term->word);
    for (const char c : term->word) used.set(static_cast<unsigned char>(c));
  }
  field.words = std::move(words);
  field.list_origin = placement.origin;
  restrict_characters(field, used, placement.condition.at);
}

void bind_decimals(Binder& binder, const Placement& placement) {
  const Term& count = placement.condition.terms[1];
  if (count.kind != Term::Kind::number || count.decimals > 0 || count.value < 1 ||
      count.value > kMaxDecimals) {
    throw SpecError(count.at, "expected a number of decimals from 1 to " + std::to_string(kMaxDecimals),
                    "Write x with 6 decimals.");
  }
  Field& field = typed_field(binder, placement, Field::Type::decimal);
  if (field.decimals != 0 && field.decimals != count.value) {
    throw SpecError(count.at, field.name + " already has " + std::to_string(field.decimals) + " decimals",
                    "Say it once.");
  }
  field.decimals = static_cast<int>(count.value);
}

void bind_choices(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  Spec& spec = binder.spec;
  Context context = binder.context(condition.terms, placement.line);
  const Value subject = binder.value(condition.terms[0], context);
  const Expression node = spec.expressions[subject.expression];
  const int field = node.op == Op::slot ? binder.last_field(subject.expression) : kNone;
  bool plain_list = field != kNone && spec.fields[field].node == placement.line &&
                    spec.fields[field].choices.empty() && !spec.fields[field].is_string();
  std::vector<int> choices;
  int any = spec.expressions.constant(0);
  for (auto term = condition.terms.begin() + 1; term != condition.terms.end(); ++term) {
    Value left = subject;
    Value right = binder.value(*term, context);
    binder.align(left, right, term->at);
    if (left.decimals != subject.decimals)
      throw SpecError(term->at, "this value has more decimals than the field",
                      "Add a condition such as x with 2 decimals.");
    if (left.type == Value::Type::text) {
      left.expression = spec.expressions.make(Op::compare_text, left.expression, right.expression);
      right.expression = spec.expressions.constant(0);
    }
    plain_list &= binder.last_field(right.expression) < field;
    choices.push_back(right.expression);
    any = spec.expressions.make(Op::either, any,
                                spec.expressions.make(Op::equal, left.expression, right.expression));
  }
  binder.note(placement);
  if (plain_list && (context.arrays.empty() || spec.fields[field].is_array())) {
    binder.go_together(context.arrays, condition.at);
    spec.fields[field].choices = std::move(choices);
    spec.fields[field].list_origin = placement.origin;
  } else {
    add_comparison(binder, placement, any, "!=", spec.expressions.constant(0), context.arrays);
  }
}

}  // namespace lockstep::spec
