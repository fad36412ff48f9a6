// The part of libakin that holds the collector and its back ends.
#include <akin/detail/collect/machine.ipp>
#include <akin/detail/startup/doctor.ipp>
#include <akin/detail/startup/start.ipp>
#include <akin/detail/system/thread_sanitizer.hpp>

// GCC tells of TSan by a macro, and Clang by a feature.
#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define AKIN_DETAIL_TSAN
#endif
#endif

#if !defined(__SANITIZE_THREAD__) && !defined(AKIN_DETAIL_TSAN)
void akin::detail::libakin_lacks_tsan() {}
#endif
