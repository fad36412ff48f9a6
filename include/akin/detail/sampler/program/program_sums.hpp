// Adds up what was found in the processes of an unmodified program, and makes runs of it.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/collect/settings.hpp>
#include <akin/detail/features/estimates/estimates.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/profile/metadata_keys.hpp>
#include <akin/detail/profile/run.hpp>
#include <akin/detail/sampler/hotspots/describer.hpp>
#include <akin/detail/sampler/program/code_attribution.hpp>
#include <akin/detail/sampler/program/process_facts.hpp>

namespace akin::detail::sampler {

/// What sets a process apart from others of its program. Those that agree in it add up to one run.
struct RunKey {
  explicit RunKey(const ProcessVariables& variables)
      : rank{mpi_rank(variables)},
        ranks{rank.empty() ? "" : job_size(variables)},
        labels{variables(labels_variable)},
        threads{variables("OMP_NUM_THREADS")} {}

  friend bool operator<(const RunKey& a, const RunKey& b) {
    return std::tie(a.labels, a.rank, a.ranks, a.threads) <
           std::tie(b.labels, b.rank, b.ranks, b.threads);
  }

  std::string rank;
  std::string ranks;
  std::string labels;
  std::string threads;
};

struct FunctionSums {
  Sites sites;
  Kernel counted;  // has only its batches of raw sums
};

struct RunSums {
  std::map<KernelNumber, FunctionSums> kernels;
  double waiting_seconds = 0;
  bool has_forbidden_memory = false;
};

using ProgramSums = std::map<RunKey, RunSums>;

inline double run_seconds_of(const Run& run) {
  return run.outside_scopes ? run.outside_scopes->run_seconds : 0;
}

/// Returns the run that takes what concerns the whole program, such as warnings. Requires a run.
inline Run& largest_of(std::vector<Run>& runs) {
  return *std::max_element(runs.begin(), runs.end(), [](const Run& a, const Run& b) {
    return run_seconds_of(a) < run_seconds_of(b);
  });
}

/// Makes a run of each rank or set of labels.
class RunMaker {
 public:
  /// Without a `describer`, the runs have no hot spots or parts.
  RunMaker(const ProgramSums& sums, const CodeAttribution& attribution, Describer* describer)
      : sums_{sums}, attribution_{attribution}, describer_{describer} {
    for (const auto& [key, run] : sums) {
      for (const auto& [number, kernel] : run.kernels) {
        Size& size = sizes_[{key.labels, number}];
        size.seconds += kernel.sites.seconds();
        size.samples += kernel.sites.samples();
        seconds_by_labels_[key.labels] += kernel.sites.seconds();
      }
    }
  }

  [[nodiscard]] std::vector<Run> runs(const Origin& origin) const {
    std::vector<Run> all;
    const std::set<std::string> kept = labels_to_keep();
    for (const auto& [key, sums] : sums_) {
      if (kept.count(key.labels) == 0) continue;
      Run& run = all.emplace_back(run_of(key, sums));
      run.origin = origin;
      if (!key.rank.empty()) run.origin.metadata[rank_key] = key.rank;
      if (!key.ranks.empty()) run.origin.metadata[job_size_key] = key.ranks;
      if (!key.threads.empty()) run.origin.metadata[omp_threads_key] = key.threads;
    }
    return all;
  }

 private:
  struct Size {
    double seconds = 0;
    double samples = 0;
  };

  /// It judges by all ranks, so that each has the same kernels.
  [[nodiscard]] bool is_too_small(const RunKey& key, KernelNumber number) const {
    constexpr double least_share = 0.005;
    const Size& size = sizes_.at({key.labels, number});
    return size.samples < least_work_samples ||
           size.seconds < least_share * seconds_by_labels_.at(key.labels);
  }

  /// A launcher or a script around a labelled program would otherwise make an experiment without
  /// kernels. If no labels have a kernel, those with the most time are kept.
  [[nodiscard]] std::set<std::string> labels_to_keep() const {
    std::set<std::string> kept;
    std::map<std::string, double> seconds;
    for (const auto& [key, run] : sums_) {
      seconds[key.labels] += run.waiting_seconds;
      for (const auto& [number, kernel] : run.kernels) {
        seconds[key.labels] += kernel.sites.seconds();
        if (!is_too_small(key, number)) kept.insert(key.labels);
      }
    }
    if (!kept.empty() || seconds.empty()) return kept;
    const auto is_shorter = [](const auto& a, const auto& b) { return a.second < b.second; };
    return {std::max_element(seconds.begin(), seconds.end(), is_shorter)->first};
  }

  [[nodiscard]] Run run_of(const RunKey& key, const RunSums& sums) const {
    Run run;
    try {
      run.labels = parse_labels(key.labels);
    } catch (const Error& error) {
      run.warnings.push_back(
          {"bad_labels", fmt::format("AKIN_LABELS is ignored: {}", error.what())});
    }
    if (sums.has_forbidden_memory) {
      run.warnings.push_back(
          {"forbidden_memory",
           "Linux lets no other process read the program's memory, so its kernels lack features, "
           "and may lack names; either it isn't dumpable, or kernel.yama.ptrace_scope is above 1. "
           "Scopes are read from inside the program, and work in both cases"});
    }
    OutsideScopes& outside = run.outside_scopes.emplace();
    outside.run_seconds = outside.waiting_seconds = sums.waiting_seconds;
    Sites small;
    for (const auto& [number, kernel] : sums.kernels) {
      outside.run_seconds += kernel.sites.seconds();
      if (is_too_small(key, number)) {
        small.add(kernel.sites);
      } else {
        run.kernels.push_back(kernel_of(number, kernel));
      }
    }
    std::stable_sort(run.kernels.begin(), run.kernels.end(),
                     [](const Kernel& a, const Kernel& b) { return a.seconds > b.seconds; });
    outside.seconds = small.seconds();
    if (describer_ == nullptr) return run;
    outside.hotspots = describer_->hotspots_of(small, outside.seconds);
    describer_->note_modules(small);
    return run;
  }

  [[nodiscard]] Kernel kernel_of(KernelNumber number, const FunctionSums& sums) const {
    Kernel kernel = sums.counted;
    kernel.name = attribution_.name_of(number);
    kernel.seconds = kernel.inclusive_seconds = sums.sites.seconds();
    kernel.batches.resize(batch_count);
    // Samples that came too late to be walked, as at a process's end, are part of the kernel's time
    // and so of its instructions.
    Counts& first = kernel.batches.front().counts;
    const double missed =
        std::max(kernel.seconds - count_or_zero(kernel.counts(), sampled_seconds), 0.0);
    first[sampled_seconds] += missed;
    first[work_seconds] += missed;
    first[unreadable_samples] += ratio_or_zero(missed * sums.sites.samples(), kernel.seconds);
    for (Batch& batch : kernel.batches)
      batch.seconds = count_or_zero(batch.counts, sampled_seconds);
    add_estimates(kernel);
    if (describer_ != nullptr) describer_->describe(kernel, sums.sites);
    return kernel;
  }

  const ProgramSums& sums_;
  const CodeAttribution& attribution_;
  Describer* describer_;
  std::map<std::pair<std::string, KernelNumber>, Size> sizes_;
  std::map<std::string, double> seconds_by_labels_;
};

}  // namespace akin::detail::sampler
