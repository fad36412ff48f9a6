// The raw sums of a kernel's counter deltas, which `EventTotals` turns into event totals.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <akin/detail/features/events/layout.hpp>
#include <akin/detail/profile/counts.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/model/counts.hpp>

namespace akin::detail::counting {

/// Names the raw sums of one kind of thread, and accesses them by index in a kernel's counts.
class Sums {
 public:
  /// The threads that opened the scope, or their OpenMP workers.
  enum class Threads { own, workers };

  /// The offsets of a group's sums. `seconds_missed` is the time in which the group was not
  /// scheduled, and `seconds_inferred` the counted time that was extrapolated from other intervals.
  /// From `first_event` on, each event has two sums: its count, and its impossible readings.
  enum : std::size_t { seconds, seconds_missed, seconds_inferred, first_event };

  /// The offsets of the sums that say whether the threads worked or waited. They follow the last
  /// group's sums.
  enum : std::size_t {
    working_seconds,
    waiting_seconds,
    working_samples,
    // The time of the intervals in which samples could have arrived, not scaled up.
    watched_seconds,
    activity_size
  };

  Sums(const SumsFormat& sums_format, Threads threads) : layout_{sums_format.layout} {
    const char* tag = threads == Threads::own ? "#" : "#workers";
    for (const GroupLayout& group : layout_) activity_ += size_of(group);
    for (std::size_t i = 0; i < activity_ + activity_size; ++i) {
      names_.push_back(fmt::format("{}{}{}", sums_format.prefix, tag, i));
    }
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  static std::size_t size_of(const GroupLayout& group) {
    return first_event + 2 * group.events.size();
  }

  [[nodiscard]] bool has(const Counts& counts, std::size_t place) const {
    return find_count(counts, names_[place]) != nullptr;
  }

  [[nodiscard]] double at(const Counts& counts, std::size_t place) const {
    return count_or_zero(counts, names_[place]);
  }

  /// Returns one of the sums that say whether the threads worked or waited.
  [[nodiscard]] double activity(const Counts& counts, std::size_t sum) const {
    return at(counts, activity_ + sum);
  }

  [[nodiscard]] double waiting_share(const Counts& counts) const {
    const double waiting = activity(counts, waiting_seconds);
    return ratio_or_zero(waiting, waiting + activity(counts, working_seconds));
  }

  /// Subtracts what was counted in the `share` of the time that was spent spin-waiting. Until the
  /// spin loop's event rates are known, all events shrink in proportion, which corrects the totals
  /// but not their ratios.
  void remove_waiting(Counts& counts, double share, const SumsFormat& sums_format) const {
    std::size_t base = 0;
    for (std::size_t group = 0; group < layout_.size(); ++group) {
      const auto reduce = [&](std::size_t place, double amount) {
        const auto sum = counts.find(names_[base + place]);
        if (sum != counts.end()) sum->second = std::max(0.0, sum->second - share * amount);
      };
      for (const std::size_t time : {seconds, seconds_missed, seconds_inferred}) {
        reduce(time, at(counts, base + time));
      }
      const double clock = at(counts, base + first_event);
      for (std::size_t i = 0; i < layout_[group].events.size(); ++i) {
        const std::size_t place = first_event + 2 * i;
        const bool has_rate = layout_[group].first_is_clock &&
                              group < sums_format.spin_rates.size() &&
                              i < sums_format.spin_rates[group].size();
        reduce(place,
               has_rate ? sums_format.spin_rates[group][i] * clock : at(counts, base + place));
      }
      base += size_of(layout_[group]);
    }
  }

  /// Adds the groups' sums to the corresponding sums of `other`.
  void add_to(const Sums& other, Counts& counts) const {
    for (std::size_t place = 0; place < activity_; ++place) {
      if (has(counts, place)) counts[other.names_[place]] += at(counts, place);
    }
  }

  void erase_from(Counts& counts) const {
    for (const std::string& name : names_) counts.erase(name);
  }

 private:
  const Layout& layout_;
  std::size_t activity_ = 0;  // the index of the first sum after the groups'
  std::vector<std::string> names_;
};

}  // namespace akin::detail::counting
