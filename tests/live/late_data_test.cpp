// A walk may read the data that decides a kernel's work after the kernel or its host has changed
// it. The kernel must then get the right count or none. CTest runs each case with both sample
// sources.
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "known_counts.hpp"

// Runs 5 instructions for each of the `rdi` bytes at `rsi`, and 3 more for each unit of its value.
// `change` is the instruction that follows the load of a byte.
#define ROWS(name, change)                                                \
  MACHINE_CODE(name, "xor %ecx,%ecx; 2: movzbl (%rsi,%rcx),%eax; " change \
                     "; 3: imul %edx,%edx; "                              \
                     "dec %eax; jnz 3b; inc %rcx; cmp %rcx,%rdi; jne 2b; ret")
ROWS(unchanged_rows, "nop");
ROWS(halving_rows, "shrb (%rsi,%rcx)");
ROWS(shortening_rows, "movb $60,(%rsi,%rcx)");
ROWS(shortening_earlier_rows, "movb $60,-500(%rsi,%rcx)");
// A walk takes this for a wait for another thread, and ends there.
MACHINE_CODE(brief_wait, "pause; ret");

namespace {

/// Each row has 605 instructions. The result is zero if akin gives no count.
double count_per_row_of_one_call(const char* code, std::size_t size) {
  constexpr std::size_t earlier_rows = 500;
  std::vector<std::uint8_t> lengths(earlier_rows + size, 200);
  akin::reset();
  {
    AKIN_SCOPE("rows");
    loads::call(code, size, address_of(&lengths[earlier_rows]));
  }
  return count_of(akin::snapshot()["rows"], "estimated.instructions") / static_cast<double>(size);
}

}  // namespace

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
  // Whether the few turns that a walk tries show the rewriting depends on the call's length.
  for (const std::size_t size : {2'000'000U, 3'000'000U, 6'000'000U}) {
    for (const char* code : {halving_rows, shortening_rows, shortening_earlier_rows}) {
      const double per_row = count_per_row_of_one_call(code, size);
      CAPTURE(size, per_row);
      CHECK((per_row == 0 || per_row == Approx(605).epsilon(0.25)));
    }
  }
}

TEST_CASE("One long call is counted if its data stays", "[sampler]") {
  NEEDS_SAMPLER();
  const double per_row = count_per_row_of_one_call(unchanged_rows, 8'000'000);
  CHECK(per_row > 0);
  // Under ASan only pairs count, and their rate changes with a neighbour's load.
  if (is_sure(akin::snapshot()["rows"])) CHECK(per_row == Approx(605).epsilon(0.3));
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
