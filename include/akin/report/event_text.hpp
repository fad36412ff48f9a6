// A profile's events as text.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <akin/model/event_counts.hpp>
#include <akin/model/kernel.hpp>
#include <akin/report/table.hpp>

namespace akin::detail {

/// The least share of the kernel's time that the total of any of its events is scaled from.
inline std::string counted_text(const Kernel& kernel) {
  const Counts counts = kernel.counts();
  std::vector<double> shares;
  for (const std::string& event : events_in(counts)) {
    if (find_count(counts, event) != nullptr) shares.push_back(counted_share(counts, event));
  }
  if (shares.empty()) return "-";
  return fmt::format("{:.1f}%", 100 * *std::min_element(shares.begin(), shares.end()));
}

/// The totals of the events that the user chose. Those of the topdown back end show as features.
inline std::string event_table(const std::vector<const Kernel*>& kernels) {
  std::set<std::string> events;
  for (const Kernel* kernel : kernels) {
    for (const std::string& event : events_in(kernel->counts())) {
      if (set_name(event) != pmu_source) events.insert(event);
    }
  }
  if (events.empty()) return {};
  Table table;
  table.add_column("events", Align::left);
  for (const std::string& event : events) table.add_column(event, Align::right);
  for (const Kernel* kernel : kernels) {
    const Counts counts = kernel->counts();
    std::vector<std::string> row{kernel->name};
    for (const std::string& event : events) {
      const double* total = find_count(counts, event);
      row.push_back(total != nullptr ? fmt::format("{:.0f}", *total) : "-");
    }
    table.add_row(row);
  }
  return table.folded_text();
}

}  // namespace akin::detail
