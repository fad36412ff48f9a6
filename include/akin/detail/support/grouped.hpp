// Groups items by name.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

namespace akin::detail {

/// A list for each name, in order of first appearance. The names must outlive it.
template <class Item>
class Grouped {
 public:
  void add(std::string_view name, Item item) {
    const auto [place, is_new] = places_.emplace(name, lists_.size());
    if (is_new) lists_.emplace_back();
    lists_[place->second].push_back(item);
  }

  [[nodiscard]] const std::vector<std::vector<Item>>& lists() const { return lists_; }

 private:
  std::map<std::string_view, std::size_t> places_;
  std::vector<std::vector<Item>> lists_;
};

}  // namespace akin::detail
