// Writes one process's checkpoints, on a background thread.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/collect/store/checkpoint_text.hpp>
#include <akin/detail/collect/store/checkpoint_times.hpp>
#include <akin/detail/collect/store/output_names.hpp>
#include <akin/detail/system/background_thread.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail {

/// Never destroyed: its thread may outlive static destructors.
class Checkpointer {
 public:
  Checkpointer(const Registry& registry, CheckpointText& text, const OutputNames& names,
               CheckpointTimes times, WorkerCount& workers)
      : registry_{registry},
        text_{text},
        file_{names.file()},
        times_{times},
        family_{names.family()},
        workers_{workers},
        is_worker_{names.is_worker()},
        adds_workers_{names.adds_workers()} {}

  void note_thread() {
    count_worker();
    has_new_thread_ = true;
    if (is_running_.exchange(true)) return;
    text_.note_origin(family_);
    thread_.start();
  }

  /// For a thread that can't use the heap or akin's locks, as it may have been interrupted while it
  /// held them. The background thread could wait for these too, so this gives up after a while.
  void write_last() noexcept {
    constexpr std::chrono::seconds patience{2};
    if (!is_running_) return;
    wants_last_ = true;
    bell_.ring();
    is_done_.wait_until(std::chrono::steady_clock::now() + patience);
  }

  /// Leaves the file to the caller.
  OutputFile& stop() {
    // Only the background thread may still have the right to hand the file over.
    if (geteuid() != first_user_ && !file_.is_stream()) write_last();
    stop_writing();
    return file_;
  }

  /// For whoever has the file.
  void note_written() {
    count_worker();
    if (is_worker_ && !std::exchange(has_file_, true)) ++workers_.with_files;
  }

 private:
  void count_worker() {
    if (is_worker_ && !has_scopes_.exchange(true)) ++workers_.with_scopes;
  }

  void stop_writing() {
    const std::lock_guard guard{file_lock_};
    is_stopped_ = true;
  }

  void follow_host_ids() {
    const std::lock_guard guard{file_lock_};
    thread_.follow_host_ids(!is_stopped_ && file_.is_claimed() ? file_.path().c_str() : nullptr);
  }

  void run() {
    // It must not keep a process alive whose own threads have all left.
    constexpr double longest_pause = 0.25;
    for (;;) {
      const std::chrono::duration<double> pause{
          std::min(due_ - stopwatch_.seconds(), longest_pause)};
      bell_.wait_until(std::chrono::steady_clock::now() +
                       std::chrono::ceil<std::chrono::nanoseconds>(pause));
      const bool is_last = wants_last_;
      follow_host_ids();
      if (is_last) {
        write();
        stop_writing();
        return is_done_.ring();
      }
      const bool is_needed = has_new_thread_.exchange(false) || registry_.threads_with_scopes() > 0;
      if (!is_needed || stopwatch_.seconds() >= due_) write_next();
      if (is_needed) continue;
      is_running_ = false;
      if (!has_new_thread_ || is_running_.exchange(true)) return;
    }
  }

  void write_next() {
    const double start = stopwatch_.seconds();
    if (!file_.is_stream()) {
      if (host_threads_.are_several()) text_.note_origin(family_);
      write();
    }
    due_ = times_.after(start, stopwatch_.seconds() - start);
  }

  void write() {
    const own::String text = text_.make(adds_workers_ && workers_.with_files > 0);
    const std::size_t hash = std::hash<std::string_view>{}(text);
    const std::lock_guard guard{file_lock_};
    if (is_stopped_ || text.empty()) return;
    if (std::exchange(last_hash_, hash) != hash || !file_.is_claimed()) file_.write(text);
    if (file_.is_claimed()) note_written();
  }

  static void run_thread(void* self) noexcept {
    try {
      static_cast<Checkpointer*>(self)->run();
    } catch (const std::exception&) {  // without memory, the last checkpoint stays
    }
  }

  const Registry& registry_;
  CheckpointText& text_;
  OutputFile file_;
  CheckpointTimes times_;
  std::string family_;
  WorkerCount& workers_;
  bool is_worker_;
  bool adds_workers_;
  uid_t first_user_ = geteuid();
  std::atomic<bool> has_scopes_{false};
  bool has_file_ = false;
  HostThreads host_threads_;
  Stopwatch stopwatch_;
  double due_ = times_.first();
  std::size_t last_hash_ = 0;
  BackgroundLock file_lock_;
  bool is_stopped_ = false;
  std::atomic<bool> is_running_{false};
  std::atomic<bool> has_new_thread_{false};
  std::atomic<bool> wants_last_{false};
  Doorbell bell_;
  Doorbell is_done_;
  BackgroundThread thread_{checkpoint_thread_name, run_thread, this};
};

}  // namespace akin::detail
