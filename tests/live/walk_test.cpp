// What the sampler makes of one sample in known machine code, which is read and never run.
#include <algorithm>
#include <initializer_list>
#include <map>
#include <numeric>
#include <random>
#include <string_view>
#include <vector>

#include <akin/detail/sampler/analyser.hpp>
#include <akin/detail/sampler/stream.hpp>

#include "generated_code.hpp"
#include "machine_code.hpp"
#include "support/catch.hpp"

// rdi and rsi point to arrays, and rcx counts from zero.
MACHINE_CODE(scalar_triad,
             "movsd (%rsi,%rcx,8),%xmm0; mulsd %xmm1,%xmm0; addsd 32768(%rsi,%rcx,8),%xmm0;"
             "movsd %xmm0,(%rdi,%rcx,8); inc %rcx; cmp $4000,%rcx; jne 1b");
MACHINE_CODE(fused_unrolled_triad,
             "vmovupd (%rsi),%ymm0; vfmadd213pd 32768(%rsi),%ymm1,%ymm0; vmovupd %ymm0,(%rdi);"
             "vmovupd 32(%rsi),%ymm0; vfmadd213pd 32800(%rsi),%ymm1,%ymm0; vmovupd %ymm0,32(%rdi);"
             "add $64,%rsi; add $64,%rdi; add $8,%rcx; cmp $4000,%rcx; jne 1b");
MACHINE_CODE(scalar_neighbours,
             "movsd 8(%rsi),%xmm0; addsd %xmm0,%xmm1; movsd %xmm1,(%rdi); movapd %xmm0,%xmm1;"
             "add $8,%rsi; add $8,%rdi; jmp 1b");
MACHINE_CODE(overlapping_neighbours,
             "vmovupd (%rsi),%ymm0; vaddpd 8(%rsi),%ymm0,%ymm0; vmovupd %ymm0,(%rdi);"
             "add $32,%rsi; add $32,%rdi; jmp 1b");
// Each adds three rows into a fourth. Only the first has rows so close that they are read again.
MACHINE_CODE(near_rows,
             "movsd (%rsi),%xmm0; addsd 4096(%rsi),%xmm0; addsd 8192(%rsi),%xmm0;"
             "movsd %xmm0,(%rdi); add $8,%rsi; add $8,%rdi; jmp 1b");
MACHINE_CODE(far_rows,
             "movsd (%rsi),%xmm0; addsd 0x4000000(%rsi),%xmm0; addsd 0x8000000(%rsi),%xmm0;"
             "movsd %xmm0,(%rdi); add $8,%rsi; add $8,%rdi; jmp 1b");
MACHINE_CODE(unrolled_sum, "addsd (%rsi),%xmm0; addsd 8(%rsi),%xmm1; add $16,%rsi; jmp 1b");
MACHINE_CODE(generator, "imul %rsi,%rax; inc %rax; jmp 1b");
MACHINE_CODE(unit_sum, "addsd (%rsi),%xmm0; add $8,%rsi; jmp 1b");
MACHINE_CODE(column_sum, "addsd (%rsi),%xmm0; add $512,%rsi; jmp 1b");
MACHINE_CODE(indexed_sum, "mov (%rsi,%rcx,8),%rax; addsd (%rdi,%rax,8),%xmm0; inc %rcx; jmp 1b");
MACHINE_CODE(histogram, "mov (%rsi,%rcx,8),%rax; incq (%rdi,%rax,8); inc %rcx; jmp 1b");
MACHINE_CODE(calls_through_rax, "nop; call *%rax; jmp 1b");
MACHINE_CODE(chase, "mov (%rsi,%rcx,8),%rcx; jmp 1b");
// The array at rsi holds the lengths of the rows.
MACHINE_CODE(
    ragged_rows,
    "mov (%rsi),%rdx; xor %eax,%eax; 2: addsd (%rdi,%rax,8),%xmm0; inc %rax; cmp %rax,%rdx;"
    "jg 2b; add $8,%rsi; jmp 1b");
// These are unrolled, and keep their arrays' addresses where a sample doesn't show them.
MACHINE_CODE(pointers_in_vectors,
             "movq %xmm8,%rdx; movsd (%rdx,%rcx),%xmm0; addsd 8(%rdx,%rcx),%xmm0;"
             "addsd 16(%rdx,%rcx),%xmm0; movq %xmm9,%rdx; addsd (%rcx,%rdx),%xmm1;"
             "addsd 8(%rcx,%rdx),%xmm1; addsd 16(%rcx,%rdx),%xmm1; add $24,%rcx; jmp 1b");
