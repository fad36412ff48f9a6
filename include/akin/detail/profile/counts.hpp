#pragma once

#include <cstddef>
#include <iterator>
#include <string_view>

#include <akin/detail/support/arithmetic.hpp>
#include <akin/model/counts.hpp>

namespace akin::detail {

/// Prime, so that a kernel whose calls repeat with a short period fills all batches alike.
inline constexpr std::size_t batch_count = 7;

inline constexpr const char* flops_count = "work.flops";
inline constexpr const char* bytes_count = "work.bytes";

/// A kernel that ran below the size from which it is stable has that size, for each run that says
/// so.
inline constexpr const char* size_needed = "size.needed";
inline constexpr const char* size_marks = "size.marks";

/// An imported ratio `x` is kept as the counts `x` (value times weight) and `x.weight`.
inline constexpr const char* weight_suffix = ".weight";

/// No measurement comes near this. Readers refuse more, so that no sum or product overflows.
inline constexpr double largest_count = 1e100;

/// The part of a count's or feature's name before its first dot.
inline std::string_view set_name(std::string_view name) { return name.substr(0, name.find('.')); }

inline void add_counts(Counts& sum, const Counts& more, double factor = 1) {
  for (const auto& count : more) {
    const auto [place, is_new] = sum.insert(count);  // far less to compile than `sum[name]`
    place->second = (is_new ? 0 : place->second) + factor * count.second;
  }
}

[[gnu::noinline]] inline const double* find_count(const Counts& counts, std::string_view name) {
  const auto found = counts.find(name);
  return found == counts.end() ? nullptr : &found->second;
}

inline double count_or_zero(const Counts& counts, std::string_view name) {
  const double* count = find_count(counts, name);
  return count != nullptr ? *count : 0;
}

template <class Map, class Keeps>
void keep_keys(Map& map, Keeps keeps) {
  for (auto entry = map.begin(); entry != map.end();) {
    entry = keeps(entry->first) ? std::next(entry) : map.erase(entry);
  }
}

}  // namespace akin::detail
