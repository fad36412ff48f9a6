#pragma once

#include <string>

#include <akin/report/json.hpp>

#include <akin/detail/predict/report/placement_json.hpp>

namespace akin {

AKIN_API std::string json_report(const Placement& placement) {
  return detail::report_text(detail::placement_report(placement));
}

}  // namespace akin
