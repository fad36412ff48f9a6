// The record that a source writes for each sample.
#pragma once

#include <asm/perf_regs.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include <akin/detail/system/memory.hpp>

namespace akin::detail::sampler {

/// A thread's state at one moment, laid out as perf writes it. The signal source writes the same.
struct Sample {
  static constexpr std::uint64_t fields = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  /// Selects all general registers, the instruction pointer and the flags, but no segment register.
  static constexpr std::uint64_t register_mask =
      ((1U << (PERF_REG_X86_FLAGS + 1)) - 1) | (0xffU << PERF_REG_X86_R8);
  /// The top of the stack is copied, since the sample is analysed later, when its frame may be
  /// gone.
  static constexpr std::size_t stack_capacity = 1024;

  /// Returns the word at `address` in the copy of the stack, or nothing if the copy lacks it.
  [[nodiscard]] std::optional<Address> stack_word(Address address) const {
    const std::size_t size = std::min<std::size_t>(stack_size, stack.size());
    if (address - rsp >= size || size - (address - rsp) < sizeof(Address)) return std::nullopt;
    Address word = 0;
    std::memcpy(&word, &stack[address - rsp], sizeof word);
    return word;
  }

  perf_event_header header;
  std::uint64_t abi;
  std::uint64_t rax, rbx, rcx, rdx, rsi, rdi, rbp, rsp, ip, flags;
  std::array<std::uint64_t, 8> r8_to_r15;
  std::uint64_t stack_field_size;
  std::array<unsigned char, stack_capacity> stack;
  std::uint64_t stack_size;
};

/// Two samples of one thread that lie close together.
struct Burst {
  Sample first;
  Sample second;
  double seconds;  // for how long the thread worked between them
};

}  // namespace akin::detail::sampler
