// Tests `size_stability` on runs of several problem sizes.
#include <cmath>
#include <nlohmann/json.hpp>

#include <akin/analysis/basis.hpp>
#include <akin/analysis/explain.hpp>
#include <akin/analysis/match.hpp>
#include <akin/analysis/select_runs.hpp>
#include <akin/analysis/size_stability.hpp>
#include <akin/model/features.hpp>
#include <akin/report/json.hpp>
#include <akin/report/text.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"

namespace size_test {

using namespace made_up;

akin::Run at_size(const char* size, double settles, double returns, double drifts) {
  return run_of({kernel_at("settles", settles), kernel_at("returns", returns),
                 kernel_at("drifts", drifts), kernel_at("flat", 0.5)},
                {{"size", size}});
}

akin::Profile sweep() {
  return akin::Profile{{at_size("1e6", 0.21, 0.1, 0.1), at_size("200", 0.8, 0.1, 0.9),
                        at_size("3000", 0.25, 0.6, 0.6), at_size("40000", 0.2, 0.1, 0.4)}};
}

TEST_CASE("A kernel is stable from the size after its last change", "[sizes]") {
  const akin::SizeStability result = akin::size_stability(sweep());
  REQUIRE(result.kernels.size() == 4);
  CHECK(result.kernels[0].stable_from == 3000);
  CHECK(result.kernels[0].similarities.at(200) == Approx(std::exp(-4 * 0.59 * 0.59)));
  CHECK(result.kernels[1].stable_from == 40000);
  CHECK_FALSE(result.kernels[2].stable_from.has_value());
  CHECK(result.kernels[3].stable_from == 200);
  CHECK(akin::size_stability(result.profile).warnings.empty());
}

TEST_CASE("Comparing a kernel below its stable size warns", "[sizes]") {
  const akin::Profile marked = akin::size_stability(sweep()).profile;
  const akin::Profile small = marked.where({{"size", "3000"}});
  const auto warnings = akin::match(small).warnings;
  REQUIRE(codes(warnings) == Names{"below_stable_size"});
  CHECK_THAT(warnings[0].message, Says("'returns' needs 40000, 'drifts' needs 1000000"));
  CHECK(akin::explain(small["settles"], small["flat"]).warnings.empty());
  CHECK(akin::explain(small["returns"], small["flat"]).warnings.size() == 1);
  CHECK(akin::features(small["returns"]) == akin::features(kernel_at("", 0.6)));
  CHECK(akin::match(marked.where({{"size", "1e6"}})).warnings.empty());
}

TEST_CASE("Runs that are not a sweep over sizes are refused with the cause", "[sizes]") {
  const auto refuses = [](const akin::Labels& second, const char* cause) {
    const akin::Profile runs{{at_size("1", 0, 0, 0), run_of({kernel_at("flat", 0.5)}, second)}};
    CHECK_THROWS_WITH(akin::size_stability(runs), Says(cause));
  };
  refuses({}, "no label 'size'");
  refuses({{"size", "1.0"}}, "two or more sizes");
  refuses({{"size", "large"}}, "'large' is no positive number");
  refuses({{"size", "2"}, {"variant", "omp"}}, "variant=omp");

  const akin::Profile gaps{
      {at_size("1", 0, 0, 0), run_of({kernel_at("flat", 0.5)}, {{"size", "2"}})}};
  CHECK(akin::size_stability(gaps).kernels.size() == 1);
  CHECK(akin::size_stability(gaps).skipped.size() == 3);
}

TEST_CASE("Selecting one size of a sweep judges it by the other sizes", "[sizes]") {
  const akin::Profile small = akin::select_runs(sweep(), {{"size", "3000"}});
  REQUIRE(small.runs().size() == 1);
  const akin::Basis basis = akin::basis_of(small);
  REQUIRE(codes(basis.warnings) == Names{"below_stable_size"});
  CHECK_THAT(basis.warnings[0].message, Says("'returns' needs 40000"));

  // No kernel's core-bound share depends on the size.
  CHECK(akin::basis_of(akin::select_runs(sweep(), {{"size", "3000"}}, {"topdown.core_bound"}))
            .warnings.empty());
  CHECK(akin::select_runs(small, {{"size", "3000"}}).runs().size() == 1);
  CHECK(akin::select_runs(sweep(), {}).runs().size() == 4);
  CHECK_THROWS_WITH(akin::select_runs(sweep(), {{"size", "7"}}), Says("size=7"));
}

TEST_CASE("Stable sizes are written as text and as JSON", "[sizes]") {
  const akin::SizeStability result = akin::size_stability(sweep());
  CHECK_THAT(akin::to_string(result), Says("4 kernels at each size") && Says("not yet"));
  const auto kernels = nlohmann::json::parse(akin::json_report(result)).at("kernels");
  CHECK(kernels.at(0).at("stable_from") == 3000);
  CHECK(kernels.at(2).at("stable_from").is_null());
}

}  // namespace size_test
