// The best device for each stage of an application.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

struct Stage {
  std::string name;
  std::map<std::string, double> seconds;  ///< By device; one that can't run it is left out.
};

/// The kernels in order of first appearance, from runs on several devices, or from a plain table
/// with a column of seconds for each device. Times are scaled to the first device's calls.
[[nodiscard]] AKIN_API std::vector<Stage> stages_of(const Profile& profile);

/// Costs are totals over the run, like the stages' times.
struct PlaceOptions {
  double move_seconds = 0;  ///< Paid where a stage runs on another device than the one before.
  std::map<std::string, double> move_seconds_before;  ///< In its place, for these stages.
};

struct PlacedStage : Stage {
  std::string device;
  double move_seconds = 0;  ///< Paid before it.
};

struct Placement {
  std::vector<std::string> devices;
  std::vector<PlacedStage> stages;
  double seconds = 0;                      ///< With the moves.
  std::optional<std::string> best_device;  ///< For all stages; absent if none runs them all.
  std::optional<double> best_device_seconds;
  std::optional<double> gain;  ///< The best single device's time over the placement's.
};

/// The stages run one after another, in this order. The result is the exact optimum.
[[nodiscard]] AKIN_API Placement place(const std::vector<Stage>& stages,
                                       const PlaceOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/predict/place.ipp>
#include <akin/detail/predict/stage_times.ipp>
#endif
