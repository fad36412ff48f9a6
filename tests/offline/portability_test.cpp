// Φ on made-up times, and on the public tables.
#include <akin/analysis/rank_correlation.hpp>
#include <akin/detail/support/file_limits.hpp>
#include <akin/io/load_timings.hpp>
#include <akin/report/portability_csv.hpp>
#include <akin/report/portability_json.hpp>
#include <akin/report/portability_text.hpp>
#include <nlohmann/json.hpp>

#include "made_up.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace porting {

using namespace made_up;
using Options = akin::PortabilityOptions;
using Scores = std::map<std::string, double>;

const std::string header =
    "Benchmark Problem,Paradigm,Description,Precision,Hardware,Problem Size,Wall Clock Time,Time "
    "Unit\n";

/// At size 1, Kokkos has the efficiencies 1/2 and 1; at size 2, 1 and 1/4. Cuda lacks the AMD.
const std::string rows =
    "Add,Cuda,Naive,32,nv,1,4,s\nAdd,Cuda,Tuned,32,nv,1,1000,ms\nAdd,Kokkos,,32,nv,1,2,s\nAdd,"
    "Kokkos,,32,nv,1,2e9,ns\n"
    "Add,Kokkos,,32,nv,1,90,s\nAdd,Kokkos,,32,amd,1,3,s\nAdd,Hip,,32,amd,1,3,s\n"
    "Add,Cuda,Naive,32,nv,2,8,s\nAdd,Cuda,Tuned,32,nv,2,16,s\nAdd,Kokkos,,32,nv,2,8,s\nAdd,Kokkos,,"
    "32,amd,2,4,s\nAdd,Hip,,32,amd,2,1,s\n";

akin::Timings read(const Names& texts) {
  Scratch scratch;
  Names files;
  for (const std::string& text : texts)
    files.push_back(scratch.write(fmt::format("file{}", files.size()), text));
  return akin::load_timings(files);
}

/// To six decimals.
Scores scores(const akin::Timings& data, const Options& options = {}) {
  Scores found;
  for (const auto& one : akin::portability(data, options).applications)
    found[one.name] = std::round(1e6 * one.pp) / 1e6;
  return found;
}

TEST_CASE("Phi is the harmonic mean of efficiencies, and zero without a platform",
          "[portability]") {
  const akin::Timings data = read({header + rows});
  Options options;
  CHECK(scores(data) ==
        Scores{{"Kokkos", 0.681818}, {"Cuda[Naive]", 0}, {"Cuda[Tuned]", 0}, {"Hip", 0}});
  options.non_zero_pp = true;
  CHECK(scores(data, options) ==
        Scores{{"Kokkos", 0.681818}, {"Cuda[Naive]", 0.625}, {"Cuda[Tuned]", 0.75}, {"Hip", 1}});
  CHECK(akin::portability(data, options).applications.front().efficiencies ==
        std::vector<double>{1, 0});
  options.remove_description = true;
  CHECK(scores(data, options).at("Cuda") == 1);
  options.exclude = "^Tun";
  CHECK(scores(data, options).at("Kokkos") == 0.769231);
  options.include = "aiv";
  CHECK(scores(data, options) == Scores{{"Cuda", 1}});
}

TEST_CASE("Sizes are pooled, picked, averaged, or taken at their best or worst", "[portability]") {
  const akin::Timings data = read({header + rows});
  const auto kokkos = [&](akin::SizeRule rule, std::optional<akin::AverageOver> over = {}) {
    Options options;
    options.size_rule = rule;
    options.average_over = over;
    return scores(data, options).at("Kokkos");
  };
  Options one;
  one.size = 2;
  CHECK(scores(data, one).at("Kokkos") == 0.4);
  one.size_rule = akin::SizeRule::best;
  CHECK_THROWS_WITH(scores(data, one), Says("not both"));
  CHECK(kokkos(akin::SizeRule::best) == 0.666667);
  CHECK(kokkos(akin::SizeRule::worst) == 0.4);
  CHECK(kokkos(akin::SizeRule::average) == 0.533333);
  CHECK(kokkos(akin::SizeRule::average, akin::AverageOver::efficiency) == 0.681818);
  CHECK_THROWS_WITH(kokkos(akin::SizeRule::all, akin::AverageOver::pp),
                    Says("only with `SizeRule::average`"));
}

