// Adds up the hardware events and top-down shares that a tool reports for the parts of a kernel,
// such as its threads or intervals.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/formats/raw_events.hpp>
#include <akin/detail/formats/topdown_names.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::tools {

/// Returns akin's name for a top-down share of level 1 or 2, or nothing for any other metric.
inline std::optional<std::string> share_named(std::string_view metric) {
  if (auto feature = topdown_feature_named(metric)) return feature;
  const std::string key = event_key(metric);
  for (const auto& [ending, share] : {std::pair{"heavyoperations", "heavy_operations"},
                                      {"heavyops", "heavy_operations"},
                                      {"retiringmicrocode", "heavy_operations"},
                                      {"lightoperations", "light_operations"},
                                      {"retiringfastpath", "light_operations"},
                                      {"fetchlatency", "fetch_latency"},
                                      {"frontendboundlatency", "fetch_latency"},
                                      {"frontendboundbylatency", "fetch_latency"},
                                      {"fetchbandwidth", "fetch_bandwidth"},
                                      {"frontendboundbandwidth", "fetch_bandwidth"},
                                      {"frontendboundbybandwidth", "fetch_bandwidth"},
                                      {"mispredicts", "branch_mispredicts"},
                                      {"machineclears", "machine_clears"},
                                      {"pipelinerestarts", "machine_clears"},
                                      {"smtcontention", "smt_contention"}}) {
    if (ends_with(key, ending)) return std::string{"topdown."} + share;
  }
  return std::nullopt;
}

/// What a tool measured in one part of a kernel.
struct Part {
  Counts events;   // by the tool's names
  Counts metrics;  // the tool's own results: shares by `share_named`, and `counted_ipc`
  /// The part's size, where it has no count of cycles or slots.
  double weight = 1;
  /// The factor that undoes a tool's scaling of the events to time in which they couldn't occur.
  double scale = 1;
  /// Whether the CPU is AMD's, whose four usual shares leave out the slots of the sibling thread.
  bool is_amd = false;
};

/// Returns a tool's shares with those that follow from them, or nothing if they are impossible.
inline std::optional<Counts> completed_shares(const Counts& metrics, bool is_amd) {
  const auto given = [&](const char* name) {
    const double* share = find_count(metrics, name);
    return share != nullptr ? topdown::Value{*share} : topdown::Value{};
  };
  topdown::Shares shares;
  shares.smt_contention = given("topdown.smt_contention");
  double sum = shares.smt_contention.number;
  int known = 0;
  for (const topdown::Category& category : topdown::categories) {
    topdown::Value& whole = shares.*category.whole = given(category.name);
    topdown::Value& part = shares.*category.part = given(category.part_name);
    if (!whole.known) whole = part + given(category.rest_name);
    if (!part.known) part = whole - given(category.rest_name);
    if (!whole.known) continue;
    if (whole.number < -topdown::tolerance) return std::nullopt;
    sum += whole.number;
    ++known;
  }
  const bool lacks_a_part = is_amd && !shares.smt_contention.known;
  const double least_sum = lacks_a_part ? 0.01 : 1 - topdown::tolerance;
  if (sum > 1 + topdown::tolerance || (known == 4 && sum < least_sum)) return std::nullopt;
  for (const topdown::Category& category : topdown::categories) {
    if (known == 3 && !lacks_a_part && !(shares.*category.whole).known)
      shares.*category.whole = 1 - sum;
  }
  Counts named = topdown::named_shares(shares);
  // VTune's analysis of memory accesses gives this share without its parent.
  if (const auto memory = given("topdown.memory_bound"); memory.known && memory.number <= 1)
    named.emplace("topdown.memory_bound", memory.number);
  return named;
}

class CounterSums {
 public:
  void add(const Part& part) {
    const Counts derived = counts_from_events(part.events);
    for (const auto& [name, count] : derived) {
      if (set_name(name) == counters_set_name) counters_[name] += part.scale * count;
    }
    const double weight = part.scale * weight_of(part);
    if (const double* ipc = find_count(part.metrics, counted_ipc);
        ipc != nullptr && derived.count(counted_ipc) == 0) {
      counters_[counted_ipc] += weight * *ipc;
      counters_[suffixed(counted_ipc, weight_suffix)] += weight;
    }
    const Counts shares = shares_of(part, derived);
    const bool has_metrics = part.metrics.size() > part.metrics.count(counted_ipc);
    if (has_metrics || !part.events.empty()) all_weight_ += weight;
    for (const auto& [name, share] : shares) {
      shares_[name] += weight * share;
      weights_[name] += weight;
    }
  }

  /// Returns the counts of a kernel that took this long. A share is kept only if it was measured in
  /// nearly all of the kernel, since a tool may print it only where it is high.
  [[nodiscard]] Counts counts(double seconds) const {
    constexpr double least_part = 0.9;
    Counts counts = counters_;
    const double weight = seconds > 0 ? seconds : 1;
    for (const auto& [name, measured] : weights_) {
      if (measured <= 0 || measured < least_part * all_weight_) continue;
      counts[name] = weight * shares_.at(name) / measured;
      counts[name + weight_suffix] = weight;
    }
    return counts;
  }

  /// Marks the run's shares as another tool's, and warns of any that the kernel had to lose.
  void annotate(Run& run, const std::string& kernel) const {
    if (!shares_.empty()) run.origin.set_versions[std::string{topdown_set_name}] = imported_version;
    const bool has_shares = counts(1).size() > counters_.size();
    if (has_shares || (!has_impossible_ && shares_.empty())) return;
    const std::string code = has_impossible_ ? "impossible_topdown" : "partial_topdown";
    const auto is_same = [&](const Warning& warning) { return warning.code == code; };
    const auto earlier = std::find_if(run.warnings.begin(), run.warnings.end(), is_same);
    const bool is_first = earlier == run.warnings.end();
    const char* reason = has_impossible_ ? "they aren't shares that add up to 1"
                                         : "they cover only some of the cores or of the time";
    const std::string whose = is_first ? kernel : kernel + " and others";
    Warning& warning = is_first ? run.warnings.emplace_back() : *earlier;
    warning = {code,
               fmt::format("the top-down values of {} are left out, since {}", whose, reason)};
  }

 private:
  static double weight_of(const Part& part) {
    constexpr double usual_width = 6;  // puts slots on about the scale of another part's cycles
    const Counts keyed = raw_events::by_key(part.events);
    if (const double* cycles = find_count(keyed, "cycles")) return *cycles;
    const double* slots = find_count(keyed, "slots");
    return slots != nullptr ? *slots / usual_width : part.weight;
  }

  /// Returns the tool's own shares, since it knew the CPU, unless the events give more of them.
  Counts shares_of(const Part& part, const Counts& derived) {
    Counts own;
    for (const auto& count : derived) {
      const auto share = ratio_value(derived, count.first);
      if (share && set_name(count.first) == topdown_set_name) own[count.first] = *share;
    }
    const std::optional<Counts> given = completed_shares(part.metrics, part.is_amd);
    has_impossible_ = has_impossible_ || !given;
    return given && given->size() >= own.size() ? *given : own;
  }

  Counts counters_;
  Counts shares_;  // each times its weight
  Counts weights_;
  double all_weight_ = 0;
  bool has_impossible_ = false;
};

}  // namespace akin::detail::tools
