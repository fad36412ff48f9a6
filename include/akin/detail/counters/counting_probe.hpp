// The probe of the back ends that count events.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include <akin/detail/counters/team_reader.hpp>

namespace akin::detail::counting {

/// Reads a thread's counters at scope edges, as often as each kernel's budget for overhead allows.
class CountingProbe final : public Probe {
 public:
  /// `read_ticks` is the cost of one reading. If it is zero, every interval is read.
  CountingProbe(std::unique_ptr<Meter> meter, const EventAccumulator& accumulator,
                double read_ticks, double seconds_per_tick)
      : meter_{std::move(meter)},
        accumulator_{accumulator},
        delta_{empty_delta(accumulator.layout())},
        seconds_per_tick_{seconds_per_tick},
        timing_{read_ticks} {}

  void lead(std::unique_ptr<TeamReader> team) { team_ = std::move(team); }

  /// Publishes an OpenMP worker's scopes and counters, for its leader to find.
  void publish_to_leader(WorkerDirectory& directory) {
    scopes_ = std::make_shared<WorkerScopes>();
    scopes_->meter = meter_->share();
    directory.post(this_thread_id(), scopes_);
  }

  void on_edge(const Edge& edge) override {
    Ledger* from = ledger_of(edge.from);
    Ledger* to = ledger_of(edge.to);
    if (from == to) return;  // a recursion, or a scope inside `measure`
    if (scopes_ != nullptr && (from == nullptr || to == nullptr))
      scopes_->note_crossing(to != nullptr);
    const Ticks length = edge.ticks - std::min(edge.ticks, last_edge_);
    last_edge_ = edge.ticks;
    std::uint32_t ended_weight = 0;
    if (from != nullptr) {
      schedulers_.of(*from).note_interval(length);
      ended_weight = length >= timing_.long_ticks ? 1 : weight_;
    }
    weight_ = to != nullptr ? schedulers_.of(*to).next_weight(timing_.block_ticks, random_) : 0;
    if (ended_weight != 0 || weight_ != 0 || edge.ticks - last_read_ >= timing_.stale_ticks) {
      read(edge, ended_weight);
    }
    if (team_ != nullptr && team_->on_edge(edge) && weight_ != 0) discard_delta();
  }

 private:
  [[gnu::noinline]] void read(const Edge& edge, std::uint32_t ended_weight) {
    const KeepErrno keep_errno;
    const Ticks since = edge.ticks - std::min(edge.ticks, last_read_);
    meter_->read(delta_, seconds_per_tick_ * static_cast<double>(since));
    last_read_ = edge.ticks;
    const Activity activity = team_ != nullptr ? team_->take_own_activity() : Activity{};
    if (ended_weight != 0) accumulator_.add_own(edge.from, delta_, activity, ended_weight);
    if (weight_ != 0) meter_->select_group(schedulers_.of(*ledger_of(edge.to)).next_turn());
  }

  [[gnu::noinline]] void discard_delta() {
    const KeepErrno keep_errno;
    meter_->read(delta_, 0);
    team_->take_own_activity();
  }

  std::unique_ptr<Meter> meter_;
  const EventAccumulator& accumulator_;
  CounterDelta delta_;
  double seconds_per_tick_;
  ReadTiming timing_;
  Ticks last_edge_ = 0;
  Ticks last_read_ = 0;
  std::uint32_t weight_ = 0;  // of the current interval; zero if it isn't read
  ReadSchedulers schedulers_;
  Random random_;
  std::unique_ptr<TeamReader> team_;
  std::shared_ptr<WorkerScopes> scopes_;
};

}  // namespace akin::detail::counting
