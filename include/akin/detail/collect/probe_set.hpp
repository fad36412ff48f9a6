// Passes a thread's scope edges to the back ends.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <akin/detail/collect/backend_set.hpp>
#include <akin/detail/collect/probe_bypass.hpp>
#include <akin/detail/collect/tables/frame.hpp>

namespace akin::detail {

/// The probes that the back ends have attached to one thread.
class ProbeSet {
 public:
  void attach(BackendSet& backends) {
    for (BackendSlot& slot : backends.slots()) {
      slot.guarded([&](Backend& backend) {
        if (auto probe = backend.attach()) probes_.emplace_back(&slot, std::move(probe));
      });
    }
    if (probes_.empty()) return;
    own_bypass_.close();
    ProbeBypass* offered = probes_.size() == 1 ? probes_.front().second->bypass() : nullptr;
    if (offered != nullptr) bypass_ = offered;
  }

  void clear() noexcept {
    bypass_ = &own_bypass_;
    own_bypass_.watched = &ProbeBypass::zero;
    probes_.clear();
  }

  /// Drops the probes without destroying them. This is for a forked child, where their file
  /// descriptors would act on the parent.
  void abandon() noexcept {
    for (auto& probe : probes_) static_cast<void>(probe.second.release());
    clear();
  }

  /// Handles an edge without calling a probe, if the bypass is open. If it returns false, the
  /// caller must call `notify`.
  [[gnu::always_inline]] bool bypassed(const Account& to) noexcept {
    ProbeBypass& bypass = *bypass_;
    if (__builtin_expect(!bypass.is_open(), false)) return false;
    bypass.running.store(ledger_of(to), std::memory_order_release);
    return true;
  }

  [[gnu::noinline]] void notify(const Frame& from, const Frame& to, bool opening,
                                Ticks now) noexcept {
    const Edge edge{from.account(), to.account(), opening, now};
    for (auto& probe : probes_) {
      probe.first->guarded([&](Backend&) { probe.second->on_edge(edge); });
    }
  }

  /// Returns a probe's request to see the first call of a kernel, or null if none has one.
  [[gnu::cold]] CallWatch* watch_first_call(const Ledger& kernel) noexcept {
    for (auto& [slot, probe] : probes_) {
      if (CallWatch* watch = slot->running() ? probe->watch_first_call(kernel) : nullptr)
        return watch;
    }
    return nullptr;
  }

 private:
  ProbeBypass own_bypass_;  // open without probes, and otherwise closed
  ProbeBypass* bypass_ = &own_bypass_;
  std::vector<std::pair<BackendSlot*, std::unique_ptr<Probe>>> probes_;
};

}  // namespace akin::detail
