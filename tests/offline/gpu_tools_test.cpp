// Tests reading the CSV files of nsys and rocprof.
#include <string>

#include <akin/io/load_any.hpp>
#include <akin/model/features.hpp>
#include <akin/model/join.hpp>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace gpu_tools_test {

akin::Profile read(const std::string& text) {
  Scratch scratch;
  return akin::load_any(scratch.write("report.csv", text));
}

const std::string summary_columns =
    "Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),";
const std::string kernel_summary =
    summary_columns +
    "Name\n"
    "75.0,3000000,10,300000.0,300000.0,280000,320000,40.0,\"gemm(float *, int)\"\n"
    "25.0,1000000,100,10000.0,10000.0,8000,12000,4.0,\"stencil(float *, int)\"\n";
const std::string api_summary = replaced(summary_columns, "Instances", "Num Calls") +
                                "Name\n100.0,900,3,300.0,300.0,200,400,9.0,cudaMalloc\n";
const std::string copy_summary = replaced(summary_columns, "Instances", "Count") +
                                 "Operation\n100.0,900,3,300.0,300.0,200,400,9.0,[CUDA memset]\n";
const std::string range_summary = summary_columns +
                                  "Style,Range\n"
                                  "60.0,900,3,300.0,300.0,200,400,9.0,PushPop,:step\n"
                                  "40.0,600,3,200.0,200.0,100,300,9.0,PushPop,lib:solve\n";

std::string announced(const std::string& report) {
  return "\nProcessing [app.sqlite] with [/opt/nsys/reports/report.py]... \n" + report;
}

void check_gemm(const akin::Profile& profile, std::size_t kernels) {
  CHECK(profile.kernels().size() == kernels);
  const akin::Kernel& gemm = profile["gemm(float *, int)"];
  CHECK(gemm.seconds == Approx(3e-3));
  CHECK(gemm.calls == 10);
  CHECK(gemm.counts().at("gpu.seconds") == Approx(3e-3));
  CHECK(akin::features(gemm).empty());
}

TEST_CASE("nsys's summary of kernels gives times and calls, and no features", "[nsys]") {
  const akin::Profile profile = read(kernel_summary);
  check_gemm(profile, 2);
  CHECK(profile["stencil(float *, int)"].seconds == Approx(1e-3));
  CHECK(profile["stencil(float *, int)"].calls == 100);
  check_gemm(
      read("Generating SQLite file app.sqlite from app.nsys-rep\n" + announced(range_summary) +
           announced(api_summary) + announced(kernel_summary) + announced(copy_summary) +
           announced("SKIPPED: app.sqlite does not contain OpenMP event data.\n")),
      2);
}

TEST_CASE("Each of nsys's reports of kernels gives the same kernel", "[nsys]") {
  const std::string name = ",\"gemm(float *, int)\"\n";
  const std::string by_shape =
      summary_columns + "GridXYZ,BlockXYZ,Name\n" +
      "50.0,2000000,5,400000.0,400000.0,400000,400000,0.0,   2    1    1, 128    1    1" + name +
      "50.0,1000000,5,200000.0,200000.0,200000,200000,0.0,   1    1    1, 128    1    1" + name;
  const std::string by_category =
      summary_columns + "Category,Operation\n" +
      "50.0,3000000,10,300000.0,300000.0,280000,320000,4.0,CUDA_KERNEL" + name +
      "25.0,900,3,300.0,300.0,200,400,9.0,CUDA_API,cudaMalloc\n"
      "25.0,900,3,300.0,300.0,200,400,9.0,MEMORY_OPER,[CUDA memset]\n";
  for (const std::string& text :
       {"Time(%),Total "
        "Time,Instances,Average,Minimum,Maximum,Name\n100.0,3000000,10,300000.0,280000,320000" +
            name,
        "Time(%),Total Time "
        "(ns),Instances,Average,Minimum,Maximum,Name\n100.0,3000000,10,300000.0,280000,320000" +
            name,
        replaced(summary_columns, "(ns)", "(ms)") +
            "Name\n100.0,3.0000,10,0.3000,0.3000,0.2800,0.3200,0.0040" + name,
        "PID,Count,QCount,TAvg (ns),KAvg (ns),API Name,Kernel "
        "Name\n7,10,9,900000.0,300000.0,cudaLaunchKernel" +
            name,
        by_shape, by_category}) {
    INFO(text);
    check_gemm(read(text), 1);
  }
}

