// Conditions that give a field its type or its list of values.
#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"

namespace lockstep::spec {
namespace {

Field& typed_field(Binder& binder, const Placement& placement, const FieldType* type) {
  Field& field = binder.spec.fields[binder.field(placement.condition.terms[0], placement.line)];
  // A class narrows bytes, whichever is said first.
  if (field.type == &kBytes && placement.condition.word == "characters") type = &kBytes;
  if (field.type == &kString && type == &kBytes && field.words.empty()) field.type = type;
  if (field.node != placement.line || (field.type != &kInteger && field.type != type)) {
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
    if (field.characters[c] && c != ' ') field.alphabet += static_cast<char>(c);
  }
  // The first letter is the simplest, and a case of blanks is hard to read.
  if (field.characters[' ']) field.alphabet += ' ';
  if (field.characters.all())
    std::rotate(field.alphabet.begin(), std::find(field.alphabet.begin(), field.alphabet.end(), 'a'),
                field.alphabet.end());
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
  restrict_characters(typed_field(binder, placement, &kString), placement.condition.characters,
                      placement.condition.at);
}

void bind_kind(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  const Term& kind = condition.terms[1];
  const bool finite = condition.word == "is finite";
  if (kind.word == "double" || kind.word == "float") {
    const FieldType& type = kind.word == "float" ? kFloat : kDouble;
    const RealFormat format{&type == &kFloat};
    binder.spec.slot_ranges[typed_field(binder, placement, &type).id].intersect(finite ? format.finite()
                                                                                       : format.all());
  } else if (kind.word == "bytes" && !finite) {
    restrict_characters(typed_field(binder, placement, &kBytes), CharacterSet().set(), condition.at);
  } else if (kind.word == "repetitions" && !finite) {
    typed_field(binder, placement, &kInteger).counts_repetitions = true;
  } else {
    throw SpecError(kind.at, "expected double, float, finite double, finite float, bytes or repetitions",
                    "Other conditions have no `is`: write prime p, or distinct a.");
  }
}

void bind_words(Binder& binder, const Placement& placement) {
  Field& field = typed_field(binder, placement, &kString);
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
  Field& field = typed_field(binder, placement, &kDecimal);
  if (field.decimals != 0 && field.decimals != count.value) {
    throw SpecError(count.at, field.name + " already has " + std::to_string(field.decimals) + " decimals",
                    "Say it once.");
  }
  field.decimals = static_cast<int>(count.value);
}

void bind_digits(Binder& binder, const Placement& placement) {
  constexpr int kMostDigits = 20;
  const Term& count = placement.condition.terms[1];
  if (count.kind != Term::Kind::number || count.decimals > 0 || count.value < 1 || count.value > kMostDigits)
    throw SpecError(count.at, "expected a number of digits from 1 to " + std::to_string(kMostDigits),
                    "Write m with 2 digits.");
  Field& field = binder.spec.fields[binder.field(placement.condition.terms[0], placement.line)];
  if (field.digits != 0 && field.digits != count.value)
    throw SpecError(count.at, field.name + " already has " + std::to_string(field.digits) + " digits",
                    "Say it once.");
  field.digits = static_cast<int>(count.value);
}

void inherit_type(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  const bool subject_first = condition.terms[0].kind == Term::Kind::name;
  const Term& subject = condition.terms[subject_first ? 0 : condition.terms.size() - 1];
  const Term& name = condition.state ? *condition.state : condition.terms[subject_first ? 1 : 0].operands[0];
  const auto field_of = [&](const Term& term) {
    const Symbol* symbol = term.kind == Term::Kind::name ? binder.find(term.word, placement.line) : nullptr;
    return symbol != nullptr && symbol->kind == Symbol::Kind::field
               ? symbol->id
               : binder.find_sequence(term, placement.line);
  };
  if (field_of(subject) == kNone || field_of(name) == kNone || condition.word == "not in") return;
  Field& field = binder.spec.fields[field_of(subject)];
  const Field& source = binder.spec.fields[field_of(name)];
  if (field.type != &kInteger || field.id < source.id) return;
  if (source.type == &kBigInteger) throw Widening{{field.id}};
  field.type = source.type;
  if (source.type->real) binder.spec.slot_ranges[field.id].intersect(source.type->real->all());
  field.decimals = source.decimals;
  field.characters = source.characters;
  field.alphabet = source.alphabet;
}

void settle_types(Spec& spec) {
  for (Field& field : spec.fields) {
    if (const Field* own = spec.whole ? &spec.whole->fields[field.id] : nullptr) {
      if (own->type != field.type || own->decimals != field.decimals || own->digits != field.digits)
        throw SpecError(field.at, "a subtask or --where cannot change the type of " + field.name);
      field.ends_line = own->ends_line;
    }
    if (field.digits > 0 && field.type != &kInteger)
      throw SpecError(field.at, "only an integer of 64 bits is padded with zeros",
                      "For a string of digits, give its class and its length.");
    if (!field.is_string() || field.type == &kBytes || !field.characters[' ']) continue;
    if (field.is_array())
      throw SpecError(field.at, "an array's elements cannot hold a space",
                      "A class with a space makes one field of the rest of the line.");
    field.ends_line = true;
  }
}

int choices_test(Binder& binder, const Condition& condition, Context& context) {
  Expressions& pool = binder.spec.expressions;
  const Value subject = binder.value(condition.terms[0], context);
  int any = kNone;
  for (auto term = condition.terms.begin() + 1; term != condition.terms.end(); ++term) {
    const auto [left, right] = binder.comparable(subject, binder.value(*term, context), term->at);
    any = any == kNone ? pool.make(Op::equal, left, right)
                       : pool.make(Op::either, any, pool.make(Op::equal, left, right));
  }
  return any;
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
  for (auto term = condition.terms.begin() + 1; term != condition.terms.end(); ++term) {
    Value left = subject;
    Value right = binder.value(*term, context);
    binder.align(left, right, term->at);
    if (left.decimals != subject.decimals)
      throw SpecError(term->at, "this value has more decimals than the field",
                      "Add a condition such as x with 2 decimals.");
    plain_list &= binder.last_field(right.expression) < field;
    choices.push_back(right.expression);
  }
  binder.note(placement);
  if (plain_list && context.guards.empty() && (context.arrays.empty() || spec.fields[field].is_array())) {
    binder.go_together(context.arrays, condition.at);
    spec.fields[field].choices = std::move(choices);
    spec.fields[field].list_origin = placement.origin;
  } else {
    const int any = choices_test(binder, condition, context);
    add_test(binder, placement, any, context, false);
  }
}

}  // namespace lockstep::spec
