// A Caliper file's context tree. Each node gives an attribute a value. Attributes are nodes too,
// and their ancestors hold their properties.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <utility>

#include <akin/detail/formats/caliper/metrics.hpp>
#include <akin/detail/formats/caliper/records.hpp>
#include <akin/detail/formats/caliper/regions.hpp>
#include <akin/detail/formats/caliper/snapshot.hpp>

namespace akin::detail::caliper {

struct Node {
  const Node* attribute = nullptr;  // null for the built-in nodes
  const Node* parent = nullptr;
  std::string data;
  Metric metric;  // set in a node that defines an attribute

  // These are inherited from the ancestors, so that reading a record never walks up the tree.
  Id properties = 0;
  const Node* unit = nullptr;
  std::size_t region = RegionTree::root;
  Context context = {};
  bool in_time_series = false;
  bool is_incidental = false;  // true if Adiak declares the attribute a date, a time or a result

  [[nodiscard]] bool is_nested() const { return (properties & 256) != 0; }
  [[nodiscard]] bool is_hidden() const { return (properties & 128) != 0; }
};

class NodeTable {
 public:
  NodeTable() {
    for (Id id = 0; id < first_free_id; ++id) nodes_[id] = {};
  }

  /// Throws if the node is not yet defined. So a node can refer only to earlier ones, which rules
  /// out cycles.
  [[nodiscard]] const Node& operator[](Id id) const {
    const auto found = nodes_.find(id);
    if (found == nodes_.end()) fail("node {} is used before it is defined", id);
    return found->second;
  }

  void define(const Record& record, RegionTree& regions) {
    const Id id = record.id("id");
    if (id < first_free_id) return;
    limits::nodes.check(nodes_.size() + 1);
    const Id attribute = record.id("attr");
    if (!record.texts("parent").empty() && record.id("parent") == id)
      fail("node {} is its own parent", id);
    const Node* parent = record.texts("parent").empty() ? nullptr : &(*this)[record.id("parent")];
    Node fresh{&(*this)[attribute], parent, record.text("data"), {}};
    const auto [place, is_new] = nodes_.emplace(id, std::move(fresh));
    if (!is_new) fail("node {} is defined twice; give each run a file of its own", id);

    Node& node = place->second;
    if (parent != nullptr) {
      node.properties = parent->properties;
      node.unit = parent->unit;
      node.region = parent->region;
      node.context = parent->context;
      node.in_time_series = parent->in_time_series;
      node.is_incidental = parent->is_incidental;
    }
    const std::string& key = node.attribute->data;
    if (attribute == properties_id) node.properties = record.id("data");
    if (attribute == name_id) {
      node.metric = metric_of(node.data, node.unit != nullptr ? node.unit->data : "");
    }
    if (key == "attribute.unit" || key == "time.unit") node.unit = &node;
    if (key == "spot.channel") node.in_time_series = node.data == "timeseries";
    if ((key == "adiak.type" && is_one_of(node.data, {"date", "timeval"})) ||
        (key == "adiak.category" && node.data == adiak_performance)) {
      node.is_incidental = true;
    }
    node.context.set(key, node.data);
    if (node.attribute->is_nested())
      node.region = regions.child(node.region, node.data, is_gpu_api_attribute(key));
  }

 private:
  static constexpr Id name_id = 8;
  static constexpr Id properties_id = 10;
  static constexpr Id first_free_id = 12;
  static constexpr const char* adiak_performance = "3";

  std::unordered_map<Id, Node> nodes_;
};

}  // namespace akin::detail::caliper
