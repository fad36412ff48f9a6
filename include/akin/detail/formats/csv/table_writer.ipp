// Writes a profile's features as plain CSV.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <akin/io/table_writer.hpp>
#include <akin/model/features.hpp>
#include <akin/model/profile.hpp>

#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/support/close_names.hpp>
#include <akin/detail/support/parse_number.hpp>
#include <akin/detail/support/write_file.hpp>

namespace akin::detail::table {

struct Entry {
  const Run* run;
  const Kernel* kernel;
};

/// The features that any kernel has. If `wanted` names features or sets, only those are kept.
inline std::set<std::string> features_among(const std::vector<Entry>& entries,
                                            const std::vector<std::string>& wanted) {
  std::set<std::string> all;
  for (const Entry& entry : entries) {
    for (const auto& feature : features(*entry.kernel)) all.insert(feature.first);
  }
  if (wanted.empty()) return all;
  std::set<std::string> chosen;
  for (const std::string& name : wanted) {
    bool is_found = false;
    for (const std::string& feature : all) {
      if (feature != name && set_name(feature) != name && feature != suffixed(table_prefix, name))
        continue;
      chosen.insert(feature);
      is_found = true;
    }
    if (!is_found) fail("no kernel has '{}'; {}", name, suggest(name, {all.begin(), all.end()}));
  }
  return chosen;
}

/// Returns the cells of the GPU's time for launches and for copies, each after a comma. They are
/// empty for times that `join` added, since those are not the kernel's own.
inline std::string gpu_time_cells(const Kernel& kernel) {
  const KernelCounts sum{kernel};
  std::string cells;
  for (const char* count : {gpu_seconds, gpu_copy_seconds}) {
    const double* seconds = find_count(sum, count);
    const bool is_own = seconds != nullptr && find_count(sum, gpu_joined) == nullptr;
    cells += is_own ? fmt::format(",{}", *seconds) : ",";
  }
  return cells;
}

class Writer {
 public:
  Writer(const Profile& profile, const std::vector<std::string>& wanted) : runs_{profile.runs()} {
    std::set<Labels> experiments;
    for (const Run& run : runs_) {
      has_repeats_ = !experiments.insert(run.labels).second || has_repeats_;
      for (const auto& label : run.labels) labels_.insert(label.first);
      for (const Kernel& kernel : run.kernels) entries_.push_back({&run, &kernel});
    }
    if (entries_.empty()) throw Error{"the profile has no kernels"};
    has_gpu_times_ = std::any_of(entries_.begin(), entries_.end(), [](const Entry& entry) {
      return gpu_time_cells(*entry.kernel) != ",,";
    });
    features_ = features_among(entries_, wanted);
  }

  [[nodiscard]] std::string text() const {
    std::string text = has_repeats_ ? "kernel,run" : "kernel";
    for (const std::string& label : labels_)
      text += ',' + csv::text_cell(suffixed(label_prefix, label));
    text += ",calls,seconds,inclusive_seconds";
    if (has_gpu_times_) text += fmt::format(",{},{}", gpu_seconds, gpu_copy_seconds);
    for (const std::string& feature : features_) text += ',' + csv::text_cell(feature);
    for (const Entry& entry : entries_) text += '\n' + row_of(entry);
    text += '\n';
    return text;
  }

 private:
  [[nodiscard]] std::string row_of(const Entry& entry) const {
    const Kernel& kernel = *entry.kernel;
    std::string row = csv::text_cell(kernel.name);
    if (has_repeats_) row += fmt::format(",{}", entry.run - runs_.data() + 1);
    for (const std::string& key : labels_) {
      row += ',';
      const auto label = entry.run->labels.find(key);
      if (label == entry.run->labels.end()) continue;
      row += parse_number<unsigned long>(label->second) ? label->second
                                                        : csv::text_cell(label->second);
    }
    row += kernel.calls > 0 ? fmt::format(",{}", kernel.calls) : ",";
    row +=
        has_time(kernel) ? fmt::format(",{},{}", kernel.seconds, kernel.inclusive_seconds) : ",,";
    if (has_gpu_times_) row += gpu_time_cells(kernel);
    const std::map<std::string, double> values = features(kernel);
    for (const std::string& name : features_) {
      const auto value = values.find(name);
      row += value != values.end() ? fmt::format(",{}", value->second) : ",";
    }
    return row;
  }

  const std::vector<Run>& runs_;
  std::vector<Entry> entries_;
  std::set<std::string> labels_;
  std::set<std::string> features_;
  bool has_repeats_ = false;
  bool has_gpu_times_ = false;
};

}  // namespace akin::detail::table

namespace akin {

AKIN_API void save_csv(const Profile& profile, const std::string& path,
                       const std::vector<std::string>& features) {
  detail::write_file(path, detail::table::Writer{profile, features}.text());
}

}  // namespace akin