TEST_CASE("A description with a size of its own is an input", "[portability]") {
  const std::string meshes =
      "P,A,Eros,32,x,1,1,s\nP,B,Eros,32,x,1,2,s\nP,A,Vesta,32,x,2,40,s\nP,B,Vesta,32,x,2,10,s\n";
  CHECK(scores(read({header + meshes})) == Scores{{"A", 0.625}, {"B", 0.75}});
  CHECK(scores(read({header + meshes + "P,A,Ida,32,x,3,1,s\n"})) ==
        Scores{{"A", 0.75}, {"B", 0.5}});
  const akin::Timings unclear = read({header + replaced(meshes, "x,2,", "x,1,")});
  CHECK(codes(akin::portability(unclear).warnings) == Names{"unclear_descriptions"});
  Options as_variants;
  as_variants.descriptions_are_inputs = false;
  CHECK(scores(unclear, as_variants).at("B[Vesta]") == 0.1);
  const akin::Timings with_gap = read({header + meshes + "P,A,Eros,64.0,x,1,1,s\n"});
  CHECK(scores(with_gap).at("B") == 0.5);
  CHECK(codes(akin::portability(with_gap).warnings) == Names{"missing_workloads"});
  Options options;
  options.precision = "64";
  CHECK(scores(with_gap, options) == Scores{{"A", 1}});
  options.precision = "16";
  CHECK_THROWS_WITH(scores(with_gap, options), Says("there are '32', '64'"));
}

TEST_CASE("A problem goes by its name in any case, or by a unique part", "[portability]") {
  const akin::Timings data = read({header + rows + "VecAdd,A,,32,x,1,1,s\nVecMul,A,,32,x,1,1,s\n"});
  const auto problem = [&](const char* name) {
    Options options;
    options.problem = name;
    return akin::portability(data, options).problem;
  };
  CHECK(problem("ADD") == "Add");
  CHECK(problem("mul") == "VecMul");
  CHECK_THROWS_WITH(problem("vec"), Says("any of these problems: VecAdd, VecMul"));
  CHECK_THROWS_WITH(problem(""),
                    Says("pick one with `PortabilityOptions::problem`: Add, VecAdd, VecMul"));
  CHECK_THROWS_WITH(problem("sub"), Says("there are Add, VecAdd, VecMul"));
}

TEST_CASE("A bad time or unit is refused with its row", "[portability]") {
  for (const auto& [ending, cause] : {std::pair{"0,s", "of A on x is 0, but must be positive"},
                                      {"-2,s", "is -2"},
                                      {",s", "of A on x is missing"},
                                      {"NaN,s", "is missing"},
                                      {"inf,s", "is no number"},
                                      {"1,cycles", "'cycles' is no unit of time"},
                                      {"1,", "'Time Unit' is missing"},
                                      {"1,s,2", "it has 9 cells"}}) {
    CHECK_THROWS_WITH(read({header + rows + "Add,A,,32,x,1," + ending}),
                      Says("file0': line 14: ") && Says(cause));
  }
  CHECK_THROWS_WITH(read({replaced(header, "Hardware", "GPU") + rows}),
                    Says("no column 'Hardware'"));
  CHECK_THROWS_WITH(read({"Device,A,B\nx,1,2\ny,,3\n"}),
                    Says("line 3: 'A' of y is missing; write X"));
  CHECK_THROWS_WITH(read({"A,B\n1,2\n"}), Says("no column names the platforms"));
  CHECK_THROWS_WITH(read({"Model,A100\nCuda,2\n"}), Says("its rows are models"));
  CHECK_THROWS_WITH(read({"Device,A\nx,2\nGeomean,2\n"}), Says("line 3: 'Geomean' is no platform"));
  CHECK_THROWS_WITH(read({"Name,Framework,SLOC,N1,N2,n1,n2\nP,A,9,1,1,5,5\n"}),
                    Says("can't exceed N1"));
  CHECK_THROWS_WITH(read({"Device,A,A\nx,1,2\n"}), Says("two columns are headed 'A'"));
}

