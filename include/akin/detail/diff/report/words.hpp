// The phrases, and the order of kernels, that all forms of a diff's report share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <akin/analysis/diff.hpp>
#include <akin/detail/compare/report/basis_text.hpp>
#include <akin/detail/profile/whole_run.hpp>

namespace akin::detail {

inline std::string name_of(Verdict verdict) { return name_in(verdict_names(), verdict); }

/// Returns a phrase such as "1.25 times slower".
inline std::string ratio_words(double ratio) {
  const double factor = ratio >= 1 ? ratio : ratio_or_zero(1, ratio);
  int decimals = 0;
  if (factor < 9.95) decimals = 1;
  if (factor < 1.995) decimals = 2;
  return fmt::format("{:.{}f} times {}", factor, decimals, ratio >= 1 ? "slower" : "faster");
}

/// Returns the kernel's share of the time, or nothing if it has no time.
inline std::optional<double> known_share(const KernelDiff& kernel) {
  return kernel.current_seconds ? std::optional{kernel.time_share} : std::nullopt;
}

inline std::optional<double> known_share(const LoneKernel& kernel) {
  return kernel.seconds ? std::optional{kernel.time_share} : std::nullopt;
}

inline std::string time_words(const KernelDiff& kernel) {
  if (!kernel.baseline_seconds || !kernel.current_seconds) {
    return kernel.current_seconds ? "not compared: no time in the baseline"
                                  : "not compared: no time";
  }
  const std::string part = kernel.leaves_out_mpi ? " outside MPI" : "";
  if (!kernel.time_ratio)
    return kernel.leaves_out_mpi ? "not compared: it waits in MPI" : "not compared";
  if (kernel.time == Verdict::same) return "same" + part;
  return (kernel.time == Verdict::unsure ? "perhaps " : "") + ratio_words(*kernel.time_ratio) +
         part;
}

/// Returns a phrase such as "irregular loads 0.02 to 0.41".
inline std::string movement_words(const std::vector<Contribution>& moved) {
  std::string words;
  for (const Contribution& part : moved) {
    append_item(words, part.label + ' ' + pair_text(part.a, "to", part.b));
  }
  return words;
}

/// Returns the part that changed if the kernel as a whole stayed within its limit, or else null.
inline const ChangedPart* deciding_part(const KernelDiff& kernel) {
  return kernel.changed_part && kernel.distance <= kernel.distance_limit ? &*kernel.changed_part
                                                                         : nullptr;
}

struct DecidingDistance {
  double distance;
  double limit;
};

/// Returns the figures on which the verdict on character rests. They are zero without features.
inline DecidingDistance deciding_distance(const KernelDiff& kernel) {
  if (const ChangedPart* part = deciding_part(kernel))
    return {part->distance, part->distance_limit};
  return {kernel.distance.value_or(0), kernel.distance_limit.value_or(0)};
}

/// Says which features moved, and names the part that changed, if one did.
inline std::string character_movement_words(const KernelDiff& kernel) {
  if (const ChangedPart* part = deciding_part(kernel))
    return fmt::format("in '{}': {}", part->name, movement_words(part->moved));
  const std::string words = movement_words(kernel.moved);
  return kernel.changed_part ? fmt::format("{}; '{}' changed", words, kernel.changed_part->name)
                             : words;
}

inline bool is_far_from_one(std::optional<double> ratio) {
  constexpr double far = 1.5;
  return ratio && (*ratio >= far || *ratio <= 1 / far);
}

/// Returns a phrase such as "time 900 ms to 2.7 s", or nothing if the clock shows no change. If the
/// number of calls changed, the times are those of one call.
inline std::string time_movement_words(const KernelDiff& kernel) {
  if (!kernel.time_ratio || kernel.time == Verdict::same || kernel.leaves_out_mpi) return {};
  double before = kernel.baseline_seconds.value_or(0);
  double now = kernel.current_seconds.value_or(0);
  const double calls_ratio = kernel.calls_ratio.value_or(1);
  const bool is_per_call = calls_ratio != 1;
  if (is_per_call) {
    before = ratio_or_zero(before, kernel.baseline_calls.value_or(0));
    now = ratio_or_zero(now, calls_ratio * kernel.baseline_calls.value_or(0));
  }
  return fmt::format("time {} to {}{}", duration_text(before), duration_text(now),
                     is_per_call ? " a call" : "");
}

/// Says which features moved or, without features, how the time did. It also says whether the
/// number of calls changed much, since a verdict on the time per call would not show that.
inline std::string movement_words(const KernelDiff& kernel) {
  std::string words =
      kernel.distance ? character_movement_words(kernel) : time_movement_words(kernel);
  if (is_far_from_one(kernel.calls_ratio))
    append_item(words, fmt::format("{:.3g} times the calls", *kernel.calls_ratio));
  return words;
}

/// Returns the outcome of the whole check. A check of times alone has neither passed nor failed if
/// the times can't be compared.
inline const char* outcome_of(const Diff& diff) {
  const auto is_of_time = [](Verdict verdict) {
    return verdict == Verdict::slower || verdict == Verdict::faster;
  };
  const bool checks_only_times =
      !diff.fail_on.empty() && std::all_of(diff.fail_on.begin(), diff.fail_on.end(), is_of_time);
  if (diff.failures > 0) return "FAILED";
  if (checks_only_times && !diff.compares_times) return "not checked";
  return "passed";
}

inline bool is_slower_or_faster(const KernelDiff& kernel) {
  return kernel.time == Verdict::slower || kernel.time == Verdict::faster;
}

/// Returns the kernels that deserve a row: failures first, then changes of character, changes of
/// time, and doubtful cases. A kernel is not listed merely for lacking features.
inline std::vector<const KernelDiff*> notable_kernels(const Diff& diff) {
  const auto urgency = [](const KernelDiff* kernel) {
    if (kernel->fails) return 4;
    if (kernel->character == Verdict::changed) return 3;
    if (is_slower_or_faster(*kernel)) return 2;
    if (is_far_from_one(kernel->time_ratio) || is_far_from_one(kernel->calls_ratio)) return 1;
    return kernel->distance && kernel->character == Verdict::unsure ? 1 : 0;
  };
  std::vector<const KernelDiff*> notable;
  for (const KernelDiff& kernel : diff.kernels) {
    if (urgency(&kernel) > 0) notable.push_back(&kernel);
  }
  std::stable_sort(notable.begin(), notable.end(),
                   [&](const auto* a, const auto* b) { return urgency(a) > urgency(b); });
  return notable;
}

/// Returns a line such as "2 of 67 kernels changed character (9.1% of the run); 1 slower, 1
/// added".
inline std::string diff_summary(const Diff& diff) {
  std::map<Verdict, std::size_t> counts{{Verdict::added, diff.added.size()},
                                        {Verdict::removed, diff.removed.size()}};
  double changed_share = 0;
  std::size_t perhaps_slower = 0;
  std::size_t untimed = 0;
  for (const KernelDiff& kernel : diff.kernels) {
    if (!diff.features.empty()) ++counts[kernel.character];
    if (kernel.time == Verdict::unsure && kernel.time_ratio > 1 &&
        is_far_from_one(kernel.time_ratio))
      ++perhaps_slower;
    if (!kernel.baseline_seconds || !kernel.current_seconds) ++untimed;
    if (is_slower_or_faster(kernel)) ++counts[kernel.time];
    if (kernel.character == Verdict::changed) changed_share += kernel.time_share;
  }
  const std::string all = counted(diff.kernels.size(), "kernel");
  std::string summary = fmt::format("none of {} changed character", all);
  if (diff.features.empty()) summary = fmt::format("{}, by time alone", all);
  if (counts[Verdict::changed] > 0) {
    summary = fmt::format("{} of {} changed character", counts[Verdict::changed], all);
    if (changed_share > 0) {
      summary += fmt::format(" ({} of {})", percent_text(changed_share),
                             whole_of_shares(diff.counts_whole_run));
    }
  }
  std::string others;
  for (const auto& [verdict, count] : counts) {
    if (verdict == Verdict::same || verdict == Verdict::changed || count == 0) continue;
    append_item(others, fmt::format("{} {}", count, name_of(verdict)));
  }
  if (perhaps_slower > 0)
    append_item(others, fmt::format("{} perhaps much slower", perhaps_slower));
  if (!diff.compares_times || (untimed > 0 && untimed == diff.kernels.size())) {
    append_item(others, "times not compared");
  } else if (untimed > 0) {
    append_item(others, fmt::format("{} without a time to compare", untimed));
  }
  return others.empty() ? summary : summary + "; " + others;
}

/// Returns the line under a table of kernels, which is empty if the shares are of the whole run.
inline std::string share_note(const Diff& diff) {
  return diff.counts_whole_run ? "" : "Shares are of the time in all kernels.\n";
}

/// Returns the line that says what was compared, and which verdicts fail.
inline std::string diff_basis(const Diff& diff) {
  std::string failing;
  for (const Verdict verdict : diff.fail_on) append_item(failing, name_of(verdict));
  return fmt::format("{} against a baseline of {}, by {}; fails on: {}",
                     counted(diff.current_runs, "run"), diff.baseline_runs,
                     diff.features.empty() ? "time alone" : basis_phrase(diff),
                     failing.empty() ? "none" : failing);
}

/// Returns the kernels whose features couldn't be compared, grouped by the reason.
inline std::map<std::string, std::vector<std::string>> unjudged_kernels(const Diff& diff) {
  std::map<std::string, std::vector<std::string>> lists;
  for (const KernelDiff& kernel : diff.kernels) {
    if (!kernel.distance && !diff.features.empty())
      lists["unsure: " + kernel.doubt].push_back(kernel.name);
  }
  return lists;
}

/// Returns all kernels that both sides have, with the notable ones first.
inline std::vector<const KernelDiff*> notable_first(const Diff& diff) {
  std::vector<const KernelDiff*> kernels = notable_kernels(diff);
  const std::set<const KernelDiff*> notable(kernels.begin(), kernels.end());
  for (const KernelDiff& kernel : diff.kernels) {
    if (notable.count(&kernel) == 0) kernels.push_back(&kernel);
  }
  return kernels;
}

inline std::string character_words(const Diff& diff, const KernelDiff& kernel) {
  return diff.features.empty() ? "-" : name_of(kernel.character);
}

}  // namespace akin::detail
