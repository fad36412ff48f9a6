// Looks up and adds counts, and names those that belong to no back end.
#pragma once

#include <cstddef>
#include <iterator>
#include <string_view>

#include <akin/detail/support/arithmetic.hpp>
#include <akin/model/counts.hpp>

namespace akin::detail {

/// The number of batches of a kernel. It is prime, so that calls whose pattern repeats with a short
/// period still fill all batches alike.
inline constexpr std::size_t batch_count = 7;

// The work that the program declares with `akin::Work`.
inline constexpr const char* flops_count = "work.flops";
inline constexpr const char* bytes_count = "work.bytes";

// A kernel that ran below the problem size from which its features are stable is marked with that
// size. Each marked run adds the size to the first count and 1 to the second.
inline constexpr const char* size_needed = "size.needed";
inline constexpr const char* size_marks = "size.marks";

/// An imported ratio `x` is stored as two counts, so that it can be added: `x` is the value times
/// its weight, and `x.weight` is the weight.
inline constexpr const char* weight_suffix = ".weight";

/// The largest count that a file may hold. No measurement comes near it, and no sum or product of
/// such counts overflows.
inline constexpr double largest_count = 1e100;

/// Returns the part of a count's or feature's name before its first dot.
inline std::string_view set_name(std::string_view name) { return name.substr(0, name.find('.')); }

inline void add_counts(Counts& sum, const Counts& more, double factor = 1) {
  for (const auto& [name, value] : more) sum[name] += factor * value;
}

/// Returns null if there is no such count.
inline const double* find_count(const Counts& counts, std::string_view name) {
  const auto found = counts.find(name);
  return found == counts.end() ? nullptr : &found->second;
}

inline double count_or_zero(const Counts& counts, std::string_view name) {
  const double* count = find_count(counts, name);
  return count != nullptr ? *count : 0;
}

/// Erases the entries for which `keeps(key)` is false.
template <class Map, class Keeps>
void keep_keys(Map& map, Keeps keeps) {
  for (auto entry = map.begin(); entry != map.end();) {
    entry = keeps(entry->first) ? std::next(entry) : map.erase(entry);
  }
}

}  // namespace akin::detail
