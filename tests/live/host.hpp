// Runs the programs that host.cpp gives.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <akin/io/json_profile.hpp>

#include "live.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

/// A folder with links to `host`, to `bare_host`, which has no collector, and to the plugins.
class Host {
 public:
  Host() { std::filesystem::create_symlink(AKIN_LIVE_FOLDER, scratch.path("bin")); }

  [[nodiscard]] Outcome run(const std::string& command) const { return run_in(scratch, command); }

  /// Returns what the program printed to stderr.
  [[nodiscard]] std::string errors_of(const std::string& command) const {
    const Outcome outcome = run(command);
    CAPTURE(command, outcome.errors);
    REQUIRE(outcome.exit_code == 0);
    return outcome.errors;
  }

  [[nodiscard]] akin::Profile profile_of(const std::string& command) const {
    REQUIRE(errors_of("AKIN_OUTPUT=profile " + command).empty());
    return akin::load(scratch.path("profile"));
  }

  [[nodiscard]] bool has(const char* file) const {
    return std::filesystem::exists(scratch.path(file));
  }

  Scratch scratch;
};

inline Names names_in(const akin::Profile& profile) {
  Names names;
  for (const akin::Kernel& kernel : profile.kernels()) names.push_back(kernel.name);
  return names;
}
