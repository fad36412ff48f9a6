#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include <akin/detail/collect/tables/ledger.hpp>
#include <akin/detail/sampler/sources/ring.hpp>

namespace akin::detail::sampler {

/// Says which kernel ran at each position of a ring. A scope's edge leaves a mark only if samples
/// have arrived since the last one, so short scopes cost a comparison and fill nothing up.
class Marks {
 public:
  /// `settled` is where to keep the position of the last mark.
  explicit Marks(std::atomic<std::uint64_t>& settled) : settled_{settled} {}

  /// Called at an edge: the samples so far are `owner`'s.
  void settle(const Ring& ring, Ledger* owner) noexcept {
    const std::uint64_t head = ring.head();
    if (head != settled_.load(std::memory_order_relaxed)) push(head, owner);
  }

  /// The owner of the sample at `position`. `running` is the kernel that ran when the ring's head
  /// was last read; positions must be asked for in order.
  Ledger* owner_of(std::uint64_t position, Ledger* running, const Ring& ring) noexcept {
    for (; first_.load() != end_.load(); ++first_) {
      const Mark& mark = marks_[first_.load() % marks_.size()];
      // A mark beyond the head was made on the buffer that this one replaced.
      if (position < mark.position && mark.position <= ring.head()) return mark.owner;
    }
    return running;
  }

  /// Rises with each edge that `owner_of` has passed.
  [[nodiscard]] std::size_t edges_passed() const noexcept { return first_.load(); }

  [[nodiscard]] bool has_edges_ahead() const noexcept { return first_.load() != end_.load(); }

  /// The position of the last mark.
  [[nodiscard]] std::uint64_t settled() const noexcept { return settled_; }

  void clear() noexcept {
    first_ = end_.load();
    settled_ = 0;
  }

 private:
  struct Mark {
    std::uint64_t position;
    Ledger* owner;
  };

  __attribute__((noinline)) void push(std::uint64_t head, Ledger* owner) noexcept {
    if (writing_.exchange(true)) return;  // a worker's old and new leader overlap for a moment
    if (end_.load() - first_.load() < marks_.size()) {
      marks_[end_.load() % marks_.size()] = {head, owner};
      ++end_;
    }
    settled_ = head;
    writing_ = false;
  }

  std::atomic<std::uint64_t>& settled_;
  std::atomic<bool> writing_{false};
  std::atomic<std::size_t> first_{0};
  std::atomic<std::size_t> end_{0};
  std::array<Mark, 256> marks_{};  // more than the ring holds samples
};

}  // namespace akin::detail::sampler
