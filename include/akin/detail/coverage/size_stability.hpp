// From which problem size a kernel's features stay put.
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
#include <akin/detail/profile/run_facts.hpp>
#include <akin/detail/support/grouped.hpp>

namespace akin::detail {

/// Each kernel at each size is a kernel of its own, so that all share their features and scale.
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
          entries[name] = {std::exchange(kernel.name, name), size};
        }
        runs.push_back(std::move(run));
      }
    }
    all = Profile{std::move(runs)};
  }

  Profile all;                                                    // in order of size
  std::map<std::string, std::pair<std::string, double>> entries;  // the real name, and the size
};

inline KernelSizes settle(const Population& population, const Sweep& sweep,
                          const std::vector<std::size_t>& sizes, double least_similarity) {
  const auto entry = [&](std::size_t subject) {
    return sweep.entries.at(population.subjects()[subject].kernel->name);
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

inline Profile marked(const Profile& sweep, const std::vector<KernelSizes>& kernels) {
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
