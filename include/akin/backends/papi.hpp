// Adds the `papi` back end to a program. It reads hardware counters through PAPI: the events that
// AKIN_PAPI_EVENTS names, or else a few presets.
//
// Linking akin::papi includes this header. Without CMake, include it in one source file of the
// program or library that has <akin/akin.hpp>, and link PAPI. It declares nothing to call: the back
// end starts at the first scope, as AKIN_BACKEND directs.
#pragma once

#include <memory>

#include <akin/detail/collect/linked_backends.hpp>
#include <akin/detail/counters/papi/papi_backend.hpp>

/// The collector finds the back end through this definition.
// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
std::unique_ptr<akin::Backend> akin::detail::make_papi_backend() {
  return std::make_unique<papi::PapiBackend>();
}
