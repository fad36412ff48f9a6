// The warnings that come with a comparison: whatever makes the kernels' features less comparable,
// or less complete, than they look.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <akin/detail/compare/axes.hpp>
#include <akin/detail/compare/choice.hpp>

namespace akin::detail {

inline std::vector<std::string> set_names(const Axes& axes) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (starts_a_set(axes, i)) names.emplace_back(axes[i].set->name);
  }
  return names;
}

/// Warns if `part_of(origin)` differs between the kernels for which it is not empty. Returns
/// whether it warned.
template <class Part>
bool warn_of_machines(const ComparedKernels& members, const char* what, Part part_of,
                      std::vector<Warning>& warnings) {
  std::string first;
  for (const ComparedKernel& member : members) {
    const Origin* origin = member.kernel->origin.get();
    const std::string part = origin != nullptr ? part_of(*origin) : "";
    if (first.empty()) first = part;
    if (part.empty() || part == first) continue;
    warnings.push_back(
        {"different_machines", fmt::format("the kernels ran on different {} ({} and {}), which "
                                           "accounts for a part of their distance",
                                           what, first, part)});
    return true;
  }
  return false;
}

/// Warns of different GPUs. Not every source records the GPU's name, so the compute capability is
/// checked too.
inline void warn_of_gpus(const ComparedKernels& members, std::vector<Warning>& warnings) {
  for (const char* key : {gpu_name_key, gpu_capability_key}) {
    const auto entry = [=](const Origin& origin) {
      return origin.metadata.count(key) != 0 ? origin.metadata.at(key) : "";
    };
    const char* what = key == gpu_name_key ? "GPUs" : "compute capabilities";
    if (warn_of_machines(members, what, entry, warnings)) return;
  }
}

/// Returns the end of a sentence that lists the set's redefined features that are not among the
/// axes, or nothing if there are none.
inline std::string left_out_clause(const FeatureSet& set, const Axes& axes) {
  std::string names;
  for (const Feature& feature : set.features) {
    const auto is_it = [&](const Axis& axis) { return axis.feature.name == feature.name; };
    if (feature.since > 1 && std::none_of(axes.begin(), axes.end(), is_it))
      append_item(names, feature.name);
  }
  return names.empty() ? names : ", so the comparison leaves out " + names;
}

/// Warns if the kernels' values of a set come from different versions of it, or from different
/// tools.
inline void warn_of_definitions(const ComparedKernels& members, const FeatureSet& set,
                                const Axes& axes, std::vector<Warning>& warnings) {
  const std::string name{set.name};
  std::size_t imported = 0;
  for (const ComparedKernel& member : members) {
    const int version = recorded_version(*member.kernel, set);
    if (version == imported_version) ++imported;
    if (version == imported_version || version == set.version) continue;
    warnings.push_back({"different_definitions",
                        fmt::format("'{}' was recorded with version {} of the {} features, and "
                                    "{} has version {}{}; measure it again",
                                    member.kernel->name, version, name,
                                    is_builtin(set) ? "this akin" : "another kernel", set.version,
                                    left_out_clause(set, axes))});
    return;
  }
  if (imported == 0 || imported == members.size()) return;
  warnings.push_back({"different_definitions",
                      fmt::format("some of the {} values come from another tool, whose formulas "
                                  "may differ from akin's",
                                  name)});
}

/// Returns whether a set has no axis.
inline bool is_left_out(const FeatureSet& set, const Axes& axes) {
  return std::none_of(axes.begin(), axes.end(),
                      [&](const Axis& axis) { return axis.set->name == set.name; });
}

/// Returns whether every feature of a user's set changed its meaning between the kernels' versions.
inline bool is_wholly_redefined(const FeatureSet& set, const ComparedKernels& members) {
  return !is_builtin(set) &&
         std::none_of(set.features.begin(), set.features.end(), [&](const Feature& feature) {
           return has_one_definition({&set, feature}, members);
         });
}

/// Lists each feature that some kernel lacks, with the first such kernel.
inline std::string missing_features_text(const ComparedKernels& members, const Axes& axes) {
  std::string gaps;
  for (const Axis& axis : axes) {
    for (const ComparedKernel& member : members) {
      if (compared_value(member.counts, axis.feature)) continue;
      append_item(gaps, fmt::format("'{}' lacks {}", member.kernel->name, axis.feature.name));
      break;
    }
  }
  return gaps;
}

