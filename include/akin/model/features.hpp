// From a kernel's counts to its features.
#pragma once

#include <map>
#include <string>

#include <akin/detail/api.hpp>
#include <akin/model/kernel.hpp>

namespace akin {

/// All the features that a kernel has, by name, as shares or ratios. That includes imported values
/// which are shown but not compared. A feature that is missing is left out, never given as zero.
[[nodiscard]] AKIN_API std::map<std::string, double> features(const Kernel& kernel);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/features/features.ipp>
#endif
