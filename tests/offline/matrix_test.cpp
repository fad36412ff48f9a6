// Tests the functions that take a matrix. tests/oracle compares their numbers with those of SciPy
// and scikit-learn.
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <numeric>

#include <akin/analysis/agreement.hpp>
#include <akin/analysis/cluster.hpp>
#include <akin/analysis/feature_matrix.hpp>
#include <akin/analysis/pairwise.hpp>
#include <akin/analysis/pca.hpp>
#include <akin/detail/numeric/points.hpp>
#include <akin/detail/numeric/simd.hpp>

#include "made_up.hpp"
#include "random_points.hpp"
#include "support/catch.hpp"

namespace matrix_test {

using akin::ClusterMethod;
using akin::Metric;
using Eigen::MatrixXd;
using made_up::blobs;

const auto methods = {ClusterMethod::ward, ClusterMethod::kmeans, ClusterMethod::average,
                      ClusterMethod::complete, ClusterMethod::single};

akin::ClusterOptions by(ClusterMethod method, std::size_t k) {
  akin::ClusterOptions options;
  options.method = method;
  options.k = k;
  options.starts = 3;
  return options;
}

MatrixXd column(const std::vector<double>& values) {
  return Eigen::Map<const MatrixXd>(values.data(), static_cast<Eigen::Index>(values.size()), 1);
}

TEST_CASE("Distances are symmetric, in range, and zero from a row to itself", "[matrix]") {
  const MatrixXd points = blobs(37, 5, 3, 2, GENERATE(1U, 2U)).cwiseAbs();
  for (const auto& [metric, most] : {std::pair{Metric::euclidean, 20.0},
                                     {Metric::manhattan, 40.0},
                                     {Metric::cosine, 1.0},
                                     {Metric::jensen_shannon, std::sqrt(std::log(2))}}) {
    const MatrixXd distances = akin::pairwise_distances(points, metric);
    CHECK(distances == distances.transpose());
    CHECK(distances.diagonal().isZero(0));
    CHECK((distances.array() > 0).count() == 37L * 36);
    CHECK(distances.maxCoeff() <= most);
  }
}

TEST_CASE("Each metric has its known value", "[matrix]") {
  const MatrixXd points{{3, 0}, {0, 4}};
  CHECK(akin::pairwise_distances(points)(0, 1) == 5);
  CHECK(akin::pairwise_distances(points, Metric::manhattan)(0, 1) == 7);
  CHECK(akin::pairwise_distances(points, Metric::cosine)(0, 1) == 1);
  CHECK(akin::pairwise_distances(points, Metric::jensen_shannon)(0, 1) ==
        Approx(std::sqrt(std::log(2))));
}

TEST_CASE("A linkage has SciPy's layout, and is cut by number or by height", "[matrix]") {
  const MatrixXd tree = akin::linkage(column({0, 10, 1, 14}), ClusterMethod::average);
  CHECK(tree == MatrixXd{{0, 2, 1, 2}, {1, 3, 4, 2}, {4, 5, 11.5, 4}});
  CHECK(akin::cut(tree, 2) == akin::RowLabels{0, 1, 0, 1});
  CHECK(akin::cut_at_height(tree, 1) == akin::RowLabels{0, 1, 0, 2});
  CHECK(akin::cut_at_height(tree, 99) == akin::RowLabels(4, 0));
  CHECK_THROWS_WITH(akin::cut(tree, 5), Says("5 clusters of 4"));
  CHECK_THROWS_WITH(akin::cut(MatrixXd{{0, 2, 1, 2}}, 1), Says("row 0 of the linkage merges 2"));
}

TEST_CASE("The order of the rows changes no cluster, even among ties", "[matrix]") {
  const unsigned seed = GENERATE(1U, 2U);
  const MatrixXd points = blobs(70, 3, 3, 2, seed).array().round();
  std::vector<std::size_t> order(70);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937{seed});
  for (const ClusterMethod method : methods) {
    const akin::Clustering plain = akin::cluster(points, by(method, 5));
    const akin::Clustering mixed =
        akin::cluster(akin::detail::rows_at(points, order), by(method, 5));
    std::map<std::string, std::size_t> sorted_back;
    for (std::size_t i = 0; i < order.size(); ++i) {
      sorted_back[std::to_string(order[i])] = mixed.labels.at(std::to_string(i));
    }
    CHECK(akin::agreement(plain.labels, sorted_back).adjusted_rand_index == 1);
    CHECK(plain.heights == mixed.heights);
    CHECK(std::abs(plain.scores.silhouette.value()) <= 1);
  }
}

