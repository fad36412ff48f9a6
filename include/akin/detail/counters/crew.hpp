// The OpenMP workers of one thread, each with the means to count it.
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

#include <akin/detail/collect/openmp/census.hpp>
#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/counters/waiting.hpp>
#include <akin/detail/system/keep_errno.hpp>

namespace akin::detail::counting {

/// What a back end can open on another thread. Each gives null if it can't.
class Instruments {
 public:
  virtual ~Instruments() = default;
  virtual std::unique_ptr<Meter> open_meter_on(pid_t thread) = 0;
  virtual std::unique_ptr<Watch> open_watch_on(pid_t thread) = 0;

  /// For the threads that the calling one has yet to start. It may fill only some of a lap's
  /// groups.
  virtual std::unique_ptr<Meter> open_nursery() { return nullptr; }
};

/// What a worker that has scopes of its own shows to its leader.
struct OwnScopes {
  void note_crossing(bool is_inside) noexcept {
    const std::uint64_t even = (crossings.load(std::memory_order_relaxed) | 1U) + 1;
    crossings.store(is_inside ? even + 1 : even, std::memory_order_relaxed);
  }

  std::unique_ptr<Meter> meter;  // for the leader to take
  /// It grows whenever an outermost scope begins or ends, and is odd inside one.
  std::atomic<std::uint64_t> crossings{0};
};

/// What the crews of a process share.
class Directory {
 public:
  void post(pid_t worker, const std::shared_ptr<OwnScopes>& scopes) {
    const std::lock_guard<std::mutex> guard{lock_};
    for (auto entry = posted_.begin(); entry != posted_.end();) {
      entry = entry->second.expired() ? posted_.erase(entry) : std::next(entry);
    }
    posted_[worker] = scopes;
    ++posts;
  }

  std::shared_ptr<OwnScopes> take(pid_t worker) {
    const std::lock_guard<std::mutex> guard{lock_};
    const auto entry = posted_.extract(worker);
    return entry.empty() ? nullptr : entry.mapped().lock();
  }

  bool has(pid_t worker) {
    const std::lock_guard<std::mutex> guard{lock_};
    return posted_.count(worker) != 0;
  }

  std::atomic<std::uint64_t> posts{0};
  std::atomic<std::size_t> meters{0};  ///< that crews have opened
  /// LLVM's runtime doesn't say whose a worker is, so there all go to the first that finds one.
  std::atomic<const void*> sole_crew{nullptr};

 private:
  std::mutex lock_;
  std::map<pid_t, std::weak_ptr<OwnScopes>> posted_;
};

struct Member {
  pid_t thread = 0;
  std::unique_ptr<Meter> meter;
  std::unique_ptr<Watch> watch;
  bool has_own_meter = false;
  std::shared_ptr<OwnScopes> scopes;
  std::uint64_t crossings_before = 0;
};

/// It is made and used on the leader's thread.
class Crew {
 public:
  Crew(Instruments& instruments, Directory& directory, const Layout& layout)
      : instruments_{instruments}, directory_{directory}, lap_{empty_lap(layout)} {}

  ~Crew() {
    for (Member& member : members) close_own_meter(member);
    const void* self = this;
    directory_.sole_crew.compare_exchange_strong(self, nullptr);
  }

  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  [[nodiscard]] const OpenMpRuntime& runtime() const { return census_.runtime(); }

  [[nodiscard]] bool may_be_outdated() {
    // A team that has shrunk and grown again has as many threads as before, but not its youngest.
    const bool has_lost_one =
        !members.empty() && cpu_seconds(cpu_clock_of(members.back().thread)) == 0;
    if (census_.may_be_outdated() || has_lost_one || has_new_posts()) return true;
    if (nursery_ != nullptr) nursery_->read(lap_, 0);  // so that its next lap starts here
    return false;
  }

  /// Workers that have begun to count for themselves share their events, and need no second set.
  [[gnu::always_inline]] void adopt_new_scopes() {
    if (has_new_posts()) adopt_all_scopes();
  }

