// Prediction and placement.
#include <nlohmann/json.hpp>
#include <random>

#include <akin/analysis/place.hpp>
#include <akin/analysis/predict.hpp>
#include <akin/detail/features/topdown/intel.hpp>
#include <akin/detail/formats/ncu/launches.hpp>
#include <akin/detail/support/file_limits.hpp>
#include <akin/io/load_any.hpp>
#include <akin/model/subset.hpp>
#include <akin/report/json.hpp>
#include <akin/report/text.hpp>

#include "made_up.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace predicting {

using namespace made_up;
using akin::PredictionMethod;

akin::Kernel working(const std::string& name, double retiring, double seconds, double bytes = 0) {
  akin::Batch batch = batch_at(retiring, 0);
  batch.seconds = seconds;
  if (bytes > 0) batch.counts.insert({{"work.bytes", bytes}, {"work.flops", 0}});
  return kernel_of(name, {batch});
}

/// Twenty kernels in four groups, half of them with low retiring.
template <class Seconds>
akin::Profile suite_taking(Seconds seconds_of, double bytes = 0) {
  std::vector<akin::Kernel> kernels;
  kernels.reserve(20);
  for (int i = 0; i < 20; ++i)
    kernels.push_back(
        working(fmt::format("g{}_{}", i % 4, i), i < 10 ? 0.1 : 0.5, seconds_of(i), bytes));
  return profile_of(kernels);
}

TEST_CASE("A kernel without work gets its neighbours' speed-up", "[predict]") {
  const akin::Profile here = suite_taking([](int) { return 8; });
  const akin::Profile there = suite_taking([](int i) { return i < 10 ? 4 : 1; });
  const akin::Profile app = profile_of({working("slow", 0.12, 10), working("fast", 0.48, 16),
                                        working("odd", 1, 1), timed_kernel("io")});
  const akin::Prediction prediction = akin::predict(app, here, there);
  const std::vector<akin::PredictedKernel>& kernels = prediction.kernels;
  CHECK(kernels.at(0).seconds == Approx(5));
  CHECK(kernels.at(0).method == PredictionMethod::speed_up);
  CHECK(kernels.at(0).nearest.size() == 8);
  CHECK(kernels.at(1).seconds == Approx(2));
  CHECK(kernels.at(2).name == "io");
  CHECK(kernels.at(2).method == PredictionMethod::median);
  CHECK(kernels.at(2).low < 0.25);
  CHECK(kernels.at(2).high > 0.25);
  CHECK(prediction.seconds == Approx(5 + 2 + 0.25 + 0.125));
  CHECK(prediction.reference_seconds == 28);
  CHECK_THAT(prediction.warnings.back().message, Says("no benchmark is close to 'io' and 1 more"));
}

TEST_CASE("The roofline predicts where it fits, and speed-ups between like machines", "[predict]") {
  const akin::Profile here = suite_taking([](int i) { return 1 + i; }, 1e9);
  const akin::Profile app = profile_of({working("k", 0.1, 21, 6e9)});
  const auto at_100_gb_per_second =
      akin::predict(app, here, suite_taking([](int) { return 0.04; }, 4e9)).kernels.at(0);
  CHECK(at_100_gb_per_second.method == PredictionMethod::roofline);
  CHECK(at_100_gb_per_second.seconds == Approx(0.06));
  const auto at_home = akin::predict(app, here, here).kernels.at(0);
  CHECK(at_home.method == PredictionMethod::speed_up);
  CHECK(at_home.seconds == Approx(21));
}

TEST_CASE("A prediction says what it lacks", "[predict]") {
  const akin::Profile suite = suite_taking([](int) { return 1; });
  CHECK_THROWS_WITH(akin::predict(suite, suite, profile_of({working("g0_0", 0, 1)})),
                    Says("share 1 kernels"));
  CHECK_THROWS_WITH(akin::predict(profile_of({sampled_kernel("k", 0.1)}), suite, suite),
                    Says("no feature set in common"));
  CHECK_THROWS_WITH(akin::predict(profile_of({working("k", 0.1, 0)}), suite, suite),
                    Says("no times"));
  CHECK_THAT(
      akin::predict(suite, suite, suite_taking([](int i) { return i; })).warnings.at(0).message,
      Says("left out: g0_0"));
}

