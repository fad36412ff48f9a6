// What the sampler needs to know about an x86-64 instruction.
#pragma once

#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/sources/sample.hpp>

namespace akin::detail::sampler {

/// Numbers the registers. The 16 integer registers come first, in the order of their encoding.
enum Register : std::uint8_t {
  rax = 0,
  rcx = 1,
  rdx = 2,
  rbx = 3,
  rsp = 4,
  rbp = 5,
  rsi = 6,
  rdi = 7,
  r8 = 8,
  r9 = 9,
  r12 = 12,
  integer_registers = 16,
  flags_register = 16,
  first_vector_register = 17,  // 32 of them
  first_mask_register = 49,    // 8 of them
  x87_stack = 57,
  register_count = 58,
  no_register = 63,
};

using RegisterSet = std::uint64_t;

/// Returns the set that has only this register, which is empty for `no_register`.
constexpr RegisterSet only(std::size_t one) {
  return one < register_count ? RegisterSet{1} << one : 0;
}

/// Returns the lowest register of a set, which must not be empty.
inline std::size_t lowest(RegisterSet set) {
  return static_cast<std::size_t>(__builtin_ctzll(set));
}

/// The kind of work that an instruction contributes to a kernel.
enum class Kind : std::uint8_t {
  move,  // includes shuffles, and all else that only rearranges values
  integer,
  integer_multiply,
  /// Exclusive or, right shift and rotation, which are hardly ever part of a loop's bookkeeping.
  bit_mixing,
  fp_add,
  fp_multiply,
  fp_fused,
  divide,
  root,
  convert,
  compare,
  select,  // minimum, maximum and vector comparisons, which decide without a branch
  branch,
  jump,
  call,
  return_,
  stack,
  block_move,  // rep movs and rep stos
  pause,
  boundary,  // a system call, a clock or a trap: the kernel's own code ends here
};

/// Says how to compute an integer instruction's result: `target = left OPERATION right`.
enum class Operation : std::uint8_t {
  unknown,
  copy,
  sign_extend,
  address,
  add,
  subtract,
  multiply,
  and_,
  or_,
  xor_,
  shift_left,
  shift_right,
  shift_signed,
  rotate_left,
  rotate_right,
  copy_if,
  set_if,
  push,
  pop,
  leave,
  add_with_carry,
  subtract_with_borrow,
  and_not,
  test_bit,
  set_bit,
  clear_bit,
  flip_bit,
  count_bits,  // from here to `spread_sign`, only the right operand is read
  lowest_bit,
  highest_bit,
  leading_zeros,
  spread_sign,  // cdq and cqo
  wide_multiply,
  wide_signed_multiply,
  divide,
  signed_divide,
  exchange,
  compare_exchange,
  system_call,
};

/// Says how to compute the result of an instruction on vector registers.
enum class VectorOperation : std::uint8_t {
  unknown,
  copy,
  copy_low,   // movsd and movlpd, which keep the other lane
  copy_high,  // movhpd
  broadcast,
  join_lows,
  join_highs,
  shuffle,  // shufpd
  permute,  // vpermilpd
  high_to_low,
  insert,
  extract,
  // The next six work on 32-bit elements.
  shuffle_dwords,
  interleave_low_dwords,
  interleave_high_dwords,
  widen_dwords,
  add_dwords,
  compare_dwords,
  and_,
  and_not,
  or_,
  xor_,
  blend,
  add_integers,
  subtract_integers,
  // The rest is floating-point arithmetic.
  add,
  subtract,
  multiply,
  divide,
  root,
  minimum,
  maximum,
  fused,
  compare_to_mask,
  compare_to_flags,
  round,
  from_integer,
  to_integer,
  change_precision,
};

/// Says which operand of a fused multiply-add is added, and with which signs.
struct Fusion {
  std::uint8_t addend = 0;  // 0 is the target, 1 the left operand and 2 the right one
  bool negates_product = false;
  bool negates_addend = false;
};

struct Operand {
  enum class Type : std::uint8_t {
    none,
    integer_register,
    vector_register,
    memory,
    constant,
    other
  };
  Type type = Type::none;
  std::uint8_t number = no_register;
  std::uint8_t bytes = 8;
  std::uint64_t constant = 0;
};

struct MemoryAccess {
  std::uint8_t base = no_register;
  std::uint8_t index = no_register;  // a vector register in a gather or scatter
  std::uint8_t scale = 0;
  std::uint8_t bytes = 0;
  bool loads = false;
  bool stores = false;
  bool thread_local_ = false;
  std::uint64_t offset = 0;  // the whole address, if the access is relative to rip

  [[nodiscard]] bool happens() const { return loads || stores; }
  [[nodiscard]] RegisterSet inputs() const { return only(base) | only(index); }
};

struct Instruction {
  Address address = 0;
  std::uint8_t length = 0;
  Kind kind = Kind::move;
  Operation operation = Operation::unknown;
  VectorOperation vector_operation = VectorOperation::unknown;
  Fusion fusion;
  /// A code in x86's own encoding: the low bits of a branch's opcode, a comparison's predicate, a
  /// rounding mode, a shuffle's control, or the register that holds a blend's mask.
  std::uint8_t condition = 0;
  std::uint8_t flops = 0;
  std::uint8_t words = 1;  // the 8-byte words that a packed instruction handles at once
  bool packed = false;
  bool single_precision = false;
  bool atomic = false;
  Operand target, left, right;
  MemoryAccess memory;
  RegisterSet inputs = 0;  // excludes the registers that only form an address
  RegisterSet outputs = 0;

  [[nodiscard]] Address next() const { return address + length; }
  [[nodiscard]] bool uses_vectors() const {
    return ((inputs | outputs) >> first_vector_register) != 0;
  }
  /// Whether it copies from a vector register to an integer register.
  [[nodiscard]] bool moves_out_of_vector() const {
    return kind == Kind::move && !memory.happens() && (inputs >> first_vector_register) != 0 &&
           (outputs >> integer_registers) == 0;
  }
};

}  // namespace akin::detail::sampler
