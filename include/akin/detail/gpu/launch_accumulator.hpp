// Turns launches, their activity records and their counter readings into the counts of their
// scopes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <akin/collect/backend.hpp>
#include <akin/detail/gpu/counting_policy.hpp>
#include <akin/detail/gpu/subscription.hpp>

namespace akin::detail::cupti {

/// Every launch is timed, but few are counted. For the features, each of the others is taken to be
/// like one of the latest counted launches of its function, scaled to its own time. So a scope's
/// functions are weighted by their time, however often each was counted.
class LaunchAccumulator {
 public:
  static constexpr std::size_t most_launches_in_flight = std::size_t{1} << 17U;

  LaunchAccumulator(const CountingPolicy& policy, Counters& counters)
      : policy_{policy},
        launches_{counters.declare(gpu_launches)},
        seconds_{counters.declare(gpu_seconds)},
        covered_seconds_{counters.declare(gpu_covered_seconds)},
        copy_seconds_{counters.declare(gpu_copy_seconds)},
        blocks_{counters.declare(gpu_blocks)},
        threads_{counters.declare(gpu_threads)},
        host_seconds_{counters.declare(gpu_host_seconds)} {
    gpu::Readings all;
    for (const std::string& metric : gpu::metrics_of(policy.sets)) all[metric] = 1;
    for (const Counts& counts :
         {gpu::feature_counts(policy.sets, all, 1), gpu::metric_counts(all)}) {
      for (const auto& count : counts)
        counters_.emplace(count.first, counters.declare(count.first));
    }
  }

  /// Records a launch, and returns whether it is due to be counted. `id` is CUPTI's correlation id,
  /// and `function` is null for a graph or a copy.
  CountReason note_launch(std::uint32_t id, const Account& account, CUfunction function) {
    const std::lock_guard<std::mutex> guard{lock_};
    const unsigned clear_count = ledger_of(account)->clear_count();
    Site* site = function != nullptr ? &sites_[{ledger_of(account), function}] : nullptr;
    latest_id_ = widened(id);
    in_flight_.insert_or_assign(in_flight_.end(), latest_id_, InFlight{account, clear_count, site});
    if (in_flight_.size() > most_launches_in_flight) forget_oldest();
    if (site == nullptr || site->is_excluded) return CountReason::none;
    if (site->clear_count != clear_count) *site = {clear_count, 0, 0, {}};
    const bool is_later_one = policy_.counts_later_launch(++site->launches);
    if (site->counted == 0) return CountReason::first_count;
    return is_later_one || site->counted < policy_.first_launches ? CountReason::further_count
                                                                  : CountReason::none;
  }

  /// Adds a launch that was counted in place of being traced. `readings` is empty if counting
  /// failed.
  void add_counted(std::uint32_t id, const Shape& shape, const gpu::Readings& readings) {
    const std::lock_guard<std::mutex> guard{lock_};
    const auto entry = in_flight_.extract(widened(id));
    if (entry.empty() || entry.mapped().is_stale() || readings.empty()) return;
    const InFlight& launch = entry.mapped();
    const double seconds = 1e-9 * readings.at(gpu::duration);
    const Sample sample{launch.account, seconds,
                        amounts_of(gpu::feature_counts(policy_.sets, readings, seconds))};
    add_launch(launch.account, shape, seconds, &sample);
    add(launch.account, amounts_of(gpu::metric_counts(readings)), 1);
    launch.site->keep(sample);
  }

  /// Stops counting this launch's function in its scope, since the wait for its kernel has timed
  /// out.
  void exclude_function(std::uint32_t id) {
    const std::lock_guard<std::mutex> guard{lock_};
    const auto place = in_flight_.find(widened(id));
    if (place != in_flight_.end()) place->second.site->is_excluded = true;
  }

  /// Adds a counted launch whose readings are useless, since other work had to be let into its
  /// range.
  void add_contaminated(std::uint32_t id, const Shape& shape, double seconds) {
    const std::lock_guard<std::mutex> guard{lock_};
    const auto entry = in_flight_.extract(widened(id));
    if (entry.empty()) return;
    const InFlight& launch = entry.mapped();
    if (!launch.is_stale()) add_launch(launch.account, shape, seconds, launch.site->next());
  }

