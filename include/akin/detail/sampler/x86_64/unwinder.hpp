// Finds the callers of a sampled function, from its file's unwind tables and the copy of the stack.
#pragma once

#include <dwarf.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

#include <akin/detail/sampler/sources/sample.hpp>
#include <akin/detail/sampler/symbols/elf_file.hpp>

namespace akin::detail::sampler {

/// The registers that unwinding needs. A frame is found from `rsp` or `rbp`, or rarely `rbx`.
struct StackFrame {
  Address ip;
  Address rsp;
  Address rbp;
  Address rbx;
};

/// Says how to get from the frame at one instruction to its caller's.
struct FrameRule {
  /// Returns nothing if the caller's frame lies beyond the sample's copy of the stack.
  [[nodiscard]] std::optional<StackFrame> caller_of(const StackFrame& frame,
                                                    const Sample& sample) const {
    const Address top = frame.*base + offset;
    const std::optional<Address> ip = sample.stack_word(top - sizeof(Address));
    if (!ip || top <= frame.rsp) return std::nullopt;
    // A register that an epilogue has popped is still listed, at a place below the copy.
    const auto restored = [&](const std::optional<Address>& slot, Address now) {
      return slot ? sample.stack_word(top + *slot).value_or(now) : now;
    };
    return StackFrame{*ip, top, restored(rbp_slot, frame.rbp), restored(rbx_slot, frame.rbx)};
  }

  /// The caller's stack pointer is this register plus `offset`.
  Address StackFrame::*base;
  Address offset;
  /// Where the caller's registers are saved, relative to its stack pointer.
  std::optional<Address> rbp_slot;
  std::optional<Address> rbx_slot;
};

class UnwindTables {
 public:
  explicit UnwindTables(const ElfFile& file) : tables_{libdw().dwarf_getcfi_elf(file.elf())} {}
  ~UnwindTables() { libdw().dwarf_cfi_end(tables_); }
  UnwindTables(const UnwindTables&) = delete;
  UnwindTables& operator=(const UnwindTables&) = delete;

  /// Returns nothing unless the rule at `address` is a register plus a constant.
  [[nodiscard]] std::optional<FrameRule> rule_at(Address address) const {
    Dwarf_Frame* found = nullptr;
    if (libdw().dwarf_cfi_addrframe(tables_, address, &found) != 0) return std::nullopt;
    const std::unique_ptr<Dwarf_Frame, void (*)(void*)> frame{found, std::free};
    Dwarf_Op* steps = nullptr;
    std::size_t count = 0;
    if (libdw().dwarf_frame_cfa(found, &steps, &count) != 0 || count != 1 ||
        steps->atom != DW_OP_bregx)
      return std::nullopt;
    Address StackFrame::*base = nullptr;
    if (steps->number == rsp_number) base = &StackFrame::rsp;
    if (steps->number == rbp_number) base = &StackFrame::rbp;
    if (steps->number == rbx_number) base = &StackFrame::rbx;
    if (base == nullptr) return std::nullopt;
    return FrameRule{base, steps->number2, slot_of(found, rbp_number), slot_of(found, rbx_number)};
  }

 private:
  // DWARF's numbers for the registers.
  static constexpr std::uint8_t rbx_number = 3;
  static constexpr std::uint8_t rbp_number = 6;
  static constexpr std::uint8_t rsp_number = 7;

  static std::optional<Address> slot_of(Dwarf_Frame* frame, int number) {
    std::array<Dwarf_Op, 3> room{};
    Dwarf_Op* steps = nullptr;
    std::size_t count = 0;
    if (libdw().dwarf_frame_register(frame, number, room.data(), &steps, &count) != 0 ||
        count != 2 || steps[0].atom != DW_OP_call_frame_cfa || steps[1].atom != DW_OP_plus_uconst)
      return std::nullopt;
    return steps[1].number;
  }

  Dwarf_CFI* tables_;
};

}  // namespace akin::detail::sampler
