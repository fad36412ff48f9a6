// One open scope on a thread's stack of scopes.
#pragma once

#include <cstddef>

#include <akin/collect/backend.hpp>
#include <akin/detail/collect/tables/record.hpp>

namespace akin::detail {

/// A frame without records represents the time outside all scopes.
struct Frame {
  Ticket ticket = ~Ticket{0};
  Record* named = nullptr;
  Record* charged = nullptr;  // gets the counts; inside `measure`, it is not `named`
  std::size_t batch = 0;
  Ticks start = 0;
  Ticks children = 0;
  bool is_plain = true;  // not part of a measurement, not watched, and without declared work
  // These two are set only in a frame that isn't plain.
  Work work;
  CallWatch* watch = nullptr;

  [[nodiscard]] Account account() const noexcept {
    return {charged != nullptr ? &charged->ledger : nullptr, batch};
  }
};

}  // namespace akin::detail
