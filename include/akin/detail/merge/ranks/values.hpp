// A number from each rank, in a bounded space. Two of these add up to what one of all ranks would
// be.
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
  double usual;       // the median
  std::size_t among;  // the outliers on its side, named or not
};

struct RankValues {
  using Entry = std::pair<double, std::size_t>;  // a value and its rank
  using Bucket = std::pair<double, double>;      // a number of values, and their sum
  static constexpr std::size_t most_named = 8;

  double count = 0;
  std::map<long, Bucket> buckets;
  std::vector<Entry> lowest;  // the most extreme first, and of equal ones the lowest rank
  std::vector<Entry> highest;

  /// A bucket is 4% wide, and near zero 4% of `small`.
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

  /// The ranks that lie five deviations from the median, if `matters(value, median)`. The deviation
  /// is a median too, so that outliers can't hide one another.
  template <class Matters>
  [[nodiscard]] std::vector<Outlier> outliers(Matters matters) const {
    constexpr double deviations =
        5 * 1.4826;  // which makes it a standard deviation, for normal noise
    const double usual = median_of([](double value) { return value; });
    const double limit =
        deviations * median_of([&](double value) { return std::abs(value - usual); });
    std::vector<Outlier> found;
    for (const auto* end : {&lowest, &highest}) {
      const auto is_out = [&](double value) {
        return (end == &lowest ? usual - value : value - usual) > limit && matters(value, usual);
      };
      const auto named = std::count_if(end->begin(), end->end(),
                                       [&](const Entry& entry) { return is_out(entry.first); });
      double all = 0;
      for (const auto& entry : buckets)
        all += is_out(mean_of(entry.second)) ? entry.second.first : 0;
      const auto among = static_cast<std::size_t>(
          named == most_named ? std::max<double>(all, most_named) : static_cast<double>(named));
      for (const auto& [value, rank] : *end) {
        if (is_out(value)) found.push_back({rank, value, usual, among});
      }
    }
    return found;
  }

 private:
  static double mean_of(const Bucket& bucket) { return ratio_or_zero(bucket.second, bucket.first); }

  static void keep_extremes(std::vector<Entry>& kept, const std::vector<Entry>& more, double sign) {
    const auto is_further = [=](const Entry& a, const Entry& b) {
      return Entry{sign * a.first, a.second} < Entry{sign * b.first, b.second};
    };
    for (const Entry& entry : more) {
      kept.insert(std::upper_bound(kept.begin(), kept.end(), entry, is_further), entry);
      if (kept.size() > most_named) kept.pop_back();
    }
  }

  template <class Measure>
  [[nodiscard]] double median_of(Measure measure) const {
    std::map<double, double> counts;
    for (const auto& entry : buckets) counts[measure(mean_of(entry.second))] += entry.second.first;
    auto middle = counts.begin();
    double passed = middle->second;
    while (passed < count / 2) passed += (++middle)->second;
    return passed > count / 2 ? middle->first : (middle->first + std::next(middle)->first) / 2;
  }
};

}  // namespace akin::detail
