// The `perf` back end: the events that AKIN_PERF_EVENTS names, as perf(1) spells them.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <akin/detail/counters/perf/perf_backend.hpp>

namespace akin::detail::perf {

struct GenericEvent {
  std::string_view name;
  std::uint32_t type;
  std::uint64_t config;
};

/// Context switches and migrations are left out: they happen in kernel mode, so they would always
/// count zero.
inline constexpr std::array<GenericEvent, 15> generic_events{{
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES},
    {"cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"LLC-load-misses", PERF_TYPE_HW_CACHE,
     PERF_COUNT_HW_CACHE_LL | PERF_COUNT_HW_CACHE_OP_READ << 8U |
         PERF_COUNT_HW_CACHE_RESULT_MISS << 16U},
    {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"stalled-cycles-frontend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND},
    {"stalled-cycles-backend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
    {"ref-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES},
    {"task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
    {"cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK},
    {"page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {"minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN},
    {"major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ},
}};

inline std::optional<Request> find_event(const std::string& name) {
  for (const GenericEvent& event : generic_events) {
    if (event.name == name) return Request{name, event.type, event.config};
  }
  if (name.size() < 2 || name.front() != 'r') return std::nullopt;
  std::uint64_t config = 0;
  const auto parsed = std::from_chars(name.data() + 1, name.data() + name.size(), config, 16);
  if (parsed.ec != std::errc{} || *parsed.ptr != '\0') return std::nullopt;
  return Request{name, PERF_TYPE_RAW, config};
}

class NamedEventsBackend final : public PerfBackend {
 public:
  using PerfBackend::PerfBackend;

  [[nodiscard]] std::string name() const override { return "perf"; }

  std::string start(Counters& counters) override {
    std::vector<std::string> names = list_items(settings().perf_events);
    for (std::string& name : names) {
      if (ends_with(name, ":u")) name.resize(name.size() - 2);  // all count user mode alone
    }
    if (names.empty()) throw Error{"it runs only if AKIN_PERF_EVENTS names events"};
    const Plan plan = plan_for(names);
    if (!plan.left_out.empty()) log_line("AKIN_PERF_EVENTS: " + plan.left_out);
    if (plan.groups.empty()) throw Error{plan.left_out};
    return "the events of AKIN_PERF_EVENTS, " + adopt(name(), plan, counters);
  }

 private:
  [[nodiscard]] bool excludes_waiting() const override { return false; }

  /// Software events get a group of their own, which never has to wait for the PMU.
  [[nodiscard]] Plan plan_for(const std::vector<std::string>& names) const {
    Plan plan;
    Requests hardware;
    Requests software;
    for (const std::string& name : distinct(names)) {
      if (const std::optional<Request> event = find_event(name)) {
        (event->type == PERF_TYPE_SOFTWARE ? software : hardware).push_back(*event);
        continue;
      }
      std::string known;
      for (const GenericEvent& event : generic_events) append_item(known, event.name);
      plan.leave_out(name, "it is neither a raw code like r01c2 nor one of " + known);
    }
    plan.add(hardware, nullptr, system());
    plan.add(software, nullptr, system());
    return plan;
  }
};

}  // namespace akin::detail::perf
