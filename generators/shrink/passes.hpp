// The passes, and the two searches that they share. shrinker.cpp holds their table.
#pragma once

#include "generators/shrink/shrinker.hpp"

namespace lockstep::generators {

void isolate_rounds(Shrinker& s);
void drop_rounds(Shrinker& s);
void drop_letters(Shrinker& s);
void drop_positions(Shrinker& s);
void merge_rounds(Shrinker& s);
void absorb_rounds(Shrinker& s);
void change_operations(Shrinker& s);
void swap_rounds(Shrinker& s);
void replace_rounds(Shrinker& s);

void condense_arrays(Shrinker& s);
void condense_rounds(Shrinker& s);
void drop_mirrored(Shrinker& s);
void drop_matched(Shrinker& s);
void drop_repeats(Shrinker& s);

void take_roots(Shrinker& s);
void simplify_families(Shrinker& s);
void lower_dimensions(Shrinker& s);
void round_reals(Shrinker& s);
void lower_keys(Shrinker& s);
void lower_values(Shrinker& s);
void shift_values(Shrinker& s);
void trade_values(Shrinker& s);
void rename_keys(Shrinker& s);
void lower_letters(Shrinker& s);
void edit_objects(Shrinker& s);

/// Offers ever smaller stretches of a sequence for deletion, from its end, so that the attempts grow
/// with the logarithm of what is irrelevant.
void delete_stretches(const Shrinker& s, const std::function<size_t()>& size,
                      const std::function<bool(size_t first, size_t count)>& attempt);

/// Looks for the least distance, below `now`, that `attempt` accepts.
void lower_distance(Int now, const std::function<bool(Int)>& attempt);

/// Goes on, as far as it can, in the direction that the values have moved since an earlier case.
bool extrapolate(Shrinker& s, const Case& earlier);

}  // namespace lockstep::generators
