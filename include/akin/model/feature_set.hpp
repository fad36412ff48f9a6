#pragma once

#include <string>
#include <vector>

namespace akin {

/// Names of feature sets or of single features. With none, akin picks the set that most of the
/// kernels have.
using FeatureNames = std::vector<std::string>;

}  // namespace akin
