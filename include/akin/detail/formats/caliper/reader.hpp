// Reads Caliper's .cali files, for `load_any`.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/caliper/nodes.hpp>
#include <akin/detail/formats/caliper/records.hpp>
#include <akin/detail/formats/caliper/run.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::caliper {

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
    return run_from(tallies_, globals_, false);
  }

 private:
  void read_record(std::string_view line, bool is_unfinished) {
    if (!starts_with(line, "__rec=")) throw Error{"this is not a Caliper record"};
    const Record record{line};
    const std::string& kind = record.text("__rec");
    has_ended_ = false;
    if (kind == "node") {
      nodes_.define(record, tallies_.regions);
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
    Snapshot snapshot;
    for (const Id id : record.ids("ref")) {
      const Node& node = nodes_[id];
      // A time series repeats the regions' time, iteration by iteration.
      if (node.in_time_series) return;
      snapshot.region = tallies_.regions.graft(snapshot.region, node.region);
      snapshot.context.add(node.context);
    }
    for_each_value(record, [&](const Node& attribute, const std::string& text) {
      snapshot.context.set(attribute.data, text);
      snapshot.add(attribute.metric, attribute.data, text);
    });
    tallies_.add(snapshot);
  }

  void read_globals(const Record& record) {
    const auto keep = [&](const Node& attribute, const std::string& value) {
      if (attribute.is_hidden() || attribute.data.empty()) return;
      globals_.emplace(attribute.data, Global{value, attribute.is_incidental});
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
  Tallies tallies_;
  Globals globals_;
  std::set<const Node*> kept_;  // the nodes that have been stored as globals
  Id last_node_ = 0;
  bool has_ended_ = false;
};

}  // namespace akin::detail::caliper
