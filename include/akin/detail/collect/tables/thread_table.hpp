// The open scopes and the records of one thread; every scope passes through this code. A large
// source file of the program can use up the compiler's budget for inlining, so the fast path is
// inlined by force.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>

#include <akin/detail/collect/collector_state.hpp>
#include <akin/detail/collect/openmp/queries.hpp>
#include <akin/detail/collect/probe_set.hpp>
#include <akin/detail/collect/tables/fiber_detector.hpp>
#include <akin/detail/collect/tables/frame_stack.hpp>
#include <akin/detail/collect/tables/record_index.hpp>
#include <akin/detail/system/clock.hpp>
#include <akin/detail/system/keep_errno.hpp>
#include <akin/detail/system/threads.hpp>
#include <akin/scope.hpp>

namespace akin::detail {

/// A table outlives its thread and serves the next one, so memory follows the number of threads
/// that live at once.
class ThreadTable {
 public:
  ThreadTable(CollectorState& shared, std::size_t number, std::size_t counters)
      : shared_{shared},
        clock_{shared.clock},
        counters_{counters},
        last_ticket_{Ticket{number} << thread_bits},
        measured_{"", 0, counters} {}

  void attach(BackendSet& backends) {
    fibers_ = FiberDetector{this_thread_stack()};
    probes_.attach(backends);
    last_measurement_seen_ = 0;
    resume_probes();
  }

  void detach() noexcept {
    close_all();
    probes_.clear();
  }

  void abandon_probes() noexcept { probes_.abandon(); }

  void note_fork() noexcept {
    if (!frames_.is_empty()) frames_.top().charged->ledger.has_forked = true;
  }

  void close_all() noexcept { close_down_to(frames_.outside()); }

  /// Tells the probes that the thread is outside all scopes, until `resume_probes`.
  void pause_probes() noexcept {
    if (!frames_.is_empty()) pass_edge(frames_.top(), frames_.outside(), false, clock_.now());
  }

  void resume_probes() noexcept {
    if (!frames_.is_empty()) pass_edge(frames_.outside(), frames_.top(), true, clock_.now());
  }

  /// Subtracts time from the scopes that were open before `edge`. A probe calls it at that edge.
  [[gnu::cold]] void leave_out(double seconds, const Edge& edge) noexcept {
    const Frame& last = edge.opening ? frames_.parent() : frames_.top();
    const Ticks self = edge.ticks - std::min(edge.ticks, last.start + last.children);
    const Ticks ticks = std::min(self, static_cast<Ticks>(seconds / clock_.seconds_per_tick()));
    frames_.leave_out(ticks, last);
  }

  /// Subtracts the `ticks` that a probe has spent at `edge` from the scopes that are open after it.
  void leave_out_probe(Ticks ticks, const Edge& edge) noexcept {
    frames_.leave_out(ticks, edge.opening ? frames_.top() : frames_.parent());
  }

  template <class Task>
  void run_uncharged(const Edge& edge, Task task) noexcept {
    const Ticks start = clock_.now();
    task();
    leave_out_probe(std::max(start, clock_.now()) - start, edge);
  }

  /// Subtracts the time since `start` from the open scopes.
  void leave_out_since(Ticks start) noexcept {
    frames_.leave_out(std::max(start, clock_.now()) - start, frames_.top());
  }

  void restart_open_scopes() noexcept { frames_.restart(clock_.now()); }

  [[gnu::always_inline]] Ticket begin(std::string_view name, const Work* work) noexcept {
    Record* record = fast_path_record(name);
    return record != nullptr ? open(*record, false, work) : begin_slow_path(name, work);
  }

  // These two are the fast path. If it doesn't apply, they do nothing and return zero or false.
  // They call no function, so that their callers needn't save registers.
  [[gnu::always_inline]] Ticket try_begin(std::string_view name, const Work* work) noexcept {
    Record* record = fast_path_record(name);
    if (__builtin_expect(
            record == nullptr || !clock_.is_inline() || !probes_.bypassed({&record->ledger, 0}),
            false))
      return 0;
    push(*record, false, work, nullptr).start = Clock::inline_now();
    return last_ticket_;
  }

  [[gnu::always_inline]] bool try_end(Ticket ticket) noexcept {
    const Frame& frame = frames_.top();
    const bool is_usual =
        frame.ticket == ticket && frame.is_plain && clock_.is_inline() &&
        frame.charged->epoch.load(std::memory_order_relaxed) == shared_.epoch.load();
    if (__builtin_expect(!is_usual || !probes_.bypassed(frames_.parent().account()), false))
      return false;
    frames_.pop_call(Clock::inline_now());
    return true;
  }

  /// Opens the scope of `measure` itself. This thread's inner scopes then belong to the
  /// measurement.
  Ticket begin_measured(std::size_t repeats) noexcept {
    if (frames_.is_full() && make_room({}, &measured_) == nullptr) return 0;
    join_measurement();
    return open_for_watch(measured_, nullptr, {repeats, true});
  }

