// Tests the kinds of profile that Caliper's configurations write: of GPUs, of samples, of raw
// events and of the RAJA Performance Suite, in old units and as json-split.
#include <akin/analysis/diff.hpp>
#include <akin/io/caliper_writer.hpp>
#include <akin/model/features.hpp>
#include <akin/model/join.hpp>
#include <akin/model/ranks.hpp>
#include <akin/report/text.hpp>

#include "cali_file.hpp"
#include "made_up.hpp"

namespace caliper_profiles_test {

using namespace made_up;

const char* const host_time = "scale#sum#time.duration.ns";
const char* const rocm_time = "scale#sum#rocm.activity.duration";
const char* const total_time = "sum#inclusive#sum#time.duration";

double count_of(const akin::Profile& profile, const char* kernel, const char* name) {
  return profile[kernel].counts().at(name);
}

Names names_in(const akin::Profile& profile) {
  Names names;
  for (const akin::Kernel& kernel : profile.kernels()) names.push_back(kernel.name);
  return names;
}

/// `api` is the attribute that marks the calls of HIP.
akin::Profile rocm_profile(double stencil_seconds, const std::string& api) {
  CaliFile file{{host_time}};
  for (const auto& [name, on_host, on_gpu] :
       {std::tuple{"stencil", "0.001", stencil_seconds}, {"dot", "0.002", 0.1}}) {
    const int launch = file.path("hipLaunchKernel", file.region(name, on_host), api);
    file.record(launch, {{host_time, "0.01"}});
    file.record(file.context("rocm.kernel.name", name + std::string{"_kernel"}, launch),
                {{rocm_time, std::to_string(on_gpu)}, {"sum#act_count", "4"}});
  }
  file.record(file.path("hipDeviceSynchronize", 0, api),
              {{host_time, std::to_string(stencil_seconds + 0.07)}});
  return read_cali(file.finish());
}

TEST_CASE("A ROCm profile's regions have the GPU's time, and HIP takes no blame", "[caliper]") {
  const std::string api = GENERATE("rocm.api", "region");
  const akin::Profile before = rocm_profile(0.9, api);
  CHECK(names_in(before) == Names{"stencil", "dot"});
  CHECK(count_of(before, "stencil", "gpu.seconds") == 0.9);
  CHECK(count_of(before, "stencil", "gpu.launches") == 4);
  CHECK(count_of(before, "dot", "gpu.seconds") == 0.1);
  CHECK_THAT(akin::to_string(before), Says("900 ms  90.0%"));

  akin::DiffOptions options;
  options.fail_on = {akin::Verdict::slower};
  const akin::Diff diff = akin::diff(before, rocm_profile(2.7, api), options);
  CHECK(diff.kernels.size() == 2);
  CHECK(diff["stencil"].time_ratio.value() == Approx(3));
  CHECK(diff["dot"].time_ratio.value() == Approx(1));
}

TEST_CASE("A CUDA profile keeps the host's time, kernels and copies apart", "[caliper]") {
  const char* const on_host = "scale#sum#cupti.host.duration";
  const char* const on_gpu = "scale#cupti.activity.duration";
  CaliFile file{{on_host}};
  const int stencil = file.region("stencil", "0.5");
  const int launch = file.region("cudaLaunchKernel", "0.01", stencil);
  file.record(file.context("cupti.kernel.name", "stencil_kernel", launch), {{on_gpu, "0.9"}});
  file.record(file.context("cupti.activity.kind", "memcpy", stencil), {{on_gpu, "0.25"}});
  file.record(file.context("cupti.activity.kind", "uvm", launch), {{on_gpu, "0.3"}});
  file.record(file.path("cudaMemcpyAsync", stencil), {{on_gpu, "0.5"}});
  file.region("cudaStencilSetup", "2");
  const akin::Profile profile = read_cali(file.finish());
  CHECK(names_in(profile) == Names{"stencil", "cudaStencilSetup"});
  CHECK(profile["stencil"].seconds == 0.5);
  CHECK(profile["stencil"].inclusive_seconds == Approx(0.51));
  CHECK(profile["stencil"].counts() ==
        akin::Counts{{"gpu.seconds", 0.9}, {"gpu.copy_seconds", 0.75}});

  Scratch scratch;
  akin::save_caliper(profile, scratch.path("out"));
  CHECK(akin::load_any(scratch.path("out"))["stencil"].counts() == profile["stencil"].counts());
}

TEST_CASE("GPU kernels outside all regions go by their own names", "[caliper]") {
  CaliFile file{{host_time}};
  const int launch = file.region("hipLaunchKernel", "0.01");
  file.record(file.context("rocm.kernel.name", "axpy()", launch),
              {{"sum#rocm.activity.duration", "2000000"}, {"sum#rocm.activity.count", "8"}});
  const akin::Profile profile = read_cali(file.finish());
  CHECK(names_in(profile) == Names{"axpy()"});
  CHECK(profile["axpy()"].seconds == Approx(0.002));
  CHECK(profile["axpy()"].calls == 8);
}

TEST_CASE("Regions that are named like calls of CUDA keep their times", "[caliper]") {
  CaliFile file{{host_time, "scale#cupti.activity.duration"}};
  const Names names{"cudaSetup", "cudaInitData", "cudaStreamTriad", "cudaLaunchKernel"};
  for (const std::string& name : names) file.region(name, "1=2");
  for (const char* call : {"cuInit", "cudaSetDevice", "cudaStreamSynchronize", "cudaMemcpy2D"})
    file.region(call, "1=0");
  const akin::Profile profile = read_cali(file.finish());
  REQUIRE(names_in(profile) == names);
  for (const std::string& name : names) CHECK(profile[name].counts().at("gpu.seconds") == 2);
}

TEST_CASE("A join takes the GPU's time from a CUDA profile, and not the host's", "[caliper]") {
  CaliFile cpu{{host_time}};
  cpu.region("stencil", "4");
  CaliFile gpu{{host_time, "scale#cupti.activity.duration"}};
  gpu.region("stencil", "0.5=0.9");
  const akin::Profile joined = akin::join(read_cali(cpu.finish()), read_cali(gpu.finish())).profile;
  CHECK(joined["stencil"].seconds == 4);
  CHECK(count_of(joined, "stencil", "gpu.seconds") == 0.9);
}

TEST_CASE("Spot's inclusive GPU times become self times, and give the rates", "[caliper]") {
  CaliFile file{{total_time, "sum#iscale#t.gpu.c"}};
  const int inner = file.region("inner", "0.5=2", file.region("outer", "4=3"));
  file.record(inner, {{"any#Reps", "10"}, {"any#Bytes/Rep", "1.4e9"}});
  const akin::Profile profile = read_cali(file.finish());
  CHECK(count_of(profile, "outer", "gpu.seconds") == 1);
  CHECK(count_of(profile, "inner", "gpu.seconds") == 2);
  CHECK_THAT(akin::to_string(profile), Says(" 7.00 "));
}

TEST_CASE("Without the GPU's times, a region keeps the time that it waits for it", "[caliper]") {
  CaliFile file{{host_time}};
  const int stencil = file.region("stencil", "0.001");
  file.record(file.path("cudaDeviceSynchronize", stencil, "cupti.runtimeAPI"), {{host_time, "1"}});
  const akin::Profile profile = read_cali(file.finish());
  CHECK(names_in(profile) == Names{"stencil"});
  CHECK(profile["stencil"].seconds == Approx(1.001));
  CHECK(profile["stencil"].inclusive_seconds == Approx(1.001));
}

TEST_CASE("A sample profile gives times, by region or else by function", "[caliper]") {
  CaliFile file{{"count", "scount"}};
  const int stencil = file.region("stencil", "200=1");
  const char* const function = "source.function#cali.sampler.pc";
  file.record(file.context(function, "exp", stencil), {{"count", "100"}, {"scount", "0.5"}});
  file.region("dot", "100=0.5");
  file.record(file.context(function, "read_mesh"), {{"count", "50"}, {"scount", "0.25"}});
  const akin::Profile profile = read_cali(file.finish());
  CHECK(names_in(profile) == Names{"stencil", "dot", "read_mesh"});
  CHECK(profile["stencil"].seconds == 1.5);
  CHECK(profile["stencil"].calls == 0);
  CHECK(profile["dot"].seconds == 0.5);
  CHECK(profile["read_mesh"].seconds == 0.25);

  CaliFile counted{{"count"}};
  counted.region("stencil", "300");
  CHECK(read_cali(CaliFile{counted}.finish({{"sample.frequency", "200"}}))["stencil"].seconds ==
        Approx(1.5));
  CHECK_THROWS_WITH(read_cali(counted.finish()), Says("no regions with times"));
}

const Names work{total_time, "any#any#max#Reps", "any#any#max#Bytes/Rep", "any#any#max#Flops/Rep"};

TEST_CASE("Each pass of the RAJA Performance Suite adds its calls and work", "[caliper]") {
  const auto profile_of = [](const char* values) {
    Names metrics = work;
    metrics.emplace_back("sum#sum#rc.count");
    CaliFile file{metrics};
    file.region("triad", values);
    return read_cali(file.finish());
  };
  const akin::Profile two = profile_of("2=100=1e8=1e7=2");
  CHECK(two["triad"].calls == 200);
  CHECK(count_of(two, "triad", "work.bytes") / two["triad"].seconds == 1e10);
  akin::DiffOptions options;
  options.fail_on = {akin::Verdict::slower};
  CHECK(akin::diff(profile_of("1=100=1e8=1e7=1"), two, options)["triad"].time_ratio.value() ==
        Approx(1));
}

TEST_CASE("Passes are found on the command line, and only the first one's work counts",
          "[caliper]") {
  CaliFile file{work};
  const int triad = file.region("triad", "1=100=1e8=1e7");
  file.record(triad, {{work[0], "2"}, {work[1], "7"}, {work[2], "5"}, {work[3], "5"}});
  const akin::Profile profile =
      read_cali(file.finish({{"cmdline", R"([raja-perf.exe\,--npasses\,3])"}}));
  CHECK(profile["triad"].calls == 300);
  CHECK(count_of(profile, "triad", "work.bytes") == 3e10);
  CHECK(codes(profile.warnings()) == Names{"several_passes"});
}

TEST_CASE("Work that a parent only repeats counts once", "[caliper]") {
  CaliFile file{work};
  const int triad = file.region("triad", "0.000306=1=24e6=2e6");
  file.region("triad.default", "0.0003=1=24e6=2e6", triad);
  // This parent has the bytes of one child and the flops of the other, and much time of its own.
  const int step = file.region("step", "5=1=9=8");
  file.region("copy", "1=1=9=0", step);
  file.region("power", "1=1=1=8", step);
  file.region("helper", "1=1=3=3", file.region("solve", "2=1=50=60"));
  file.region("MPI_Wait", "1=1=70=0", file.region("halo", "2=1=70=0"));
  file.region("dot", "0.0003=1=16=2", file.region("dot", "0.000306=1=16=2"));
  const akin::Profile profile = read_cali(file.finish());
  CHECK_FALSE(profile.contains("triad"));
  CHECK(count_of(profile, "dot", "work.bytes") == 16);
  CHECK(count_of(profile, "triad.default", "work.bytes") / profile["triad.default"].seconds ==
        Approx(80e9));
  CHECK(profile["step"].seconds == 3);
  CHECK(profile["step"].counts().empty());
  CHECK(count_of(profile, "solve", "work.bytes") == 50);
  CHECK(count_of(profile, "halo", "work.bytes") == 70);
  CHECK(profile["MPI_Wait"].counts().empty());
}

TEST_CASE("Whole times from before Caliper 2.4 are microseconds", "[caliper]") {
  const auto profile_of = [](const char* version, const char* time, const char* unit = nullptr) {
    CaliFile file;
    if (unit != nullptr) file.define("sum#time.duration", "attribute.unit", unit);
    file.record(file.path("solve"), {{"sum#time.duration", time}});
    return read_cali(file.finish({{"cali.caliper.version", version}}));
  };
  const akin::Profile old = profile_of(GENERATE("2.3.0", "2.3", "1.9.1"), "2000000.000000");
  CHECK(old["solve"].seconds == Approx(2));
  CHECK(codes(old.warnings()) == Names{"assumed_unit"});
  CHECK(codes(profile_of("2.3.0", "2000000.5").warnings()) == Names{"assumed_unit"});
  CHECK(profile_of("2.2.0-dev", "0.025121").warnings().empty());
  CHECK(profile_of("2.2.0-dev", "0.025121")["solve"].seconds == 0.025121);
  CHECK(profile_of("2.3.0", "2.000000", "sec")["solve"].seconds == 2);
  CHECK(profile_of("2.13.0", "2.000000")["solve"].seconds == 2);
  CHECK(profile_of("2.8.0", "2000000", "usec")["solve"].seconds == Approx(2));
}

TEST_CASE("Inclusive counts of raw events give each region's top-down shares", "[caliper]") {
  Names metrics{total_time};
  for (const char* event :
       {"CPU_CLK_THREAD_UNHALTED:THREAD_P", "UOPS_RETIRED:RETIRE_SLOTS", "UOPS_ISSUED:ANY",
        "INT_MISC:RECOVERY_CYCLES", "IDQ_UOPS_NOT_DELIVERED:CORE"}) {
    metrics.push_back(std::string{"sum#inclusive#sum#papi."} + event);
  }
  CaliFile file{metrics};
  file.region("inner", "1=1000=1000=1200=50=200", file.region("outer", "2=2000=4000=4200=50=600"));
  const akin::Profile profile = read_cali(file.finish());
  const auto inner = akin::features(profile["inner"]);
  CHECK(inner.at("topdown.retiring") == Approx(0.25));
  CHECK(inner.at("topdown.bad_speculation") == Approx(0.1));
  CHECK(inner.at("topdown.frontend_bound") == Approx(0.05));
  CHECK(inner.at("topdown.backend_bound") == Approx(0.6));
  CHECK(akin::features(profile["outer"]).at("topdown.retiring") == Approx(0.75));
}

TEST_CASE("Slots from Caliper's perf and PAPI services give top-down shares", "[caliper]") {
  CaliFile file{GENERATE(Names{"sum#topdown.slots", "sum#topdown.retiring.slots",
                               "sum#topdown.bad_spec.slots", "sum#topdown.fe_bound.slots",
                               "sum#topdown.be_bound.slots", "sum#topdown.mem_bound.slots"},
                         Names{"sum#papi.slots", "sum#papi.perf::topdown-retiring",
                               "sum#papi.perf::topdown-bad-spec", "sum#papi.perf::topdown-fe-bound",
                               "sum#papi.perf::topdown-be-bound", "sum#papi.perf_raw::r8700"})};
  file.region("k", "1000=200=50=50=700=600");
  const auto features = akin::features(read_cali(file.finish())["k"]);
  CHECK(features.at("topdown.retiring") == Approx(0.2));
  CHECK(features.at("topdown.memory_bound") == Approx(0.6));
}

const std::string json_split = R"json({
  "data": [
    [ 0, 9.0, null, null, null ],
    [ 0, 1.0, 20, null, 0 ], [ 0, 2.0, 40, null, 1 ], [ 1, 6.0, 80, null, 1 ],
    [ 1, null, null, 0.5, 2 ]
  ],
  "columns": [ "mpi.rank", "time", "Retiring", "time (gpu)", "path" ],
  "column_metadata": [ { "is_value": true }, { "is_value": true, "attribute.unit": "sec" },
    { "is_value": true, "attribute.unit": "%" }, { "is_value": true }, { "is_value": false } ],
  "nodes": [ { "label": "main" }, { "label": "solve", "parent": 0 },
    { "label": "cudaLaunchKernel", "parent": 0 } ],
  "mpi.world.size": "2",
  "problem_size": "30"
})json";

