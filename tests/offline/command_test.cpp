// Runs the built command through the shell.
#include <dlfcn.h>

#include <algorithm>
#include <cmath>

#include <akin/detail/support/file_limits.hpp>
#include <akin/io/json_profile.hpp>

#include "made_up_program.hpp"
#include "support/shell.hpp"
#include "support/skip.hpp"

using namespace made_up;
using nlohmann::json;

namespace {

/// A folder with `app`, `suite` and `sizes`, which are profiles, and `data`, the public ones.
class Command {
 public:
  Command() {
    save("app", profile_of({kernel_at("ltimes", 0.1, 0.8), kernel_at("lplustimes", 0.1, 0.7),
                            kernel_at("sweep", 0.9, 0), timed_kernel("io")}));
    save("suite", profile_of({kernel_at("triad", 0.1, 0.85), kernel_at("copy", 0.1, 0.855)}));
    save("sizes", akin::Profile{{run_of({kernel_at("k", 0.2)}, {{"size", "1"}}),
                                 run_of({kernel_at("k", 0.5)}, {{"size", "2"}})}});
    std::filesystem::create_symlink(data_file(""), scratch.path("data"));
  }

  void save(const char* name, const akin::Profile& profile) const {
    akin::save(profile, scratch.path(name));
  }

  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return run_in(scratch, for_shell(AKIN_COMMAND) + " " + arguments);
  }

  [[nodiscard]] std::string text(const std::string& arguments) const {
    const Outcome outcome = run(arguments);
    CAPTURE(arguments);
    CHECK(outcome.errors.empty());
    REQUIRE(outcome.exit_code == 0);
    return outcome.output;
  }

  [[nodiscard]] json parsed(const std::string& arguments) const {
    return json::parse(text(arguments + " --json"));
  }

  /// The first kernel's neighbours; in its own file, unless the arguments name another.
  [[nodiscard]] json nearest(std::string arguments) const {
    if (arguments.find("--against") == std::string::npos) {
      arguments += " --against " + arguments.substr(0, arguments.find(' '));
    }
    return parsed("match " + arguments).at("kernels").at(0).at("nearest");
  }

  void refuses(const std::string& arguments, const std::string& cause) const {
    const Outcome outcome = run(arguments);
    CAPTURE(arguments);
    CHECK(outcome.exit_code == 2);
    CHECK(outcome.output.empty());
    CHECK_THAT(outcome.errors, Says("akin: ") && Says(cause));
  }

  Scratch scratch;
};

double number(const json& value) { return value.get<double>(); }

/// The reference answers have six decimals.
Approx about(double answer) { return Approx(answer).epsilon(0).margin(1e-6); }

void check_neighbour(const json& neighbour, const std::string& name, double distance) {
  CHECK(neighbour.at("name").get<std::string>() == name);
  CHECK(number(neighbour.at("distance")) == about(distance));
}

const std::string first_run = "data/rajaperf/broadwell-gcc/run01.cali";

}  // namespace

TEST_CASE_METHOD(Command, "akin doctor lists the back ends with reasons", "[command]") {
  const json backends = parsed("doctor").at("backends");
  Names names;
  for (const json& backend : backends) {
    names.push_back(backend.at("name").get<std::string>());
    CHECK(backend.at("available").is_boolean());
    CHECK_FALSE(backend.at("reason").get<std::string>().empty());
  }
  CHECK(names == Names{"topdown", "perf", "papi", "cupti", "sampler", "roofline", "timer"});
  CHECK_THAT(text("doctor"), Says("timer     yes"));
  if (dlopen("libcuda.so.1", RTLD_LAZY) != nullptr) return;
  CHECK_THAT(text("doctor"), Says("no NVIDIA driver") || Says("link akin::cupti"));
}

