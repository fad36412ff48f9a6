#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <akin/model/error.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/origin.hpp>

namespace akin {

/// What tells one experiment from another, such as `size` or `variant`.
using Labels = std::map<std::string, std::string>;

struct Ranks;  // in <akin/model/ranks.hpp>

/// One execution of a program, over all its threads.
struct Run {
  Labels labels;
  Origin origin;
  std::vector<Kernel> kernels;
  std::vector<Warning> warnings;
  std::shared_ptr<const Ranks> ranks = {};  ///< How its ranks differ, if it is the sum of several.
};

}  // namespace akin
