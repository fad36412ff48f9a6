// Spreads long computations over threads, and reports their progress.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <vector>

#include <akin/analysis/options.hpp>

namespace akin::detail {

template <class Number>
void report_progress(const Effort& effort, const char* task, Number done, Number total) {
  if (!effort.progress || total <= 0) return;
  effort.progress(task, static_cast<double>(done) / static_cast<double>(total));
}

/// Calls `work(i)` for each `i` below `count`, in any order, on up to `effort.threads` threads.
/// Only the caller's thread reports progress.
inline void in_parallel(const Effort& effort, const char* task, std::size_t count,
                        const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next{0};
  const auto take_work = [&](bool reports) {
    for (std::size_t i = next++; i < count; i = next++) {
      if (reports) report_progress(effort, task, i, count);
      work(i);
    }
  };
  // With both launch policies, a helper for which no thread can be started is deferred, and the
  // caller's thread does its work.
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(effort.threads, count)) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, take_work, false));
  }
  take_work(true);
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace akin::detail
