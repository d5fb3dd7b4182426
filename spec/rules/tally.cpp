// onto, multiplicity and degree: how often each value occurs. A vertex's degree is how often it is an end.
#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"
#include "spec/rules/ends.hpp"
#include "spec/rules/keys.hpp"

namespace lockstep::spec {
namespace {

class TallyRule : public CopyableRule<TallyRule> {
 public:
  struct Site {
    int value = kNone;  ///< an expression
    int field = kNone;  ///< if it is just that
  };
  struct Limit {
    bool lower = false;
    int expression = kNone;
    int origin = kNone;
  };

  explicit TallyRule(const Scope& scope) : scope_(scope) {}

  std::vector<Site> sites;
  std::vector<Ends> edges;  ///< of a degree
  std::vector<Limit> limits;
  int onto = kNone;   ///< the origin of that condition
  int count = kNone;  ///< of all the values, if it is known in advance

  void reset(Walk& walk) override {
    times_ = {0, kMaxCaseItems};
    for (const Limit& limit : limits) {
      const Int value = saturate(walk.evaluate(limit.expression));
      limit.lower ? times_.at_least(value) : times_.at_most(value);
    }
    every_ = onto != kNone || (!edges.empty() && times_.low > 0);
    times_.at_least(1);
    find_values(walk);
    left_ = count == kNone || walk.mode == Walk::Mode::read ? -1 : saturate(walk.evaluate(count));
    constexpr Int kMostDense = 1 << 21;
    const Int width = values_.high - values_.low + 1;
    const bool is_dense = !is_text_ && width > 0 && width <= std::min(4 * walk.length(scope_), kMostDense);
    dense_ = is_dense ? static_cast<uint32_t>(width) : 0;
    numbers_.reset(is_text_ || is_dense ? kNoValues : values_);
    words_.clear();
    counts_.assign(dense_, 0);
    short_.clear();
    open_.clear();
    owed_ = seen_ = spare_ = 0;
    unseen_from_ = values_.low;
    paced_ = walk.random.one_in(2);
  }

  bool apply(Walk& walk, int site) override {
    const uint32_t number = number_of(walk, site);
    if (!may_add(counts_[number])) return false;
    change(number, 1);
    if (counts_[number] == 1 && walk.mode == Walk::Mode::build) list(number);
    walk.remember({number});
    return true;
  }

  void undo(Walk& /*walk*/, const Change& undone) override {
    const auto number = static_cast<uint32_t>(undone.first);
    change(number, -1);
    list(number);
    if (counts_[number] == 0 && !is_text_) unseen_from_ = std::min(unseen_from_, value_of(number));
  }

  bool finish(Walk& /*walk*/) override {
    const bool missing = every_ && seen_ < size_;
    for (const Limit& limit : limits) origin = limit.lower ? limit.origin : origin;
    if (missing && onto != kNone) origin = onto;
    return owed_ == 0 && !missing && (edges.empty() || times_.high >= 0 || size_ == 0);
  }

  std::string explain(Walk& /*walk*/, int site) override {
    if (site != kNone) return "it comes more than " + counted_times(times_.high);
    if (every_ && seen_ < size_) return to_string(next_unseen(values_)) + " never comes";
    const auto few = std::find_if(counts_.begin(), counts_.end(),
                                  [&](uint32_t times) { return times > 0 && times < times_.low; });
    if (few == counts_.end()) return "no vertex can have that degree";
    return (is_text_ ? "a value" : to_string(value_of(static_cast<uint32_t>(few - counts_.begin())))) +
           " comes only " + counted_times(*few);
  }

  /// Left to chance, what is owed would all come at the end.
  Guidance guide(Walk& walk, int site, const Range& range, bool blamed) override {
    const int field = sites[site].field;
    if (field == kNone) return Guidance::none;
    if (is_text_) {
      const auto number = blamed
                              ? listed(walk, owed_ > 0 ? short_ : open_, owed_ > 0 ? times_.low : times_.high)
                              : std::nullopt;
      if (number) std::tie(walk.wish[field], walk.wished_text[field]) = std::pair(0, spelled_[*number]);
      return Guidance::none;
    }
    const Int due = owed_ + (every_ ? saturating_multiply(size_ - seen_, times_.low) : 0);
    Int value = 0;
    if (walk.fresh && paced_ && edges.empty() && left_ > 0 && walk.random.within({1, left_}) <= due &&
        choose(walk, range, value))
      walk.wish[field] = value;
    return Guidance::none;
  }

