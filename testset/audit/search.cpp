// New inputs against the submissions and the mutants. What the searches find is only a lead, until the
// validator and the accepted submissions have vouched for it.
#include <fmt/format.h>

#include "generators/mutator.hpp"
#include "testset/assembly.hpp"
#include "testset/audit/inquiry.hpp"

namespace lockstep::testset::audit {
namespace {

struct Effort {
  size_t small_cases;
  size_t variations;  ///< of the package's short tests
  size_t full_size;
};
constexpr Effort kQuickEffort{.small_cases = 600, .variations = 60, .full_size = 2};
constexpr Effort kThoroughEffort{.small_cases = 6000, .variations = 300, .full_size = 12};

Options options_for_search(const Inquiry& inquiry, const Timer& timer, uint64_t seed) {
  return {.seconds = timer.left(),
          .seed = seed,
          .jobs = inquiry.options.jobs,
          .subtasks = false,
          .status = inquiry.options.status};
}

fuzz::Setup with_reference(fuzz::Setup setup, const Entrant& reference) {
  setup.reference = reference.program;
  return setup;
}

/// One arena's cases, answered by one reference.
class ArenaSearch {
 public:
  ArenaSearch(Inquiry& inquiry, size_t arena, const Timer& timer, uint64_t seed)
      : inquiry_(inquiry),
        arena_(inquiry.arenas[arena]),
        reference_(*inquiry.reference()),
        setup_(with_reference(inquiry.setup_for(arena_), reference_)),
        options_(options_for_search(inquiry, timer, seed)),
        assembly_(setup_, options_),
        widest_(arena == 0) {
    for (Entrant& entrant : inquiry.entrants) {
      if (entrant.trusted()) targets_.push_back({&entrant, nullptr, &opponent_for(entrant)});
    }
    for (Escape& escape : inquiry.escapes) {
      if (!escape.caught && !inquiry.disputed && std::ranges::count(escape.arenas, arena) > 0)
        targets_.push_back({escape.entrant, &escape, &opponent_for(*escape.entrant)});
    }
  }
  ArenaSearch(const ArenaSearch&) = delete;
  ArenaSearch& operator=(const ArenaSearch&) = delete;
  ~ArenaSearch() { inquiry_.report.cases += setup_.tally->cases; }

  void run(bool thorough) {
    const Effort& effort = thorough ? kThoroughEffort : kQuickEffort;
    const Timer& timer = assembly_.timer;
    const Timer small = timer.share(thorough ? 0.3 : 0.6);
    phase(small.share(0.3), [&](const Timer& own) { gather_small(effort, own); });
    phase(small.share(0.3), [&](const Timer& own) { face_new_candidates(own); });
    // In rounds, so that a slow program leaves time for the others.
    for (size_t end = 32; end < 4 * effort.small_cases && !small.expired(); end *= 4) {
      for_each_open([&](Target& target) {
        if (target.entrant == &reference_ && targets_.size() > 1) return;
        phase(small, [&](const Timer& own) {
          target.opponent->search(assembly_.streams[0], 0, std::min(end, effort.small_cases),
                                  target.leads + 1, own.share(0.3));
        });
      });
    }
    phase(timer.share(thorough ? 0.4 : 1), [&](const Timer& own) {
      for (size_t number = 0; number < effort.full_size && !own.expired(); ++number) {
        add(assembly_.streams[0].recipes.full_size(number), Family::full_size);
        if (number < 3) add(assembly_.streams[0].recipes.crowded(number), Family::crowded);
        face_new_candidates(own);
      }
    });
    if (thorough) pursue_each();
  }

  bool lost_reference() const { return !reference_.trusted(); }
  bool made_cases() const { return setup_.tally->cases > 0; }
  bool made_full_size() const { return made_full_size_; }

 private:
  struct Target {
    Entrant* entrant = nullptr;
    Escape* escape = nullptr;  ///< null for an accepted submission
    Opponent* opponent = nullptr;
    size_t leads = 0;       ///< of its defeats, those that were followed up
    size_t faced = 0;       ///< candidates
    bool given_up = false;  ///< its pursuit broke down
  };

  Opponent& opponent_for(const Entrant& entrant) {
    return assembly_.opponents.emplace_back(
        assembly_.pool, entrant.program,
        entrant.submission != nullptr ? Record::Role::wrong : Record::Role::mutant);
  }

  bool is_open(const Target& target) const {
    constexpr size_t kMostFalseLeads = 8;
    return !lost_reference() && target.leads < kMostFalseLeads &&
           (target.escape != nullptr ? !target.escape->caught && !inquiry_.disputed
                                     : target.entrant->trusted());
  }

