// All of the library's AKIN_ variables, and the only code that reads them.
//
// The collector reads them in two steps. Those that it needs before `main` are read when it is
// loaded. Those of the back ends are read when the back ends start, at the first scope, so a
// program may set them with `setenv` until then. A forked child keeps what its parent has read, and
// `doctor` reads the back ends' variables anew at each call.
#pragma once

#include <string>
#include <string_view>

#include <akin/detail/support/text.hpp>
#include <akin/detail/system/environment_variable.hpp>
#include <akin/detail/system/log.hpp>

namespace akin::detail {

// These two are also set for, or read from, the programs that akin samples from outside.
inline constexpr const char* labels_variable = "AKIN_LABELS";
inline constexpr const char* output_variable = "AKIN_OUTPUT";

/// Parses the value of a variable that is on or off. Any other value gives a warning.
inline bool parse_switch(const char* variable, std::string_view text, bool by_default) {
  const std::string value = lower_case(trimmed(text));
  if (value == "1" || value == "on" || value == "true" || value == "yes") return true;
  if (value == "0" || value == "off" || value == "false" || value == "no") return false;
  if (!value.empty()) log_line(std::string{variable} + " is ignored, as it is neither 1 nor 0");
  return by_default;
}

/// The variables' values. A text is empty if its variable isn't set. It is parsed by the part that
/// uses it, so that a bad value stops only that back end, and is ignored if that doesn't start.
struct Settings {
  // These are read when the collector is loaded.

  /// AKIN_BACKEND: `auto` (the default), `off`, or a list of back ends.
  std::string backends;
  /// AKIN_LABELS: `key=value` pairs that tell this run from other experiments. Default: none.
  std::string labels;
  /// AKIN_OUTPUT: the profile's file, in which `%p` is the process id and `%r` the MPI rank.
  /// Default: no file is written.
  std::string output;
  /// AKIN_CHECKPOINT_SECONDS: the most that a killed program may lose, from 0.01 up. Default: 60.
  std::string checkpoint_seconds;
  /// AKIN_STRICT: whether a named back end that can't run, or an output that can't be written, ends
  /// the program. akin's own named back ends then start, and get their settings, before `main`.
  bool is_strict = false;

  // These are read when the back ends start.

  /// AKIN_SAMPLER: `ring` or `signal` forces the source of samples. Default: the ring if it works.
  std::string sampler_source;
  /// AKIN_SAMPLER_HZ: samples per CPU second, from 10 to 10,000. Default: 333, and fewer in a long
  /// run.
  std::string sampler_hz;
  /// AKIN_PERF_EVENTS: the events of the `perf` back end. Default: none, so that it doesn't run.
  std::string perf_events;
  /// AKIN_PAPI_EVENTS: the events of the `papi` back end. Default: a few presets.
  std::string papi_events;
  /// AKIN_TOPDOWN_PASS: the one group of top-down events to count, from 1. Default: all groups.
  std::string topdown_pass;
  /// AKIN_EVERY_CALL: whether counters are read at every call of a short kernel. Default: off.
  std::string every_call;
  /// AKIN_GPU_FEATURES: the GPU's feature sets, or `none` for times alone. Default: `gpu_traffic`.
  std::string gpu_features;
  /// AKIN_GPU_LAUNCHES: how many first launches of each GPU kernel are counted, from 1 to 1,000.
  /// Default: 3, within a budget of time unless the features need replay.
  std::string gpu_launches;
  /// AKIN_GPU_WAIT: for how many seconds akin waits for a busy GPU. Default: 2.
  std::string gpu_wait;

  [[nodiscard]] bool reads_every_call() const {
    return parse_switch("AKIN_EVERY_CALL", every_call, false);
  }
};

/// Returns the settings that are read when the collector is loaded; the others are empty.
inline Settings read_collector_settings() {
  Settings settings;
  settings.backends = environment("AKIN_BACKEND");
  settings.labels = environment(labels_variable);
  settings.output = environment(output_variable);
  settings.checkpoint_seconds = environment("AKIN_CHECKPOINT_SECONDS");
  settings.is_strict = parse_switch("AKIN_STRICT", environment("AKIN_STRICT"), false);
  return settings;
}

/// Returns `settings` with those of the back ends filled in.
inline Settings with_backend_settings(Settings settings) {
  settings.sampler_source = environment("AKIN_SAMPLER");
  settings.sampler_hz = environment("AKIN_SAMPLER_HZ");
  settings.perf_events = environment("AKIN_PERF_EVENTS");
  settings.papi_events = environment("AKIN_PAPI_EVENTS");
  settings.topdown_pass = environment("AKIN_TOPDOWN_PASS");
  settings.every_call = environment("AKIN_EVERY_CALL");
  settings.gpu_features = environment("AKIN_GPU_FEATURES");
  settings.gpu_launches = environment("AKIN_GPU_LAUNCHES");
  settings.gpu_wait = environment("AKIN_GPU_WAIT");
  return settings;
}

/// AKIN_KOKKOS_FENCE: whether akin may wait for a device after a Kokkos kernel. Default: on. It
/// belongs to the Kokkos callbacks and not to the collector, and is read after the first kernel
/// that runs on a device.
inline bool allows_kokkos_fence() {
  static const bool is_allowed =
      parse_switch("AKIN_KOKKOS_FENCE", environment("AKIN_KOKKOS_FENCE"), true);
  return is_allowed;
}

}  // namespace akin::detail
