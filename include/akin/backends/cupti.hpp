// Adds the `cupti` back end to a program. It times the GPU kernels that scopes launch, and reads
// NVIDIA's hardware counters for a few launches of each.
//
// Linking akin::cupti includes this header. Without CMake, include it in one source file of the
// program or library that has <akin/akin.hpp>, and link CUPTI. It declares nothing to call: the
// back end starts at the first scope, as AKIN_BACKEND and the AKIN_GPU_ variables direct.
#pragma once

#include <memory>

#include <akin/detail/collect/linked_backends.hpp>
#include <akin/detail/gpu/cupti_backend.hpp>

/// The collector finds the back end through this definition.
// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
std::unique_ptr<akin::Backend> akin::detail::make_cupti_backend() {
  return std::make_unique<cupti::CuptiBackend>();
}