  /// A neighbour comes first, since a far value would use up the room of a sorted sequence.
  Mend mend(Walk& walk, int site, const Range& range, Int& value) override {
    if (sites[site].field == kNone) return Mend::hopeless;
    for (const Int neighbour : {value + 1, value - 1}) {
      if (!edges.empty() || !listed_.empty() || !range.contains(neighbour) ||
          !may_add(counts_[number_of(neighbour)]))
        continue;
      value = neighbour;
      return Mend::moved;
    }
    return choose(walk, range, value) ? Mend::moved : Mend::hopeless;
  }

 private:
  static std::string counted_times(Int times) { return times == 1 ? "once" : to_string(times) + " times"; }

  void find_values(Walk& walk) {
    values_ = kNoValues;
    for (const Ends& ends : edges) values_.cover(ends.vertices(walk));
    listed_.clear();
    for (const Site& site : edges.empty() ? sites : std::vector<Site>{}) {
      const Field& field = walk.spec.fields[site.field];
      is_text_ = field.is_string();
      const Range own = walk.whole_range(site.field, scope_);
      values_.cover(own);
      const Spec& whole = walk.spec.whole ? *walk.spec.whole : walk.spec;
      for (const int choice : whole.fields[site.field].choices.empty() ? std::vector<int>{} : field.choices) {
        if (const Int value = walk.evaluate(choice); own.contains(value)) listed_.insert(value);
      }
    }
    size_ = is_text_           ? kInfinity
            : !listed_.empty() ? Int{listed_.size()}
                               : std::max<Int>(values_.high - values_.low + 1, 0);
  }

  uint32_t number_of(Walk& walk, int site) {
    if (!is_text_) return number_of(walk.evaluate(sites[site].value));
    const auto [place, added] =
        words_.try_emplace(std::string(walk.text(walk.texts[sites[site].field])), words_.size());
    counts_.resize(words_.size());
    spelled_.resize(words_.size());
    if (added) spelled_.back() = place->first;
    return place->second;
  }

  uint32_t number_of(Int value) {
    if (value >= values_.low && value - values_.low < dense_)
      return static_cast<uint32_t>(value - values_.low);
    const uint32_t number = dense_ + numbers_(value);
    if (number == counts_.size()) counts_.push_back(0);
    return number;
  }

  Int value_of(uint32_t number) const {
    return number < dense_ ? values_.low + number : numbers_.label(number - dense_);
  }

  void change(uint32_t number, int by) {
    const Int lower = by > 0 ? counts_[number]++ : --counts_[number];
    seen_ += lower == 0 ? by : 0;
    owed_ += by * (lower == 0 ? times_.low - 1 : lower < times_.low ? -1 : 0);
    spare_ += by * (lower == 0 ? times_.high - 1 : -1);
    if (left_ >= 0) left_ -= by;
  }

  /// Whether a value that has come so often may come again, and leave the rest able to fit.
  bool may_add(Int times) const {
    if (times >= times_.high) return false;
    if (left_ < 0) return true;
    const Int left = left_ - 1;
    const Int owed = owed_ + (times == 0 ? times_.low - 1 : times < times_.low ? -1 : 0);
    const Int unseen = size_ - seen_ - (times == 0 ? 1 : 0);
    if (left < owed) return false;
    const Int fresh = std::min(unseen, times_.low == 1 ? left - owed : floor_divide(left - owed, times_.low));
    return (!every_ || fresh == unseen) &&
           left <= spare_ + (times == 0 ? times_.high - 1 : -1) + fresh * times_.high;
  }

  void list(uint32_t number) {
    if (counts_[number] < times_.low) short_.push_back(number);
    open_.push_back(number);
  }

  /// A value that has come, but fewer times than that. Entries that are out of date go as they are met.
  std::optional<uint32_t> listed(Walk& walk, std::vector<uint32_t>& numbers, Int fewer_than) {
    while (!numbers.empty()) {
      uint32_t& number = walk.fresh ? walk.random.pick(numbers) : numbers.back();
      if (counts_[number] > 0 && counts_[number] < fewer_than) return number;
      number = numbers.back();
      numbers.pop_back();
    }
    return {};
  }

