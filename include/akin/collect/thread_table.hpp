// The scopes and records of one thread: the path that every scope takes.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/collect/backend_set.hpp>
#include <akin/collect/clock.hpp>
#include <akin/collect/keep_errno.hpp>
#include <akin/collect/record_index.hpp>
#include <akin/collect/threads.hpp>
#include <akin/scope.hpp>

namespace akin::detail {

inline constexpr std::size_t most_kernels_per_thread = 16'384;
inline constexpr std::size_t deepest_nesting = std::size_t{1} << 20U;

/// What the threads' tables have in common.
struct Shared {
  Clock clock;
  std::atomic<std::uint32_t> epoch{1};        // rises with each reset
  std::atomic<std::uint32_t> measurement{0};  // the number of the running `measure`, else 0
  std::atomic<std::uint64_t> misplaced_ends{0};
  std::atomic<std::uint64_t> dropped_scopes{0};
  std::mutex lock;  // guards the lists of tables, records and parents, and what follows
  std::uint32_t measurements_begun = 0;
  std::vector<pid_t> threads_before_measurement;
};

/// A table outlives its thread and serves the next one, so memory follows the number of threads
/// that live at once.
class ThreadTable {
 public:
  ThreadTable(Shared& shared, std::size_t number, std::size_t counters)
      : shared_{shared},
        counters_{counters},
        last_ticket_{Ticket{number} << 44U},
        measured_{"", counters},
        frames_(64) {}

  void attach(BackendSet& backends) {
    for (BackendSlot& slot : backends.slots()) {
      slot.guarded([&](Backend& backend) {
        if (auto probe = backend.attach()) probes_.emplace_back(&slot, std::move(probe));
      });
    }
    last_measurement_seen_ = 0;
    if (depth_ > 0) notify({Account{}, top_account(), true});
  }

  void detach() noexcept {
    close_down_to(0);
    probes_.clear();
  }

  /// For a forked child, where the open scopes start again from now.
  void abandon_probes() noexcept {
    for (auto& probe : probes_) static_cast<void>(probe.second.release());
    probes_.clear();
    const Ticks now = shared_.clock.now();
    for (std::size_t i = 0; i < depth_; ++i) {
      frames_[i].start = now;
      frames_[i].children = 0;
    }
  }

  Ticket begin(std::string_view name, Work work) noexcept {
    const std::uint32_t measurement = shared_.measurement.load(std::memory_order_acquire);
    Record* record = records_.find(name);
    if (record == nullptr || depth_ == frames_.size()) record = make_room(name, record);
    if (record == nullptr) return 0;
    if (measurement != 0 && works_for_measurement(measurement)) {
      measured_.enter_epoch(measurement);
      return open(*record, measured_, false, work);
    }
    if (depth_ > 0) note_parent(*record, *frames_[depth_ - 1].named);
    return open(*record, *record, true, work);
  }

  /// Opens the scope of `measure` itself, which also claims this thread's inner scopes for it.
  Ticket begin_measured() noexcept {
    if (depth_ == frames_.size() && make_room({}, &measured_) == nullptr) return 0;
    last_measurement_seen_ = shared_.measurement.load();
    part_of_measurement_ = true;
    return open(measured_, measured_, true, {});
  }

  void end(Ticket ticket) noexcept {
    end_first([&](const Frame& frame) { return frame.ticket == ticket; });
  }

  void end(std::string_view name) noexcept {
    end_first([&](const Frame& frame) { return frame.named->name == name; });
  }

  [[nodiscard]] const RecordIndex& records() const { return records_; }
  Record& measured() { return measured_; }

 private:
  struct Frame {
    Ticket ticket;
    Record* named;
    Record* charged;  // differs from `named` for a scope inside `measure`
    std::size_t batch;
    Ticks start;
    Ticks children;
    Work work;
    bool timed;
  };

  [[nodiscard]] Account top_account() const noexcept {
    if (depth_ == 0) return {};
    return {&frames_[depth_ - 1].charged->ledger, frames_[depth_ - 1].batch};
  }

  void notify(const Edge& edge) noexcept {
    for (auto& probe : probes_) {
      probe.first->guarded([&](Backend&) { probe.second->on_edge(edge); });
    }
  }

