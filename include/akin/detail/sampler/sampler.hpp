// The back end for machines without counters: it samples registers and reads the code there.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <akin/collect/backend.hpp>
#include <akin/detail/collect/builtin_backend.hpp>
#include <akin/detail/collect/run_watch.hpp>
#include <akin/detail/collect/tables/thread_table.hpp>
#include <akin/detail/features/sum_converter.hpp>
#include <akin/detail/sampler/engine.hpp>
#include <akin/detail/sampler/hotspots/run_describer.hpp>
#include <akin/detail/sampler/sources/choice.hpp>
#include <akin/detail/system/per_process.hpp>

namespace akin::detail::sampler {

class SamplerBackend final : public BuiltinBackend, RunWatch {
 public:
  [[nodiscard]] std::string name() const override { return "sampler"; }

  /// Chooses the source of samples. Leaves no trace in the process, so `doctor` can call it too.
  std::string start(Counters& counters) override {
    require_readable_memory();
    pace_ = parse_pace(settings().sampler_hz);
    const SourceChoice source = choose_source(settings().sampler_source);
    uses_ring_ = source.uses_ring;
    is_ring_forced_ = settings().sampler_source == "ring";
    counters_.emplace(counters);
    width_ = issue_width();
    return source.description;
  }

  std::unique_ptr<Probe> attach() override {
    return std::make_unique<StreamProbe>(engine(), *counters_, width_);
  }
  void flush() override { engine().flush(); }
  void focus(bool measuring) override { engine().focus(measuring); }

  /// A forked child has none of its parent's rings, timers or threads, and the engine's locks may
  /// be held. So the child abandons them all.
  void forked() override {
    engine_.forget();
    abandon(Stream::first.exchange(nullptr));
    is_forked_ = true;
    refusal_ = nullptr;
    const ThreadTable* table = ThreadState::here().ready_table;
    prelude_.begin_in_child(table != nullptr && table->has_open_scope());
  }

 private:
  std::string start_trial(Counters& counters) override {
    return start(counters).append(describer_.why_no_names());
  }

  RunWatch* run_watch() override { return this; }

  /// Only a program that will write a profile is sampled before its first scope, since another may
  /// never have one.
  void note_selection(bool is_selected) override {
    const bool is_wanted = !settings().output.empty() && settings().sampler_source != "signal";
    prelude_.set_sampling(is_selected && is_wanted);
  }

  void note_first_scope() override { prelude_.end(); }

  void note_reset() override {
    prelude_.reset();
    if (Engine* engine = engine_.if_made())
      engine->with_sites([](SiteRecorder& sites) { sites.reset(); });
  }

  void describe(Run& run) override {
    const OwnWork own_work{engine()};
    describer_.describe(
        run, engine().with_sites([&](SiteRecorder& sites) { return sites.so_far(run.kernels); }));
  }

  void describe_measured(Kernel& kernel) override {
    const OwnWork own_work{engine()};
    describer_.describe(kernel,
                        engine().with_sites([](SiteRecorder& sites) { return sites.measured(); }));
  }

  std::optional<OutsideScopes> outside_for_checkpoint(double kernel_seconds) override {
    Engine* engine = engine_.if_made();
    if (engine == nullptr) return std::nullopt;
    return engine->with_sites(
        [&](SiteRecorder& sites) { return sites.times().without_hotspots(kernel_seconds); });
  }

  void describe_sums(SumConverter& sum_converter) const override {
    sum_converter.has_samples = true;
  }

  void annotate(Origin& origin) const override {
    if (const Refusal refusal = refusal_) origin.metadata[unsampled_threads_key] = refusal;
  }

  void flush_for_checkpoint() noexcept override {
    if (Engine* engine = engine_.if_made()) engine->flush_for_checkpoint();
  }

  /// While it lives, the calling thread's samples are no part of the run.
  class OwnWork {
   public:
    explicit OwnWork(Engine& engine) : engine_{engine} { engine_.set_works_for_akin(true); }
    ~OwnWork() { engine_.set_works_for_akin(false); }
    OwnWork(const OwnWork&) = delete;
    OwnWork& operator=(const OwnWork&) = delete;

   private:
    Engine& engine_;
  };

  class StreamProbe final : public Probe {
   public:
    StreamProbe(Engine& engine, const SampleCounters& counters, std::uint64_t width)
        : engine_{engine}, stream_{engine.add_this_thread()}, counters_{counters}, width_{width} {}
    ~StreamProbe() override { engine_.remove_this_thread(stream_); }
    StreamProbe(const StreamProbe&) = delete;
    StreamProbe& operator=(const StreamProbe&) = delete;

    void on_edge(const Edge& edge) override {
      stream_.on_edge(edge);
      if (edge.opening || !edge.from) return;
      const std::uint64_t head = stream_.ring.head();
      if (std::exchange(head_at_last_check_, head) != head) check_core(edge);
    }

   private:
    /// Measures the core's clock rate and whether its sibling hardware thread is busy, which only
    /// the kernel's own thread can do. Runs after a call that had a sample, at no scope's expense.
    [[gnu::cold]] void check_core(const Edge& edge) const noexcept {
      ThreadTable* table = ThreadState::here().ready_table;
      if (table == nullptr) return;
      table->run_uncharged(edge, [&] {
        const QuietFloatingPoint quiet;
        edge.from.add(counters_.core_checks, 1);
        edge.from.add(counters_.clock_rates, measure_cycles_per_second());
        edge.from.add(counters_.shared_cores, core_is_shared(width_) ? 1 : 0);
      });
    }

    ProbeBypass* bypass() override { return &stream_.bypass; }
    CallWatch* watch_first_call(const Ledger& kernel) noexcept override {
      engine_.note_new_kernel();
      return stream_.first_calls.offer(kernel);
    }

    Engine& engine_;
    Stream& stream_;
    const SampleCounters& counters_;
    std::uint64_t width_;
    std::uint64_t head_at_last_check_ = 0;
  };

  Engine& engine() {
    return engine_.get([&] {
      DataReader::require_available();
      Sources sources;
      if (uses_ring_) sources.push_back(std::make_unique<RingSource>());
      // The signal source also takes the threads for which perf has no lockable memory left.
      if (!uses_ring_ || (!is_ring_forced_ && is_survivable({SYS_timer_create})))
        sources.push_back(std::make_unique<SignalSource>());
      auto made = std::make_unique<Engine>(std::move(sources), refusal_, *counters_, pace_,
                                           prelude_.take());
      if (is_forked_) made->expect_short_life();
      return made;
    });
  }

  bool uses_ring_ = false;
  bool is_ring_forced_ = false;
  bool is_forked_ = false;
  std::atomic<Refusal> refusal_{nullptr};
  std::uint64_t width_ = 0;
  Pace pace_{Pace::usual_rate};
  std::optional<SampleCounters> counters_;
  Prelude prelude_;
  RunDescriber describer_;
  PerProcess<Engine> engine_;
};

}  // namespace akin::detail::sampler
