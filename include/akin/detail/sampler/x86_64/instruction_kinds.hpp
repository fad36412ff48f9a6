// Sorts Zydis's 1,700 mnemonics into the few kinds that a kernel's features distinguish.
#pragma once

#include <Zydis/Zydis.h>

#include <initializer_list>
#include <string_view>

#include <akin/detail/sampler/x86_64/instruction.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail::sampler {

/// A mnemonic without AVX's prefix, so that `vaddpd` and `addpd` are treated alike.
class Mnemonic {
 public:
  explicit Mnemonic(ZydisMnemonic mnemonic) : text_{ZydisMnemonicGetString(mnemonic)} {
    if (text_.front() == 'v') text_.remove_prefix(1);
  }

  [[nodiscard]] bool starts(std::initializer_list<std::string_view> prefixes) const {
    for (const std::string_view prefix : prefixes) {
      if (starts_with(text_, prefix)) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_scalar_fp() const {
    return !starts({"p"}) && (ends_with(text_, "ss") || ends_with(text_, "sd"));
  }

  [[nodiscard]] bool ends(std::string_view suffix) const { return ends_with(text_, suffix); }
  [[nodiscard]] bool has(std::string_view part) const {
    return text_.find(part) != std::string_view::npos;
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

}  // namespace akin::detail::sampler
