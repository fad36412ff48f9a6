// What the blocks of the released manual take as given. This includes none of akin's headers, so
// that a block compiles only if its own includes suffice.
#pragma once

#include <cstddef>
#include <string>

namespace akin {
struct Kernel;
class Profile;
}  // namespace akin

namespace given {

inline constexpr std::size_t kernel_count = 6;

/// Made-up kernels of two kinds: ltimes and lplustimes are of one, and sort is of the other.
akin::Profile profile(double seconds_each = 1);

/// A triad that the sampler has measured, in the variant "serial" or "mpi".
akin::Kernel sampled_kernel(const char* variant);

/// The same kernels at three sizes.
akin::Profile sweep();

/// The same kernels with the counts of a GPU, and with ltimes under the name ltimes_kernel.
akin::Profile gpu_profile();

/// Runs a scope for each of those kernels. From then on, a made-up back end counts for all scopes.
void run_kernels();

/// The calls that the collector has seen of a kernel.
std::size_t calls_of(const std::string& kernel);

/// Writes a.csv and b.csv, with the times of two implementations on two platforms.
void write_timings();

std::string text_of(const std::string& path);

}  // namespace given
