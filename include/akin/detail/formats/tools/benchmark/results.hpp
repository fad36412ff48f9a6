// Turns the results of Google Benchmark into runs. A kernel is one iteration of a benchmark, so its
// time doesn't depend on the number of iterations that the library chose.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/raw_events.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/file_limits.hpp>
#include <akin/detail/support/time_units.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::tools::benchmark {

/// A row of the CSV, or an object of the JSON.
struct Result {
  std::string name;
  std::string unit;
  std::optional<bool> is_aggregate;  // Only the JSON says so.
  Counts numbers;                    // by the library's names, and those of the user's counters
};

/// Returns whether the library itself writes a number of this name.
inline bool is_own_number(std::string_view name) {
  for (const char* own : {"iterations", "real_time", "cpu_time", "bytes_per_second",
                          "items_per_second", "family_index", "per_family_instance_index",
                          "repetitions", "repetition_index", "threads"}) {
    if (name == own) return true;
  }
  return false;
}

class Results {
 public:
  void add(const Result& result) {
    // The fits of complexity have no iterations.
    const double* iterations = find_count(result.numbers, "iterations");
    const bool is_fit = ends_with(result.name, "_BigO") || ends_with(result.name, "_RMS");
    if (is_fit && (iterations == nullptr || *iterations == 0)) return;
    if (result.name.empty()) throw Error{"a benchmark has no name"};
    limits::kernels.check(entries_.size() + 1);
    Entry& entry = entries_.emplace_back(
        Entry{result.name, iterations != nullptr ? *iterations : 0, result.is_aggregate, {}, {}});
    // A statistic may have no unit, so a fault matters only if the row turns out to be needed.
    try {
      entry.batch = batch_of(result);
    } catch (const Error& error) {
      entry.fault = error.what();
    }
  }

  void add_failure(const std::string& name) { failed_.insert(name); }

  /// Returns a run for each repetition. A benchmark that was reported only by its statistics gives
  /// its mean, or else its median.
  [[nodiscard]] std::vector<Run> runs(const Origin& origin) && {
    for (const Entry& entry : entries_) {
      if (!iterations_.emplace(entry.name, entry.iterations).second) repeated_.insert(entry.name);
    }
    std::vector<Run> runs;
    std::map<std::string, std::size_t> repetitions;
    for (Entry& entry : entries_) {
      std::string name = entry.name;
      if (is_aggregate(entry)) {
        name.resize(std::min(name.rfind('_'), name.size()));
        const char* chosen = iterations_.count(name + "_mean") != 0 ? "_mean" : "_median";
        if (!ends_with(entry.name, chosen) || iterations_.count(name) != 0) continue;
      }
      if (!entry.fault.empty()) fail("'{}' {}", entry.name, entry.fault);
      const std::size_t repetition = repetitions[name]++;
      if (repetition == runs.size()) runs.emplace_back().origin = origin;
      Kernel& kernel = runs[repetition].kernels.emplace_back();
      kernel.name = std::move(name);
      kernel.calls = 1;
      kernel.seconds = kernel.inclusive_seconds = entry.batch.seconds;
      kernel.batches.push_back(std::move(entry.batch));
    }
    const std::string failed = listed(std::vector<std::string>{failed_.begin(), failed_.end()});
    if (runs.empty() && failed.empty())
      throw Error{"it is from Google Benchmark, but has no results"};
    if (runs.empty()) fail("all of its benchmarks failed or were skipped: {}", failed);
    if (!failed.empty()) {
      runs.front().warnings.push_back(
          {"ignored_rows", "benchmarks that failed or were skipped are left out: " + failed});
    }
    if (!unused_.empty()) {
      runs.front().warnings.push_back(
          {"ignored_columns",
           "user counters are left out, since the file doesn't say what they "
           "measure: " +
               listed(std::vector<std::string>{unused_.begin(), unused_.end()})});
    }
    return runs;
  }

 private:
  struct Entry {
    std::string name;
    double iterations;
    std::optional<bool> is_aggregate;
    Batch batch;
    std::string fault;
  };

  Batch batch_of(const Result& result) {
    const double* time = find_count(result.numbers, "real_time");
    const std::optional<double> unit = nanoseconds_in(result.unit);
    if (time == nullptr || *time < 0) throw Error{"has no valid real_time"};
    if (!unit) fail("has the time_unit '{}', which is no unit of time", result.unit.substr(0, 40));
    Batch batch{1, *time * *unit / 1e9, counts_from_events(result.numbers)};
    if (const double rate = count_or_zero(result.numbers, "bytes_per_second"); rate > 0) {
      // The library divides the bytes by the CPU time, unless the name shows another clock.
      const auto names = [&](const char* part) {
        return result.name.find(part) != std::string::npos;
      };
      const double* cpu_time = find_count(result.numbers, "cpu_time");
      const bool is_per_real_time = cpu_time == nullptr || *cpu_time <= 0 || names("/real_time") ||
                                    names("/manual_time") || names("/threads:");
      batch.counts[bytes_count] = rate * (is_per_real_time ? *time : *cpu_time) * *unit / 1e9;
    }
    for (const auto& number : result.numbers) {
      const std::string& name = number.first;
      if (!is_own_number(name) && unused_.count(name) == 0 && !is_raw_event(name))
        unused_.insert(name);
    }
    return batch;
  }

  /// A benchmark may itself be called `x_mean`, so in the CSV the name is not enough: the library
  /// always gives `x_mean` and `x_stddev` together, and any further statistic with their
  /// iterations. Where some statistics were taken out, the repetitions show what the others are.
  [[nodiscard]] bool is_aggregate(const Entry& entry) const {
    if (entry.is_aggregate) return *entry.is_aggregate;
    const std::size_t joint = entry.name.rfind('_');
    if (joint == std::string::npos) return false;
    const std::string base = entry.name.substr(0, joint);
    const std::string statistic = entry.name.substr(joint + 1);
    const bool is_usual =
        statistic == "mean" || statistic == "median" || statistic == "stddev" || statistic == "cv";
    if (is_usual && repeated_.count(base) != 0 && repeated_.count(entry.name) == 0) return true;
    const auto mean = iterations_.find(base + "_mean");
    if (mean == iterations_.end() || iterations_.count(base + "_stddev") == 0) return false;
    return entry.iterations == mean->second || ends_with(entry.name, "_stddev");
  }

  std::vector<Entry> entries_;
  std::map<std::string, double> iterations_;  // by name
  std::set<std::string> repeated_;
  std::set<std::string> failed_;
  std::set<std::string> unused_;
};

}  // namespace akin::detail::tools::benchmark