TEST_CASE_METHOD(Command, "akin merge joins runs with different events", "[command]") {
  save("a", profile_of({kernel_of("k", {events_batch({{"perf.cycles", 100}})})}));
  save("b", profile_of({kernel_of("k", {events_batch({{"perf.instructions", 250}})})}));
  CHECK(text("merge a b -o wide") == "2 runs merged into 1\n");
  CHECK(parsed("merge a a -o repeats").at("runs_written") == 2);
  CHECK(parsed("show wide").at("kernels").at(0).at("features").at("counters.ipc") == 2.5);
  CHECK_THAT(text("show wide"), Says("perf.cycles  perf.instructions") && Says("counted"));
  CHECK_THAT(text("show a a b"), Says("100.0%") && Says(" 100  ") && Says(" 250\n"));
  refuses("merge a b", "--output");
  refuses("merge a absent -o wide", "absent");
  refuses("merge a b -o absent/wide", "absent/wide");
  CHECK(parsed("show wide").at("kernels").size() == 1);
}

TEST_CASE_METHOD(Command, "akin join pairs kernels, and lists the rest", "[command]") {
  save("gpu", profile_of({gpu_kernel("ltimes", 0.1), gpu_kernel("void lplus<int, 2>(int)", 0.4),
                          gpu_kernel("pack", 0.2)}));
  CHECK(text("join app --gpu gpu --pair lplustimes=lplus -o both") ==
        "2 GPU kernels joined\n"
        "\n"
        "CPU         GPU\n"
        "lplustimes  void lplus<int, 2>(int)\n"
        "\n"
        "unmatched, only on the CPU\n"
        "  sweep, io\n"
        "unmatched, only on the GPU\n"
        "  pack\n");
  check_neighbour(nearest("both --kernel ltimes").at(0), "lplustimes", std::sqrt(0.05));
  check_neighbour(nearest("both --kernel ltimes --features gpu_sol").at(0), "pack", 0.1);
  CHECK_THAT(text("show both"), Says("on the GPU  launches  time"));

  scratch.write("map", "GPU,CPU\r\n\"void lplus<int, 2>(int)\",lplustimes\r\n\r\npack,io\r\n");
  const json mapped = parsed("join app --gpu gpu --map map -o both");
  CHECK(mapped.at("pairs").at(2) == json{{"cpu", "io"}, {"gpu", "pack"}});
  CHECK(mapped.at("only_cpu") == json::array({"sweep"}));
  CHECK(mapped.at("only_gpu").empty());

  scratch.write("map", "io,pack\nlplustimes,void lplus<int, 2>(int)\n");
  refuses("join app --gpu gpu --map map -o both", "'map': line 2: a row needs");
  scratch.write("map", "io,pack\n");
  refuses("join app --gpu gpu --map map -o ./map", "'map' is an input");
  refuses("join app --gpu gpu --map map -o gpu", "'gpu' is an input");
  refuses("merge sizes --where size=1 -o sizes", "'sizes' is an input");
  check_neighbour(nearest("gpu --kernel lplus").at(0), "pack", 0.2);
  refuses("join app --gpu gpu --pair io -o both", "write CPU=GPU");
  refuses("join app --gpu sizes -o both", "--gpu-where");
  refuses("join gpu --gpu app -o both", "swap the two");
  CHECK(parsed("show both").at("kernels").size() == 4);
}

TEST_CASE_METHOD(Command, "akin convert, coverage, sizes and the rest work on tables",
                 "[command]") {
  scratch.write("sweep",
                "kernel,label.size,seconds,x,y\na,1,3,0.9,0\nb,1,1,0,0.8\n"
                "a,2,3,0.1,0\nb,2,1,0,0.8\na,4,3,0.1,0\nb,4,1,0,0.8\n");
  CHECK(parsed("sizes sweep").at("kernels").at(0).at("stable_from") == 2);
  CHECK_THAT(text("sizes sweep"), Says("a                 2  0.077  1.000  1.000"));
  CHECK_THAT(text("match sweep --against sweep --where size=1"), Says("stay put: 'a' needs 2"));
  CHECK(parsed("cluster sweep --where size=2 -k 1").at("warnings").empty());

  CHECK(text("convert sweep --where size=4 --kernel a -o suite.CSV").empty());
  CHECK(scratch.read("suite.CSV") ==
        "kernel,label.size,calls,seconds,inclusive_seconds,table.x,table.y\na,4,,3,3,0.1,0\n");
  CHECK(parsed("convert sweep -o sweep.json").at("runs_written") == 3);
  const json covered = parsed("coverage sweep.json --where size=2 --by suite.CSV");
  CHECK(covered.at("covered_time_share") == 0.75);
  CHECK(covered.at("kernels").at(1).at("covered") == false);
  CHECK(covered.at("kernels").at(1).at("nearest") == "a");
  CHECK_THAT(text("coverage sweep --where size=2 --by suite.CSV"), Says("a stands for 75.0%"));
  CHECK_THAT(text("distances sweep --where size=2 --metric manhattan"), Says("0.000  0.900"));
  CHECK_THAT(text("pca sweep --where size=2"), Says("hold 100.0%, 0.0% of the variance"));
  scratch.write("kinds", text("cluster app -k 2 --json"));
  CHECK(text("agreement kinds kinds") == "adjusted Rand index 1.0000, over 3 kernels\n");

  refuses("convert sweep -o sweep.txt", "give --format");
  refuses("convert suite.CSV -o suite.CSV", "is an input");
  refuses("convert sweep --features z -o z.csv", "no kernel has 'z'");
  refuses("agreement kinds app", "'app': it is not what `akin cluster --json` prints");
  refuses("cluster app -k 2 --height 1", "not both");
  refuses("cluster app --weight topdown=much", "'much', which is no number");
}

