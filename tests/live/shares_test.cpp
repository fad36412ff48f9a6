// The sampler's arithmetic, on made-up sums.
#include <akin/backends/sampler/estimates.hpp>
#include <akin/backends/sampler/pace.hpp>

#include "support/catch.hpp"

namespace {

using namespace akin::detail::sampler;

akin::Counts shares_at(double cycles_per_instruction, const Stalls& expected) {
  akin::Counts counts{{akin::detail::work_samples, 1}};
  for (const Score& score : scores_of(expected)) counts[std::string{score.feature}] = score.value;
  add_shares(counts, cycles_per_instruction);
  return counts;
}

}  // namespace

TEST_CASE("A chain is blamed only if it explains the cycles", "[shares]") {
  Stalls sum_of_a_stream;
  sum_of_a_stream.issue = 0.25;
  sum_of_a_stream.floor = 1;
  sum_of_a_stream.streams = 0.6;
  CHECK(shares_at(1, sum_of_a_stream).at("estimated.core_bound") == Approx(0.75).margin(0.01));
  CHECK(shares_at(2, sum_of_a_stream).at("estimated.core_bound") < 0.15);
  CHECK(shares_at(2, sum_of_a_stream).at("estimated.memory_bound") > 0.7);

  Stalls in_cache = sum_of_a_stream;
  in_cache.streams = 0;
  CHECK(shares_at(2, in_cache).at("estimated.memory_bound") == 0);
}

TEST_CASE("A long run is sampled less often, until a new kernel comes", "[shares]") {
  Throttle throttle;
  const auto period_after_new_kernel = [&](std::uint64_t samples) {
    for (std::uint64_t i = 1; i <= samples; ++i) throttle.note_sample(i, 0.003);
    return throttle.factors(1).period;
  };
  CHECK(period_after_new_kernel(300) == 1);
  CHECK(period_after_new_kernel(10'000) == 6);
  CHECK(period_after_new_kernel(10) == 1);
  CHECK(period_after_new_kernel(300) == 6);
}
