#include "generators/libfuzzer.hpp"

namespace lockstep::generators {
namespace {

constexpr Size kSizes[] = {Size::tiny,   Size::tiny,   Size::small, Size::small,
                           Size::values, Size::values, Size::wide};

// libFuzzer's hooks take no context.
TextMutator* installed_mutator = nullptr;

std::string_view bytes_as_text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

TextMutator::TextMutator(const spec::Spec& spec)
    : spec_(spec), reader_(spec), generator_(spec), mutator_(spec), ration_(spec) {
  installed_mutator = this;
}

TextMutator::~TextMutator() {
  if (installed_mutator == this) installed_mutator = nullptr;
}

/// libFuzzer stacks mutations, so the text is often the one just made.
bool TextMutator::load(std::string_view text) {
  if (made(text)) return true;
  text_.clear();
  mutations_.clear();
  return reader_.try_read(text, case_);
}

bool TextMutator::print_within(size_t limit) {
  spec::print(spec_, case_, text_);
  if (text_.size() > limit) text_.clear();
  return !text_.empty();
}

std::string_view TextMutator::change(Random& random) {
  const auto operands = compared && random.one_in(4) ? compared(random) : std::nullopt;
  if (operands && mutator_.steer(case_, operands->first, operands->second, random.next()))
    return "steer a comparison";
  return mutator_.mutate(case_, random.next(), random.pick(kSizes));
}

std::string_view TextMutator::mutate(std::string_view text, size_t limit, uint64_t seed) {
  std::string offered;
  injected_ = inject && inject(offered) && offered.size() <= limit && reader_.try_read(offered, case_);
  if (injected_) {
    mutations_.clear();
    print_within(limit);
    return text_;
  }
  limit = std::min(limit, std::max(largest_grown, text.size()));
  Random random(seed);
  mutator_.max_items() = limit / 2;
  if (!random.one_in(16) && load(text) && !mutations_.emplace_back(change(random)).empty() &&
      ration_.admits(case_) && print_within(limit))
    return text_;
  mutations_.clear();
  text_.clear();
  for (int tries = 0; tries < 4; ++tries) {
    generator_.generate(tries == 0 ? random.pick(kSizes) : Size::tiny, random.next(), 0, case_);
    if (ration_.admits(case_) && print_within(limit)) break;
  }
  return text_;
}

std::string_view TextMutator::cross(std::string_view text, std::string_view other, size_t limit,
                                    uint64_t seed) {
  injected_ = false;
  limit = std::min(limit, std::max(largest_grown, text.size()));
  mutator_.max_items() = limit / 2;
  if (!load(text) || !reader_.try_read(other, other_) || !mutator_.cross(case_, other_, seed) ||
      !ration_.admits(case_) || !print_within(limit)) {
    text_.clear();
    return {};
  }
  mutations_.emplace_back("crossover");
  return text_;
}

// A target without a spec keeps libFuzzer's own mutations. Weak, for programs that do not link libFuzzer.
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t limit);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t limit, unsigned seed) {
  if (installed_mutator == nullptr) return LLVMFuzzerMutate(data, size, limit);
  const std::string_view text = installed_mutator->mutate(bytes_as_text(data, size), limit, seed);
  return text.copy(reinterpret_cast<char*>(data), text.size());
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* other,
                                            size_t other_size, uint8_t* out, size_t limit, unsigned seed) {
  if (installed_mutator == nullptr) return 0;
  const std::string_view text =
      installed_mutator->cross(bytes_as_text(data, size), bytes_as_text(other, other_size), limit, seed);
  return text.copy(reinterpret_cast<char*>(out), text.size());
}

}  // namespace lockstep::generators
