// Asks the OpenMP runtime, if there is one, whether the calling thread is in a parallel region.
#pragma once

#include <dlfcn.h>

#include <atomic>

#include <akin/detail/api.hpp>
#include <akin/detail/system/keep_loaded.hpp>
#include <akin/scope.hpp>

namespace akin::detail {

[[maybe_unused]] static int weak_omp_get_ancestor_thread_num(int level)
    __attribute__((weakref("omp_get_ancestor_thread_num")));
[[maybe_unused]] static int weak_omp_get_max_threads()
    __attribute__((weakref("omp_get_max_threads")));
[[maybe_unused]] static int weak_omp_get_team_size(int level)
    __attribute__((weakref("omp_get_team_size")));

/// The runtime's functions. They are those that the program was linked with, or else those of a
/// plugin's runtime.
struct AKIN_SHARED_STATE OpenMpQueries {
  /// Takes the functions from a plugin's runtime if there are none yet, and keeps that runtime
  /// loaded.
  static void take_from(int (*plugins_level)()) noexcept {
    if (level != nullptr) return;
    void* runtime = keep_loaded(reinterpret_cast<void*>(plugins_level));
    if (runtime == nullptr) return;
    ancestor = reinterpret_cast<int (*)(int)>(dlsym(runtime, "omp_get_ancestor_thread_num"));
    level = plugins_level;
  }

  static inline std::atomic<int (*)()> level{&weak_omp_get_level};
  static inline std::atomic<int (*)(int)> ancestor{&weak_omp_get_ancestor_thread_num};
};

inline bool has_openmp() noexcept { return OpenMpQueries::level != nullptr; }

inline bool in_parallel_region() noexcept {
  return has_openmp() && OpenMpQueries::level.load()() > 0;
}

/// False for a team's leader, which is one of the program's own threads.
inline bool is_openmp_worker() noexcept {
  return OpenMpQueries::ancestor != nullptr && OpenMpQueries::ancestor.load()(1) > 0;
}

}  // namespace akin::detail
