// The interface of a back end that records where in the code the whole run's time goes, also
// outside scopes and before the first one.
#pragma once

#include <optional>

#include <akin/model/run.hpp>

namespace akin::detail {

class RunWatch {
 public:
  virtual ~RunWatch() = default;

  // These three are called with the collector's lock, whether or not the back end runs.

  /// Says whether the back end would start if the first scope began now.
  virtual void note_selection(bool is_selected) = 0;
  /// Called before any back end starts, since the time that this takes is not the program's.
  virtual void note_first_scope() = 0;
  virtual void note_reset() = 0;

  // These three are called without that lock, and only while the back end runs.

  /// Adds hot spots, parts and the time outside scopes.
  virtual void describe(Run& run) = 0;
  /// Adds hot spots and parts to the result of `measure`.
  virtual void describe_measured(Kernel& kernel) = 0;
  /// Called on the checkpoints' background thread, which can't name hot spots. `kernel_seconds` is
  /// the sum of the kernels' times.
  virtual std::optional<OutsideScopes> outside_for_checkpoint(double kernel_seconds) = 0;
};

}  // namespace akin::detail
