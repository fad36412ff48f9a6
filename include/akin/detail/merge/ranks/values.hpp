// Summarises one number from each rank in bounded space, as a histogram and the most extreme ranks.
// Adding two summaries gives the summary of all their ranks.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail {

struct Outlier {
  std::size_t rank;
  double value;
  double usual;       // the median over all ranks
  std::size_t among;  // the number of outliers on this side of the median, listed or not
};

struct RankValues {
  using Entry = std::pair<double, std::size_t>;  // a value and its rank
  using Bucket = std::pair<double, double>;      // a number of values, and their sum
  static constexpr std::size_t most_named = 8;

  double count = 0;
  std::map<long, Bucket> buckets;
  // In both lists the most extreme value comes first, and among equal values the lowest rank.
  std::vector<Entry> lowest;
  std::vector<Entry> highest;

  /// Returns the summary of one rank. A bucket's width is 4% of its value, and near zero 4% of
  /// `small`.
  static RankValues of(std::size_t rank, double value, double small = 1e-6) {
    const long bucket = std::lround(25 * std::asinh(value / small));
    return {1, {{bucket, {1, value}}}, {{value, rank}}, {{value, rank}}};
  }

  void add(const RankValues& more) {
    count += more.count;
    for (const auto& [index, bucket] : more.buckets) {
      buckets[index].first += bucket.first;
      buckets[index].second += bucket.second;
    }
    keep_extremes(lowest, more.lowest, 1);
    keep_extremes(highest, more.highest, -1);
  }

  [[nodiscard]] double mean() const {
    double sum = 0;
    for (const auto& entry : buckets) sum += entry.second.second;
    return ratio_or_zero(sum, count);
  }

  /// Returns the ranks that lie over five standard deviations from the median, and for which
  /// `matters(value, median)` holds. The deviation is estimated by the median absolute deviation,
  /// so that outliers can't hide one another.
  template <class Matters>
  [[nodiscard]] std::vector<Outlier> outliers(Matters matters) const {
    // For normal noise, a standard deviation is 1.4826 median absolute deviations.
    constexpr double deviations = 5 * 1.4826;
    const double usual = median_of([](double value) { return value; });
    const double limit =
        deviations * median_of([&](double value) { return std::abs(value - usual); });
    std::vector<Outlier> found;
    for (const auto* end : {&lowest, &highest}) {
      const auto is_out = [&](double value) {
        const double excess = end == &lowest ? usual - value : value - usual;
        return excess > limit && matters(value, usual);
      };
      const auto named = std::count_if(end->begin(), end->end(),
                                       [&](const Entry& entry) { return is_out(entry.first); });
      double all = 0;
      for (const auto& entry : buckets) {
        if (is_out(mean_of(entry.second))) all += entry.second.first;
      }
      // If the list is full of outliers, the histogram tells how many there are in all.
      auto among = static_cast<std::size_t>(named);
      if (among == most_named) among = std::max(among, static_cast<std::size_t>(all));
      for (const auto& [value, rank] : *end) {
        if (is_out(value)) found.push_back({rank, value, usual, among});
      }
    }
    return found;
  }

 private:
  static double mean_of(const Bucket& bucket) { return ratio_or_zero(bucket.second, bucket.first); }

  /// Merges `more` into `kept`. `sign` is 1 to keep the lowest values, and -1 to keep the highest.
  static void keep_extremes(std::vector<Entry>& kept, const std::vector<Entry>& more, double sign) {
    const auto is_further = [=](const Entry& a, const Entry& b) {
      return Entry{sign * a.first, a.second} < Entry{sign * b.first, b.second};
    };
    for (const Entry& entry : more) {
      kept.insert(std::upper_bound(kept.begin(), kept.end(), entry, is_further), entry);
      if (kept.size() > most_named) kept.pop_back();
    }
  }

  /// Returns the median of `measure(value)` over the ranks. Each bucket's mean stands for its
  /// values.
  template <class Measure>
  [[nodiscard]] double median_of(Measure measure) const {
    std::map<double, double> counts;
    for (const auto& entry : buckets) counts[measure(mean_of(entry.second))] += entry.second.first;
    auto middle = counts.begin();
    double passed = middle->second;
    while (passed < count / 2) {
      ++middle;
      passed += middle->second;
    }
    return passed > count / 2 ? middle->first : (middle->first + std::next(middle)->first) / 2;
  }
};

}  // namespace akin::detail
