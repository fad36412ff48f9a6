#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <akin/detail/collect/tables/ledger.hpp>
#include <akin/detail/system/clock.hpp>
#include <akin/detail/system/keep_errno.hpp>
#include <akin/detail/system/random.hpp>

namespace akin::detail::counting {

/// Picks the stretches of one kernel whose counters are read; a stretch lasts from one scope edge
/// to the next. Of each block of stretches, one is drawn by chance and stands for all. So totals
/// are unbiased whatever the pattern of the calls, and exact for a kernel whose calls are alike.
class Picker {
 public:
  /// How many stretches the next one stands for; zero if it isn't read. A block is to last for
  /// `block_ticks`.
  [[gnu::always_inline]] std::uint32_t next_weight(double block_ticks, Random& random) noexcept {
    if (left_ == 0) begin_block(block_ticks, random);
    return --left_ == picked_ ? block_size_ : 0;
  }

  void note_stretch(Ticks length) noexcept {
    ticks_ += length;
    ++stretches_;
  }

  /// Zero before the first has ended.
  [[nodiscard]] Ticks mean_length() const noexcept {
    return stretches_ > 0 ? ticks_ / stretches_ : 0;
  }

  /// Drifts against a count of the stretches, which could keep step with the kernel's own pattern.
  std::uint64_t next_turn() noexcept {
    constexpr std::uint64_t turns_between_skips = 6;
    const std::uint64_t turn = turns_++;
    return turn + turn / turns_between_skips;
  }

  unsigned clearings = 0;  ///< of the kernel's ledger, when this picker began

 private:
  [[gnu::noinline]] void begin_block(double block_ticks, Random& random) noexcept {
    // The last block may stay unfinished, so blocks are small beside what has gone before.
    constexpr double blocks_before = 16;
    constexpr double largest_block = 1e6;
    const auto stretches = static_cast<double>(stretches_);
    const double affordable = block_ticks * stretches / static_cast<double>(ticks_ + 1) + 0.5;
    const double size = std::min({affordable, stretches / blocks_before, largest_block});
    left_ = block_size_ = static_cast<std::uint32_t>(std::max(size, 1.0));
    picked_ = static_cast<std::uint32_t>(random.below(block_size_));
  }

  std::uint32_t left_ = 0;
  std::uint32_t picked_ = 0;
  std::uint32_t block_size_ = 1;
  Ticks ticks_ = 0;
  std::uint64_t stretches_ = 0;
  std::uint64_t turns_ = 0;
};

/// One for each kernel of a thread.
class Pickers {
 public:
  [[gnu::always_inline]] Picker& of(const Ledger& ledger) {
    if (__builtin_expect(ledger.number() >= all_.size(), false)) add_up_to(ledger);
    Picker& picker = all_[ledger.number()];
    if (__builtin_expect(picker.clearings != ledger.clearings(), false)) {
      picker = {};
      picker.clearings = ledger.clearings();
    }
    return picker;
  }

 private:
  [[gnu::noinline]] void add_up_to(const Ledger& ledger) {
    const KeepErrno keep_errno;
    all_.resize(ledger.number() + 1);
  }

  std::vector<Picker> all_;
};

/// The lengths that keep readings within their budget. With no cost, all stretches are read.
struct Pace {
  /// Of a kernel's time. It leaves most of 2% to the scope itself and to the sampler.
  static constexpr double reading_budget = 0.002;

  explicit Pace(double read_ticks = 0)
      : block_ticks{2 * read_ticks / reading_budget},
        stale_ticks{static_cast<Ticks>(2 * block_ticks)},
        long_ticks{10 * stale_ticks} {}

  double block_ticks;
  Ticks stale_ticks;  ///< An edge at which the last reading is this old takes a new one.
  /// A long call of a kernel that is mostly short must be neither missed nor multiplied, so it
  /// stands for itself. The last reading is never stale, so little else is in its lap.
  Ticks long_ticks;
};

}  // namespace akin::detail::counting
