// Times one job on a matrix, for analysis_speed.py.
// Usage: analysis_job ward|silhouette|kmeans FILE. The file has nine columns of doubles, one after
// the other, of which the last holds labels. Prints seconds, the result, and the MiB that it added.
#include <fmt/format.h>

#include <exception>
#include <filesystem>
#include <fstream>
#include <string>

#include <akin/analysis/cluster_scores.hpp>
#include <akin/analysis/kmeans.hpp>
#include <akin/analysis/linkage.hpp>
#include <akin/detail/system/machine_facts.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace {

constexpr Eigen::Index axes = 8;

double peak_mebibytes() {
  return std::stod(akin::detail::system_file_entry("/proc/self/status", "VmHWM:")) / 1024;
}

double run(const std::string& job, const akin::Matrix& points, const akin::RowLabels& labels) {
  if (job == "ward") return akin::linkage(points).col(2).sum();
  if (job == "silhouette") return akin::cluster_scores(points, labels).silhouette.value_or(0);
  akin::KMeansOptions options;
  options.starts = 10;
  return akin::kmeans(points, 8, options).inertia;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw akin::Error{"usage: analysis_job ward|silhouette|kmeans FILE"};
  const auto bytes = static_cast<Eigen::Index>(std::filesystem::file_size(argv[2]));
  akin::Matrix points(bytes / 8 / (axes + 1), axes);
  std::vector<double> last_column(static_cast<std::size_t>(points.rows()));
  std::ifstream file{argv[2], std::ios::binary};
  file.read(reinterpret_cast<char*>(points.data()), 8 * points.size());
  file.read(reinterpret_cast<char*>(last_column.data()), 8 * points.rows());
  const akin::RowLabels labels(last_column.begin(), last_column.end());

  const double memory_before = peak_mebibytes();
  const akin::detail::Stopwatch stopwatch;
  const double result = run(argv[1], points, labels);
  fmt::print("{} {} {}\n", stopwatch.seconds(), result, peak_mebibytes() - memory_before);
} catch (const std::exception& error) {
  std::fprintf(stderr, "analysis_job: %s\n", error.what());
  return 1;
}
