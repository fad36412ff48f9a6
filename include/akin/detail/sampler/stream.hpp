#pragma once

#include <sys/types.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/collect/backend.hpp>
#include <akin/detail/collect/bypass.hpp>
#include <akin/detail/collect/openmp/queries.hpp>
#include <akin/detail/sampler/attribution/evidence.hpp>
#include <akin/detail/sampler/attribution/marks.hpp>
#include <akin/detail/sampler/estimates/first_calls.hpp>
#include <akin/detail/sampler/recent_samples.hpp>
#include <akin/detail/sampler/sources/ring.hpp>
#include <akin/detail/sampler/sources/stream_pace.hpp>
#include <akin/detail/sampler/walk/code_copies.hpp>
#include <akin/detail/sampler/x86_64/timer_signal.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail::sampler {

class Source;

/// What ran when a sample was taken. Each is null outside all scopes.
struct Surroundings {
  Ledger* own;     // on the sample's thread
  Ledger* team;    // on its leader, outside parallel regions
  Ledger* patron;  // on the thread that it may be helping
};

inline bool is_inside_region(const Ledger* kernel) {
  return kernel != nullptr && kernel->team != kernel;
}

/// The samples of one thread, and whose they are. Streams form a list that only grows, and serve
/// one thread after another, so that scopes and signal handlers can walk the list without a lock.
struct Stream {
  static inline std::atomic<Stream*> first{nullptr};

  Stream() { bypass.watched = ring.head_word(); }

  /// Called on the stream's own thread.
  void on_edge(const Edge& edge) noexcept {
    if (copies.are_wanted && ring.head() != own_marks.settled())
      copies.take(ring, own_marks.settled());
    own_marks.settle(ring, ledger_of(edge.from));
    if (Stream* head = is_patron.load(std::memory_order_relaxed) ? circle.load() : nullptr)
      settle_helpers(head, head->running_for_circle_.exchange(ledger_of(edge.to)));
    if (leads.load(std::memory_order_relaxed)) hand_over_team(edge);
    bypass.running.store(ledger_of(edge.to), std::memory_order_release);
  }

  /// From now on each edge matters, since the workers' rings fill unwatched.
  void lead() noexcept {
    leads = true;
    bypass.close();
  }

  /// The same, for as long as other threads may be working for this one's scopes.
  void set_patron(bool has_helpers) noexcept {
    if (is_patron.exchange(has_helpers) == has_helpers) return;
    bypass.watched = has_helpers || leads ? &Bypass::never_seen : ring.head_word();
    Ledger* running = has_helpers ? bypass.running.load() : nullptr;
    if (circle == this || running != nullptr) circle.load()->running_for_circle_ = running;
  }

  [[nodiscard]] bool is_in_team() const { return leads || leader != nullptr; }
  [[nodiscard]] bool spins_in_runtime() const { return samples_in_runtime >= 2; }

  /// libgomp starts a nested team's threads anew for each region.
  [[nodiscard]] bool is_nested_worker() const {
    return worker_argument && evidence.is_of_series && !is_in_team();
  }

  /// Calls `use(surroundings, position, sample, previous)` for each new sample, which says whether
  /// the sample shows a kernel's work. `previous` is the sample before it, if that showed work too
  /// and neither a scope's edge nor dropped samples lay between them.
  template <class Use>
  void drain(Use use) {
    const std::uint64_t head = ring.head();
    const Surroundings now = surroundings();
    const bool has_gaps = ring.has_overflowed();
    const double ran = note_cpu_time();
    const double samples = has_gaps ? static_cast<double>(ring.samples_up_to(head)) : 0;
    dropped_seconds = std::max(ratio_or_zero(ran, samples) - pace.period.count(), 0.0);
    ring.read_up_to(head, [&](std::uint64_t position, const Sample& sample) {
      const Surroundings then{own_marks.owner_of(position, now.own, ring),
                              team_marks.owner_of(position, now.team, ring),
                              patron_marks.owner_of(position, now.patron, ring)};
      const std::size_t edges =
          own_marks.edges_passed() + team_marks.edges_passed() + patron_marks.edges_passed();
      if (std::exchange(edges_at_previous_, edges) != edges || has_gaps) recent.clear();
      pace.note_sample();
      if (use(then, position, sample, recent.latest())) {
        recent.add(sample);
      } else {
        recent.clear();
      }
    });
  }

  [[nodiscard]] Surroundings surroundings() const noexcept {
    const Stream* led_by = leader.load();
    const Stream* head = helps ? circle.load() : nullptr;
    return {bypass.running.load(), led_by != nullptr ? led_by->team_kernel() : nullptr,
            head != nullptr ? head->running_for_circle_.load() : nullptr};
  }

