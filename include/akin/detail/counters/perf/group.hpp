// One group of perf events on one thread.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include <akin/detail/counters/meter.hpp>
#include <akin/detail/counters/perf/refusal.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail::perf {

struct Request {
  std::string name;
  std::uint32_t type;
  std::uint64_t config;
  bool is_metric = false;  ///< It is part of Intel's PERF_METRICS, which only `read` gets right.
};
using Requests = std::vector<Request>;

class Group {
 public:
  explicit Group(System& system) : system_{system}, events_{std::make_shared<Events>(system)} {}

  /// Opens the events and starts them. Returns 0, or the error of the first that fails. A group is
  /// never pinned, since that would starve the others.
  int open(const Requests& requests, pid_t thread = 0, bool is_inherited = false) {
    std::vector<Event>& events = events_->all;
    events.reserve(requests.size());
    now_.resize(first_value + requests.size());
    before_ = now_;
    may_read_directly_ = thread == 0 && system_.allows_rdpmc();
    for (const Request& request : requests) {
      const bool leads = events.empty();
      const int descriptor =
          system_.open(attributes(request, leads, is_inherited), leads ? -1 : leader(), thread);
      if (descriptor < 0) return -descriptor;
      // A mapped page keeps its event alive, so only the leader's descriptor stays open. A program
      // with many threads would otherwise run out of them.
      perf_event_mmap_page* page = system_.map(descriptor, 0);
      const bool is_kept = leads || page == nullptr;
      if (!is_kept) system_.close(descriptor);
      events.push_back({is_kept ? descriptor : -1, page});
      may_read_directly_ = may_read_directly_ && page != nullptr && !request.is_metric;
    }
    system_.enable(leader());
    return 0;
  }

  /// Returns a reader of the same events for another thread. It never uses `rdpmc`, which would
  /// read the counters of that thread's core.
  [[nodiscard]] Group shared() const {
    Group other = *this;
    other.may_read_directly_ = false;
    return other;
  }

  void read(counting::GroupDelta& delta) {
    if (!may_read_directly_ || !read_directly()) read_through_linux();
    // `rdpmc` and `read` may disagree a little on the time, which must not go backwards.
    const auto seconds = [&](std::size_t time) {
      now_[time] = std::max(now_[time], before_[time]);
      return 1e-9 * static_cast<double>(now_[time] - before_[time]);
    };
    delta.seconds = seconds(time_enabled);
    delta.counted_seconds = std::min(seconds(time_running), delta.seconds);
    for (std::size_t i = 0; i < delta.counts.size(); ++i) {
      delta.counts[i] = now_[first_value + i] - before_[first_value + i];
    }
    now_.swap(before_);
  }

 private:
  /// The positions of the words that `read` returns.
  enum : std::size_t { event_count, time_enabled, time_running, first_value };

  struct Event {
    int descriptor;
    perf_event_mmap_page* page;
  };

  struct Events {
    explicit Events(System& owner) : system{owner} {}
    Events(const Events&) = delete;
    Events& operator=(const Events&) = delete;

    ~Events() {
      for (auto event = all.rbegin(); event != all.rend(); ++event) {
        if (event->page != nullptr) system.unmap(event->page, 0);
        if (event->descriptor >= 0) system.close(event->descriptor);
      }
    }

    System& system;
    std::vector<Event> all;
  };

  static perf_event_attr attributes(const Request& request, bool leads, bool is_inherited) {
    perf_event_attr attributes{};
    attributes.size = sizeof attributes;
    attributes.type = request.type;
    attributes.config = request.config;
    attributes.read_format =
        PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    attributes.disabled = leads;
    attributes.inherit = is_inherited;
    attributes.exclude_kernel = 1;
    attributes.exclude_hv = 1;
    return attributes;
  }

  [[nodiscard]] int leader() const { return events_->all.front().descriptor; }

  void read_through_linux() {
    const std::size_t bytes = now_.size() * sizeof(std::uint64_t);
    const long size = system_.read(leader(), now_.data(), bytes);
    if (size == static_cast<long>(bytes) && now_[event_count] == events_->all.size()) return;
    fail("its counters can't be read ({}); the program may have closed their descriptors",
         size < 0 ? std::strerror(static_cast<int>(-size)) : "the reading is not perf's");
  }

  /// Reads with `rdpmc`, as <linux/perf_event.h> describes. Returns false while the group is off
  /// the PMU, or if Linux changes a page meanwhile.
  bool read_directly() {
    const volatile perf_event_mmap_page& first = *events_->all.front().page;
    const std::uint32_t first_version = first.lock;
    if (!first.cap_user_rdpmc || !first.cap_user_time || first.index == 0) return false;
    const std::uint64_t since_update = nanoseconds_since_update(first);
    now_[time_enabled] = first.time_enabled + since_update;
    now_[time_running] = first.time_running + since_update;
    for (std::size_t i = 0; i < events_->all.size(); ++i) {
      const volatile perf_event_mmap_page& page = *events_->all[i].page;
      const std::uint32_t version = page.lock;
      const std::uint32_t index = page.index;
      if (!page.cap_user_rdpmc || index == 0) return false;
      const unsigned unused_bits = 64U - page.pmc_width;
      const auto counter = static_cast<std::int64_t>(system_.rdpmc(index - 1) << unused_bits);
      now_[first_value + i] = static_cast<std::uint64_t>(page.offset) +
                              static_cast<std::uint64_t>(counter >> unused_bits);
      if (page.lock != version) return false;
    }
    return first.lock == first_version;
  }

  std::uint64_t nanoseconds_since_update(const volatile perf_event_mmap_page& page) {
    const std::uint64_t cycles = system_.rdtsc();
    const unsigned shift = page.time_shift;
    const std::uint64_t factor = page.time_mult;
    const std::uint64_t low_cycles = cycles & ((std::uint64_t{1} << shift) - 1);
    return page.time_offset + (cycles >> shift) * factor + (low_cycles * factor >> shift);
  }

  System& system_;
  std::shared_ptr<Events> events_;
  std::vector<std::uint64_t> now_;
  std::vector<std::uint64_t> before_;
  bool may_read_directly_ = false;
};

}  // namespace akin::detail::perf
