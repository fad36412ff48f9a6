// Stand-ins for libc's functions on short strings. Their own code works on vectors of bytes, whose
// values a walk lacks, and many kernels begin by looking up their arrays by name.
#pragma once

#include <cstdint>
#include <cstring>

#include <akin/detail/sampler/x86_64/machine.hpp>

namespace akin::detail::sampler {

class StringCalls {
 public:
  static constexpr double instructions_per_call = 14;

  /// Returns whether the function was passed over. It is not if the strings are long or unknown.
  static bool run(Machine& machine, Address function) {
    const Value first = machine.registers[rdi];
    const Value second = machine.registers[rsi];
    const Value size = machine.registers[rdx];
    if (!first) return false;
    Value result;
    if (function == reinterpret_cast<Address>(&std::strlen)) result = length(machine, *first);
    if (second && size && function == reinterpret_cast<Address>(&std::memcmp))
      result = compare(machine, *first, *second, *size);
    if (second && function == reinterpret_cast<Address>(&std::strcmp)) {
      if (const Value bytes = length(machine, *first))
        result = compare(machine, *first, *second, *bytes + 1);
    }
    if (result) machine.registers[rax] = result;
    return static_cast<bool>(result);
  }

 private:
  static constexpr std::uint64_t longest = 128;

  static Value length(Machine& machine, Address text) {
    for (std::uint64_t i = 0; i < longest; ++i) {
      const Value byte = machine.memory.load(text + i, 1);
      if (!byte) break;
      if (*byte == 0) return i;
    }
    return {};
  }

  static Value compare(Machine& machine, Address first, Address second, std::uint64_t size) {
    if (size > longest) return {};
    for (std::uint64_t i = 0; i < size; ++i) {
      const Value left = machine.memory.load(first + i, 1);
      const Value right = machine.memory.load(second + i, 1);
      if (!left || !right) return {};
      if (*left != *right) return (*left - *right) & low_bytes(4);
    }
    return 0;
  }
};

}  // namespace akin::detail::sampler
