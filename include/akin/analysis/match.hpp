// For each kernel, the kernels that are most like it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

struct MatchOptions : AnalysisOptions {
  std::size_t top = 3;               ///< How many neighbours to list.
  double least_similarity = 0.5;     ///< Below it, nothing is close.
  std::vector<std::string> kernels;  ///< Those that must get a match; all that can, if empty.
};

struct Neighbour {
  std::string name;
  double similarity = 0;
  double distance = 0;
  std::size_t wins = 0;  ///< In how many of the match's `runs` it is the nearest.
};

struct Match {
  std::string name;
  std::vector<Neighbour> nearest;  ///< The nearest first; never empty.
  std::vector<std::string> tied;   ///< All others that can't be told from the nearest.
  bool close = false;              ///< False if even the nearest is another kind of kernel.
  std::size_t runs = 0;            ///< In which it was matched anew; none unless runs are repeated.
};

struct Matching : Basis {
  std::vector<Match> kernels;  ///< In the profile's order.

  /// Throws if the kernel was skipped or is unknown, and says which.
  AKIN_API const Match& operator[](std::string_view kernel) const&;
  Match operator[](std::string_view kernel) const&& { return (*this)[kernel]; }
};

/// For each kernel of `profile`, the nearest kernels of `against`. If both are one object, a kernel
/// is not its own match.
[[nodiscard]] AKIN_API Matching match(const Profile& profile, const Profile& against,
                                      const MatchOptions& options = {});

/// For each kernel, the nearest other kernels of the same profile.
[[nodiscard]] AKIN_API Matching match(const Profile& profile, const MatchOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/match/match.ipp>
#endif
