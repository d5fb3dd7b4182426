#include "draft/draft.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "draft/settle.hpp"
#include "draft/writer.hpp"
#include "spec/error.hpp"

namespace lockstep::draft {
namespace {

std::vector<Sample> without_repeats(std::vector<Sample> samples, const std::vector<Sample>& others) {
  samples.insert(samples.end(), others.begin(), others.end());
  size_t size = 0;
  for (const Sample& sample : samples) size += sample.input.size();
  if (size > kMostSampleBytes) {
    throw std::runtime_error(concat("the samples may have at most ", std::to_string(kMostSampleBytes >> 10),
                                    " KiB together; give only the small ones"));
  }
  std::vector<Sample> kept;
  std::map<Strings, size_t> places;
  for (Sample& sample : samples) {
    if (spec::is_utf16(sample.input))
      throw std::runtime_error(sample.name + ": this is UTF-16; save the sample as UTF-8");
    const auto [place, is_new] = places.emplace(words_of(sample.input), kept.size());
    if (is_new) {
      kept.push_back(std::move(sample));
    } else if (!kept[place->second].answer) {
      kept[place->second].answer = sample.answer;
    }
  }
  return kept;
}

/// With no layout from the statement, its names mean nothing, so all that it says of the input is unread.
std::optional<Reading> read_samples_alone(const Statement& statement, const std::vector<Lines>& samples) {
  const auto layout = infer_layout(samples);
  if (!layout) return std::nullopt;
  Reading reading{*layout};
  reading.is_inferred = true;
  reading.doubts.emplace_back("the layout, from the samples alone");
  for (Item& item : reading.layout.items) item.base.clear();
  for (int id = 0; id < static_cast<int>(statement.sentences.size()); ++id) {
    const Sentence& sentence = statement.sentences[id];
    if (sentence.section == Section::input || sentence.section == Section::constraints)
      reading.unread.insert(id);
  }
  return reading;
}

/// Tests are separate if the statement calls them tests, and they share nothing but their number.
bool has_separate_tests(const Layout& layout, const Judging& judging) {
  const int tests = layout.tests();
  return tests != kNone && !judging.links_tests && !judging.needs_interactor &&
         layout.children(kNone) == std::vector{0, tests} && layout.nodes[0].items.size() == 1 &&
         !layout.nodes[tests].span.last.empty();
}

class Drafter {
 public:
  explicit Drafter(const Request& request) : name_(request.name) {
    if (!request.statement.empty()) statement_ = read_statement(read_blocks(name_, request.statement));
    judging_ = read_judging(statement_);
    if (request.seconds) judging_.seconds = request.seconds;
    if (request.memory_bytes) judging_.memory_bytes = request.memory_bytes;
    draft_.samples = without_repeats(statement_.samples, request.samples);
    draft_.needs_checker = judging_.needs_checker && !judging_.needs_interactor;
    draft_.needs_interactor = judging_.needs_interactor;
    lines_ = lines_of(draft_.samples);
  }

  Draft run() {
    if (finish(read_format_blocks(statement_)) || finish(read_prose(statement_))) return std::move(draft_);
    const std::string prefix = name_.empty() || name_ == "-" ? "" : name_ + ": ";
    if (judging_.needs_interactor) {
      throw std::runtime_error(
          prefix +
          "no layout fits: the problem is interactive, so its samples do not show the interactor's input");
    }
    if (draft_.samples.empty())
      throw std::runtime_error(
          prefix + "no layout fits: found no samples, and no description of the input that could be read");
    if (finish(read_samples_alone(statement_, lines_))) return std::move(draft_);
    throw std::runtime_error(
        concat(prefix, "no layout fits the ", draft_.samples.size() == 1 ? "sample" : "samples"));
  }

 private:
  bool finish(std::optional<Reading> found) {
    if (!found) return false;
    Reading& reading = *found;
    const Fit seen = fit(reading.layout, lines_);
    if (!seen.fits) return false;
    learn_types(reading.layout, seen);
    read_conditions(statement_, reading);
    if (!settle(reading, seen, draft_.samples)) return false;
    if (has_separate_tests(reading.layout, judging_))
      reading.conditions.push_back({reading.layout.tests(), "independent"});
    reading.doubts.insert(reading.doubts.end(), statement_.doubts.begin(), statement_.doubts.end());
    if (draft_.samples.empty()) reading.doubts.emplace_back("the layout, which no sample confirms");
    if (judging_.needs_interactor)
      reading.doubts.emplace_back(
          "the layout: an interactor's input may differ from what it shows the program");
    write(reading);
    return true;
  }

  void write(const Reading& reading) {
    constexpr size_t kLongestComment = 600;
    std::string head;
    for (const int id : reading.unread) {
      std::string text = statement_.sentences[id].shown;
      if (text.size() > kLongestComment)
        text = text.substr(0, text.rfind(' ', kLongestComment) % (kLongestComment + 1)) + " ...";
      text = spec::printable(text);
      if (holds(draft_.unread, text)) continue;
      draft_.unread.push_back(text);
      head += write_comment("TODO", text);
    }
    draft_.guesses = reading.doubts;
    for (const std::string& doubt : reading.doubts) head += write_comment("GUESS", doubt);
    for (const Condition& condition : reading.conditions) {
      if (condition.is_guess) draft_.guesses.push_back(condition.text);
    }
    const std::string lines = write_lines(reading.layout, reading.conditions);
    const std::string judging = write_judging(judging_);
    // A limit that no spec may have is left out.
    head += accepts(judging + lines, {}) ? judging : "";
    draft_.spec = concat(head, head.empty() ? "" : "\n", lines);
    draft_.accepted = draft_.samples.size();
  }

  std::string name_;
  Statement statement_;
  Judging judging_;
  std::vector<Lines> lines_;
  Draft draft_;
};

}  // namespace

Draft make(const Request& request) { return Drafter(request).run(); }

std::vector<Sample> samples_in(const std::string& name, std::string_view statement) {
  return without_repeats(read_statement(read_blocks(name, statement)).samples, {});
}

}  // namespace lockstep::draft
