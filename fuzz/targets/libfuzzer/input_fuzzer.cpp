// Any bytes as an input, for the spec's reader and the engines' own. The first byte picks the spec.
#include <deque>

#include "engines/common/reader.hpp"
#include "fuzz/targets/libfuzzer/harness.hpp"
#include "fuzz/targets/libfuzzer/problems.hpp"
#include "generators/generator.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t limit);

namespace lockstep::fuzz {
namespace {

/// With the built-in problems, these use every construct of the language.
constexpr const char* kSpecs[] = {
    R"(t  where 1 <= t <= 10^4
repeat t  where sum(n) <= 2*10^5
  n k  where 1 <= k <= n
  a[n]  where -2^63 <= a < 2^64
  p[n]  where 1 <= p <= n, distinct p
  b[k - 1]  where 0 <= b <= 10^18, increasing b, b % 2 == index % 2
)",
    R"(h w  where 1 <= h, w <= 1000
repeat h  where count(row, "S") == 1
  row  where row in [.#S], |row| == w
reply words[h]  where reply in {"YES", "NO"}, words in [a-z0-9], |words| <= 20
x y  where x with 6 decimals, y with 1 decimals, -1000 <= x <= 1000, 0.5 <= y <= 10^9
)",
    R"(n m  where 2 <= n <= 10^5, 1 <= m <= 10^18
repeat n - 1  where tree (u, v)
  u v  where 1 <= u, v <= n
repeat m  where connected (a, b), distinct {a, b}
  a b  where 1 <= a, b <= n, a != b
k  where 0 <= k <= 10^5
repeat k  where dag (c, d), distinct (c, d), nonincreasing w
  c d w  where 0 <= c, d < n, |w| <= 10^9
)",
    R"(const MOST = 10^5
n q  where 2 <= n <= MOST, 1 <= q <= MOST
forest F
multiset bag
counter size = 0
repeat q  where 1 <= u, v <= n, 0 <= x <= 9, count(ask) >= 1, push before batch
  tie:   "LINK" u v  where link (u, v) in F
  untie: "CUT" u v   where cut (u, v) in F
  ask:   "ASK" u v   where joined (u, v) in F
  push:  "PUSH" x    where add x to bag, size += 1
  pop:   "POP" x     where remove x from bag, size -= 1
  fresh: "NEW" x     where x not in bag
  batch: "BATCH" k   where 0 <= k <= size
    repeat k
      i  where 0 <= i < k, gcd(i, k) <= min(3, n)
)",
};

struct Subject {
  explicit Subject(std::string_view text, const Problem* built_in = nullptr)
      : spec(spec::Spec::parse(std::string(text))), problem(built_in) {}

  const spec::Spec spec;
  const Problem* problem;
  spec::Reader lenient{spec};
  spec::Reader strict{spec, true};
  generators::Generator generator{spec};
};

Subject& subject_for(uint8_t selector) {
  static std::deque<Subject> subjects;
  if (subjects.empty()) {
    for (const Problem* problem : {&rotation, &candy, &beauty})
      subjects.emplace_back(problem->spec(), problem);
    for (const char* text : kSpecs) subjects.emplace_back(text);
  }
  return subjects[selector % subjects.size()];
}

std::optional<std::string> engine_output(const Problem& problem, std::string_view text, engines::Isa isa) {
  try {
    std::string output;
    problem.solve_text(text, output, isa);
    return output;
  } catch (const engines::InputError&) {
    return std::nullopt;
  }
}

void check_input(Subject& subject, std::string_view text) {
  spec::Case input;
  spec::Case scratch;
  const bool valid = subject.lenient.try_read(text, input);
  if (subject.strict.try_read(text, scratch)) {
    require(valid, "a canonical input is valid", text);
  }
  if (valid) require_round_trip(subject.spec, input);
  if (subject.problem == nullptr) return;

  const auto output = engine_output(*subject.problem, text, engines::Isa::kVector);
  require(output == engine_output(*subject.problem, text, engines::Isa::kPortable),
          "the vector and portable readers agree", text);
  if (!valid) return;
  require(output.has_value(), "the engine accepts a valid input", text);
  require(output == engine_output(*subject.problem, spec::print(subject.spec, input), engines::Isa::kVector),
          "the layout does not change the answers", text);
}

}  // namespace
}  // namespace lockstep::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace lockstep::fuzz;
  if (size > 0) check_input(subject_for(data[0]), {reinterpret_cast<const char*>(data + 1), size - 1});
  return 0;
}

/// libFuzzer's byte mutations, and now and then a valid case for them to damage.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t limit, unsigned seed) {
  using lockstep::generators::Size;
  lockstep::spec::Random random(seed);
  if (!random.one_in(64)) return LLVMFuzzerMutate(data, size, limit);
  const auto selector = static_cast<uint8_t>(random.next());
  lockstep::fuzz::Subject& subject = lockstep::fuzz::subject_for(selector);
  lockstep::spec::Case input;
  subject.generator.generate(random.one_in(2) ? Size::tiny : Size::values, random.next(), 0, input);
  const std::string text = static_cast<char>(selector) + lockstep::spec::print(subject.spec, input);
  return text.copy(reinterpret_cast<char*>(data), limit);
}
