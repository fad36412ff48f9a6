// How a profile holds hardware events. docs/file-format.md lists the names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/profile/counts.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/counts.hpp>

namespace akin::detail {

// An event's total is the count `SOURCE.EVENT`. These suffixes name its other counts.
/// The seconds in which it was counted.
inline constexpr std::string_view counted_suffix = ".counted";
inline constexpr std::string_view clock_suffix = ".clock";  // the cycles or slots of its group
/// The number of impossible readings.
inline constexpr std::string_view impossible_suffix = ".impossible";

/// `SOURCE.seconds` is the time in which the source's events could have been counted.
inline constexpr std::string_view seconds_suffix = ".seconds";

/// The source name of the events that the topdown back end chooses.
inline constexpr std::string_view pmu_source = "pmu";

/// Returns the events that were requested, whether they were counted or not, each as
/// `SOURCE.EVENT`.
inline std::vector<std::string> events_in(const Counts& counts) {
  std::vector<std::string> events;
  for (const auto& count : counts) {
    const std::string_view name = count.first;
    if (!ends_with(name, counted_suffix)) continue;
    events.emplace_back(name.substr(0, name.size() - counted_suffix.size()));
  }
  return events;
}

/// Returns the share of the kernel's time in which the event was really counted. The event's total
/// is scaled up from that time.
inline double counted_share(const Counts& counts, std::string_view event) {
  return ratio_or_zero(count_or_zero(counts, suffixed(event, counted_suffix)),
                       count_or_zero(counts, suffixed(set_name(event), seconds_suffix)));
}

}  // namespace akin::detail
