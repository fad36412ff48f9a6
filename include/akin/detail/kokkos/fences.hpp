// Decides after which kernels akin waits for their device.
#pragma once

#include <algorithm>
#include <cstdint>

#include <akin/collect/measure.hpp>
#include <akin/detail/collect/environment.hpp>

namespace akin::detail::kokkos {

/// As `Kokkos::Tools::Experimental::DeviceType` has it.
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

/// A host's kernels have ended when Kokkos says so, and `cupti` follows launches by itself. For
/// all others, the timer would see only the launch.
inline bool needs_fence(std::uint32_t device) {
  const DeviceType type = type_of(device);
  if (type == DeviceType::serial || type == DeviceType::openmp || type == DeviceType::threads) {
    return false;
  }
  static const bool is_allowed = is_switched_on("AKIN_KOKKOS_FENCE", true);
  if (!is_allowed) return false;
  if (type != DeviceType::cuda) return true;
  static const bool is_followed = is_cupti_running();
  return !is_followed;
}

}  // namespace akin::detail::kokkos