TEST_CASE_METHOD(Command, "Files that have only times are checked by those", "[command]") {
  scratch.write("before.csv", "kernel,seconds\nstencil,0.9\ndot,0.1\n");
  scratch.write("after.csv", "kernel,seconds\nstencil,1.05\ndot,0.1\n");
  const std::string diff = "diff --baseline before.csv --current after.csv";
  CHECK(parsed(diff).at("fail_on") == json::array({"slower"}));
  refuses(diff + " --fail-on changed", "fail on 'slower'");
  refuses("match before.csv", "import hardware counters");
}

TEST_CASE_METHOD(Command, "akin show prints times and features", "[command]") {
  const json kernels = parsed("show app app").at("kernels");
  REQUIRE(kernels.size() == 4);
  CHECK(kernels[0].at("name") == "ltimes");
  CHECK(number(kernels[0].at("calls")) == 10);
  CHECK(number(kernels[0].at("seconds")) == 1);
  CHECK(number(kernels[0].at("runs")) == 2);
  CHECK(number(kernels[0].at("counts").at("topdown.slots")) == 1000);
  CHECK(number(kernels[0].at("features").at("topdown.memory_bound")) == about(0.8));
  CHECK(kernels[3].at("features").empty());
  CHECK(kernels[3].at("absent").at("topdown") == "no topdown values were recorded");

  CHECK(
      text("show --kernel sweep --kernel io --features topdown.retiring,topdown.core_bound app") ==
      "2 kernels in 1 run\n"
      "\n"
      "kernel  self  share  limit         calls  inclusive\n"
      "sweep    1 s  25.0%  instructions     10        1 s\n"
      "io       1 s  25.0%  unknown          10        1 s\n"
      "Shares are of the time in all kernels.\n"
      "\n"
      "topdown  retiring  core_bound\n"
      "sweep       0.900       0.000\n"
      "\n"
      "no features: no topdown values were recorded\n"
      "  io\n");
}

TEST_CASE_METHOD(Command, "A kernel's name can't steer the terminal", "[command]") {
  save("odd", profile_of({timed_kernel("a\x1B[2Jb")}));
  CHECK_THAT(text("show odd"), Says(R"(a\x1b[2Jb)") && !Says("\x1B"));
  CHECK(parsed("show odd").at("kernels").at(0).at("name") == "a\x1B[2Jb");
}

TEST_CASE_METHOD(Command, "akin match prints the nearest kernels and its doubts", "[command]") {
  CHECK(text("match app --against suite --top 1") ==
        "3 kernels matched by 5 topdown features, scale fixed\n"
        "\n"
        "kernel      nearest  similarity  distance\n"
        "ltimes      triad         0.990    0.0500  tied with copy\n"
        "lplustimes  triad         0.914    0.1500  tied with copy\n"
        "sweep       triad         0.004    1.1673  nothing is close; tied with copy\n"
        "\n"
        "skipped: no topdown values were recorded\n"
        "  io\n");

  const json result = parsed("match app --against suite");
  const json& first = result.at("kernels").at(0);
  CHECK(first.at("name") == "ltimes");
  check_neighbour(first.at("nearest").at(1), "copy", 0.055);
  CHECK(number(first.at("nearest").at(0).at("similarity")) == about(0.990050));
  CHECK(first.at("tied") == json::array({"copy"}));
  CHECK(result.at("kernels").at(2).at("close") == false);
  CHECK(result.at("skipped").at(0).at("name") == "io");
}

