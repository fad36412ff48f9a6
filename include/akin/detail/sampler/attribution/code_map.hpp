// Tells which file the code at an address comes from, and whether that is the program's, a runtime
// library's or MPI's, or the code was generated at run time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <akin/detail/sampler/attribution/code_file.hpp>
#include <akin/detail/sampler/attribution/code_mapping.hpp>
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

  /// Notes that code was mapped.
  void add(const CodeMapping& code) {
    const Span span = code.span;
    const auto first =
        std::partition_point(mappings_.begin(), mappings_.end(),
                             [&](const Mapping& one) { return one.span.end <= span.begin; });
    const auto last = std::partition_point(
        first, mappings_.end(), [&](const Mapping& one) { return one.span.begin < span.end; });
    mappings_.insert(mappings_.erase(first, last), mapping_of(code));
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
    const std::optional<Address> slot = slot_of_likely_caller(sample, sample.rsp);
    return slot ? sample.stack_word(*slot).value_or(0) : 0;
  }

  /// Returns where the first such word lies, at `lowest` or above.
  [[nodiscard]] std::optional<Address> slot_of_likely_caller(const Sample& sample,
                                                             Address lowest) const {
    for (Address at = lowest; const auto word = sample.stack_word(at); at += sizeof(Address)) {
      if (is_of_caller(*word)) return at;
    }
    return std::nullopt;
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
    std::uint64_t inode;
  };

  static Kind kind_of_file(std::string_view path) {
    if (is_mpi_library(file_name_in(path))) return Kind::mpi;
    if (is_runtime_library(file_name_in(path))) return Kind::runtime;
    const bool is_file = starts_with(path, "/") && !starts_with_any(path, {"/memfd:", "//anon"});
    return is_file ? Kind::program : Kind::generated;
  }

  Mapping mapping_of(const CodeMapping& code) {
    const Kind kind = kind_of_file(code.path);
    has_mpi_ = has_mpi_ || kind == Kind::mpi;
    const CodeFile* file = kind != Kind::generated ? CodeFile::of(code, thread_) : nullptr;
    return {code.span, code.offset, kind, file, code.inode};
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

  /// A mapping that is already known keeps its file, although that may since have been deleted or
  /// replaced.
  Mapping known_or_new(const CodeMapping& code) {
    const Mapping* known = find(code.span.begin);
    const bool is_known = known != nullptr && known->span.begin == code.span.begin &&
                          known->span.end == code.span.end && known->offset == code.offset &&
                          known->inode == code.inode;
    return is_known ? *known : mapping_of(code);
  }

  /// Reads the executable mappings. Those of a process that has ended stay as they were.
  void read_map() {
    const double start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
    own::String path = "/proc/thread-self/maps";
    if (thread_ != 0) own::append(path = "/proc/", thread_, "/maps");
    own::Vector<Mapping> now;
    for_each_line(path.c_str(), [&](std::string_view line) {
      if (const auto code = CodeMapping::parse(line)) now.push_back(known_or_new(*code));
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
