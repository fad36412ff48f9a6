// A profile: the kernels of one or more runs.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/error.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/run.hpp>

namespace akin {

/// Runs, and their kernels pooled by name: features come from the counts of all runs, while calls
/// and seconds are the mean of the runs that have the kernel.
class Profile {
 public:
  Profile() = default;
  /// Throws if a run defines a feature set that is not valid.
  AKIN_API explicit Profile(std::vector<Run> runs);

  [[nodiscard]] const std::vector<Run>& runs() const& { return runs_; }
  [[nodiscard]] std::vector<Run> runs() const&& { return runs_; }

  [[nodiscard]] bool has_mixed_labels() const { return alike_runs_ < runs_.size(); }

  /// Throws if the runs' labels differ; `where` picks the runs to pool.
  [[nodiscard]] AKIN_API const std::vector<Kernel>& kernels() const&;
  [[nodiscard]] std::vector<Kernel> kernels() const&& { return kernels(); }

  [[nodiscard]] bool contains(std::string_view name) const { return find(name) != nullptr; }

  /// Throws if there is no such kernel, and suggests close names.
  AKIN_API const Kernel& operator[](std::string_view name) const&;
  Kernel operator[](std::string_view name) const&& { return (*this)[name]; }

  /// The runs that carry all of these labels. Throws if there are none.
  [[nodiscard]] AKIN_API Profile where(const Labels& wanted) const;

  /// The runs' own warnings, and one if they come from different machines or builds.
  [[nodiscard]] AKIN_API std::vector<Warning> warnings() const;

  /// Only the runs' own warnings, each once. This suits a use that doesn't pool the runs.
  [[nodiscard]] AKIN_API std::vector<Warning> warnings_of_runs() const;

 private:
  [[nodiscard]] AKIN_API const Kernel* find(std::string_view name) const;

  std::vector<Run> runs_;
  std::size_t alike_runs_ = 0;  // from the first on
  std::vector<Kernel> kernels_;
  std::vector<std::size_t> by_name_;
};

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/profile.ipp>
#endif
