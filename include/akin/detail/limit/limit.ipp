// Implements `limit`: picks a kernel's limit from its measured or estimated top-down shares.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include <akin/model/limit.hpp>

#include <akin/detail/features/features.hpp>
#include <akin/detail/limit/evidence.hpp>
#include <akin/detail/limit/names.hpp>
#include <akin/detail/profile/kernel_kind.hpp>

namespace akin::detail {

/// Shares of a kernel's pipeline slots. They include only the stalls whose cause is known, so they
/// may add up to less than 1.
struct SlotShares {
  double working, branches, memory, core;
  bool is_estimate;
};

class LimitFinder {
 public:
  explicit LimitFinder(const Kernel& kernel) : kernel_{kernel} {}

  [[nodiscard]] Limit find() const {
    if (const auto shares = counted_shares()) return by_shares(*shares);
    if (!has_set(facts_.counts, estimated_set())) {
      const bool is_old = has_set(facts_.counts, sampled_set());
      return {unknown_limit, is_old ? why_absent(kernel_, estimated_set()) : why_no_shares()};
    }
    const SampleSplit split{kernel_};
    if (split.mpi > 2 * split.work)
      return {unknown_limit, fmt::format("{:.0f}% of its samples are of waiting in MPI",
                                         100 * split.share_of(split.mpi))};
    if (const double part = facts_.sampled_part_of_time(); part < 1.0 / 3) {
      if (split.is_refused) return {unknown_limit, refusal_reason(kernel_)};
      return {unknown_limit, fmt::format("{:.0f}% of its time is in page faults, system calls or "
                                         "waiting, which give no samples",
                                         100 * (1 - part))};
    }
    return by_shares({facts_.of_slots(slots_needed_to_issue),
                      facts_.of_slots("estimated.branch_bound"),
                      facts_.of_slots("estimated.memory_bound"),
                      facts_.of_slots(slots_lost_to_dependences), true});
  }

 private:
  [[nodiscard]] std::string why_no_shares() const {
    if (has_set(facts_.counts, topdown_set()))
      return "its top-down shares don't tell memory bound from core bound";
    if (has_part_of_set(facts_.counts, topdown_set())) return "it has too few top-down shares";
    if (backend_ran(kernel_, sampled_set()) || waits_for_gpu(kernel_))
      return why_absent(kernel_, sampled_set());
    return "it has neither top-down shares nor samples of a CPU";
  }

  /// Returns the shares that hardware counters measured. If the counters don't split backend bound
  /// into memory and core, it is split in the proportion of the sampler's estimates.
  [[nodiscard]] std::optional<SlotShares> counted_shares() const {
    if (!has_set(facts_.counts, topdown_set())) return std::nullopt;
    const auto recorded = [&](const char* name) { return facts_.value(name, topdown_slots); };
    // A kernel may lack one share of level 1, which is then what the other three leave.
    double rest = 1;
    for (const Feature& feature : topdown_set().features) {
      if (feature.part_of.empty()) rest -= compared_value(facts_.counts, feature).value_or(0);
    }
    const auto share = [&](const char* name) {
      return std::max(recorded(name).value_or(rest), 0.0);
    };
    const auto recorded_memory = recorded("topdown.memory_bound");
    const auto recorded_core = recorded("topdown.core_bound");
    const double backend =
        recorded("topdown.backend_bound")
            .value_or(recorded_memory && recorded_core ? *recorded_memory + *recorded_core : rest);
    // Likewise, one missing part of backend bound is what the other part leaves.
    double memory =
        std::max(recorded_memory.value_or(backend - recorded_core.value_or(backend)), 0.0);
    double core =
        std::max(recorded_core.value_or(backend - recorded_memory.value_or(backend)), 0.0);
    if (memory + core <= 0) {
      memory = facts_.of_slots("estimated.memory_bound");
      core = facts_.of_slots("estimated.core_bound");
    }
    if (memory + core <= 0 && backend >= clear_stall) return std::nullopt;
    // Caliper's memory bound and core bound are shares of cycles, so they have to be scaled to add
    // up to backend bound.
    const double scale = ratio_or_zero(backend, memory + core);
    return SlotShares{share("topdown.retiring"),
                      share("topdown.frontend_bound") + share("topdown.bad_speculation"),
                      scale * memory, scale * core, false};
  }

