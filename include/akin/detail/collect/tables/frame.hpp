#pragma once

#include <cstddef>

#include <akin/collect/backend.hpp>
#include <akin/detail/collect/tables/record.hpp>

namespace akin::detail {

/// An open scope. One without records stands for the time outside all scopes.
struct Frame {
  Ticket ticket = ~Ticket{0};
  Record* named = nullptr;
  Record* charged = nullptr;  // differs from `named` for a scope inside `measure`, left untimed
  std::size_t batch = 0;
  Ticks start = 0;
  Ticks children = 0;
  bool is_plain = true;  // neither part of a measurement, nor watched, nor with declared work
  // These two are set only in a frame that isn't plain.
  Work work;
  CallWatch* watch = nullptr;

  [[nodiscard]] Account account() const noexcept {
    return {charged != nullptr ? &charged->ledger : nullptr, batch};
  }
};

}  // namespace akin::detail
