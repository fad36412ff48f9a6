#pragma once

#include <string>

#include <akin/report/json.hpp>

#include <akin/detail/predict/report/prediction_json.hpp>

namespace akin {

AKIN_API std::string json_report(const Prediction& prediction) {
  return detail::report_text(detail::prediction_report(prediction));
}

AKIN_API std::string json_report(const Validation& validation) {
  return detail::report_text({{"validation", detail::validation_report(validation)},
                              {"warnings", detail::warnings_report(validation.warnings)}});
}

}  // namespace akin
