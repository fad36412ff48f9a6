// The sampler's arithmetic, on simulated sums.
#include <initializer_list>

#include <akin/detail/features/estimates/estimates.hpp>
#include <akin/detail/sampler/estimates/call_request.hpp>
#include <akin/detail/sampler/estimates/kernel_history.hpp>
#include <akin/detail/sampler/features/scores.hpp>
#include <akin/detail/sampler/sources/pace.hpp>

#include "support/catch.hpp"

namespace {

using namespace akin::detail::sampler;

akin::Counts shares_at(double cycles_per_instruction, const Stalls& expected) {
  akin::Counts counts{{akin::detail::work_samples, 1}};
  for (const Score& score : scores_of(expected)) counts[std::string{score.feature}] = score.value;
  add_shares(counts, cycles_per_instruction);
  return counts;
}

Readings equal_calls(std::initializer_list<double> milliseconds) {
  Readings counted;
  for (const double time : milliseconds) counted += Readings::of({5e7}, 1e-3 * time, 1, 0);
  counted.sums[Readings::threads] = counted.sums[Readings::weight];
  return counted;
}

/// Half of its calls take each of these times.
akin::Kernel with_calls_of(double shorter, double longer) {
  akin::Kernel kernel;
  kernel.calls = 1000;
  kernel.seconds = 500 * (shorter + longer);
  kernel.call_times = {
      shorter,
      longer,
      {{akin::detail::time_bucket(shorter), 500}, {akin::detail::time_bucket(longer), 500}}};
  return kernel;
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

TEST_CASE("The expected cycles steady a noisy speed, but can't hide a real stall", "[shares]") {
  Stalls copy;
  copy.issue = copy.floor = 0.25;
  copy.streams = 0.5;
  CHECK(denoised_cycles(1.2, copy) / denoised_cycles(0.6, copy) == Approx(std::sqrt(2)));
  CHECK(denoised_cycles(30, copy) == Approx(20));
  CHECK(denoised_cycles(0.25, copy) == Approx(0.325));

  Stalls chain = copy;
  chain.floor = 1;
  CHECK(denoised_cycles(1, chain) == Approx(1));
}

TEST_CASE("Expected mispredictions add cycles only where the core was checked", "[shares]") {
  akin::Counts branchy{
      {expected_ipc, 1}, {issue_share, 0.25}, {floor_share, 0.25}, {branch_share, 1}};
  CHECK(corrected_cycles(0.4, branchy) == Approx(0.4));
  branchy[checks_of_core] = 10;
  CHECK(corrected_cycles(0.4, branchy) == Approx(0.52));
}

TEST_CASE("Without a count, a part of the expected mispredictions is assumed", "[shares]") {
  Stalls branchy;
  branchy.issue = branchy.floor = 0.25 - Stalls::other;
  CHECK(cycles_without_count(branchy) == Approx(0.25));
  branchy.branches = 0.75;
  CHECK(cycles_without_count(branchy) == Approx(0.5));
}

TEST_CASE("Bursts that step far back show that calls outlast them", "[shares]") {
  const auto bias_after_steps_back = [](double instructions) {
    RewriteFindings findings;
    KernelHistory history{findings};
    for (const double work : {0.7e6, 1.3e6})
      history.bursts.readings += Readings::of({work}, 1e-4, 1, 0);
    history.bursts.count = 3;
    history.note_backward_burst(instructions);
    return history.bias_of_bursts();
  };
  CHECK(bias_after_steps_back(1e6) - bias_after_steps_back(3e6) == Approx(0.3));
}

TEST_CASE("Of calls that differ, the long one is walked, and stands for their mean", "[shares]") {
  akin::detail::Random random;
  CallRequest request;
  int long_ones = 0;
  for (int round = 0; round < 1000; ++round) {
    // Seven calls take 10 ticks each, and one takes 730.
    akin::detail::CallWatch* watch =
        request.open(CallRequest::Pick::by_time_of_several, 1e-3, {}, random);
    for (int call = 0; watch != nullptr; ++call, watch = watch->next) {
      REQUIRE(!request.choose(random));
      watch->ticks = call == round % 8 ? 730 : 10;
    }
    const CallRequest::Choice choice = request.choose(random).value();
    REQUIRE(choice.scale * static_cast<double>(choice.start->ticks.load()) == Approx(100));
    if (choice.start->ticks == 730) ++long_ones;
  }
  CHECK(long_ones == Approx(912).margin(30));
}

TEST_CASE("Large calls that agree by chance don't speak for the small ones", "[shares]") {
  const Readings counted = equal_calls({6, 7, 8, 9, 25});
  const akin::Kernel multigrid = with_calls_of(1e-4, 8e-3);
  CHECK(by_calls(multigrid, {{work_seconds, multigrid.seconds}}, counted).instructions.error >
        0.25);
}

TEST_CASE("Equal calls that were counted before a neighbour came give no sure rate", "[shares]") {
  const Readings counted = equal_calls({3, 3, 3, 3, 3, 3});
  const akin::Kernel triad = with_calls_of(3e-3, 6.5e-3);
  const akin::Counts counts{{work_seconds, triad.seconds},
                            {akin::detail::sampled_seconds, triad.seconds},
                            {akin::detail::work_samples, 6}};
  const double error = by_rate_of_calls(triad, counts, counted).instructions.error;
  CHECK(error > 0.1);
  CHECK(error > by_calls(triad, counts, counted).instructions.error);
}

TEST_CASE("Calls and pairs that contradict each other give no count", "[shares]") {
  const akin::Kernel kernel = with_calls_of(3e-3, 3e-3);
  const auto estimate_with_pairs_of = [&](double instructions) {
    akin::Counts counts{{work_seconds, kernel.seconds},
                        {akin::detail::sampled_seconds, kernel.seconds},
                        {akin::detail::work_samples, 8},
                        {paired_samples, 8}};
    const Readings calls = equal_calls({3, 3, 3, 3, 3, 3, 3, 3});
    Readings gaps;
    for (int pair = 0; pair < 8; ++pair) gaps += Readings::of({instructions}, 3e-3, 1, 0);
    for (std::size_t i = 0; i < Readings::sum_count; ++i) {
      counts[reading_name(call_readings, i)] = calls.sums[i];
      counts[reading_name(pair_readings, i)] = gaps.sums[i];
    }
    return estimate_total(kernel, counts, /*cycles=*/1e10);
  };
  CHECK(estimate_with_pairs_of(4.8e7).value().instructions.value == Approx(5e10));
  CHECK_FALSE(estimate_with_pairs_of(2.5e7));
}

TEST_CASE("Only short calls spare pairs their own check", "[shares]") {
  RewriteFindings findings;
  KernelHistory history{findings};
  CHECK_FALSE(history.are_calls_short_and_checked());
  history.calls.readings = equal_calls({3, 3, 3});
  CHECK(history.are_calls_short_and_checked());
  history.calls.readings = equal_calls({60, 60, 60});
  CHECK_FALSE(history.are_calls_short_and_checked());
}

TEST_CASE("A count that rests on early pairs gets later ones beyond its allowance", "[shares]") {
  RewriteFindings findings;
  KernelHistory history{findings};
  history.samples = 500;
  history.weight = 500;
  history.seconds = 1.5;
  history.pairs.readings = equal_calls({3, 3, 3});
  history.pairs.count = 3;
  history.pairs.spent = 1;
  history.seconds_at_last_pair = 1.2;
  CHECK(history.steps_for_pair(Budget{}) == 0);
  history.seconds_at_last_pair = 0.2;
  CHECK(history.steps_for_pair(Budget{}) > 0);

  history.calls.readings = equal_calls({3, 3, 3});  // which give a better count
  CHECK(history.steps_for_pair(Budget{}) == 0);
}

TEST_CASE("Calls differ in size only if the long ones took CPU time", "[shares]") {
  constexpr double shortest = 1e-4;
  RewriteFindings findings;
  KernelHistory history{findings};
  history.cpu_seconds_per_call = 1.1 * shortest;
  history.note_times(30, shortest);
  CHECK_FALSE(history.calls_differ);

  history.cpu_seconds_per_call = 10 * shortest;
  history.note_times(30, shortest);
  CHECK(history.calls_differ);

  // The first few samples may have stood for too much time.
  history.cpu_seconds_per_call = 1.1 * shortest;
  for (int group = 0; group < 3; ++group) history.note_times(30, shortest);
  CHECK_FALSE(history.calls_differ);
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
  int restarts = 0;
  for (; throttle.wants_new_kernels(); ++restarts) {
    throttle.note_new_kernel();
    REQUIRE(throttle.factors(1).period == 1);
    REQUIRE(period_after_new_kernel(120) == 6);
  }
  CHECK(restarts < 250);
  CHECK(restarts > 100);
}
