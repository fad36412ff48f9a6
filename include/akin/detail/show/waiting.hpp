// The share of a kernel's time that it spends waiting, for the text, JSON and HTML reports.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/render/words.hpp>

namespace akin::detail {

/// Shares of a kernel's samples, and so of its CPU time in user mode.
struct Waiting {
  double mpi;
  double openmp;
  double spinning;  // Busy waiting outside MPI and OpenMP.
};

/// The kernel's waiting, if it is a large enough share to matter and more than a few stray samples.
inline std::optional<Waiting> notable_waiting(const Kernel& kernel) {
  constexpr double least_share = 0.05;
  constexpr double least_samples = 5;
  const SampleSplit split{kernel};
  if (split.waiting() < least_samples || split.share_of(split.waiting()) < least_share)
    return std::nullopt;
  return Waiting{split.share_of(split.mpi), split.share_of(split.openmp),
                 split.share_of(split.spinning)};
}

inline constexpr const char* waiting_note =
    "Shares of the kernel's CPU time in user mode. They are part of its time, but give no "
    "features.";

inline std::string waiting_table(const std::vector<const Kernel*>& kernels) {
  const auto text = [](double share) { return share > 0 ? percent_text(share) : "-"; };
  Table table = table_of({"waiting"}, {"in MPI", "in OpenMP", "spinning"});
  bool has_rows = false;
  for (const Kernel* kernel : kernels) {
    const std::optional<Waiting> waiting = notable_waiting(*kernel);
    if (!waiting) continue;
    table.add_row(
        {kernel->name, text(waiting->mpi), text(waiting->openmp), text(waiting->spinning)});
    has_rows = true;
  }
  return has_rows ? table.text() + waiting_note + '\n' : "";
}

}  // namespace akin::detail
