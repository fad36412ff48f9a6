// Tells what an analysis of a profile would rest on, without running one.
#pragma once

#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The features that an analysis of the profile with these options would use, the kernels that it
/// would skip, and its warnings. Throws if the options don't suit the profile, so a program can
/// find such a mistake before it starts long work.
[[nodiscard]] AKIN_API Basis basis_of(const Profile& profile, const AnalysisOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/compare/basis.ipp>
#endif
