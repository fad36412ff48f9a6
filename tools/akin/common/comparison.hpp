// Loads the two profiles that `akin match` and `akin coverage` compare.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <akin/analysis/basis.hpp>
#include <akin/analysis/select_runs.hpp>
#include <akin/io/load_any.hpp>
#include <akin/model/lookup.hpp>

#include "common/inputs.hpp"
#include "common/reference_suite.hpp"

namespace akin::command {

struct Comparison {
  Profile own;  ///< The runs of the main files, with all their kernels.
  Profile other;
  bool are_same_runs;
};

/// Measuring the suite takes long, so this first throws for a wrong kernel, feature or weight, and
/// for kernels that have nothing to be compared by.
inline Comparison comparison_with_suite(Profile own, const Input& input,
                                        const AnalysisOptions& options, const char* flag) {
  for (const std::string& name : full_kernel_names(own, input.kernels))
    static_cast<void>(own[name]);
  static_cast<void>(basis_of(own, options.features.empty() ? AnalysisOptions{} : options));
  Profile suite = suite_for(own, options.features, flag);
  return {std::move(own), std::move(suite), false};
}

/// `flag` is the one that names the files of `other`. Without such files, the labels of `other`
/// pick runs from the main files; without labels too, the other profile is the reference suite's.
inline Comparison load_comparison(const Input& input, const Source& other,
                                  const AnalysisOptions& options, const char* flag) {
  Profile loaded = load_any(input.files);
  if (other.files.empty() && other.where.empty()) {
    return comparison_with_suite(select_runs(std::move(loaded), input.where, options.features),
                                 input, options, flag);
  }
  const bool same_files = other.files.empty() || are_same_files(input.files, other.files);
  Profile references = same_files ? loaded : load_any(other.files);
  const Labels& where = labels_for(references, other, input);
  Comparison both{select_runs(std::move(loaded), input.where, options.features),
                  select_runs(std::move(references), where, options.features), false};
  if (both.other.has_mixed_labels() && !both.own.has_mixed_labels())
    refuse("the runs to compare with have different labels; pick some with {}-where", flag);
  const std::vector<Run>& runs = both.own.runs();
  both.are_same_runs = same_files && !runs.empty() && runs.size() == both.other.runs().size() &&
                       runs.front().labels == both.other.runs().front().labels;
  return both;
}

}  // namespace akin::command
