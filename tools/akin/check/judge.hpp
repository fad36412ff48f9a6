// Applies rules to the readings of trials. That needs only the readings, so it works on any
// machine.
#pragma once

#include <cmath>
#include <cstdint>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/features/estimates/readings.hpp>
#include <akin/detail/features/topdown/levels.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/model/features.hpp>

#include "readings.hpp"

namespace akin::check {

enum class Result : std::uint8_t { passed, failed, skipped };

struct Verdict {
  Result result;
  std::string detail;
};

struct Check {
  std::string backend;
  std::string name;
  Verdict verdict;
};

inline Verdict verdict(bool holds, std::string detail) {
  return {holds ? Result::passed : Result::failed, std::move(detail)};
}

/// Passes if the measured value is within `tolerance`, a share, of the expected one.
inline Verdict agreement(double measured, double expected, double tolerance, const char* unit) {
  const double difference = measured / expected - 1;
  return verdict(std::abs(difference) <= tolerance,
                 fmt::format("{:.4g} {} for {:.4g} ({:+.1f}%, and {:.0f}% are allowed)", measured,
                             unit, expected, 100 * difference, 100 * tolerance));
}

inline bool says(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

/// One trial's results, for a rule to look up. A look-up throws if the value is missing.
class Evidence {
 public:
  explicit Evidence(const Reading& reading) : reading_{reading} {}

  [[nodiscard]] double known(const std::string& name) const { return reading_.known.at(name); }

  [[nodiscard]] bool has(const std::string& kernel, const std::string& count) const {
    return find(kernel).counts().count(count) != 0;
  }

  [[nodiscard]] double count(const std::string& kernel, const std::string& name) const {
    if (!has(kernel, name)) detail::fail("'{}' has no {}", kernel, name);
    return find(kernel).counts().at(name);
  }

  [[nodiscard]] double feature(const std::string& kernel, const std::string& name) const {
    const auto all = features(find(kernel));
    if (all.count(name) == 0) detail::fail("'{}' has no {}", kernel, name);
    return all.at(name);
  }

  [[nodiscard]] const Kernel& find(const std::string& name) const {
    for (const Kernel& kernel : reading_.run.kernels) {
      if (kernel.name == name) return kernel;
    }
    detail::fail("'{}' is missing", name);
  }

  [[nodiscard]] std::string reason_of(const std::string& backend) const {
    return status_in(reading_, backend).reason;
  }

 private:
  const Reading& reading_;
};

class Judge {
 public:
  explicit Judge(const Readings& all) : readings{all} {}

  /// `rule` takes the trial's `Evidence`, and gives a `Verdict`.
  template <class Rule>
  void check(const char* backend, const char* name, const char* trial, Rule rule) {
    checks.push_back({backend, name, verdict_of(backend, trial, rule)});
  }

  const Readings& readings;
  std::vector<Check> checks;

 private:
  template <class Rule>
  Verdict verdict_of(const char* backend, const char* trial, Rule rule) const {
    const auto entry = readings.find(trial);
    if (entry == readings.end()) return {Result::skipped, "an earlier trial hung"};
    const Reading& reading = entry->second;
    if (!reading.failure.empty()) return {Result::failed, reading.failure};
    const BackendStatus status = status_in(reading, backend);
    if (!status.available) {
      // A back end that started and then stopped has left kernels, unlike one that never ran.
      const bool has_stopped = !reading.run.kernels.empty();
      return {has_stopped ? Result::failed : Result::skipped, status.reason};
    }
    try {
      return rule(Evidence{reading});
    } catch (const std::exception& error) {
      return {Result::failed, fmt::format("{} ({})", error.what(), status.reason)};
    }
  }
};

}  // namespace akin::check
