// Passes for long sequences from which no stretch can simply be dropped: their total matters, or their items
// are matched with others.
#include <map>
#include <memory>
#include <set>

#include "generators/shrink/passes.hpp"

namespace lockstep::generators {
namespace {

/// Shorter sequences are left to the other passes.
constexpr size_t kShortestList = 4;

/// An array of numbers, or a string.
struct List {
  Spot spot;
  bool is_text = false;
  std::vector<Int> items;
};
using Lists = std::vector<List>;

Lists lists_of(const Shrinker& s) {
  const Case& input = s.current();
  Lists lists;
  for (const Spot& spot : strings_of(s.spec, input)) {
    const std::string_view text = input.text(spot.in(input));
    if (s.spec.fields[spot.field].words.empty()) lists.push_back({spot, true, {text.begin(), text.end()}});
  }
  for (const Spot& spot : arrays_of(s.spec, input)) {
    const spec::Span span = spec::Span::of(spot.in(input));
    const auto first = input.elements.begin() + span.offset;
    if (!s.spec.fields[spot.field].is_string()) lists.push_back({spot, false, {first, first + span.length}});
  }
  return lists;
}

bool attempt_lists(Shrinker& s, const Lists& lists) {
  return s.attempt(spec::Sizes::recount, [&](Case& draft) {
    for (const auto& [spot, is_text, items] : lists) {
      const size_t length = spec::Span::of(spot.in(draft)).length;
      if (is_text) {
        spot.in(draft) =
            splice_text(draft, spot.in(draft), 0, length, std::string(items.begin(), items.end()));
      } else {
        splice_array(draft, spot.index, 0, length, items);
      }
    }
  });
}

/// Calls `visit` with a way to fetch each group of neighbouring lists of one length, as it is now.
void each_table(Shrinker& s, const std::function<void(const std::function<Lists()>&)>& visit) {
  constexpr size_t kMostTables = 4;
  for (size_t index = 0; index < kMostTables; ++index) {
    const auto fetch = [&] {
      std::vector<Lists> tables;
      for (List& list : lists_of(s)) {
        if (list.items.size() < kShortestList) continue;
        if (tables.empty() || tables.back()[0].items.size() != list.items.size()) tables.emplace_back();
        tables.back().push_back(std::move(list));
      }
      return index < tables.size() ? std::move(tables[index]) : Lists{};
    };
    if (fetch().empty()) return;
    visit(fetch);
  }
}

size_t length_of(const Lists& table) { return table.empty() ? 0 : table[0].items.size(); }

/// The place in one list of a table that goes with a place in the first. Mirrored, every other list runs
/// backwards.
size_t place_in(size_t list, size_t place, size_t length, bool mirrored) {
  return mirrored && list % 2 == 1 ? length - 1 - place : place;
}

bool drop_columns(Shrinker& s, Lists table, bool mirrored, const std::function<bool(size_t)>& drops) {
  for (size_t list = 0; list < table.size(); ++list) {
    std::vector<Int>& items = table[list].items;
    size_t place = 0;
    std::erase_if(
        items, [&, length = items.size()](Int) { return drops(place_in(list, place++, length, mirrored)); });
  }
  return attempt_lists(s, table);
}

/// `count` values that stand for all of them: the sums of even parts, or the bound on their side.
std::vector<Int> condensed(const std::vector<Int>& values, size_t count, const spec::Range& range,
                           bool raised) {
  std::vector<Int> sums(count);
  for (size_t i = 0; i < values.size(); ++i) sums[i * count / values.size()] += values[i];
  for (Int& sum : sums) sum = !raised || sum == 0 ? range.clamp(sum) : sum > 0 ? range.high : range.low;
  return sums;
}

void try_counts(size_t length, const std::function<bool(size_t count, bool raised)>& attempt) {
  for (size_t count = 1; 4 * count <= 3 * length; count += std::max<size_t>(count / 2, 1)) {
    if (attempt(count, false) || attempt(count, true)) return;
  }
}

}  // namespace

void condense_arrays(Shrinker& s) {
  each_table(s, [&](const auto& fetch) {
    const Lists table = fetch();
    const auto holds_values = [&](const List& list) {
      return !list.is_text && s.roles[list.spot.field].kind == Role::Kind::value;
    };
    if (std::ranges::none_of(table, holds_values)) return;
    try_counts(length_of(table), [&](size_t count, bool raised) {
      Lists shorter = table;
      for (List& list : shorter) {
        if (holds_values(list))
          list.items = condensed(list.items, count, s.spec.fields[list.spot.field].range, raised);
        list.items.resize(count);
      }
      return attempt_lists(s, shorter);
    });
  });
}

/// The last round stays, since it is often the question.
void condense_rounds(Shrinker& s) {
  for (const Run& run : runs_of(s.spec, s.current())) {
    if (run.rounds() <= kShortestList || s.spec.nodes[run.repeat].parent != 0) continue;
    const size_t last = run.rounds() - 1;
    std::map<int, std::vector<Spot>> fields;
    for (const Spot& spot : numbers_of(s.spec, s.current())) {
      if (spot.row >= run.starts[0] && spot.row < run.starts[last] &&
          s.roles[spot.field].kind == Role::Kind::value)
        fields[spot.field].push_back(spot);
    }
    bool gained = false;
    try_counts(fields.empty() ? 0 : last, [&](size_t count, bool raised) {
      return gained = s.attempt(spec::Sizes::recount, [&](Case& draft) {
        for (const auto& [field, spots] : fields) {
          std::vector<Int> values;
          for (const Spot& spot : spots) values.push_back(spot.in(draft));
          const size_t kept =
              std::ranges::lower_bound(spots, run.starts[count], {}, &Spot::row) - spots.begin();
          if (kept > 0) values = condensed(values, kept, s.spec.fields[field].range, raised);
          for (size_t i = 0; i < kept; ++i) spots[i].in(draft) = values[i];
        }
        erase_rounds(draft, run, count, last - count);
      });
    });
    if (gained) return;
  }
}

void drop_mirrored(Shrinker& s) {
  each_table(s, [&](const auto& fetch) {
    Lists table;
    const auto length = [&] { return length_of(table = fetch()); };
    // From both ends of each list, as a palindrome needs.
    delete_stretches(
        s, [&] { return length() / 2; },
        [&](size_t first, size_t count) {
          return drop_columns(s, table, false, [&](size_t place) {
            return std::min(place, length_of(table) - 1 - place) - first < count;
          });
        });
    if (table.size() < 2) return;
    delete_stretches(s, length, [&](size_t first, size_t count) {
      return drop_columns(s, table, true, [&](size_t place) { return place - first < count; });
    });
  });
}

/// Each item that leaves the first list takes an equal one out of every other.
void drop_matched(Shrinker& s) {
  Lists lists;
  const auto length = [&] {
    lists = lists_of(s);
    return lists.size() < 2 || length_of(lists) < kShortestList ? 0 : length_of(lists);
  };
  delete_stretches(s, length, [&](size_t first, size_t count) {
    Lists shorter = lists;
    const auto begin = shorter[0].items.begin() + first;
    const std::multiset<Int> gone(begin, begin + count);
    shorter[0].items.erase(begin, begin + count);
    for (List& list : std::span(shorter).subspan(1)) {
      std::erase_if(list.items, [left = std::make_shared<std::multiset<Int>>(gone)](Int item) {
        return !left->extract(item).empty();
      });
    }
    return attempt_lists(s, shorter);
  });
}

/// Equal columns often matter only by being there, or by whether their number is even.
void drop_repeats(Shrinker& s) {
  each_table(s, [&](const auto& fetch) {
    for (const bool mirrored : {false, true}) {
      Lists table;
      std::vector<size_t> kind_of;
      std::vector<size_t> number_of;  // within its kind
      std::vector<size_t> counts;
      const auto kinds = [&] {
        table = fetch();
        std::map<std::vector<Int>, size_t> known;
        kind_of = number_of = counts = {};
        for (size_t place = 0; place < length_of(table) && (!mirrored || table.size() > 1); ++place) {
          std::vector<Int> column(table.size());
          for (size_t list = 0; list < table.size(); ++list)
            column[list] = table[list].items[place_in(list, place, length_of(table), mirrored)];
          kind_of.push_back(known.try_emplace(column, known.size()).first->second);
          counts.resize(known.size());
          number_of.push_back(counts[kind_of.back()]++);
        }
        return counts.size() < kind_of.size() ? counts.size() : 0;
      };
      if (kinds() == 0) continue;
      if (!drop_columns(s, table, mirrored, [&](size_t place) { return number_of[place] > 0; }))
        drop_columns(s, table, mirrored,
                     [&](size_t place) { return number_of[place] >= 2 - counts[kind_of[place]] % 2; });
      delete_stretches(s, kinds, [&](size_t first, size_t count) {
        return drop_columns(s, table, mirrored, [&](size_t place) { return kind_of[place] - first < count; });
      });
    }
  });
}

}  // namespace lockstep::generators
