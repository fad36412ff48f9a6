// Tells what a profile that is made on this machine would be like.
#pragma once

#include <algorithm>
#include <set>
#include <string>

#include <akin/collect/machine.hpp>

#include <akin/detail/features/features.hpp>
#include <akin/detail/system/machine_facts.hpp>

namespace akin {

AKIN_API std::string machine_name() { return detail::cpu_name(); }

AKIN_API bool can_measure_like(const Profile& profile, const std::set<std::string>& backends) {
  return std::any_of(profile.kernels().begin(), profile.kernels().end(), [&](const Kernel& kernel) {
    return detail::can_be_measured_by(kernel, backends);
  });
}

}  // namespace akin
