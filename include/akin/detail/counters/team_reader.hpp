// Reads the counters of a thread's OpenMP workers at that thread's scope edges.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/collect/tables/thread_table.hpp>
#include <akin/detail/counters/event_accumulator.hpp>
#include <akin/detail/counters/read_scheduler.hpp>
#include <akin/detail/counters/team_check_schedule.hpp>
#include <akin/detail/counters/worker_set.hpp>

namespace akin::detail::counting {

/// Intervals are scheduled as a thread's own are. Reading another thread's counters interrupts it,
/// so in a short interval only every n-th worker of a large team is read, and represents n workers.
class TeamReader {
 public:
  TeamReader(MeterFactory& factory, WorkerDirectory& directory, EventAccumulator& accumulator,
             const Clock& clock, bool reads_every_call)
      : factory_{factory},
        workers_{factory, directory, accumulator.layout()},
        accumulator_{accumulator},
        clock_{clock},
        delta_{empty_delta(accumulator.layout())},
        reads_every_call_{reads_every_call},
        check_schedule_{clock} {}

  /// Returns the leader's own activity since the last call, as the leader waits at barriers too.
  Activity take_own_activity() {
    return own_wait_sampler_ != nullptr ? own_wait_sampler_->take(workers_.runtime()) : Activity{};
  }

  /// Reads the workers if that is due. Returns whether it has done enough work to disturb the
  /// leader's own counts.
  [[gnu::always_inline]] bool on_edge(const Edge& edge) {
    Ledger* from = Ledger::team_of(ledger_of(edge.from));
    Ledger* to = Ledger::team_of(ledger_of(edge.to));
    if (from == to) {  // as for a scope inside a parallel region
      workers_.adopt_new_scopes();
      return false;
    }
    const Ticks length = edge.ticks - std::min(edge.ticks, last_edge_);
    last_edge_ = edge.ticks;
    const bool may_check =
        check_schedule_.is_due(edge.ticks, length, workers_.members.empty()) || reads_every_call_;
    if (workers_.members.empty() && !may_check) return false;
    Choice ended = running_;
    if (from != nullptr && !workers_.members.empty()) {
      schedulers_.of(*from).note_interval(length);
      if (length >= whole_timing_.long_ticks) ended = {1};
    }
    const bool started_in_interval = check_schedule_.has_checked_just_before(edge.ticks, length);
    const bool has_changed = may_check && check_team(edge);
    running_ = to != nullptr && !workers_.members.empty() ? choose(schedulers_.of(*to)) : Choice{};
    const bool is_stale = edge.ticks - last_whole_reading_ >= whole_timing_.stale_ticks;
    const bool is_due = ended.weight + running_.weight > 0 || is_stale;
    if (!has_changed && (workers_.members.empty() || !is_due)) return false;
    const Ticks start = clock_.now();
    read(edge, ended, is_stale || has_changed);
    if (has_changed) update_workers(edge, started_in_interval);
    last_edge_ = std::max(start, clock_.now());
    ThreadTable* table = ThreadState::here().ready_table;
    if (table != nullptr) table->leave_out_probe(last_edge_ - start, edge);
    return true;
  }

 private:
  /// The workers that are read for an interval.
  struct Choice {
    std::uint32_t weight = 0;
    std::size_t stride = 1;
    std::size_t first = 0;

    [[nodiscard]] bool has(std::size_t place) const {
      return weight > 0 && place % stride == first;
    }
  };

  static constexpr std::size_t most_in_short_interval = 8;

  Choice choose(ReadScheduler& scheduler) {
    const std::uint32_t weight = scheduler.next_weight(part_timing_.block_ticks, random_);
    const Ticks length = scheduler.mean_length();
    if (weight == 0 || length == 0 || length >= whole_timing_.stale_ticks / 10) return {weight};
    const std::size_t stride = (workers_.members.size() - 1) / most_in_short_interval + 1;
    return {weight, stride, random_.below(stride)};
  }

  /// Returns whether the worker set needs an update.
  [[gnu::noinline]] bool check_team(const Edge& edge) {
    const KeepErrno keep_errno;
    check_schedule_.note_check(edge.ticks);
    return workers_.may_be_outdated();
  }

  [[gnu::noinline]] void read(const Edge& edge, const Choice& ended, bool all) {
    const KeepErrno keep_errno;
    const Ticks start = clock_.now();
    std::size_t readings = 0;
    for (std::size_t place = 0; place < workers_.members.size(); ++place) {
      if (!all && !ended.has(place) && !running_.has(place)) continue;
      ++readings;
      CountedWorker& member = workers_.members[place];
      member.meter->read(delta_, 0);
      const Activity activity =
          member.wait_sampler ? member.wait_sampler->take(workers_.runtime()) : Activity{};
      if (workers_.was_in_own_scope(member)) continue;
      const auto weight = static_cast<double>(ended.has(place) ? ended.weight * ended.stride : 0);
      accumulator_.add_worker(edge.from, delta_, activity, weight);
    }
    if (all) last_whole_reading_ = edge.ticks;
    if (readings > 0)
      note_cost(static_cast<double>(clock_.now() - start) / static_cast<double>(readings));
  }

  /// Updates the estimate of a reading's cost. One slow reading raises it only a little.
  void note_cost(double ticks_per_member) {
    if (reads_every_call_) return;
    read_ticks_ =
        read_ticks_ > 0 ? std::min(ticks_per_member, 1.1 * read_ticks_) : ticks_per_member;
    const std::size_t size = workers_.members.size();
    whole_timing_ = ReadTiming{read_ticks_ * static_cast<double>(size)};
    part_timing_ =
        ReadTiming{read_ticks_ * static_cast<double>(std::min(size, most_in_short_interval))};
  }

  /// Opens counters on new workers. What they have done so far is charged to the interval that has
  /// ended, if they are known to have started in it.
  void update_workers(const Edge& edge, bool started_in_interval) {
    const KeepErrno keep_errno;
    const InsideAkin inside;
    const bool was_empty = workers_.members.empty();
    const Ticks start = clock_.now();
    const CounterDelta& new_work = workers_.update();
    if (!was_empty || workers_.members.empty())
      check_schedule_.note_cost(std::max(start, clock_.now()) - start);
    if (workers_.members.empty()) return;
    if (own_wait_sampler_ == nullptr)
      own_wait_sampler_ = factory_.open_wait_sampler_on(this_thread_id());
    if (was_empty && ledger_of(edge.to) != nullptr) running_ = {1};
    if (started_in_interval && new_work.front().seconds > 0)
      accumulator_.add_own(edge.from, new_work, {}, 1);
  }

  MeterFactory& factory_;
  WorkerSet workers_;
  EventAccumulator& accumulator_;
  const Clock& clock_;
  CounterDelta delta_;
  bool reads_every_call_;
  std::unique_ptr<WaitSampler> own_wait_sampler_;

  TeamCheckSchedule check_schedule_;
  Ticks last_edge_ = 0;
  Ticks last_whole_reading_ = 0;
  double read_ticks_ = 0;
  ReadTiming whole_timing_;
  ReadTiming part_timing_;
  Choice running_;
  ReadSchedulers schedulers_;
  Random random_;
};

}  // namespace akin::detail::counting
