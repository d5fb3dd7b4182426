// Greedy weighted set cover, with goals that may be worth meeting more than once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::testset {

class Cover {
 public:
  /// The first choice that meets a goal gains `first`, and the h-th after it `again / h`.
  struct Worth {
    double first = 0;
    double again = 0;
    size_t times = 1;
  };
  /// One way to use an item. An item is used once at most.
  struct Choice {
    size_t item = 0;
    size_t place = 0;
    size_t bytes = 0;
    double merit = 0;
    std::vector<size_t> goals;
    /// Once a choice of this kin is picked, the others count only for goals that nothing has met.
    std::optional<size_t> kin;
    /// Merit fades with each pick of the same sort.
    std::optional<size_t> sort;
  };

  /// The same number for the same name.
  size_t goal(const std::string& name, Worth worth);
  void offer(Choice choice) { choices_.push_back(std::move(choice)); }
  /// In the order picked. Of equal gains the smaller wins, and a choice that gains nothing is left.
  std::vector<Choice> pick(size_t most, size_t most_bytes = SIZE_MAX) const;

 private:
  std::map<std::string, size_t> names_;
  std::vector<Worth> worths_;
  std::vector<Choice> choices_;
};

}  // namespace lockstep::testset
