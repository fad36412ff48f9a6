// Tests reading the CSV that Nsight Compute's GUI exports.
#include <string>

#include <akin/io/load_any.hpp>
#include <akin/model/features.hpp>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace ncu_gui_test {

akin::Profile read(const std::string& text) {
  Scratch scratch;
  return akin::load_any(scratch.write("export.csv", text));
}

std::string warning_codes(const akin::Profile& profile) {
  std::string codes;
  for (const akin::Warning& warning : profile.warnings()) codes += warning.code + ' ';
  return codes;
}

const std::string byte_order_mark = "\xEF\xBB\xBF";
const std::string compute = "sm__throughput.avg.pct_of_peak_sustained_elapsed [%]";
const std::string memory = "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed [%]";

const std::string rows =
    "ID,Time,API Call ID,Function Name,Demangled Name,Process,Device Name,"
    "gpu__time_duration.sum [usecond]," +
    compute + ',' + memory +
    "\n"
    "0,2024-May-02 09:00:00,11,stencil,stencil(float *),[7] app,A GPU,120.5,20.1,85.0\n"
    "1,2024-May-02 09:00:01,12,gemm,gemm(float *),[7] app,A GPU,800.0,90.2,30.0\n"
    "2,2024-May-02 09:00:02,90,stencil,stencil(float *),[7] app,A GPU,121.5,20.3,85.2\n"
    "3,2024-May-02 09:00:03,91,gemm,gemm(float *),[7] app,A GPU,801.0,90.0,30.2\n";

const std::string one_launch =
    "ID,0\nFunction Name,stencil\nDemangled Name,stencil(float *)\nDevice Name,A GPU\n"
    "gpu__time_duration.sum [us],120.5\n" +
    compute + ",20.1\n" + memory + ",85.0\n";

const std::string summary_header =
    "ID,Estimated Speedup [%],Function Name,Demangled Name,Duration [ms],Runtime Improvement [ms],"
    "Compute Throughput [%],Memory Throughput [%],# Registers [register/thread]\n";

TEST_CASE("The GUI's rows of launches give kernels, however they are saved", "[ncu]") {
  const std::string with_semicolons =
      replaced(replaced(rows, ",", ";"), "120.5;20.1", "120.5;20.10");
  for (const std::string& text : {rows, byte_order_mark + replaced(rows, "\n", "\r\n"),
                                  "My export\n\n" + rows, with_semicolons}) {
    const akin::Profile profile = read(text);
    REQUIRE(profile.kernels().size() == 2);
    CHECK(profile["stencil(float *)"].calls == 2);
    CHECK(profile["stencil(float *)"].seconds == Approx(242e-6));
    CHECK(profile["gemm(float *)"].seconds == Approx(1.601e-3));
    const auto features = akin::features(profile["gemm(float *)"]);
    CHECK(features.size() == 2);
    CHECK(features.at("gpu_sol.compute") == Approx(0.901).margin(1e-5));
    CHECK(profile.runs().front().origin.machine == "A GPU");
    CHECK(warning_codes(profile).empty());
  }
  const std::string in_milliseconds = replaced(rows, "[usecond]", "[msecond]");
  CHECK(read(rows + byte_order_mark + in_milliseconds)["gemm(float *)"].seconds ==
        Approx(1.602601));
  CHECK(read("Duration [us],Demangled Name,Function Name,ID\n2.5,id,id,0\n")["id"].seconds ==
        Approx(2.5e-6));
}

