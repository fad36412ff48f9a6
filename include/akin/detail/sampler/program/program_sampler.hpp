// Follows the processes of an unmodified program: attributes each sample, and has as many of them
// analysed as there is time for.
#pragma once

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/sampler/attribution/thread_status.hpp>
#include <akin/detail/sampler/program/allowance.hpp>
#include <akin/detail/sampler/program/burst_source.hpp>
#include <akin/detail/sampler/program/feed.hpp>
#include <akin/detail/sampler/program/process_analysis.hpp>
#include <akin/detail/sampler/program/process_facts.hpp>
#include <akin/detail/sampler/program/program_sums.hpp>

namespace akin::detail::sampler {

class ProgramSampler final : private FeedListener {
 public:
  ProgramSampler(Feed& feed, bool are_kernels_loops, bool takes_bursts)
      : feed_{feed},
        attribution_{symbols_, are_kernels_loops},
        tools_{attribution_, feed.period(), takes_bursts},
        allowance_{first_allowance(takes_bursts)} {
    if (takes_bursts) bursts_.emplace();
  }

  /// Reads the new samples, and analyses those of the processes that still run.
  void run_round() {
    const QuietFloatingPoint quiet;
    ++rounds_;
    round_ = {std::exchange(since_last_round_, {}).seconds()};
    feed_.read(*this);
    const Stopwatch round;
    double mark = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
    const auto lap = [&] {
      const double start = std::exchange(mark, cpu_seconds(CLOCK_THREAD_CPUTIME_ID));
      return mark - start;
    };
    if (bursts_) analyse_burst();
    round_.on_bursts = lap();
    for (auto& [id, process] : processes_) analyse(id, process, round);
    round_.on_samples = lap();
    if (bursts_ && busy_thread_ != 0 && allowance_.has_time_for_bursts()) start_burst();
    round_.on_bursts += lap();
    busy_thread_ = 0;
    samples_in_round_ = 0;
    allowance_.add(round_);
  }

  /// Returns how long the next round may wait.
  [[nodiscard]] std::chrono::milliseconds pause() const {
    // A process that has only just begun to work may end soon, and can be walked only until then.
    if (since_new_process_.seconds() < 0.2) return std::chrono::milliseconds{10};
    const bool has_time = allowance_.has_time_for_samples() || allowance_.has_time_for_bursts();
    return std::chrono::milliseconds{has_time ? 30 : 120};
  }

  [[nodiscard]] double sampled_seconds() const { return sampled_seconds_; }
  [[nodiscard]] double waiting_seconds() const { return waiting_seconds_; }
  [[nodiscard]] double yielding_seconds() const { return yielding_seconds_; }

  /// Returns a run for each rank, and at least one, with the kernels so far. Only a `final` one has
  /// hot spots, parts and warnings, which need the debug information.
  std::vector<Run> runs(const Origin& origin, bool is_final) {
    ProgramSums sums = sums_;
    for (const auto& entry : processes_) add_counts(entry.second, sums);
    if (sums.empty()) sums.try_emplace(RunKey{ProcessVariables{getpid()}});
    Describer describer{symbols_};
    std::vector<Run> all =
        RunMaker{sums, attribution_, is_final ? &describer : nullptr}.runs(origin);
    add_warnings(largest_of(all).warnings, describer.warnings());
    return all;
  }

 private:
  struct Lane {
    pid_t thread;
    bool is_akins;              // whether the thread belongs to a copy of akin inside the program
    std::uint64_t samples = 0;  // from a random start, so that a stride favours none of them
    std::uint64_t used_samples = 0;
    std::uint64_t last_round = 0;  // in which it had a sample
    pid_t reader = 0;              // the id by which its memory can be read in that round
  };

  struct Process {
    CodeMap map;
    std::optional<RunKey> key = {};  // set at its first sample
    bool shares_pages = false;
    std::vector<Lane> lanes = {};
    std::vector<QueuedSample> queue = {};
    /// For each kernel, the samples since the last one that was analysed.
    std::map<KernelNumber, double> skipped = {};
    std::unique_ptr<ProcessAnalysis> analysis = {};
  };

