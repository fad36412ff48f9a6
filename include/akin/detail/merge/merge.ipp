// Implements `merge`.
#pragma once

#include <utility>

#include <akin/model/merge.hpp>

#include <akin/detail/merge/merge.hpp>

namespace akin {

AKIN_API Profile merge(const Profile& profile) {
  detail::ProcessFamilies<const Run*> families;
  for (const Run& run : profile.runs()) families.add(run, &run);
  detail::Merger merger;
  merger.add(families, [](const Run* run) { return *run; });
  return std::move(merger).finish();
}

}  // namespace akin
