// Tests reading and writing Caliper's .cali files.
#include <akin/analysis/similarity.hpp>
#include <akin/detail/merge/ranks/summary.hpp>
#include <akin/io/caliper_writer.hpp>
#include <akin/io/load_any.hpp>
#include <akin/model/features.hpp>
#include <akin/model/merge.hpp>

#include "cali_file.hpp"
#include "made_up.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

using namespace made_up;

namespace {

const char* const self_time = "sum#sum#time.duration";
const char* const inclusive_time = "inclusive#sum#time.duration";

std::string two_regions() {
  CaliFile file{{self_time, "any#topdown.retiring"}};
  file.region("inner", "2=0.25", file.region("outer", "1=0.5"));
  return file.finish({{"variant", "seq"}});
}

}  // namespace

TEST_CASE("Groups and the record without a path are no kernels", "[caliper]") {
  CaliFile file{{inclusive_time}};
  file.record_without_path("500");
  const int solve = file.region("solve", "100", file.region("suite", "100.5"));
  file.region("triad", "60", solve);
  const akin::Profile profile = read_cali(file.finish());
  CHECK(profile.kernels().size() == 2);
  CHECK(profile["solve"].seconds == 40);
  CHECK(profile["solve"].inclusive_seconds == 100);
  CHECK(profile["triad"].seconds == 60);
  CHECK(profile["triad"].parents == Names{"solve"});
}

TEST_CASE("Caliper's names for time all give seconds", "[caliper]") {
  const auto seconds = [](const Names& metrics, const char* values) {
    CaliFile file{metrics};
    file.region("k", values);
    return read_cali(file.finish())["k"].seconds;
  };
  CHECK(seconds({"sum#sum#time.duration.ns"}, "2500000000.000000") == Approx(2.5));
  CHECK(seconds({"sum#scale#sum#time.duration.ns"}, "2.5") == 2.5);
  CHECK(seconds({"max#inclusive#sum#time.duration", "avg#inclusive#sum#time.duration"}, "3=2") ==
        2);
  CHECK(seconds({"avg#inclusive#sum#time.duration", "sum#inclusive#sum#time.duration"}, "2=8") ==
        8);
}

TEST_CASE("A region's call paths add up, weighted by their time", "[caliper]") {
  CaliFile file{{self_time, "any#topdown.retiring"}};
  const std::string escaped = R"(f<a\,b\=1>)";
  file.region(escaped, "3=0.2", file.region("first", "1=0.9"));
  file.region(escaped, "1=0.6", file.region("second", "1=0.9"));
  file.region(escaped, "6=nan");
  const akin::Kernel kernel = read_cali(file.finish())["f<a,b=1>"];
  CHECK(kernel.seconds == 10);
  CHECK(kernel.parents == Names{"first", "second"});
  CHECK(akin::features(kernel).at("topdown.retiring") == Approx(0.3));
}

TEST_CASE("Recursion counts its inclusive time once", "[caliper]") {
  CaliFile file{{self_time}};
  file.region("f", "2", file.region("f", "1"));
  const akin::Kernel kernel = read_cali(file.finish())["f"];
  CHECK(kernel.seconds == 3);
  CHECK(kernel.inclusive_seconds == 3);
}

TEST_CASE("Top-down values are kept as recorded", "[caliper]") {
  CaliFile file{{self_time, "any#topdown.retiring", "any#topdown.backend_bound",
                 "any#topdown.memory_bound", "any#topdown.core_bound", "any#topdown.l2_bound"}};
  file.region("k", "2=0.2=0.7=0.6=0.4=-0.07");
  const auto values = akin::features(read_cali(file.finish())["k"]);
  CHECK(values.at("topdown.memory_bound") == Approx(0.6));
  CHECK(values.at("topdown.core_bound") == Approx(0.4));
  CHECK(values.at("topdown.l2_bound") == Approx(-0.07));
  CHECK(values.count("topdown.frontend_bound") == 0);
}

TEST_CASE("Top-down percentages become shares", "[caliper]") {
  CaliFile file{{self_time, "topdown.retiring", "topdown.be_bound"}};
  file.region("k", "2=20=70");
  const auto values = akin::features(read_cali(file.finish())["k"]);
  CHECK(values.at("topdown.retiring") == Approx(0.2));
  CHECK(values.at("topdown.backend_bound") == Approx(0.7));
}

