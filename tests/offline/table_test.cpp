// Tests reading and writing plain CSV tables.
#include <cmath>
#include <random>

#include <akin/analysis/cluster.hpp>
#include <akin/analysis/match.hpp>
#include <akin/analysis/similarity.hpp>
#include <akin/detail/support/file_limits.hpp>
#include <akin/io/load_any.hpp>
#include <akin/io/table_writer.hpp>
#include <akin/model/features.hpp>

#include "made_up.hpp"
#include "support/scratch.hpp"

namespace table_test {

using namespace made_up;
using Values = std::map<std::string, double>;

akin::Profile load(const std::string& text) {
  Scratch scratch;
  return akin::load_any(scratch.write("table.csv", text));
}

TEST_CASE("A table as people save it gives what a clean one gives", "[table]") {
  const std::string text = GENERATE(
      "kernel,miss_rate,ipc\na,0.25,1500.5\nb,-0.5,2\n",
      "id,kernel_name,miss_rate,ipc\n0,a,0.25,1500.5\n1,b,-0.5,2\n",
      "\xEF\xBB\xBFKernel;Miss Rate;IPC\r\na;0,25;1.500,5\r\n;;\r\n\r\nb;-0,5;2\r\n",
      "sep=;\nKernels, run 3;;\n\nKernel; Miss  rate ;ipc;\na; 25 %;1 500,5;\nb;\u221250%;2;\n",
      "Results\nMade on,Monday\n# a "
      "note\nloop\tmiss_rate\tipc\n\t%\t1/cycle\na\t.25\t1.5005e3\nb\t-.5\t2",
      "Exported,2024,\nname,miss_rate,ipc\n\"a\",\"0.25\",\"1,500.5\"\nb,-0.5,+2\nTotal,-0.25,1502."
      "5\n",
      "kernel,miss_rate,ipc\n,-,-\na,0.25,1500.5\nb,-0.5,2\n",
      "# kernel,miss_rate,ipc\na,\"0.25 \",1500.5\n#c,1,1\nKernel,Miss rate,IPC\nb,-0.5,2\n",
      "[quartz] results\n#,suite,kernel,miss_rate,ipc\n1,x,a,0.25,1500.5\n2,x,b,-0.5,2\nBy us, in "
      "May\n",
      "Machine,quartz,,\nUnnamed: "
      "0,kernel,miss_rate,ipc\n0,a,0.25,1500.5\n1,b,-0.5,2\n,Total:,-0.125,1502.5\n",
      ",label,miss_rate,ipc\n0,a,0.25,1500.5\n,label,miss_rate,ipc\n1,b,-0.5,2\n",
      "ipc,kernel,group,miss_rate\n1500.5,a,x,0.25\n2,b,y,-0.5\nSource: our own runs\n");
  CAPTURE(text);
  const akin::Profile profile = load(text);
  REQUIRE(profile.kernels().size() == 2);
  CHECK(akin::features(profile["a"]) == Values{{"table.ipc", 1500.5}, {"table.miss_rate", 0.25}});
  CHECK(akin::features(profile["b"]) == Values{{"table.ipc", 2}, {"table.miss_rate", -0.5}});
}

TEST_CASE("A table that is wrong or ambiguous is refused with the cause", "[table]") {
  const auto refuses = [](const std::string& text, const std::string& cause) {
    CHECK_THROWS_WITH(load(text), Says("table.csv") && Says(cause));
  };
  refuses("kernel,x\n", "no kernels");
  refuses("a,1,2\nb,3,4\n", "line 1 has numbers, but no header");
  refuses("seconds,x\n1.5,2\n", "no column holds the kernels' names");
  refuses("kernel,metric,value\na,ipc,2\n", "pivot it");
  refuses(",a,b\nRetiring,0.1,0.2\nseconds,1,2\n", "its rows are metrics");
  refuses("Function Name,f\ngpu__time_duration.sum [us],120.5\n", "its rows are metrics");
  refuses("kernel,x,X\na,1,2\n", "columns 2 and 3 are both headed");
  refuses("kernel,x\na,1\nb,2\na,3\n", "line 4: 'a' is in line 2 too");
  refuses("kernel,x,y\na,1,2\nb,3\nc,4,5\n", "line 3: the row has 2 of 3 cells");
  refuses("kernel,x\na,1\nb,1,5\nc,2\n", "line 3: the row has 3 cells");
  refuses("kernel,x\na,1\nb,fast\n", "line 3: 'fast' under 'x' is no number");
  refuses("kernel,x\nb,fast\na,1\n", "line 2: 'fast' under 'x' is no number");
  refuses("kernel,seconds,x\n,ms,%\na,1,2\n", "line 2: 'seconds' is in 'ms'");
  refuses("kernel,x\nk\xe4,1\n", "line 2: the kernel's name isn't UTF-8");
  refuses("kernel,x\na,1\nb,inf\n", "'inf' under 'x' is no number");
  refuses("kernel;x\na;1,234\nb;7\n", "line 2: '1,234' may have decimals or thousands");
  refuses("kernel;x\na;1,5\nb;2.5\n", "the file's decimal mark, ','");
  refuses("kernel,x\na,1\n,2\n", "line 3: the row has values, but no kernel's name");
  refuses("kernel,x,,y\na,1,2,3\n", "column 3 has numbers, but no heading");
  refuses("kernel,topdown.retiring\na,4500\n", "no share or percentage");
  refuses("kernel,retiring,tma_retiring\na,0.5,0.5\n", "both give topdown.retiring");
  refuses("kernel,gpu__time_duration.sum\na,12.5\n", "has no unit");
  refuses("kernel,time (ms),x\na,-1,2\n", "line 2: 'time (ms)' is negative");
  refuses("kernel,x\n\"a,1\n", "never closes");
}

TEST_CASE("Values up to 1 are compared as written, and a missing one is no zero", "[table]") {
  const akin::Profile profile =
      load("kernel,x,y,z\na,0,0,0\nb,0.3,0.4,0\nc,NaN,0.1,0.1\nd,,n/a,0.5\n");
  CHECK(akin::distance(profile["a"], profile["b"]) == Approx(0.5));
  CHECK(akin::distance(profile["a"], profile["b"], {"y"}) == 0.4);
  CHECK(akin::distance(profile["a"], profile["c"]) == Approx(std::sqrt(0.03)));
  const akin::Matching matching = akin::match(profile);
  CHECK(matching.sets == Names{"table"});
  CHECK(codes(matching.warnings) == Names{"missing_features"});
  CHECK(matching.skipped.at(0).name == "d");
  CHECK_THAT(akin::cluster(profile).warnings.at(0).message, Says("left out for all"));
  CHECK(akin::cluster(profile).features == Names{"table.y", "table.z"});
  CHECK_THROWS_WITH(akin::cluster(load("kernel,x,y,z\na,,1,1\nb,1,,1\nc,1,1,\n")),
                    Says("each feature is missing"));
  CHECK_THROWS_WITH(akin::match(profile, load("kernel,u,v,w\nq,1,2,3\n")),
                    Says("lacks half or more"));
  CHECK_THROWS_WITH(akin::distance(kernel_at("a", 0), kernel_at("b", 0), {"table"}),
                    Says("plain CSV"));
}

TEST_CASE("A gap among a table's times gives a warning", "[table]") {
  const akin::Profile profile = load("kernel,seconds,x\na,1,0\nb,,1\n");
  REQUIRE(codes(profile.warnings()) == Names{"missing_times"});
  CHECK_THAT(profile.warnings().front().message, Says(": b"));
  CHECK(load("kernel,seconds\na,1\nb,\nMade in May,\n").kernels().size() == 2);
  CHECK(load("kernel,seconds,x\na,1,0\nb,0,1\n").warnings().empty());
}

TEST_CASE("A table's repeats are pooled by time, and its sizes are numbers", "[table]") {
  const akin::Profile profile =
      load("kernel;run;label.size;seconds;x\nk;1;1.000;1;0,9\nk;2;1 000;9;0,1\n");
  CHECK(akin::features(profile["k"]).at("table.x") == Approx(0.18));
  CHECK(profile.runs().front().labels == akin::Labels{{"size", "1000"}});
}

TEST_CASE("A profile comes back from CSV with its runs, times and features", "[table]") {
  const akin::Labels small{{"size", "10"}, {"variant", "=omp"}};
  const akin::Profile saved{
      {run_of({kernel_at("a", 0.1), sampled_kernel("s", 0.3), timed_kernel("t")}, small),
       run_of({kernel_at("a", 0.3)}, small), run_of({kernel_at("a", 0.7)})}};
  const Scratch scratch;
  akin::save_csv(saved, scratch.path("out.csv"));
  const akin::Profile loaded = akin::load_any(scratch.path("out.csv"));
  REQUIRE(loaded.runs().size() == 3);
  const akin::Profile before = saved.where(small);
  const akin::Profile after = loaded.where(small);
  for (const akin::Kernel& kernel : before.kernels()) {
    CHECK(akin::features(after[kernel.name]) == akin::features(kernel));
    CHECK(after[kernel.name].seconds == kernel.seconds);
    CHECK(after[kernel.name].calls == kernel.calls);
  }
  CHECK(akin::similarity(after["s"], before["s"]) == 1);
}

TEST_CASE("Any name stays text in a spreadsheet, and comes back as it was", "[table]") {
  std::set<std::string> names{"=1+1",
                              "+x",
                              "-x",
                              "@sum",
                              "1e5",
                              "3/4",
                              "TRUE",
                              "Mar1",
                              "'a",
                              "",
                              " a ",
                              "#n",
                              "f<a, b>(\"c\");\r\n",
                              "Total",
                              "NaN",
                              "kernel",
                              "march"};
  std::mt19937 random{1};
  const std::string letters = "a1=',;\"\t\n #-.";
  while (names.size() < 200) {
    std::string name(1 + random() % 4, ' ');
    for (char& c : name) c = letters[random() % letters.size()];
    names.insert(name);
  }
  std::vector<akin::Kernel> kernels;
  kernels.reserve(names.size());
  for (const std::string& name : names) kernels.push_back(kernel_at(name, 0.5));
  const Scratch scratch;
  akin::save_csv(profile_of(kernels), scratch.path("out.csv"));
  for (const char* cell : {"\n'=1+1,", "\n'+x,", "\n'-x,", "\n'@sum,", "\n'1e5,", "\n'TRUE,",
                           "\n'Mar1,", "\nmarch,"}) {
    CHECK_THAT(scratch.read("out.csv"), Says(cell));
  }
  std::set<std::string> read;
  for (const akin::Kernel& kernel : akin::load_any(scratch.path("out.csv")).kernels())
    read.insert(kernel.name);
  CHECK(read == names);
}

}  // namespace table_test
