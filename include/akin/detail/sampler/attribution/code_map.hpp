// Tells whether the code at an address is the program's, the C library's or MPI's, or was generated
// at run time.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <string_view>

#include <akin/detail/sampler/sources/sample.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/detail/system/bare_file.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::sampler {

class CodeMap {
 public:
  enum class Kind { program, system, mpi, generated };

  /// Classifies a sample. MPI polls through the C library, so a sample in that library counts as
  /// MPI's if the nearest caller on the stack is.
  Kind kind_of(const Sample& sample) {
    const Mapping* own = find_or_read(sample.ip);
    if (own == nullptr) return Kind::generated;
    if (own->kind != Kind::system || !has_mpi_) return own->kind;
    const std::size_t size = std::min<std::size_t>(sample.stack_size, sample.stack.size());
    for (std::size_t at = 0; at + sizeof(Address) <= size; at += sizeof(Address)) {
      Address word = 0;
      std::memcpy(&word, &sample.stack[at], sizeof word);
      const Mapping* caller = find(word);
      if (caller == nullptr || caller->kind == Kind::system) continue;
      return caller->kind == Kind::mpi ? Kind::mpi : Kind::system;
    }
    return Kind::system;
  }

  bool is_generated(Address address) {
    const Mapping* mapping = find_or_read(address);
    return mapping == nullptr || mapping->kind == Kind::generated;
  }

 private:
  struct Mapping {
    Span span;
    Kind kind;
  };

  static Kind kind_of_file(std::string_view path) {
    const std::string_view file = path.substr(path.rfind('/') + 1);
    const auto is_any_of = [&](std::initializer_list<std::string_view> beginnings) {
      return std::any_of(beginnings.begin(), beginnings.end(),
                         [&](std::string_view beginning) { return starts_with(file, beginning); });
    };
    const bool is_library = file.find(".so") != std::string_view::npos;
    const bool is_of_mpi =
        ends_with(file, "-fi.so") ||
        is_any_of({"libmpi.",     "libmpi_",      "libmpich",    "libmpifort", "libopen-pal",
                   "libopen-rte", "libopen-orte", "mca_",        "libmca_",    "libpmi",
                   "libucp.",     "libuct",       "libucs.",     "libucc",     "libfabric.",
                   "libpsm2.",    "libpsm_",      "libibverbs.", "libmlx4",    "libmlx5",
                   "libhcoll",    "libpami.",     "libcxi."});
    if (is_library && is_of_mpi) return Kind::mpi;
    if (is_any_of(
            {"libc.so", "libc-", "libpthread", "libevent_", "libevent-", "ld-linux", "[vdso]"}))
      return Kind::system;
    const bool is_file = starts_with(path, "/") && !starts_with(path, "/memfd:");
    return is_file ? Kind::program : Kind::generated;
  }

  [[nodiscard]] const Mapping* find(Address address) const {
    const auto ends_before = [&](const Mapping& one) { return one.span.end <= address; };
    const auto found = std::partition_point(mappings_.begin(), mappings_.end(), ends_before);
    return found != mappings_.end() && found->span.holds(address) ? &*found : nullptr;
  }

  const Mapping* find_or_read(Address address) {
    const Mapping* known = find(address);
    if (known != nullptr || age_.seconds() < next_reading_) return known;
    read_map();
    return find(address);
  }

  /// Reads the executable mappings. Generated code may lie at a new address in every sample, so
  /// rereading is limited to 1% of the time.
  void read_map() {
    const Stopwatch reading;
    mappings_.clear();
    for_each_line("/proc/thread-self/maps", [&](std::string_view line) {
      const std::size_t space = line.find(' ');
      if (space + 3 >= line.size() || line[space + 3] != 'x') return;
      Span span;
      const char* dash = std::from_chars(line.data(), &line[space], span.begin, 16).ptr;
      std::from_chars(dash + 1, &line[space], span.end, 16);
      const std::size_t path = std::min(line.find_first_of("/["), line.size());
      mappings_.push_back({span, kind_of_file(line.substr(path))});
      has_mpi_ = has_mpi_ || mappings_.back().kind == Kind::mpi;
    });
    // Without /proc, all code counts as the program's.
    if (mappings_.empty()) mappings_.push_back({{0, ~Address{0}}, Kind::program});
    next_reading_ = age_.seconds() + 100 * reading.seconds();
  }

  own::Vector<Mapping> mappings_;  // sorted by address
  bool has_mpi_ = false;
  Stopwatch age_;
  double next_reading_ = 0;
};

}  // namespace akin::detail::sampler
