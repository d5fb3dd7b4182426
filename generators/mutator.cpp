#include "generators/mutator.hpp"

#include "generators/profiles/styles.hpp"

namespace lockstep::generators {
namespace {

using spec::Sizes;
using spec::Span;

/// Each mutation returns how repair is to treat sizes, or nothing if the case has nothing for it.
using Result = std::optional<Sizes>;

struct Edit {
  const spec::Spec& spec;
  const Roles& roles;
  Case& draft;
  Random& random;

  std::optional<Run> any_run(size_t least_rounds) const {
    std::vector<Run> runs = runs_of(spec, draft);
    std::erase_if(runs, [&](const Run& run) { return run.rounds() < least_rounds; });
    return runs.empty() ? std::nullopt : std::optional(std::move(random.pick(runs)));
  }

  /// The field is drawn before the place, so that a header is not drowned by the rows.
  std::optional<Spot> any_of(std::vector<Spot> spots) const {
    if (spots.empty()) return {};
    const auto field = static_cast<int>(random.below(spec.fields.size()));
    if (random.one_in(3) && std::ranges::count(spots, field, &Spot::field) > 0)
      std::erase_if(spots, [&](const Spot& spot) { return spot.field != field; });
    return random.pick(spots);
  }

  std::optional<Spot> any_number() const {
    std::vector<Spot> spots = numbers_of(spec, draft);
    std::erase_if(spots, [&](const Spot& spot) { return roles[spot.field].kind == Role::Kind::size; });
    return any_of(std::move(spots));
  }

