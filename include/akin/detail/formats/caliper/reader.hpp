// Reads Caliper's .cali files, for `load_any`.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/caliper/nodes.hpp>
#include <akin/detail/formats/caliper/records.hpp>
#include <akin/detail/formats/caliper/regions.hpp>
#include <akin/detail/formats/impossible_topdown.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::caliper {

/// Finds the first of `globals` in the run's metadata, and turns it into the label `label`.
inline void take_label(Run& run, const char* label, std::initializer_list<const char*> globals) {
  for (const char* global : globals) {
    auto entry = run.origin.metadata.extract(global);
    if (entry.empty()) continue;
    std::string_view value = entry.mapped();
    constexpr std::string_view no_fraction = ".000000";  // Caliper prints doubles with %f
    if (ends_with(value, no_fraction)) value.remove_suffix(no_fraction.size());
    run.labels[label] = value;
    return;
  }
}

/// Takes the run's labels, machine and compiler from the file's globals. A file that akin wrote
/// lists its labels; in any other, well-known globals are used.
inline void interpret_globals(Run& run) {
  Origin& origin = run.origin;
  origin.metadata.erase(cores_key);  // it describes raw events, which aren't imported
  if (const auto labels = origin.metadata.extract(labels_global)) {
    for (const std::string& key : list_items(labels.mapped()))
      take_label(run, key.c_str(), {key.c_str()});
    if (auto machine = origin.metadata.extract(machine_global)) origin.machine = machine.mapped();
    if (auto compiler = origin.metadata.extract(compiler_global))
      origin.compiler = compiler.mapped();
    return;
  }
  if (origin.metadata.count("cluster") != 0) origin.machine = origin.metadata["cluster"];
  if (auto compiler = origin.metadata.extract("compiler")) origin.compiler = compiler.mapped();
  take_label(run, "variant", {"variant"});
  take_label(run, "tuning", {"tuning"});
  take_label(run, "size", {"ProblemSizeRunParam", "problem_size"});
  take_label(run, "platform", {"cluster"});
  take_label(run, "ranks", {"mpi.world.size", "jobsize"});
}

class Reader {
 public:
  Run read(std::string_view text) {
    for (std::size_t number = 1; !text.empty(); ++number) {
      const std::size_t rest = text.size();
      std::string_view line = take_line(text);
      const bool is_unfinished = line.size() == rest;
      line = trimmed(line);
      if (line.empty()) continue;
      try {
        read_record(line, is_unfinished);
      } catch (const Error& error) {
        if (is_unfinished) fail("it is truncated in line {}", number);
        fail("line {}: {}", number, error.what());
      }
    }
    if (!has_ended_) throw Error{"it is truncated: a Caliper file ends with a globals record"};
    run_.kernels = regions_.kernels();
    if (run_.kernels.empty()) throw Error{"it has no regions with times or top-down values"};
    interpret_globals(run_);
    drop_impossible_topdown(run_);
    return std::move(run_);
  }

 private:
  void read_record(std::string_view line, bool is_unfinished) {
    if (!starts_with(line, "__rec=")) throw Error{"this is not a Caliper record"};
    const Record record{line};
    const std::string& kind = record.text("__rec");
    has_ended_ = false;
    if (kind == "node") {
      nodes_.define(record, regions_);
      last_node_ = record.id("id");
    } else if (kind == "ctx") {
      read_snapshot(record);
    } else if (kind == "globals") {
      read_globals(record);
      // Caliper writes a node just before its first use, so a complete last line refers to the last
      // node. That tells a line that only lacks its line break from one that was truncated.
      const std::vector<Id> used = record.ids("ref");
      has_ended_ = !is_unfinished || (!used.empty() && used.back() == last_node_);
    } else {
      fail("'{}' is no kind of Caliper record", kind.substr(0, 40));
    }
  }

  template <class Visit>
  void for_each_value(const Record& record, Visit visit) const {
    const std::vector<Id> attributes = record.ids("attr");
    const std::vector<std::string>& values = record.texts("data");
    if (attributes.size() != values.size()) {
      fail("the record has {} attributes and {} values", attributes.size(), values.size());
    }
    for (std::size_t i = 0; i < values.size(); ++i) visit(nodes_[attributes[i]], values[i]);
  }

  void read_snapshot(const Record& record) {
    std::size_t region = RegionTree::root;
    for (const Id id : record.ids("ref")) {
      // A time series repeats the regions' time, iteration by iteration.
      if (nodes_[id].in_time_series) return;
      region = regions_.graft(region, nodes_[id].region);
    }
    Reading reading;
    double to_share = 1;  // if one top-down attribute is a percentage, all of them are
    for_each_value(record, [&](const Node& attribute, const std::string& text) {
      const Metric& metric = attribute.metric;
      if (metric.meaning == Meaning::other) return;
      const auto value = parse_number<double>(trimmed(text));
      const bool is_valid = value && is_finite(*value) && std::abs(*value) <= largest_value;
      if (metric.meaning == Meaning::topdown && value) {
        // Caliper writes "nan" for a region that was too short for the counters.
        if (is_valid) reading.topdown.emplace(metric.feature, *value);
        to_share = std::min(to_share, metric.factor);
      } else if (is_valid && *value >= 0) {
        reading.values.emplace(metric.meaning, metric.factor * *value);
      } else {
        fail("'{}' is no valid value of {}", text.substr(0, 40), attribute.data);
      }
    });
    for (auto& entry : reading.topdown) entry.second *= to_share;
    if (!reading.topdown.empty()) {
      run_.origin.set_versions[std::string{topdown_set_name}] = imported_version;
    }
    regions_.add(region, std::move(reading));
  }

  void read_globals(const Record& record) {
    const auto keep = [&](const Node& attribute, const std::string& value) {
      if (attribute.is_hidden() || attribute.data.empty()) return;
      run_.origin.metadata.emplace(attribute.data, value);
    };
    for (const Id id : record.ids("ref")) {
      const Node* node = &nodes_[id];
      while (node != nullptr && node->attribute != nullptr && kept_.insert(node).second) {
        keep(*node->attribute, node->data);
        node = node->parent;
      }
    }
    for_each_value(record, keep);
  }

  NodeTable nodes_;
  RegionTree regions_;
  Run run_;
  std::set<const Node*> kept_;  // the nodes that have been stored as globals
  Id last_node_ = 0;
  bool has_ended_ = false;
};

}  // namespace akin::detail::caliper