  [[nodiscard]] Limit by_shares(const SlotShares& shares) const {
    const double largest = std::max({shares.branches, shares.memory, shares.core});
    const bool lacks_rate = shares.is_estimate && !facts_.ipc();
    const auto lost = [&](const char* cause) {
      return fmt::format("{}{:.0f}% of slots {}", shares.is_estimate ? "an estimated " : "",
                         100 * largest, cause);
    };
    if (largest >= (lacks_rate ? clear_stall_without_rate : clear_stall)) {
      if (largest <= shares.memory) return by_memory(lost("wait for memory"));
      if (largest <= shares.core) return {core_limit, lost(facts_.cause_in_core())};
      if (shares.is_estimate) return by_estimated_branches(lost("are lost to branches on data"));
      return {branch_limit, lost("are lost to mispredictions and the front end")};
    }
    if (lacks_rate)
      return {unknown_limit,
              "its instructions could not be counted, and its samples show no clear stall"};
    const std::string pace =
        shares.is_estimate
            ? fmt::format("an estimated {:.1f} instructions a cycle", facts_.ipc().value_or(0))
            : fmt::format("{:.0f}% of slots retire", 100 * shares.working);
    if (shares.is_estimate && facts_.streams_at_full_speed())
      return {bandwidth_limit, pace + facts_.stream_text()};
    if (shares.working >= few_stalls) {
      return {instruction_limit, fmt::format("{}, and no stall takes over {:.0f}% of slots", pace,
                                             std::max(100 * largest, 1.0))};
    }
    return {unknown_limit, fmt::format("{}, but no known cause takes over {:.0f}% of slots", pace,
                                       std::max(100 * largest, 1.0))};
  }

  /// Samples show that branches change direction, but not whether the core has learnt their
  /// pattern. Only a low rate of instructions does. `lost` is the start of the evidence.
  [[nodiscard]] Limit by_estimated_branches(const std::string& lost) const {
    const std::optional<double> ipc = facts_.ipc();
    if (!ipc) {
      return {unknown_limit,
              "its branches on data change direction, but its instructions could not be counted "
              "to show whether the core predicts them"};
    }
    // A busy SMT sibling can halve the rate, and only a scope can test for one.
    constexpr double low_even_if_doubled = 1.75;
    if (is_unmodified(kernel_) && *ipc >= low_even_if_doubled)
      return {unknown_limit, lost + " or to a busy SMT sibling, which a scope would tell apart"};
    return {branch_limit, lost + " that change direction"};
  }

  /// Tells bandwidth from latency. `waiting` is the start of the evidence.
  [[nodiscard]] Limit by_memory(const std::string& waiting) const {
    const std::optional<bool> streams = facts_.waits_for_streams();
    if (!streams) return {unknown_limit, waiting + ", but nothing tells bandwidth from latency"};
    if (*streams) return {bandwidth_limit, waiting + facts_.stream_text()};
    return {latency_limit, waiting + facts_.latency_text()};
  }

  // The share of slots from which a stall is the limit. It is higher if the instructions could not
  // be counted.
  static constexpr double clear_stall = 0.3;
  static constexpr double clear_stall_without_rate = 0.4;
  // The share of working slots from which `instructions` is the limit.
  static constexpr double few_stalls = 0.45;

  const Kernel& kernel_;
  LimitEvidence facts_{kernel_};
};

}  // namespace akin::detail

namespace akin {

AKIN_API Limit limit(const Kernel& kernel) { return detail::LimitFinder{kernel}.find(); }

}  // namespace akin
