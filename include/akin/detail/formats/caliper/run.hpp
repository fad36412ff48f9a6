// Makes a run of all that a Caliper file holds, whichever format it has.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/caliper/globals.hpp>
#include <akin/detail/formats/caliper/kernels.hpp>
#include <akin/detail/formats/impossible_topdown.hpp>
#include <akin/detail/merge/ranks/summary.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::caliper {

/// Returns whether a version of Caliper, such as "2.3.0-dev", is one before 2.4.
inline bool has_microseconds_by_default(std::string_view version) {
  const std::string_view release = version.substr(0, version.find_first_of(".-", 2));
  return starts_with(release, "1.") || is_one_of(release, {"2.0", "2.1", "2.2", "2.3"});
}

/// Returns the unit, in seconds, of an old file's times that name none, and warns if it is in
/// doubt. Old versions could be set to seconds too, but their clock ticked in whole microseconds.
inline double assumed_unit(const Tallies& tallies, Run& run) {
  constexpr double suspiciously_long = 1e4;
  const double longest = tallies.longest_time_without_unit;
  const bool is_microseconds = longest > 0 && tallies.are_those_times_whole;
  if (!is_microseconds && longest < suspiciously_long) return 1;
  run.warnings.push_back(
      {"assumed_unit",
       fmt::format("the file names no unit of time, and Caliper's default before version 2.4 was "
                   "microseconds; its times {}",
                   is_microseconds ? "are whole numbers, so they are read as microseconds"
                                   : "have fractions, so they are read as seconds")});
  return is_microseconds ? 1e-6 : 1;
}

/// Returns the number of passes of the RAJA Performance Suite, which only its command line has.
inline double passes_in(const Run& run) {
  const std::vector<std::string> arguments = command_line(metadata_value(run, "cmdline"));
  const auto option = std::find(arguments.begin(), arguments.end(), "--npasses");
  if (std::distance(option, arguments.end()) < 2) return 1;
  return std::max(parse_number<unsigned>(*std::next(option)).value_or(1), 1U);
}

/// Works out the conventions from the globals in the run's metadata, and adds a warning for each
/// one that is in doubt.
inline Conventions conventions_of(const Tallies& tallies, bool may_be_in_microseconds, Run& run) {
  Conventions conventions;
  conventions.is_from_akin = run.origin.metadata.count(labels_global) != 0;
  if (conventions.is_from_akin) return conventions;
  if (may_be_in_microseconds) conventions.time_factor = assumed_unit(tallies, run);
  const double frequency =
      parse_number<double>(metadata_value(run, "sample.frequency")).value_or(0);
  if (!tallies.has(Quantity::host_time) && frequency >= 1)
    conventions.sample_period = 1 / frequency;
  conventions.passes = passes_in(run);
  if (conventions.passes > 1) {
    run.warnings.push_back({"several_passes",
                            "with several passes, the RAJA Performance Suite may record the calls "
                            "and work of another kernel; for sure rates, run one pass at a time"});
  }
  return conventions;
}

/// Returns whether a region has so little self time that it only groups others. The limits are
/// wider for a wrapper, since its repeated work is further evidence.
inline bool is_group(const Kernel& kernel, bool is_wrapper) {
  const Counts counts = kernel.counts();
  if (counts.count(gpu_seconds) + counts.count(gpu_copy_seconds) != 0) return false;
  constexpr double least_share = 0.01;
  constexpr double least_share_of_wrapper = 0.1;
  constexpr double least_seconds_of_wrapper = 1e-3;
  // A wrapper with the name of its child has become one kernel with it, and has its work.
  const bool has_work = counts.count(flops_count) + counts.count(bytes_count) != 0;
  if (!is_wrapper || has_work) return kernel.seconds < least_share * kernel.inclusive_seconds;
  return kernel.seconds < least_share_of_wrapper * kernel.inclusive_seconds ||
         kernel.seconds < least_seconds_of_wrapper;
}

/// Records that the run is one rank of a job, or else how the run's ranks differ. Each rank's
/// kernels are made again, since keeping them all would take more memory than the file.
inline void describe_ranks(Run& run, const Tallies& tallies, KernelMaker& maker) {
  const auto label = run.labels.find(ranks_key);
  const std::size_t started =
      label != run.labels.end() ? parse_number<std::size_t>(label->second).value_or(0) : 0;
  const std::size_t ranks = tallies.by_rank.size() - tallies.by_rank.count(std::nullopt);
  if (ranks == 0 || started == 1) return;
  if (ranks == 1) {
    run.origin.metadata[rank_key] = std::to_string(tallies.by_rank.rbegin()->first.value_or(0));
    if (started > 0) run.origin.metadata[job_size_key] = std::to_string(started);
    return;
  }
  std::set<std::string_view> kept;
  for (const Kernel& kernel : run.kernels) kept.insert(kernel.name);
  RankSum sum;
  for (const auto& [rank, sums] : tallies.by_rank) {
    if (!rank) continue;
    Run one;
    for (Kernel& kernel : maker.kernels_of(sums)) {
      if (kept.count(kernel.name) != 0) one.kernels.push_back(std::move(kernel));
    }
    RankSum addend = RankSum::of(std::move(one), *rank);
    if (sum.size() == 0) {
      sum = std::move(addend);
    } else {
      sum.add(std::move(addend));
    }
  }
  const Run whole = run_of(std::move(sum), started);
  run.ranks = whole.ranks;
  add_warnings(run.warnings, whole.warnings);
  run.origin.metadata.erase(rank_key);
  run.origin.metadata[ranks_key] = std::to_string(ranks);
}

/// Makes the run. `is_old_unless_dated` says how to take a file that names no version of Caliper.
inline Run run_from(const Tallies& tallies, const Globals& globals, bool is_old_unless_dated) {
  Run run;
  for (const auto& [key, global] : globals) run.origin.metadata[key] = global.value;
  const std::string version = metadata_value(run, version_global);
  const bool is_old = version.empty() ? is_old_unless_dated : has_microseconds_by_default(version);
  const Conventions conventions = conventions_of(tallies, is_old, run);
  interpret_globals(run, globals);
  // Files of single ranks are added up only if their runs are known to be Caliper's.
  if (!conventions.is_from_akin && !is_from_caliper(run))
    run.origin.metadata[version_global] = "unknown";

  limits::regions_of_ranks.check(tallies.by_rank.size() * tallies.regions.size());
  KernelMaker maker{tallies, conventions};
  std::vector<Kernel> all;
  for (const auto& rank : tallies.by_rank) {
    for (Kernel& kernel : maker.kernels_of(rank.second)) all.push_back(std::move(kernel));
    all = added_by_name(all);
  }
  bool has_values = false;
  for (Kernel& kernel : all) {
    if (is_group(kernel, maker.is_wrapper(kernel.name))) continue;
    has_values = has_values || kernel.calls > 0 || !kernel.counts().empty();
    run.kernels.push_back(std::move(kernel));
  }
  const bool has_times = tallies.has(Quantity::host_time) || conventions.sample_period > 0;
  if (run.kernels.empty() || (!has_times && !has_values))
    throw Error{"it has no regions with times or top-down values"};

  if (has_values_of(run, topdown_set_name)) {
    run.origin.set_versions[std::string{topdown_set_name}] =
        tallies.has_topdown ? imported_version : topdown_set().version;
  }
  drop_impossible_topdown(run);
  describe_ranks(run, tallies, maker);
  return run;
}

}  // namespace akin::detail::caliper
