// Implements `size_stability`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <akin/analysis/size_stability.hpp>

#include <akin/detail/compare/population.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/profile/run_metadata.hpp>
#include <akin/detail/support/grouped.hpp>

namespace akin::detail {

/// The runs of all sizes as one profile. Each kernel at each size becomes a kernel of its own, with
/// the size in its name, so that all are compared by the same features and on the same scale.
struct Sweep {
  explicit Sweep(const Profile& profile) {
    std::map<double, std::vector<Run>> by_size;
    for (const Run& run : profile.runs()) {
      by_size[size_of(run)].push_back(run);
      by_size[size_of(run)].back().labels.erase("size");
    }
    if (by_size.size() < 2) throw Error{"a sweep needs runs of two or more sizes"};
    std::vector<Run> runs;
    for (auto& [size, repeats] : by_size) {
      for (Run& run : repeats) {
        for (Kernel& kernel : run.kernels) {
          erase_count(kernel, size_marks);
          const std::string name = fmt::format("{} at size {}", kernel.name, size);
          entries[name] = {kernel.name, size};
          kernel.name = name;
        }
        runs.push_back(std::move(run));
      }
    }
    all = Profile{std::move(runs)};
  }

  Profile all;  // The runs are in order of size.
  // The original name and the size of each renamed kernel.
  std::map<std::string, std::pair<std::string, double>> entries;
};

/// Finds the size from which one kernel is stable, going down from its largest size. `sizes` holds
/// the population's indices of that kernel, in order of size.
inline KernelSizes stability_of(const Population& population, const Sweep& sweep,
                                const std::vector<std::size_t>& sizes, double least_similarity) {
  const auto entry = [&](std::size_t member) {
    return sweep.entries.at(population.members()[member].kernel->name);
  };
  KernelSizes result{entry(sizes.front()).first, {}, {}};
  bool is_stable = true;
  for (auto size = sizes.rbegin(); size != sizes.rend(); ++size) {
    const auto similarity_to = [&](std::size_t other) {
      return similarity_at(population.distance(*size, other));
    };
    const auto is_like = [&](std::size_t larger) {
      return similarity_to(larger) >= least_similarity;
    };
    result.similarities[entry(*size).second] = similarity_to(sizes.back());
    is_stable = is_stable && std::all_of(sizes.rbegin(), size, is_like);
    if (is_stable && size != sizes.rbegin()) result.stable_from = entry(*size).second;
  }
  return result;
}

/// Returns a copy of the runs in which each kernel that ran below its stable size carries that size
/// as a count, for `warn_of_sizes`. A kernel that never became stable needs its largest size.
inline Profile with_size_marks(const Profile& sweep, const std::vector<KernelSizes>& kernels) {
  std::map<std::string, double> needed;
  for (const KernelSizes& kernel : kernels) {
    needed[kernel.name] = kernel.stable_from.value_or(kernel.similarities.rbegin()->first);
  }
  std::vector<Run> runs = sweep.runs();
  for (Run& run : runs) {
    for (Kernel& kernel : run.kernels) {
      erase_count(kernel, size_needed);
      erase_count(kernel, size_marks);
      const auto size = needed.find(kernel.name);
      if (size == needed.end() || size_of(run) >= size->second || kernel.batches.empty()) continue;
      add_counts(kernel.batches.front().counts, {{size_needed, size->second}, {size_marks, 1}});
    }
  }
  return Profile{std::move(runs)};
}

}  // namespace akin::detail

namespace akin {

AKIN_API SizeStability size_stability(const Profile& runs, const SizeStabilityOptions& options) {
  using namespace detail;
  require_share("the least similarity", options.least_similarity);
  const Sweep sweep{runs};
  const Population population{sweep.all, nullptr, options};
  SizeStability result{population.basis(), options.least_similarity, {}, {}};
  Grouped<std::size_t> sizes;
  for (std::size_t i = 0; i < population.members().size(); ++i)
    sizes.add(sweep.entries.at(population.members()[i].kernel->name).first, i);
  for (const auto& of_kernel : sizes.lists()) {
    KernelSizes kernel = stability_of(population, sweep, of_kernel, options.least_similarity);
    if (of_kernel.size() > 1) {
      result.kernels.push_back(std::move(kernel));
    } else {
      result.skipped.push_back({kernel.name, "it has features at only one size"});
    }
  }
  result.profile = with_size_marks(runs, result.kernels);
  return result;
}

}  // namespace akin
