// The OpenMP workers of one thread, each with its counters.
#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <akin/detail/collect/openmp/worker_finder.hpp>
#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/counters/waiting.hpp>
#include <akin/detail/system/keep_errno.hpp>

namespace akin::detail::counting {

/// Opens a back end's counters and samplers on other threads. Each function returns null if it
/// can't.
class MeterFactory {
 public:
  virtual ~MeterFactory() = default;
  virtual std::unique_ptr<Meter> open_meter_on(pid_t thread) = 0;
  virtual std::unique_ptr<WaitSampler> open_wait_sampler_on(pid_t thread) = 0;

  /// Opens a meter for the threads that the calling one has yet to start. It may fill only some of
  /// a delta's groups.
  virtual std::unique_ptr<Meter> open_new_thread_meter() { return nullptr; }
};

/// What a worker that has scopes of its own shares with its leader.
struct WorkerScopes {
  void note_crossing(bool is_inside) noexcept {
    const std::uint64_t even = (crossings.load(std::memory_order_relaxed) | 1U) + 1;
    crossings.store(is_inside ? even + 1 : even, std::memory_order_relaxed);
  }

  std::unique_ptr<Meter> meter;  // a second reader of its events, for the leader
  /// It grows whenever an outermost scope begins or ends, and is odd while one is open.
  std::atomic<std::uint64_t> crossings{0};
};

/// Where workers publish their `WorkerScopes`. All worker sets of a process share it.
class WorkerDirectory {
 public:
  void post(pid_t worker, const std::shared_ptr<WorkerScopes>& scopes) {
    const std::lock_guard<std::mutex> guard{lock_};
    for (auto entry = posted_.begin(); entry != posted_.end();) {
      entry = entry->second.expired() ? posted_.erase(entry) : std::next(entry);
    }
    posted_[worker] = scopes;
    ++posts;
  }

  std::shared_ptr<WorkerScopes> take(pid_t worker) {
    const std::lock_guard<std::mutex> guard{lock_};
    const auto entry = posted_.extract(worker);
    return entry.empty() ? nullptr : entry.mapped().lock();
  }

  bool has(pid_t worker) {
    const std::lock_guard<std::mutex> guard{lock_};
    return posted_.count(worker) != 0;
  }

  std::atomic<std::uint64_t> posts{0};
  std::atomic<std::size_t> meters{0};  ///< How many meters the worker sets have opened.
  /// The set that gets all workers under LLVM's runtime, which doesn't tell a worker's leader. It
  /// is the first set to find one.
  std::atomic<const void*> sole_set{nullptr};

 private:
  std::mutex lock_;
  std::map<pid_t, std::weak_ptr<WorkerScopes>> posted_;
};

/// One worker, with the means to count it.
struct CountedWorker {
  pid_t thread = 0;
  std::unique_ptr<Meter> meter;
  std::unique_ptr<WaitSampler> wait_sampler;
  bool has_own_meter = false;
  std::shared_ptr<WorkerScopes> scopes;
  std::uint64_t crossings_before = 0;
};

/// It is constructed and used on the leader's thread.
class WorkerSet {
 public:
  WorkerSet(MeterFactory& factory, WorkerDirectory& directory, const Layout& layout)
      : factory_{factory}, directory_{directory}, delta_{empty_delta(layout)} {}

  ~WorkerSet() {
    for (CountedWorker& member : members) close_own_meter(member);
    const void* self = this;
    directory_.sole_set.compare_exchange_strong(self, nullptr);
  }

  WorkerSet(const WorkerSet&) = delete;
  WorkerSet& operator=(const WorkerSet&) = delete;

  [[nodiscard]] const OpenMpRuntime& runtime() const { return worker_finder_.runtime(); }

  [[nodiscard]] bool may_be_outdated() {
    // A team that has shrunk and grown again has as many threads as before, but its newest worker
    // has ended.
    const bool has_lost_one =
        !members.empty() && cpu_seconds(cpu_clock_of(members.back().thread)) == 0;
    if (worker_finder_.may_be_outdated() || has_lost_one || has_new_posts()) return true;
    if (new_threads_ != nullptr) new_threads_->read(delta_, 0);  // its next delta starts here
    return false;
  }

  /// Switches to the events of workers that have opened their own, so that they need no second set.
  [[gnu::always_inline]] void adopt_new_scopes() {
    if (has_new_posts()) adopt_all_scopes();
  }

  /// Whether the worker was in a scope of its own since the last call. That scope has then counted
  /// the work itself.
  bool was_in_own_scope(CountedWorker& member) {
    if (member.scopes == nullptr) return has_new_posts() && directory_.has(member.thread);
    const std::uint64_t crossings = member.scopes->crossings;
    const bool has_crossed = std::exchange(member.crossings_before, crossings) != crossings;
    const bool is_inside = crossings % 2 == 1;
    return has_crossed || is_inside;
  }

