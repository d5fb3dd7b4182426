// A case travels as its text, which does not show its hidden values. This remembers them for the cases that
// were printed lately, so that reading such a text gives the whole case back.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

namespace lockstep::spec {

class Recollection {
 public:
  void keep(std::string_view text, std::string whole) {
    const std::lock_guard lock(mutex_);
    add(key_of(text), std::move(whole));
  }

  /// What is asked for stays longer, as a fuzzer's corpus must.
  std::optional<std::string> recall(std::string_view text) {
    const std::lock_guard lock(mutex_);
    const size_t key = key_of(text);
    if (const auto found = newer_.find(key); found != newer_.end()) return found->second;
    const auto found = older_.find(key);
    if (found == older_.end()) return {};
    std::string whole = found->second;
    add(key, whole);
    return whole;
  }

 private:
  static size_t key_of(std::string_view text) { return std::hash<std::string_view>()(text); }

  void add(size_t key, std::string whole) {
    constexpr size_t kGenerationBytes = size_t{32} << 20;
    constexpr size_t kOverhead = 80;
    if (bytes_ > kGenerationBytes) {
      std::swap(older_, newer_);
      newer_.clear();
      bytes_ = 0;
    }
    bytes_ += whole.size() + kOverhead;
    newer_[key] = std::move(whole);
  }

  std::mutex mutex_;
  std::unordered_map<size_t, std::string> newer_;
  std::unordered_map<size_t, std::string> older_;
  size_t bytes_ = 0;
};

}  // namespace lockstep::spec