TEST_CASE_METHOD(Command, "akin match takes kernels, features, scales and labels", "[command]") {
  check_neighbour(nearest("app").at(0), "lplustimes", 0.1);
  check_neighbour(nearest("app --against ./app").at(0), "lplustimes", 0.1);
  check_neighbour(nearest("app --scale minmax").at(0), "lplustimes", 0.125);
  check_neighbour(nearest("app --kernel sweep --features topdown.memory_bound").at(0), "lplustimes",
                  0.7);
  check_neighbour(nearest("sizes --where size=1 --against-where size=2").at(0), "k", 0.3);
  CHECK(nearest("sizes --where size=1 --against suite").size() == 2);
}

TEST_CASE_METHOD(Command, "akin cluster prints the kinds and their scores", "[command]") {
  const json result = parsed("cluster app");
  CHECK(result.at("k") == 2);
  CHECK(result.at("warnings").at(0).at("code") == "no_structure");  // three kernels prove nothing
  CHECK(result.at("labels") == json::parse(R"({"ltimes": 0, "lplustimes": 0, "sweep": 1})"));
  CHECK(number(result.at("heights").at(0)) == about(0.1));
  CHECK(number(result.at("inertia")) == about(0.005));
  CHECK(parsed("cluster app -k 1").at("scores").at("silhouette").is_null());
  CHECK_THAT(text("cluster app --method kmeans"),
             Says("3 kernels in 2 clusters (kmeans)") &&
                 Says("cluster 0, memory bound: 2 kernels\n  ltimes, lplustimes\n") &&
                 Says("topdown.memory_bound     0.750  0.000\n"));
}

TEST_CASE_METHOD(Command, "Help exits with 0, and bad usage with 2", "[command]") {
  CHECK_THAT(text("--help"), Says("doctor") && Says("cluster"));
  CHECK_THAT(text("match --help"), Says("--against"));
  CHECK_THAT(text("--version"), Says("akin "));
  refuses("", "name a command");
  refuses("mach app", "'mach' is no command; did you mean match?");
  refuses("run -o out true -q", "its own options go after --");
  scratch.write("page", "<!doctype html>\n<p>1,2\n<p>3,4</p>\n");
  refuses("show page", "it is no akin profile");
  refuses("show", "FILE");
  refuses("match app --top 0", "--top");
  refuses("match app --scale log", "zscore");
  refuses("cluster app --method median", "kmeans");
  refuses("show sizes --where size", "write key=value");
}

TEST_CASE_METHOD(Command, "Named features may have blanks, and a lack of them is explained",
                 "[command]") {
  CHECK(parsed("match app --against app --features 'topdown.retiring, topdown.core_bound'")
            .at("features") == json{"topdown.retiring", "topdown.core_bound"});
  CHECK_THAT(text("show suite --features sampled"), Says("no sampled values were recorded"));
}

TEST_CASE_METHOD(Command, "Bad input exits with 2 and names the cause", "[command]") {
  scratch.write("cut", scratch.read("app").substr(0, 200));
  scratch.write("empty", "");
  scratch.write("notes", "hello\n");
  refuses("show app cut --json", "'cut': it is truncated");
  refuses("cluster empty", "'empty': it is empty");
  refuses("match app --against notes", "'notes': it is no akin profile, Caliper");
  refuses("show absent", "'absent': No such file");
  refuses("match app --kernel ltime", "did you mean ltimes?");
  refuses("match app --features sampled", "no sampled values were recorded");
  refuses("cluster app -k 4", "4 clusters of the 3 kernels");
  refuses("show sizes", "Pick some with --where KEY=VALUE");
  refuses("show sizes --where size=1 --where size=2", "can't be both '1' and '2'");
  refuses("match app --against sizes", "--against-where");
  refuses("match app --against app --kernel io", "'io' was skipped: no topdown values");
  refuses("show app >/dev/full", "No space left");
}

