// Reads Caliper's json-split format. It has a table whose cells are numbers, or else indices into a
// list of nodes, and the globals as further members.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/caliper/run.hpp>
#include <akin/detail/formats/json/reader.hpp>
#include <akin/detail/formats/topdown_names.hpp>
#include <akin/detail/support/read_file.hpp>

namespace akin::detail::caliper {

inline bool looks_like_json_split(std::string_view text) {
  return looks_like_json(text) && has_part(text, "\"column_metadata\"") &&
         !has_part(text, "\"akin-profile\"");
}

/// Returns the attribute behind a column's title. Unlike a .cali file, json-split has only the
/// alias if Caliper's configuration gave the attribute one.
inline std::string attribute_titled(const std::string& title) {
  for (const auto& [alias, attribute] : {std::pair{"time", "scale#time.duration"},
                                         {"time (exc)", "scale#time.duration"},
                                         {"total time (exc)", "scale#time.duration"},
                                         {"time (inc)", "iscale#time.duration"},
                                         {"total time", "iscale#time.duration"},
                                         {"avg time/rank (exc)", "avg#scale#time.duration"},
                                         {"avg time/rank", "avg#iscale#time.duration"},
                                         {"time (gpu)", "scale#cupti.activity.duration"},
                                         {"gpu time (e)", "scale#cupti.activity.duration"},
                                         {"total gpu time (e)", "scale#cupti.activity.duration"},
                                         {"gpu time (i)", "iscale#cupti.activity.duration"},
                                         {"total gpu time (i)", "iscale#cupti.activity.duration"},
                                         {"total gpu time", "iscale#cupti.activity.duration"},
                                         {"calls", "region.count"},
                                         {"calls (total)", "region.count"},
                                         {"visits", "region.count"},
                                         {"kernel", "cupti.kernel.name"},
                                         {"function", "source.function#cali.sampler.pc"}}) {
    if (lower_case(title) == alias) return attribute;
  }
  if (title.find_first_of(".#") != std::string::npos) return title;
  // The topdown-counters options give inclusive counts, under the events' names in lower case.
  if ((title == "slots" || has_part(title, "_")) && is_raw_event(title))
    return "inclusive#papi." + title;
  return topdown_feature_named(title).value_or(title);
}

class JsonSplitReader {
 public:
  explicit JsonSplitReader(const std::string& text) : document_(parse_json(text)) {}

  Run read() && {
    read_columns();
    read_nodes();
    const Json& rows = array_named("data");
    for (std::size_t i = 0; i < rows.size(); ++i) {
      try {
        tallies_.add(snapshot_of(rows[i]));
      } catch (const Error& error) {
        fail(".data[{}]: {}", i, error.what());
      }
    }
    Globals globals;
    for (const auto& [key, value] : document_.get_ref<const Json::object_t&>()) {
      if (value.is_primitive() && !value.is_null()) globals[key].value = text_of(value);
    }
    // Caliper has written its version into this format since it has had a choice of units.
    return run_from(tallies_, globals, true);
  }

 private:
  struct Column {
    std::string attribute;
    bool is_value = true;
    Metric metric;
  };

  struct PathNode {
    std::string label;
    std::optional<std::size_t> parent;
    std::optional<std::size_t> region;  // set once a row has used the node as a path
  };

  static std::string text_of(const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.is_primitive() ? value.dump() : "";
  }

  [[nodiscard]] const Json& array_named(const char* key) const {
    const auto found = document_.find(key);
    if (found == document_.end() || !found->is_array())
      fail("it is like Caliper's json-split, but has no array \"{}\"", key);
    return *found;
  }

  void read_columns() {
    limits::columns.check(array_named("columns").size());
    const JsonValue root{document_};
    const std::vector<std::string> titles = root["columns"].items(read_string);
    const auto descriptions = root["column_metadata"].items(+[](const JsonValue& column) {
      return std::pair{column["is_value"].flag(), column["attribute.unit"].text_or_empty()};
    });
    if (descriptions.size() != titles.size())
      fail("it has {} columns, and metadata for {}", titles.size(), descriptions.size());
    for (std::size_t i = 0; i < titles.size(); ++i) {
      const std::string attribute = attribute_titled(titles[i]);
      const auto& [is_value, unit] = descriptions[i];
      columns_.push_back({attribute, is_value, metric_of(attribute, unit)});
    }
  }

  void read_nodes() {
    limits::nodes.check(array_named("nodes").size());
    const JsonValue root{document_};
    nodes_ = root["nodes"].items(+[](const JsonValue& json) {
      PathNode node{json["label"].text(), {}, {}};
      if (!json["parent"].is_absent()) node.parent = json["parent"].whole_number();
      return node;
    });
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].parent >= i) fail(".nodes[{}] doesn't come after its parent", i);
    }
  }

  std::size_t region_of(std::size_t node) {
    std::vector<std::size_t> path;
    std::optional<std::size_t> at = node;
    for (; at && !nodes_[*at].region; at = nodes_[*at].parent) path.push_back(*at);
    std::size_t region = at ? *nodes_[*at].region : RegionTree::root;
    for (auto step = path.rbegin(); step != path.rend(); ++step) {
      region = tallies_.regions.child(region, nodes_[*step].label);
      nodes_[*step].region = region;
    }
    return region;
  }

  /// The result refers to `cells_`, and so lasts until the next row is read.
  Snapshot snapshot_of(const Json& row) {
    if (!row.is_array() || row.size() != columns_.size())
      fail("the row must be an array of {} values", columns_.size());
    cells_.resize(columns_.size());
    Snapshot snapshot;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = columns_[i];
      const Json& cell = row[i];
      if (cell.is_null()) continue;
      if (column.is_value) {
        cells_[i] = text_of(cell);
        snapshot.context.set(column.attribute, cells_[i]);
        snapshot.add(column.metric, column.attribute, cells_[i]);
      } else if (!cell.is_number_unsigned() || cell.get<std::size_t>() >= nodes_.size()) {
        fail("'{}' is no index of a node", text_of(cell).substr(0, 40));
      } else if (column.attribute == "path") {
        snapshot.region = region_of(cell.get<std::size_t>());
      } else {
        snapshot.context.set(column.attribute, nodes_[cell.get<std::size_t>()].label);
      }
    }
    return snapshot;
  }

  Json document_;
  std::vector<Column> columns_;
  std::vector<PathNode> nodes_;
  std::vector<std::string> cells_;
  Tallies tallies_;
};

}  // namespace akin::detail::caliper
