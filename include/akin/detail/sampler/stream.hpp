// The samples of one thread, and the state that says which kernel each of them belongs to.
//
// An edge is the beginning or the end of a scope. A leader is a thread that starts OpenMP regions,
// and its team's other threads are its workers. attribution/helper_matcher.hpp defines helpers,
// clients and thread groups.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/collect/backend.hpp>
#include <akin/detail/collect/openmp/queries.hpp>
#include <akin/detail/collect/probe_bypass.hpp>
#include <akin/detail/sampler/attribution/helper_evidence.hpp>
#include <akin/detail/sampler/attribution/kernel_markers.hpp>
#include <akin/detail/sampler/estimates/first_calls.hpp>
#include <akin/detail/sampler/sampled_thread.hpp>
#include <akin/detail/sampler/sources/ring.hpp>
#include <akin/detail/sampler/walk/code_copies.hpp>
#include <akin/detail/sampler/x86_64/timer_signal.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail::sampler {

class Source;

/// The kernels that were running when a sample was taken. Each is null outside all scopes.
struct RunningKernels {
  Ledger* own;     // on the sampled thread
  Ledger* team;    // on its OpenMP leader, outside parallel regions
  Ledger* client;  // on the thread that it may be helping
};

/// Whether the kernel's scope was opened inside an OpenMP parallel region.
inline bool is_inside_region(const Ledger* kernel) {
  return kernel != nullptr && kernel->team != kernel;
}

/// Streams form a list that only grows, and a stream is reused after its thread has ended. So
/// scopes and signal handlers can traverse the list without a lock.
struct Stream final : SampledThread {
  static inline std::atomic<Stream*> first{nullptr};

  Stream() { bypass.watched = ring.head_word(); }

  /// Records which kernel the samples so far belong to. Called on the stream's own thread.
  void on_edge(const Edge& edge) noexcept {
    if (copies.are_wanted && ring.head() != own_markers.marked_up_to())
      copies.take(ring, own_markers.marked_up_to());
    own_markers.mark(ring, ledger_of(edge.from));
    Stream* root = is_client.load(std::memory_order_relaxed) ? group_root.load() : nullptr;
    if (root != nullptr) {
      Ledger* until_now = root->running_for_group_.exchange(ledger_of(edge.to));
      mark_helpers(root, until_now);
    }
    if (leads.load(std::memory_order_relaxed)) hand_over_team(edge);
    bypass.running.store(ledger_of(edge.to), std::memory_order_release);
  }

  /// Makes this thread an OpenMP leader. From now on no edge may bypass `on_edge`, since the bypass
  /// watches only this thread's ring and not those of its workers.
  void lead() noexcept {
    leads = true;
    bypass.close();
  }

  /// Sets whether other threads may be working for this one's scopes. While they may, no edge
  /// bypasses `on_edge`, as for a leader.
  void set_client(bool has_helpers) noexcept {
    if (is_client.exchange(has_helpers) == has_helpers) return;
    bypass.watched = has_helpers || leads ? &ProbeBypass::never_seen : ring.head_word();
    Ledger* running = has_helpers ? bypass.running.load() : nullptr;
    if (group_root == this || running != nullptr) group_root.load()->running_for_group_ = running;
  }

  [[nodiscard]] bool is_in_team() const { return leads || leader != nullptr; }
  [[nodiscard]] bool spins_in_runtime() const { return samples_in_runtime >= 2; }

  /// Whether this is a worker of a nested team. libgomp starts such threads anew for each region.
  [[nodiscard]] bool is_nested_worker() const {
    return worker_argument && evidence.is_short_lived && !is_in_team();
  }

  /// Calls `use(running_kernels, position, sample, previous)` for each new sample. `use` returns
  /// whether the sample shows a kernel's work. `previous` is the preceding sample if that showed
  /// work too and no edge or dropped sample lies between the two; otherwise it is null.
  template <class Use>
  void drain(Use use) {
    const std::uint64_t head = ring.head();
    const RunningKernels now = running_kernels();
    const bool has_gaps = ring.has_overflowed();
    const double ran = note_cpu_time();
    const double samples = has_gaps ? static_cast<double>(ring.samples_up_to(head)) : 0;
    dropped_seconds = std::max(ratio_or_zero(ran, samples) - pace.period.count(), 0.0);
    ring.read_up_to(head, [&](std::uint64_t position, const Sample& sample) {
      const RunningKernels then{own_markers.owner_of(position, now.own, ring),
                                team_markers.owner_of(position, now.team, ring),
                                client_markers.owner_of(position, now.client, ring)};
      const std::size_t edges =
          own_markers.edges_passed() + team_markers.edges_passed() + client_markers.edges_passed();
      if (std::exchange(edges_at_previous_, edges) != edges || has_gaps) recent.clear();
      pace.note_sample();
      if (use(then, position, sample, recent.latest())) {
        recent.add(sample);
      } else {
        recent.clear();
      }
    });
  }

  [[nodiscard]] RunningKernels running_kernels() const noexcept {
    const Stream* led_by = leader.load();
    const Stream* root = helps ? group_root.load() : nullptr;
    return {bypass.running.load(), led_by != nullptr ? led_by->team_kernel() : nullptr,
            root != nullptr ? root->running_for_group_.load() : nullptr};
  }