  void join_measurement() noexcept {
    last_measurement_seen_ = shared_.measurement.load();
    part_of_measurement_ = true;
  }

  [[gnu::always_inline]] void end(Ticket ticket) noexcept {
    if (__builtin_expect(ticket == 0, false)) return;
    if (end_first([=](const Frame& frame) { return frame.ticket == ticket; })) return;
    if (ticket >> thread_bits == last_ticket_ >> thread_bits)
      FiberDetector::note_late_end(records_);
  }

  void end(std::string_view name) noexcept {
    end_first([=](const Frame& frame) { return frame.named && frame.named->is_named(name); });
  }

  [[nodiscard]] bool is_innermost(Ticket ticket, std::string_view name) const noexcept {
    return frames_.top().ticket == ticket && frames_.top().named->is_named(name);
  }

  /// Copies the open scopes. Any thread that holds the collector's lock may call it.
  [[nodiscard]] own::Vector<Frame> open_frames() const {
    return is_orphaned ? own::Vector<Frame>{} : frames_.copy();
  }

  /// Whether this is a forked child, and the table's thread exists only in the parent.
  bool is_orphaned = false;

  [[nodiscard]] const RecordIndex& records() const { return records_; }
  [[nodiscard]] bool has_open_scope() const noexcept { return !frames_.is_empty(); }

  Record& measured() { return measured_; }

 private:
  static constexpr unsigned thread_bits = 44;  // a ticket has its table's number from this bit on

  [[gnu::always_inline]] void pass_edge(const Frame& from, const Frame& to, bool opening,
                                        Ticks now) noexcept {
    if (!probes_.bypassed(to.account())) probes_.notify(from, to, opening, now);
  }

  /// Returns the name's record if the fast path applies: the parent is that of the last call, the
  /// stack has room, and no measurement or watch is pending. Otherwise it returns null.
  [[gnu::always_inline]] Record* fast_path_record(std::string_view name) noexcept {
    Record* record = records_.hinted(name);
    const bool is_fast_path =
        record != nullptr && record->last_parent == frames_.top().named && !frames_.is_full() &&
        shared_.measurement.load() == 0 &&
        record->ledger.call_watch().load(std::memory_order_relaxed) == nullptr;
    return __builtin_expect(is_fast_path, true) ? record : nullptr;
  }

  [[gnu::noinline]] Ticket begin_slow_path(std::string_view name, const Work* work) noexcept {
    if (is_in_body_reset()) return 0;
    const std::uint32_t measurement = shared_.measurement.load();
    Record* record = records_.find(name);
    const bool is_first_call = record == nullptr;
    if (record == nullptr || frames_.is_full()) record = make_room(name, record);
    if (record == nullptr) return 0;
    if (measurement != 0 && works_for_measurement(measurement)) {
      measured_.enter_epoch(measurement);
      return open(*record, true, work);
    }
    note_parent(*record, frames_.top().named);
    // Only this slow path checks the stack, so a false parent keeps a fiber's scopes on it.
    if (fibers_.note_begin(*record, frames_.top().named)) record->last_parent = &on_a_fiber_;
    const bool is_within_team = in_parallel_region();
    Ledger* outer = ledger_of(frames_.top().account());
    record->ledger.team = is_within_team ? Ledger::team_of(outer) : &record->ledger;
    if (is_first_call) record->ledger.call_watch() = probes_.watch_first_call(record->ledger);
    return open_for_watch(*record, work, {1, false});
  }

  [[gnu::noinline]] Ticket open_for_watch(Record& record, const Work* work,
                                          CallWatch::Call call) noexcept {
    std::atomic<CallWatch*>& request = record.ledger.call_watch();
    CallWatch* watch = request.load();
    if (watch != nullptr && !watch->takes_call()) watch = nullptr;
    if (watch != nullptr) {
      request = watch->next;
      call.number = record.ended_calls();
      const Ticks start = clock_.now();
      // The copy of the thread returns straight to the kernel, with any ticket but zero.
      if (watch->copy_thread(call)) return 1;
      leave_out_since(start);
    }
    return open(record, &record == &measured_, work, watch);
  }

  // Probes come last on the way in and first on the way out, which keeps akin's own instructions
  // out of the counts of the inner kernel.
  [[gnu::always_inline]] Ticket open(Record& named, bool is_measured, const Work* work,
                                     CallWatch* watch = nullptr) noexcept {
    Frame& frame = push(named, is_measured, work, watch);
    frame.start = clock_.now();
    pass_edge(frames_.parent(), frame, true, frame.start);
    return last_ticket_;
  }

  [[gnu::always_inline]] Frame& push(Record& named, bool is_measured, const Work* work,
                                     CallWatch* watch) noexcept {
    return frames_.push(++last_ticket_, named, is_measured ? measured_ : named, is_measured, work,
                        watch);
  }

