#pragma once

#include <list>
#include <utility>
#include <vector>

#include "slip.hpp"

// A binary heap of jobs, least priority first. A job's handle stays valid through a meld.
class Heap {
 public:
  struct Job {
    int priority = 0;
    std::size_t place = 0;
  };
  using Handle = std::list<Job>::iterator;

  Handle push(int priority) {
    add(jobs_.insert(jobs_.end(), {priority}));
    return std::prev(jobs_.end());
  }

  void erase(Handle job) {
    const std::size_t place = job->place;
    exchange(place, order_.size() - 1);
    order_.pop_back();
    jobs_.erase(job);
    if (place == order_.size()) return;
    sink(place);
    if (slip != 1) rise(place);
  }

  void meld(Heap&& other) {
    jobs_.splice(jobs_.end(), other.jobs_);
    for (const Handle job : std::exchange(other.order_, {})) add(job);
  }

  int least() const { return order_[0]->priority; }
  // Whichever is cheapest to reach.
  int any() const { return order_.back()->priority; }
  bool is_ordered() const {
    for (std::size_t place = 1; place < order_.size(); ++place) {
      if (precedes(place, (place - 1) / 2)) return false;
    }
    return true;
  }

 private:
  bool precedes(std::size_t a, std::size_t b) const { return order_[a]->priority < order_[b]->priority; }

  void exchange(std::size_t a, std::size_t b) {
    std::swap(order_[a], order_[b]);
    std::swap(order_[a]->place, order_[b]->place);
  }

  void add(Handle job) {
    job->place = order_.size();
    order_.push_back(job);
    rise(job->place);
  }

  void rise(std::size_t place) {
    for (; place > 0 && precedes(place, (place - 1) / 2); place = (place - 1) / 2)
      exchange(place, (place - 1) / 2);
  }

  void sink(std::size_t place) {
    for (std::size_t child = 0; (child = 2 * place + 1) < order_.size(); place = child) {
      if (child + 1 < order_.size() && precedes(child + 1, child)) ++child;
      if (!precedes(child, place)) return;
      exchange(place, child);
    }
  }

  std::list<Job> jobs_;
  std::vector<Handle> order_;
};
