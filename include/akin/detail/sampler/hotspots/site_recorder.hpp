// Records where the samples of a program with scopes fall, inside and outside its kernels. The
// engine calls it under its lock.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string_view>
#include <utility>

#include <akin/detail/collect/openmp/runtime.hpp>
#include <akin/detail/sampler/analyser.hpp>
#include <akin/detail/sampler/hotspots/caller_finder.hpp>
#include <akin/detail/sampler/hotspots/kernel_sites.hpp>
#include <akin/detail/sampler/hotspots/prelude.hpp>
#include <akin/detail/sampler/hotspots/run_clock.hpp>

namespace akin::detail::sampler {

/// A copy of what was recorded since the last reset.
struct RunSites {
  KernelSites::ByKernel kernels;
  Sites outside;
  OutsideTimes times;
};

class SiteRecorder {
 public:
  explicit SiteRecorder(Analyser& analyser) : analyser_{analyser} {}

  RunClock& clock() { return run_.clock; }

  /// `walk` is what a walk from the sample found, if there was one.
  void add_to_kernel(const Ledger& kernel, const Stream& stream,
                     const Analyser::SampleContext& seen, const std::optional<WalkScores>& walk) {
    const Sites::Time time = time_of_sample(stream);
    // A body of `measure` is no part of the run's profile.
    if (kernel.is_of_measure()) {
      run_.clock.leave_out({0, 0, time.seconds});
    } else {
      run_.clock.note_sample(time.seconds);
    }
    run_.clock.note_scope();
    if (analyser_.is_scope_code(seen)) return;
    KernelSites& sites = kernel.is_of_measure() ? measured_ : run_.kernels;
    sites.add(kernel.name_hash(), site_of(seen), time, walk);
  }

  /// Adds a sample that belongs to no kernel. `client` is the kernel that its thread may be
  /// helping.
  void add_outside(const Ledger* client, const Stream& stream,
                   const Analyser::SampleContext& seen) {
    const Sites::Time time = time_of_sample(stream);
    run_.clock.note_sample(time.seconds);
    // It takes a few samples to recognise a helper, so it is outside only if there is evidence.
    const bool may_help = client != nullptr && !stream.is_in_team() &&
                          !stream.evidence.was_busy_before(client->name_hash());
    if (may_help || analyser_.is_scope_code(seen)) return;
    if (analyser_.is_waiting(seen)) {
      run_.waiting += time.seconds;
    } else {
      add_outside_site(site_of(seen), time);
    }
  }

  /// Adds the time before the first scope. Its samples are of the main thread alone, so they stand
  /// for all of it only if they fall little short.
  void add_prelude(const Prelude::Record& prelude) {
    const double period = std::chrono::duration<double>{AddressRing::period}.count();
    OutsideTimes& times = run_.prelude;
    times.run = prelude.seconds;
    if (prelude.is_in_scope) return;
    double samples = 0;
    for (const auto& entry : prelude.samples) samples += entry.second;
    const bool are_whole = samples > 0 && prelude.seconds < (1.1 * samples + 2) * period;
    const double each = are_whole ? prelude.seconds / samples : period;
    times.before_first_scope = are_whole ? 0 : prelude.seconds - samples * each;
    for (const auto& [ip, count] : prelude.samples) {
      const CodePlace code = analyser_.code_map().place_of(ip);
      const bool waits = is_waiting_at(ip, code);
      (waits ? times.waiting : times.sampled) += count * each;
      if (!waits) add_outside_site({code}, {count * each, count});
    }
  }

  void reset() { run_ = {}; }
  void begin_measurement() { measured_ = {}; }

  [[nodiscard]] Sites measured() const {
    return measured_.all().empty() ? Sites{} : measured_.all().begin()->second;
  }

  [[nodiscard]] OutsideTimes times() const {
    const OutsideTimes& prelude = run_.prelude;
    const double work = std::max(run_.outside.seconds() - prelude.sampled, 0.0);
    const OutsideTimes later = run_.clock.times(work, run_.waiting);
    return {prelude.sampled + later.sampled, prelude.before_first_scope, later.not_sampled,
            prelude.waiting + later.waiting, prelude.run + later.run};
  }

  [[nodiscard]] RunSites so_far() const { return {run_.kernels.all(), run_.outside, times()}; }

 private:
  /// What a reset clears.
  struct Recorded {
    KernelSites kernels;
    Sites outside;
    double waiting = 0;
    OutsideTimes prelude;
    RunClock clock;
  };

  static Sites::Time time_of_sample(const Stream& stream) {
    return {stream.pace.seconds + stream.dropped_seconds, stream.pace.weight};
  }

  void add_outside_site(const Site& site, Sites::Time time) {
    run_.outside.add(site, time);
    thin_times(run_.outside, KernelSites::most_times_of_one, random_);
  }

  Site site_of(const Analyser::SampleContext& seen) {
    CodeMap& map = analyser_.code_map();
    const CodePlace code = map.place_of(seen.sample.ip);
    return {code, callers_.caller_of(seen.reader, seen.sample, code, map)};
  }

  /// Judges a sample that has no stack, at a time when OpenMP's runtime has not been located.
  static bool is_waiting_at(Address ip, CodePlace code) {
    if (code.file == nullptr) return false;
    const std::string_view file = file_name_in(code.file->path);
    return is_mpi_library(file) || OpenMpRuntime::is_runtime(file) ||
           is_spinning(this_thread_id(), ip);
  }

  Analyser& analyser_;
  CallerFinder callers_;
  Recorded run_;
  KernelSites measured_;
  Random random_;
};

}  // namespace akin::detail::sampler
