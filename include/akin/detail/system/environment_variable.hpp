// Reads an environment variable. akin's own variables are read only by collect/settings.hpp.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

namespace akin::detail {

/// The variable's value, which is empty if it isn't set. It needs no heap, but a later `setenv` may
/// invalidate the view.
inline std::string_view environment_view(const char* variable) noexcept {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

/// Whether the variable is set, even if it is empty.
inline bool has_environment(const char* variable) noexcept {
  return std::getenv(variable) != nullptr;
}

/// A copy of the variable's value, which is empty if it isn't set.
inline std::string environment(const char* variable) {
  return std::string{environment_view(variable)};
}

}  // namespace akin::detail