  FirstCalls* watched_first_calls() override { return &first_calls; }

  // These two queries are about the sample that `drain` is passing to its callback.
  [[nodiscard]] std::size_t unread_samples() const override { return ring.unread_samples(); }
  [[nodiscard]] bool is_still_in_its_call() const override {
    return !own_markers.has_edges_ahead() && !team_markers.has_edges_ahead() &&
           !client_markers.has_edges_ahead();
  }

  /// Reads the thread's CPU time, and returns its increase since the last reading.
  double note_cpu_time() {
    // The clock of a thread that has ended reads as zero.
    const double now = std::max(cpu_seconds(cpu_clock_of(thread)), cpu_time_);
    return now - std::exchange(cpu_time_, now);
  }

  /// Assigns the samples so far of a leader's workers to `kernel`. With many workers this is most
  /// of a scope's cost. It is not inlined, so that `ScopeCode` can tell its samples from the
  /// kernel's.
  [[gnu::noinline]] static void mark_workers(const Stream* led_by, Ledger* kernel) noexcept {
    for (Stream* other = first.load(); other != nullptr; other = other->next) {
      if (other->leader.load() == led_by) other->team_markers.mark(other->ring, kernel);
    }
  }

  /// Does the same for the helpers in the thread group of `root`.
  [[gnu::noinline]] static void mark_helpers(const Stream* root, Ledger* kernel) noexcept {
    for (Stream* other = first.load(); other != nullptr; other = other->next) {
      if (other->helps.load(std::memory_order_relaxed) && other->group_root.load() == root)
        other->client_markers.mark(other->ring, kernel);
    }
  }

  [[nodiscard]] double cpu_time() const { return cpu_time_; }

  void clear_markers() noexcept {
    for (KernelMarkers* markers : {&own_markers, &team_markers, &client_markers}) markers->clear();
  }

  /// Resets the stream for reuse by another thread.
  void reset() noexcept {
    thread = 0;
    ring.read_up_to(ring.head(), [](std::uint64_t, const Sample&) {});
    clear_markers();
    bypass.watched = ring.head_word();
    bypass.running = nullptr;
    leader = group_root = nullptr;
    running_for_group_ = nullptr;
    samples_in_runtime = 0;
    leads = has_led_ = has_scopes = seen_in_runtime = is_new = samples_early = false;
    helps = is_client = copies.are_wanted = is_refused = false;
    source = nullptr;
    evidence = {};
    pace = {};
    stack = {};
    cpu_time_ = 0;
    recent.clear();
    worker_argument.reset();
    works_for_akin_since.reset();
  }

  Ring ring;
  Stream* next = nullptr;
  std::atomic<pid_t> thread{0};          // zero while the stream is unused
  std::atomic<Stream*> leader{nullptr};  // set if the thread is an OpenMP worker
  /// The root of this thread's group, as chosen by `HelperMatcher`.
  std::atomic<Stream*> group_root{nullptr};
  std::atomic<bool> leads{false};
  std::atomic<bool> is_client{false};
  std::atomic<bool> helps{false};  // whether it may be working for another thread's scopes
  ProbeBypass bypass;
  CodeCopies copies;
  FirstCalls first_calls;
  std::atomic<std::uint64_t> marked_for_team{0};
  KernelMarkers own_markers{bypass.seen};
  KernelMarkers team_markers{marked_for_team};
  std::atomic<std::uint64_t> marked_for_client{0};
  KernelMarkers client_markers{marked_for_client};

  // The members below change only under the engine's lock.
  bool has_scopes = false;
  bool seen_in_runtime = false;
  unsigned samples_in_runtime = 0;  // consecutive samples in OpenMP's runtime, up to the latest
  bool is_new = false;              // whether the thread has yet to live through a round
  /// Whether the thread may end soon, and so has a shortened period until its first round.
  bool samples_early = false;
  /// Whether no source could sample the thread.
  bool is_refused = false;
  Source* source = nullptr;  // null unless the thread is being sampled
  /// The ring position from which samples show akin's analysis or naming, while that goes on.
  std::optional<std::uint64_t> works_for_akin_since;
  HelperEvidence evidence;
  /// The CPU time for which the ring had no room, divided among the samples being drained.
  double dropped_seconds = 0;
  Span stack;
  /// The argument of the thread's start routine, if it is an OpenMP worker.
  std::optional<Address> worker_argument;
  std::optional<int> timer;
  SignalTarget signal_target;

 private:
  /// Returns the kernel that this thread's workers run: its innermost scope outside parallel
  /// regions.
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
    mark_workers(this, team);
    running_for_team_.store(ledger_of(edge.to), std::memory_order_release);
  }

  std::size_t edges_at_previous_ = 0;
  double cpu_time_ = 0;
  std::atomic<bool> has_led_{false};  // whether `running_for_team_` has been set at an edge
  std::atomic<Ledger*> running_for_team_{nullptr};
  /// In a group's root: the kernel that began at the latest edge of any client in the group.
  std::atomic<Ledger*> running_for_group_{nullptr};
};

}  // namespace akin::detail::sampler