  [[gnu::always_inline]] void close_top() noexcept {
    const bool is_bypassed = probes_.bypassed(frames_.parent().account());
    const Ticks now = clock_.now();
    if (!is_bypassed) probes_.notify(frames_.top(), frames_.parent(), false, now);
    const Frame& frame = frames_.top();
    Record& record = *frame.charged;
    if (__builtin_expect(frame.is_plain, true)) {
      record.enter_epoch(shared_.epoch.load());
    } else {
      record.enter_epoch((&record == &measured_ ? shared_.measurement : shared_.epoch).load());
      record.add_work(frame.batch, frame.work);
      if (frame.named != &record) return frames_.pop();
      if (frame.watch != nullptr)
        frame.watch->ticks =
            std::max(now, frame.start + frame.children + 1) - frame.start - frame.children;
    }
    frames_.pop_call(now);
  }

  /// Ends the innermost scope that matches, and returns whether one was open.
  template <class Matches>
  [[gnu::always_inline]] bool end_first(Matches matches) noexcept {
    if (__builtin_expect(!matches(frames_.top()), false)) return end_out_of_order(matches);
    close_top();
    return true;
  }

  /// Ends a scope that is not the innermost. Either a `longjmp`, a fiber or a forgotten end has
  /// left scopes open inside it, or it isn't open at all.
  template <class Matches>
  [[gnu::cold, gnu::noinline]] bool end_out_of_order(Matches matches) noexcept {
    if (is_in_body_reset()) return true;
    ++shared_.misplaced_ends;
    const Frame* frame = frames_.find(matches);
    if (frame == nullptr) return false;
    for (const Frame* above = frame; above <= &frames_.top(); ++above)
      above->named->ended_out_of_order = true;
    close_down_to(frame[-1]);
    return true;
  }

  [[gnu::noinline]] void close_down_to(const Frame& kept) noexcept {
    while (&frames_.top() != &kept) close_top();
  }

  /// Makes room for a frame, creates the record if it is null, and returns it. Returns null at a
  /// limit or without memory.
  __attribute__((cold, noinline)) Record* make_room(std::string_view name,
                                                    Record* record) noexcept {
    const KeepErrno keep_errno;
    try {
      if (frames_.is_full()) frames_.grow(shared_.lock);
      if (record == nullptr && !shared_.names.refuses(name)) record = add_record(name);
    } catch (...) {
      record = nullptr;
    }
    if (record != nullptr && !frames_.is_full()) return record;
    ++shared_.dropped_scopes;
    return nullptr;
  }

  Record* add_record(std::string_view name) {
    const std::lock_guard guard{shared_.lock};
    if (shared_.names.refuses(name)) return nullptr;  // another thread took the last place
    Record& record = records_.add(name, counters_);
    shared_.names.note(record.name);
    if (Store* store = shared_.store) store->note_name(record.name);
    return &record;
  }

  void note_parent(Record& record, const Record* parent) noexcept {
    record.last_parent = parent;
    if (parent == nullptr || parent == &measured_) return;
    auto& parents = record.parents;
    const auto place = std::lower_bound(parents.begin(), parents.end(), parent, std::less<>{});
    if (place != parents.end() && *place == parent) return;
    const KeepErrno keep_errno;
    try {
      const std::lock_guard guard{shared_.lock};
      parents.insert(place, parent);
    } catch (...) {
      record.last_parent = nullptr;  // so that the next call tries again
    }
  }

  /// Whether this thread works for a `measure` that is running its body's `reset`.
  [[gnu::noinline]] bool is_in_body_reset() noexcept {
    const std::uint32_t measurement = shared_.measurement.load();
    return measurement != 0 && shared_.is_resetting_body && works_for_measurement(measurement);
  }

  /// Whether this thread's scopes belong to the measurement. OpenMP's workers, and threads that
  /// started during it, are assumed to work for the measured body.
  __attribute__((noinline)) bool works_for_measurement(std::uint32_t measurement) noexcept {
    if (last_measurement_seen_ != measurement) {
      const std::lock_guard guard{shared_.lock};
      const auto& older = shared_.threads_before_measurement;
      last_measurement_seen_ = measurement;
      part_of_measurement_ = !older.empty() && !contains(older, this_thread_id());
    }
    return part_of_measurement_ ||
           (frames_.is_empty() ? is_openmp_worker() : frames_.top().named != frames_.top().charged);
  }

  CollectorState& shared_;
  Clock clock_;
  std::size_t counters_;
  Ticket last_ticket_;  // its high bits tell threads apart
  Record measured_;
  FrameStack frames_;
  ProbeSet probes_;
  std::uint32_t last_measurement_seen_ = 0;
  bool part_of_measurement_ = false;
  RecordIndex records_;
  FiberDetector fibers_;
  const Record on_a_fiber_{"", 0, 0};  // the false parent of scopes on a fiber
};

}  // namespace akin::detail
