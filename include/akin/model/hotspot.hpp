// Where in the source a kernel's time goes, and the time that belongs to no kernel.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace akin {

/// A line of source code in which samples fell.
struct Hotspot {
  /// The function that holds the line, even if the compiler inlined it. For a routine of the
  /// language's runtime, such as `exp`, this is the routine and the line is that of the call. Code
  /// without symbols is named by its module and offset, as in `libfoo.so+0x1a40`.
  std::string function;
  std::string file;      ///< The source file. It is empty without debug information.
  std::size_t line = 0;  ///< The line's number, or zero without debug information.
  double share = 0;      ///< The part of the time that was spent here, from 0 to 1.
};

/// The time of a run that belongs to no kernel. If the kernels are scopes, that is the code outside
/// all of them. If they are functions or loops, it is those too small to describe. It is CPU time
/// in user mode, summed over threads and processes. In a run with scopes, an OpenMP team counts
/// once, as it does for a scope around its region.
struct OutsideScopes {
  double seconds = 0;  ///< The time of such code, without `waiting_seconds`.
  /// The time outside all kernels that threads spent in OpenMP's runtime, in MPI or spinning.
  double waiting_seconds = 0;
  /// The time of the whole run: these two, and the kernels' own times.
  double run_seconds = 0;
  std::vector<Hotspot> hotspots;  ///< The hottest lines, as shares of `seconds`, largest first.
};

}  // namespace akin
