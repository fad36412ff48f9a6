// A profile's report as one page, with each of its figures as SVG too.
#pragma once

#include <string>

#include <akin/analysis/cluster.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>
#include <akin/report/figure.hpp>

namespace akin {

/// The options of `html_report`. Those of `ClusterOptions` decide how the page groups the kernels.
struct ReportOptions : ClusterOptions {
  std::string title = "akin report";  ///< The heading of the page.
  const Profile* proxy = nullptr;     ///< If set, the page shows what this proxy covers.
  const Profile* baseline = nullptr;  ///< If set, the page shows what changed since these runs.
};

/// Makes a page with each figure that the profile has the data for. The runs may differ in the
/// label `size`: that adds a figure, and the others then show the largest size.
[[nodiscard]] AKIN_API Report html_report(const Profile& profile,
                                          const ReportOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/page/profile_page.ipp>
#endif
