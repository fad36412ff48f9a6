// Detects sanitizers and valgrind, which have to see all of a process's threads and memory.
#pragma once

#include <string_view>

#include <akin/detail/system/environment_variable.hpp>

namespace akin::detail {

// The runtime of every sanitizer has this function.
static void weak_sanitizer_function(const char*)
    __attribute__((weakref("__sanitizer_set_report_path")));

inline bool has_sanitizer() noexcept { return &weak_sanitizer_function != nullptr; }

inline bool is_under_valgrind() noexcept {
  return environment_view("LD_PRELOAD").find("vgpreload") != std::string_view::npos;
}

}  // namespace akin::detail