inline void warn_of_missing_features(const ComparedKernels& members, const Axes& axes,
                                     std::vector<Warning>& warnings) {
  const std::string gaps = missing_features_text(members, axes);
  if (gaps.empty()) return;
  warnings.push_back({"missing_features",
                      fmt::format("distances are scaled up from the shared features: {}", gaps)});
}

/// Returns a phrase such as "12% of 'solve'".
inline std::string part_of_time(const ComparedKernel& member, double part, double seconds) {
  return fmt::format("{:.0f}% of '{}'", 100 * ratio_or_zero(part, seconds), member.kernel->name);
}

/// Warns of kernels for which the counted launches make up under half of the GPU time.
inline void warn_of_uncounted_launches(const ComparedKernels& members,
                                       std::vector<Warning>& warnings) {
  std::vector<std::string> kernels;
  for (const ComparedKernel& member : members) {
    const double* covered = find_count(member.counts, gpu_covered_seconds);
    const double seconds = count_or_zero(member.counts, gpu_seconds);
    if (covered == nullptr || *covered >= seconds / 2) continue;
    kernels.push_back(part_of_time(member, *covered, seconds));
  }
  if (kernels.empty()) return;
  warnings.push_back({"partly_covered",
                      "some launches weren't counted, so by time the GPU features speak for only " +
                          listed(kernels)});
}

/// Names the main cause of the time that the sampled features don't describe.
inline const char* cause_of_unsampled_time(const SampleSplit& split, double seconds) {
  const double unsampled = seconds - split.cpu_seconds;
  // MPI polls through system calls, which give no samples, so its samples show only a part of its
  // time.
  if (split.mpi > split.work || split.seconds_of(split.mpi) > unsampled)
    return "waiting in MPI gives no features";
  if (split.seconds_of(split.openmp + split.spinning) > unsampled)
    return "waiting in OpenMP's runtime and spinning give no features";
  if (split.seconds_of(split.unreadable) > unsampled)
    return "some code was replaced or unloaded, or its process ended, before it could be read";
  if (split.seconds_of(split.scope_code) > unsampled)
    return "the scopes' own code gives no features, and these calls are very short";
  if (split.has_forked) return "a forked child is sampled only from its own first scope on";
  return "sleep, page faults, system calls and waiting for threads that akin could not tie to a "
         "kernel give no samples";
}

/// Warns of kernels whose sampled features describe under a third of their time. Samples cover user
/// mode only. The threshold is under a half because sharing a core halves the sampled part, which
/// is no cause to warn.
inline void warn_of_unsampled_time(const ComparedKernels& members, std::vector<Warning>& warnings) {
  std::map<std::string, std::vector<std::string>> by_cause;
  std::map<std::string, std::vector<std::string>> by_loss;  // Losses of unknown size.
  for (const ComparedKernel& member : members) {
    const Kernel& kernel = *member.kernel;
    const SampleSplit split{kernel};
    if (split.is_refused || split.is_interleaved) {
      by_loss[split.is_refused ? refusal_reason(kernel) : interleaved_reason].push_back(
          fmt::format("'{}'", kernel.name));
      continue;
    }
    double seconds = 0;
    for (const Batch& batch : kernel.batches) {
      if (find_count(batch.counts, sampled_seconds) != nullptr) seconds += batch.seconds;
    }
    const double covered = split.seconds_of(split.work);
    if (covered >= seconds / 3) continue;
    by_cause[cause_of_unsampled_time(split, seconds)].push_back(
        part_of_time(member, covered, seconds));
  }
  for (const auto& [cause, kernels] : by_cause) {
    warnings.push_back(
        {"partly_covered", fmt::format("{}, so by time the sampled features speak for only {}",
                                       cause, listed(kernels))});
  }
  for (const auto& [reason, kernels] : by_loss) {
    warnings.push_back(
        {"partly_covered", fmt::format("the sampled features speak for only a part of {}, as {}",
                                       listed(kernels), reason)});
  }
}

