// Gathers one profile from all the processes of another program, as `akin run` does.
#pragma once

#include <cstddef>
#include <string>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// Returns the file that this process would write if `AKIN_OUTPUT` were `pattern`, with `%p` and
/// `%r` filled in. In a job of several ranks, the name of a regular file always has the rank.
[[nodiscard]] AKIN_API std::string output_path_for(const std::string& pattern);

/// A folder in which each process of a program leaves its own profile, called a part. So that
/// nothing measured is lost, a folder with parts stays until `remove` is called, and `merge_parts`
/// can read it later.
class PartsFolder {
 public:
  /// Creates the folder beside the file `output`, where the other nodes of a job can reach it too.
  /// If `output` is a device, it is created in the working directory. Throws if that fails.
  AKIN_API explicit PartsFolder(const std::string& output);
  PartsFolder(const PartsFolder&) = delete;             ///< A folder has one owner.
  PartsFolder& operator=(const PartsFolder&) = delete;  ///< A folder has one owner.
  AKIN_API ~PartsFolder();                              ///< Removes the folder if it has no parts.

  /// Returns the folder's absolute path.
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Prepares for one more run of the program, and returns the value of `AKIN_OUTPUT` to start it
  /// with. Throws if the run's subfolder can't be created.
  [[nodiscard]] AKIN_API std::string add_repeat();

  /// Returns whether any process has left a part.
  [[nodiscard]] AKIN_API bool has_parts() const;

  /// Returns whether a process that has left a part still runs. A signal that has ended the program
  /// may be ending such processes too, so this waits for up to a second.
  [[nodiscard]] AKIN_API bool has_writers() const;

  /// Returns the profile of all parts, with the processes of each repeat added up. It has no runs
  /// if no process left a part. Throws before the first `add_repeat`, or if no part can be read.
  [[nodiscard]] AKIN_API Profile merged() const;

  /// Removes the folder with all its parts.
  AKIN_API void remove() const;

 private:
  std::string path_;
  std::size_t repeats_ = 0;
};

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/collect/store/parts_folder.ipp>
#endif
