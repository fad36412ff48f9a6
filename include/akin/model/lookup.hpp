// Finds a profile's runs and kernels from what a user has typed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// Reads labels such as "size=100,variant=cuda", for `Profile::where`. Throws if an item has no
/// "=", or if a key has two different values.
[[nodiscard]] AKIN_API Labels labels_from(std::string_view text);

/// Replaces each bare function name by the whole name of the kernel that has it, since a GPU
/// kernel's whole name may fill several lines. Other names stay as they are, even unknown ones.
/// Throws if several kernels share such a function name.
[[nodiscard]] AKIN_API std::vector<std::string> full_kernel_names(const Profile& profile,
                                                                  std::vector<std::string> names);

/// Returns the pooled kernel of this name or bare function name, or else the part of a kernel that
/// has this name. Throws if there is none, or if several kernels have such a part.
[[nodiscard]] AKIN_API Kernel kernel_or_part(const Profile& profile, const std::string& name);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/lookup.ipp>
#endif
