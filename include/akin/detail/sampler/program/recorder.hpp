// Samples an unmodified program: chooses the feed, and accounts for the time that has no samples.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/collect/program_recorder.hpp>
#include <akin/detail/collect/settings.hpp>
#include <akin/detail/features/builtin_sets.hpp>
#include <akin/detail/profile/outside_scopes.hpp>
#include <akin/detail/sampler/program/child_usage.hpp>
#include <akin/detail/sampler/program/lockable_memory.hpp>
#include <akin/detail/sampler/program/perf_feed.hpp>
#include <akin/detail/sampler/program/program_file.hpp>
#include <akin/detail/sampler/program/program_sampler.hpp>
#include <akin/detail/sampler/program/signal_feed.hpp>
#include <akin/detail/sampler/sources/choice.hpp>

namespace akin::detail::sampler {

class Recorder final : public ProgramRecorder {
 public:
  explicit Recorder(const RecorderOptions& options) : program_{options.program} {
    const Settings settings = with_backend_settings(read_collector_settings());
    const std::vector<std::string> backends = list_items(settings.backends);
    const auto names = [&](const char* one) {
      return std::count(backends.begin(), backends.end(), one) > 0;
    };
    if (names("off") || !(backends.empty() || names("auto") || names("sampler")))
      fail("AKIN_BACKEND is '{}', which leaves out the sampler", settings.backends);
    if (Libdw::get() == nullptr) fail("libdw.so.1 can't be loaded; install it (Debian: libdw1)");
    require_readable_memory();
    may_have_scopes_ = options.gives_way_to_scopes && sampler::may_have_scopes(program_);
    const SourceChoice source = choose_feed(settings, options.preload_library);
    sampler_.emplace(*feed_, options.are_kernels_loops, source.uses_ring);
    origin_.machine = cpu_name();
    origin_.backends = {{"sampler", true, source.description}};
    for (const FeatureSet& set : builtin_sets())
      origin_.set_versions.emplace(set.name, set.version);
    origin_.metadata[kernels_key] = options.are_kernels_loops ? "loops" : "functions";
  }

  [[nodiscard]] bool may_have_scopes() const override { return may_have_scopes_; }

  [[nodiscard]] std::map<std::string, std::string> variables() const override {
    if (signal_feed_ == nullptr || !SignalFeed::can_sample(program_)) return {};
    return signal_feed_->variables();
  }

  void attach(pid_t child) override {
    before_ = ChildUsage::of_children();
    feed_->attach(child);
  }

  std::chrono::nanoseconds run_round() override {
    sampler_->run_round();
    using std::chrono::milliseconds;
    // The rest of a buffer takes the samples that arrive during a round.
    const auto quarter = std::chrono::duration_cast<milliseconds>(feed_->time_to_fill() / 4);
    const milliseconds pause = std::clamp(quarter, milliseconds{1}, sampler_->pause());
    if (!has_other_ranks()) return pause;
    // Ranks wait for each other, so their commands all interrupt them at the same moments.
    return pause - std::chrono::system_clock::now().time_since_epoch() % pause;
  }

  std::vector<Run> checkpoint() override {
    std::vector<Run> runs = sampler_->runs(origin_, false);
    if (!have_kernels(runs)) runs.clear();
    return runs;
  }

  std::vector<Run> finish() override {
    sampler_->run_round();
    const ChildUsage now = ChildUsage::of_children();
    used_ = {now.user - before_.user, now.system - before_.system};
    used_.correct_for_yields(sampler_->sampled_seconds(), sampler_->yielding_seconds());
    std::vector<Run> runs = sampler_->runs(origin_, true);
    Run& largest = largest_of(runs);
    add_unsampled_time(largest);
    if (have_kernels(runs)) return runs;
    // An error would make the launcher end the other ranks, and leave this one out of their sum.
    if (!has_other_ranks() && !has_notable_time()) return {};
    // The message has no figures, so that merged ranks have it only once.
    largest.warnings.push_back(
        {"no_kernels",
         fmt::format("{} has no kernels, as {}", has_other_ranks() ? "a rank" : "the program",
                     cause_of_no_kernels())});
    return runs;
  }

  [[nodiscard]] std::string why_no_kernels() const override {
    const double sampled = sampler_->sampled_seconds();
    if (has_much_unsampled_time()) {
      return fmt::format("only {:.2f} s of its {:.2f} s of CPU time could be sampled: {}", sampled,
                         used_.user, why_unsampled());
    }
    return fmt::format(
        "{}: a function needs {:.0f} ms of CPU time in user mode, and all of them had {:.0f} ms; "
        "give it a larger problem",
        cause_of_no_kernels(), 1e3 * least_work_samples * seconds_per_sample(),
        1e3 * (sampled - sampler_->waiting_seconds()));
  }

