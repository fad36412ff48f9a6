// Asks a kernel's thread to copy its state at the start of a coming call.
//
// Where calls differ in size, most calls are small while most of the work is in the large ones. A
// copy is far cheaper than a walk, so several calls are copied, and one is chosen by its time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/detail/sampler/x86_64/call_start.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/system/own_heap.hpp>
#include <akin/detail/system/random.hpp>

namespace akin::detail::sampler {

class CallRequest {
 public:
  enum class Pick { only_call, first_of_several, by_time_of_several };

  struct Choice {
    CallStart* start = nullptr;
    Pick pick = Pick::only_call;
    double scale = 1;  // converts this call's work and time to the mean of all the copied calls
    double spread_of_times = 1;  // the ratio of a long call's time to the shortest
    double shortest_ticks = 0;
  };

  /// Opens the request, and returns the watch to put in the kernel's ledger. `call_seconds` is the
  /// time of a typical call. With an `engine_handle`, the call is held.
  CallWatch* open(Pick pick, double call_seconds, EngineHandle* engine_handle, Random& random) {
    constexpr std::size_t several = 8;
    // A random number of calls is skipped. Otherwise the chosen call would always be the first of a
    // burst, such as the finest level of a multigrid cycle.
    constexpr double burst_seconds = 0.004;
    pick_ = pick;
    add_call(std::clamp(ratio_or_zero(burst_seconds, call_seconds), 2.0, 48.0), random);
    starts_.front().hold.prepare(engine_handle);
    while (pick != Pick::only_call && size_ < several)
      add_call(std::clamp(ratio_or_zero(burst_seconds / 4, call_seconds), 1.0, 32.0), random);
    return &starts_.front();
  }

  [[nodiscard]] bool is_open() const { return size_ > 0; }

  /// Frees the extra copies of a closed request for several calls, all of which have ended. Each
  /// thread has a request for each of its kernels, so the copies would add up.
  void shrink() {
    while (starts_.size() > 1) starts_.pop_back();
  }

  /// Stops skipping calls, so that the next ones are copied.
  void stop_skipping() {
    for (std::size_t i = 0; i < size_; ++i) starts_[i].calls_to_skip = 0;
  }

  /// Closes the request and returns the call to walk, once its only call has begun or all of
  /// several have ended.
  std::optional<Choice> choose(Random& random) {
    if (!is_open()) return std::nullopt;
    const auto end = starts_.begin() + static_cast<std::ptrdiff_t>(size_);
    const auto is_ready = [&](const CallStart& start) {
      return pick_ == Pick::only_call ? start.is_filled() : start.ticks != 0;
    };
    if (!std::all_of(starts_.begin(), end, is_ready)) return std::nullopt;
    size_ = 0;
    if (pick_ == Pick::only_call) return Choice{&starts_.front()};
    own::Vector<double> times;
    for (auto start = starts_.begin(); start != end; ++start)
      times.push_back(static_cast<double>(start->ticks.load()));
    Choice choice = pick_ == Pick::by_time_of_several ? choose_by_time(times, random)
                                                      : Choice{&starts_.front(), pick_};
    std::sort(times.begin(), times.end());
    // The two longest calls are left out, since noise may have lengthened them.
    choice.spread_of_times = times[times.size() - 3] / times.front();
    choice.shortest_ticks = times.front();
    return choice;
  }

 private:
  /// Chooses a call with a probability in proportion to its time, so that on average its rate is
  /// that of all the calls.
  Choice choose_by_time(const own::Vector<double>& times, Random& random) {
    double all = 0;
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
      all += times[i];
      if (random.fraction() * all < times[i]) chosen = i;
    }
    const double mean = all / static_cast<double>(times.size());
    return {&starts_[chosen], pick_, mean / times[chosen]};
  }

  void add_call(double most_to_skip, Random& random) {
    if (size_ == starts_.size()) starts_.emplace_back();
    CallStart& start = starts_[size_];
    start.clear();
    start.calls_to_skip = static_cast<int>(random.below(static_cast<std::uint64_t>(most_to_skip)));
    if (size_ > 0) starts_[size_ - 1].next = &start;
    ++size_;
  }

  /// A deque keeps its elements in place, and an open scope may point to one.
  own::Deque<CallStart> starts_;
  std::size_t size_ = 0;
  Pick pick_ = Pick::only_call;
};

}  // namespace akin::detail::sampler
