// Walks the code of another process from its samples, and keeps the sums of each of its kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include <akin/detail/sampler/analyser.hpp>
#include <akin/detail/sampler/program/code_attribution.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail::sampler {

/// What all processes of a program are analysed with.
struct AnalysisTools {
  AnalysisTools(CodeAttribution& code, StreamPace::Seconds between_samples, bool takes_bursts)
      : attribution{code}, period{between_samples}, has_bursts{takes_bursts} {
    counters.rates.declare_bursts(names);
  }

  CodeAttribution& attribution;
  StreamPace::Seconds period;
  bool has_bursts;
  Counters names;
  SampleCounters counters{names};
};

/// A sample of work that waits for its analysis.
struct QueuedSample {
  Sample sample;
  CodeAttribution::Owner owner;
  pid_t thread;
  /// Numbers the thread. A thread that has ended leaves its lane to a new one, so that short-lived
  /// threads share what is learnt about them.
  std::size_t lane;
  std::uint64_t number;  // among the samples of its lane that are used
  double seconds;        // the CPU time that it stands for
};

class ProcessAnalysis final : private OtherProgram {
 public:
  ProcessAnalysis(AnalysisTools& tools, CodeMap& map, pid_t thread)
      : tools_{tools}, map_{map}, analyser_{tools.counters} {
    analyser_.follow(thread, *this);
  }

  /// Analyses a sample, for itself and for the `skipped` ones of its kernel before it. `unread` is
  /// the number of its thread's samples from this one on.
  std::optional<WalkScores> add(pid_t reader, const QueuedSample& next, double skipped,
                                std::size_t unread) {
    const KernelNumber number = next.owner.kernel;
    Ledger& ledger =
        ledgers_.try_emplace(number, number, tools_.names.names().size(), number).first->second;
    KernelOnLane& lane = lanes_[{number, next.lane}];
    const StreamPace::Seconds period{next.seconds};
    if (lane.thread != next.thread || lane.pace.usual_period != period || skipped > 0)
      lane.restart();
    lane.thread = next.thread;
    lane.unread = unread;
    lane.pace = {period * (1 + skipped), period};
    lane.pace.note_sample();
    KernelMeter* meter = analyser_.meter_of_other(ledger);
    const bool are_calls_short =
        lane.is_scattered() || (meter != nullptr && meter->has_met_other_kernels());
    std::optional<Sample> first = lane.start_of_pair(next, are_calls_short, skipped > 0);
    // A walk across many calls is costly and often fails, so bursts get the first chance.
    if (tools_.has_bursts && (are_calls_short || !lane.is_steady()) &&
        (meter == nullptr || !meter->do_bursts_fail()))
      first.reset();
    if (skipped == 0) lane.note_chance_of_pair(first.has_value());
    if (skipped > 0 && meter != nullptr)
      meter->add_skipped_pairs((1 + skipped) * lane.paired_share());
    const auto scores =
        analyser_.add_of_other(reader, ledger, lane, first ? &*first : nullptr, next.sample);
    lane.recent.add(next.sample);
    return scores;
  }

  void add(pid_t reader, const Burst& burst) {
    const auto kernel_of = [&](const Sample& sample) {
      return tools_.attribution.owner_of(sample, map_).kernel;
    };
    const auto ledger = ledgers_.find(kernel_of(burst.first));
    if (ledger == ledgers_.end()) return;
    analyser_.meter_of_other(ledger->second)
        ->add_burst(reader, burst, kernel_of(burst.second) == ledger->first);
  }

  void end_round(pid_t reader) {
    for (const auto& entry : ledgers_) analyser_.meter_of_other(entry.second)->end_round(reader);
  }

  /// Calls `use(number, kernel)` for each kernel, which has only its batches of raw sums.
  template <class Use>
  void for_each_kernel(Use use) const {
    for (const auto& [number, ledger] : ledgers_) {
      Kernel kernel;
      kernel.batches.resize(batch_count);
      const std::vector<std::string>& names = tools_.names.names();
      for (std::size_t i = 0; i < names.size(); ++i) {
        for (std::size_t batch = 0; batch < batch_count && ledger.has(i); ++batch)
          kernel.batches[batch].counts[names[i]] = ledger.sum(i, batch);
      }
      use(number, kernel);
    }
  }

 private:
  /// One kernel's samples on one lane.
  class KernelOnLane final : public SampledThread {
   public:
    [[nodiscard]] std::size_t unread_samples() const override { return unread; }
    [[nodiscard]] bool is_still_in_its_call() const override { return true; }

    void restart() {
      recent.clear();
      anchor_.reset();
    }

    /// Whether most samples follow one of another kernel.
    [[nodiscard]] bool is_scattered() const { return 2 * in_a_row_ + 4 < samples_; }

    /// Whether nearly all samples follow one of the same kernel.
    [[nodiscard]] bool is_steady() const { return 5 * in_a_row_ >= 4 * samples_; }

    /// Returns the sample from which the instructions up to `next` are to be counted, if any. In
    /// long calls that is the one just before. If calls are short, the kernel's part of the time
    /// between two samples is a matter of chance, which a pair of several periods evens out.
    std::optional<Sample> start_of_pair(const QueuedSample& next, bool are_calls_short,
                                        bool follows_skip) {
      constexpr double periods_in_long_pair = 8;
      const bool is_in_a_row = std::exchange(last_number_, next.number) + 1 == next.number;
      samples_ += follows_skip ? 0 : 1;
      in_a_row_ += is_in_a_row ? 1 : 0;
      periods_in_pair = are_calls_short ? periods_in_long_pair : 1;
      if (!are_calls_short) {
        anchor_.reset();
        if (!is_in_a_row) recent.clear();
        return recent.latest() != nullptr ? std::optional{*recent.latest()} : std::nullopt;
      }
      if (anchor_ && ++since_anchor_ < periods_in_long_pair) return std::nullopt;
      since_anchor_ = 0;
      return std::exchange(anchor_, next.sample);
    }

    void note_chance_of_pair(bool is_paired) {
      ++chances_;
      paired_ += is_paired ? periods_in_pair : 0;
    }

    /// Returns the share of the samples that are in a pair, where none is skipped.
    [[nodiscard]] double paired_share() const { return ratio_or_zero(paired_, chances_); }

    pid_t thread = 0;
    std::size_t unread = 0;

   private:
    std::uint64_t last_number_ = 0;
    std::size_t samples_ = 0;
    std::size_t in_a_row_ = 0;
    std::optional<Sample> anchor_;
    double since_anchor_ = 0;
    double chances_ = 0;
    double paired_ = 0;
  };

  KernelNumber kernel_at(Address address) override {
    return tools_.attribution.kernel_at(map_.place_of(address));
  }

  Address own_copy_of(Address address) override {
    return tools_.attribution.own_copy_of(map_.place_of(address));
  }

  AnalysisTools& tools_;
  CodeMap& map_;
  std::map<KernelNumber, Ledger> ledgers_;
  std::map<std::pair<KernelNumber, std::size_t>, KernelOnLane> lanes_;
  Analyser analyser_;
};

}  // namespace akin::detail::sampler
