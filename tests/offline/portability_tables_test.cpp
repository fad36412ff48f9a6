// Tests reading the tables of RAJAPerf and of the P3 Analysis Library.
#include <filesystem>
#include <map>
#include <string>

#include <akin/analysis/portability.hpp>
#include <akin/io/load_any.hpp>
#include <akin/io/load_timings.hpp>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace portability_tables_test {

akin::Profile read_profile(const std::string& text) {
  Scratch scratch;
  return akin::load_any(scratch.write("table.csv", text));
}

akin::Timings read_timings(const std::string& text) {
  Scratch scratch;
  return akin::load_timings({scratch.write("table.csv", text)});
}

std::map<std::string, double> scores(const akin::Timings& data,
                                     const akin::PortabilityOptions& options = {}) {
  std::map<std::string, double> found;
  for (const auto& one : akin::portability(data, options).applications) found[one.name] = one.pp;
  return found;
}

TEST_CASE("The units in a table of platforms are heeded", "[portability]") {
  const auto mixed = scores(read_timings("platform,omp (s),kokkos (ms)\ncpu,2,3000\ngpu,1,500\n"));
  CHECK(mixed.at("omp") == Approx(2.0 / 3));
  CHECK(mixed.at("kokkos") == Approx(0.8));
  const akin::Timings rates = read_timings("platform,omp (GB/s),kokkos (GB/s)\ncpu,200,100\n");
  CHECK_THROWS_WITH(scores(rates), Says("has rates"));
  akin::PortabilityOptions options;
  options.higher_is_better = true;
  CHECK(scores(rates, options).at("kokkos") == Approx(0.5));
  CHECK_THROWS_WITH(read_timings("function,num_times,min_runtime\nCopy,100,0.1\n"),
                    Says("'num_times' is no programming model"));
}

const std::string title = "Mean Runtime Report (sec.)  ,  ,  , \n";
const std::string timing_table = title +
                                 "Kernel  , Base_Seq , Base_Seq , RAJA_Seq\n"
                                 "Kernel  , default  , library  , default \n"
                                 "triad   , 0.040000 ,  Not run , 0.050000\n"
                                 "fill    , 0.030000 , 0.020000 , 0.040000\n";

TEST_CASE("RAJAPerf's two header rows give variants and tunings", "[rajaperf]") {
  const std::string newest =
      replaced(replaced(timing_table, "Kernel  , Base", "Variant , Base"), "Kernel ", "Tuning ");
  const std::string from_spreadsheet = replaced(replaced(timing_table, " , ", ";"), "0.0", "0,0");
  const std::string among_reports =
      "Kernels run without MPI\nKernels , Reps , Iterations/rep\ntriad , 5 , 100\n\n" +
      timing_table +
      "\nMean Speedup Report (T_ref/T_var): ref var = Base_Seq , , ,\n"
      "Kernel , Base_Seq , Base_Seq , RAJA_Seq\ntriad , 1.000 , Not run , 0.800\n";
  for (const std::string& text : {timing_table, newest, from_spreadsheet, among_reports}) {
    INFO(text);
    const auto found = scores(read_timings(text));
    CHECK(found.size() == 3);
    CHECK(found.at("Base_Seq[default]") == Approx((1 + 2.0 / 3) / 2));
    CHECK(found.at("Base_Seq[library]") == Approx(0.5));
    CHECK(found.at("RAJA_Seq[default]") == Approx((0.8 + 0.5) / 2));
  }
}

TEST_CASE("A timing table is a profile with a labelled run for each column", "[rajaperf]") {
  const akin::Profile profile = read_profile(timing_table);
  REQUIRE(profile.runs().size() == 3);
  const akin::Run& library = profile.runs()[1];
  CHECK(library.labels == akin::Labels{{"variant", "Base_Seq"}, {"tuning", "library"}});
  REQUIRE(library.kernels.size() == 1);
  CHECK(library.kernels.front().name == "fill");
  CHECK(library.kernels.front().seconds == Approx(0.02));
  CHECK(read_profile(replaced(timing_table, "Mean", "Min")).runs().front().labels.at("passes") ==
        "min");

  const akin::Profile older = read_profile(
      title + "Kernel , Base_Seq , RAJA_Seq , RAJA_CUDA\ntriad , 0.04 , 0.05 , 0.000000\n");
  REQUIRE(older.runs().size() == 2);
  CHECK(older.runs()[1].labels == akin::Labels{{"variant", "RAJA_Seq"}});
}

