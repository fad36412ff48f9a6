// Declares the counters that the sampler adds to in each kernel's ledger.
#pragma once

#include <string>
#include <vector>

#include <akin/collect/backend.hpp>
#include <akin/detail/features/estimates/estimates.hpp>
#include <akin/detail/sampler/estimates/meter_tools.hpp>
#include <akin/detail/sampler/features/stalls.hpp>

namespace akin::detail::sampler {

struct SampleCounters {
  explicit SampleCounters(Counters& counters)
      : work{counters.declare(work_samples)},
        seconds{counters.declare(sampled_seconds)},
        spinning{counters.declare(spinning_samples)},
        runtime{counters.declare(openmp_samples)},
        unreadable{counters.declare(unreadable_samples)},
        sized{counters.declare(sized_samples)},
        working_set{counters.declare("sampled.working_set")},
        working_seconds{counters.declare(work_seconds)},
        dropped{counters.declare(dropped_seconds)},
        clock_rates{counters.declare(checked_clock_rates)},
        core_checks{counters.declare(checks_of_core)},
        shared_cores{counters.declare(checks_with_core_shared)},
        scopes{counters.declare(scope_code_samples)},
        mpi{counters.declare(mpi_samples)},
        refused{counters.declare(refused_samples)},
        doubtful{counters.declare(doubtful_seconds)},
        delegated{counters.declare(delegated_seconds)},
        helpers{counters.declare(helpers_seconds)},
        reader_checks{counters.declare(checks_of_reader)},
        reader_clocks{counters.declare(reader_clock_rates)},
        rates{counters} {
    for (const Score& score : scores_of(OperationCounts{}))
      scores.push_back(counters.declare(std::string{score.feature}));
    for (const Score& score : scores_of(Stalls{}))
      scores.push_back(counters.declare(std::string{score.feature}));
  }

  Counter work, seconds, spinning, runtime, unreadable, sized, working_set, working_seconds,
      dropped, clock_rates, core_checks, shared_cores, scopes, mpi, refused, doubtful, delegated,
      helpers, reader_checks, reader_clocks;
  RateCounters rates;
  std::vector<Counter> scores;
};

}  // namespace akin::detail::sampler