TEST_CASE_METHOD(Command, "Matches in the RAJA Performance Suite are SciPy's", "[command][data]") {
  SKIP_UNLESS(has_data("rajaperf"), "the rajaperf profiles");
  const json ltimes = nearest(first_run + " --kernel Apps_LTIMES");
  check_neighbour(ltimes.at(0), "Apps_LTIMES_NOVIEW", 0.003566);
  check_neighbour(ltimes.at(1), "Lcals_FIRST_MIN", 0.130875);
  check_neighbour(ltimes.at(2), "Lcals_HYDRO_2D", 0.138175);
  const json triad = nearest(first_run + " --kernel Stream_TRIAD");
  check_neighbour(triad.at(0), "Stream_ADD", 0.009508);
  check_neighbour(triad.at(1), "Stream_COPY", 0.014135);
  refuses("match " + first_run + " --against data/rajaperf/v100/size8388608.cali",
          "no feature set in common");
}

TEST_CASE_METHOD(Command, "Clusters in the RAJA Performance Suite are SciPy's", "[command][data]") {
  SKIP_UNLESS(has_data("rajaperf"), "the rajaperf profiles");
  const json ward = parsed("cluster -k 2 " + first_run);
  const json& heights = ward.at("heights");
  REQUIRE(heights.size() == 66);
  CHECK(number(heights[63]) == about(1.637067));
  CHECK(number(heights[64]) == about(2.178645));
  CHECK(number(heights[65]) == about(3.547636));
  const json& clusters = ward.at("clusters");
  CHECK(clusters.at(0).at("kernels").size() == 28);
  CHECK(number(clusters.at(0).at("means").at("topdown.memory_bound")) ==
        Approx(0.78).margin(0.005));
  CHECK(number(clusters.at(1).at("means").at("topdown.memory_bound")) ==
        Approx(0.24).margin(0.005));
  const json& scores = ward.at("scores");
  CHECK(number(scores.at("silhouette")) == about(0.479803));
  CHECK(number(scores.at("calinski_harabasz")) == Approx(71.4569));
  CHECK(number(scores.at("davies_bouldin")) == about(0.670597));
  CHECK(number(scores.at("dunn")) == about(0.080618));

  const json kmeans = parsed("cluster -k 2 --method kmeans " + first_run);
  CHECK(kmeans.at("clusters").at(0).at("kernels").size() == 38);
  CHECK(number(kmeans.at("inertia")) == about(5.132411));
}

TEST_CASE("diff exits with 1 for the verdicts that it is told to", "[command]") {
  const Command command;
  command.save("later", profile_of({kernel_at("ltimes", 0.1, 0.2),
                                    kernel_at("lplustimes", 0.1, 0.7), kernel_at("new", 0)}));
  const std::string diff = "diff --baseline app --current later ";
  const Outcome failed = command.run(diff + "--json");
  CHECK(failed.exit_code == 1);
  const json report = json::parse(failed.output);
  CHECK(report.at("kernels").at(1).at("character") == "changed");
  CHECK(report.at("kernels").at(1).at("time") == "same");
  CHECK(report.at("kernels").at(1).at("time_ratio") == 1);
  CHECK(report.at("added").at(0).at("name") == "new");
  CHECK(report.at("removed") ==
        json::parse(
            R"([{"name": "io", "time_share": 0.25}, {"name": "sweep", "time_share": 0.25}])"));
  for (const char* passing : {"--fail-on slower,faster", "--fail-on none", "--least-distance 0.7",
                              "--kernel lplustimes --kernel new", "--features topdown.retiring"}) {
    CHECK_THAT(command.text(diff + passing), Says("passed: "));
  }
  // A script's unset variable keeps the default, and doesn't make the limit zero.
  CHECK(command.run(diff + "--json --least-distance ''").output ==
        command.run(diff + "--json").output);
  CHECK(command.run(diff + "--fail-on slower --fail-on added").exit_code == 1);
  CHECK_THAT(command.text("diff --baseline sizes --current sizes --where size=1"), Says("passed"));
  command.refuses(diff + "--fail-on slow", "choose from changed, slower");
  command.refuses(diff + "--fail-on ,", "needs a verdict");
  command.refuses(diff + "--junit app", "'app' is an input");
  command.refuses("diff --baseline sizes --current app", "--baseline-where");
  command.refuses("diff --current app", "--baseline is required");
}

