// What the tests of instruction counts share.
#pragma once

#include <akin/model/kernel.hpp>

#include "live.hpp"
#include "machine_code.hpp"

// 4 instructions and one flop for each of `rdi` turns.
MACHINE_CODE(chain_of_sums, "pxor %xmm0,%xmm0; 2: addsd %xmm0,%xmm0; nop; dec %rdi; jnz 2b; ret");

inline void check_instructions(const akin::Kernel& kernel, double per_call,
                               double tolerance = 0.01) {
  CHECK(count_of(kernel, "estimated.instructions") ==
        Approx(per_call * kernel.calls).epsilon(tolerance));
}

inline bool is_sure(const akin::Kernel& kernel) {
  return count_of(kernel, "estimated.instructions_error") <
         0.1 * count_of(kernel, "estimated.instructions");
}