  void for_each_open(const std::function<void(Target&)>& step) {
    for (Target& target : targets_) {
      if (!is_open(target)) continue;
      step(target);
      target.opponent->rest();
    }
  }

  /// A step that may be left unfinished. Its leads are followed up even if it was.
  void phase(const Timer& timer, const std::function<void(const Timer&)>& step) {
    if (lost_reference() || timer.expired()) return;
    try {
      within(assembly_, timer, step);
    } catch (const ReferenceFault& fault) {
      const runner::Deadline::Pause unhurried;
      vouch(inquiry_, arena_, fault.input);
    }
    const runner::Deadline::Pause unhurried;
    for (Target& target : targets_) {
      while (is_open(target) && target.leads < target.opponent->defeats().size())
        follow_up(target, assembly_.pool[target.opponent->defeats()[target.leads++]].input);
    }
  }

  void add(const std::optional<MadeCase>& made, Family family) {
    if (!made || !assembly_.pool.add({spec::print(*arena_.drawn, made->input), made->origin, family})) return;
    made_full_size_ |= family == Family::full_size;
  }

  /// The package's own tests have whatever structure the spec could not say, so their variations often keep
  /// it.
  void gather_small(const Effort& effort, const Timer& timer) {
    constexpr size_t kLongestSeed = 2000;
    for (size_t number = 0; number < 4; ++number) {
      add(assembly_.streams[0].recipes.smallest(number), Family::small);
      add(assembly_.streams[0].recipes.extreme(number), Family::small);
    }
    std::vector<spec::Case> seeds;
    for (const size_t test : inquiry_.by_size(arena_.tests)) {
      spec::Case input;
      if (inquiry_.inputs[test].size() <= kLongestSeed &&
          spec::Reader(*arena_.drawn).try_read(inquiry_.inputs[test], input))
        seeds.push_back(std::move(input));
    }
    generators::Mutator mutator(*arena_.drawn);
    spec::Random random(options_.seed);
    for (size_t number = 0; !seeds.empty() && number < effort.variations && !timer.expired(); ++number) {
      MadeCase made{random.pick(seeds)};
      if (!mutator.mutate(made.input, random.next()).empty()) add(made, Family::small);
    }
  }

  void face_new_candidates(const Timer& timer) {
    for_each_open([&](Target& target) {
      while (target.entrant != &reference_ && target.faced < assembly_.pool.size() &&
             target.opponent->defeats().size() == target.leads && !timer.expired()) {
        const size_t candidate = target.faced++;
        if (!target.entrant->untimed || !assembly_.pool[candidate].is_large())
          target.opponent->fails(candidate);
      }
    });
  }

  /// An accepted submission gets one turn, and one that should fail gets turns until the time is up.
  void pursue_each() {
    constexpr double kLongestTurn = 15;
    constexpr double kShortestTurn = 0.2;
    const Timer& timer = assembly_.timer;
    for (uint64_t round = 0;; ++round) {
      std::vector<Target*> line;
      for (Target& target : targets_) {
        const bool wanted = target.escape != nullptr ? target.escape->hole.has_value()
                                                     : round == 0 && widest_ && !target.entrant->untimed;
        if (wanted && !target.given_up && is_open(target))
          line.insert(target.escape != nullptr ? line.begin() : line.end(), &target);
      }
      if (line.empty()) return;
      for (size_t i = 0; i < line.size(); ++i) {
        Target& target = *line[i];
        const double seconds =
            std::min(kLongestTurn, timer.left() / static_cast<double>(line.size() - i) / 2);
        if (seconds < kShortestTurn && i + 1 == line.size()) return;
        if (seconds < kShortestTurn || !is_open(target)) continue;
        const auto step = [&](const Timer&) {
          const bool hunts = target.escape == nullptr || target.escape->may_be_slow;
          pursue(assembly_, *target.opponent, 0, hunts ? seconds : 2 * seconds, options_.seed + round, hunts);
        };
        inquiry_.pursued.insert(target.entrant);
        target.given_up = !inquiry_.attempt("the slowest input for " + target.entrant->name,
                                            Timer(setup_.clock, fuzz::kForever), [&] { phase(timer, step); });
        target.opponent->rest();
      }
    }
  }

