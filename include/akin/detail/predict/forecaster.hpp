// A kernel's speed-up on another machine, from its neighbours among the benchmarks.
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

/// What the first machine shows of a kernel.
struct Observed {
  std::vector<double> distances;  // by features, to each benchmark; empty without features
  std::optional<WorkRates> rates;
};

struct Benchmark : Observed {
  std::string name;
  std::string group;
  std::size_t place = 0;  // in `distances`
  std::size_t fold = 0;   // shared by its group
  double speed_up = 1;
};
using Benchmarks = std::vector<const Benchmark*>;

/// Which of what was observed a forecast goes by.
struct Clues {
  bool features;
  bool work;

  [[nodiscard]] bool are_in(const Observed& kernel) const {
    return (!features || !kernel.distances.empty()) && (!work || kernel.rates);
  }
};

struct Forecast {
  double log_speed_up = 0;
  double disagreement = 0;  // the neighbours' mean distance from that
  std::vector<std::pair<double, const Benchmark*>> neighbours;
};

/// Each value stands at the middle of its weight. Distances are doubled, to spare the halving.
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
  Forecaster(Benchmarks benchmarks, Clues clues, bool by_roofline, std::size_t neighbours)
      : benchmarks_{std::move(benchmarks)},
        clues_{clues},
        by_roofline_{by_roofline},
        neighbours_{neighbours} {
    const auto raise = [](WorkRates& roof, const WorkRates& rates, double factor) {
      roof = {std::max(roof.flops, factor * rates.flops),
              std::max(roof.bytes, factor * rates.bytes)};
    };
    if (!clues.work) return;
    for (const Benchmark* one : benchmarks_) {
      raise(reference_roof_, *one->rates, 1);
      raise(target_roof_, *one->rates, one->speed_up);
    }
  }

  [[nodiscard]] Forecast forecast(const Observed& kernel) const {
    constexpr double softening = 0.05;  // keeps one very near neighbour from deciding alone
    Forecast result;
    for (const Benchmark* one : benchmarks_)
      result.neighbours.emplace_back(distance(kernel, *one), one);
    std::sort(result.neighbours.begin(), result.neighbours.end());
    if (clues_.features || clues_.work)
      result.neighbours.resize(std::min(neighbours_, benchmarks_.size()));
    std::vector<std::pair<double, double>> votes;
    votes.reserve(result.neighbours.size());
    for (const auto& [apart, one] : result.neighbours)
      votes.emplace_back(std::log(one->speed_up) + log_use(*one) - log_use(kernel),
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
  /// Of the target's roofline, at the pace of the first machine.
  [[nodiscard]] double log_use(const Observed& kernel) const {
    if (!by_roofline_) return 0;
    // Where no benchmark has one kind of work, the other ceiling stands in.
    const double any = std::max(target_roof_.flops, target_roof_.bytes);
    const auto use = [&](double rate, double roof) { return rate / (roof > 0 ? roof : any); };
    return std::log(std::max(use(kernel.rates->flops, target_roof_.flops),
                             use(kernel.rates->bytes, target_roof_.bytes)));
  }

  /// A tenfold rate counts as a distance of a half, and rates under 1% of the roof are all alike.
  [[nodiscard]] double distance(const Observed& kernel, const Benchmark& other) const {
    double squares = clues_.features ? square(kernel.distances[other.place]) : 0;
    if (!clues_.work) return std::sqrt(squares);
    for (const auto kind : {&WorkRates::flops, &WorkRates::bytes}) {
      const auto share = [&](const Observed& one) {
        return ratio_or_zero(*one.rates.*kind, reference_roof_.*kind) + 0.01;
      };
      squares += square(0.5 * std::log10(share(kernel) / share(other)));
    }
    return std::sqrt(squares);
  }

  Benchmarks benchmarks_;
  Clues clues_;
  bool by_roofline_;
  std::size_t neighbours_;
  WorkRates reference_roof_{0, 0};
  WorkRates target_roof_{0, 0};
};

}  // namespace akin::detail::prediction
