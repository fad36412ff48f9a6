// `akin doctor --check`: runs kernels whose behaviour is known, and judges what each back end
// reads.
//
// This folder is a test of the library's internals that ships with the command, so it may use
// akin::detail. It can't be a call of the library: it forks a process with a collector of its own
// for each trial, and its kernels must be compiled with fixed flags, which a header can't ensure.
#pragma once

#include <string>
#include <vector>

namespace akin::check {

/// The results of all checks.
struct SelfCheck {
  std::string text;
  std::string json;
  bool has_failed;
};

/// The names of akin's own back ends, whether or not they run here.
std::vector<std::string> backend_names();

/// A check of a `required` back end fails instead of being skipped. Unless `readings_file` is
/// empty, the raw readings are written there before they are judged.
SelfCheck run_self_check(const std::vector<std::string>& required,
                         const std::string& readings_file);

}  // namespace akin::check
