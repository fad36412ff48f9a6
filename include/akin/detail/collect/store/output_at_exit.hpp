// Writes the profile that AKIN_OUTPUT asks for: as checkpoints while the program runs, and whole at
// its end.
#pragma once

#include <cxxabi.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <akin/detail/collect/store/checkpointer.hpp>
#include <akin/detail/collect/store/output_names.hpp>
#include <akin/detail/collect/store/signal_frame.hpp>
#include <akin/detail/merge/ranks/sum.hpp>
#include <akin/detail/profile/kernel_list.hpp>
#include <akin/detail/profile/outside_scopes.hpp>
#include <akin/detail/system/per_process.hpp>
#include <akin/io/json_profile.hpp>

namespace akin::detail {

class OutputAtExit final : public Store {
 public:
  /// Has the profile written to the file that `pattern` names, unless that is empty.
  static void arrange(const std::string& pattern) {
    if (pattern.empty()) return;
    const InsideAkin inside;
    instance = new OutputAtExit{pattern};  // never destroyed, so it outlives all statics
    std::atexit([] { instance->finish(); });
    std::at_quick_exit([] { instance->finish(); });
  }

 private:
  explicit OutputAtExit(const std::string& pattern) : names_{pattern} {
    if (current_hooks() != nullptr) check_output();
    {
      const std::lock_guard guard{registry_.shared.lock};
      for (const auto& table : registry_.tables()) {
        for (const auto& record : table->records().all()) text_.note_name(record->name);
      }
      registry_.shared.store = this;
    }
    if (registry_.threads_with_scopes() > 0) note_thread();
  }

  /// Reports an output that can't be written. Unless AKIN_STRICT is on, the program runs on, since
  /// it may yet create the folder.
  void check_output() {
    try {
      require_writable(names_.wanted());
    } catch (const Error& error) {
      known_fault_ = error.what();
      log_line(known_fault_);
      if (collector_.settings().is_strict) std::_Exit(2);
    }
  }

  static double parse_checkpoint_seconds(const std::string& setting) {
    const double seconds = parse_number<double>(trimmed(setting)).value_or(0);
    if (is_finite(seconds) && seconds >= 0.01) return seconds;
    if (!setting.empty()) log_line("AKIN_CHECKPOINT_SECONDS is ignored: it must be 0.01 or more");
    return CheckpointTimes::default_most_lost_seconds;
  }

  /// Returns this process's checkpointer, which is created on first use. If two threads create one
  /// at once, the first is kept.
  Checkpointer& checkpointer() {
    Checkpointer* known = checkpointer_;
    if (known != nullptr) return *known;
    const auto number = [](const std::string& text) { return parse_number<int>(text).value_or(0); };
    const double ranks = std::max<double>(number(job_size()), number(mpi_rank()));
    auto made = std::make_unique<Checkpointer>(
        registry_, text_, names_,
        CheckpointTimes{most_lost_seconds_, ranks, seed_of_process(), names_.is_worker()},
        workers_);
    const bool is_first = checkpointer_.compare_exchange_strong(known, made.get());
    return is_first ? *made.release() : *known;
  }

  void note_name(std::string_view name) override { text_.note_name(name); }

  void note_thread() noexcept override {
    try {
      if (!watches_exit_.exchange(true)) abi::__cxa_atexit(note_exit, nullptr, nullptr);
      checkpointer().note_thread();
    } catch (const std::exception& error) {
      log_line(fmt::format("there will be no checkpoints: {}", error.what()));
    }
  }

  /// Records whether a signal handler has called `exit`, by unwinding the stack. Unwinding fails in
  /// a shared library's own `atexit` functions, whose caller has no unwind tables. So this function
  /// is registered for no library, which makes `exit` call it directly, and earlier.
  static void note_exit(void* /*argument*/) noexcept {
    instance->exits_from_handler_ = is_in_signal_handler();
  }

  void note_fork(bool is_child) noexcept override {
    has_forked_ = true;
    if (is_child) abandon(checkpointer_.exchange(nullptr));
  }

