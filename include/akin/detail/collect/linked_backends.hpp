// The factories of the back ends that need a library of their own. They are weak symbols, so each
// is null unless the program includes that back end.
#pragma once

#include <memory>

#include <akin/collect/backend.hpp>

namespace akin::detail {

[[gnu::weak, gnu::visibility("default")]] std::unique_ptr<Backend> make_papi_backend();
[[gnu::weak, gnu::visibility("default")]] std::unique_ptr<Backend> make_cupti_backend();
[[gnu::weak, gnu::visibility("default")]] std::unique_ptr<Backend> make_sampler_backend();

}  // namespace akin::detail
