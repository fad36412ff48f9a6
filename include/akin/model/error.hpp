// How akin reports failures and reasons for doubt.
//
// Where an option or a call would help, a message names it in backquotes, as in `Profile::where`.
// A program with options of its own can put their names there, as the akin command does.
#pragma once

#include <stdexcept>
#include <string>

namespace akin {

/// The exception that akin's calls throw for bad input or a failure. Scopes never throw.
class __attribute__((visibility("default"))) Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A reason to doubt a result.
struct Warning {
  std::string code;     ///< A stable name for programs to test, such as "mixed_runs".
  std::string message;  ///< An explanation for people, whose wording may change.
};

}  // namespace akin
