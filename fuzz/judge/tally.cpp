#include "fuzz/judge/tally.hpp"

namespace lockstep::fuzz {
namespace {

constexpr std::hash<std::string_view> kHash;

}  // namespace

void FirstText::set(std::string_view text) { size_ = text.copy(text_.data(), text_.size()); }

void Tally::count(std::string_view input, const Answer& answer, const Judgement& judgement) {
  const bool is_compared = judgement.compared_with != Answer::Source::none;
  ++cases;
  if (is_compared) ++compared;
  if (!is_compared && judgement.agreed()) ++checked;
  for (size_t check = 0; check < kCheckCount; ++check) {
    if (judgement.checks[check]) ++introspected[check];
  }
  if (!judgement.failed() && judgement.undecided)
    ++undecided[static_cast<size_t>(judgement.undecided->doubt)];
  if (is_compared && answer) ++answers_[kHash(answer.text) % answers_.size()];
  if (distinct < kManyDistinct && !inputs_[kHash(input) % inputs_.size()].exchange(true)) ++distinct;
  // A line takes a byte at least, which spares counting in most cases.
  if (input.size() <= (is_compared ? largest_compared_lines : largest_lines)) return;
  const uint64_t lines = count_text_lines(input);
  raise_to(largest_lines, lines);
  if (is_compared) raise_to(largest_compared_lines, lines);
}

std::optional<Doubt> Tally::unresolved() const {
  for (size_t index = kDoubtCount; index-- > 0;) {
    const auto doubt = static_cast<Doubt>(index);
    if (has(doubt) && weight_of(doubt) >= Weight::unresolved) return doubt;
  }
  return {};
}

uint64_t Tally::commonest_answer() const {
  uint64_t most = 0;
  for (const Count& count : answers_) most = std::max<uint64_t>(most, count);
  return most;
}

bool Tally::is_news(std::string_view topic) {
  const size_t hash = kHash(topic);
  for (std::atomic<size_t>& slot : topics_) {
    size_t known = 0;
    if (slot.compare_exchange_strong(known, hash)) return true;
    if (known == hash) break;
  }
  return false;
}

}  // namespace lockstep::fuzz
