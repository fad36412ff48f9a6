// Sorts Zydis's 1,700 mnemonics into the few kinds that matter to a kernel's character.
#pragma once

#include <Zydis/Zydis.h>

#include <initializer_list>
#include <string_view>

#include <akin/backends/sampler/instruction.hpp>
#include <akin/model/text.hpp>

namespace akin::detail::sampler {

/// The mnemonic without AVX's prefix, so that `vaddpd` and `addpd` are one.
class Mnemonic {
 public:
  explicit Mnemonic(ZydisMnemonic mnemonic) : text_{ZydisMnemonicGetString(mnemonic)} {
    if (text_.front() == 'v') text_.remove_prefix(1);
  }

  [[nodiscard, gnu::cold]] bool starts(std::initializer_list<std::string_view> prefixes) const {
    for (const std::string_view prefix : prefixes) {
      if (starts_with(text_, prefix)) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_scalar_fp() const {
    return !starts({"p"}) && (ends_with(text_, "ss") || ends_with(text_, "sd"));
  }

 private:
  std::string_view text_;
};

inline Kind vector_kind(const Mnemonic& name) {
  if (name.starts({"fmadd", "fmsub", "fnmadd", "fnmsub", "dp"})) return Kind::fp_fused;
  if (name.starts({"add", "sub", "hadd", "hsub", "fadd", "fsub"})) return Kind::fp_add;
  if (name.starts({"mul", "fmul", "scalef"})) return Kind::fp_multiply;
  if (name.starts({"div", "rcp", "fdiv", "fprem"})) return Kind::divide;
  if (name.starts({"sqrt", "rsqrt", "fsqrt", "fsin", "fcos", "fyl2x"})) return Kind::root;
  if (name.starts({"cvt", "round", "rndscale", "fild", "fist"})) return Kind::convert;
  if (name.starts({"comi", "ucomi", "ptest", "fcom", "fucom"})) return Kind::compare;
  if (name.starts({"min", "max", "cmp", "pmin", "pmax", "pcmp"})) return Kind::select;
  if (name.starts({"pmul", "pmadd", "pclmul", "pdp"})) return Kind::integer_multiply;
  if (name.starts({"pxor", "psr", "pro", "popcnt", "aes", "sha"})) return Kind::bit_mixing;
  if (name.starts({"padd", "psub", "psll", "pand", "por", "pabs", "psad", "pavg", "pternlog"})) {
    return Kind::integer;
  }
  return Kind::move;
}

inline Kind integer_kind(const Mnemonic& name) {
  if (name.starts({"div", "idiv"})) return Kind::divide;
  if (name.starts({"mul", "imul"})) return Kind::integer_multiply;
  if (name.starts({"xor", "shr", "sar", "ro", "bs", "popcnt", "lzcnt", "tzcnt", "crc32", "pext",
                   "pdep", "bextr"})) {
    return Kind::bit_mixing;
  }
  if (name.starts({"cmp", "test", "bt"})) return Kind::compare;
  if (name.starts({"ad", "sub", "sbb", "and", "or", "shl", "inc", "dec", "neg", "not", "lea", "bl",
                   "bzhi", "xadd"})) {
    return Kind::integer;
  }
  return Kind::move;
}

inline Kind kind_of(const ZydisDecodedInstruction& decoded, bool uses_vectors) {
  const Mnemonic name{decoded.mnemonic};
  if (name.starts({"pause", "tpause", "umwait"})) return Kind::pause;
  if (name.starts({"leave"})) return Kind::stack;
  if (name.starts({"ud", "cpuid"})) return Kind::boundary;
  switch (decoded.meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
      return Kind::branch;
    case ZYDIS_CATEGORY_UNCOND_BR:
      return Kind::jump;
    case ZYDIS_CATEGORY_CALL:
      return Kind::call;
    case ZYDIS_CATEGORY_RET:
      return Kind::return_;
    case ZYDIS_CATEGORY_PUSH:
    case ZYDIS_CATEGORY_POP:
      return Kind::stack;
    case ZYDIS_CATEGORY_STRINGOP:
      return Kind::block_move;
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_SYSTEM:
    case ZYDIS_CATEGORY_INTERRUPT:
      return Kind::boundary;
    default:
      return uses_vectors ? vector_kind(name) : integer_kind(name);
  }
}

inline Operation operation_of(const ZydisDecodedInstruction& decoded) {
  if (decoded.meta.category == ZYDIS_CATEGORY_CMOV) return Operation::copy_if;
  if (decoded.meta.category == ZYDIS_CATEGORY_SETCC) return Operation::set_if;
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVZX:
      return Operation::copy;
    case ZYDIS_MNEMONIC_CDQE:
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
      return decoded.operand_count_visible > 1 ? Operation::multiply : Operation::unknown;
    case ZYDIS_MNEMONIC_TEST:
    case ZYDIS_MNEMONIC_AND:
      return Operation::and_;
    case ZYDIS_MNEMONIC_OR:
      return Operation::or_;
    case ZYDIS_MNEMONIC_NOT:
    case ZYDIS_MNEMONIC_XOR:
      return Operation::xor_;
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
    case ZYDIS_MNEMONIC_PUSH:
      return Operation::push;
    case ZYDIS_MNEMONIC_POP:
      return Operation::pop;
    case ZYDIS_MNEMONIC_LEAVE:
      return Operation::leave;
    default:
      return Operation::unknown;
  }
}

}  // namespace akin::detail::sampler
