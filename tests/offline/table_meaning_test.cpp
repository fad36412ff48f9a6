// Tests that the columns of a plain table mean what its author meant.
#include <akin/analysis/agreement.hpp>
#include <akin/analysis/cluster.hpp>
#include <akin/analysis/diff.hpp>
#include <akin/analysis/explain.hpp>
#include <akin/analysis/match.hpp>
#include <akin/analysis/select_runs.hpp>
#include <akin/analysis/similarity.hpp>
#include <akin/detail/features/work_rates.hpp>
#include <akin/io/cluster_labels.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/load_any.hpp>
#include <akin/io/table_writer.hpp>
#include <akin/model/features.hpp>
#include <akin/model/join.hpp>
#include <akin/model/merge.hpp>
#include <akin/model/subset.hpp>

#include "made_up.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace table_meaning_test {

using namespace made_up;

akin::Profile load(const std::string& text) {
  Scratch scratch;
  return akin::load_any(scratch.write("table.csv", text));
}

akin::Clustering in_two(const akin::Profile& profile) {
  akin::ClusterOptions options;
  options.k = 2;
  return akin::cluster(profile, options);
}

TEST_CASE("Top-down columns are known in each tool's spelling and scale", "[table]") {
  const std::string header = GENERATE(
      "retiring,frontend_bound,bad_speculation,backend_bound",
      "Retiring,Frontend bound,Bad speculation,Backend bound",
      "Retiring [%],Front End [%],Speculation [%],Back End [%]",
      "any#topdown.retiring,any#topdown.fe_bound,any#topdown.bad_spec,any#topdown.be_bound",
      "tma_retiring,tma_frontend_bound,tma_bad_speculation,tma_backend_bound",
      "topdown-retiring,topdown-fe-bound,topdown-bad-spec,topdown-be-bound",
      "retiring_pct,frontend_bound_pct,bad_speculation_pct,backend_bound_pct",
      "topdown.retiring,topdown.frontend_bound,topdown.bad_speculation,topdown.backend_bound");
  const std::string values =
      GENERATE("0.72,0.01,0.07,0.2", "72,1,7,20", "72%,1%,7%,20%", "1440000,20000,140000,400000");
  CAPTURE(header, values);
  const auto features = akin::features(load("kernel," + header + "\na," + values + "\n")["a"]);
  CHECK(features.size() == 4);
  CHECK(features.at("topdown.retiring") == Approx(0.72));
  CHECK(features.at("topdown.frontend_bound") == Approx(0.01));
  CHECK(features.at("topdown.bad_speculation") == Approx(0.07));
  CHECK(features.at("topdown.backend_bound") == Approx(0.2));
}

TEST_CASE("A part of the top-down shares is read on one scale", "[table]") {
  const auto features = [](const std::string& text) { return akin::features(load(text)["a"]); };
  CHECK(features("kernel,retiring,bad_spec\na,45,0.5\n").at("topdown.bad_speculation") == 0.005);
  CHECK(features("kernel,retiring (%)\na,0.5\n").at("topdown.retiring") == 0.005);
  CHECK(features("kernel,retiring,tma_l1_bound\na,50,25\n").at("topdown.l1_bound") == 0.25);
  CHECK(features("kernel,memory_bound,x\na,7,1\n").at("table.memory_bound") == 7);
  CHECK(features("kernel,gpu_sol.dram\na,85\n").at("gpu_sol.dram") == 0.85);
}

TEST_CASE("Shares that are too few for their set are still compared", "[table]") {
  const akin::Clustering clustering =
      in_two(load("kernel,memory_bound,core_bound,vec\nstream,0.8,0.1,0.9\nspmv,0.7,0.1,0.6\ngemm,"
                  "0.1,0.8,0.9\n"));
  CHECK(clustering.clusters.at(0).kernels == Names{"stream", "spmv"});
  CHECK(codes(clustering.warnings) == Names{"unused_set"});
  const std::string dram = "dram__throughput.avg.pct_of_peak_sustained_elapsed";
  CHECK(in_two(load("kernel,x," + dram + "\na,1,85\nb,1,10\n")).features.size() == 2);
  CHECK_THROWS_WITH(akin::match(load("kernel,topdown.retiring\na,0.5\nb,0.5\n")),
                    Says("too little"));
}

