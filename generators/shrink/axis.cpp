#include "generators/shrink/axis.hpp"

#include <utility>

#include "generators/shrink/passes.hpp"

namespace lockstep::generators {
namespace {

using spec::kBlank;
using spec::Range;

/// The items that stand for some positions. A sequence shorter than its axis lacks the first ones,
/// as a list of parents does.
std::pair<size_t, size_t> items_for(Int first, Int count, Int size, size_t length) {
  const Range items{0, length};
  const Int begin = items.clamp(first - (size - length));
  const Int end = items.clamp(begin + count);
  return {static_cast<size_t>(begin), static_cast<size_t>(end - begin)};
}

/// Keeps the order of distinct values, and closes the gaps between them.
void close_gaps(std::span<Int> values, Int origin) {
  std::vector<Int> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  for (Int& value : values) value = origin + (std::ranges::lower_bound(sorted, value) - sorted.begin());
}

}  // namespace

Axis::Axis(const Shrinker& s, size_t index) : s_(&s) {
  const Case& input = s.current();
  std::vector<Spot> numbers = numbers_of(s.spec, input);
  const std::vector<Spot> strings = strings_of(s.spec, input);
  std::vector<Spot> axes;
  std::ranges::copy_if(numbers, std::back_inserter(axes),
                       [&](const Spot& spot) { return s.roles[spot.field].is_axis() && !spot.element; });
  // A string that positions point into is an axis too.
  std::ranges::copy_if(strings, std::back_inserter(axes), [&](const Spot& spot) {
    return !spot.element && std::ranges::count(s.roles.fields, spot.field, &Role::axis) > 0;
  });
  if (index >= axes.size()) return;
  spot_ = axes[index];
  field_ = spot_.field;
  size_ = s.spec.fields[field_].is_string() ? Int{input.text(spot_.in(input)).size()} : spot_.in(input);
  origin_ = s.roles[field_].origin;
  size_t end = spot_.row + 1;
  while (end < input.rows.size() && input.rows[end].node != input.rows[spot_.row].node) ++end;
  const auto governed = [&](std::vector<Spot> spots, auto belongs) {
    std::erase_if(spots, [&](const Spot& spot) {
      return spot.row < spot_.row || spot.row >= end || !belongs(s.spec.fields[spot.field]);
    });
    return spots;
  };
  positions_ = governed(std::move(numbers),
                        [&](const spec::Field& field) { return s.roles[field.id].axis == field_; });
  arrays_ = governed(arrays_of(s.spec, input), [&](const spec::Field& field) {
    return field.length.driver == field_ && field.length.step == 1;
  });
  strings_ = governed(strings, [&](const spec::Field& field) {
    return (field.text_length.driver == field_ && field.text_length.step == 1) || field.id == field_;
  });
  runs_ = runs_of(s.spec, input);
  std::erase_if(runs_, [&](const Run& run) {
    const spec::Extent& count = s.spec.nodes[run.repeat].count;
    return count.driver != field_ || count.step != 1 || run.starts[0] <= spot_.row || run.starts[0] > end;
  });
}

bool Axis::has_contents() const {
  const bool sizes_otherwise = runs_.empty() && !is_dimension();
  const bool has_edges = std::ranges::any_of(runs_, [&](const Run& run) {
    return s_->spec.nodes[run.repeat].operations.empty() && !positions_.empty();
  });
  return !arrays_.empty() || !strings_.empty() || has_edges || sizes_otherwise ||
         (is_dimension() && size_ <= Int{s_->effort()});
}

/// Merges each deleted vertex into a neighbour, and drops the edge between them.
void Axis::contract(Case& draft, const Range& gone, std::vector<Int>& moved,
                    std::vector<bool>& dropped) const {
  const auto find = [&](Int label) {
    Int root = label;
    while (gone.contains(root) && moved[static_cast<size_t>(root - gone.low)] != kBlank)
      root = moved[static_cast<size_t>(root - gone.low)];
    while (label != root) label = std::exchange(moved[static_cast<size_t>(label - gone.low)], root);
    return root;
  };
  const auto merge = [&](Int a, Int b) {
    a = find(a);
    b = find(b);
    if (!gone.contains(a)) std::swap(a, b);
    if (a == b || !gone.contains(a)) return false;
    moved[static_cast<size_t>(a - gone.low)] = b;
    return true;
  };
  for (const Spot& spot : positions_) {
    const spec::Row& row = draft.rows[spot.row];
    const spec::Node& line = s_->spec.nodes[row.node];
    const auto& edge = s_->roles.edges[line.id];
    const bool is_range = !line.edge && s_->roles[spot.field].right_end != kNone;
    if (edge && edge->from == spot.field && !line.is_operation() && !is_range) {
      dropped[spot.row] = merge(spot.in(draft), draft.cells[row.first_cell + s_->spec.fields[edge->to].cell]);
    } else if (spot.element && s_->roles[spot.field].is_parent) {
      const spec::Span span = spec::Span::of(draft.cells[row.first_cell + s_->spec.fields[spot.field].cell]);
      const Int child = origin_ + (size_ - span.length) + (spot.index - span.offset);
      if (gone.contains(child)) merge(child, spot.in(draft));
    }
  }
  for (Int label = gone.low; label <= gone.high; ++label) find(label);
}

void Axis::renumber(Case& draft, const Range& gone, const std::vector<Int>& moved, bool drop_rows,
                    std::vector<bool>& dropped) const {
  for (const Spot& spot : positions_) {
    if (spot.element && s_->roles[spot.field].is_distinct) continue;
    Int& value = spot.in(draft);
    const spec::Node& line = s_->spec.nodes[draft.rows[spot.row].node];
    if (gone.contains(value) && drop_rows && line.repeat != kNone &&
        line.id != s_->spec.fields[field_].node && !spot.element)
      dropped[spot.row] = true;
    if (gone.contains(value) && moved[static_cast<size_t>(value - gone.low)] != kBlank)
      value = moved[static_cast<size_t>(value - gone.low)];
    if (gone.contains(value)) {
      value = s_->roles[spot.field].right_end != kNone ? gone.low : std::max(gone.low - 1, origin_);
    } else if (value > gone.high) {
      value -= gone.high - gone.low + 1;
    }
  }
}

void Axis::cut_contents(Case& draft, Int first, Int count, std::vector<bool>& dropped) const {
  for (const Spot& array : arrays_) {
    const auto [begin, length] = items_for(first, count, size_, spec::Span::of(array.in(draft)).length);
    splice_array(draft, array.index, begin, length);
    if (s_->roles[array.field].is_distinct && s_->roles[array.field].axis == field_)
      close_gaps(elements_at(draft, array.in(draft)), origin_);
  }
  for (const Run& run : runs_) {
    if (std::any_of(dropped.begin() + run.starts[0], dropped.begin() + run.starts.back(), std::identity()))
      continue;
    const auto [begin, length] = items_for(first, count, size_, run.rounds());
    std::fill(dropped.begin() + run.starts[begin], dropped.begin() + run.starts[begin + length], true);
  }
}

void Axis::erase(Case& draft, Int first, Int count, bool drop_rows) const {
  const Range gone{origin_ + first, origin_ + first + count - 1};
  std::vector<Int> moved(static_cast<size_t>(count), kBlank);
  std::vector<bool> dropped(draft.rows.size());
  contract(draft, gone, moved, dropped);
  if (drop_rows) {
    // Edges that a rule demands stay contracted; every other mention of a deleted position goes.
    for (const Spot& spot : positions_) {
      if (s_->spec.nodes[draft.rows[spot.row].node].edge && gone.contains(spot.in(draft)) &&
          moved[static_cast<size_t>(spot.in(draft)-gone.low)] != kBlank) {
        spot.in(draft) = moved[static_cast<size_t>(spot.in(draft)-gone.low)];
      }
    }
  }
  renumber(draft, gone, moved, drop_rows, dropped);
  // Strings first: cutting an array moves its elements.
  for (const Spot& text : strings_) {
    const auto [begin, length] = items_for(first, count, size_, spec::Span::of(text.in(draft)).length);
    text.in(draft) = splice_text(draft, text.in(draft), begin, length);
  }
  cut_contents(draft, first, count, dropped);
  if (!s_->spec.fields[field_].is_string()) spot_.in(draft) -= count;
  size_t row = 0;
  std::erase_if(draft.rows, [&](const spec::Row&) { return dropped[row++]; });
}

void Axis::exchange(Case& draft, Int a, Int b) const {
  for (const Spot& spot : positions_) {
    Int& value = spot.in(draft);
    value = value == origin_ + a ? origin_ + b : value == origin_ + b ? origin_ + a : value;
  }
  for (const Spot& array : arrays_) {
    const std::span<Int> elements = elements_at(draft, array.in(draft));
    if (elements.size() == size_)
      std::swap(elements[static_cast<size_t>(a)], elements[static_cast<size_t>(b)]);
  }
}

void drop_positions(Shrinker& s) {
  for (size_t index = 0; index < s.effort(); ++index) {
    Axis axis(s, index);
    if (!axis.exists()) return;
    if (!axis.has_contents() || axis.size() > Int{spec::kMaxCaseItems}) continue;
    const auto size = [&] {
      axis = Axis(s, index);
      return axis.exists() ? static_cast<size_t>(std::clamp<Int>(axis.size(), 0, spec::kMaxCaseItems)) : 0;
    };
    delete_stretches(s, size, [&](size_t first, size_t count) {
      const auto erased = [&](bool drop_rows) {
        return s.attempt(spec::Sizes::recount,
                         [&](Case& draft) { axis.erase(draft, first, count, drop_rows); });
      };
      return erased(false) || (!axis.positions().empty() && erased(true));
    });
  }
}

void drop_letters(Shrinker& s) {
  std::vector<Spot> strings = strings_of(s.spec, s.current());
  for (size_t index = 0; index < std::min(strings.size(), s.effort()); ++index) {
    const spec::Field& field = s.spec.fields[strings[index].field];
    if (!field.words.empty() || field.text_length.step == 1) continue;
    const auto size = [&] {
      strings = strings_of(s.spec, s.current());
      return index < strings.size() ? s.current().text(strings[index].in(s.current())).size() : 0;
    };
    delete_stretches(s, size, [&](size_t first, size_t count) {
      const auto cut = [&](Case& draft, const Spot& spot) {
        const size_t length = draft.text(spot.in(draft)).size();
        if (first < length && count < length)
          spot.in(draft) = splice_text(draft, spot.in(draft), first, count);
      };
      // A pattern and its match can only get shorter together.
      return s.attempt(spec::Sizes::recount, [&](Case& draft) { cut(draft, strings[index]); }) ||
             (index == 0 && strings.size() > 1 && s.attempt(spec::Sizes::recount, [&](Case& draft) {
               for (const Spot& spot : strings) cut(draft, spot);
             }));
    });
  }
}

}  // namespace lockstep::generators
