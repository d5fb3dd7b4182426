// Prints a test file that holds each pair's printed failure. With the argument `sound`, checks instead that
// the pairs pass with their slips off.
#include <iostream>
#include <sstream>

#include "examples/library/functions_pair.hpp"
#include "examples/library/heap_pair.hpp"
#include "examples/library/history_pair.hpp"
#include "examples/library/ring_pair.hpp"
#include "examples/library/trie_pair.hpp"
#include "tests/api/odd_subjects.hpp"
#include "tests/api/subjects.hpp"

namespace {

using Engine = Odd<true>;
using Oracle = Odd<false>;
using OddPair = lockstep::Pair<Engine, Oracle>;
using Links = lockstep::Handles<std::list<int>::iterator>;

template <class Key, std::size_t kLimit>
auto shrinking_pair() {
  return lockstep::Pair<Shrinking<Key, kLimit>, std::set<Key>>()
      .on("insert", [](auto& set, const Key& key) { set.insert(key); })
      .on("erase", [](auto& set, const Key& key) { set.erase(key); })
      .on("size", [](auto& set) { return set.size(); })
      .loops_up_to(2 * kLimit);
}

auto chain_pair() {
  return lockstep::Pair<Chain<true>, Chain<false>>()
      .on("add", &Chain<true>::add, &Chain<false>::add, lockstep::ignored())
      .on("all", &Chain<true>::all, &Chain<false>::all);
}

bool sound = false;
int status = 0;

void paste(const std::string& name, const lockstep::AnyPair& pair, int number = 1) {
  const lockstep::testing_api::ScratchDirectory corpus;
  slip = sound ? 0 : number;
  const std::string failure =
      lockstep::check(pair, {.cases = sound ? 400U : 20'000U, .corpus = corpus.path}).failure;
  if (failure.empty() != sound) {
    std::cerr << name << (sound ? " fails:\n" : " passes\n") << failure;
    status = 1;
  }
  if (failure.empty()) return;
  // The headline, the case and the calls are paragraphs.
  const size_t calls = failure.find("\n\n", failure.find("\n\n") + 2);
  std::cout << "TEST(Pasted, " << name << ") {\n  slip *= " << number << ';'
            << failure.substr(calls + 1, failure.find("\n\n", calls + 2) - calls) << "}\n";
}

}  // namespace

int main(int argc, char** /*argv*/) try {
  sound = argc > 1;
  paste("Trie", trie_pair());
  paste("Copy", ring_pair());
  paste("NoException", ring_pair(), 2);
  paste("Invariant", heap_pair());
  paste("OldVersion", history_pair());
  paste("InPlace", sorting_pair());
  paste("Property", round_trip());
  paste("Nan", OddPair().on("nan", &Engine::nan, &Oracle::nan));
  paste("NegativeZero", OddPair().on("zero", &Engine::zero, &Oracle::zero));
  paste("Nul", OddPair().on("bytes", &Engine::bytes, &Oracle::bytes));
  paste("Enum", OddPair().on("paint", &Engine::paint, &Oracle::paint));
  paste("Aggregate", OddPair().on("place", &Engine::place, &Oracle::place));
  paste("Nested", OddPair().on("nested", &Engine::nested, &Oracle::nested));
  paste("Wide", OddPair().on("wide", &Engine::wide, &Oracle::wide));
  paste("Span", OddPair().on("reverse", &Engine::reverse, &Oracle::reverse));
  paste("LongResult", OddPair().on("ramp", &Engine::ramp, &Oracle::ramp));
  paste("Comparator", OddPair().on("third", &Engine::third, &Oracle::third, lockstep::within(1e-6)));
  paste("OtherException", OddPair().on("other_type", &Engine::other_type, &Oracle::other_type));
  paste("Exception", OddPair().on("surprise", &Engine::surprise, &Oracle::surprise));
  paste("Both", OddPair().both("operator ()", [](auto& engine, auto& oracle, double x) {
    return engine.nan(x) == oracle.nan(x);
  }));
  paste("Loop", shrinking_pair<unsigned, 500>());
  paste("LoopOfStrings", shrinking_pair<std::string, 128>());
  paste("Handle", chain_pair()
                      .on("find", &Chain<true>::find, &Chain<false>::find, Links::given())
                      .on(
                          "remove", [](auto& chain, auto link) { chain.remove(link); }, Links::consumed()));
  paste("Split", chain_pair().on("halves", &Chain<true>::halves, &Chain<false>::halves));
  paste("Factory", OddPair()
                       .construct([](Colour /*unused*/) { return Odd<true>(); },
                                  [](Colour /*unused*/) { return Odd<false>(); })
                       .on("nan", &Engine::nan, &Oracle::nan));
  paste("Abort", OddPair().on("abort", &Engine::abort, &Oracle::abort));
  return status;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