TEST_CASE("From Broadwell to a V100, held-out groups beat the naive answer", "[predict]") {
  SKIP_UNLESS(has_data("rajaperf"), "the public profiles");
  const akin::Profile v100 = akin::load_any(data_file("rajaperf/v100/size8388608.cali"));
  Names files;
  for (const auto& entry : std::filesystem::directory_iterator{data_file("rajaperf/broadwell-gcc")})
    files.push_back(entry.path());
  const akin::Profile broadwell = akin::load_any(files);
  const akin::Validation validation = akin::validate_prediction(broadwell, v100);
  CHECK(validation.kernels.size() == 60);
  CHECK(validation.groups == 6);
  CHECK(validation.error.median <= 1.25);
  CHECK(validation.error.geometric_mean <= 2);
  CHECK(validation.naive_error.median == Approx(1.41).margin(0.01));
  CHECK(validation.naive_error.geometric_mean == Approx(2.11).margin(0.01));
  CHECK(validation.within_interval == Approx(0.8).margin(0.1));

  // The same comes of a suite from which the group is really gone.
  Names streams;
  Names others;
  for (const akin::HeldOutKernel& kernel : validation.kernels)
    (kernel.group == "Stream" ? streams : others).push_back(kernel.name);
  const akin::Prediction apart =
      akin::predict(akin::subset(broadwell, streams), akin::subset(broadwell, others),
                    akin::subset(v100, others));
  for (const akin::HeldOutKernel& held_out : validation.kernels) {
    for (const akin::PredictedKernel& kernel : apart.kernels) {
      if (kernel.name != held_out.name) continue;
      CHECK(kernel.seconds == Approx(held_out.seconds));
      CHECK(kernel.high == Approx(held_out.high));
    }
  }
  CHECK(codes(akin::validate_prediction(v100, broadwell).warnings) == Names{"rates_only"});
}

Names devices_of(const akin::Placement& placement) {
  Names devices;
  for (const akin::PlacedStage& stage : placement.stages) devices.push_back(stage.device);
  return devices;
}

TEST_CASE("A stage moves only where that pays", "[place]") {
  std::vector<akin::Stage> stages{{"a", {{"cpu", 9}, {"gpu", 1}}},
                                  {"b", {{"cpu", 1}, {"gpu", 4}}},
                                  {"c", {{"cpu", 9}, {"gpu", 1}}}};
  const akin::Placement free = akin::place(stages);
  CHECK(devices_of(free) == Names{"gpu", "cpu", "gpu"});
  CHECK(free.best_device == "gpu");
  CHECK(free.gain == 2);
  CHECK(akin::place(stages, {1, {}}).seconds == 5);
  CHECK(devices_of(akin::place(stages, {1, {{"c", 2.5}}})) == Names{"gpu", "gpu", "gpu"});
  CHECK_THROWS_WITH(akin::place(stages, {0, {{"d", 1}}}), Says("no stage is named 'd'"));
  stages[0].seconds.erase("cpu");
  stages[1].seconds.erase("gpu");
  CHECK_FALSE(akin::place(stages).gain);
  stages[2].seconds["gpu"] = 0;
  CHECK_THROWS_WITH(akin::place(stages), Says("'c' on gpu is 0"));
}

