// Records where the samples of a program with scopes fall, inside and outside its kernels. The
// engine calls it under its lock.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/collect/openmp/runtime.hpp>
#include <akin/detail/sampler/analyser.hpp>
#include <akin/detail/sampler/hotspots/caller_finder.hpp>
#include <akin/detail/sampler/hotspots/kernel_sites.hpp>
#include <akin/detail/sampler/hotspots/outside_times.hpp>
#include <akin/detail/sampler/hotspots/prelude.hpp>
#include <akin/detail/sampler/hotspots/run_clock.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail::sampler {

/// A copy of what was recorded since the last reset.
struct RunSites {
  own::Vector<Sites> kernels;
  Sites outside;
  OutsideTimes times;
};

class SiteRecorder {
 public:
  explicit SiteRecorder(Analyser& analyser) : analyser_{analyser} {}

  RunClock& clock() { return run_.clock; }

  /// Adds a sample of `kernel`, or of none. `client` is the kernel that its thread may be helping,
  /// and `walk` is what a walk from the sample found, if there was one.
  void add(const Ledger* kernel, const Ledger* client, const Stream& stream,
           const Analyser::SampleContext& seen, const std::optional<WalkScores>& walk) {
    const Sites::Time time{stream.pace.seconds + stream.dropped_seconds, stream.pace.weight};
    run_.clock.note_sample(time.seconds);
    if (kernel != nullptr) run_.clock.note_scope();
    if (stream.works_for_akin_since && seen.position >= *stream.works_for_akin_since) return;
    if (analyser_.is_scope_code(seen)) return;
    if (kernel != nullptr) return add_to_kernel(*kernel, stream, seen, time, walk);
    if (stream.thread == measuring_thread_) return;  // it is between two calls of the body
    // It takes a few samples to recognise a helper, so it is outside only if there is evidence.
    const bool may_help = client != nullptr && !stream.is_in_team() &&
                          !stream.evidence.was_busy_before(client->name_hash());
    if (may_help || !counts_by_itself(stream)) return;
    if (analyser_.is_waiting(seen)) {
      run_.outside.waiting_seconds += time.seconds;
    } else {
      add_outside_site(site_of(seen), time);
    }
  }

  /// Adds the time before the first scope. Its samples are of the main thread alone, so they stand
  /// for all of it only if they fall little short.
  void add_prelude(const Prelude::Record& prelude) {
    const double period = std::chrono::duration<double>{AddressRing::period}.count();
    if (prelude.is_in_scope) return;
    OutsideTimes& times = run_.prelude;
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

  /// Marks the start or the end of `measure`. It has to run on the measuring thread.
  void set_measuring(bool is_on) {
    measuring_thread_ = is_on ? this_thread_id() : 0;
    if (is_on) measured_ = {};
  }

  [[nodiscard]] Sites measured() const {
    return measured_.all().empty() ? Sites{} : measured_.all().begin()->second;
  }

  [[nodiscard]] OutsideTimes times() const {
    OutsideTimes times = run_.prelude;
    const double scale = run_.clock.scale_of_samples();
    times.sampled += scale * std::max(run_.outside.seconds() - run_.prelude.sampled, 0.0);
    times.waiting += scale * run_.outside.waiting_seconds;
    times.not_sampled = run_.clock.unsampled_seconds();
    return times;
  }

  /// Returns the sites of these kernels and of the rest. A scope whose first call is still open, as
  /// around `main`, is no kernel of a snapshot, and so counts as outside.
  [[nodiscard]] RunSites so_far(const std::vector<Kernel>& kernels) const {
    RunSites sites{{}, run_.outside, times()};
    KernelSites::ByKernel rest = run_.kernels.all();
    for (const Kernel& kernel : kernels) {
      auto own = rest.extract(std::hash<std::string_view>{}(kernel.name));
      sites.kernels.push_back(own ? std::move(own.mapped()) : Sites{});
    }
    for (const auto& [kernel, open] : rest) {
      const ThreadTimes& own = run_.thread_times.at(kernel);
      const double scale = ratio_or_zero(own.work, open.seconds());
      for (const auto& [site, time] : open.times)
        sites.outside.add(site, {scale * time.seconds, time.samples});
      sites.times.sampled += own.work;
      sites.times.waiting += own.waiting;
    }
    return sites;
  }

 private:
  /// A kernel's time on the threads that count by themselves.
  struct ThreadTimes {
    double work = 0;
    double waiting = 0;
  };

  /// What a reset clears.
  struct Recorded {
    KernelSites kernels;
    own::Map<std::size_t, ThreadTimes> thread_times;
    Sites outside;
    OutsideTimes prelude;
    RunClock clock;
  };

  /// An OpenMP worker without scopes doesn't, since its leader stands for the whole team.
  static bool counts_by_itself(const Stream& stream) {
    return stream.has_scopes || !stream.worker_argument;
  }

  void add_to_kernel(const Ledger& kernel, const Stream& stream,
                     const Analyser::SampleContext& seen, Sites::Time time,
                     const std::optional<WalkScores>& walk) {
    const bool waits = analyser_.is_waiting(seen);
    KernelSites& sites = kernel.is_of_measure() ? measured_ : run_.kernels;
    if (waits) {
      sites.add_waiting(kernel.name_hash(), time.seconds);
    } else {
      sites.add(kernel.name_hash(), site_of(seen), time, walk);
    }
    if (kernel.is_of_measure()) return;
    ThreadTimes& own = run_.thread_times[kernel.name_hash()];
    if (counts_by_itself(stream)) (waits ? own.waiting : own.work) += time.seconds;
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
  pid_t measuring_thread_ = 0;
  Random random_;
};

}  // namespace akin::detail::sampler
