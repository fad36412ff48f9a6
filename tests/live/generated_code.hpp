// Machine code that a test generates while it runs.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>

#include "support/catch.hpp"

/// A page of code that belongs to no file, like that of a JIT compiler.
class GeneratedCode {
 public:
  GeneratedCode() { REQUIRE(page_ != MAP_FAILED); }
  GeneratedCode(const GeneratedCode&) = delete;
  GeneratedCode& operator=(const GeneratedCode&) = delete;
  ~GeneratedCode() { munmap(page_, size); }

  void write(std::initializer_list<unsigned char> bytes) {
    std::copy(bytes.begin(), bytes.end(), static_cast<unsigned char*>(page_));
  }

  [[nodiscard]] const void* address() const { return page_; }

 private:
  static constexpr std::size_t size = 4096;

  void* page_ =
      mmap(nullptr, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
};
