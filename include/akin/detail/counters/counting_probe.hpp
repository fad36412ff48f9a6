#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include <akin/detail/counters/team.hpp>

namespace akin::detail::counting {

/// Reads a thread's counters at scope edges, as often as each kernel can bear.
class CountingProbe final : public Probe {
 public:
  /// `read_ticks` is the cost of one reading. If it is zero, all stretches are read.
  CountingProbe(std::unique_ptr<Meter> meter, const Books& books, double read_ticks,
                double seconds_per_tick)
      : meter_{std::move(meter)},
        books_{books},
        lap_{empty_lap(books.layout())},
        seconds_per_tick_{seconds_per_tick},
        pace_{read_ticks} {}

  void lead(std::unique_ptr<Team> team) { team_ = std::move(team); }

  /// For an OpenMP worker.
  void show_to_leader(Directory& directory) {
    scopes_ = std::make_shared<OwnScopes>();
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
      pickers_.of(*from).note_stretch(length);
      ended_weight = length >= pace_.long_ticks ? 1 : weight_;
    }
    weight_ = to != nullptr ? pickers_.of(*to).next_weight(pace_.block_ticks, random_) : 0;
    if (ended_weight != 0 || weight_ != 0 || edge.ticks - last_read_ >= pace_.stale_ticks) {
      read(edge, ended_weight);
    }
    if (team_ != nullptr && team_->on_edge(edge) && weight_ != 0) discard_lap();
  }

 private:
  [[gnu::noinline]] void read(const Edge& edge, std::uint32_t ended_weight) {
    const KeepErrno keep_errno;
    const Ticks since = edge.ticks - std::min(edge.ticks, last_read_);
    meter_->read(lap_, seconds_per_tick_ * static_cast<double>(since));
    last_read_ = edge.ticks;
    const Activity activity = team_ != nullptr ? team_->take_own_activity() : Activity{};
    if (ended_weight != 0) books_.book(edge.from, lap_, activity, ended_weight);
    if (weight_ != 0) meter_->take_turn(pickers_.of(*ledger_of(edge.to)).next_turn());
  }

  [[gnu::noinline]] void discard_lap() {
    const KeepErrno keep_errno;
    meter_->read(lap_, 0);
    team_->take_own_activity();
  }

  std::unique_ptr<Meter> meter_;
  const Books& books_;
  Lap lap_;
  double seconds_per_tick_;
  Pace pace_;
  Ticks last_edge_ = 0;
  Ticks last_read_ = 0;
  std::uint32_t weight_ = 0;  // of the running stretch
  Pickers pickers_;
  Random random_;
  std::unique_ptr<Team> team_;
  std::shared_ptr<OwnScopes> scopes_;
};

}  // namespace akin::detail::counting
