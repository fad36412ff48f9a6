// Helpers for the tests that walk known machine code.
#pragma once

#include <akin/detail/system/memory.hpp>

/// Code for the sampler to read. The label `1` is its start.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a literal
#define MACHINE_CODE(name, instructions) \
  extern "C" const char name[];          \
  asm(".pushsection .text\n" #name ":\n1:" instructions "\nud2\n.popsection")
// NOLINTEND(bugprone-macro-parentheses)

inline akin::detail::Address address_of(const void* pointer) {
  return reinterpret_cast<akin::detail::Address>(pointer);
}
