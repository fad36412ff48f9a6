// Turns the sums of one rank's regions into kernels.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/formats/caliper/tallies.hpp>
#include <akin/detail/profile/kernel_list.hpp>

namespace akin::detail::caliper {

/// What the file as a whole says about how its records are to be read.
struct Conventions {
  double time_factor = 1;    // converts the host's times to seconds
  double sample_period = 0;  // in seconds, if the file has only numbers of samples
  double passes = 1;         // the visits to a region with declared work, unless it counts them
  bool is_from_akin = false;
};

class KernelMaker {
 public:
  KernelMaker(const Tallies& tallies, const Conventions& conventions)
      : tallies_{tallies}, regions_{tallies.regions}, conventions_{conventions} {}

  /// Returns one kernel for each name. Calls of CUDA and HIP inside a region make no kernels.
  std::vector<Kernel> kernels_of(const RankTallies& rank) {
    std::map<std::size_t, Part> parts;
    for (const auto& [region, tally] : rank) parts[region].tally = &tally;
    std::vector<Kernel> kernels;
    // Children have higher indices than their parents, so this goes from the leaves to the root.
    while (!parts.empty() && parts.rbegin()->first != RegionTree::root) {
      auto entry = parts.extract(std::prev(parts.end()));
      const std::size_t region = entry.key();
      Part& part = entry.mapped();
      Part& parent = parts[regions_[region].parent];
      take_self_amounts(part, parent);
      if (is_credited_to_caller(region, part)) {
        credit_caller(regions_[region].name, part, parent);
      } else if (part.tally != nullptr || !part.self.empty() || part.gpu_api_seconds > 0) {
        kernels.push_back(kernel_of(region, part));
        if (const DeclaredWork* work = declared_work(region, part))
          parent.work_of_children.push_back(work);
      }
    }
    std::reverse(kernels.begin(), kernels.end());
    return added_by_name(kernels);
  }

  /// Returns whether a kernel of any rank so far only repeated the declared work of its children.
  [[nodiscard]] bool is_wrapper(const std::string& name) const {
    return wrappers_.count(name) != 0;
  }

 private:
  using Amounts = std::map<Measure, double>;

  struct Part {
    const Tally* tally = nullptr;  // null if the region has no record of its own
    Amounts self;
    Amounts nested;              // the total of all regions inside it
    double gpu_api_seconds = 0;  // the part of its self time that is in CUDA or HIP
    std::vector<const DeclaredWork*> work_of_children;
  };

  static double amount(const Amounts& amounts, Quantity quantity) {
    const auto found = amounts.find({quantity});
    return found == amounts.end() ? 0 : found->second;
  }

  /// Of each measure, either the self or the inclusive amount is read, and the other is derived
  /// from it. So the two always agree.
  void take_self_amounts(Part& part, Part& parent) const {
    for (const auto& [measure, nested] : part.nested) parent.nested[measure] += nested;
    if (part.tally == nullptr) return;
    for (const auto& [measure, sums] : part.tally->sums) {
      const Form form = tallies_.forms.at(measure);
      double self = sums[static_cast<std::size_t>(form)];
      if (is_inclusive(form)) self = std::max(0.0, self - part.nested[measure]);
      part.self[measure] += self;
      parent.nested[measure] += self;
    }
  }

  /// A call outside all regions stays a kernel if it is the only trace of the GPU's work: in a file
  /// without the GPU's times, or as the launch of kernels that the file doesn't name.
  [[nodiscard]] bool is_credited_to_caller(std::size_t region, const Part& part) const {
    const bool has_gpu_times = tallies_.has_gpu_times();
    if (!regions_.is_gpu_api(region, has_gpu_times)) return false;
    if (regions_[region].parent != RegionTree::root) return true;
    const bool has_unnamed_kernels =
        has_part(regions_[region].name, "Launch") && amount(part.self, Quantity::gpu_time) > 0;
    return has_gpu_times && !has_unnamed_kernels;
  }

  /// Gives the caller the GPU's work that a call of CUDA or HIP started. The host's time in the
  /// call is mostly spent waiting for that work, so it counts only if the GPU's own time is
  /// unknown.
  void credit_caller(const std::string& call, const Part& part, Part& caller) const {
    const bool is_copy = has_part(call, "Memcpy") || has_part(call, "Memset");
    for (const auto& [measure, self] : part.self) {
      const Quantity quantity = measure.quantity;
      if (quantity == Quantity::copy_time || (quantity == Quantity::gpu_time && is_copy)) {
        caller.self[{Quantity::copy_time}] += self;
      } else if (quantity == Quantity::gpu_time || (quantity == Quantity::launches && !is_copy)) {
        caller.self[measure] += self;
      }
    }
    if (tallies_.has_gpu_times() || !tallies_.has(Quantity::host_time)) return;
    caller.gpu_api_seconds += seconds_of(part.self) + part.gpu_api_seconds;
  }

