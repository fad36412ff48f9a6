// The part of libakin that holds profiles, features and merging, and what a back end declares.
#include <akin/detail/collect/counters.ipp>
#include <akin/detail/features/feature_set.ipp>
#include <akin/detail/features/features.ipp>
#include <akin/detail/limit/limit.ipp>
#include <akin/detail/merge/join.ipp>
#include <akin/detail/merge/merge.ipp>
#include <akin/detail/profile/call_times.ipp>
#include <akin/detail/profile/kernel.ipp>
#include <akin/detail/profile/lookup.ipp>
#include <akin/detail/profile/profile.ipp>
#include <akin/detail/profile/subset.ipp>
#include <akin/detail/profile/timings.ipp>
