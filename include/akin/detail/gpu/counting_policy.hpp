// Decides which launches are counted, and for which feature sets.
#pragma once

#include <cstdint>
#include <string>

#include <akin/detail/collect/settings.hpp>
#include <akin/detail/features/gpu_metrics.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/parse_number.hpp>

namespace akin::detail::cupti {

/// Why a launch is due to be counted.
enum class CountReason : std::uint8_t { none, first_count, further_count };

struct CountingPolicy {
  gpu::SetNames sets{std::string{gpu_traffic_set_name}};  // empty for times and shapes alone
  std::uint64_t first_launches = 3;
  bool has_budget = true;      // unless the user has asked for launches or for replay
  double timeout_seconds = 2;  // of a wait for a busy GPU, before or after a counted launch

  [[nodiscard]] bool may_replay() const {
    return sets.size() > 1 || (!sets.empty() && sets.front() != gpu_traffic_set_name);
  }

  /// Whether the budget allows another counted launch. One can take 0.2 s, and a program may have
  /// hundreds of kernels. The budget grows with `age`, the seconds since the first scope.
  [[nodiscard]] bool can_afford(CountReason reason, double spent_seconds, double age) const {
    const double budget = reason == CountReason::first_count ? 10 + 0.05 * age : 2 + 0.01 * age;
    return !has_budget || spent_seconds < budget;
  }

  /// Whether this is the 10th launch, the 100th and so on. Without replay these are cheap to count,
  /// and show the kernel once it has warmed up.
  [[nodiscard]] bool counts_later_launch(std::uint64_t ordinal) const {
    while (ordinal > 10 && ordinal % 10 == 0) ordinal /= 10;
    return ordinal == 10 && !may_replay();
  }

  [[nodiscard]] std::string description() const {
    if (sets.empty()) return "times and launch shapes";
    return fmt::format("{} from each kernel's first {} launches{}", joined(sets), first_launches,
                       may_replay() ? ", by replay" : " and its 10th, 100th and so on");
  }
};

inline gpu::SetNames parse_sets(const std::string& setting) {
  if (trimmed(setting) == "none" || trimmed(setting) == "off") return {};
  gpu::SetNames sets = distinct(list_items(setting));
  for (const std::string& set : sets) {
    if (set == set_name(set) && gpu::is_in(gpu::all_sets(), set)) continue;
    fail("AKIN_GPU_FEATURES has '{}', but must be none, or a list of {}", set,
         joined(gpu::all_sets()));
  }
  return sets;
}

inline std::uint64_t parse_launches(const std::string& setting) {
  constexpr std::uint64_t most = 1000;
  const std::uint64_t launches = parse_number<std::uint64_t>(setting).value_or(0);
  if (launches >= 1 && launches <= most) return launches;
  fail("AKIN_GPU_LAUNCHES is '{}', but must be a whole number from 1 to {}", setting, most);
}

inline double parse_timeout(const std::string& setting) {
  const double seconds = parse_number<double>(setting).value_or(0);
  constexpr double most = 86'400;
  if (is_finite(seconds) && seconds > 0 && seconds <= most) return seconds;
  fail("AKIN_GPU_WAIT is '{}', but must be a number of seconds above 0, up to {}", setting, most);
}

/// Throws if one of the GPU's settings is not valid.
inline CountingPolicy policy_from(const Settings& settings) {
  CountingPolicy policy;
  if (!list_items(settings.gpu_features).empty()) policy.sets = parse_sets(settings.gpu_features);
  if (!settings.gpu_launches.empty()) policy.first_launches = parse_launches(settings.gpu_launches);
  policy.has_budget = settings.gpu_launches.empty() && !policy.may_replay();
  if (!settings.gpu_wait.empty()) policy.timeout_seconds = parse_timeout(settings.gpu_wait);
  return policy;
}

}  // namespace akin::detail::cupti
