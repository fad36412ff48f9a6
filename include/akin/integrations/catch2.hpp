// A matcher for Catch2 2 and 3 that compares kernels, as in `CHECK_THAT(kernel,
// akin::IsSimilarTo(reference, 0.9))`.
#pragma once

#if __has_include(<catch2/matchers/catch_matchers.hpp>)
#include <catch2/catch_tostring.hpp>
#include <catch2/matchers/catch_matchers.hpp>
namespace akin::detail {
template <class Value>
using CatchMatcher = Catch::Matchers::MatcherBase<Value>;
}
#else
#include <catch2/catch.hpp>
namespace akin::detail {
template <class Value>
using CatchMatcher = Catch::MatcherBase<Value>;
}
#endif

#include <string>
#include <utility>

#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/printable.hpp>
#include <akin/report/explanation_text.hpp>
#include <akin/similarity.hpp>

namespace akin {

/// Matches a kernel whose similarity to the reference is at least the threshold, and explains the
/// score when the check fails. Kernels that can't be compared fail the check, negated or not.
class IsSimilarTo final : public detail::CatchMatcher<Kernel> {
 public:
  /// Compares by `features`, or by those that `akin::similarity` chooses if there are none. Throws
  /// `Error` unless `threshold` is from 0 to 1.
  IsSimilarTo(Kernel reference, double threshold, FeatureNames features = {})
      : reference_{std::move(reference)}, threshold_{threshold}, features_{std::move(features)} {
    if (!detail::is_finite(threshold) || threshold < 0 || threshold > 1) {
      detail::fail("a similarity lies between 0 and 1, so {} can't be its threshold", threshold);
    }
  }

  /// Whether `kernel` is similar enough to the reference. Throws `Error` if they can't be compared.
  bool match(const Kernel& kernel) const override {
    const Explanation explanation = explain(kernel, reference_, features_);
    explanation_ = '\n' + to_string(explanation);
    m_cachedToString.clear();  // or a reused matcher would explain its first kernel
    return explanation.similarity >= threshold_;
  }

  /// The text of Catch2's report, with the explanation of the last match.
  std::string describe() const override {
    return fmt::format("has a similarity of at least {} to '{}'{}", threshold_,
                       detail::printable(reference_.name), explanation_);
  }

 private:
  Kernel reference_;
  double threshold_;
  FeatureNames features_;
  mutable std::string explanation_;
};

}  // namespace akin

/// Makes Catch2 print a kernel by its name.
template <>
struct Catch::StringMaker<akin::Kernel> {
  /// Returns the kernel's name in quotes.
  static std::string convert(const akin::Kernel& kernel) {
    return "'" + akin::detail::printable(kernel.name) + "'";
  }
};
