// A profile's report as one page, with each of its figures as SVG too.
#pragma once

#include <string>

#include <akin/analysis/cluster.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>
#include <akin/report/figure.hpp>

namespace akin {

struct ReportOptions : ClusterOptions {
  std::string title = "akin report";
  const Profile* proxy = nullptr;     ///< Adds its coverage of the profile.
  const Profile* baseline = nullptr;  ///< Adds what changed since.
};

/// Has the figures that the profile has the data for. Runs may differ in the label `size`, which
/// gives one more figure; the others are then for the largest size.
[[nodiscard]] AKIN_API Report html_report(const Profile& profile,
                                          const ReportOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/page/profile_page.ipp>
#endif
