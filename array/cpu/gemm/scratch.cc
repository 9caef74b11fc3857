#include "weft/array/cpu/gemm/scratch.h"

#include <pthread.h>

#include <cstdlib>
#include <new>

namespace weft::detail::cpu {

void* thread_scratch() {
  // Not a thread_local object, which would be destroyed before the static ones.
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    if (pthread_key_create(&created, std::free) != 0) throw std::bad_alloc();
    return created;
  }();
  if (void* memory = pthread_getspecific(key)) return memory;
  void* memory = std::aligned_alloc(4096, kScratchBytes);
  if (memory == nullptr || pthread_setspecific(key, memory) != 0) {
    std::free(memory);
    throw std::bad_alloc();
  }
  return memory;
}

}  // namespace weft::detail::cpu
