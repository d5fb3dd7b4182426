#include "fuzz/search/examiner.hpp"

namespace lockstep::fuzz {
namespace {

using generators::Size;
using runner::Variant;

constexpr size_t kLargestKeptForCoverage = 16'000;
constexpr size_t kMostNovel = 1000;
/// Where the bounds are so low that full-size cases are cheap, the sanitizers see this many and then a
/// sample.
constexpr size_t kShortFullSizeCases = 64;
/// Time for sampling, as a part of the time that plain judging takes.
constexpr double kSanitizerShare = 0.12;
constexpr double kCoverageShare = 0.02;

constexpr size_t source_of(Size size) { return static_cast<size_t>(size); }

void raise_to(Board::Count& most, uint64_t value) {
  for (uint64_t known = most; known < value && !most.compare_exchange_weak(known, value);) {
  }
}

}  // namespace

Examiner::Examiner(const Post& post) : judge(post.setup), triage(post, judge), post_(post) {
  judge.warn = [&post, said = std::vector<std::string>()](const std::string& text) mutable {
    if (std::ranges::count(said, text) > 0) return;
    said.push_back(text);
    post.warn(text);
  };
}

bool Examiner::done() const {
  return post_.board.stop || post_.board.claimed_cases >= post_.options.runs || runner::stop_requested();
}

/// An oracle that keeps running out of time at some size teaches the ladder where to stop.
double Examiner::oracle_seconds(size_t source) const {
  const auto struggles = [&](size_t at) {
    const Board::Tally& tally = post_.board.tallies[at];
    return tally.oracle_failures >= 2 && 4 * tally.oracle_failures > tally.by_oracle;
  };
  const bool has_reference = post_.setup.reference.has_value();
  const double elapsed = now() - post_.board.started;
  const Board::Tally& tally = post_.board.tallies[source];
  if (source == kFromCorpus || source == kFromGenerator)
    return has_reference ? 0.25 : struggles(source) ? 1 : judge.oracle_patience();
  if (source == source_of(Size::large) || source == source_of(Size::max)) {
    // Some large cases are easy even for a naive program, so it is tried again now and then.
    const bool retry = elapsed > 15 * static_cast<double>(tally.oracle_failures);
    if (has_reference || ((struggles(source) || struggles(source - 1)) && !(retry && elapsed > 15))) return 0;
    return std::min(source == source_of(Size::max) ? 0.75 : 0.25, post_.setup.limits.cpu_seconds) +
           std::min(elapsed / 100, 5.0);
  }
  if (!struggles(source)) return has_reference ? 0.1 : 0.2 + std::min(elapsed / 100, 2.0);
  return has_reference && tally.cases % 64 != 0 ? 0 : 0.03;
}

void Examiner::count(std::span<const std::string_view> inputs, const Answer* answers, size_t source) {
  Board& board = post_.board;
  uint64_t by_oracle = 0;
  uint64_t by_reference = 0;
  size_t longest = 0;
  size_t longest_compared = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const bool by_pair = post_.setup.self_judging && outcomes_[i].output != Setup::kUncompared;
    const Answer::Source from = by_pair ? Answer::Source::oracle : answers[i].source;
    by_oracle += from == Answer::Source::oracle ? 1 : 0;
    by_reference += from == Answer::Source::reference ? 1 : 0;
    // A line takes a byte at least, which spares counting in most cases.
    if (inputs[i].size() <=
        (from == Answer::Source::none ? board.largest_lines : board.largest_compared_lines))
      continue;
    const size_t lines = count_text_lines(inputs[i]);
    longest = std::max(longest, lines);
    if (from != Answer::Source::none) longest_compared = std::max(longest_compared, lines);
  }
  board.tallies[source].cases += inputs.size();
  board.tallies[source].by_oracle += by_oracle;
  board.tallies[source].by_reference += by_reference;
  raise_to(board.largest_lines, longest);
  raise_to(board.largest_compared_lines, longest_compared);
}