  /// Whether some of its lap belongs to scopes of its own, which count it themselves.
  bool was_in_own_scope(Member& member) {
    if (member.scopes == nullptr) return has_new_posts() && directory_.has(member.thread);
    const std::uint64_t crossings = member.scopes->crossings;
    return std::exchange(member.crossings_before, crossings) != crossings || crossings % 2 == 1;
  }

  /// Returns what the new members have done so far. Where nothing has counted that, it is their CPU
  /// time, as time that was missed.
  const Lap& update() {
    std::vector<Worker> workers = census_.take();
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
      const Member& member = enlist(workers[i].thread, has_room);
      has_own_scopes = has_own_scopes || member.scopes != nullptr;
      if (member.scopes == nullptr) seconds += cpu_seconds(cpu_clock_of(member.thread));
    }
    for (Member& member : members) was_in_own_scope(member);  // since new laps begin here
    Lap discarded = lap_;
    for (GroupLap& group : lap_) {
      group.seconds = seconds;
      group.counted_seconds = 0;
    }
    if (nursery_ != nullptr) nursery_->read(seconds > 0 && !has_own_scopes ? lap_ : discarded, 0);
    if (!members.empty()) nursery_.reset();
    if (members.empty() && !std::exchange(has_tried_nursery_, true))
      nursery_ = instruments_.open_nursery();
    return lap_;
  }

  std::vector<Member> members;

 private:
  [[nodiscard]] bool has_new_posts() const { return directory_.posts != posts_seen_; }

  /// A meter takes a descriptor for each group, and all crews together a quarter of the limit.
  [[nodiscard]] std::size_t most_meters() const {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    constexpr rlim_t plenty = 16384;
    return std::min(limit.rlim_cur, plenty) / 4 / lap_.size();
  }

  bool leads(const Worker& worker) {
    if (runtime().argument_names_leader()) return stack_.holds(worker.argument);
    const void* crew = nullptr;
    return directory_.sole_crew.compare_exchange_strong(crew, this) || crew == this;
  }

  Member& enlist(pid_t thread, bool has_room) {
    Member& member = members.emplace_back();
    member.thread = thread;
    member.watch = instruments_.open_watch_on(thread);
    adopt_scopes(member);
    if (member.meter == nullptr && has_room) {
      member.meter = instruments_.open_meter_on(thread);
      member.has_own_meter = member.meter != nullptr;
      if (member.has_own_meter) ++directory_.meters;
    }
    if (member.meter == nullptr) member.meter = std::make_unique<BlindMeter>(cpu_clock_of(thread));
    member.meter->read(lap_, 0);
    return member;
  }

  [[gnu::noinline]] void adopt_all_scopes() {
    const KeepErrno keep_errno;
    const InsideAkin inside;
    posts_seen_ = directory_.posts;
    for (Member& member : members) adopt_scopes(member);
  }

  void adopt_scopes(Member& member) {
    std::shared_ptr<OwnScopes> scopes = directory_.take(member.thread);
    if (scopes == nullptr) return;
    member.scopes = std::move(scopes);
    if (member.scopes->meter == nullptr) return;
    close_own_meter(member);
    member.meter = std::move(member.scopes->meter);
    member.meter->read(lap_, 0);
  }

  void close_own_meter(Member& member) {
    if (!std::exchange(member.has_own_meter, false)) return;
    member.meter.reset();
    --directory_.meters;
  }

  void drop_ended() {
    const auto has_ended = [&](const Member& member) { return census_.has_ended(member.thread); };
    for (Member& member : members) {
      if (has_ended(member)) close_own_meter(member);
    }
    members.erase(std::remove_if(members.begin(), members.end(), has_ended), members.end());
  }

  Instruments& instruments_;
  Directory& directory_;
  Lap lap_;
  Span stack_ = this_thread_stack();
  Census census_;
  std::unique_ptr<Meter> nursery_;  // until the first workers have come
  bool has_tried_nursery_ = false;
  std::uint64_t posts_seen_ = 0;
};

}  // namespace akin::detail::counting
