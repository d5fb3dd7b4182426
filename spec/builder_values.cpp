// How the builder settles one value: take what is wished, drafted or chosen; clamp it; and if a
// condition still objects, let its rule mend it, or search near it.
#include <utility>

#include "spec/builder.hpp"

namespace lockstep::spec {
namespace {

constexpr int kMendings = 8;

/// Steps through the strings of one length in dictionary order, going round.
void step_text(char* text, size_t length, const std::string& alphabet, bool forward) {
  for (size_t i = length; i-- > 0;) {
    const size_t letter = (alphabet.find(text[i]) + (forward ? 1 : alphabet.size() - 1)) % alphabet.size();
    text[i] = alphabet[letter];
    if (letter != (forward ? 0 : alphabet.size() - 1)) return;
  }
}

/// Makes an offer's range, its pieces and its steps agree.
void trim(Offer& offer) {
  const auto fit = [&](Range range) {
    range.intersect(offer.range);
    if (range.empty() || offer.step == 1) return range;
    return Range{range.low + floor_modulo(offer.phase - range.low, offer.step),
                 range.high - floor_modulo(range.high - offer.phase, offer.step)};
  };
  if (offer.pieces == nullptr) return void(offer.range = fit(offer.range));
  Pieces& pieces = *offer.pieces;
  pieces.cut(fit);
  offer.range =
      pieces.count == 0 ? kNoValues : Range{pieces.ranges[0].low, pieces.ranges[pieces.count - 1].high};
  if (pieces.count == 1) offer.pieces = nullptr;
}

/// The nearest value on offer; of two, the lower.
Int snapped(const Offer& offer, Int value) {
  value = offer.range.clamp(value);
  if (offer.step == 1) return value;
  const Int above = floor_modulo(value - offer.phase, offer.step);
  return value - above + (2 * above > offer.step ? offer.step : 0);
}

}  // namespace

Int Chooser::value(Walk& walk, const Field& /*field*/, const Offer& offer, int attempt) {
  const Int simplest = offer.falling ? offer.range.high : offer.range.simplest();
  const Int reach = (Int{1} << (2 * attempt)) - 1;
  return walk.random.within({offer.range.clamp(simplest - reach), offer.range.clamp(simplest + reach)});
}

void Chooser::text(Walk& walk, const Field& field, char* out, size_t length, int attempt) {
  for (size_t i = 0; i < length; ++i)
    out[i] = attempt == 0 ? field.alphabet[0] : walk.random.pick(field.alphabet);
}

bool Builder::place(const Field& field, Int draft, int attempt) {
  if (!settle(field, draft, attempt)) return false;
  if (observer) observer(field, walk_.range(field), walk_.slots[field.id]);
  return true;
}

bool Builder::settle(const Field& field, Int draft, int attempt) {
  Offer offered{walk_.range(field)};
  if ((offered.range.empty() || !field.checks.hooks.empty()) && !offer(field, offered)) {
    futile_ = field.cell == 0;
    return false;
  }
  if (!field.guides.empty() && !exact() && !guide(field, offered.range)) return false;
  if (field.is_string()) return place_text(field, offered, draft, attempt);
  Int& wish = walk_.wish[field.id];
  const Int value = wish == kBlank ? draft : std::exchange(wish, kBlank);
  if (!field.choices.empty()) return place_listed(field, offered.range, value);
  return offered.pieces == nullptr ? place_number(field, offered, value, attempt)
                                   : place_in_pieces(field, offered, value, attempt);
}

/// Each piece is as likely as any other, however few values it has.
bool Builder::place_in_pieces(const Field& field, Offer& offer, Int value, int attempt) {
  const Pieces& pieces = *std::exchange(offer.pieces, nullptr);
  const Int near = value == kBlank ? 0 : value;
  size_t first = 0;
  for (size_t i = 1; i < pieces.count; ++i) {
    if (magnitude(pieces.ranges[i].clamp(near) - near) <= magnitude(pieces.ranges[first].clamp(near) - near))
      first = i;
  }
  if (value == kBlank)
    first += attempt > 0 ? walk_.random.below(pieces.count) : chooser_->pick(walk_, field, pieces.count);
  for (size_t i = 0; i < (exact() ? 1 : pieces.count); ++i) {
    offer.range = pieces.ranges[(first + i) % pieces.count];
    if (place_number(field, offer, value, attempt)) return true;
  }
  return false;
}

/// Lets the rules narrow the range. If nothing is left, names the condition that took the last value.
bool Builder::offer(const Field& field, Offer& offer) {
  if (offer.range.empty()) {
    Range range = field.range;
    walk_.failure = {field.bounds.empty() ? field.list_origin : field.bounds.back().origin};
    for (const Bound& bound : field.moving_bounds) {
      if (range.empty()) break;
      walk_.tighten(range, bound);
      walk_.failure = {bound.origin};
    }
    return false;
  }
  for (const Hook& hook : field.checks.hooks) {
    walk_.rule(hook.rule).narrow(walk_, hook.site, offer);
    if (offer.step > 1 || offer.pieces != nullptr) trim(offer);
    if (!offer.range.empty()) continue;
    walk_.failure = {hook.origin, hook.rule, hook.site};
    return false;
  }
  return true;
}

bool Builder::guide(const Field& field, const Range& range) {
  for (const Hook& hook : field.guides) {
    const Rule::Guidance guidance =
        walk_.rule(hook.rule).guide(walk_, hook.site, range, blamed_ == hook.rule);
    sweeping_ |= guidance == Rule::Guidance::sweeping;
    if (guidance != Rule::Guidance::impossible) continue;
    // An earlier condition on this line may yet make it possible, as in: add x to S, remove y from S.
    if (&hook != field.guides.data()) continue;
    walk_.failure = {hook.origin, hook.rule, hook.site};
    futile_ = field.cell == 0;
    return false;
  }
  return true;
}

bool Builder::accepts(const Field& field, Int value) {
  walk_.slots[field.id] = value;
  return walk_.pass(field.checks);
}

bool Builder::place_number(const Field& field, const Offer& offer, Int value, int attempt) {
  if (value == kBlank) value = chooser_->value(walk_, field, offer, attempt);
  value = exact() ? offer.range.clamp(value) : snapped(offer, value);
  for (int mending = 0; mending < kMendings; ++mending) {
    if (accepts(field, value)) return true;
    if (exact()) return false;
    const Failure& failure = walk_.failure;
    const Rule::Mend mend = failure.rule == kNone
                                ? Rule::Mend::unknown
                                : walk_.rule(failure.rule).mend(walk_, failure.site, offer.range, value);
    if (mend == Rule::Mend::hopeless) return false;
    if (mend == Rule::Mend::moved) continue;
    if (search(field, offer.range, value)) return true;
    // A filter and a rule may both object; the rule may still know a way from the next value.
    if (field.checks.hooks.empty() || field.checks.filters.empty()) return false;
    value = snapped(offer, walk_.random.within(offer.range));
  }
  return false;
}

/// Looks beside the value, at the multiples of a modulus, and then between the value and an end of its
/// range that passes, which finds the edge of a condition such as n * m <= 10^6.
bool Builder::search(const Field& field, const Range& range, Int value) {
  constexpr Int kWidestScan = 1024;
  const auto tries = [&](Int candidate) { return range.contains(candidate) && accepts(field, candidate); };
  const Int modulus = field.modulus == kNone ? 0 : saturate(magnitude(walk_.evaluate(field.modulus)));
  if (modulus > 0) {
    const Int multiple = value - floor_modulo(value, modulus);
    if (tries(multiple) || tries(multiple + modulus)) return true;
  }
  for (Int step = 1; step <= std::clamp<Int>(modulus, 3, kWidestScan); ++step) {
    if (tries(value - step) || tries(value + step)) return true;
  }
  const auto would_accept = [&](Int candidate) {
    const size_t start = walk_.mark();
    const bool accepted = accepts(field, candidate);
    walk_.roll_back(start);
    return accepted;
  };
  for (Int good :
       {range.simplest(), range.low, range.high, walk_.random.within(range), walk_.random.within(range)}) {
    if (!would_accept(good)) continue;
    for (Int bad = value; magnitude(good - bad) > 1;) {
      const Int middle = good + (bad - good) / 2;
      (would_accept(middle) ? good : bad) = middle;
    }
    return accepts(field, good);
  }
  return false;
}

bool Builder::place_listed(const Field& field, const Range& range, Int value) {
  std::vector<Int> values;
  for (const int choice : field.choices) values.push_back(walk_.evaluate(choice));
  values.erase(
      std::remove_if(values.begin(), values.end(), [&](Int listed) { return !range.contains(listed); }),
      values.end());
  std::sort(values.begin(), values.end(),
            [](Int a, Int b) { return std::pair(magnitude(a), -a) < std::pair(magnitude(b), -b); });
  values.erase(std::unique(values.begin(), values.end()), values.end());
  walk_.failure = {field.list_origin};
  if (values.empty()) return false;
  const auto nearer = [&](Int a, Int b) { return magnitude(a - value) < magnitude(b - value); };
  const size_t first = value == kBlank
                           ? chooser_->pick(walk_, field, values.size())
                           : std::min_element(values.begin(), values.end(), nearer) - values.begin();
  for (size_t i = 0; i < (exact() ? 1 : values.size()); ++i) {
    if (accepts(field, values[(first + i) % values.size()])) return true;
  }
  return false;
}

bool Builder::place_word(const Field& field, const Range& range, std::string_view wanted) {
  const std::vector<std::string>& words = field.words;
  size_t first = std::find(words.begin(), words.end(), wanted) - words.begin();
  if (first == words.size()) first = chooser_->pick(walk_, field, words.size());
  const size_t start = out_.characters.size();
  walk_.failure = {field.list_origin};
  for (size_t i = 0; i < (exact() ? 1 : words.size()); ++i) {
    const std::string& word = words[(first + i) % words.size()];
    walk_.texts[field.id] = out_.add_text(word);
    if (range.contains(word.size()) && accepts(field, word.size())) return true;
    out_.characters.resize(start);
  }
  return false;
}

bool Builder::place_text(const Field& field, const Offer& offer, Int draft, int attempt) {
  const bool wished = std::exchange(walk_.wish[field.id], kBlank) != kBlank;
  const std::string_view wanted = wished            ? walk_.wished_text[field.id]
                                  : draft == kBlank ? std::string_view()
                                                    : draft_->text(draft);
  if (!field.words.empty()) return place_word(field, offer.range, wanted);
  const bool is_free = wanted.empty() && ((draft == kBlank && !wished) || offer.range.low > 0);
  const Int wanted_length = is_free ? chooser_->value(walk_, field, offer, attempt) : Int{wanted.size()};
  Int fitted = exact() ? offer.range.clamp(wanted_length) : snapped(offer, wanted_length);
  for (const Hook& hook : field.checks.hooks) {
    if (!exact()) walk_.rule(hook.rule).fit_length(offer.range, fitted);
  }
  const auto length = static_cast<size_t>(fitted);
  if (!has_room(length)) return false;
  const size_t start = out_.characters.size();
  out_.characters.resize(start + length);
  char* text = &out_.characters[start];
  const size_t kept = std::min(length, wanted.size());
  for (size_t i = 0; i < kept; ++i)
    text[i] = field.characters[static_cast<unsigned char>(wanted[i])] ? wanted[i] : field.alphabet[0];
  if (kept < length) chooser_->text(walk_, field, text + kept, length - kept, attempt);
  walk_.texts[field.id] = Span{start, length}.cell();
  walk_.slots[field.id] = length;
  walk_.invented = kept == 0 && !exact();
  for (const Hook& hook : field.checks.hooks) {
    if (!exact()) walk_.rule(hook.rule).shape(walk_, hook.site, text, length);
  }
  if (accepts(field, length)) return true;
  const size_t steps = exact() ? 0 : length > 1000 ? 2 : 2 * field.alphabet.size();
  const std::string first_try(text, length);
  for (const bool forward : {true, false}) {
    first_try.copy(text, length);
    for (size_t step = 0; step < steps; ++step) {
      step_text(text, length, field.alphabet, forward);
      if (accepts(field, length)) return true;
    }
  }
  // A shorter string may do, as for |s| % 2 == 0.
  for (size_t shorter = length - 1; steps > 0 && shorter + 4 > length && offer.range.contains(shorter);
       --shorter) {
    out_.characters.resize(start + shorter);
    walk_.texts[field.id] = Span{start, shorter}.cell();
    if (accepts(field, shorter)) return true;
  }
  out_.characters.resize(start);
  return false;
}

}  // namespace lockstep::spec
