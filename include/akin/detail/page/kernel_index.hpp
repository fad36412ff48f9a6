// Numbers the kernels of a report, so that a click in any figure or table selects the same kernel
// in all of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/analysis/cluster.hpp>
#include <akin/detail/profile/whole_run.hpp>
#include <akin/detail/render/svg/plot.hpp>
#include <akin/detail/render/svg/rows.hpp>

namespace akin::detail {

/// The kernels of a profile, numbered from the longest-running one, with their clusters. It points
/// into the profile, which must outlive it.
class KernelIndex {
 public:
  explicit KernelIndex(const Profile& profile) : whole_{profile}, shares_{shares_of_run(profile)} {
    for (const Kernel& kernel : profile.kernels()) kernels_.push_back(&kernel);
    std::stable_sort(kernels_.begin(), kernels_.end(), [&](const Kernel* a, const Kernel* b) {
      return share_of(a->name) > share_of(b->name);
    });
    for (const Kernel* kernel : kernels_) numbers_.emplace(kernel->name, numbers_.size());
  }

  /// Returns the kernels, the longest-running first.
  [[nodiscard]] const std::vector<const Kernel*>& kernels() const { return kernels_; }
  [[nodiscard]] const Kernel& operator[](std::string_view name) const {
    return *kernels_[numbers_.at(name)];
  }
  [[nodiscard]] const WholeRun& whole() const { return whole_; }
  /// Returns the kernel's share of the whole run or, if that is unknown, of the kernels' time.
  [[nodiscard]] double share_of(std::string_view name) const { return shares_.at(name); }
  /// The same, but nothing if the kernel has no time.
  [[nodiscard]] std::optional<double> known_share_of(std::string_view name) const {
    return has_working_time((*this)[name]) ? std::optional{share_of(name)} : std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> number_of(std::string_view name) const {
    const auto number = numbers_.find(name);
    return number != numbers_.end() ? std::optional{number->second} : std::nullopt;
  }

  [[nodiscard]] svg::Row row(const std::string& name) const { return {name, number_of(name)}; }

  /// Returns a kernel's dot, in the series of its cluster. A kernel without a cluster gets a series
  /// that no cluster has.
  [[nodiscard]] svg::Dot dot(const std::string& name, svg::Point2D values) const {
    const auto label = clustering.labels.find(name);
    return {name, values, label != clustering.labels.end() ? label->second : clustering.k,
            number_of(name)};
  }

  [[nodiscard]] std::vector<std::string> cluster_names() const {
    std::vector<std::string> names;
    names.reserve(clustering.clusters.size());
    for (const Cluster& cluster : clustering.clusters) names.push_back(cluster.name);
    return names;
  }

  Clustering clustering;  // It has no kernels if there is nothing to compare.

 private:
  WholeRun whole_;
  std::map<std::string_view, double> shares_;
  std::vector<const Kernel*> kernels_;
  std::map<std::string_view, std::size_t> numbers_;
};

}  // namespace akin::detail