TEST_CASE("A table holds times or rates, as a spreadsheet saves them", "[portability]") {
  Options options;
  options.non_zero_pp = true;
  const akin::Timings data =
      read({"Results\r\n\r\n;Device;A;B\r\n0;x;1,5;3\r\n1;y;\" x\";2\r\n2;z;X;n/a\r\n"});
  CHECK(scores(data, options) == Scores{{"A", 1}, {"B", 0.666667}});
  CHECK(akin::portability(data).platforms == Names{"x", "y", "z"});
  options.higher_is_better = true;
  CHECK(scores(data, options) == Scores{{"A", 0.5}, {"B", 1}});
  CHECK_THROWS_WITH(scores(read({header + rows}), options), Says("higher isn't better"));
}

TEST_CASE("Code counts join by problem and paradigm", "[portability]") {
  using Metric = akin::ComplexityMetric;
  const std::string code =
      "Name,Framework,SLOC,n1,n2,N1,N2\nAddition,Kokkos,150,6,10,30,20\nAddition,Cuda[Tuned],300,1,"
      "1,1,1\nAddition,cuda,200,1,1,1,1\n";
  const auto complexity = [&](const std::string& text, const char* name, bool is_absolute) {
    Options options;
    options.complexity_metric_absolute = is_absolute;
    std::map<std::string, std::map<Metric, double>> found;
    for (const auto& one : akin::portability(read({header + rows, text}), options).applications)
      found[one.name] = one.complexity;
    return found.at(name);
  };
  CHECK(complexity(code, "Kokkos", true) == std::map<Metric, double>{{Metric::sloc, 150},
                                                                     {Metric::vocabulary, 16},
                                                                     {Metric::length, 50},
                                                                     {Metric::volume, 200},
                                                                     {Metric::difficulty, 6},
                                                                     {Metric::effort, 1200}});
  CHECK(complexity(code, "Cuda[Tuned]", true).at(Metric::sloc) == 300);
  CHECK(complexity(code, "Cuda[Naive]", true).at(Metric::sloc) == 200);
  CHECK(complexity(code, "Hip", true).empty());
  CHECK(
      complexity(code + "Addition,C++,100,4,10,30,20\n", "Kokkos", false).at(Metric::difficulty) ==
      150);
  CHECK_THROWS_WITH(complexity(code, "Kokkos", false), Says("no row for plain C++"));
  for (const char* name : {"Halstead_Length", "halstead-program length", "LENGTH"})
    CHECK(akin::complexity_metric_named(name) == Metric::length);
  CHECK_THROWS_WITH(akin::complexity_metric_named("loc"), Says("Halstead volume, SLOC"));
}

TEST_CASE("Spearman's coefficient gives ties their mean rank", "[portability]") {
  const akin::Timings data = read(
      {"Device,A,B,C,D\nx,1,2,3,4\n", "Device,A,B,C,D,E\nx,1,3,3,9,2\n", "Device,A,B\nx,1,2\n"});
  const akin::RankCorrelation result = akin::rank_correlation(data);
  CHECK(result.pairs.at(0).paradigms == 4);
  CHECK(result.pairs.at(0).spearman.value() == Approx(4.5 / std::sqrt(5 * 4.5)));
  CHECK_FALSE(result.pairs.at(1).spearman);
}

