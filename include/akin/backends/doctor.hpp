#pragma once

#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/origin.hpp>

namespace akin {

/// Tries each of akin's own back ends on this machine, and says how it runs or why it can't.
[[nodiscard]] AKIN_API std::vector<BackendStatus> doctor();

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/startup/doctor.ipp>
#endif
