// Defines `akin::doctor`.
#pragma once

#include <vector>

#include <akin/backends/doctor.hpp>

#include <akin/detail/startup/builtin_backends.hpp>

namespace akin {

AKIN_API std::vector<BackendStatus> doctor() {
  return detail::trial_statuses(detail::builtin_backends());
}

}  // namespace akin
