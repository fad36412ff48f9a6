// Tests how the number of clusters is chosen, and how clusters are named.
#include <akin/analysis/cluster.hpp>
#include <akin/io/load_any.hpp>

#include "made_up.hpp"
#include "random_points.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace choose_k_test {

using namespace made_up;

TEST_CASE("The vote finds the number of clusters that there are", "[cluster]") {
  const Eigen::Index k = GENERATE(2, 3, 5);
  const akin::Clustering result = akin::cluster(blobs(12 * k, 5, k, 12, 1));
  CHECK(result.k == static_cast<std::size_t>(k));
  REQUIRE(result.criteria.size() == 10);
  CHECK(result.criteria[result.k - 1].votes.size() >= 5);
  CHECK(result.warnings.empty());
}

TEST_CASE("One cloud seldom seems to have structure, whatever its shape", "[cluster]") {
  int denials = 0;
  Eigen::MatrixXd points;
  for (unsigned seed = 1; seed <= 20; ++seed) {
    points = blobs(30, 3, 1, 0, seed);
    if (seed % 2 == 0) points.col(1) += 5 * points.col(0);
    const akin::Clustering result = akin::cluster(points);
    if (result.k == 1 && codes(result.warnings) == Names{"no_structure"}) ++denials;
  }
  CHECK(denials >= 18);

  akin::ClusterOptions options;
  options.criterion = akin::Criterion::silhouette;
  options.most_k = 2;
  CHECK(akin::cluster(points, options).k == 2);
}

TEST_CASE("The end of the range doesn't win the vote, and a split one is reported", "[cluster]") {
  SKIP_UNLESS(has_data("rajaperf"), "the RAJA suite's profiles");
  const akin::Profile profile = akin::load_any(data_file("rajaperf/broadwell-gcc/run01.cali"));
  const akin::Clustering result = akin::cluster(profile);
  CHECK(result.k < result.criteria.size());
  CHECK(codes(result.warnings) == Names{"split_vote"});
}

TEST_CASE("Repeated kernels make as many clusters as there are kinds", "[cluster]") {
  Eigen::MatrixXd points(9, 1);
  points << 1, 1, 1, 4, 4, 4, 9, 9, 9;
  CHECK(akin::cluster(points).k == 3);
}

TEST_CASE("A cluster is named by its bottleneck, and equal names are told apart", "[cluster]") {
  const auto with = [](const char* name, const akin::Counts& shares) {
    akin::Kernel kernel = kernel_at(name, 0);
    akin::Counts& counts = kernel.batches.front().counts;
    for (const char* share :
         {"retiring", "frontend_bound", "bad_speculation", "memory_bound", "core_bound"}) {
      counts[std::string{"topdown."} + share] =
          counts.at("topdown.slots") * akin::detail::count_or_zero(shares, share);
    }
    return kernel;
  };
  akin::ClusterOptions options;
  options.k = 5;
  const akin::Clustering result = akin::cluster(
      profile_of({with("triad", {{"memory_bound", 0.8}}), with("add", {{"memory_bound", 0.83}}),
                  with("copy", {{"memory_bound", 0.89}}), with("gemm", {{"retiring", 0.9}}),
                  with("divide", {{"retiring", 0.1}, {"core_bound", 0.7}}),
                  with("sort", {{"retiring", 0.4}, {"bad_speculation", 0.35}}),
                  with("parse", {{"frontend_bound", 0.5}})}),
      options);
  Names names;
  for (const akin::Cluster& cluster : result.clusters) names.push_back(cluster.name);
  CHECK(names == Names{"memory bound", "compute bound, higher retiring",
                       "compute bound, lower retiring", "branch bound", "frontend bound"});
  CHECK(result.clusters[0].typical == "add");
  CHECK(result.clusters[0].compactness == Approx(0.1 / 3));

  options.k = 3;
  const akin::Clustering gpu = akin::cluster(
      profile_of({gpu_kernel("a", 0.9), gpu_kernel("b", 0.2, 0.8), gpu_kernel("c", 0.2, 0.1)}),
      options);
  CHECK(gpu.clusters[0].name == "compute bound");
  CHECK(gpu.clusters[1].name == "memory bound");
  CHECK(gpu.clusters[2].name == "latency bound");
}

}  // namespace choose_k_test
