// Finds a CPU's top-down formulas. A new CPU model needs only a row in its vendor's file.
#pragma once

#include <string_view>

#include <akin/detail/features/topdown/amd.hpp>
#include <akin/detail/features/topdown/arm.hpp>
#include <akin/detail/features/topdown/intel.hpp>

namespace akin::detail::topdown {

/// Calls `visit(vendor, cpu)` for every row of the vendors' tables.
template <class Visit>
void for_each_cpu(Visit visit) {
  for (const Cpu& cpu : intel::cpus) visit("GenuineIntel", cpu);
  for (const Cpu& cpu : amd::cpus) visit("AuthenticAMD", cpu);
  for (const Cpu& cpu : arm::cpus) visit("0x41", cpu);
}

inline const Cpu* find_cpu(const CpuId& id) {
  const Cpu* found = nullptr;
  for_each_cpu([&](std::string_view vendor, const Cpu& cpu) {
    const bool has_model = cpu.first_model <= id.model && id.model <= cpu.last_model;
    if (vendor == id.vendor && cpu.family == id.family && has_model) found = &cpu;
  });
  return found;
}

inline const Core* find_core(std::string_view name) {
  const Core* found = nullptr;
  for_each_cpu([&](std::string_view /*vendor*/, const Cpu& cpu) {
    for (const Core* core : {cpu.core, cpu.efficient_core}) {
      if (core != nullptr && core->name == name) found = core;
    }
  });
  return found;
}

}  // namespace akin::detail::topdown