  /// A stretch of a sequence that is not empty; mostly a short one.
  std::pair<size_t, size_t> stretch(size_t size) const {
    const size_t count = 1 + (random.one_in(3) ? random.below(size) : 0);
    return {random.below(size - count + 1), count};
  }
};

Result erase_some_rounds(const Edit& e) {
  const auto run = e.any_run(1);
  if (!run) return {};
  const auto [first, count] = e.stretch(run->rounds());
  erase_rounds(e.draft, *run, first, count);
  return Sizes::recount;
}

Result insert_rounds(const Edit& e) {
  const auto run = e.any_run(0);
  if (!run) return {};
  const size_t round = e.random.one_in(3) ? run->rounds() : e.random.below(run->rounds() + 1);
  for (uint64_t left = e.random.one_in(3) ? 1 + e.random.below(4) : 1; left > 0; --left)
    insert_blank_round(e.spec, e.draft, *run, round, e.random.next());
  return Sizes::recount;
}

Result copy_rounds(const Edit& e) {
  const auto run = e.any_run(1);
  if (!run) return {};
  const auto [first, count] = e.stretch(run->rounds());
  const size_t at = run->starts[e.random.one_in(2) ? first + count : e.random.below(run->rounds() + 1)];
  const Case original = e.draft;
  for (uint64_t left = e.random.one_in(6) ? 1 + e.random.below(8) : 1; left > 0; --left) {
    copy_rows(e.spec, original, run->starts[first], run->starts[first + count], e.draft, at);
  }
  return Sizes::recount;
}

Result move_round(const Edit& e) {
  const auto run = e.any_run(2);
  if (!run) return {};
  const size_t first = e.random.below(run->rounds() - 1);
  const size_t last = first + 2 + e.random.below(run->rounds() - first - 1);
  const auto row = [&](size_t round) { return e.draft.rows.begin() + run->starts[round]; };
  std::rotate(row(first), row(e.random.one_in(2) ? first + 1 : last - 1), row(last));
  return Sizes::recount;
}

Result switch_operation(const Edit& e) {
  const auto run = e.any_run(1);
  if (!run || e.spec.nodes[run->repeat].operations.size() < 2) return {};
  change_operation(e.spec, e.roles, e.draft, run->starts[e.random.below(run->rounds())],
                   e.random.pick(e.spec.nodes[run->repeat].operations));
  return Sizes::recount;
}

template <Int (*kChange)(const Edit&, const Spot&)>
Result change_number(const Edit& e) {
  const auto spot = e.any_number();
  if (!spot) return {};
  spot->in(e.draft) = kChange(e, *spot);
  return Sizes::from_header;
}

Int redrawn(const Edit& /*e*/, const Spot& /*spot*/) { return spec::kBlank; }

Int nudged(const Edit& e, const Spot& spot) {
  const Int value = spot.in(e.draft);
  const Int changes[] = {value + 1, value - 1, value + 1, value - 1, value + 2,
                         value - 2, value * 2, value / 2, -value};
  return e.random.pick(changes);
}

Int borrowed_number(const Edit& e, const Spot& /*spot*/) {
  const std::vector<Spot> spots = numbers_of(e.spec, e.draft);
  const Int value = e.random.pick(spots).in(e.draft);
  return e.random.one_in(4)   ? value + e.random.pick(spots).in(e.draft)
         : e.random.one_in(4) ? value + e.random.within({-1, 1})
                              : value;
}

/// Equal values of one family are often one key, so they change together.
Result change_key(const Edit& e) {
  const auto chosen = e.any_number();
  if (!chosen) return {};
  const Int old = chosen->in(e.draft);
  const Int changed = e.random.one_in(2) ? nudged(e, *chosen) : borrowed_number(e, *chosen);
  const bool swaps = e.random.one_in(2);
  for (const Spot& spot : numbers_of(e.spec, e.draft)) {
    Int& value = spot.in(e.draft);
    if (e.roles[spot.field].family == e.roles[chosen->field].family)
      value = value == old ? changed : value == changed && swaps ? old : value;
  }
  return Sizes::from_header;
}

Result shift_row(const Edit& e) {
  const auto chosen = e.any_number();
  if (!chosen) return {};
  const Int step = e.random.one_in(2) ? 1 : -1;
  const bool onward = e.random.one_in(3);
  for (const Spot& spot : numbers_of(e.spec, e.draft)) {
    if (e.roles[spot.field].family == e.roles[chosen->field].family &&
        (onward ? spot.row >= chosen->row : spot.row == chosen->row))
      spot.in(e.draft) += step;
  }
  return Sizes::from_header;
}

Result resize(const Edit& e) {
  std::vector<Spot> spots = numbers_of(e.spec, e.draft);
  std::erase_if(spots, [&](const Spot& spot) { return !e.roles[spot.field].is_axis(); });
  if (spots.empty()) return {};
  const Spot spot = e.random.pick(spots);
  spot.in(e.draft) = nudged(e, spot);
  return Sizes::from_header;
}

Result edit_array(const Edit& e) {
  const auto array = e.any_of(arrays_of(e.spec, e.draft));
  if (!array) return {};
  const std::span<Int> all = elements_at(e.draft, array->in(e.draft));
  if (all.empty()) return {};
  const auto [first, count] = e.stretch(all.size());
  const std::span<Int> part = count > 1 ? all.subspan(first, count) : all;
  switch (e.random.below(7)) {
    case 0: splice_array(e.draft, array->index, first, count); break;
    case 1: splice_array(e.draft, array->index, first, 0, {spec::kBlank}); break;
    case 2:
      splice_array(e.draft, array->index, first, 0, {all.begin() + first, all.begin() + first + count});
      break;
    case 3: std::ranges::reverse(part); break;
    case 4: std::ranges::sort(part); break;
    case 5: std::ranges::fill(part, Int{all[first]}); break;
    default: std::swap(all[first], e.random.pick(all));
  }
  return Sizes::recount;
}

Result edit_text(const Edit& e) {
  const std::vector<Spot> strings = strings_of(e.spec, e.draft);
  const auto spot = e.any_of(strings);
  if (!spot) return {};
  const Int cell = spot->in(e.draft);
  const std::string other(e.draft.text(e.random.pick(strings).in(e.draft)));
  if (other.empty() || e.draft.text(cell).empty()) {
    spot->in(e.draft) = spec::kBlank;
    return Sizes::recount;
  }
  const auto [first, count] = e.stretch(Span::of(cell).length);
  const auto [from, length] = e.stretch(other.size());
  const std::string letter(
      1, e.random.one_in(2) ? e.random.pick(other) : e.random.pick(e.spec.fields[spot->field].alphabet));
  const size_t gap = first + e.random.below(2);
  Int edited = spec::kBlank;
  switch (e.spec.fields[spot->field].words.empty() ? e.random.below(7) : 6) {
    case 0: edited = splice_text(e.draft, cell, first, count); break;
    case 1: edited = splice_text(e.draft, cell, gap, 0, letter); break;
    case 2: edited = splice_text(e.draft, cell, gap, 0, other.substr(from, length)); break;
    case 3: edited = splice_text(e.draft, cell, gap, 0, other); break;
    case 4:
    case 5: edited = splice_text(e.draft, cell, first, 1, letter); break;
    default: break;
  }
  spot->in(e.draft) = edited;
  return Sizes::recount;
}

Result edit_object(const Edit& e) {
  if (e.spec.rules.empty()) return {};
  const spec::Rule& rule = *e.random.pick(e.spec.rules);
  const size_t count = rule.edits(e.spec, e.draft);
  if (count == 0) return {};
  rule.edit(e.spec, e.draft, e.random.below(count));
  return Sizes::recount;
}

struct Mutation {
  std::string_view name;
  int weight;
  Result (*apply)(const Edit&);
};

constexpr Mutation kMutations[] = {
    {"erase rounds", 3, erase_some_rounds},
    {"insert rounds", 5, insert_rounds},
    {"copy rounds", 3, copy_rounds},
    {"move a round", 2, move_round},
    {"switch an operation", 2, switch_operation},
    {"redraw a value", 5, change_number<redrawn>},
    {"nudge a value", 4, change_number<nudged>},
    {"borrow a value", 4, change_number<borrowed_number>},
    {"change a key", 2, change_key},
    {"shift values", 2, shift_row},
    {"resize", 2, resize},
    {"edit an array", 4, edit_array},
    {"edit a string", 8, edit_text},
    {"edit a whole object", 4, edit_object},
};

bool splice_rounds(const Edit& e, const Case& other) {
  const auto run = e.any_run(0);
  if (!run) return false;
  std::vector<Run> sources = runs_of(e.spec, other);
  std::erase_if(sources,
                [&](const Run& source) { return source.repeat != run->repeat || source.rounds() == 0; });
  if (sources.empty()) return false;
  const Run& source = e.random.pick(sources);
  const size_t round = e.random.below(run->rounds() + 1);
  const size_t first = e.random.below(source.rounds());
  if (e.random.one_in(2)) erase_rounds(e.draft, *run, round, run->rounds() - round);
  copy_rows(e.spec, other, source.starts[first],
            source.starts[first + 1 + e.random.below(source.rounds() - first)], e.draft, run->starts[round]);
  return true;
}

bool splice_line(const Edit& e, const Case& other) {
  const size_t row = e.random.below(e.draft.rows.size());
  const auto source = std::ranges::find(other.rows, e.draft.rows[row].node, &spec::Row::node);
  if (source == other.rows.end()) return false;
  e.draft.rows.erase(e.draft.rows.begin() + row);
  copy_rows(e.spec, other, source - other.rows.begin(), source - other.rows.begin() + 1, e.draft, row);
  return true;
}

}  // namespace

Mutator::Mutator(const spec::Spec& spec)
    : spec_(spec), roles_(spec), builder_(spec), follower_(spec, roles_) {
  builder_.max_items = 100'000;
}

bool Mutator::repair(Case& input, Sizes sizes, Random& random, Size size) {
  draw_profile(Style::swarm, {spec_, roles_, size, random}, profile_);
  follower_.follow(profile_);
  ++attempts;
  if (!builder_.repair(draft_, sizes, follower_, random.next())) {
    give_ups += builder_.too_large() ? 0 : 1;
    return false;
  }
  if (draft_ == input) return false;
  std::swap(input, draft_);
  return true;
}

std::string_view Mutator::mutate(Case& input, uint64_t seed, Size size) {
  Random random(seed);
  for (int tries = 0; tries < 16 && (!input.blind || spec_.vouched); ++tries) {
    const Mutation& mutation = kMutations[weighted(std::span<const Mutation>(kMutations), random)];
    draft_ = input;
    const Result sizes = mutation.apply({spec_, roles_, draft_, random});
    if (sizes && repair(input, *sizes, random, size)) return mutation.name;
  }
  return {};
}

bool Mutator::steer(Case& input, Int from, Int to, uint64_t seed) {
  Random random(seed);
  draft_ = input;
  std::vector<Spot> spots = numbers_of(spec_, draft_);
  // An operand's bits do not say whether it has a sign.
  const auto as_field = [&](const Spot& spot, Int operand) {
    const spec::Range& range = spec_.fields[spot.field].range;
    const Int word =
        Int{1} << (range.high > UINT32_MAX && (operand < INT32_MIN || !random.one_in(4)) ? 64 : 32);
    return operand < 0 && range.low >= 0 && range.contains(operand + word) ? operand + word : operand;
  };
  std::vector<Spot> equal;
  std::ranges::copy_if(spots, std::back_inserter(equal),
                       [&](const Spot& spot) { return spot.in(input) == as_field(spot, from); });
  std::string& letters = draft_.characters;
  const size_t letter = from > ' ' && from <= '~' && to > ' ' && to <= '~'
                            ? letters.find(static_cast<char>(from), random.below(letters.size() + 1))
                            : std::string::npos;
  if (letter != std::string::npos && (spots.empty() || random.one_in(2))) {
    letters[letter] = static_cast<char>(to);
  } else if (!equal.empty() && !random.one_in(4)) {
    if (random.one_in(2)) equal = {random.pick(equal)};
    for (const Spot& spot : equal) spot.in(draft_) = as_field(spot, to);
  } else if (!spots.empty()) {
    const Spot spot = random.pick(spots);
    const Int old = spot.in(input);
    const Int part = (to - from) / (Int{1} << random.below(20));
    const Int steered[] = {as_field(spot, to), old + (to - from),
                           old + (to - from),  old - (to - from),
                           old + part,         old - part,
                           old ^ from ^ to,    from == 0 ? to : spec::saturating_multiply(old, to) / from};
    spot.in(draft_) = random.pick(steered);
  }
  return repair(input, Sizes::from_header, random, Size::values);
}

bool Mutator::plant(Case& input, std::span<const Int> values, uint64_t seed) {
  Random random(seed);
  draft_ = input;
  const Edit edit{spec_, roles_, draft_, random};
  for (uint64_t left = 1 + random.below(4); left > 0; --left) {
    const Int value = random.pick(values) + (random.one_in(3) ? random.within({-1, 1}) : 0);
    std::vector<Spot> spots = numbers_of(spec_, draft_);
    std::erase_if(spots, [&](const Spot& spot) {
      return !spec_.fields[spot.field].range.contains(value) || value > spec_.fields[spot.field].most_drawn ||
             (roles_[spot.field].kind == Role::Kind::size && value > Int{max_items()});
    });
    const auto chosen = edit.any_of(spots);
    if (!chosen) continue;
    const bool everywhere = random.one_in(8);
    for (const Spot& spot : spots) {
      if (everywhere && spot.field == chosen->field) spot.in(draft_) = value;
    }
    chosen->in(draft_) = value;
  }
  return repair(input, Sizes::from_header, random, Size::values);
}

bool Mutator::plant(Case& input, std::span<const std::string> words, uint64_t seed) {
  Random random(seed);
  draft_ = input;
  const Edit edit{spec_, roles_, draft_, random};
  for (uint64_t left = 1 + random.below(4); left > 0; --left) {
    const std::string& word = random.pick(words);
    std::vector<Spot> spots = strings_of(spec_, draft_);
    std::erase_if(spots, [&](const Spot& spot) { return !spells(spec_.fields[spot.field], word); });
    const auto chosen = edit.any_of(spots);
    if (!chosen) continue;
    const Int text = chosen->in(draft_);
    const size_t length = draft_.text(text).size();
    const size_t covered = random.one_in(2) ? length : std::min(length, word.size());
    chosen->in(draft_) = splice_text(draft_, text, random.below(length - covered + 1), covered, word);
  }
  return repair(input, random.one_in(2) ? Sizes::recount : Sizes::from_header, random, Size::values);
}

bool spells(const spec::Field& field, std::string_view word) {
  return field.is_string() && field.words.empty() && Int{word.size()} <= field.range.high &&
         word.find_first_not_of(field.alphabet) == std::string_view::npos;
}

bool Mutator::cross(Case& input, const Case& other, uint64_t seed) {
  Random random(seed);
  draft_ = input;
  const Edit edit{spec_, roles_, draft_, random};
  const bool spliced =
      (!random.one_in(4) && splice_rounds(edit, other)) || (!input.rows.empty() && splice_line(edit, other));
  return spliced && repair(input, Sizes::recount, random, Size::small);
}

}  // namespace lockstep::generators
