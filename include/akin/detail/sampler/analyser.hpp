// Turns a sample into counts for the kernel that it is attributed to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include <akin/collect/backend.hpp>
#include <akin/detail/sampler/attribution/code_map.hpp>
#include <akin/detail/sampler/attribution/scope_code.hpp>
#include <akin/detail/sampler/estimates/kernel_meter.hpp>
#include <akin/detail/sampler/features/operation_counts.hpp>
#include <akin/detail/sampler/features/sample_counters.hpp>
#include <akin/detail/sampler/features/scores.hpp>
#include <akin/detail/sampler/features/stalls.hpp>
#include <akin/detail/sampler/features/working_set.hpp>
#include <akin/detail/sampler/hotspots/sites.hpp>
#include <akin/detail/sampler/hotspots/walked_regions.hpp>
#include <akin/detail/sampler/sources/pace.hpp>
#include <akin/detail/sampler/stream.hpp>
#include <akin/detail/sampler/walk/walker.hpp>
#include <akin/detail/sampler/x86_64/core_speed.hpp>
#include <akin/detail/sampler/x86_64/spinning.hpp>
#include <akin/detail/system/own_heap.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail::sampler {

class Analyser {
 public:
  explicit Analyser(SampleCounters counters) : counters_{std::move(counters)} {}

  /// A sample, with what the engine knows about it.
  struct SampleContext {
    pid_t reader;  // the calling thread's id, for reading the program's memory
    /// The sample's position in its ring.
    std::uint64_t position;
    const Sample& sample;
    const Sample* previous;
    bool in_openmp_runtime;
    bool is_of_helper;
    /// Receives the features of a walk from the sample, if there is one. It may be null.
    std::optional<WalkScores>* walk_scores = nullptr;
  };

  /// Adds a sample to the counts in `ledger`. Returns whether the sample shows the kernel's own
  /// work, and so can be the first of a pair.
  bool add(Ledger& ledger, Stream& stream, const SampleContext& seen) {
    // Each thread has its own CPU caches, and so its own history. Short-lived threads share one
    // history, since none of them gets enough samples.
    const bool is_short_lived = stream.has_scopes && stream.samples_early;
    History& history = history_of(ledger, is_short_lived ? nullptr : &stream);
    const Account account{&ledger, history.walks % batch_count};
    const double period = stream.pace.seconds + stream.dropped_seconds;
    // Adding zero tells `measure` that samples are arriving.
    account.add(counters_.work, 0);
    account.add(counters_.seconds, period);
    const pid_t reader = seen.reader;
    const CodeMap::Kind kind = code_.map().kind_of(seen.sample);
    if (const std::optional<Counter> other = other_than_work(kind, seen)) {
      account.add(*other, stream.pace.weight);
      return false;
    }
    account.add(counters_.working_seconds, period);
    if (seen.is_of_helper) account.add(counters_.helpers, period);
    if (seen.is_of_helper && !stream.evidence.shares_code_with(ledger.name_hash()))
      account.add(counters_.delegated, period);
    // If a thread was found only after its start, an unknown part of its work has no samples.
    const bool is_found_late = seen.is_of_helper && !stream.is_in_team() &&
                               (stream.evidence.is_short_lived || stream.worker_argument);
    account.add(counters_.dropped, is_found_late ? period : stream.dropped_seconds);
    const bool is_generated = kind == CodeMap::Kind::generated;
    const CodeCopy* copy = is_generated ? code_as_it_was(stream, seen) : nullptr;
    if (is_generated && copy == nullptr) {
      account.add(counters_.unreadable, stream.pace.weight);
      return false;
    }
    throttle_.note_sample(++history.samples, period);
    history.waiting_weight += stream.pace.weight;
    Team& team = *history.team;
    team.holds.earn(period / static_cast<double>(team.threads));
    KernelMeter& meter = meter_of(ledger, team);
    const bool is_in_place = copy == nullptr || copy->is_in_place(reader, seen.sample.ip);
    if (is_in_place) meter.add_sample(reader, stream, seen.previous, seen.sample);
    const std::optional<WalkScores> found =
        add_features(reader, seen.sample, copy, history, account, meter);
    if (seen.walk_scores != nullptr) *seen.walk_scores = found;
    if (code_.reads_copy()) code_.read_from(nullptr);
    // No pair can be counted from a sample whose code has since been replaced.
    return is_in_place;
  }

  /// Makes this the analyser of the unmodified process that has `thread`.
  void follow(pid_t thread, OtherProgram& program) { code_.follow(thread, program); }

  /// Adds a sample of that process, which shows the work of the kernel whose number `ledger` has.
  /// `first` is the sample that it makes a pair with, or null. Returns what a walk found, if any.
  std::optional<WalkScores> add_of_other(pid_t reader, Ledger& ledger, SampledThread& thread,
                                         const Sample* first, const Sample& sample) {
    History& history = history_of(ledger, &thread);
    const Account account{&ledger, history.walks % batch_count};
    account.add(counters_.seconds, thread.pace.seconds);
    account.add(counters_.working_seconds, thread.pace.seconds);
    history.waiting_weight += thread.pace.weight;
    KernelMeter& meter = meter_of(ledger, *history.team);
    tools_.counter.kernel = static_cast<KernelNumber>(ledger.number());
    meter.add_sample(reader, thread, first, sample);
    return add_features(reader, sample, nullptr, history, account, meter);
  }

