// The pairs of examples/library as libFuzzer harnesses, with the same operations, domains and models.
#include <fuzzer/FuzzedDataProvider.h>

#include <bit>
#include <cmath>
#include <deque>
#include <map>
#include <optional>

#include "examples/library/heap_pair.hpp"
#include "examples/library/history.hpp"
#include "examples/library/naive_array.hpp"
#include "examples/library/ring.hpp"
#include "examples/library/segment_tree.hpp"
#include "examples/library/trie_pair.hpp"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

std::size_t below(FuzzedDataProvider& data, std::size_t count) {
  return data.ConsumeIntegralInRange<std::size_t>(0, count - 1);
}

void segment_tree(FuzzedDataProvider& data) {
  const int n = data.ConsumeIntegralInRange(1, 32);
  SegmentTree engine(n);
  NaiveArray model(n);
  for (int count = 0; count < 100 && data.remaining_bytes() > 0; ++count) {
    const std::size_t kind = below(data, 4);
    const int l = data.ConsumeIntegralInRange(0, n - 1);
    const int r = data.ConsumeIntegralInRange(l + 1, n);
    const auto x = kind < 2 ? data.ConsumeIntegralInRange<std::int64_t>(-1'000'000'000, 1'000'000'000) : 0;
    if (kind == 0) engine.add(l, r, x), model.add(l, r, x);
    if (kind == 1) engine.assign(l, r, x), model.assign(l, r, x);
    if (kind == 2) require(engine.sum(l, r) == model.sum(l, r));
    if (kind == 3) require(engine.least(l, r) == model.least(l, r));
  }
}

void trie(FuzzedDataProvider& data) {
  Trie engine;
  NaiveKeys model;
  while (data.remaining_bytes() > 0) {
    const std::size_t kind = below(data, 3);
    const std::string key = kind == 0 ? data.ConsumeRandomLengthString(300) : "";
    if (kind == 0) require(engine.insert(key) == model.insert(key));
    if (kind == 1) require(engine.size() == model.size());
    if (kind == 2) require(engine.keys() == model.keys());
  }
}

void ring(FuzzedDataProvider& data) {
  const auto at = [](const auto& queue, std::size_t index) -> std::optional<int> {
    try {
      return queue.at(index);
    } catch (const std::out_of_range&) {
      return std::nullopt;
    }
  };
  std::deque<std::pair<Ring, std::deque<int>>> all(1);
  while (data.remaining_bytes() > 0) {
    auto& both = all[below(data, all.size())];
    auto& [engine, model] = both;
    const std::size_t kind = below(data, 9);
    const int value = kind == 0 ? data.ConsumeIntegral<int>() : 0;
    if (kind == 0) engine.push_back(value), model.push_back(value);
    if (kind == 1 && !model.empty()) engine.pop_front(), model.pop_front();
    const std::size_t index = kind == 2 && !model.empty() ? below(data, model.size())
                              : kind == 3                 ? data.ConsumeIntegral<std::size_t>()
                                                          : 0;
    if (kind == 2 && !model.empty()) require(engine[index] == model[index]);
    if (kind == 3) require(at(engine, index) == at(model, index));
    require(engine.size() <= engine.capacity());
    if (kind == 4) all.push_back(both);
    if (kind == 5) both = all[below(data, all.size())];
    if (kind == 6) all.push_back(std::exchange(both, {}));
    if (kind == 7) both = std::exchange(all[below(data, all.size())], {});
    if (kind == 8) both.swap(all[below(data, all.size())]);
  }
}

void heap(FuzzedDataProvider& data) {
  struct Both {
    Heap engine;
    NaiveHeap model;
    std::vector<std::pair<Heap::Handle, NaiveHeap::Handle>> jobs;
  } sides[2];
  while (data.remaining_bytes() > 0) {
    const std::size_t which = below(data, 2);
    auto& [engine, model, jobs] = sides[which];
    const std::size_t kind = below(data, 5);
    const int priority = kind == 0 ? data.ConsumeIntegral<int>() : 0;
    if (kind == 0) jobs.emplace_back(engine.push(priority), model.push(priority));
    if (kind == 1 && !jobs.empty()) {
      const auto job = jobs.begin() + static_cast<std::ptrdiff_t>(below(data, jobs.size()));
      engine.erase(job->first), model.erase(job->second);
      jobs.erase(job);
    }
    if (kind == 2) {
      Both other = std::exchange(sides[1 - which], {});
      engine.meld(std::move(other.engine)), model.meld(std::move(other.model));
      jobs.insert(jobs.end(), other.jobs.begin(), other.jobs.end());
    }
    if (kind == 3 && !jobs.empty()) require(engine.least() == model.least());
    if (kind == 4 && !jobs.empty()) require(std::count(model.all.begin(), model.all.end(), engine.any()) > 0);
    require(engine.is_ordered());
  }
}

void history(FuzzedDataProvider& data) {
  const std::size_t size = 1 + below(data, 100);
  std::vector<std::pair<History, std::vector<double>>> all{{History(size), std::vector<double>(size)}};
  while (data.remaining_bytes() > 0) {
    const auto& [engine, model] = all[below(data, all.size())];
    const std::size_t index = below(data, size);
    if (data.ConsumeBool()) {
      require(engine.at(index) == model[index] || (std::isnan(engine.at(index)) && std::isnan(model[index])));
    } else {
      std::vector<double> next = model;
      next[index] = std::bit_cast<double>(data.ConsumeIntegral<std::uint64_t>());
      all.emplace_back(engine.with(index, next[index]), next);
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const auto subject = std::map<std::string, void (*)(FuzzedDataProvider&)>{
      {"segment_tree", segment_tree},
      {"trie", trie},
      {"ring", ring},
      {"heap", heap},
      {"history", history}}.at(std::getenv("SUBJECT"));
  FuzzedDataProvider data(bytes, size);
  subject(data);
  return 0;
}