TEST_CASE("Top-down values of broken counters are left out, with a warning", "[caliper]") {
  CaliFile file{{self_time, "any#topdown.retiring", "any#topdown.frontend_bound",
                 "any#topdown.bad_speculation", "any#topdown.backend_bound"}};
  file.region("sound", "1=0.3=0.1=0=0.63");
  file.region("broken", GENERATE("2=0=0=0=0", "2=0.2=3.08=0=-2.28", "2=0.9=0.9=0.9=0.9"));
  const akin::Profile profile = read_cali(file.finish());
  CHECK(akin::features(profile["sound"]).size() == 4);
  CHECK(akin::features(profile["broken"]).empty());
  CHECK(profile["broken"].seconds == 2);
  REQUIRE(codes(profile.warnings()) == Names{"impossible_topdown"});
  CHECK_THAT(profile.warnings()[0].message, Says("'broken'"));
}

TEST_CASE("Declared work and run metadata are kept", "[caliper]") {
  CaliFile file{{self_time, "any#Reps", "any#Flops/Rep", "any#Bytes/Rep"}};
  file.region("k", "1=50=200=2400");
  const akin::Profile profile = read_cali(file.finish({{"cluster", "quartz"},
                                                       {"compiler", "cc 1"},
                                                       {"problem_size", "64.000000"},
                                                       {"user", "someone"}}));
  CHECK(profile["k"].calls == 50);
  CHECK(profile["k"].counts() == akin::Counts{{"work.bytes", 120'000}, {"work.flops", 10'000}});
  const akin::Run& run = profile.runs().at(0);
  CHECK(run.labels == akin::Labels{{"platform", "quartz"}, {"size", "64"}});
  CHECK(run.origin.machine == "quartz");
  CHECK(run.origin.compiler == "cc 1");
  CHECK(run.origin.metadata.at("user") == "someone");
}

TEST_CASE("A Caliper file is read however an editor saved it", "[caliper]") {
  const std::string clean = two_regions();
  const akin::Profile profile = read_cali(GENERATE_COPY(
      replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), replaced(clean, "\n", " \n"),
      replaced(clean, "\n", "\n\n"), "\xEF\xBB\xBF" + clean, clean.substr(0, clean.size() - 1)));
  CHECK(profile["outer"].inclusive_seconds == 3);
  CHECK(akin::features(profile["inner"]).at("topdown.retiring") == 0.25);
  CHECK(profile.runs().at(0).labels == akin::Labels{{"variant", "seq"}});
}

TEST_CASE("A Caliper file that is cut anywhere is called truncated", "[caliper]") {
  const std::string whole = two_regions();
  for (std::size_t size = std::string{"__rec="}.size(); size + 1 < whole.size(); ++size) {
    CAPTURE(size);
    CHECK_THROWS_WITH(read_cali(whole.substr(0, size)), Says("run.cali': it is truncated"));
  }
}

TEST_CASE("A damaged Caliper file is refused, with the line", "[caliper]") {
  const std::string clean = two_regions();
  const std::string bad_time = replaced(clean, "2=0.25", "n/a=0.25");
  CHECK_THROWS_WITH(read_cali(bad_time), Says("line 8: 'n/a' is no valid value of sum#sum#time"));
  CHECK_THROWS_WITH(read_cali(replaced(bad_time, "\n", "\r\n")), Says("line 8:"));
  CHECK_THROWS_WITH(read_cali(replaced(clean, "2=0.25", "2")), Says("2 attributes and 1 values"));
  CHECK_THROWS_WITH(read_cali(replaced(clean, "parent=16", "parent=17")), Says("its own parent"));
  CHECK_THROWS_WITH(read_cali(clean + clean), Says("give each run a file of its own"));
  CHECK_THROWS_WITH(read_cali(clean + "done\n"), Says("line 12: this is not a Caliper record"));
  CHECK_THROWS_WITH(read_cali("$ cat run.cali\n" + clean), Says("it begins with '$ cat run.cali'"));
  CHECK_THROWS_WITH(read_cali(CaliFile{{self_time}}.finish()), Says("no regions"));
}

TEST_CASE("Regions may nest 1000 deep", "[caliper]") {
  const auto nested = [](int depth) {
    CaliFile file{{self_time}};
    for (int parent = 0; depth > 0; --depth) parent = file.region("f", "1", parent);
    return file.finish();
  };
  CHECK(read_cali(nested(1000))["f"].seconds == 1000);
  CHECK_THROWS_WITH(read_cali(nested(1001)), Says("more than 1000 levels"));
}

