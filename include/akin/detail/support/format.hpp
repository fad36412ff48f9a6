// Brings in `fmt::format`, by the cheapest header that has it.
#pragma once

#include <fmt/core.h>
#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif
