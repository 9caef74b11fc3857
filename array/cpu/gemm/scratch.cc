#include "weft/array/cpu/gemm/scratch.h"

#include <pthread.h>

#include <cstdlib>
#include <new>

namespace weft::detail::cpu {
namespace {

// Not a thread_local object, which would be destroyed before the static ones.
pthread_key_t scratch_key() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    if (pthread_key_create(&created, std::free) != 0) throw std::bad_alloc();
    return created;
  }();
  return key;
}

// At start-up, since a fork during its initialisation would leave that locked in the child.
[[maybe_unused]] const pthread_key_t kMadeEarly = scratch_key();

}  // namespace

void* thread_scratch() {
  const pthread_key_t key = scratch_key();
  if (void* memory = pthread_getspecific(key)) return memory;
  void* memory = std::aligned_alloc(4096, kScratchBytes);
  if (memory == nullptr || pthread_setspecific(key, memory) != 0) {
    std::free(memory);
    throw std::bad_alloc();
  }
  return memory;
}

}  // namespace weft::detail::cpu
