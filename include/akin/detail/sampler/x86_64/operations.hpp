// Maps Zydis's mnemonics to the emulator's operations.
#pragma once

#include <Zydis/Zydis.h>

#include <cstdint>

#include <akin/detail/sampler/x86_64/instruction_kinds.hpp>

namespace akin::detail::sampler {

inline Operation operation_of(const ZydisDecodedInstruction& decoded) {
  if (decoded.meta.category == ZYDIS_CATEGORY_CMOV) return Operation::copy_if;
  if (decoded.meta.category == ZYDIS_CATEGORY_SETCC) return Operation::set_if;
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVZX:
      return Operation::copy;
    case ZYDIS_MNEMONIC_CDQE:
    case ZYDIS_MNEMONIC_CWDE:
    case ZYDIS_MNEMONIC_MOVSX:
    case ZYDIS_MNEMONIC_MOVSXD:
      return Operation::sign_extend;
    case ZYDIS_MNEMONIC_LEA:
      return Operation::address;
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_ADD:
      return Operation::add;
    case ZYDIS_MNEMONIC_DEC:
    case ZYDIS_MNEMONIC_NEG:
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_SUB:
      return Operation::subtract;
    case ZYDIS_MNEMONIC_IMUL:
      return decoded.operand_count_visible > 1 ? Operation::multiply
                                               : Operation::wide_signed_multiply;
    case ZYDIS_MNEMONIC_MUL:
      return Operation::wide_multiply;
    case ZYDIS_MNEMONIC_DIV:
      return Operation::divide;
    case ZYDIS_MNEMONIC_IDIV:
      return Operation::signed_divide;
    case ZYDIS_MNEMONIC_TEST:
    case ZYDIS_MNEMONIC_AND:
      return Operation::and_;
    case ZYDIS_MNEMONIC_OR:
      return Operation::or_;
    case ZYDIS_MNEMONIC_NOT:
    case ZYDIS_MNEMONIC_XOR:
      return Operation::xor_;
    case ZYDIS_MNEMONIC_ANDN:
      return Operation::and_not;
    case ZYDIS_MNEMONIC_SHLX:
    case ZYDIS_MNEMONIC_SHL:
      return Operation::shift_left;
    case ZYDIS_MNEMONIC_SHRX:
    case ZYDIS_MNEMONIC_SHR:
      return Operation::shift_right;
    case ZYDIS_MNEMONIC_SARX:
    case ZYDIS_MNEMONIC_SAR:
      return Operation::shift_signed;
    case ZYDIS_MNEMONIC_ROL:
      return Operation::rotate_left;
    case ZYDIS_MNEMONIC_RORX:
    case ZYDIS_MNEMONIC_ROR:
      return Operation::rotate_right;
    case ZYDIS_MNEMONIC_ADC:
      return Operation::add_with_carry;
    case ZYDIS_MNEMONIC_SBB:
      return Operation::subtract_with_borrow;
    case ZYDIS_MNEMONIC_BT:
      return Operation::test_bit;
    case ZYDIS_MNEMONIC_BTS:
      return Operation::set_bit;
    case ZYDIS_MNEMONIC_BTR:
      return Operation::clear_bit;
    case ZYDIS_MNEMONIC_BTC:
      return Operation::flip_bit;
    case ZYDIS_MNEMONIC_POPCNT:
      return Operation::count_bits;
    case ZYDIS_MNEMONIC_BSF:
    case ZYDIS_MNEMONIC_TZCNT:
      return Operation::lowest_bit;
    case ZYDIS_MNEMONIC_BSR:
      return Operation::highest_bit;
    case ZYDIS_MNEMONIC_LZCNT:
      return Operation::leading_zeros;
    case ZYDIS_MNEMONIC_CDQ:
    case ZYDIS_MNEMONIC_CQO:
      return Operation::spread_sign;
    case ZYDIS_MNEMONIC_XCHG:
      return Operation::exchange;
    case ZYDIS_MNEMONIC_CMPXCHG:
      return Operation::compare_exchange;
    case ZYDIS_MNEMONIC_PUSH:
      return Operation::push;
    case ZYDIS_MNEMONIC_POP:
      return Operation::pop;
    case ZYDIS_MNEMONIC_LEAVE:
      return Operation::leave;
    case ZYDIS_MNEMONIC_SYSCALL:
      return Operation::system_call;
    default:
      return Operation::unknown;
  }
}