TEST_CASE("No placement beats the one that is found", "[place]") {
  std::mt19937 random{3};
  std::uniform_real_distribution<double> time{0.1, 1};
  for (int round = 0; round < 20; ++round) {
    std::vector<akin::Stage> stages(5);
    for (akin::Stage& stage : stages)
      stage.seconds = {{"0", time(random)}, {"1", time(random)}, {"2", time(random)}};
    const double move = time(random) / 3;
    double least = 1e9;
    for (int code = 0; code < 243; ++code) {
      double total = 0;
      for (int i = 0, rest = code; i < 5; ++i, rest /= 3)
        total += stages[static_cast<std::size_t>(i)].seconds.at(std::to_string(rest % 3)) +
                 (i < 4 && rest % 3 != rest / 3 % 3 ? move : 0);
      least = std::min(least, total);
    }
    const akin::Placement placement = akin::place(stages, {move, {}});
    double total = 0;
    for (const akin::PlacedStage& stage : placement.stages)
      total += stage.seconds.at(stage.device) + stage.move_seconds;
    CHECK(placement.seconds == Approx(least));
    CHECK(total == Approx(least));
  }
}

TEST_CASE("Stages come from runs that differ in a label", "[place]") {
  akin::Kernel twice_as_often = working("k", 0, 3);
  twice_as_often.calls = 20;
  const akin::Run cpu = run_of({working("k", 0, 2)}, {{"platform", "cpu"}, {"size", "1"}});
  akin::Run gpu = run_of({twice_as_often}, {{"platform", "gpu"}, {"size", "1"}});
  CHECK(akin::stages_of(akin::Profile{{cpu, gpu}}).at(0).seconds ==
        std::map<std::string, double>{{"cpu", 2}, {"gpu", 1.5}});
  CHECK_THROWS_WITH(akin::stages_of(akin::Profile{{cpu, cpu}}), Says("only one device"));
  gpu.labels["size"] = "2";
  CHECK_THROWS_WITH(akin::stages_of(akin::Profile{{cpu, gpu}}), Says("differ in the label 'size'"));
}

TEST_CASE("Named kernels are placed in their order, with the runs' warnings", "[place]") {
  akin::Run cpu =
      run_of({working("a", 0, 1), working("b", 0, 4), working("c", 0, 9)}, {{"platform", "cpu"}});
  const akin::Run gpu =
      run_of({working("a", 0, 3), working("b", 0, 1), working("c", 0, 1)}, {{"platform", "gpu"}});
  cpu.warnings = {{"partial_run", "it ended early"}};
  const akin::Profile profile{{cpu, gpu}};
  CHECK(devices_of(akin::place_kernels(profile)) == Names{"cpu", "gpu", "gpu"});

  const akin::Placement two = akin::place_kernels(profile, {"b", "a"}, {0.5, {}});
  CHECK(devices_of(two) == Names{"gpu", "cpu"});
  CHECK(two.seconds == 2.5);
  CHECK(codes(two.warnings) == Names{"partial_run"});
  CHECK_THAT(akin::to_string(two), Says("against 4 s on gpu alone") && Says("it ended early"));
  const auto json = nlohmann::json::parse(akin::json_report(two));
  CHECK(json.at("stages").at(1).at("move_seconds") == 0.5);
  CHECK(json.at("warnings").at(0).at("code") == "partial_run");

  CHECK_THROWS_WITH(akin::place_kernels(profile, {"a", "a"}), Says("only once"));
  CHECK_THROWS_WITH(akin::place_kernels(profile, {"d"}), Says("'d'"));
}

TEST_CASE("A prediction holds its validation if that is asked for", "[predict]") {
  const akin::Profile here = suite_taking([](int) { return 8; });
  const akin::Profile there = suite_taking([](int) { return 2; });
  CHECK_FALSE(akin::predict(here, here, there).validation);

  akin::PredictOptions options;
  options.validate = true;
  const akin::Prediction prediction = akin::predict(here, here, there, options);
  CHECK_THAT(akin::to_string(prediction),
             Says("160 s here, 40 s on the target") && Says("20 kernels in 4 groups"));
  const auto validation = nlohmann::json::parse(akin::json_report(prediction)).at("validation");
  CHECK(validation.at("groups") == 4);
  CHECK(validation.at("error").at("median").get<double>() == Approx(1));
  CHECK(nlohmann::json::parse(akin::json_report(akin::validate_prediction(here, there)))
            .at("validation") == validation);
}

}  // namespace predicting
