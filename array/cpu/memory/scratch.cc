#include "weft/array/cpu/memory/scratch.h"

#include <utility>

#include "weft/array/cpu/memory/allocator.h"
#include "weft/array/cpu/runtime/cache_line.h"
#include "weft/array/types/shape.h"
#include "weft/system/os/memory.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WEFT_ADDRESS_SANITIZER
#endif
#endif

#ifdef WEFT_ADDRESS_SANITIZER
extern "C" void __asan_poison_memory_region(const volatile void* data, size_t bytes);
extern "C" void __asan_unpoison_memory_region(const volatile void* data, size_t bytes);
#endif

namespace weft::detail::cpu {
namespace {

constexpr int64_t kStackBytes = os::kThreadMemoryBytes;

// How much of this thread's memory is taken, and by how many Scratches.
struct StackUse {
  int64_t top = 0;
  int holders = 0;
};
constinit thread_local StackUse stack;

// Lets AddressSanitizer report a kernel that runs past the top of the stack.
void mark_top([[maybe_unused]] const std::byte* memory) {
#ifdef WEFT_ADDRESS_SANITIZER
  __asan_unpoison_memory_region(memory, stack.top);
  __asan_poison_memory_region(memory + stack.top, kStackBytes - stack.top);
#endif
}

}  // namespace

Scratch::Scratch(int64_t blocks, int64_t block_bytes)
    // An odd number of lines apart, so that the blocks do not compete for cache sets.
    : spacing_((ceil_divide(block_bytes, kCacheLine) | 1) * kCacheLine) {
  const int64_t bytes = blocks * spacing_ + kCacheLine;
  std::byte* const memory = bytes <= kStackBytes - stack.top ? os::thread_memory() : nullptr;
  if (memory == nullptr) {
    pooled_ = allocate(bytes);
    first_ = pooled_->data();
    return;
  }
  stack_start_ = stack.top;
  stack_bytes_ = bytes;
  first_ = memory + stack.top;
  stack.top += bytes;
  ++stack.holders;
  mark_top(memory);
}

Scratch::Scratch(Scratch&& other) noexcept
    : spacing_(other.spacing_),
      first_(other.first_),
      stack_start_(other.stack_start_),
      stack_bytes_(std::exchange(other.stack_bytes_, 0)),
      pooled_(std::move(other.pooled_)) {}

// Memory that is given back out of order stays taken until the stack is next empty.
Scratch::~Scratch() {
  if (stack_bytes_ == 0) return;
  if (stack.top == stack_start_ + stack_bytes_) stack.top = stack_start_;
  if (--stack.holders == 0) stack.top = 0;
  mark_top(first_ - stack_start_);
}

}  // namespace weft::detail::cpu
