// Tests load imbalance and outlying ranks, and that the order in which ranks are added doesn't
// matter.
#include <random>

#include <akin/detail/formats/ncu/launches.hpp>
#include <akin/detail/merge/ranks/summary.hpp>
#include <akin/detail/mpi/message.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/merge_files.hpp>
#include <akin/model/merge.hpp>
#include <akin/model/subset.hpp>
#include <akin/report/text.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace ranking {

using namespace made_up;

akin::Kernel taking(const char* name, double seconds, double retiring = 0.5) {
  akin::Kernel kernel = kernel_at(name, retiring);
  kernel.seconds = seconds;
  return kernel;
}

template <class KernelsOf>
std::vector<akin::Run> job(std::size_t size, KernelsOf kernels_of) {
  std::vector<akin::Run> runs;
  for (std::size_t rank = 0; rank < size; ++rank)
    runs.emplace_back(run_of(kernels_of(rank))).origin.metadata["rank"] = std::to_string(rank);
  return runs;
}

akin::Ranks ranks_of(const std::vector<akin::Run>& runs) {
  return *akin::merge(akin::Profile{runs}).runs().at(0).ranks;
}

Names unlike_in(const akin::Ranks& ranks) {
  Names found;
  for (const akin::UnlikeRank& one : ranks.unlike)
    found.push_back(fmt::format("{} {} {}", one.rank, one.kernel, one.measure));
  return found;
}

/// Only rank 0 writes, rank 1 skips the halo, rank 2 is slow, and rank 3 solves in another way. The
/// times have few significant bits, so that their sums are exact.
std::vector<akin::Run> odd_job(std::size_t size) {
  return job(size, [](std::size_t rank) {
    std::vector kernels{taking("solve", rank == 2 ? 8 : 4, rank == 3 ? 0.125 : 0.5)};
    if (rank == 0) kernels.push_back(taking("write", 1));
    if (rank != 1) kernels.push_back(taking("halo", 1));
    return kernels;
  });
}

TEST_CASE("A merge gives each kernel's imbalance, and the ranks unlike the rest", "[merge]") {
  const akin::Ranks ranks = ranks_of(odd_job(4));
  CHECK(ranks.size == 4);
  const akin::KernelBalance& solve = ranks.kernels.at(0);
  CHECK(std::vector{solve.least_seconds, solve.mean_seconds, solve.most_seconds} ==
        std::vector<double>{4, 5, 8});
  CHECK(solve.slowest_rank == 2);
  CHECK(solve.imbalance() == Approx(0.6));
  CHECK(ranks.kernels.at(1).ranks == 1);
  CHECK(ranks.kernels.at(1).least_seconds == 0);
  const Names expected{"0 write seconds", "1 halo seconds", "2 solve seconds",
                       "3 solve topdown.retiring"};
  CHECK(unlike_in(ranks) == expected);
  CHECK(unlike_in(ranks_of(odd_job(100))) == expected);
  const akin::Profile merged = akin::merge(akin::Profile{odd_job(4)});
  CHECK_THAT(akin::to_string(merged), Says("1 s, while the rest don't run it") &&
                                          Says("doesn't run it") && Says("8 s against 4 s") &&
                                          Says("retiring 0.12 against 0.50"));
  CHECK(unlike_in(*akin::subset(merged, {"halo"}).runs()[0].ranks) == Names{"1 halo seconds"});
}

TEST_CASE("Noise, a slope and a tiny kernel single no rank out, and a slow node does", "[merge]") {
  std::mt19937 random{7};
  std::normal_distribution<double> noise{1, 0.1};
  CHECK(ranks_of(job(300, [&](std::size_t rank) {
          return std::vector{taking("noisy", noise(random), 0.5 * noise(random)),
                             taking("sloped", 0.01 * double(rank)),
                             taking("tiny", rank == 5 ? 1e-3 : 1e-6)};
        })).unlike.empty());
  const akin::Ranks node = ranks_of(
      job(64, [](std::size_t rank) { return std::vector{taking("k", rank / 16 == 2 ? 2 : 1)}; }));
  CHECK(node.unlike.size() == 8);
  CHECK(node.unlike.front().rank == 32);
  CHECK(node.unlike.front().among == 16);
  for (const std::size_t size : {2U, 4U})
    CHECK(ranks_of(job(size, [](std::size_t rank) {
            return std::vector{taking("k", rank % 2 == 0 ? 2 : 1)};
          })).unlike.empty());
}

