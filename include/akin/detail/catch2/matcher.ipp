#pragma once

#include <string>

#include <akin/report/explanation_text.hpp>

#include <akin/detail/catch2/matcher.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/printable.hpp>

namespace akin::detail {

AKIN_API void require_threshold(double threshold) {
  if (!is_finite(threshold) || threshold < 0 || threshold > 1) {
    fail("a similarity lies between 0 and 1, so {} can't be its threshold", threshold);
  }
}

AKIN_API double explained_similarity(const Kernel& kernel, const Kernel& reference,
                                     const FeatureNames& features, std::string& explanation) {
  const Explanation explained = explain(kernel, reference, features);
  explanation = '\n' + to_string(explained);
  return explained.similarity;
}

AKIN_API std::string quoted_name(const Kernel& kernel) {
  return "'" + printable(kernel.name) + "'";
}

AKIN_API std::string describe_threshold(double threshold, const Kernel& reference) {
  return fmt::format("has a similarity of at least {} to {}", threshold, quoted_name(reference));
}

}  // namespace akin::detail
