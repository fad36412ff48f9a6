#pragma once

#include <atomic>
#include <cstdint>

#include <akin/detail/collect/tables/ledger.hpp>

namespace akin::detail {

/// Calling a probe is a third of a scope's cost, and a sampler has nothing to do at nearly all
/// edges. While the watched word is as the probe last saw it, an edge only notes who runs now.
struct Bypass {
  static constexpr std::uint64_t zero = 0;
  static constexpr std::uint64_t never_seen = ~zero;

  [[nodiscard]] bool is_open() const noexcept {
    const std::uint64_t* word = watched.load(std::memory_order_relaxed);
    return __atomic_load_n(word, __ATOMIC_ACQUIRE) == seen.load(std::memory_order_relaxed);
  }

  void close() noexcept { watched = &never_seen; }

  std::atomic<const std::uint64_t*> watched{&zero};
  std::atomic<std::uint64_t> seen{0};
  std::atomic<Ledger*> running{nullptr};
};

}  // namespace akin::detail
