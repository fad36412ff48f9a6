// The threads of a calibration. There are as many as in the program's OpenMP teams, bound to the
// same places.
#pragma once

#include <pthread.h>
#include <sched.h>

#include <cstddef>
#include <cstring>
#include <vector>

#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/system/signal_free_thread.hpp>

namespace akin::detail::roofline {

static int weak_omp_get_max_threads() __attribute__((weakref("omp_get_max_threads")));
static int weak_omp_get_num_places() __attribute__((weakref("omp_get_num_places")));
static int weak_omp_get_place_num_procs(int) __attribute__((weakref("omp_get_place_num_procs")));
static void weak_omp_get_place_proc_ids(int, int*)
    __attribute__((weakref("omp_get_place_proc_ids")));

class CalibrationThreads {
 public:
  /// Takes each thread's CPUs from OpenMP's places. Where OpenMP binds threads, the caller is bound
  /// too, and new threads would otherwise share its core.
  CalibrationThreads() {
    const int size = &weak_omp_get_max_threads != nullptr ? weak_omp_get_max_threads() : 1;
    const int places = &weak_omp_get_num_places != nullptr ? weak_omp_get_num_places() : 0;
    members_.resize(static_cast<std::size_t>(size));
    for (int i = 0; i < size && places > 0; ++i) {
      const int place = i * places / size;
      std::vector<int> cpus(static_cast<std::size_t>(weak_omp_get_place_num_procs(place)));
      weak_omp_get_place_proc_ids(place, cpus.data());
      cpu_set_t& allowed = members_[static_cast<std::size_t>(i)].cpus;
      for (const int cpu : cpus) CPU_SET(static_cast<std::size_t>(cpu), &allowed);
    }
  }

  [[nodiscard]] std::size_t size() const { return members_.size(); }

  /// Calls `work(number)` on each thread, with that thread's number, and adds up the results.
  template <class Work>
  double run(Work work) {
    int error = 0;
    std::size_t started = 0;
    for (Member& member : members_) {
      member.number = started;
      member.work = &work;
      error = create_signal_free_thread(member.thread, run_member<Work>, &member);
      if (error != 0) break;
      ++started;
    }
    double sum = 0;
    for (std::size_t i = 0; i < started; ++i) {
      pthread_join(members_[i].thread, nullptr);
      sum += members_[i].result;
    }
    if (error != 0) fail("a thread can't start: {}", std::strerror(error));
    return sum;
  }

 private:
  struct Member {
    cpu_set_t cpus{};  // none, if it isn't bound
    pthread_t thread{};
    std::size_t number = 0;
    void* work = nullptr;
    double result = 0;
  };

  template <class Work>
  static void* run_member(void* erased) {
    const InsideAkin inside;
    Member& member = *static_cast<Member*>(erased);
    if (CPU_COUNT(&member.cpus) > 0) sched_setaffinity(0, sizeof member.cpus, &member.cpus);
    member.result = (*static_cast<Work*>(member.work))(member.number);
    return nullptr;
  }

  std::vector<Member> members_;
};

}  // namespace akin::detail::roofline
