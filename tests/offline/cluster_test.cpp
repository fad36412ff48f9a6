// Tests the clustering of profiles, and checks Ward, k-means and the scores against brute force.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <random>

#include <akin/analysis/cluster.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"

using namespace made_up;

namespace {

using Place = std::complex<double>;
using Places = std::vector<Place>;
using Group = std::vector<std::size_t>;

akin::Clustering cluster_places(const Places& places, std::size_t k,
                                akin::ClusterMethod method = akin::ClusterMethod::ward) {
  std::vector<akin::Kernel> kernels;
  for (const Place& place : places) {
    kernels.push_back(kernel_at(std::to_string(kernels.size()), place.real(), place.imag()));
  }
  akin::ClusterOptions options;
  options.k = k;
  options.method = method;
  return akin::cluster(profile_of(kernels), options);
}

Places random_places(std::size_t count, unsigned seed) {
  std::mt19937 random{seed};
  std::uniform_real_distribution<double> share{0, 0.5};
  Places places(count);
  for (Place& place : places) place = {share(random), share(random)};
  return places;
}

double sum_of_squares(const Places& places, const Group& group) {
  Place centre;
  for (const std::size_t i : group) centre += places[i] / static_cast<double>(group.size());
  double sum = 0;
  for (const std::size_t i : group) sum += std::norm(places[i] - centre);
  return sum;
}

/// Does one step of Ward's method by its definition: merges the two clusters that add least to the
/// sum of squares, and returns the height of that merge.
double join_cheapest_pair(const Places& places, std::vector<Group>& groups) {
  double least = std::numeric_limits<double>::max();
  std::vector<Group> best;
  for (std::size_t a = 0; a < groups.size(); ++a) {
    for (std::size_t b = a + 1; b < groups.size(); ++b) {
      Group both = groups[a];
      both.insert(both.end(), groups[b].begin(), groups[b].end());
      const double added = sum_of_squares(places, both) - sum_of_squares(places, groups[a]) -
                           sum_of_squares(places, groups[b]);
      if (added >= least) continue;
      least = added;
      best = groups;
      best[a] = both;
      best.erase(best.begin() + static_cast<std::ptrdiff_t>(b));
    }
  }
  groups = best;
  return std::sqrt(2 * least);
}

}  // namespace

TEST_CASE("Ward agrees with brute force at every number of clusters", "[cluster]") {
  const unsigned seed = GENERATE(1U, 2U, 3U, 4U, 5U, 6U);
  CAPTURE(seed);
  const Places places = random_places(std::size_t{5} * seed - 3, seed);
  std::vector<Group> groups;
  groups.reserve(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) groups.push_back({i});
  for (std::size_t merge = 0; groups.size() > 1; ++merge) {
    const double height = join_cheapest_pair(places, groups);
    const akin::Clustering result = cluster_places(places, groups.size());
    CHECK(result.heights.at(merge) == Approx(height));
    double inertia = 0;
    for (std::size_t label = 0; label < groups.size(); ++label) {
      inertia += sum_of_squares(places, groups[label]);
      for (const std::size_t i : groups[label]) CHECK(result.labels.at(std::to_string(i)) == label);
    }
    CHECK(result.inertia == Approx(inertia));
  }
}

TEST_CASE("k-means finds the best of all splits in two", "[cluster]") {
  const Places places = random_places(9, GENERATE(1U, 2U, 3U));
  double least = std::numeric_limits<double>::max();
  for (unsigned split = 1; split < 1U << (places.size() - 1); ++split) {
    Group left;
    Group right;
    for (std::size_t i = 0; i < places.size(); ++i)
      ((split >> i & 1) != 0 ? left : right).push_back(i);
    least = std::min(least, sum_of_squares(places, left) + sum_of_squares(places, right));
  }
  const akin::Clustering result = cluster_places(places, 2, akin::ClusterMethod::kmeans);
  CHECK(result.inertia == Approx(least));
  CHECK(result.heights.empty());
  CHECK(result.labels == cluster_places(places, 2, akin::ClusterMethod::kmeans).labels);
}