  /// Adds new workers and drops those that have ended. Returns what the new ones have done so far.
  /// Where nothing has counted that, it is their CPU time, marked as time that was not counted.
  const CounterDelta& update() {
    std::vector<Worker> workers = worker_finder_.take();
    const auto is_foreign = [&](const Worker& worker) { return !leads(worker); };
    workers.erase(std::remove_if(workers.begin(), workers.end(), is_foreign), workers.end());
    drop_ended();
    adopt_all_scopes();

    // If there are too few descriptors for all, the workers that get some are spread evenly.
    const std::size_t most = most_meters();
    const std::size_t room = most - std::min<std::size_t>(most, directory_.meters);
    double seconds = 0;
    bool has_own_scopes = false;
    for (std::size_t i = 0; i < workers.size(); ++i) {
      const bool has_room = (i + 1) * room / workers.size() > i * room / workers.size();
      const CountedWorker& member = add_member(workers[i].thread, has_room);
      has_own_scopes = has_own_scopes || member.scopes != nullptr;
      if (member.scopes == nullptr) seconds += cpu_seconds(cpu_clock_of(member.thread));
    }
    for (CountedWorker& member : members) was_in_own_scope(member);  // new deltas begin here
    CounterDelta discarded = delta_;
    for (GroupDelta& group : delta_) {
      group.seconds = seconds;
      group.counted_seconds = 0;
    }
    if (new_threads_ != nullptr)
      new_threads_->read(seconds > 0 && !has_own_scopes ? delta_ : discarded, 0);
    if (!members.empty()) new_threads_.reset();
    if (members.empty() && !std::exchange(has_tried_new_threads_, true))
      new_threads_ = factory_.open_new_thread_meter();
    return delta_;
  }

  std::vector<CountedWorker> members;

 private:
  [[nodiscard]] bool has_new_posts() const { return directory_.posts != posts_seen_; }

  /// The most meters that may be open. Each takes a descriptor for each group, and all worker sets
  /// together may use a quarter of the process's limit.
  [[nodiscard]] std::size_t most_meters() const {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    constexpr rlim_t plenty = 16384;
    return std::min(limit.rlim_cur, plenty) / 4 / delta_.size();
  }

  bool leads(const Worker& worker) {
    if (runtime().argument_names_leader()) return stack_.holds(worker.argument);
    const void* owner = nullptr;
    return directory_.sole_set.compare_exchange_strong(owner, this) || owner == this;
  }

  CountedWorker& add_member(pid_t thread, bool has_room) {
    CountedWorker& member = members.emplace_back();
    member.thread = thread;
    member.wait_sampler = factory_.open_wait_sampler_on(thread);
    adopt_scopes(member);
    if (member.meter == nullptr && has_room) {
      member.meter = factory_.open_meter_on(thread);
      member.has_own_meter = member.meter != nullptr;
      if (member.has_own_meter) ++directory_.meters;
    }
    if (member.meter == nullptr)
      member.meter = std::make_unique<TimeOnlyMeter>(cpu_clock_of(thread));
    member.meter->read(delta_, 0);
    return member;
  }

  [[gnu::noinline]] void adopt_all_scopes() {
    const KeepErrno keep_errno;
    const InsideAkin inside;
    posts_seen_ = directory_.posts;
    for (CountedWorker& member : members) adopt_scopes(member);
  }

  void adopt_scopes(CountedWorker& member) {
    std::shared_ptr<WorkerScopes> scopes = directory_.take(member.thread);
    if (scopes == nullptr) return;
    member.scopes = std::move(scopes);
    if (member.scopes->meter == nullptr) return;
    close_own_meter(member);
    member.meter = std::move(member.scopes->meter);
    member.meter->read(delta_, 0);
  }

  void close_own_meter(CountedWorker& member) {
    if (!std::exchange(member.has_own_meter, false)) return;
    member.meter.reset();
    --directory_.meters;
  }

  void drop_ended() {
    const auto has_ended = [&](const CountedWorker& member) {
      return worker_finder_.has_ended(member.thread);
    };
    for (CountedWorker& member : members) {
      if (has_ended(member)) close_own_meter(member);
    }
    members.erase(std::remove_if(members.begin(), members.end(), has_ended), members.end());
  }

  MeterFactory& factory_;
  WorkerDirectory& directory_;
  CounterDelta delta_;
  Span stack_ = this_thread_stack();
  WorkerFinder worker_finder_;
  std::unique_ptr<Meter> new_threads_;  // open until the first workers have started
  bool has_tried_new_threads_ = false;
  std::uint64_t posts_seen_ = 0;
};

}  // namespace akin::detail::counting
