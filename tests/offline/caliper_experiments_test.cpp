// Tests which Caliper files are ranks of one run, which are repeats, and which are different
// experiments.
#include <akin/analysis/diff.hpp>
#include <akin/analysis/portability.hpp>
#include <akin/io/caliper_writer.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/load_timings.hpp>
#include <akin/io/merge_files.hpp>
#include <akin/model/merge.hpp>
#include <akin/model/ranks.hpp>

#include "cali_file.hpp"
#include "made_up.hpp"
#include "support/skip.hpp"

namespace caliper_experiments_test {

using namespace made_up;
using Globals = CaliFile::Values;

class Files {
 public:
  /// Adds a file in which the region `solve` takes this many seconds on each of these ranks.
  std::string add(const std::map<int, double>& seconds, Globals globals) {
    CaliFile file;
    const int solve = file.path("solve");
    for (const auto& [rank, time] : seconds) {
      file.record(solve, {{"mpi.rank", std::to_string(rank)},
                          {"sum#time.duration.ns", std::to_string(time * 1e9)}});
    }
    globals.emplace("cali.caliper.version", "2.13.0");
    globals.emplace("mpi.world.size", "2");
    return paths.emplace_back(scratch.write(std::to_string(paths.size()), file.finish(globals)));
  }

  std::string add_whole(const Globals& globals) { return add({{0, 1}, {1, 3}}, globals); }

