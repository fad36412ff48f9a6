// The facts about a kernel that narrow its limit down, and their wording.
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
  [[nodiscard]] double of_slots(std::string_view name) const {
    return value(name, estimated_slots).value_or(0);
  }
  [[nodiscard]] std::optional<double> ipc() const { return value(estimated_ipc); }

  [[nodiscard]] double sampled_part_of_time() const {
    return seconds_with_sampler_ > 0
               ? ratio_or_zero(count_or_zero(counts, sampled_seconds), seconds_with_sampler_)
               : 1;
  }

  /// By the accesses that samples wait for; else by the kinds of access; else by the speed, since
  /// misses that don't overlap bring under 2 GB/s.
  [[nodiscard]] std::optional<bool> waits_for_streams() const {
    if (const double memory = of_slots("estimated.memory_bound"); memory > 0.05) {
      return of_slots(slots_lost_to_streams) >= memory / 2;
    }
    if (has_set(counts, sampled_set()))
      return sampled("gathers") + sampled("scatters") + sampled("strided") < 0.1;
    const double speed = bytes_per_second();
    return speed > 0 ? std::optional{speed >= 2e9} : std::nullopt;
  }

  /// A wide core issues many instructions even while it waits for a stream, so the shares show
  /// little of that wait. Such a kernel still draws about as much from memory as one core can.
  [[nodiscard]] bool streams_at_full_speed() const {
    constexpr double bytes_per_cycle = 3.5;
    constexpr double ipc_of_busy_core = 3.5;
    const double streamed_share =
        ratio_or_zero(sampled("loads") - sampled("gathers") + sampled("stores"),
                      sampled("loads") + sampled("reuses") + sampled("stores"));
    const double new_share = std::min(streamed_share, fresh_share());
    // A busy neighbour lowers the bytes per measured cycle. The retiring share is corrected for
    // that, so it gives the cycles that the kernel would have taken alone.
    const double cycles =
        std::min(count_or_zero(counts, std::string{estimated_ipc} + weight_suffix),
                 ratio_or_zero(count_or_zero(counts, estimated_instructions),
                               slots_per_cycle * of_slots("estimated.retiring")));
    return value("sampled.working_set", sized_samples) > beyond_caches &&
           ipc() < ipc_of_busy_core &&
           new_share * count_or_zero(counts, estimated_byte_rate) > bytes_per_cycle * cycles;
  }

  [[nodiscard]] std::string stream_text() const {
    const double speed = bytes_per_second();
    if (speed <= 0) return fmt::format(" in streams{}", place_text());
    std::string text = fmt::format(", streaming {:.1f} GB/s{}", speed / 1e9, place_text());
    if (count_or_zero(counts, bytes_count) <= 0 &&
        (sampled("reuses") > 0.05 || fresh_share() < 0.9))
      return text + ", cache hits included";
    if (const double ceiling = calibrated_bandwidth(); ceiling > 0) {
      text +=
          fmt::format(", {:.0f}% of the calibrated bandwidth", 100 * ratio_or_zero(speed, ceiling));
    }
    return text;
  }

  [[nodiscard]] std::string latency_text() const {
    if (!has_set(counts, sampled_set()))
      return fmt::format(", while only {:.2g} GB/s move", bytes_per_second() / 1e9);
    if (sampled("atomics") > 0.05) return ", in atomic operations";
    const double irregular = sampled("gathers") + sampled("scatters");
    const char* accesses =
        sampled("strided") > irregular ? "strided accesses" : "irregular accesses";
    if (sampled("chasing") > std::max(irregular / 2, 0.02))
      accesses = "loads that depend on one another";
    return fmt::format(", in {}{}", accesses, place_text());
  }

  /// As the end of "40% of slots ...".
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

  [[nodiscard]] const char* place_text() const {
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