TEST_CASE("Neither the threads nor the vectors' width change a result", "[matrix]") {
  using akin::detail::VectorIsa;
  const MatrixXd points = blobs(90, 3, 3, 3, 7);
  for (const ClusterMethod method : {ClusterMethod::ward, ClusterMethod::kmeans}) {
    akin::ClusterOptions options = by(method, 0);
    options.most_k = 4;
    const akin::Clustering first = akin::cluster(points, options);
    options.threads = 5;
    const akin::Clustering threaded = akin::cluster(points, options);
    CHECK(threaded.labels == first.labels);
    CHECK(threaded.inertia == first.inertia);
    CHECK(threaded.criteria.back().gap == first.criteria.back().gap);
    const VectorIsa widest = akin::detail::widest_vectors();
    for (const VectorIsa width : {VectorIsa::baseline, VectorIsa::avx2}) {
      akin::detail::widest_vectors() = std::min(width, widest);
      const akin::Clustering narrow = akin::cluster(points, by(method, first.k));
      CHECK(narrow.labels == first.labels);
      CHECK(narrow.scores.silhouette.value() ==
            Approx(first.scores.silhouette.value()).epsilon(1e-12));
    }
    akin::detail::widest_vectors() = widest;
  }
}

TEST_CASE("Ward's index misses no nearer cluster among many blocks", "[matrix]") {
  const MatrixXd points = blobs(1500, 2, 2, 4, 3);
  const MatrixXd tree = akin::linkage(points);
  // The squared heights add up to twice the total sum of squares only if every height is right.
  CHECK(tree.col(2).squaredNorm() / 2 == Approx(akin::kmeans(points, 1, {{}, 1, 0}).inertia));
  CHECK(tree(0, 2) == Approx(akin::linkage(points, ClusterMethod::single)(0, 2)));
}

TEST_CASE("k-means works far from zero, in tiny units, and on repeated rows", "[matrix]") {
  const MatrixXd points = blobs(60, 3, 3, 12, 5);
  const akin::KMeans plain = akin::kmeans(points, 3);
  CHECK(plain.centroids(1, 1) == Approx(12).margin(1));
  CHECK(akin::kmeans(points.array() + 1e9, 3).labels == plain.labels);
  CHECK(akin::kmeans(points * 1e-20, 3).labels == plain.labels);
  const akin::KMeans exact = akin::kmeans(column({5, 5, 5, 5, 1, 9, 9}), 3);
  CHECK(exact.labels == akin::RowLabels{0, 0, 0, 0, 1, 2, 2});
  CHECK(exact.inertia == 0);
}

TEST_CASE("One row, equal rows and a constant column have answers, and trap nothing", "[matrix]") {
  MatrixXd constant = blobs(12, 3, 2, 20, 1);
  constant.col(2).setConstant(7);
  std::feclearexcept(FE_ALL_EXCEPT);
  for (const ClusterMethod method : methods) {
    akin::ClusterOptions options = by(method, 0);
    options.scale = akin::Scale::zscore;
    CHECK(akin::cluster(MatrixXd{{1, 2}}, options).k == 1);
    CHECK(akin::cluster(MatrixXd::Constant(40, 2, 3), options).k == 1);
    CHECK(akin::cluster(constant, options).k == 2);
  }
  CHECK(akin::scaled(constant, akin::Scale::minmax).col(2).isZero(0));
  CHECK(akin::pca(MatrixXd::Constant(3, 1, 3)).variance_shares == std::vector{0.0});
  CHECK(akin::linkage(MatrixXd{{1, 2}}).rows() == 0);
  CHECK(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) == 0);
}