  // Probes come last on the way in and first on the way out, which keeps akin's own instructions
  // out of the counts of the inner kernel.
  Ticket open(Record& named, Record& charged, bool timed, Work work) noexcept {
    const Account outer = top_account();
    const std::size_t batch = timed ? charged.next_batch() : charged.last_batch;
    charged.open_calls += timed ? 1 : 0;
    Frame& frame = frames_[depth_++];  // filled in place: copying a temporary costs 15 ns
    frame.named = &named;
    frame.charged = &charged;
    frame.batch = batch;
    frame.children = 0;
    frame.work.flops = work.flops;
    frame.work.bytes = work.bytes;
    frame.timed = timed;
    frame.ticket = ++last_ticket_;
    frame.start = shared_.clock.now();
    notify({outer, {&charged.ledger, batch}, true});
    return last_ticket_;
  }

  void close_top() noexcept {
    const Account inner = top_account();
    const Frame& frame = frames_[--depth_];
    frame.charged->open_calls -= frame.timed ? 1 : 0;
    notify({inner, top_account(), false});
    Record& record = *frame.charged;
    const auto& epoch = &record == &measured_ ? shared_.measurement : shared_.epoch;
    record.enter_epoch(epoch.load(std::memory_order_relaxed));
    record.add_work(frame.batch, frame.work);
    if (!frame.timed) return;
    const Ticks elapsed = std::max(shared_.clock.now(), frame.start + frame.children) - frame.start;
    const Ticks self = elapsed - frame.children;
    record.batches[frame.batch].calls.add(1);
    record.batches[frame.batch].ticks.add(self);
    record.durations.add(self);
    if (record.open_calls == 0) record.inclusive.add(elapsed);  // a recursion counts once
    if (depth_ > 0) frames_[depth_ - 1].children += elapsed;
  }

  template <class Matches>
  void end_first(Matches matches) noexcept {
    if (depth_ > 0 && matches(frames_[depth_ - 1])) return close_top();
    // A longjmp or a forgotten end left scopes open above this one, or it isn't open at all.
    ++shared_.misplaced_ends;
    for (std::size_t i = depth_; i-- > 0;) {
      if (matches(frames_[i])) return close_down_to(i);
    }
  }

  __attribute__((noinline)) void close_down_to(std::size_t depth) noexcept {
    while (depth_ > depth) close_top();
  }

  /// Returns the record, after making it and its frame; null at a limit or without memory.
  __attribute__((cold, noinline)) Record* make_room(std::string_view name,
                                                    Record* record) noexcept {
    const KeepErrno keep_errno;
    try {
      if (depth_ == frames_.size() && depth_ < deepest_nesting) frames_.resize(2 * depth_);
      if (record == nullptr && records_.all().size() < most_kernels_per_thread) {
        const std::lock_guard<std::mutex> guard{shared_.lock};
        record = &records_.add(name, counters_);
      }
    } catch (...) {
      record = nullptr;
    }
    if (record != nullptr && depth_ < frames_.size()) return record;
    ++shared_.dropped_scopes;
    return nullptr;
  }

  void note_parent(Record& record, const Record& parent) noexcept {
    if (record.last_parent.get() == &parent) return;
    record.last_parent.set(&parent);
    auto& parents = record.parents;
    const auto place = std::lower_bound(parents.begin(), parents.end(), &parent, std::less<>{});
    if (&parent == &measured_ || (place != parents.end() && *place == &parent)) return;
    const KeepErrno keep_errno;
    try {
      const std::lock_guard<std::mutex> guard{shared_.lock};
      parents.insert(place, &parent);
    } catch (...) {
      record.last_parent.set(nullptr);  // so that the next call tries again
    }
  }

  /// The measured body is taken to own OpenMP's workers, and threads that were born while it ran.
  __attribute__((noinline)) bool works_for_measurement(std::uint32_t measurement) noexcept {
    if (last_measurement_seen_ != measurement) {
      const std::lock_guard<std::mutex> guard{shared_.lock};
      const auto& older = shared_.threads_before_measurement;
      last_measurement_seen_ = measurement;
      part_of_measurement_ = !older.empty() && !contains(older, this_thread_id());
    }
    return part_of_measurement_ ||
           (depth_ == 0 ? in_parallel_region() : !frames_[depth_ - 1].timed);
  }

  Shared& shared_;
  std::size_t counters_;
  Ticket last_ticket_;  // its high bits tell threads apart
  Record measured_;
  std::vector<Frame> frames_;
  std::size_t depth_ = 0;
  std::vector<std::pair<BackendSlot*, std::unique_ptr<Probe>>> probes_;
  std::uint32_t last_measurement_seen_ = 0;
  bool part_of_measurement_ = false;
  RecordIndex records_;
};

}  // namespace akin::detail
