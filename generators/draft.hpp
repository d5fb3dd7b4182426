// Rough edits. They keep a draft's cells and spans in order, and leave validity to repair.
#pragma once

#include <span>
#include <vector>

#include "generators/roles.hpp"
#include "spec/builder.hpp"

namespace lockstep::generators {

using spec::Case;

/// One pass through a repeat: where each of its rounds starts, and then where the last one ends.
struct Run {
  int repeat = kNone;
  std::vector<size_t> starts;

  size_t rounds() const { return starts.size() - 1; }
};

/// A valid case's runs, outer before inner.
std::vector<Run> runs_of(const spec::Spec& spec, const Case& input);

/// Where one value stands.
struct Spot {
  int field = kNone;
  uint32_t row = 0;
  uint32_t index = 0;  ///< in Case::elements, for an array's element; else in Case::cells
  bool element = false;

  Int& in(Case& input) const { return (element ? input.elements : input.cells)[index]; }
  Int in(const Case& input) const { return (element ? input.elements : input.cells)[index]; }
};

/// The numbers, or the strings, in reading order.
std::vector<Spot> numbers_of(const spec::Spec& spec, const Case& input);
std::vector<Spot> strings_of(const spec::Spec& spec, const Case& input);
/// The cells that hold whole arrays.
std::vector<Spot> arrays_of(const spec::Spec& spec, const Case& input);

/// The sum of the sizes and dimensions.
Int dimensions_of(const spec::Spec& spec, const Roles& roles, const Case& input);

std::span<Int> elements_at(Case& draft, Int cell);
void erase_rounds(Case& draft, const Run& run, size_t first, size_t count);
/// Inserts copies of rows, which may come from the draft itself.
void copy_rows(const spec::Spec& spec, const Case& source, size_t first, size_t last, Case& draft, size_t at);
/// Inserts a round whose values repair will choose.
void insert_blank_round(const spec::Spec& spec, Case& draft, const Run& run, size_t round, size_t operation);
/// Turns an operation's row into another operation's, keeping values by name, or else by family.
void change_operation(const spec::Spec& spec, const Roles& roles, Case& draft, size_t row, int operation);
/// Replaces `count` elements, from `first`, of the array in a cell.
void splice_array(Case& draft, size_t cell, size_t first, size_t count,
                  const std::vector<Int>& replacement = {});
/// The same for a string's characters. Returns the new string's cell.
Int splice_text(Case& draft, Int text, size_t first, size_t count, std::string_view replacement = {});

}  // namespace lockstep::generators
