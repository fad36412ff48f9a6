// Starts a thread that receives no signals.
#pragma once

#include <pthread.h>

#include <csignal>

namespace akin::detail {

/// Like `pthread_create`, but the thread blocks every signal, so that none that is meant for the
/// program is delivered to it.
inline int create_signal_free_thread(pthread_t& thread, void* (*run)(void*), void* argument,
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