size_t Examiner::examine(std::vector<std::string_view>& inputs, size_t source) {
  const double start = now();
  post_.heartbeat(source == kFromCorpus || source == kFromGenerator
                      ? judge.oracle_patience() * static_cast<double>(inputs.size())
                      : 0);
  post_.board.rejected += std::erase_if(inputs, [&](std::string_view input) { return !judge.admits(input); });
  const uint64_t claimed = post_.board.claimed_cases.fetch_add(inputs.size());
  inputs.resize(
      std::min<uint64_t>(inputs.size(), post_.options.runs - std::min(claimed, post_.options.runs)));
  if (inputs.empty()) return 0;

  const double patience = oracle_seconds(source);
  const size_t unanswered = judge.answer(inputs, patience, answers_);
  unanswered_seconds += patience * static_cast<double>(unanswered);
  post_.board.tallies[source].oracle_failures += unanswered;
  for (size_t i = 0; unanswered > 0 && i < inputs.size(); ++i) {
    if (answers_[i].source != Answer::Source::oracle) judge.require_oracle(inputs[i]);
  }
  double plain_seconds = 0;
  for (size_t engine = 0; engine < post_.setup.engines.size(); ++engine) {
    runner::Limits limits = judge.limits(Variant::plain);
    if (triage.known_to_hang(engine))
      limits.cpu_seconds = std::min(limits.cpu_seconds, inputs[0].size() > 100'000 ? 0.5 : 0.03);
    run_engine(engine, Variant::plain, inputs, limits, source);
    plain_seconds = now() - start;
  }
  const double sampling_start = now();
  sample(Variant::sanitized, inputs, source, plain_seconds * kSanitizerShare);
  if (post_.options.strategy == Strategy::both && source != kFromCoverage && source != source_of(Size::max))
    sample(Variant::coverage, inputs, source, plain_seconds * kCoverageShare);
  if (source != source_of(Size::max)) sampling_seconds += now() - sampling_start;
  return inputs.size();
}

void Examiner::run_engine(size_t engine, Variant variant, std::span<const std::string_view> inputs,
                          const runner::Limits& limits, size_t source) {
  const Answer unanswered;
  for (size_t done = 0; done < inputs.size() && !post_.board.stop;) {
    const size_t ran = judge.engine(engine, variant).run(inputs.subspan(done), limits, outcomes_);
    post_.heartbeat();
    if (variant == Variant::plain && engine == 0) count(inputs.subspan(done, ran), &answers_[done], source);
    if (variant == Variant::sanitized) post_.board.sanitized += ran;
    for (size_t i = 0; i < ran; ++i, ++done) {
      if (variant == Variant::coverage) {
        note_coverage(engine, inputs[done], outcomes_[i], false);
      } else if (auto suspicion = judge.assess(engine, variant, inputs[done], outcomes_[i],
                                               variant == Variant::plain ? answers_[done] : unanswered)) {
        triage.handle(inputs[done], *suspicion);
      }
    }
  }
}

/// Runs some of a batch on a slower build, within a share of the time. The sanitizers also see every
/// stored case, every case of full size, and every case with new coverage.
void Examiner::sample(Variant variant, std::span<const std::string_view> inputs, size_t source,
                      double seconds) {
  const bool sanitizing = variant == Variant::sanitized;
  const bool full_size =
      source == source_of(Size::max) && (inputs[0].size() > kLargestKeptForCoverage ||
                                         post_.board.tallies[source].cases <= kShortFullSizeCases);
  const bool all = sanitizing && (full_size || source == kFromCorpus);
  double& credit = credit_[static_cast<size_t>(variant)][source];
  credit = std::min(credit + seconds, 1.0);
  // Cases with new coverage wait their turn, so that a flood of them, or of slow reports, cannot stall the
  // search.
  novel_credit_ = std::min(novel_credit_ + (sanitizing ? 4 * seconds : 0), 1.0);
  // Starting a build takes long enough to hold up a shallow bug, so it waits for some credit.
  const bool waiting = !started_[static_cast<size_t>(variant)] && credit < 0.002 && !post_.options.counted();
  if (!all && (waiting || (credit <= 0 && (!sanitizing || novel_.empty())))) return;
  std::vector<size_t> engines;
  for (size_t engine = 0; engine < post_.setup.engines.size(); ++engine) {
    const bool would_hang =
        source >= source_of(Size::large) && source <= source_of(Size::max) && triage.known_to_hang(engine);
    if (judge.has(engine, variant) && !would_hang) engines.push_back(engine);
  }
  if (engines.empty()) return;
  const auto run = [&](std::string_view input) {
    const double start = now();
    for (const size_t engine : engines)
      run_engine(engine, variant, {&input, 1}, judge.limits(variant), source);
    return now() - start;
  };
  for (size_t i = 0; i < inputs.size() && (all || credit > 0); ++i) {
    const double spent = run(inputs[i]);
    // A build's first run also starts it, which would use up the credit for long.
    credit -= all || !std::exchange(started_[static_cast<size_t>(variant)], true) ? 0 : spent;
  }
  for (; sanitizing && !novel_.empty() && novel_credit_ > 0; novel_.pop_back())
    novel_credit_ -= run(novel_.back());
}

bool Examiner::note_coverage(size_t engine, std::string_view input, const runner::Outcome& outcome,
                             bool stored) {
  Board& board = post_.board;
  const FeatureMap::Gain gain = board.coverage.add(engine, outcome.edges);
  if (gain.features == 0) return false;
  board.edges += gain.edges;
  board.features += gain.features;
  board.last_growth = now() - board.started;
  if (input.size() > kLargestKeptForCoverage || !outcome.ok()) return true;
  if (post_.setup.sanitize && novel_.size() < kMostNovel) novel_.emplace_back(input);
  try {
    if (!stored) post_.corpus.add(Corpus::Shelf::coverage, input);
  } catch (const std::runtime_error&) {
    judge.warn("cannot add to " + post_.corpus.directory(Corpus::Shelf::coverage).string() +
               "; the search goes on");
  }
  return true;
}

}  // namespace lockstep::fuzz
