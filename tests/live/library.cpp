// Built as a shared library and as plugins, each with its own ENTRY.
#include <cstdlib>

#include <akin/scope.hpp>

namespace {

/// That of a shared library runs before anything in the program.
[[gnu::constructor]] void start() {
  if (std::getenv("MARK_LIBRARY") != nullptr) AKIN_SCOPE("early");
}

}  // namespace

extern "C" __attribute__((visibility("default"))) void ENTRY() {
  AKIN_SCOPE(KERNEL);
  // An empty scope would draw the warning `empty_scopes` whenever loading a plugin is slow.
  for (volatile int i = 0; i < 100'000;) i = i + 1;
}
