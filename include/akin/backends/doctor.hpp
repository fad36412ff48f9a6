// Reports which back ends can run on this machine, as `akin doctor` does.
#pragma once

#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/origin.hpp>

namespace akin {

/// Tries each of akin's own back ends on this machine, with the AKIN_ variables as they are now.
/// Returns a status for each, which says how it would measure, or why it can't run.
[[nodiscard]] AKIN_API std::vector<BackendStatus> doctor();

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/startup/doctor.ipp>
#endif
