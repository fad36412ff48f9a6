// Records what a back end declares when it starts.
#pragma once

#include <string>
#include <utility>

#include <akin/collect/backend.hpp>

namespace akin {

AKIN_API Counter Counters::declare(std::string name) {
  names_.push_back(std::move(name));
  return Counter{names_.size() - 1};
}

AKIN_API void Counters::define(FeatureSet set) { new_sets_.push_back(std::move(set)); }

}  // namespace akin
