#pragma once

#include <akin/analysis/similarity.hpp>

#include <akin/detail/compare/similarity.hpp>

namespace akin {

AKIN_API double distance(const Kernel& a, const Kernel& b) {
  const detail::Subjects pair = detail::pair_of(a, b);
  return detail::pair_distance(pair, detail::choose_axes(pair));
}

AKIN_API double similarity(const Kernel& a, const Kernel& b) {
  return detail::similarity_at(akin::distance(a, b));
}

AKIN_API double distance(const Kernel& a, const Kernel& b, const FeatureNames& features) {
  const detail::Subjects pair = detail::pair_of(a, b);
  return detail::pair_distance(pair, detail::choose_axes(pair, features));
}

AKIN_API double similarity(const Kernel& a, const Kernel& b, const FeatureNames& features) {
  return detail::similarity_at(akin::distance(a, b, features));
}

}  // namespace akin
