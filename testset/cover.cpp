#include "testset/cover.hpp"

#include <set>

namespace lockstep::testset {

size_t Cover::goal(const std::string& name, Worth worth) {
  const auto [entry, is_new] = names_.emplace(name, worths_.size());
  if (is_new) worths_.push_back(worth);
  return entry->second;
}

std::vector<Cover::Choice> Cover::pick(size_t most, size_t most_bytes) const {
  std::vector<size_t> hits(worths_.size());
  std::set<size_t> kins;
  std::map<size_t, double> sorts;
  const auto gain_of = [&](const Choice& choice) {
    const bool is_twin = choice.kin && kins.contains(*choice.kin);
    double gain = 0;
    for (const size_t goal : choice.goals) {
      const Worth& worth = worths_[goal];
      if (hits[goal] == 0) gain += worth.first;
      if (hits[goal] > 0 && hits[goal] < worth.times && !is_twin)
        gain += worth.again / static_cast<double>(hits[goal]);
    }
    if (choice.merit < 0 || is_twin) return gain + std::min(choice.merit, 0.0);
    return gain + choice.merit / (1 + (choice.sort ? sorts[*choice.sort] / 3 : 0));
  };
  std::vector<Choice> picked;
  std::set<size_t> used;
  while (picked.size() < most) {
    const Choice* best = nullptr;
    double best_gain = 0;
    for (const Choice& choice : choices_) {
      if (used.contains(choice.item) || choice.bytes > most_bytes) continue;
      const double gain = gain_of(choice);
      if (gain < best_gain || (gain == best_gain && (best == nullptr || choice.bytes >= best->bytes)))
        continue;
      best = &choice;
      best_gain = gain;
    }
    if (best == nullptr) break;
    for (const size_t goal : best->goals) ++hits[goal];
    used.insert(best->item);
    if (best->kin) kins.insert(*best->kin);
    if (best->sort) ++sorts[*best->sort];
    most_bytes -= best->bytes;
    picked.push_back(*best);
  }
  return picked;
}

}  // namespace lockstep::testset