MACHINE_CODE(pointers_in_red_zone,
             "mov -8(%rsp),%rdx; movsd (%rdx,%rcx),%xmm0; addsd 8(%rdx,%rcx),%xmm0;"
             "addsd 16(%rdx,%rcx),%xmm0; mov -120(%rsp),%rdx; addsd (%rcx,%rdx),%xmm1;"
             "addsd 8(%rcx,%rdx),%xmm1; addsd 16(%rcx,%rdx),%xmm1; add $24,%rcx; jmp 1b");
MACHINE_CODE(
    indices_in_vectors,
    "movq (%rsi,%rcx,8),%xmm8; movq %xmm8,%rax; addsd (%rdi,%rax),%xmm0; inc %rcx; jmp 1b");
MACHINE_CODE(spilled_divide,
             "movsd 8(%rsp),%xmm0; divsd (%rsi,%rcx,8),%xmm0; movsd %xmm0,(%rdi,%rcx,8);"
             "inc %rcx; jmp 1b");

namespace {

using namespace akin::detail::sampler;
using akin::detail::Address;
using akin::detail::Span;
using Scores = std::map<std::string_view, double>;

struct Arrays {
  Arrays() {
    std::iota(from.begin(), from.end(), 0);
    std::shuffle(from.begin(), from.end(), std::minstd_rand{1});
  }

  const Trace& trace_at(const void* code, std::size_t first_element = 0) {
    sample.ip = address_of(code);
    sample.rsi = address_of(&from[first_element]);
    sample.rdi = address_of(to.data());
    sample.rsp = address_of(&sample);
    return walker.walk(akin::detail::this_thread_id(), sample);
  }

  Scores scores_at(const void* code) {
    const Trace& trace = trace_at(code);
    Scores scores;
    if (trace.steps.empty()) return scores;
    for (const Score& score : scores_of(operation_counter.count(trace))) {
      scores[score.feature.substr(score.feature.find('.') + 1)] = score.value;
    }
    return scores;
  }