  // These two are about the sample that is being drained.
  [[nodiscard]] bool is_newest_sample() const { return ring.unread_samples() == 1; }
  [[nodiscard]] bool is_still_in_its_call() const {
    return !own_marks.has_edges_ahead() && !team_marks.has_edges_ahead() &&
           !patron_marks.has_edges_ahead();
  }

  /// Returns how long the thread has run since the last call.
  double note_cpu_time() {
    // The clock of a thread that has ended reads as zero.
    const double now = std::max(cpu_seconds(cpu_clock_of(thread)), cpu_time_);
    return now - std::exchange(cpu_time_, now);
  }

  /// With many workers, this is most of a scope's cost. It is a function of its own, so that the
  /// samples in it can be told from the kernel's.
  [[gnu::noinline]] static void settle_workers(const Stream* led_by, Ledger* kernel) noexcept {
    for (Stream* other = first.load(); other != nullptr; other = other->next) {
      if (other->leader.load() == led_by) other->team_marks.settle(other->ring, kernel);
    }
  }

  [[gnu::noinline]] static void settle_helpers(const Stream* head, Ledger* kernel) noexcept {
    for (Stream* other = first.load(); other != nullptr; other = other->next) {
      if (other->helps.load(std::memory_order_relaxed) && other->circle.load() == head)
        other->patron_marks.settle(other->ring, kernel);
    }
  }

  [[nodiscard]] double cpu_time() const { return cpu_time_; }

  void clear_marks() noexcept {
    for (Marks* marks : {&own_marks, &team_marks, &patron_marks}) marks->clear();
  }

  /// Makes the stream spare.
  void vacate() noexcept {
    thread = 0;
    ring.read_up_to(ring.head(), [](std::uint64_t, const Sample&) {});
    clear_marks();
    bypass.watched = ring.head_word();
    bypass.running = nullptr;
    leader = circle = nullptr;
    running_for_circle_ = nullptr;
    samples_in_runtime = 0;
    leads = has_led_ = has_scopes = seen_in_runtime = is_young = is_hurried = false;
    helps = is_patron = copies.are_wanted = is_refused = false;
    source = nullptr;
    evidence = {};
    pace = {};
    stack = {};
    cpu_time_ = 0;
    recent.clear();
    worker_argument.reset();
  }

  Ring ring;
  Stream* next = nullptr;
  std::atomic<pid_t> thread{0};          // zero while the stream is spare
  std::atomic<Stream*> leader{nullptr};  // of an OpenMP worker
  std::atomic<Stream*> circle{nullptr};  // its head, as `Patronage` has chosen it
  std::atomic<bool> leads{false};
  std::atomic<bool> is_patron{false};
  std::atomic<bool> helps{false};  // it may be working for a patron's scopes
  Bypass bypass;
  CodeCopies copies;
  FirstCalls first_calls;
  std::atomic<std::uint64_t> settled_for_team{0};
  Marks own_marks{bypass.seen};
  Marks team_marks{settled_for_team};
  std::atomic<std::uint64_t> settled_for_patron{0};
  Marks patron_marks{settled_for_patron};

  // The rest changes under the engine's lock.
  bool has_scopes = false;
  bool seen_in_runtime = false;
  unsigned samples_in_runtime = 0;  // in a row, up to the latest
  bool is_young = false;            // its thread has yet to live through a round of draining
  bool is_hurried = false;
  bool is_refused = false;
  Source* source = nullptr;  // that it is armed with
  StreamPace pace;
  Evidence evidence;
  double dropped_seconds = 0;  // each sample's part of the time for which the ring had no room
  Span stack;
  RecentSamples recent;  // that showed work, with no scope's edge or dropped samples since
  std::optional<Address> worker_argument;  // what an OpenMP worker was started with
  std::optional<int> timer;
  SignalTarget signal_target;

 private:
  /// The kernel that this thread's workers run: its innermost scope outside parallel regions.
  [[nodiscard]] Ledger* team_kernel() const noexcept {
    Ledger* own = bypass.running.load();
    return has_led_ ? running_for_team_.load() : Ledger::team_of(own);
  }

  void hand_over_team(const Edge& edge) noexcept {
    if (!has_led_) {
      running_for_team_ = Ledger::team_of(ledger_of(edge.from));
      has_led_ = true;
    }
    Ledger* team = running_for_team_.load(std::memory_order_relaxed);
    if (in_parallel_region()) return;
    settle_workers(this, team);
    running_for_team_.store(ledger_of(edge.to), std::memory_order_release);
  }

  std::size_t edges_at_previous_ = 0;
  double cpu_time_ = 0;
  std::atomic<bool> has_led_{false};  // through an edge
  std::atomic<Ledger*> running_for_team_{nullptr};
  std::atomic<Ledger*> running_for_circle_{nullptr};  // since the latest edge of any of its patrons
};

}  // namespace akin::detail::sampler
