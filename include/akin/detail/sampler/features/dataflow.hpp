// Tells a kernel's data from its loop counters and addresses, and finds its chains of dependence.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/features/strides.hpp>

namespace akin::detail::sampler {

/// Where a value comes from.
struct Lineage {
  std::uint16_t cycles = 0;      // along its longest chain of operations on data
  std::uint16_t loads = 0;       // along its longest chain of loads that wait for one another
  std::uint16_t all_cycles = 0;  // the same as `cycles`, with counters and addresses
  std::uint16_t multiplies = 0;  // of integers, in one chain
  bool is_data = false;

  void join(const Lineage& other) {
    is_data = is_data || other.is_data;
    cycles = std::max(cycles, other.cycles);
    loads = std::max(loads, other.loads);
    all_cycles = std::max(all_cycles, other.all_cycles);
    multiplies = std::max(multiplies, other.multiplies);
  }
};

class Dataflow {
 public:
  struct Flow {
    bool on_data;
    bool address_from_data;
  };

  void start() {
    registers_.fill({});
    for (std::size_t i = first_vector_register; i < register_count; ++i) {
      registers_[i].is_data = true;
    }
    slots_.fill({});
    longest_ = {};
  }

  /// Before the same turns are followed again, which in truth would reach other elements.
  void forget_elements() {
    for (Slot& slot : slots_) {
      if (!slot.is_variable) slot = {};
    }
  }

  Flow follow(const Step& step, Motion motion) {
    const Instruction& instruction = *step.instruction;
    if (instruction.kind == Kind::stack) return forget(instruction.outputs);
    if (instruction.kind == Kind::call || instruction.kind == Kind::return_) return {};
    const Lineage address = joined(instruction.memory.inputs());
    Lineage value = joined(instruction.inputs);
    if (instruction.memory.loads) value.join(loaded(step, motion, address));
    // No index takes this many multiplications in a row, but a generator or a hash does.
    constexpr std::uint32_t most_for_an_index = 3;
    if (instruction.kind == Kind::integer_multiply) ++value.multiplies;
    add(value.all_cycles, latency(instruction.kind));
    value.is_data = value.is_data || value.multiplies > most_for_an_index ||
                    (instruction.outputs >> first_vector_register) != 0 ||
                    instruction.kind == Kind::bit_mixing || instruction.kind == Kind::divide;
    if (value.is_data) add(value.cycles, latency(instruction.kind));
    for (RegisterSet left = instruction.outputs & ~only(rsp); left != 0; left &= left - 1) {
      registers_[lowest(left)] = value;
    }
    if (instruction.memory.stores && step.address) {
      slot_at(*step.address) = {*step.address, value, motion == Motion::fixed};
    }
    longest_.join(value);
    return {value.is_data, address.is_data};
  }

  [[nodiscard]] const Lineage& longest() const { return longest_; }

 private:
  struct Slot {
    Address address = 0;
    Lineage value;
    bool is_variable = false;
  };

  /// Before version 10, GCC's -Wconversion objects to `+=` on a short integer.
  static void add(std::uint16_t& cycles, std::uint16_t more) {
    cycles = static_cast<std::uint16_t>(cycles + more);
  }

  /// Typical of recent x86 cores; only the proportions matter.
  static std::uint16_t latency(Kind kind) {
    switch (kind) {
      case Kind::move:
        return 0;
      case Kind::integer_multiply:
      case Kind::fp_add:
        return 3;
      case Kind::fp_multiply:
      case Kind::fp_fused:
      case Kind::convert:
        return 4;
      case Kind::divide:
      case Kind::root:
        return 15;
      default:
        return 1;
    }
  }

  static std::size_t lowest(RegisterSet set) {
    return static_cast<std::size_t>(__builtin_ctzll(set));
  }

  Slot& slot_at(Address address) {
    return slots_[(address >> 2U ^ address >> 12U) % slots_.size()];
  }

  [[nodiscard]] Lineage joined(RegisterSet set) const {
    Lineage all;
    for (; set != 0; set &= set - 1) all.join(registers_[lowest(set)]);
    return all;
  }

  Lineage loaded(const Step& step, Motion motion, const Lineage& address) {
    constexpr std::uint16_t load_latency = 5;
    Lineage value;
    if (motion != Motion::fixed) {
      value = address;
      value.is_data = true;
      value.multiplies = 0;
      add(value.cycles, load_latency);
      add(value.all_cycles, load_latency);
      ++value.loads;
    }
    if (step.address && slot_at(*step.address).address == *step.address) {
      value.join(slot_at(*step.address).value);
    }
    return value;
  }

  Flow forget(RegisterSet set) {
    for (; set != 0; set &= set - 1) registers_[lowest(set)] = {};
    return {};
  }

  std::array<Lineage, register_count> registers_;
  std::array<Slot, 128> slots_;
  Lineage longest_;
};

}  // namespace akin::detail::sampler
