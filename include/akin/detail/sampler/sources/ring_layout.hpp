// The sizes of a ring buffer, and what the signal source writes to it.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/sources/sample.hpp>

namespace akin::detail::sampler {

/// A ring is a `perf_event_mmap_page` in a page of its own, and then the data.
struct RingLayout {
  static constexpr std::size_t page_size = 4096;
  static constexpr std::size_t data_size = 32 * page_size;  // 100 samples; perf locks this memory
  static constexpr std::size_t mapped_size = page_size + data_size;
  /// The size of a record from the signal source. It divides the ring, so no such record wraps.
  static constexpr std::uint16_t slot_size = 2048;
};

/// A record from the signal source. Only a reader in another process gets more than the sample.
struct SignalRecord {
  Sample sample;
  std::uint64_t sequence;
  pid_t thread;
};
static_assert(sizeof(SignalRecord) <= RingLayout::slot_size);

}  // namespace akin::detail::sampler