TEST_CASE("nsys's GPU trace gives each launch, and leaves out copies", "[nsys]") {
  const akin::Profile profile = read(
      "Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,Bytes (MB),Device,Strm,Name\n"
      "1000,640,5,,,,4.194,A GPU (0),7,[CUDA memcpy Host-to-Device]\n"
      "2000,1000,7,8,1,1,,A GPU (0),7,axpy(float *)\n"
      "4000,3000,9,8,1,1,,A GPU (1),7,axpy(float *)\n");
  REQUIRE(profile.kernels().size() == 1);
  CHECK(profile["axpy(float *)"].seconds == Approx(4e-6));
  CHECK(profile["axpy(float *)"].call_times.longest == Approx(3e-6));
  CHECK(profile.runs().front().origin.machine == "A GPU");
}

TEST_CASE("Nested NVTX ranges count once where the report tells how they nest", "[nsys]") {
  const akin::Profile traced = read(
      "Start (ns),End (ns),Duration (ns),DurChild (ns),DurNonChild (ns),Name,PID\n"
      "0,900,900,600,300,:step,7\n100,700,600,0,600,:solve,7\n");
  CHECK(traced["step"].seconds == Approx(300e-9));
  CHECK(traced["step"].inclusive_seconds == Approx(900e-9));

  const akin::Profile projected = read(
      "Range,Style,Total Proj Time (ns),Total Range Time (ns),Range Instances,Avg Num Child\n"
      ":step,PushPop,900,50,1,2.0\n:solve,PushPop,800,20,2,0.0\n");
  CHECK(projected["step"].seconds == 0);
  CHECK(projected["step"].inclusive_seconds == Approx(900e-9));
  CHECK(projected["solve"].counts().at("gpu.seconds") == Approx(800e-9));

  const akin::Profile summed = read(range_summary);
  CHECK(summed["lib:solve"].seconds == Approx(600e-9));
  CHECK(summed["step"].counts().count("gpu.seconds") == 0);
  REQUIRE(summed.warnings().size() == 1);
  CHECK(summed.warnings().front().code == "inclusive_times");
}

TEST_CASE("What nsys writes without kernels in CSV is refused by name", "[nsys]") {
  using std::string_literals::operator""s;
  const auto remedy = Says("cuda_gpu_kern_sum");
  CHECK_THROWS_WITH(read(api_summary), Says("API calls") && remedy);
  CHECK_THROWS_WITH(read(copy_summary), Says("copies") && remedy);
  CHECK_THROWS_WITH(read(summary_columns + "Source,Name\n100.0,9,3,3.0,3.0,2,4,1.0,p2p,MPI_Send\n"),
                    Says("MPI calls") && remedy);
  CHECK_THROWS_WITH(read(announced("SKIPPED: app.sqlite does not contain CUDA kernel data.\n")),
                    Says("no kernels") && remedy);
  CHECK_THROWS_WITH(read(" Time (%)  Total Time (ns)  Instances  Name\n --------  ---------------  "
                         "---------  ----\n    100.0        3,000,000         10  gemm\n"),
                    Says("in columns") && remedy);
  CHECK_THROWS_WITH(read("NVIDIA Tegra Profiler Report 1.\0"s),
                    Says("Nsight Systems report") && remedy);
  CHECK_THROWS_WITH(read("SQLite format 3\0"s), Says("SQLite") && remedy);
  CHECK_THROWS_WITH(read(replaced(kernel_summary, "*, int)", "\u2026")), Says("cut short"));
  CHECK_THROWS_WITH(
      read("\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Min\",\"Max\",\"Name\"\n"
           ",%,ms,,ms,ms,ms,\n\"GPU activities\",100.0,3.0,10,0.3,0.2,0.4,\"gemm\"\n"),
      Says("nvprof"));
}

const std::string statistics_header =
    "\"Name\",\"Calls\",\"TotalDurationNs\",\"AverageNs\",\"Percentage\"\n";

