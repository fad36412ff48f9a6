#pragma once

#include <stdexcept>
#include <string>

namespace akin {

/// What every failure outside a scope throws.
class __attribute__((visibility("default"))) Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A reason to doubt a result: a stable code for programs and a message for people.
struct Warning {
  std::string code;
  std::string message;
};

}  // namespace akin
