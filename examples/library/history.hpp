#pragma once

#include <memory>
#include <vector>

#include "slip.hpp"

// A persistent array: a change gives a new version, and leaves the old one as it was.
class History {
 public:
  explicit History(std::size_t size)
      : blocks_((size + kBlock - 1) / kBlock, std::make_shared<Block>(kBlock)) {}

  History with(std::size_t index, double value) const {
    History next = *this;
    std::shared_ptr<Block>& block = next.blocks_[index / kBlock];
    // The slip changes a block in place, though the old version holds it too.
    if (slip != 1 || block.use_count() > 2) block = std::make_shared<Block>(*block);
    (*block)[index % kBlock] = value;
    return next;
  }

  double at(std::size_t index) const { return (*blocks_[index / kBlock])[index % kBlock]; }

 private:
  using Block = std::vector<double>;
  static constexpr std::size_t kBlock = 4;

  std::vector<std::shared_ptr<Block>> blocks_;
};
