// Fields that a comparison with `previous` keeps rising or falling, as l and r do under
// previous(r) < l <= r. An early value could take all the room of the later ones.
#pragma once

#include "spec/walk.hpp"

namespace lockstep::generators {

struct Chain {
  bool falling = false;
  int source = spec::kNone;  ///< the field whose previous value is passed
  spec::Int gap = 0;         ///< by at least this
  bool leads = false;        ///< the source is read before the field that is compared with it
  int links = 1;             ///< how many fields of a row move the chain on
};

/// Per field.
std::vector<std::optional<Chain>> chains_of(const spec::Spec& spec);

/// The part of a range that leaves the later rows, or elements, their least steps; if the field `shares`,
/// steps as large as its own. It is never empty.
spec::Range leave_room(const spec::Walk& walk, const Chain& chain, const spec::Field& field,
                       spec::Range range, bool shares);

}  // namespace lockstep::generators