TEST_CASE("Files in any order and messages in a tree give one profile", "[merge]") {
  using akin::detail::profile_json_text;
  std::vector<akin::Run> runs = odd_job(21);
  const std::string expected = profile_json_text(akin::merge(akin::Profile{runs}).runs());

  std::vector<akin::detail::Subtree> trees(runs.size());
  for (std::size_t rank = runs.size(); rank-- > 0;) {
    trees[rank].add(akin::detail::RankSum::of(runs[rank], rank));
    if (rank > 0) trees[rank / 2].add_message(trees[rank].message());
  }
  CHECK(profile_json_text({akin::detail::run_of(trees[0].sums.at(0), runs.size())}) == expected);

  Scratch scratch;
  Names files;
  std::shuffle(runs.begin(), runs.end(), std::mt19937{1});
  for (const akin::Run& run : runs)
    files.push_back(scratch.write(std::to_string(files.size()), profile_json_text({run})));
  CHECK(profile_json_text(akin::merge_files(files).runs()) == expected);
  CHECK(profile_json_text(akin::load(scratch.write("merged", expected)).runs()) == expected);
}

TEST_CASE("A message doesn't grow with the number of ranks that it sums", "[merge]") {
  const auto size_after = [](std::size_t ranks) {
    akin::detail::Subtree tree;
    for (std::size_t rank = 0; rank < ranks; ++rank)
      tree.add(akin::detail::RankSum::of(run_of({taking("k", 1)}), rank));
    return tree.message().size();
  };
  CHECK(size_after(1024) < size_after(16) + 20);
}

TEST_CASE("A gap in the ranks is a warning", "[merge]") {
  std::vector<akin::Run> runs = odd_job(5);
  runs.erase(runs.begin() + 1);
  CHECK_THAT(akin::merge(akin::Profile{runs}).warnings().at(0).message, Says("4 of 5 ranks"));
}

TEST_CASE("One rank left is a warning, until the others join it", "[merge]") {
  std::vector<akin::Run> runs = odd_job(4);
  for (akin::Run& run : runs) run.origin.metadata["job_size"] = "4";
  runs[2].warnings.push_back({"partial_run", "it was killed"});
  const akin::Profile alone = akin::merge(akin::Profile{{runs[0]}});
  CHECK_THAT(alone.warnings().at(0).message, Says("1 of 4 ranks"));
  runs[0] = alone.runs().at(0);
  CHECK(codes(akin::merge(akin::Profile{runs}).warnings()) == Names{"partial_run"});
}

TEST_CASE("A rank's workers add into that rank, in whatever order they come", "[merge]") {
  std::vector<akin::Run> runs = job(3, [](std::size_t) { return std::vector{taking("k", 1)}; });
  for (akin::Run& run : runs) run.origin.metadata["family"] = "of " + run.origin.metadata["rank"];
  runs.insert(runs.end(), 2, akin::Run{runs[1]});
  Scratch scratch;
  Names files;
  for (const akin::Run& run : runs)
    files.push_back(
        scratch.write(std::to_string(files.size()), akin::detail::profile_json_text({run})));
  for (const akin::Profile& sum : {akin::merge(akin::Profile{runs}), akin::merge_files(files)}) {
    REQUIRE(sum.runs().size() == 1);
    CHECK(sum["k"].seconds == 5);
    CHECK(sum.runs()[0].ranks->size == 3);
    CHECK(sum.runs()[0].ranks->kernels.at(0).most_seconds == 3);
    CHECK(sum.runs()[0].origin.metadata.count("family") == 0);
  }
}

TEST_CASE("A job's ranks add up across machines, and not with another job's", "[merge]") {
  std::vector<akin::Run> runs = odd_job(4);
  runs[1].origin.machine = runs[3].origin.machine = "fat node";
  const akin::Profile mixed = akin::merge(akin::Profile{runs});
  CHECK(mixed["solve"].seconds == 20);
  CHECK(codes(mixed.warnings()) == Names{"mixed_ranks"});

  runs = odd_job(4);
  for (std::size_t rank = 0; rank < 4; ++rank)
    runs[rank].origin.metadata["job_size"] = rank < 2 ? "2" : "5";
  const akin::Profile stale = akin::merge(akin::Profile{runs});
  CHECK(stale.runs().size() == 2);
  CHECK_THAT(stale.warnings().at(0).message, Says("2 of 5 ranks"));
}

}  // namespace ranking
