// The times and shares that a report on a profile gives its kernels.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include <akin/detail/profile/whole_run.hpp>

namespace akin::detail {

/// It points into the profile, and also serves for the kernels of a `subset` of that.
class WorkingTimes {
 public:
  explicit WorkingTimes(const Profile& profile) : whole_{profile} {
    if (profile.runs().size() > 1) means_ = working_seconds(profile);
    for (const Kernel& kernel : profile.kernels()) total_ += of(kernel);
  }

  /// Returns a pooled kernel's GPU time if it launches GPU work, and otherwise its self time.
  [[nodiscard]] double of(const Kernel& kernel) const {
    return means_.empty() ? working_seconds(kernel) : means_.at(kernel.name);
  }

  /// Returns its share of the whole run or, if that is unknown, of all kernels' time.
  [[nodiscard]] std::optional<double> share_of(const Kernel& kernel) const {
    if (!has_working_time(kernel) || total_ <= 0) return std::nullopt;
    return whole_.kernels_share * ratio_or_zero(of(kernel), total_);
  }

  [[nodiscard]] bool has_shares() const { return total_ > 0; }
  [[nodiscard]] const WholeRun& whole() const { return whole_; }

 private:
  WholeRun whole_;
  std::map<std::string_view, double> means_;  // empty for a single run, which needs no means
  double total_ = 0;
};

}  // namespace akin::detail
