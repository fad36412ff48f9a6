// The `timer` back end, which records no counts.
#pragma once

#include <memory>
#include <string>

#include <akin/collect/backend.hpp>

namespace akin::detail {

/// The collector times every scope itself, so choosing this back end alone means times alone.
class TimerBackend final : public Backend {
 public:
  [[nodiscard]] std::string name() const override { return "timer"; }
  std::string start(Counters& /*counters*/) override { return "calls and times, but no features"; }
  std::unique_ptr<Probe> attach() override { return nullptr; }
};

}  // namespace akin::detail