TEST_CASE("report draws what there is data for", "[command]") {
  const Command command;
  const auto figures = [&](const std::string& arguments) {
    return command.parsed("report -o page " + arguments).at("figures").get<Names>();
  };
  CHECK(figures("app -k 2 --method kmeans") == Names{"heatmap", "shares", "pca"});
  CHECK_THAT(command.scratch.read("page"),
             Says("3 kernels fall into 2 kinds") && Says("Not compared: no topdown"));
  CHECK(figures("app --kernel io").empty());
  CHECK_THAT(command.scratch.read("page"), Says("1 kernel, with nothing to compare"));
  CHECK(figures("sizes") == Names{"shares"});
  command.save("same", profile_of({sampled_kernel("a", 0.1), sampled_kernel("b", 0.1)}));
  CHECK(figures("same") == Names{"dendrogram", "heatmap", "shares", "pca"});
  CHECK_THAT(command.scratch.read("page"), Says("Sampled operations") && !Says("nan"));
  command.refuses("report sizes -o page --by-where size=1", "requires --by");
  command.refuses("report app -o app", "'app' is an input");
  command.refuses("report app -o page --features nonsense", "no feature or feature set");
}

TEST_CASE("predict and place print their answers", "[command]") {
  Command command;
  const json predicted = command.parsed("predict app --reference app --target app --validate");
  CHECK(number(predicted.at("seconds")) == Approx(4));
  CHECK(number(predicted.at("kernels").at(0).at("high")) == Approx(1));
  CHECK(number(predicted.at("validation").at("naive_error").at("median")) == Approx(1));
  CHECK_THAT(command.text("predict --reference app --target app --validate"),
             Says("the median speed-up for all"));
  command.refuses("predict --reference app --target app", "or give --validate");

  command.scratch.write("times", "stage,cpu,gpu\nblur,9,1\nthin,1,4\nsum,9,1\n");
  CHECK(command.parsed("place times").at("gain") == 2);
  CHECK(command.parsed("place times --move-seconds 1 --move sum=0.5").at("seconds") == 4.5);
  CHECK(command.parsed("place times --move-seconds 1 --kernel thin --kernel sum --kernel blur")
            .at("seconds") == 4);
  CHECK_THAT(command.text("place times"), Says("against 6 s on gpu alone"));
  command.scratch.write("units", "stage,CPU (ms),gpu [us]\nblur,9,1000\nthin,1,-\n");
  CHECK(number(command.parsed("place units").at("seconds")) == Approx(2e-3));
  command.scratch.write("units", "stage,cpu_msec,gpu (\u03bcs)\nblur,9,1000\nthin,1,-\n");
  CHECK(number(command.parsed("place units").at("seconds")) == Approx(2e-3));
  command.refuses("place times --kernel sum --kernel sum", "only once");
  command.refuses("place times --move sum", "write STAGE=SECONDS");

  command.scratch.write("totals", "stage,cpu,gpu\nblur,9,1\nthin,1,4\nsum,10,5\n");
  CHECK_THAT(command.text("place totals"), Says("totals and averages are left out: sum"));
  CHECK(command.parsed("place totals").at("warnings").at(0).at("code") == "ignored_rows");
}

TEST_CASE("An output's name doesn't promise another format", "[command]") {
  const Command command;
  command.refuses("merge app -o merged.csv", "would be a JSON profile");
  command.refuses("run -o run.CALI -- true", "would be a JSON profile");
  command.refuses("report app -o report.json", "would be an HTML page");
}

