// Keeps a stretch of a thread's time out of its open scopes.
#pragma once

#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/collect/tables/thread_table.hpp>

namespace akin::detail {

/// While it lives, the calling thread's open scopes are charged neither time nor counts.
class UnchargedPause {
 public:
  explicit UnchargedPause(const Clock& clock) noexcept {
    const InsideAkin inside;
    if (table_ != nullptr) table_->pause_probes();
    start_ = clock.now();
  }
  ~UnchargedPause() {
    const InsideAkin inside;
    // A forked child has no table until its next scope.
    if (table_ == nullptr || table_ != ThreadState::here().ready_table) return;
    table_->leave_out_since(start_);
    table_->resume_probes();
  }
  UnchargedPause(const UnchargedPause&) = delete;
  UnchargedPause& operator=(const UnchargedPause&) = delete;

 private:
  ThreadTable* table_ = ThreadState::here().ready_table;
  Ticks start_ = 0;
};

}  // namespace akin::detail
