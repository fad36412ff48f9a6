// How long work is spread over threads, and how it reports.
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

/// Calls `work(i)` for each `i` below `count`, in any order.
inline void in_parallel(const Effort& effort, const char* task, std::size_t count,
                        const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next{0};
  const auto take_turns = [&](bool reports) {
    for (std::size_t i = next++; i < count; i = next++) {
      if (reports) report_progress(effort, task, i, count);
      work(i);
    }
  };
  // With both policies, work for which no thread can be had is left to the caller.
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(effort.threads, count)) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, take_turns, false));
  }
  take_turns(true);
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace akin::detail