  std::vector<std::uint64_t> from = std::vector<std::uint64_t>(65'536);
  std::vector<std::uint64_t> to = from;
  Sample sample{};
  CodeCache code_cache;
  Walker walker{code_cache};
  OperationCounter operation_counter;
};

double estimated_bytes(const std::vector<Span>& arrays) {
  std::mt19937_64 random{1};
  Footprint footprint;
  std::vector<double> sizes;
  for (int i = 0; i < 400; ++i) {
    const Span& array = arrays[random() % arrays.size()];
    const Address address = array.begin + random() % (array.end - array.begin);
    if (const auto bytes = footprint.size_around(address)) sizes.push_back(*bytes);
    footprint.add(address);
  }
  std::sort(sizes.begin(), sizes.end());
  return sizes.at(sizes.size() / 2);
}

}  // namespace

TEST_CASE_METHOD(Arrays, "A triad has the same mix, scalar or fused and unrolled", "[walk]") {
  for (const char* code : {scalar_triad, fused_unrolled_triad}) {
    const Scores scores = scores_at(code);
    CHECK(scores.at("loads") == Approx(0.4));
    for (const char* fifth : {"stores", "fp_adds", "fp_multiplies"}) {
      CHECK(scores.at(fifth) == Approx(0.2));
    }
    for (const char* none : {"integer_ops", "branches", "strided", "gathers", "updates"}) {
      CHECK(scores.at(none) == 0);
    }
    CHECK(scores.at("vectorised") == (code == scalar_triad ? 0 : 1));
  }
}

TEST_CASE_METHOD(Arrays, "An array is a stream, wherever its pointer was spilled", "[walk]") {
  sample.stack_size = sample.stack.size();
  for (const char* code : {pointers_in_vectors, pointers_in_red_zone}) {
    const Scores scores = scores_at(code);
    CHECK(scores.at("gathers") == 0);
    CHECK(scores.at("strided") == 0);
    CHECK(scores.at("reuses") == 0);
    const Trace& trace = trace_at(code);
    const OperationCounts& counts = operation_counter.count(trace);
    CHECK(trace.steps.at(1).address);
    CHECK(counts.addresses.empty());  // invented ones would falsify the working set
  }
  CHECK(scores_at(indices_in_vectors).at("gathers") > 0.3);
}

TEST_CASE_METHOD(Arrays, "Of a stencil's rows, only the foremost is new data", "[walk]") {
  CHECK(scores_at(near_rows).at("fresh_bytes") == Approx(0.5));
  CHECK(scores_at(far_rows).at("fresh_bytes") == Approx(1));
  CHECK(scores_at(unrolled_sum).at("fresh_bytes") == Approx(1));
}

TEST_CASE_METHOD(Arrays, "Vectors that overlap load each element once", "[walk]") {
  for (const char* code : {scalar_neighbours, overlapping_neighbours}) {
    CHECK(scores_at(code).at("loads") == Approx(1.0 / 3).margin(0.01));
  }
}

TEST_CASE_METHOD(Arrays, "A generator's state is data, though it is never loaded", "[walk]") {
  CHECK(scores_at(generator).at("integer_multiplies") == Approx(0.5));
}

TEST_CASE_METHOD(Arrays, "Arithmetic on subnormal numbers shows", "[walk]") {
  std::fill(from.begin(), from.end(), 0x3ff0'0000'0000'0000);
  CHECK(scores_at(unit_sum).at("subnormals") == 0);
  std::fill(from.begin(), from.end(), 12345);
  CHECK(scores_at(unit_sum).at("subnormals") == Approx(0.5));
}

TEST_CASE("Threads fill the last cache together, but each has its own small ones", "[walk]") {
  const CacheScale caches;
  constexpr double megabyte = 1 << 20;
  CHECK(caches.level(6 * megabyte, 60'000 * megabyte, 10'000) > caches.level(6 * megabyte));
  CHECK(caches.level(6 * megabyte, 6 * megabyte, 32) == caches.level(6 * megabyte));
  CHECK(caches.level(megabyte / 16, 64 * megabyte, 1024) == caches.level(megabyte / 16));
}

TEST_CASE_METHOD(Arrays, "Unit, strided and irregular accesses are told apart", "[walk]") {
  CHECK(scores_at(unit_sum).at("strided") == 0);
  CHECK(scores_at(column_sum).at("strided") == Approx(1));
  CHECK(scores_at(column_sum).at("gathers") == 0);
  CHECK(scores_at(indexed_sum).at("gathers") == Approx(1.0 / 3));
  CHECK(scores_at(indexed_sum).at("strided") == 0);
  CHECK(scores_at(histogram).at("scatters") == Approx(0.25));
  CHECK(scores_at(histogram).at("updates") == Approx(0.25));
}

TEST_CASE_METHOD(Arrays, "Loads and sums that wait for one another are chains", "[walk]") {
  CHECK(scores_at(chase).at("chasing") == Approx(1));
  CHECK(scores_at(indexed_sum).at("chasing") == 0);
  CHECK(scores_at(unit_sum).at("chained") > 0.5);
  CHECK(scores_at(scalar_triad).at("chained") == 0);
}

TEST_CASE_METHOD(Arrays, "The ends of rows are hard to predict only if lengths vary", "[walk]") {
  const auto direction_changes = [&] {
    double sum = 0;
    for (std::size_t row = 0; row < 200; row += 10)
      sum += operation_counter.count(trace_at(ragged_rows, row)).direction_changes;
    return sum;
  };
  for (std::uint64_t& length : from) length = 4 + length % 8;
  const double of_unequal_rows = direction_changes();
  CHECK(of_unequal_rows > 40);
  std::fill(from.begin(), from.end(), 7);
  CHECK(direction_changes() < of_unequal_rows / 8);
}

TEST_CASE_METHOD(Arrays, "A spilled variable is no memory traffic", "[walk]") {
  const Scores scores = scores_at(spilled_divide);
  for (const char* third : {"loads", "stores", "divides"}) {
    CHECK(scores.at(third) == Approx(1.0 / 3));
  }
}

TEST_CASE_METHOD(Arrays, "Only its own samples describe generated code", "[walk]") {
  GeneratedCode generated;
  generated.write({0xf2, 0x0f, 0x5e, 0xc1, 0xeb, 0xfa});  // divsd %xmm1, %xmm0; jmp back
  sample.rax = address_of(generated.address());
  CHECK(scores_at(generated.address()).at("divides") > 0);
  CHECK(scores_at(calls_through_rax).at("divides") == 0);
}

TEST_CASE_METHOD(Arrays, "Any bytes give shares or nothing, and change no memory", "[walk]") {
  std::mt19937_64 random{1};
  std::vector<std::uint64_t> noise(512);
  for (std::uint64_t& word : noise) word = random();
  const std::vector<std::uint64_t> before = to;
  int walks = 0;
  for (std::size_t offset = 0; offset < 8 * noise.size(); ++offset) {
    const Scores scores = scores_at(reinterpret_cast<const char*>(noise.data()) + offset);
    walks += scores.empty() ? 0 : 1;
    const auto is_share = [](const auto& score) { return score.second >= 0 && score.second <= 1; };
    REQUIRE(std::all_of(scores.begin(), scores.end(), is_share));
  }
  CHECK(walks > 2000);
  CHECK(to == before);
  CHECK(scores_at(nullptr).empty());
}

TEST_CASE("A working set is the size of its arrays, however far apart they lie", "[walk]") {
  constexpr Address far = Address{1} << 40U;
  for (const Address size : {Address{1} << 14U, Address{1} << 29U}) {
    const auto bytes = static_cast<double>(size);
    CHECK(estimated_bytes({{0, size}}) == Approx(bytes).epsilon(0.3));
    CHECK(estimated_bytes({{0, size}, {far, far + size}}) == Approx(2 * bytes).epsilon(0.3));
  }
}
