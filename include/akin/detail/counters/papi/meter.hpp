// Reads one thread's counters through PAPI.
#pragma once

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

#include <akin/detail/counters/papi/plan.hpp>

namespace akin::detail::papi {

/// Gives each thread one event set for each group. The sets of ended threads are reused, since PAPI
/// remembers every thread that created some.
class SetPool {
 public:
  std::vector<int> take(std::size_t count) {
    const std::lock_guard<std::mutex> guard{lock_};
    if (spare_.empty()) {
      spare_.reserve(++made_);  // so that giving back can't fail
      return make_event_sets(count);
    }
    std::vector<int> sets = std::move(spare_.back());
    spare_.pop_back();
    return sets;
  }

  void give_back(std::vector<int> sets) noexcept {
    const std::lock_guard<std::mutex> guard{lock_};
    spare_.push_back(std::move(sets));
  }

  const Library library;

 private:
  std::mutex lock_;
  std::vector<std::vector<int>> spare_;
  std::size_t made_ = 0;
};

/// Runs one group at a time, and switches groups between calls. PAPI's own multiplexing would scale
/// by the times since the start, and not by a kernel's times.
class PapiMeter final : public counting::Meter {
 public:
  PapiMeter(SetPool& pool, const counting::Layout& layout) : pool_{pool} {
    pool.library.require_alive();
    require_spare_descriptors();
    check(PAPI_register_thread(), "PAPI_register_thread");
    for (const counting::GroupLayout& group : layout) {
      now_.resize(std::max(now_.size(), group.events.size()));
    }
    before_ = now_;
    sets_ = pool.take(layout.size());
    int code = PAPI_OK;
    for (std::size_t i = 0; i < sets_.size() && code == PAPI_OK; ++i) {
      code = fill_set(sets_[i], layout[i].events);
    }
    if (code == PAPI_OK) code = PAPI_start(sets_.front());
    if (code == PAPI_OK) return;
    release();
    fail("PAPI can't start its events: {}", error_text(code));
  }

  /// Runs when the meter's thread ends.
  ~PapiMeter() override {
    release();
    if (pool_.library.is_alive()) PAPI_unregister_thread();
  }

  PapiMeter(const PapiMeter&) = delete;
  PapiMeter& operator=(const PapiMeter&) = delete;

  void read(counting::CounterDelta& delta, double wall_seconds) override {
    pool_.library.require_alive();
    check(PAPI_read(sets_[running_], now_.data()), "PAPI_read");
    for (counting::GroupDelta& group : delta) {
      group.seconds = wall_seconds;
      group.counted_seconds = 0;
    }
    counting::GroupDelta& group = delta[running_];
    group.counted_seconds = wall_seconds;
    for (std::size_t i = 0; i < group.counts.size(); ++i) {
      group.counts[i] =
          static_cast<std::uint64_t>(now_[i]) - static_cast<std::uint64_t>(before_[i]);
    }
    now_.swap(before_);
  }

  void select_group(std::uint64_t turn) override {
    if (sets_.size() == 1 || turn % sets_.size() == running_) return;
    check(PAPI_stop(sets_[running_], nullptr), "PAPI_stop");
    running_ = turn % sets_.size();
    check(PAPI_start(sets_[running_]), "PAPI_start");
    check(PAPI_read(sets_[running_], before_.data()), "PAPI_read");
  }

 private:
  /// PAPI takes a file descriptor for each event, and half of the limit must be left to the
  /// program.
  static void require_spare_descriptors() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const int lowest_free = open("/", O_PATH | O_CLOEXEC);
    if (lowest_free >= 0) close(lowest_free);
    if (lowest_free >= 0 && static_cast<rlim_t>(lowest_free) < limit.rlim_cur / 2) return;
    throw Error{"the process is short of file descriptors; raise `ulimit -n`"};
  }

  void release() noexcept {
    if (!pool_.library.is_alive()) return;
    PAPI_register_thread();  // the program may have unregistered the thread
    PAPI_stop(sets_[running_], nullptr);
    for (const int set : sets_) PAPI_cleanup_eventset(set);
    pool_.give_back(std::move(sets_));
  }

  SetPool& pool_;
  std::vector<int> sets_;
  std::size_t running_ = 0;
  std::vector<long long> now_;
  std::vector<long long> before_;
};

}  // namespace akin::detail::papi
