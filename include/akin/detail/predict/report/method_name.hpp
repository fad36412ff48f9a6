// The name that reports give to a method of prediction.
#pragma once

#include <string>

#include <akin/analysis/predict.hpp>

namespace akin::detail {

inline std::string name_of(PredictionMethod method) {
  return method == PredictionMethod::roofline   ? "roofline"
         : method == PredictionMethod::speed_up ? "speed_up"
                                                : "median";
}

}  // namespace akin::detail
