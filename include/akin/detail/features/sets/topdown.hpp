// The `topdown` set: shares of the pipeline's slots.
#pragma once

#include <array>

#include <akin/detail/features/feature.hpp>

namespace akin::detail {

inline constexpr const char* topdown_slots = "topdown.slots";
inline constexpr const char* impossible_topdown = "topdown.level_one.impossible";

// Keys of `Origin::metadata`, which say what formulas a run's events are for.
inline constexpr const char* cores_key = "topdown.cores";
inline constexpr const char* smt_key = "topdown.smt";

inline constexpr std::array topdown_features{
    Feature{"topdown.retiring", topdown_slots},
    Feature{"topdown.frontend_bound", topdown_slots},
    Feature{"topdown.bad_speculation", topdown_slots},
    Feature{"topdown.backend_bound", topdown_slots},
    Feature{"topdown.memory_bound", topdown_slots, 1, 0, "topdown.backend_bound"},
    Feature{"topdown.core_bound", topdown_slots, 1, 0, "topdown.backend_bound"},
};

inline constexpr FeatureSet topdown_set{
    "topdown", 1, Choice::first, "topdown", topdown_features.data(), topdown_features.size()};

}  // namespace akin::detail
