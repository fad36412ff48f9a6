// Adds up the threads' records of one kernel. It doesn't use the program's heap, so a checkpoint
// can use it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <akin/detail/collect/backend_set.hpp>
#include <akin/detail/collect/tables/frame.hpp>
#include <akin/detail/features/sum_converter.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail {

class KernelSums {
 public:
  struct Totals {
    double calls = 0;
    double seconds = 0;
    double flops = 0;
    double bytes = 0;
  };

  /// `repeats` is the number of calls of the body within one scope of `measure`.
  KernelSums(const BackendSet& backends, double seconds_per_tick, double repeats = 1)
      : backends_{&backends},
        seconds_per_tick_{seconds_per_tick},
        repeats_{repeats},
        sums_(backends.counter_count() * batch_count),
        used_(backends.counter_count()) {}

  /// Adds one thread's record. Its calls and times are left out unless they are of this epoch, that
  /// is, unless they came after the last reset.
  void add(const Record& record, std::uint32_t epoch) {
    add_counts(record.ledger);
    for (const Record* parent : record.parents) parents[parent->name] = true;
    seconds_of_thread_ = 0;
    if (record.epoch.load(std::memory_order_acquire) != epoch) return;
    for (std::size_t i = 0; i < batch_count; ++i) {
      const Record::BatchTotals& more = record.batches[i];
      add_time(i, static_cast<double>(more.calls.get()) * repeats_, seconds_of(more.ticks.get()));
      batches[i].flops += more.flops.get();
      batches[i].bytes += more.bytes.get();
    }
    has_declared_work_ = has_declared_work_ || record.declared_work.get();
    inclusive_seconds_ += seconds_of(record.inclusive.get());
    add_durations(record.durations);
  }

  /// Adds a call that is still open, on the thread whose record was added last.
  void add_open_call(std::size_t batch, Ticks self, Ticks inclusive) {
    add_time(batch, 1, seconds_of(self));
    inclusive_seconds_ += seconds_of(inclusive);
    unfinished_.calls += 1;
    unfinished_.seconds += seconds_of(self);
  }

  [[nodiscard]] Totals total() const {
    Totals all;
    for (const Totals& batch : batches) {
      all.calls += batch.calls;
      all.seconds += batch.seconds;
    }
    return all;
  }

  /// It is at least the self time, since the inner calls of a recursion that is still open have
  /// self time but no inclusive time yet.
  [[nodiscard]] double inclusive_seconds() const {
    return std::max(total().seconds, inclusive_seconds_);
  }

  /// Calls `use(name, value)` for each count of the batch, as `SumConverter` expects them. A name
  /// may come more than once.
  template <class Use>
  void for_each_count(std::size_t batch, Use use) const {
    for (std::size_t i = 0; i < used_.size() && !is_interleaved_; ++i) {
      if (used_[i] != 0 && backends_->is_live(i) && !is_absurd(i))
        use(backends_->counter_names()[i], sums_[i * batch_count + batch]);
    }
    const auto is_sane = [&](double Totals::*amount) {
      return std::all_of(batches.begin(), batches.end(),
                         [&](const Totals& one) { return is_sane_count(one.*amount); });
    };
    if (has_declared_work_ && is_sane(&Totals::flops)) use(flops_count, batches[batch].flops);
    if (has_declared_work_ && is_sane(&Totals::bytes)) use(bytes_count, batches[batch].bytes);
    if (batch > 0) return;
    use(busiest_seconds, busiest_seconds_);
    if (is_interleaved_) use(interleaved_scopes, 1);
    if (has_forked_) use(forked_scopes, 1);
    if (unfinished_.calls == 0) return;
    use(unfinished_calls, unfinished_.calls);
    use(unfinished_seconds, unfinished_.seconds);
  }

  /// Returns the kernel with raw sums, which `SumConverter::apply` has yet to turn into counts.
  [[nodiscard]] Kernel to_kernel() const {
    Kernel kernel;
    kernel.name = name;
    kernel.calls = total().calls;
    kernel.seconds = total().seconds;
    kernel.inclusive_seconds = inclusive_seconds();
    for (const auto& parent : parents) kernel.parents.emplace_back(parent.first);
    kernel.call_times = {shortest, longest, {buckets.begin(), buckets.end()}};
    for (std::size_t i = 0; i < batch_count; ++i) {
      Counts counts;
      for_each_count(i, [&](const std::string& count, double value) { counts[count] += value; });
      kernel.batches.push_back({batches[i].calls, batches[i].seconds, std::move(counts)});
    }
    return kernel;
  }

  std::string_view name;
  std::array<Totals, batch_count> batches;
  own::Map<std::string_view, bool> parents;
  // These three become the fields of `CallTimes`.
  double shortest = 0;
  double longest = 0;
  own::Map<int, double> buckets;

 private:
  [[nodiscard]] double seconds_of(Ticks ticks) const {
    return static_cast<double>(ticks) * seconds_per_tick_;
  }

  /// Whether a sum is finite, and small enough for many ranks to be added up.
  static bool is_sane_count(double sum) {
    return is_finite(sum) && std::abs(sum) < largest_count / 1e9;
  }

  /// Whether any batch has an impossible sum. The count is then dropped from all batches, since the
  /// rest of it would mislead.
  [[nodiscard]] bool is_absurd(std::size_t counter) const {
    const double* first = &sums_[counter * batch_count];
    return !std::all_of(first, first + batch_count, is_sane_count);
  }

  void add_counts(const Ledger& ledger) {
    is_interleaved_ = is_interleaved_ || ledger.is_interleaved;
    has_forked_ = has_forked_ || ledger.has_forked;
    for (std::size_t i = 0; i < used_.size(); ++i) {
      if (!ledger.has(i)) continue;
      used_[i] = 1;
      for (std::size_t batch = 0; batch < batch_count; ++batch)
        sums_[i * batch_count + batch] += ledger.sum(i, batch);
    }
  }

  void add_time(std::size_t batch, double calls, double seconds) {
    batches[batch].calls += calls;
    batches[batch].seconds += seconds;
    seconds_of_thread_ += seconds;
    busiest_seconds_ = std::max(busiest_seconds_, seconds_of_thread_);
  }

  void add_durations(const TickHistogram& durations) {
    const double own_longest = seconds_of(durations.longest()) / repeats_;
    const double own_shortest = std::min(seconds_of(durations.shortest()) / repeats_, own_longest);
    durations.for_each_bucket([&](double ticks, double entries) {
      shortest = buckets.empty() ? own_shortest : std::min(shortest, own_shortest);
      longest = std::max(longest, own_longest);
      buckets[time_bucket(ticks * seconds_per_tick_ / repeats_)] += entries * repeats_;
    });
  }

  const BackendSet* backends_;
  double seconds_per_tick_;
  double repeats_;
  own::Vector<double> sums_;
  own::Vector<char> used_;
  double inclusive_seconds_ = 0;
  double seconds_of_thread_ = 0;
  double busiest_seconds_ = 0;
  Totals unfinished_;
  bool has_declared_work_ = false;
  bool is_interleaved_ = false;
  bool has_forked_ = false;
};

}  // namespace akin::detail
