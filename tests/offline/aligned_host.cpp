// A program whose Eigen aligns memory more strictly than libakin's, as under -march=native. It is
// built without optimisation, so its copies of Eigen's functions take the place of the library's.
#define EIGEN_MAX_ALIGN_BYTES 64

#include <Eigen/Core>

#include <akin/analysis/cluster.hpp>
#include <akin/analysis/pca.hpp>

int main() try {
  Eigen::MatrixXd points = Eigen::MatrixXd::Random(40, 5);
  points.topRows(20).array() += 10;
  const Eigen::MatrixXd centred = points.rowwise() - points.colwise().mean();
  const Eigen::VectorXd along_first = akin::pca(points).coordinates.col(0);
  const bool has_most_variance = along_first.squaredNorm() > 0.9 * centred.squaredNorm();

  akin::Clustering kinds = akin::cluster(points);
  kinds.linkage.conservativeResize(1, 4);
  return has_most_variance && kinds.k == 2 ? 0 : 1;
} catch (...) {
  return 2;
}