TEST_CASE("Profiles are scored by kernel, and a slow variant says how it differs",
          "[portability]") {
  akin::Kernel slow = kernel_at("solve", 0.2, 0.7);
  slow.seconds = 4;
  const akin::Profile profile{
      {run_of({kernel_at("solve", 0.2, 0.1), kernel_at("io", 0.5)}, {{"variant", "fast"}}),
       run_of({slow, kernel_at("io", 0.5)}, {{"variant", "slow"}})}};
  const akin::Portability result = akin::portability(akin::timings_of(profile));
  CHECK(result.applications.at(0).shortfalls.empty());
  CHECK(result.applications.at(1).pp == Approx(0.625));
  const akin::Shortfall& loss = result.applications.at(1).shortfalls.at(0);
  CHECK(Names{loss.kernel, loss.best, loss.differences.at(0).feature} ==
        Names{"solve", "fast", "topdown.memory_bound"});
  CHECK(loss.differences.at(0).b == Approx(0.7));
  CHECK_THROWS_WITH(akin::timings_of(profile_of({slow})), Says("no label 'variant'"));
}

TEST_CASE("The public tables give the published Phi", "[portability]") {
  SKIP_UNLESS(has_data("portability"), "the public tables");
  Names files;
  for (const auto& entry : std::filesystem::directory_iterator{data_file("portability/ppbcc")})
    files.push_back(entry.path());
  const akin::Timings ppbcc = akin::load_timings(files);
  Options options;
  options.problem = "matrix";
  options.size = 4096;
  options.exclude = "Cublas";
  options.remove_description = true;
  CHECK(scores(ppbcc, options).at("Cuda") == 0);
  options.non_zero_pp = true;
  for (const auto& [name, pp] :
       Scores{{"Kokkos", 0.750868}, {"RAJA", 0.740209}, {"OpenMP", 0.400688}, {"Cuda", 0.613726}})
    CHECK(scores(ppbcc, options).at(name) == pp);

  options = {};
  options.problem = "Polyhedral";
  CHECK(akin::portability(ppbcc, options).applications.size() == 14);
  CHECK(akin::portability(ppbcc, options).warnings.empty());

  options = {};
  options.non_zero_pp = options.higher_is_better = true;
  const Scores stream =
      scores(akin::load_timings({data_file("portability/uob/babelstream.csv")}), options);
  for (const auto& [name, pp] :
       Scores{{"OpenMP", 0.951370}, {"Kokkos", 0.887424}, {"CUDA", 0.993856}})
    CHECK(stream.at(name) == pp);
}

TEST_CASE("Scores are written as CSV, JSON and text", "[portability]") {
  Options options;
  options.size = 2;
  const akin::Portability result = akin::portability(read({header + rows}), options);
  CHECK_THAT(akin::portability_csv(result),
             Says("Problem Size,Performance Portability,") && Says("\nAdd,Kokkos,2,0.4,"));
  CHECK_THAT(akin::efficiency_csv(result), Says("\nAdd,Kokkos,2,amd,0.25,"));
  CHECK_THAT(akin::to_string(result), Says("Add, size 2") && Says("0.400000"));
  const auto best = nlohmann::json::parse(akin::json_report(result)).at("applications").at(0);
  CHECK(best.at("name") == "Kokkos");
  CHECK(best.at("efficiencies").at("amd") == 0.25);
}

TEST_CASE("A rank correlation is written as CSV and JSON", "[portability]") {
  const akin::RankCorrelation opposite = akin::rank_correlation(
      read({header + "P,A,,32,nv,1,1,s\nP,B,,32,nv,1,2,s\nP,C,,32,nv,1,3,s\n"
                     "Q,A,,32,nv,1,3,s\nQ,B,,32,nv,1,2,s\nQ,C,,32,nv,1,1,s\n"}));
  CHECK_THAT(akin::correlation_csv(opposite), Says("\nP,Q,3,-1"));
  CHECK(nlohmann::json::parse(akin::json_report(opposite)).at("pairs").at(0).at("spearman") == -1);
}

}  // namespace porting
