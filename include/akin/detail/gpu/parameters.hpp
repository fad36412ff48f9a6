// Initialises the parameter structures of CUPTI's profiler.
#pragma once

#include <cstddef>

namespace akin::detail::cupti {

/// Returns the parameters of a profiler call: a structure that states its own size, and is
/// otherwise zero.
template <class Parameters>
Parameters sized(std::size_t size) {
  Parameters parameters{};
  parameters.structSize = size;
  return parameters;
}

}  // namespace akin::detail::cupti

#define AKIN_DETAIL_CUPTI_PARAMETERS(call) \
  ::akin::detail::cupti::sized<CUpti_##call##_Params>(CUpti_##call##_Params_STRUCT_SIZE)
