// Adds up what LIKWID measured for a region, over its threads and its performance groups.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/csv/syntax.hpp>
#include <akin/detail/formats/tools/counter_sums.hpp>

namespace akin::detail::tools::likwid {

/// One column of a group's tables: a hardware thread, of one rank if there are several.
struct Thread {
  std::optional<double> seconds;
  double calls = 0;
  Part part;
  Counts rates;  // flops or bytes per second, by the names in `rate_named`
  double volume = 0;
};

/// Returns a name for a metric that gives all flops of one precision or all memory traffic. The
/// others, such as "AVX DP [MFLOP/s]", are parts of these.
inline std::optional<std::string> rate_named(const std::string& key) {
  if (key == "memorybandwidthmbytess" || key == "memorybandwidthmbytes") return "bytes";
  for (const char* kind : {"dp", "sp", "hp", "spdp", "fprate", ""}) {
    if (key == std::string{kind} + "mflops") return std::string{"flops."} + kind;
  }
  return std::nullopt;
}

inline std::string letters_of(std::string_view metric) {
  std::string key = lower_case(metric);
  const auto is_other = [](char c) { return c < 'a' || c > 'z'; };
  key.erase(std::remove_if(key.begin(), key.end(), is_other), key.end());
  return key;
}

/// Keeps a value from a row of any of a group's tables, if akin has a use for it.
inline void add_value(Thread& thread, std::string_view name, double value, bool is_event) {
  const std::string key = letters_of(name);
  const bool is_time = key == "rdtscruntimes" || key == "runtimerdtscs";
  const bool is_calls = key == "callcount" || key == "regioncalls";
  const std::optional<std::string> rate = rate_named(key);
  if (value < 0 && (is_time || is_calls || rate))
    fail("'{}' is {}, but can't be negative", name, value);
  if (is_time) {
    // The first table has six decimals of the time. The metrics have four, or an exponent if the
    // time is too short for those.
    if (!thread.seconds || (value > 0 && value < 1e-4)) thread.seconds = value;
  } else if (is_calls) {
    thread.calls = value;
  } else if (is_event) {
    if (is_raw_event(name)) thread.part.events[std::string{name}] = value;
  } else if ((key == "cpi" || key == "ipc") && value > 0) {
    thread.part.metrics[counted_ipc] = key == "ipc" ? value : std::min(1 / value, largest_value);
  } else if (rate) {
    thread.rates[*rate] = 1e6 * value;
  } else if (starts_with(key, "memorydatavolumegbyte")) {
    thread.volume = 1e9 * value;
  } else if (starts_with(name, "L2 ") && !ends_with(name, "]")) {
    // These are the shares of top-down's level 2, in percent.
    if (const auto share = share_named(name.substr(3))) thread.part.metrics[*share] = value / 100;
  } else if (const auto share = share_named(name)) {
    thread.part.metrics[*share] = name.find('%') != std::string_view::npos ? value / 100 : value;
  }
}

/// A region in one run. Its groups were measured one after the other, so their times add up.
class Region {
 public:
  void add_group(std::vector<Thread>& threads, bool is_amd, Run& run, const std::string& name) {
    double seconds = 0;
    Counts work;
    CounterSums sums;
    for (Thread& thread : threads) {
      const double own = thread.seconds.value_or(0);
      seconds += own;
      batch_.calls += thread.calls;
      add_counts(work, thread.rates, own);
      if (thread.rates.count("bytes") == 0) work["bytes"] += thread.volume;
      thread.part.weight = own;
      thread.part.is_amd = is_amd;
      sums.add(thread.part);
    }
    batch_.seconds += seconds;
    add_counts(batch_.counts, sums.counts(seconds));
    sums.annotate(run, name);
    for (const auto& [kind, amount] : work) {
      // LIKWID gives no traffic at all where it can't read the memory controllers.
      if (kind == "bytes" && amount <= 0) continue;
      work_[kind] += amount;
      covered_seconds_[kind] += seconds;
    }
  }

  /// Work that only some groups counted is scaled up to the whole time.
  [[nodiscard]] Batch batch(bool is_amd) const {
    Batch batch = batch_;
    for (const auto& [kind, amount] : work_) {
      if (covered_seconds_.at(kind) <= 0) continue;
      const double whole = amount * batch.seconds / covered_seconds_.at(kind);
      double& count = batch.counts[kind == "bytes" ? bytes_count : flops_count];
      // AMD's cores count flops of all precisions as one event, so each group has them all.
      count = std::min(is_amd ? std::max(count, whole) : count + whole, largest_count);
    }
    return batch;
  }

 private:
  Batch batch_;
  Counts work_;
  Counts covered_seconds_;
};

}  // namespace akin::detail::tools::likwid
