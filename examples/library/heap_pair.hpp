// Handles, a second instance, and a result that may rightly differ.
#pragma once

#include <algorithm>
#include <lockstep/pair.hpp>

#include "heap.hpp"

struct NaiveHeap {
  using Handle = std::list<int>::iterator;

  Handle push(int priority) { return all.insert(all.end(), priority); }
  void erase(Handle job) { all.erase(job); }
  void meld(NaiveHeap&& other) { all.splice(all.end(), other.all); }
  int least() const { return *std::min_element(all.begin(), all.end()); }
  bool has_jobs() const { return !all.empty(); }

  std::list<int> all;
};

inline auto heap_pair() {
  using Jobs = lockstep::Handles<Heap::Handle, NaiveHeap::Handle>;
  return lockstep::Pair<Heap, NaiveHeap>()
      .on("push", &Heap::push, &NaiveHeap::push, Jobs::given())
      .on("erase", &Heap::erase, &NaiveHeap::erase, Jobs::consumed())
      .on("meld", &Heap::meld, &NaiveHeap::meld, Jobs::merged())
      .on("least", &Heap::least, &NaiveHeap::least, lockstep::when(&NaiveHeap::has_jobs))
      .both(
          "any",
          [](Heap& heap, NaiveHeap& model) {
            return std::count(model.all.begin(), model.all.end(), heap.any()) > 0;
          },
          lockstep::when(&NaiveHeap::has_jobs))
      .invariant("it is in order", &Heap::is_ordered);
}
