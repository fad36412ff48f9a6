// Lets a scope skip the call of its thread's probe.
#pragma once

#include <atomic>
#include <cstdint>

#include <akin/detail/collect/tables/ledger.hpp>

namespace akin::detail {

/// A virtual call of a probe is a third of a scope's cost, and the sampler has nothing to do at
/// nearly all edges. So the probe names a word in memory that changes when it has work. While that
/// word equals `seen`, the bypass is open, and an edge only stores the running kernel here.
struct ProbeBypass {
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
