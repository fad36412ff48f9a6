// The calls and times of one kernel on one thread.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/collect/tables/ledger.hpp>
#include <akin/detail/system/clock.hpp>
#include <akin/scope.hpp>

namespace akin::detail {

/// A number that one thread writes and any may read, at the cost of plain loads and stores.
template <class T>
class SingleWriter {
 public:
  [[nodiscard]] T get() const noexcept { return value_.load(std::memory_order_relaxed); }
  void set(T value) noexcept { value_.store(value, std::memory_order_relaxed); }
  void add(T amount) noexcept { set(get() + amount); }

 private:
  std::atomic<T> value_{};
};

/// A histogram of durations with eight buckets per doubling, indexed like a floating-point number's
/// leading bits. It must be cleared before its first use.
class TickHistogram {
 public:
  /// Adds a duration, but finds its bucket only at the next call. The next reading of the clock
  /// would otherwise wait for that arithmetic, which is a tenth of a scope's cost.
  [[gnu::always_inline]] void add(Ticks ticks) noexcept {
    if (__builtin_expect(latest_.get() != none, true)) buckets_[bucket_of(latest_.get())].add(1);
    latest_.set(ticks);
    if (ticks > longest_.get()) longest_.set(ticks);
    if (ticks < shortest_.get()) shortest_.set(ticks);
  }

  void clear() noexcept {
    for (auto& bucket : buckets_) bucket.set(0);
    latest_.set(none);
    longest_.set(0);
    shortest_.set(~Ticks{0});
  }

  [[nodiscard]] Ticks shortest() const noexcept { return shortest_.get(); }
  [[nodiscard]] Ticks longest() const noexcept { return longest_.get(); }

  /// Calls `use(ticks, entries)` for each bucket that has any.
  template <class Use>
  void for_each_bucket(Use use) const {
    const Ticks latest = latest_.get();
    const std::size_t of_latest = latest != none ? bucket_of(latest) : buckets_.size();
    for (std::size_t i = 0; i < buckets_.size(); ++i) {
      const auto entries = static_cast<double>(buckets_[i].get() + (i == of_latest ? 1 : 0));
      if (entries > 0) use(centre_of(i), entries);
    }
  }

 private:
  static constexpr Ticks none = ~Ticks{0};
  static constexpr std::size_t steps = 8;
  static constexpr std::size_t doublings = 46;  // a day, at 3 GHz

  static std::size_t bucket_of(Ticks ticks) noexcept {
    const auto shift = static_cast<std::size_t>(60 - __builtin_clzll(ticks | steps));
    return std::min<std::size_t>(shift * steps + (ticks >> shift), steps * doublings - 1);
  }

  static double centre_of(std::size_t bucket) {
    const std::size_t shift = std::max<std::size_t>(bucket / steps, 1) - 1;
    return std::ldexp(static_cast<double>(bucket - shift * steps) + 0.5, static_cast<int>(shift));
  }

  SingleWriter<Ticks> latest_;
  SingleWriter<Ticks> longest_;
  SingleWriter<Ticks> shortest_;
  std::array<SingleWriter<std::uint64_t>, steps * doublings> buckets_;
};

/// Compares two texts of one length, `word` bytes at a time. They must be empty, or at least one
/// word long; the last word may overlap the one before.
template <std::size_t word>
[[gnu::always_inline]] inline bool same_words(std::string_view text, const char* other) noexcept {
  const auto same_at = [&](std::size_t at) {
    return __builtin_memcmp(text.data() + at, other + at, word) == 0;
  };
  for (std::size_t at = 0; at + word < text.size(); at += word) {
    if (!same_at(at)) return false;
  }
  return text.empty() || same_at(text.size() - word);
}

/// What one thread has recorded for one kernel. Only that thread writes to it, except to the
/// ledger.
struct Record {
  struct BatchTotals {
    SingleWriter<std::uint64_t> calls;
    SingleWriter<Ticks> ticks;
    SingleWriter<double> flops;
    SingleWriter<double> bytes;
  };

  Record(std::string_view kernel_name, std::size_t number, std::size_t counters)
      : ledger{number, counters, std::hash<std::string_view>{}(kernel_name)}, name{kernel_name} {
    parents.reserve(8);
  }

  /// Compares word by word, since a call to memcmp would be a tenth of a scope's cost.
  [[nodiscard, gnu::always_inline]] bool is_named(std::string_view other) const noexcept {
    if (other.size() != name.size()) return false;
    if (__builtin_expect(other.size() >= 8, true)) return same_words<8>(other, name.data());
    return other.size() >= 4 ? same_words<4>(other, name.data())
                             : same_words<1>(other, name.data());
  }

  [[nodiscard]] std::uint64_t ended_calls() const noexcept {
    std::uint64_t calls = 0;
    for (const BatchTotals& batch : batches) calls += batch.calls.get();
    return calls;
  }

  /// Begins a call, and returns the batch that it goes to. Calls go to the batches in rotation.
  std::size_t open_call() noexcept {
    ++open_calls;
    last_batch = last_batch + 1 == batch_count ? 0 : last_batch + 1;
    return last_batch;
  }

  [[gnu::always_inline]] void close_call(std::size_t batch, Ticks elapsed, Ticks self) noexcept {
    batches[batch].calls.add(1);
    batches[batch].ticks.add(self);
    durations.add(self);
    if (__builtin_expect(--open_calls == 0, true))
      inclusive.add(elapsed);  // a recursion counts once
  }

  [[gnu::always_inline]] void add_work(std::size_t batch, const Work& work) noexcept {
    if (work.flops == 0 && work.bytes == 0) return;
    declared_work.set(true);
    batches[batch].flops.add(work.flops);
    batches[batch].bytes.add(work.bytes);
  }

  /// Clears the record if there was a reset since the last call. Readers skip a record of an
  /// earlier epoch, so a reset never has to write to another thread's numbers.
  [[gnu::always_inline]] void enter_epoch(std::uint32_t current) noexcept {
    if (epoch.load(std::memory_order_relaxed) != current) start_afresh(current);
  }

  [[gnu::cold, gnu::noinline]] void start_afresh(std::uint32_t current) noexcept {
    for (BatchTotals& batch : batches) {
      batch.calls.set(0);
      batch.ticks.set(0);
      batch.flops.set(0);
      batch.bytes.set(0);
    }
    inclusive.set(0);
    declared_work.set(false);
    durations.clear();
    epoch.store(current, std::memory_order_release);
  }

  Ledger ledger;  // first, so that its address is the record's
  const std::string name;
  std::atomic<std::uint32_t> epoch{0};
  std::uint32_t open_calls = 0;
  std::size_t last_batch = batch_count - 1;
  const Record* last_parent = nullptr;
  SingleWriter<bool> declared_work;
  SingleWriter<Ticks> inclusive;
  std::array<BatchTotals, batch_count> batches;
  TickHistogram durations;
  bool was_on_thread_stack = false;
  bool ended_out_of_order = false;     // a scope of it ended out of order
  std::vector<const Record*> parents;  // sorted; changed under the collector's lock
};

}  // namespace akin::detail
