#pragma once

#include <cstdio>
#include <cstdlib>

#include "catch.hpp"

/// Leaves a test that lacks data or a package. CTest shows it as skipped; in CI it fails.
#define SKIP_UNLESS(condition, missing)                             \
  do {                                                              \
    if (condition) break;                                           \
    if (std::getenv("CI") != nullptr) FAIL("CI needs " << missing); \
    std::printf("SKIPPED: needs %s\n", missing);                    \
    return;                                                         \
  } while (false)