  /// Returns the meter of one of that process's kernels, or null before its first sample.
  KernelMeter* meter_of_other(const Ledger& ledger) {
    const auto meter = meters_.find(&ledger);
    tools_.counter.kernel = static_cast<KernelNumber>(ledger.number());
    return meter != meters_.end() ? &meter->second : nullptr;
  }

  /// Records that a thread which can't be sampled is running `kernel`.
  void note_refusal(Ledger* kernel) const {
    if (kernel != nullptr) Account{kernel, 0}.add(counters_.refused, 1);
  }

  /// Whether a sample is in akin's own code for a scope.
  bool is_scope_code(const SampleContext& seen) {
    return scope_code_.holds(seen.reader, seen.sample.ip);
  }

  /// Whether a sample is in MPI or OpenMP's runtime, or its thread spins.
  bool is_waiting(const SampleContext& seen) {
    return seen.in_openmp_runtime || code_.map().kind_of(seen.sample) == CodeMap::Kind::mpi ||
           is_spinning(seen.reader, seen.sample.ip);
  }

  CodeMap& code_map() { return code_.map(); }
  Throttle& throttle() { return throttle_; }

  /// Ends a round: walks the calls that were captured, and asks for new ones.
  void follow_calls() {
    const QuietFloatingPoint quiet;
    const pid_t reader = this_thread_id();
    for (auto& entry : meters_) entry.second.follow_calls(reader);
    for (auto& entry : meters_) entry.second.end_round(reader);
    // New calls are requested last, since the walks above could slow a call down and distort its
    // rate.
    for (auto& entry : meters_) entry.second.ask_for_call();
  }

  EngineHandle& engine_handle() { return tools_.engine_handle; }

  /// Walks the calls whose threads are being held, and releases those threads.
  void serve_holds() {
    const QuietFloatingPoint quiet;
    const pid_t reader = this_thread_id();
    for (auto& entry : meters_) entry.second.serve_hold(reader);
  }

  void set_pace(Pace pace, bool measuring) {
    thorough_ = measuring;
    tools_.budget.set_effort(std::max(static_cast<double>(pace.rate) / Pace::usual_rate, 1.0));
    if (!measuring) return;
    // All bodies of `measure` have the empty name, and the previous one may have run on another
    // thread. What was learnt about that body must not carry over.
    Team& team = teams_[std::hash<std::string_view>{}("")];
    team.rewriting = {};
    team.holds = {};
  }

 private:
  /// The state that all threads of one kernel share.
  struct Team {
    unsigned generation = 0;  // rises with each reset of the profile
    std::size_t threads = 0;
    Footprint footprint;
    RewriteFindings rewriting;
    KernelHoldBudget holds;
    WalkedRegions regions = {};
  };

  /// The state of one kernel on one thread.
  struct History {
    unsigned clear_count = 0;
    std::uint64_t samples = 0;
    std::uint64_t walks = 0;
    std::uint64_t waiting = 0;  // samples since the last walk
    double waiting_weight = 0;
    Footprint footprint;
    Team* team = nullptr;
    unsigned team_generation = 0;
    double last_level = 0.5;  // the latest value of `sampled.working_set`
  };

  History& history_of(Ledger& ledger, const SampledThread* thread) {
    History& history = histories_[{&ledger, thread}];
    if (history.team == nullptr || history.clear_count != ledger.clear_count())
      start_history(history, ledger);
    return history;
  }

  KernelMeter& meter_of(Ledger& ledger, Team& team) {
    return meters_.try_emplace(&ledger, tools_, ledger, team.rewriting, team.holds).first->second;
  }

  /// Returns the counter for a sample that is not kernel work, and so gives no features.
  std::optional<Counter> other_than_work(CodeMap::Kind kind, const SampleContext& seen) {
    const Address ip = seen.sample.ip;
    if (kind == CodeMap::Kind::mpi) return counters_.mpi;
    if (is_spinning(seen.reader, ip)) return counters_.spinning;
    if (seen.in_openmp_runtime) return counters_.runtime;
    if (is_scope_code(seen)) return counters_.scopes;
    return std::nullopt;
  }

  /// Returns the generated code around a sample, as it was when the sample was taken. Returns null
  /// if the call has ended and left no copy.
  const CodeCopy* code_as_it_was(Stream& stream, const SampleContext& seen) {
    stream.copies.ask();
    running_code_.read(seen.reader, seen.sample.ip);
    if (!stream.own_markers.has_edges_ahead()) return &running_code_;
    return stream.copies.find(seen.position, seen.sample.ip);
  }