TEST_CASE("Columns that only sound like shares, events or sizes stay as they are", "[table]") {
  const auto features = [](const std::string& text) { return akin::features(load(text)["a"]); };
  CHECK(features("kernel,frontend,backend\na,3,5\n").at("table.backend") == 5);
  CHECK(features("kernel,cycles %,instructions %\na,60,24\n").count("counters.ipc") == 0);
  CHECK(features("kernel,run,cores\na,1,3.5\na,2,2.5\n").at("table.cores") == 3);
}

TEST_CASE("Without a heading for them, the names are those that tell the rows apart", "[table]") {
  CHECK(load("id,x,species\n1,0.5,setosa\n2,0.7,setosa\n").contains("2"));
  CHECK(load("app,benchmark,x\nlu,NPB,1\ncg,NPB,2\n").contains("cg"));
  CHECK(load("machine,benchmark,x\nquartz,lu,1\nquartz,cg,2\n").contains("cg"));
  CHECK(load(",what,run,x\n0,lu,1,1\n1,lu,2,2\n").contains("lu"));
  CHECK(load("step,cpu,gpu\n1,9,1\n2,1,4\n").contains("2"));
}

TEST_CASE("A table's impossible top-down shares are left out", "[table]") {
  const akin::Profile profile = load(
      "kernel,retiring,frontend_bound,bad_speculation,memory_bound,core_bound\n"
      "a,0.5,0.1,0.1,0.2,0.1\nb,0.1,0.1,0.1,0.6,0.1\nzeros,0,0,0,0,0\nmixed,0.5,0.1,0.1,20,10\n");
  CHECK(codes(profile.warnings()) == Names{"impossible_topdown"});
  CHECK(akin::features(profile["a"]).size() == 5);
  CHECK(akin::features(profile["zeros"]).empty());
  CHECK(akin::features(profile["mixed"]).empty());
  CHECK_THAT(akin::match(profile).skipped.at(0).reason, Says("impossible"));
}

TEST_CASE("Columns of NVIDIA's metrics give the GPU's features", "[table]") {
  const std::string compute = "sm__throughput.avg.pct_of_peak_sustained_elapsed";
  const std::string memory = "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed";
  const std::string names = "kernel,gpu__time_duration.sum," + compute + ',' + memory;
  const std::string text = GENERATE_COPY(
      names + ",launch__grid_size\na,120500,20,85,4096\n", names + "\na,120500,0.2,0.85\n",
      names + "\na,120500,20%,85%\n", names + "\n,us,%,%\na,120.5,20,85\n",
      std::string{"kernel,Duration [ms],Compute (SM) Throughput [%],Memory Throughput "
                  "[%]\na,0.1205,20,85\n"});
  CAPTURE(text);
  const akin::Kernel kernel = load(text)["a"];
  CHECK(kernel.seconds == Approx(120.5e-6));
  CHECK(akin::features(kernel).size() == 2);
  CHECK(akin::features(kernel).at("gpu_sol.compute") == Approx(0.2));
  CHECK(akin::features(kernel).at("gpu_sol.memory") == Approx(0.85));
}

TEST_CASE("Ids, repetitions, sizes and times are compared only if they are named", "[table]") {
  const std::string heading = GENERATE(
      "ID", "kernel_id", "Index", "Unnamed: 1", "rank", "Reps", "num_iterations", "count",
      "Problem Size", "n_iter", "jobid", "Run #", "nx", "Block Size", "Bytes/Rep", "tottime",
      "mean", "x_std", "threads", "time", "Time (ms)", "Time (%)", "Avg time/rank", "runtime_s",
      "cpu_time", "min [us]", "sum#time.duration", "elapsed");
  CAPTURE(heading);
  const akin::Profile profile =
      load("kernel," + heading + ",x\na,900,0.1\nb,2,0.1\nc,901,0.9\nd,1,0.9\n");
  const akin::Clustering clustering = in_two(profile);
  CHECK(clustering.features == Names{"table.x"});
  CHECK(clustering.labels.at("a") == clustering.labels.at("b"));
  CHECK(akin::similarity(profile["a"], profile["b"]) == 1);
}

