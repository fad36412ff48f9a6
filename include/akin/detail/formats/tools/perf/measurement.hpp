// Turns the lines of one measurement by `perf stat` into a run.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/formats/tools/perf/line.hpp>
#include <akin/detail/profile/whole_program.hpp>

namespace akin::detail::tools::perf {

/// The mean of an event's counts. perf counts an event once for each group that needs it, and
/// scales each count to the whole time.
struct Mean {
  double sum = 0;
  double size = 0;

  void add(double value) {
    sum += value;
    ++size;
  }
  [[nodiscard]] double value() const { return ratio_or_zero(sum, size); }
};

/// One event's counts in all modes, in user mode alone (`:u`) and in the kernel alone (`:k`).
class Modes {
 public:
  void add(std::string_view event, double count) {
    // The modifiers follow the name, inside the PMU's slashes or after them.
    const std::string_view name = bare_event(event);
    const std::string_view modifiers = event.substr(event.rfind(name) + name.size());
    const bool is_user = modifiers.find('u') != std::string_view::npos;
    const bool is_kernel = modifiers.find('k') != std::string_view::npos;
    (is_user == is_kernel ? all_ : is_user ? user_ : kernel_).add(count);
  }

  [[nodiscard]] double total() const {
    return all_.size > 0 ? all_.value() : user_.value() + kernel_.value();
  }

 private:
  Mean all_;
  Mean user_;
  Mean kernel_;
};

class Measurement {
 public:
  /// Returns whether the line can't be of this measurement, since its clock has started again.
  [[nodiscard]] bool is_over_at(const Line& line) const {
    return line.interval && interval_ && *line.interval < *interval_;
  }

  void add(const Line& line) {
    const bool has_event = !line.event.empty();
    // The totals that may follow the intervals would count everything twice.
    if (has_event || line.interval) is_in_summary_ = interval_ && !line.interval;
    if (is_in_summary_) return;
    if (line.interval && line.interval != interval_) {
      close_interval();
      interval_ = line.interval;
    }
    // A further metric belongs to the place and the kind of core of the line above it.
    if (has_event || !line.place.empty()) place_ = line.place;
    if (has_event || !line.pmu.empty()) pmu_ = line.pmu;
    if (line.count) add_event(line);
    for (const auto& [name, value] : line.metrics)
      sources_[{place_, pmu_}].metrics[name].add(value);
    limits::rows.check(sources_.size());
    has_values_ = has_values_ || line.count || !line.metrics.empty();
  }

  [[nodiscard]] bool has_values() const { return has_values_; }

  [[nodiscard]] Run run(const std::string& command) && {
    close_interval();
    const double seconds = best_seconds();
    Run run = run_of_program(command, seconds, sums_.counts(seconds));
    sums_.annotate(run, command.empty() ? "the program" : command);
    return run;
  }

 private:
  /// The clocks that may give a program's time. `enabled` is the time for which an event of the
  /// core was enabled, and `enabled_elsewhere` is that of any other event.
  enum Clock { task, cpu, user, system, enabled, elapsed, enabled_elsewhere, clocks };

  /// What one kind of core in one place counted in one interval.
  struct Source {
    std::map<std::string, Modes> events;
    std::map<std::string, Mean> metrics;
    double running_share = 0;
  };

  void add_event(const Line& line) {
    const std::string key = event_key(line.event);
    const auto note = [&](Clock clock, double seconds) {
      double& longest = times_[place_][clock];
      longest = std::max(longest, seconds);
    };
    for (const auto& [name, clock] : {std::pair{"taskclock", task},
                                      {"cpuclock", cpu},
                                      {"usertime", user},
                                      {"systemtime", system},
                                      {"durationtime", elapsed}}) {
      if (key != name) continue;
      // Without a unit, the count is in nanoseconds, or in milliseconds in an old perf.
      const bool is_plain_count =
          *line.count == std::floor(*line.count) && *line.count >= 1e8 * line.running_seconds;
      const double unit = nanoseconds_in(line.unit).value_or(is_plain_count ? 1 : 1e6);
      return note(clock, *line.count * unit / 1e9);
    }
    const bool is_of_core = is_raw_event(line.event);
    note(is_of_core ? enabled : enabled_elsewhere,
         line.running_share > 1e-5 ? line.running_seconds / line.running_share : 0);
    if (!is_of_core) return;
    is_amd_ = is_amd_ || starts_with(key, "denodispatch") || key == "exretops";
    Source& source = sources_[{place_, pmu_}];
    source.events[key].add(line.event, *line.count);
    source.running_share = std::max(source.running_share, line.running_share);
  }

  void close_interval() {
    for (const auto& [where, source] : sources_) {
      Part part;
      for (const auto& [key, modes] : source.events) part.events[key] = modes.total();
      for (const auto& [name, mean] : source.metrics) part.metrics[name] = mean.value();
      // perf scales a count on one kind of core as if the program had always run there.
      if (!where.second.empty() && !source.events.empty()) part.scale = source.running_share;
      if (interval_) part.weight = *interval_ - previous_interval_;
      part.is_amd = is_amd_;
      sums_.add(part);
    }
    double longest_elapsed = 0;
    for (const auto& place : times_) {
      for (std::size_t clock = 0; clock < clocks; ++clock) {
        if (clock != elapsed) totals_[clock] += place.second[clock];
      }
      longest_elapsed = std::max(longest_elapsed, place.second[elapsed]);
    }
    totals_[elapsed] += longest_elapsed;
    previous_interval_ = interval_.value_or(0);
    sources_.clear();
    times_.clear();
  }

  /// The CPU times come first, since a kernel's time is summed over its threads.
  [[nodiscard]] double best_seconds() const {
    for (const double seconds :
         {totals_[task], totals_[cpu], totals_[enabled], totals_[user] + totals_[system],
          totals_[elapsed], totals_[enabled_elsewhere]}) {
      if (seconds > 0) return seconds;
    }
    return interval_.value_or(0);
  }

  std::optional<double> interval_;
  double previous_interval_ = 0;
  std::string place_;
  std::string pmu_;
  bool is_in_summary_ = false;
  bool is_amd_ = false;
  bool has_values_ = false;

  // These two hold the current interval.
  std::map<std::pair<std::string, std::string>, Source> sources_;  // by place and kind of core
  std::map<std::string, std::array<double, clocks>> times_;        // by place

  std::array<double, clocks> totals_{};
  CounterSums sums_;
};

}  // namespace akin::detail::tools::perf