  void finish() noexcept {
    const NoCancellation no_cancellation;
    if (ThreadState::here().is_inside_akin || exits_from_handler_ || is_in_signal_handler()) {
      if (Checkpointer* running = checkpointer_) running->write_last();
      return;
    }
    try {
      Registry::close_open_scopes();  // `exit` unwinds no stack
      const InsideAkin inside;
      write_whole();
    } catch (const std::exception& error) {
      if (error.what() != known_fault_) log_line(error.what());
    }
  }

  void write_whole() {
    OutputFile& file = checkpointer().stop();
    Run run = collector_.read(OpenCalls::counted);
    const std::vector<std::string> added = add_workers(run, file);
    if (!names_.is_worker()) warn_of_workers(run, static_cast<long>(added.size()));
    if (run.kernels.empty()) {
      for (const Warning& warning : run.warnings) log_line(warning.message);
      return;
    }
    if (has_forked_) run.origin.metadata[family_key] = names_.family();
    const Profile profile{{std::move(run)}};
    if (!file.is_stream() && !file.is_claimed()) file.write(profile_json_text(profile.runs()));
    save(profile, file.path());
    checkpointer().note_written();
    for (const std::string& path : added) unlink(path.c_str());
    tell_where(file);
    for (const Warning& warning : profile.warnings()) log_line(warning.message);
  }

  /// Adds the profiles of forked workers to `run`, and returns the files that it has added. A
  /// worker that still runs keeps its own file.
  std::vector<std::string> add_workers(Run& run, const OutputFile& own) const {
    std::vector<std::string> added;
    if (!has_forked_ || !names_.adds_workers()) return added;
    for (const std::string& path : names_.files_of_workers()) {
      if (path == own.path()) continue;
      try {
        if (!take_lock(BareFile{path.c_str(), O_RDWR})) continue;
        for (const Run& part : load(path).runs()) {
          run.kernels.insert(run.kernels.end(), part.kernels.begin(), part.kernels.end());
          add_origin(run.origin, part.origin);
          add_warnings(run.warnings, part.warnings);
          add_outside_scopes(run, part);
        }
        added.push_back(path);
      } catch (const Error& error) {
        log_line(fmt::format("a forked worker's profile isn't added: {}", error.what()));
      }
    }
    run.kernels = added_by_name(run.kernels);
    if (!added.empty()) derive_features(run);
    return added;
  }

  void warn_of_workers(Run& run, long added) const {
    const long with_files = workers_.with_files;
    if (names_.adds_workers() && with_files > added)
      run.warnings.push_back({separate_workers_code, separate_workers_message});
    if (const long lost = workers_.with_scopes - with_files; lost > 0) {
      run.warnings.push_back(
          {lost_workers_code,
           fmt::format("{} forked workers left no profile; one that lives for only milliseconds "
                       "has to end by `exit` or `quick_exit`, not by `_exit` or a signal",
                       lost)});
    }
  }

  void tell_where(const OutputFile& file) const {
    if (file.uses_spare() && names_.shares_name()) {
      log_line(fmt::format("another process or user has {}, so this one wrote {}", names_.wanted(),
                           file.path()));
    } else if (names_.is_worker() && names_.shares_name()) {
      if (names_.has_first_process_ended())
        log_line("wrote " + file.path() + "; `akin merge` adds it to its parent's profile");
    } else if (!is_asked_for_) {
      log_line("wrote " + file.path());
    }
    if (mpi_rank() == "0" && names_.adds_rank() && !names_.is_worker())
      log_line("each rank writes its own file, as " + file.path() + "; `akin merge` adds them up");
  }

  static inline OutputAtExit* instance = nullptr;

  Collector& collector_ = Collector::installed();
  Registry& registry_ = collector_.registry();
  OutputNames names_;
  WorkerCount& workers_ = WorkerCount::make();
  CheckpointText text_{collector_};
  bool is_asked_for_ = !collector_.settings().output.empty();
  double most_lost_seconds_ = parse_checkpoint_seconds(collector_.settings().checkpoint_seconds);
  std::string known_fault_;
  std::atomic<bool> watches_exit_{false};
  std::atomic<bool> exits_from_handler_{false};
  std::atomic<bool> has_forked_{false};
  std::atomic<Checkpointer*> checkpointer_{nullptr};
};

}  // namespace akin::detail