TEST_CASE("Caliper's json-split gives what a .cali file gives", "[caliper]") {
  const akin::Profile profile = read_cali(
      GENERATE(std::string{json_split}, "\xEF\xBB\xBF" + replaced(json_split, "\n", "\r\n")));
  CHECK(names_in(profile) == Names{"main", "solve"});
  CHECK(profile["solve"].seconds == 8);
  CHECK(profile["main"].inclusive_seconds == 9);
  CHECK(count_of(profile, "main", "gpu.seconds") == 0.5);
  CHECK(akin::features(profile["solve"]).at("topdown.retiring") == Approx(0.7));
  const akin::Run& run = profile.runs().at(0);
  CHECK(run.labels == akin::Labels{{"ranks", "2"}, {"size", "30"}});
  REQUIRE(run.ranks != nullptr);
  CHECK(run.ranks->kernels.at(1).imbalance() == Approx(0.5));
  // The oldest files name neither a version nor a unit.
  const std::string old = replaced(replaced(json_split, R"("time",)", R"("sum#time.duration",)"),
                                   R"(, "attribute.unit": "sec")", "");
  CHECK(read_cali(old)["solve"].seconds == Approx(8e-6));
}

TEST_CASE("Damaged json-split is refused, with the place", "[caliper]") {
  const auto with = [](const char* from, const char* to) {
    return read_cali(replaced(json_split, from, to));
  };
  CHECK_THROWS_WITH(with("20, null, 0", "20, null, 3"), Says(".data[1]: '3' is no index"));
  CHECK_THROWS_WITH(with("20, null, 0", "20, 0"), Says("an array of 5 values"));
  CHECK_THROWS_WITH(with("2.0, 40", "-2.0, 40"), Says(".data[2]: '-2.0' is no valid value"));
  CHECK_THROWS_WITH(with(R"("solve", "parent": 0)", R"("solve", "parent": 1)"),
                    Says(".nodes[1] doesn't come after its parent"));
  CHECK_THROWS_WITH(with(R"("nodes")", R"("knots")"), Says("no array \"nodes\""));
  CHECK_THROWS_WITH(read_cali(json_split.substr(0, json_split.size() - 9)), Says("truncated"));
}

TEST_CASE("Caliper's other outputs are refused by name, with a remedy", "[caliper]") {
  const auto [text, name] = GENERATE(table<const char*, const char*>({
      {R"([{"path":"main/solve","time":1.5}])", "json format"},
      {R"({"records":[{"path":"main","sum#time.duration":1.5}],"globals":{}})", "json format"},
      {"region=main,count=2,sum#time.duration=1.5\nregion=f,count=1,sum#time.duration=1\n",
       "expand format"},
      {"Done, 3 steps\nPath    Min time/rank Max time/rank\nf<a, b> 1.5           2.5\n", "table"},
  }));
  CHECK_THROWS_WITH(read_cali(text),
                    Says(std::string{"Caliper's "} + name) && Says("output.format=cali"));
}

}  // namespace caliper_profiles_test
