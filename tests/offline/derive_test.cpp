// Tests how events become features, and which sets an analysis then picks.
#include <akin/analysis/match.hpp>
#include <akin/analysis/similarity.hpp>
#include <akin/detail/features/derive.hpp>
#include <akin/model/features.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"

namespace deriving {

using namespace made_up;

/// Uses the events of Gracemont, whose formulas are the simplest: five slots a cycle.
akin::Batch atom_batch(double cycles, double retiring, double frontend, double backend) {
  return events_batch({{"pmu.CPU_CLK_UNHALTED.CORE_P", cycles},
                       {"pmu.TOPDOWN_RETIRING.ALL", 5 * cycles * retiring},
                       {"pmu.TOPDOWN_FE_BOUND.ALL", 5 * cycles * frontend},
                       {"pmu.TOPDOWN_BE_BOUND.ALL", 5 * cycles * backend}},
                      cycles);
}

akin::Kernel derived(std::vector<akin::Batch> batches, akin::Labels metadata = {}) {
  akin::Kernel kernel = kernel_of("k", std::move(batches));
  akin::Origin origin;
  origin.metadata = std::move(metadata);
  akin::detail::derive_features(kernel, origin);
  return kernel;
}

akin::Kernel on_atom(std::vector<akin::Batch> batches) {
  return derived(std::move(batches), {{"topdown.cores", "Gracemont"}});
}

TEST_CASE("Slots are added up and divided once, and batches keep their spread", "[derive]") {
  const akin::Kernel kernel =
      on_atom({atom_batch(900, 0.1, 0.1, 0.7), atom_batch(100, 0.6, 0.1, 0.2)});
  const auto features = akin::features(kernel);
  CHECK(features.at("topdown.retiring") == Approx(0.15));
  CHECK(features.at("topdown.bad_speculation") == Approx(0.1));
  CHECK(features.at("topdown.backend_bound") == Approx(0.65));
  CHECK(kernel.batches.at(1).counts.at("topdown.retiring") == Approx(0.6 * 500));
}

TEST_CASE("Small errors are clamped, and large ones cost the kernel its shares", "[derive]") {
  CHECK(akin::features(on_atom({atom_batch(100, 0.3, 0.3, 0.42)})).at("topdown.bad_speculation") ==
        0);
  for (const akin::Batch& batch : {atom_batch(100, 0.3, 3.08, 0.2), atom_batch(100, 0, 0, 0)}) {
    akin::Run run = run_of({kernel_of("k", {batch})});
    run.origin.metadata["topdown.cores"] = "Gracemont";
    akin::detail::derive_features(run);
    CHECK(akin::features(run.kernels.front()).empty());
    CHECK(codes(run.warnings) == Names{"impossible_counts"});
  }
}

akin::Batch generic_batch(double instructions, double cache_misses) {
  return events_batch({{"pmu.cycles", 1000},
                       {"pmu.instructions", instructions},
                       {"pmu.cache-misses", cache_misses},
                       {"pmu.branch-misses", 2}});
}

TEST_CASE("perf's generic events and PAPI's presets give the same rates", "[derive]") {
  const akin::Kernel generic = derived({generic_batch(2000, 10)});
  const akin::Kernel presets = derived({events_batch({{"papi.PAPI_TOT_CYC", 500},
                                                      {"papi.PAPI_TOT_INS", 1000},
                                                      {"papi.PAPI_L3_TCM", 5},
                                                      {"papi.PAPI_BR_MSP", 1},
                                                      {"papi.PAPI_DP_OPS", 600},
                                                      {"papi.PAPI_SP_OPS", 40}})});
  CHECK(akin::features(generic).at("counters.ipc") == 2);
  CHECK(akin::features(generic).at("counters.cache_misses") == Approx(0.005));
  CHECK(akin::features(generic).count("counters.flops") == 0);
  CHECK(akin::features(presets).at("counters.flops") == Approx(0.64));
  CHECK(akin::features(presets).at("roofline.intensity") == Approx(2));
  CHECK(akin::similarity(generic, presets) == Approx(1));
  CHECK(akin::similarity(derived({generic_batch(3000, 0)}), derived({generic_batch(500, 20)})) <
        0.3);
}

TEST_CASE("Only misses of the last level count, each as a line of the machine's size", "[derive]") {
  const auto intensity = [](const char* event, const char* machine, akin::Labels metadata) {
    akin::Kernel kernel = kernel_of("k", {events_batch({{"papi.PAPI_DP_OPS", 2560}, {event, 10}})});
    akin::detail::derive_features(kernel, {machine, "", {}, {}, std::move(metadata)});
    return akin::features(kernel)["roofline.intensity"];
  };
  const akin::Labels a64fx{{"cache.levels", "2"}, {"cache.line_bytes", "256"}};
  const akin::Labels three_levels{{"cache.levels", "3"}, {"cache.line_bytes", "64"}};
  CHECK(intensity("papi.PAPI_L2_DCM", "", a64fx) == Approx(1));
  CHECK(intensity("papi.PAPI_L2_DCM", "", three_levels) == 0);
  CHECK(intensity("perf.cache-misses", "Intel(R) Xeon(R)", three_levels) == Approx(4));
  CHECK(intensity("perf.cache-misses", "AMD EPYC 7763", three_levels) == 0);
  CHECK(intensity("pmu.ls_refills_from_sys.dram", "AMD EPYC 7742", three_levels) == 0);
}

akin::Kernel with_counts_of(akin::Kernel kernel, const akin::Kernel& other) {
  akin::detail::add_counts(kernel.batches.front().counts, other.counts());
  return kernel;
}

TEST_CASE("Top-down is used alone, counters with samples, and roofline only by name", "[derive]") {
  const akin::Kernel counted = derived({generic_batch(2000, 10)});
  const akin::Kernel sampled = sampled_kernel("k", 0.5);
  const akin::Kernel declared = kernel_of("k", {{1, 1, {{"work.flops", 2}, {"work.bytes", 24}}}});
  const akin::Kernel both = with_counts_of(with_counts_of(sampled, counted), declared);
  const akin::Kernel all = with_counts_of(both, kernel_at("k", 0.5));
  const auto sets = [](const akin::Kernel& a, const akin::Kernel& b) {
    return akin::match(profile_of({a}), profile_of({b})).sets;
  };
  CHECK(sets(all, all) == Names{"topdown"});
  CHECK(sets(all, both) == Names{"sampled", "counters"});
  CHECK(sets(all, sampled) == Names{"sampled"});
  CHECK(sets(all, counted) == Names{"counters"});
  CHECK_THROWS_WITH(sets(all, declared), Says("'k' has roofline (used only if named)"));
  CHECK(akin::similarity(all, declared, {"roofline"}) == 1);
}

TEST_CASE("Roofline shares need a calibration, and intensity doesn't", "[derive]") {
  const akin::Batch batch{1, 2, {{"work.flops", 2e9}, {"work.bytes", 24e9}}};
  CHECK(akin::features(derived({batch})).size() == 1);
  const auto shares_with = [&](double busiest_thread_seconds, const char* team_size) {
    akin::Origin origin;
    origin.metadata = {{"roofline.bytes_per_second", "30000000000"},
                       {"roofline.flops_per_second", "50000000000"},
                       {"roofline.threads", team_size}};
    akin::Kernel kernel = kernel_of("k", {batch});
    akin::detail::add_team_seconds(kernel, busiest_thread_seconds, origin);
    akin::detail::derive_features(kernel, origin);
    return akin::features(kernel);
  };
  CHECK(shares_with(2, "2").at("roofline.intensity") == Approx(1.0 / 12));
  CHECK(shares_with(2, "2").at("roofline.bandwidth_share") == Approx(0.4));
  CHECK(shares_with(2, "2").at("roofline.peak_share") == Approx(0.02));
  // Two threads ran the kernel in parallel.
  CHECK(shares_with(1, "2").at("roofline.bandwidth_share") == Approx(0.8));
  CHECK(shares_with(1, "1").at("roofline.bandwidth_share") == Approx(0.4));
}

}  // namespace deriving
