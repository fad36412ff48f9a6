#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <akin/detail/collect/backend_set.hpp>
#include <akin/detail/collect/bypass.hpp>
#include <akin/detail/collect/tables/frame.hpp>

namespace akin::detail {

/// One thread's probes.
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
    Bypass* offered = probes_.size() == 1 ? probes_.front().second->bypass() : nullptr;
    if (offered != nullptr) bypass_ = offered;
  }

  void clear() noexcept {
    bypass_ = &own_bypass_;
    own_bypass_.watched = &Bypass::zero;
    probes_.clear();
  }

  /// For a forked child, where a probe's descriptors would act on the parent.
  void abandon() noexcept {
    for (auto& probe : probes_) static_cast<void>(probe.second.release());
    clear();
  }

  /// Passes an edge without calling a probe, if that will do; else `notify` has to follow.
  [[gnu::always_inline]] bool bypassed(const Account& to) noexcept {
    Bypass& bypass = *bypass_;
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

  /// Null unless some probe wants to see the first call of a kernel.
  [[gnu::cold]] CallWatch* watch_first_call(const Ledger& kernel) noexcept {
    for (auto& [slot, probe] : probes_) {
      if (CallWatch* watch = slot->running() ? probe->watch_first_call(kernel) : nullptr)
        return watch;
    }
    return nullptr;
  }

 private:
  Bypass own_bypass_;  // open without probes, and otherwise closed
  Bypass* bypass_ = &own_bypass_;
  std::vector<std::pair<BackendSlot*, std::unique_ptr<Probe>>> probes_;
};

}  // namespace akin::detail