  Int next_unseen(const Range& range) {
    for (const Int value : listed_) {
      if (counts_[number_of(value)] == 0) return value;
    }
    while (unseen_from_ <= values_.high && counts_[number_of(unseen_from_)] > 0) ++unseen_from_;
    return std::max(unseen_from_, range.low);
  }

  bool choose(Walk& walk, const Range& range, Int& value) {
    constexpr int kRandomTries = 4;
    const auto takes = [&](Int candidate) {
      value = candidate;
      return range.contains(candidate) && may_add(counts_[number_of(candidate)]);
    };
    const auto takes_listed = [&](std::vector<uint32_t>& numbers, Int fewer_than) {
      const auto number = listed(walk, numbers, fewer_than);
      return number && takes(value_of(*number));
    };
    const auto takes_unseen = [&] {
      if (seen_ >= size_ || !may_add(0)) return false;
      for (int tries = 0; walk.fresh && listed_.empty() && tries < kRandomTries; ++tries) {
        if (takes(walk.random.within(range)) && counts_[number_of(value)] == 0) return true;
      }
      return takes(next_unseen(range));
    };
    const bool new_first = walk.fresh ? walk.random.one_in(2) : owed_ == 0;
    return (new_first && takes_unseen()) || takes_listed(short_, times_.low) ||
           takes_listed(open_, times_.high) || takes_unseen();
  }

  Scope scope_;
  Range times_;  ///< that a value may come, if it comes
  bool every_ = false;
  bool is_text_ = false;
  Range values_;
  std::set<Int> listed_;
  Int size_ = 0;        ///< how many values there are
  uint32_t dense_ = 0;  ///< so many of the least values are numbered by their place, which spares a look-up
  VertexNumbers numbers_;
  std::map<std::string, uint32_t> words_;
  std::vector<std::string> spelled_;
  std::vector<uint32_t> counts_;
  std::vector<uint32_t> short_;
  std::vector<uint32_t> open_;
  Int left_ = -1;  ///< values still to come, or -1 if that is not known
  Int seen_ = 0;
  Int owed_ = 0;   ///< further times that the values so far must come
  Int spare_ = 0;  ///< and that they may
  Int unseen_from_ = 0;
  bool paced_ = false;
};

class TallyBinder {
 public:
  TallyBinder(Binder& binder, const Placement& placement)
      : binder_(binder),
        spec_(binder.spec),
        pool_(spec_.expressions),
        placement_(placement),
        condition_(placement.condition) {}

  void bind() {
    const Term& term = condition_.terms[0];
    const bool onto = condition_.word == "onto";
    if (!onto && (condition_.relation == "!=" || term.operands.size() != (term.word == "degree" ? 2 : 1)))
      throw SpecError(condition_.at, "this cannot be said",
                      "Write multiplicity(a) <= 10, or degree(u, v) <= 3; or use >= or ==.");
    if (onto) {
      of_field(term);
    } else {
      term.word == "degree" ? of_edges(term) : of_field(term.operands[0]);
    }
    onto ? require_all() : limit();
    binder_.note(placement_, binder_.name_of(scope_));
  }

 private:
  TallyRule& rule() { return binder_.rule<TallyRule>(rule_); }
  int node() const { return scope_.repeat == kNone ? placement_.line : scope_.repeat; }

  void find_rule(const Term& subject, int last, int per_value) {
    std::string name = subject.is_tally() ? "degree" : "tally";
    for (const Term& part : subject.is_tally() ? subject.operands : std::vector{subject})
      name += " " + part.at.text();
    rule_ = binder_.shared_rule(placement_, scope_, name, TallyRule(scope_));
    const int count = binder_.count_of(scope_, last);
    rule().count =
        count == kNone || per_value == 1 ? count : pool_.make(Op::multiply, pool_.constant(per_value), count);
  }

  /// Each condition on the same values shares their sites. The upper limit is the one that they can break.
  bool add_site(int value, int field, int hooked) {
    std::vector<Hook>& hooks = spec_.fields[hooked].checks.hooks;
    for (Hook& hook : hooks) {
      if (hook.rule != rule_ || rule().sites[hook.site].value != value) continue;
      if (!condition_.relation.empty() && condition_.relation[0] != '>') hook.origin = placement_.origin;
      return false;
    }
    rule().sites.push_back({value, field});
    hooks.push_back({rule_, static_cast<int>(rule().sites.size()) - 1, placement_.origin});
    spec_.fields[hooked].guides.push_back(hooks.back());
    return true;
  }

