// Which launches are counted, and for which sets.
#pragma once

#include <cstdint>
#include <string>

#include <akin/detail/collect/environment.hpp>
#include <akin/detail/features/gpu_metrics.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/parse_number.hpp>

namespace akin::detail::cupti {

/// Why a launch is due to be counted.
enum class Need : std::uint8_t { none, first_count, further_count };

struct Settings {
  gpu::SetNames sets{std::string{gpu_traffic_set_name}};  // empty for times and shapes alone
  std::uint64_t first_launches = 3;
  bool has_budget = true;       // unless the user has asked for launches or for replay
  double patience_seconds = 2;  // with a busy GPU, before a counted launch or after it

  [[nodiscard]] bool may_replay() const {
    return sets.size() > 1 || (!sets.empty() && sets.front() != gpu_traffic_set_name);
  }

  /// A count can take 0.2 s, and a code has hundreds of kernels, so counting has a budget. It grows
  /// with `age`, the seconds since the first scope.
  [[nodiscard]] bool can_afford(Need need, double spent_seconds, double age) const {
    const double budget = need == Need::first_count ? 10 + 0.05 * age : 2 + 0.01 * age;
    return !has_budget || spent_seconds < budget;
  }

  /// Without replay, a few later launches are cheap, and show the kernel once it has warmed up.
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

inline double parse_patience(const std::string& setting) {
  const double seconds = parse_number<double>(setting).value_or(0);
  constexpr double most = 86'400;
  if (is_finite(seconds) && seconds > 0 && seconds <= most) return seconds;
  fail("AKIN_GPU_WAIT is '{}', but must be a number of seconds above 0, up to {}", setting, most);
}

inline Settings read_settings() {
  Settings settings;
  const std::string sets = environment("AKIN_GPU_FEATURES");
  if (!list_items(sets).empty()) settings.sets = parse_sets(sets);
  const std::string launches = environment("AKIN_GPU_LAUNCHES");
  if (!launches.empty()) settings.first_launches = parse_launches(launches);
  settings.has_budget = launches.empty() && !settings.may_replay();
  const std::string patience = environment("AKIN_GPU_WAIT");
  if (!patience.empty()) settings.patience_seconds = parse_patience(patience);
  return settings;
}

}  // namespace akin::detail::cupti
