// What the fuzzer does with an input. Each target has a folder in `cases`, which the tests replay.
// A target may refuse an input, but anything other than an `akin::Error` is a fault.
#pragma once

#include <sys/mman.h>

#include <map>
#include <stdexcept>
#include <string>

#include <akin/analysis/diff.hpp>
#include <akin/analysis/place.hpp>
#include <akin/detail/formats/csv/syntax.hpp>
#include <akin/detail/formats/numbers.hpp>
#include <akin/detail/kokkos/names.hpp>
#include <akin/detail/sampler/analyser.hpp>
#include <akin/detail/support/function_name.hpp>
#include <akin/detail/support/printable.hpp>
#include <akin/detail/support/write_file.hpp>
#include <akin/io/caliper_writer.hpp>
#include <akin/io/cluster_labels.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/kernel_pairs.hpp>
#include <akin/io/load_any.hpp>
#include <akin/io/load_timings.hpp>
#include <akin/io/table_writer.hpp>
#include <akin/model/merge.hpp>
#include <akin/report/diff_json.hpp>
#include <akin/report/diff_text.hpp>
#include <akin/report/explanation_text.hpp>
#include <akin/report/json.hpp>
#include <akin/report/portability_json.hpp>
#include <akin/report/portability_text.hpp>
#include <akin/report/text.hpp>

#if defined(__x86_64__) && !defined(AKIN_NO_ZYDIS)
#define FUZZ_MACHINE_CODE
#endif

namespace fuzz {

class MemoryFile {
 public:
  explicit MemoryFile(const std::string& text = {}) {
    akin::detail::write_all(file_.descriptor, text);
  }
  [[nodiscard]] std::string path() const {
    return fmt::format("/proc/self/fd/{}", file_.descriptor);
  }

 private:
  akin::detail::OpenFile file_{memfd_create("input", MFD_CLOEXEC)};
};

inline void require(bool holds, const std::string& fault) {
  if (!holds) throw std::logic_error{fault};
}

template <class Step>
bool succeeds(Step step) try {
  step();
  return true;
} catch (const akin::Error&) {
  return false;
}

template <class Analyse>
void print(Analyse analyse) {
  succeeds([&] {
    const auto result = analyse();
    require(!akin::to_string(result).empty(), "the text is empty");
    require(nlohmann::json::accept(akin::json_report(result)), "the JSON is invalid");
  });
}

/// Whatever akin writes, it must read.
template <class Save>
void read_back(const akin::Profile& profile, Save save) {
  const MemoryFile file;
  if (!succeeds([&] { save(profile, file.path()); })) return;
  try {
    static_cast<void>(akin::load_any(file.path()));
  } catch (const akin::Error& error) {
    require(false, error.what());
  }
}

/// Odd values that a reader lets through do their harm later.
inline void profile(const std::string& input) {
  const akin::Profile loaded = akin::load_any(MemoryFile{input}.path());
  read_back(loaded, akin::save);
  succeeds([&] { akin::save_csv(loaded, MemoryFile{}.path()); });
  succeeds([&] { akin::save_caliper(loaded, MemoryFile{}.path()); });
  succeeds([&] { read_back(akin::merge(loaded), akin::save); });
  print([&] { return akin::Profile{loaded.runs()}; });
  print([&] { return akin::match(loaded); });
  print([&] { return akin::diff(loaded, loaded); });
  print([&] { return akin::coverage(loaded, loaded); });
  print([&] { return akin::size_stability(loaded); });
  print([&] { return akin::place(akin::stages_of(loaded)); });
  akin::ClusterOptions options;
  options.k = 2;  // choosing it would take most of the fuzzer's time
  print([&] { return akin::cluster(loaded, options); });
}

inline void timings(const std::string& input) {
  const akin::Timings data = akin::load_timings({MemoryFile{input}.path()});
  print([&] { return akin::portability(data); });
  print([&] { return akin::rank_correlation(data); });
}

inline void pairs(const std::string& input) {
  for (const auto& pair : akin::load_kernel_pairs(MemoryFile{input}.path()))
    require(!pair.cpu.empty() && !pair.gpu.empty(), "a pair lacks a name");
}

inline void cluster_labels(const std::string& input) {
  const auto labels = akin::load_cluster_labels(MemoryFile{input}.path());
  print([&] { return akin::agreement(labels, labels); });
}

/// The small parsers of names, numbers and settings.
inline void words(const std::string& input) {
  using namespace akin::detail;
  const csv::Row row = csv::row_of(csv::text_cell(input), ',');
  require(row.cells.size() == 1 && csv::unguarded(row[0]) == input, "a cell doesn't come back");
  require(input.find(function_name(input)) != std::string::npos, "a function's name is made up");
  require(printable(input).find('\x1b') == std::string::npos, "an escape reaches the terminal");
  static_cast<void>(kokkos::may_be_functor(input));
  static_cast<void>(parse_grouped(input, '.'));
  static_cast<void>(parse_grouped(input, ','));
  succeeds([&] { parse_labels(input); });
}

#ifdef FUZZ_MACHINE_CODE
/// The sampler follows whatever bytes it meets. The first of them are also its registers.
inline void machine_code(const std::string& input) {
  using namespace akin::detail::sampler;
  Sample sample{};
  input.copy(reinterpret_cast<char*>(sample.r8_to_r15.data()), sizeof sample.r8_to_r15);
  sample.stack_size = input.copy(reinterpret_cast<char*>(sample.stack.data()), sample.stack.size());
  const std::string code = input + std::string(32, '\xcc');
  sample.ip = sample.rsi = sample.rdi = reinterpret_cast<akin::detail::Address>(code.data());
  sample.rsp = reinterpret_cast<akin::detail::Address>(&sample);
  CodeCache cache;
  constexpr std::uint64_t steps = 3000;
  WorkCounter{cache}.count_between(akin::detail::this_thread_id(), sample, sample, steps);
  const auto walker = std::make_unique<Walker>(cache);
  const Trace& trace = walker->walk(akin::detail::this_thread_id(), sample);
  if (trace.steps.empty()) return;
  OperationCounter operation_counter;
  for (const Score& score : scores_of(operation_counter.count(trace)))
    require(score.value >= 0 && score.value <= 1, std::string{score.feature} + " is no share");
}
#endif

using Target = void (*)(const std::string&);

inline std::map<std::string, Target> targets() {
  std::map<std::string, Target> all{
      {"timings", timings}, {"pairs", pairs}, {"words", words}, {"cluster_labels", cluster_labels}};
  // These differ only in their seeds, which lead the fuzzer to one reader each.
  for (const char* format :
       {"json", "caliper", "caliper_json", "ncu", "ncu_gui", "nsys", "rocprof", "perf", "toplev",
        "likwid", "benchmark", "vtune", "rajaperf", "table"}) {
    all[format] = profile;
  }
#ifdef FUZZ_MACHINE_CODE
  all["machine_code"] = machine_code;
#endif
  return all;
}

}  // namespace fuzz
