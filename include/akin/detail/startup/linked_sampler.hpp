// Gives a program the sampler. Files that are built without Zydis leave this header out, so
// AKIN_NO_ZYDIS changes no function's body, and files built with and without it can be linked
// together.
#pragma once

#include <memory>

#include <akin/detail/collect/linked_backends.hpp>
#include <akin/detail/sampler/sampler.hpp>

// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
std::unique_ptr<akin::Backend> akin::detail::make_sampler_backend() {
  return std::make_unique<sampler::SamplerBackend>();
}