TEST_CASE("Bad input and quadratic memory are refused with their cause", "[matrix]") {
  MatrixXd points = blobs(4, 2, 2, 1, 1);
  CHECK_THROWS_WITH(akin::kmeans(points, 5), Says("5 clusters of the 4"));
  CHECK_THROWS_WITH(akin::kmeans(points, 0), Says("at least 1"));
  CHECK_THROWS_WITH(akin::cluster(MatrixXd{}), Says("no rows"));
  CHECK_THROWS_WITH(akin::cluster_scores(points, {0, 1}), Says("2 labels for 4 rows"));
  CHECK_THROWS_WITH(akin::linkage(points, ClusterMethod::ward, Metric::cosine),
                    Says("use average"));
  CHECK_THROWS_WITH(akin::pairwise_distances(-points.cwiseAbs(), Metric::jensen_shannon),
                    Says("is for shares"));
  points.row(2).setZero();
  CHECK_THROWS_WITH(akin::pairwise_distances(points, Metric::cosine), Says("'row 2' are all zero"));
  points(3, 1) = std::nan("");
  CHECK_THROWS_WITH(akin::linkage(points), Says("row 3, column 1 of the matrix is nan"));
  CHECK_THROWS_WITH(akin::pca(points), Says("row 3, column 1"));

  const MatrixXd many = MatrixXd::Zero(20'000, 1);
  CHECK_THROWS_WITH(akin::linkage(many, ClusterMethod::average), Says("16384") && Says("ward"));
  CHECK_THROWS_WITH(akin::pairwise_distances(many), Says("5000") && Says("match"));
}

TEST_CASE("Long work reports its progress", "[matrix]") {
  std::map<std::string, std::vector<double>> reports;
  akin::ClusterOptions options = by(ClusterMethod::ward, 2);
  options.progress = [&](const char* task, double done) { reports[task].push_back(done); };
  static_cast<void>(akin::cluster(blobs(300, 2, 2, 5, 1), options));
  for (const char* task : {"merging", "scoring"}) {
    const std::vector<double>& shares = reports[task];
    REQUIRE(shares.size() > 1);
    CHECK(std::is_sorted(shares.begin(), shares.end()));
    CHECK((shares.back() > 0.8 && shares.back() <= 1));
  }
}

TEST_CASE("Agreement is over the kernels that both clusterings have", "[matrix]") {
  CHECK(akin::adjusted_rand_index({0, 0, 1, 2}, {7, 7, 3, 3}) == Approx(4.0 / 7));
  CHECK(akin::adjusted_rand_index({0, 0, 1, 1}, {0, 1, 0, 1}) == Approx(-0.5));
  const akin::Agreement agreement =
      akin::agreement({{"a", 0}, {"b", 1}, {"c", 1}, {"x", 0}}, {{"a", 5}, {"b", 2}, {"c", 2}});
  CHECK(agreement.adjusted_rand_index == 1);
  CHECK(agreement.only_first == made_up::Names{"x"});
  CHECK_THROWS_WITH(akin::agreement({{"a", 0}}, {{"b", 0}}), Says("fewer than two"));
}

TEST_CASE("Principal components are the scatter's eigenvectors, at any rank and scale",
          "[matrix]") {
  const int columns = GENERATE(1, 2, 3, 40);
  const int rows = GENERATE(3, 60);
  const double unit = GENERATE(1e-90, 1.0, 1e90);
  MatrixXd points = blobs(rows, columns, 3, 4, 1);
  if (columns > 2) points.col(0).setConstant(7);
  const akin::Pca pca = akin::pca(unit * points, 40);

  const MatrixXd centred = points.rowwise() - points.colwise().mean();
  const MatrixXd axes = pca.components;
  const MatrixXd along = centred.lazyProduct(axes.transpose());
  MatrixXd shares = MatrixXd::Zero(columns, columns);
  shares.diagonal() = column(pca.variance_shares);
  CHECK(axes.lazyProduct(axes.transpose()).isIdentity(1e-12));
  CHECK(along.isApprox(pca.coordinates / unit, 1e-12));
  CHECK(along.transpose().lazyProduct(along).isApprox(centred.squaredNorm() * shares, 1e-12));
  CHECK(std::is_sorted(pca.variance_shares.rbegin(), pca.variance_shares.rend()));
  CHECK(pca.variance_shares.back() >= 0);
}

}  // namespace matrix_test