/// Warns of kernels that `size_stability` marked as running below their stable size.
inline void warn_of_sizes(const ComparedKernels& members, std::vector<Warning>& warnings) {
  std::vector<std::string> kernels;
  for (const ComparedKernel& member : members) {
    const double marks = count_or_zero(member.counts, size_marks);
    if (marks <= 0) continue;
    const double size = ratio_or_zero(count_or_zero(member.counts, size_needed), marks);
    kernels.push_back(fmt::format("'{}' needs {:.12g}", member.kernel->name, size));
  }
  if (kernels.empty()) return;
  warnings.push_back(
      {"below_stable_size",
       "some kernels ran below the size from which their features stay put: " + listed(kernels)});
}

/// Warns of a set that is left out although two or more kernels have it, and returns whether it
/// did.
inline bool warn_of_unused_set(const ComparedKernels& members, const FeatureSet& set,
                               const FeatureSet& used, std::vector<Warning>& warnings) {
  const auto count = std::count_if(members.begin(), members.end(), [&](const ComparedKernel& one) {
    return has_set(one.counts, set);
  });
  if (count < 2 || set.only_if_named) return false;
  warnings.push_back(
      {"unused_set",
       fmt::format("{0} is left out, as only {1} of these kernels have it; to compare "
                   "those by both, choose the features {2},{0}",
                   set.name, count, used.name)});
  return true;
}

/// Warns of the sets of which a table has too few features, since only its other columns are then
/// compared.
inline void warn_of_partial_sets(const ComparedKernels& members, std::vector<Warning>& warnings) {
  for (const BuiltinSet& set : builtin_sets()) {
    const auto has_too_few = [&](const ComparedKernel& member) {
      return has_part_of_set(member.counts, set) && !has_set(member.counts, set);
    };
    if (set.only_if_named || !std::all_of(members.begin(), members.end(), has_too_few)) continue;
    warnings.push_back(
        {"unused_set", fmt::format("the kernels have too few features of {} for that set, so only "
                                   "the table's columns are compared",
                                   set.name)});
  }
}

/// Warns if the axes that akin chose leave out a device or a user's set that some kernels have,
/// or some of a table's columns.
inline void warn_of_unused_sets(const ComparedKernels& members, const Axes& axes,
                                std::vector<Warning>& warnings) {
  const FeatureSet& used = *axes.front().set;
  if (is_table(used) && is_table(*axes.back().set)) warn_of_partial_sets(members, warnings);
  for (const BuiltinSet& set : builtin_sets()) {
    if (!uses_device(axes, set.device) && warn_of_unused_set(members, set, used, warnings)) break;
  }
  const SharedSets shared{members};
  for (const FeatureSet* set : shared.sets) {
    if (is_table(*set) && !is_left_out(*set, axes)) {
      const std::string unused = why_columns_are_unused(*set, members);
      if (!unused.empty()) warnings.push_back({"unused_columns", unused});
    }
    // `comparison_warnings` gives the reason for a set whose definitions differ.
    if (shared.is_ambiguous(*set) || is_wholly_redefined(*set, members)) continue;
    if (!is_builtin(*set) && is_left_out(*set, axes))
      warn_of_unused_set(members, *set, used, warnings);
  }
}

/// Returns the warnings for comparing these kernels on these axes.
inline std::vector<Warning> comparison_warnings(const ComparedKernels& members, const Axes& axes) {
  std::vector<Warning> warnings;
  const SetTraits first = traits_of(*axes.front().set);
  if (first.device == Device::cpu) {
    const auto machine = [](const Origin& origin) { return origin.machine; };
    warn_of_machines(members, "machines", machine, warnings);
  }
  if (first.is_from_samples) warn_of_unsampled_time(members, warnings);
  if (uses_device(axes, Device::gpu)) {
    warn_of_gpus(members, warnings);
    warn_of_uncounted_launches(members, warnings);
  }
  const SharedSets shared{members};
  for (const FeatureSet* set : shared.ambiguous) {
    warnings.push_back({"different_definitions",
                        fmt::format("{} is left out, as {}", set->name, why_ambiguous(*set))});
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (starts_a_set(axes, i)) warn_of_definitions(members, *axes[i].set, axes, warnings);
  }
  for (const FeatureSet* set : shared.sets) {
    if (is_left_out(*set, axes) && is_wholly_redefined(*set, members))
      warn_of_definitions(members, *set, axes, warnings);
  }
  warn_of_missing_features(members, axes, warnings);
  warn_of_sizes(members, warnings);
  return warnings;
}

}  // namespace akin::detail
