// The layout from format blocks: the first shows the input, and those after it a test or the kinds of query.
#include "draft/layout/format.hpp"

#include <algorithm>

#include "draft/reading.hpp"

namespace lockstep::draft {
namespace {

using Rows = std::vector<Cells>;

bool has_same_names(const Cells& a, const Cells& b) {
  const auto names = [](const Cells& cells) {
    Strings all;
    for (const Cell& cell : cells) {
      if (all.empty() || all.back() != cell.symbol.base) all.push_back(cell.symbol.base);
    }
    return all;
  };
  return !a.empty() && names(a) == names(b);
}

/// Rows that differ only in their number: `period` of them make a round.
struct Run {
  size_t period = 0;
  size_t end = 0;
  bool has_dots = false;
};

Run run_at(const Rows& rows, size_t at) {
  constexpr size_t kLongestRound = 4;
  constexpr size_t kFewestSpelledOut = 4;
  for (size_t period = 1; period <= kLongestRound; ++period) {
    Run run{period, at + period};
    size_t rounds = 1;
    for (size_t next = run.end; next + period <= rows.size();) {
      if (rows[next].empty()) {
        ++next;
        continue;
      }
      if (!std::equal(&rows[at], &rows[at] + period, &rows[next], has_same_names)) break;
      run.has_dots |= next > run.end;
      run.end = next += period;
      ++rounds;
    }
    const bool is_table = rounds > 2 && rows[at].size() == 1 && !rows[at][0].last.empty();
    if (run.has_dots || rounds > kFewestSpelledOut || is_table) return run;
  }
  return {};
}

class FormatReader {
 public:
  explicit FormatReader(const Statement& statement) : statement_(statement) {}

  std::optional<Reading> read() {
    for (size_t id = 0; id < statement_.sentences.size(); ++id) {
      const Sentence& sentence = statement_.sentences[id];
      if (sentence.section != Section::input) continue;
      if (!sentence.is_block()) {
        reading_.clauses.push_back({Clause::Kind::claim, sentence.text, static_cast<int>(id)});
        continue;
      }
      Rows& rows = blocks_.emplace_back();
      for (const std::string& line : sentence.lines) {
        auto cells = cells_of_line(line);
        if (!cells) return std::nullopt;
        rows.push_back(std::move(*cells));
      }
    }
    if (blocks_.empty() || !add_rows(blocks_[next_block_++], kNone, false) || layout_.items.empty())
      return std::nullopt;
    if (next_block_ < blocks_.size() && !add_later_blocks()) return std::nullopt;
    return std::move(reading_);
  }

 private:
  bool add_rows(const Rows& rows, int parent, bool is_round) {
    for (size_t at = 0; at < rows.size();) {
      if (rows[at].empty()) return false;
      if (const Run run = run_at(rows, at); run.period > 0) {
        if (!add_run(rows, at, run, parent)) return false;
        at = run.end;
        continue;
      }
      layout_.add_line(parent);
      const auto& indices = rows[at][0].symbol.indices;
      if (!add_cells(layout_, rows[at], is_round && indices.size() == 1 && has("^[ijq]$", indices[0])))
        return false;
      ++at;
    }
    return true;
  }

  bool add_run(const Rows& rows, size_t at, const Run& run, int parent) {
    const Cells& head = rows[at];
    const Cells& tail = rows[run.end - run.period];
    const Strings& from = head[0].symbol.indices;
    const Strings& to = tail[0].symbol.indices;
    if (from.empty() || to.empty()) return false;
    const auto span = span_of(layout_, parent, from[0], to[0]);
    if (!span ||
        (from.size() > 1 && from[1] != to.back() && head[0].last == tail[0].last && !head[0].last.empty()))
      return false;
    const int repeat = layout_.add_repeat(parent, *span);
    const std::string& name = head[0].symbol.base;
    if (run.period == 1 && head.size() == 1 && head[0].last.empty() &&
        (name.size() > 3 || has_operations_next())) {
      layout_.nodes[repeat].is_tests = has("(?i)case|test", name);
      if (next_block_ < blocks_.size()) return add_rounds(repeat);
      if (add_operations_of_legend(repeat)) return true;
    }
    for (size_t row = at; row < at + run.period; ++row) {
      layout_.add_line(repeat);
      if (!add_row(rows[row], rows[row + run.end - run.period - at], span->count)) return false;
    }
    return true;
  }

  /// A row whose array is longer or shorter in the last round than in the first is a triangle's.
  bool add_row(Cells first, const Cells& last, const std::string& rounds) {
    if (first.size() == 2 && first[1].last.empty() && last.size() == 1 && !last[0].last.empty()) return false;
    const bool grows = first.size() == 1 && first[0].last.empty() && !last[0].last.empty();
    if (grows) first[0] = {last[0].symbol, "", "1", "1"};
    if (!add_cells(layout_, first, true)) return false;
    Item& array = layout_.items.back();
    if (array.span.empty()) return true;
    const Cell& end = last.back();
    const auto other =
        end.last.empty() ? Span{"1"} : span_of(layout_, layout_.nodes.back().parent, end.first, end.last);
    if (other && other->count == array.span.count) return true;
    if (!other || rounds.empty()) return false;
    array.span = {
        concat(array.span.count, is_integer(array.span.count) && !is_integer(other->count) ? " + @" : " - @"),
        "", ""};
    return true;
  }

  bool has_operations_next() const {
    return next_block_ < blocks_.size() && !blocks_[next_block_][0].empty() &&
           !blocks_[next_block_][0][0].literal.empty();
  }

  bool add_rounds(int repeat) {
    if (!has_operations_next()) return add_rows(blocks_[next_block_++], repeat, true);
    while (has_operations_next()) {
      for (const Cells& row : blocks_[next_block_++]) {
        if (!add_operation(layout_, repeat, row)) return false;
      }
    }
    return true;
  }

  bool add_operations_of_legend(int repeat) {
    for (const Sentence& sentence : statement_.sentences) {
      const auto form = sentence.depth > 0 && sentence.section != Section::constraints
                            ? operation_in(sentence.text)
                            : std::nullopt;
      if (form && !add_operation(layout_, repeat, form->first)) return false;
    }
    return !layout_.children(repeat).empty();
  }

  /// "Then T test cases follow, each in this format", after a block that shows only T.
  bool add_later_blocks() {
    for (const Clause& clause : reading_.clauses) {
      const Match found = search(R"(<f> (<TEST>s|<QUERY>|lines)\b)", clause.text);
      const auto span = found ? span_of(layout_, kNone, "1", found[1]) : std::nullopt;
      if (!span) continue;
      const int repeat = layout_.add_repeat(kNone, *span);
      layout_.nodes[repeat].is_tests = has("<TEST>", found[2]);
      return add_rounds(repeat) && next_block_ == blocks_.size();
    }
    return false;
  }

  const Statement& statement_;
  Reading reading_;
  Layout& layout_ = reading_.layout;
  std::vector<Rows> blocks_;
  size_t next_block_ = 0;
};

}  // namespace

std::optional<Reading> read_format_blocks(const Statement& statement) {
  return FormatReader(statement).read();
}

}  // namespace lockstep::draft
