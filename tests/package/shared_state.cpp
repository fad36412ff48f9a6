// A program with hidden visibility that links a shared libakin, and has the code of each optional
// package compiled into itself.
#include <string>

#include <akin/backends/doctor.hpp>
#include <akin/detail/collect/reentry.hpp>
#include <akin/integrations/catch2.hpp>
#include <akin/io/json_profile.hpp>

#ifdef HAS_MPI
#include <akin/integrations/mpi.hpp>
#endif

#include "support/catch.hpp"

TEST_CASE("libakin.so and the program see one state for each thread") {
  akin::select_backends("timer");
  { AKIN_SCOPE("seen"); }
  CHECK(akin::detail::ThreadState::here().ready_table != nullptr);
  {
    const akin::detail::InsideAkin inside;
    AKIN_SCOPE("ignored");
  }
  CHECK(akin::snapshot().contains("seen"));
  CHECK(!akin::snapshot().contains("ignored"));
}

TEST_CASE("libakin.so finds the back ends that the program links") {
  std::string linked;
#ifdef HAS_PAPI
  linked += "papi";
#endif
#ifdef HAS_CUPTI
  linked += "cupti";
#endif
  for (const akin::BackendStatus& status : akin::doctor()) {
    if (status.name != "papi" && status.name != "cupti") continue;
    const bool is_missed = status.reason.find("built without it") != std::string::npos;
    CHECK(is_missed == (linked.find(status.name) == std::string::npos));
  }
}

TEST_CASE("The program catches what libakin.so throws") {
  CHECK_THROWS_AS(akin::load("/no such file"), akin::Error);
  CHECK_THROWS_AS(akin::IsSimilarTo({}, 0.9).match({}), akin::Error);
}

#ifdef HAS_MPI
TEST_CASE("MPI's reduction reaches the collector in libakin.so") {
  akin::select_backends("timer");
  MPI_Init(nullptr, nullptr);
  { AKIN_SCOPE("on one rank"); }
  CHECK(akin::mpi::reduce().contains("on one rank"));
  MPI_Finalize();
}
#endif
