#pragma once

#include <sys/types.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <memory>
#include <optional>
#include <utility>

#include <akin/backends/sampler/marks.hpp>
#include <akin/backends/sampler/rate/first_calls.hpp>
#include <akin/backends/sampler/ring.hpp>
#include <akin/collect/backend.hpp>
#include <akin/collect/bypass.hpp>
#include <akin/collect/stopwatch.hpp>
#include <akin/collect/threads.hpp>
#include <akin/model/arithmetic.hpp>

namespace akin::detail::sampler {

/// The samples of one thread, and whose they are. Streams form a list that only grows, and serve
/// one thread after another, so that scopes and signal handlers can walk the list without a lock.
struct Stream {
  static inline std::atomic<Stream*> first{nullptr};

  Stream() { bypass.watched = ring.head_word(); }

  /// Called on the stream's own thread.
  void on_edge(const Edge& edge) noexcept {
    own_marks.settle(ring, ledger_of(edge.from));
    if (leads.load(std::memory_order_relaxed)) hand_over_team(edge);
    bypass.running.store(ledger_of(edge.to), std::memory_order_release);
  }

  /// From now on each edge matters, since the workers' rings fill unwatched.
  void lead() noexcept {
    leads = true;
    bypass.close();
  }

  /// Calls `use(ledger, sample, previous)` for each new sample that some kernel owns, and which
  /// says whether the sample shows work. `previous` is the sample before it, if that showed work
  /// too and neither a scope's edge nor dropped samples lay between them.
  template <class Use>
  void drain(Use use) {
    const std::uint64_t head = ring.head();
    const Stream* led_by = leader.load();
    Ledger* own_now = bypass.running.load();
    Ledger* team_now = led_by != nullptr ? led_by->team_kernel() : nullptr;
    const bool has_gaps = ring.has_overflowed();
    const double ran = note_cpu_time();
    const double samples = has_gaps ? static_cast<double>(ring.samples_up_to(head)) : 0;
    dropped_seconds = std::max(ratio_or_zero(ran, samples) - period.count(), 0.0);
    ring.read_up_to(head, [&](std::uint64_t position, const Sample& sample) {
      Ledger* own = own_marks.owner_of(position, own_now, ring);
      Ledger* team = team_marks.owner_of(position, team_now, ring);
      const std::size_t edges = own_marks.edges_passed() + team_marks.edges_passed();
      if (std::exchange(edges_at_previous_, edges) != edges || has_gaps) previous.reset();
      Ledger* owner = own != nullptr ? own : team;
      const bool shows_work =
          owner != nullptr && use(*owner, sample, previous ? &*previous : nullptr);
      previous = shows_work ? std::optional{sample} : std::nullopt;
    });
  }

  // These two are about the sample that is being drained.
  [[nodiscard]] bool is_newest_sample() const { return ring.unread_samples() == 1; }
  [[nodiscard]] bool is_still_in_its_call() const {
    return !own_marks.has_edges_ahead() && !team_marks.has_edges_ahead();
  }

  /// Returns how long the thread has run since the last call.
  double note_cpu_time() {
    const double now = cpu_seconds(cpu_clock_of(thread));
    return now - std::exchange(cpu_time_, now);
  }

  /// With many workers, this is most of a scope's cost. It is a function of its own, so that the
  /// samples in it can be told from the kernel's.
  [[gnu::noinline]] static void settle_workers(const Stream* led_by, Ledger* kernel) noexcept {
    for (Stream* other = first.load(); other != nullptr; other = other->next) {
      if (other->leader.load() == led_by) other->team_marks.settle(other->ring, kernel);
    }
  }

  /// Makes the stream spare.
  void vacate() noexcept {
    thread = 0;
    ring.read_up_to(ring.head(), [](std::uint64_t, const Sample&) {});
    own_marks.clear();
    team_marks.clear();
    bypass.watched = ring.head_word();
    bypass.running = nullptr;
    leader = nullptr;
    leads = has_led_ = has_scopes = seen_in_runtime = is_young = is_hurried = false;
    stack = {};
    previous.reset();
    worker_argument.reset();
  }

  Ring ring;
  Stream* next = nullptr;
  std::atomic<pid_t> thread{0};          // zero while the stream is spare
  std::atomic<Stream*> leader{nullptr};  // of an OpenMP worker
  std::atomic<bool> leads{false};
  Bypass bypass;
  FirstCalls first_calls;
  std::atomic<std::uint64_t> settled_for_team{0};
  Marks own_marks{bypass.seen};
  Marks team_marks{settled_for_team};

  // The rest changes under the engine's lock.
  bool has_scopes = false;
  bool seen_in_runtime = false;
  bool is_young = false;  // its thread has yet to live through a round of draining
  bool is_hurried = false;
  std::chrono::duration<double> period{};  // the CPU time that a sample stands for
  double weight = 1;                       // how many samples at the usual rate one stands for
  double dropped_seconds = 0;  // each sample's part of the time for which the ring had no room
  Span stack;
  std::optional<Sample> previous;
  std::optional<Address> worker_argument;  // what an OpenMP worker was started with
  std::optional<timer_t> timer;
  std::unique_ptr<char[]> signal_stack;  // NOLINT(*-avoid-c-arrays): left untouched until used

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
};

}  // namespace akin::detail::sampler
