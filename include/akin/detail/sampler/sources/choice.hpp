// Decides whether the sampler can run here, and with which source of samples.
#pragma once

#include <cerrno>
#include <cstring>
#include <string>

#include <akin/detail/sampler/sources/ring_source.hpp>
#include <akin/detail/sampler/sources/signal_source.hpp>

namespace akin::detail::sampler {

inline void require_readable_memory() {
  if (!is_survivable({SYS_process_vm_readv}))
    throw Error{
        "a seccomp filter kills on process_vm_readv, and the sampler reads code with it; allow "
        "that call"};
  const char original = 1;
  char copy = 0;
  if (read_memory(this_thread_id(), reinterpret_cast<Address>(&original), &copy, 1) == 1) return;
  fail(
      "process_vm_readv failed ({}), and the sampler reads code with it; allow that call in the "
      "container's seccomp profile",
      std::strerror(errno));
}

struct SourceChoice {
  bool uses_ring;
  std::string description;
};

/// Throws an error that gives both causes if the signal source doesn't work either.
inline SourceChoice signal_source_as(const std::string& why_no_ring) {
  try {
    SignalSource::require_available();
  } catch (const Error& error) {
    fail("{}; and {}", why_no_ring, error.what());
  }
  return {false, "signal source (a CPU-time timer), as " + why_no_ring};
}

/// `forced` is the value of AKIN_SAMPLER. Throws an error that gives the cause if no source works.
inline SourceChoice choose_source(const std::string& forced) {
  if (!forced.empty() && forced != "ring" && forced != "signal") {
    fail("AKIN_SAMPLER is '{}', but must be 'ring' or 'signal'", forced);
  }
  std::string why_no_ring = "AKIN_SAMPLER asks for the signal source";
  try {
    if (forced != "signal") {
      RingSource::require_available();
      return {true, "ring source (perf's task clock)"};
    }
  } catch (const Error& error) {
    if (forced == "ring") throw;
    why_no_ring = error.what();
  }
  return signal_source_as(why_no_ring);
}

}  // namespace akin::detail::sampler
