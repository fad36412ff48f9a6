// Decides how much memory perf's buffers may lock. Linux gives each user an allowance for them,
// and counts what exceeds it against each process's own `ulimit -l`.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>

#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/support/parse_number.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/detail/system/bare_file.hpp>

namespace akin::detail::sampler {

struct LockableMemory {
  static LockableMemory of_this_process() {
    constexpr std::size_t usual_kb = 516;
    constexpr rlim_t plenty = rlim_t{1} << 40U;
    const auto cpus = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN));
    const own::String kb = BareFile{"/proc/sys/kernel/perf_event_mlock_kb"}.read_all();
    rlimit limit{};
    getrlimit(RLIMIT_MEMLOCK, &limit);
    return {cpus * 1024 * parse_number<std::size_t>(trimmed(kb)).value_or(usual_kb),
            std::min(limit.rlim_cur, plenty), ranks_on_node(cpus)};
  }

  /// Returns the bytes for sampling a program. One with scopes opens its own rings before it can be
  /// told from one without, and the rest has room for three on each CPU.
  [[nodiscard]] std::size_t share(bool may_have_scopes) const {
    return (of_user / ranks + of_process) / (may_have_scopes ? 6 : 2);
  }

  std::size_t of_user;
  std::size_t of_process;
  std::size_t ranks;  // that share the user's allowance

 private:
  /// If the launcher doesn't say, each CPU may have a rank.
  static std::size_t ranks_on_node(std::size_t cpus) {
    if (!has_other_ranks()) return 1;
    const auto local = parse_number<std::size_t>(
        first_set_of(environment, {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                   "MV2_COMM_WORLD_LOCAL_SIZE", "PALS_LOCAL_SIZE"}));
    const std::size_t most = std::min(cpus, parse_number<std::size_t>(job_size()).value_or(cpus));
    return std::max<std::size_t>(local.value_or(most), 1);
  }
};

}  // namespace akin::detail::sampler
