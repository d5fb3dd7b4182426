// Telling bugs apart. No test can say whether two wrong answers have one cause, so this errs towards
// more groups: a spare group costs a look, and a merged one hides a bug.
#pragma once

#include <array>
#include <atomic>
#include <bitset>

#include "fuzz/findings/finding.hpp"
#include "fuzz/judge/judge.hpp"

namespace lockstep::fuzz {

/// What a case uses.
struct Ingredients {
  Ingredients() = default;
  Ingredients(const spec::Spec& spec, const spec::Case& input);

  uint64_t operations = 0;  ///< a bit per kind of line
  int value_class = 0;      ///< how many bits its largest value needs: few, up to 31, or more
  int size_class = 0;

  bool operator==(const Ingredients&) const = default;
  bool includes(const Ingredients& other) const {
    return (other.operations & ~operations) == 0 && value_class >= other.value_class &&
           size_class >= other.size_class;
  }
};

/// What is known of a minimised finding's bug. It can be copied into shared memory.
struct Cause {
  Cause() = default;
  explicit Cause(const Failure& failure);
  Cause(Judge& judge, const Finding& finding);

  uint64_t kind = 0;     ///< the engine, the verdict and the site
  bool settled = false;  ///< the kind says it all, as a crash's line does
  Ingredients ingredients;
  std::bitset<4096> edges;

  bool same_as(const Cause& other) const;
};

/// The groups of a campaign, shared by its workers. It only grows.
class GroupTable {
 public:
  struct Group {
    Cause cause;
    std::array<char, 16> name{};
    std::atomic<uint64_t> least_size{0};  ///< of its smallest case
    std::atomic<bool> ready{false};
  };

  /// Fewer lines, then fewer bytes.
  static uint64_t size_of(std::string_view input) {
    return uint64_t{count_text_lines(input)} << 32 | input.size();
  }

  bool empty() const { return count_ == 0; }
  template <class Test>
  Group* find(const Test& test) {
    for (size_t i = 0; i < std::min(count_.load(), groups_.size()); ++i) {
      if (groups_[i].ready && test(groups_[i])) return &groups_[i];
    }
    return nullptr;
  }
  /// Null once the table is full.
  Group* add(const Cause& cause, std::string_view input);

 private:
  std::array<Group, 256> groups_;
  std::atomic<size_t> count_{0};
};

}  // namespace lockstep::fuzz
