// The ledger, which holds the sums that an `Account` adds to.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <akin/detail/collect/call_watch.hpp>
#include <akin/detail/profile/counts.hpp>

namespace akin::detail {

/// The back ends' sums for one kernel on one thread, by counter and batch. Any thread may add at
/// any time.
class Ledger {
 public:
  Ledger(std::size_t number, std::size_t counters, std::size_t name_hash = 0)
      : number_{number}, sums_(counters * batch_count), used_(counters), name_hash_{name_hash} {}

  /// Its index among its thread's ledgers, by which a probe can keep state for each kernel.
  [[nodiscard]] std::size_t number() const noexcept { return number_; }

  /// Whether it holds the sums of a body of `measure`, and not those of a named kernel.
  [[nodiscard]] bool is_of_measure() const noexcept { return number_ == 0; }

  /// A hash of the kernel's name, which is the same in all threads' ledgers of one kernel.
  [[nodiscard]] std::size_t name_hash() const noexcept { return name_hash_; }

  void add(std::size_t counter, std::size_t batch, double amount) noexcept {
    if (counter >= used_.size()) return;
    used_[counter].store(true, std::memory_order_relaxed);
    std::atomic<double>& sum = sums_[batch * used_.size() + counter];
    double seen = sum.load(std::memory_order_relaxed);
    while (!sum.compare_exchange_weak(seen, seen + amount, std::memory_order_relaxed)) {
    }
  }

  /// Whether anything was added to the counter. This tells a missing count from a sum of zero.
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
    ++clear_count_;
  }

  /// How often the ledger has been cleared. When this changes, a back end must discard what it
  /// remembers about the kernel.
  [[nodiscard]] unsigned clear_count() const noexcept { return clear_count_; }

  static Ledger* team_of(const Ledger* ledger) noexcept {
    return ledger != nullptr ? ledger->team.load() : nullptr;
  }

  /// The kernel that is charged for the thread's OpenMP workers while this one runs. It is this
  /// one, unless its scope last opened inside a parallel region.
  std::atomic<Ledger*> team{this};

  /// Whether its scope interleaved with other work on its thread, as those of fibers do. The counts
  /// may then belong to either.
  std::atomic<bool> is_interleaved{false};

  std::atomic<bool> has_forked{false};

  /// The stack address at which its scope last opened, if that has always been on a fiber's stack;
  /// else zero.
  std::atomic<std::uint64_t> place_on_fiber{0};

  /// A back end's request to see a coming call of the kernel. That call removes the request, and
  /// reports to it.
  std::atomic<CallWatch*>& call_watch() noexcept { return call_watch_; }

 private:
  std::atomic<unsigned> clear_count_{0};
  std::size_t number_;
  std::vector<std::atomic<double>> sums_;
  std::vector<std::atomic<bool>> used_;
  std::size_t name_hash_;
  std::atomic<CallWatch*> call_watch_{nullptr};
};

}  // namespace akin::detail
