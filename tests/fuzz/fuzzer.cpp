// libFuzzer's way in. The variable FUZZ_TARGET names the target.
#include <cstdint>

#include <akin/detail/system/machine_facts.hpp>
#include <akin/scope.hpp>

#include "targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const fuzz::Target target = fuzz::targets().at(akin::detail::environment("FUZZ_TARGET"));
  fuzz::succeeds([&] { target({data, data + size}); });
  return 0;
}
