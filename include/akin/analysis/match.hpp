// Finds, for each kernel, the kernels that are most like it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The options of `match`.
struct MatchOptions : AnalysisOptions {
  std::size_t top = 3;  ///< How many neighbours to list for each kernel; at least 1.
  /// The similarity, from 0 to 1, from which a neighbour counts as close.
  double least_similarity = 0.5;
  /// The kernels to match; it is an error if one of them lacks the features. If the list is empty,
  /// all kernels that have the features are matched.
  std::vector<std::string> kernels;
};

/// One of the kernels that are nearest to a matched kernel.
struct Neighbour {
  std::string name;       ///< The neighbour's name.
  double similarity = 0;  ///< Its similarity to the matched kernel, from 0 to 1.
  double distance = 0;    ///< Its distance from the matched kernel.
  std::size_t wins = 0;   ///< In how many of the `Match::runs` it is the nearest.
};

/// One kernel and its nearest neighbours.
struct Match {
  std::string name;                ///< The name of the matched kernel.
  std::vector<Neighbour> nearest;  ///< The neighbours, the nearest first; never empty.
  /// The other kernels that are as near as the nearest, within the noise. It holds up to 1,000,
  /// whatever `top` is.
  std::vector<std::string> tied;
  bool close = false;  ///< Whether the nearest neighbour reaches `MatchOptions::least_similarity`.
  /// The number of runs in which the kernel was also matched separately, to show how stable its
  /// match is. Zero unless the runs are repeated.
  std::size_t runs = 0;
};

/// The result of `match`.
struct Matching : Basis {
  std::vector<Match> kernels;  ///< The matched kernels, in the profile's order.

  /// Returns the match of the kernel with this name. Throws `Error` if the kernel was skipped or is
  /// unknown, and says which.
  AKIN_API const Match& operator[](std::string_view kernel) const&;
  /// The same for a temporary result. It returns a copy, as a reference would dangle.
  Match operator[](std::string_view kernel) const&& { return (*this)[kernel]; }
};

/// Finds, for each kernel of `profile`, the nearest kernels of `against`. If both are the same
/// object, a kernel is not its own match. Throws `Error` if the profiles have no feature set in
/// common, or if there is no other kernel to match with.
[[nodiscard]] AKIN_API Matching match(const Profile& profile, const Profile& against,
                                      const MatchOptions& options = {});

/// Finds, for each kernel, the nearest other kernels of the same profile.
[[nodiscard]] AKIN_API Matching match(const Profile& profile, const MatchOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/match/match.ipp>
#endif