inline VectorOperation rearrangement_of(const Mnemonic& name) {
  using Is = VectorOperation;
  if (name.starts({"movsd", "movss", "movlp"})) return Is::copy_low;
  if (name.starts({"movhp"})) return Is::copy_high;
  if (name.starts({"movddup", "broadcastsd", "pbroadcastq"})) return Is::broadcast;
  if (name.starts({"movap", "movup", "movd", "movq", "movnt", "lddqu"})) return Is::copy;
  if (name.starts({"unpcklpd", "punpcklqdq", "movlhps"})) return Is::join_lows;
  if (name.starts({"unpckhpd", "punpckhqdq"})) return Is::join_highs;
  if (name.starts({"shufpd"})) return Is::shuffle;
  if (name.starts({"permilpd"})) return Is::permute;
  if (name.starts({"movhlps"})) return Is::high_to_low;
  if (name.starts({"pinsrq", "pinsrd", "insertf128", "inserti128"})) return Is::insert;
  if (name.starts({"pextrq", "pextrd", "extractf128", "extracti128"})) return Is::extract;
  if (name.starts({"pshufd"})) return Is::shuffle_dwords;
  if (name.starts({"punpckldq"})) return Is::interleave_low_dwords;
  if (name.starts({"punpckhdq"})) return Is::interleave_high_dwords;
  if (name.starts({"pmovsxdq"})) return Is::widen_dwords;
  if (name.starts({"pcmpgtd"})) return Is::compare_dwords;
  if (name.starts({"paddd"})) return Is::add_dwords;
  if (name.starts({"andnp", "pandn"})) return Is::and_not;
  if (name.starts({"andp", "pand"})) return Is::and_;
  if (name.starts({"orp", "por"})) return Is::or_;
  if (name.starts({"xorp", "pxor"})) return Is::xor_;
  if (name.starts({"blendvpd"})) return Is::blend;
  if (name.starts({"paddq"})) return Is::add_integers;
  if (name.starts({"psubq"})) return Is::subtract_integers;
  return Is::unknown;
}

/// Arithmetic on packed single-precision numbers is left out, since branches seldom depend on it.
inline VectorOperation vector_operation_of(const Mnemonic& name) {
  using Is = VectorOperation;
  if (const Is found = rearrangement_of(name); found != Is::unknown) return found;
  if (name.starts({"cvtsi2s"})) return Is::from_integer;
  if (name.starts({"cvttsd2si", "cvttss2si"})) return Is::to_integer;
  if (name.starts({"cvtss2sd", "cvtsd2ss"})) return Is::change_precision;
  if (!name.is_scalar_fp() && !name.ends("pd")) return Is::unknown;
  if (name.starts({"addsub", "fmaddsub", "fmsubadd"})) return Is::unknown;
  if (name.starts({"add"})) return Is::add;
  if (name.starts({"sub"})) return Is::subtract;
  if (name.starts({"mul"})) return Is::multiply;
  if (name.starts({"div"})) return Is::divide;
  if (name.starts({"sqrt"})) return Is::root;
  if (name.starts({"min"})) return Is::minimum;
  if (name.starts({"max"})) return Is::maximum;
  if (name.starts({"cmp"})) return Is::compare_to_mask;
  if (name.starts({"comi", "ucomi"})) return Is::compare_to_flags;
  if (name.starts({"round", "rndscale"})) return Is::round;
  const bool names_its_order = name.has("132") || name.has("213") || name.has("231");
  return names_its_order ? Is::fused : Is::unknown;
}

/// The last digit in a name such as `fmadd132` says which operand is the addend.
inline Fusion fusion_of(const Mnemonic& name) {
  std::uint8_t addend = 0;
  if (name.has("132")) addend = 1;
  if (name.has("213")) addend = 2;
  return {addend, name.starts({"fnm"}), name.has("msub")};
}

}  // namespace akin::detail::sampler
