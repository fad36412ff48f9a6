#pragma once

#include <pthread.h>

#include <csignal>

namespace akin::detail {

/// `pthread_create`, for a thread that blocks every signal: none that is meant for the host can
/// land on it.
inline int create_quiet_thread(pthread_t& thread, void* (*run)(void*), void* argument,
                               const pthread_attr_t* attributes = nullptr) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int error = pthread_create(&thread, attributes, run, argument);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return error;
}

}  // namespace akin::detail
