// Whether a tool checks the process, and so has to see its threads and its memory.
#pragma once

#include <cstdlib>
#include <cstring>

namespace akin::detail {

// The runtime of every sanitizer has this function.
static void weak_sanitizer_function(const char*)
    __attribute__((weakref("__sanitizer_set_report_path")));

inline bool has_sanitizer() noexcept { return &weak_sanitizer_function != nullptr; }

inline bool is_under_valgrind() noexcept {
  const char* preloaded = std::getenv("LD_PRELOAD");
  return preloaded != nullptr && std::strstr(preloaded, "vgpreload") != nullptr;
}

}  // namespace akin::detail
