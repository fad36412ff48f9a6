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

/// It is never destroyed, since its thread may outlive static destructors.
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

  /// Has the background thread write a final checkpoint. This is for a caller that can't use the
  /// heap or akin's locks, as it may have been interrupted while it held them. The background
  /// thread could block on these too, so the wait has a time limit.
  void write_last() noexcept {
    constexpr std::chrono::seconds timeout{2};
    if (!is_running_) return;
    wants_last_ = true;
    wake_event_.notify();
    is_done_.wait_until(std::chrono::steady_clock::now() + timeout);
  }

  /// Stops the checkpoints, and returns the file for the caller to write.
  OutputFile& stop() {
    // If the program has changed its user, only the background thread may still have the right to
    // change the file's owner.
    if (geteuid() != first_user_ && !file_.is_stream()) write_last();
    stop_writing();
    return file_;
  }

  /// Counts this process among the workers that have a file. Only the thread that may write the
  /// file calls it.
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

  void follow_program_ids() {
    const std::lock_guard guard{file_lock_};
    thread_.follow_program_ids(!is_stopped_ && file_.is_claimed() ? file_.path().c_str() : nullptr);
  }

  void run() {
    // The thread wakes this often so as not to keep a process alive whose own threads have all
    // ended.
    constexpr double longest_pause = 0.25;
    for (;;) {
      const std::chrono::duration<double> pause{
          std::min(due_ - stopwatch_.seconds(), longest_pause)};
      BackgroundThread::sleep(wake_event_, std::chrono::steady_clock::now() +
                                               std::chrono::ceil<std::chrono::nanoseconds>(pause));
      const bool is_last = wants_last_;
      follow_program_ids();
      if (is_last) {
        write();
        stop_writing();
        return is_done_.notify();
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
      if (program_threads_.are_several()) text_.note_origin(family_);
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
  ProgramThreads program_threads_;
  Stopwatch stopwatch_;
  double due_ = times_.first();
  std::size_t last_hash_ = 0;
  BackgroundLock file_lock_;
  bool is_stopped_ = false;
  std::atomic<bool> is_running_{false};
  std::atomic<bool> has_new_thread_{false};
  std::atomic<bool> wants_last_{false};
  WakeEvent wake_event_;
  WakeEvent is_done_;
  BackgroundThread thread_{checkpoint_thread_name, run_thread, this};
};

}  // namespace akin::detail
