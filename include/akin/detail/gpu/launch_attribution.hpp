// Decides which scope a launch belongs to.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <akin/collect/backend.hpp>
#include <akin/detail/collect/openmp/queries.hpp>
#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/collect/tables/thread_table.hpp>

namespace akin::detail::cupti {

/// The innermost scope of one thread, which any thread may read.
class ScopedThread {
 public:
  [[nodiscard]] Account account() const noexcept {
    return {ledger_.load(std::memory_order_acquire), batch_.load(std::memory_order_relaxed)};
  }

  /// The account that is charged for the threads that work for this one.
  [[nodiscard]] Account team_account() const noexcept {
    const Account own = account();
    return {is_worker_ ? nullptr : Ledger::team_of(ledger_of(own)), batch_of(own)};
  }

  /// Records that counting held up this thread's open scopes for `seconds`. `total` is the
  /// process's time spent on counting so far, which keeps a delay from counting twice when several
  /// threads report it.
  void note_delay(double seconds, double total) {
    const std::lock_guard<std::mutex> guard{lock_};
    delay_ = delay_ + std::clamp(total - noted_until_, 0.0, seconds);
    noted_until_ = std::max(noted_until_, total);
  }

  void on_edge(const Edge& edge) {
    batch_.store(batch_of(edge.to), std::memory_order_relaxed);
    ledger_.store(ledger_of(edge.to), std::memory_order_release);
    if (delay_.load(std::memory_order_relaxed) > 0) leave_out_delay(edge);
  }

 private:
  void leave_out_delay(const Edge& edge) {
    const std::lock_guard<std::mutex> guard{lock_};
    const double seconds = delay_.exchange(0);
    ThreadTable* table = ThreadState::here().ready_table;
    if (table != nullptr && edge.from) table->leave_out(seconds, edge);
  }

  std::atomic<Ledger*> ledger_{nullptr};
  std::atomic<std::size_t> batch_{0};
  std::atomic<double> delay_{0};
  std::mutex lock_;
  double noted_until_ = 0;
  bool is_worker_ = is_openmp_worker();
};

/// The scope that a driver call is charged to.
struct LaunchOwner {
  Account account;  // empty for a launch outside all scopes
  std::shared_ptr<ScopedThread> thread;
  bool is_own_scope = false;
  bool is_ambiguous = false;
};

class LaunchAttribution {
 public:
  /// Keeps akin's own work out of the calling thread's CPU counts. Other threads' launches still
  /// see its scope as open.
  struct PausedProbes {
    PausedProbes() {
      is_paused = true;
      if (table != nullptr) table->pause_probes();
    }

    ~PausedProbes() {
      if (table != nullptr) table->resume_probes();
      is_paused = false;
    }

    PausedProbes(const PausedProbes&) = delete;
    PausedProbes& operator=(const PausedProbes&) = delete;

    ThreadTable* table = ThreadState::here().ready_table;
  };

  std::unique_ptr<Probe> attach() { return std::make_unique<ScopeProbe>(*this); }

  /// Returns the calling thread's innermost scope. An OpenMP worker outside its own scopes, or a
  /// thread that never had a scope, is taken to work for the one thread that has a scope open.
  LaunchOwner of_this_thread() {
    if (own_probe != nullptr) {
      const Account own = own_probe->thread->account();
      if (own) return {own, own_probe->thread, true};
      if (!is_openmp_worker()) return {};
    }
    const std::lock_guard<std::mutex> guard{lock_};
    LaunchOwner owner;
    for (const auto& thread : threads_) {
      const Account account = thread->team_account();
      if (account && owner.account) return {{}, nullptr, false, true};
      if (account) owner = {account, thread};
    }
    return owner;
  }

 private:
  struct ScopeProbe final : Probe {
    explicit ScopeProbe(LaunchAttribution& all) : attribution{all} {
      const std::lock_guard<std::mutex> guard{attribution.lock_};
      attribution.threads_.push_back(thread);
      own_probe = this;
    }

    ~ScopeProbe() override {
      own_probe = nullptr;
      const std::lock_guard<std::mutex> guard{attribution.lock_};
      attribution.threads_.erase(
          std::find(attribution.threads_.begin(), attribution.threads_.end(), thread));
    }

    ScopeProbe(const ScopeProbe&) = delete;
    ScopeProbe& operator=(const ScopeProbe&) = delete;

    void on_edge(const Edge& edge) override {
      if (!is_paused) thread->on_edge(edge);
    }

    LaunchAttribution& attribution;
    std::shared_ptr<ScopedThread> thread = std::make_shared<ScopedThread>();
  };

  static inline thread_local const ScopeProbe* own_probe = nullptr;
  static inline thread_local bool is_paused = false;

  std::mutex lock_;
  std::vector<std::shared_ptr<ScopedThread>> threads_;
};

}  // namespace akin::detail::cupti