  /// Adds an activity record. Returns false if it is of a call in a scope, and came incomplete or
  /// too late.
  bool add_record(const ActivityRecord& record) {
    const std::lock_guard<std::mutex> guard{lock_};
    const auto place = in_flight_.find(widened(record.id));
    if (place == in_flight_.end()) return widened(record.id) > forgotten_until_;
    const InFlight launch = place->second;
    // A graph or a copy may have more records to come.
    if (launch.site != nullptr && record.shape) in_flight_.erase(place);
    if (launch.is_stale()) return true;
    if (record.start == 0 || record.end < record.start) return false;
    const double seconds = 1e-9 * static_cast<double>(record.end - record.start);
    if (record.shape) {
      add_launch(launch.account, *record.shape, seconds,
                 launch.site != nullptr ? launch.site->next() : nullptr);
    } else {
      launch.account.add(copy_seconds_, seconds);
    }
    return true;
  }

  /// Notes that a launch has failed, or may have gone into a stream capture, so no record need
  /// come.
  void expect_no_record(std::uint32_t id) {
    const std::lock_guard<std::mutex> guard{lock_};
    const auto place = in_flight_.find(widened(id));
    if (place != in_flight_.end()) place->second.expects_record = false;
  }

  /// Called once all records are in. Returns whether any launch never got one.
  bool stop_expecting_records() {
    const std::lock_guard<std::mutex> guard{lock_};
    bool has_lost = false;
    for (auto& entry : in_flight_) {
      InFlight& launch = entry.second;
      if (launch.expects_record && !launch.is_stale()) has_lost = true;
      launch.expects_record = false;
    }
    return has_lost;
  }

  void add_host_time(const Account& account, double seconds) const {
    account.add(host_seconds_, seconds);
  }

 private:
  using Amounts = std::vector<std::pair<Counter, double>>;

  struct Sample {
    Account account;  // launches that copy it use its batch, so batches differ as samples do
    double seconds;
    Amounts features;
  };

  /// The launches of one GPU function in one scope.
  struct Site {
    void keep(const Sample& sample) {
      constexpr std::size_t most_samples = 3;
      ++counted;
      if (samples.size() == most_samples) samples.erase(samples.begin());
      samples.push_back(sample);
    }

    const Sample* next() { return samples.empty() ? nullptr : &samples[++turn % samples.size()]; }

    unsigned clear_count = 0;
    std::uint64_t launches = 0;
    std::uint64_t counted = 0;
    std::vector<Sample> samples;
    std::size_t turn = 0;
    bool is_excluded = false;
  };

  struct InFlight {
    [[nodiscard]] bool is_stale() const { return ledger_of(account)->clear_count() != clear_count; }

    Account account;
    unsigned clear_count;
    Site* site;
    bool expects_record = site != nullptr;
  };

  /// Extends a correlation id to 64 bits, since a program that polls can use up all 32.
  [[nodiscard]] std::int64_t widened(std::uint32_t id) const {
    return latest_id_ + static_cast<std::int32_t>(id - static_cast<std::uint32_t>(latest_id_));
  }

  void forget_oldest() {
    forgotten_until_ = in_flight_.begin()->first;
    in_flight_.erase(in_flight_.begin());
  }

  [[nodiscard]] Amounts amounts_of(const Counts& counts) const {
    Amounts amounts;
    for (const auto& [name, amount] : counts) amounts.emplace_back(counters_.at(name), amount);
    return amounts;
  }

  static void add(const Account& account, const Amounts& amounts, double factor) {
    for (const auto& [counter, amount] : amounts) account.add(counter, factor * amount);
  }

  void add_launch(const Account& account, const Shape& shape, double seconds,
                  const Sample* sample) const {
    account.add(launches_, 1);
    account.add(blocks_, shape.blocks);
    account.add(threads_, shape.blocks * shape.threads_per_block);
    account.add(seconds_, seconds);
    account.add(covered_seconds_, sample != nullptr ? seconds : 0);
    if (sample != nullptr) add(sample->account, sample->features, seconds / sample->seconds);
  }

  const CountingPolicy& policy_;
  Counter launches_, seconds_, covered_seconds_, copy_seconds_, blocks_, threads_, host_seconds_;
  std::map<std::string, Counter> counters_;

  std::mutex lock_;
  std::map<std::pair<const Ledger*, CUfunction>, Site> sites_;
  std::map<std::int64_t, InFlight> in_flight_;
  std::int64_t latest_id_ = 0;
  std::int64_t forgotten_until_ = INT64_MIN;
};

}  // namespace akin::detail::cupti