  static Allowance first_allowance(bool takes_bursts) {
    cpu_set_t cpus{};
    if (!has_other_ranks()) sched_getaffinity(0, sizeof cpus, &cpus);
    const StreamPace::Seconds now = std::chrono::system_clock::now().time_since_epoch();
    return {static_cast<std::size_t>(CPU_COUNT(&cpus)), takes_bursts, now.count()};
  }

  void on_fork(pid_t parent, pid_t child) override {
    on_end(child);
    processes_[child].map = processes_[parent].map;
  }

  void on_mapping(pid_t id, const CodeMapping& code) override {
    CodeMap& map = processes_[id].map;
    map.follow(id);
    map.add(code);
  }

  void on_end(pid_t id) override {
    const auto process = processes_.find(id);
    if (process == processes_.end()) return;
    add_counts(process->second, sums_);
    processes_.erase(process);
  }

  void on_sample(pid_t id, pid_t thread, const Sample& sample) override {
    Process& process = processes_[id];
    if (!process.key) meet(id, process);
    const std::size_t lane_number = lane_of(id, process, thread);
    Lane& lane = process.lanes[lane_number];
    sampled_seconds_ += tools_.period.count();
    round_.sampled_seconds += tools_.period.count();
    if (std::exchange(lane.last_round, rounds_) != rounds_) {
      ++round_.busy_threads;
      lane.reader = is_alive(id, thread) ? thread : id;
    }
    if (lane.is_akins || ++lane.samples % allowance_.stride() != 0) return;
    const double period = tools_.period.count() * static_cast<double>(allowance_.stride());
    const std::uint64_t number = ++lane.used_samples;
    const pid_t reader = lane.reader;
    process.map.follow(reader);
    const CodeAttribution::Owner owner = attribution_.owner_of(sample, process.map);
    RunSums& sums = sums_[*process.key];
    // A program may hide its memory at any time, so a few of its samples are checked.
    constexpr std::uint64_t samples_per_check = 16;
    if (number % samples_per_check == 0 && is_memory_forbidden(reader, sample.ip))
      sums.has_forbidden_memory = true;
    if (owner.kernel == 0 || attribution_.spins_at(owner.site.code, reader, sample.ip) ||
        process.map.kind_of(sample) == CodeMap::Kind::mpi) {
      sums.waiting_seconds += period;
      waiting_seconds_ += period;
      if (attribution_.yields_at(owner.site.code)) yielding_seconds_ += period;
      return;
    }
    sums.kernels[owner.kernel].sites.add(owner.site, {period, 1});
    process.queue.push_back({sample, owner, thread, lane_number, number, period});
    if (random_.below(++samples_in_round_) != 0) return;
    busy_process_ = id;
    busy_thread_ = thread;
  }

  void meet(pid_t id, Process& process) {
    process.key.emplace(ProcessVariables{id});
    since_new_process_ = {};
    const std::optional<pid_t> parent = parent_sharing_pages(id);
    if (!parent) return;
    process.shares_pages = true;
    if (const auto known = processes_.find(*parent); known != processes_.end())
      known->second.shares_pages = true;
  }

  std::size_t lane_of(pid_t id, Process& process, pid_t thread) {
    std::vector<Lane>& lanes = process.lanes;
    auto lane = std::find_if(lanes.begin(), lanes.end(),
                             [&](const Lane& one) { return one.thread == thread; });
    if (lane != lanes.end()) return static_cast<std::size_t>(lane - lanes.begin());
    lane = std::find_if(lanes.begin(), lanes.end(),
                        [&](const Lane& one) { return !is_alive(id, one.thread); });
    if (lane == lanes.end()) lane = lanes.insert(lane, Lane{});
    const own::String name = process_file(thread, "comm");
    *lane = {thread, is_name_of_own_thread(trimmed(name)), random_.below(std::size_t{1} << 16U),
             lane->used_samples + 1};
    return static_cast<std::size_t>(lane - lanes.begin());
  }

