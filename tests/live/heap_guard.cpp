// Preloaded, this aborts a program in which a second thread uses the heap while that has no locks.
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>

extern "C" {

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void __libc_free(void* block);

static void check_thread() {
  if (__libc_single_threaded != 0 && syscall(SYS_gettid) != getpid()) std::abort();
}

void* malloc(std::size_t size) noexcept {
  check_thread();
  return __libc_malloc(size);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  check_thread();
  return __libc_calloc(count, size);
}

void* realloc(void* block, std::size_t size) noexcept {
  check_thread();
  return __libc_realloc(block, size);
}

void free(void* block) noexcept {
  check_thread();
  __libc_free(block);
}
}
