// Asks a kernel's thread for the start of a coming call.
//
// Where calls differ in size, most are small while most of the work is in the large ones. A copy of
// a start is far cheaper than a walk, so several are made, and one is chosen by its time.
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
    double scale = 1;            // from its work and time to those of the mean of the calls
    double spread_of_times = 1;  // a factor
    double shortest_ticks = 0;
  };

  /// Returns the watch for the kernel's ledger. `call_seconds` is the time of a typical call. With
  /// a `listener`, the call is held.
  CallWatch* open(Pick pick, double call_seconds, Listener* listener, Random& random) {
    constexpr std::size_t several = 8;
    // The next call would always be the first of a burst, such as the finest level of a multigrid.
    constexpr double burst_seconds = 0.004;
    pick_ = pick;
    add_call(std::clamp(ratio_or_zero(burst_seconds, call_seconds), 2.0, 48.0), random);
    starts_.front().hold.prepare(listener);
    while (pick != Pick::only_call && size_ < several)
      add_call(std::clamp(ratio_or_zero(burst_seconds / 4, call_seconds), 1.0, 32.0), random);
    return &starts_.front();
  }

  [[nodiscard]] bool is_open() const { return size_ > 0; }

  /// Frees the copies of a closed request for several calls, which have all ended. Each thread has
  /// a request for each of its kernels, so they would add up.
  void shrink() {
    while (starts_.size() > 1) starts_.pop_back();
  }

  void hurry() {
    for (std::size_t i = 0; i < size_; ++i) starts_[i].calls_to_pass = 0;
  }

  /// Closes the request once its only call has begun, or all of several have ended.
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
    // The two longest calls are left out, as noise may have lengthened them.
    choice.spread_of_times = times[times.size() - 3] / times.front();
    choice.shortest_ticks = times.front();
    return choice;
  }

 private:
  /// A call's chance is its share of the time, so its rate holds for all of them on average.
  Choice choose_by_time(const own::Vector<double>& times, Random& random) {
    double all = 0;
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
      all += times[i];
      if (random.fraction() * all < times[i]) chosen = i;
    }
    return {&starts_[chosen], pick_, all / static_cast<double>(times.size()) / times[chosen]};
  }

  void add_call(double most_to_pass, Random& random) {
    if (size_ == starts_.size()) starts_.emplace_back();
    CallStart& start = starts_[size_];
    start.clear();
    start.calls_to_pass = static_cast<int>(random.below(static_cast<std::uint64_t>(most_to_pass)));
    if (size_ > 0) starts_[size_ - 1].next = &start;
    ++size_;
  }

  own::Deque<CallStart> starts_;  // an open scope may point to one
  std::size_t size_ = 0;
  Pick pick_ = Pick::only_call;
};

}  // namespace akin::detail::sampler
