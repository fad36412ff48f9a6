// Keeps the last few samples of one thread.
#pragma once

#include <array>
#include <cstddef>

#include <akin/detail/sampler/sources/sample.hpp>

namespace akin::detail::sampler {

class RecentSamples {
 public:
  void clear() { added_ = 0; }
  void add(const Sample& sample) { samples_[added_++ % samples_.size()] = sample; }

  /// Returns null if there is no sample.
  [[nodiscard]] const Sample* latest() const {
    return added_ > 0 ? &samples_[(added_ - 1) % samples_.size()] : nullptr;
  }

  /// Requires at least one sample.
  [[nodiscard]] const Sample& oldest() const {
    return samples_[added_ > samples_.size() ? added_ % samples_.size() : 0];
  }

 private:
  std::array<Sample, 5> samples_{};
  std::size_t added_ = 0;
};

}  // namespace akin::detail::sampler