TEST_CASE("Each timing table is a platform, and tunings are never inputs", "[rajaperf]") {
  const std::string header = title +
                             "Kernel , Base_HIP , Base_HIP , RAJA_HIP , RAJA_HIP\n"
                             "Kernel , block_128 , block_256 , block_128 , block_256\n";
  const std::string first = header + "triad , 1.0 , 2.0 , 4.0 , 4.0\n";
  const std::string second = header + "triad , 2.0 , 1.0 , 4.0 , 4.0\n";
  Scratch scratch;
  std::filesystem::create_directory(scratch.path("other"));
  const akin::Timings two_files = akin::load_timings(
      {scratch.write("timing.csv", first), scratch.write("other/timing.csv", second)});
  for (const akin::Timings& data : {two_files, read_timings(first + second)}) {
    CHECK(akin::portability(data).platforms.size() == 2);
    CHECK(akin::portability(data).warnings.empty());
    CHECK(scores(data).at("Base_HIP[block_128]") == Approx(2.0 / 3));
  }
  CHECK_THROWS_WITH(scores(read_timings(first + replaced(first, "Mean", "Min"))),
                    Says("RAJAPerf min"));
}

TEST_CASE("RAJAPerf's other reports, and damaged tables, are refused", "[rajaperf]") {
  const std::string untitled = timing_table.substr(title.size());
  const std::map<std::string, std::string> causes{
      {"Mean Speedup Report (T_ref/T_var): ref var = Base_Seq , , ,\n" + untitled, "speedups"},
      {"FOM Report : signed speedup(-)/slowdown(+) , ,\nKernel , RAJA_Seq\ntriad , 0.25\n",
       "figures of merit"},
      {"Kernels run on 4 MPI ranks\nKernels , Reps , Iterations/rep , Bytes/rep\ntriad , 5 , 9 , "
       "72\n",
       "kernel sizes"},
      {"Kernel , Variant , Mean time per rep (sec.)\ntriad , Base_Seq , 0.5\n", "run data"},
      {"Checksum Report\nVariants  Checksum  Checksum Diff\n", "checksums"},
      {untitled, "without its title"},
      {timing_table + "copy , 0.010000", "line 6: the row has 2 cells"},
      {timing_table + "fill , 0.1 , 0.1 , 0.1\n", "'fill' has a second row"},
      {replaced(timing_table, "library", "default"), "the same tuning"},
      {replaced(timing_table, "0.050000", "-0.05"), "negative"}};
  for (const auto& cause : causes) {
    CHECK_THROWS_WITH(read_timings(cause.first), Says(cause.second));
    CHECK_THROWS_WITH(read_profile(cause.first), Says(cause.second));
  }
}

const std::string p3_table =
    "problem,application,platform,fom\n"
    "copy,omp,cpu,2\ncopy,kokkos,cpu,3\ncopy,omp,gpu,1\ncopy,kokkos,gpu,0.5\n";

TEST_CASE("In the P3 Analysis Library's form, a lower figure is better by default", "[p3]") {
  const akin::Timings data = read_timings(p3_table);
  CHECK(scores(data).at("omp") == Approx(2.0 / 3));
  CHECK(scores(data).at("kokkos") == Approx(0.8));
  akin::PortabilityOptions rates;
  rates.higher_is_better = true;
  CHECK(scores(data, rates).at("omp") == Approx(0.8));
  for (const char* unsupported : {"", "NaN", "0.0"})
    CHECK(scores(read_timings(replaced(p3_table, "0.5", unsupported))).at("kokkos") == 0);
}

TEST_CASE("P3's rows are repeats only if their other columns agree", "[p3]") {
  const std::string dated =
      ",application,platform,fom,date,run\n0,omp,cpu,2,2023,1\n1,omp,cpu,4,2023,2\n2,acc,cpu,6,"
      "2024,1\n";
  CHECK(scores(read_timings(dated)).at("acc") == Approx(0.5));
  CHECK_THROWS_WITH(read_timings(replaced(dated, "4,2023", "4,2024")),
                    Says("line 3: omp on cpu") && Says("another 'date'"));
  CHECK_THROWS_WITH(read_timings("fom,coverage_key,language,arch\n2,ab12,omp,cpu\n"),
                    Says("projection"));
  CHECK_THROWS_WITH(read_timings("application,platform,app eff\nomp,cpu,0.5\n"),
                    Says("efficiencies"));
}

TEST_CASE("A table for portability is never taken for a table of kernels", "[p3][portability]") {
  for (const std::string& text :
       {p3_table, std::string{"fom,coverage_key,name,arch\n2,ab12,stream,cpu\n"},
        std::string{"Benchmark Problem,Paradigm,Hardware,Wall Clock Time\nAdd,Cuda,nv,4\n"},
        std::string{"Name,Framework,SLOC,n1\nAdd,Cuda,40,9\n"},
        std::string{"Device, OpenMP, CUDA\nbig, 200, 300\nsmall, 20, 30\n"}}) {
    CHECK_THROWS_WITH(read_profile(text), Says("score it with `portability`"));
  }
  CHECK(read_profile("kernel,seconds,gpu,openmp\ntriad,2,0.5,0.25\n")["triad"].seconds == 2);
}

}  // namespace portability_tables_test
