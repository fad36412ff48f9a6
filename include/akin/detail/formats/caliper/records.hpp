// Parses the syntax of a .cali file, which has one record per line: `key=value=value,key=value`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/numbers.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/file_limits.hpp>

namespace akin::detail::caliper {

using Id = std::uint64_t;

// The globals of a file that akin wrote. `akin.labels` lists the globals that are labels.
inline constexpr const char* labels_global = "akin.labels";
inline constexpr const char* machine_global = "akin.machine";
inline constexpr const char* compiler_global = "akin.compiler";

class Record {
 public:
  explicit Record(std::string_view line) {
    std::string* word = &fields_.emplace_back().key;
    for (std::size_t i = 0, words = 0; i < line.size(); ++i) {
      if (line[i] == ',' || line[i] == '=') {
        ++words;
        limits::cells_in_line.check(words);
      }
      if (line[i] == ',') {
        word = &fields_.emplace_back().key;
      } else if (line[i] == '=') {
        word = &fields_.back().values.emplace_back();
      } else if (line[i] == '\\' && i + 1 < line.size()) {
        ++i;
        *word += line[i] == 'n' ? '\n' : line[i];
      } else {
        *word += line[i];
      }
    }
  }

  /// Returns the values of a key, or an empty list if the record lacks the key.
  [[nodiscard]] const std::vector<std::string>& texts(std::string_view key) const {
    for (const Field& field : fields_) {
      if (field.key == key) return field.values;
    }
    return none_;
  }

  [[nodiscard]] const std::string& text(std::string_view key) const {
    if (texts(key).size() != 1) fail("the record needs one '{}'", key);
    return texts(key).front();
  }

  [[nodiscard]] std::vector<Id> ids(std::string_view key) const {
    std::vector<Id> ids;
    for (const std::string& text : texts(key)) ids.push_back(to_id(text));
    return ids;
  }

  [[nodiscard]] Id id(std::string_view key) const { return to_id(text(key)); }

 private:
  struct Field {
    std::string key;
    std::vector<std::string> values;
  };

  static Id to_id(const std::string& text) {
    if (const auto id = parse_number<Id>(text)) return *id;
    fail("'{}' is not a whole number", text.substr(0, 40));
  }

  std::vector<Field> fields_;
  std::vector<std::string> none_;
};

}  // namespace akin::detail::caliper
