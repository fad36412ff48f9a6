// Describes the files of GPU profilers other than Nsight Compute.
#pragma once

#include <vector>

#include <akin/detail/formats/tools/description.hpp>

namespace akin::detail::tools {

inline std::vector<ToolTable> gpu_tables() {
  ToolTable kernels{"nsys stats", {"Instances", "Time (%)", "Total Time", "Name"}};
  kernels.name = "Name";
  kernels.calls = "Instances";
  kernels.time = "Total Time";
  kernels.shortest = "Min";
  kernels.longest = "Max";
  kernels.is_gpu_time = true;
  kernels.has_neighbours = true;
  return {kernels};
}

inline std::vector<RefusedFormat> refused_gpu_formats() { return {}; }

}  // namespace akin::detail::tools
