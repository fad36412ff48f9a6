// Records each Kokkos kernel, profiling region and deep copy as a scope, when it is included in one
// source file of a program. It declares nothing to call.
//
// It registers callbacks with Kokkos Tools before `main`. It also includes <akin/akin.hpp>, except
// under a CUDA or HIP compiler, where another source file has to include that.
#pragma once

#include <akin/detail/kokkos/connect.hpp>

#if !defined(__CUDACC__) && !defined(__HIPCC__)
#include <akin/akin.hpp>
#endif
