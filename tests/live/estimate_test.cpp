// The estimates for running code whose instructions are known. CTest runs each case with both
// sample sources. No assertion sets a limit on a time.
#include <sched.h>

#include <algorithm>
#include <cfenv>
#include <string>
#include <vector>

#include <akin/detail/system/stopwatch.hpp>
#include <akin/detail/system/threads.hpp>

#include "known_counts.hpp"

// Squares those of the `rdi` doubles at `rsi` that are larger than the first.
MACHINE_CODE(guarded_squares,
             "2: movsd -8(%rsi,%rdi,8),%xmm0; comisd (%rsi),%xmm0; jbe 3f; mulsd %xmm0,%xmm0; 3: "
             "dec %rdi; jnz 2b; ret");

namespace {

void check_calls_of(std::uint64_t turns) {
  akin::reset();
  loads::repeat_for(0.4, [&] {
    AKIN_SCOPE("chain");
    loads::call(chain_of_sums, turns);
  });
  const akin::Kernel kernel = akin::snapshot()["chain"];
  check_instructions(kernel, 4.0 * static_cast<double>(turns), turns > 1'000'000 ? 0.15 : 0.02);
  const auto features = akin::features(kernel);
  CHECK(features.at("estimated.flops_per_second") * kernel.seconds ==
        Approx(count_of(kernel, "estimated.instructions") / 4).epsilon(0.02));
  CHECK(features.at("estimated.retiring") + features.at("estimated.branch_bound") +
            features.at("estimated.memory_bound") + features.at("estimated.core_bound") ==
        Approx(1));
  CHECK(features.at("estimated.memory_bound") < 0.1);
  for (const auto& count : kernel.counts()) CHECK(count.first.rfind("sampler.", 0) != 0);
}

/// Meanwhile the sampler's thread runs only when this one leaves their core idle.
template <class Body>
void with_sampler_starved(Body body) {
  cpu_set_t all;
  sched_getaffinity(0, sizeof all, &all);
  const int core = sched_getcpu();
  const sched_param no_priority{};
  for (const pid_t thread : akin::detail::list_threads()) {
    pin_to(core, thread);
    if (thread != akin::detail::this_thread_id())
      sched_setscheduler(thread, SCHED_IDLE, &no_priority);
  }
  body();
  for (const pid_t thread : akin::detail::list_threads())
    sched_setaffinity(thread, sizeof all, &all);
}

}  // namespace

