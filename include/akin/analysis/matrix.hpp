#pragma once

#include <cstddef>
#include <vector>

namespace akin {

/// Each row's cluster. akin numbers them from 0, in the order of their first rows.
using RowLabels = std::vector<std::size_t>;

}  // namespace akin
