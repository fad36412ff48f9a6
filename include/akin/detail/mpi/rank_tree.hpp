// Adds up the profiles of MPI ranks, by point-to-point messages.
#pragma once

#include <mpi.h>

#include <climits>
#include <cstddef>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/merge/ranks/summary.hpp>
#include <akin/detail/mpi/message.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/model/error.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

/// Reduces profiles along a binomial tree. It uses a duplicate of the communicator, so that its
/// messages never match the program's. A rank that fails still receives and sends, and passes its
/// error on, since the others would otherwise wait for ever.
class RankTree {
 public:
  RankTree(MPI_Comm communicator, int root) : root_{root} {
    int has_begun = 0;
    int has_ended = 0;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    if (has_begun == 0 || has_ended != 0) throw Error{"reduce between MPI_Init and MPI_Finalize"};
    if (communicator == MPI_COMM_NULL) throw Error{"can't reduce over MPI_COMM_NULL"};
    int joins_two_groups = 0;
    check(MPI_Comm_test_inter(communicator, &joins_two_groups));
    if (joins_two_groups != 0) throw Error{"can't reduce over an intercommunicator"};
    check(MPI_Comm_size(communicator, &size_));
    check(MPI_Comm_rank(communicator, &rank_));
    check(MPI_Comm_rank(MPI_COMM_WORLD, &world_rank_));
    if (root < 0 || root >= size_) fail("the root is {}, but there are {} ranks", root, size_);
    check(MPI_Comm_dup(communicator, &own_));
  }
  RankTree(const RankTree&) = delete;
  RankTree& operator=(const RankTree&) = delete;
  ~RankTree() { MPI_Comm_free(&own_); }

  template <class OwnProfile>
  Profile reduce(OwnProfile own_profile) {
    attempt([&] { add_own(own_profile()); });
    const long place = (long{rank_} - root_ + size_) % size_;
    for (long step = 1; step < size_; step *= 2) {
      if ((place & step) != 0) {
        send(rank_at(place - step));
        return {};
      }
      if (place + step < size_) receive(rank_at(place + step));
    }
    if (!error_.empty()) throw Error{error_};
    std::vector<Run> runs;
    runs.reserve(ranks_.sums.size());
    for (RankSum& sum : ranks_.sums)
      runs.push_back(run_of(std::move(sum), static_cast<std::size_t>(size_)));
    return Profile{std::move(runs)};
  }

 private:
  static constexpr int sums_tag = 0;
  static constexpr int error_tag = 1;

  static void check(int code) {
    if (code == MPI_SUCCESS) return;
    std::string text(MPI_MAX_ERROR_STRING, '\0');
    int length = 0;
    MPI_Error_string(code, text.data(), &length);
    fail("MPI failed: {}", text.c_str());
  }

  [[nodiscard]] int rank_at(long place) const { return static_cast<int>((place + root_) % size_); }

  template <class Step>
  void attempt(Step step) {
    try {
      if (error_.empty()) step();
    } catch (const std::exception& error) {
      error_ = fmt::format("rank {}: {}", world_rank_, error.what());
    }
  }

  void add_own(const Profile& profile) {
    if (profile.runs().size() > 1) fail("a rank gives one run, not {}", profile.runs().size());
    if (profile.kernels().empty()) return;  // such a rank would write no file either
    Run run = profile.runs().front();
    run.origin.metadata[rank_key] = std::to_string(world_rank_);
    ranks_.add(RankSum::of(std::move(run), static_cast<std::size_t>(world_rank_)));
  }

  void send(int parent) {
    std::string bytes;
    attempt([&] {
      bytes = ranks_.message();
      if (bytes.size() > INT_MAX) throw Error{"the profile is larger than 2 GiB"};
    });
    if (!error_.empty()) bytes = error_;
    check(MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, parent,
                   error_.empty() ? sums_tag : error_tag, own_));
  }

  void receive(int child) {
    MPI_Status status{};
    int size = 0;
    check(MPI_Probe(child, MPI_ANY_TAG, own_, &status));
    check(MPI_Get_count(&status, MPI_BYTE, &size));
    std::string bytes(static_cast<std::size_t>(size), '\0');
    check(MPI_Recv(bytes.data(), size, MPI_BYTE, child, status.MPI_TAG, own_, &status));
    if (status.MPI_TAG == error_tag && error_.empty()) error_ = bytes;
    attempt([&] { ranks_.add_message(bytes); });
  }

  MPI_Comm own_ = MPI_COMM_NULL;
  int root_;
  int size_ = 0;
  int rank_ = 0;
  int world_rank_ = 0;
  Subtree ranks_;
  std::string error_;
};

}  // namespace akin::detail
