// The back ends that come with akin.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/collect/backend_set.hpp>
#include <akin/detail/collect/linked_backends.hpp>
#include <akin/detail/counters/perf/linux.hpp>
#include <akin/detail/counters/perf/topdown.hpp>
#include <akin/detail/counters/roofline/calibration.hpp>
#include <akin/detail/startup/timer_backend.hpp>

#if defined(__x86_64__) && !defined(AKIN_NO_ZYDIS) && __has_include(<Zydis/Zydis.h>)
#include <akin/detail/startup/linked_sampler.hpp>
#if !defined(AKIN_NO_LIBDW) && __has_include(<elfutils/libdw.h>)
#include <akin/detail/startup/linked_namer.hpp>
#endif
#endif

namespace akin::detail {

#ifdef __x86_64__
inline constexpr const char* why_no_sampler =
    "this program was built without Zydis 4; install it (Debian: libzydis-dev) and build again";
#else
inline constexpr const char* why_no_sampler =
    "it reads x86-64 code only, and this program is built for another CPU";
#endif

/// Takes the place of a back end that this build lacks, so that profiles and `doctor` can say why.
class AbsentBackend final : public Backend {
 public:
  AbsentBackend(const char* name, const char* reason) : name_{name}, reason_{reason} {}
  [[nodiscard]] std::string name() const override { return name_; }
  std::string start(Counters& /*counters*/) override { throw Error{reason_}; }
  std::unique_ptr<Probe> attach() override { return nullptr; }

 private:
  const char* name_;
  const char* reason_;
};

inline std::unique_ptr<Backend> linked_or_absent(std::unique_ptr<Backend> (*make)(),
                                                 const char* name, const char* reason) {
  if (make != nullptr) return make();
  return std::make_unique<AbsentBackend>(name, reason);
}

inline std::vector<std::unique_ptr<Backend>> builtin_backends() {
  std::vector<std::unique_ptr<Backend>> backends;
  const auto system = std::make_shared<perf::Linux>();
  backends.push_back(std::make_unique<perf::TopdownBackend>(system));
  backends.push_back(std::make_unique<perf::NamedEventsBackend>(system));
  backends.push_back(linked_or_absent(
      make_papi_backend, "papi",
      "this program was built without it; install PAPI (Debian: libpapi-dev) and link akin::papi"));
  backends.push_back(linked_or_absent(
      make_cupti_backend, "cupti",
      "this program was built without it; install CUDA 12.6.2 or later and link akin::cupti"));
  backends.push_back(linked_or_absent(make_sampler_backend, "sampler", why_no_sampler));
  backends.push_back(std::make_unique<roofline::CalibrationBackend>());
  backends.push_back(std::make_unique<TimerBackend>());
  return backends;
}

/// Starts each back end as far as it can go without a scope, and returns their statuses.
inline std::vector<BackendStatus> trial_statuses(std::vector<std::unique_ptr<Backend>> backends) {
  BackendSet set{Purpose::trial};
  for (auto& backend : backends) set.add(std::move(backend));
  set.start();
  return set.statuses();
}

}  // namespace akin::detail
