// Computes a kernel's features from its counts.
#pragma once

#include <map>
#include <string>

#include <akin/detail/api.hpp>
#include <akin/model/kernel.hpp>

namespace akin {

/// Returns all the features that a kernel has, by name, as shares or ratios. That includes imported
/// values which reports show but analyses don't compare, and features that are too few to stand for
/// their set. A missing feature is left out, and never
/// given as zero.
[[nodiscard]] AKIN_API std::map<std::string, double> features(const Kernel& kernel);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/features/features.ipp>
#endif
