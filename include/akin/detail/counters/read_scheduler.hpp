// Decides in which intervals counters are read, so that short kernels are not slowed. An interval
// lasts from one scope edge to the next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <akin/detail/collect/tables/ledger.hpp>
#include <akin/detail/system/clock.hpp>
#include <akin/detail/system/keep_errno.hpp>
#include <akin/detail/system/random.hpp>

namespace akin::detail::counting {

/// Schedules the readings of one kernel. Its intervals are grouped into blocks, and one random
/// interval of each block is read and represents them all. So totals are unbiased whatever the
/// pattern of the calls, and exact for a kernel whose calls are alike.
class ReadScheduler {
 public:
  /// Returns how many intervals the next one represents, or zero if it isn't read. A block should
  /// last for `block_ticks`.
  [[gnu::always_inline]] std::uint32_t next_weight(double block_ticks, Random& random) noexcept {
    if (left_ == 0) begin_block(block_ticks, random);
    return --left_ == picked_ ? block_size_ : 0;
  }

  void note_interval(Ticks length) noexcept {
    ticks_ += length;
    ++intervals_;
  }

  /// The mean length of an interval, or zero before the first has ended.
  [[nodiscard]] Ticks mean_length() const noexcept {
    return intervals_ > 0 ? ticks_ / intervals_ : 0;
  }

  /// Returns the number that selects the next group of events. It skips a number now and then,
  /// since a plain count could keep step with a pattern in the kernel's calls.
  std::uint64_t next_turn() noexcept {
    constexpr std::uint64_t turns_between_skips = 6;
    const std::uint64_t turn = turns_++;
    return turn + turn / turns_between_skips;
  }

  unsigned clear_count = 0;  ///< That of the kernel's ledger, when this scheduler began.

 private:
  [[gnu::noinline]] void begin_block(double block_ticks, Random& random) noexcept {
    // The last block may stay unfinished, so a block is kept small beside all intervals before it.
    constexpr double blocks_before = 16;
    constexpr double largest_block = 1e6;
    const auto intervals = static_cast<double>(intervals_);
    const double affordable = block_ticks * intervals / static_cast<double>(ticks_ + 1) + 0.5;
    const double size = std::min({affordable, intervals / blocks_before, largest_block});
    left_ = block_size_ = static_cast<std::uint32_t>(std::max(size, 1.0));
    picked_ = static_cast<std::uint32_t>(random.below(block_size_));
  }

  std::uint32_t left_ = 0;
  std::uint32_t picked_ = 0;
  std::uint32_t block_size_ = 1;
  Ticks ticks_ = 0;
  std::uint64_t intervals_ = 0;
  std::uint64_t turns_ = 0;
};

/// One scheduler for each kernel of a thread.
class ReadSchedulers {
 public:
  [[gnu::always_inline]] ReadScheduler& of(const Ledger& ledger) {
    if (__builtin_expect(ledger.number() >= all_.size(), false)) add_up_to(ledger);
    ReadScheduler& scheduler = all_[ledger.number()];
    if (__builtin_expect(scheduler.clear_count != ledger.clear_count(), false)) {
      scheduler = {};
      scheduler.clear_count = ledger.clear_count();
    }
    return scheduler;
  }

 private:
  [[gnu::noinline]] void add_up_to(const Ledger& ledger) {
    const KeepErrno keep_errno;
    all_.resize(ledger.number() + 1);
  }

  std::vector<ReadScheduler> all_;
};

/// The times that keep readings within their budget. If a reading costs nothing, every interval is
/// read.
struct ReadTiming {
  /// The share of a kernel's time that readings may take. It leaves most of 2% to the scope itself
  /// and to the sampler.
  static constexpr double reading_budget = 0.002;

  explicit ReadTiming(double read_ticks = 0)
      : block_ticks{2 * read_ticks / reading_budget},
        stale_ticks{static_cast<Ticks>(2 * block_ticks)},
        long_ticks{10 * stale_ticks} {}

  double block_ticks;
  Ticks stale_ticks;  ///< An edge at which the last reading is this old takes a new one.
  /// An interval of this length is always read, with a weight of 1: a long call of a mostly short
  /// kernel must be neither missed nor multiplied. The last reading is never stale, so its delta
  /// holds little else.
  Ticks long_ticks;
};

}  // namespace akin::detail::counting
