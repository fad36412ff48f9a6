// The phrases that all forms of the report on coverage share.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <akin/analysis/coverage.hpp>
#include <akin/detail/profile/whole_run.hpp>
#include <akin/detail/render/words.hpp>

namespace akin::detail {

/// Returns whether any kernel has a time. If none has, each has an equal share.
inline bool has_times(const Coverage& coverage) {
  return std::any_of(coverage.kernels.begin(), coverage.kernels.end(),
                     [](const CoveredKernel& kernel) { return kernel.has_time; });
}

/// Names what the shares are shares of.
inline const char* whole_of_shares(const Coverage& coverage) {
  return has_times(coverage) ? whole_of_shares(coverage.outside_time_share.has_value())
                             : "the kernels";
}

/// Returns the sentences, without full stops, on the time that belongs to no kernel.
inline std::vector<std::string> outside_sentences(const Coverage& coverage) {
  std::vector<std::string> sentences;
  if (coverage.outside_time_share > 0) {
    sentences.push_back(fmt::format("{} is {}, and counts as not covered",
                                    percent_text(coverage.outside_time_share),
                                    printable(coverage.outside_name)));
  }
  if (coverage.waiting_time_share >= least_shown_waiting) {
    sentences.push_back(fmt::format("{} of the CPU time is {}, which these shares leave out",
                                    percent_text(coverage.waiting_time_share),
                                    waiting_outside_name));
  }
  return sentences;
}

}  // namespace akin::detail
