// From bytes to an Instruction, through Zydis.
#pragma once

#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/backends/sampler/instruction_kinds.hpp>

namespace akin::detail::sampler {

class Decoder {
 public:
  static std::optional<Instruction> decode(Address address, const void* bytes, std::size_t size) {
    ZydisDecoder zydis;
    ZydisDecoderInit(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    Decoder decoder;
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&zydis, bytes, size, &decoder.decoded_,
                                             decoder.operands_.data()))) {
      return std::nullopt;
    }
    decoder.translate(address);
    return decoder.result_;
  }

 private:
  [[gnu::cold]] void translate(Address address) {
    result_.address = address;
    result_.length = decoded_.length;
    const auto category = decoded_.meta.category;
    if (category == ZYDIS_CATEGORY_NOP || category == ZYDIS_CATEGORY_WIDENOP ||
        category == ZYDIS_CATEGORY_PREFETCH) {
      return;
    }
    for (std::size_t i = 0; i < decoded_.operand_count; ++i) note_operand(operands_[i]);
    const bool uses_vectors = ((result_.inputs | result_.outputs) >> first_vector_register) != 0;
    result_.kind = kind_of(decoded_, uses_vectors);
    result_.operation = operation_of(decoded_);
    result_.condition = decoded_.opcode & 0xfU;
    result_.atomic = (decoded_.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0 ||
                     (decoded_.mnemonic == ZYDIS_MNEMONIC_XCHG && result_.memory.happens());
    result_.packed = widest_vector_ >= 16 && !Mnemonic{decoded_.mnemonic}.is_scalar_fp();
    if (result_.packed) result_.words = static_cast<std::uint8_t>(widest_vector_ / 8);
    arrange_operands();
    if (clears_register()) {
      result_.kind = Kind::move;
      result_.inputs = 0;
      result_.left = result_.right = constant(0);
    }
  }

  static std::uint8_t number_of(ZydisRegister name) {
    const auto offset_by = [&](int first) {
      return static_cast<std::uint8_t>(first + ZydisRegisterGetId(name));
    };
    switch (ZydisRegisterGetClass(name)) {
      case ZYDIS_REGCLASS_GPR8:
      case ZYDIS_REGCLASS_GPR16:
      case ZYDIS_REGCLASS_GPR32:
      case ZYDIS_REGCLASS_GPR64:
        return static_cast<std::uint8_t>(
            ZydisRegisterGetId(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name)));
      case ZYDIS_REGCLASS_XMM:
      case ZYDIS_REGCLASS_YMM:
      case ZYDIS_REGCLASS_ZMM:
        return offset_by(first_vector_register);
      case ZYDIS_REGCLASS_MASK:
        return offset_by(first_mask_register);
      case ZYDIS_REGCLASS_FLAGS:
        return flags_register;
      case ZYDIS_REGCLASS_X87:
      case ZYDIS_REGCLASS_MMX:
        return x87_stack;
      default:
        return no_register;
    }
  }

  void note_operand(const ZydisDecodedOperand& operand) {
    const bool read = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    const bool written = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) {
      const std::uint8_t number = number_of(operand.reg.value);
      const bool may_keep = (operand.actions & ZYDIS_OPERAND_ACTION_CONDWRITE) != 0;
      if (read || (may_keep && number != flags_register)) result_.inputs |= only(number);
      if (written) result_.outputs |= only(number);
      if (number >= first_vector_register && number < first_mask_register) {
        widest_vector_ = std::max(widest_vector_, operand.size / 8);
      }
    } else if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
      const bool is_stack_top = operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
                                decoded_.meta.category != ZYDIS_CATEGORY_STRINGOP;
      if (!is_stack_top) note_memory(operand, read, written);
    }
  }

  void note_memory(const ZydisDecodedOperand& operand, bool read, bool written) {
    MemoryAccess& memory = result_.memory;
    memory.base = number_of(operand.mem.base);
    memory.index = number_of(operand.mem.index);
    memory.scale = operand.mem.scale;
    memory.bytes = static_cast<std::uint8_t>(std::clamp(operand.size / 8, 1, 64));
    memory.loads = memory.loads || read;
    memory.stores = memory.stores || written;
    memory.thread_local_ = operand.mem.segment == ZYDIS_REGISTER_FS;
    memory.offset = static_cast<std::uint64_t>(operand.mem.disp.value);
    if (operand.mem.base == ZYDIS_REGISTER_RIP) memory.offset += result_.next();
    if (!memory.happens()) result_.inputs |= memory.inputs();  // lea is arithmetic
  }

  static Operand constant(std::uint64_t value) {
    return {Operand::Type::constant, no_register, 8, value};
  }

  [[nodiscard]] Operand operand(std::size_t index) const {
    if (index >= decoded_.operand_count) return {};
    const ZydisDecodedOperand& from = operands_[index];
    const auto bytes = static_cast<std::uint8_t>(std::min(from.size / 8, 64));
    if (from.type == ZYDIS_OPERAND_TYPE_MEMORY) return {Operand::Type::memory, no_register, bytes};
    if (from.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      return constant(from.imm.value.u + (from.imm.is_relative != 0 ? result_.next() : 0));
    }
    const bool is_high_byte =
        from.reg.value >= ZYDIS_REGISTER_AH && from.reg.value <= ZYDIS_REGISTER_BH;
    const std::uint8_t number = number_of(from.reg.value);
    if (number >= integer_registers || is_high_byte) return {Operand::Type::other};
    return {Operand::Type::integer_register, number, bytes};
  }

  /// Brings one-, two- and three-operand forms to `target = left OPERATION right`.
  void arrange_operands() {
    const std::size_t first_source = decoded_.operand_count_visible == 3 ? 1 : 0;
    result_.left = operand(first_source);
    result_.right = operand(first_source + 1);
    if ((operands_[0].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) result_.target = operand(0);
    switch (decoded_.mnemonic) {
      case ZYDIS_MNEMONIC_INC:
      case ZYDIS_MNEMONIC_DEC:
        result_.right = constant(1);
        break;
      case ZYDIS_MNEMONIC_NOT:
        result_.right = constant(~std::uint64_t{0});
        break;
      case ZYDIS_MNEMONIC_NEG:
        result_.right = result_.left;
        result_.left = constant(0);
        break;
      default:
        break;
    }
  }

  /// `xor eax, eax` and its like, whose result owes nothing to the register.
  [[nodiscard]] bool clears_register() const {
    const std::size_t count = decoded_.operand_count_visible;
    if (count < 2 || !Mnemonic{decoded_.mnemonic}.starts({"xor", "pxor"})) return false;
    const ZydisDecodedOperand& left = operands_[count - 2];
    const ZydisDecodedOperand& right = operands_[count - 1];
    return right.type == ZYDIS_OPERAND_TYPE_REGISTER && left.type == right.type &&
           left.reg.value == right.reg.value;
  }

  ZydisDecodedInstruction decoded_{};
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands_{};
  Instruction result_;
  int widest_vector_ = 0;
};

}  // namespace akin::detail::sampler
