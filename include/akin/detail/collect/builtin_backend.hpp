// The base of those of akin's own back ends that have settings.
#pragma once

#include <akin/collect/backend.hpp>
#include <akin/detail/collect/settings.hpp>

namespace akin::detail {

/// Keeps a copy of the settings that the collector hands to it. A back end may be compiled into
/// another library than the collector, so the two can't share a static variable.
class BuiltinBackend : public Backend {
 protected:
  /// They are set before `requirements` or `start` is called, and don't change once it has started.
  [[nodiscard]] const Settings& settings() const { return settings_; }

 private:
  void configure(const Settings& settings) final { settings_ = settings; }

  Settings settings_;
};

}  // namespace akin::detail
