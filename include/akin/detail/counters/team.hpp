// Reads the counters of a thread's OpenMP workers at that thread's scope edges.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/collect/tables/thread_table.hpp>
#include <akin/detail/counters/books.hpp>
#include <akin/detail/counters/crew.hpp>
#include <akin/detail/counters/lookout.hpp>
#include <akin/detail/counters/picker.hpp>

namespace akin::detail::counting {

/// Stretches are picked as a thread's own are. Each reading of another thread interrupts it, so in
/// a short stretch only every n-th worker of a large team is read, and stands for n.
class Team {
 public:
  Team(Instruments& instruments, Directory& directory, Books& books, const Clock& clock,
       bool reads_every_call)
      : instruments_{instruments},
        crew_{instruments, directory, books.layout()},
        books_{books},
        clock_{clock},
        lap_{empty_lap(books.layout())},
        reads_every_call_{reads_every_call},
        lookout_{clock} {}

  /// That of the leader, who waits at barriers too.
  Activity take_own_activity() {
    return own_watch_ != nullptr ? own_watch_->take(crew_.runtime()) : Activity{};
  }

  /// Returns whether it has done enough to disturb the leader's own counts.
  [[gnu::always_inline]] bool on_edge(const Edge& edge) {
    Ledger* from = Ledger::team_of(ledger_of(edge.from));
    Ledger* to = Ledger::team_of(ledger_of(edge.to));
    if (from == to) {  // as for a scope inside a parallel region
      crew_.adopt_new_scopes();
      return false;
    }
    const Ticks length = edge.ticks - std::min(edge.ticks, std::exchange(last_edge_, edge.ticks));
    const bool may_look =
        lookout_.is_due(edge.ticks, length, crew_.members.empty()) || reads_every_call_;
    if (crew_.members.empty() && !may_look) return false;
    Choice ended = running_;
    if (from != nullptr && !crew_.members.empty()) {
      pickers_.of(*from).note_stretch(length);
      if (length >= whole_pace_.long_ticks) ended = {1};
    }
    const bool are_newborn = lookout_.has_looked_just_before(edge.ticks, length);
    const bool has_changed = may_look && look(edge);
    running_ = to != nullptr && !crew_.members.empty() ? choose(pickers_.of(*to)) : Choice{};
    const bool is_stale = edge.ticks - last_whole_reading_ >= whole_pace_.stale_ticks;
    const bool is_due = ended.weight + running_.weight > 0 || is_stale;
    if (!has_changed && (crew_.members.empty() || !is_due)) return false;
    const Ticks start = clock_.now();
    read(edge, ended, is_stale || has_changed);
    if (has_changed) update_crew(edge, are_newborn);
    last_edge_ = std::max(start, clock_.now());
    ThreadTable* table = ThreadState::here().ready_table;
    if (table != nullptr) table->leave_out_probe(last_edge_ - start, edge);
    return true;
  }

 private:
  /// The workers that are read for a stretch.
  struct Choice {
    std::uint32_t weight = 0;
    std::size_t stride = 1;
    std::size_t first = 0;

    [[nodiscard]] bool has(std::size_t place) const {
      return weight > 0 && place % stride == first;
    }
  };

  static constexpr std::size_t most_in_short_stretch = 8;

  Choice choose(Picker& picker) {
    const std::uint32_t weight = picker.next_weight(part_pace_.block_ticks, random_);
    const Ticks length = picker.mean_length();
    if (weight == 0 || length == 0 || length >= whole_pace_.stale_ticks / 10) return {weight};
    const std::size_t stride = (crew_.members.size() - 1) / most_in_short_stretch + 1;
    return {weight, stride, random_.below(stride)};
  }

  /// Whether the crew needs an update.
  [[gnu::noinline]] bool look(const Edge& edge) {
    const KeepErrno keep_errno;
    lookout_.note_look(edge.ticks);
    return crew_.may_be_outdated();
  }

  [[gnu::noinline]] void read(const Edge& edge, const Choice& ended, bool all) {
    const KeepErrno keep_errno;
    const Ticks start = clock_.now();
    std::size_t readings = 0;
    for (std::size_t place = 0; place < crew_.members.size(); ++place) {
      if (!all && !ended.has(place) && !running_.has(place)) continue;
      ++readings;
      Member& member = crew_.members[place];
      member.meter->read(lap_, 0);
      const Activity activity = member.watch ? member.watch->take(crew_.runtime()) : Activity{};
      if (crew_.was_in_own_scope(member)) continue;
      const auto weight = static_cast<double>(ended.has(place) ? ended.weight * ended.stride : 0);
      books_.book_worker(edge.from, lap_, activity, weight);
    }
    if (all) last_whole_reading_ = edge.ticks;
    if (readings > 0)
      note_cost(static_cast<double>(clock_.now() - start) / static_cast<double>(readings));
  }

  /// A reading that was held up raises the estimate only a little.
  void note_cost(double ticks_per_member) {
    if (reads_every_call_) return;
    read_ticks_ =
        read_ticks_ > 0 ? std::min(ticks_per_member, 1.1 * read_ticks_) : ticks_per_member;
    const std::size_t size = crew_.members.size();
    whole_pace_ = Pace{read_ticks_ * static_cast<double>(size)};
    part_pace_ = Pace{read_ticks_ * static_cast<double>(std::min(size, most_in_short_stretch))};
  }

  /// New workers get counters only now. What they have done so far goes to the stretch that has
  /// ended, if it is known that they were born in it.
  void update_crew(const Edge& edge, bool are_newborn) {
    const KeepErrno keep_errno;
    const InsideAkin inside;
    const bool was_empty = crew_.members.empty();
    const Ticks start = clock_.now();
    const Lap& newcomers = crew_.update();
    if (!was_empty || crew_.members.empty())
      lookout_.note_cost(std::max(start, clock_.now()) - start);
    if (crew_.members.empty()) return;
    if (own_watch_ == nullptr) own_watch_ = instruments_.open_watch_on(this_thread_id());
    if (was_empty && ledger_of(edge.to) != nullptr) running_ = {1};
    if (are_newborn && newcomers.front().seconds > 0) books_.book(edge.from, newcomers, {}, 1);
  }

  Instruments& instruments_;
  Crew crew_;
  Books& books_;
  const Clock& clock_;
  Lap lap_;
  bool reads_every_call_;
  std::unique_ptr<Watch> own_watch_;

  Lookout lookout_;
  Ticks last_edge_ = 0;
  Ticks last_whole_reading_ = 0;
  double read_ticks_ = 0;
  Pace whole_pace_;
  Pace part_pace_;
  Choice running_;
  Pickers pickers_;
  Random random_;
};

}  // namespace akin::detail::counting
