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

/// A list of runs, and their kernels pooled by name. A pooled kernel's features come from the
/// counts of all runs, while its calls and seconds are the means over the runs that record them.
class Profile {
 public:
  /// Makes a profile without runs.
  Profile() = default;
  /// Makes a profile of these runs. Kernels with the same name in one run are added up. Throws
  /// `Error` if a run defines a feature set that is not valid.
  AKIN_API explicit Profile(std::vector<Run> runs);

  // These five do what the compiler's would. Each file that holds a profile would compile those.
  AKIN_API Profile(const Profile& other);                 ///< Copies all runs.
  AKIN_API Profile(Profile&& other) noexcept;             ///< Takes the runs of `other`.
  AKIN_API Profile& operator=(const Profile& other);      ///< Copies all runs.
  AKIN_API Profile& operator=(Profile&& other) noexcept;  ///< Takes the runs of `other`.
  AKIN_API ~Profile();  ///< Invalidates references to its kernels.

  /// Returns the runs, in the order in which they were given.
  [[nodiscard]] const std::vector<Run>& runs() const& { return runs_; }
  /// Returns a copy of the runs, so that no reference to a temporary profile dangles.
  [[nodiscard]] std::vector<Run> runs() const&& { return runs_; }

  /// Returns whether the runs differ in their labels. Such runs are different experiments, so their
  /// kernels are not pooled.
  [[nodiscard]] bool has_mixed_labels() const { return alike_runs_ < runs_.size(); }

  /// Returns the pooled kernels, in order of first appearance. Throws `Error` if the runs' labels
  /// differ; use `where` to pick the runs to pool.
  [[nodiscard]] AKIN_API const std::vector<Kernel>& kernels() const&;
  /// Returns a copy of the pooled kernels of a temporary profile.
  [[nodiscard]] std::vector<Kernel> kernels() const&& { return kernels(); }

  /// Returns whether a kernel has exactly this name. Throws `Error` if the runs' labels differ.
  [[nodiscard]] bool contains(std::string_view name) const { return find(name) != nullptr; }

  /// Returns the pooled kernel with this name. Throws `Error` if the runs' labels differ, or if
  /// there is no such kernel; the message then suggests similar names.
  AKIN_API const Kernel& operator[](std::string_view name) const&;
  /// Returns a copy of the pooled kernel with this name, from a temporary profile.
  Kernel operator[](std::string_view name) const&& { return (*this)[name]; }

  /// Returns a profile of the runs that have all of these labels, or parameters of an imported
  /// file. Throws `Error` if there are none.
  [[nodiscard]] AKIN_API Profile where(const Labels& wanted) const;

  /// Returns the runs' own warnings, and `mixed_runs` if the runs differ in machine, device,
  /// compiler or feature definitions, or `mixed_kernels` if in the kind of their kernels.
  [[nodiscard]] AKIN_API std::vector<Warning> warnings() const;

  /// Only the runs' own warnings, each once. This suits a use that doesn't pool the runs.
  [[nodiscard]] AKIN_API std::vector<Warning> warnings_of_runs() const;

 private:
  [[nodiscard]] AKIN_API const Kernel* find(std::string_view name) const;

  std::vector<Run> runs_;
  std::size_t alike_runs_ = 0;  ///< the number of leading runs that have the first run's labels
  std::vector<Kernel> pooled_;  ///< empty for a single run, whose own kernels serve
  std::vector<std::size_t> by_name_;  ///< indices into `kernels()`, sorted by name
};

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/profile.ipp>
#endif
