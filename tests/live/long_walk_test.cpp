// Counting the instructions of known machine code, which is read and never run.
#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include <akin/detail/sampler/estimates/work_counter.hpp>

#include "generated_code.hpp"
#include "machine_code.hpp"
#include "support/catch.hpp"

// rsi points to an array, rdi holds a number, and r15 is the end of the scope.
#define KERNEL(name, instructions) MACHINE_CODE(name, instructions ";call *%r15")

KERNEL(stream,
       "xor %ecx,%ecx; 2: vmovupd (%rsi,%rcx,8),%ymm0; vfmadd231pd %ymm0,%ymm1,%ymm2; add $4,%rcx; "
       "cmp %rdi,%rcx; jb 2b");
// Three loops of `rdi` iterations, whose outer counter is on the stack.
KERNEL(nest,
       "movq $0,8(%rsp); 2: mov %edi,%edx; 3: xor %ecx,%ecx; 4: inc %ecx; cmp %ecx,%edi; jg 4b;"
       "dec %edx; jnz 3b; incq 8(%rsp); cmp 8(%rsp),%rdi; jne 2b");
// It begins in the middle of an iteration, as a sample may, after the store to its counter.
KERNEL(from_mid_iteration, "add $8,%rsi; cmp 8(%rsp),%rdi; je 3f; incq 8(%rsp); jmp 1b; 3: nop");
KERNEL(triangle,
       "xor %edx,%edx; 2: inc %rdx; mov %rdx,%rcx; 3: dec %rcx; jnz 3b; cmp %rdx,%rdi; jne 2b");
// Compressed rows, whose start is carried over from the row before.
KERNEL(rows,
       "xor %edx,%edx; xor %ecx,%ecx; 2: mov (%rsi,%rdx,8),%rax; 3: inc %rcx; cmp %rax,%rcx; jb "
       "3b; inc %rdx; cmp %rdx,%rdi; jne 2b");
KERNEL(count_positive,
       "pxor %xmm1,%xmm1; xor %ecx,%ecx; 2: comisd (%rsi,%rcx,8),%xmm1; jae 3f; inc %rax; nop; "
       "nop; nop; 3: inc %rcx; cmp %rcx,%rdi; jne 2b");
KERNEL(search,
       "xor %ecx,%ecx; 2: cmpq $0,(%rsi,%rcx,8); jne 3f; inc %rcx; cmp %rcx,%rdi; jne 2b; 3: nop");
#define SUM_AND_TEST                                                                             \
  "pxor %xmm0,%xmm0; xor %ecx,%ecx; 3: addsd (%rsi,%rcx,8),%xmm0; inc %rcx; cmp %rcx,%rdi; jne " \
  "3b; pxor %xmm1,%xmm1; comisd %xmm1,%xmm0;"
KERNEL(until_converged, "2:" SUM_AND_TEST "ja 2b");
// These sum the array, and call the function in `follow_up` if the sum is not above zero. The first
// repeats until then, and the second at most 1,000 times.
extern "C" {
const void* follow_up;
}
KERNEL(solver, "2:" SUM_AND_TEST "jbe 4f; jmp 2b; 4: call *follow_up(%rip)");
KERNEL(bounded_solver, "mov $1000,%edx; 2:" SUM_AND_TEST
                       "jbe 4f; dec %edx; jnz 2b; jmp 5f; 4: call *follow_up(%rip); 5: nop");
KERNEL(reporting_search,
       "xor %ecx,%ecx; 2: cmpq $0,(%rsi,%rcx,8); jne 3f; inc %rcx; cmp %rcx,%rdi; jne 2b; jmp 4f;"
       "3: call *follow_up(%rip); 4: nop");
MACHINE_CODE(unbound_function, "push $7; jmp 1b");
KERNEL(of_unknown_length, "rdtsc; 2: mov %rdi,%rcx; 3: dec %rcx; jnz 3b; dec %eax; jnz 2b");
// Each element says how often an inner loop iterates, and is then set to one.
KERNEL(
    used_up,
    "mov (%rsi,%rcx,8),%rax; movq $1,(%rsi,%rcx,8); 2: dec %rax; jnz 2b; inc %rcx; cmp %rcx,%rdi;"
    "jne 1b");
