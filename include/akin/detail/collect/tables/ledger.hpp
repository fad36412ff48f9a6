#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <akin/detail/collect/call_watch.hpp>
#include <akin/detail/profile/counts.hpp>

namespace akin::detail {

/// The back ends' sums for one kernel on one thread. Any thread may add at any time.
class Ledger {
 public:
  Ledger(std::size_t number, std::size_t counters, std::size_t name_hash = 0)
      : number_{number}, sums_(counters * batch_count), used_(counters), name_hash_{name_hash} {}

  /// Its place among its thread's ledgers, for a probe to keep state by.
  [[nodiscard]] std::size_t number() const noexcept { return number_; }

  /// The same for all threads' ledgers of one kernel.
  [[nodiscard]] std::size_t name_hash() const noexcept { return name_hash_; }

  void add(std::size_t counter, std::size_t batch, double amount) noexcept {
    if (counter >= used_.size()) return;
    used_[counter].store(true, std::memory_order_relaxed);
    std::atomic<double>& sum = sums_[batch * used_.size() + counter];
    double seen = sum.load(std::memory_order_relaxed);
    while (!sum.compare_exchange_weak(seen, seen + amount, std::memory_order_relaxed)) {
    }
  }

  /// Tells a counter that nobody added to, which is missing, from one whose sum is zero.
  [[nodiscard]] bool has(std::size_t counter) const noexcept {
    return used_[counter].load(std::memory_order_relaxed);
  }

  [[nodiscard]] double sum(std::size_t counter, std::size_t batch) const noexcept {
    return sums_[batch * used_.size() + counter].load(std::memory_order_relaxed);
  }

  void clear() noexcept {
    for (auto& sum : sums_) sum.store(0, std::memory_order_relaxed);
    for (auto& used : used_) used.store(false, std::memory_order_relaxed);
    is_interleaved = has_forked = false;
    ++clearings_;
  }

  /// Lets a back end know that what it remembers about this ledger's past is void.
  [[nodiscard]] unsigned clearings() const noexcept { return clearings_; }

  static Ledger* team_of(const Ledger* ledger) noexcept {
    return ledger != nullptr ? ledger->team.load() : nullptr;
  }

  /// The kernel that the thread's OpenMP workers run meanwhile: this one, unless its scope was last
  /// seen to open inside a parallel region.
  std::atomic<Ledger*> team{this};

  /// Whether its scope took turns with other work on its thread, as those of fibers do. Then nobody
  /// knows whose the counts are.
  std::atomic<bool> is_interleaved{false};

  std::atomic<bool> has_forked{false};

  /// Where its scope last opened, if that has always been on a fiber's stack; else zero.
  std::atomic<std::uint64_t> place_on_fiber{0};

  /// A coming call of the kernel takes the watch away, and reports to it.
  std::atomic<CallWatch*>& call_watch() noexcept { return call_watch_; }

 private:
  std::atomic<unsigned> clearings_{0};
  std::size_t number_;
  std::vector<std::atomic<double>> sums_;
  std::vector<std::atomic<bool>> used_;
  std::size_t name_hash_;
  std::atomic<CallWatch*> call_watch_{nullptr};
};

}  // namespace akin::detail
