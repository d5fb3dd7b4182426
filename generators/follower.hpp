#pragma once

#include "generators/profile.hpp"
#include "spec/builder.hpp"

namespace lockstep::generators {

/// Puts 0 .. size - 1 in an order. The natural one is left empty.
void arrange(std::vector<uint32_t>& items, uint64_t size, NodePattern::Order order, Random& random);

/// The Chooser that follows a profile. It keeps references to the spec and the roles.
class Follower : public spec::Chooser {
 public:
  Follower(const spec::Spec& spec, const Roles& roles);

  /// The profile must outlive the building.
  void follow(const Profile& profile);

  void enter(spec::Walk& walk, const spec::Node& repeat) override;
  void open(spec::Walk& walk, const spec::Node& line, int attempt) override;
  size_t operation(spec::Walk& walk, const spec::Node& repeat) override;
  Int value(spec::Walk& walk, const spec::Field& field, const spec::Offer& offer, int attempt) override;
  size_t pick(spec::Walk& walk, const spec::Field& field, size_t count) override;
  void text(spec::Walk& walk, const spec::Field& field, char* out, size_t length, int attempt) override;
  spec::Points figure(spec::Walk& walk, const spec::Node& line, spec::Figure kind, const spec::Box& box,
                      size_t count) override;

 private:
  struct LineState {
    uint64_t rows = 0;  ///< made since its repeat began
    uint64_t expected = 1;
    int figure = 0;
    uint64_t seed = 0;  ///< of the figure
    bool graph_ready = false;
    Range vertices;
    uint64_t used = 0;  ///< vertices that the shape uses
    uint64_t gap = 0;   ///< between the ends of the last edge
    std::vector<uint32_t> labels;
    std::vector<uint32_t> order;
    bool wants_skeleton = false;  ///< some field's values follow its tree
    std::optional<Skeleton> skeleton;
    uint64_t skeleton_row = 0;  ///< of the line that counts the vertices
    uint64_t child = 0;         ///< the rank of the last edge's lower end
  };

  /// How the profile fills one field.
  struct Way {
    Int (*draw)(const Draw&) = nullptr;
    Edge (*tree)(const Draw&) = nullptr;  ///< if it is a parent in a tree
    int follows = 0;                      ///< the field whose last value is Draw::previous
    uint32_t noise = 0;
    Int (*later)(const Draw&) = nullptr;  ///< for the second half, if that differs
    Basis basis = Basis::position;
    bool deals = false;     ///< its values are uniform, and distinct along its array
    bool is_plain = false;  ///< `draw` gets all that is on offer, and has the last word
  };

  Draw draw(spec::Walk& walk, const spec::Field& field, const Range& range);
  Range window(spec::Walk& walk, const spec::Field& field, const spec::Offer& offer) const;
  Range fair_part(spec::Walk& walk, const spec::Field& field, Range range) const;
  Range within_reach(const spec::Field& field, Range range, Int at_least = 0) const;
  std::optional<Int> deal(const Draw& d);
  Int parent(spec::Walk& walk, const spec::Field& field, const Draw& d);
  Int stepped(spec::Walk& walk, const spec::Field& field, const spec::Offer& offer, int attempt);
  Int any_value(spec::Walk& walk, const spec::Field& field, const spec::Offer& offer, int attempt);
  Int choose(spec::Walk& walk, const spec::Field& field, const spec::Offer& offer, int attempt);
  // In structure.cpp.
  const Skeleton& skeleton(spec::Walk& walk, const spec::Node& line, uint64_t size);
  std::optional<Key> key(spec::Walk& walk, const spec::Field& field, const Draw& d);
  Int structured(spec::Walk& walk, const spec::Field& field, Draw d);
  void plan_span(spec::Walk& walk, const spec::Node& line);

  void prepare_graph(spec::Walk& walk, const spec::Node& line, const spec::EdgeFields& edge);
  void plan_edge(spec::Walk& walk, const spec::Node& line, const spec::EdgeFields& edge);
  void plan_point(spec::Walk& walk, const spec::Node& line, const spec::EdgeFields& point);
  void plan_echo(spec::Walk& walk, const spec::Node& line);

  const spec::Spec& spec_;
  const Roles& roles_;
  const Profile* profile_ = nullptr;
  std::vector<LineState> lines_;
  std::vector<Int> planned_;   ///< per field: a value that the row's edge or echo calls for
  std::vector<Int> echoed_;    ///< per field: the cell that an echo copies
  std::vector<Int> previous_;  ///< per field
  std::vector<Way> ways_;
  std::vector<uint32_t> deck_;
  std::array<Int, 16> recent_{};
  size_t seen_ = 0;
};

}  // namespace lockstep::generators