// Iterates 300 times, and as many more as the function at r14 returns.
KERNEL(by_result, "call *%r14; lea 300(%rax),%ecx; 2: dec %ecx; jnz 2b");
// The start of a call has only the registers that a function keeps.
MACHINE_CODE(from_kept_registers, "mov %rbx,%rdi; mov %r12,%rsi; jmp *%r13");
KERNEL(calling, "call *follow_up(%rip)");
KERNEL(caller, "nop");
MACHINE_CODE(callee, "ret");
// For samples: rdx counts the rows, and rcx the columns.
KERNEL(grid, "inc %rcx; cmp %rcx,%rdi; jne 1b; xor %ecx,%ecx; inc %rdx; cmp $1000000,%rdx; jne 1b");

namespace {

using namespace akin::detail::sampler;
using akin::detail::this_thread_id;

struct Walks {
  Sample sample_at(const char* code, std::uint64_t number) {
    Sample sample{};
    sample.ip = address_of(code);
    sample.rdi = number;
    sample.rsi = address_of(array.data());
    sample.rsp = address_of(&stack[64]);
    sample.r8_to_r15.back() =
        reinterpret_cast<akin::detail::Address>(akin::detail::current_hooks()->end);
    return sample;
  }

  /// The mean of some walks, or zero if one of them loses its way.
  WorkDone work_of(const char* code, std::uint64_t number, int walks = 1) {
    WorkDone sum;
    for (int i = 0; i < walks; ++i) {
      const Sample sample = sample_at(code, number);
      cache.start_at(this_thread_id(), sample.ip);
      walk.start(this_thread_id(), snapshot_of(sample), {});
      if (walk.run(50'000) != LongWalk::Status::at_end) return {};
      sum = sum + walk.work();
    }
    return sum * (1.0 / walks);
  }

  WalkResult between(std::uint64_t row, std::uint64_t column, std::uint64_t later_row,
                     std::uint64_t later_column) {
    Sample first = sample_at(grid, 1000);
    Sample second = first;
    first.rdx = row;
    first.rcx = column;
    second.rdx = later_row;
    second.rcx = later_column;
    return WorkCounter{cache}.count_between(this_thread_id(), first, second, 10'000);
  }

  std::vector<std::uint64_t> array = std::vector<std::uint64_t>(100'000);
  std::vector<std::uint64_t> stack = std::vector<std::uint64_t>(256);
  std::mt19937_64 random{1};
  CodeCache cache;
  LongWalk walk{cache, 0};
};

}  // namespace

TEST_CASE_METHOD(Walks, "A stream of any length is counted exactly", "[walk]") {
  const std::uint64_t iterations = GENERATE(1U, 2U, 3U, 4U, 5U, 1000U, 1'000'000'000U);
  const WorkDone work = work_of(stream, 4 * iterations);
  CHECK(work.instructions == static_cast<double>(5 * iterations + 2));
  CHECK(work.flops == static_cast<double>(8 * iterations));
  CHECK(work.bytes == static_cast<double>(32 * iterations));
}

TEST_CASE_METHOD(Walks, "So is a nest, with a counter in memory", "[walk]") {
  const std::uint64_t n = GENERATE(1U, 3U, 7U, 8U, 20U, 3000U);
  CHECK(work_of(nest, n).instructions == static_cast<double>(2 + n * (4 + n * (3 + n * 3))));
}

TEST_CASE_METHOD(Walks, "So is a loop that the walk enters in the middle of an iteration",
                 "[walk]") {
  // The second walk must not take the first one's stores for those of the iteration that it missed.
  CHECK(work_of(from_mid_iteration, 1'000'000, 2).instructions == 5'000'005);
}

TEST_CASE_METHOD(Walks, "Iterations of unequal length are surveyed", "[walk]") {
  CHECK(work_of(triangle, 10'000, 20).instructions == Approx(1e8).epsilon(0.05));

  std::uint64_t entries = 0;
  for (std::uint64_t& end : array) end = entries += 1 + random() % 40;
  CHECK(work_of(rows, array.size(), 20).instructions ==
        Approx(3 * entries + 4 * array.size()).epsilon(0.05));
  CHECK(work_of(rows, array.size()).spread > 0);
  CHECK(work_of(nest, 3000).spread == 0);
}

TEST_CASE_METHOD(Walks, "A branch on floating-point data goes as the data says", "[walk]") {
  constexpr std::uint64_t one = 0x3ff0'0000'0000'0000;
  SECTION("at random") {
    for (std::uint64_t& value : array) value = random() % 4 == 0 ? one : 0;
  }
  SECTION("sorted") { std::fill(array.begin() + 75'000, array.end(), one); }
  const WorkDone work = work_of(count_positive, array.size(), 20);
  CHECK(work.instructions == Approx(6e5).epsilon(0.03));
  CHECK(work.guesses == 0);
}

TEST_CASE_METHOD(Walks, "A search isn't taken to run to its bound", "[walk]") {
  array[1000] = 1;
  CHECK(work_of(search, array.size()).instructions == 5 * 1000 + 5);
}

TEST_CASE_METHOD(Walks, "A loop that ends on a sum or on an unknown value gets no count",
                 "[walk]") {
  array[50'000] = 0x3ff0'0000'0000'0000;
  CHECK(work_of(until_converged, array.size()).instructions == 0);
  CHECK(work_of(of_unknown_length, 100).instructions == 0);
}

TEST_CASE_METHOD(Walks, "A call after a loop's exit doesn't make that an error's path", "[walk]") {
  follow_up = callee;
  array[50'000] = 0x3ff0'0000'0000'0000;
  CHECK(work_of(solver, array.size()).instructions == 0);
  array[0] = array[50'000];
  CHECK(work_of(bounded_solver, array.size()).instructions == 0);
  std::swap(array[0], array[1000]);
  CHECK(work_of(reporting_search, array.size()).instructions == 5 * 1000 + 7);
}

TEST_CASE_METHOD(Walks, "Nor does a call of a function that the host has yet to bind", "[walk]") {
  follow_up = unbound_function;
  array[50'000] = 0x3ff0'0000'0000'0000;
  CHECK(work_of(solver, array.size()).instructions == 0);
}

TEST_CASE_METHOD(Walks, "A check that would end the program doesn't cost a loop its count",
                 "[walk]") {
  follow_up = GENERATE(reinterpret_cast<const void*>(&std::exit), +unbound_function);
  CHECK(work_of(reporting_search, array.size()).instructions == 5 * 100'000 + 4);
  array[0] = 0x3ff0'0000'0000'0000;
  CHECK(work_of(bounded_solver, array.size()).instructions == 1000 * (4 * 100'000 + 7) + 4);
}

TEST_CASE_METHOD(Walks, "A count is taken back once the host has left the loop that way",
                 "[walk]") {
  follow_up = unbound_function;
  array[0] = 0x3ff0'0000'0000'0000;
  WorkCounter counter{cache};
  const auto count = [&](const char* code) {
    const Sample at = sample_at(code, array.size());
    CallState call{};
    call.saved = {at.rdi, at.rsp, 0, at.rsi, at.ip, 0, at.r8_to_r15.back()};
    call.saved[CallState::ip_slot] = address_of(from_kept_registers);
    return counter.count_call(this_thread_id(), call, 50'000, {});
  };
  const WalkResult solved = count(bounded_solver);
  const WalkResult streamed = count(stream);
  REQUIRE(solved.outcome == WalkResult::Outcome::counted);
  CHECK_FALSE(counter.is_refuted(this_thread_id(), solved));
  follow_up = callee;
  CHECK(counter.is_refuted(this_thread_id(), solved));
  CHECK_FALSE(counter.is_refuted(this_thread_id(), streamed));
  CHECK(count(bounded_solver).outcome == WalkResult::Outcome::lost);
}

TEST_CASE_METHOD(Walks, "A walk that comes to generated code reads it as it is now", "[walk]") {
  GeneratedCode generated;
  follow_up = generated.address();
  generated.write({0x90, 0xc3});  // nop; ret
  const double before = work_of(calling, 0).instructions;
  generated.write({0x90, 0x90, 0x90, 0xc3});
  CHECK(work_of(calling, 0).instructions == before + 2);
}

TEST_CASE_METHOD(Walks, "A walk knows how names compare, and how long they are", "[walk]") {
  const auto result_of = [&](auto* function, const char* first, const char* second = "",
                             std::uint64_t size = 0) {
    Sample sample = sample_at(by_result, address_of(first));
    sample.rsi = address_of(second);
    sample.rdx = size;
    sample.r8_to_r15[6] = reinterpret_cast<akin::detail::Address>(function);
    cache.start_at(this_thread_id(), sample.ip);
    walk.start(this_thread_id(), snapshot_of(sample), {});
    REQUIRE(walk.run(1000) == LongWalk::Status::at_end);
    return (walk.work().instructions - 3 - StringCalls::instructions_per_call) / 2 - 300;
  };
  CHECK(result_of(&std::strlen, "sigma_t") == 7);
  CHECK(result_of(&std::memcmp, "psi", "phi", 1) == 0);
  CHECK(result_of(&std::memcmp, "psi", "phi", 3) > 0);
  CHECK(result_of(&std::memcmp, "phi", "ph\xe9", 3) < 0);
  CHECK(result_of(&std::strcmp, "phi", "phi") == 0);
  CHECK(result_of(&std::strcmp, "phi", "phi_out") < 0);
  CHECK(result_of(&std::strcmp, "phi_out", "phi") > 0);
}

TEST_CASE_METHOD(Walks, "A call's walk returns only by an address that was copied", "[walk]") {
  stack[64] = address_of(caller);
  Sample sample = sample_at(callee, 0);
  std::memcpy(sample.stack.data(), &stack[64], 8);
  sample.stack_size = GENERATE(0U, 8U);
  cache.start_at(this_thread_id(), sample.ip);
  walk.start(this_thread_id(), snapshot_of(sample), {});
  CHECK(walk.run(100) ==
        (sample.stack_size > 0 ? LongWalk::Status::at_end : LongWalk::Status::lost));
}

TEST_CASE_METHOD(Walks, "The instructions between two samples are counted across rows", "[walk]") {
  CHECK(between(5, 100, 5, 700).work.instructions == 3 * 600);
  CHECK(between(5, 100, 6, 50).work.instructions == 3 * 950 + 4);
  CHECK(between(5, 100, 905, 700).work.instructions == 900 * 3004 + 3 * 600);
  CHECK(between(905, 100, 5, 700).outcome == WalkResult::Outcome::went_backwards);
}

TEST_CASE_METHOD(Walks, "A walk on its own stores finds a loop's data used up", "[walk]") {
  // The thread has gone on a little since the second sample.
  std::fill(array.begin(), array.end(), 10);
  std::fill_n(array.begin(), 10'010, 1);
  const Sample first = sample_at(used_up, 50'000);
  Sample second = first;
  second.rcx = 10'000;
  WorkCounter counter{cache};
  const auto loop = counter.count_between(this_thread_id(), first, second, 10'000).loop;
  ThreadSnapshot start = snapshot_of(second);
  const auto instructions = [&] {
    return counter.count_rest_of_loop(this_thread_id(), start, loop, 1, 50'000).work.instructions;
  };
  const double on_fresh_data = instructions();
  CHECK(on_fresh_data == Approx(25 * 40'000).epsilon(0.01));
  CHECK(instructions() == on_fresh_data);
  start.keeps_stores = true;
  CHECK(instructions() == Approx(7 * 40'000).epsilon(0.01));
  CHECK(std::count(array.begin(), array.end(), 1) == 10'010);
}
