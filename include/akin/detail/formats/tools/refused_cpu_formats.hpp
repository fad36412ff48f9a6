// Describes the text formats of CPU profilers that akin knows, but can't use.
#pragma once

#include <vector>

#include <akin/detail/formats/tools/description.hpp>

namespace akin::detail::tools {

inline std::vector<RefusedFormat> refused_cpu_formats() {
  return {{{"Flat profile:", "Each sample counts as"},
           "a report of gprof",
           "copy the self seconds into a table with the columns 'kernel' and 'seconds'"}};
}

}  // namespace akin::detail::tools
