#pragma once

#include <cstdio>
#include <cstdlib>

#include "catch.hpp"

/// Leaves a test that this machine or build can't run. CTest shows it as skipped.
#define SKIP_IF(condition, reason)                             \
  do {                                                         \
    if (!(condition)) break;                                   \
    std::printf("SKIPPED: %s\n", std::string{reason}.c_str()); \
    return;                                                    \
  } while (false)

/// The same for a test that lacks data or a package, except that in CI it fails.
#define SKIP_UNLESS(condition, missing)                               \
  do {                                                                \
    if (condition) break;                                             \
    if (std::getenv("CI") != nullptr) FAIL("CI needs " << (missing)); \
    SKIP_IF(true, std::string{"needs "} + (missing));                 \
  } while (false)
