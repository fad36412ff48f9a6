// The GPU launches of a profile's kernels as text.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/profile/counts_view.hpp>
#include <akin/detail/profile/repetitions.hpp>
#include <akin/detail/render/table.hpp>
#include <akin/detail/render/words.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

/// Like calls and times, launches and their time are the mean of the runs that have them.
inline std::string launch_table(const Profile& profile, const std::vector<const Kernel*>& kernels) {
  const auto has_gpu_work = [](const Kernel* kernel) {
    const KernelCounts sum{*kernel};
    const Counts& counts = sum.counts;
    return counts.count(gpu_launches) + counts.count(gpu_seconds) + counts.count(gpu_copy_seconds) >
           0;
  };
  if (std::none_of(kernels.begin(), kernels.end(), has_gpu_work)) return {};
  const auto repetitions = repetitions_in(profile.runs());
  Table table = table_of({"on the GPU"}, {"launches", "time", "blocks", "threads/block", "covered",
                                          "copies and fills"});
  for (const Kernel* kernel : kernels) {
    if (!has_gpu_work(kernel)) continue;
    const Counts counts = kernel->counts();
    Counts runs = runs_with_each_count(repetitions.at(kernel->name));
    const auto cell = [&](const char* count, double denominator, std::string (*text)(double)) {
      const double* numerator = find_count(counts, count);
      return numerator != nullptr && denominator > 0 ? text(ratio_or_zero(*numerator, denominator))
                                                     : "-";
    };
    const auto whole = [](double value) { return fmt::format("{:.0f}", value); };
    const auto percent = [](double share) { return fmt::format("{:.0f}%", 100 * share); };
    table.add_row({kernel->name, cell(gpu_launches, runs[gpu_launches], whole),
                   cell(gpu_seconds, runs[gpu_seconds], duration_text),
                   cell(gpu_blocks, count_or_zero(counts, gpu_launches), whole),
                   cell(gpu_threads, count_or_zero(counts, gpu_blocks), whole),
                   cell(gpu_covered_seconds, count_or_zero(counts, gpu_seconds), percent),
                   cell(gpu_copy_seconds, runs[gpu_copy_seconds], duration_text)});
  }
  return table.text();
}

}  // namespace akin::detail
