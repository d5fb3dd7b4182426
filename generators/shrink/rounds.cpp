// Passes over a repeat's rounds. A gain may change every later run, so each looks them up afresh.
#include <set>

#include "generators/shrink/passes.hpp"

namespace lockstep::generators {
namespace {

using spec::Sizes;

/// Calls `visit` with a way to fetch each run as it is now; a run that is gone has no rounds.
void each_run(Shrinker& s, const std::function<void(const std::function<Run()>&)>& visit) {
  const size_t count = runs_of(s.spec, s.current()).size();
  for (size_t index = 0; index < std::min(count, s.effort()); ++index) {
    visit([&] {
      std::vector<Run> runs = runs_of(s.spec, s.current());
      return index < runs.size() ? std::move(runs[index]) : Run{0, {0}};
    });
  }
}

/// Calls `attempt` on each round of each short run.
void each_round(Shrinker& s, const std::function<bool(const Run&, size_t)>& attempt) {
  each_run(s, [&](const auto& fetch) {
    Run run = fetch();
    for (size_t round = 0; round < run.rounds() && run.rounds() <= s.effort(); ++round) {
      if (attempt(run, round)) run = fetch();
    }
  });
}

/// Folds one row into another of its kind: values add up, strings join, and a path's two edges become one.
void merge_rows(const Shrinker& s, Case& draft, const spec::Row& kept, const spec::Row& gone) {
  const spec::Node& node = s.spec.nodes[kept.node];
  const auto cell = [&](const spec::Row& row, int field) -> Int& {
    return draft.cells[row.first_cell + s.spec.fields[field].cell];
  };
  const auto& edge = s.roles.edges[node.id];
  for (int id = node.first_field; id < node.first_field + node.field_count; ++id) {
    const spec::Field& field = s.spec.fields[id];
    if (field.is_array() || (edge && (id == edge->from || id == edge->to))) continue;
    if (field.is_string()) {
      cell(kept, id) = splice_text(draft, cell(kept, id), draft.text(cell(kept, id)).size(), 0,
                                   std::string(draft.text(cell(gone, id))));
    } else if (field.checks.hooks.empty()) {
      cell(kept, id) += cell(gone, id);
    }
  }
  if (!edge) return;
  for (const int own : {edge->from, edge->to}) {
    for (const int other : {edge->from, edge->to}) {
      if (cell(kept, own) != cell(gone, other)) continue;
      cell(kept, own) = cell(gone, edge->from + edge->to - other);
      return;
    }
  }
}

}  // namespace

void isolate_rounds(Shrinker& s) {
  each_round(s, [&](const Run& run, size_t round) {
    const spec::Node& repeat = s.spec.nodes[run.repeat];
    if (run.rounds() < 3 || !repeat.operations.empty() || repeat.last == repeat.id + 1) return false;
    return s.attempt(Sizes::recount, [&](Case& draft) {
      erase_rounds(draft, run, round + 1, run.rounds() - round - 1);
      erase_rounds(draft, run, 0, round);
    });
  });
}

void drop_rounds(Shrinker& s) {
  each_run(s, [&](const auto& fetch) {
    Run run;
    delete_stretches(
        s, [&] { return (run = fetch()).rounds(); },
        [&](size_t first, size_t count) {
          return s.attempt(Sizes::recount, [&](Case& draft) { erase_rounds(draft, run, first, count); });
        });
  });
}

void merge_rounds(Shrinker& s) {
  constexpr size_t kFarthest = 3;
  each_round(s, [&](const Run& run, size_t round) {
    for (size_t later = round + 1; later < std::min(run.rounds(), round + 1 + kFarthest); ++later) {
      const spec::Row kept = s.current().rows[run.starts[round]];
      const spec::Row gone = s.current().rows[run.starts[later]];
      const auto merged = [&](Case& draft) {
        merge_rows(s, draft, kept, gone);
        erase_rounds(draft, run, later, 1);
      };
      if (kept.node == gone.node && s.attempt(Sizes::recount, merged)) return true;
    }
    // Two rows that undo each other can only go together.
    return round + 2 <= run.rounds() &&
           s.attempt(Sizes::recount, [&](Case& draft) { erase_rounds(draft, run, round, 2); });
  });
}

/// Rounds that only add to a total can go, if a round that counts repetitions does their work too.
void absorb_rounds(Shrinker& s) {
  const auto count_in = [&](const Case& input, size_t row) -> std::optional<size_t> {
    const spec::Node& line = s.spec.nodes[input.rows[row].node];
    for (int cell = 0; cell < line.field_count; ++cell) {
      const spec::Field& field = s.spec.fields[line.first_field + cell];
      if (field.counts_repetitions && !field.is_array()) return input.rows[row].first_cell + cell;
    }
    return {};
  };
  each_run(s, [&](const auto& fetch) {
    Run run;
    const auto absorb = [&](size_t first, size_t count) {
      const Case& input = s.current();
      Int work = 0;
      std::optional<size_t> longest;
      for (size_t round = 0; round < run.rounds(); ++round) {
        const std::optional<size_t> cell = count_in(input, run.starts[round]);
        if (round - first < count) {
          work += cell ? input.cells[*cell] : 1;
        } else if (cell && (!longest || input.cells[*cell] > input.cells[*longest])) {
          longest = cell;
        }
      }
      // Some of the work may have been in vain, or have undone other work.
      return longest && std::ranges::any_of(std::array{work, work - 1, -work}, [&](Int more) {
               return s.attempt(Sizes::recount, [&](Case& draft) {
                 draft.cells[*longest] += more;
                 erase_rounds(draft, run, first, count);
               });
             });
    };
    if (std::ranges::any_of(s.spec.fields, &spec::Field::counts_repetitions))
      delete_stretches(
          s, [&] { return (run = fetch()).rounds(); }, absorb);
  });
}

void change_operations(Shrinker& s) {
  each_round(s, [&](const Run& run, size_t round) {
    return std::ranges::any_of(s.spec.nodes[run.repeat].operations, [&](int operation) {
      return s.attempt(Sizes::recount, [&](Case& draft) {
        change_operation(s.spec, s.roles, draft, run.starts[round], operation);
      });
    });
  });
}

/// A round is often there only to bring a large value into play, which another line could hold itself.
void replace_rounds(Shrinker& s) {
  each_round(s, [&](const Run& run, size_t round) {
    const std::vector<Spot> spots = numbers_of(s.spec, s.current());
    std::set<Int> values;
    for (const Spot& spot : spots) {
      const Int value = spot.in(s.current());
      if (spec::magnitude(value) > 8) values.insert({value - 1, value, value + 1});
    }
    if (spots.size() > s.effort() || values.size() > s.effort()) return false;
    for (const Spot& spot : spots) {
      const bool gone = spot.row >= run.starts[round] && spot.row < run.starts[round + 1];
      if (gone || s.roles[spot.field].is_axis()) continue;
      for (const Int value : values) {
        const auto replaced = [&](Case& draft) {
          spot.in(draft) = value;
          erase_rounds(draft, run, round, 1);
        };
        if (s.attempt(Sizes::recount, replaced)) return true;
      }
    }
    return false;
  });
}

void swap_rounds(Shrinker& s) {
  each_round(s, [&](const Run& run, size_t round) {
    return round + 2 <= run.rounds() && s.attempt(Sizes::recount, [&](Case& draft) {
      const auto row = [&](size_t at) { return draft.rows.begin() + run.starts[at]; };
      std::rotate(row(round), row(round + 1), row(round + 2));
    });
  });
}

}  // namespace lockstep::generators
