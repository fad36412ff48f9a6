// The collector's state that is not of one thread.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include <akin/detail/collect/tables/name_limit.hpp>
#include <akin/detail/system/clock.hpp>
#include <akin/detail/system/futex.hpp>

namespace akin::detail {

/// Keeps the counts where they outlive the process. It is called on the program's threads.
class Store {
 public:
  virtual ~Store() = default;

  /// Called when a thread first sees a kernel, with the collector's lock held. The name stays
  /// valid.
  virtual void note_name(std::string_view name) = 0;

  /// Called at a thread's first scope, once the back ends have started.
  virtual void note_thread() noexcept = 0;

  virtual void note_fork(bool is_child) noexcept = 0;
};

/// The state that all threads' tables share.
struct CollectorState {
  Clock clock;
  std::atomic<std::uint32_t> epoch{1};         // rises with each reset
  std::atomic<std::uint32_t> measurement{0};   // the number of the running `measure`, else 0
  std::atomic<bool> is_resetting_body{false};  // while that `measure` runs the body's `reset`
  std::atomic<std::uint64_t> misplaced_ends{0};
  std::atomic<std::uint64_t> dropped_scopes{0};
  std::atomic<Store*> store{nullptr};
  BackgroundLock lock;  // guards the lists of tables, records and parents, and the fields below
  NameLimit names;
  std::uint32_t measurements_begun = 0;
  std::vector<pid_t> threads_before_measurement;
};

}  // namespace akin::detail
