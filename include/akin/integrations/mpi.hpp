// Adds up the profiles of all MPI ranks, in one collective call.
#pragma once

#include <mpi.h>

#include <akin/collect/measure.hpp>
#include <akin/detail/mpi/rank_tree.hpp>

namespace akin::mpi {

/// Adds up what all ranks have recorded so far. Every rank of the communicator must call it,
/// between `MPI_Init` and `MPI_Finalize`. On `root` it returns the profile, or throws `Error` if
/// any rank failed. On the other ranks it returns a profile without runs. All ranks throw `Error`
/// for a null communicator, an intercommunicator or a root out of range.
[[nodiscard]] inline Profile reduce(MPI_Comm communicator = MPI_COMM_WORLD, int root = 0) {
  return detail::RankTree{communicator, root}.reduce([] { return snapshot(); });
}

/// Like the other `reduce`, but adds up `own`, a profile of one run that each rank supplies.
[[nodiscard]] inline Profile reduce(const Profile& own, MPI_Comm communicator = MPI_COMM_WORLD,
                                    int root = 0) {
  return detail::RankTree{communicator, root}.reduce([&]() -> const Profile& { return own; });
}

}  // namespace akin::mpi
