// The files through which the collector, in each process of a program, hands its profile to `akin
// run`. Their names and locks are a private protocol of the library, so parts_folder.cpp uses its
// internals. Other programs set AKIN_OUTPUT themselves, and call `merge_files`.
#pragma once

#include <cstddef>
#include <string>

#include <akin/model/profile.hpp>

namespace akin::command {

/// The file that a process writes if AKIN_OUTPUT is `pattern`, with `%p` and `%r` filled in. Under
/// a parallel launcher the name always has the rank.
std::string output_path_for(const std::string& pattern);

/// The folder in which each process leaves its part of the profile, in a subfolder for each repeat.
/// It lies beside the output, which other nodes can reach too. It is removed only if it is empty or
/// on request, so that nothing measured is lost.
class PartsFolder {
 public:
  explicit PartsFolder(const std::string& output);
  PartsFolder(const PartsFolder&) = delete;
  PartsFolder& operator=(const PartsFolder&) = delete;
  ~PartsFolder();

  [[nodiscard]] const std::string& path() const { return path_; }

  /// Creates the subfolder of the next repeat, and returns the value of AKIN_OUTPUT for it.
  std::string add_repeat();

  [[nodiscard]] bool has_parts() const;

  /// Whether processes that the program has left behind still write. A signal that has ended the
  /// program may be ending them too, so this waits for up to a second.
  [[nodiscard]] bool has_writers() const;

  /// The profile of all parts. It has no runs if no process left any.
  [[nodiscard]] Profile merged() const;

  void remove() const;

 private:
  [[nodiscard]] std::string folder_of(std::size_t repeat) const;

  std::string path_;
  std::size_t repeats_ = 0;
};

}  // namespace akin::command
