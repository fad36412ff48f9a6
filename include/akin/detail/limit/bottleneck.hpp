// Names the bottleneck of a group of kernels, from the means of their features.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace akin::detail {

/// The mean of each feature, by its name.
using Means = std::map<std::string, double>;

class Bottleneck {
 public:
  explicit Bottleneck(const Means& means) : means_{means} {}

  /// Returns a phrase such as "memory bound", or an empty string if the features show no
  /// bottleneck.
  [[nodiscard]] std::string name() const {
    const std::string cpu = on_cpu();
    const std::string gpu = on_gpu();
    if (cpu.empty() || gpu.empty() || cpu == gpu) return cpu.empty() ? gpu : cpu;
    return cpu + " on the CPU, " + gpu + " on the GPU";
  }

 private:
  /// Candidate bottlenecks with their strengths. A strength is a feature's mean divided by the
  /// threshold at which it indicates that bottleneck, and is absent if the feature is.
  using Evidence = std::vector<std::pair<const char*, std::optional<double>>>;

  /// Returns the strongest candidate. The result is empty if the first candidate or all the others
  /// lack a strength, or if the strongest is under `least`.
  static std::string strongest(const Evidence& all, double least = 0) {
    const auto is_known = [](const auto& one) { return one.second.has_value(); };
    if (!is_known(all.front()) || std::none_of(all.begin() + 1, all.end(), is_known)) return {};
    const auto is_weaker = [](const auto& a, const auto& b) { return a.second < b.second; };
    const auto& [name, strength] = *std::max_element(all.begin(), all.end(), is_weaker);
    return least <= 0 || strength >= least ? name : "";
  }

  [[nodiscard]] std::optional<double> strength_of(const std::string& feature, double level) const {
    const auto mean = means_.find(feature);
    return mean != means_.end() ? std::optional{mean->second / level} : std::nullopt;
  }

  [[nodiscard]] std::string by_topdown() const {
    const bool is_split = strength_of("topdown.memory_bound", 1).has_value();
    const auto retiring = strength_of("topdown.retiring", 1);
    if (!retiring) return {};
    const char* backend_name = is_split ? "memory bound" : "backend bound";
    const auto backend_strength = is_split ? strength_of("topdown.memory_bound", 0.45)
                                           : strength_of("topdown.backend_bound", 0.6);
    return strongest(
        {{backend_name, backend_strength},
         {"compute bound", (*retiring + strength_of("topdown.core_bound", 1).value_or(0)) / 0.6},
         {"branch bound", strength_of("topdown.bad_speculation", 0.2)},
         {"frontend bound", strength_of("topdown.frontend_bound", 0.3)}});
  }

  [[nodiscard]] std::string on_cpu() const {
    return first_of({by_topdown(),
                     strongest({{"memory bound", strength_of("counters.cache_misses", 0.005)},
                                {"branch bound", strength_of("counters.branch_misses", 0.01)},
                                {"compute bound", strength_of("counters.ipc", 1.5)}},
                               1),
                     strongest({{"memory bound", strength_of("roofline.bandwidth_share", 1)},
                                {"compute bound", strength_of("roofline.peak_share", 1)}},
                               0.3)});
  }

  /// A kernel is latency bound if no unit reaches 60% of its peak, which is Nsight Compute's rule
  /// too.
  [[nodiscard]] std::string on_gpu() const {
    const auto by_intensity = [&](const char* feature) {
      return strongest({{"compute bound", strength_of(feature, 8)}, {"memory bound", 1}});
    };
    const std::optional<double> memory =
        std::max(strength_of("gpu_sol.memory", 0.6), strength_of("gpu_sol.dram", 0.6));
    return first_of({strongest({{"compute bound", strength_of("gpu_sol.compute", 0.6)},
                                {"memory bound", memory},
                                {"latency bound", memory ? std::optional{1.0} : std::nullopt}}),
                     by_intensity("gpu_roofline.dram_intensity"),
                     by_intensity("gpu_traffic.dram_intensity")});
  }

  static std::string first_of(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      if (!name.empty()) return name;
    }
    return {};
  }

  const Means& means_;
};

}  // namespace akin::detail
