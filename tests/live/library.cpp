// Built as a shared library and as plugins, each with its own ENTRY.
#include <akin/scope.hpp>

extern "C" __attribute__((visibility("default"))) void ENTRY() { AKIN_SCOPE(KERNEL); }
