// A simulated Linux with a PMU. Time passes only in `run`, and a little in each reading. An event
// counts the one thread that it was opened on.
#pragma once

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/counters/perf/system.hpp>
#include <akin/detail/system/threads.hpp>

class FakePmu final : public akin::detail::perf::System {
 public:
  /// Events per nanosecond, by config. One that isn't listed counts nothing.
  std::map<std::uint64_t, double> rates;
  /// By path and prefix, as in "/proc/cpuinfo flags".
  std::map<std::string, std::string> entries;
  std::set<std::uint64_t> take_no_counter;
  std::set<std::uint64_t> unsupported;
  std::size_t counters = 4;
  std::size_t held_by_others = 0;
  std::uint32_t resting_type = ~0U;  ///< of the kind of core that the thread isn't on
  int open_error = 0;
  bool offers_rdpmc = false;
  std::uint64_t first_count = 0;

  std::vector<perf_event_attr> requests;
  int reads = 0;
  int direct_reads = 0;

  using Rates = std::map<std::uint64_t, double>;

  void run(double seconds) { run(seconds, rates); }

  /// The calling thread runs the code at `address`. Groups are multiplexed every millisecond.
  void run(double seconds, const Rates& load, std::uint64_t address = 1) {
    const Guard guard{lock_};
    const pid_t thread = akin::detail::this_thread_id();
    constexpr std::uint64_t turn = 1'000'000;
    std::uint64_t& now = clocks_[thread];
    for (auto left = static_cast<std::uint64_t>(seconds * 1e9); left > 0;) {
      const std::uint64_t step = std::min(left, turn - now % turn);
      schedule(thread, now / turn);
      for (Event* event : events_of_[thread]) event->pass(step, load, address);
      now += step;
      left -= step;
    }
  }

  [[nodiscard]] long descriptors_in_use() const {
    return std::count_if(events_.begin(), events_.end(), [](const Event& e) { return e.is_open; });
  }

  [[nodiscard]] long events_in_use() const {
    return std::count_if(events_.begin(), events_.end(),
                         [](const Event& e) { return e.holds > 0; });
  }

  int open(const perf_event_attr& request, int leader, pid_t thread) override {
    const Guard guard{lock_};
    requests.push_back(request);
    if (open_error != 0) return -open_error;
    if (unsupported.count(request.config) != 0) return -ENOENT;
    const auto own = static_cast<int>(events_.size());
    if (leader >= 0 && size_of(leader) + needs(request) > counters) return -EINVAL;
    Event& event = events_.emplace_back();
    event.request = request;
    event.leader = leader >= 0 ? leader : own;
    event.base = first_count;
    event.is_enabled = request.sample_period > 0;
    event.thread = thread != 0 ? thread : akin::detail::this_thread_id();
    events_of_[event.thread].push_back(&event);
    return own;
  }

  void enable(int leader) override {
    const Guard guard{lock_};
    for (Event* event : members(leader)) event->is_enabled = true;
  }

  void close(int event) override {
    const Guard guard{lock_};
    at(event).is_open = false;
    --at(event).holds;
  }

  long read(int leader, std::uint64_t* words, std::size_t bytes) override {
    const Guard guard{lock_};
    ++reads;
    run(1e-7);
    std::vector<std::uint64_t> reading{0, at(leader).enabled, at(leader).running};
    for (const Event* event : members(leader)) reading.push_back(event->count());
    reading.front() = reading.size() - 3;
    if (bytes < 8 * reading.size()) return -ENOSPC;
    std::copy(reading.begin(), reading.end(), words);
    return static_cast<long>(8 * reading.size());
  }

  perf_event_mmap_page* map(int descriptor, std::size_t ring_pages) override {
    const Guard guard{lock_};
    Event& event = at(descriptor);
    ++event.holds;
    event.page.data_offset = offsetof(Event, ring) - offsetof(Event, page);
    event.page.data_size = 4096 * ring_pages;
    return &event.page;
  }

  void unmap(perf_event_mmap_page* page, std::size_t /*ring_pages*/) override {
    const Guard guard{lock_};
    for (Event& event : events_) event.holds -= &event.page == page ? 1 : 0;
  }

  bool allows_rdpmc() override { return true; }

  /// The hardware has 48 bits, which start just short of wrapping around.
  std::uint64_t rdpmc(std::uint32_t counter) override {
    const Guard guard{lock_};
    ++direct_reads;
    const Event& event = events_.at(counter);
    if (event.thread != akin::detail::this_thread_id()) return 0;  // it reads the caller's core
    return (event.count() - static_cast<std::uint64_t>(event.page.offset)) & ((1UL << 48U) - 1);
  }

