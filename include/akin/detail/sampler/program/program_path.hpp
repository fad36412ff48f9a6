// Finds a program's file from its name.
#pragma once

#include <string>

#include <akin/detail/sampler/program/preloadable.hpp>
#include <akin/detail/system/environment_variable.hpp>

namespace akin::detail::sampler {

/// Returns the file that `execvp` would run in this process, or an empty string.
inline std::string path_of_program(const std::string& name) {
  PathBuffer path;
  const std::string folders = environment("PATH");
  return find_program(name.c_str(), has_environment("PATH") ? folders.c_str() : nullptr, path);
}

}  // namespace akin::detail::sampler
