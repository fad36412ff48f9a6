// What top-down must say of kernels whose nature is known. These need a real PMU.
#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "live.hpp"

namespace real_pmu {

using Features = std::map<std::string, double>;

/// Empty if the topdown back end gives top-down here.
std::string why_no_topdown() {
  akin::select_backends("topdown");
  { AKIN_SCOPE("start"); }
  const akin::BackendStatus status = status_of("topdown");
  return status.available && status.reason.rfind("top-down for", 0) == 0 ? "" : status.reason;
}

#define NEEDS_PMU()                            \
  const std::string excuse = why_no_topdown(); \
  SKIP_IF(!excuse.empty(), excuse)

/// Of level 1, with the back end split where the CPU can. Also checks that they sum to 1.
template <class Body>
std::string largest_share(Body body) {
  Features features = akin::features(akin::measure("kernel", body));
  CAPTURE(features);
  double sum = features["topdown.smt_contention"];
  std::string largest = "topdown.retiring";
  for (const char* name : {"topdown.retiring", "topdown.frontend_bound", "topdown.bad_speculation",
                           "topdown.backend_bound"}) {
    sum += features.at(name);
    if (features.at(name) > features.at(largest)) largest = name;
  }
  CHECK(sum == Approx(1).margin(0.05));
  if (largest != "topdown.backend_bound" || features.count("topdown.core_bound") == 0)
    return largest;
  const bool is_core = features.at("topdown.core_bound") > features.at("topdown.memory_bound");
  return is_core ? "topdown.core_bound" : "topdown.memory_bound";
}

TEST_CASE("On a real PMU, a pointer chase is memory bound", "[pmu]") {
  NEEDS_PMU();
  std::vector<std::size_t> order(std::size_t{1} << 24U);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::minstd_rand{1});
  std::vector<std::size_t> next(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) next[order[i]] = order[(i + 1) % order.size()];
  CHECK_THAT(largest_share([&] { return loads::chase(next.data(), next.size()); }),
             Says("memory_bound") || Says("backend_bound"));
}

TEST_CASE("On a real PMU, a chain of divides is core bound", "[pmu]") {
  NEEDS_PMU();
  CHECK_THAT(largest_share([] { loads::divide(1'000'000); }),
             Says("core_bound") || Says("backend_bound"));
}

TEST_CASE("On a real PMU, random branches are bad speculation", "[pmu]") {
  NEEDS_PMU();
  const auto guess = [] { loads::guess(1'000'000); };
  // Much of a misprediction's cost is the front end's refill, most of all on AMD's cores.
  CHECK_THAT(largest_share(guess), Says("bad_speculation") || Says("frontend_bound"));
  CHECK(akin::features(akin::measure("kernel", guess)).at("topdown.bad_speculation") > 0.2);
}

}  // namespace real_pmu