TEST_CASE("Rates and shares stay features, whatever their words", "[table]") {
  const std::string heading =
      GENERATE("gb_s", "GFLOP/s", "bytes_per_second", "locality_index", "stall_time_share",
               "calls_per_cycle", "load_latency_ns", "s", "0");
  CAPTURE(heading);
  CHECK(akin::match(load("kernel,x," + heading + "\na,1,2\nb,2,1\n")).features.size() == 2);
}

TEST_CASE("A column that is left out is named, and can be chosen", "[table]") {
  const akin::Profile profile = load("nr.,kernel,iterations,x\n1,a,1,0\n2,b,4,0\n3,c,9,1\n");
  CHECK(codes(akin::match(profile).warnings) == Names{"unused_columns", "ignored_columns"});
  CHECK(akin::distance(profile["a"], profile["b"], {"iterations"}) == 1);
  CHECK_THROWS_WITH(akin::cluster(load("kernel,time\na,1\nb,2\n")),
                    Says("compared only if they are named as features: time"));
}

TEST_CASE("A table's time, calls and names are found under other headings", "[table]") {
  const akin::Profile profile = load("index,function,Total Time (ms),reps,x\n7,a,1500,3,1\n");
  CHECK(profile["a"].seconds == 1.5);
  CHECK(profile["a"].calls == 3);
  CHECK(load("kernel,time,x\n,us,-\na,2,1\n")["a"].seconds == Approx(2e-6));
  const akin::Profile without_unit = load("kernel,time,x\na,2,1\n");
  CHECK(without_unit["a"].seconds == 0);
  CHECK(codes(without_unit.warnings()) == Names{"missing_times"});
  CHECK(load("kernel,time\na,12.5 ms\nb,1s\n")["a"].seconds == Approx(0.0125));
  CHECK(load("kernel,calls,avg time (ms)\na,1000,2\n")["a"].seconds == Approx(2));
  const akin::Kernel nested = load("name,total time (s),self time (s)\nmain,10,1\n")["main"];
  CHECK(nested.seconds == 1);
  CHECK(nested.inclusive_seconds == 10);
  CHECK(load("kernel,trial,seconds\na,1,1\na,2,3\n")["a"].seconds == 2);
}

TEST_CASE("The headings of pandas' columns with two levels are joined", "[table]") {
  const std::string header = GENERATE(
      ",CPU,CPU,CPU\n,Retiring,Bad speculation,seconds\nkernel,,,",
      ",Retiring,Bad speculation,seconds\n,mean,mean,mean\nkernel,,,",
      "kernel,Retiring_mean,Bad speculation_mean,seconds_mean",
      R"csv(kernel,"('CPU', 'Retiring')","('CPU', 'Bad speculation')","('CPU', 'seconds')")csv");
  CAPTURE(header);
  const akin::Profile profile = load(header + "\na,0.5,0.25,2\n");
  CHECK(akin::features(profile["a"]).at("topdown.bad_speculation") == 0.25);
  CHECK(profile["a"].seconds == 2);
  CHECK(profile.warnings().empty());
}

TEST_CASE("Memory bound and core bound may be on a scale of their own", "[table]") {
  const std::string values = GENERATE("10,5,5,80,60,20", "10,5,5,80,0.6,0.2", "10,5,5,80,75,25",
                                      "0.1,0.05,0.05,0.8,60,20", "0.1,0.05,0.05,0.8,0.75,0.25");
  CAPTURE(values);
  const akin::Profile profile =
      load("kernel,retiring,fe_bound,bad_spec,be_bound,mem_bound,core_bound\na," + values + "\n");
  CHECK(akin::features(profile["a"]).at("topdown.memory_bound") == Approx(0.6));
}

