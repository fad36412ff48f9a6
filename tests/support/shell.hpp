// Runs a program the way a user does.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "scratch.hpp"

inline std::string for_shell(const std::string& word) {
  return "'" + replaced(word, "'", R"('\'')") + "'";
}

struct Outcome {
  int exit_code;
  std::string output;
  std::string errors;
};

/// Leaves the files `out` and `err` in the folder.
inline Outcome run_in(const Scratch& folder, const std::string& command) {
  const std::string line = "cd " + for_shell(folder.path("")) + " && (" + command + ") >out 2>err";
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder.read("out"), folder.read("err")};
}
