// The one routine that makes cases valid. Generators, mutators, shrinkers and the enumerator hand it a
// rough draft, or none, and a Chooser for whatever is missing.
#pragma once

#include "spec/geometry.hpp"
#include "spec/limits.hpp"
#include "spec/walk.hpp"

namespace lockstep::spec {

/// In a draft, Row::first_cell of a row whose values are all to be chosen.
constexpr uint32_t kBlankRow = UINT32_MAX;

/// Suggests values. It need not know any condition: the builder clamps, mends or asks again. As it
/// stands, it suggests the simplest value first, and random ones on later attempts.
class Chooser {
 public:
  virtual ~Chooser() = default;

  virtual void enter(Walk& /*walk*/, const Node& /*repeat*/) {}
  /// Before a row is made up.
  virtual void open(Walk& /*walk*/, const Node& /*line*/, int /*attempt*/) {}
  /// A position in Node::operations.
  virtual size_t operation(Walk& /*walk*/, const Node& /*repeat*/) { return 0; }
  /// A number, or a string's length.
  virtual Int value(Walk& walk, const Field& field, const Offer& offer, int attempt);
  /// A position in a field's list of words or values.
  virtual size_t pick(Walk& /*walk*/, const Field& /*field*/, size_t /*count*/) { return 0; }
  virtual void text(Walk& walk, const Field& field, char* out, size_t length, int attempt);
  /// Points in a box, roughly of a kind, for a rule to make an object of. It may give none.
  virtual std::vector<Point> figure(Walk& /*walk*/, const Node& /*line*/, Figure /*kind*/, const Box& /*box*/,
                                    size_t /*count*/) {
    return {};
  }
};

/// Which side gives way when a draft's header disagrees with its rows and elements.
enum class Sizes { recount, from_header };

/// Sets the fields that give counts and lengths to what the draft holds.
void recount(Walk& walk, Case& draft);

/// Reusable, and quicker when reused. It keeps a reference to the spec.
class Builder {
 public:
  /// With Mode::enumerate nothing is mended or retried: a case is exactly the chooser's values, or fails.
  explicit Builder(const Spec& spec, Walk::Mode mode = Walk::Mode::build);

  /// Makes a draft valid, in place, and leaves a valid one as it is. On false, the draft is spoilt. A blind
  /// one is refused, unless the spec is vouched for.
  bool repair(Case& draft, Sizes sizes, Chooser& chooser, uint64_t seed);
  bool repair(Case& draft, Sizes sizes = Sizes::recount);
  /// Makes up a whole case.
  bool build(Case& out, Chooser& chooser, uint64_t seed);

  /// After a failure: the condition that failed most often, in Spec::origins; kNone if it was a size.
  int culprit() const;
  /// After a failure: whether the case would have passed max_items.
  bool too_large() const { return too_large_; }
  const Spec& spec() const { return spec_; }

  /// Larger cases fail quickly. Counts lines, values and characters.
  size_t max_items = kMaxCaseItems;
  /// If set, is told of each value as it is placed, with what its bounds allowed.
  std::function<void(const Field&, const Range&, Int)> observer;

 private:
  struct Mark {
    size_t rows, cells, elements, characters, journal;
  };

  bool pass(const Case& draft, bool pads);
  bool block(const Node& parent);
  bool repeat(const Node& node);
  bool rounds(const Node& node, const Sketch& sketch, Int count);
  Sketch construct(const Node& repeat);
  bool is_told_apart(const Node& repeat, size_t first_row);
  bool fresh_round(const Node& repeat);
  bool plain_row(const Node& line);
  bool round(const Node& repeat, int operation);
  bool line(const Node& node, bool droppable);
  bool row(const Node& node, const Int* draft, int attempt);
  bool array(const Field& field, Int draft, int attempt);
  bool place(const Field& field, Int draft, int attempt);
  bool settle(const Field& field, Int draft, int attempt);
  bool offer(const Field& field, Offer& offer);
  bool guide(const Field& field, const Range& range);
  bool place_in_pieces(const Field& field, Offer& offer, Int value, int attempt);
  bool place_number(const Field& field, const Offer& offer, Int value, int attempt);
  bool place_listed(const Field& field, const Range& range, Int value);
  bool search(const Field& field, const Range& range, Int value);
  bool place_text(const Field& field, const Offer& offer, Int draft, int attempt);
  bool place_word(const Field& field, const Range& range, std::string_view wanted);
  bool accepts(const Field& field, Int value);
  bool extent(const Extent& extent, Int& count);
  bool has_room(Int items);
  bool exact() const { return walk_.mode == Walk::Mode::enumerate; }
  int draft_node() const {
    return at_ < draft_->rows.size() ? static_cast<int>(draft_->rows[at_].node) : kNone;
  }
  size_t size() const { return out_.items() + out_.characters.size(); }
  Mark mark() const;
  /// Returns false once so much has been thrown away that it is time to give up.
  bool roll_back(const Mark& mark);

  const Spec& spec_;
  Walk walk_;
  Chooser* chooser_ = nullptr;
  const Case* draft_ = nullptr;
  size_t at_ = 0;  ///< the next row of the draft
  Case out_;
  std::unique_ptr<Builder> visible_;
  std::string printed_;
  bool pads_ = false;   ///< rows that are dropped are replaced, as the header will not change again
  bool short_ = false;  ///< some count is not met, so another pass must recount
  int blamed_ = kNone;
  int first_attempt_ = 0;  ///< of the next line: a round that looked like the end must be made differently
  bool futile_ = false;    ///< another attempt at this row would fail alike
  bool sweeping_ = false;
  bool too_large_ = false;
  size_t wasted_ = 0;
  std::vector<size_t> failures_;
  std::vector<char>
      plain_;  ///< per node: a line that is a whole round, of numbers with bounds and nothing else
};

}  // namespace lockstep::spec