TEST_CASE("Counts of events become rates, whatever the length of the run", "[table]") {
  const akin::Profile profile = load(
      "kernel,PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_L3_TCM,PAPI_LD_INS\n"
      "short,4e9,2e9,1e8,5e8\nlong,4e11,2e11,1e10,5e10\n");
  CHECK(akin::features(profile["long"]) ==
        std::map<std::string, double>{{"counters.ipc", 0.5},
                                      {"counters.cache_misses", 0.05},
                                      {"table.papi_ld_ins_per_instruction", 0.25}});
  CHECK(akin::similarity(profile["short"], profile["long"]) == 1);
}

TEST_CASE("A table's experiments are not pooled", "[table]") {
  const akin::Profile sizes = load("kernel,run,Problem Size,seconds\na,1,10,1\na,2,1000,90\n");
  CHECK(sizes.where({{"size", "1000"}})["a"].seconds == 90);
  CHECK(load("kernel,variant,seconds\na,seq,8\na,omp,1\n").has_mixed_labels());
  CHECK(load("kernel,size,seconds\na,10,1\nb,20,1\n").kernels().size() == 2);
  Scratch scratch;
  const auto file = [&](const std::string& name, const std::string& machine) {
    return scratch.write(name, "kernel,machine,seconds\na," + machine + ",1\n");
  };
  CHECK(akin::load_any({file("1", "bdw"), file("2", "spr")}).has_mixed_labels());
  CHECK(akin::load_any({file("1", "bdw"), file("2", "bdw")}).warnings().empty());
}

TEST_CASE("Rows of totals and averages are no kernels", "[table]") {
  const std::string kernels = "kernel,seconds,x\na,1,0.2\nb,3,0.4\n";
  CHECK(load(kernels + "Average,2,0.3\nGeomean,1.7,0.28\nTotal,4,\n").kernels().size() == 2);
  CHECK(load(kernels + "Total,4.3,\n").kernels().size() == 2);
  CHECK(load(kernels + "mean,2,0.25\n").kernels().size() == 3);
  CHECK(load(kernels + "mean,7,0.9\n").kernels().size() == 3);
}

TEST_CASE("A table keeps the GPU's times, and pools as the files that it came from", "[table]") {
  akin::Kernel launching = kernel_of("a", {{1, 0.001, {{"gpu.seconds", 0.9}}}});
  Scratch scratch;
  akin::save_csv(profile_of({launching}), scratch.path("gpu.csv"));
  CHECK(akin::load_any(scratch.path("gpu.csv"))["a"].counts().at("gpu.seconds") == 0.9);
  const akin::Profile files = akin::load_any({scratch.write("1", "kernel,seconds,x\na,9,1\n"),
                                              scratch.write("2", "kernel,seconds,x\na,1,3\n")});
  CHECK(akin::features(files["a"]).at("table.x") == Approx(1.2));
}

TEST_CASE("Large numbers of like magnitude don't make near twins unlike", "[table]") {
  const std::string text = "kernel,gflops,gb_s\na,900,200\ntwin,898,201\nb,100,400\n";
  const akin::Profile profile = load(text);
  CHECK(akin::similarity(profile["a"], profile["twin"]) > 0.99);
  CHECK(akin::diff(profile, load(replaced(text, "900", "895"))).failures == 0);
  CHECK(in_two(profile).warnings.empty());
}

const char* const unlike_magnitudes =
    "kernel,bytes,miss_rate\na,1e9,0.010\nb,9e9,0.011\nc,5e9,0.012\n"
    "d,2e9,0.090\ne,8e9,0.091\nf,4e9,0.092\n";

