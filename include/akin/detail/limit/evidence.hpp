// The measurements that tell one limit of a kernel from another, and the phrases that report them.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include <akin/detail/features/features.hpp>
#include <akin/detail/support/parse_number.hpp>

namespace akin::detail {

class LimitEvidence {
 public:
  explicit LimitEvidence(const Kernel& kernel)
      : counts{kernel.counts()}, origin_{kernel.origin.get()} {
    for (const Batch& batch : kernel.batches) {
      seconds_ += batch.seconds;
      if (find_count(batch.counts, sampled_seconds) != nullptr)
        seconds_with_sampler_ += batch.seconds;
    }
  }

  [[nodiscard]] std::optional<double> value(std::string_view name,
                                            std::string_view per = {}) const {
    return ratio_value(counts, name, per);
  }
  /// Returns a count as a share of the estimated pipeline slots, or zero if it is missing.
  [[nodiscard]] double of_slots(std::string_view name) const {
    return value(name, estimated_slots).value_or(0);
  }
  [[nodiscard]] std::optional<double> ipc() const { return value(estimated_ipc); }

  /// Returns the share of the kernel's time that its samples cover, or 1 if it was not sampled.
  [[nodiscard]] double sampled_part_of_time() const {
    return seconds_with_sampler_ > 0
               ? ratio_or_zero(count_or_zero(counts, sampled_seconds), seconds_with_sampler_)
               : 1;
  }

  /// Returns whether the kernel's memory stalls are on streams (bandwidth) and not on scattered
  /// accesses (latency), or nothing if there is no evidence. The best evidence is the accesses that
  /// samples waited for, and the next best the mix of accesses. The last is the data rate, since
  /// misses that don't overlap deliver under 2 GB/s.
  [[nodiscard]] std::optional<bool> waits_for_streams() const {
    if (const double memory = of_slots("estimated.memory_bound"); memory > 0.05) {
      return of_slots(slots_lost_to_streams) >= memory / 2;
    }
    if (has_set(counts, sampled_set()))
      return sampled("gathers") + sampled("scatters") + sampled("strided") < 0.1;
    const double speed = bytes_per_second();
    return speed > 0 ? std::optional{speed >= 2e9} : std::nullopt;
  }

  /// Returns whether the kernel draws about as much from memory as one core can. The shares may
  /// hide this, because a wide core issues many instructions even while it waits for a stream.
  [[nodiscard]] bool streams_at_full_speed() const {
    constexpr double bytes_per_cycle = 3.5;
    constexpr double ipc_of_busy_core = 3.5;
    const double streamed_share =
        ratio_or_zero(sampled("loads") - sampled("gathers") + sampled("stores"),
                      sampled("loads") + sampled("reuses") + sampled("stores"));
    const double new_share = std::min(streamed_share, fresh_share());
    // Other load on the machine lowers the bytes per measured cycle. The retiring share is
    // corrected for such load, so it gives the cycles that the kernel would have taken alone.
    const double cycles =
        std::min(count_or_zero(counts, std::string{estimated_ipc} + weight_suffix),
                 ratio_or_zero(count_or_zero(counts, estimated_instructions),
                               slots_per_cycle * of_slots("estimated.retiring")));
    const bool exceeds_caches = value("sampled.working_set", sized_samples) > beyond_caches;
    const double new_bytes = new_share * count_or_zero(counts, estimated_byte_rate);
    return exceeds_caches && ipc() < ipc_of_busy_core && new_bytes > bytes_per_cycle * cycles;
  }

  /// Returns the end of the evidence for `memory_bandwidth`.
  [[nodiscard]] std::string stream_text() const {
    const double speed = bytes_per_second();
    if (speed <= 0) return fmt::format(" in streams{}", working_set_text());
    std::string text = fmt::format(", streaming {:.1f} GB/s{}", speed / 1e9, working_set_text());
    if (count_or_zero(counts, bytes_count) <= 0 &&
        (sampled("reuses") > 0.05 || fresh_share() < 0.9))
      return text + ", cache hits included";
    if (const double ceiling = calibrated_bandwidth(); ceiling > 0) {
      text +=
          fmt::format(", {:.0f}% of the calibrated bandwidth", 100 * ratio_or_zero(speed, ceiling));
    }
    return text;
  }

  /// Returns the end of the evidence for `memory_latency`.
  [[nodiscard]] std::string latency_text() const {
    if (!has_set(counts, sampled_set()))
      return fmt::format(", while only {:.2g} GB/s move", bytes_per_second() / 1e9);
    if (sampled("atomics") > 0.05) return ", in atomic operations";
    const double irregular = sampled("gathers") + sampled("scatters");
    const char* accesses =
        sampled("strided") > irregular ? "strided accesses" : "irregular accesses";
    if (sampled("chasing") > std::max(irregular / 2, 0.02))
      accesses = "loads that depend on one another";
    return fmt::format(", in {}{}", accesses, working_set_text());
  }

  /// Returns the cause of a stall in the core, worded to follow "40% of slots".
  [[nodiscard]] const char* cause_in_core() const {
    if (!has_set(counts, sampled_set())) return "wait for the core's units";
    if (sampled("subnormals") > 0.02) return "wait for arithmetic on subnormal numbers";
    if (sampled("atomics") > 0.05) return "wait for atomic operations";
    if (sampled("divide_time") > 0.25) return "wait for divisions and roots";
    return "wait for results that depend on one another";
  }

  Counts counts;

 private:
  static constexpr double beyond_caches = 0.8;  // on the scale of `sampled.working_set`

  [[nodiscard]] double sampled(const char* feature) const {
    return value(std::string{"sampled."} + feature, work_samples).value_or(0);
  }

  /// Returns the share of the kernel's bytes that are new to the caches.
  [[nodiscard]] double fresh_share() const {
    return value(fresh_byte_samples, work_samples).value_or(1);
  }

  [[nodiscard]] double bytes_per_second() const {
    const double declared = ratio_or_zero(count_or_zero(counts, bytes_count), seconds_);
    return declared > 0 ? declared : value(estimated_byte_rate).value_or(0);
  }

  [[nodiscard]] double calibrated_bandwidth() const {
    if (origin_ == nullptr || origin_->metadata.count(bandwidth_key) == 0) return 0;
    return parse_number<double>(origin_->metadata.at(bandwidth_key)).value_or(0);
  }

  /// Returns a phrase that says which level of the memory hierarchy holds the working set.
  [[nodiscard]] const char* working_set_text() const {
    const std::optional<double> level = value("sampled.working_set", sized_samples);
    if (!level) return "";
    if (*level > beyond_caches) return " over more data than the caches hold";
    return *level > 0.4 ? " over more data than the L2 cache holds"
                        : " over data that fits in the L2 cache";
  }

  const Origin* origin_;
  double seconds_ = 0;
  double seconds_with_sampler_ = 0;
};

}  // namespace akin::detail