TEST_CASE("Calls of any length get their instructions, flops and shares", "[sampler]") {
  NEEDS_SAMPLER();
  // TSan adds up to 2,000 instructions to a call, which has to fit in the tolerance.
  for (const std::uint64_t turns : {50'000U, 1'000'000U, 100'000'000U}) check_calls_of(turns);
}

TEST_CASE("A few long calls or rows never give a sure count that is wrong", "[sampler]") {
  NEEDS_SAMPLER();
  const auto check_unless_unsure = [](const char* name, double truth) {
    const akin::Kernel kernel = akin::snapshot()[name];
    const double total = count_of(kernel, "estimated.instructions");
    CHECK((!is_sure(kernel) || total == Approx(truth).epsilon(0.3)));
  };
  // In both, one loop in 200 has half of all turns.
  std::vector<std::uint64_t> lengths(20'000, 100);
  for (std::size_t i = 199; i < lengths.size(); i += 200) lengths[i] = 20'000;
  double turns = 0;
  loads::repeat_for(0.4, [&] {
    turns += 3'990'000;
    AKIN_SCOPE("rows");
    for (const std::uint64_t length : lengths) loads::call(chain_of_sums, length);
  });
  check_unless_unsure("rows", 4 * turns);
  turns = 0;
  loads::repeat_for(0.4, [&] {
    turns += 3'990'000;
    for (std::size_t i = 0; i < 200; ++i) {
      AKIN_SCOPE("calls");
      loads::call(chain_of_sums, 100 * lengths[i]);
    }
  });
  check_unless_unsure("calls", 4 * turns);
}

TEST_CASE("A kernel's instructions leave out those of the scopes inside it", "[sampler]") {
  NEEDS_SAMPLER();
  loads::repeat_for(0.6, [] {
    AKIN_SCOPE("outer");
    loads::call(chain_of_sums, 300'000);
    for (int i = 0; i < 10; ++i) {
      AKIN_SCOPE("inner");
      loads::call(chain_of_sums, 40'000);
    }
  });
  check_instructions(akin::snapshot()["outer"], 1'200'000);
  check_instructions(akin::snapshot()["inner"], 160'000);
}

TEST_CASE("measure counts the instructions of one call of its body, inner scopes too",
          "[sampler]") {
  NEEDS_SAMPLER();
  const akin::Kernel kernel = akin::measure("body", [] {
    loads::call(chain_of_sums, 2000);
    AKIN_SCOPE("inner");
    loads::call(chain_of_sums, 3000);
  });
  check_instructions(kernel, 20'000, 0.03);
}

TEST_CASE("measure loses no samples once the sampler has slowed down", "[sampler]") {
  NEEDS_SAMPLER();
  loads::repeat_for(4.5, [] {
    AKIN_SCOPE("known");
    loads::call(chain_of_sums, 100'000);
  });
  // The first naming of hot spots reads the program's files, and would count in `cpu`.
  static_cast<void>(akin::snapshot());
  const double start = akin::detail::cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  const akin::Kernel kernel = akin::measure("body", [] { loads::call(chain_of_sums, 100'000); });
  const double cpu = akin::detail::cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start;
  const double rate = uses_ring() ? 2500 : 100;  // Linux ticks at least that often
  CHECK(count_of(kernel, "samples.work") > 0.8 * rate * cpu);
}

TEST_CASE("One short call is counted even after the sampler has slowed down", "[two-cores]") {
  NEEDS_SAMPLER();
  double turns_so_far = 0;
  const auto run_known_kernel = [&](double seconds) {
    loads::repeat_for(seconds, [&] {
      turns_so_far += 1e6;
      AKIN_SCOPE("known");
      loads::call(chain_of_sums, 1'000'000);
    });
  };
  run_known_kernel(4);
  // By now the sampler pauses for 0.15 s, and a single call needs 0.1 s to pass its checks. The
  // signal source may need longer for its samples.
  const auto turns = static_cast<std::uint64_t>(turns_so_far / 4 * (uses_ring() ? 0.1 : 0.15));
  const std::vector<std::string> names{"a", "b", "c", "d", "e", "f"};
  for (const std::string& name : names) {
    run_known_kernel(0.4);
    AKIN_SCOPE(name);
    loads::call(chain_of_sums, turns);
  }
  const akin::Profile profile = akin::snapshot();
  const auto is_counted = [&](const std::string& name) {
    return count_of(profile[name], "estimated.instructions") > 0;
  };
  // On a loaded machine, the sampler's thread may still come too late for some.
  CHECK(std::count_if(names.begin(), names.end(), is_counted) >= 4);
}

TEST_CASE("A full ring loses none of a kernel's time or instructions", "[sampler]") {
  NEEDS_SAMPLER();
  constexpr std::uint64_t turns = 2'000'000'000;
  setenv("AKIN_SAMPLER_HZ", "2000", 1);
  { AKIN_SCOPE("start"); }
  const double start = akin::detail::cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  with_sampler_starved([] {
    AKIN_SCOPE("chain");
    loads::call(chain_of_sums, turns);
  });
  const double cpu = akin::detail::cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start;
  const akin::Kernel kernel = akin::snapshot()["chain"];
  CHECK(count_of(kernel, "samples.seconds") == Approx(cpu).epsilon(0.25));
  if (count_of(kernel, "estimated.instructions") > 0) check_instructions(kernel, 4.0 * turns, 0.3);
}

TEST_CASE("A walk's arithmetic neither traps nor sets a flag in the host", "[sampler]") {
  NEEDS_SAMPLER();
  std::vector<double> values(10'000, 1e300);
  const int outcome = outcome_in_child([&] {
    feenableexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO);
    loads::repeat_for(0.2, [&] {
      AKIN_SCOPE("squares");
      loads::call(guarded_squares, values.size(), address_of(values.data()));
    });
    values.front() = 0;  // from now on, a walk would overflow
    return akin::snapshot()["squares"].calls > 0 && std::fetestexcept(FE_OVERFLOW) == 0;
  });
  CHECK(outcome == 0);
}
