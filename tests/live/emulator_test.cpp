// The sampler's emulator against the real CPU, on the same instructions and random values.
#include <array>
#include <cstring>
#include <random>

#include <akin/detail/sampler/walk/code_cache.hpp>
#include <akin/detail/sampler/x86_64/emulator.hpp>
#include <akin/detail/system/threads.hpp>

#include "loads.hpp"
#include "machine_code.hpp"
#include "support/catch.hpp"

// Each is a function of rdi, rsi and rdx.
#define OF_INTEGERS(name, instructions) MACHINE_CODE(name, instructions ";ret")
#define OF_DOUBLES(name, instructions)                                                 \
  MACHINE_CODE(name, "movq %rdi,%xmm0; movq %rsi,%xmm1; movq %rdx,%xmm2;" instructions \
                     ";movq %xmm0,%rax; ret")

OF_INTEGERS(high_product, "mov %rdi,%rax; mul %rsi; mov %rdx,%rax");
OF_INTEGERS(signed_high_product, "mov %edi,%eax; imul %esi; mov %edx,%eax");
OF_INTEGERS(signed_division,
            "mov %edi,%eax; or $1,%esi; sar $9,%esi; or $2,%esi; cltd; idiv %esi; xor %edx,%eax");
OF_INTEGERS(carries, "cmp %edi,%esi; sbb %eax,%eax; cmp %edx,%esi; adc %rdi,%rax");
OF_INTEGERS(bit_places,
            "bsr %rdi,%rax; bsf %rsi,%rcx; popcnt %edx,%edx; add %rcx,%rax; add %rdx,%rax; bt "
            "%rdi,%rsi; adc $0,%rax");
OF_INTEGERS(
    spills,
    "mov %rdi,-8(%rsp); mov %si,-6(%rsp); xchg %rdx,%rsi; mov -8(%rsp),%rax; sub %rsi,%rax");
OF_DOUBLES(arithmetic,
           "mulsd %xmm1,%xmm0; subsd %xmm2,%xmm0; divsd %xmm1,%xmm0; maxsd %xmm2,%xmm0");
OF_DOUBLES(conversions,
           "mulsd %xmm0,%xmm0; sqrtsd %xmm0,%xmm0; cvtsd2ss %xmm0,%xmm0; addss %xmm0,%xmm0;"
           "cvtss2sd %xmm0,%xmm0; cvttsd2si %xmm0,%rax; cvtsi2sd %eax,%xmm0");
OF_DOUBLES(comparisons,
           "xor %eax,%eax; comisd %xmm1,%xmm0; seta %al; cmpltsd %xmm2,%xmm1; andpd %xmm1,%xmm0;"
           "movq %rax,%xmm3; xorpd %xmm3,%xmm0");
OF_DOUBLES(
    pairs,
    "unpcklpd %xmm1,%xmm0; unpcklpd %xmm2,%xmm1; addpd %xmm1,%xmm0; movups %xmm0,-24(%rsp);"
    "movhpd -24(%rsp),%xmm2; unpckhpd %xmm2,%xmm2; movsd -16(%rsp),%xmm0; subsd %xmm2,%xmm0");
OF_INTEGERS(bit_changes, "mov %rdi,%rax; btr $63,%rax; bts %rsi,%rax; btc $3,%eax");
OF_DOUBLES(
    shuffles,
    "unpcklpd %xmm1,%xmm0; unpcklpd %xmm2,%xmm1; shufpd $1,%xmm1,%xmm0; pinsrq $1,%rdx,%xmm0;"
    "movhlps %xmm0,%xmm2; pextrq $0,%xmm0,%rax; movq %rax,%xmm0; subsd %xmm2,%xmm0");
OF_DOUBLES(
    halves,
    "punpckldq %xmm1,%xmm0; pshufd $0x39,%xmm0,%xmm3; paddd %xmm3,%xmm0; pinsrd $2,%edx,%xmm0;"
    "pextrd $3,%xmm0,%eax; pshufd $0x26,%xmm0,%xmm0; movq %rax,%xmm1; pxor %xmm1,%xmm0");
OF_DOUBLES(widening,
           "punpcklqdq %xmm1,%xmm0; pxor %xmm3,%xmm3; pcmpgtd %xmm0,%xmm3; punpckhdq %xmm3,%xmm0;"
           "pmovsxdq %xmm2,%xmm2; paddq %xmm2,%xmm0; movhlps %xmm0,%xmm1; paddq %xmm1,%xmm0");

using namespace akin::detail::sampler;

TEST_CASE("The emulator computes what the CPU does", "[walk]") {
  const char* function = GENERATE(
      as<const char*>{}, high_product, signed_high_product, signed_division, carries, bit_places,
      spills, arithmetic, conversions, comparisons, pairs, bit_changes, shuffles, halves, widening);
  std::mt19937_64 random{1};
  CodeCache cache;
  Emulator emulator{8};
  for (int trial = 0; trial < 50; ++trial) {
    std::array<std::uint64_t, 3> in{};
    for (std::uint64_t& bits : in) {
      const double number = std::uniform_real_distribution<double>{-1000, 1000}(random);
      std::memcpy(&bits, &number, sizeof bits);
    }
    Sample sample{};
    sample.rdi = in[0];
    sample.rsi = in[1];
    sample.rdx = in[2];
    sample.rsp = address_of(&sample);
    emulator.start(akin::detail::this_thread_id(), snapshot_of(sample));
    for (CachedInstruction* code =
             cache.start_at(akin::detail::this_thread_id(), address_of(function));
         code->kind != Kind::return_; code = cache.after(*code)) {
      emulator.run(*code, emulator.address_of(code->memory));
    }
    REQUIRE(static_cast<bool>(emulator.registers[rax]));
    REQUIRE(*emulator.registers[rax] == loads::call(function, in[0], in[1], in[2]));
  }
}
