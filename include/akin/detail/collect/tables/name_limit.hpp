// Limits the number of kernel names.
#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>
#include <unordered_set>

namespace akin::detail {

/// Bounds the memory of a program that makes up a new name for each call, on however many threads.
class NameLimit {
 public:
  static constexpr std::size_t most = 16'384;

  /// Whether the name is new and there is no room for it. It needs no lock, as the set doesn't
  /// change once it is full.
  [[nodiscard]] bool refuses(std::string_view name) const noexcept {
    return is_full_.load(std::memory_order_acquire) && names_.count(name) == 0;
  }

  /// Adds a name, whose text must stay at its address. The caller holds the collector's lock.
  void note(std::string_view name) {
    if (is_full_.load(std::memory_order_relaxed)) return;
    names_.insert(name);
    is_full_.store(names_.size() == most, std::memory_order_release);
  }

 private:
  std::unordered_set<std::string_view> names_;
  std::atomic<bool> is_full_{false};
};

}  // namespace akin::detail
