// Looks up the name that reports give to the value of an option.
#pragma once

#include <algorithm>
#include <map>
#include <string>

#include <akin/report/names.hpp>

namespace akin::detail {

/// The key under which `names` holds `value`, which must be there.
template <class Value>
std::string name_in(const std::map<std::string, Value>& names, Value value) {
  const auto is_it = [&](const auto& entry) { return entry.second == value; };
  return std::find_if(names.begin(), names.end(), is_it)->first;
}

}  // namespace akin::detail
