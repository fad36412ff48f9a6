// Built as a shared library and as plugins, each with its own ENTRY.
#include <cstdlib>

#include <akin/scope.hpp>

namespace {

/// That of a shared library runs before anything in the program.
[[gnu::constructor]] void start() {
  if (std::getenv("MARK_LIBRARY") != nullptr) AKIN_SCOPE("early");
}

}  // namespace

extern "C" __attribute__((visibility("default"))) void ENTRY() { AKIN_SCOPE(KERNEL); }
