// Models libc's functions on short strings. Their real code works on vectors of bytes, which the
// emulator doesn't compute, and many kernels begin by looking up their arrays by name.
#pragma once

#include <cstdint>
#include <cstring>

#include <akin/detail/sampler/x86_64/emulator.hpp>

namespace akin::detail::sampler {

class StringCalls {
 public:
  static constexpr double instructions_per_call = 14;

  /// Returns whether the model has replaced `function`. It doesn't if the strings are long or
  /// unknown.
  static bool run(Emulator& emulator, Address function) {
    const Value first = emulator.registers[rdi];
    const Value second = emulator.registers[rsi];
    const Value size = emulator.registers[rdx];
    if (!first) return false;
    Value result;
    if (function == reinterpret_cast<Address>(&std::strlen)) result = length(emulator, *first);
    if (second && size && function == reinterpret_cast<Address>(&std::memcmp))
      result = compare(emulator, *first, *second, *size);
    if (second && function == reinterpret_cast<Address>(&std::strcmp)) {
      if (const Value bytes = length(emulator, *first))
        result = compare(emulator, *first, *second, *bytes + 1);
    }
    if (result) emulator.registers[rax] = result;
    return static_cast<bool>(result);
  }

 private:
  static constexpr std::uint64_t longest = 128;

  static Value length(Emulator& emulator, Address text) {
    for (std::uint64_t i = 0; i < longest; ++i) {
      const Value byte = emulator.memory.load(text + i, 1);
      if (!byte) break;
      if (*byte == 0) return i;
    }
    return {};
  }

  static Value compare(Emulator& emulator, Address first, Address second, std::uint64_t size) {
    if (size > longest) return {};
    for (std::uint64_t i = 0; i < size; ++i) {
      const Value left = emulator.memory.load(first + i, 1);
      const Value right = emulator.memory.load(second + i, 1);
      if (!left || !right) return {};
      if (*left != *right) return (*left - *right) & low_bytes(4);
    }
    return 0;
  }
};

}  // namespace akin::detail::sampler
