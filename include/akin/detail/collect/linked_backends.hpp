// Back ends that need a library of their own define these functions. Each is null without it.
#pragma once

#include <memory>

#include <akin/collect/backend.hpp>

namespace akin::detail {

[[gnu::weak, gnu::visibility("default")]] std::unique_ptr<Backend> make_papi_backend();
[[gnu::weak, gnu::visibility("default")]] std::unique_ptr<Backend> make_cupti_backend();
[[gnu::weak, gnu::visibility("default")]] std::unique_ptr<Backend> make_sampler_backend();

}  // namespace akin::detail