TEST_CASE("The RAJA Performance Suite's files give its kernels", "[caliper][data]") {
  SKIP_UNLESS(has_data("rajaperf"), "the rajaperf profiles");
  const akin::Profile cpu = akin::load_any(data_file("rajaperf/broadwell-gcc/run01.cali"));
  CHECK(cpu.kernels().size() == 67);
  CHECK(cpu.warnings().empty());
  const akin::Kernel& triad = cpu["Stream_TRIAD"];
  CHECK(triad.seconds == Approx(19.305766));
  CHECK(triad.parents == Names{"Stream"});
  CHECK(triad.counts().at("work.flops") == 1000 * 2 * 8388608.0);
  CHECK(akin::features(triad).at("topdown.memory_bound") == Approx(0.854846));

  const akin::Profile gpu = akin::load_any(
      {data_file("rajaperf/v100/size1048576.cali"), data_file("rajaperf/v100/size2097152.cali")});
  CHECK_THROWS_WITH(gpu.kernels(), Says("different labels"));
  const akin::Profile small = gpu.where({{"size", "1048576"}});
  CHECK(small.kernels().size() == 60);
  CHECK(small["Stream_TRIAD"].seconds == Approx(0.033669));
  const auto features = akin::features(small["Stream_TRIAD"]);
  CHECK(features.size() == 1);
  CHECK(features.at("roofline.intensity") == Approx(2.0 / 24));
}

TEST_CASE("LULESH's nested regions give self times, summed over ranks", "[caliper][data]") {
  SKIP_UNLESS(has_data("lulesh-mpi"), "the lulesh-mpi profiles");
  const akin::Profile profile = akin::load_any(data_file("lulesh-mpi/ranks27.cali"));
  CHECK(profile.runs().at(0).labels.at("ranks") == "27");
  CHECK_FALSE(profile.contains("main"));
  const akin::Kernel& outer = profile["CalcHourglassControlForElems"];
  CHECK(outer.seconds == Approx(282).margin(0.5));
  CHECK(outer.inclusive_seconds ==
        Approx(outer.seconds + profile["CalcFBHourglassForceForElems"].seconds));
  CHECK(profile["MPI_Wait"].parents.size() > 1);
}

TEST_CASE("An export has each event's mean, and its shares outlast a merge", "[caliper]") {
  const akin::Kernel uncounted = kernel_at("k", 0.2, 0.8);
  akin::Kernel counted = uncounted;
  counted.batches.push_back(events_batch({{"perf.cycles", 600}}));
  akin::Run run = run_of({counted});
  Scratch scratch;
  for (const char* rank : {"0", "1"}) {
    run.origin.metadata = {{"topdown.cores", "Zen 4"}, {"rank", rank}};
    akin::save_caliper(akin::Profile{{run, run_of({uncounted})}}, scratch.path(rank));
  }
  CHECK_THAT(scratch.read("0"), Says("=600="));
  const akin::Profile merged = akin::merge(akin::load_any({scratch.path("0"), scratch.path("1")}));
  CHECK(merged.runs().size() == 1);
  CHECK(akin::features(merged["k"]).at("topdown.retiring") == Approx(0.2));
}

TEST_CASE("An exported Caliper file reads back, with its labels, work and callers", "[caliper]") {
  akin::Kernel inner = kernel_at("a,b=c\\ ", 0.2, 0.7);
  inner.parents = {"outer"};
  inner.batches[0].counts["work.flops"] = 500;
  akin::Kernel outer = timed_kernel("outer");
  outer.parents = {inner.name};
  akin::Run run = run_of({outer, inner}, {{"mesh", "a, b"}});
  run.origin.machine = "Xeon";
  Scratch scratch;
  akin::save_caliper(akin::Profile{{run, run}}, scratch.path("out"));
  const akin::Profile read = akin::load_any(scratch.path("out"));
  CHECK(read.runs().at(0).labels == run.labels);
  CHECK(read.runs().at(0).origin.machine == "Xeon");
  CHECK(read["outer"].parents == Names{inner.name});
  CHECK(read[inner.name].seconds == 1);
  CHECK(read[inner.name].calls == 10);
  CHECK(read[inner.name].counts().at("work.flops") == 500);
  CHECK(akin::distance(read[inner.name], inner) == Approx(0).margin(1e-12));
  CHECK(akin::features(read["outer"]).empty());
}
