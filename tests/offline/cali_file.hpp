// Writes small .cali files for the tests.
#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include <akin/io/load_any.hpp>

#include "support/scratch.hpp"

namespace made_up {

/// Writes a .cali file record by record, as Caliper does.
class CaliFile {
 public:
  using Values = std::map<std::string, std::string>;

  /// Starts a file in which each record from `region` has a value for each of these attributes.
  explicit CaliFile(const std::vector<std::string>& metrics = {}) {
    attributes_["region"] = node(8, "region", node(10, "276", 3));
    for (const std::string& name : metrics) metrics_ += fmt::format("={}", attribute(name));
  }

  /// Adds a region with a record, and returns the region's id. `values` are separated by `=`.
  int region(const std::string& name, const std::string& values, int parent = 0) {
    const int id = path(name, parent);
    text_ += fmt::format("__rec=ctx,ref={},attr{},data={}\n", id, metrics_, values);
    return id;
  }

  /// Adds a region without a record. `kind` is the nested attribute that marks it.
  int path(const std::string& name, int parent = 0, const std::string& kind = "region") {
    if (attributes_.count(kind) == 0) attributes_[kind] = node(8, kind, node(10, "276", 3));
    return node(attributes_.at(kind), name, parent);
  }

  /// Adds a node of an attribute that isn't nested, such as a GPU kernel's name.
  int context(const std::string& key, const std::string& value, int parent = 0) {
    return node(attribute(key), value, parent);
  }

  /// Adds a record at a node, and returns that node.
  int record(int at, const Values& values) {
    std::string keys;
    std::string data;
    for (const auto& [key, value] : values) {
      keys += fmt::format("={}", attribute(key));
      data += "=" + value;
    }
    text_ += fmt::format("__rec=ctx,ref={},attr{},data{}\n", at, keys, data);
    return at;
  }

  void record_without_path(const std::string& values) {
    text_ += fmt::format("__rec=ctx,attr{},data={}\n", metrics_, values);
  }

  /// Defines an attribute with a property, such as its `attribute.unit`.
  void define(const std::string& name, const std::string& property, const std::string& value) {
    attributes_[name] = node(8, name, node(attribute(property), value, 5));
  }

  std::string finish(const Values& globals = {{"cali.channel", "test"}}) {
    int last = 0;
    for (const auto& [key, value] : globals) last = node(attribute(key), value, last);
    return text_ + fmt::format("__rec=globals,ref={}\n", last);
  }

 private:
  int attribute(const std::string& name) {
    if (attributes_.count(name) == 0) attributes_[name] = node(8, name, 5);
    return attributes_.at(name);
  }

  int node(int attribute_id, const std::string& data, int parent) {
    text_ += fmt::format("__rec=node,id={},attr={},data={}", next_id_, attribute_id, data);
    text_ += parent != 0 ? fmt::format(",parent={}\n", parent) : "\n";
    return next_id_++;
  }

  std::string text_;
  std::string metrics_;
  std::map<std::string, int> attributes_;
  int next_id_ = 12;
};

inline akin::Profile read_cali(const std::string& text) {
  Scratch scratch;
  return akin::load_any(scratch.write("run.cali", text));
}

}  // namespace made_up
