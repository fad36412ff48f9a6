#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <akin/backends/counting/books.hpp>
#include <akin/backends/counting/picker.hpp>
#include <akin/collect/keep_errno.hpp>

namespace akin::detail::counting {

/// Reads a thread's counters at scope edges, as often as each kernel can bear.
class CountingProbe final : public Probe {
 public:
  /// `read_ticks` is the cost of one reading. If it is zero, all stretches are read.
  CountingProbe(std::unique_ptr<Meter> meter, const Books& books, double read_ticks,
                double seconds_per_tick)
      : meter_{std::move(meter)},
        books_{books},
        lap_{empty_lap(books.layout())},
        seconds_per_tick_{seconds_per_tick},
        block_ticks_{2 * read_ticks / reading_budget},
        stale_ticks_{static_cast<Ticks>(2 * block_ticks_)},
        long_ticks_{10 * stale_ticks_} {}

  void on_edge(const Edge& edge) override {
    Ledger* from = ledger_of(edge.from);
    Ledger* to = ledger_of(edge.to);
    if (from == to) return;  // a recursion, or a scope inside `measure`
    const Ticks length = edge.ticks - std::min(edge.ticks, last_edge_);
    last_edge_ = edge.ticks;
    std::uint32_t ended_weight = 0;
    if (from != nullptr) {
      picker_of(*from).note_stretch(length);
      // A long call of a kernel that is mostly short must be neither missed nor multiplied. The
      // last reading is never stale, so little else is in its lap.
      ended_weight = length >= long_ticks_ ? 1 : weight_;
    }
    weight_ = to != nullptr ? picker_of(*to).next_weight(block_ticks_, random_) : 0;
    if (ended_weight == 0 && weight_ == 0 && edge.ticks - last_read_ < stale_ticks_) return;
    read(edge, ended_weight);
  }

 private:
  /// Of a kernel's time. It leaves most of 2% to the scope itself and to the sampler.
  static constexpr double reading_budget = 0.002;

  [[gnu::always_inline]] Picker& picker_of(const Ledger& ledger) {
    if (__builtin_expect(ledger.number() >= pickers_.size(), false)) add_pickers(ledger);
    Picker& picker = pickers_[ledger.number()];
    if (__builtin_expect(picker.clearings != ledger.clearings(), false)) {
      picker = {};
      picker.clearings = ledger.clearings();
    }
    return picker;
  }

  [[gnu::cold, gnu::noinline]] void add_pickers(const Ledger& ledger) {
    const KeepErrno keep_errno;
    pickers_.resize(ledger.number() + 1);
  }

  [[gnu::noinline]] void read(const Edge& edge, std::uint32_t ended_weight) {
    const KeepErrno keep_errno;
    const Ticks since = edge.ticks - std::min(edge.ticks, last_read_);
    meter_->read(lap_, seconds_per_tick_ * static_cast<double>(since));
    last_read_ = edge.ticks;
    if (ended_weight != 0) books_.book(edge.from, lap_, ended_weight);
    if (weight_ != 0) meter_->take_turn(picker_of(*ledger_of(edge.to)).next_turn());
  }

  std::unique_ptr<Meter> meter_;
  const Books& books_;
  Lap lap_;
  double seconds_per_tick_;
  double block_ticks_;
  Ticks stale_ticks_;
  Ticks long_ticks_;
  Ticks last_edge_ = 0;
  Ticks last_read_ = 0;
  std::uint32_t weight_ = 0;  // of the running stretch
  std::vector<Picker> pickers_;
  Random random_;
};

}  // namespace akin::detail::counting
