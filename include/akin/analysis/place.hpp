// Finds the best device for each stage of an application.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/error.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// A step of an application, which runs as a whole on one device.
struct Stage {
  std::string name;  ///< Usually the name of a kernel.
  /// The stage's total time on each device, by name. A device that can't run it is left out.
  std::map<std::string, double> seconds;
};

/// Makes a stage of each kernel, in order of first appearance. The profile holds either runs on
/// several devices, or a plain table with a column of times for each device. Times are scaled to
/// the number of calls on the first device. Throws if there is only one device, or if the runs
/// differ in the label `size` or `problem`.
[[nodiscard]] AKIN_API std::vector<Stage> stages_of(const Profile& profile);

/// The costs of moving data between devices. Like the stages' times, they are totals over the run.
struct PlaceOptions {
  double move_seconds = 0;  ///< Paid where a stage runs on another device than the one before.
  /// The cost of a move just before each of these stages, in place of `move_seconds`.
  std::map<std::string, double> move_seconds_before;
};

/// A stage with the device that was chosen for it.
struct PlacedStage : Stage {
  std::string device;       ///< One of the keys of `seconds`.
  double move_seconds = 0;  ///< The cost of the move just before it, or zero.
};

/// The fastest assignment of stages to devices.
struct Placement {
  std::vector<std::string> devices;  ///< All devices, sorted by name.
  std::vector<PlacedStage> stages;   ///< In the order in which they run.
  double seconds = 0;                ///< The total time of the stages and the moves.
  /// The fastest single device for all stages. It is absent if no device runs them all.
  std::optional<std::string> best_device;
  std::optional<double> best_device_seconds;  ///< The total time on that device.
  std::optional<double> gain;                 ///< `best_device_seconds` divided by `seconds`.
  std::vector<Warning> warnings = {};         ///< The warnings of the runs, from `place_kernels`.
};

/// Finds the exact optimum for stages that run one after another, in this order. Throws if there
/// are no stages, if a time isn't positive, or if a cost is negative or names an unknown stage.
[[nodiscard]] AKIN_API Placement place(const std::vector<Stage>& stages,
                                       const PlaceOptions& options = {});

/// Places the `stages_of` the profile. If `kernels` are named, only they are stages, in that order.
/// Throws as those two calls do, and if a kernel is unknown or is named twice.
[[nodiscard]] AKIN_API Placement place_kernels(const Profile& profile,
                                               const std::vector<std::string>& kernels = {},
                                               const PlaceOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/predict/place.ipp>
#include <akin/detail/predict/stage_times.ipp>
#endif
