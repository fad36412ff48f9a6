#pragma once

#include <string>
#include <vector>

#include <akin/io/merge_files.hpp>

#include <akin/detail/formats/merge_files.hpp>

namespace akin {

AKIN_API Profile merge_parts(const std::string& folder) {
  return Profile{detail::runs_of_parts(folder)};
}

AKIN_API Profile merge_files(const std::vector<std::string>& paths) {
  return detail::merge_kept_runs(paths, [](const Run&) { return true; });
}

}  // namespace akin
