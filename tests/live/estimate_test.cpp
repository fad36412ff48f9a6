// The estimates for running code whose instructions are known. CTest runs each case with both
// sample sources. No assertion sets a limit on a time.
#include <sched.h>

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include <akin/collect/stopwatch.hpp>
#include <akin/collect/threads.hpp>

#include "live.hpp"
#include "machine_code.hpp"

// 4 instructions and one flop for each of `rdi` turns.
MACHINE_CODE(chain_of_sums, "pxor %xmm0,%xmm0; 2: addsd %xmm0,%xmm0; nop; dec %rdi; jnz 2b; ret");
// Squares those of the `rdi` doubles at `rsi` that are larger than the first.
MACHINE_CODE(guarded_squares,
             "2: movsd -8(%rsi,%rdi,8),%xmm0; comisd (%rsi),%xmm0; jbe 3f; mulsd %xmm0,%xmm0; 3: "
             "dec %rdi; jnz 2b; ret");
// Runs 5 instructions for each of the `rdi` bytes at `rsi`, and 3 more for each unit of its value.
// It halves the bytes as it goes.
MACHINE_CODE(halving_rows,
             "xor %ecx,%ecx; 2: movzbl (%rsi,%rcx),%eax; shrb (%rsi,%rcx); 3: imul %edx,%edx; "
             "dec %eax; jnz 3b; inc %rcx; cmp %rcx,%rdi; jne 2b; ret");
// A walk takes this for a wait for another thread, and ends there.
MACHINE_CODE(brief_wait, "pause; ret");

namespace {

void check_instructions(const akin::Kernel& kernel, double per_call, double tolerance = 0.01) {
  CHECK(count_of(kernel, "estimated.instructions") ==
        Approx(per_call * kernel.calls).epsilon(tolerance));
}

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
    const bool is_sure = count_of(kernel, "estimated.instructions_error") < 0.1 * total;
    CHECK((!is_sure || total == Approx(truth).epsilon(0.3)));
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

TEST_CASE("A last call whose data is gone doesn't cost the others their count", "[sampler]") {
  NEEDS_SAMPLER();
  const auto turns = std::make_unique<volatile std::uint64_t>();
  // Only about half of all runs end with a call that has yet to be walked.
  for (int run = 0; run < 4; ++run) {
    akin::reset();
    *turns = 1'000'000;
    loads::repeat_for(0.4, [&] {
      AKIN_SCOPE("chain");
      loads::call(chain_of_sums, *turns);
    });
    *turns = 1'000'000'000'000;
    check_instructions(akin::snapshot()["chain"], 4e6);
  }
}

TEST_CASE("A call is counted on the data that it found, and not on what came later", "[sampler]") {
  NEEDS_SAMPLER();
  std::vector<std::uint8_t> lengths(5000);
  for (const int later_length : {20, 160}) {
    akin::reset();
    // On a loaded machine, the walks may need more time.
    for (int round = 0; round < 5; ++round) {
      loads::repeat_for(1.5, [&] {
        std::memset(lengths.data(), 80, lengths.size());
        {
          AKIN_SCOPE("rows");
          loads::call(halving_rows, lengths.size(), address_of(lengths.data()));
        }
        std::memset(lengths.data(), later_length, lengths.size());
        loads::call(chain_of_sums, 2'000'000);
      });
      if (count_of(akin::snapshot()["rows"], "estimated.instructions") > 0) break;
    }
    check_instructions(akin::snapshot()["rows"], 245.0 * 5000, 0.1);
  }
}

TEST_CASE("Calls that each use up another tile get no wrong count", "[sampler]") {
  NEEDS_SAMPLER();
  constexpr std::size_t tile = 5000;
  std::vector<std::uint8_t> lengths(10 * tile);
  // A late walk finds every other tile used up, or with a late fill nearly all.
  for (const bool fills_late : {false, true}) {
    akin::reset();
    loads::repeat_for(1.5, [&] {
      if (!fills_late) std::memset(lengths.data(), 80, lengths.size());
      for (std::size_t first = 0; first < lengths.size(); first += tile) {
        if (fills_late) std::memset(&lengths[first], 80, tile);
        AKIN_SCOPE("tile");
        loads::call(halving_rows, tile, address_of(&lengths[first]));
      }
    });
    const akin::Kernel kernel = akin::snapshot()["tile"];
    if (count_of(kernel, "estimated.instructions") > 0)
      check_instructions(kernel, 245.0 * tile, 0.15);
  }
}

TEST_CASE("One long call that rewrites its own data gets no wrong count", "[sampler]") {
  NEEDS_SAMPLER();
  std::vector<std::uint8_t> lengths(8'000'000, 200);
  {
    AKIN_SCOPE("rows");
    loads::call(halving_rows, lengths.size(), address_of(lengths.data()));
  }
  const double total = count_of(akin::snapshot()["rows"], "estimated.instructions");
  CHECK((total == 0 || total == Approx(605.0 * 8'000'000).epsilon(0.25)));
}

TEST_CASE("Calls that can't be walked get no wrong count from pairs", "[sampler]") {
  NEEDS_SAMPLER();
  // The first makes one long call, and the second many.
  for (const std::size_t size : {8'000'000U, 200'000U}) {
    akin::reset();
    std::vector<std::uint8_t> lengths(size);
    loads::repeat_for(size > 1'000'000 ? 0.001 : 1, [&] {
      std::memset(lengths.data(), 200, lengths.size());
      AKIN_SCOPE("rows");
      loads::call(brief_wait, 0);
      loads::call(halving_rows, lengths.size(), address_of(lengths.data()));
    });
    const akin::Kernel kernel = akin::snapshot()["rows"];
    const double per_row =
        count_of(kernel, "estimated.instructions") / kernel.calls / static_cast<double>(size);
    CHECK((per_row == 0 || per_row == Approx(605).epsilon(0.25)));
  }
}

TEST_CASE("Calls that can't be walked are counted by pairs if their data stays", "[sampler]") {
  NEEDS_SAMPLER();
  loads::repeat_for(1, [] {
    AKIN_SCOPE("chain");
    loads::call(brief_wait, 0);
    loads::call(chain_of_sums, 500'000'000);
  });
  check_instructions(akin::snapshot()["chain"], 2e9, 0.3);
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
  const double start = akin::detail::cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  const akin::Kernel kernel = akin::measure("body", [] { loads::call(chain_of_sums, 100'000); });
  const double cpu = akin::detail::cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start;
  const double rate = uses_ring() ? 2500 : 100;  // Linux ticks at least that often
  CHECK(count_of(kernel, "samples.work") > 0.8 * rate * cpu);
}

TEST_CASE("One short call is counted even after the sampler has slowed down", "[sampler]") {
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
  // By now the sampler pauses for 0.15 s. The signal source may need that long for its samples.
  const auto turns = static_cast<std::uint64_t>(turns_so_far / 4 * (uses_ring() ? 0.07 : 0.15));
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
