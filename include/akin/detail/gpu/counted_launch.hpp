// The state of a launch for which the GPU's counters are read.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <akin/detail/gpu/context_fence.hpp>
#include <akin/detail/gpu/driver_calls.hpp>

namespace akin::detail::cupti {

/// A launch that is counted in place of being traced. Its range stays open until its kernel has
/// ended, which may be after the program's call has returned.
struct CountedLaunch {
  CountedLaunch(const Driver& driver, std::shared_ptr<Context> own_context, std::uint32_t own_id,
                const Shape& own_shape)
      : context{std::move(own_context)}, id{own_id}, shape{own_shape}, start{driver, context} {}

  std::shared_ptr<Context> context;
  std::uint32_t id;
  Shape shape;
  ContextFence start;
  std::optional<ContextFence> end;
  std::atomic<bool> is_contaminated{false};  ///< Other work has been let into its range.
  bool is_recorded = false;                  ///< Nothing more is needed from its range.
  double seconds = 0;                        ///< The kernel's duration, once the range is read.
};

}  // namespace akin::detail::cupti
