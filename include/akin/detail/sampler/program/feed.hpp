// The interface of a source of samples from another program, with all its threads and children.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>

#include <akin/detail/sampler/attribution/code_mapping.hpp>
#include <akin/detail/sampler/sources/sample.hpp>

namespace akin::detail::sampler {

/// Receives what happens in a program, in order of time for each process.
class FeedListener {
 public:
  virtual ~FeedListener() = default;

  virtual void on_sample(pid_t process, pid_t thread, const Sample& sample) = 0;
  /// The process has ended, or has replaced its program by `exec`.
  virtual void on_end(pid_t process) = 0;

  // A feed need not report these two. The listener then reads the mappings from /proc, which works
  // only while they exist.
  virtual void on_fork(pid_t parent, pid_t child) = 0;
  virtual void on_mapping(pid_t process, const CodeMapping& code) = 0;
};

class Feed {
 public:
  virtual ~Feed() = default;

  /// Returns the CPU time in user mode that one sample stands for.
  [[nodiscard]] virtual std::chrono::nanoseconds period() const = 0;

  /// Returns the time in which a busy thread fills a buffer, after which its samples are lost.
  [[nodiscard]] virtual std::chrono::nanoseconds time_to_fill() const = 0;

  /// Starts to sample a child process from its next `exec` on. Throws if that is not possible.
  virtual void attach(pid_t child) = 0;

  /// Passes on all that has happened since the last call.
  virtual void read(FeedListener& listener) = 0;
};

}  // namespace akin::detail::sampler