TEST_CASE("Scores are those of their formulas", "[cluster]") {
  const akin::Clustering result = cluster_places({0.0, 0.1, 0.6, 0.8}, 2);
  REQUIRE(result.clusters.size() == 2);
  CHECK(result.clusters[1].kernels == Names{"2", "3"});
  CHECK(result.clusters[1].means.at("topdown.retiring") == Approx(0.7));
  CHECK(result.inertia == Approx(0.025));
  const akin::ClusterScores& scores = result.scores;
  CHECK(scores.silhouette.value_or(0) ==
        Approx((0.6 / 0.7 + 0.5 / 0.6 + 0.35 / 0.55 + 0.55 / 0.75) / 4));
  CHECK(scores.calinski_harabasz.value_or(0) == Approx(0.65 * 0.65 / (0.025 / 2)));
  CHECK(scores.davies_bouldin.value_or(0) == Approx((0.05 + 0.1) / 0.65));
  CHECK(scores.dunn.value_or(0) == Approx(0.5 / 0.2));
}

TEST_CASE("An undefined score is absent", "[cluster]") {
  CHECK_FALSE(cluster_places({0.1, 0.2, 0.8}, 1).scores.silhouette.has_value());
  CHECK_FALSE(cluster_places({0.1, 0.2, 0.8}, 3).scores.silhouette.has_value());
  const akin::ClusterScores of_twins = cluster_places({0.1, 0.1, 0.8, 0.8}, 2).scores;
  CHECK(of_twins.silhouette.value_or(0) == 1);
  CHECK_FALSE(of_twins.calinski_harabasz.has_value());
  CHECK_FALSE(of_twins.dunn.has_value());
}

TEST_CASE("A vote picks the number of clusters", "[cluster]") {
  const auto method = GENERATE(akin::ClusterMethod::ward, akin::ClusterMethod::kmeans);
  const akin::Clustering result =
      cluster_places({0.1, 0.9, {0.1, 0.8}, 0.11, 0.92, {0.12, 0.8}, 0.13}, 0, method);
  REQUIRE(result.k == 3);
  CHECK(result.clusters[0].kernels == Names{"0", "3", "6"});
  CHECK(result.warnings.empty());
}

TEST_CASE("Kernels that are too few or all equal make one cluster", "[cluster]") {
  const akin::Clustering result = cluster_places(GENERATE(Places(1, 0.3), Places(5, 0.3)), 0);
  CHECK(result.k == 1);
  CHECK(codes(result.warnings) == Names{"no_structure"});
}

TEST_CASE("More clusters than there are kinds is an error", "[cluster]") {
  CHECK_THROWS_WITH(cluster_places({0.1, 0.2}, 3), Says("3 clusters of the 2 kernels"));
  CHECK_THROWS_WITH(cluster_places({0.1, 0.1, 0.1, 0.2}, 3), Says("only 2 different"));
  CHECK_THROWS_WITH(akin::cluster(akin::Profile{}), Says("no kernels"));
}

TEST_CASE("Clustering leaves out a feature that some kernel lacks", "[cluster]") {
  akin::Kernel partial = kernel_at("partial", 0.5);
  partial.batches[0].counts.erase("topdown.frontend_bound");
  const akin::Clustering result =
      akin::cluster(profile_of({kernel_at("whole", 0.1), partial, timed_kernel("timed")}));
  CHECK(result.features.size() == 4);
  CHECK(result.heights.at(0) == Approx(0.4 * std::sqrt(5.0 / 4)));
  CHECK(result.warnings.at(0).code == "missing_features");
  CHECK(result.skipped.at(0).name == "timed");
  CHECK(result.labels.count("timed") == 0);
}