  /// Whether a sample of the kernel is worth a walk now. Most functions of a large program get only
  /// one or two samples. Once the allowance is spent, only kernels that are little known get walks,
  /// and the others one now and then, so that their features cover the whole run.
  [[nodiscard]] bool is_worth_analysis(KernelNumber kernel, double skipped,
                                       const Stopwatch& round) {
    // A longer round would let the feed's buffers overflow.
    const double longest_round =
        std::min(0.05, StreamPace::Seconds{feed_.time_to_fill()}.count() / 2);
    constexpr std::size_t well_known = 32;
    constexpr double most_skipped = 64;
    const std::size_t analysed = analysed_samples_[kernel];
    if (round.seconds() > longest_round || (analysed == 0 && skipped < 2)) return false;
    return analysed < well_known || skipped >= most_skipped || allowance_.has_time_for_samples();
  }

  void analyse(pid_t id, Process& process, const Stopwatch& round) {
    if (process.queue.empty()) return;
    const pid_t reader = reader_of(id, process);
    std::vector<std::size_t> unread(process.lanes.size());
    for (const QueuedSample& next : process.queue) ++unread[next.lane];
    for (const QueuedSample& next : std::exchange(process.queue, {})) {
      const KernelNumber kernel = next.owner.kernel;
      const std::size_t from_here = unread[next.lane]--;
      double& skipped = process.skipped[kernel];
      if (!is_worth_analysis(kernel, skipped, round)) {
        ++skipped;
        continue;
      }
      if (process.analysis == nullptr)
        process.analysis = std::make_unique<ProcessAnalysis>(tools_, process.map, reader);
      ++analysed_samples_[kernel];
      if (const auto scores =
              process.analysis->add(reader, next, std::exchange(skipped, 0), from_here))
        sums_[*process.key].kernels[kernel].sites.walks.push_back({next.owner.site, *scores});
    }
    if (process.analysis != nullptr) process.analysis->end_round(reader);
  }

  void start_burst() {
    bursts_->start(busy_thread_);
    process_of_burst_ = busy_process_;
  }

  void analyse_burst() {
    const std::optional<Burst> burst = bursts_->take();
    const auto process = processes_.find(process_of_burst_);
    if (!burst || process == processes_.end() || process->second.analysis == nullptr ||
        process->second.queue.empty())
      return;
    process->second.analysis->add(reader_of(process->first, process->second), *burst);
  }

  /// Returns the id by which to read the memory of a process with new samples.
  static pid_t reader_of(pid_t id, const Process& process) {
    const pid_t last = process.queue.back().thread;
    const pid_t reader = is_alive(id, last) ? last : id;
    DataReader::thread_of_forked_other = process.shares_pages ? reader : 0;
    return reader;
  }

  static void add_counts(const Process& process, ProgramSums& sums) {
    if (process.analysis == nullptr) return;
    process.analysis->for_each_kernel([&](KernelNumber number, const Kernel& kernel) {
      add_kernel(sums[*process.key].kernels[number].counted, kernel);
    });
  }

  Feed& feed_;
  Symbols symbols_;
  CodeAttribution attribution_;
  AnalysisTools tools_;
  std::map<pid_t, Process> processes_;
  ProgramSums sums_;  // lacks the counts of the processes that still run
  std::map<KernelNumber, std::size_t> analysed_samples_;
  std::optional<BurstSource> bursts_;
  pid_t process_of_burst_ = 0;
  // The next burst is taken on the thread of a random sample of the round.
  Random random_;
  std::size_t samples_in_round_ = 0;
  pid_t busy_process_ = 0;
  pid_t busy_thread_ = 0;
  Stopwatch since_new_process_;
  double sampled_seconds_ = 0;
  double waiting_seconds_ = 0;
  double yielding_seconds_ = 0;
  Allowance allowance_;
  Allowance::Round round_;
  std::uint64_t rounds_ = 0;
  Stopwatch since_last_round_;
};

}  // namespace akin::detail::sampler
