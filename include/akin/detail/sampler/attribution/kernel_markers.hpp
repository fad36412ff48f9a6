// Records which kernel was running at each position of a ring, so that scopes need no time stamps.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include <akin/detail/collect/tables/ledger.hpp>
#include <akin/detail/sampler/sources/ring.hpp>

namespace akin::detail::sampler {

/// A queue of markers, each of which assigns the samples before a position to a kernel. An edge
/// adds a marker only if samples have arrived since the last one. So a short scope costs one
/// comparison, and can't fill the queue.
class KernelMarkers {
 public:
  /// The position of the last marker is kept in `marked_up_to`, where a `ProbeBypass` can read it.
  explicit KernelMarkers(std::atomic<std::uint64_t>& marked_up_to) : marked_up_to_{marked_up_to} {}

  /// Assigns the samples since the last marker to `owner`. Called at an edge.
  void mark(const Ring& ring, Ledger* owner) noexcept {
    const std::uint64_t head = ring.head();
    if (head != marked_up_to_.load(std::memory_order_relaxed)) push(head, owner);
  }

  /// Returns the kernel of the sample at `position`. `running` is the kernel that was running when
  /// the ring's head was last read. Positions must be asked for in ascending order.
  Ledger* owner_of(std::uint64_t position, Ledger* running, const Ring& ring) noexcept {
    for (; first_.load() != end_.load(); ++first_) {
      const Marker& marker = markers_[first_.load() % markers_.size()];
      // A marker beyond the head is left over from the buffer that this one replaced.
      if (position < marker.position && marker.position <= ring.head()) return marker.owner;
    }
    return running;
  }

  /// The number of markers that `owner_of` has consumed.
  [[nodiscard]] std::size_t edges_passed() const noexcept { return first_.load(); }

  [[nodiscard]] bool has_edges_ahead() const noexcept { return first_.load() != end_.load(); }

  /// The position of the last marker.
  [[nodiscard]] std::uint64_t marked_up_to() const noexcept { return marked_up_to_; }

  void clear() noexcept {
    first_ = end_.load();
    marked_up_to_ = 0;
  }

 private:
  struct Marker {
    std::uint64_t position;
    Ledger* owner;
  };

  __attribute__((noinline)) void push(std::uint64_t head, Ledger* owner) noexcept {
    // A worker's old and new leader may both get here for a moment.
    if (writing_.exchange(true)) return;
    if (end_.load() - first_.load() < markers_.size()) {
      markers_[end_.load() % markers_.size()] = {head, owner};
      ++end_;
    }
    marked_up_to_ = head;
    writing_ = false;
  }

  std::atomic<std::uint64_t>& marked_up_to_;
  std::atomic<bool> writing_{false};
  std::atomic<std::size_t> first_{0};
  std::atomic<std::size_t> end_{0};
  std::array<Marker, 256> markers_{};  // more than the number of samples in a full ring
};

}  // namespace akin::detail::sampler
