// Writes a profile as a Caliper .cali file, for Hatchet and Thicket.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/io/caliper_writer.hpp>
#include <akin/model/features.hpp>
#include <akin/model/profile.hpp>

#include <akin/detail/features/event_counts.hpp>
#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/formats/caliper/records.hpp>
#include <akin/detail/profile/repetitions.hpp>
#include <akin/detail/support/printable.hpp>
#include <akin/detail/support/write_file.hpp>

namespace akin::detail::caliper {

class Writer {
 public:
  explicit Writer(const Profile& profile) : profile_{profile} {
    for (const Kernel& kernel : profile.kernels()) kernels_[kernel.name] = &kernel;
  }

  std::string text() && {
    for (const Kernel& kernel : profile_.kernels()) add_record(kernel);
    add_globals();
    return std::move(text_);
  }

 private:
  // The ids of Caliper's built-in nodes, and the property bits of its attributes.
  static constexpr Id string_type = 3;
  static constexpr Id double_type = 5;
  static constexpr Id name_attribute = 8;
  static constexpr Id properties_attribute = 10;
  static constexpr const char* nested_in_a_thread = "276";
  static constexpr const char* aggregatable_value = "2113";
  static constexpr const char* global_of_the_process = "588";

  /// Writes a node, and returns its id. The value is never the last field of the line, since
  /// readers would strip blanks from its end.
  Id node(Id attribute, std::string_view value, Id parent = 0) {
    text_ += fmt::format("__rec=node,id={},data=", next_id_);
    for (const char c : printable(value)) {
      text_.append(c == '\\' || c == ',' || c == '=' ? 1 : 0, '\\') += c;
    }
    text_ += fmt::format(",attr={}", attribute);
    text_ += parent != 0 ? fmt::format(",parent={}\n", parent) : "\n";
    return next_id_++;
  }

  Id attribute(const std::string& name, Id type, const char* properties) {
    if (attributes_.count(name) == 0) {
      attributes_[name] = node(name_attribute, name, node(properties_attribute, properties, type));
    }
    return attributes_.at(name);
  }

  /// The node of the kernel's region. It is nested in its parent's if the kernel has only one
  /// parent. A cycle of callers is cut.
  Id region(const Kernel& kernel) {
    std::vector<const Kernel*> path;
    Id parent = 0;
    for (const Kernel* at = &kernel; at != nullptr;) {
      if (!regions_.emplace(at, 0).second) {
        parent = regions_.at(at);
        break;
      }
      path.push_back(at);
      const auto caller = at->parents.size() == 1 ? kernels_.find(at->parents[0]) : kernels_.end();
      at = caller != kernels_.end() ? caller->second : nullptr;
    }
    for (auto at = path.rbegin(); at != path.rend(); ++at) {
      parent = node(attribute("region", string_type, nested_in_a_thread), (*at)->name, parent);
      regions_[*at] = parent;
    }
    return parent;
  }

  [[nodiscard]] std::map<std::string, double> metrics_of(const Kernel& kernel) const {
    std::map<std::string, double> metrics = features(kernel);
    if (kernel.seconds > 0 || kernel.inclusive_seconds > 0) {  // An import may have no times.
      metrics["sum#time.duration"] = kernel.seconds;
      metrics["inclusive#sum#time.duration"] = kernel.inclusive_seconds;
    }
    const Counts counts = mean_counts(repetitions_.at(kernel.name));
    for (const std::string& event : events_in(counts)) {
      if (const double* total = find_count(counts, event)) metrics[event] = *total;
    }
    for (const char* name : {gpu_seconds, gpu_copy_seconds}) {
      // The times that `join` added were measured in another program.
      const double* seconds = counts.count(gpu_joined) == 0 ? find_count(counts, name) : nullptr;
      if (seconds != nullptr) metrics[name] = *seconds;
    }
    if (kernel.calls <= 0) return metrics;
    metrics["Reps"] = kernel.calls;
    for (const auto& [name, count] :
         {std::pair{"Flops/Rep", flops_count}, {"Bytes/Rep", bytes_count}}) {
      if (const double* total = find_count(counts, count)) metrics[name] = *total / kernel.calls;
    }
    return metrics;
  }

  void add_record(const Kernel& kernel) {
    std::string attributes;
    std::string values;
    for (const auto& [name, value] : metrics_of(kernel)) {
      attributes += fmt::format("={}", attribute(name, double_type, aggregatable_value));
      values += fmt::format("={}", value);
    }
    const Id path = region(kernel);
    text_ += fmt::format("__rec=ctx,ref={},attr{},data{}\n", path, attributes, values);
  }

  void add_globals() {
    const Run& run = profile_.runs().front();
    Id last = 0;
    const auto add = [&](const std::string& name, const std::string& value) {
      last = node(attribute(name, string_type, global_of_the_process), value, last);
    };
    const auto is_taken = [&](const std::string& name) {
      return attributes_.count(name) != 0 || name == "path" || starts_with(name, "cali.attribute.");
    };
    std::set<std::string_view> labels;
    for (const auto& label : run.labels) labels.insert(label.first);
    add(labels_global, joined(labels, ","));
    add(machine_global, run.origin.machine);
    add(compiler_global, run.origin.compiler);
    for (const auto& [name, value] : run.labels) {
      if (is_taken(name)) fail("a Caliper file can't have a label named '{}'", name);
      add(name, value);
    }
    for (const auto& [name, value] : run.origin.metadata) {
      if (!is_taken(name)) add(name, value);
    }
    text_ += fmt::format("__rec=globals,ref={}\n", last);
  }

  const Profile& profile_;
  std::map<std::string_view, const Kernel*> kernels_;
  std::map<std::string_view, Repetitions> repetitions_ = repetitions_in(profile_.runs());
  std::map<std::string, Id> attributes_;
  std::map<const Kernel*, Id> regions_;
  std::string text_;
  Id next_id_ = 12;
};

}  // namespace akin::detail::caliper

namespace akin {

AKIN_API void save_caliper(const Profile& profile, const std::string& path) {
  if (profile.kernels().empty()) throw Error{"the profile has no kernels"};
  detail::write_file(path, detail::caliper::Writer{profile}.text());
}

}  // namespace akin