TEST_CASE("The column with the largest numbers doesn't decide", "[table]") {
  const akin::Profile profile = load(unlike_magnitudes);
  const akin::Clustering clustering = in_two(profile);
  CHECK(clustering.clusters.at(0).kernels == Names{"a", "b", "c"});
  CHECK(codes(clustering.warnings) == Names{"scaled_columns"});
  CHECK(akin::distance(profile["c"], profile["f"]) >
        akin::distance(profile["d"], profile["f"]) / 2);
  CHECK(akin::explain(profile["c"], profile["f"]).contributions.at(0).feature == "table.miss_rate");

  const akin::Profile noisy = load(replaced(unlike_magnitudes, "1e9", "1.001e9"));
  CHECK(akin::diff(profile, noisy).failures == 0);
  CHECK(akin::diff(profile, load(replaced(unlike_magnitudes, "0.010", "0.08"))).failures == 1);

  akin::ClusterOptions options;
  options.k = 2;
  options.scale = akin::Scale::none;
  CHECK(akin::cluster(profile, options).clusters.at(0).kernels != Names{"a", "b", "c"});
  options.scale = akin::Scale::fixed;
  options.weights = {{"bytes", 1e-12}};
  CHECK(akin::cluster(profile, options).warnings.empty());
}

TEST_CASE("Parts of a whole keep their scale, and no column outweighs another set", "[table]") {
  const akin::Profile mix = load("kernel,loads,stores,divides\na,0.5,0.49,0.01\nb,0.6,0.4,0\n");
  CHECK(akin::distance(mix["a"], mix["b"]) == Approx(std::sqrt(0.0182)));
  const akin::Profile both = load(
      "kernel,retiring,frontend_bound,bad_speculation,backend_bound,bytes\n"
      "a,0.9,0,0,0.1,1e9\nb,0.9,0,0,0.1,3e9\nc,0.1,0,0,0.9,1.1e9\nd,0.1,0,0,0.9,2.9e9\n");
  CHECK(in_two(both).clusters.at(0).kernels == Names{"a", "b"});
}

TEST_CASE("A table's features last through saving, pooling, merging and joining", "[table]") {
  const akin::Profile cpu = load("kernel,run,x,y\na,1,1,5\na,2,2,\na,3,6,7\n");
  const std::map<std::string, double> means{{"table.x", 3}, {"table.y", 6}};
  CHECK(akin::features(cpu["a"]) == means);
  CHECK(cpu["a"].counts().at("table.y.weight") == 2);
  CHECK(akin::features(akin::merge(cpu)["a"]) == means);
  Scratch scratch;
  akin::save(cpu, scratch.path("saved.json"));
  CHECK(akin::features(akin::load(scratch.path("saved.json"))["a"]) == means);
  const akin::Run row = load("kernel,retiring\na,0.25\n").runs().front();
  const akin::Profile mixed{{run_of({kernel_at("a", 0.25)}), row}};
  CHECK(akin::features(mixed["a"]).at("topdown.retiring") == 0.25);
  const akin::Profile gpu = load("kernel,gpu_sol.compute,gpu_sol.memory\na,0.25,0.5\n");
  const auto joined = akin::features(akin::join(cpu, gpu).profile["a"]);
  CHECK(joined.at("table.x") == 3);
  CHECK(joined.at("gpu_sol.memory") == 0.5);
}

TEST_CASE("A CPU's table and a GPU's are joined for an analysis, and not averaged", "[table]") {
  Scratch scratch;
  const akin::Profile both = akin::load_any(
      {scratch.write("cpu.csv", "kernel,seconds,x\na,9,0.5\n"),
       scratch.write("gpu.csv", "kernel,seconds,gpu_sol.compute,gpu_sol.memory\na,1,0.25,0.5\n")});
  CHECK(codes(both.warnings()) == Names{"mixed_runs"});
  const akin::Profile joined = akin::select_runs(both, {});
  CHECK(joined.warnings().empty());
  CHECK(joined["a"].seconds == 9);
  CHECK(joined["a"].counts().at("gpu.seconds") == 1);
  CHECK(akin::features(joined["a"]).size() == 3);
}

