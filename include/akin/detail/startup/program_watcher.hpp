// Samples a program on a thread of its own, until it ends or turns out to have scopes, and keeps
// the result in a folder of parts.
#pragma once

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <exception>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/backends/program_run.hpp>
#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/collect/program_recorder.hpp>
#include <akin/detail/collect/settings.hpp>
#include <akin/detail/formats/json/writer.hpp>
#include <akin/detail/formats/merge_files.hpp>
#include <akin/detail/support/write_file.hpp>
#include <akin/detail/system/signal_free_thread.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail {

class ProgramWatcher {
 public:
  /// `output` is the value of AKIN_OUTPUT that leads into the repeat's folder.
  ProgramWatcher(const std::string& output, const std::string& program,
                 const ProgramOptions& options)
      : kind_{options.kernels}, folder_{std::filesystem::path{output_path(output)}.parent_path()} {
    if (kind_ != KernelKind::scopes) attempt([&] { make_recorder(program, options); });
    if (kind_ != KernelKind::automatic && !failure_.empty()) refuse();
    if (recorder_ != nullptr) variables = recorder_->variables();
    wants_scopes_ =
        kind_ == KernelKind::scopes ||
        (kind_ == KernelKind::automatic && (recorder_ == nullptr || recorder_->may_have_scopes()));
    if (wants_scopes_) variables[output_variable] = output;
  }
  ~ProgramWatcher() { stop(); }
  ProgramWatcher(const ProgramWatcher&) = delete;
  ProgramWatcher& operator=(const ProgramWatcher&) = delete;

  void attach(pid_t child) {
    if (recorder_ == nullptr) return;
    attempt([&] {
      recorder_->attach(child);
      pthread_t thread{};
      if (const int error = create_signal_free_thread(thread, run, this))
        fail("no thread could be started: {}", std::strerror(error));
      thread_ = thread;
    });
    if (kind_ != KernelKind::automatic && !failure_.empty()) refuse();
  }

  std::string finish() {
    stop();
    if (has_scopes()) return {};
    std::vector<Run> runs;
    if (recorder_ != nullptr) attempt([&] { runs = recorder_->finish(); });
    if (!failure_.empty()) runs = last_checkpoint(", as sampling failed: " + failure_);
    if (save(runs)) return {};
    if (recorder_ != nullptr) return recorder_->why_no_kernels();
    if (!parts_in(folder_).empty()) return {};
    constexpr const char* needs =
        "it needs Kokkos kernels or akin's scopes, a back end, and the variable AKIN_OUTPUT, which "
        "a launcher must pass on";
    if (kind_ == KernelKind::scopes) return needs;
    const std::string cause = "its functions can't be sampled: " + failure_;
    return wants_scopes_ ? fmt::format("{}; and {}", needs, cause) : cause;
  }

  std::map<std::string, std::string> variables;

 private:
  void make_recorder(const std::string& program, const ProgramOptions& options) {
    if (make_program_recorder == nullptr) {
      fail(
          "this akin was built without Zydis 4 or libdw, or not for x86-64; install both "
          "(Debian: libzydis-dev and libdw-dev) and build it again");
    }
    recorder_ = make_program_recorder({program, kind_ == KernelKind::loops,
                                       kind_ == KernelKind::automatic, options.preload_library});
  }

  [[noreturn]] void refuse() const { fail("functions and loops can't be sampled: {}", failure_); }

  /// Ends the sampling if `step` throws. The last checkpoint stays.
  template <class Step>
  void attempt(Step step) {
    try {
      step();
    } catch (const std::exception& error) {
      failure_ = error.what();
      recorder_.reset();
    }
  }

  [[nodiscard]] std::string own_part() const { return folder_ + "/sampled.json"; }

  /// Whether a process has written a part. If so, the functions are dropped.
  bool has_scopes() {
    if (!wants_scopes_) return false;
    const std::vector<std::string> parts = parts_in(folder_);
    const auto is_own = [&](const std::string& part) { return part == own_part(); };
    if (std::all_of(parts.begin(), parts.end(), is_own)) return false;
    recorder_.reset();
    std::remove(own_part().c_str());
    return true;
  }

  /// Returns whether there was any run to save.
  [[nodiscard]] bool save(const std::vector<Run>& runs) const {
    if (runs.empty()) return false;
    write_file(own_part(), profile_json_text(runs));
    return true;
  }

  [[nodiscard]] std::vector<Run> last_checkpoint(const std::string& why_unfinished) const {
    std::vector<Run> runs = checkpoint_;
    for (Run& one : runs) {
      one.warnings.push_back(
          {partial_run_code, "the profile was not finished" + why_unfinished +
                                 "; this is its last checkpoint, which has no hot spots"});
    }
    return runs;
  }

  /// Saves the kernels so far, in case this process is killed. That takes 0.1% of the time at most.
  void checkpoint() {
    if (age_.seconds() < next_checkpoint_) return;
    const double start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
    checkpoint_ = recorder_->checkpoint();
    try {
      static_cast<void>(save(last_checkpoint("")));
    } catch (const Error&) {
      // The disk may have room again by the end, and `finish` reports it if not.
    }
    next_checkpoint_ =
        age_.seconds() + std::max(1.0, 1000 * (cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start));
  }

  /// The folder may be on a parallel file system, so it is listed ever more seldom.
  void look_for_scopes() {
    if (age_.seconds() < next_look_ || has_scopes()) return;
    next_look_ = 1.2 * age_.seconds();
  }

  static void* run(void* erased) {
    ProgramWatcher& self = *static_cast<ProgramWatcher*>(erased);
    std::unique_lock guard{self.lock_};
    std::chrono::nanoseconds pause = std::chrono::milliseconds{10};
    while (self.recorder_ != nullptr &&
           !self.wake_.wait_for(guard, pause, [&] { return self.is_stopping_; })) {
      self.attempt([&] {
        pause = self.recorder_->run_round();
        self.checkpoint();
        self.look_for_scopes();
      });
    }
    return nullptr;
  }

  void stop() {
    if (!thread_) return;
    {
      const std::lock_guard guard{lock_};
      is_stopping_ = true;
    }
    wake_.notify_one();
    pthread_join(*std::exchange(thread_, std::nullopt), nullptr);
  }

  KernelKind kind_;
  std::string folder_;
  bool wants_scopes_ = false;
  std::unique_ptr<ProgramRecorder> recorder_;  // null unless the program is being sampled
  std::string failure_;
  std::vector<Run> checkpoint_;
  std::optional<pthread_t> thread_;
  std::mutex lock_;
  std::condition_variable wake_;
  bool is_stopping_ = false;
  Stopwatch age_;
  double next_checkpoint_ = 1;
  double next_look_ = 0;
};

}  // namespace akin::detail