  void follow_up(Target& target, const std::string& lead) {
    std::optional<Witness> witness = vouch(inquiry_, arena_, lead);
    if (target.escape == nullptr || !witness || !witness->is_sound()) return;
    Entrant& entrant = *target.entrant;
    const auto failure_on = [&](const Witness& each) {
      Tryout tryout(setup_, entrant.program);
      return tryout.run(each.test.input, each.test.answer).failure
                 ? tryout.run(each.test.input, each.test.answer).failure
                 : std::nullopt;
    };
    std::optional<fuzz::Failure> failure = failure_on(*witness);
    if (!failure) return;
    if (const std::string input = failure->is_limit() ? lead : minimised(inquiry_, entrant, arena_, lead);
        input != lead) {
      std::optional<Witness> smaller = vouch(inquiry_, arena_, input);
      if (auto again = smaller && smaller->is_sound() ? failure_on(*smaller) : std::nullopt) {
        witness = std::move(smaller);
        failure = std::move(again);
      }
    }
    Escape& escape = *target.escape;
    escape.caught = true;
    if (!escape.hole) {
      escape.hole = inquiry_.add({.kind = HoleKind::mutant_passes,
                                  .message = entrant.name + " passes every test",
                                  .program = entrant.name,
                                  .group = arena_.name,
                                  .diff = entrant.diff});
    }
    Hole& hole = inquiry_.report.holes[*escape.hole];
    hole.message += fmt::format(", but {} on this input", failure_words(*failure));
    hole.input = witness->test.input;
    hole.answer = witness->test.answer;
    if (failure->verdict == fuzz::Verdict::wrong_answer) hole.output = failure->output;
    hole.witness = std::move(witness);
    inquiry_.closers[*escape.hole] = [&inquiry = inquiry_, &escape](const NewTest& test) {
      const auto holds = [&](size_t arena) { return inquiry.arenas[arena].group == test.group; };
      return std::ranges::any_of(escape.arenas, holds) && fails_on(inquiry, *escape.entrant)(test);
    };
  }

  Inquiry& inquiry_;
  const Arena& arena_;
  Entrant& reference_;
  const fuzz::Setup setup_;
  const Options options_;
  Assembly assembly_;
  bool widest_;
  bool made_full_size_ = false;
  std::vector<Target> targets_;
};

/// Begins again with another reference, if that one is found at fault.
void search_arena(Inquiry& inquiry, size_t arena, const Timer& timer, bool thorough) {
  const std::string& name = inquiry.arenas[arena].name;
  const std::string what = name.empty() ? "new inputs" : "new inputs for " + name;
  inquiry.attempt(what, Timer(inquiry.options.clock, fuzz::kForever), [&] {
    for (bool again = !timer.expired(); again;) {
      if (inquiry.reference() == nullptr)
        throw std::runtime_error("no accepted submission is left to give answers");
      ArenaSearch search(inquiry, arena, timer, inquiry.options.seed + (thorough ? 1 : 0));
      search.run(thorough);
      again = search.lost_reference() && !timer.expired();
      if (search.made_cases()) inquiry.searched.insert(arena);
      if (search.made_full_size()) inquiry.searched_at_full_size.insert(arena);
    }
    if (!thorough) return;
    if (!inquiry.searched.contains(arena))
      throw std::runtime_error("none was made in time that the validator accepts");
    if (!inquiry.searched_at_full_size.contains(arena))
      inquiry.skip(what + " at full size", "none was made in time that the validator accepts");
  });
}

}  // namespace

void search(Inquiry& inquiry, const Timer& timer, bool thorough) {
  // The widest arena, and those with a submission to defeat, get this many times the time.
  constexpr double kWeight = 6;
  const auto weight_of = [&](size_t arena) {
    const auto is_open = [&](const Escape& escape) {
      return !escape.caught && escape.hole && std::ranges::count(escape.arenas, arena) > 0;
    };
    return arena == 0 || std::ranges::any_of(inquiry.escapes, is_open) ? kWeight : 1;
  };
  for (size_t arena = 0; arena < inquiry.arenas.size(); ++arena) {
    double rest = 0;
    for (size_t later = arena; later < inquiry.arenas.size(); ++later) rest += weight_of(later);
    search_arena(inquiry, arena, timer.share(weight_of(arena) / rest), thorough);
  }
  if (!thorough) return;
  for (const Entrant& entrant : inquiry.entrants) {
    if (entrant.trusted() && !entrant.untimed && !inquiry.pursued.contains(&entrant))
      inquiry.skip("the slowest input for " + entrant.name, "there was no time to hunt for it; raise --time");
  }
  if (std::ranges::count_if(inquiry.entrants, &Entrant::accepted) == 1 && !inquiry.problem.checker &&
      !inquiry.problem.interactor)
    inquiry.options.warn("only one accepted submission ran, so nothing checks its answers to new inputs");
  if (inquiry.disputed)
    inquiry.skip("further inputs against the wrong submissions",
                 "the accepted submissions disagree, so no answer is sure");
}

}  // namespace lockstep::testset::audit
