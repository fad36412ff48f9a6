// The most that akin reads from one file. The memory that reading takes grows with these counts,
// and not with the file's size.
#pragma once

#include <cstddef>
#include <string_view>

#include <akin/detail/support/fail.hpp>
#include <akin/model/error.hpp>

namespace akin::detail {

struct InputLimit {
  std::size_t most;
  const char* what;

  void check(std::size_t count) const {
    if (count > most) fail("it has more than {} {}, the most that akin reads", most, what);
  }
};

namespace limits {

inline constexpr InputLimit kernels{1'000'000, "kernels"};
inline constexpr InputLimit parts{10'000, "parts of a kernel"};
inline constexpr InputLimit hotspots{1000, "hot spots in a list"};
inline constexpr InputLimit json_depth{64, "levels of nesting"};
inline constexpr InputLimit json_values{50'000'000, "values"};
inline constexpr InputLimit regions{kernels.most, "regions"};
inline constexpr InputLimit region_depth{1000, "levels of regions"};
inline constexpr InputLimit regions_of_ranks{20'000'000, "regions times ranks"};
inline constexpr InputLimit nodes{10'000'000, "nodes"};
inline constexpr InputLimit launches{kernels.most, "launches"};
inline constexpr InputLimit rows{kernels.most, "rows"};
inline constexpr InputLimit columns{1000, "columns"};
inline constexpr InputLimit cells{20'000'000, "cells"};
inline constexpr InputLimit cells_in_line{100'000, "values in one line"};

}  // namespace limits

inline void check_size(std::size_t bytes) {
  constexpr std::size_t largest_file = std::size_t{1} << 30;
  if (bytes > largest_file) throw Error{"it is larger than 1 GiB, the most that akin reads"};
}

/// Throws if the JSON is past a limit. This is far quicker than parsing, and allocates nothing.
/// Faults of syntax are left to the parser.
inline void check_json_limits(std::string_view text) {
  constexpr std::string_view key_of_each_kernel = R"("inclusive_seconds")";
  std::size_t depth = 0;
  std::size_t values = 0;
  std::size_t kernels = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      if (text.substr(i, key_of_each_kernel.size()) == key_of_each_kernel)
        limits::kernels.check(++kernels);
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      limits::json_depth.check(++depth);
      limits::json_values.check(++values);
    } else if (c == ',') {
      limits::json_values.check(++values);
    } else if ((c == ']' || c == '}') && depth > 0) {
      --depth;
    }
  }
}

}  // namespace akin::detail
