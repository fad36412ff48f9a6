// Imitates a Kokkos that has every kind of device. It loads the tool that its first argument
// names, and prints what fences that asks for. The second is the shift of a device's type.
#include <dlfcn.h>

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstdio>
#include <string>

namespace tools = Kokkos::Tools::Experimental;

template <class Function>
Function find(void* tool, const char* name) {
  return reinterpret_cast<Function>(dlsym(tool, name));
}

int main(int /*argc*/, char** argv) {
  static const unsigned long shift = std::stoul(argv[2]);
  void* tool = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  tools::ToolSettings settings{true, {}};
  find<tools::requestToolSettingsFunction>(tool, "kokkosp_request_tool_settings")(1, &settings);
  std::printf("global %d, after:", settings.requires_global_fencing ? 1 : 0);

  tools::ToolProgrammingInterface actions{};
  actions.fence = [](std::uint32_t device) { std::printf(" %u", device >> shift); };
  find<tools::provideToolProgrammingInterfaceFunction>(
      tool, "kokkosp_provide_tool_programming_interface")(1, actions);
  using tools::DeviceType;
  for (const DeviceType type :
       {DeviceType::Serial, DeviceType::OpenMP, DeviceType::Cuda, DeviceType::HIP,
        DeviceType::OpenMPTarget, DeviceType::HPX, DeviceType::Threads, DeviceType::SYCL}) {
    std::uint64_t id = 0;
    find<Kokkos::Tools::beginFunction>(tool, "kokkosp_begin_parallel_for")(
        "k", static_cast<std::uint32_t>(type) << shift, &id);
    find<Kokkos::Tools::endFunction>(tool, "kokkosp_end_parallel_for")(id);
  }
  std::puts("");
}