  [[nodiscard]] double seconds_of(const Amounts& amounts) const {
    return conventions_.time_factor * amount(amounts, Quantity::host_time) +
           conventions_.sample_period * amount(amounts, Quantity::count);
  }

  /// A call of MPI inherits the attributes of the region that it is in, but has none of its work.
  [[nodiscard]] const DeclaredWork* declared_work(std::size_t region, const Part& part) const {
    if (part.tally == nullptr || !part.tally->work) return nullptr;
    if (!conventions_.is_from_akin && starts_with(regions_[region].name, "MPI_")) return nullptr;
    return &*part.tally->work;
  }

  /// Caliper's attributes keep their values until they are set again. So a region around kernels
  /// has the flops of one of them and the bytes of one of them.
  [[nodiscard]] bool repeats_children(const DeclaredWork& work, const Part& part) const {
    const auto is_a_childs = [&](std::optional<double> DeclaredWork::*field) {
      return std::any_of(part.work_of_children.begin(), part.work_of_children.end(),
                         [&](const DeclaredWork* child) { return child->*field == work.*field; });
    };
    return !conventions_.is_from_akin && (work.flops || work.bytes) &&
           is_a_childs(&DeclaredWork::flops) && is_a_childs(&DeclaredWork::bytes);
  }

  void add_work(Batch& batch, std::size_t region, const Part& part) {
    const double visits = amount(part.self, Quantity::visits);
    batch.calls = visits;
    const DeclaredWork* work = declared_work(region, part);
    if (work == nullptr) return;
    if (repeats_children(*work, part)) {
      wrappers_.insert(regions_[region].name);
      return;
    }
    // The times are totals over passes and ranks, while the repetitions are those of one visit.
    const double passes = std::max(conventions_.passes, part.tally->records_with_work);
    batch.calls = work->repetitions * (visits > 0 ? visits : passes * work->ranks);
    if (work->flops) batch.counts[flops_count] = batch.calls * *work->flops;
    if (work->bytes) batch.counts[bytes_count] = batch.calls * *work->bytes;
  }

  /// The shares that Caliper derived are preferred to those that akin derives from the events.
  void add_features(Batch& batch, const Part& part) const {
    Counts events;
    for (const auto& [measure, self] : part.self) {
      if (measure.quantity == Quantity::event) events[measure.name] = self;
    }
    if (!events.empty()) {
      for (const auto& [name, count] : counts_from_events(events)) {
        if (!tallies_.has_topdown || set_name(name) != topdown_set_name) batch.counts[name] = count;
      }
    }
    if (part.tally == nullptr) return;
    constexpr double shortest = 1e-9;  // so that a region that took no time keeps its shares
    const double weight = tallies_.has(Quantity::host_time) ? std::max(batch.seconds, shortest) : 1;
    add_counts(batch.counts, part.tally->topdown, weight / part.tally->weight);
  }

  Kernel kernel_of(std::size_t region, const Part& part) {
    Batch batch{0, seconds_of(part.self) + part.gpu_api_seconds, {}};
    double inclusive_seconds = seconds_of(part.self) + seconds_of(part.nested);
    add_work(batch, region, part);
    add_features(batch, part);
    for (const auto& [quantity, count] : {std::pair{Quantity::gpu_time, gpu_seconds},
                                          {Quantity::copy_time, gpu_copy_seconds},
                                          {Quantity::launches, gpu_launches}}) {
      if (amount(part.self, quantity) > 0) batch.counts[count] = amount(part.self, quantity);
    }
    if (part.gpu_api_seconds > 0) batch.counts[gpu_host_seconds] = part.gpu_api_seconds;
    // Like one from Nsight Compute, a kernel that never ran on the host has the GPU's time.
    if (inclusive_seconds == 0 && batch.counts.count(gpu_seconds) != 0) {
      batch.seconds = inclusive_seconds = batch.counts.at(gpu_seconds);
      if (batch.calls == 0) batch.calls = amount(part.self, Quantity::launches);
    }
    Kernel kernel;
    kernel.name = regions_[region].name;
    kernel.calls = batch.calls;
    kernel.seconds = batch.seconds;
    if (!regions_.is_within_itself(region)) kernel.inclusive_seconds = inclusive_seconds;
    if (const std::size_t parent = regions_[region].parent; parent != RegionTree::root)
      kernel.parents.push_back(regions_[parent].name);
    kernel.batches.push_back(std::move(batch));
    return kernel;
  }

  const Tallies& tallies_;
  const RegionTree& regions_;
  Conventions conventions_;
  std::set<std::string> wrappers_;
};

}  // namespace akin::detail::caliper