  /// Walks from a sample. Generated code may be replaced at any time, and may even change back. So
  /// if the walk met code that differs from `copy`, it is repeated on the copy.
  const Trace& walk(pid_t reader, const Sample& sample, const CodeCopy* copy) {
    const Trace& trace = walker_.walk(reader, sample);
    if (copy == nullptr || (copy->is_in_place(reader, sample.ip) && code_.agrees_with(*copy)))
      return trace;
    code_.read_from(copy);
    return walker_.walk(reader, sample);
  }

  /// Walks from the sample if a walk is due. Adds the resulting features to `account`, and returns
  /// them.
  std::optional<WalkScores> add_features(pid_t reader, const Sample& sample, const CodeCopy* copy,
                                         History& history, const Account& account,
                                         KernelMeter& meter) {
    // A walk costs far more than a sample. The more walks a kernel has had, the more samples each
    // new walk represents, so the cost grows only with the square root of the kernel's time.
    constexpr std::uint64_t first_walks = 16;
    constexpr std::uint64_t walks_per_step = 3;
    const std::uint64_t samples_to_skip =
        (std::max(history.walks, first_walks) - first_walks) / walks_per_step;
    const bool is_due = ++history.waiting > samples_to_skip || thorough_;
    const double for_part = history.team->regions.note_sample(sample.ip, is_due);
    // A walk for the sake of one loop would overrate that loop among the kernel's features.
    if (!is_due && for_part > 0)
      return describe(reader, sample, copy, history, {}, for_part, nullptr);
    if (!is_due) return std::nullopt;
    history.waiting = 0;
    ++history.walks;
    return describe(reader, sample, copy, history, account,
                    std::exchange(history.waiting_weight, 0), &meter);
  }

  /// Walks from the sample, and adds the features to `account`. `meter` may be null.
  std::optional<WalkScores> describe(pid_t reader, const Sample& sample, const CodeCopy* copy,
                                     History& history, const Account& account, double weight,
                                     KernelMeter* meter) {
    const Trace& trace = walk(reader, sample, copy);
    if (trace.steps.empty()) {
      account.add(counters_.unreadable, weight);
      return std::nullopt;
    }
    if (meter != nullptr) meter->note_loop(trace.loop);
    const OperationCounts& counts = operation_counter_.count(trace);
    account.add(counters_.work, weight);
    auto counter = counters_.scores.begin();
    WalkScores found{{}, {}, weight};
    auto kept = found.scores.begin();
    for (const Score& score : scores_of(counts)) {
      account.add(*counter++, weight * score.value);
      *kept++ = static_cast<float>(score.value);
    }
    const std::optional<double> level = working_set_level(counts, history);
    for (const Score& score :
         scores_of(expected_stalls(trace, counts, level.value_or(history.last_level))))
      account.add(*counter++, weight * score.value);
    if (!level) return found;
    history.last_level = *level;
    account.add(counters_.sized, weight);
    account.add(counters_.working_set, weight * *level);
    found.working_set = static_cast<float>(*level);
    return found;
  }

  /// Begins a thread's history of a kernel, at its first sample or after a reset of the profile.
  void start_history(History& history, Ledger& ledger) {
    Account{&ledger, 0}.add(counters_.reader_checks, 1);
    Account{&ledger, 0}.add(counters_.reader_clocks, measure_cycles_per_second());
    Team& team = teams_[ledger.name_hash()];
    if (history.team != nullptr && history.team_generation == team.generation)
      team = {team.generation + 1, 0, {}, {}, {}};
    ++team.threads;
    history = {};
    history.clear_count = ledger.clear_count();
    history.team = &team;
    history.team_generation = team.generation;
  }

  /// Estimates `sampled.working_set` around the address that the thread was waiting for. That way a
  /// large table that takes the time counts for more than the small ones beside it.
  std::optional<double> working_set_level(const OperationCounts& counts, History& history) {
    if (counts.accesses() == 0) return 0;
    if (counts.addresses.empty()) return std::nullopt;
    const Address any = counts.addresses[random_.below(counts.addresses.size())];
    const Address address = counts.awaited ? *counts.awaited : any;
    Team& team = *history.team;
    const std::optional<double> own = history.footprint.size_around(address);
    const std::optional<double> all = team.threads > 1 ? team.footprint.size_around(address) : own;
    history.footprint.add(any);
    team.footprint.add(any);
    if (!all) return std::nullopt;
    return caches_.level(own.value_or(*all / static_cast<double>(team.threads)), *all,
                         team.threads);
  }

  SampleCounters counters_;
  CodeCache code_;
  CodeCopy running_code_;
  Walker walker_{code_};
  ScopeCode scope_code_{code_};
  MeterTools tools_{code_, counters_.rates};
  own::Map<const Ledger*, KernelMeter> meters_;
  OperationCounter operation_counter_;
  CacheScale caches_;
  Random random_;
  Throttle throttle_;
  bool thorough_ = false;
  own::Map<std::pair<const Ledger*, const SampledThread*>, History> histories_;
  own::Map<std::size_t, Team> teams_;
};

}  // namespace akin::detail::sampler
