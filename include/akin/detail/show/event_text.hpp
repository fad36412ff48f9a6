// The totals of a profile's counter events as text.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/event_counts.hpp>
#include <akin/detail/profile/counts_view.hpp>
#include <akin/detail/render/table.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

/// Like calls and times, an event is shown as the mean of the runs that have it.
class EventMeans {
 public:
  explicit EventMeans(const Profile& profile) {
    for (const Run& run : profile.runs()) {
      for (const Kernel& kernel : run.kernels) add(kernel.name, KernelCounts{kernel}.counts);
    }
  }

  /// A multiplexed event is counted for only a share of the kernel's time, and is scaled up from
  /// that. This gives the smallest such share among the kernel's events.
  [[nodiscard]] std::string counted_text(const Kernel& kernel) const {
    const auto events = kernels_.find(kernel.name);
    if (events == kernels_.end()) return "-";
    double least = 1;
    for (const auto& [event, sums] : events->second)
      least = std::min(least, sums.share / sums.runs);
    return fmt::format("{:.1f}%", 100 * least);
  }

  /// A table of the events that the user chose. The topdown back end's events appear as features.
  [[nodiscard]] std::string table(const std::vector<const Kernel*>& kernels) const {
    if (chosen_.empty()) return {};
    Table table = table_of({"events"}, {chosen_.begin(), chosen_.end()});
    for (const Kernel* kernel : kernels) {
      std::vector<std::string> row{kernel->name};
      for (const std::string& event : chosen_) row.push_back(total_text(kernel->name, event));
      table.add_row(row);
    }
    return table.folded_text();
  }

 private:
  struct Sums {
    double runs = 0;
    double total = 0;
    double share = 0;
  };

  void add(std::string_view kernel, const Counts& counts) {
    for (const std::string& event : events_in(counts)) {
      if (set_name(event) != pmu_source) chosen_.insert(event);
      const double* total = find_count(counts, event);
      if (total == nullptr) continue;
      Sums& sums = kernels_[kernel][event];
      sums = {sums.runs + 1, sums.total + *total, sums.share + counted_share(counts, event)};
    }
  }

  [[nodiscard]] std::string total_text(std::string_view kernel, const std::string& event) const {
    const auto events = kernels_.find(kernel);
    if (events == kernels_.end() || events->second.count(event) == 0) return "-";
    const Sums& sums = events->second.at(event);
    return fmt::format("{:.0f}", sums.total / sums.runs);
  }

  std::map<std::string_view, std::map<std::string, Sums>> kernels_;
  std::set<std::string> chosen_;
};

}  // namespace akin::detail
