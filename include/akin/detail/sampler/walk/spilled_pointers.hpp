// Invents addresses for arrays whose pointers a walk can't know. A compiler that runs out of
// registers keeps pointers in vector registers or below the stack pointer, and a sample has
// neither. With an invented start, such an array still shows how it is accessed.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <optional>

#include <akin/detail/sampler/x86_64/emulator.hpp>

namespace akin::detail::sampler {

class SpilledPointers {
 public:
  static bool is_invented(Address address) { return (address & invented) != 0; }

  void start() {
    starts_.fill({});
    written_.reset();
  }

  /// Notes an instruction that is about to run.
  void note(const Instruction& instruction) {
    const Value start = start_fetched_by(instruction);
    for (std::size_t i = 0; i < integer_registers; ++i) {
      if ((instruction.outputs >> i & 1U) != 0) starts_[i] = start;
    }
    written_ |= instruction.outputs;
    const std::optional<std::size_t> place = place_in_red_zone(instruction.memory);
    if (place && instruction.memory.stores) written_.set(*place);
  }

  /// Returns an invented address, if the access adds a known index to a spilled pointer.
  [[nodiscard]] Value address_of(const MemoryAccess& access, const Registers& registers) const {
    if (access.base >= integer_registers || access.index >= integer_registers) return {};
    const Value base = registers[access.base];
    const Value index = registers[access.index];
    if (index && starts_[access.base])
      return *starts_[access.base] + *index * access.scale + access.offset;
    if (base && starts_[access.index] && access.scale == 1)
      return *starts_[access.index] + *base + access.offset;
    return {};
  }

 private:
  static constexpr Address invented = Address{1} << 62U;  // no address of a program has this bit
  static constexpr std::size_t red_zone_words = red_zone / 8;

  /// A place is where a pointer may be spilled. The registers come first, by their own numbers, and
  /// then the words of the red zone.
  using Places = std::bitset<register_count + red_zone_words>;

  static std::optional<std::size_t> place_in_red_zone(const MemoryAccess& access) {
    const Address word = (-access.offset - 1) / 8;
    if (access.base != rsp || access.index != no_register || word >= red_zone_words)
      return std::nullopt;
    return register_count + word;
  }

  /// Returns the start of the array whose pointer the instruction may fetch. Each place has its
  /// own, far from all others. A place that the walk has written to may hold data instead.
  [[nodiscard]] Value start_fetched_by(const Instruction& instruction) const {
    constexpr unsigned bits_per_array = 48;
    std::optional<std::size_t> place;
    if (instruction.moves_out_of_vector()) place = lowest(instruction.inputs);
    if (instruction.kind == Kind::move && instruction.memory.loads)
      place = place_in_red_zone(instruction.memory);
    if (!place || written_[*place]) return {};
    return invented + (Address{*place + 1} << bits_per_array);
  }

  std::array<Value, integer_registers> starts_;
  Places written_;
};

}  // namespace akin::detail::sampler
