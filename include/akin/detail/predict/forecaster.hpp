// Forecasts a kernel's speed-up on the target machine from its nearest neighbours among the
// benchmarks.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/compare/distance.hpp>
#include <akin/detail/features/work_rates.hpp>

namespace akin::detail::prediction {

/// What was measured of a kernel on the reference machine.
struct Observed {
  std::vector<double> distances;  // To each benchmark, by features. Empty without features.
  std::optional<WorkRates> rates;
};

struct Benchmark : Observed {
  std::string name;
  std::string group;
  std::size_t index = 0;  // Its position in `distances`.
  std::size_t fold = 0;   // Its fold of the cross-validation, which its whole group shares.
  double speed_up = 1;
};
using Benchmarks = std::vector<const Benchmark*>;

/// Which measurements a forecast uses: features, declared work, both or neither.
struct Inputs {
  bool features;
  bool work;

  [[nodiscard]] bool are_in(const Observed& kernel) const {
    return (!features || !kernel.distances.empty()) && (!work || kernel.rates);
  }
};

struct Forecast {
  double log_speed_up = 0;
  double disagreement = 0;  // The neighbours' weighted mean deviation from `log_speed_up`.
  std::vector<std::pair<double, const Benchmark*>> neighbours;  // With their distances.
};

/// The median of pairs of a value and its weight. Each value lies at the middle of its weight, and
/// the median is interpolated between them. Positions are doubled, which saves halving the weights.
inline double weighted_median(std::vector<std::pair<double, double>> values) {
  std::sort(values.begin(), values.end());
  double left = -values.front().second;
  for (const auto& value : values) left += value.second;
  for (std::size_t i = 0; i + 1 < values.size(); ++i) {
    const double step = values[i].second + values[i + 1].second;
    if (left <= step)
      return values[i].first + left / step * (values[i + 1].first - values[i].first);
    left -= step;
  }
  return values.back().first;
}

class Forecaster {
 public:
  /// With `by_roofline`, neighbours are taken to share their efficiency against the target's
  /// roofline, and otherwise their speed-up. A machine's ceilings are its benchmarks' best rates.
  Forecaster(Benchmarks benchmarks, Inputs inputs, bool by_roofline, std::size_t neighbours)
      : benchmarks_{std::move(benchmarks)},
        inputs_{inputs},
        by_roofline_{by_roofline},
        neighbours_{neighbours} {
    const auto raise = [](WorkRates& roof, const WorkRates& rates, double factor) {
      roof = {std::max(roof.flops, factor * rates.flops),
              std::max(roof.bytes, factor * rates.bytes)};
    };
    if (!inputs.work) return;
    for (const Benchmark* one : benchmarks_) {
      raise(reference_roof_, *one->rates, 1);
      raise(target_roof_, *one->rates, one->speed_up);
    }
  }

  [[nodiscard]] Forecast forecast(const Observed& kernel) const {
    constexpr double softening = 0.05;  // Keeps one very near neighbour from deciding alone.
    Forecast result;
    for (const Benchmark* one : benchmarks_)
      result.neighbours.emplace_back(distance(kernel, *one), one);
    std::sort(result.neighbours.begin(), result.neighbours.end());
    if (inputs_.features || inputs_.work)
      result.neighbours.resize(std::min(neighbours_, benchmarks_.size()));
    std::vector<std::pair<double, double>> votes;
    votes.reserve(result.neighbours.size());
    for (const auto& [apart, one] : result.neighbours)
      votes.emplace_back(std::log(one->speed_up) + log_utilisation(*one) - log_utilisation(kernel),
                         1 / (apart + softening));
    result.log_speed_up = weighted_median(votes);
    double weights = 0;
    for (const auto& [vote, weight] : votes) {
      result.disagreement += weight * std::abs(vote - result.log_speed_up);
      weights += weight;
    }
    result.disagreement /= weights;
    return result;
  }

 private:
  /// The logarithm of the share of the target's roofline that the kernel would use at the rates
  /// that it has on the reference machine. It is zero if the forecast doesn't use the roofline.
  [[nodiscard]] double log_utilisation(const Observed& kernel) const {
    if (!by_roofline_) return 0;
    // If no benchmark has flops, or none has bytes, the other ceiling is used for both.
    const double any = std::max(target_roof_.flops, target_roof_.bytes);
    const auto use = [&](double rate, double roof) { return rate / (roof > 0 ? roof : any); };
    return std::log(std::max(use(kernel.rates->flops, target_roof_.flops),
                             use(kernel.rates->bytes, target_roof_.bytes)));
  }

  /// Combines the distances in features and in rates. A tenfold rate counts as a distance of 0.5,
  /// and rates under 1% of the ceiling are all nearly alike.
  [[nodiscard]] double distance(const Observed& kernel, const Benchmark& other) const {
    double squares = inputs_.features ? square(kernel.distances[other.index]) : 0;
    if (!inputs_.work) return std::sqrt(squares);
    for (const auto kind : {&WorkRates::flops, &WorkRates::bytes}) {
      const auto share = [&](const Observed& one) {
        return ratio_or_zero(*one.rates.*kind, reference_roof_.*kind) + 0.01;
      };
      squares += square(0.5 * std::log10(share(kernel) / share(other)));
    }
    return std::sqrt(squares);
  }

  Benchmarks benchmarks_;
  Inputs inputs_;
  bool by_roofline_;
  std::size_t neighbours_;
  WorkRates reference_roof_{0, 0};
  WorkRates target_roof_{0, 0};
};

}  // namespace akin::detail::prediction