  Scratch scratch;
  Names paths;
};

void check_is_one_job(const akin::Profile& profile) {
  REQUIRE(profile.runs().size() == 1);
  CHECK(profile["solve"].seconds == Approx(4));
  CHECK(profile.warnings().empty());
  const auto ranks = profile.runs().front().ranks;
  REQUIRE(ranks != nullptr);
  CHECK(ranks->size == 2);
  CHECK(ranks->kernels.at(0).imbalance() == Approx(0.5));
  CHECK(ranks->kernels.at(0).slowest_rank == 1);
}

TEST_CASE("Caliper's ranks add up, in one file or in a file each", "[caliper]") {
  Files files;
  files.add({{0, 1}}, {{"hostname", "a"}, {"mesh", "box"}});
  files.add({{1, 3}}, {{"hostname", "b"}});
  check_is_one_job(akin::merge_files(files.paths));
  check_is_one_job(akin::load_any(files.paths));
  check_is_one_job(akin::merge(akin::load_any(files.paths)));
  CHECK(codes(akin::load_any(files.paths[1]).warnings()) == Names{"missing_ranks"});

  const akin::Profile in_parts = akin::load_any(files.paths);
  const akin::Profile whole = akin::load_any(files.add_whole({}));
  check_is_one_job(whole);
  akin::DiffOptions options;
  options.fail_on = {akin::Verdict::slower};
  CHECK(akin::diff(whole, in_parts, options)["solve"].time_ratio.value() == Approx(1));
}

TEST_CASE("The files of ranks add up even if they name no version of Caliper", "[caliper]") {
  Scratch scratch;
  Names paths;
  for (const char* values : {"0=1", "1=3"}) {
    CaliFile file{{"mpi.rank", "sum#time.duration"}};
    file.region("solve", values);
    paths.push_back(scratch.write(values, file.finish({{"mpi.world.size", "2"}})));
  }
  check_is_one_job(akin::load_any(paths));
}

TEST_CASE("The ranks' files of several jobs are added job by job", "[caliper]") {
  Files files;
  for (const char* mesh : {"box", "box", "ball"}) files.add({{0, 1}}, {{"mesh", mesh}});
  files.add({{1, 9}}, {{"mesh", "ball"}});
  for (const double seconds : {3, 5}) files.add({{1, seconds}}, {{"mesh", "box"}});
  for (const akin::Profile& all : {akin::load_any(files.paths), akin::merge_files(files.paths)}) {
    CHECK(all.runs().size() == 3);
    CHECK(all.has_mixed_labels());
    CHECK(all.where({{"mesh", "box"}})["solve"].seconds == Approx(5));
    CHECK(all.where({{"mesh", "ball"}})["solve"].seconds == Approx(10));
  }
}

using Difference = std::tuple<const char*, const char*, const char*>;

TEST_CASE("Caliper files of different experiments are not pooled", "[caliper]") {
  const auto [key, first, second] = GENERATE(values<Difference>({
      {"InputSize", "1024", "2048"},
      {"nx", "64", "128"},
      {"InputType", "Sorted", "Random"},
      {"threads", "1", "8"},
      {"dt", "0.000125", "0.000250"},
      {"final_time", "0.500000", "1.000000"},
      {"time_steps", "10", "20"},
      {"reynolds", "0.250000", "0.500000"},
      {"input_path", "/data/small/mesh", "/data/large/mesh"},
      {"viscosity", "0.000125", "0.000250"},
      {"backend", "Kokkos::OpenMP", "Kokkos::Cuda"},
      {"runtime", "raja::omp", "raja::cuda"},
      {"send_bytes", "2147483648", "4294967296"},
      {"time_integrator", "rk4", "euler"},
      {"time_order", "1", "2"},
      {"simulation_time", "1", "2"},
      {"error_bound", "0.010000", "0.001000"},
      {"log_n", "20", "24"},
      {"cmdline", "./app --out-channels 64", "./app --out-channels 128"},
      {"cmdline", R"(./app --log-n\=20)", R"(./app --log-n\=24)"},
      {"cmake_cxx_flags", "-O0", "-O3"},
      {"compiler", "gcc", "clang"},
      {"git_commit", "1e5f", "77ab"},
      {"cmdline", R"([./app\,-s\,30])", R"([./app\,-s\,50])"},
      {"cmdline", R"([./app\,-o\,2])", R"([./app\,-o\,4])"},
      {"cmdline", "./app --out a 100", "./app --out a 200"},
  }));
  CAPTURE(key, first);
  Files files;
  files.add_whole({{key, first}});
  files.add_whole({{key, second}});
  CHECK_THROWS_WITH(akin::load_any(files.paths).kernels(), Says("different labels"));
  CHECK(akin::merge_files(files.paths).has_mixed_labels());
}

TEST_CASE("Caliper files of repeats are pooled", "[caliper]") {
  const auto [key, first, second] = GENERATE(values<Difference>({
      {"launchdate", "1701391525", "1701235572"},
      {"hostlist", "[n1]", "[n2]"},
      {"SLURM_JOB_ID", "7", "8"},
      {"user", "a", "b"},
      {"working_directory", "/a", "/b"},
      {"executablepath", "/a/app", "/b/app"},
      {"start_time", "12:00:01", "12:30:00"},
      {"end_time", "1701391525", "1701391999"},
      {"trial", "1", "2"},
      {"elapsed_time", "2", "3"},
      {"walltime", "2 s", "3 s"},
      {"output_dir", "1", "2"},
      {"figure_of_merit", "900", "950"},
      {"average", "0.073880", "0.742279"},
      {"energy", "1.500000", "1.498213"},
      {"spot:output", "a.cali", "b.cali"},
      {"cmdline", R"([./app\,--outdir\,1\,-sp])", R"([/bin/app\,--outdir\,2\,-sp])"},
      {"cmdline", R"([app\,-P\,spot(output\=a\,x)\,-q])", R"([app\,-P\,spot(output\=b\,y)\,-q])"},
  }));
  CAPTURE(key, first);
  Files files;
  files.add_whole({{key, first}, {"nx", "64"}});
  files.add({{0, 3}, {1, 3}}, {{key, second}, {"nx", "64"}});
  const akin::Profile profile = akin::load_any(files.paths);
  CHECK(profile["solve"].seconds == Approx(5));
  CHECK(profile.runs().front().labels == akin::Labels{{"ranks", "2"}});
}

TEST_CASE("What Adiak declares a result doesn't keep repeats apart", "[caliper]") {
  Scratch scratch;
  Names paths;
  for (const char* value : {"17", "18"}) {
    CaliFile file{{"sum#time.duration"}};
    file.define("sweeps", "adiak.category", "3");
    file.region("solve", "1");
    paths.push_back(scratch.write(value, file.finish({{"sweeps", value}, {"nx", "8"}})));
  }
  CHECK_FALSE(akin::load_any(paths).has_mixed_labels());
}

TEST_CASE("Only the parameters that tell experiments apart become labels", "[caliper]") {
  Files files;
  files.add_whole({{"nx", "64"}, {"cmdline", "app 64"}, {"solver", "cg"}});
  files.add_whole({{"nx", "128"}, {"cmdline", "app 128"}, {"solver", "cg"}});
  files.add_whole({{"nx", "128"}, {"cmdline", "app 128"}, {"solver", "cg"}, {"gpu", "1"}});
  const akin::Profile all = akin::load_any(files.paths);
  CHECK(all.runs().at(0).labels == akin::Labels{{"nx", "64"}, {"ranks", "2"}});
  CHECK(all.runs().at(2).labels == akin::Labels{{"gpu", "1"}, {"nx", "128"}, {"ranks", "2"}});
  CHECK(akin::load_any(files.paths[0]).where({{"nx", "64"}}).runs().size() == 1);

  const auto save = GENERATE(&akin::save, &akin::save_caliper);
  const Names converted{files.scratch.path("a"), files.scratch.path("b")};
  for (std::size_t i = 0; i < converted.size(); ++i)
    save(akin::load_any(files.paths[i]), converted[i]);
  CHECK(akin::load_any(converted).has_mixed_labels());
}

TEST_CASE("A diff compares two builds, and warns if the parameters differ", "[caliper]") {
  Files files;
  const auto run = [&](const char* commit, const char* nx) {
    return akin::load_any(files.add_whole({{"git_commit", commit}, {"nx", nx}}));
  };
  akin::DiffOptions options;
  options.fail_on = {akin::Verdict::slower};
  const akin::Diff builds = akin::diff(run("a", "64"), run("b", "64"), options);
  CHECK(builds["solve"].time_ratio.value() == Approx(1));
  CHECK(codes(builds.warnings) == Names{"no_features"});
  const akin::Diff sizes = akin::diff(run("a", "64"), run("a", "128"), options);
  CHECK(sizes.warnings.at(0).code == "different_parameters");
  CHECK_THAT(sizes.warnings.at(0).message, Says("nx is '64' and '128'"));
}

TEST_CASE("Portability adds up the files of a job's ranks", "[caliper]") {
  Files files;
  files.add({{0, 1}}, {{"variant", "omp"}});
  files.add({{1, 3}}, {{"variant", "omp"}});
  const akin::Timings data = akin::load_timings(files.paths);
  REQUIRE(data.timings.size() == 1);
  CHECK(data.timings.front().value.value() == Approx(4));
}

TEST_CASE("Portability doesn't take two experiments for repeats", "[caliper]") {
  Files files;
  for (const char* nx : {"64", "128"}) files.add_whole({{"variant", "omp"}, {"nx", nx}});
  CHECK_THROWS_WITH(akin::portability(akin::load_timings(files.paths)),
                    Says("not pooled: nx is '64' and '128'"));
}

TEST_CASE("The RAJA Performance Suite's repeats pool, and its builds don't", "[caliper][data]") {
  SKIP_UNLESS(has_data("rajaperf"), "the rajaperf profiles");
  Names paths{data_file("rajaperf/broadwell-gcc/run01.cali"),
              data_file("rajaperf/broadwell-gcc/run02.cali")};
  CHECK_FALSE(akin::load_any(paths).has_mixed_labels());
  paths.push_back(data_file("rajaperf/broadwell-clang/run01.cali"));
  CHECK(akin::load_any(paths).has_mixed_labels());
}

}  // namespace caliper_experiments_test