TEST_CASE("Every output of portability names its platforms and its choice", "[command]") {
  Command command;
  command.scratch.write("Rates.csv", "Device,=A,B\nXeon,1,2\nHopper,X,2\n");
  const std::string score = "portability Rates.csv --higher-is-better --non-zero-pp ";
  const Outcome outcome = command.run(score + "-e -o out.html --svg .");
  for (const std::string& text :
       {outcome.output, command.scratch.read("out.html"), command.scratch.read("cascade.svg"),
        command.scratch.read("time-barplot.svg")}) {
    CHECK_THAT(text, Says("Xeon") && Says("Hopper") && Says("supported platforms only"));
  }
  CHECK_THAT(command.scratch.read("out_performance_portability.csv"),
             Says("Rates,'=A,all,0.5,\"Hopper; Xeon\",yes\n"));
  CHECK_THAT(command.scratch.read("out_application_efficiency.csv"),
             Says("Rates,'=A,all,Hopper,0,\"Hopper; Xeon\",yes\n"));
  const json report = command.parsed(score);
  CHECK(report.at("applications").at(1).at("pp") == 0.5);
  CHECK(report.at("platforms") == json{"Hopper", "Xeon"});
  CHECK(report.at("non_zero_pp") == true);
  command.refuses(score + "-s avg --chart boxplot -o a.svg", "only for all sizes or for one");
  command.refuses(score + "--chart navchart -o a.svg", "give --complexity");
  command.refuses(score + "--average-over pp", "--average-over goes only with --size avg");
  command.refuses(score + "-o a.svg", "--svg FOLDER");
  command.refuses(score + "-s big", "nor all, avg, best or worst");
  command.refuses(score + "-x '('", "no regular expression");
}

TEST_CASE_METHOD(Command, "The command needs no back end for a set that a profile defines",
                 "[sets]") {
  const auto faulting = [](double of_b) {
    return akin::Profile{{run_defining(
        faults_set(), {with_faults(timed_kernel("a"), 0), with_faults(timed_kernel("b"), of_b),
                       with_faults(timed_kernel("c"), 1)})}};
  };
  save("before", faulting(0.125));
  save("after", faulting(1));
  CHECK_THAT(text("show before"), Says("faults  minor  major") && Says("0.125"));
  CHECK(parsed("match before --against after").at("sets") == json::array({"faults"}));
  CHECK_THAT(text("cluster before -k 2"), Says("higher minor faults"));
  CHECK_THAT(run("diff --baseline before --current after").output,
             Says("minor faults 0.12 to 1.00"));
  REQUIRE(run("report before -o page.html").exit_code == 0);
  CHECK_THAT(scratch.read("page.html"), Says("minor faults"));
}

TEST_CASE("explain compares two kernels or parts, of one file or two", "[command]") {
  const Command command;
  command.save("now", akin::Profile{{whole_run({two_loops(3, 1), code_at("dot", 1, 50)}, 0)}});
  command.save("old", akin::Profile{{whole_run({code_at("dot", 1, 77, 0.6)}, 0)}});
  CHECK_THAT(command.text("explain now solve dot"),
             Says("'solve' and 'dot': similarity 1.000") && Says("hot spots of 'dot'") &&
                 Says("solver.cpp:50") && Says("parts of 'solve'"));
  const json across = command.parsed("explain now dot dot --against old");
  CHECK(across.at("similarity") < 0.5);
  CHECK(across.at("a").at("hotspots").at(0).at("line") == 50);
  CHECK(across.at("b").at("hotspots").at(0).at("line") == 77);
  CHECK_THAT(command.text("explain now dot dot --against old"), Says("hot spots of the second"));
  const json part = command.parsed("explain now 'solve loop 2' solve --features sampled.loads");
  REQUIRE(part.at("contributions").size() == 1);
  CHECK(part.at("contributions").at(0).at("a").get<double>() == Approx(0.6));
  CHECK(part.at("b").at("parts").at(0).at("share") == 0.75);
  CHECK(command.parsed("explain sizes k k --where size=1 --against-where size=2").at("similarity") <
        0.9);
  command.refuses("explain now solve dott", "did you mean dot");
  command.refuses("explain now solve", "OTHER is required");
  CHECK_THAT(command.text("show now"), Says("name it: --kernel NAME"));
  CHECK_THAT(command.text("show now --kernel dot"), Says("20.0%") && Says("hot spots of 'dot'"));
}