TEST_CASE("Each generation of rocprof gives the same kernel, and no counter as a feature",
          "[rocprof]") {
  for (const std::string& text :
       {statistics_header + "\"axpy(float*, int) [clone .kd]\",2,4000,2000,80.0\n\"<barrier "
                            "packet>\",1,1000,1000,20.0\n",
        std::string{"Name,Calls,DURATION (nsec),AVERAGE (nsec),PERCENT (INC)\n\"axpy(float*, "
                    "int)\",2,4000,2000.0,100.0\n"},
        std::string{"Index,KernelName,gpu-id,grd,VALUBusy,DispatchNs,BeginNs,EndNs,CompleteNs\n"
                    "0,\"axpy(float*, int) [clone "
                    ".kd]\",0,4096,13,1700000000000000000,1700000000000000100,1700000000000001100,"
                    "1700000000000009000\n"
                    "1,\"axpy(float*, int) [clone "
                    ".kd]\",0,4096,14,1700000000000010000,1700000000000010100,1700000000000013100,"
                    "1700000000000019000\n"},
        std::string{"Dispatch_ID,GPU_ID,Kernel_Name,Start_Timestamp,End_Timestamp,SQ_WAVES\n"
                    "0,1,\"axpy(float*, int) (.kd)\",100,1100,64.000000\n\n1,1,\"axpy(float*, int) "
                    "(.kd)\",2000,5000,64.000000\n"},
        std::string{"Kind,Agent_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n"
                    "KERNEL_DISPATCH,Agent 1,1,\"axpy(float*, "
                    "int)\",100,1100\nKERNEL_DISPATCH,Agent 1,2,\"axpy(float*, int)\",2000,5000\n"},
        std::string{"Dispatch_Id,Process_Id,Kernel_Name,Counter_Name,Counter_Value,Start_Timestamp,"
                    "End_Timestamp\n"
                    "1,7,\"axpy(float*, int)\",SQ_WAVES,64.000000,100,1100\n2,7,\"axpy(float*, "
                    "int)\",SQ_WAVES,64.000000,2000,5000\n"
                    "1,7,\"axpy(float*, int)\",VALUBusy,2.48e-02,100,1100\n2,7,\"axpy(float*, "
                    "int)\",VALUBusy,3.5,2000,5000\n"}}) {
    INFO(text);
    const akin::Profile profile = read(text);
    REQUIRE(profile.kernels().size() == 1);
    const akin::Kernel& axpy = profile["axpy(float*, int)"];
    CHECK(axpy.calls == 2);
    CHECK(axpy.counts().at("gpu.seconds") == Approx(4e-6));
    CHECK(akin::features(axpy).empty());
  }
}

TEST_CASE("rocprof's tables without kernels or times are refused by name", "[rocprof]") {
  const std::string api =
      statistics_header +
      "\"hipMemcpy\",3,900,300,90.0\n\"__hipPopCallConfiguration\",1,100,100,10.0\n";
  const std::string kernels = statistics_header + "\"hipster(int)\",3,900,300,100.0\n";
  CHECK_THROWS_WITH(read(api), Says("rocprof has no kernels") && Says("--kernel-trace"));
  CHECK_THROWS_WITH(read(statistics_header + "\"CopyHostToDevice\",2,900,450,100.0\n"),
                    Says("no kernels"));
  CHECK(read(api + kernels).kernels().size() == 1);
  CHECK_THROWS_WITH(read("Index,KernelName,gpu-id,grd,Wavefronts\n0,axpy.kd,4,4096,64\n"),
                    Says("without times"));
  CHECK_THROWS_WITH(
      read("Domain,Function,Start_Timestamp,End_Timestamp\nHIP_RUNTIME_API,hipFree,1,2\n"),
      Says("API calls"));
}

TEST_CASE("The kernels of nsys and rocprof join a CPU profile by their functions",
          "[nsys][rocprof]") {
  const akin::Profile cpu = read("kernel,seconds,ipc\ngemm,1,2\nstencil,2,1\n");
  CHECK(akin::join(cpu, read(kernel_summary)).pairs.size() == 2);
  const akin::Joining joined =
      akin::join(cpu, read(statistics_header + "\"gemm.kd\",2,4000,2000,100.0\n"));
  CHECK(joined.profile["gemm"].counts().at("gpu.seconds") == Approx(4e-6));
}

TEST_CASE("A GPU tool's table is read with only the columns that akin needs", "[nsys][rocprof]") {
  for (const char* text :
       {"Total Time (ns),Instances,Avg (ns),Name\n4000,2,2000,a\n",
        "Time (%),Total Time (ns),Instances,Kernel Name\n100,4000,2,a\n,4000,2,Total\n",
        "Duration (ns),Strm,Name\n3000,7,a\n1000,7,a\n500,7,[CUDA memset]\n",
        "Index,KernelName,gpu-id,DurationNs\n0,a.kd,0,3000\n1,a.kd,0,1000\n",
        "ID,Function Name,Duration [us],Memory Throughput [%]\n0,a,3.0,80.0\n1,a,1.0,80.0\n"}) {
    CAPTURE(text);
    const akin::Profile profile = read(text);
    CHECK(profile.kernels().size() == 1);
    CHECK(profile["a"].calls == 2);
    CHECK(profile["a"].counts().at("gpu.seconds") == Approx(4e-6));
  }
  const akin::Profile plain = read("name,instances,total time (s),stddev,ipc\na,3,2,0.1,1.5\n");
  CHECK(plain["a"].counts().count("gpu.seconds") == 0);
}

}  // namespace gpu_tools_test
