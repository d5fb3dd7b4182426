#include "draft/markup/blocks.hpp"
namespace lockstep::draft {
Blocks read_plain(std::string_view text) { return read_markdown(text); }
Blocks read_latex(std::string_view text) { return read_markdown(text); }
std::string mark_formulas(std::string_view line) { return std::string(line); }
}
