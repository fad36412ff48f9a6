// Gives type-checked access to a JSON document, with errors that say where the fault is.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <akin/detail/formats/json/writer.hpp>
#include <akin/detail/profile/counts.hpp>
#include <akin/detail/support/file_limits.hpp>

namespace akin::detail {

/// A value in a JSON document, which may be absent. It points to its parent so that an error can
/// give its path, and so must not outlive that parent.
class JsonValue {
 public:
  explicit JsonValue(const Json& root) : json_{&root} {}

  [[nodiscard]] bool is_absent() const { return json_ == nullptr || json_->is_null(); }

  JsonValue operator[](const char* key) const& {
    expect(!is_absent() && json_->is_object(), "an object");
    const auto found = json_->find(key);
    return {found == json_->end() ? nullptr : &*found, this, key, 0};
  }

  [[nodiscard]] const std::string& text() const {
    expect(!is_absent() && json_->is_string(), "a string");
    return json_->get_ref<const std::string&>();
  }
  [[nodiscard]] std::string text_or_empty() const { return is_absent() ? std::string{} : text(); }

  [[nodiscard]] bool flag() const {
    expect(!is_absent() && json_->is_boolean(), "true or false");
    return json_->get<bool>();
  }

  [[nodiscard]] double number() const {
    expect(!is_absent() && json_->is_number(), "a number");
    expect(std::abs(json_->get<double>()) <= largest_count, "a number of plausible size");
    return json_->get<double>();
  }

  /// Returns a number that must not be negative.
  [[nodiscard]] double amount() const {
    expect(number() >= 0, "zero or more");
    return number();
  }

  [[nodiscard]] std::size_t whole_number(const char* what = "a whole number") const {
    expect(amount() <= 1e9 && std::floor(amount()) == amount(), what);
    return static_cast<std::size_t>(amount());
  }

  [[nodiscard]] int version() const { return static_cast<int>(whole_number("a version number")); }

  /// Leaves the field at its default if the value is absent.
  template <class Field>
  void read_if_present(Field& field, Field (JsonValue::*read)() const) const {
    if (!is_absent()) field = (this->*read)();
  }

  /// Returns `read(item)` for each item of an array. An absent array counts as empty.
  template <class Item>
  std::vector<Item> items(Item (*read)(const JsonValue&), std::size_t most = SIZE_MAX) const {
    std::vector<Item> result;
    if (is_absent()) return result;
    expect(json_->is_array(), "an array");
    if (json_->size() > most)
      fail("{} has more than {} items, the most that akin reads", place(), most);
    for (const Json& item : *json_) result.push_back(read({&item, this, nullptr, result.size()}));
    return result;
  }

  /// Calls `visit(key, value)` for each member. An absent object has none.
  template <class Visit>
  void for_each_member(Visit visit) const {
    if (is_absent()) return;
    expect(json_->is_object(), "an object");
    for (const auto& [key, value] : json_->get_ref<const Json::object_t&>()) {
      visit(key, JsonValue{&value, this, key.c_str(), 0});
    }
  }

  /// Throws unless `holds`, with a message that this value must be `what`.
  void expect(bool holds, const char* what) const {
    if (!holds) fail("{} {} {}", place(), is_absent() ? "is missing; it must be" : "must be", what);
  }

 private:
  JsonValue(const Json* json, const JsonValue* parent, const char* key, std::size_t index)
      : json_{json}, parent_{parent}, key_{key}, index_{index} {}

  /// Returns the value's path as jq writes it, such as `.runs[0].labels`.
  [[nodiscard]] std::string place() const {
    std::string path;
    for (const JsonValue* at = this; at->parent_ != nullptr; at = at->parent_) {
      path.insert(
          0, at->key_ != nullptr ? fmt::format(".{}", at->key_) : fmt::format("[{}]", at->index_));
    }
    return path;
  }

  const Json* json_;
  const JsonValue* parent_ = nullptr;
  const char* key_ = nullptr;
  std::size_t index_ = 0;
};

inline std::string read_string(const JsonValue& json) { return json.text(); }

}  // namespace akin::detail
