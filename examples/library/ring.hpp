#pragma once

#include <stdexcept>
#include <utility>
#include <vector>

#include "slip.hpp"

// A queue in a circular buffer that doubles.
class Ring {
 public:
  Ring() = default;
  Ring(const Ring& other) : cells_(other.cells_), head_(slip == 1 ? 0 : other.head_), size_(other.size_) {}
  Ring(Ring&& other) noexcept { swap(other); }
  Ring& operator=(Ring other) noexcept {
    swap(other);
    return *this;
  }
  ~Ring() = default;

  void push_back(int value) {
    if (size_ == cells_.size()) grow();
    cells_[(head_ + size_++) % cells_.size()] = value;
  }

  void pop_front() {
    head_ = (head_ + 1) % cells_.size();
    --size_;
  }

  int operator[](std::size_t index) const { return cells_[(head_ + index) % cells_.size()]; }

  int at(std::size_t index) const {
    if (index >= size_ + (slip == 2 && !cells_.empty() ? 1 : 0)) throw std::out_of_range("Ring::at");
    return (*this)[index];
  }

  std::size_t size() const { return size_; }
  std::size_t capacity() const { return cells_.size(); }

 private:
  void grow() {
    std::vector<int> larger(cells_.empty() ? 2 : 2 * size_);
    for (std::size_t i = 0; i < size_; ++i) larger[i] = (*this)[i];
    cells_ = std::move(larger);
    head_ = 0;
  }

  void swap(Ring& other) noexcept {
    cells_.swap(other.cells_);
    std::swap(head_, other.head_);
    std::swap(size_, other.size_);
  }

  std::vector<int> cells_;
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};
