// Any bytes as a statement, in each format: they are refused with a runtime_error, or the draft is a spec
// that accepts its samples and is marked wherever it is incomplete.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "draft/draft.hpp"
#include "draft/settle.hpp"

namespace lockstep::draft {
namespace {

void check_draft(const Request& request) {
  Draft draft;
  try {
    draft = make(request);
  } catch (const std::runtime_error&) {
    return;
  }
  const bool is_marked = has("# (?:TODO|GUESS) ", draft.spec);
  if (!accepts(draft.spec, draft.samples) || is_marked == draft.complete()) std::abort();
}

}  // namespace
}  // namespace lockstep::draft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(data, data + size);
  // With no extension, the format is told by the look of the text.
  constexpr const char* kNames[] = {"-", "-", "-", "-", "a.md", "a.html", "a.tex"};
  const size_t way = size % (std::size(kNames) + 1);
  if (way < std::size(kNames)) {
    lockstep::draft::check_draft({.name = kNames[way], .statement = text});
  } else {
    lockstep::draft::check_draft({.samples = {{"sample", text, {}}}});
  }
  return 0;
}
