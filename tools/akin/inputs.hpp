// Turns the arguments that name files, labels and kernels into profiles.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <akin/analysis/size_stability.hpp>
#include <akin/detail/compare/population.hpp>
#include <akin/detail/profile/subset.hpp>
#include <akin/detail/sampler/sources/source.hpp>
#include <akin/io/load_any.hpp>
#include <akin/model/subset.hpp>

#include "commands.hpp"
#include "suite_cache.hpp"

namespace akin::command {

using detail::whole_names;

inline FeatureNames feature_names(const Arguments& arguments) {
  return detail::list_items(detail::joined(arguments.features, ","));
}

inline bool are_same_files(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  const auto same = [](const std::string& one, const std::string& other) {
    std::error_code unreadable;  // loading reports it
    return one == other || std::filesystem::equivalent(one, other, unreadable);
  };
  return std::is_permutation(a.begin(), a.end(), b.begin(), b.end(), same);
}

inline Profile runs_where(Profile profile, const std::vector<std::string>& labels) {
  if (labels.empty()) return profile;
  return profile.where(detail::parse_labels(detail::joined(labels, ",")));
}

inline Profile runs_of(const Source& source) {
  return runs_where(load_any(source.files), source.where);
}

/// If the labels pick one size of a sweep, the other sizes say whether that is a stable one.
inline Profile runs_to_compare(Profile loaded, const std::vector<std::string>& labels,
                               const Arguments& arguments) {
  if (labels.empty()) return loaded;
  Profile picked = runs_where(loaded, labels);
  Labels others = picked.runs().front().labels;
  if (picked.has_mixed_labels() || others.erase("size") == 0) return picked;
  SizeStabilityOptions options;
  options.features = feature_names(arguments);
  try {
    return runs_where(size_stability(loaded.where(others), options).profile, labels);
  } catch (const Error&) {  // there is no sweep; `akin sizes` says why
    return picked;
  }
}

inline Profile named_kernels(Profile profile, const Arguments& arguments) {
  if (arguments.kernels.empty()) return profile;
  return subset(profile, whole_names(profile, arguments.kernels));
}

inline Profile kernels_to_compare(const Arguments& arguments) {
  const Source& source = arguments.profile;
  return named_kernels(runs_to_compare(load_any(source.files), source.where, arguments), arguments);
}

/// `--where` picks among the other side's runs too, if they need it. A suite of one size needn't
/// carry the label that picks one size of the application.
inline const std::vector<std::string>& where_for(const Profile& loaded, const Source& source,
                                                 const Arguments& arguments) {
  return source.where.empty() && loaded.has_mixed_labels() ? arguments.profile.where : source.where;
}

/// The runs that the command's own are set against.
inline Profile other_side(const Source& source, const Arguments& arguments, const char* option) {
  Profile loaded = load_any(source.files);
  const auto& where = where_for(loaded, source, arguments);
  Profile picked = runs_where(std::move(loaded), where);
  if (picked.has_mixed_labels()) {
    detail::fail("the runs of {0} have different labels; pick some with {0}-where", option);
  }
  return picked;
}

struct Sides {
  Profile own;
  Profile other;
  bool are_same_runs;
};

/// Mistakes in the arguments show before the suite is measured.
inline Sides with_suite(Profile own, const Arguments& arguments, const AnalysisOptions& options,
                        const char* option) {
  for (const std::string& name : whole_names(own, arguments.kernels)) static_cast<void>(own[name]);
  if (!options.features.empty()) static_cast<void>(detail::Population{own, nullptr, options});
  Profile suite = suite_for(own, options.features, option);
  return {std::move(own), std::move(suite), false};
}

/// `option` is the one that names the other side's files.
inline Sides sides_of(const Arguments& arguments, const AnalysisOptions& options,
                      const char* option) {
  const Source& own = arguments.profile;
  const Source& other = arguments.against;
  Profile loaded = load_any(own.files);
  if (other.files.empty() && other.where.empty()) {
    return with_suite(runs_to_compare(std::move(loaded), own.where, arguments), arguments, options,
                      option);
  }
  const bool same_files = other.files.empty() || are_same_files(own.files, other.files);
  Profile references = same_files ? loaded : load_any(other.files);
  const auto& where = where_for(references, other, arguments);
  Sides sides{runs_to_compare(std::move(loaded), own.where, arguments),
              runs_to_compare(std::move(references), where, arguments), false};
  if (sides.other.has_mixed_labels() && !sides.own.has_mixed_labels()) {
    detail::fail("the runs to compare with have different labels; pick some with {}-where", option);
  }
  const std::vector<Run>& runs = sides.own.runs();
  sides.are_same_runs = same_files && !runs.empty() && runs.size() == sides.other.runs().size() &&
                        runs.front().labels == sides.other.runs().front().labels;
  return sides;
}

}  // namespace akin::command
