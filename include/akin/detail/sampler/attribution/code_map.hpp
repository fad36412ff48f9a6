// Tells which file the code at an address comes from, and whether that is the program's, a runtime
// library's or MPI's, or the code was generated at run time.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <akin/detail/sampler/attribution/code_file.hpp>
#include <akin/detail/sampler/attribution/libraries.hpp>
#include <akin/detail/sampler/sources/sample.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/detail/system/bare_file.hpp>
#include <akin/detail/system/own_text.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::sampler {

class CodeMap {
 public:
  enum class Kind { program, runtime, mpi, generated };

  /// Makes this the map of the process that has `thread`, and not that of the caller.
  void follow(pid_t thread) { thread_ = thread; }

  /// Notes that code was mapped at `span`, from `offset` in the file at `path`.
  void add(Span span, std::uint64_t offset, std::string_view path) {
    const auto first =
        std::partition_point(mappings_.begin(), mappings_.end(),
                             [&](const Mapping& one) { return one.span.end <= span.begin; });
    const auto last = std::partition_point(
        first, mappings_.end(), [&](const Mapping& one) { return one.span.begin < span.end; });
    mappings_.insert(mappings_.erase(first, last), mapping_of(span, offset, path));
  }

  /// Reads the mappings again, since a library may have taken the place of another. It keeps to
  /// 0.2% of the time.
  void refresh() {
    if (age_.seconds() >= last_reading_ + 500 * reading_seconds_) read_map();
  }

  /// Classifies a sample. MPI polls through the C library, so a sample in a runtime library counts
  /// as MPI's if the nearest caller on the stack is.
  Kind kind_of(const Sample& sample) {
    const Mapping* own = find_or_read(sample.ip);
    if (own == nullptr) return Kind::generated;
    if (own->kind != Kind::runtime || !has_mpi_) return own->kind;
    const Mapping* caller = find(likely_caller(sample));
    return caller != nullptr && caller->kind == Kind::mpi ? Kind::mpi : Kind::runtime;
  }

  /// Returns the first word of the sample's stack that points into code outside the runtime
  /// libraries, or zero. In a small function, that is usually the return address.
  [[nodiscard]] Address likely_caller(const Sample& sample) const {
    for (Address at = sample.rsp; const auto word = sample.stack_word(at); at += sizeof(Address)) {
      if (is_of_caller(*word)) return *word;
    }
    return 0;
  }

  /// Whether the address is in code outside the runtime libraries.
  [[nodiscard]] bool is_of_caller(Address address) const {
    const Mapping* mapping = find(address);
    return mapping != nullptr && mapping->kind != Kind::runtime;
  }

  bool is_generated(Address address) {
    const Mapping* mapping = find_or_read(address);
    return mapping == nullptr || mapping->kind == Kind::generated;
  }

  CodePlace place_of(Address address) {
    const Mapping* mapping = address != 0 ? find_or_read(address) : nullptr;
    if (mapping == nullptr || mapping->file == nullptr) return {};
    return {mapping->file, address - mapping->span.begin + mapping->offset};
  }

 private:
  struct Mapping {
    Span span;
    std::uint64_t offset;
    Kind kind;
    const CodeFile* file;
    std::size_t key;  // a hash of its line in /proc, if it comes from there
  };

  static Kind kind_of_file(std::string_view path) {
    if (is_mpi_library(file_name_in(path))) return Kind::mpi;
    if (is_runtime_library(file_name_in(path))) return Kind::runtime;
    const bool is_file = starts_with(path, "/") && !starts_with_any(path, {"/memfd:", "//anon"});
    return is_file ? Kind::program : Kind::generated;
  }

  Mapping mapping_of(Span span, std::uint64_t offset, std::string_view path, std::size_t key = 0) {
    const Kind kind = kind_of_file(path);
    has_mpi_ = has_mpi_ || kind == Kind::mpi;
    return {span, offset, kind, kind != Kind::generated ? CodeFile::at(path) : nullptr, key};
  }

  [[nodiscard]] const Mapping* find(Address address) const {
    const auto ends_before = [&](const Mapping& one) { return one.span.end <= address; };
    const auto found = std::partition_point(mappings_.begin(), mappings_.end(), ends_before);
    return found != mappings_.end() && found->span.holds(address) ? &*found : nullptr;
  }

  /// Generated code may lie at a new address in every sample, so rereading is limited to 1% of the
  /// time.
  const Mapping* find_or_read(Address address) {
    const Mapping* known = find(address);
    if (known != nullptr || age_.seconds() < last_search_ + 100 * reading_seconds_) return known;
    read_map();
    last_search_ = last_reading_;
    return find(address);
  }

  /// Parses a line such as "1000-2000 r-xp 00001000 fe:00 42 /bin/app". A mapping that is already
  /// known keeps its file, although that may since have been deleted or replaced.
  Mapping parse(std::string_view line) {
    const char* const end = line.data() + line.size();
    Span span;
    std::uint64_t offset = 0;
    const char* dash = std::from_chars(line.data(), end, span.begin, 16).ptr;
    const char* permissions = std::from_chars(dash + 1, end, span.end, 16).ptr + 1;
    std::from_chars(std::min(permissions + 5, end), end, offset, 16);
    const std::size_t path = std::min(line.find_first_of("/["), line.size());
    const std::size_t key = std::hash<std::string_view>{}(line.substr(0, path));
    const Mapping* known = find(span.begin);
    if (known != nullptr && known->key == key) return *known;
    return mapping_of(span, offset, line.substr(path), key);
  }

  /// Reads the executable mappings. Those of a process that has ended stay as they were.
  void read_map() {
    const double start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
    own::String path = "/proc/thread-self/maps";
    if (thread_ != 0) own::append(path = "/proc/", thread_, "/maps");
    own::Vector<Mapping> now;
    for_each_line(path.c_str(), [&](std::string_view line) {
      const std::size_t space = line.find(' ');
      if (space + 3 < line.size() && line[space + 3] == 'x') now.push_back(parse(line));
    });
    if (!now.empty()) mappings_ = std::move(now);
    // Without /proc, all code counts as the program's.
    if (mappings_.empty()) mappings_.push_back({{0, ~Address{0}}, 0, Kind::program, nullptr, 0});
    reading_seconds_ = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start;
    last_reading_ = age_.seconds();
  }

  pid_t thread_ = 0;
  own::Vector<Mapping> mappings_;  // sorted by address
  bool has_mpi_ = false;
  Stopwatch age_;
  double reading_seconds_ = 0;  // how long the last reading took
  double last_reading_ = 0;
  double last_search_ = -1;  // the last reading that looked for an unknown address
};

}  // namespace akin::detail::sampler