  std::uint64_t rdtsc() override {
    const Guard guard{lock_};
    run(1e-7);
    return 2 * clocks_[akin::detail::this_thread_id()];
  }

  std::string entry(const std::string& path, std::string_view prefix) override {
    const auto found = entries.find(prefix.empty() ? path : path + " " + std::string{prefix});
    return found != entries.end() ? found->second : "";
  }

 private:
  using Guard = std::lock_guard<std::recursive_mutex>;

  struct Event {
    void pass(std::uint64_t nanoseconds, const Rates& all_rates, std::uint64_t address) {
      if (!is_enabled || holds == 0) return;
      const std::uint64_t period = request.sample_period;
      if (period > 0 && (enabled + nanoseconds) / period > enabled / period) sample(address);
      enabled += nanoseconds;
      if (!is_running) return;
      running += nanoseconds;
      const auto rate = all_rates.find(request.config);
      if (rate != all_rates.end()) counted += rate->second * static_cast<double>(nanoseconds);
    }

    /// A full ring drops it.
    void sample(std::uint64_t address) {
      const perf_event_header header{PERF_RECORD_SAMPLE, 0, 16};
      if (page.data_head - page.data_tail + header.size >= page.data_size) return;
      const std::size_t word = page.data_head % page.data_size / 8;
      std::memcpy(&ring.at(word), &header, sizeof header);
      ring.at(word + 1) = address;
      page.data_head += header.size;
    }

    [[nodiscard]] std::uint64_t count() const {
      return base + static_cast<std::uint64_t>(static_cast<std::int64_t>(counted));
    }

    perf_event_attr request{};
    perf_event_mmap_page page{};
    std::array<std::uint64_t, 2048> ring{};
    pid_t thread = 0;
    bool is_open = true;
    int leader = 0;
    int holds = 1;
    bool is_enabled = false;
    bool is_running = false;
    std::uint64_t enabled = 0;
    std::uint64_t running = 0;
    std::uint64_t base = 0;
    double counted = 0;
  };

  Event& at(int event) { return events_.at(static_cast<std::size_t>(event)); }

  std::vector<Event*> members(int leader) {
    std::vector<Event*> found;
    for (Event* event : events_of_[at(leader).thread]) {
      if (event->leader == leader && event->holds > 0) found.push_back(event);
    }
    return found;
  }

  [[nodiscard]] std::size_t needs(const perf_event_attr& request) const {
    return 1 - take_no_counter.count(request.config);
  }

  std::size_t size_of(int leader) {
    std::size_t size = 0;
    for (const Event* event : members(leader)) size += needs(event->request);
    return size;
  }

  /// Like Linux, it stops at the first group that doesn't fit.
  void schedule(pid_t thread, std::uint64_t turn) {
    std::vector<int> leaders;
    for (const Event* event : events_of_[thread]) {
      const bool counts =
          event->is_enabled && event->holds > 0 && event->request.sample_period == 0;
      if (counts && &at(event->leader) == event) leaders.push_back(event->leader);
    }
    std::size_t used = held_by_others;
    for (std::size_t i = 0; i < leaders.size(); ++i) {
      const int leader = leaders[(i + turn) % leaders.size()];
      const bool rests = at(leader).request.type == resting_type;
      if (!rests) used += size_of(leader);
      for (Event* event : members(leader)) set_running(*event, !rests && used <= counters);
    }
  }

  /// A page changes only when its event comes or goes.
  void set_running(Event& event, bool runs) {
    if (std::exchange(event.is_running, runs) == runs || !offers_rdpmc) return;
    perf_event_mmap_page& page = event.page;
    page.lock += 2;
    page.cap_user_rdpmc = page.cap_user_time = 1;
    page.pmc_width = 48;
    page.index = 0;
    for (std::uint32_t i = 0; runs && &events_[i] != &event; ++i) page.index = i + 1;
    page.index += runs ? 1 : 0;
    page.offset = static_cast<std::int64_t>(event.count() + 100'000);
    page.time_enabled = event.enabled;
    page.time_running = event.running;
    page.time_mult = 512;
    page.time_shift = 10;
    page.time_offset = -clocks_[event.thread];
  }

  std::deque<Event> events_;
  std::map<pid_t, std::vector<Event*>> events_of_;
  std::map<pid_t, std::uint64_t> clocks_;
  std::recursive_mutex lock_;
};
