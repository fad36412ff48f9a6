// Kernels whose limit is known by construction.
#pragma once

#include <vector>

#include "../twins/kinds.hpp"

namespace limits {

struct KnownKernel {
  const char* name;
  const char* limit;
  twins::Body (*make)();  ///< Sets up the data, and returns the kernel.
};

std::vector<KnownKernel> memory_kernels();
std::vector<KnownKernel> core_kernels();

}  // namespace limits
