// Describes in a few words what a kernel does, such as "pointer chasing".
#pragma once

#include <string>

#include <akin/detail/features/features.hpp>

namespace akin::detail {

/// Returns whether the kernel has the features that `activity_of` needs.
inline bool can_have_activity(const Kernel& kernel) {
  return has_set(kernel.counts(), sampled_set());
}

/// Returns a description based on the kernel's sampled operations, or an empty string if none fits.
/// The rarer and more distinctive operations are tested first.
inline std::string activity_of(const Kernel& kernel) {
  const Counts counts = kernel.counts();
  if (!has_set(counts, sampled_set())) return {};
  const auto share = [&](const char* feature) {
    return ratio_value(counts, std::string{"sampled."} + feature, work_samples).value_or(0);
  };
  const double floating = share("fp_adds") + share("fp_multiplies");
  const double integer = share("integer_ops") + share("integer_multiplies");
  const double reading = share("loads") + share("reuses");
  if (share("atomics") > 0.05) return "atomic update";
  if (share("chasing") > 0.3) return "pointer chasing";
  if (share("scatters") > 0.08) return "indirect update";
  if (share("gathers") > 0.08) {
    const bool is_product = share("fp_multiplies") > 0.15 && share("decisions") < 0.05;
    return is_product ? "sparse product" : "indirect look-up";
  }
  if (share("strided") > 0.25 && floating < 0.55) return "strided access";
  if (share("divides") + share("roots") > 0.06) return "division and roots";
  if (share("decisions") > 0.15) return "search or filter";
  if (floating + integer < 0.1) {
    if (share("stores") < 0.1) return {};
    return reading > 0.1 ? "streaming copy" : "fill";
  }
  if (integer > floating) return "integer arithmetic";
  if (share("stores") < 0.05 && share("chained") > 0.2) return "reduction";
  if (floating > 0.62) return "dense arithmetic";
  return share("reuses") > 0.15 ? "arithmetic on reused data" : "streaming arithmetic";
}

}  // namespace akin::detail