  void of_field(const Term& name) {
    const int field = binder_.field(name, placement_.line);
    scope_ = binder_.scope(placement_, {field}, false);
    find_rule(name, field, 1);
    add_site(pool_.slot(field), field, field);
    fields_ = {field};
  }

  void of_edges(const Term& call) {
    const Ends ends = Ends::bind(binder_, placement_, call);
    scope_ = ends.scope;
    find_rule(call, ends.last, 2);
    const int moving = ends.moving(spec_);
    bool added = false;
    for (const int end : {1 - moving, moving}) {
      const int field = ends.fields[end];
      const bool own_turn = field == ends.last || (field != kNone && !spec_.fields[ends.last].is_array() &&
                                                   spec_.fields[field].node == placement_.line);
      added |= add_site(ends.expressions[end], own_turn ? field : kNone, own_turn ? field : ends.last);
    }
    if (added) rule().edges.push_back(ends);
    if (ends.are_fields()) fields_ = {ends.fields[0], ends.fields[1]};
  }

  /// How many values the bounds allow, as an expression; or kNone. Unless it is `exact`, it may be too many.
  int size(bool exact) {
    if (fields_.empty() || binder_.narrowing || spec_.fields[fields_[0]].is_string() ||
        !spec_.fields[fields_[0]].choices.empty())
      return kNone;
    const auto bounds = [&](int field) {
      return std::pair(steady_bound(binder_, field, scope_, true),
                       steady_bound(binder_, field, scope_, false));
    };
    const auto [low, high] = bounds(fields_[0]);
    const auto [other_low, other_high] = bounds(fields_.back());
    if (std::min({low, high, other_low, other_high}) == kNone ||
        (exact && (low != other_low || high != other_high)))
      return kNone;
    const auto outer = [&](Op op, int a, int b) {
      return a == b ? a : binder_.make(op, a, b, condition_.at);
    };
    return pool_.make(
        Op::add,
        pool_.make(Op::subtract, outer(Op::maximum, high, other_high), outer(Op::minimum, low, other_low)),
        pool_.constant(1));
  }

  /// What the number of values says of the earlier fields, if each must come at least, or at most, so often.
  void imply_count(int times, bool at_least) {
    const int values = size(at_least);
    if (values == kNone || rule().count == kNone) return;
    const int room = pool_.make(Op::multiply, times, values);
    imply_bound(spec_,
                pool_.linear(at_least ? pool_.make(Op::subtract, rule().count, room)
                                      : pool_.make(Op::subtract, room, rule().count)),
                node(), placement_.origin);
  }

  void require_all() {
    if (spec_.fields[fields_[0]].type != &kInteger)
      throw SpecError(condition_.at, "onto is for integers",
                      "For a letter that must occur, write count(s, \"a\") >= 1.");
    rule().onto = placement_.origin;
    imply_count(pool_.constant(1), true);
  }

  void limit() {
    int bound = binder_.integer(condition_.terms[1], node());
    if (binder_.last_field(bound) >=
        (scope_.repeat == kNone ? scope_.field : spec_.nodes[scope_.repeat].first_field))
      throw SpecError(condition_.terms[1].at, "this bound must be known before the values",
                      "Compare with earlier fields only.");
    const std::string& relation = condition_.relation;
    if (relation.size() == 1)
      bound = binder_.make(Op::add, bound, pool_.constant(relation == "<" ? -1 : 1), condition_.at);
    for (const bool lower : {true, false}) {
      if (relation[0] == (lower ? '<' : '>')) continue;
      rule().limits.push_back({lower, bound, placement_.origin});
      if (!lower || !rule().edges.empty()) imply_count(bound, lower);
    }
    if (relation == "==" && rule().count != kNone && rule().edges.empty())
      imply_multiple(binder_, rule().count, bound, node(), placement_.origin);
  }

  Binder& binder_;
  Spec& spec_;
  Expressions& pool_;
  const Placement& placement_;
  const Condition& condition_;
  Scope scope_;
  int rule_ = kNone;
  std::vector<int> fields_;
};

}  // namespace

void bind_tally(Binder& binder, const Placement& placement) { TallyBinder(binder, placement).bind(); }

}  // namespace lockstep::spec
