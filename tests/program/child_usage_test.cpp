// How the time without samples is told from system time that Linux has counted as user time.
#include <akin/detail/sampler/program/child_usage.hpp>

#include "support/catch.hpp"

namespace child_usage {

using akin::detail::sampler::ChildUsage;

TEST_CASE("Time without samples is system time as far as yields explain it", "[times]") {
  const auto corrected = [](double sampled_seconds, double yielding_seconds) {
    ChildUsage times{1.5, 0.1};
    times.correct_for_yields(sampled_seconds, yielding_seconds);
    CHECK(times.user + times.system == Approx(1.6));
    return times;
  };
  CHECK(corrected(1.15, 0).far_exceed(1.15));
  CHECK(corrected(1.15, 0.05).user == Approx(1.15));
  CHECK(corrected(0.5, 0.003).far_exceed(0.5));
  CHECK(corrected(1.55, 0.05).user == Approx(1.5));
}

}  // namespace child_usage
