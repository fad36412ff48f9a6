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

#include <akin/detail/catch2/matcher.hpp>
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
    detail::require_threshold(threshold);
  }

  /// Whether `kernel` is similar enough to the reference. Throws `Error` if they can't be compared.
  bool match(const Kernel& kernel) const override {
    m_cachedToString.clear();  // or a reused matcher would explain its first kernel
    return detail::explained_similarity(kernel, reference_, features_, explanation_) >= threshold_;
  }

  /// The text of Catch2's report, with the explanation of the last match.
  std::string describe() const override {
    return detail::describe_threshold(threshold_, reference_) + explanation_;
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
    return akin::detail::quoted_name(kernel);
  }
};

#ifndef AKIN_COMPILED
#include <akin/detail/catch2/matcher.ipp>
#endif
