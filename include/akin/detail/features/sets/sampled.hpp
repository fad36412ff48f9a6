// The `sampled` set: what the code at each sample does, averaged over the samples. docs/features.md
// defines each feature.
#pragma once

#include <string_view>

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/sample_counts.hpp>
#include <akin/detail/features/set_traits.hpp>

namespace akin::detail {

inline constexpr std::string_view sampled_set_name = "sampled";

/// Features that depend on the compiler or the CPU model, such as vectorisation or the instruction
/// that a sample lands on, have low weights.
inline BuiltinSet define_sampled_set() {
  BuiltinSet set{sampled_set_name};
  set.version = 2;
  set.backend = "sampler";
  set.least_evidence = least_work_samples;
  set.is_substitute = true;
  set.is_from_samples = true;
  set.error_of_one_sample = 0.25;
  set.add("sampled.loads", work_samples).with_weight(0.6).since_version(2);
  set.add("sampled.stores", work_samples).with_weight(0.45).with_knee(0.3);
  set.add("sampled.fp_adds", work_samples).with_weight(0.5).with_knee(0.25);
  set.add("sampled.fp_multiplies", work_samples).with_weight(0.5).with_knee(0.25);
  set.add("sampled.divides", work_samples).with_weight(0.45).with_knee(0.05);
  set.add("sampled.roots", work_samples).with_weight(0.35).with_knee(0.05);
  set.add("sampled.conversions", work_samples).with_weight(0.2).with_knee(0.1);
  set.add("sampled.integer_ops", work_samples).with_weight(0.5).with_knee(0.5);
  set.add("sampled.integer_multiplies", work_samples).with_weight(0.3).with_knee(0.1);
  set.add("sampled.decisions", work_samples).with_weight(0.55).with_knee(0.5);
  set.add("sampled.calls", work_samples).with_weight(0.25).with_knee(0.05);
  set.add("sampled.atomics", work_samples).with_weight(0.5).with_knee(0.05);
  set.add("sampled.branches", work_samples).with_weight(0.45).with_knee(0.5);
  // Vectorisation hardly matters to similarity, but a regression check should catch its loss.
  set.add("sampled.vectorised", work_samples).with_weight(0.1).diff_factor = 4;
  set.add("sampled.narrow", work_samples).with_label("narrow accesses").with_weight(0.2);
  set.add("sampled.strided", work_samples).with_label("strided accesses").with_weight(0.55);
  set.add("sampled.gathers", work_samples)
      .with_label("irregular loads")
      .with_weight(0.45)
      .with_knee(0.3)
      .since_version(2);
  set.add("sampled.scatters", work_samples)
      .with_label("irregular stores")
      .with_weight(0.4)
      .with_knee(0.2)
      .since_version(2);
  set.add("sampled.updates", work_samples).with_weight(0.35).with_knee(0.2);
  set.add("sampled.subnormals", work_samples).with_weight(0.5).with_knee(0.1).since_version(2);
  set.add("sampled.reuses", work_samples).with_weight(0.15).with_knee(0.3).since_version(2);
  set.add("sampled.chained", work_samples).with_label("dependent operations").with_weight(0.4);
  set.add("sampled.chasing", work_samples)
      .with_label("pointer chasing")
      .with_weight(0.4)
      .with_knee(0.3);
  set.add("sampled.memory_time", work_samples).with_weight(0.1).depending_on_cpu();
  set.add("sampled.divide_time", work_samples).with_weight(0.2).depending_on_cpu();
  set.add("sampled.branch_time", work_samples).with_weight(0.15).depending_on_cpu();
  set.add("sampled.working_set", sized_samples)
      .with_weight(0.65)
      .depending_on_cpu()
      .since_version(2);
  return set;
}

}  // namespace akin::detail
