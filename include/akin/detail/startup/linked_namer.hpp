// Gives a program the means to name hot spots. Files that are built without libdw leave this header
// out, so AKIN_NO_LIBDW changes no function's body.
#pragma once

#include <memory>

#include <akin/detail/sampler/hotspots/libdw_namer.hpp>

// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
std::unique_ptr<akin::detail::sampler::SiteNamer> akin::detail::sampler::make_site_namer() {
  return std::make_unique<LibdwNamer>();
}