 private:
  SourceChoice choose_feed(const Settings& settings, const std::string& preload_library) {
    const std::chrono::nanoseconds period = parse_pace(settings.sampler_hz).period();
    SourceChoice source = choose_source(settings.sampler_source);
    if (source.uses_ring) {
      auto feed =
          PerfFeed::reserve(period, LockableMemory::of_this_process().share(may_have_scopes_));
      perf_feed_ = feed.get();
      feed_ = std::move(feed);
      if (feed_ != nullptr) return source;
      if (settings.sampler_source == "ring") throw Error{PerfFeed::no_room};
      source = signal_source_as(PerfFeed::no_room);
    }
    auto feed = std::make_unique<SignalFeed>(preload_library, period);
    signal_feed_ = feed.get();
    feed_ = std::move(feed);
    return source;
  }

  static bool have_kernels(const std::vector<Run>& runs) {
    return std::any_of(runs.begin(), runs.end(),
                       [](const Run& run) { return !run.kernels.empty(); });
  }

  [[nodiscard]] double seconds_per_sample() const {
    return StreamPace::Seconds{feed_->period()}.count();
  }

  /// Whether there are enough samples to say where the time went, even without a kernel.
  [[nodiscard]] bool has_notable_time() const {
    constexpr double least_samples = 100;
    return sampler_->sampled_seconds() >= least_samples * seconds_per_sample();
  }

  [[nodiscard]] const char* cause_of_no_kernels() const {
    const double sampled = sampler_->sampled_seconds();
    if (has_much_unsampled_time()) return "too little of its time could be sampled";
    if (sampler_->waiting_seconds() >
        std::max(sampled / 2, least_work_samples * seconds_per_sample()))
      return "it spent most of its CPU time waiting in OpenMP or MPI";
    return has_notable_time() ? "its time is spread over functions that are too small to describe"
                              : "it ran too briefly to be sampled";
  }

  [[nodiscard]] bool has_much_unsampled_time() const {
    return used_.far_exceed(sampler_->sampled_seconds());
  }

  [[nodiscard]] std::string why_unsampled() const {
    if (signal_feed_ != nullptr) {
      const std::vector<std::string> refusals = signal_feed_->refusals();
      if (!refusals.empty()) return "a thread could not be sampled, as " + refusals.front();
      return "without perf, a static or set-user-ID program gets no samples, and threads that end "
             "within milliseconds get few";
    }
    const std::uint64_t lost = perf_feed_->lost_records();
    const double unsampled = used_.user - sampler_->sampled_seconds();
    if (perf_feed_->has_uncounted_losses() ||
        static_cast<double>(lost) * seconds_per_sample() > unsampled / 2) {
      return fmt::format(
          "perf's buffers overflowed, and {} samples were lost; lower AKIN_SAMPLER_HZ, raise "
          "`ulimit -l`, or leave the command a CPU",
          perf_feed_->has_uncounted_losses() ? "those" : std::to_string(lost));
    }
    return fmt::format(
        "threads and processes that end within {:.1f} ms get no samples, and nor do set-user-ID or "
        "32-bit programs",
        1e3 * seconds_per_sample());
  }

  void add_unsampled_time(Run& run) const {
    const double all = used_.user + used_.system;
    if (used_.system > 0.1 + all / 4) {
      run.warnings.push_back(
          {"system_time",
           fmt::format("{:.0f}% of the CPU time was spent in Linux, as for page faults or system "
                       "calls; times and shares count only the rest",
                       100 * used_.system / all)});
    }
    if (!has_much_unsampled_time()) return;
    const double seconds = used_.user - sampler_->sampled_seconds();
    Run unsampled;
    unsampled.outside_scopes = {seconds, 0, seconds, {{not_sampled_name, "", 0, 1}}};
    add_outside_scopes(run, unsampled);
    run.warnings.push_back(
        {"unsampled_time", fmt::format("{:.0f}% of the time has no samples: {}",
                                       100 * seconds / used_.user, why_unsampled())});
  }

  std::string program_;
  bool may_have_scopes_ = false;
  std::unique_ptr<Feed> feed_;
  // One of these two is the same as `feed_`, and the other is null.
  const PerfFeed* perf_feed_ = nullptr;
  const SignalFeed* signal_feed_ = nullptr;
  std::optional<ProgramSampler> sampler_;
  Origin origin_;
  ChildUsage before_;
  ChildUsage used_;
};

}  // namespace akin::detail::sampler
