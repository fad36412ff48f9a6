// Decodes machine code into an `Instruction`, with Zydis.
#pragma once

#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/detail/sampler/x86_64/operations.hpp>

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
  void translate(Address address) {
    result_.address = address;
    result_.length = decoded_.length;
    const auto category = decoded_.meta.category;
    if (category == ZYDIS_CATEGORY_NOP || category == ZYDIS_CATEGORY_WIDENOP ||
        category == ZYDIS_CATEGORY_PREFETCH) {
      return;
    }
    for (std::size_t i = 0; i < decoded_.operand_count; ++i) note_operand(operands_[i]);
    result_.kind = kind_of(decoded_, result_.uses_vectors());
    result_.operation = operation_of(decoded_);
    result_.condition = decoded_.opcode & 0xfU;
    result_.atomic = (decoded_.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0 ||
                     (decoded_.mnemonic == ZYDIS_MNEMONIC_XCHG && result_.memory.happens());
    result_.packed = widest_vector_ >= 16 && !Mnemonic{decoded_.mnemonic}.is_scalar_fp();
    if (result_.packed) result_.words = static_cast<std::uint8_t>(widest_vector_ / 8);
    arrange_operands();
    if (result_.uses_vectors()) describe_vector_operation();
    if (clears_register()) {
      result_.kind = Kind::move;
      result_.inputs = 0;
      result_.left = result_.right = constant(0);
    }
    // `sbb eax, eax` turns the carry into a mask, whatever the register held.
    if (result_.operation == Operation::subtract_with_borrow && has_one_register_twice()) {
      result_.left = result_.right = constant(0);
    }
  }

  void describe_vector_operation() {
    const Mnemonic name{decoded_.mnemonic};
    result_.single_precision = name.ends("ss") || name.ends("ps") || name.has("ss2si");
    const Kind kind = result_.kind;
    if (kind >= Kind::fp_add && kind <= Kind::root) {
      const int elements = result_.words * (result_.packed && result_.single_precision ? 2 : 1);
      result_.flops = static_cast<std::uint8_t>(elements * (kind == Kind::fp_fused ? 2 : 1));
    }
    if (is_masked() || result_.target.type == Operand::Type::other) return;
    result_.vector_operation = vector_operation_of(name);
    result_.fusion = fusion_of(name);
    const ZydisDecodedOperand& last = visible(visible_count() - 1);
    if (last.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      result_.condition = static_cast<std::uint8_t>(last.imm.value.u);
    } else if (result_.vector_operation == VectorOperation::permute) {
      result_.vector_operation =
          VectorOperation::unknown;  // its control is in a register, and not a constant
    } else if (result_.vector_operation == VectorOperation::blend) {
      result_.condition =
          visible_count() == 4 ? number_of(last.reg.value) : std::uint8_t{first_vector_register};
    }
  }

  [[nodiscard]] bool is_masked() const {
    return has_mask_operand() && decoded_.avx.mask.reg != ZYDIS_REGISTER_K0;
  }

  /// Zydis lists AVX-512's write mask as the second operand, even where it masks nothing.
  [[nodiscard]] bool has_mask_operand() const {
    return decoded_.operand_count_visible > 1 &&
           operands_[1].encoding == ZYDIS_OPERAND_ENCODING_MASK;
  }

  [[nodiscard]] std::size_t visible_count() const {
    return std::max(decoded_.operand_count_visible - (has_mask_operand() ? 1U : 0U), 1U);
  }

  [[nodiscard]] const ZydisDecodedOperand& visible(std::size_t index) const {
    return operands_[index > 0 && has_mask_operand() ? index + 1 : index];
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
    // The address of a `lea` is plain arithmetic, so its registers are inputs.
    if (!memory.happens()) result_.inputs |= memory.inputs();
  }

  static Operand constant(std::uint64_t value) {
    return {Operand::Type::constant, no_register, 8, value};
  }

  [[nodiscard]] Operand operand(std::size_t index) const {
    if (index >= decoded_.operand_count) return {};
    const ZydisDecodedOperand& from = visible(index);
    const auto bytes = static_cast<std::uint8_t>(std::min(from.size / 8, 64));
    if (from.type == ZYDIS_OPERAND_TYPE_MEMORY) return {Operand::Type::memory, no_register, bytes};
    if (from.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      return constant(from.imm.value.u + (from.imm.is_relative != 0 ? result_.next() : 0));
    }
    const bool is_high_byte =
        from.reg.value >= ZYDIS_REGISTER_AH && from.reg.value <= ZYDIS_REGISTER_BH;
    const std::uint8_t number = number_of(from.reg.value);
    if (number >= first_vector_register && number < first_mask_register) {
      return {Operand::Type::vector_register, number, bytes};
    }
    if (number >= integer_registers || is_high_byte) return {Operand::Type::other};
    return {Operand::Type::integer_register, number, bytes};
  }

  /// Brings the forms with one, two and three operands to `target = left OPERATION right`.
  void arrange_operands() {
    std::size_t count = visible_count();
    // A vector instruction's immediate selects a mode, and is not an operand.
    if (result_.uses_vectors() && visible(count - 1).type == ZYDIS_OPERAND_TYPE_IMMEDIATE) --count;
    const std::size_t first_source = count >= 3 ? 1 : 0;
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

  /// Whether this is `xor eax, eax` or the like, whose result doesn't depend on the register.
  [[nodiscard]] bool clears_register() const {
    return Mnemonic{decoded_.mnemonic}.starts({"xor", "pxor"}) && has_one_register_twice();
  }

  [[nodiscard]] bool has_one_register_twice() const {
    const std::size_t count = decoded_.operand_count_visible;
    if (count < 2) return false;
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
