// Finds one thread's records by kernel name.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <akin/detail/collect/tables/record.hpp>

namespace akin::detail {

/// Records are never moved or freed, so accounts can point at them.
class RecordIndex {
 public:
  /// Looks the name up by its address, which is cheaper than hashing its text and works for the
  /// usual string literal. Returns null if that fails.
  [[gnu::always_inline]] Record* hinted(std::string_view name) noexcept {
    Record* record = hint_for(name);
    return record != nullptr && record->is_named(name) ? record : nullptr;
  }

  Record* find(std::string_view name) noexcept {
    if (Record* record = hinted(name)) return record;
    const auto found = by_name_.find(name);
    Record* record = found != by_name_.end() ? found->second : nullptr;
    hint_for(name) = record;
    return record;
  }

  Record& add(std::string_view name, std::size_t counters) {
    const std::size_t number = records_.size() + 1;  // zero is for `measure`
    Record& record = *records_.emplace_back(std::make_unique<Record>(name, number, counters));
    by_name_.emplace(record.name, &record);
    return record;
  }

  [[nodiscard]] const std::vector<std::unique_ptr<Record>>& all() const { return records_; }

 private:
  static constexpr unsigned hint_bits = 8;

  Record*& hint_for(std::string_view name) noexcept {
    const auto address = reinterpret_cast<std::uintptr_t>(name.data());
    return hints_[(address * 0x9e37'79b9'7f4a'7c15U) >> (64 - hint_bits)];
  }

  std::array<Record*, std::size_t{1} << hint_bits> hints_{};
  std::unordered_map<std::string_view, Record*> by_name_;
  std::vector<std::unique_ptr<Record>> records_;
};

}  // namespace akin::detail
