// The `topdown` back end: the events of this CPU's formulas, or else perf's generic ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <akin/detail/counters/perf/miss_events.hpp>
#include <akin/detail/features/sets/topdown.hpp>
#include <akin/detail/features/topdown/cpus.hpp>
#include <akin/detail/features/topdown/levels.hpp>

namespace akin::detail::perf {

class TopdownBackend final : public PerfBackend {
 public:
  using PerfBackend::PerfBackend;

  [[nodiscard]] std::string name() const override { return "topdown"; }

  std::string start(Counters& counters) override {
    const Request cycles = *find_event("cycles");
    const Trial trial = try_group({cycles}, system());
    if (!trial.failure.empty()) throw Error{trial.failure};
    if (trial.delta.counted_seconds > 0 && trial.delta.counts.front() == 0) {
      throw Error{"the PMU counts no cycles; if it is virtual, it doesn't work, so use bare metal"};
    }
    Plan plan;
    std::string note;
    try {
      plan = plan_topdown();
      note = "top-down for " + cores_;
    } catch (const Error& error) {
      cores_.clear();
      Requests events = last_level_miss_events(system());
      events.insert(events.begin(), {*find_event("instructions"), *find_event("branch-misses")});
      plan.add(events, &cycles, system());
      if (plan.groups.empty()) throw Error{plan.left_out};
      note = fmt::format("no top-down, as {}; generic events give the counters set", error.what());
    }
    note += keep_only_the_pass(plan);
    return note + ", " + adopt(pmu_source, plan, counters);
  }

 private:
  [[nodiscard]] Requirements requirements() const override { return {nullptr, true}; }

  using Use = topdown::Event::Use;

  void annotate(Origin& origin) const override {
    PerfBackend::annotate(origin);
    if (cores_.empty()) return;
    origin.metadata[cores_key] = cores_;
    if (has_smt_) origin.metadata[smt_key] = "on";
  }

  [[nodiscard]] const topdown::Cpu& this_cpu() const {
    const CpuModel id{system()};
    if (const topdown::Cpu* cpu = topdown::find_cpu({id.vendor, id.family, id.model})) return *cpu;
    fail("this CPU model is unknown to akin ({} family {:#x}, model {:#x})", id.vendor, id.family,
         id.model);
  }

  Plan plan_topdown() {
    const topdown::Cpu& cpu = this_cpu();
    has_smt_ = system().entry("/sys/devices/system/cpu/smt/active", "") == "1";
    Plan plan;
    if (!is_hybrid(system())) {
      // Without a PMU for each core type, as in a virtual machine, nothing tells the types apart.
      const bool has_one_kind = cpu.efficient_core == nullptr ||
                                !pmu_entry("cpu/events/topdown-heavy-ops").empty() ||
                                !pmu_entry("cpu_core/type").empty();
      if (!has_one_kind) throw Error{"Linux shows one PMU for this CPU's two kinds of core"};
      add_core(plan, *cpu.core, pmu_entry("cpu_core/type").empty() ? "cpu" : "cpu_core");
      return plan;
    }
    if (cpu.efficient_core == nullptr) throw Error{"akin doesn't know this CPU's efficient cores"};
    add_core_of_hybrid(plan, *cpu.core, "cpu_core");
    add_core_of_hybrid(plan, *cpu.efficient_core, "cpu_atom");
    return plan;
  }

  [[nodiscard]] Requests requests_of(const topdown::Core& core, const std::string& pmu) const {
    const std::string type_entry = pmu_entry(pmu + "/type");
    const std::uint32_t type =
        type_entry.empty() ? unsigned{PERF_TYPE_RAW} : decimal_or_hex(type_entry);
    Requests requests{{std::string{core.clock.name}, type, core.clock.config}};
    for (const topdown::Event& event : core.events) {
      const std::string name{event.name};
      const bool is_metric = event.use == Use::as_metric;
      if (is_metric && pmu_entry(fmt::format("{}/events/{}", pmu, name)).empty()) {
        fail("Linux offers no {} event (it is too old, or a hypervisor hides it)", name);
      }
      if (event.use != Use::with_smt || has_smt_) {
        requests.push_back({name, type, event.config, is_metric});
      }
    }
    return requests;
  }

  /// Adds a core's events, and throws unless they give possible shares for the trial loop. Linux
  /// doesn't check what a raw code means, and a virtual PMU may count anything.
  void add_core(Plan& plan, const topdown::Core& core, const std::string& pmu) {
    const Requests requests = requests_of(core, pmu);
    plan.add({requests.begin() + 1, requests.end()}, &requests.front(), system());
    Counts counts;
    for (const PlannedGroup& group : plan.groups) {
      for (std::size_t i = 1; i < group.requests.size(); ++i) {
        const std::string event = topdown::Event{group.requests[i].name, 0}.count_name();
        counts[event] = static_cast<double>(group.trial.counts[i]);
        counts[suffixed(event, clock_suffix)] = static_cast<double>(group.trial.counts.front());
      }
    }
    const topdown::Shares shares = core.shares({counts, has_smt_});
    if (!has_level_one(shares) && !plan.left_out.empty()) throw Error{plan.left_out};
    if (!has_level_one(shares) || !is_possible(shares, core)) {
      fail("this PMU gives impossible counts for {}'s events", core.name);
    }
    append_item(cores_, core.name);
  }

  /// Adds a core type's events without a trial. A trial counts only on that core type, and akin
  /// must not move the program's thread. Levels 1 and 2 need few counters on both types.
  void add_core_of_hybrid(Plan& plan, const topdown::Core& core, const std::string& pmu) {
    const Requests requests = requests_of(core, pmu);
    if (const int error = Group{system()}.open(requests)) {
      fail("{}'s events don't open: {}", core.name, why_refused(error, system()));
    }
    plan.groups.push_back({requests, true, {}});
    append_item(cores_, core.name);
  }

  /// Keeps only the group that AKIN_TOPDOWN_PASS selects, and returns a few words on it. Each of
  /// several runs can then count one group without multiplexing, and they are merged later.
  std::string keep_only_the_pass(Plan& plan) const {
    const std::string& setting = settings().topdown_pass;
    if (setting.empty()) return {};
    if (is_hybrid(system())) throw Error{"a hybrid CPU has no passes; unset AKIN_TOPDOWN_PASS"};
    const std::size_t passes = plan.groups.size();
    for (std::size_t pass = 1; pass <= passes; ++pass) {
      if (setting != std::to_string(pass)) continue;
      plan.groups = {plan.groups[pass - 1]};
      return fmt::format(", pass {} of {}", pass, passes);
    }
    fail("AKIN_TOPDOWN_PASS is '{}', but must be from 1 to {} on this machine", setting, passes);
  }

  std::string cores_;  // empty with generic events
  bool has_smt_ = false;
};

}  // namespace akin::detail::perf
