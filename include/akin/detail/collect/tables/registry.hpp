// Gives a table to each thread, and keeps the tables consistent when threads end and the process
// forks.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <akin/detail/collect/backend_set.hpp>
#include <akin/detail/collect/compilers.hpp>
#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/collect/tables/thread_table.hpp>
#include <akin/detail/features/sum_converter.hpp>
#include <akin/detail/profile/metadata_keys.hpp>
#include <akin/detail/system/fork_gate.hpp>
#include <akin/detail/system/keep_errno.hpp>
#include <akin/detail/system/machine_facts.hpp>

namespace akin::detail {

inline thread_local bool this_thread_measures = false;

/// A process has one registry, which is never destroyed: scopes may be open in other threads or in
/// static destructors when the program ends.
class Registry {
 public:
  static Registry& create() {
    instance = new Registry;
    pthread_key_create(&instance->exit_key_, [](void*) { instance->release_table(); });
    pthread_atfork([] { instance->before_fork(); }, [] { instance->after_fork_in_parent(); },
                   [] { instance->after_fork_in_child(); });
    return *instance;
  }

  /// The calling thread's table; null if there is no memory for one.
  static ThreadTable* table() noexcept {
    ThreadTable* ready = ThreadState::here().ready_table;
    return ready != nullptr ? ready : instance->attach();
  }

  /// Closes the calling thread's open scopes.
  static void close_open_scopes() noexcept {
    if (owned_table == nullptr || ThreadState::here().is_inside_akin) return;
    const InsideAkin inside;
    owned_table->close_all();
  }

  /// Makes the calling thread's probes record what its innermost scope has counted so far.
  static void flush_open_scope() noexcept {
    ThreadTable* ready = ThreadState::here().ready_table;
    if (ready == nullptr) return;
    ready->pause_probes();
    ready->resume_probes();
  }

  /// Makes the back ends add the results that have yet to arrive.
  void flush() noexcept {
    if (!backends.started()) return;
    const NoCancellation no_cancellation;
    backends.for_each_running([](Backend& backend) { backend.flush(); });
  }

  // The next three functions need the collector's lock, as does `discard`.

  [[nodiscard]] const std::vector<std::unique_ptr<ThreadTable>>& tables() const { return tables_; }

  [[nodiscard]] Origin origin() {
    if (machine_.empty()) machine_ = cpu_name();
    Origin origin{machine_, kernel_compilers(),     backends.statuses(), {},
                  {},       backends.feature_sets()};
    for (const FeatureSet& set : builtin_sets()) origin.set_versions.emplace(set.name, set.version);
    if (!rank_.empty()) origin.metadata[rank_key] = rank_;
    if (!rank_.empty() && !job_size_.empty()) origin.metadata[job_size_key] = job_size_;
    if (!omp_threads_.empty()) origin.metadata[omp_threads_key] = omp_threads_;
    backends.annotate(origin);
    return origin;
  }

  [[nodiscard]] SumConverter sum_converter() {
    SumConverter sum_converter;
    backends.describe_sums(sum_converter);
    return sum_converter;
  }

  [[nodiscard]] std::size_t threads_with_scopes() const { return threads_with_scopes_; }

  void discard() noexcept {
    ++shared.epoch;
    shared.misplaced_ends = 0;
    shared.dropped_scopes = 0;
    for (const auto& table : tables_) {
      for (const auto& record : table->records().all()) record->ledger.clear();
    }
    if (owned_table != nullptr) owned_table->restart_open_scopes();
  }

  CollectorState shared;
  BackendSet backends;

 private:
  __attribute__((cold, noinline)) ThreadTable* attach() noexcept {
    const KeepErrno keep_errno;
    const NoCancellation no_cancellation;
    try {
      if (owned_table == nullptr) owned_table = take_table();
      pthread_setspecific(exit_key_, owned_table);
      owned_table->attach(backends);
      ThreadState::here().ready_table = owned_table;
      if (Store* store = shared.store) store->note_thread();
    } catch (...) {
      ++shared.dropped_scopes;
    }
    return ThreadState::here().ready_table;
  }

  ThreadTable* take_table() {
    const std::lock_guard guard{shared.lock};
    backends.start();
    ++threads_with_scopes_;
    if (spare_tables_.empty()) {
      spare_tables_.reserve(tables_.size() + 1);  // so that giving one back can't fail
      tables_.push_back(
          std::make_unique<ThreadTable>(shared, tables_.size(), backends.counter_count()));
      return tables_.back().get();
    }
    ThreadTable* spare = spare_tables_.back();
    spare_tables_.pop_back();
    spare->is_orphaned = false;
    return spare;
  }

  void release_table() noexcept {
    const InsideAkin inside;
    const NoCancellation no_cancellation;
    owned_table->detach();
    const std::lock_guard guard{shared.lock};
    spare_tables_.push_back(owned_table);
    --threads_with_scopes_;
    ThreadState::here().ready_table = owned_table = nullptr;
  }

  void before_fork() noexcept {
    ForkGate::before_fork();
    shared.lock.lock();
  }

  void after_fork_in_parent() noexcept {
    shared.lock.unlock();
    ForkGate::after_fork_in_parent();
    if (owned_table != nullptr) owned_table->note_fork();
    if (Store* store = shared.store) store->note_fork(false);
  }

  /// Runs in a forked child, which starts with nothing recorded. The tables of the parent's other
  /// threads may be in the middle of a change, so they are never used again.
  void after_fork_in_child() noexcept {
    const InsideAkin inside;
    const KeepErrno keep_errno;
    own::Heap::start_afresh();
    ForkGate::after_fork_in_child();
    discard();
    for (const auto& table : tables_) table->is_orphaned = table.get() != owned_table;
    threads_with_scopes_ = owned_table != nullptr ? 1 : 0;
    shared.lock.unlock();
    if (Store* store = shared.store) store->note_fork(true);
    if (!this_thread_measures) shared.measurement = 0;
    backends.for_each_running([](Backend& backend) { backend.forked(); });
    if (owned_table != nullptr) {
      owned_table->abandon_probes();
      owned_table->note_fork();
    }
    ThreadState::here().ready_table = nullptr;
  }

  static inline Registry* instance = nullptr;
  static inline thread_local ThreadTable* owned_table = nullptr;

  pthread_key_t exit_key_{};
  std::string machine_;
  std::string omp_threads_ = environment("OMP_NUM_THREADS");
  std::string rank_ = mpi_rank();
  std::string job_size_ = job_size();
  std::vector<std::unique_ptr<ThreadTable>> tables_;
  std::vector<ThreadTable*> spare_tables_;
  std::atomic<std::size_t> threads_with_scopes_{0};
};

}  // namespace akin::detail
