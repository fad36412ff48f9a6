// Finds a profile's runs and kernels from what a user has typed.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/model/lookup.hpp>

#include <akin/detail/profile/full_kernel_names.hpp>
#include <akin/detail/profile/run.hpp>

namespace akin {

AKIN_API Labels labels_from(std::string_view text) { return detail::parse_labels(text); }

AKIN_API std::vector<std::string> full_kernel_names(const Profile& profile,
                                                    std::vector<std::string> names) {
  return detail::full_kernel_names(profile, std::move(names));
}

}  // namespace akin