TEST_CASE("Tables that are picked by a label are joined too, and get no made-up time", "[table]") {
  Scratch scratch;
  const akin::Profile all = akin::load_any(
      {scratch.write("cpu.csv", "kernel,label.size,seconds,x\na,4,9,0.5\na,8,20,0.5\n"),
       scratch.write("gpu.csv", "kernel,label.size,gpu_sol.compute\na,4,0.25\n")});
  const akin::Profile joined = akin::select_runs(all, {{"size", "4"}});
  CHECK(joined.runs().size() == 1);
  CHECK(akin::features(joined["a"]).at("gpu_sol.compute") == 0.25);
  CHECK(joined["a"].counts().count("gpu.seconds") == 0);
}

TEST_CASE("A table's intensity gives no rates of work, also once it is saved", "[table]") {
  Scratch scratch;
  akin::save(load("kernel,seconds,roofline.intensity\na,2.5,0.25\n"), scratch.path("saved.json"));
  const akin::Kernel saved = akin::load(scratch.path("saved.json"))["a"];
  CHECK(akin::features(saved).at("roofline.intensity") == 0.25);
  CHECK_FALSE(akin::detail::work_rates(saved).has_value());
}

TEST_CASE("One kernel's extreme intensity doesn't name its cluster", "[table]") {
  akin::ClusterOptions options;
  options.k = 1;
  options.features = {"gpu_roofline.dram_intensity"};
  const akin::Profile profile = load("kernel,gpu_roofline.dram_intensity\na,1\nb,2\nc,90000\n");
  CHECK(akin::cluster(profile, options).clusters.at(0).name == "memory bound");
}

TEST_CASE("Classes are read from a table", "[table]") {
  Scratch scratch;
  const auto classes = [&](const std::string& text) {
    return akin::load_cluster_labels(scratch.write("classes.csv", text));
  };
  CHECK(classes("Class;Kernel\nmemory;a\ncore;b\nmemory;c\n") ==
        std::map<std::string, std::size_t>{{"a", 0}, {"b", 1}, {"c", 0}});
  CHECK_THROWS_WITH(classes("kernel,class\na,x\na,y\n"), Says("line 3: 'a' has another class"));
  CHECK_THROWS_WITH(classes("kernel,kind\na,x\n"), Says("no column 'class'"));
}

TEST_CASE("The authors' top-down table gives their classes", "[table][data]") {
  SKIP_UNLESS(has_data("rajaperf/author-classes.csv"), "the authors' tables");
  const auto classes = akin::load_cluster_labels(data_file("rajaperf/author-classes.csv"));
  const akin::Profile all = akin::load_any(data_file("rajaperf/sapphire-rapids-topdown.csv"));
  CHECK(in_two(all).sets == Names{"topdown"});
  CHECK(all["Basic_COPY8"].calls == 250);
  Names classified;
  for (const auto& entry : classes) classified.push_back(entry.first);
  const akin::Clustering clustering = in_two(akin::subset(all, classified));
  const akin::Agreement agreement = akin::agreement(clustering.labels, classes);
  CHECK(agreement.shared == 46);
  CHECK(agreement.adjusted_rand_index == 1);
}

TEST_CASE("The authors' table of NVIDIA's metrics gives the instruction roofline",
          "[table][data]") {
  SKIP_UNLESS(has_data("rajaperf/v100-ncu.csv"), "the authors' tables");
  const akin::Profile profile = akin::load_any(data_file("rajaperf/v100-ncu.csv"));
  const auto features = akin::features(profile["Algorithm_MEMCPY"]);
  constexpr double full_warps = 167772160.0 / 32;
  CHECK(features.at("gpu_roofline.l1_intensity") == 1.25);
  CHECK(features.at("gpu_roofline.dram_intensity") == Approx(full_warps / (2097279 + 1995118)));
  CHECK(features.at("gpu_roofline.issue_rate") == Approx(full_warps / 175000));
  const akin::Clustering clustering = in_two(profile);
  CHECK(clustering.sets == Names{"gpu_roofline"});
  CHECK(clustering.features.size() == 5);
  CHECK(clustering.labels.at("Stream_TRIAD") == clustering.labels.at("Algorithm_MEMCPY"));
  CHECK(clustering.labels.at("Stream_TRIAD") != clustering.labels.at("Basic_MAT_MAT_SHARED"));
}

}  // namespace table_meaning_test
