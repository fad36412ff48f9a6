// The collector's types that <akin/collect/backend.hpp> has to name.
#pragma once

#include <cstddef>

#include <akin/detail/collect/tables/ledger.hpp>

namespace akin {

class Account;
struct Origin;

namespace detail {

class BackendSet;
class BackendSlot;
struct ProbeBypass;
struct SumConverter;
class ProbeSet;
class RunWatch;
struct Settings;
inline Ledger* ledger_of(const Account& account) noexcept;
inline std::size_t batch_of(const Account& account) noexcept;

/// What a back end requires, which decides whether `AKIN_BACKEND=auto` runs it.
struct Requirements {
  const char* why_only_on_request = nullptr;
  bool whole_pmu = false;  // `auto` runs at most one back end that needs all of the PMU's counters
  bool is_asked_for = false;  // a variable of its own is set, which counts as naming it
};

}  // namespace detail
}  // namespace akin