TEST_CASE("The GUI's transposed table has a launch in each column", "[ncu]") {
  const akin::Kernel stencil = read(one_launch)["stencil(float *)"];
  CHECK(stencil.seconds == Approx(120.5e-6));
  CHECK(akin::features(stencil).at("gpu_sol.compute") == Approx(0.201));
  CHECK(akin::features(stencil).at("gpu_sol.memory") == Approx(0.85));
  CHECK(read(one_launch + byte_order_mark + one_launch)["stencil(float *)"].calls == 2);

  const akin::Profile profile = read(
      "ID,0,1\nFunction Name,blur,blur\nDemangled Name,void blur..,void blur..\n"
      "Original Demangled Name,\"void blur<float>(int, int)\",\"void blur<double>(int, int)\"\n"
      "Grid Size,\"   64,    2,    1\",\"    1,    1,    1\"\n"
      "Block Size [block],\"   16,   16,    1\",\"   32,    1,    1\"\n"
      "gpu__time_duration.sum [ms],2.00,\"1,000.50\"\n"
      "breakdown:sm__throughput.avg.pct_of_peak_sustained_elapsed,\"a__b,c__d\",\"a__b,c__d\"\n"
      "dram__throughput.avg.pct_of_peak_sustained_elapsed [%],{172},40.00 {768}\n"
      "device__attribute_compute_capability_major,8,8\n"
      "device__attribute_compute_capability_minor,6,6\n"
      "inst_executed [inst],\"12,00,000 {201}\",N/A\n"
      "l1tex__t_sectors.sum [sector],\"600,000\",5\n");
  const akin::Kernel& first = profile["void blur<float>(int, int)"];
  CHECK(first.counts().at("gpu.blocks") == 128);
  CHECK(first.counts().at("gpu.threads") == 128 * 256);
  CHECK(akin::features(first).at("gpu_traffic.l1_intensity") == Approx(2));
  CHECK(akin::features(first).count("gpu_sol.dram") == 0);
  CHECK(profile["void blur<double>(int, int)"].seconds == Approx(1.0005));
  CHECK(profile["void blur<double>(int, int)"].counts().count("gpu_sol.dram") == 1);
  CHECK(profile.runs().front().origin.metadata.at("gpu.capability") == "8.6");
}

TEST_CASE("The Summary page's shortened names keep apart what they can", "[ncu]") {
  const std::string launches =
      "0,5.00,blur,void blur..uchar4..,1.00,0.05,70.00,40.00,22\n"
      "1,5.00,blur,void blur..uchar4..,6.00,0.30,80.00,2.00,34\n"
      "2,5.00,add,add..double..,2.00,0.10,30.00,90.00,16\n"
      "3,5.00,pack,void pack<T...>(int),3.00,0.15,30.00,90.00,16\n";
  const akin::Profile profile = read(summary_header + launches);
  CHECK(profile["blur (1)"].seconds == Approx(1e-3));
  CHECK(akin::features(profile["blur (2)"]).at("gpu_sol.compute") == Approx(0.8));
  CHECK(akin::features(profile["add"]).at("gpu_sol.memory") == Approx(0.9));
  CHECK(profile["void pack<T...>(int)"].calls == 1);
  CHECK(warning_codes(profile).empty());
  CHECK(warning_codes(read(summary_header + launches + launches)) == "shortened_names ");
}

TEST_CASE("A launch that is rounded to no time isn't given a long launch's time", "[ncu]") {
  const akin::Profile profile = read(summary_header +
                                     "0,0.00,smooth,smooth(),5.00,0.00,70.00,40.00,22\n"
                                     "1,0.00,smooth,smooth(),0.00,0.00,1.00,1.00,22\n");
  CHECK(profile["smooth()"].seconds == Approx(5.0025e-3));
  CHECK(warning_codes(profile) == "rounded_times ");
}

TEST_CASE("A damaged export of the GUI is refused with its cause", "[ncu]") {
  CHECK_THROWS_WITH(read(summary_header), Says("no launches"));
  CHECK_THROWS_WITH(read(rows.substr(0, rows.size() - 12)), Says("line 5") && Says("cut off"));
  CHECK_THROWS_WITH(read(replaced(rows, "gemm(float *)", "gemm(int, int)")),
                    Says("line 3") && Says("11 cells"));
  CHECK_THROWS_WITH(read(replaced(one_launch, " [us]", "")), Says("has no unit"));
  CHECK_THROWS_WITH(read(replaced(one_launch, "120.5", "soon")), Says("line 5") && Says("'soon'"));
  CHECK_THROWS_WITH(read(rows + one_launch), Says("transposed"));
  CHECK_THROWS_WITH(read("ID,0\nFunction Name,a\nDemangled Name,a()\n"), Says("without durations"));
}

TEST_CASE("A plain table with an ID and a function's name isn't the GUI's", "[ncu]") {
  const akin::Profile profile = read("Function Name,ID,seconds,ipc\nsolve,1,2.5,1.5\n");
  CHECK(profile["solve"].seconds == 2.5);
  CHECK(profile["solve"].counts().count("gpu.seconds") == 0);
}

}  // namespace ncu_gui_test
