// Decides after which kernels akin waits for their device.
#pragma once

#include <algorithm>
#include <cstdint>

#include <akin/collect/measure.hpp>
#include <akin/detail/collect/settings.hpp>

namespace akin::detail::kokkos {

/// The values are those of `Kokkos::Tools::Experimental::DeviceType`.
enum class DeviceType : std::uint8_t { serial = 0, openmp = 1, cuda = 2, threads = 6 };

/// The type is the top byte of a device's number, but Kokkos 3.6.00 shifts it by only 17 bits.
/// Other versions leave those bits zero for Serial, so both forms can be read.
inline DeviceType type_of(std::uint32_t device) {
  const std::uint32_t top_byte = device >> 24U;
  return static_cast<DeviceType>(top_byte != 0 ? top_byte : device >> 17U);
}

inline bool is_cupti_running() {
  const Profile profile = snapshot();
  const auto& backends = profile.runs().front().origin.backends;
  return std::any_of(backends.begin(), backends.end(), [](const BackendStatus& backend) {
    return backend.name == "cupti" && backend.available;
  });
}

/// Whether to wait for a device after its kernel; without that, the scope would time only the
/// launch. Kernels on the CPU have ended when Kokkos says so, and `cupti` follows CUDA's launches
/// by itself.
inline bool needs_fence(std::uint32_t device) {
  const DeviceType type = type_of(device);
  if (type == DeviceType::serial || type == DeviceType::openmp || type == DeviceType::threads) {
    return false;
  }
  if (!allows_kokkos_fence()) return false;
  if (type != DeviceType::cuda) return true;
  static const bool is_followed = is_cupti_running();
  return !is_followed;
}

}  // namespace akin::detail::kokkos
