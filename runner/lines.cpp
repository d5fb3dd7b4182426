// Reads the coverage build's disassembly, in which each block begins with a call to the counting hook.
#include "runner/lines.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "runner/recipe.hpp"

namespace lockstep::runner {
namespace {

constexpr std::string_view kHook = "<__sanitizer_cov_trace_pc>";

template <class Number>
Number leading_number(std::string_view text, int base) {
  Number value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value, base);
  return value;
}

std::string objdump(const Words& args) {
  const std::optional<std::string> tool = find_executable("objdump");
  if (!tool) throw std::runtime_error("listing the lines that never ran needs objdump (binutils)");
  ToolRunner::Result result = ToolRunner().run(Words{*tool} + args);
  if (!result.ok) throw std::runtime_error("objdump failed: " + result.output.substr(0, 500));
  return std::move(result.output);
}

// Only the user's code has line numbers; disassembling the libraries too would take seconds.
std::pair<std::uint64_t, std::uint64_t> code_range(const std::string& executable, const std::string& name) {
  std::uint64_t first = UINT64_MAX;
  std::uint64_t last = 0;
  const std::string table = objdump({"--wide", "--dwarf=decodedline", executable});
  for (const std::string_view row : split_lines(table)) {
    const std::size_t at = row.rfind(" 0x");
    if (at == std::string_view::npos || row.find(name + " ") == std::string_view::npos) continue;
    const auto address = leading_number<std::uint64_t>(row.substr(at + 3), 16);
    if (address < 0x10000) continue;  // code that the linker discarded
    first = std::min(first, address);
    last = std::max(last, address);
  }
  return {first, last + 64};
}

// Instructions are in layout order, not in order of flow, so only those between a hook and the next
// jump surely belong to its block. A line never ran if it has such an instruction in a block that
// never ran, and none after a hook that did.
class LineTally {
 public:
  LineTally(std::string path, std::span<const std::uint32_t> edges)
      : path_(std::move(path)), hit_(edges.begin(), edges.end()) {}

  void read(std::string_view row) {
    if (row.starts_with(' ') && row.find(":\t") != std::string_view::npos) return read_instruction(row);
    if (row.ends_with(">:")) {  // a function begins
      block_ = Block::unknown;
      after_hook_ = false;
      return;
    }
    // "path:line" holds until the next one. "inlined by path:line (caller)" rows precede each instruction.
    const bool is_caller = row.starts_with("inlined by ");
    const std::size_t at = row.find(path_);
    const int line =
        at == std::string_view::npos ? 0 : leading_number<int>(row.substr(at + path_.size()), 10);
    if (is_caller) {
      if (line != 0) callers_.push_back(line);
    } else if (!row.ends_with(':')) {
      line_ = line;
    }
  }

  std::vector<int> never_run() const {
    std::vector<int> lines;
    std::set_difference(dead_.begin(), dead_.end(), alive_.begin(), alive_.end(), std::back_inserter(lines));
    return lines;
  }

 private:
  enum class Block { unknown, ran, never_ran };

  void read_instruction(std::string_view row) {
    const auto address = leading_number<std::uint64_t>(row.substr(row.find_first_not_of(' ')), 16);
    const std::string_view text = row.substr(row.find(":\t") + 2);
    if (line_ != 0) callers_.push_back(line_);
    if (std::exchange(after_hook_, false)) {
      block_ = hit_.contains(protocol::Counters::slot_of(address)) ? Block::ran : Block::never_ran;
      mark(hook_lines_);
    }
    const bool jumps =
        text.starts_with('j') || text.starts_with("ret") || text.starts_with("b.") || text.starts_with("b\t");
    if (text.ends_with(kHook) && !jumps) {
      after_hook_ = true;
      hook_lines_ = callers_;
    } else if (text.find("nop") == std::string_view::npos && !text.starts_with("xchg")) {  // not padding
      mark(callers_);
      if (jumps && block_ == Block::never_ran) block_ = Block::unknown;
    }
    callers_.clear();
  }

  void mark(const std::vector<int>& lines) {
    if (block_ != Block::unknown) (block_ == Block::ran ? alive_ : dead_).insert(lines.begin(), lines.end());
  }

  std::string path_;
  std::set<std::uint32_t> hit_;
  Block block_ = Block::unknown;
  bool after_hook_ = false;
  int line_ = 0;
  std::vector<int> callers_;
  std::vector<int> hook_lines_;
  std::set<int> alive_;
  std::set<int> dead_;
};

}  // namespace

std::vector<SourceLine> lines_never_run(const Program& program, std::span<const std::uint32_t> edges) {
  const Recipe& recipe = program.recipe();
  if (!recipe.language || !program.supports(Variant::coverage)) return {};
  Fd pin;
  const std::string executable = recipe.artifact(Variant::coverage, pin).command[0];
  const std::string name = file_name(recipe.source.path);
  const auto [first, last] = code_range(executable, name);
  if (first > last) return {};
  const std::string listing =
      objdump({"-d", "-l", "--inlines", "--no-show-raw-insn", "--start-address=" + std::to_string(first),
               "--stop-address=" + std::to_string(last), executable});
  LineTally tally("/" + name + ":", edges);
  for (const std::string_view row : split_lines(listing)) tally.read(row);

  const std::vector<std::string_view> text = split_lines(recipe.source.text);
  std::vector<SourceLine> lines;
  for (const int number : tally.never_run()) {
    if (static_cast<std::size_t>(number) > text.size()) continue;
    // A lone brace stands for destructors and other code that the user did not write.
    const std::string_view line = text[number - 1];
    if (line.find_first_not_of(" \t{};") != std::string_view::npos)
      lines.push_back({number, std::string(line)});
  }
  return lines;
}

}  // namespace lockstep::runner
