// What a walk through another process needs to know besides its memory. In akin's own process,
// scopes say where a kernel ends, and the linker says where functions are.
#pragma once

#include <cstdint>

#include <akin/detail/system/threads.hpp>

namespace akin::detail::sampler {

/// Numbers the kernels of another program, from 1.
using KernelNumber = std::uint32_t;

class OtherProgram {
 public:
  virtual ~OtherProgram() = default;

  /// Returns the kernel whose code is at `address`, or zero if the code works for its caller.
  virtual KernelNumber kernel_at(Address address) = 0;

  /// If a function that walks recognise, such as `free`, starts at `address`, returns the address
  /// of the same function in this process. Otherwise returns zero.
  virtual Address own_copy_of(Address address) = 0;
};

}  // namespace akin::detail::sampler
